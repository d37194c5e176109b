package runner

import (
	"context"
	"errors"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Explanation is what goes into a case's key, and what a run would do now.
type Explanation struct {
	schemas.Basis
	Runtime   schemas.Runtime `json:"runtime"`
	ReplayKey string          `json:"replayKey"`
	Program   string          `json:"program"`
	Variables []string        `json:"variables"`
	Files     int             `json:"files"`
	Replays   bool            `json:"replays"`
	WhyNot    string          `json:"whyNot,omitempty"`

	// Gate is what the finishing gate says of the case, and Globs its inputs.
	Gate  string   `json:"-"`
	Globs []string `json:"-"`
}

// Explanations is what `cairn cache explain` gives for a check.
type Explanations struct {
	Cases []Explanation `json:"cases"`
}

// Explain takes the keys of a check's cases without running anything.
func Explain(ctx context.Context, s *store.Snapshot, name string) (all Explanations, err error) {
	judge := matrix.NewJudge(s.Facts())
	nodes, err := judge.Named("CHECK", name)
	if err != nil {
		return all, err
	}
	r := newRunner(s, Options{}, nil)
	for _, node := range nodes {
		explained, err := r.explain(ctx, judge.Assess(node))
		if err != nil {
			return all, err
		}
		all.Cases = append(all.Cases, explained)
	}
	return all, nil
}

func (r *Runner) explain(ctx context.Context, assessment *matrix.Assessment) (Explanation, error) {
	if assessment.Basis.Case == "" {
		return Explanation{}, errors.New(assessment.Name + " has no key yet: " + assessment.Detail)
	}
	a, err := r.prepare(assessment.Node, assessment.Provided)
	if err != nil {
		return Explanation{}, err
	}
	found, whyNot := a.reusable(ctx)
	if found == nil && whyNot == "" {
		whyNot = a.sinceLastRun()
	}
	a.identity.Implied = a.files.implied.DigestIfAny()
	if found != nil {
		a.identity.Implied = found.Implied
	}
	return Explanation{
		Basis: a.identity.Basis, Runtime: a.identity.Runtime, ReplayKey: a.identity.ReplayKey(), Program: a.program,
		Variables: a.env.keyed.names(), Files: len(a.files.inputs.Files) + len(a.files.implied.Files), Replays: found != nil, WhyNot: whyNot,
		Gate: assessment.Detail, Globs: assessment.Inputs,
	}, nil
}
