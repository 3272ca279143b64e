// Package watch tells when files change on disk.
//
// It watches folders rather than files, so it sees a file that does not exist yet, and one that an
// editor replaces by renaming. A file that is added before it is read has no change that goes unseen.
package watch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"reprove/internal/read/input"

	"github.com/fsnotify/fsnotify"
)

// settling is how long a save may pause between its steps, such as truncating and writing.
const settling = 25 * time.Millisecond

// A Watcher follows some files and folders. Goroutines may share it.
type Watcher struct {
	source *fsnotify.Watcher

	mu      sync.Mutex
	affects map[string][]string // for the real path of an entry, the added paths that depend on it
	folders map[string]bool     // by their real paths, those in which new proof files matter
}

// New returns a watcher that calls changed with the added paths that have changed, once they are at rest.
func New(changed func(paths []string)) (*Watcher, error) {
	source, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{source: source, affects: map[string][]string{}, folders: map[string]bool{}}
	go w.listen(changed)
	return w, nil
}

// Close ends the watch.
func (w *Watcher) Close() { _ = w.source.Close() }

// AddFile follows a file, which need not exist. Of a link it follows both ends.
func (w *Watcher) AddFile(path string) error {
	err := w.addEntry(path, path)
	if target, broken := filepath.EvalSymlinks(path); broken == nil && target != path {
		err = errors.Join(err, w.addEntry(target, path))
	}
	return err
}

// AddFolder follows the proof files that come to be below root. A file as root adds nothing.
func (w *Watcher) AddFolder(root string) error {
	for _, path := range input.Folders(root) {
		folder, err := realPath(path)
		if err != nil {
			continue // whoever reads the folder reports its faults
		}
		w.mu.Lock()
		w.folders[folder] = true
		w.affects[folder] = []string{root}
		w.mu.Unlock()
		if err := w.addSource(folder); err != nil {
			return err
		}
	}
	return nil
}

// addEntry watches the folder of entry, or where that is missing, the nearest one above.
func (w *Watcher) addEntry(entry, affected string) error {
	parent := filepath.Dir(entry)
	folder, err := realPath(parent)
	if err != nil && parent != entry {
		return w.addEntry(parent, affected)
	}
	w.mu.Lock()
	for _, path := range []string{folder, filepath.Join(folder, filepath.Base(entry))} {
		if !slices.Contains(w.affects[path], affected) {
			w.affects[path] = append(w.affects[path], affected)
		}
	}
	w.mu.Unlock()
	return w.addSource(folder)
}

func (w *Watcher) addSource(folder string) error {
	if err := w.source.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return &fs.PathError{Op: "cannot watch", Path: folder, Err: err}
	}
	return nil
}

// realPath gives each folder one name, since the system reports its events under one only.
func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func (w *Watcher) listen(changed func(paths []string)) {
	var pending []string
	var rested <-chan time.Time
	for {
		var paths []string
		select {
		case event, open := <-w.source.Events:
			if !open {
				return
			}
			paths = w.affectedBy(event)
		case err := <-w.source.Errors:
			if err != nil { // events may have been lost
				paths = w.all()
			}
		case <-rested:
			slices.Sort(pending)
			changed(slices.Compact(pending))
			pending = nil
		}
		if len(paths) > 0 {
			pending = append(pending, paths...)
			rested = time.After(settling)
		}
	}
}

func (w *Watcher) affectedBy(event fsnotify.Event) []string {
	if event.Op == fsnotify.Chmod {
		return nil // on some systems, indexing a file is enough for this
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if paths := w.affects[event.Name]; paths != nil {
		return paths
	}
	folder := filepath.Dir(event.Name)
	if w.folders[folder] && event.Has(fsnotify.Create) {
		if info, err := os.Stat(event.Name); err == nil && (info.IsDir() || input.IsProofFile(event.Name)) {
			return w.affects[folder]
		}
	}
	return nil
}

func (w *Watcher) all() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Concat(slices.Collect(maps.Values(w.affects))...)
}
