package task

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// Identity says what evidence rests on: a file, a page that the agent read, or only the user's words.
func Identity(evidence *schemas.Evidence) string {
	switch {
	case evidence.Path != "" || evidence.Withheld != "":
		return schemas.EvidenceLocal
	case evidence.URL != "":
		return schemas.EvidenceHostAsserted
	}
	return schemas.EvidenceUserStated
}

// standInReason is how a task records that the user's words replace a file. Stored tasks are read by it, so it cannot change.
func standInReason(evidenceID string) string {
	return "the user's words in evidence " + evidenceID + " stand for it"
}

// standsFor names the missing document whose place the user's words in some evidence take, or gives "".
func standsFor(r Reader, t *schemas.Task, evidence schemas.Evidence) string {
	if evidence.Text == "" || Identity(&evidence) != schemas.EvidenceUserStated {
		return ""
	}
	for _, known := range t.Investigated {
		document, skipped := strings.CutPrefix(known.GapID, skipPrefix)
		if skipped && known.Result == standInReason(evidence.ID) {
			return document
		}
	}
	// Words for a document that only prose names have its path for their id.
	if slices.Contains(NamedDocuments(r, t), evidence.ID) {
		return evidence.ID
	}
	return ""
}

// lastingWords gives what the user said in place of missing documents. It is the only record of that design.
func lastingWords(r Reader, t *schemas.Task) (answers []LastingAnswer) {
	for _, evidence := range t.Evidence {
		if document := standsFor(r, t, evidence); document != "" {
			answers = append(answers, LastingAnswer{
				Origin: answerPrefix(t) + "evidence/" + evidence.ID,
				Text:   "In place of " + document + ", which did not exist, the user said: " + evidence.Text,
			})
		}
	}
	return answers
}
