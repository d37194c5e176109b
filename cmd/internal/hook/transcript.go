package hook

import (
	"bytes"
	"iter"
	"os"
	"slices"
)

// transcriptTail is how much of a transcript's end is read, so that a long conversation costs no more than a short one.
const transcriptTail = 256 << 10

// lastEntries gives the last lines of a transcript in JSON Lines that hold a text, the latest first.
// One that cannot be read has none.
func lastEntries[T any](path, holding string) iter.Seq[T] {
	return func(yield func(T) bool) {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return
		}
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		tail := make([]byte, min(info.Size(), transcriptTail))
		count, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
		for _, line := range slices.Backward(bytes.Split(tail[:count], []byte("\n"))) {
			if bytes.Contains(line, []byte(holding)) && !yield(decoded[T](line)) {
				return
			}
		}
	}
}
