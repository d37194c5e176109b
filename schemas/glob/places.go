package glob

import (
	"path"
	"slices"
	"strings"
)

// Places is a list of places, arranged so that a pattern need not be tried on each of very many files.
type Places struct {
	folders []filesOfFolder
	others  []Place
}

// filesOfFolder is a run of files that share a folder.
type filesOfFolder struct {
	folder string // empty, or with a final slash
	files  []Place
	// names has the edges of the files' names, and parts those of the folder's parts.
	names, parts edges
}

// fewPlaces are quicker to try one by one.
const fewPlaces = 32

// Arrange groups the files among the places by folder. It gains most from a sorted list.
func Arrange(places []Place) Places {
	if len(places) <= fewPlaces {
		return Places{others: places}
	}
	var arranged Places
	for i, place := range places {
		folder, name := path.Split(place.Path)
		if place.Kind != File {
			arranged.others = append(arranged.others, place)
			continue
		}
		continues := i > 0 && places[i-1].Kind == File && len(arranged.folders) > 0 && arranged.folders[len(arranged.folders)-1].folder == folder
		if !continues {
			arranged.folders = append(arranged.folders, filesOfFolder{folder: folder, files: places[i:i], parts: edgesOfParts(folder)})
		}
		run := &arranged.folders[len(arranged.folders)-1]
		run.files = run.files[:len(run.files)+1]
		run.names.add(name, name)
	}
	return arranged
}

// edges has a bit for each pair of bytes that some names start with, and for each that they end with.
type edges struct{ first, last uint64 }

func edgesOfParts(folder string) (e edges) {
	for part := range strings.SplitSeq(strings.TrimSuffix(folder, "/"), "/") {
		e.add(part, part)
	}
	return e
}

func (e *edges) add(start, end string) {
	e.first |= pairBit(start[:min(len(start), 2)])
	e.last |= pairBit(end[max(len(end)-2, 0):])
}

// pairBit gives every bit for less than a pair, which rules nothing out.
func pairBit(pair string) uint64 {
	if len(pair) < 2 {
		return ^uint64(0)
	}
	return 1 << ((uint(pair[0])*11 + uint(pair[1])) % 64)
}

func (e edges) meet(other edges) bool { return e.first&other.first != 0 && e.last&other.last != 0 }

// AnyIn reports whether a pattern names any of the places, or anything in one.
func (p Places) AnyIn(pattern string) bool {
	if slices.ContainsFunc(p.others, func(place Place) bool { return place.In(pattern) }) {
		return true
	}
	return len(p.folders) > 0 && slices.ContainsFunc(expand(pattern, crossesParts), p.anyFileIn)
}

func (p Places) anyFileIn(spelling string) bool {
	parts := partsOf(spelling)
	if len(parts) == 0 {
		return true
	}
	parent := strings.Join(parts[:len(parts)-1], "/")
	last := parts[len(parts)-1]
	frames, wanted := framesOf(last)
	for _, run := range p.folders {
		// The pattern's last part must match a file's name, or a part of its folder.
		inNames := run.names.meet(wanted)
		inParts := run.parts.meet(wanted)
		if !inNames && !inParts || differAtStart(parent, run.folder) || !matchParts(parent, run.folder) {
			continue
		}
		if inParts && matchParts(spelling, run.folder) {
			return true
		}
		if !inNames {
			continue
		}
		for i := range run.files {
			file := run.files[i].Path
			name := file[len(run.folder):]
			if (name == last || fitsAny(frames, name)) && matchParts(spelling, file) {
				return true
			}
		}
	}
	return false
}

// frame is the plain text before a part's first wildcard, and after its last.
type frame struct{ start, end string }

// framesOf gives a frame for each alternative of a part, and the edges that a matching name can have.
func framesOf(part string) (frames []frame, allowed edges) {
	const special = wildcards + `]}\`
	allowed.add(part, part) // A part also matches the name that it spells.
	for _, spelling := range expand(part, everyGroup) {
		f := frame{start: spelling, end: spelling[strings.LastIndexAny(spelling, special)+1:]}
		if at := strings.IndexAny(spelling, special); at >= 0 {
			f.start = spelling[:at]
		}
		frames = append(frames, f)
		allowed.add(f.start, f.end)
	}
	return frames, allowed
}

func fitsAny(frames []frame, name string) bool {
	for _, f := range frames {
		if strings.HasPrefix(name, f.start) && strings.HasSuffix(name, f.end) {
			return true
		}
	}
	return false
}
