package schemas

import (
	"slices"
	"strings"
	"time"
)

// Item is one file of .cairn/contract: a policy, a fact, a reference or a check.
type Item struct {
	ID            string   `json:"id,omitempty" jsonschema_description:"The file's name; not stored in the file"`
	SchemaVersion int      `json:"schemaVersion,omitempty"`
	ProjectID     string   `json:"projectId,omitempty"`
	Kind          ItemKind `json:"kind,omitempty" jsonschema:"enum=policy,enum=fact,enum=reference,enum=check"`
	Subject       string   `json:"subject,omitempty"`
	Paths         []string `json:"paths,omitempty"`
	Overrides     []string `json:"overrides,omitempty"`
	Sources       []string `json:"sources,omitempty"`
	Read          string   `json:"read,omitempty" jsonschema:"enum=required,enum=conditional"`
	Check
	LoadedBy []string  `json:"loadedBy,omitempty" jsonschema_description:"Clients that load this text by themselves, and are not sent it again"`
	Origin   string    `json:"origin,omitempty" jsonschema_description:"What it was imported from"`
	Status   string    `json:"status,omitempty" jsonschema:"enum=proposed,enum=approved,enum=deprecated" jsonschema_description:"Only deprecated has an effect; approval alone puts an item in force"`
	Approval *Approval `json:"approval,omitempty"`
	Text     string    `json:"text,omitempty" jsonschema_description:"The file's body"`

	Unmatched []string `json:"unmatched,omitempty" jsonschema_description:"Those of its paths that matched no file when it was approved"`
	// Renamed are those of Paths whose files git has renamed. Paths then also has their present names.
	Renamed []string `json:"-"`
	// Followed says that Paths are no longer those of its file.
	Followed bool `json:"-"`
	// Rescoped says that they come from the present globs of the rule file that it is a copy of.
	Rescoped bool `json:"-"`

	// Digest and Standing are derived; see Derive.
	Digest   string   `json:"-"`
	Standing Standing `json:"-"`
}

// ItemKind says how an item is used.
type ItemKind string

// The kinds of item.
const (
	ItemPolicy    ItemKind = "policy"
	ItemFact      ItemKind = "fact"
	ItemReference ItemKind = "reference"
	ItemCheck     ItemKind = "check"
)

// Standing says whether an item is in force.
type Standing string

// The standings of an item. An edited item was approved, and has changed since.
const (
	Proposed   Standing = "proposed"
	Approved   Standing = "approved"
	Edited     Standing = "edited"
	Deprecated Standing = "deprecated"
)

// Approval is a person's verdict on exactly the content that Digest names.
type Approval struct {
	By     string    `json:"by,omitempty"`
	At     time.Time `json:"at,omitzero"`
	Via    string    `json:"via,omitempty"`
	Digest string    `json:"digest"`
	// Paths is the scope that was approved, so that narrowing it frees no task.
	Paths   []string `json:"paths,omitempty"`
	Sources []Cite   `json:"sources,omitempty"`
}

// How an approval was given.
const (
	ViaTerminal    = "terminal"
	ViaUnattended  = "unattended"
	ViaElicitation = "elicitation"
	ViaPage        = "page"
	ViaImport      = "import"
)

// Derive fills in the defaults, Digest and Standing. Call it after any change.
func (i *Item) Derive() {
	if i.Kind == "" {
		i.Kind = ItemPolicy
	}
	retired := i.Status == string(Deprecated)
	i.Digest = Digest(struct {
		Kind       ItemKind `json:"kind"`
		Subject    string   `json:"subject,omitempty"`
		Paths      []string `json:"paths,omitempty"`
		Overrides  []string `json:"overrides,omitempty"`
		Sources    []string `json:"sources,omitempty"`
		MustRead   bool     `json:"mustRead,omitempty"`
		Check      Check    `json:"check"`
		LoadedBy   []string `json:"loadedBy,omitempty"`
		Deprecated bool     `json:"deprecated,omitempty"`
		Text       string   `json:"text"`
	}{i.Kind, i.Subject, sorted(i.Paths), sorted(i.Overrides), sorted(i.Sources), i.Read == NeedRequired, i.Check, sorted(i.LoadedBy), retired, i.Text})

	switch {
	case i.Approval != nil && i.Approval.Digest != i.Digest:
		i.Standing = Edited
	case retired:
		i.Standing = Deprecated
	case i.Approval == nil:
		i.Standing = Proposed
	default:
		i.Standing = Approved
	}
}

func sorted(list []string) []string {
	return slices.Sorted(slices.Values(list))
}

// Contract is the whole of .cairn/contract, sorted by id. It is shared between calls: do not change it.
type Contract struct {
	Items  []*Item
	Broken []BrokenItem
}

// BrokenItem is a contract file that cannot be used. With no Paths it blocks every gate.
type BrokenItem struct {
	ID      string
	Paths   []string
	Problem Problem
}

// Item finds an item by id, or gives nil.
func (c *Contract) Item(id string) *Item {
	at, found := slices.BinarySearchFunc(c.Items, id, func(item *Item, id string) int { return strings.Compare(item.ID, id) })
	if !found {
		return nil
	}
	return c.Items[at]
}

// LastWrite is an item as history last has it. Item is nil if that revision is broken.
type LastWrite struct {
	Item   *Item
	Branch string
}

// Named finds an item by any form of its name, or gives nil.
func (c *Contract) Named(name string) *Item { return c.Item(c.IDOf(name)) }

// IDOf gives the id that a name of an item means.
func (c *Contract) IDOf(name string) string {
	return KindRule.IDOf(name, func(id string) bool { return c.Item(id) != nil || c.Problem(id) != nil })
}

// Problem says why the item of this id cannot be used, or is nil.
func (c *Contract) Problem(id string) *Problem {
	for _, broken := range c.Broken {
		if broken.ID == id {
			return &broken.Problem
		}
	}
	return nil
}
