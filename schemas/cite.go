package schemas

// Cite is a reference to project text, pinned by content. It never holds the text.
// Ref is `path`, `path:10-24`, `path#Name` or `path#/json/pointer`.
type Cite struct {
	Ref     string `json:"ref"`
	Digest  string `json:"digest,omitempty"`
	Lines   int    `json:"lines,omitempty" jsonschema_description:"How many lines the digest covers"`
	Anchor  string `json:"anchor,omitempty" jsonschema_description:"A hash that finds the text again after it moves"`
	Context string `json:"context,omitempty" jsonschema_description:"Hashes of what else its meaning rests on: its indentation and the block that holds it"`
	Before  string `json:"before,omitempty" jsonschema_description:"For a dead end, a pin of what stood there before the attempt"`
	Commit  string `json:"commit,omitempty" jsonschema_description:"HEAD when it was pinned, to follow renames"`
}

// CiteState is a cite judged against the present files.
type CiteState struct {
	Ref    string `json:"ref"`
	Fresh  bool   `json:"fresh"`
	Now    string `json:"now,omitempty" jsonschema_description:"The present place, when it differs from ref"`
	Reason string `json:"reason,omitempty" jsonschema_description:"Why it is stale"`
	// Lost says that nothing stands in the place of a stale cite's text.
	Lost     bool `json:"-"`
	Reverted bool `json:"reverted,omitempty" jsonschema_description:"It is fresh because the code is again what stood before a dead end's attempt"`
}

// The freshness of a note.
const (
	Fresh   = "fresh"
	Stale   = "stale"
	Uncited = "uncited"
)

// MovedCite says that text which a note cites is now in another file.
type MovedCite struct {
	Ref
	To string `json:"to"`
}
