package save

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder makes dir hold just these files, which are named by their paths in it. Whatever it held is gone.
func Folder(dir string, files map[string][]byte) error {
	writing.RLock()
	defer writing.RUnlock()
	var parents batch
	err := parents.swapFolder(resolve(dir), files)
	if err != nil {
		parents.undo()
	}
	return failure(dir, err)
}

func (b *batch) swapFolder(dir string, files map[string][]byte) error {
	old, err := replaceable(dir)
	if err != nil {
		return err
	}
	if old != nil && !old.IsDir() {
		return errors.New("it is not a folder")
	}
	if err := b.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	scratch := scratchBeside(dir)
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	fresh, retired := filepath.Join(scratch, "new"), filepath.Join(scratch, "old")
	if err := fill(fresh, files); err != nil {
		return err
	}
	if err := takeOver(fresh, old); err != nil {
		return err
	}
	if err := os.Rename(dir, retired); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err = os.Rename(fresh, dir)
	if err != nil {
		_ = os.Rename(retired, dir) // there may have been none
	}
	return err
}

// fill does not wait for the disk after each file, since there may be thousands.
func fill(dir string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return os.MkdirAll(dir, 0o777)
}
