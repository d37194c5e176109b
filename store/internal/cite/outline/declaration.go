package outline

import (
	"slices"
	"strings"
)

const (
	typeKeywords     = "class struct enum interface trait object record union protocol extension module mod namespace defmodule type message service actor"
	functionKeywords = "func function def defp defmacro fn fun sub rpc macro_rules typealias define table TABLE view VIEW FUNCTION EXISTS"
	variableKeywords = "const let var val static local readonly"
	// A line that starts with one of these uses names, and declares none.
	statementKeywords = "return import from use using require new await throw else if while for switch case yield delete goto raise assert"
	// maxLine is where a line is generated or minified, and holds too much to be one declaration.
	maxLine = 2000
	// maxSignature bounds, in lines, the search for either end of a signature, which keeps Find linear.
	maxSignature = 200
)

var wordBreaks = strings.NewReplacer("{", " ", ": ", " ", "=", " = ")

// declarationAt reports whether line at declares name. The result has no spans yet.
func (o *Outline) declarationAt(at int, name string) (Declaration, bool) {
	code := o.lines[at].code
	if len(code) > maxLine {
		return Declaration{}, false
	}
	for from := 0; ; {
		offset := strings.Index(code[from:], name)
		if offset < 0 {
			return Declaration{}, false
		}
		before := code[:from+offset]
		after := code[from+offset+len(name):]
		from += offset + len(name)
		if !o.language.script {
			before = strings.TrimSuffix(before, "$") // A sigil, as in PHP.
		}
		if before != "" && isWord(before[len(before)-1]) || after != "" && isWord(after[0]) {
			continue
		}
		owner, rank := o.surrounding(at)
		before, qualifier := o.splitQualifier(before)
		if !o.declares(at, strings.TrimSpace(before), strings.TrimSpace(after), rank) {
			continue
		}
		if qualifier != "" && rank != Local {
			owner, rank = qualifier, Member
		}
		return Declaration{Name: name, Owner: owner, Rank: rank}, true
	}
}

// splitQualifier takes the type from `func (r *Type) `, `Type::`, `Type.prototype.` and the like.
func (o *Outline) splitQualifier(before string) (rest, qualifier string) {
	if receiver, isMethod := strings.CutPrefix(before, "func ("); isMethod && strings.HasSuffix(receiver, ") ") && strings.Count(receiver, ")") == 1 {
		receiver, _, _ = strings.Cut(strings.TrimSuffix(receiver, ") "), "[")
		return "func", lastWord(receiver)
	}
	for endsWithAny(before, ".:") {
		before = strings.TrimRight(before, ".:")
		if open := strings.LastIndexByte(before, '<'); open >= 0 && endsWithAny(before, ">") {
			before = before[:open]
		}
		part := lastWord(before)
		if part == "" {
			return ".", ""
		}
		before = strings.TrimSuffix(before, part)
		if qualifier == "" && !oneOf(part, "self prototype exports module") {
			qualifier = part
		}
	}
	return before, qualifier
}

// declares judges a name by the code before and after it.
func (o *Outline) declares(at int, before, after string, rank Rank) bool {
	for o.language.namesFirst && endsWithAny(before, ",") { // var a, b int
		before = strings.TrimSuffix(before, ",")
		before = strings.TrimSpace(strings.TrimSuffix(before, lastWord(before)))
	}
	first := firstWord(before)
	if o.language.data {
		return (before == "" || before == "-") && (startsWithAny(after, ":=") || strings.HasPrefix(after, "?="))
	}
	if oneOf(first, statementKeywords) || startsWithAny(after, ".") || strings.HasPrefix(after, "::") {
		return false
	}
	if o.language.typeFirst && before == "}" {
		return after == ";"
	}
	bare := withoutGroups(before)
	if strings.ContainsAny(bare, "=(){}\".,;|+-/") {
		return false
	}
	keyword := lastWord(strings.TrimRight(strings.TrimSuffix(bare, " mut"), "*! "))
	assigned := startsWithAny(after, "=:") && !strings.HasPrefix(after, "==") || strings.HasPrefix(after, "?:") || strings.HasPrefix(after, "!:") || strings.HasPrefix(after, "<-")
	called := startsWithAny(after, "(") || startsWithAny(after, "<") && (o.language.script && rank == Member || startsWithAny(withoutGroups(after), "("))
	switch {
	case oneOf(keyword, functionKeywords) && (!o.language.typeFirst || keyword == "define"):
		return true
	case oneOf(keyword, typeKeywords):
		// In C, `struct Name *p` only uses the type.
		next := firstWord(after)
		return !o.language.typeFirst || after == "" || startsWithAny(after, "{:<(") || oneOf(next, "extends implements final where with permits")
	case oneOf(keyword, variableKeywords) && !o.language.typeFirst:
		return keyword != "static" || assigned || called
	case rank == Local || strings.Contains(bare, ":") && !o.language.typeFirst:
		return false
	case called:
		return o.declaresFunction(at, bare, rank)
	case o.language.typeFirst && bare != "":
		return after == "" || startsWithAny(after, "=;[{")
	case o.language.namesFirst:
		return before == "" && o.lines[at].depth > 0
	default:
		return assigned || bare == "" && rank == Member && (after == "" || startsWithAny(after, ",{;")) && o.language.blocks == braces
	}
}

// declaresFunction tells `name(...)` with no keyword from a call.
func (o *Outline) declaresFunction(at int, before string, rank Rank) bool {
	switch {
	case o.language.blocks != braces || strings.Contains(before, "@"):
		return false
	case rank == Member, o.language.typeFirst && before != "":
		return true
	}
	for last := min(at+maxSignature, len(o.lines)-1); at < last && !endsWithAny(o.lines[at].code, ")};{"); {
		at++
	}
	line := o.lines[at]
	if endsWithAny(line.code, ")") && at+1 < len(o.lines) {
		return startsWithAny(o.lines[at+1].code, "{")
	}
	return strings.Contains(strings.ReplaceAll(line.code, " ", ""), "){") && line.depthAfter <= line.depth+1
}

// surrounding names what holds line at.
func (o *Outline) surrounding(at int) (owner string, rank Rank) {
	line := o.lines[at]
	holder := line.opener
	switch {
	case startsWithAny(line.code, "}") && line.depth == 1:
		return "", TopLevel
	case holder >= 0 && o.language.blocks != braces:
		return "", Local
	case holder >= 0:
		if code := o.lines[holder].code; o.language.namesFirst && oneOf(strings.TrimRight(code, " ("), "const var type") && line.depth == 1 {
			return "", TopLevel
		} else if endsWithAny(code, "(,[") {
			return "", Local
		}
		holder = o.header(holder)
	case o.language.blocks == braces || line.parent < 0:
		return "", TopLevel
	default:
		holder = line.parent
	}
	owner = o.typeNamed(holder)
	if owner != "" {
		return owner, Member
	}
	if code := o.lines[holder].code; strings.HasPrefix(code, `extern ""`) || strings.HasPrefix(code, "namespace") {
		return "", TopLevel
	}
	return "", Local
}

// typeNamed gives the name of the type, module or object that line at opens, or "".
func (o *Outline) typeNamed(at int) string {
	code := o.lines[at].code
	code = code[:min(len(code), maxLine)]
	if o.language.data {
		key, _, _ := strings.Cut(strings.TrimPrefix(code, "- "), ":")
		return key
	}
	if code == "class << self" && o.lines[at].parent >= 0 {
		return o.typeNamed(o.lines[at].parent)
	}
	signature, _, _ := strings.Cut(withoutGroups(code), "(")
	words := strings.Fields(wordBreaks.Replace(strings.TrimSuffix(signature, ":")))
	named := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return lastWord(strings.TrimSuffix(words[i], "<"))
	}
	if impl := slices.Index(words, "impl"); impl >= 0 && !slices.Contains(words, "fn") {
		return named(max(impl, slices.Index(words, "for")) + 1)
	}
	for i, word := range words {
		switch {
		case oneOf(word, functionKeywords):
			return ""
		case word == "=":
			if i == len(words)-1 && endsWithAny(code, "{") && signature == withoutGroups(code) {
				return named(min(i-1, slices.IndexFunc(words, func(w string) bool { return !oneOf(w, variableKeywords+" export") })))
			}
			return ""
		case word == "object" && i > 0 && words[i-1] == "companion" && o.lines[at].opener >= 0:
			return o.typeNamed(o.header(o.lines[at].opener))
		case !oneOf(word, typeKeywords) || oneOf(named(i+1), typeKeywords):
		case o.language.namesFirst && i == len(words)-1:
			return named(0)
		case o.language.typeFirst && oneOf(word, "struct enum") && strings.Contains(code, "(") && i+2 < len(words):
			return "" // a function that returns one
		default:
			return named(i + 1)
		}
	}
	return ""
}
