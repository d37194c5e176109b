package merge

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/schemas"
)

func requirementKey(r schemas.Requirement) string { return r.ID }
func evidenceKey(e schemas.Evidence) string       { return e.ID }
func decisionKey(d schemas.Decision) string       { return d.ID }

func requirementContent(r schemas.Requirement) string { return schemas.Wording(r.Text) }

func evidenceContent(e schemas.Evidence) string {
	return e.Path + "\x00" + e.URL + "\x00" + cmp.Or(e.Text, e.Withheld) // Withheld stands only where there is no text.
}

// mergeTerms merges what the gates judge.
func mergeTerms(merged, base, a, b *schemas.Task) {
	merged.ReadPaths = set(base.ReadPaths, a.ReadPaths, b.ReadPaths)
	merged.Removed = set(base.Removed, a.Removed, b.Removed)
	merged.WriteTargets = list(base.WriteTargets, a.WriteTargets, b.WriteTargets, func(w schemas.WriteTarget) string { return w.Path }, bothTargets)
	merged.Rules = list(base.Rules, a.Rules, b.Rules, func(r schemas.RulePin) string { return r.ID }, bothPins)
	merged.Investigated = list(base.Investigated, a.Investigated, b.Investigated, func(i schemas.Investigated) string { return i.GapID },
		func(x, y schemas.Investigated) schemas.Investigated {
			return schemas.Investigated{GapID: x.GapID, Result: joinBy("\n")(x.Result, y.Result)}
		})

	requirements := byKey(base.Requirements, requirementKey)
	merged.Requirements = list(base.Requirements, a.Requirements, b.Requirements, requirementKey, func(x, y schemas.Requirement) schemas.Requirement {
		old := requirements[requirementKey(x)]
		return schemas.Requirement{
			ID:          x.ID,
			Text:        value(old.Text, x.Text, y.Text, second),
			Binding:     stricter(x.Binding, y.Binding),
			EvidenceIDs: set(old.EvidenceIDs, x.EvidenceIDs, y.EvidenceIDs),
		}
	})
	evidence := byKey(base.Evidence, evidenceKey)
	merged.Evidence = list(base.Evidence, a.Evidence, b.Evidence, evidenceKey, func(x, y schemas.Evidence) schemas.Evidence {
		return bothEvidence(evidence[evidenceKey(x)], x, y)
	})
	restoreEvidence(merged, slices.Concat(a.Evidence, b.Evidence))
	decisions := byKey(base.Decisions, decisionKey)
	merged.Decisions = list(base.Decisions, a.Decisions, b.Decisions, decisionKey, func(x, y schemas.Decision) schemas.Decision {
		return bothDecisions(decisions[decisionKey(x)], x, y)
	})
}

// restoreEvidence puts back what one side removed while the other came to rest a requirement on it.
func restoreEvidence(merged *schemas.Task, sides []schemas.Evidence) {
	kept := byKey(merged.Evidence, evidenceKey)
	known := byKey(sides, evidenceKey)
	for _, requirement := range merged.Requirements {
		for _, id := range requirement.EvidenceIDs {
			if evidence, found := known[id]; found && kept[id].ID == "" {
				kept[id] = evidence
				merged.Evidence = append(merged.Evidence, evidence)
			}
		}
	}
}

// bothTargets prefers the operation that the finishing gate can check.
func bothTargets(x, y schemas.WriteTarget) schemas.WriteTarget {
	if x.Operation == schemas.Create || y.Operation == schemas.Modify && x.Operation == schemas.Delete {
		return x
	}
	return y
}

func bothPins(x, y schemas.RulePin) schemas.RulePin {
	if len(x.Paths) == 0 || len(y.Paths) == 0 { // No paths means the whole project.
		return schemas.RulePin{ID: x.ID}
	}
	return schemas.RulePin{ID: x.ID, Paths: set(nil, x.Paths, y.Paths), Hidden: x.Hidden || y.Hidden}
}

func bothEvidence(old, x, y schemas.Evidence) schemas.Evidence {
	merged := y
	if evidenceContent(y) == evidenceContent(old) {
		merged = x
	}
	merged.Purpose = value(old.Purpose, x.Purpose, y.Purpose, func(p, q string) string {
		// Evidence with any other purpose must be read.
		if q == schemas.PurposeReference || q == schemas.PurposeImplementation {
			return p
		}
		return q
	})
	if evidenceContent(x) == evidenceContent(y) {
		// Each side accepted its own version of the file, and nobody has reviewed the two together.
		merged.Digest = value(old.Digest, x.Digest, y.Digest, func(p, q string) string { return cmp.Or(old.Digest, p, q) })
	}
	return merged
}

// stricter holds back every intent that either side does.
func stricter(x, y schemas.Binding) schemas.Binding {
	if same(x, y) {
		return x
	}
	var merged schemas.Binding
	if !x.Blocks() && !y.Blocks() {
		merged.Blocking = x.Blocking
	}
	for _, intent := range []schemas.Intent{schemas.Investigate, schemas.Design, schemas.Implement} {
		if x.Covers(intent) || y.Covers(intent) {
			merged.AppliesTo = append(merged.AppliesTo, intent)
		}
	}
	return merged
}

// separate gives b with a new id on each requirement and piece of evidence that the
// two sides gave different content, as when both chose "r1". Both are then kept.
func separate(base, a, b *schemas.Task) *schemas.Task {
	apart := *b
	apart.Requirements = slices.Clone(b.Requirements)
	apart.Evidence = slices.Clone(b.Evidence)
	apart.Decisions = slices.Clone(b.Decisions)
	for i, id := range clashes(base.Requirements, a.Requirements, b.Requirements, requirementKey, requirementContent) {
		apart.Requirements[i].ID = id
	}
	oldRequirements := byKey(base.Requirements, requirementKey)
	oldDecisions := byKey(base.Decisions, decisionKey)
	renamed := map[string]string{}
	for i, id := range clashes(base.Evidence, a.Evidence, b.Evidence, evidenceKey, evidenceContent) {
		renamed[b.Evidence[i].ID], apart.Evidence[i].ID = id, id
	}
	for i, requirement := range apart.Requirements {
		var ids []string
		for _, id := range requirement.EvidenceIDs {
			if renamed[id] != "" && slices.Contains(oldRequirements[requirementKey(requirement)].EvidenceIDs, id) {
				ids = append(ids, id) // It rested on this entry on both sides, so now it rests on both versions.
			}
			ids = append(ids, cmp.Or(renamed[id], id))
		}
		apart.Requirements[i].EvidenceIDs = ids
	}
	for i, decision := range apart.Decisions {
		if id := renamed[decision.Source]; id != "" && !same(decision, oldDecisions[decisionKey(decision)]) {
			apart.Decisions[i].Source = id
		}
	}
	return &apart
}

// clashes gives a new id for the position of each entry of b whose content both sides changed, differently.
func clashes[T any](base, a, b []T, key, content func(T) string) map[int]string {
	inBase := byKey(base, key)
	inA := byKey(a, key)
	inB := byKey(b, key)
	ids := map[int]string{}
	for i, y := range b {
		x, shared := inA[key(y)]
		old, existed := inBase[key(y)]
		if !shared || content(x) == content(y) || existed && (content(old) == content(x) || content(old) == content(y)) {
			continue
		}
		id := key(y)
		taken := true
		for taken {
			id += "-" + schemas.ShortDigest(4, content(y))
			_, taken = inB[id]
			if other, found := inA[id]; found && content(other) != content(y) {
				taken = true
			}
		}
		ids[i] = id
	}
	return ids
}
