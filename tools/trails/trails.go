// Package trails lists, shows and deletes what the hooks recorded of conversations.
package trails

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/policy/trail"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/conversation"
)

func load(p *store.Project, ids []string) (trails []schemas.Trail) {
	for _, id := range ids {
		if t, found := conversation.LoadTrail(p, id); found {
			trails = append(trails, t)
		}
	}
	return trails
}

// Offer gives the unfinished trails of conversations other than the one with this key.
func Offer(s *store.Snapshot, conversationKey string) []schemas.TrailSummary {
	p := s.Project()
	ids := conversation.TrailIDs(p)
	if len(ids) == 0 || !conversation.Recording(p) {
		return nil
	}
	latest := load(p, ids[:min(len(ids), trail.Considered)])
	here := trail.Place{Worktree: p.Root, Git: s.Git()}
	uncommitted := conversation.Uncommitted(s, trail.Overtaken(latest, here))
	return trail.Offer(latest, schemas.TrailPrefix+conversationKey, uncommitted, here, s.Now())
}

// List gives every trail of the project's worktrees, the latest first.
func List(s *store.Snapshot) schemas.TrailList {
	p := s.Project()
	list := schemas.TrailList{Recording: conversation.Recording(p), Folder: conversation.TrailFolder(p)}
	for _, t := range load(p, conversation.TrailIDs(p)) {
		list.Trails = append(list.Trails, trail.Summary(t, p.Root, s.Now()))
	}
	return list
}

// Exists reports whether a trail has this id.
func Exists(p *store.Project, id string) bool {
	_, found := conversation.LoadTrail(p, id)
	return found
}

func unknown(id string) error {
	return schemas.BadInput("id", fmt.Sprintf("no trail has the id %q", plain.Cut(id, 200)), "`cairn trails` lists them; each is kept for 14 days")
}

func fullID(id string) string {
	return schemas.TrailPrefix + strings.TrimPrefix(strings.TrimSpace(id), schemas.TrailPrefix)
}

// Show gives one trail.
func Show(s *store.Snapshot, id string) (schemas.TrailView, error) {
	t, found := conversation.LoadTrail(s.Project(), fullID(id))
	if !found {
		return schemas.TrailView{}, unknown(id)
	}
	return View(s, t), nil
}

// View adds to a trail what git says now of its files.
func View(s *store.Snapshot, t schemas.Trail) schemas.TrailView {
	view := schemas.TrailView{Summary: trail.Summary(t, s.Project().Root, s.Now()), Trail: t}
	if t.Worktree != s.Project().Root {
		there, err := store.Open(t.Worktree, policy.ForStore{})
		if err != nil || !s.Project().SharesRepositoryWith(there.Root) {
			for _, path := range t.Edited {
				view.Files = append(view.Files, schemas.TrailFile{Path: path, State: "edited"})
			}
			return view
		}
		s = there.Snapshot()
	}
	worktree := trail.Worktree{Changed: s.Files.LastChange}
	uncommitted, err := s.Repo.ChangedSince(s.Git().Commit)
	worktree.InGit = s.Repo.Exists() && err == nil
	worktree.Uncommitted = slices.DeleteFunc(uncommitted, func(path string) bool {
		_, denied := s.Files.Clean(path)
		return denied != ""
	})
	if t.Base.Commit != s.Git().Commit {
		worktree.SinceBase, _ = task.Changes(s.Facts(), &schemas.Task{ID: t.TaskID}, t.Base.Commit) // A commit that is gone leaves nothing to compare with.
	}
	view.Files = trail.Files(t, worktree)
	return view
}

// Delete removes some trails, and gives their ids. If one is unknown, it removes none.
func Delete(ctx context.Context, p *store.Project, ids []string) ([]string, error) {
	known := conversation.TrailIDs(p)
	var chosen []string
	for _, id := range ids {
		if !slices.Contains(known, fullID(id)) {
			return nil, unknown(id)
		}
		chosen = schemas.Union(chosen, fullID(id))
	}
	for i, id := range chosen {
		if err := conversation.DeleteTrail(ctx, p, id); err != nil {
			return chosen[:i], err
		}
	}
	return chosen, nil
}

// DeleteAll removes every trail, and gives their ids.
func DeleteAll(ctx context.Context, p *store.Project) ([]string, error) {
	return Delete(ctx, p, conversation.TrailIDs(p))
}

// SetRecording turns trails on or off. While they are off, none is written or offered.
func SetRecording(p *store.Project, on bool) error { return conversation.SetRecording(p, on) }
