// Package scope says which paths a record's `paths` reach. A record with none reaches the whole project.
package scope

import (
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
)

// Files tells what is at a path.
type Files interface {
	File(path string) schemas.FileState
	// Peek is File with no size and no digest, and is quick on very many paths.
	Peek(path string) schemas.FileState
	DottedFolders(pattern string) []string
}

// Places looks the paths up. One that goes through a symlink also stands for its target, whose rules it cannot dodge.
func Places(files Files, paths []string) []glob.Place {
	places := make([]glob.Place, 0, len(paths))
	for _, path := range paths {
		state := files.Peek(path)
		places = append(places, placeOf(files, path, state))
		if state.Real != "" && state.Real != path {
			places = append(places, placeOf(files, state.Real, state))
		}
	}
	return places
}

func placeOf(files Files, path string, state schemas.FileState) glob.Place {
	place := glob.Place{Path: path}
	switch {
	case state.Dir:
		place.Kind = glob.Folder
	case state.Exists:
		place.Kind = glob.File
	case glob.HasWildcard(path):
		place.DottedFolders = func() []string { return files.DottedFolders(path) }
	}
	return place
}

// Global reports whether a scope is the whole project.
func Global(patterns []string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, glob.Everything)
}

// Reaches reports whether a scope reaches any of the places. A scope of the whole project needs none.
func Reaches(patterns []string, places ...glob.Place) bool {
	return Global(patterns) || slices.ContainsFunc(places, func(place glob.Place) bool { return slices.ContainsFunc(patterns, place.In) })
}

// ReachesAny is Reaches for a caller that tries many scopes on the same places.
func ReachesAny(patterns []string, places glob.Places) bool {
	return Global(patterns) || slices.ContainsFunc(patterns, places.AnyIn)
}

// Applies is Reaches for paths that are not looked up.
func Applies(patterns, paths []string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(paths, func(path string) bool { return Reaches(patterns, glob.Place{Path: path}) })
}

// Holds reports whether a scope reaches all of a place.
func Holds(patterns []string, place glob.Place) bool {
	return Global(patterns) || place.Inside(patterns)
}

// Overlap reports whether two scopes can name a common file.
func Overlap(a, b []string) bool { return len(b) == 0 || Applies(a, b) }

// Within reports whether every file of one scope is also in another. Where it cannot prove that, it says no.
func Within(inner, outer []string) bool {
	if Global(outer) {
		return true
	}
	return len(inner) > 0 && !slices.ContainsFunc(inner, func(pattern string) bool { return !glob.Within(pattern, outer) })
}
