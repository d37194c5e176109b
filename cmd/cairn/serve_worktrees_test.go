package main

import (
	"path/filepath"
	"testing"

	"github.com/mark3labs/mcp-go/client"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func TestServeFollowsTheClientIntoAWorktree(t *testing.T) {
	for era, version := range eras() {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			repo := repoWithTask(t, "outer")
			inner := *repo
			inner.Dir = filepath.Join(repo.Dir, "trees", "inner")
			repo.Git("worktree", "add", "--quiet", inner.Dir)
			inner.Git("mv", schemas.KindTask.Path("outer"), schemas.KindTask.Path("inner"))

			c := repo.Start().Connect(version, client.WithRootsHandler(&rootList{inner.Dir}))
			resumesTask(t, c, "", "inner")
			resumesTask(t, c, repo.Dir, "outer")
			brief := cairntest.Tool[schemas.BriefResult](c, "brief", schemas.BriefInput{Paths: []string{filepath.Join(repo.Dir, "new.go")}})
			if brief.Task.ID != "outer" {
				t.Errorf("a path in the main checkout resumes %s", brief.Task.ID)
			}
			if tasks := readResource[schemas.Page[schemas.TaskSummary]](t, c, "cairn://tasks"); tasks.Total == 0 {
				t.Errorf("the resource holds %+v", tasks)
			}

			stranger := repo.Start().Connect(version, client.WithRootsHandler(&rootList{repoWithTask(t, "other").Dir}))
			resumesTask(t, stranger, "", "outer")
		})
	}
}
