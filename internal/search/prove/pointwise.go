package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// A pointwise is the guess that a function of two maps keeps the keys of both and deals with each on its own, as one does that merges two logs
// or two vector clocks. What it does with one key is read off maps of one entry.
type pointwise struct {
	*definer
	w           *worker
	call        *term
	join, entry *checker.Op
	result      *term // the call, as a map

	key, left, right, other *term // variables for a key, its values in the two maps, and a value of the result
}

// recognizePointwise reports whether it has shown that of a call on variables, for maps that have each key once.
func (d *definer) recognizePointwise(w *worker, call *term) bool {
	args, types := call.Args(), d.resultTypes(d.declarations(call.Op())[0])
	if len(args) != 2 || args[0].Type() != args[1].Type() || !slices.Contains(types, args[0].Type()) || d.IsLoose() {
		return false
	}
	for _, join := range w.Collections() {
		element := w.ElementOf(join, args[0])
		entries := w.Constructors(element)
		if !join.Comm || !w.MayHead(args[0].Type(), join) || len(entries) != 1 || entries[0].Arity() != 2 || !entries[0].IsFree() {
			continue
		}
		p := &pointwise{definer: d, w: w, call: call, join: join, entry: entries[0], result: w.Cast(args[0].Type(), call)}
		value := w.ArgumentType(element, p.entry, 1)
		p.key = w.Var(parameterVar+2, w.ArgumentType(element, p.entry, 0))
		p.left, p.right, p.other = w.Var(parameterVar+3, value), w.Var(parameterVar+4, value), w.Var(parameterVar+5, value)
		return p.prove()
	}
	return false
}

func (p *pointwise) has(value, all *term) *term {
	return p.w.Has(p.join, 1, p.w.Construct(p.entry, p.key, value), all)
}

// repeats says that a map has some key twice.
func (p *pointwise) repeats(all *term) *term {
	rest := p.w.Minus(p.join, all, p.w.Construct(p.entry, p.key, p.left))
	return p.w.Exists([]*term{p.key, p.left, p.right}, p.w.And(p.has(p.left, all), p.has(p.right, rest)))
}

// on returns the value of the call on two small maps, or nil.
func (p *pointwise) on(left, right *term) *term {
	tree := p.w.coveredTree(p.w.Call(p.call.Op(), left, right))
	if tree == nil {
		return nil
	}
	if tree = p.w.Normal(tree); hasMarked(tree, p.call.Op()) || !tree.Type().Value {
		return nil
	}
	return tree
}

func (p *pointwise) prove() bool {
	w, first, second := p.w, p.call.Arg(0), p.call.Arg(1)
	left, right, none := w.Construct(p.entry, p.key, p.left), w.Construct(p.entry, p.key, p.right), w.Empty(p.join)
	inLeft, inRight := p.has(p.left, first), p.has(p.right, second)
	cases := []struct{ given, made *term }{
		{w.And(inLeft, inRight), p.on(left, right)},
		{w.And(inLeft, w.Not(w.Exists([]*term{p.right}, inRight))), p.on(left, none)},
		{w.And(inRight, w.Not(w.Exists([]*term{p.left}, inLeft))), p.on(none, right)},
	}
	var sources []*term
	for _, c := range cases {
		if c.made == nil {
			return false
		}
		sources = append(sources, w.Exists([]*term{p.left, p.right}, w.And(c.given, p.has(p.other, c.made))))
	}
	lost := w.Exists([]*term{p.key, p.left}, w.And(w.Or(inLeft, p.has(p.left, second)), w.Not(w.Exists([]*term{p.other}, p.has(p.other, p.result)))))
	invented := w.Exists([]*term{p.key, p.other}, w.And(p.has(p.other, p.result), w.Not(w.Or(sources...))))
	proper := w.And(w.Not(p.repeats(first)), w.Not(p.repeats(second)))
	known := p.functions[p.call.Op()]
	var laws []simplify.Property
	for _, denied := range []*term{w.Not(w.Equal(p.call, p.result)), p.repeats(p.result), invented, lost} {
		guess := conjecture{vars: p.call.Args(), goal: w.Not(w.And(proper, denied)), measure: p.measureAt(w, p.call.Op(), p.call.Args())}
		facts := p.byRecursion(w, []conjecture{guess}, 5*guessSteps)
		if facts == nil {
			return false
		}
		laws = append(laws, simplify.Property{Args: p.call.Args(), Vars: p.call.Args(), Fact: facts[0]})
	}
	known.Laws, known.Described = laws, true
	return true
}
