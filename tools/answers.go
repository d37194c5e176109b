package tools

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
)

// keepAnswers saves the user's answers as notes, if this save completed the task, and gives what to say of that.
// The task is on disk already, so a failure is a notice and not an error.
func keepAnswers(tx *store.Tx, before, after *schemas.Task) (notices []string) {
	if before.Lifecycle == schemas.Completed || after.Lifecycle != schemas.Completed {
		return nil
	}
	// A task that was reopened has notes from the last time.
	earlier := slices.DeleteFunc(knowledge.LearntIn(tx.Facts(), after), func(note *schemas.Note) bool { return !task.IsAnswerOf(after, note) })
	var kept []string
	for _, answer := range task.LastingAnswers(tx.Facts(), after) {
		id, err := keepAnswer(tx, after, answer, earlier)
		if err != nil {
			notices = append(notices, fmt.Sprintf("The answer %s is only in the task's record: %v", answer.Origin, err))
			continue
		}
		kept = append(kept, id)
		earlier = slices.DeleteFunc(earlier, func(note *schemas.Note) bool { return note.Origin == answer.Origin || note.ID == id })
	}
	for _, note := range earlier {
		if note.OwnStatus() != schemas.Candidate {
			continue
		}
		withdrawn := *note
		withdrawn.Status = schemas.Superseded
		if err := tx.SaveNote(&withdrawn); err != nil {
			notices = append(notices, fmt.Sprintf("The note %s has an answer that no longer stands: %v", note.ID, err))
		}
	}
	if len(kept) > 0 {
		notices = append(notices, "The user's answers are kept as notes on the task's files: "+plain.Some(kept, 3)+".")
	}
	return notices
}

func keepAnswer(tx *store.Tx, t *schemas.Task, answer task.LastingAnswer, earlier []*schemas.Note) (id string, err error) {
	d := draft{note: schemas.Note{Kind: schemas.KindNote, Origin: answer.Origin, Task: t.ID, Revision: t.Revision}, s: tx.Snapshot}
	d.text("decisions", answer.Text, &d.note.Text)
	d.text("source", answer.Source, &d.note.Source)
	d.link(answer.Paths, []string{answer.Cite})
	if d.err != nil {
		return "", d.err
	}
	for _, note := range earlier {
		if note.Origin == answer.Origin && note.Identity() != d.note.Identity() {
			d.note.Supersedes = append(d.note.Supersedes, note.ID)
		}
	}
	const considered = 20
	facts := tx.Facts()
	query := schemas.Query{Text: answer.Question, Kinds: []schemas.Kind{schemas.KindNote}, Statuses: []string{schemas.Verified, schemas.Candidate}, Limit: considered}
	for _, card := range facts.Find(query).Cards {
		note := facts.NoteOf(card)
		if note != nil && answer.Overrules(note) {
			d.note.Supersedes = schemas.Union(d.note.Supersedes, note.ID)
		}
	}
	err = d.putNote(tx)
	return d.out.ID, err
}
