package flat

import (
	"slices"

	"reprove/checker"
	"reprove/rewrite/term"
)

func isHole(t *term.Term) bool { return t.Is(term.Wildcard) || t.Is(term.Summand) }

func isSummand(t *term.Term) bool { return t.Is(term.Summand) }

// tally states has, count or sum.
func (sc *scope) tally(t *term.Term) *checker.Expr {
	template, subject := t.Arg(0), t.Arg(1)
	joins, all := sc.joinsOf(subject)
	if len(joins) != 1 || !sc.staysAsWritten(template) {
		return sc.unknown(t)
	}
	f, collection := joins[0], sc.term(subject)
	whole := checker.Type{Sort: sc.sorts[widest(f)]}
	for _, v := range template.AppendVars(nil) {
		sc.term(v) // so that they are not taken for holes
	}
	var result *checker.Expr
	switch {
	case t.Is(term.Has):
		result = sc.withHoles(template, func(element *checker.Expr) *checker.Expr {
			return &checker.Expr{Head: checker.Head{Form: checker.Has, Op: sc.ops[f.Index], N: 1}, Args: []*checker.Expr{element, collection}}
		})
	case t.Is(term.Count):
		result = sc.fold(f, checker.Type{}, collection, func(x *checker.Expr) *checker.Expr {
			return node(checker.If, sc.fits(template, x), literal(checker.Rationals, "1"), literal(checker.Rationals, "0"))
		})
	default:
		whole.Value = true
		result = sc.fold(f, whole, collection, func(x *checker.Expr) *checker.Expr { return sc.summand(template, x, t) })
	}
	if all == 1 && !whole.Value {
		return result
	}
	return node(checker.If, is(whole, collection), result, sc.unknown(t))
}

// joinsOf returns the collections that can head a term, by its declared sort, and how many its kind has.
func (sc *scope) joinsOf(t *term.Term) (joins []*term.Symbol, all int) {
	var last *term.Symbol
	for _, f := range sc.System.Module.Symbols {
		if f.Assoc && f.Special == "" && f.Range == t.Kind() {
			all, last = all+1, f
			if t.Sort().Leq(widest(f)) {
				joins = append(joins, f)
			}
		}
	}
	if all == 1 {
		joins = []*term.Symbol{last}
	}
	return slices.DeleteFunc(joins, func(f *term.Symbol) bool { return !sc.System.Module.IsConstructor(f) }), all
}

// widest returns the greatest sort that f is declared into.
func widest(f *term.Symbol) *term.Sort {
	sort := f.Decls[0].Result
	for _, d := range f.Decls {
		if sort.Leq(d.Result) {
			sort = d.Result
		}
	}
	return sort
}

// staysAsWritten reports whether no equation can apply above a hole of a template.
func (sc *scope) staysAsWritten(template *term.Term) bool {
	return !template.Any(func(t *term.Term) bool {
		if t.IsVar() || isHole(t) || !t.Any(isHole) {
			return false
		}
		f := t.Symbol()
		named := slices.DeleteFunc(slices.Clone(t.Args()), func(arg *term.Term) bool { return arg.Is(term.Wildcard) })
		equations := sc.System.Module.EquationsOf(f)
		onlyMerges := f.Assoc && len(named) <= 1 && len(equations) == 1 && equations[0].Predefined
		return !sc.System.Module.IsConstructor(f) || equations != nil && !onlyMerges
	})
}

// withHoles says that something holds of an instance of a template.
func (sc *scope) withHoles(template *term.Term, holds func(*checker.Expr) *checker.Expr) *checker.Expr {
	var holes []*checker.Expr
	var instance func(*term.Term) *checker.Expr
	instance = func(t *term.Term) *checker.Expr {
		switch {
		case isHole(t):
			holes = append(holes, sc.newVar(nil, checker.Type{Sort: sc.sorts[t.Kind().Top()]}))
			return holes[len(holes)-1]
		case !t.Any(isHole):
			return sc.term(t)
		}
		return sc.apply(checker.Construct, t, instance)
	}
	element := instance(template)
	return sc.close(holes, holds(element))
}

func (sc *scope) fits(template *term.Term, x *checker.Expr) *checker.Expr {
	return sc.withHoles(template, func(element *checker.Expr) *checker.Expr { return equal(x, element) })
}

func (sc *scope) fold(f *term.Symbol, element checker.Type, collection *checker.Expr, weight func(*checker.Expr) *checker.Expr) *checker.Expr {
	x := sc.newVar(nil, element)
	sc.vars[x.N].bound = true
	lambda := node(checker.Lambda, x, weight(x))
	return &checker.Expr{Head: checker.Head{Form: checker.Fold, Op: sc.ops[f.Index]}, Args: []*checker.Expr{lambda, collection}}
}

// summand returns the number that the value x has at the _# of a template, or 0 if it does not fit.
// Where a multiset in x fits in several ways, each element that can take the place counts.
func (sc *scope) summand(template *term.Term, x *checker.Expr, whole *term.Term) *checker.Expr {
	zero := literal(checker.Rationals, "0")
	f, args := template.Symbol(), template.Args()
	if isSummand(template) {
		numbers := checker.LiteralType(checker.Rationals)
		return node(checker.If, is(numbers, x), &checker.Expr{Head: checker.Head{Form: checker.Cast, Type: numbers}, Args: []*checker.Expr{x}}, zero)
	}
	at := slices.IndexFunc(args, func(arg *term.Term) bool { return arg.Any(isSummand) })
	head := checker.Head{Form: checker.Select, Op: sc.ops[f.Index], N: int32(at)}
	switch {
	case f.IsFree() && f.Special == "":
		return node(checker.If, sc.fits(template, x), sc.summand(args[at], &checker.Expr{Head: head, Args: []*checker.Expr{x}}, whole), zero)
	case f.Assoc && f.Comm && f.Identity != nil && !isSummand(args[at]):
		others := term.App(f, slices.Delete(slices.Clone(args), at, at+1)...)
		elements := checker.Type{Sort: sc.sorts[widest(f)], Value: true}
		total := sc.fold(f, elements, x, func(e *checker.Expr) *checker.Expr {
			rest := &checker.Expr{Head: checker.Head{Form: checker.Minus, Op: head.Op}, Args: []*checker.Expr{x, e}}
			return node(checker.If, sc.fits(others, rest), sc.summand(args[at], e, whole), zero)
		})
		return node(checker.If, is(elements, x), total, sc.unknownAt(whole, x))
	}
	return sc.unknownAt(whole, x)
}

func (sc *scope) unknownAt(t *term.Term, x *checker.Expr) *checker.Expr {
	expr := sc.unknown(t.Arg(0))
	expr.Args = append(expr.Args, x)
	return expr
}
