package store

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/files"
	"github.com/cairn/cairn/store/results"
)

// Checks is what checks ran on and what they showed.
type Checks struct {
	view
	results  *Results
	selected map[string]scanned
}

// scanned is the outcome of a scan. Many checks, and many tasks, ask for the same files.
type scanned struct {
	files schemas.Selected
	err   error
}

const (
	defaultCacheMegabytes = 256
	maxChangedNames       = 20
)

// Results is the result cache as one call or command sees it: this worktree's
// entries, the other worktrees' and the team's. It is safe for concurrent use.
type Results struct {
	Own  *results.Cache
	Team *results.Team // nil when none is configured

	p        *Project
	siblings func() []siblingCache
}

type siblingCache struct {
	*results.Cache
	origin string
}

// Results opens the result cache. It reads nothing yet.
func (v *Checks) Results() *Results {
	if v.results == nil {
		v.results = v.openResults()
	}
	return v.results
}

func (v *Checks) openResults() *Results {
	p := v.p
	own := results.At(v.p.Root)
	limit := int64(cmp.Or(max(v.s.Settings().CacheMegabytes, 0), defaultCacheMegabytes)) << 20
	own.Prepare, own.Limit = p.EnsureLocal, limit
	return &Results{Own: own, Team: results.NewTeam(v.s.Team.Remote()), p: p, siblings: sync.OnceValue(func() (caches []siblingCache) {
		for _, repo := range p.repo.Siblings() {
			caches = append(caches, siblingCache{results.At(repo.Work), "worktree " + repo.Name()})
		}
		return caches
	})}
}

// Scan gives the present state of the selected files. A selection that declares none takes in the whole worktree.
func (r *Results) Scan(selection schemas.Selection) (*files.Manifest, error) {
	repo := r.p.repo
	inside, err := r.withStamps(schemas.Digest(selection), func(earlier func() *files.Manifest) (*files.Manifest, error) {
		return files.Scan(repo, selection, earlier)
	})
	if err != nil || selection.Declared() || !repo.Exists() || repo.Prefix() == "" {
		return inside, err
	}
	outside, err := r.withStamps("outside "+schemas.Digest(selection), func(earlier func() *files.Manifest) (*files.Manifest, error) {
		return files.ScanOutside(repo, selection.Excluded(), earlier)
	})
	if err != nil {
		return nil, err
	}
	return files.FromProject(repo, inside, outside), nil
}

// ScanImplied gives the present state of the implied files that git does not ignore, and that are no inputs.
func (r *Results) ScanImplied(implied schemas.Implied, isInput func(string) bool) (*files.Manifest, error) {
	subject := "implied " + strings.Join(slices.Concat(implied.Globs, implied.Files, implied.Exclude), "\x00")
	found, err := r.withStamps(subject, func(earlier func() *files.Manifest) (*files.Manifest, error) {
		return files.ScanImplied(r.p.repo, implied, isInput, earlier)
	})
	if err != nil {
		return nil, err
	}
	return files.FromProject(r.p.repo, &files.Manifest{}, found), nil
}

// ScanBeside gives the present state of the files that a selection includes, and that are no inputs.
func (r *Results) ScanBeside(selection schemas.Selection, isInput func(string) bool) (*files.Manifest, error) {
	return r.withStamps("beside "+schemas.Digest(selection), func(earlier func() *files.Manifest) (*files.Manifest, error) {
		return files.ScanBeside(r.p.repo, selection, isInput, earlier)
	})
}

// withStamps hands a scan the last one of its subject, and keeps what it learns for the next.
func (r *Results) withStamps(subject string, scan func(earlier func() *files.Manifest) (*files.Manifest, error)) (*files.Manifest, error) {
	manifest, err := scan(func() *files.Manifest { return r.Own.Stamps(subject) })
	if err == nil {
		r.Own.KeepStamps(subject, manifest)
	}
	return manifest, err
}

// Selected is a manifest as policy reads it.
func (r *Results) Selected(now *files.Manifest, selection schemas.Selection) schemas.Selected {
	return schemas.Selected{
		Digest: now.Digest, Files: len(now.Files), Has: now.Has,
		Since:   func(digest string) schemas.Changes { return r.Since(digest, now, selection) },
		Without: func(paths []string) string { return now.Without(paths).DigestIfAny() },
		Differing: func(digest string, counts func(string) bool) schemas.Changes {
			if digest == now.DigestIfAny() {
				return schemas.Changes{}
			}
			changed := files.Changed(r.filesOf(digest), now)
			return r.Showable(slices.DeleteFunc(changed, func(name string) bool { return !counts(name) }), selection)
		},
	}
}

// filesOf gives the files behind a digest, or none if no worktree knows them.
func (r *Results) filesOf(digest string) *files.Manifest {
	known := r.Own.Files(digest)
	for _, sibling := range r.siblings() {
		if known == nil {
			known = sibling.Files(digest)
		}
	}
	return cmp.Or(known, &files.Manifest{})
}

// Program gives the digest of an executable, wherever it is installed.
func (r *Results) Program(path string) (string, error) {
	manifest, err := files.Program(path, r.Own.Stamps(path))
	if err != nil {
		return "", err
	}
	r.Own.KeepStamps(path, manifest)
	return manifest.Digest, nil
}

// Since names the files of a selection that differ from an earlier state, if that one is still known.
func (r *Results) Since(digest string, now *files.Manifest, selection schemas.Selection) schemas.Changes {
	if digest == "" || digest == now.Digest {
		return schemas.Changes{}
	}
	before := r.Own.Files(digest)
	if before == nil {
		return schemas.Changes{}
	}
	return r.Showable(files.Changed(before, now), selection)
}

// Showable keeps the first few names. One that may not enter context is only counted, unless the selection spells it out.
func (r *Results) Showable(names []string, selection schemas.Selection) schemas.Changes {
	var shown []string
	view := r.p.Snapshot()
	for _, name := range names {
		if len(shown) < maxChangedNames && (slices.Contains(selection.Include, name) || view.Files.excluded(name, false) == "") {
			shown = append(shown, name)
		}
	}
	return schemas.Changes{Changed: shown, MoreChanged: len(names) - len(shown)}
}

// MayShow keeps the names that may enter context.
func (r *Results) MayShow(names []string) []string {
	view := r.p.Snapshot()
	return slices.DeleteFunc(names, func(name string) bool { return view.Files.excluded(name, false) != "" })
}

// Nearby gives the runs that this machine's worktrees made on a basis, oldest first.
func (r *Results) Nearby(basis schemas.Basis) ([]schemas.Observation, error) {
	observations, err := r.Own.Observations(basis.Key())
	if err != nil {
		return nil, err
	}
	for _, sibling := range r.siblings() {
		theirs, _ := sibling.Observations(basis.Key())
		for _, observation := range theirs {
			// A command that could not finish there says nothing about these files.
			if observation.Outcome != schemas.Unavailable {
				observation.Origin = cmp.Or(observation.Origin, sibling.origin)
				observations = results.Merge(observations, observation)
			}
		}
	}
	return observations, nil
}

// Value gives what is stored under a key here, in another worktree or by the team, or nil.
func (r *Results) Value(ctx context.Context, key results.Key) (*results.Value, error) {
	value, err := r.Own.Value(key.ID())
	if value != nil || err != nil {
		return value, err
	}
	for _, sibling := range r.siblings() {
		if theirs, _ := sibling.Value(key.ID()); theirs != nil && (value == nil || theirs.At.After(value.At)) {
			value, theirs.Origin = theirs, sibling.origin
		}
	}
	if value != nil {
		return value, nil
	}
	return r.Team.Value(ctx, key)
}

// ExplainedEntry is an entry with the files that it rests on.
type ExplainedEntry struct {
	results.Entry
	Files int      `json:"files"`
	Names []string `json:"names,omitempty"`
	// Now is set for a value whose inputs have changed since.
	Now *schemas.Changes `json:"now,omitempty"`
}

// Explain says what an entry rests on, as far as that is still known.
func (r *Results) Explain(entry results.Entry) ExplainedEntry {
	explained := ExplainedEntry{Entry: entry}
	if then := r.Own.Files(entry.Inputs); then != nil {
		explained.Files = len(then.Files)
		explained.Names = r.Showable(files.Changed(&files.Manifest{}, then), entry.Selection).Changed
	}
	if entry.Kind == results.KindValue && entry.Inputs != "" {
		if now, err := r.Scan(entry.Selection); err != nil {
			explained.Now = &schemas.Changes{}
		} else if now.Digest != entry.Inputs {
			explained.Now = new(r.Since(entry.Inputs, now, entry.Selection))
		}
	}
	return explained
}

// Reserve waits until no other process of this repository holds the name, and holds it until release.
// A place that cannot be written, as .git in a sandbox, is passed over: work may then be repeated, but is never wrong.
func (r *Results) Reserve(ctx context.Context, name string, waiting func()) (release func(), err error) {
	var places []string
	if r.p.EnsureLocal() == nil {
		places = append(places, r.p.Local())
	}
	if r.p.repo.Exists() {
		places = append(places, r.p.Shared())
	}
	return results.Reserve(ctx, places, name, waiting)
}

// Platform is this machine's, as observations name it.
func (v *Checks) Platform() string { return runtime.GOOS + "/" + runtime.GOARCH }

// Select checks the selected files against the disk.
func (v *Checks) Select(selection schemas.Selection) (schemas.Selected, error) {
	return v.scanOnce(schemas.Digest(selection), selection, func(cache *Results) (*files.Manifest, error) { return cache.Scan(selection) })
}

// SelectImplied is Select for the implied files that git does not ignore, and that are no inputs.
func (v *Checks) SelectImplied(implied schemas.Implied, inputs schemas.Selected) (schemas.Selected, error) {
	key := fmt.Sprintf("%#v beside %s", implied, inputs.Digest)
	return v.scanOnce(key, schemas.Selection{}, func(cache *Results) (*files.Manifest, error) { return cache.ScanImplied(implied, inputs.Has) })
}

// SelectBeside is Select for the files that a selection includes, and that are no inputs. A glob may find none.
func (v *Checks) SelectBeside(selection schemas.Selection, inputs schemas.Selected) (schemas.Selected, error) {
	key := schemas.Digest(selection) + " beside " + inputs.Digest
	return v.scanOnce(key, schemas.Selection{}, func(cache *Results) (*files.Manifest, error) { return cache.ScanBeside(selection, inputs.Has) })
}

func (v *Checks) scanOnce(key string, declared schemas.Selection, scan func(*Results) (*files.Manifest, error)) (schemas.Selected, error) {
	found, known := v.selected[key]
	if !known {
		var manifest *files.Manifest
		manifest, found.err = scan(v.Results())
		if found.err == nil {
			found.files = v.Results().Selected(manifest, declared)
		}
		v.selected[key] = found
	}
	return found.files, found.err
}

// Observations gives the runs on exactly this basis that hold, oldest first. The team is asked only if this machine has none.
func (v *Checks) Observations(basis schemas.Basis, holds func(schemas.Observation) bool) ([]schemas.Observation, error) {
	cache := v.Results()
	lapsed := func(o schemas.Observation) bool { return !holds(o) }
	observations, err := cache.Nearby(basis)
	observations = slices.DeleteFunc(observations, lapsed)
	if err == nil && len(observations) == 0 {
		observations, _ = cache.Team.Observations(context.Background(), basis, v.Platform()) // Local work goes on without it.
		observations = slices.DeleteFunc(observations, lapsed)
	}
	return observations, err
}

// Runs gives a case's recent runs in this worktree, oldest first.
func (v *Checks) Runs(name string) []schemas.Observation { return results.At(v.p.Root).Runs(name) }

// CasesRun names every case that has runs.
func (v *Checks) CasesRun() []string { return results.At(v.p.Root).Cases() }

// Reuse is what replays have spared this worktree.
func (v *Checks) Reuse() schemas.Reuse { return results.At(v.p.Root).Reuse() }
