// Package development reads CafeOBJ files that no proof file loads, and finds their invariants.
//
// Its blocks say where their claims came from, since the guess may take in what was never meant as an invariant.
package development

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
)

// A reading holds what the files of one development define.
type reading struct {
	files   []string
	db      *module.Database
	modules []*syntax.Module // the last of each name, in order
	scores  []*syntax.Score
	faults  diag.List
}

// Split puts together the files that make one development: those in a row that do not define a module twice.
func Split(files []string, read func(string) ([]byte, error)) (developments [][]string) {
	if len(files) == 1 {
		return [][]string{files}
	}
	defined := map[string]string{} // the file of each module
	for _, file := range files {
		own := map[string]string{}
		clashes := developments == nil
		for item := range (&module.Loader{DB: module.NewDatabase(), ReadFile: read}).File(file) {
			if m, ok := item.(*syntax.Module); ok {
				home, _ := filepath.Abs(m.Name.Pos.File) // without a working folder, no file was read
				first, known := defined[m.Name.Text]
				clashes = clashes || known && first != home
				own[m.Name.Text] = home
			}
		}
		if clashes {
			developments = append(developments, nil)
			clear(defined)
		}
		maps.Copy(defined, own)
		developments[len(developments)-1] = append(developments[len(developments)-1], file)
	}
	return developments
}

// Load reads files as one development, with read or, if that is nil, from disk. It returns a block for each
// system that has invariants, which may be none. The faults hold warnings too.
func Load(ctx context.Context, files []string, read func(string) ([]byte, error)) ([]*model.Block, diag.List) {
	r := &reading{db: module.NewDatabase().Under(ctx)}
	loader := &module.Loader{DB: r.db, ReadFile: read}
	for _, file := range files {
		for item := range loader.File(file) {
			r.add(item, file)
		}
	}
	if r.faults.Err() != nil {
		return nil, r.faults
	}
	blocks := r.blocks()
	if err := ctx.Err(); err != nil {
		return nil, diag.From(err)
	}
	seen := map[diag.Error]bool{}
	return blocks, slices.DeleteFunc(r.faults, func(fault *diag.Error) bool {
		repeat := seen[*fault]
		seen[*fault] = true
		return repeat
	})
}

func (r *reading) add(item syntax.Item, file string) {
	switch item := item.(type) {
	case *syntax.Fault:
		r.faults = append(r.faults, item.Err)
	case *syntax.Score:
		r.scores = append(r.scores, item)
	case *syntax.Module:
		r.modules = slices.DeleteFunc(r.modules, func(m *syntax.Module) bool { return m.Name.Text == item.Name.Text })
		r.modules = append(r.modules, item)
		r.needs(file)
	case *syntax.View:
		r.needs(file)
	}
}

// needs notes that a file is more than scores.
func (r *reading) needs(file string) {
	if !slices.Contains(r.files, file) {
		r.files = append(r.files, file)
	}
}
