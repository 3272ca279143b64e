package script

import (
	"slices"

	"reprove/diag"
	"reprove/prover/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/module"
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
	m, err := e.db.Extend(e.base.Name, imports, decls, declareCounting)
	e.report(err)
	e.System = &model.System{Module: m}
}

// numbers names the module that count and weights need, if the block's module lacks it and has room for it.
func (e *elaborator) numbers() []string {
	lacksRoom := func(b *block) bool {
		return len(b.base.Named("0")) > 0 || slices.ContainsFunc([]string{"Zero", "NzNat", "Nat"}, func(name string) bool {
			return b.base.Sort(name) != nil || b.src.declaresSort(name)
		})
	}
	weighs := func(b *block) bool {
		return b.src.has(func(st *statement) bool { return st.Claim != nil && kindOf(st.Claim.Keyword) >= model.Probability })
	}
	switch {
	case slices.ContainsFunc(e.helpers, lacksRoom):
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
	e.each([]*block{e.block}, func(_ *Scope, st *statement) error {
		if st.decl == nil {
			return nil
		}
		return e.checkNoNewValues(st.decl)
	})
	e.report(e.checkUnchanged(e.base))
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
	p, err := scope.parse(written.Body, form)
	if err != nil {
		return err
	}
	eq := &term.Statement{Left: p.Terms[0], Right: p.Terms[1], Cond: p.Cond(), Label: written.Label, Metadata: string(written.Metadata),
		Owise: written.Owise, Pos: st.pos(), Origin: e.partAt(st.pos()).Name}
	elsewhere := func(d term.Decl) bool { return e.partAt(d.Pos) != e.partAt(eq.Pos) }
	premises, _ := splitPremises(nil, eq.Cond, nil)
	if f := eq.Left.Symbol(); f == nil || slices.ContainsFunc(f.Decls, elsewhere) || written.Nonexec || premises != nil {
		return diag.Errorf(eq.Pos, "an equation without a name must define an operator that its block declares").
			WithHint("to claim it, give it a name: %s", FormOf(st.tokens[0].Text))
	}
	if err := module.CheckBindings(eq); err != nil {
		return err.WithHint("bind it on the left side or with :=")
	}
	e.Module.Equations = append(e.Module.Equations, eq)
	return nil
}

// checkNoNewValues refuses a declaration that adds values to a sort from outside the block.
func (e *elaborator) checkNoNewValues(decl *syntax.Decl) error {
	var widened []syntax.SortName
	if decl.Op != nil && decl.Op.Attributes.Ctor {
		widened = append(decl.Op.Rank.Result.Kind, decl.Op.Rank.Result.Sort)
	}
	for i := 1; i < len(decl.Subsorts); i++ {
		widened = append(widened, decl.Subsorts[i].Sorts...)
	}
	for _, sort := range widened {
		if sort.Text != "" && (e.base.Sort(sort.Text) != nil || !e.src.declaresSort(sort.Text)) {
			return diag.Errorf(sort.Pos, "this would add values to %s, which is no sort of this block", sort.Text).
				WithHint("a block cannot change its system; declare it in the module")
		}
	}
	return nil
}

// checkUnchanged refuses what another module would change in one that is read together with it:
// an equation for one of its operators, a membership in one of its sorts, or a subsort among them.
func (e *elaborator) checkUnchanged(base *term.Module) error {
	back, known := newTranslator(base), map[diag.Pos]bool{}
	for _, s := range slices.Concat(base.Equations, base.Memberships) {
		known[s.Pos] = true
	}
	for _, s := range slices.Concat(e.Module.Equations, e.Module.Memberships) {
		f := s.Left.Symbol()
		if known[s.Pos] || s.Predefined || f != nil && back.symbol(f) == nil {
			continue
		}
		if s.Sort == nil {
			return diag.Errorf(s.Pos, "proof %s brings in this equation, which would change the meaning of %s", e.Name, base.Name).
				WithHint("give the operator a name that %s does not use", base.Name)
		}
		if s.Sort.Name != reach && back.sort(s.Sort) != nil {
			return diag.Errorf(s.Pos, "proof %s brings in this membership, which would change the sort %s of %s", e.Name, s.Sort, base.Name).
				WithHint("give one of the two sorts another name")
		}
	}
	for _, kind := range e.Module.Kinds {
		for _, sub := range kind.Sorts[1:] {
			for _, super := range kind.Sorts[1:] {
				if sub == super || !sub.Leq(super) {
					continue
				}
				if a, b := base.Sort(sub.Name), base.Sort(super.Name); a != nil && b != nil && !a.Leq(b) {
					return diag.Errorf(e.Pos, "proof %s makes %s a subsort of %s, which would change the meaning of %s", e.Name, sub, super, base.Name).
						WithHint("give one of the two sorts another name")
				}
			}
		}
	}
	return nil
}

// checkSameOperators refuses what would change a module's terms without a ctor mark: a block's declaration
// that overloads one of its operators or builds one of its sorts, and marks that unseat one of its constructors.
func (e *elaborator) checkSameOperators(base *term.Module) error {
	back := newTranslator(base)
	for _, f := range e.Module.Symbols {
		own := back.symbol(f)
		if own != nil && base.IsConstructor(own) && !e.Module.IsConstructor(f) {
			return diag.Errorf(f.Decls[0].Pos, "in proof %s, %s would no longer be a constructor, as others of its sort are marked", e.Name, f).
				WithHint("mark it with [ctor]")
		}
		isParam := slices.ContainsFunc(e.Params, func(p model.Param) bool { return p.Constant == f })
		for _, d := range f.Decls {
			switch {
			case e.partAt(d.Pos) == nil || isParam:
			case own != nil:
				return diag.Errorf(d.Pos, "this would overload the operator %s of %s", f, base.Name).WithHint("give it another name")
			case e.Module.IsConstructor(f) && !d.Result.IsKind() && back.sort(d.Result) != nil:
				return diag.Errorf(d.Pos, "%s would be a constructor, and add values to the sort %s of %s", f, d.Result, base.Name).
					WithHint("define it by equations; for an arbitrary value, use a variable")
			}
		}
	}
	return nil
}

// checkSameValues refuses a constructor from outside a system's module that its initial states or
// nonexec rules could choose. Two modules that are read together merge the sorts that they name alike.
func (e *elaborator) checkSameValues(system *model.System, base *term.Module) error {
	var chosen []*term.Term
	for _, init := range system.Inits {
		chosen = init.Cond.AppendVars(init.Term.AppendVars(chosen))
	}
	for _, rule := range system.Rules {
		if rule.Nonexec {
			chosen = append(chosen, ruleVars(rule)[len(rule.Left.AppendVars(nil)):]...)
		}
	}
	var pending []*term.Sort
	for _, v := range chosen {
		pending = append(pending, v.Sort())
	}
	back := newTranslator(base)
	for seen := map[*term.Sort]bool{}; len(pending) > 0; pending = pending[1:] {
		sort := pending[0]
		if seen[sort] || back.sort(sort) == nil {
			continue
		}
		seen[sort] = true
		for _, f := range e.Module.Constructors(sort) {
			for _, d := range f.Decls {
				if !d.Result.Leq(sort) || f.Special != "" {
					continue
				}
				if pending = append(pending, d.Args...); back.symbol(f) == nil && (d.Ctor || e.partAt(d.Pos) == nil) {
					return diag.Errorf(d.Pos, "in proof %s, this constructor would add values to the sort %s of %s", e.Name, sort, base.Name).
						WithHint("give one of the two sorts another name")
				}
			}
		}
	}
	return nil
}
