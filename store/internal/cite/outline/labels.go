package outline

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

var (
	caseLabel   = lazy.Regexp(`^(case\b|default\s*(:|->))`)
	firstString = lazy.Regexp("\"[^\"]*\"|'[^']*'|`[^`]*`")
	directive   = lazy.Regexp(`^#\s*(if|el|endif)`)
	buildStage  = lazy.Regexp(`(?i)^FROM\s.*?(?:\sAS\s+(\S+))?$`)
)

// Labels lists what decides the meaning of a line, and neither PositionOf nor Nesting gives: a comment around it,
// its case, a quoted name above it, its #if, its build stage or its underlined heading. Call it on a careful outline.
func (o *Outline) Labels(at int) []string {
	switch {
	case o.lines == nil:
		return nil
	case o.language.stages:
		return o.stageOf(at)
	case o.language.underlines:
		return o.titleAbove(at)
	}
	var labels []string
	if o.lines[at].commented {
		labels = append(labels, "/*")
	}
	if o.language.typeFirst {
		labels = append(labels, o.conditionsOf(at)...)
	}
	holders := o.holders(at)
	for _, holder := range holders {
		labels = append(labels, o.quotedName(holder)...)
	}
	if o.language.blocks == braces {
		for _, inner := range append(holders, at) {
			labels = append(labels, o.caseOf(inner)...)
		}
	}
	return labels
}

// quotedName gives the key or the labels of a block of data, and the first argument of a call such as app.get("/admin", ...).
func (o *Outline) quotedName(holder int) []string {
	code := o.lines[holder].code
	switch {
	case len(code) > maxLine:
	case o.language.quotedKeys:
		return firstString().FindAllString(o.texts[holder], -1)
	case o.language.script && strings.Contains(code, `("",`):
		return []string{unquoted(firstString().FindString(o.texts[holder]))}
	}
	return nil
}

// unquoted lets a formatter change the kind of quotes.
func unquoted(text string) string {
	return strings.NewReplacer(`"`, "", "'", "", "`", "").Replace(text)
}

// caseOf gives the label of the case that a line belongs to.
func (o *Outline) caseOf(at int) []string {
	opener := o.lines[at].opener
	if opener < 0 || caseLabel().MatchString(o.lines[at].code) {
		return nil
	}
	for above := at - 1; above > opener; above-- {
		if o.lines[above].opener == opener && caseLabel().MatchString(o.lines[above].code) {
			return []string{unquoted(strings.Join(strings.Fields(o.texts[above]), ""))}
		}
	}
	return nil
}

// conditionsOf gives the preprocessor's conditions around a line. A header's include guard is none.
func (o *Outline) conditionsOf(at int) (conditions []string) {
	closed := 0
	for above := at - 1; above >= 0; above-- {
		code := o.lines[above].code
		if !strings.HasPrefix(code, "#") {
			continue
		}
		kind := directive().FindStringSubmatch(code)
		switch {
		case kind == nil:
		case kind[1] == "endif":
			closed++
		case closed > 0 && kind[1] == "if":
			closed--
		case closed == 0 && !o.isIncludeGuard(above):
			conditions = append(conditions, strings.Join(strings.Fields(code), ""))
		}
	}
	return conditions
}

func (o *Outline) isIncludeGuard(at int) bool {
	name, negated := strings.CutPrefix(o.lines[at].code, "#ifndef ")
	return negated && o.lines[at+1].code == "#define "+name
}

// stageOf names the stage of a Dockerfile that a line belongs to. Its image is no part of the name.
func (o *Outline) stageOf(at int) []string {
	for _, text := range slices.Backward(o.texts[:at+1]) {
		stage := buildStage().FindStringSubmatch(strings.TrimSpace(text))
		if stage != nil {
			return stage[1:]
		}
	}
	return nil
}

// titleAbove gives the nearest reStructuredText title, at a line or above it.
func (o *Outline) titleAbove(at int) []string {
	for rule := min(at+1, len(o.texts)-1); rule > 0; rule-- {
		title := strings.TrimSpace(o.texts[rule-1])
		marks := strings.TrimRight(o.texts[rule], " \r")
		if title != "" && len(marks) >= 3 && strings.ContainsAny(marks[:1], "=-~^`#*+\"") && strings.Trim(marks, marks[:1]) == "" {
			return []string{title}
		}
	}
	return nil
}
