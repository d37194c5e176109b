package main

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cairn/cairn/schemas"
)

// results are those of which a scenario may say that a field is absent.
var results = []any{
	schemas.BriefResult{}, schemas.HandoffResult{}, schemas.CheckpointResult{}, schemas.LearnResult{}, schemas.RecallResult{},
	schemas.ReviewResult{}, schemas.CacheLookupResult{}, schemas.Diagnosis{}, schemas.ImportReport{}, schemas.RestoreResult{},
	schemas.ClaimResult{}, schemas.Status{}, schemas.TaskReport{}, schemas.Matrix{}, schemas.NoteList{},
}

// declared reports whether the output is of a type that has a field at the dotted path.
func declared(output, path string) bool {
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(output), &object) != nil {
		return false
	}
	return slices.ContainsFunc(results, func(result any) bool {
		shape := reflect.TypeOf(result)
		for key := range object {
			if fieldAt(shape, key) == nil {
				return false
			}
		}
		return fieldAt(shape, path) != nil
	})
}

// fieldAt gives the type at a dotted path, or nil.
func fieldAt(shape reflect.Type, path string) reflect.Type {
	for step := range strings.SplitSeq(path, ".") {
		if shape.Kind() == reflect.Pointer {
			shape = shape.Elem()
		}
		_, notIndex := strconv.Atoi(step)
		switch {
		case shape.Kind() == reflect.Slice && (step == "*" || notIndex == nil):
			shape = shape.Elem()
		case shape.Kind() == reflect.Struct:
			fields := reflect.VisibleFields(shape)
			at := slices.IndexFunc(fields, func(field reflect.StructField) bool {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				return name == step
			})
			if at < 0 {
				return nil
			}
			shape = fields[at].Type
		default:
			return nil
		}
	}
	return shape
}

func TestAMistypedJSONPathIsNotDeclared(t *testing.T) {
	const brief = `{"nextAction": "", "rules": [], "projectHealth": {}}`
	for path, want := range map[string]bool{
		"task.drift": true, "rules.*.id": true, "rules.3.paths.*": true,
		"task.drfit": false, "rules.*.ids": false, "rules.id": false, "takenFrom": false,
	} {
		if declared(brief, path) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}
