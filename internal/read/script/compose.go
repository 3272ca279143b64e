package script

import (
	"cmp"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/module"
	"reprove/rewrite/object"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// buildModule extends the block's module with numbers, the refined modules, and the helpers' sorts and operators.
func (e *elaborator) buildModule() {
	imports := append([]string{e.base.Name}, e.numbers()...)
	var decls []syntax.Decl
	for _, b := range e.helpers {
		for _, st := range b.src.statements {
			if name, ok := st.Claim.refinedBlock(); ok {
				refined := e.blocks[name.Text].base
				if current, err := e.db.Get(refined.Name); err != nil || current != refined {
					e.report(diag.Errorf(name.Pos, "the module %s has been replaced since proof %s", refined.Name, name.Text))
				}
				if !slices.Contains(imports, refined.Name) {
					imports = append(imports, refined.Name)
				}
			}
			if st.decl != nil && st.decl.Vars == nil && st.decl.Statement == nil {
				decls = append(decls, *st.decl)
			}
		}
	}
	counting := func(sig *term.Signature) { declareCounting(sig, !e.hasVariableLikeAnEnd()) }
	if e.base.Loose {
		counting = nil
	}
	m, err := e.db.Extend(e.base.Name, imports, decls, counting)
	e.report(err)
	e.System = &model.System{Module: m}
	e.Objects = m != nil && (e.db.Definition(e.base.Name).IsObjectOriented() || object.HasClasses(m.Signature))
}

// numbers names the module that count and weights need, if the block's module lacks it and has room for it.
func (e *elaborator) numbers() []string {
	lacksRoom := func(b *block) bool {
		return len(b.base.Named("0")) > 0 || slices.ContainsFunc([]string{"Zero", "NzNat", "Nat"}, func(name string) bool {
			return b.base.Sort(name) != nil || b.src.declaresSort(name)
		})
	}
	weighs := func(b *block) bool {
		chances := []model.Kind{model.Probability, model.Distribution, model.Expectation, model.Tests}
		return b.src.has(func(st *statement) bool { return st.Claim != nil && slices.Contains(chances, kindOf(st.Claim.Keyword)) })
	}
	switch {
	case e.base.Loose || slices.ContainsFunc(e.helpers, lacksRoom):
		return nil
	case slices.ContainsFunc(e.parts, weighs):
		return []string{"RAT"}
	case slices.ContainsFunc(e.helpers, func(b *block) bool { return slices.ContainsFunc(b.base.Symbols, isCollection) }):
		return []string{"NAT"}
	}
	return nil
}

func (src *source) declaresSort(name string) bool {
	return src.has(func(st *statement) bool {
		return st.decl != nil && slices.ContainsFunc(st.decl.Sorts, func(s syntax.SortName) bool { return s.Text == name })
	})
}

// addHelpers adds the helpers' equations, and checks that nothing in the block changes its system.
func (e *elaborator) addHelpers() {
	e.each(e.helpers, func(scope *Scope, st *statement) error {
		if st.decl == nil || st.decl.Statement == nil {
			return nil
		}
		return e.addEquation(scope, st)
	})
	e.markFixed()
	e.classify()
	e.each([]*block{e.block}, func(_ *Scope, st *statement) error {
		if st.decl == nil {
			return nil
		}
		return e.checkNoNewValues(st.decl)
	})
	e.report(cmp.Or(e.checkUnchanged(e.base), e.checkImports(e.base)))
	e.checkCountingKept()
}

func (e *elaborator) addEquation(scope *Scope, st *statement) error {
	written := st.decl.Statement
	if written.Separator != "=" {
		return diag.Errorf(st.pos(), "a proof block cannot hold rules or memberships").WithHint("put it in a module")
	}
	form := mixfix.Form{mixfix.Of(nil), mixfix.Word("="), mixfix.Same}
	if written.Conditional {
		form = append(form, mixfix.Word("if"), mixfix.CondWith(reach))
	}
	p, err := scope.parseAsWritten(written.Body, form)
	if err != nil {
		return err
	}
	if p.Cond().HasFormula() {
		return diag.Errorf(st.pos(), "an equation without a name is run, so its condition cannot be a formula").
			WithHint("to claim it, give it a name; to name a formula, write: %s", FormOf("define"))
	}
	eq := &term.Statement{Left: p.Terms[0], Right: p.Terms[1], Cond: p.Cond(), Label: written.Label, Metadata: string(written.Metadata),
		Owise: written.Owise, Pos: st.pos(), Origin: e.partAt(st.pos()).Name}
	elsewhere := func(d term.Decl) bool { return e.partAt(d.Pos) != e.partAt(eq.Pos) }
	premises, _ := splitPremises(nil, eq.Cond, nil)
	if f := eq.Left.Symbol(); f == nil || slices.ContainsFunc(f.Decls, elsewhere) || written.Nonexec || premises != nil {
		return diag.Errorf(eq.Pos, "an equation without a name must define an operator that its block declares").
			WithHint("to claim it, give it a name: %s", FormOf(st.tokens[0].Text))
	}
	if e.Objects && !written.Dnt {
		object.Complete(eq, object.Core)
	}
	if err := module.CheckBindings(eq); err != nil {
		return err.WithHint("bind it on the left side or with :=")
	}
	e.Module.Equations = append(e.Module.Equations, eq)
	return nil
}

// markFixed finds the helpers that are constants with no equation and no ctor mark. Each stands for a value,
// unless it is a constructor of one of its block's sorts, by being an identity or since the sort has no marks.
// The constant of a param stands for a value too. All this must be known before anyone asks for constructors.
func (e *elaborator) markFixed() {
	isMarked := func(sort *term.Sort) bool {
		return slices.ContainsFunc(e.Module.Symbols, func(f *term.Symbol) bool {
			return slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Ctor && d.Result == sort })
		})
	}
	for _, f := range e.Module.Symbols {
		d := f.Decls[0]
		part := e.partAt(d.Pos)
		if f.Arity() > 0 || len(f.Decls) > 1 || d.Ctor || part == nil || d.Result.IsKind() {
			continue
		}
		isDefined := slices.ContainsFunc(e.Module.Equations, func(eq *term.Statement) bool { return eq.Left.Symbol() == f })
		isIdentity := slices.ContainsFunc(e.Module.Symbols, func(g *term.Symbol) bool { return g.Identity != nil && g.Identity.Symbol() == f })
		isOwnSort := part.src.declaresSort(d.Result.Name) && e.base.Sort(d.Result.Name) == nil
		f.Fixed = !isDefined && !isIdentity && (!isOwnSort || isMarked(d.Result))
	}
	e.each(e.parts, func(scope *Scope, st *statement) error {
		if !st.Param {
			return nil
		}
		if constant, _, err := scope.paramConstant(st); err == nil { // addParam reports the error
			constant.Fixed = true
		}
		return nil
	})
}
