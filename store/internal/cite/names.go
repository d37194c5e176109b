package cite

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/internal/cite/outline"
)

func pinName(d *document, r citeref.Ref) (schemas.Cite, error) {
	found := d.outline().Find(r.Name)
	if len(found) == 0 {
		return schemas.Cite{}, fmt.Errorf("the file has no declaration or heading named %q", r.Name)
	}
	found = slices.DeleteFunc(found, func(other outline.Declaration) bool { return other.Rank > found[0].Rank })
	if len(found) > 1 {
		var choices []string
		for _, declaration := range found {
			choice := citeref.Ref{Path: r.Path, Ranged: true, First: declaration.Spans[0].Start + 1, Last: declaration.Spans[0].End}
			if declaration.Owner != "" {
				choice = citeref.Ref{Path: r.Path, Name: declaration.Owner + "." + declaration.Name}
			}
			choices = append(choices, choice.String())
		}
		return schemas.Cite{}, fmt.Errorf("%q is ambiguous: it could be %s", r.Name, plain.Some(choices, 5))
	}
	lines := 0
	for _, span := range found[0].Spans {
		lines += span.End - span.Start
	}
	return schemas.Cite{Digest: d.digest(found[0].Owner, found[0].Spans...), Lines: lines, Context: d.layout(d.reach(found[0])...)}, nil
}

// findName measures the declaration again, so one that grew has changed although its old lines stand.
func findName(d *document, r citeref.Ref, c schemas.Cite) finding {
	found := d.outline().Find(r.Name)
	if len(found) == 0 {
		return finding{reason: r.Name + " is no longer in the file", lost: true}
	}
	for _, declaration := range found {
		if d.digest(declaration.Owner, declaration.Spans...) != c.Digest {
			continue
		}
		if c.Context == "" {
			return finding{spans: declaration.Spans}
		}
		if spans := d.reach(declaration); d.layout(spans...) == c.Context {
			return finding{spans: spans}
		}
	}
	return finding{spans: d.reach(found[0]), reason: r.Name + " changed"}
}

// pointed pins the canonical JSON at a pointer, and gives its lines. Comments and final commas are allowed.
func pointed(d *document, pointer string) (schemas.Cite, span, error) {
	// The parser recurses, and sets no limit of its own.
	if nesting(d.text) > 1000 {
		return schemas.Cite{}, span{}, errors.New("the file is nested too deeply")
	}
	root, err := hujson.Parse(bytes.Clone(d.text))
	if err != nil {
		return schemas.Cite{}, span{}, errors.New("the file is not valid JSON, which a #/pointer needs")
	}
	value := root.Find(pointer)
	if value == nil {
		return schemas.Cite{}, span{}, fmt.Errorf("the file has no value at %s", pointer)
	}
	lineOf := func(offset int) int { return bytes.Count(d.text[:offset], []byte("\n")) }
	lines := d.clip(span{Start: lineOf(value.StartOffset), End: lineOf(value.EndOffset) + 1})
	numbers := longNumbers("", *value)
	slices.Sort(numbers)
	value.Minimize()
	canonical, err := schemas.Canonical(slices.Concat([]byte("["), value.Pack(), []byte("]")))
	if err != nil {
		return schemas.Cite{}, lines, fmt.Errorf("the value at %s has no canonical form: %w", pointer, err)
	}
	return schemas.Cite{Digest: schemas.DigestBytes(canonical), Context: schemas.ShortDigest(layoutChars, numbers...)}, lines, nil
}

// longNumbers lists, each after its place, the numbers that canonical JSON may round.
func longNumbers(place string, value hujson.Value) (found []string) {
	const exactDigits, exactExponent = 15, len("-99")
	switch v := value.Value.(type) {
	case *hujson.Object:
		for _, member := range v.Members {
			found = append(found, longNumbers(fmt.Sprintf("%s/%q", place, member.Name.Value), member.Value)...)
		}
	case *hujson.Array:
		for i, element := range v.Elements {
			found = append(found, longNumbers(fmt.Sprintf("%s/%d", place, i), element)...)
		}
	case hujson.Literal:
		digits, exponent, _ := bytes.Cut(bytes.ToLower(v), []byte("e"))
		if v.Kind() == '0' && (len(digits) > exactDigits || len(exponent) >= exactExponent) {
			found = append(found, place+"="+string(v))
		}
	}
	return found
}

func nesting(text []byte) (deepest int) {
	depth, quoted := 0, false
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == '"' || c == '\n':
			quoted = c == '"' && !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

func findPointer(d *document, r citeref.Ref, c schemas.Cite) finding {
	now, lines, err := pointed(d, r.Name)
	switch {
	case err != nil:
		return finding{reason: err.Error(), lost: true}
	case now.Digest != c.Digest, c.Context != "" && now.Context != c.Context:
		return finding{spans: []span{lines}, reason: "the value at " + r.Name + " changed"}
	}
	return finding{spans: []span{lines}}
}
