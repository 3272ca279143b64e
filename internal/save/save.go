// Package save writes every file that reprove writes, whole or not at all.
//
// New contents go to a scratch file beside their place, and take that place only once they are on the disk.
// What they replace keeps its mode and its owner. Where that cannot be done, nothing is written.
package save

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"reprove/rewrite/token"
)

// A File is contents, and where they are to go.
type File struct {
	Path    string
	Content []byte
	Private bool // if it is new, only its owner may read it
}

// writing is held for reading as long as a scratch file exists.
var writing sync.RWMutex

// Stop waits for the writes that have begun, and holds back all others.
// A process that exits after it leaves no scratch file.
func Stop() { writing.Lock() }

// Write creates or replaces a file, or what a symbolic link there points to. Its folder must exist.
func Write(file File) error {
	if IsStream(file.Path) {
		return failure(file.Path, os.WriteFile(file.Path, file.Content, 0o666))
	}
	return (&batch{replace: true}).write(file)
}

// WriteAll is Write for files that belong together: if one fails, none is written. It makes their folders.
func WriteAll(files ...File) error { return (&batch{replace: true, makeFolders: true}).write(files...) }

// Create is WriteAll for files that must all be new. If one is not, the error is fs.ErrExist.
func Create(files ...File) error { return (&batch{makeFolders: true}).write(files...) }

// Edit gives a source file a new text, in the encoding that the file has.
// It refuses if the file no longer has the old text.
func Edit(path string, old, edited []byte) error {
	stored, err := os.ReadFile(path)
	if err != nil {
		return failure(path, err)
	}
	if token.Decode(stored) != token.Decode(old) {
		return fmt.Errorf("%s has changed since it was read, and is left as it is", path)
	}
	content, err := encodeLike(stored, token.Decode(edited))
	if err != nil {
		return failure(path, err)
	}
	return Write(File{Path: path, Content: content})
}

// A batch is files that are written together.
type batch struct {
	replace, makeFolders bool

	staged  []staged
	created []string // the folders and files to remove after a failure, oldest first
}

// A staged file is on the disk under another name.
type staged struct{ path, scratch, target string }

func (b *batch) write(files ...File) (err error) {
	writing.RLock()
	defer writing.RUnlock()
	defer func() {
		if err != nil {
			b.undo()
		}
	}()
	for _, file := range files {
		if err := b.stage(file); err != nil {
			return failure(file.Path, err)
		}
	}
	for _, file := range b.staged {
		if err := b.commit(file); err != nil {
			return failure(file.path, err)
		}
	}
	return nil
}

func (b *batch) stage(file File) error {
	if _, err := os.Lstat(file.Path); err == nil && !b.replace {
		return fs.ErrExist
	}
	target := resolve(file.Path)
	old, err := replaceableFile(target)
	if err != nil {
		return err
	}
	if b.makeFolders {
		if err := b.makeFolder(filepath.Dir(target)); err != nil {
			return err
		}
	}
	scratch := scratchBeside(target)
	b.created = append(b.created, scratch)
	b.staged = append(b.staged, staged{file.Path, scratch, target})
	mode := fs.FileMode(0o666)
	if file.Private || old != nil {
		mode = 0o600 // nobody may look in before it has the mode of the old file
	}
	if err := writeNew(scratch, file.Content, mode); err != nil {
		return err
	}
	return takeOver(scratch, old)
}

func (b *batch) commit(file staged) error {
	if !b.replace {
		// Renaming would replace a file that has appeared meanwhile, so the name is claimed first.
		if err := writeNew(file.target, nil, 0o600); err != nil {
			return err
		}
		b.created = append(b.created, file.target)
	}
	return os.Rename(file.scratch, file.target)
}

func (b *batch) makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := b.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	err := os.Mkdir(dir, 0o777)
	if err == nil {
		b.created = append(b.created, dir)
	} else if errors.Is(err, fs.ErrExist) {
		return nil // another process was quicker
	}
	return err
}

func (b *batch) undo() {
	for _, path := range slices.Backward(b.created) {
		_ = os.Remove(path) // a scratch file may be gone already
	}
}

func writeNew(path string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Sync(), file.Close())
}

// failure names the user's path in place of a scratch file's.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	switch err.(type) { //nolint:errorlint // only an outermost one repeats the path
	case *fs.PathError, *os.LinkError:
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
