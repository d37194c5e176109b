package main

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// rootList is a client's roots.
type rootList []string

func (roots *rootList) ListRoots(context.Context, mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	result := &mcp.ListRootsResult{Roots: []mcp.Root{}}
	for _, uri := range *roots {
		result.Roots = append(result.Roots, mcp.Root{URI: uri})
	}
	return result, nil
}

// repoWithTask makes a repository that a brief tells from any other.
func repoWithTask(t *testing.T, id string) *cairntest.Repo {
	return cairntest.NewRepo(t, "sub folder/a.go", "package a\n", schemas.KindTask.Path(id), `{"title":"Some work"}`)
}

// atHome is a place to start a server in that is no project: a home folder, even one kept in git.
func atHome(t *testing.T) *cairntest.Repo {
	home := cairntest.NewRepo(t)
	home.Env = cairntest.Env(home.Dir)
	return home
}

func taskOf(c *cairntest.Client, project string) (string, error) {
	var brief schemas.BriefResult
	_, err := c.Try(c.Server.T.Context(), "brief", schemas.InProject{Project: project}, &brief)
	if err != nil || brief.Task == nil {
		return "", err
	}
	return brief.Task.ID, nil
}

func resumesTask(t *testing.T, c *cairntest.Client, project, want string) {
	t.Helper()
	if got, err := taskOf(c, project); got != want {
		t.Errorf("project %q resumes %q (%v), want %q", project, got, err, want)
	}
}

func TestServeFindsTheProjectInTheRoots(t *testing.T) {
	for era, version := range eras() {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			home := atHome(t)
			alpha := repoWithTask(t, "alpha")
			beta := repoWithTask(t, "beta")
			roots := rootList{(&url.URL{Scheme: "file", Path: filepath.ToSlash(alpha.Dir) + "/sub folder"}).String(), home.Dir}
			c := home.Start().Connect(version, client.WithRootsHandler(&roots))
			if tasks := readResource[schemas.Page[schemas.TaskSummary]](t, c, "cairn://tasks"); tasks.Total != 1 {
				t.Errorf("the resource holds %+v", tasks)
			}
			resumesTask(t, c, "", "alpha")
			resumesTask(t, c, beta.Dir, "beta")

			change := func(to ...string) {
				roots = to
				if era != "2026" {
					noError(t, c.RootListChanges(t.Context()))
				}
			}
			change(beta.Dir)
			resumesTask(t, c, "", "beta")
			change(alpha.Dir, beta.Dir)
			_, err := taskOf(c, "")
			errorNames(t, err, "several projects")
			change(home.Dir, "file:///")
			_, err = taskOf(c, "")
			errorNames(t, err, "--project")
			_, err = taskOf(home.Start().Connect(version), "")
			errorNames(t, err, "--project")
		})
	}
}

func TestServeKeepsToItsRepositoryAndWorktrees(t *testing.T) {
	t.Parallel()
	repo := repoWithTask(t, "alpha")
	other := repoWithTask(t, "beta")
	c := repo.Serve()
	sibling := *repo
	sibling.Dir = filepath.Join(t.TempDir(), "sibling")
	repo.Git("worktree", "add", "--quiet", sibling.Dir)
	sibling.Git("mv", schemas.KindTask.Path("alpha"), schemas.KindTask.Path("gamma"))

	for project, want := range map[string]string{"": "alpha", "sub folder": "alpha", filepath.Base(repo.Dir): "alpha", sibling.Dir: "gamma"} {
		resumesTask(t, c, project, want)
	}
	for _, project := range []string{other.Dir, "..", filepath.Join(other.Dir, "absent")} {
		_, err := taskOf(c, project)
		errorNames(t, err, "not a project of this server")
	}
}

func TestServeSeveralNamedProjectsAndNoOthers(t *testing.T) {
	t.Parallel()
	alpha := repoWithTask(t, "alpha")
	beta := repoWithTask(t, "beta")
	other := repoWithTask(t, "other")
	server := other.ServeHTTP("--named", "a="+alpha.Dir, "--named", "b="+beta.Dir)
	for _, era := range eras() {
		c := server.Connect(era)
		resumesTask(t, c, "a", "alpha")
		resumesTask(t, c, beta.Dir, "beta")
		for _, project := range []string{"", "c", ".", other.Dir} {
			_, err := taskOf(c, project)
			errorNames(t, err, "(a, b)")
		}
		resumesTask(t, server.Connect(era, client.WithRootsHandler(&rootList{other.Dir, beta.Dir})), "", "beta")

		ofOne := *server
		ofOne.URL += "/b"
		resumesTask(t, ofOne.Connect(era), "", "beta")
	}
	if status, _ := postMCP(t, server.URL+"/c", initializeLine); status != 404 {
		t.Errorf("an unknown name in the URL gives %d", status)
	}
	if result := atHome(t).Run("", "serve", "--http", "0"); result.Exit != 2 || !strings.Contains(result.Stderr, "--named") {
		t.Errorf("with no project: exit %d, %s", result.Exit, result.Stderr)
	}
}
