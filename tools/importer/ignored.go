package importer

import (
	"path"
	"slices"
	"strings"
)

// gitIgnores is why a file that its owner keeps out of git is not imported unasked.
const gitIgnores = "git ignores it, and records are shared; name it to import it"

// ignoredPlace gives the outermost folder of a path that git ignores, or else the path if git ignores that, or else "".
func (in *input) ignoredPlace(name string) (place string) {
	if in.gitIgnored == nil {
		in.gitIgnored = map[string]bool{}
		for _, ignored := range in.view.Repo.AllIgnored() {
			in.gitIgnored[strings.TrimSuffix(ignored, "/")] = true
		}
	}
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if in.gitIgnored[name] {
			place = name
		}
	}
	return place
}

// private reports whether git ignores a path that was not asked for. To name
// an ignored folder is to ask for its files; to name the folder above is not.
func (in *input) private(name string) bool {
	return in.ignoredPlace(name) != "" && !slices.ContainsFunc(in.asked, func(target string) bool {
		return strings.HasPrefix(name+"/", target+"/") && in.ignoredPlace(target) != ""
	})
}

// leadsToPrivate is private for a file that may be a symlink.
func (in *input) leadsToPrivate(file string) bool {
	if slices.Contains(in.asked, file) {
		return false
	}
	place, err := in.real(file)
	return in.private(file) || err == nil && in.private(place.Real)
}
