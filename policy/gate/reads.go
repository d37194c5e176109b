package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/schemas/plain"
)

// Read is a file on the consumer's reading list.
type Read struct {
	schemas.Read
	// Deliverable is set for evidence that a reply may carry. Pinned evidence then
	// counts as read; evidence that no checkpoint has pinned yet still needs its
	// receipt, since nothing else would notice an edit.
	Deliverable, Pinned bool
	// basis is set for a file that work rests on, whose receipt an edit voids even if the task writes it.
	basis bool
}

type readingList map[string]*Read

// add lists an existing file. A file that is listed twice keeps its stronger need.
func (list readingList) add(r Reader, path, need string) *Read {
	if r.File(path).Digest == "" {
		return &Read{}
	}
	if list[path] == nil {
		list[path] = &Read{Read: schemas.Read{Path: path, Need: need}}
	}
	if need == schemas.NeedRequired {
		list[path].Need = need
	}
	return list[path]
}

func reads(v *Verdict) {
	list := readingList{}
	t := v.Task
	written := v.Task.WritePaths()
	var areas []string
	for _, path := range t.ReadPaths {
		state := v.r.File(path)
		if !state.Exists && state.Denied == "" && !glob.HasWildcard(path) && !slices.Contains(written, path) {
			v.hold(schemas.NeedsEvidence, "read-missing", path+" is to be read, but does not exist", "checkpoint its real path, and take this one out with `remove`", path)
		}
		if state.Dir || !state.Exists && glob.HasWildcard(path) {
			areas = append(areas, path)
		}
		list.add(v.r, path, schemas.NeedRequired)
	}
	if len(areas) > 0 && v.Request.Intent != schemas.Complete {
		v.Warnings = append(v.Warnings, "Folders and globs have no receipts; read what matters in "+plain.Some(areas, 5)+".")
	}
	v.listEvidence(list)
	v.listSources(list)
	for _, path := range task.NamedDocuments(v.r, t) {
		list.add(v.r, path, schemas.NeedConditional)
	}
	for _, target := range t.WriteTargets {
		if state := v.r.File(target.Path); target.Operation == schemas.Create && !state.Exists && state.Denied == "" {
			list[target.Path] = &Read{Read: schemas.Read{Path: target.Path, Need: schemas.NeedPlannedOutput}}
		}
		list.add(v.r, target.Path, schemas.NeedRequired)
	}
	named := v.namedAsRead()
	for _, path := range slices.Sorted(maps.Keys(list)) {
		if state := v.r.File(path); state.Fault == "" && v.Request.Intent != schemas.Complete {
			v.Reads = append(v.Reads, v.account(*list[path], written, named[path]))
		}
	}
}

// namedAsRead gives the paths among the request's reads.
func (v *Verdict) namedAsRead() map[string]bool {
	named := map[string]bool{}
	for _, shown := range v.Request.Read {
		paths, _, _ := v.r.CleanAll("read", []string{shown}) // Having read a file outside the project is no fault.
		for _, path := range paths {
			named[path] = true
		}
	}
	return named
}

func (v *Verdict) listEvidence(list readingList) {
	for i := range v.Task.Evidence {
		evidence := &v.Task.Evidence[i]
		if evidence.Path == "" {
			continue
		}
		need := schemas.NeedConditional
		if task.Needed(v.Task, evidence, v.Request.Intent) {
			need = schemas.NeedRequired
		}
		read := list.add(v.r, evidence.Path, need)
		read.basis = read.basis || evidence.Purpose != schemas.PurposeImplementation
		if task.Foundational(evidence) {
			read.Deliverable, read.Pinned = true, read.Pinned || evidence.Digest != ""
		}
	}
}

func (v *Verdict) listSources(list readingList) {
	for _, rule := range v.Contract.Rules {
		if rule.Kind != schemas.ItemReference && rule.Read == "" {
			continue
		}
		for _, place := range rule.Places {
			list.add(v.r, citeref.Path(place), cmp.Or(rule.Read, schemas.NeedConditional)).basis = true
		}
	}
}

// account gives a read its receipt, and says whether the consumer has shown it, named the file, or was seen to read it.
func (v *Verdict) account(read Read, written []string, named bool) Read {
	if read.Need == schemas.NeedPlannedOutput {
		return read
	}
	content := v.r.File(read.Path).Digest
	seen := v.Request.Seen[read.Path] == content
	if !read.basis && len(written) > 0 && scope.Applies(written, []string{read.Path}) {
		content = "" // The agent's own edits must not hold its gate.
	}
	read.Receipt = schemas.ShortDigest(schemas.ReceiptChars, cmp.Or(v.Task.ID, v.Task.Title), v.Request.Consumer, read.Path, content)
	read.Consumed = named || seen || slices.Contains(v.Request.Read, read.Receipt)
	read.Skipped = read.Need == schemas.NeedConditional && !read.Consumed &&
		slices.ContainsFunc(v.Request.Skipped, func(skipped schemas.Skipped) bool { return skipped.Path == read.Path })
	return read
}

// Owed reports whether the read still holds the gate.
func (r Read) Owed() bool { return !r.Consumed && !r.Skipped && r.Need != schemas.NeedPlannedOutput }

// unread is worked out last, since a reply that delivers a file settles its read.
func (v *Verdict) unread() []hold {
	owed := map[string][]string{}
	for _, read := range v.Reads {
		if read.Owed() {
			owed[read.Need] = append(owed[read.Need], read.Path)
		}
	}
	var holds []hold
	for _, kind := range []struct{ need, code, fix string }{
		{schemas.NeedRequired, "unread", "read them, then call handoff with this consumerRunId and, in `read`, the path or receipt of each file read so far, and contextBundleDigest"},
		{schemas.NeedConditional, "conditional-unread", "read each and send its path in `read`, or name it in handoff's `skipped` with the reason that it does not apply"},
	} {
		if paths := owed[kind.need]; len(paths) > 0 {
			held := v.newHold(schemas.NeedsEvidence, kind.code, fmt.Sprintf("%s files not yet read as they are now: %s", kind.need, plain.Some(paths, 5)), kind.fix, strings.Join(paths, "\x00"))
			held.routine = true
			holds = append(holds, held)
		}
	}
	return holds
}
