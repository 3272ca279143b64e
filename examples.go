// Package reprove holds the examples, proofs and exercises, so that an installed program has them too.
// The Go API is package reprove/prover.
package reprove

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed examples proofs exercises
var files embed.FS

// An Example is some files that belong together: a folder, or the files of one name in examples/.
type Example struct {
	Name, Summary string
	Files         map[string][]byte // by their paths, with slashes, in a folder of their own
}

// Examples returns those that examples/README.md lists, in its order.
func Examples() (examples []Example) {
	catalogue, _ := files.ReadFile("examples/README.md") // embedded files can always be read
	for line := range strings.Lines(string(catalogue)) {
		if cells := strings.Split(line, "|"); strings.HasPrefix(line, "| `") {
			name := strings.Trim(cells[1], " `")
			examples = append(examples, Example{name, strings.TrimSpace(cells[2]), filesOf(name)})
		}
	}
	return examples
}

func filesOf(name string) map[string][]byte {
	found := map[string][]byte{}
	_ = fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, _ error) error {
		steps := strings.Split(file, "/")
		switch at := slices.Index(steps[:min(2, len(steps))], name); {
		case entry.IsDir():
		case at >= 0:
			found[path.Join(steps[at+1:]...)], _ = files.ReadFile(file)
		case strings.TrimSuffix(file, path.Ext(file)) == "examples/"+name:
			found[entry.Name()], _ = files.ReadFile(file)
		}
		return nil
	})
	return found
}
