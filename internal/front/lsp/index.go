package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"reprove/internal/diag"
	"reprove/internal/read/development"
	"reprove/internal/read/script"
	"reprove/rewrite/cafe"
	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

// An index is what a document and its loads declare. It needs no proof, and faults only leave gaps in it.
type index struct {
	path      string
	files     *snapshot
	db        *module.Database
	loader    *module.Loader
	items     []*item
	loads     []*syntax.Load // of the document itself
	faults    diag.List      // of loading, and of the document's own modules and views
	hasProofs bool
	isCafeOBJ bool
}

// An item is a module, a view or a proof block.
type item struct {
	entity
	members []entity
	module  string   // whose sorts and operators it sees
	sees    []string // of a block: its module and the blocks that it includes
}

// An entity is something with a name.
type entity struct {
	name        string
	kind        protocol.SymbolKind
	at, whole   span   // its name, and its statement
	declaration string // where it has no statement at hand
}

// The protocol's kinds that come nearest to ours.
const (
	moduleKind   = protocol.SymbolKindModule
	viewKind     = protocol.SymbolKindInterface
	blockKind    = protocol.SymbolKindNamespace
	sortKind     = protocol.SymbolKindClass
	operatorKind = protocol.SymbolKindFunction
	variableKind = protocol.SymbolKindVariable
	labelKind    = protocol.SymbolKindEvent
	claimKind    = protocol.SymbolKindProperty
)

func newIndex(path string, files *snapshot) *index {
	x := &index{path: path, files: files, db: module.NewDatabase()}
	x.loader = &module.Loader{DB: x.db, ReadFile: files.read}
	crash := diag.Recover(func() error {
		for found := range x.loader.File(path) {
			x.add(found)
		}
		parse, source := syntax.Parse, files.file(path).source
		x.isCafeOBJ = cafe.Is(path, source)
		if x.isCafeOBJ {
			blocks, _ := development.Load(context.Background(), []string{path}, files.read) // x.faults has its faults
			parse, x.hasProofs = cafe.Parse, blocks != nil
		}
		for _, found := range parse(path, source) {
			if load, ok := found.(*syntax.Load); ok {
				x.loads = append(x.loads, load)
			}
		}
		return nil
	})
	x.faults = append(x.faults, diag.From(crash)...)
	return x
}

func (x *index) add(found syntax.Item) {
	switch found := found.(type) {
	case *syntax.Fault:
		x.faults = append(x.faults, found.Err)
	case *syntax.Module:
		decls, _ := found.Decls()
		own := x.newEntity(found.Name, moduleKind, found.Tokens)
		members := x.declared(decls, found.Cafe != nil)
		x.items = append(x.items, &item{entity: own, members: members, module: found.Name.Text})
		if found.Name.Pos.File == x.path {
			m, err := x.db.Get(found.Name.Text)
			x.faults = append(x.faults, diag.From(err)...)
			if m != nil {
				x.faults = append(x.faults, m.Doubts...)
			}
		}
	case *syntax.View:
		x.items = append(x.items, &item{entity: x.newEntity(found.Name, viewKind, found.Tokens)})
		if found.Name.Pos.File == x.path {
			x.faults = append(x.faults, diag.From(x.db.CheckView(found.Name.Text))...)
		}
	case *syntax.Proof:
		x.hasProofs = true
		if outline := script.ReadOutline(found); outline != nil {
			x.items = append(x.items, x.newBlock(outline, found))
		}
	}
}

func (x *index) newBlock(outline *script.Outline, proof *syntax.Proof) *item {
	block := &item{
		entity:  x.newEntity(outline.Name, blockKind, proof.Tokens[:len(proof.Tokens)-1]),
		members: x.declared(outline.Decls, false),
		module:  outline.Module.Text,
	}
	for _, claim := range outline.Claims {
		block.members = append(block.members, x.newEntity(claim.Name, claimKind, claim.Tokens))
	}
	for _, seen := range append(outline.Includes, outline.Module) {
		block.sees = append(block.sees, seen.Text)
	}
	return block
}

// newEntity takes a statement that lacks its period or closing word.
func (x *index) newEntity(name syntax.Name, kind protocol.SymbolKind, statement []token.Token) entity {
	whole := spanOf(statement...)
	whole.to = x.files.tokenAfter(whole.to).End()
	return entity{name: name.Text, kind: kind, at: nameSpan(name.Text, name.Pos), whole: whole}
}

func nameSpan(name string, pos diag.Pos) span { return spanOf(token.Token{Text: name, Pos: pos}) }

func (x *index) declared(decls []syntax.Decl, isCafeOBJ bool) (entities []entity) {
	for _, decl := range decls {
		add := func(kind protocol.SymbolKind, names ...syntax.Name) {
			for _, name := range names {
				e := x.newEntity(name, kind, decl.Tokens)
				if isCafeOBJ {
					e.whole = spanOf(decl.Tokens...) // which needs no period
				}
				entities = append(entities, e)
			}
		}
		for _, sort := range decl.Sorts {
			add(sortKind, syntax.Name(sort))
		}
		switch {
		case decl.Op != nil:
			add(operatorKind, decl.Op.Names()...)
		case decl.Vars != nil:
			add(variableKind, decl.Vars.Names...)
		case decl.Statement != nil && decl.Statement.Label != "":
			if i := token.Index(decl.Tokens, decl.Statement.Label); i >= 0 {
				add(labelKind, syntax.NameOf(decl.Tokens[i]))
			}
		}
	}
	return entities
}

// own returns the items of the document itself.
func (x *index) own() []*item {
	return slices.DeleteFunc(slices.Clone(x.items), func(it *item) bool { return it.at.from.File != x.path })
}

func (e entity) isClaimOf(f finding) bool { return e.whole.from == f.Claim }

// placeOf returns the name of a finding's claim, or of its block if the claim is written in another.
func (x *index) placeOf(f finding) span {
	if f.Found {
		return x.files.restOfLine(f.Claim)
	}
	for _, it := range x.items {
		if it.whole.from == f.Block {
			if i := slices.IndexFunc(it.members, func(e entity) bool { return e.isClaimOf(f) }); i >= 0 {
				return it.members[i].at
			}
			return it.at
		}
	}
	return point(f.Block)
}

// loadOf returns the path in the document's line that loads a file, or else in its first load line.
func (x *index) loadOf(file string) span {
	if len(x.loads) == 0 {
		return point(diag.StartOf(x.path))
	}
	load := x.loads[max(0, slices.IndexFunc(x.loads, func(load *syntax.Load) bool {
		path, _, _ := x.loader.Locate(load)
		return path == file
	}))]
	return nameSpan(load.Path, load.Pos)
}
