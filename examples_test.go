package reprove

import (
	"io/fs"
	"path"
	"testing"
)

func TestEveryFileIsInAnExample(t *testing.T) {
	listed := map[string]bool{}
	for _, example := range Examples() {
		if len(example.Files) == 0 {
			t.Errorf("%s has no files", example.Name)
		}
		for _, text := range example.Files {
			listed[string(text)] = true
		}
	}
	err := fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		if text, _ := files.ReadFile(file); !entry.IsDir() && path.Ext(file) != ".md" && !listed[string(text)] {
			t.Errorf("%s is in no row of examples/README.md", file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
