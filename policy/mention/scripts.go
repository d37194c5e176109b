package mention

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

var (
	scriptName = lazy.Regexp(`^[a-z][\w:-]*\w$`)
	// customaryScript matches the names that people give to scripts, and that no common program or subcommand has.
	customaryScript = lazy.Regexp(`^((test|lint|build|dev|format|fmt|typecheck|type-check|clean|e2e|coverage|generate|codegen|preview)(-\w+)*|check(-\w+)+)$`)
	// placeholders stand for any script.
	placeholders     = strings.Fields("script script-name scriptname command cmd name target task recipe foo xxx sure")
	composerCommands = strings.Fields(`about archive audit browse bump cc check-platform-reqs clear-cache clearcache config create-project depends diagnose
		dump-autoload dumpautoload exec fund global help home info init install licenses list normalize outdated prohibits reinstall remove require run
		run-script search self-update selfupdate show status suggests update upgrade validate why why-not`)
)

// undefinedScript gives the start of a command line if it runs a script or a target that no file of the project defines.
func undefinedScript(r Reader, words []string) string {
	if len(words) < 2 {
		return ""
	}
	program, at := words[0], 1
	explicit := (words[1] == "run" || words[1] == "run-script") && program != "make" && program != "just" && program != "task"
	if program == "deno" {
		explicit = words[1] == "task"
	}
	if explicit {
		at = 2
	}
	if at == len(words) || !scriptName().MatchString(words[at]) || slices.Contains(placeholders, words[at]) {
		return ""
	}
	name := words[at]
	missing := false
	switch program {
	case "npm", "pnpm", "yarn", "bun":
		// Yarn and Bun also run installed programs by name, and so does pnpm without run. None of those has a colon.
		switch {
		case explicit && (program == "npm" || program == "pnpm") || strings.Contains(name, ":") || program == "npm" && name == "test":
			missing = lacks(r, isNamed("package.json"), hasScript(name))
		case (explicit || program == "pnpm" || program == "yarn") && customaryScript().MatchString(name):
			// A dependency of that name may bring the program.
			missing = lacks(r, isNamed("package.json"), func(text string) bool { return strings.Contains(text, name+`"`) })
		}
	case "deno":
		missing = explicit && lacks(r, isNamed("deno.json", "deno.jsonc", "package.json"), hasWord(name))
	case "composer":
		// A plugin may add a command of any name, though seldom one that is usual for a script.
		mayBePlugins := !explicit && !customaryScript().MatchString(name) && !strings.Contains(name, ":")
		missing = !slices.Contains(composerCommands, name) && lacks(r, isNamed("composer.json", "composer.*.json"), func(text string) bool {
			return hasScript(name)(text) || mayBePlugins && strings.Contains(text, `"allow-plugins"`)
		})
	case "make":
		missing = lacks(r, isNamed("makefile", "gnumakefile", "makefile.*", "*.mk", "*.make", "cmakelists.txt", "*.cmake"), mayMake(name))
	case "just":
		missing = lacks(r, isNamed("justfile", "*.justfile", "*.just"), hasWord(name))
	case "task":
		missing = lacks(r, isNamed("taskfile*.y*ml"), hasWord(name))
	case "mise":
		isTaskFile := func(file string) bool {
			if !strings.Contains(file, "tasks/") {
				return false
			}
			text, _ := r.Content(file) // Its header may give it another name.
			return hasWord(name)(file) || strings.Contains(file, "mise") && strings.Contains(string(text), `"`+name+`"`)
		}
		missing = explicit && lacks(r, isNamed("mise*.toml", ".mise*.toml", "tasks.toml"), hasWord(name)) && !slices.ContainsFunc(r.PresentFiles(), isTaskFile)
	}
	if !missing {
		return ""
	}
	return strings.Join(words[:at+1], " ")
}

// leavesProject reports whether a command enters a folder that the project does not have. What follows it runs some other project's scripts.
func leavesProject(r Reader, file string, words []string) bool {
	return len(words) == 2 && words[0] == "cd" && !r.File(words[1]).Exists && !r.File(path.Join(path.Dir(file), words[1])).Exists
}

// lacks reports whether the project has files of a task runner, and none of them defines a script.
// With no such file, the text is about some other project.
func lacks(r Reader, isRunners func(file string) bool, defines func(text string) bool) bool {
	// Most scripts are in one of these, which spares listing the project.
	for _, file := range []string{"package.json", "Makefile", "composer.json", "justfile", "Taskfile.yml", "mise.toml"} {
		if isRunners(file) {
			if text, err := r.Content(file); err == nil && defines(string(text)) {
				return false
			}
		}
	}
	files := presentAmong(r, isRunners)
	for i := 0; i < len(files); i++ {
		text, err := r.Content(files[i])
		if err != nil || defines(string(text)) {
			return false
		}
		for _, one := range includesIn(files[i], string(text)) {
			included := presentAmong(r, isNamed(strings.ToLower(path.Base(one.name))))
			if len(included) == 0 && !one.optional {
				return false // It comes from a submodule, a download or a variable, and may define anything.
			}
			files = schemas.Union(files, included...)
		}
	}
	return len(files) > 0
}

func presentAmong(r Reader, wanted func(file string) bool) (files []string) {
	for _, file := range r.PresentFiles() {
		if wanted(file) {
			files = append(files, file)
		}
	}
	return files
}

func isNamed(patterns ...string) func(string) bool {
	return func(file string) bool {
		name := strings.ToLower(path.Base(file))
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, name)
			return matches
		})
	}
}

func hasScript(name string) func(string) bool {
	return func(text string) bool {
		if !strings.Contains(text, `"`+name+`"`) {
			return false
		}
		var manifest struct {
			Scripts map[string]json.RawMessage
			Aliases map[string][]string `json:"scripts-aliases"`
		}
		err := json.Unmarshal([]byte(text), &manifest)
		return err != nil || manifest.Scripts[name] != nil || len(manifest.Aliases) > 0
	}
}

// hasWord looks for the name's last part, since an included file's tasks get a prefix.
func hasWord(name string) func(string) bool {
	word := regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(name[strings.LastIndex(name, ":")+1:]) + `($|[^\w-])`)
	return word.MatchString
}

// mayMake reports whether a Makefile has the target, or a rule whose pattern or variable could stand for it.
func mayMake(name string) func(string) bool {
	open := regexp.MustCompile(`%|\$\$?[({][^)}]*[)}]|\$\d`)
	named := hasWord(name)
	return func(text string) bool {
		for row := range strings.Lines(text) {
			targets, _, isRule := strings.Cut(row, ":")
			if strings.HasPrefix(row, "#") || strings.HasPrefix(row, "\t") {
				continue
			}
			if named(row) {
				return true
			}
			for target := range strings.FieldsSeq(targets) {
				// A target that is only a variable is most often a file to build.
				pattern := open.ReplaceAllString(target, "*")
				if matches, _ := path.Match(pattern, name); isRule && matches && (pattern != "*" || target == "%") {
					return true
				}
			}
		}
		return false
	}
}
