package store

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/managed"
	"github.com/cairn/cairn/store/paths"
	"github.com/cairn/cairn/store/record"
)

// The files of the layout that are not records.
const (
	ProjectFile     = record.ProjectPath
	PrivateFile     = schemas.Folder + "/.gitignore"
	localIgnoreFile = schemas.Folder + "/local/.gitignore"
)

// setupState spares every call the parsing of three files that seldom change.
type setupState struct {
	project disk.Memo[parsed[schemas.Project]]
	private disk.Memo[bool]
	region  disk.Memo[string]
}

func (p *Project) readSetup() schemas.Setup {
	var setup schemas.Setup
	folder, err := disk.Lstat(p.Folder())
	setup.HasFolder = err == nil
	if !folder.Mode.IsDir() {
		return setup
	}
	setup.Private, _ = derived(p, &p.setup.private, PrivateFile, func(data []byte) bool {
		return slices.Contains(strings.Split(string(disk.Text(data)), "\n"), "*")
	})
	project, err := derived(p, &p.setup.project, ProjectFile, func(data []byte) (result parsed[schemas.Project]) {
		result.value, result.problem = record.ParseProject(data)
		return result
	})
	setup.Project, setup.Problem = project.value, project.problem
	switch {
	case disk.Absent(err) && p.has(managed.ReceiptFile):
		setup.Missing = append(setup.Missing, ProjectFile)
	case err != nil && !disk.Absent(err):
		setup.Problem = unreadable(ProjectFile, err)
	}
	if setup.Project == nil {
		return setup
	}

	// A fresh clone has no local folder, which is no fault. Nor is one that another process is making.
	if !p.has(localIgnoreFile) && p.has(schemas.Folder+"/local/write.lock") {
		setup.Missing = append(setup.Missing, localIgnoreFile)
	}
	if written := setup.Project.Managed[managed.EntryFile]; written != "" {
		switch managed.Compare(p.regionDigest(), written, managed.RegionDigest()) {
		case managed.Absent, managed.Outdated:
			setup.Outdated = []string{managed.EntryFile}
		case managed.Edited:
			setup.Edited = []string{managed.EntryFile}
		case managed.Current:
		}
	}
	return setup
}

// regionDigest identifies the region that AGENTS.md holds now. It is "" for none.
func (p *Project) regionDigest() string {
	const unknown = "unknown" // No digest equals it, so it counts as a person's edit, and nothing is written over it.
	place := paths.Resolve(p.Root, managed.EntryName(p.Root))
	if place.Outside {
		return unknown
	}
	digest, err := derived(p, &p.setup.region, place.Real, func(data []byte) string {
		digest, err := managed.Region().Read(string(disk.Text(data)))
		if err != nil {
			return unknown
		}
		return digest
	})
	if err != nil && !disk.Absent(err) {
		return unknown
	}
	return digest
}

func derived[T any](p *Project, memo *disk.Memo[T], rel string, derive func([]byte) T) (none T, err error) {
	stamp, err := disk.Lstat(p.Path(rel))
	if err != nil {
		return none, err
	}
	return memo.Get(rel, stamp, func() ([]byte, error) { return disk.Read(p.Path(rel), stamp, managed.MaxFileBytes) }, derive)
}

func (p *Project) has(rel string) bool {
	_, err := disk.Lstat(p.Path(rel))
	return err == nil
}
