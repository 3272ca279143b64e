package flat

import (
	"math"
	"slices"
	"strings"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

func (th *Theory) declareSorts() {
	m := th.System.Module
	th.sorts, th.sortOf = map[*term.Sort]checker.SortID{}, []*term.Sort{nil}
	for _, kind := range m.Kinds {
		for _, s := range kind.Sorts {
			th.sorts[s], th.sortOf = checker.SortID(len(th.sortOf)), append(th.sortOf, s)
		}
	}
	literals := literalSorts(m.Signature)
	for _, s := range th.sortOf[1:] {
		decl := checker.SortDecl{Name: s.Name, Kind: th.sorts[s.Kind.Top()], Parameter: s.Parameter}
		for _, above := range s.Kind.Sorts {
			if above != s && s.Leq(above) {
				decl.Above = append(decl.Above, th.sorts[above])
			}
		}
		for class, least := range literals {
			if least.Kind == s.Kind && least.Leq(s) {
				decl.Literals |= class
			}
		}
		decl.Open = s.Open || decl.Literals == 0 && lacksTerms(m, s)
		decl.Within = th.sorts[within(m, s, literals)]
		th.Flat.Sorts = append(th.Flat.Sorts, decl)
	}
}

// literalSorts returns the sort that the predefined declarations give to each class of literals.
func literalSorts(sig *term.Signature) map[checker.Literals]*term.Sort {
	found := map[checker.Literals]*term.Sort{}
	samples := map[checker.Literals]*term.Term{
		checker.Zero: sig.Int(0), checker.Chars: sig.Text("a"), checker.LongerStrings: sig.Text(""),
		checker.Qids: sig.Qid("a"), checker.FiniteFloats: sig.Float(0), checker.InfiniteFloats: sig.Float(math.Inf(1)),
	}
	if sig.Special(term.True) != nil {
		samples[checker.Trues], samples[checker.Falses] = sig.Bool(true), sig.Bool(false)
	}
	for class, sample := range samples {
		if sample != nil {
			found[class] = sample.Sort()
		}
	}
	for _, f := range sig.Symbols {
		for _, d := range f.Decls {
			switch {
			case !d.Predefined || !d.Ctor:
			case f.Special == term.Successor:
				found[checker.PositiveIntegers] = d.Result
			case f.Special == term.Minus:
				found[checker.NegativeIntegers] = d.Result
			case f.Special == term.Division && d.Args[0] == d.Args[1]:
				found[checker.PositiveFractions] = d.Result
			case f.Special == term.Division:
				found[checker.NegativeFractions] = d.Result
			}
		}
	}
	return found
}

// lacksTerms reports whether nothing puts a value in a sort without subsorts. It then stands for any set of names.
func lacksTerms(m *term.Module, s *term.Sort) bool {
	hasSubsort := slices.ContainsFunc(s.Kind.Sorts, func(sub *term.Sort) bool { return sub != s && sub.Leq(s) })
	isTarget := slices.ContainsFunc(m.Memberships, func(mb *term.Statement) bool { return mb.Sort == s })
	return !s.Parameter && !hasSubsort && !isTarget && len(m.Constructors(s)) == 0
}

// within returns a sort of which s is some part that declarations do not tell, or nil.
func within(m *term.Module, s *term.Sort, literals map[checker.Literals]*term.Sort) *term.Sort {
	if s.Parameter {
		// A theory may say that its elements are numbers.
		for _, above := range s.Bounds {
			if slices.Contains(m.BuiltInSorts(), above) {
				return above
			}
		}
		return nil
	}
	// With s_ : Even -> Odd, the numerals of one class differ in sort.
	for class, special := range map[checker.Literals]term.Special{
		checker.PositiveIntegers: term.Successor, checker.NegativeIntegers: term.Minus,
		checker.PositiveFractions: term.Division, checker.NegativeFractions: term.Division,
	} {
		f := m.Special(special)
		narrows := func(d term.Decl) bool { return !d.Predefined && d.Result == s && !literals[class].Leq(s) }
		if f != nil && literals[class] != nil && slices.ContainsFunc(f.Decls, narrows) {
			return s.Kind.Top()
		}
	}
	return nil
}

func (th *Theory) declareOps(claims []*model.Claim) {
	m := th.System.Module
	th.ops, th.symbolOf = make([]checker.OpID, len(m.Symbols)), []*term.Symbol{nil}
	for _, f := range m.Symbols {
		if !isSaidOtherwise(f) {
			th.ops[f.Index], th.symbolOf = checker.OpID(len(th.symbolOf)), append(th.symbolOf, f)
		}
	}
	for _, f := range th.symbolOf[1:] {
		th.Flat.Ops = append(th.Flat.Ops, th.declareOp(f))
	}
	th.Flat.Ops = append(th.Flat.Ops, checker.OpDecl{Name: "some value", Unknown: true})
	th.opaque = checker.OpID(len(th.Flat.Ops))
	th.refuseLazy(claims)
}

// isSaidOtherwise reports whether the logic has literals or forms of its own in place of f.
func isSaidOtherwise(f *term.Symbol) bool {
	switch f.Special {
	case term.True, term.False, term.Zero, term.Floats, term.Strings, term.Qids,
		term.Equality, term.Unequal, term.SortTest:
		return true
	}
	return f.TakesTemplate() || f.IsHole()
}

func (th *Theory) declareOp(f *term.Symbol) checker.OpDecl {
	m := th.System.Module
	decl := checker.OpDecl{
		Name: f.Name, Constructor: m.IsConstructor(f), Assoc: f.Assoc, Comm: f.Comm, Iter: f.Iter, Frozen: f.Frozen,
		Builtin: string(f.Special), Unknown: f.Parameter || th.isUnknown(f), Collapses: f.Idem && !f.Assoc,
	}
	if f.Special != "" {
		decl.Constructor = decl.Constructor || slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Ctor })
	}
	if f.Special != "" && f.Arity() == 0 && decl.Constructor {
		decl.Builtin = "" // notFound
	}
	if f.Identity != nil {
		// A theory's constant may stand for any term of its sort.
		identity := f.Identity.Symbol()
		isConstant := identity.Arity() == 0 && th.ops[identity.Index] != 0 && (!identity.Parameter || m.Loose)
		if isConstant && f.HasLeftID() && f.HasRightID() && !decl.Collapses {
			decl.Identity = th.ops[identity.Index]
		} else {
			decl.Collapses = true
		}
	}
	onKinds := checker.Decl{Result: th.sorts[f.Range.Top()]}
	for _, kind := range f.Domain {
		onKinds.Args = append(onKinds.Args, th.sorts[kind.Top()])
	}
	for _, d := range f.Decls {
		stated := checker.Decl{Result: th.sorts[d.Result], Total: th.isTotal(f, d)}
		for _, arg := range d.Args {
			stated.Args = append(stated.Args, th.sorts[arg])
		}
		decl.Decls, decl.Generic = append(decl.Decls, stated), decl.Generic || d.Generic
	}
	decl.Decls = append(decl.Decls, onKinds)
	return decl
}

// isTotal reports whether a built-in computes a literal wherever a declaration promises a sort. Those of floats do not,
// since infinity less infinity stays stuck.
func (th *Theory) isTotal(f *term.Symbol, d term.Decl) bool {
	family, name, _ := strings.Cut(string(f.Special), " ")
	total := []term.Special{"number", "string", "qid", term.Successor, term.Minus, term.Division,
		term.Not, term.And, term.Or, term.Xor, term.Implies}
	mayNotFind := family == "string" && strings.HasSuffix(name, "find")
	return d.Predefined && !d.Result.IsKind() && slices.Contains(total, term.Special(family)) && !mayNotFind
}

// isConnective reports whether f is and-then or or-else.
func isConnective(f *term.Symbol) bool {
	return f.Special == "" && f.Decls[0].Predefined && f.Arity() == 2 && slices.Equal(f.Strat, []int{1, 0})
}

// refuseLazy refuses a lazy operator that the block can come to. Its result is no function of its arguments' values.
func (th *Theory) refuseLazy(claims []*model.Claim) {
	m := th.System.Module
	if !slices.ContainsFunc(m.Symbols, (*term.Symbol).IsLazy) {
		return
	}
	for _, f := range model.Reached(th.System, claims) {
		changed := slices.ContainsFunc(m.EquationsOf(f), func(eq *term.Statement) bool { return !eq.Predefined })
		if f.IsLazy() && (!isConnective(f) || changed) {
			refuse("the operator %s has a lazy evaluation strategy", f)
		}
	}
}
