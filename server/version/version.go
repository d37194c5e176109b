// Package version says which build of Cairn is running.
package version

import (
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// A release build sets these with -ldflags -X.
var release, commit, date string

// Development is the version of a build that carries no release number and no commit.
const Development = "devel"

// Build describes the running binary.
type Build struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Date     string `json:"date,omitempty"`
	Modified bool   `json:"modified,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// String is the version alone, such as "1.2.0".
func String() string { return Current().Version }

// Current takes what the linker was told, and the rest from what the Go toolchain recorded.
func Current() Build {
	build := Build{Version: Development, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if release != "" {
		build.Version = release
		build.Commit = commit
		build.Date = date
		return build
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	if number, tagged := strings.CutPrefix(info.Main.Version, "v"); tagged {
		build.Version = number
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build.Commit = setting.Value
		case "vcs.time":
			build.Date = setting.Value
		case "vcs.modified":
			build.Modified = setting.Value == "true"
		}
	}
	return build
}

// String is the version, then what is known of the build.
func (b Build) String() string {
	commit := b.Commit[:min(len(b.Commit), 12)]
	if b.Modified {
		commit += " with local changes"
	}
	facts := slices.DeleteFunc([]string{commit, b.Date, b.Go, b.Platform}, func(fact string) bool { return fact == "" })
	return b.Version + " (" + strings.Join(facts, ", ") + ")"
}
