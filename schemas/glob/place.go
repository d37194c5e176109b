package glob

import (
	"path"
	"slices"
)

// Place is a path or a pattern of a request, with what the disk says of it.
type Place struct {
	Path string
	Kind Kind
	// DottedFolders gives, for a pattern, the existing folders that it leads into and that look like files,
	// such as src/Acme.Tests. It may be nil.
	DottedFolders func() []string
}

// Kind is what stands at a place.
type Kind uint8

// The kinds of place. A pattern is Unknown, and so is a path with nothing there.
const (
	Unknown Kind = iota
	File
	Folder
)

// In reports whether a pattern names the place or anything in it.
func (p Place) In(pattern string) bool {
	switch {
	case differAtStart(pattern, p.Path):
		return false
	case Match(pattern, p.Path):
		return true
	case p.Kind == File:
		return false
	case p.Kind == Folder:
		return Meets(pattern, path.Join(p.Path, "**"))
	case Meets(pattern, p.Path):
		return true
	case p.DottedFolders == nil || !Meets(path.Join(pattern, "**"), path.Join(p.Path, "**")):
		return false
	}
	// They meet only if one of them names a folder that Meets took for a file.
	return slices.ContainsFunc(p.DottedFolders(), func(folder string) bool {
		return Match(pattern, folder) || Match(p.Path, folder) && Meets(pattern, folder+"/**")
	})
}

// Inside reports whether the patterns name all of the place.
func (p Place) Inside(patterns []string) bool {
	if p.Kind == Unknown {
		return Within(p.Path, patterns)
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, p.Path) })
}
