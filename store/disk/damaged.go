package disk

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// damagedExt ends the name of a file that KeepDamaged has moved aside.
const damagedExt = ".damaged"

// LoadList reads a JSON list that cannot be worked out again. Of a damaged file it gives the entries before the damage.
// An absent or empty file, or null, is an empty list.
func LoadList[T any](path string, limit int64) (list []T, damaged bool) {
	data, err := Load(path, limit)
	if err != nil {
		return nil, !Absent(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(Text(data)))
	first, err := decoder.Token()
	switch {
	case errors.Is(err, io.EOF), err == nil && first == nil:
		return nil, false
	case first != json.Delim('['):
		return nil, true
	}
	for decoder.More() {
		var entry T
		if decoder.Decode(&entry) != nil {
			return list, true
		}
		list = append(list, entry)
	}
	_, unclosed := decoder.Token()
	_, end := decoder.Token()
	return list, unclosed != nil || !errors.Is(end, io.EOF)
}

// KeepDamaged moves a list that LoadList finds damaged to a new name beside it, so that the next write destroys nothing.
func KeepDamaged[T any](path string, limit int64) error {
	if _, damaged := LoadList[T](path, limit); !damaged {
		return nil
	}
	return robustio.Rename(path, path+"."+strings.ToLower(rand.Text()[:6])+damagedExt)
}

// KeptDamaged gives the names that KeepDamaged has given to earlier versions of a file.
func KeptDamaged(path string) (names []string) {
	entries, _ := List(filepath.Dir(path)) // A folder that is not there has none.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name, filepath.Base(path)+".") && strings.HasSuffix(entry.Name, damagedExt) {
			names = append(names, entry.Name)
		}
	}
	return names
}
