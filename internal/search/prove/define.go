package prove

import (
	"context"
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
	"reprove/internal/search/solve"
)

// A definition is what has been shown of the functions of one cycle, or of one that is not recursive.
type definition struct {
	functions map[*checker.Op]*simplify.Function
	measures  map[*checker.Op]*term // each is a Lambda that gives a tuple; they are missing if termination is assumed
}

// The steps that one lemma about a function may take. Most take a few thousand.
const (
	lemmaSteps = 150_000
	guessSteps = 60_000
)

// Function returns what can be shown of an operator with equations.
func (p *Prover) Function(asker *simplify.Simplifier, f *checker.Op) *simplify.Function {
	return p.definition(asker.Context(), f).functions[f]
}

func (p *Prover) definition(ctx context.Context, f *checker.Op) *definition {
	group := f.Cycle()
	if len(group) == 0 {
		group = []*checker.Op{f}
	}
	blank := func(isOpaque bool) *definition {
		d := &definition{map[*checker.Op]*simplify.Function{}, map[*checker.Op]*term{}}
		for _, g := range group {
			d.functions[g] = &simplify.Function{Opaque: isOpaque}
		}
		return d
	}
	known := p.definitions.get(ctx, group[0], func(ctx context.Context) *definition {
		d := &definer{Prover: p, definition: blank(false), ctx: ctx, group: group}
		d.define()
		return d.definition
	})
	if known == nil {
		return blank(true)
	}
	return known
}

// A definer studies the functions of one cycle. It is their library meanwhile, with what it has shown so far.
type definer struct {
	*Prover
	*definition
	ctx   context.Context
	group []*checker.Op
}

func (d *definer) Function(asker *simplify.Simplifier, f *checker.Op) *simplify.Function {
	if known := d.functions[f]; known != nil {
		return known
	}
	return d.Prover.Function(asker, f)
}

// worker returns one that knows all that has been shown so far.
func (d *definer) worker() *worker { return d.newWorkerWith(d.ctx, d) }

func (d *definer) define() {
	f := d.group[0]
	switch {
	case f.IsCollection() || f.Collapses:
	case len(f.Cycle()) == 0:
		d.defineDirectly(f)
	default:
		d.showTermination()
		if !slices.ContainsFunc(d.group, (*checker.Op).HasMemberships) {
			d.showTypes()
		}
		if len(d.group) == 1 && d.measures[f] != nil {
			d.recognize(f)
			d.fuse(f)
		}
	}
	for _, g := range d.group {
		d.showAssociative(g)
		d.noteHistories(g)
	}
}

// declarations returns the sorted declarations of f, with those on larger arguments first.
func (p *Prover) declarations(f *checker.Op) []checker.Decl {
	decls := slices.Clone(f.Decls[:max(len(f.Decls)-1, 0)])
	below := func(a, b checker.Decl) bool { return slices.EqualFunc(a.Args, b.Args, p.Leq) }
	var ordered []checker.Decl
	for len(decls) > 0 {
		at := slices.IndexFunc(decls, func(a checker.Decl) bool {
			return !slices.ContainsFunc(decls, func(b checker.Decl) bool { return below(a, b) && !below(b, a) })
		})
		ordered, decls = append(ordered, decls[at]), slices.Delete(decls, at, at+1)
	}
	return ordered
}

// domain returns the values that a declaration takes, or nil if there may be none.
// A function that is declared on kinds is studied on their widest sorts.
func (p *Prover) domain(d checker.Decl) []checker.Type {
	types := make([]checker.Type, len(d.Args))
	for i, id := range d.Args {
		if sort := p.Sort(id); sort != nil && sort.IsKind() && len(sort.Kind.Sorts) > 1 {
			id = p.SortID(sort.Kind.Sorts[1])
		}
		types[i] = p.Canonical(checker.Type{Sort: id, Value: true})
		if !p.IsInhabited(types[i]) {
			return nil
		}
	}
	return types
}

// widestDomain returns that of the first of f's declarations.
func (p *Prover) widestDomain(f *checker.Op) []checker.Type {
	if decls := p.declarations(f); len(decls) > 0 {
		return p.domain(decls[0])
	}
	return nil
}

// resultTypes returns the types that a call may have, from the declared one up to all values of its kind.
func (p *Prover) resultTypes(d checker.Decl) (types []checker.Type) {
	declared := p.Sort(d.Result)
	for _, sort := range slices.Backward(declared.Kind.Sorts) {
		isWidest := len(declared.Kind.Sorts) > 1 && sort == declared.Kind.Sorts[1]
		if typ := p.ValuesOf(sort); (declared.Leq(sort) || declared.IsKind() && isWidest) && p.IsInhabited(typ) {
			types = appendNew(types, typ)
		}
	}
	return types
}

// showTypes shows that the calls of the group's functions give values, and of which sorts.
func (d *definer) showTypes() {
	if d.IsLoose() {
		return
	}
	decls := make([]checker.Decl, len(d.group))
	for i, f := range d.group {
		all := d.declarations(f)
		if len(all) == 0 || d.domain(all[0]) == nil || f.Builtin != "" {
			return
		}
		decls[i] = all[0]
	}
	d.showType(d.group, decls)
	for _, f := range d.group {
		for _, decl := range d.declarations(f)[1:] {
			if d.domain(decl) != nil {
				d.showType([]*checker.Op{f}, []checker.Decl{decl})
			}
		}
	}
	if f := d.group[0]; len(f.Cycle()) == 1 && d.functions[f].Typings == nil {
		d.showTypeWithoutZero(f, decls[0])
	}
}

// showTypeWithoutZero is for a function on natural numbers that is stuck only where one of them is 0, since it counts
// down to 1 or divides by that.
func (d *definer) showTypeWithoutZero(f *checker.Op, decl checker.Decl) {
	for i, typ := range d.domain(decl) {
		if d.Only(typ) == checker.Naturals {
			narrow := checker.Decl{Args: slices.Clone(decl.Args), Result: decl.Result}
			if narrow.Args[i] = d.SortID(d.System.Module.Int(1).Sort()); d.showTypeAt([]*checker.Op{f}, []checker.Decl{narrow}, 0) {
				return
			}
		}
	}
}

// showType tries the declared sorts first. If they are too small, it looks for those that the equations really give.
func (d *definer) showType(ops []*checker.Op, decls []checker.Decl) {
	const widest = 1 << 10
	if d.showTypeAt(ops, decls, 0) {
		return
	}
	levels := len(d.resultTypes(decls[0]))
	if levels <= 1 || len(d.functions[ops[0]].Typings) > 0 && d.coversAlready(ops[0], decls[0]) {
		return
	}
	before := slices.Clone(d.functions[ops[0]].Typings)
	if !d.showTypeAt(ops, decls, widest) {
		return
	}
	for level := 1; level < levels-1; level++ {
		if len(ops) == 1 {
			found := d.functions[ops[0]].Typings
			d.functions[ops[0]].Typings = before
			if d.showTypeAt(ops, decls, level) {
				return
			}
			d.functions[ops[0]].Typings = found
		}
	}
}

func (d *definer) coversAlready(f *checker.Op, decl checker.Decl) bool {
	return slices.ContainsFunc(d.functions[f].Typings, func(p simplify.Property) bool {
		return slices.EqualFunc(d.domain(decl), p.Vars, func(typ checker.Type, v *term) bool { return d.Fits(typ, v.Type()) })
	})
}

func (d *definer) showTypeAt(ops []*checker.Op, decls []checker.Decl, level int) bool {
	w := d.worker()
	var conjectures []conjecture
	for i, f := range ops {
		vars, results := w.parameters(d.domain(decls[i])...), d.resultTypes(decls[i])
		if len(results) == 0 {
			return false
		}
		goal := w.Is(results[min(level, len(results)-1)], w.Call(f, vars...))
		if goal.Form() != checker.Is || len(d.functions[f].Typings) > 0 && d.coversAlready(f, decls[i]) {
			return false // a second type for one call would make two terms of it
		}
		conjectures = append(conjectures, conjecture{vars: vars, goal: goal, measure: d.measureAt(w, f, vars)})
	}
	if len(ops) == 1 {
		conjectures[0].along = w.cutAnywhere(w.Call(ops[0], conjectures[0].vars...))
	}
	facts := d.byRecursion(w, conjectures, lemmaSteps)
	for i, shown := range facts {
		known := d.functions[ops[i]]
		vars := conjectures[i].vars
		known.Typings = append(slices.Clip(known.Typings), simplify.Property{Args: vars, Vars: vars, Fact: shown})
	}
	return facts != nil
}

// cutAnywhere returns the traversal of a multiset that an equation of a call cuts into two parts of any size, or nil.
func (w *worker) cutAnywhere(call *term) *traversal {
	for _, c := range w.RecursiveCalls(call.Op()) {
		for at, pattern := range c.From {
			join := simplify.JoinOf(pattern)
			isElement := func(part *term) bool { return w.IsElement(join, part) }
			if join != nil && join.Comm && !join.Merges() && at < len(call.Args()) && !slices.ContainsFunc(pattern.Args(), isElement) {
				return &traversal{call, at, join}
			}
		}
	}
	return nil
}

// measureAt returns the measure by which f terminates, at some arguments.
func (d *definer) measureAt(w *worker, f *checker.Op, args []*term) []*term {
	if lambda := d.measures[f]; lambda != nil {
		return w.Apply(lambda, args...).Args()
	}
	return nil
}

// byRecursion proves conjectures about the group's functions by induction along their calls.
// It returns the goals as clauses, or nil.
func (d *definer) byRecursion(w *worker, conjectures []conjecture, steps int64) (facts []*fact) {
	if len(conjectures[0].measure) == 0 {
		for _, c := range conjectures {
			shown := w.show(c.goal, attempt{steps: steps})
			if shown == nil {
				return nil
			}
			facts = append(facts, shown)
		}
		return facts
	}
	alongCalls := func(solver *solve.Solver) { solver.AlongCalls = true }
	for i, denial := range w.induct(conjectures, attempt{steps: steps, prepare: alongCalls}) {
		c := conjectures[i]
		facts = append(facts, w.open(denial, c.vars, w.Not(c.goal)))
	}
	return facts
}

// defineDirectly looks for one term that a function without recursion equals on all values.
func (d *definer) defineDirectly(f *checker.Op) {
	known := d.functions[f]
	domain := d.widestDomain(f)
	if domain == nil || !f.IsDefined() || f.Builtin != "" {
		return
	}
	w := d.worker()
	vars := w.parameters(domain...)
	call := w.Call(f, vars...)
	var body *term
	var proof *fact
	if w.Try(lemmaSteps*20, func() { body, proof = w.normal(call) }) != nil || proof == nil && !d.IsLoose() {
		known.Opaque = proof == nil
		d.showTypes()
		return
	}
	if !hasGaps(body, f) {
		known.Closed = []simplify.Property{{Args: vars, Vars: vars, Fact: proof}}
		return
	}
	known.Opaque = true
	w = d.worker()
	vars, call = w.parameters(domain...), w.Import(call)
	tree := w.resultTree(call)
	for _, guess := range appendNew(nil, w.coveredTree(call), tree) {
		if guess != nil && !f.Constructor && d.tryClosed(w, conjecture{vars: vars, goal: w.Equal(call, guess)}, call, guess) {
			known.Opaque = false
			return
		}
	}
	d.showTypes()
	known.Opaque = len(known.Typings) > 0 || hasMarked(body, f)
}

// tryClosed tries to show the conjecture that a call equals a term, and makes that its closed form.
func (d *definer) tryClosed(w *worker, c conjecture, call, closed *term) bool {
	facts := d.byRecursion(w, []conjecture{c}, guessSteps)
	if facts == nil {
		return false
	}
	d.addClosed(w, call, closed, c.vars, facts[0])
	return true
}

// addClosed makes a term the closed form of a call, from the fact that they are equal for all values of some variables.
func (d *definer) addClosed(w *worker, call, closed *term, vars []*term, equal *fact) {
	known := d.functions[call.Op()]
	equation := w.Derive(checker.Orient, []*term{call, closed}, equal)
	known.Closed = append(known.Closed, simplify.Property{Args: call.Args(), Vars: vars, Fact: equation})
}

func anyPart(t *term, test func(*term) bool) bool {
	seen := map[*term]bool{}
	var visit func(*term) bool
	visit = func(t *term) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		return test(t) || slices.ContainsFunc(t.Args(), visit)
	}
	return visit(t)
}

// hasGaps reports whether the expansion of a call of f leaves some case stuck or undecided.
func hasGaps(body *term, f *checker.Op) bool {
	return anyPart(body, func(t *term) bool { return t.Op() == f && (t.Form() == checker.Construct || t.Form() == checker.Call) })
}

func hasMarked(body *term, f *checker.Op) bool {
	return anyPart(body, func(t *term) bool { return t.Op() == f && t.Form() == checker.Call })
}

// showAssociative lets calls of an assoc function on more than two arguments be taken two at a time.
func (d *definer) showAssociative(f *checker.Op) {
	domain := d.widestDomain(f)
	if !f.Assoc || f.Constructor || f.Builtin != "" || !f.IsDefined() || domain == nil || domain[0] != domain[1] {
		return
	}
	w := d.worker()
	v := w.parameters(domain[0])
	var laws *term
	if checker.Guarded(func() { laws = w.Associativity(f, domain[0]) }) != nil {
		return
	}
	var premises []*fact
	var lemmas []*lemma
	for _, law := range slices.Backward(laws.Args()) {
		shown := w.showByAnyInduction(law, lemmas, guessSteps)
		if shown == nil {
			shown = w.By(checker.Assume, law, w.Literal(checker.Strings, "confluence of the equations of "+f.Name))
		}
		premises, lemmas = append(premises, shown), append(lemmas, &lemma{shown})
	}
	d.functions[f].Associative = &simplify.Property{Vars: v, Fact: w.resolve([]*term{laws}, append(premises, w.whole(laws))...)}
}
