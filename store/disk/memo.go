package disk

import (
	"cmp"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Memo keeps what was worked out from files, for as long as they stay the same. Its zero value is ready.
type Memo[V any] struct {
	// Limit bounds the entries.
	Limit int

	entries Cache[string, memoEntry[V]]
}

const defaultMemoLimit = 8192

type memoEntry[V any] struct {
	stamp   Stamp
	settled bool
	hash    uint64
	value   V
}

// Get gives derive's result for the file that has this stamp now. A stamp
// that was too young to trust is checked by content.
func (m *Memo[V]) Get(key string, stamp Stamp, read func() ([]byte, error), derive func([]byte) V) (V, error) {
	entry, known := m.entries.Get(key)
	if known && entry.settled && entry.stamp == stamp {
		return entry.value, nil
	}

	settled := stamp.SettledAt(time.Now())
	data, err := read()
	if err != nil {
		var none V
		return none, err
	}
	hash := xxhash.Sum64(data)
	if !known || entry.hash != hash {
		entry.value = derive(data)
	}
	m.entries.Put(key, memoEntry[V]{stamp, settled, hash, entry.value}, 1, cmp.Or(m.Limit, defaultMemoLimit))
	return entry.value, nil
}
