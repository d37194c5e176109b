package projects

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/conversation"
)

// worktreeFor gives the worktree of home that the caller works in, for a call that names none.
// A client keeps its server running when it enters a worktree, so the server's own folder comes last.
func (s *Set) worktreeFor(home *Project, request Request) (*Project, error) {
	worktrees := home.Worktrees()
	if len(worktrees) == 1 {
		return home, nil
	}

	if request.Conversation != nil {
		reported := conversation.Load(home.Project, request.Conversation(home.Project)).Worktree
		if root := worktrees.Holding(reported); reported != "" && root == reported {
			return s.open(root)
		}
	}

	roots, err := request.Roots()
	if err != nil {
		return nil, err
	}
	var found []string
	for _, uri := range roots {
		if root := worktrees.Holding(folderOf(uri)); root != "" {
			found = schemas.Union(found, root)
		}
	}
	switch {
	case len(found) == 0 || slices.Contains(found, home.Root):
		return home, nil
	case len(found) > 1:
		return nil, schemas.BadInput("project", "the client's roots hold several worktrees", "pass one of "+strings.Join(found, ", "))
	}
	return s.open(found[0])
}
