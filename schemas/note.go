package schemas

import "time"

// Note is one file of .cairn/knowledge or, with an Attempt, of .cairn/deadends.
type Note struct {
	ID            string    `json:"id,omitempty" jsonschema_description:"The file's name; not stored in the file"`
	SchemaVersion int       `json:"schemaVersion,omitempty"`
	ProjectID     string    `json:"projectId,omitempty"`
	Attempt       string    `json:"attempt,omitempty"`
	Error         string    `json:"error,omitempty"`
	RetryWhen     string    `json:"retryWhen,omitempty"`
	Paths         []string  `json:"paths,omitempty"`
	Cites         []Cite    `json:"cites,omitempty"`
	Supersedes    []string  `json:"supersedes,omitempty"`
	Task          string    `json:"task,omitempty"`
	Revision      int       `json:"revision,omitempty"`
	CreatedAt     time.Time `json:"createdAt,omitzero"`
	Origin        string    `json:"origin,omitempty" jsonschema_description:"What it was imported from"`
	LearntOn      GitState  `json:"learntOn,omitzero" jsonschema_description:"The branch and commit on which it was saved"`
	Source        string    `json:"source,omitempty" jsonschema_description:"Where it comes from outside the project, such as a URL. Nothing checks it"`
	Status        string    `json:"status,omitempty" jsonschema:"enum=candidate,enum=verified,enum=rejected,enum=superseded" jsonschema_description:"Verified needs an approval that matches the note"`
	Approval      *Approval `json:"approval,omitempty"`
	Text          string    `json:"text,omitempty" jsonschema_description:"The file's body: the statement, or a dead end's reason"`

	Kind Kind `json:"-"`
}

// The statuses of a note.
const (
	Candidate  = "candidate"
	Verified   = "verified"
	Rejected   = "rejected"
	Superseded = "superseded"
)

// ContentDigest covers what a person vouches for. Cites are left out, so a verified note can take more.
func (n *Note) ContentDigest() string {
	return Digest(struct {
		Attempt    string   `json:"attempt,omitempty"`
		Error      string   `json:"error,omitempty"`
		RetryWhen  string   `json:"retryWhen,omitempty"`
		Paths      []string `json:"paths,omitempty"`
		Supersedes []string `json:"supersedes,omitempty"`
		Text       string   `json:"text"`
	}{n.Attempt, n.Error, n.RetryWhen, sorted(n.Paths), sorted(n.Supersedes), n.Text})
}

// OwnStatus is the status that the note's own file gives it. Another note may still supersede it.
func (n *Note) OwnStatus() string {
	switch {
	case n.Status == Rejected || n.Status == Superseded:
		return n.Status
	case n.Approval != nil && n.Approval.Digest == n.ContentDigest():
		return Verified
	default:
		return Candidate
	}
}

// SupersededIDs are the ids of the notes that it names in Supersedes, which a person may write in any form.
func (n *Note) SupersededIDs() (ids []string) {
	for _, name := range n.Supersedes {
		ids = append(ids, ParseName(name).ID)
	}
	return ids
}
