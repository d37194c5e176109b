package discover

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file reads Make and just, whose recipes are indented lines.

var (
	makeVariable = lazy.Regexp(`^(?:export +)?([\w.]+)\s*[:?+]*=\s*(.*)`)
	makeUse      = lazy.Regexp(`\$[({]([\w.]+)[)}]`)
	// makePattern matches $(DIRS:%=test/%), which stands for the rule test/%.
	makePattern = lazy.Regexp(`\$\(\w+:%=([^)]*)\)`)
	// makePrefix matches $(addprefix test-, $(DIRS)) and $(patsubst %,test-%,$(DIRS)), which stand for the rule test-%.
	makePrefix = lazy.Regexp(`\$\((?:addprefix +|patsubst +%, *)([\w./-]+)%?, *\$\(\w+\)\)`)
	justImport = lazy.Regexp(`(?m)^import\?? +["'](.+)["']`)
	// justValue matches a variable, or a parameter with its default, whose value is a plain text.
	justValue  = lazy.Regexp(`([\w-]+)(?: *:= *|=)(?:"([^"]*)"|'([^']*)')`)
	justUse    = lazy.Regexp(`\{\{ *([\w-]+) *\}\}`)
	justRecipe = lazy.Regexp(`^@?([\w-]+)( [^:]*)?:([^=].*)?$`)
)

func readMakefile(f *folder) map[string]script {
	files := []string{f.first("GNUmakefile", "makefile", "Makefile")}
	scripts := map[string]script{}
	exports := "" // those that make every recipe's tests write
	variables := map[string]string{"MAKE": "make"}
	for i := 0; i < len(files); i++ {
		rows := withoutUnaskedSettings(makePrefix().ReplaceAllString(f.text(files[i]), "$1%"))
		for at := 0; at < len(rows); at++ {
			row, _, _ := strings.Cut(rows[at], "#")
			head, inline, _ := strings.Cut(makePattern().ReplaceAllString(row, "$1"), ";")
			targets, needs, isRule := strings.Cut(head, ":")
			words := strings.Fields(row)
			set := makeVariable().FindStringSubmatch(row)
			switch {
			case len(words) == 0 || row[0] == '\t':
			case set != nil:
				if words[0] == "export" && (command{words: []string{set[1] + "=" + set[2]}}).records() {
					exports += "export " + set[1] + "=" + set[2] + newShell
				}
				variables[set[1]] = strings.TrimSpace(variables[set[1]] + " " + set[2])
			case strings.TrimPrefix(words[0], "-") == "include":
				files = append(files, slices.DeleteFunc(words[1:], func(name string) bool { return slices.Contains(files, name) })...)
			case isRule && !strings.Contains(head, "="):
				first := at
				for ; strings.HasSuffix(rows[at], `\`) && at+1 < len(rows); at++ {
					needs += " " + rows[at+1]
				}
				recipe, last := indented(rows, at, "\t")
				for target := range strings.FieldsSeq(targets) {
					rule := scripts[target]
					rule.body += "\n" + inline + "\n" + recipe
					rule.needs = append(rule.needs, strings.NewReplacer("|", "", `\`, "").Replace(needs))
					rule.source = f.lines(files[i], first, last)
					scripts[target] = rule
				}
				at = last
			}
		}
	}
	filled := func(text string) string {
		for range 3 { // A variable may use others.
			text = makeUse().ReplaceAllStringFunc(text, func(use string) string { return variables[use[2:len(use)-1]] })
		}
		return text
	}
	for target, rule := range scripts {
		rule.needs = strings.Fields(filled(strings.Join(rule.needs, " ")))
		// The variable that named the program may be set elsewhere.
		rule.body = strings.NewReplacer("\t -", "\t$PROGRAM -", "\t@ -", "\t$PROGRAM -").Replace(exports + filled(rule.body))
		scripts[target] = rule
	}
	return scripts
}

// patternRules gives the rules such as test-% that make those of some targets which have no rule of their own.
func patternRules(scripts map[string]script, targets []string) (names []string) {
	for name := range scripts {
		start, end, isPattern := strings.Cut(name, "%")
		if isPattern && start != "" && slices.ContainsFunc(targets, func(target string) bool {
			return scripts[target].source == "" && strings.HasPrefix(target, start) && strings.HasSuffix(target, end)
		}) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func readJustfile(f *folder) map[string]script {
	name := f.first("justfile", "Justfile", ".justfile")
	scripts := map[string]script{}
	for _, imported := range justImport().FindAllStringSubmatch(f.text(name), -1) {
		f.addRecipes(scripts, path.Clean(imported[1]))
	}
	f.addRecipes(scripts, name)
	return scripts
}

func (f *folder) addRecipes(scripts map[string]script, name string) {
	rows := strings.Split(f.text(name), "\n")
	variables := strings.Join(slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return !strings.Contains(row, ":=") }), "\n")
	for at, row := range rows {
		head := justRecipe().FindStringSubmatch(row)
		if head == nil {
			continue
		}
		recipe, last := indented(rows, at, " \t")
		recipe = withJustValues(recipe, variables+"\n"+head[2])
		if strings.HasPrefix(strings.TrimSpace(recipe), "#!") {
			recipe = strings.ReplaceAll(recipe, newShell, "") // It is one script.
		}
		found := script{body: fmt.Sprintf("just %s"+newShell+"%s", strings.NewReplacer("&&", "", "(", "", ")", "").Replace(head[3]), recipe), source: f.lines(name, at, last)}
		if slices.ContainsFunc(strings.Fields(head[2]), func(parameter string) bool { return !strings.ContainsAny(parameter, `*="'`) }) {
			found.source = "" // It needs an argument.
		}
		scripts[head[1]] = found
	}
}

// withJustValues puts a variable's value after each use of it. The use stays, since a caller may give another value.
func withJustValues(recipe, definitions string) string {
	if !strings.Contains(recipe, "{{") {
		return recipe
	}
	values := map[string]string{}
	for _, set := range justValue().FindAllStringSubmatch(definitions, -1) {
		values[set[1]] = set[2] + set[3]
	}
	return justUse().ReplaceAllStringFunc(recipe, func(use string) string {
		return strings.TrimSpace(use + " " + values[strings.Trim(use, "{} ")])
	})
}

// indented gives the recipe that follows a row, and its last row. Each line of it starts in the same folder.
func indented(rows []string, at int, indents string) (recipe string, last int) {
	last = at
	for i := at + 1; i < len(rows); i++ {
		row := rows[i]
		switch {
		case row != "" && strings.ContainsAny(row[:1], indents) || strings.HasSuffix(rows[i-1], `\`):
			last = i
			recipe += row + "\n"
			if !strings.HasSuffix(row, `\`) {
				recipe += newShell
			}
		case row != "" && !slices.ContainsFunc([]string{"#", "ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"}, func(start string) bool { return strings.HasPrefix(row, start) }):
			return recipe, last
		}
	}
	return recipe, last
}
