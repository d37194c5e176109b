package store

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/record"
)

// Conflict is a task that a merge left unsettled.
type Conflict struct {
	TaskID string
	record.Sides
	// Unmerged says that git is waiting for the file to be added.
	Unmerged bool
}

// Conflicts gives the tasks that a merge left unsettled, in order of id. The sides come
// from git's index while it has them, since only that is sure to hold the base.
func (v *Repo) Conflicts() ([]Conflict, error) {
	conflicts := map[string]Conflict{}
	for _, problem := range v.s.Catalog.Problems() {
		ref, _ := schemas.RefOf(strings.TrimPrefix(problem.Path, schemas.Folder+"/"))
		if problem.Code == schemas.ProblemMergeMarkers && ref.Kind == schemas.KindTask {
			data, err := v.s.Raw(ref)
			if err != nil {
				return nil, err
			}
			conflicts[ref.ID] = Conflict{TaskID: ref.ID, Sides: record.SplitConflict(data)}
		}
	}
	staged, err := v.unmergedTasks()
	if err != nil {
		return nil, err
	}
	for id, sides := range staged {
		_, marked := conflicts[id]
		data, _ := v.s.Raw(schemas.Ref{Kind: schemas.KindTask, ID: id})
		// When git cannot start the driver it leaves our side, unmarked. Any other content is a person's own resolution.
		if sides.Ours != nil && sides.Theirs != nil && (marked || bytes.Equal(disk.Text(data), disk.Text(sides.Ours))) {
			conflicts[id] = Conflict{TaskID: id, Sides: sides, Unmerged: true}
		}
	}
	return slices.SortedFunc(maps.Values(conflicts), func(a, b Conflict) int { return strings.Compare(a.TaskID, b.TaskID) }), nil
}

func (v *Repo) unmergedTasks() (map[string]record.Sides, error) {
	if !v.p.repo.Exists() {
		return nil, nil
	}
	folder := schemas.Folder + "/" + schemas.KindTask.Dir()
	entries, err := v.p.repo.Fields("ls-files", "--unmerged", "-z", "--", folder)
	if err != nil {
		return nil, err
	}
	staged := map[string]record.Sides{}
	for _, entry := range entries {
		head, file, _ := strings.Cut(entry, "\t")
		var mode, object string
		var stage int
		_, err := fmt.Sscan(head, &mode, &object, &stage)
		id, isTask := schemas.KindTask.ID(path.Base(file))
		if err != nil || !isTask || path.Dir(file) != folder {
			continue
		}
		data, err := v.p.repo.Run("cat-file", "blob", object)
		if err != nil {
			return nil, err
		}
		sides := staged[id]
		switch stage {
		case 1:
			sides.Base = data
		case 2:
			sides.Ours = data
		case 3:
			sides.Theirs = data
		}
		staged[id] = sides
	}
	return staged, nil
}
