package script

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/loose"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
)

// This file holds what differs in a block on a module of CafeOBJ. Its system is its state sort, and its claims
// are equations.

// checkLooseStatements refuses what speaks of rules, and blocks of the other language.
func (e *elaborator) checkLooseStatements() {
	for _, other := range e.helpers {
		if other.base.Loose != e.base.Loose {
			e.report(diag.Errorf(e.Pos, "proof %s cannot rest on proof %s: one is of Maude, and one of CafeOBJ",
				e.Name, other.Name))
		}
	}
	if !e.base.Loose {
		return
	}
	e.each([]*block{e.block}, func(_ *Scope, st *statement) error {
		keyword := st.tokens[0].Text
		allowed := []string{"eq", "ceq", "cq", "lemma", "define", "prove", "assume", "including", "inc"}
		if st.decl != nil || slices.Contains(allowed, keyword) {
			return nil
		}
		return diag.Errorf(st.pos(), "%s speaks of Maude's rules, and %s is written in CafeOBJ", keyword, e.base.Name).
			WithHint("state a claim as an equation on a state variable: eq [NAME]: inv(S) = true .")
	})
}

// classify completes the block's module, once that has the helpers' equations.
func (e *elaborator) classify() {
	if !e.base.Loose {
		return
	}
	loose.Classify(e.Module)
	e.faults = append(e.faults, e.Module.Doubts...)
	for _, fact := range e.Module.Facts {
		if e.partAt(fact.Pos) != nil {
			const text = "an equation without a name is a definition, so its left side cannot call a function"
			e.report(diag.Errorf(fact.Pos, text).WithHint("to claim it, give it a name: %s", FormOf("eq")))
		}
	}
	e.report(e.checkSameModels())
}

// checkSameModels refuses a block whose helpers or imports change what a sort of its module holds.
func (e *elaborator) checkSameModels() error {
	back := newTranslator(e.base)
	for _, f := range e.Module.Symbols {
		own, d := back.symbol(f), f.Decls[0]
		switch {
		case own == nil && f.Builds && back.sort(d.Result) != nil:
			return diag.Errorf(d.Pos, "%s would be a constructor, and add values to the sort %s of %s",
				f, d.Result, e.base.Name).
				WithHint("define it by an equation; for an arbitrary value, use a variable")
		case own != nil && (own.Builds != f.Builds || own.Unspecified != f.Unspecified):
			return diag.Errorf(e.Pos, "proof %s would change the meaning of the operator %s of %s",
				e.Name, f, e.base.Name).
				WithHint("declare the block's helpers in a module")
		}
	}
	for _, name := range e.base.SortNames() {
		if e.base.Sort(name).Open != e.Module.Sort(name).Open {
			return diag.Errorf(e.Pos, "proof %s would change the values of the sort %s of %s",
				e.Name, name, e.base.Name).
				WithHint("declare the block's helpers in a module")
		}
	}
	return nil
}

// normalized returns a parse with the built-ins that CafeOBJ's connectives and comparisons stand for.
func (s *Scope) normalized(p mixfix.Parse) mixfix.Parse {
	normalize := loose.NewNormalizer(s.block.Module).Term
	p.Terms = mapTerms(p.Terms, normalize)
	conds := make([]term.Condition, len(p.Conds))
	for i, cond := range p.Conds {
		conds[i] = cond.Map(normalize)
	}
	p.Conds = conds
	return p
}
