package discover

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file leaves out the branches of a script that run only when its caller passes --fix, --write or --watch.
// A caller that does pass one is unsafe by its own words.

var (
	asksByArgument = lazy.Regexp(`^if \[\[? "?\$(1|\{1(:-)?\})"? ==? ["']?--(fix|write|watch)["']? \]\]?; *then$`)
	// askedArm matches an arm of a case statement for such an argument.
	askedArm = lazy.Regexp(`(?s)\n\s*(-\w ?\| ?)?--(fix|write|watch)( ?\| ?-\w)?\).*?;;`)
	// switchedOn matches a variable that such an arm sets.
	switchedOn = lazy.Regexp(`\b(\w+)="?(true|1)\b`)
	// asksByFlag matches a test, in a shell or in Nushell, of the variable that mise sets for a flag.
	asksByFlag = lazy.Regexp(`^if (\[\[? )?"?\$(env\.|\{)?usage_(fix|write)(\?|:-|:-false)?\}?"? ==? "?true"?( \]\]?; *then| \{)$`)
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
