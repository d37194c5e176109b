package discover

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file leaves out the branches of a script that run only when its caller passes --fix, --write or --watch,
// or sets a variable with such a name. A caller that does so is unsafe by its own words.

var (
	asksByArgument = lazy.Regexp(`^if \[\[? "?\$(1|\{1(:-)?\})"? ==? ["']?--(fix|write|watch)["']? \]\]?; *then$`)
	// asksByVariable matches a shell's test of such a variable, whose name is in one of the groups.
	asksByVariable = lazy.Regexp(`(?m)^\s*((?:el)?if \[\[? (?:(?:-n|! -z) "?\$\{?(\w+)(?::-)?\}?"?|"?\$\{?(\w+)(?::-)?\}?"? ==? "?(?:true|1)"?) \]\]?; *then)$`)
	// askedArm matches an arm of a case statement for such an argument.
	askedArm = lazy.Regexp(`(?s)\n\s*(-\w ?\| ?)?--(fix|write|watch)( ?\| ?-\w)?\).*?;;`)
	// switchedOn matches a variable that such an arm sets.
	switchedOn = lazy.Regexp(`\b(\w+)="?(true|1)\b`)
	// asksByFlag matches a test, in a shell or in Nushell, of the variable that mise sets for a flag.
	asksByFlag = lazy.Regexp(`^if (\[\[? )?"?\$(env\.|\{)?usage_(fix|write)(\?|:-|:-false)?\}?"? ==? "?true"?( \]\]?; *then| \{)$`)
	// asksBySetting matches Make's test of such a variable, whose name is in one of the groups.
	asksBySetting = lazy.Regexp(`^\s*(?:ifdef +(\w+)|ifeq *\(\$\((\w+)\), *(?:1|true|yes)\)|ifneq *\(\$\((\w+)\), *\))\s*$`)
	asksToWrite   = lazy.Regexp(`(?i)(^|_)(fix|write|watch|update|bless|record)($|_)`)
	// plainFlag matches the declaration of a flag that has no default, no variable and no short form.
	plainFlag = lazy.Regexp(`(?m)\bflag "--(fix|write)"( help="[^"]*")?\s*$`)
)

// withoutUnaskedArguments is a shell script as it runs with none of those arguments.
func withoutUnaskedArguments(body string) string {
	arms := strings.Join(askedArm().FindAllString(body, -1), "")
	body = askedArm().ReplaceAllString(body, "")
	for _, set := range switchedOn().FindAllStringSubmatch(arms, -1) {
		values := regexp.MustCompile(`\b`+set[1]+`=\S*`).FindAllString(body, -1)
		if len(values) == 1 && slices.Contains([]string{"false", "0", ""}, quotes.Replace(values[0][len(set[1])+1:])) {
			body = withoutBranches(body, regexp.MustCompile(`^if (\[\[? )?"?\$\{?`+set[1]+`\}?"?( (==?|-eq) "?(true|1)"? \]\]?)?; *then$`))
		}
	}
	for _, test := range asksByVariable().FindAllStringSubmatch(body, -1) {
		if isUnasked(body, test[2]+test[3]) {
			body = withoutBranches(body, regexp.MustCompile(`^`+regexp.QuoteMeta(test[1])+`$`))
		}
	}
	return withoutBranches(body, asksByArgument())
}

// withoutUnaskedFlag is the body of a task of mise, as it runs with none of the flags in its usage.
func withoutUnaskedFlag(body, usage string) string {
	declared := strings.Count(usage, `--fix"`) + strings.Count(usage, `--write"`)
	if declared == 0 || len(plainFlag().FindAllString(usage, -1)) != declared {
		return body
	}
	return withoutBranches(body, asksByFlag())
}

// withoutUnaskedSettings gives the rows of a Makefile, with those empty that count only if the caller sets such a variable.
func withoutUnaskedSettings(text string) []string {
	rows := strings.Split(text, "\n")
	depth := 0 // of the conditions inside a branch that is left out
	for i, row := range rows {
		first, _, _ := strings.Cut(strings.TrimLeft(row, " "), " ")
		switch {
		case !strings.HasPrefix(first, "if") && depth == 0:
		case depth == 0:
			if asked := asksBySetting().FindStringSubmatch(row); asked != nil && isUnasked(text, asked[1]+asked[2]+asked[3]) {
				depth = 1
			}
		case first == "else" && depth == 1:
			depth = 0
		case first == "endif":
			depth--
		case strings.HasPrefix(first, "if"):
			depth++
		default:
			rows[i] = "#"
		}
	}
	return rows
}

// isUnasked reports whether a variable that asks for writing is set nowhere in a script, or only to nothing.
func isUnasked(text, name string) bool {
	return asksToWrite().MatchString(name) && !regexp.MustCompile(`\b`+name+`[ \t]*[:?+]*=[ \t]*\S`).MatchString(text)
}

// withoutBranches drops each line that is such a condition, and the lines that are indented under it.
func withoutBranches(body string, condition *regexp.Regexp) string {
	var kept strings.Builder
	dropBeyond := -1
	for row := range strings.Lines(body) {
		text := strings.TrimSpace(row)
		indent := len(row) - len(strings.TrimLeft(row, " \t"))
		switch {
		case dropBeyond >= 0 && (indent > dropBeyond || text == ""):
		case condition.MatchString(text):
			dropBeyond = indent
		default:
			dropBeyond = -1
			kept.WriteString(row)
		}
	}
	return kept.String()
}
