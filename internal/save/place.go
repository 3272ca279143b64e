package save

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is how many symbolic links in a row are followed.
const maxLinks = 40

// Same reports whether two paths name one file, by whatever links, or will once it is written.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	return resolve(a) == resolve(b)
}

// Within reports whether path is dir, or leads to a place below it.
func Within(path, dir string) bool {
	for path = resolve(path); !Same(path, dir); path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// IsStream reports whether path is a device or a pipe, which holds nothing that a write could destroy.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0
}

// resolve returns the absolute path, free of links, at which a write to path lands. Nothing need be there yet.
func resolve(path string) string {
	path = follow(path, maxLinks)
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		return filepath.Join(follow(dir, maxLinks), path)
	}
	return path
}

// follow is filepath.EvalSymlinks for a path whose end may be missing.
// It cleans nothing before the links are gone, since link/.. need not be the folder of the link.
func follow(path string, links int) string {
	if existing, err := filepath.EvalSymlinks(path); err == nil {
		return existing
	}
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if dir != "" && name != "" {
		dir = follow(dir, links) + string(filepath.Separator)
	}
	target, err := os.Readlink(dir + name)
	switch {
	case err != nil || links == 0:
		return filepath.Clean(dir + name)
	case filepath.IsAbs(target):
		return follow(target, links-1)
	}
	return follow(dir+target, links-1)
}

func scratchBeside(path string) string {
	return filepath.Join(filepath.Dir(path), ".reprove-"+rand.Text())
}

// replaceable returns what is at path, or nil if nothing is. It refuses what is marked read-only, even to root.
func replaceable(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && info.Mode().Perm()&0o222 == 0:
		return nil, errors.New("it is read-only")
	}
	return info, err
}

// replaceableFile also refuses a file that this user may not write, though renaming would get round that.
func replaceableFile(path string) (fs.FileInfo, error) {
	info, err := replaceable(path)
	if info == nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	return info, file.Close()
}

// takeOver gives path the owner and mode of what it is to replace, if anything.
func takeOver(path string, old fs.FileInfo) error {
	if old == nil {
		return nil
	}
	if keepOwner(path, old) != nil {
		return errors.New("it would lose its owner or group")
	}
	return os.Chmod(path, old.Mode())
}
