package task

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cairn/cairn/schemas"
)

func (e *editor) clean(field string, given ...string) ([]string, error) {
	kept, filtered, err := e.r.CleanAll(field, given)
	for _, path := range filtered {
		if !slices.Contains(e.Filtered, path) {
			e.Filtered = append(e.Filtered, path)
		}
	}
	return kept, err
}

func (e *editor) paths() error {
	t := e.Task
	files, err := e.clean("files", e.in.Files...)
	if err != nil {
		return err
	}
	reads, err := e.clean("readPaths", e.in.ReadPaths...)
	if err != nil {
		return err
	}
	t.Files = schemas.Union(t.Files, files...)
	t.ReadPaths = schemas.Union(t.ReadPaths, reads...)

	known := keyedBy(&t.WriteTargets, len(e.in.WriteTargets), func(target schemas.WriteTarget) (string, string) { return target.Path, "" })
	for i, given := range e.in.WriteTargets {
		kept, err := e.clean(fmt.Sprintf("writeTargets[%d].path", i), given.Path)
		if err != nil {
			return err
		}
		if len(kept) == 0 {
			continue
		}
		target := known.entry(kept[0], "")
		operation := cmp.Or(given.Operation, target.Operation, schemas.Modify)
		if target.Path == "" {
			target.Existed = e.r.File(kept[0]).Exists
		} else if operation != target.Operation && target.Operation == schemas.Delete {
			e.trace("writeTargets", target.Path, "the plan to delete it")
		}
		target.Path, target.Operation = kept[0], operation
	}
	return nil
}
