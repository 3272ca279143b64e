package lsp

import (
	"fmt"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// visible returns the entities that can be named at pos, the nearest first.
func (x *index) visible(pos diag.Pos) (entities []entity) {
	// Outside all items, as in a command, the last one before is the current one.
	var current *item
	for _, it := range x.own() {
		if !pos.Before(it.whole.from) {
			current = it
		}
	}
	if current == nil && len(x.items) > 0 {
		current = x.items[len(x.items)-1]
	}
	if current == nil {
		return nil
	}
	seen := []*item{current}
	for i := 0; i < len(seen); i++ {
		entities = append(entities, seen[i].members...)
		for _, name := range seen[i].sees {
			if it := x.named(name, seen[i]); it != nil && !slices.Contains(seen, it) {
				seen = append(seen, it)
			}
		}
	}
	if current.module != "" {
		entities = append(entities, x.imported(current.module, entities)...)
	}
	for _, it := range slices.Backward(x.items) {
		entities = append(entities, it.entity)
	}
	return entities
}

// named returns the last item of that name before another.
func (x *index) named(name string, before *item) *item {
	for _, it := range slices.Backward(x.items[:slices.Index(x.items, before)]) {
		if it.name == name {
			return it
		}
	}
	return nil
}

// imported returns the sorts and operators of a module that are not among known, the predefined ones last.
func (x *index) imported(name string, known []entity) []entity {
	m, _ := x.db.Get(name)
	if m == nil {
		return nil
	}
	type key struct {
		name string
		pos  diag.Pos
	}
	seen, files := map[key]bool{}, map[string]bool{}
	for _, e := range known {
		seen[key{e.name, e.at.from}] = true
	}
	for _, it := range x.items {
		files[it.at.from.File] = true
	}
	var written, predefined []entity
	add := func(e entity, pos diag.Pos) {
		e.at = nameSpan(e.name, pos)
		if seen[key{e.name, pos}] {
			return
		}
		seen[key{e.name, pos}] = true
		if files[pos.File] {
			written = append(written, e)
		} else {
			predefined = append(predefined, e)
		}
	}
	for _, kind := range m.Kinds {
		for _, sort := range kind.Sorts[1:] {
			declaration := "sort " + sort.Name
			if m.CafeOBJ {
				declaration = "[" + sort.Name + "]"
			}
			add(entity{name: sort.Name, kind: sortKind, declaration: declaration}, sort.Pos)
		}
	}
	for _, f := range m.Symbols {
		for _, decl := range f.Decls {
			if f.Special != term.SortTest {
				add(entity{name: f.Name, kind: operatorKind, declaration: declarationOf(f, decl)}, decl.Pos)
			}
		}
	}
	return append(written, predefined...)
}

func declarationOf(f *term.Symbol, decl term.Decl) string {
	comment := "---"
	if f.Signature.CafeOBJ {
		comment = "--"
	}
	if f.Poly {
		return fmt.Sprintf("op %s   %s for every kind", f.Name, comment)
	}
	var args strings.Builder
	for _, sort := range decl.Args {
		args.WriteString(sort.Name + " ")
	}
	return fmt.Sprintf("op %s : %s-> %s   %s in %s", f.Name, &args, decl.Result, comment, decl.Origin)
}

// meanings returns what a word at pos may stand for. A piece of a mixfix name stands for each operator that has it.
func (x *index) meanings(word token.Token) (found []entity) {
	for _, e := range x.visible(word.Pos) {
		if e.at.holds(word.Pos) && e.at.to != word.Pos && e.declaration == "" {
			return []entity{e}
		}
		hidden := e.kind == variableKind &&
			slices.ContainsFunc(found, func(near entity) bool { return near.kind == variableKind })
		if !hidden && e.isSpeltWith(word.Text) {
			found = append(found, e)
		}
	}
	return found
}

func (e entity) isSpeltWith(word string) bool {
	switch e.kind {
	case operatorKind:
		return e.name == word || slices.Contains(token.Pieces(e.name), word)
	case sortKind:
		return strings.HasPrefix(e.name+"{", word+"{")
	}
	return e.name == word
}

// around returns the item that holds pos, or nil.
func (x *index) around(pos diag.Pos) *item {
	for _, it := range x.own() {
		if it.whole.holds(pos) {
			return it
		}
	}
	return nil
}

func (x *index) isInBlock(pos diag.Pos) bool {
	it := x.around(pos)
	return it != nil && it.kind == blockKind
}
