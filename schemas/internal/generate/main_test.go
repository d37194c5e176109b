package main

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/cairn/cairn/schemas"
)

func TestCommittedSchemasAreCurrent(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	if want, got := slices.Sorted(maps.Keys(files)), slices.Sorted(slices.Values(schemas.JSONNames())); !slices.Equal(got, want) {
		t.Errorf("schemas/json holds %v, want %v: run `go generate ./schemas`", got, want)
	}
	for name, data := range files {
		if !bytes.Equal(schemas.JSON(name), data) {
			t.Errorf("schemas/json/%s.json is out of date: run `go generate ./schemas`", name)
		}
	}
}

func TestSchemasAvoidWhatClientsReject(t *testing.T) {
	for _, name := range schemas.JSONNames() {
		for _, fragment := range []string{`"$ref"`, `"type": [`, `": true`, `": {}`} {
			if bytes.Contains(schemas.JSON(name), []byte(fragment)) {
				t.Errorf("%s holds %s", name, fragment)
			}
		}
	}
}
