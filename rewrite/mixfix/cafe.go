package mixfix

import (
	"maps"
	"slices"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// This file holds what differs in the grammar of CafeOBJ.

// CafeDefaults is Defaults for CafeOBJ. There a postfix operator is as weak as an infix one, and only assoc
// makes a term lean to one side.
func CafeDefaults(f *term.Symbol, prec int) (int, string) {
	pieces := f.Mixfix()
	if pieces == nil {
		return 0, ""
	}
	if prec < 0 && pieces[0] == "_" || prec < 0 && f.Arity() > 1 && pieces[len(pieces)-1] == "_" {
		prec = 41
	}
	prec, gather := Defaults(f.Name, f.Decls, f.Assoc, prec)
	letters := []byte(gather)
	for i, letter := range letters {
		if letter == 'e' && (i > 0 || !f.Assoc) {
			letters[i] = 'E'
		}
	}
	return prec, string(letters)
}

// adaptToCafeOBJ lets X stand for an X:Sort in the same text, and splits an equation at its first =.
func (in *input) adaptToCafeOBJ() {
	declared := map[string]*term.Term{}
	for _, t := range in.tokens {
		name, sortName, ok := splitVariable(t.Text)
		if ok && in.sig.SortCalled(sortName) != nil {
			v := term.Var(name, in.sig.SortCalled(sortName))
			if earlier, seen := declared[name]; seen && (earlier == nil || !term.Equal(earlier, v)) {
				v = nil // the bare name could be either
			}
			declared[name] = v
		}
	}
	if len(declared) > 0 {
		all := map[string]*term.Term{}
		maps.Copy(all, in.vars)
		maps.Copy(all, declared)
		maps.DeleteFunc(all, func(_ string, v *term.Term) bool { return v == nil })
		in.vars = all
	}
	if !in.anyElement(func(e Element) bool { return e.first }) {
		return
	}
	depth := 0
	for i, t := range in.tokens {
		depth += token.Nesting(t.Text)
		if depth == 0 && t.Text == "=" {
			in.entries[i] = &word{inner: true} // so it is no operator
			return
		}
	}
}

// bestSorted keeps only the parses with the fewest arguments of a wrong sort. CafeOBJ parses by sorts,
// so with `op _|_ : Elt List -> List` it reads a | b | nil in one way, where kinds allow two.
func (c *chart) bestSorted() *chart {
	r := &ranking{costs: map[*item]int{}, sorts: map[*item]*term.Sort{}}
	c.roots = cheapest(c.roots, r.cost)
	return c
}

// A ranking counts the arguments of a wrong sort in each item, and drops the derivations that have more.
type ranking struct {
	costs map[*item]int
	sorts map[*item]*term.Sort
}

func cheapest[T any](all []T, cost func(T) int) (best []T) {
	least := 0
	for _, one := range all {
		switch own := cost(one); {
		case best == nil || own < least:
			best, least = []T{one}, own
		case own == least:
			best = append(best, one)
		}
	}
	return best
}

func (r *ranking) cost(it *item) int {
	if it == nil || it.child == nil {
		return 0
	}
	if cost, known := r.costs[it]; known {
		return cost
	}
	var all []derivation
	for d := &it.derivation; d != nil; d = d.other {
		all = append(all, *d)
	}
	costOf := func(d derivation) int { return r.cost(d.before) + r.cost(d.child) + r.misfit(it.production, d) }
	best := cheapest(all, costOf)
	for i := range best {
		best[i].other = nil
		if i > 0 {
			best[i-1].other = &best[i]
		}
	}
	it.derivation = best[0]
	r.costs[it] = costOf(best[0])
	return r.costs[it]
}

// misfit is 1 if no declaration takes the child of a derivation in its place, and otherwise 0.
func (r *ranking) misfit(p *production, d derivation) int {
	if p.symbol == nil || p.symbol.Poly {
		return 0
	}
	place := 0
	for before := d.before; before != nil && before.child != nil && place < p.symbol.Arity()-1; before = before.before {
		place++
	}
	sort := r.sortOf(d.child)
	takes := func(decl term.Decl) bool {
		return sort.Leq(decl.Args[place]) || p.symbol.Comm && sort.Leq(decl.Args[1-place])
	}
	if slices.ContainsFunc(p.symbol.Decls, takes) {
		return 0
	}
	return 1
}

// sortOf returns the sort of a whole term that has its cost. With a wrong argument, it is the greatest declared.
func (r *ranking) sortOf(it *item) *term.Sort {
	if it.production == nil {
		return it.term.Sort()
	}
	if r.sorts[it] != nil {
		return r.sorts[it]
	}
	var args []*term.Sort
	for at := it; at != nil && at.child != nil; at = at.before {
		if at.child.class == termClass {
			args = append(args, r.sortOf(at.child))
		}
	}
	slices.Reverse(args)
	switch f := it.production.symbol; {
	case it.production.action == group:
		r.sorts[it] = args[0]
	case f == nil:
		r.sorts[it] = it.kind.Sorts[len(it.kind.Sorts)-1] // of a sort test
	case len(args) == f.Arity() && !f.ResultSort(args...).IsKind():
		r.sorts[it] = f.ResultSort(args...)
	default:
		byResult := func(d, e term.Decl) int { return d.Result.Index - e.Result.Index }
		r.sorts[it] = slices.MinFunc(f.Decls, byResult).Result
	}
	return r.sorts[it]
}
