package conversation

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
)

// TrailFolder holds a project's trails.
func TrailFolder(p *store.Project) string { return filepath.Join(p.Shared(), "trails") }

func trailPath(p *store.Project, id string) string { return filepath.Join(TrailFolder(p), id+".json") }

// IsTrailID reports whether a text has the form of a trail's id.
func IsTrailID(id string) bool {
	key, found := strings.CutPrefix(id, schemas.TrailPrefix)
	return found && key != "" && strings.Trim(key, "0123456789abcdef") == ""
}

// LoadTrail gives a trail, unless it is absent, damaged or past its lifetime.
func LoadTrail(p *store.Project, id string) (schemas.Trail, bool) {
	if !IsTrailID(id) {
		return schemas.Trail{}, false
	}
	trail, found := load[schemas.Trail](trailPath(p, id))
	if !found || time.Since(trail.Updated) > schemas.TrailLifetime {
		return schemas.Trail{}, false
	}
	return trail, true
}

// TrailIDs lists the trails, the one with the latest event first. It removes those that are past their lifetime.
func TrailIDs(p *store.Project) []string {
	if !disk.IsDir(TrailFolder(p)) {
		return nil
	}
	entries, _ := disk.List(TrailFolder(p)) // A folder that cannot be listed offers nothing.
	slices.SortFunc(entries, func(a, b disk.Entry) int { return cmp.Compare(b.Stamp.Modified, a.Stamp.Modified) })
	var ids []string
	for _, entry := range entries {
		id := strings.TrimSuffix(entry.Name, ".json")
		switch {
		case !IsTrailID(id):
		case age(entry.Stamp) > schemas.TrailLifetime:
			_ = os.Remove(trailPath(p, id))
		default:
			ids = append(ids, id)
		}
	}
	return ids
}

// DeleteTrail removes one of the trails that TrailIDs lists.
func DeleteTrail(ctx context.Context, p *store.Project, id string) error {
	if err := makeFolder(p, stateFolder(p)); err != nil {
		return err
	}
	// A hook under way would write it back.
	unlock, err := disk.Lock(ctx, lockPath(p, id))
	if err != nil {
		return err
	}
	defer unlock()
	return os.Remove(trailPath(p, id))
}

func offSwitch(p *store.Project) string { return filepath.Join(p.Shared(), "trails.off") }

// Recording reports whether trails are on.
func Recording(p *store.Project) bool {
	_, err := disk.Lstat(offSwitch(p))
	return disk.Absent(err)
}

// SetRecording turns trails on or off, for every worktree of this clone.
func SetRecording(p *store.Project, on bool) error {
	switch {
	case on == Recording(p):
		return nil
	case on:
		return os.Remove(offSwitch(p))
	case p.Shared() == p.Local():
		if err := p.EnsureLocal(); err != nil {
			return err
		}
	}
	if err := disk.MakeDir(p.Shared()); err != nil {
		return err
	}
	return disk.Replace(offSwitch(p), []byte("Cairn records no trails here. `cairn trails on` removes this file.\n"), 0o666, p.Shared())
}
