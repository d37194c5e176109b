package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func TestASiblingsNewTaskIsFoundAmongManyOldOnes(t *testing.T) {
	t.Parallel()
	repo := teamRepo(t)
	for i := range 300 {
		repo.Write(fmt.Sprintf(".cairn/tasks/old-%d.json", i), `{"title": "Old", "lifecycle": "completed"}`)
	}
	repo.Commit("Add old tasks")
	sibling := checkoutOf(repo, "worktree", "add", "--detach")
	client := repo.Serve()
	listed := func() (ids []string) {
		for _, task := range cairntest.Tool[schemas.BriefResult](client, "brief", schemas.BriefInput{}).Tasks {
			ids = append(ids, task.ID)
		}
		return ids
	}

	if ids := listed(); len(ids) != 0 {
		t.Fatalf("at first: %q", ids)
	}
	sibling.Cairn("checkpoint", "--task-id", "new", "--title", "New")
	if ids := listed(); !slices.Equal(ids, []string{"new"}) {
		t.Fatalf("after the sibling's checkpoint: %q", ids)
	}
	sibling.Cairn("checkpoint", "--lifecycle", "cancelled")
	if ids := listed(); len(ids) != 0 {
		t.Fatalf("after it was cancelled: %q", ids)
	}
}

func TestASiblingsOldActiveTaskIsFoundAmongManyClosedOnes(t *testing.T) {
	t.Parallel()
	repo := teamRepo(t)
	sibling := checkoutOf(repo, "worktree", "add", "--detach")
	sibling.Cairn("checkpoint", "--task-id", "old", "--title", "Old")
	for i := range 300 {
		sibling.Write(fmt.Sprintf(".cairn/tasks/closed-%d.json", i), `{"title": "Closed", "lifecycle": "completed"}`)
	}
	if tasks := cairntest.Call[schemas.BriefResult](repo, "brief", schemas.BriefInput{}).Tasks; len(tasks) != 1 || tasks[0].ID != "old" {
		t.Fatalf("listed: %+v", tasks)
	}
}
