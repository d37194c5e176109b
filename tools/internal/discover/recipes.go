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
	justImport  = lazy.Regexp(`(?m)^import\?? +["'](.+)["']`)
	justRecipe  = lazy.Regexp(`^@?([\w-]+)( [^:]*)?:([^=].*)?$`)
)

func readMakefile(f *folder) map[string]script {
	files := []string{f.first("GNUmakefile", "makefile", "Makefile")}
	scripts := map[string]script{}
	exports := "" // those that make every recipe's tests write
	variables := map[string]string{"MAKE": "make"}
	for i := 0; i < len(files); i++ {
		rows := strings.Split(f.text(files[i]), "\n")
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
	for at, row := range rows {
		head := justRecipe().FindStringSubmatch(row)
		if head == nil {
			continue
		}
		recipe, last := indented(rows, at, " \t")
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
