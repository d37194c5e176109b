package disk

import "path/filepath"

// ReplacePrivate writes a file that only its owner can read, atomically and with no sync.
func ReplacePrivate(path string, data []byte) error {
	return replace(path, [][]byte{data}, 0o600, filepath.Dir(path), false)
}
