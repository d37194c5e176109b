package schemas

// ImportReport says what `cairn import` did, or would do.
type ImportReport struct {
	DryRun   bool             `json:"dryRun,omitempty"`
	Files    []ImportedFile   `json:"files"`
	Records  []ImportedRecord `json:"records"`
	Skipped  []LeftOut        `json:"skipped"`
	Redacted int              `json:"redacted,omitempty"`
	Notices  []string         `json:"notices,omitempty"`
}

// ImportedFile is a file that was read, and the format that it was taken for.
type ImportedFile struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	// SameAs names the files whose rules this one repeats. Each such rule is one record, listed under the first.
	SameAs []string `json:"sameAs,omitempty"`
}

// ImportedRecord is one record and what became of it.
type ImportedRecord struct {
	Ref
	From     string   `json:"from"`
	Outcome  string   `json:"outcome"`
	Status   string   `json:"status,omitempty"`
	Paths    []string `json:"paths,omitempty"`
	LoadedBy []string `json:"loadedBy,omitempty"`
}

// The outcomes of importing a record.
const (
	ImportCreated   = "created"
	ImportUpdated   = "updated"
	ImportUnchanged = "unchanged"
	ImportKept      = "kept"      // the project's own version differs, and stays
	ImportWithdrawn = "withdrawn" // an untouched proposal whose source is gone
)

// LeftOut is something that an import left out.
type LeftOut struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Fault marks input that could not be used, as against input left out by design.
	Fault bool `json:"fault,omitempty"`
}
