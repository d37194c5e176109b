package history

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// lostNamed is how many lost records of a kind a mark, and so a reply, names.
const lostNamed = 3

// mark keeps the last search for lost work of one kind, so that the next costs two stats.
//
// Git takes work away by unlinking files, which alters their folder's stamp. Cairn's own
// writes carry the mark forward, so only a change from outside calls for a new search.
// The last file written is stamped too, in case both fall in one tick of the clock.
type mark struct {
	stamps
	// Due is when a change from outside was noticed, until a search that began after it has ended.
	Due int64
	// Since is a time at which no file had been rewound, so that older files need no second look.
	Since int64
	// Removed says that the search was made after the worktree had gone.
	Removed bool
	Count   int
	Lost    []schemas.LostRecord
}

// stamps are those of a kind's folder and of one record. What is absent has the zero stamp.
type stamps struct {
	Folder   disk.Stamp
	LastID   string
	LastFile disk.Stamp
}

// found takes the result of a search that began at started.
func (m *mark) found(lost []schemas.LostRecord, started time.Time) {
	m.Due = 0
	m.Count = len(lost)
	m.Lost = lost[:min(len(lost), lostNamed)]
	if len(lost) == 0 {
		m.Since = started.UnixNano()
	}
}

func (s Store) markPath(kind schemas.Kind) string { return s.kindDir(kind) + ".mark" }

func (s Store) readMark(kind schemas.Kind) (read mark, ok bool) {
	data, _ := disk.Load(s.markPath(kind), 64<<10)
	line, _, _ := bytes.Cut(data, []byte("\n"))
	body, sound := checked(line)
	if !sound || json.Unmarshal(body, &read) != nil {
		return mark{}, false
	}
	return read, true
}

// writeMark overwrites in place, which is far cheaper than a rename. A mark that is torn or missing only costs a search.
func (s Store) writeMark(kind schemas.Kind, made mark) {
	body, err := json.Marshal(made)
	if err != nil {
		return
	}
	file, err := openRegular(s.markPath(kind), os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return
	}
	_, _ = file.Write(append(withSum(body), '\n'))
	_ = file.Close()
}

func (s Store) dropMark(kind schemas.Kind) { _ = os.Remove(s.markPath(kind)) }

func (w Worktree) stamp(kind schemas.Kind, lastID string) stamps {
	now := stamps{LastID: lastID}
	now.Folder, _ = disk.Lstat(filepath.Join(w.Repo.Work, schemas.Folder, kind.Dir()))
	if lastID != "" {
		now.LastFile, _ = disk.Lstat(filepath.Join(w.Repo.Work, kind.Path(lastID)))
	}
	return now
}

// currentMark gives a kind's mark with the present stamps. If they differ from the saved ones, a search for lost work is due.
func (w Worktree) currentMark(kind schemas.Kind) (known mark, news bool) {
	known, ok := w.readMark(kind)
	if !ok && !disk.IsDir(w.kindDir(kind)) {
		return mark{}, false // With no history there is nothing to lose.
	}
	if known.Removed {
		known = mark{}
		ok = false // A new worktree has taken the name.
	}
	now := w.stamp(kind, known.LastID)
	news = !ok || now != known.stamps
	if news {
		known.stamps = now
		known.Due = time.Now().UnixNano()
	}
	return known, news
}

// settledMark is currentMark for a reader, which may come between a write and its mark. A short wait is cheaper than a search.
func (w Worktree) settledMark(kind schemas.Kind) (mark, bool) {
	const tries, pause, justNow = 5, 300 * time.Microsecond, 20 * time.Millisecond
	for try := 1; ; try++ {
		known, news := w.currentMark(kind)
		if !news || try == tries || time.Since(time.Unix(0, known.Folder.Modified)) > justNow {
			return known, news
		}
		time.Sleep(pause)
	}
}

// Writing is called before Cairn writes a record, and its result after, so that the write is not taken for one from outside.
func (w Worktree) Writing(ref schemas.Ref) (written func()) {
	known, _ := w.currentMark(ref.Kind)
	return func() {
		switch now := time.Now().UnixNano(); {
		case known.Count > len(known.Lost) || slices.ContainsFunc(known.Lost, func(lost schemas.LostRecord) bool { return lost.Ref == ref }):
			known.Due = now
		case known.Due == 0 && known.Count == 0:
			known.Since = now
		}
		known.stamps = w.stamp(ref.Kind, ref.ID)
		w.writeMark(ref.Kind, known)
	}
}
