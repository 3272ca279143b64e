package match

import (
	"math"
	"slices"

	"reprove/rewrite/term"
)

// Memberships returns the sorts that memberships may give to terms with the top operator f.
// A nil function stands for no memberships.
type Memberships func(f *term.Symbol) []*term.Sort

// An analysis says what the instances of a pattern may look like. In doubt, it says that they may.
type analysis struct{ memberships Memberships }

// MayHead reports whether some instance of p may have the top operator f. It need not be p's own:
// X Y collapses to anything where Y is the identity.
func MayHead(p *term.Term, f *term.Symbol, memberships Memberships) bool {
	return analysis{memberships}.mayHead(p, f)
}

// IsPlain reports whether p matches in at most one way, which is found by tests alone, with no step.
func IsPlain(p *term.Term, memberships Memberships) bool { return analysis{memberships}.isPlain(p) }

func (a analysis) isPlain(p *term.Term) bool {
	if p.IsVar() || p.IsGround() {
		return true
	}
	return (p.Symbol().IsFree() || a.isLowTower(p)) &&
		!slices.ContainsFunc(p.Operands(), func(operand *term.Term) bool { return !a.isPlain(operand) })
}

// isLowTower reports whether p is f^n(x) for a small n, and no membership bears on what x may match.
func (a analysis) isLowTower(p *term.Term) bool {
	if !p.Symbol().IsIter() {
		return false
	}
	height, _ := p.Power()
	return height.BitLen() < 31 && !a.mayBuildLowerable(p.Symbol())
}

func (a analysis) isLowerable(f *term.Symbol) bool { return a.mayLower(f, f.Range.Top()) }

// implies reports whether argument i has the sort s in each term that the free f heads and that has a sort.
func (a analysis) implies(f *term.Symbol, i int, s *term.Sort) bool {
	return !a.isLowerable(f) && !slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return !d.Args[i].Leq(s) })
}

// mayLower reports whether a membership may give the sort s to a term that f heads.
func (a analysis) mayLower(f *term.Symbol, s *term.Sort) bool {
	return a.memberships != nil && slices.ContainsFunc(a.memberships(f), func(lower *term.Sort) bool { return lower.Leq(s) })
}

// mayBuildLowerable reports whether memberships bear on what matching under f builds.
func (a analysis) mayBuildLowerable(f *term.Symbol) bool {
	switch {
	case a.memberships == nil:
		return false
	case f.Special == term.Successor || f.Special == term.Minus || f.Special == term.Division:
		return slices.ContainsFunc(f.Signature.Symbols, func(g *term.Symbol) bool { return g.Range == f.Range && a.isLowerable(g) })
	}
	return a.isLowerable(f)
}

func (a analysis) mayHead(p *term.Term, f *term.Symbol) bool {
	switch {
	case p.Kind() != f.Range:
		return false
	case p.IsVar():
		return p.Sort().IsKind() || a.mayLower(f, p.Sort()) ||
			slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Result.Leq(p.Sort()) })
	}
	return p.Symbol() == f || a.mayCollapse(p, func(arg *term.Term) bool { return a.mayHead(arg, f) })
}

// mayVanish reports whether some instance of p may be the identity of f.
func (a analysis) mayVanish(p *term.Term, f *term.Symbol) bool {
	switch e := f.Identity; {
	case e == nil:
		return false
	case p.IsGround():
		return term.Equal(p, e)
	case p.IsVar():
		return e.Sort().Leq(p.Sort()) // as in Maude, memberships do not count here
	default:
		return a.mayHead(p, e.Symbol())
	}
}

// mayCollapse reports whether some instance of p may be that of an argument that passes the test.
func (a analysis) mayCollapse(p *term.Term, test func(arg *term.Term) bool) bool {
	f := p.Symbol()
	switch {
	case p.IsGround():
		return false
	case f.Idem && !f.Assoc:
		return slices.ContainsFunc(p.Args(), test)
	case f.Identity == nil:
		return false
	}
	solid := slices.DeleteFunc(slices.Clone(p.Args()), func(arg *term.Term) bool { return a.mayVanish(arg, f) })
	return len(solid) == 1 && test(solid[0]) || len(solid) == 0 && slices.ContainsFunc(p.Args(), test)
}

// isStable reports whether every instance of p has the same top operator.
func (a analysis) isStable(p *term.Term) bool {
	return !p.IsVar() && !a.mayCollapse(p, func(*term.Term) bool { return true })
}

// An item is an argument of a pattern under an assoc operator.
type item struct {
	pattern     *term.Term
	least, most int // how many elements its instance may have
	copies      int // how often it occurs, in a multiset
}

const unbounded = math.MaxInt32

func (it item) isSingle() bool { return it.least == 1 && it.most == 1 }

func (a analysis) item(p *term.Term, f *term.Symbol) item {
	it := item{pattern: p, least: 1, most: 1, copies: 1}
	if a.mayVanish(p, f) {
		it.least = 0
	}
	if a.mayHead(p, f) {
		it.most = unbounded
	}
	return it
}

// admitted tells, by sort, which elements an instance of p under f may have.
func (a analysis) admitted(p *term.Term, f *term.Symbol) []bool {
	sorts := f.Range.Sorts
	admitted := make([]bool, len(sorts))
	var admit func(upper *term.Sort)
	admit = func(upper *term.Sort) {
		if admitted[upper.Index] {
			return
		}
		for _, s := range sorts {
			admitted[s.Index] = admitted[s.Index] || s.Leq(upper)
		}
		for _, d := range f.Decls {
			if d.Result.Leq(upper) {
				admit(d.Args[0])
				admit(d.Args[1])
			}
		}
	}
	if p.IsVar() && !a.mayLower(f, p.Sort()) {
		admit(p.Sort())
	} else {
		admit(f.Range.Top())
	}
	return admitted
}

// spread returns the arguments that p gives to the assoc operator f.
func spread(p *term.Term, f *term.Symbol) []*term.Term {
	if p.Symbol() == f {
		return p.Args()
	}
	return []*term.Term{p}
}
