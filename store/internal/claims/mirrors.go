package claims

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/internal/remote"
)

// maxLabel bounds the names in a lease, which other machines supply.
const maxLabel = 120

// mirrors is what Redis said of the project's leases.
type mirrors struct {
	client *remote.Client
	leases map[string]remote.Lease
	err    error
}

// mirror is the part of a lease that other clones see.
type mirror struct {
	Token    string `json:"token"`
	Holder   string `json:"holder"`
	Host     string `json:"host,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
}

func readMirrors(ctx context.Context, client *remote.Client) mirrors {
	m := mirrors{client: client}
	if client != nil {
		m.leases, m.err = client.Leases(ctx)
	}
	return m
}

// lease gives the task's lease in Redis, taken for another clone's. An entry that cannot be read is no lease.
func (m mirrors) lease(taskID string, now time.Time) *lease {
	entry, found := m.leases[taskID]
	var seen mirror
	if !found || json.Unmarshal([]byte(entry.Value), &seen) != nil || seen.Token == "" {
		return nil
	}
	label := func(text string) string { return plain.Cut(plain.Line(text), maxLabel) }
	return &lease{
		Token: seen.Token, Holder: label(seen.Holder) + " on " + label(cmp.Or(seen.Host, "another machine")),
		Worktree: label(seen.Worktree), Branch: label(seen.Branch), Ends: now.Add(entry.Left), foreign: true,
	}
}

// whyMissing says why a local lease has no mirror, or "" when none is expected.
func (m mirrors) whyMissing() string {
	if m.client == nil {
		return ""
	}
	return unseen(cmp.Or(m.err, errors.New("it has not reached Redis yet")))
}

func unseen(cause error) string {
	return "other machines may not see this: " + plain.Cut(plain.Line(cause.Error()), 2*maxLabel)
}

// errRaced means that another clone changed the task's lease since it was read.
var errRaced = errors.New("other machines keep changing this claim; try again")

// publish mirrors a row, and sets its doubt when Redis cannot confirm it. It fails only with errRaced.
func (m mirrors) publish(ctx context.Context, taskID string, row *lease) error {
	if m.client == nil {
		return nil
	}
	var next remote.Lease
	if !row.Released {
		host, _ := os.Hostname()
		value, _ := json.Marshal(mirror{Token: row.Token, Holder: row.Holder, Host: host, Worktree: row.Worktree, Branch: row.Branch})
		next = remote.Lease{Value: string(value), Left: row.Length}
	}
	swapped, err := false, m.err
	if err == nil {
		swapped, err = m.client.Swap(ctx, taskID, m.leases[taskID].Value, next)
	}
	switch {
	case err != nil:
		row.doubt = unseen(err)
	case !swapped:
		return errRaced
	}
	return nil
}
