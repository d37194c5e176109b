package schemas

import (
	"fmt"
	"net/url"
	"path"
	"strings"
)

// Name is what someone calls a record, wherever an id is taken: ID, kind/ID, the path of its file or its cairn:// URI.
type Name struct {
	// Kind is empty for a bare id.
	Kind Kind
	// ID may still end with the file's extension. It is empty for the URI of a whole folder.
	ID string

	isURI, isFile bool
}

// ParseName reads any of the forms. Text in none of them is taken for an id, which no record has.
func ParseName(text string) Name {
	text = strings.TrimSpace(text)
	if rest, isURI := strings.CutPrefix(text, "cairn://"); isURI {
		rest, _, _ = strings.Cut(rest, "?")
		folder, escaped, _ := strings.Cut(strings.TrimSuffix(rest, "/"), "/")
		id, err := url.PathUnescape(escaped)
		if kind := kindCalled(folder); kind != "" && err == nil && !strings.Contains(escaped, "/") {
			return Name{Kind: kind, ID: id, isURI: true}
		}
		return Name{ID: text}
	}
	folder, id := path.Split(strings.ReplaceAll(text, `\`, "/"))
	if kind := kindCalled(path.Base(folder)); kind != "" && id != "" {
		return Name{Kind: kind, ID: id, isFile: strings.Contains(folder, Folder+"/")}
	}
	if folder == "./" && id != "" { // The file, as seen from its own folder.
		return Name{ID: id}
	}
	return Name{ID: text}
}

// kindCalled takes a kind's folder, or the word for one of its records.
func kindCalled(word string) Kind {
	word = strings.ToLower(word)
	for _, kind := range Kinds {
		if word == kind.Dir() || word == string(kind) {
			return kind
		}
	}
	switch ItemKind(word) {
	case ItemPolicy, ItemFact, ItemReference, ItemCheck:
		return KindRule
	case "note":
		return KindNote
	}
	return ""
}

// ids are those of a kind that the name can mean, the likeliest first. An id may itself end like a file.
func (n Name) ids(kind Kind) []string {
	stem, hasExtension := strings.CutSuffix(n.ID, kind.Ext())
	switch {
	case n.ID == "" || n.Kind != "" && n.Kind != kind:
		return nil
	case !hasExtension || n.isURI:
		return []string{n.ID}
	case n.isFile:
		return []string{stem}
	}
	return []string{n.ID, stem}
}

// Among gives the records that exist under the name: at most one of each kind, or of all kinds if none is given.
func (n Name) Among(exists func(Ref) bool, kinds ...Kind) (found []Ref) {
	if len(kinds) == 0 {
		kinds = Kinds
	}
	for _, kind := range kinds {
		for _, id := range n.ids(kind) {
			if ref := (Ref{Kind: kind, ID: id}); exists(ref) {
				found = append(found, ref)
				break
			}
		}
	}
	return found
}

// IDOf gives the id that a name means, where only records of this kind can be meant.
// If none exists, it is the id that a new record of that name would have.
func (k Kind) IDOf(text string, exists func(id string) bool) string {
	name := ParseName(text)
	ids := name.ids(k)
	switch {
	case len(ids) == 0:
		return strings.TrimSpace(text)
	case len(ids) > 1 && !exists(ids[0]) && (name.Kind != "" || exists(ids[1])):
		return ids[1]
	}
	return ids[0]
}

// Name is the form of the record's name that is printed: it tells the kinds apart.
func (r Ref) Name() string { return r.Kind.Dir() + "/" + r.ID }

// Ambiguous is the error for a name that several records have.
func Ambiguous(name string, found []Ref) error {
	return BadInput("id", fmt.Sprintf("%q names more than one record", name), fmt.Sprintf("say %s or %s", found[0].Name(), found[1].Name()))
}
