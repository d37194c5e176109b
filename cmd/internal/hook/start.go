package hook

import (
	"context"
	"slices"
	"unicode/utf16"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/conversation"
	"github.com/cairn/cairn/tools"
)

// maxContext is the most that every client puts into a conversation whole, in UTF-16 units, as JavaScript counts.
const maxContext = 9900

// brief is the context for a conversation that starts, is resumed or was just compacted.
func (c call) brief(ctx context.Context, project *store.Project) (string, error) {
	heading := "Cairn's brief for this project follows. Call `brief` with your paths before you edit.\n\n"
	var input schemas.BriefInput
	if open := openVisits(project.Snapshot(), conversation.Load(project, c.conversation())); len(open) > 0 {
		// A task that was worked on comes before one that was only looked at.
		current := max(0, slices.IndexFunc(open, func(visit conversation.Visit) bool { return visit.Worked }))
		input.TaskID = open[current].TaskID
		heading = "Cairn's brief follows, for the task that this conversation was working on." + othersOf(open, current) + "\n\n"
	}
	// The second budget fits even if every character takes two units.
	for input.MaxChars = schemas.DefaultMaxChars; ; input.MaxChars /= 2 {
		arguments, err := plain.Marshal(input)
		if err != nil {
			return "", err
		}
		reply, err := tools.Named("brief").Call(ctx, c.session(project), arguments)
		if text := heading + reply.Text; err != nil || len(utf16.Encode([]rune(text))) < maxContext {
			return text, err
		}
	}
}

// openVisits keeps the visits whose task is still active.
func openVisits(s *store.Snapshot, visits conversation.Visits) conversation.Visits {
	return slices.DeleteFunc(visits, func(visit conversation.Visit) bool {
		task, _ := s.Task(visit.TaskID)
		return task == nil || !task.IsActive()
	})
}

func othersOf(visits conversation.Visits, current int) string {
	var ids []string
	for i, visit := range visits {
		if i != current {
			ids = append(ids, plain.Line(visit.TaskID))
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return " It also touched: " + plain.Some(ids, 3) + "."
}
