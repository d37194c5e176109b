package store

import (
	"crypto/sha256"
	"io"
	"maps"
	"os"
	"time"

	"github.com/cairn/cairn/store/disk"
)

const largeFilesFile = "large-files.json"

// largeFile is the hash of a file past maxTextFile, which holds for as long as the file keeps its stamp.
type largeFile struct {
	Stamp disk.Stamp `json:"stamp"`
	Hash  []byte     `json:"hash"`
}

// hashLarge gives the hash of the file that has this stamp now, and keeps it for the next process.
func (p *Project) hashLarge(rel string, stamp disk.Stamp) ([]byte, error) {
	saved := p.largeFiles()[rel]
	if saved.Stamp == stamp && len(saved.Hash) == sha256.Size {
		return saved.Hash, nil
	}
	settled := stamp.SettledAt(time.Now())
	file, err := os.OpenInRoot(p.Root, rel)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil, err
	}
	sum := hash.Sum(nil)
	if settled {
		// Hashing takes long, so the list is read again for what others have added.
		known := p.largeFiles()
		known[rel] = largeFile{stamp, sum}
		maps.DeleteFunc(known, func(rel string, was largeFile) bool {
			now, err := disk.Lstat(p.Path(rel))
			return err != nil || now != was.Stamp
		})
		p.saveDerived(largeFilesFile, known)
	}
	return sum, nil
}

func (p *Project) largeFiles() map[string]largeFile {
	var known map[string]largeFile
	p.loadDerived(largeFilesFile, &known)
	if known == nil {
		known = map[string]largeFile{}
	}
	return known
}
