package prelude

import (
	"io/fs"
	"testing"

	"reprove/rewrite/syntax"
)

func TestEveryDefinitionIsFoundByName(t *testing.T) {
	paths, _ := fs.Glob(files, "*.maude")
	for _, path := range paths {
		src, _ := files.ReadFile(path)
		for _, item := range syntax.Parse(path, src) {
			var name string
			switch item := item.(type) {
			case *syntax.Module:
				name = item.Name.Text
			case *syntax.View:
				name = item.Name.Text
			}
			if file, _, ok := Source(name); !ok || file != "prelude/"+path {
				t.Errorf("%s defines %q, which is looked for in %s", path, name, file)
			}
		}
	}
	if _, _, ok := Source("UNHEARD-OF"); ok {
		t.Error("an unknown name has a source")
	}
}
