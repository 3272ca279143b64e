//go:build unix

package save

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner asks for no change where none is needed, since some file systems refuse them all.
func keepOwner(path string, old fs.FileInfo) error {
	fresh, err := os.Stat(path)
	if err != nil {
		return err
	}
	have, want := fresh.Sys().(*syscall.Stat_t), old.Sys().(*syscall.Stat_t)
	if have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	return os.Chown(path, int(want.Uid), int(want.Gid))
}
