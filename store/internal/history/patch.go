package history

import (
	"bytes"

	"github.com/cespare/xxhash/v2"
)

// step copies a run of the text before, and then adds new text.
type step struct {
	From int    `json:"from,omitempty"`
	Copy int    `json:"copy,omitempty"`
	Add  string `json:"add,omitempty"`
}

// shortestCopy is the length below which a line costs less to repeat than to point at.
const shortestCopy = 16

// diff describes target by whole lines of base, in time linear in their size.
func diff(base, target []byte) []step {
	places := make(map[uint64]int, bytes.Count(base, []byte("\n")))
	offset := 0
	for line := range bytes.Lines(base) {
		hash := xxhash.Sum64(line)
		if _, repeated := places[hash]; !repeated && len(line) >= shortestCopy {
			places[hash] = offset
		}
		offset += len(line)
	}

	var steps []step
	var open step
	var added []byte
	for line := range bytes.Lines(target) {
		if len(added) == 0 && bytes.HasPrefix(base[open.From+open.Copy:], line) {
			open.Copy += len(line)
		} else if at, found := places[xxhash.Sum64(line)]; found && bytes.HasPrefix(base[at:], line) {
			open.Add = string(added)
			steps = append(steps, open)
			open = step{From: at, Copy: len(line)}
			added = added[:0]
		} else {
			added = append(added, line...)
		}
	}
	open.Add = string(added)
	return append(steps, open)
}

// apply gives nil if the steps do not fit base.
func apply(base []byte, steps []step) []byte {
	target := make([]byte, 0, len(base)+256)
	for _, step := range steps {
		if step.From < 0 || step.Copy < 0 || step.Copy > len(base)-step.From || len(target) > maxContent {
			return nil
		}
		target = append(append(target, base[step.From:step.From+step.Copy]...), step.Add...)
	}
	return target
}

// maxContent is far past any record, and keeps a damaged patch from taking all memory.
const maxContent = 16 << 20
