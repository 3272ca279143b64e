package module

import (
	"path/filepath"
	"testing"

	"reprove/rewrite/syntax"
)

// Every module of the sample files flattens without a fault.
func TestSamplesLoad(t *testing.T) {
	for _, pattern := range []string{"../../testdata/cases/*/*.maude", "../../testdata/bench/*.maude", "../../testdata/cases/sound/*.proof", "prelude/*.maude"} {
		files, _ := filepath.Glob(pattern)
		if files == nil {
			t.Fatal("no files match", pattern)
		}
		for _, file := range files {
			db := NewDatabase()
			loader := &Loader{DB: db}
			if filepath.Dir(file) == "prelude" {
				loader.DB = NewDatabase() // so that db finds the predefined ones
			}
			for item := range loader.File(file) {
				var err error
				switch item := item.(type) {
				case *syntax.Fault:
					err = item.Err
				case *syntax.View:
					err = db.CheckView(item.Name.Text)
				case *syntax.Module:
					_, err = db.Get(item.Name.Text)
				}
				if err != nil {
					t.Errorf("%s: %v", file, err)
				}
			}
		}
	}
}
