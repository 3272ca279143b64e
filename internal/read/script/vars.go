package script

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// openScopes works out the variables of this block, and restates those of the others.
func (e *elaborator) openScopes() {
	e.grammar, e.restate = mixfix.WithFormulas(e.Module.Signature).Under(e.ctx), newTranslator(e.Module)
	own := e.restate.vars(e.base.Vars)
	var inherited, declared []map[string]*term.Term
	for _, other := range e.helpers[:len(e.helpers)-1] {
		vars := e.restate.vars(other.Vars)
		e.scopes[other] = &Scope{block: e.Block, grammar: e.grammar, vars: overlay(own, vars)}
		if slices.Contains(e.parts, other) {
			inherited = append(inherited, vars)
			declared = append(declared, e.restate.vars(other.declared))
		}
	}
	e.declared = overlay(declared...)
	e.each([]*block{e.block}, func(_ *Scope, st *statement) error {
		if st.decl == nil || st.decl.Vars == nil {
			return nil
		}
		return e.declareVars(st.decl.Vars)
	})
	e.Vars = overlay(overlay(inherited...), own, e.declared)
	e.scopes[e.block] = &Scope{block: e.Block, grammar: e.grammar, vars: e.Vars}
}

func (e *elaborator) declareVars(decl *syntax.Vars) error {
	names := decl.Type.Kind
	if names == nil {
		names = []syntax.SortName{decl.Type.Sort}
	}
	var sort *term.Sort
	for _, name := range names {
		sort = e.Module.SortCalled(name.Text)
		if sort == nil {
			return diag.Errorf(name.Pos, "no sort %s in %s", name.Text, e.base.Name).Suggest(name.Text, e.Module.SortNames())
		}
		if sort.Kind != e.Module.SortCalled(names[0].Text).Kind {
			return diag.Errorf(name.Pos, "%s and %s are of different kinds", names[0].Text, name.Text)
		}
	}
	if decl.Type.Kind != nil {
		sort = sort.Kind.Top()
	}
	for _, name := range decl.Names {
		e.declared[name.Text] = term.Var(name.Text, sort)
	}
	return nil
}
