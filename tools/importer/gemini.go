package importer

import (
	"encoding/json"
	"path"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/cairn/cairn/tools/internal/rulefile"
)

// geminiMD reads GEMINI.md and what it imports. It applies to the folder that it is in.
type geminiMD struct{}

func (geminiMD) format() string { return "Gemini CLI" }

func (geminiMD) claims(_ *input, file string) bool {
	return isNamed(file, "GEMINI.md") && spelledAsFile(file)
}

func (geminiMD) read(b *Batch, file string) error {
	dir := path.Dir(file)
	if path.Base(dir) == ".gemini" {
		dir = path.Dir(dir)
	}
	loads := dir == path.Dir(file) && slices.Contains(b.in.geminiNames(), path.Base(file))
	return b.readRules(file, dir, func(*rulefile.Document) use { return use{clients: onlyIf(loads, gemini)} })
}

// geminiNames are the file names that the project's settings make Gemini CLI load.
func (in *input) geminiNames() []string {
	var settings struct {
		Context struct {
			FileName json.RawMessage `json:"fileName"`
		} `json:"context"`
	}
	// Settings that cannot be read leave the default in place.
	text, _ := in.text(".gemini/settings.json", maxRuleFile)
	text, _ = hujson.Standardize(text)
	_ = json.Unmarshal(text, &settings)
	if names := oneOrMany(settings.Context.FileName); len(names) > 0 {
		return names
	}
	return []string{"GEMINI.md"}
}

func oneOrMany(value json.RawMessage) []string {
	var one string
	if json.Unmarshal(value, &one) == nil && one != "" {
		return []string{one}
	}
	var many []string
	_ = json.Unmarshal(value, &many)
	return many
}
