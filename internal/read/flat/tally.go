package flat

import (
	"slices"

	"reprove/checker"
	"reprove/rewrite/term"
)

func isHole(t *term.Term) bool { return t.Symbol().IsHole() }

func isSummand(t *term.Term) bool { return t.Is(term.Summand) }

// tally states has, count, sum or reaches.
func (sc *scope) tally(t *term.Term) *checker.Expr {
	template, subject := t.Arg(0), t.Arg(1)
	f, others := sc.joinOf(subject)
	if f == nil || !sc.staysAsWritten(template) {
		return sc.unknown(t)
	}
	collection := sc.term(subject)
	for _, v := range template.AppendVars(nil) {
		sc.term(v) // so that they are not taken for holes
	}
	// The engine goes through whichever collection is on top.
	var guards []*checker.Expr
	for _, g := range others {
		guards = append(guards, not(sc.about(checker.Test, g, collection)))
		if g.Identity != nil && (f.Identity == nil || !term.Equal(f.Identity, g.Identity)) {
			guards = append(guards, not(equal(collection, sc.pattern(g.Identity))))
		}
	}
	var result *checker.Expr
	switch {
	case t.Is(term.Has):
		result = sc.someElement(f, template, collection, func(marks) *checker.Expr { return truth(true) })
	case t.Is(term.Reaches):
		result = sc.reaches(f, template, collection, sc.term(t.Arg(2)), sc.term(t.Arg(3)))
	case t.Is(term.Count):
		result = sc.fold(f, checker.Type{}, collection, func(x *checker.Expr) *checker.Expr {
			return node(checker.If, sc.fits(template, x), numeral("1"), numeral("0"))
		})
	default:
		values := checker.Type{Sort: sc.sorts[widest(f)], Value: true}
		result = sc.fold(f, values, collection, func(x *checker.Expr) *checker.Expr { return sc.summand(template, x, t) })
		guards = append(guards, is(values, collection))
	}
	if guards == nil {
		return result
	}
	return node(checker.If, and(guards...), result, sc.unknown(t))
}

func has(join checker.OpID, element, collection *checker.Expr) *checker.Expr {
	return &checker.Expr{Head: checker.Head{Form: checker.Has, Op: join, N: 1}, Args: []*checker.Expr{element, collection}}
}

// reaches says that no set has one term and lacks another, unless a link leads out of it.
func (sc *scope) reaches(f *term.Symbol, template *term.Term, collection, start, goal *checker.Expr) *checker.Expr {
	set, bags := sc.newVar(nil, checker.Type{}), sc.Flat.Bags()
	leaves := sc.someElement(f, template, collection, func(ends marks) *checker.Expr {
		return and(has(bags, ends[term.Source], set), not(has(bags, ends[term.Target], set)))
	})
	return not(sc.close([]*checker.Expr{set}, and(has(bags, start, set), not(has(bags, goal, set)), not(leaves))))
}

func numeral(text string) *checker.Expr { return literal(checker.Rationals, text) }

// about returns a term whose head names an operator.
func (sc *scope) about(form checker.Form, f *term.Symbol, args ...*checker.Expr) *checker.Expr {
	return &checker.Expr{Head: checker.Head{Form: form, Op: sc.ops[f.Index]}, Args: args}
}

// joinOf returns the one collection that can head a term by its declared sort, or nil, and the others of its kind.
func (sc *scope) joinOf(t *term.Term) (join *term.Symbol, others []*term.Symbol) {
	m := sc.System.Module
	all := slices.DeleteFunc(slices.Clone(m.Symbols), func(f *term.Symbol) bool {
		return !f.Assoc || f.Special != "" || f.Range != t.Kind()
	})
	joins := slices.DeleteFunc(slices.Clone(all), func(f *term.Symbol) bool {
		return !m.IsConstructor(f) || len(all) > 1 && !t.Sort().Leq(widest(f))
	})
	if len(joins) != 1 || slices.ContainsFunc(all, func(f *term.Symbol) bool { return f.Parameter || f.Unspecified }) {
		return nil, nil
	}
	return joins[0], slices.DeleteFunc(all, func(f *term.Symbol) bool { return f == joins[0] })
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

// marks are the variables that stand for the holes of a template, other than its wildcards.
type marks map[term.Special]*checker.Expr

// withHoles says that something holds of an instance of a template. With isSorted, that is known to have a sort.
func (sc *scope) withHoles(template *term.Term, isSorted bool, holds func(*checker.Expr, marks) *checker.Expr) *checker.Expr {
	var holes []*checker.Expr
	marked := marks{}
	var instance func(t *term.Term, sort *term.Sort, isSorted bool) *checker.Expr
	instance = func(t *term.Term, sort *term.Sort, isSorted bool) *checker.Expr {
		switch {
		case isHole(t):
			holes = append(holes, sc.newVar(nil, checker.Type{Sort: sc.sorts[sort]}))
			marked[t.Symbol().Special] = holes[len(holes)-1]
			return holes[len(holes)-1]
		case !t.Any(isHole):
			return sc.term(t)
		}
		f, i := t.Symbol(), -1
		isSorted = isSorted && sc.needsSorts(f)
		return sc.apply(checker.Construct, t, func(arg *term.Term) *checker.Expr {
			if i++; isSorted && f.IsFree() && len(f.Decls) == 1 {
				return instance(arg, f.Decls[0].Args[i], true)
			}
			return instance(arg, arg.Kind().Top(), isSorted)
		})
	}
	element := instance(template, template.Kind().Top(), isSorted)
	return sc.close(holes, holds(element, marked))
}

// needsSorts reports whether a term with f on top has a sort only if its arguments do.
func (sc *scope) needsSorts(f *term.Symbol) bool {
	// An identity with no sort may be an argument of a term that has one.
	isCollapsing := !f.IsFree() && !f.Assoc || f.Identity != nil && f.Identity.Sort().IsKind()
	return len(sc.System.Module.Memberships) == 0 && f.Special == "" && !isCollapsing && !f.Idem &&
		!slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return slices.ContainsFunc(d.Args, (*term.Sort).IsKind) })
}

// someElement says that a collection has an instance of a template, of which something holds. Where the collection has a
// sort, so has all that it holds. The holes then get their sorts, which saves a prover much work.
func (sc *scope) someElement(f *term.Symbol, template *term.Term, collection *checker.Expr, holds func(marks) *checker.Expr) *checker.Expr {
	some := func(isSorted bool) *checker.Expr {
		return sc.withHoles(template, isSorted, func(element *checker.Expr, marked marks) *checker.Expr {
			return and(has(sc.ops[f.Index], element, collection), holds(marked))
		})
	}
	if !template.Any(isHole) || isHole(template) || template.Symbol().Assoc || !sc.needsSorts(f) || widest(f).IsKind() {
		return some(false)
	}
	return node(checker.If, is(checker.Type{Sort: sc.sorts[widest(f)]}, collection), some(true), some(false))
}

func (sc *scope) fits(template *term.Term, x *checker.Expr) *checker.Expr {
	return sc.withHoles(template, false, func(element *checker.Expr, _ marks) *checker.Expr { return equal(x, element) })
}

// fold adds up the weights of the elements of m.
func (sc *scope) fold(
	f *term.Symbol, element checker.Type, m *checker.Expr, weight func(*checker.Expr) *checker.Expr,
) *checker.Expr {
	x := sc.newVar(nil, element)
	sc.vars[x.N].bound = true
	return sc.about(checker.Fold, f, node(checker.Lambda, x, weight(x)), m)
}

// summand returns the integer that the value x has at the _# of a template, or 0 if it does not fit.
// Where a multiset in x fits in several ways, each element that can take the place counts.
func (sc *scope) summand(template *term.Term, x *checker.Expr, whole *term.Term) *checker.Expr {
	f, args, zero := template.Symbol(), template.Args(), numeral("0")
	if isSummand(template) {
		cast := node(checker.Cast, x)
		cast.Type = checker.LiteralType(sc.Flat.Sorts[sc.sorts[whole.Sort()]-1].Literals & checker.Integers)
		return node(checker.If, is(cast.Type, x), cast, zero)
	}
	at := slices.IndexFunc(args, func(arg *term.Term) bool { return arg.Any(isSummand) })
	switch {
	case f.IsFree() && f.Special == "":
		part := sc.about(checker.Select, f, x)
		part.N = int32(at)
		return node(checker.If, sc.fits(template, x), sc.summand(args[at], part, whole), zero)
	case f.Assoc && f.Comm && f.Identity != nil && !isSummand(args[at]):
		others := term.App(f, slices.Delete(slices.Clone(args), at, at+1)...)
		elements := checker.Type{Sort: sc.sorts[widest(f)], Value: true}
		total := sc.fold(f, elements, x, func(e *checker.Expr) *checker.Expr {
			rest := sc.about(checker.Minus, f, x, e)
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
