package watch_test

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"reprove/internal/front/watch"
)

func write(path string) error { return os.WriteFile(path, []byte("text"), 0o666) }

func TestChangesAreSeen(t *testing.T) {
	for name, c := range map[string]struct {
		added  string
		change func() error
	}{
		"write": {"lib/a.maude", func() error { return write("lib/a.maude") }},
		"rename over": {"lib/a.maude", func() error {
			return errors.Join(write("lib/new"), os.Rename("lib/new", "lib/a.maude"))
		}},
		"rename away": {"lib/a.maude", func() error {
			return errors.Join(os.Rename("lib/a.maude", "lib/a~"), write("lib/a.maude"))
		}},
		"remove":           {"lib/a.maude", func() error { return os.Remove("lib/a.maude") }},
		"move its folder":  {"lib/a.maude", func() error { return os.Rename("lib", "old") }},
		"create":           {"lib/b.maude", func() error { return write("lib/b.maude") }},
		"create a folder":  {"new/deep/b.maude", func() error { return os.MkdirAll("new/deep", 0o777) }},
		"target of a link": {"link.maude", func() error { return write("lib/a.maude") }},
		"file in a folder": {".", func() error { return write("lib/new.proof") }},
		"folder in folder": {".", func() error { return os.Mkdir("lib/more", 0o777) }},
	} {
		t.Run(name, func(t *testing.T) {
			changes := start(t, c.added)
			if err := c.change(); err != nil {
				t.Fatal(err)
			}
			want(t, changes, c.added)
		})
	}
}

func TestOtherFilesAreIgnored(t *testing.T) {
	changes := start(t, "lib", "lib/a.maude", "last.maude")
	others := errors.Join(write("lib/.a.maude.swp"), write("lib/._a.proof"), write("lib/results.xml"))
	if err := errors.Join(others, os.Chmod("lib/a.maude", 0o600), write("last.maude")); err != nil {
		t.Fatal(err)
	}
	want(t, changes, "last.maude")
}

// start watches paths in a new folder that holds lib/a.maude and a link to it.
func start(t *testing.T, paths ...string) <-chan []string {
	t.Chdir(t.TempDir())
	changes := make(chan []string, 10)
	w, err := watch.New(func(paths []string) { changes <- paths })
	err = errors.Join(err, os.Mkdir("lib", 0o777), write("lib/a.maude"), os.Symlink("lib/a.maude", "link.maude"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	for _, path := range paths {
		if err := errors.Join(w.AddFile(path), w.AddFolder(path)); err != nil {
			t.Fatal(err)
		}
	}
	return changes
}

func want(t *testing.T, changes <-chan []string, path string) {
	select {
	case got := <-changes:
		if !slices.Equal(got, []string{path}) {
			t.Errorf("changed: %v, want %s", got, path)
		}
	case <-time.After(time.Minute):
		t.Error("no change was seen")
	}
}
