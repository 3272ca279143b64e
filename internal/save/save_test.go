//go:build unix

package save_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"

	"reprove/internal/save"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// start goes to a new folder that holds the file "old".
func start(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old", []byte("before"), 0o666))
}

// wantTree compares all that is below the current folder. A folder reads as "/".
func wantTree(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); path != "." {
			got[path] = string(content)
			if entry.IsDir() {
				got[path] = "/"
			}
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func file(path, content string) save.File { return save.File{Path: path, Content: []byte(content)} }

func TestAWriteThatFailsHalfWayChangesNothing(t *testing.T) {
	long := strings.Repeat("x", 2<<20)
	for name, write := range map[string]func() error{
		"write":     func() error { return save.Write(file("old", long)) },
		"write all": func() error { return save.WriteAll(file("old", "short"), file("a/b/new", long)) },
		"create":    func() error { return save.Create(file("a/short", "short"), file("a/b/new", long)) },
		"edit":      func() error { return save.Edit("old", []byte("before"), []byte(long)) },
		"folder":    func() error { return save.Folder("a/b", map[string][]byte{"c/d": []byte(long)}) },
	} {
		t.Run(name, func(t *testing.T) {
			start(t)
			var usual syscall.Rlimit
			must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
			must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
			err := write()
			must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
			if !errors.Is(err, syscall.EFBIG) || strings.Contains(err.Error(), ".reprove-") {
				t.Errorf("got the error %v", err)
			}
			wantTree(t, map[string]string{"old": "before"})
		})
	}
}

func TestCreateWritesAllOrNone(t *testing.T) {
	start(t)
	if err := save.Create(file("a/new", "1"), file("old", "2")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got the error %v", err)
	}
	wantTree(t, map[string]string{"old": "before"})
	must(t, save.Create(file("a/new", "1"), file("other", "2")))
	wantTree(t, map[string]string{"old": "before", "a": "/", "a/new": "1", "other": "2"})
}

func TestModeAndOwnerStay(t *testing.T) {
	start(t)
	must(t, os.Mkdir("folder", 0o777))
	for path, write := range map[string]func() error{
		"old":    func() error { return save.Write(file("old", "after")) },
		"folder": func() error { return save.Folder("folder", map[string][]byte{"a": []byte("after")}) },
	} {
		if os.Geteuid() == 0 {
			must(t, os.Chown(path, 1234, 5678))
		}
		must(t, os.Chmod(path, 0o776))
		before, errBefore := os.Stat(path)
		must(t, errBefore, write())
		after, err := os.Stat(path)
		must(t, err)
		was, is := before.Sys().(*syscall.Stat_t), after.Sys().(*syscall.Stat_t)
		if after.Mode() != before.Mode() || is.Uid != was.Uid || is.Gid != was.Gid {
			t.Errorf("%s has mode %v and owner %d:%d", path, after.Mode(), is.Uid, is.Gid)
		}
	}
	wantTree(t, map[string]string{"old": "after", "folder": "/", "folder/a": "after"})
}

func TestAReadOnlyFileIsRefused(t *testing.T) {
	start(t)
	must(t, os.Chmod("old", 0o444))
	if err := save.Write(file("old", "after")); err == nil || err.Error() != "cannot write old: it is read-only" {
		t.Errorf("got the error %v", err)
	}
	wantTree(t, map[string]string{"old": "before"})
}

func TestLinksStayLinks(t *testing.T) {
	start(t)
	must(t, os.Symlink("old", "link"), os.Symlink("new", "dangling"), os.Symlink("loop", "loop"))
	must(t, save.Write(file("link", "after")), save.Write(file("dangling", "made")))
	if err := save.Write(file("loop", "x")); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("got the error %v", err)
	}
	wantTree(t, map[string]string{"old": "after", "link": "after", "new": "made", "dangling": "made", "loop": ""})
}

func TestSameSeesThroughNames(t *testing.T) {
	start(t)
	must(t, os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "deep"), os.Symlink("new", "dangling"), os.Link("old", "hard"))
	for pair, want := range map[[2]string]bool{
		{"old", "./old"}:         true,
		{"old", "hard"}:          true,
		{"new", "dangling"}:      true,
		{"new/", "a/../new"}:     true,
		{"deep/../new", "a/new"}: true,
		{"deep/../new", "new"}:   false,
		{"old", "new"}:           false,
	} {
		if save.Same(pair[0], pair[1]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
	if !save.Within("deep/x/y", "a") || save.Within("ab", "a") {
		t.Error("Within goes by the spelling")
	}
}

func TestEditKeepsTheEncoding(t *testing.T) {
	for stored, want := range map[string]string{
		"a\n":                 "a\né\n",
		"a\r":                 "a\ré\r",
		"\ufeffa\n":           "\ufeffa\né\n",
		"\xff\xfea\x00\n\x00": "\xff\xfea\x00\n\x00\xe9\x00\n\x00",
		"\xfe\xff\x00a\x00\n": "\xfe\xff\x00a\x00\n\x00\xe9\x00\n",
	} {
		start(t)
		must(t, os.WriteFile("old", []byte(stored), 0o666), save.Edit("old", []byte("a\n"), []byte("a\né\n")))
		wantTree(t, map[string]string{"old": want})
	}
}

func TestEditLosesNothing(t *testing.T) {
	const halfAPair = "\xff\xfe\x00\xd8a\x00"
	for stored, read := range map[string]string{"changed meanwhile": "as it was read", halfAPair: halfAPair} {
		start(t)
		must(t, os.WriteFile("old", []byte(stored), 0o666))
		if save.Edit("old", []byte(read), []byte("new")) == nil {
			t.Errorf("%q is replaced", stored)
		}
		wantTree(t, map[string]string{"old": stored})
	}
}
