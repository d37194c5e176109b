package mention

import (
	"path"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// include is a file from which a task runner takes more scripts.
type include struct {
	name     string
	optional bool
}

var (
	// includeLine matches Make's include, and just's import and mod, with the mark that lets the file be missing.
	includeLine = lazy.Regexp(`(?m)^(?:([-s]?)include[ \t]+([^#\r\n]+)|(?:import|mod)(\??)[ \t][^'"\n]*['"]([^'"\n]+\.\w+)['"])`)
	// includesSetting matches Task's block and mise's list.
	includesSetting = lazy.Regexp(`(?m)^includes(:.*\n([ \t#\r].*\n?|\n)*|\s*=\s*\[[^\]]*)`)
	settingsFile    = lazy.Regexp(`[\w.*-]+\.(ya?ml|toml)\b`)
)

func includesIn(file, text string) (all []include) {
	switch path.Ext(file) {
	case ".json", ".jsonc":
		return nil
	case ".yml", ".yaml", ".toml":
		setting := includesSetting().FindString(text)
		for _, name := range settingsFile().FindAllString(setting, -1) {
			all = append(all, include{name, strings.Contains(setting, "optional: true")})
		}
		return all
	}
	for _, match := range includeLine().FindAllStringSubmatch(text, -1) {
		for name := range strings.FieldsSeq(match[2] + match[4]) {
			// A file of variables defines no target, and neither does the function in $(wildcard *.mk).
			optional := match[1]+match[3] != "" || strings.Contains(name, ".env") || name == "$(wildcard"
			all = append(all, include{strings.TrimSuffix(name, ")"), optional})
		}
	}
	return all
}
