package population

import (
	"math/big"
	"slices"

	"reprove/rewrite/builtin"
	"reprove/rewrite/term"
)

// A termSet numbers terms in the order they come.
type termSet struct {
	terms  []*term.Term
	byHash map[uint64][]int
}

func (s *termSet) find(t *term.Term) int {
	for _, i := range s.byHash[t.Hash()] {
		if term.Equal(s.terms[i], t) {
			return i
		}
	}
	return -1
}

func (s *termSet) add(t *term.Term) int {
	if i := s.find(t); i >= 0 {
		return i
	}
	if s.byHash == nil {
		s.byHash = map[uint64][]int{}
	}
	s.byHash[t.Hash()] = append(s.byHash[t.Hash()], len(s.terms))
	s.terms = append(s.terms, t)
	return len(s.terms) - 1
}

// withNumbers puts n for each variable of a term that can stand for it.
func (s *space) withNumbers(t *term.Term, n int64) *term.Term {
	var numbers term.Subst
	for _, v := range t.AppendVars(nil) {
		if s.isNumeric(v.Kind()) && s.module.Int(n).Sort().Leq(v.Sort()) {
			numbers = numbers.Bind(v, s.module.Int(n))
		}
	}
	return numbers.Apply(t)
}

func hasVariables(t *term.Term) bool { return !t.IsGround() }

func groundOnly(terms []*term.Term) []*term.Term {
	return slices.DeleteFunc(slices.Clone(terms), hasVariables)
}

// agentSorts returns the sorts of the parts of a multiset of that sort.
func (s *space) agentSorts(whole *term.Sort) []*term.Sort {
	sorts := []*term.Sort{whole}
	for i := 0; i < len(sorts); i++ {
		for _, d := range s.join.Decls {
			for _, part := range d.Args {
				if d.Result.Leq(sorts[i]) && !slices.ContainsFunc(sorts, part.Leq) {
					sorts = append(sorts, part)
				}
			}
		}
	}
	return sorts
}

// normalOnly drops repeats, and the ground terms that no state holds since equations rewrite them.
func (s *space) normalOnly(terms []*term.Term) []*term.Term {
	var set termSet
	for _, t := range terms {
		if hasVariables(t) || term.Equal(s.reduce(t), t) {
			set.add(t)
		}
	}
	return set.terms
}

// splitAll replaces each variable of the terms by its shapes. It fails if none has any, or they are too many.
func (s *space) splitAll(terms []*term.Term, width int) (finer []*term.Term, ok bool) {
	for _, t := range terms {
		instances := []*term.Term{t}
		for _, v := range t.AppendVars(nil) {
			var next []*term.Term
			for _, shape := range s.shapes(v, width) {
				ok = ok || !shape.IsVar()
				for _, instance := range instances {
					next = append(next, term.Subst{{Var: v, Value: shape}}.Apply(instance))
				}
				if len(finer)+len(next) > MaxKinds+1 {
					return nil, false
				}
			}
			instances = next
		}
		finer = append(finer, instances...)
	}
	return finer, ok && !slices.ContainsFunc(finer, isDeep)
}

// isDeep reports whether splitting has gone on for so long that t must be of a recursive sort.
func isDeep(t *term.Term) bool {
	size := 0
	return t.Any(func(u *term.Term) bool {
		if !u.Is(term.Successor) {
			size++
		}
		return size > 100
	})
}

// shapes returns terms of which each value of v is an instance. The first naturals, as many as
// width, come one by one. Values that have no constructors to split by stay a variable.
func (s *space) shapes(v *term.Term, width int) []*term.Term {
	var shapes []*term.Term
	for _, sort := range v.Kind().Sorts {
		if sort.Leq(v.Sort()) && (sort.IsKind() || len(s.module.Constructors(sort)) == 0) {
			shapes = append(shapes, s.fresh(sort))
		}
	}
	for _, f := range s.module.Constructors(v.Sort()) {
		for _, d := range f.Decls {
			switch {
			case !d.Result.Leq(v.Sort()):
			case f.Special == term.Successor:
				for n := 1; n < width; n++ {
					shapes = append(shapes, s.module.Int(int64(n)))
				}
				shapes = append(shapes, term.Iterate(f, big.NewInt(int64(width)), s.fresh(d.Args[0])))
			case f.Special == term.Minus:
				for _, positive := range s.shapes(s.fresh(s.module.Int(1).Sort()), width) {
					shapes = append(shapes, term.App(f, positive))
				}
			case slices.Contains([]term.Special{term.Division, term.Floats, term.Strings, term.Qids}, f.Special):
				shapes = append(shapes, s.fresh(d.Result))
			default:
				args := make([]*term.Term, len(d.Args))
				for i, sort := range d.Args {
					args[i] = s.fresh(sort)
				}
				shapes = append(shapes, term.App(f, args...))
			}
		}
	}
	return shapes
}

// checkAgent refuses an element that count would not take for one.
func checkAgent(agent *term.Term) {
	if parts := builtin.Elements(agent); len(parts) != 1 {
		refuse("%s is an agent and also a collection", show(agent))
	}
}
