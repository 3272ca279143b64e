package symbolic

import (
	"fmt"
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// Unsupported returns the reason why nothing can be said of the module, or nil.
func (th *Theory) Unsupported() error { return th.unsupported }

// examine refuses an operator that would break what the evaluation takes for granted.
func (th *Theory) examine(f *term.Symbol) {
	op := &th.operators[f.Index]
	intoBuiltIn := slices.ContainsFunc(f.Decls, func(d term.Decl) bool {
		return th.IsIntegerSort(d.Result) && !slices.Contains([]term.Special{term.Zero, term.Successor, term.Minus, term.Summand}, f.Special) ||
			th.yes != nil && d.Result.Leq(th.yes.Sort()) && f.Special != term.True && f.Special != term.False
	})
	markedByUser := slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Ctor && !d.Predefined })
	switch {
	case op.constructor && intoBuiltIn:
		th.refuse("the constructor %s adds values to Bool or the integers", f)
	case markedByUser && f.Special != "" && f.Special != term.Successor:
		th.refuse("the predefined operator %s is declared as a constructor", f)
	case th.hasUsersEquations(f) && f.Special != "" && (op.constructor || f.Poly):
		th.refuse("an equation changes the predefined operator %s", f)
	case f.Strat != nil && f.Special == "" && !f.Decls[0].Predefined && !isEager(f):
		th.refuse("the operator %s has a lazy evaluation strategy", f)
	case op.constructor && f.Identity != nil && (!th.IsPattern(f.Identity) || !term.Equal(th.Evaluated(f.Identity), f.Identity)):
		th.refuse("the identity of %s can be evaluated further", f)
	case slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return collapsesUpward(f, d) }):
		th.refuse("a term of %s can collapse to one that lacks its sort", f)
	case f.Special != "" && !f.Poly && slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return promisesMore(f, d) }):
		th.refuse("a declaration gives the results of the predefined operator %s a narrower sort", f)
	}
}

// examineMembership refuses a membership that gives a predefined sort a further value.
func (th *Theory) examineMembership(mb *term.Statement) {
	for _, sort := range append(th.module.BuiltInSorts(), th.integers) {
		if sort != nil && sort != th.positive && mb.Sort.Leq(sort) && !mb.Left.Sort().Leq(sort) && !th.IsCall(mb.Left) {
			th.refuse("the membership at %v adds values to the predefined sort %s", mb.Pos, sort)
		}
	}
}

func (th *Theory) hasUsersEquations(f *term.Symbol) bool {
	return slices.ContainsFunc(th.operators[f.Index].statements, func(eq *term.Statement) bool { return !eq.Predefined })
}

func (th *Theory) refuse(format string, args ...any) {
	if th.unsupported == nil {
		th.unsupported = fmt.Errorf(format+", which proofs do not support", args...)
	}
}

// isEager reports whether f's strategy evaluates every argument, and only then the top.
func isEager(f *term.Symbol) bool {
	top := slices.Index(f.Strat, 0)
	for i := range f.Arity() {
		if at := slices.Index(f.Strat, i+1); at < 0 || at > top {
			return false
		}
	}
	return top >= 0
}

// collapsesUpward reports whether an axiom of f can leave an argument that is not of the declared result sort.
func collapsesUpward(f *term.Symbol, d term.Decl) bool {
	escapes := func(sort *term.Sort) bool { return !sort.Leq(d.Result) }
	vanishes := func(i int) bool { return f.Identity.Sort().Leq(d.Args[i]) && escapes(d.Args[1-i]) }
	return (f.LeftID || f.Comm && f.RightID) && vanishes(0) || (f.RightID || f.Comm && f.LeftID) && vanishes(1) ||
		f.Idem && slices.ContainsFunc(d.Args[0].Meets(d.Args[1]), escapes)
}

// promisesMore reports whether a user's declaration of a built-in claims a sort that its own results may lack.
func promisesMore(f *term.Symbol, d term.Decl) bool {
	if d.Predefined {
		return false
	}
	own := &term.Symbol{Range: f.Range, Attributes: f.Attributes, Decls: predefinedDecls(f)}
	return slices.ContainsFunc(own.Decls, func(e term.Decl) bool {
		var common []*term.Sort
		for i, arg := range d.Args {
			meets := arg.Meets(e.Args[i])
			if len(meets) != 1 {
				return len(meets) > 1
			}
			common = append(common, meets[0])
		}
		return !own.ResultSort(common...).Leq(d.Result)
	})
}

func predefinedDecls(f *term.Symbol) []term.Decl {
	return slices.DeleteFunc(slices.Clone(f.Decls), func(d term.Decl) bool { return !d.Predefined })
}

// checkedFunctions returns the functions whose equations are checked for termination and confluence:
// those that the block can reach. The others may be anything, so no proof may bring them in.
func (th *Theory) checkedFunctions(block *model.Block) map[*term.Symbol]bool {
	terms := logic.BlockTerms(block)
	for _, f := range th.module.Symbols {
		if op := &th.operators[f.Index]; op.constructor || f.Special != "" {
			terms = append(terms, logic.EquationTerms(op.statements)...)
		}
	}
	checked := map[*term.Symbol]bool{}
	for _, f := range slices.Concat(logic.Calls(th.module, terms...)...) {
		checked[f] = true
	}
	return checked
}

// IsUnchecked reports whether t calls, at its top, a function whose equations nothing vouches for.
func (th *Theory) IsUnchecked(t *term.Term) bool {
	f := t.Symbol()
	// A predefined test such as `in` calls nothing, so no user's equation lies behind it.
	isPlain := func(eq *term.Statement) bool { return eq.Predefined && eq.Cond == nil && isTruth(eq.Right) }
	return th.IsCall(t) && f.Special == "" && !all(th.operators[f.Index].statements, isPlain) && !th.checked()[f]
}
