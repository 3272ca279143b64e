package script

import (
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// This file refuses whatever would make a block prove things of another system than its module defines.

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
	for _, s := range slices.Concat(base.Equations, base.Facts, base.Memberships) {
		known[s.Pos] = true
	}
	for _, s := range slices.Concat(e.Module.Equations, e.Module.Facts, e.Module.Memberships) {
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
		if own != nil && base.IsConstructor(own) && !e.Module.IsConstructor(f) && !f.Fixed {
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

// checkImports refuses an import that declares one of a module's own operators again. A library's
// `last` on lists of numbers would join the module's `last` on numbers, and its equations would come first.
func (e *elaborator) checkImports(base *term.Module) error {
	for _, own := range base.Symbols {
		f := e.restate.symbol(own)
		if f == nil || own.Special != "" || !slices.ContainsFunc(own.Decls, func(d term.Decl) bool { return !d.Predefined }) {
			continue
		}
		for _, d := range f.Decls {
			isOwn := slices.ContainsFunc(own.Decls, func(o term.Decl) bool {
				return o.Pos == d.Pos || !d.Predefined && fmt.Sprint(o.Args, o.Result) == fmt.Sprint(d.Args, d.Result)
			})
			if !isOwn && e.partAt(d.Pos) == nil {
				return diag.Errorf(e.Pos, "proof %s imports %s, whose operator %s would merge with that of %s, at %s",
					e.Name, d.Origin, f, base.Name, near(own.Decls[0].Pos, e.Pos)).
					WithHint("rename one of the two, or import %s in the module", d.Origin)
			}
		}
	}
	return nil
}

// checkSameValues refuses a constructor from outside a system's module that its initial states or
// nonexec rules could choose. Two modules that are read together merge the sorts that they name alike.
func (e *elaborator) checkSameValues(system *model.System, base *term.Module) error {
	back := newTranslator(base)
	for _, sort := range model.PartSorts(e.Module, chosenVars(system)) {
		for _, f := range e.Module.Constructors(sort) {
			for _, d := range f.Decls {
				isForeign := back.symbol(f) == nil && (d.Ctor || e.partAt(d.Pos) == nil)
				if d.Result.Leq(sort) && f.Special == "" && back.sort(sort) != nil && isForeign {
					return diag.Errorf(d.Pos, "in proof %s, this constructor would add values to the sort %s of %s", e.Name, sort, base.Name).
						WithHint("give one of the two sorts another name")
				}
			}
		}
	}
	return nil
}

// chosenVars returns the variables to which a system's inits and nonexec rules give any value.
func chosenVars(system *model.System) (chosen []*term.Term) {
	for _, init := range system.Inits {
		chosen = init.Cond.AppendVars(init.Term.AppendVars(chosen))
	}
	for _, rule := range system.Rules {
		if rule.Nonexec {
			chosen = append(chosen, ruleVars(rule)[len(rule.Left.AppendVars(nil)):]...)
		}
	}
	return chosen
}

// checkCountingKept refuses an operator that takes over the has, count or sum of a block whose results are taken as they are.
func (e *elaborator) checkCountingKept() {
	for _, other := range e.helpers[:len(e.helpers)-1] {
		if e.provers[other] == nil && slices.Contains(e.parts, other) {
			continue
		}
		for _, f := range other.Module.Symbols {
			uses := func(st *statement) bool { return token.Index(st.tokens, f.Name) >= 0 }
			if !f.TakesTemplate() || !other.src.has(uses) {
				continue
			}
			if here := e.restate.symbol(f); here != nil && here.Special != f.Special {
				e.report(diag.Errorf(here.Decls[0].Pos, "this operator hides the %s that proof %s uses", f, other.Name).
					WithHint("give it another name"))
			}
		}
	}
}
