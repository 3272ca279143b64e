// Package script reads proof blocks, and gives each its meaning as a model.Block.
//
// A block that loads has no error: its claims are well formed, its helpers leave its system as
// the module defines it, and its plan settles each claim once and after its lemmas.
package script

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// Load reads a file and all that it loads, with read or, if that is nil, from disk.
// It returns the blocks that have no error, in the order of loading. The faults hold warnings too.
func Load(path string, read func(path string) ([]byte, error)) (blocks []*model.Block, faults diag.List) {
	return LoadUnder(context.Background(), path, read)
}

// LoadUnder is Load that stops when ctx ends, with its error as the only fault.
func LoadUnder(ctx context.Context, path string, read func(string) ([]byte, error)) (blocks []*model.Block, faults diag.List) {
	go lineGrammar() // so that it is built while the modules are read
	l := &loader{ctx: ctx, db: module.NewDatabase().Under(ctx), blocks: map[string]*block{}, places: map[string]diag.Pos{}}
	for item := range (&module.Loader{DB: l.db, ReadFile: read}).File(path) {
		switch item := item.(type) {
		case *syntax.Fault:
			faults = append(faults, weigh(item, path)...)
		case *syntax.Proof:
			b, blockFaults := l.define(item)
			faults = append(faults, blockFaults...)
			if b != nil {
				blocks = append(blocks, b.Block)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, diag.From(err)
		}
	}
	return blocks, distinct(faults)
}

// weigh returns a fault as it bears on the proofs of a file. No proof needs a command. A specification
// that the file loads may have faults outside the modules in use, but a definition could be missing then.
func weigh(fault *syntax.Fault, file string) diag.List {
	isInSpecification := fault.Err.Pos.File != file && filepath.Ext(fault.Err.Pos.File) != ".proof"
	switch {
	case fault.Loss == syntax.Commands:
		return nil
	case fault.Loss == syntax.Definitions && isInSpecification:
		warning := *fault.Err
		warning.Warning = true
		return diag.List{&warning}
	}
	return diag.List{fault.Err}
}

// distinct drops repeats, which come of a file that is loaded twice or a module that two blocks name.
func distinct(faults diag.List) diag.List {
	seen := map[diag.Error]bool{}
	return slices.DeleteFunc(faults, func(fault *diag.Error) bool {
		repeat := seen[*fault]
		seen[*fault] = true
		return repeat
	})
}

// A loader holds what the text so far has defined.
type loader struct {
	ctx    context.Context
	db     *module.Database
	blocks map[string]*block // nil for one with an error
	places map[string]diag.Pos
}

func (l *loader) define(proof *syntax.Proof) (*block, diag.List) {
	src, faults := readBlock(proof)
	if src == nil {
		return nil, faults
	}
	name := src.Name
	switch first, defined := l.places[name.Text]; {
	case defined && first == name.Pos:
		return nil, nil
	case defined:
		return nil, diag.List{diag.Errorf(name.Pos, "there is already a proof named %s, at %s", name.Text, near(first, name.Pos))}
	}
	var b *block
	if faults == nil {
		b, faults = l.elaborate(src)
	}
	l.blocks[name.Text], l.places[name.Text] = b, name.Pos
	return b, faults
}

func (l *loader) module(name syntax.Name) (*term.Module, error) {
	// Many a user's module is called COUNTER, and nobody means to prove things of the predefined one.
	if l.db.Definition(name.Text) == nil || name.Text == "COUNTER" && l.db.IsPredefined(name.Text) {
		modules, _ := l.db.Names()
		return nil, diag.Errorf(name.Pos, "no module %s is defined before this proof", name.Text).
			WithHint("if it is in another file, add above: load FILE.maude").Suggest(name.Text, modules)
	}
	return l.db.Get(name.Text)
}

func (l *loader) earlierBlock(name syntax.Name) (*block, error) {
	switch b, defined := l.blocks[name.Text]; {
	case b != nil:
		return b, nil
	case defined:
		return nil, diag.Errorf(name.Pos, "proof %s has an error, so this one cannot rest on it", name.Text)
	}
	err := diag.Errorf(name.Pos, "no proof %s is defined before this one", name.Text)
	if l.db.Definition(name.Text) != nil {
		return nil, err.WithHint("%s is a module; name a proof block here, or import it with `protecting`", name.Text)
	}
	return nil, err.Suggest(name.Text, slices.Collect(maps.Keys(l.blocks)))
}
