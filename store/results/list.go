package results

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
)

// Listing is what a cache holds. Bytes also counts histories and file stamps.
type Listing struct {
	Entries []Entry `json:"entries"`
	Bytes   int64   `json:"bytes"`
	Limit   int64   `json:"limit"`
}

// Entry is a value, or the runs on one basis.
type Entry struct {
	ID        string            `json:"id"`
	Kind      string            `json:"kind"`
	Of        string            `json:"of,omitempty"` // a namespace, a case or a command
	State     string            `json:"state"`        // stored, invalid or the latest outcome
	Inputs    string            `json:"inputsDigest,omitempty"`
	Selection schemas.Selection `json:"selection,omitzero"`
	Origin    string            `json:"origin,omitempty"`
	At        time.Time         `json:"at,omitzero"`
	Used      time.Time         `json:"used"`
	Bytes     int64             `json:"bytes"`
}

// List describes every result, the last used first. It does not count as a use.
func (c *Cache) List() (Listing, error) {
	files, err := c.entries()
	listing := Listing{Entries: []Entry{}, Limit: c.Limit}
	for _, file := range files {
		listing.Bytes += blocks(file.Stamp.Size)
		if kind, id, _ := strings.Cut(file.Name, "-"); kind == KindValue || kind == KindObservations {
			entry := Entry{ID: id, Kind: kind, State: schemas.CacheInvalid, Used: time.Unix(0, file.Stamp.Modified).UTC(), Bytes: file.Stamp.Size}
			c.describe(&entry, file.Name)
			listing.Entries = append(listing.Entries, entry)
		}
	}
	slices.SortFunc(listing.Entries, func(a, b Entry) int { return cmp.Or(b.Used.Compare(a.Used), cmp.Compare(a.ID, b.ID)) })
	return listing, err
}

func (c *Cache) describe(entry *Entry, name string) {
	if entry.Kind == KindValue {
		data, _ := c.load(name)
		if value, err := DecodeValue(data); err == nil {
			entry.Of = value.Namespace
			entry.State = schemas.WriteStored
			entry.Inputs = value.Inputs
			entry.Selection = value.Selection
			entry.At = value.At
		}
		return
	}
	if runs, _ := loadJSON[[]schemas.Observation](c, name); len(runs) > 0 {
		latest := runs[len(runs)-1]
		entry.Of = latest.Case
		entry.State = latest.Outcome
		entry.Inputs = latest.Inputs
		entry.Origin = latest.Origin
		entry.At = latest.At
		if latest.Open {
			entry.Of = latest.Command
		}
	}
}

// Remove deletes entries that List gave.
func (c *Cache) Remove(entries []Entry) error {
	return c.write(func(w *writer) (err error) {
		for _, entry := range entries {
			err = errors.Join(err, os.RemoveAll(w.path(entry.Kind+"-"+entry.ID)))
		}
		return err
	})
}

// Clear deletes every result, history and file stamp.
func (c *Cache) Clear() error {
	files, err := c.entries()
	if len(files) == 0 {
		return err
	}
	return c.write(func(w *writer) (err error) {
		for _, file := range files {
			err = errors.Join(err, os.RemoveAll(w.path(file.Name)))
		}
		return err
	})
}
