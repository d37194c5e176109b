package task

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/schemas/redact"
)

// LastingAnswer is a confirmed decision, or the words that replaced a missing document, as the note that outlives its task.
type LastingAnswer struct {
	// Origin names the decision, so that a later answer to it can replace the note.
	Origin       string
	Question     string
	Text, Source string
	// Cite is the file that the answer rests on, if there is one.
	Cite  string
	Paths []string
}

// sourceChars keeps a pasted message from crowding out the answer that it gave.
const sourceChars = 1000

// An answer's note reads "Decided: QUESTION → VALUE", which is also how a later answer finds it.
const (
	answerLead  = "Decided: "
	answerArrow = " → "
)

// LastingAnswers gives what the user decided in a task. An agent's own choices end with it.
func LastingAnswers(r Reader, t *schemas.Task) []LastingAnswer {
	var answers []LastingAnswer
	_, settled := Decisions(r, t)
	for _, decision := range settled {
		// Who takes the task over says nothing of its files.
		if decision.Status != schemas.DecisionConfirmed || decision.ID == "transfer" {
			continue
		}
		// With its secret gone the answer says nothing.
		if strings.Contains(decision.Value, redact.Marker) {
			continue
		}
		answer := LastingAnswer{
			Origin: answerPrefix(t) + decision.ID, Question: decision.Question, Source: decision.Source,
			Text: answerLead + plain.Joined(answerArrow, decision.Question, decision.Value),
		}
		if evidence := EvidenceByID(t, decision.Source); evidence != nil {
			answer.Cite = evidence.Path
			answer.Source = cmp.Or(evidence.Path, plain.Joined(" ", evidence.URL, evidence.Text))
		}
		answer.Source = plain.Cut(answer.Source, sourceChars)
		answers = append(answers, answer)
	}
	answers = append(answers, lastingWords(r, t)...)
	if len(answers) == 0 {
		return nil
	}
	paths := answerScope(r, t)
	for i := range answers {
		answers[i].Paths = paths
	}
	return answers
}

// Overrules reports whether a note is an earlier task's answer to the same question, for none but these files.
func (a LastingAnswer) Overrules(note *schemas.Note) bool {
	isAnswer := strings.HasPrefix(note.Origin, schemas.Folder+"/"+schemas.KindTask.Dir()+"/")
	sameQuestion := a.Question != "" && strings.HasPrefix(note.Text, answerLead+a.Question+answerArrow)
	elsewhere := slices.ContainsFunc(note.Paths, func(file string) bool { return !slices.Contains(a.Paths, file) })
	return isAnswer && sameQuestion && note.Text != a.Text && !elsewhere && len(note.Paths) > 0
}

func answerPrefix(t *schemas.Task) string { return schemas.KindTask.Path(t.ID) + "#" }

// IsAnswerOf reports whether a note was made from one of the task's answers.
func IsAnswerOf(t *schemas.Task, note *schemas.Note) bool {
	return strings.HasPrefix(note.Origin, answerPrefix(t))
}

// answerScope is the task's files or, if they are more than a note takes, their folders.
func answerScope(r Reader, t *schemas.Task) []string {
	paths := Showable(r, schemas.Union(t.WritePaths(), ChangedFiles(t)...))
	if len(paths) == 0 {
		paths = Showable(r, t.ScopePaths())
	}
	for len(paths) > schemas.MaxNoteLinks {
		deepest := 0
		for _, file := range paths {
			deepest = max(deepest, strings.Count(file, "/"))
		}
		for i, file := range paths {
			if strings.Count(file, "/") == deepest {
				paths[i] = path.Dir(file)
			}
		}
		slices.Sort(paths)
		paths = slices.Compact(paths)
	}
	return paths
}
