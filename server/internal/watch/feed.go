package watch

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

const (
	// cookieWait is how long the event queue may stay silent before the watch is given up.
	cookieWait = 2 * time.Second
	// maxChanged bounds the memory of a server that nobody calls. Past it a sweep costs no more.
	maxChanged = 16 << 10
)

var errLost = errors.New("events were lost")

// descriptors keeps a queue from opening while another closes. fsnotify closes its descriptor before its
// reader has stopped, and that reader would remove a watch from a new queue that got the same number.
var descriptors sync.Mutex

// feed is one event queue over .cairn and its record folders, as they stood when it was opened.
// It is never mended: once anything is in doubt it is replaced.
type feed struct {
	root    string
	folders []folder
	extra   []string
	queue   *fsnotify.Watcher
	// cookie is a file whose change goes through the same queue, behind every earlier event.
	cookie  *os.File
	drained bool // the store has swept since the feed was opened

	wake       chan<- struct{}
	cookieSeen chan struct{}
	lost       chan struct{}
	lose       func()

	mu      sync.Mutex
	changed map[string]struct{}
}

// folder is a path with what was found there, nil for nothing.
type folder struct {
	path string
	info os.FileInfo
}

// openFeed gives nil, and no error, when there is no folder to watch.
func openFeed(root string, wake chan<- struct{}) (*feed, error) {
	if stamp, _ := disk.Lstat(root); !stamp.Mode.IsDir() {
		return nil, nil
	}
	cookie, err := openCookie()
	if err != nil {
		return nil, err
	}
	descriptors.Lock()
	queue, err := fsnotify.NewWatcher()
	descriptors.Unlock()
	if err != nil {
		return nil, errors.Join(err, cookie.Close())
	}
	f := &feed{root: root, queue: queue, cookie: cookie, wake: wake,
		cookieSeen: make(chan struct{}, 1), lost: make(chan struct{}), changed: map[string]struct{}{}}
	f.lose = sync.OnceFunc(func() {
		close(f.lost)
		signal(wake)
	})
	go f.pump()

	// The root comes first, so that it reports a record folder which appears meanwhile.
	err = errors.Join(queue.Add(cookie.Name()), f.add(root))
	for _, kind := range schemas.Kinds {
		err = errors.Join(err, f.add(filepath.Join(root, kind.Dir())))
	}
	if err == nil {
		err = f.flush()
	}
	if err != nil {
		f.close()
		if disk.Absent(err) && !f.intact() || errors.Is(err, errLost) {
			err = nil // A checkout is moving the folders. The next call tries again.
		}
		return nil, err
	}
	return f, nil
}

func (f *feed) add(path string) error {
	info, err := os.Lstat(path)
	if err != nil && !disk.Absent(err) {
		return err
	}
	f.folders = append(f.folders, folder{path, info})
	if info == nil || !info.IsDir() {
		return nil
	}
	if err := requireLocal(path); err != nil {
		return err
	}
	return f.queue.Add(path)
}

// watchAlso sets the further folders whose events only wake subscribers.
func (f *feed) watchAlso(folders []string) (err error) {
	for _, path := range f.extra {
		if !slices.Contains(folders, path) {
			_ = f.queue.Remove(path) // The watch of a deleted folder is gone already.
		}
	}
	f.extra = folders
	for _, path := range folders {
		err = errors.Join(err, f.queue.Add(path))
	}
	return err
}

// intact reports whether no event was lost and the paths still lead to the watched
// folders. No event tells of a mount over one, or of a move of the whole project.
func (f *feed) intact() bool {
	select {
	case <-f.lost:
		return false
	default:
	}
	return !slices.ContainsFunc(f.folders, func(was folder) bool {
		now, _ := os.Lstat(was.path)
		return (now != nil || was.info != nil) && !os.SameFile(now, was.info)
	})
}

// flush returns once every event that was queued before it has been noted.
func (f *feed) flush() error {
	_, err := f.cookie.WriteAt([]byte{0}, 0)
	if err == nil {
		silence := time.NewTimer(cookieWait)
		defer silence.Stop()
		select {
		case <-f.cookieSeen:
		case <-f.lost:
		case <-silence.C:
			err = errors.New("no events arrive")
		}
	}
	if err != nil {
		f.lose() // A late cookie must not be taken for the next one.
		return err
	}
	select {
	case <-f.lost:
		return errLost
	default:
		return nil
	}
}

func (f *feed) take() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.changed) == 0 {
		return nil
	}
	changed := slices.Collect(maps.Keys(f.changed))
	f.changed = map[string]struct{}{}
	return changed
}

func (f *feed) pump() {
	for {
		select {
		case event, open := <-f.queue.Events:
			if !open {
				return
			}
			f.note(event)
		case _, open := <-f.queue.Errors:
			if !open {
				return
			}
			f.lose() // The queue overflowed, or cannot be read.
		}
	}
}

func (f *feed) note(event fsnotify.Event) {
	if event.Name == f.cookie.Name() {
		if event.Has(fsnotify.Write) {
			signal(f.cookieSeen)
		}
		return
	}
	rel, inside := strings.CutPrefix(filepath.ToSlash(event.Name), filepath.ToSlash(f.root)+"/")
	switch {
	case event.Name == f.root || inside && slices.ContainsFunc(schemas.Kinds, func(kind schemas.Kind) bool { return kind.Dir() == rel }):
		f.lose()
	case inside:
		f.mu.Lock()
		if len(f.changed) < maxChanged {
			f.changed[rel] = struct{}{}
		} else {
			f.lose()
		}
		f.mu.Unlock()
	case strings.HasSuffix(event.Name, ".lock") || filepath.Base(event.Name) == "index":
		return // Git is at work, and has not moved the head.
	}
	signal(f.wake)
}

// close does not wait: the kernel takes milliseconds to release a queue.
func (f *feed) close() {
	go func() {
		descriptors.Lock()
		defer descriptors.Unlock()
		_ = errors.Join(f.queue.Close(), f.cookie.Close())
	}()
}

func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}
