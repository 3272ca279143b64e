package solve

import (
	"math/bits"
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// firstBound is the number of the first variable with which Lambdas are opened here.
const firstBound = 1 << 19

// A quantifier is a Lambda that has been opened, with the ways to find values for its variables.
type quantifier struct {
	vars      []*term
	first     int // the place of its first variable in an environment
	body      *term
	conjuncts []conjunct
	sources   []sources // by variable
	mentions  []mention
	isFlat    bool // its body only asks for elements and compares their fields
}

type conjunct struct {
	formula *term
	needs   uint64 // a bit for each variable
}

// sources say where the values of a variable that matter are found.
type sources struct {
	triggers    []trigger
	paths       []path  // places in the elements of collections
	terms       []*term // what it is compared with
	collections []*checker.Op
}

// A trigger is a call that holds a variable, and is matched against the calls in the model.
type trigger struct {
	*term
	penalty int // where its instances are less likely to help than those of others
}

// A path leads from an element of a collection down to one of its parts.
type path struct {
	collection *checker.Op
	steps      []checker.Head // each is the Select of a step
}

// maxVariables is what fits the masks.
const maxVariables = 64

func (w *Workspace) quantifierOf(lambda *term) *quantifier {
	if q := w.quantifiers[lambda]; q != nil {
		return q
	}
	q := &quantifier{}
	for _, outer := range lambda.Variables(nil) {
		if isBound(outer) {
			q.first = max(q.first, slot(outer)+1)
		}
	}
	for i, typ := range lambda.Binds() {
		q.vars = append(q.vars, w.Var(firstBound+q.first+i, typ))
	}
	q.body = w.Open(lambda, q.vars...)
	w.quantifiers[lambda] = q
	if !q.body.IsOnly(checker.Booleans) || len(q.vars) > maxVariables {
		return q
	}
	for _, formula := range q.body.Conjuncts() {
		q.conjuncts = append(q.conjuncts, conjunct{formula, q.mask(formula)})
	}
	q.isFlat = q.conjuncts != nil && isFlat(q.body)
	// Cheap tests come first.
	slices.SortStableFunc(q.conjuncts, func(a, b conjunct) int { return w.Extent(a.formula)/24 - w.Extent(b.formula)/24 })
	return q
}

func isFlat(t *term) bool {
	switch t.Form() {
	case checker.Exists, checker.Call, checker.Fold, checker.At, checker.Sum:
		return false
	case checker.Not:
		if t.Arg(0).Form() == checker.Has && t.Arg(0).Head().N == 1 && t.Arg(0).Arg(0).IsRigid() {
			return false // an instance would ask for that element
		}
	}
	return t.Form() == checker.Witness || !slices.ContainsFunc(t.Args(), func(arg *term) bool { return !isFlat(arg) })
}

func isBound(t *term) bool {
	return t.Form() == checker.Variable && t.Head().N >= firstBound && t.Head().N < firstBound+1<<16
}

func slot(v *term) int { return int(v.Head().N) - firstBound }

func (q *quantifier) mask(t *term) (mask uint64) {
	for i, v := range q.vars {
		if t.Mentions(v) {
			mask |= 1 << i
		}
	}
	return mask
}

// sourcesOf looks at all places where variable i occurs.
func (w *Workspace) sourcesOf(q *quantifier, i int) *sources {
	if q.sources == nil {
		q.sources = make([]sources, len(q.vars))
		for j, v := range q.vars {
			finder := sourceFinder{Workspace: w, own: q.vars, found: &q.sources[j], linked: []*term{v}}
			for known := 0; known < len(finder.linked) && known < 4; {
				known = len(finder.linked)
				finder.seen = map[*term]bool{}
				finder.visit(q.body, nil, nil)
			}
			if largest := w.largestSet(q, v); largest != nil {
				q.sources[j].terms = append(q.sources[j].terms, largest)
			}
		}
		w.rankTriggers(q)
	}
	return &q.sources[i]
}

// A sourceFinder collects the sources of one variable, and of the inner variables that it is compared with.
type sourceFinder struct {
	*Workspace
	own    []*term
	found  *sources
	linked []*term
	seen   map[*term]bool
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// visit looks at a term in the scope of some inner variables. The last of those may range over a collection.
func (f *sourceFinder) visit(t *term, inner []*term, over *checker.Op) {
	if f.seen[t] || !t.Mentions(f.linked...) {
		return
	}
	f.seen[t] = true
	switch t.Form() {
	case checker.Exists:
		q := f.quantifierOf(t.Arg(0))
		f.visit(q.body, slices.Concat(q.vars, inner), over)
		return
	case checker.Has:
		f.inElement(t.Arg(0), path{collection: t.Op()})
		f.asCollection(t.Arg(1), t.Op())
	case checker.Fold:
		f.asCollection(t.Source(), t.Op())
		f.asTrigger(t)
		if params := t.Args()[1 : len(t.Args())-1]; f.Tuple(params...).Mentions(f.linked...) {
			x := f.Var(firstBound+1<<15+len(inner), f.ElementOf(t.Op(), t.Source()))
			f.visit(f.Normal(f.Weigh(t, x)), append(slices.Clip(inner), x), t.Op())
		}
	case checker.Equal:
		f.compared(t.Arg(0), t.Arg(1), inner, over)
		f.compared(t.Arg(1), t.Arg(0), inner, over)
		if t.Arg(0).IsOnly(checker.Rationals) && t.Arg(1).IsOnly(checker.Rationals) {
			f.bounded(f.Sub(t.Arg(0), t.Arg(1)), inner, over, 0)
		}
	case checker.NonNegative:
		f.bounded(t.Arg(0), inner, over, 0)
		f.bounded(t.Arg(0), inner, over, 1)
	case checker.Call, checker.At, checker.Reach:
		f.asTrigger(t)
	case checker.Size, checker.Select, checker.Floor, checker.Product:
		if len(f.found.triggers) == 0 && t.Form() != checker.Size {
			defer func() {
				if len(f.found.triggers) == 0 {
					f.asTrigger(t)
				}
			}()
		}
	}
	for _, arg := range t.Args() {
		if arg.Form() != checker.Lambda {
			f.visit(arg, inner, over)
		}
	}
}

func (f *sourceFinder) asTrigger(t *term) {
	isJoin := t.Form() == checker.Call && t.Op().IsCollection()
	if t.Mentions(f.linked[0]) && !isJoin && len(operands(t)) > 0 {
		f.found.triggers = appendNew(f.found.triggers, trigger{term: t})
	}
}

func (f *sourceFinder) asCollection(t *term, op *checker.Op) {
	if t == f.linked[0] {
		f.found.collections = appendNew(f.found.collections, op)
	}
}

func (f *sourceFinder) addPath(p path) {
	if !slices.ContainsFunc(f.found.paths, p.equal) {
		f.found.paths = append(f.found.paths, p)
	}
}

func (p path) equal(other path) bool {
	return p.collection == other.collection && slices.Equal(p.steps, other.steps)
}

// A mention is a term that a quantifier asks for at the end of a path, or compares with what is there.
type mention struct {
	path
	term *term
}

func (w *Workspace) mentionsOf(q *quantifier) []mention {
	if q.mentions != nil {
		return q.mentions
	}
	q.mentions = []mention{}
	note := func(p path, t *term) {
		if !slices.ContainsFunc(t.Variables(nil), isBound) {
			q.mentions = append(q.mentions, mention{p, t})
		}
	}
	for i := range q.vars {
		sources := w.sourcesOf(q, i)
		for _, p := range sources.paths {
			for _, t := range sources.terms {
				note(p, t)
			}
		}
	}
	var inElement func(*term, path)
	inElement = func(t *term, p path) {
		note(p, t)
		for i := 0; t.IsRigid() && i < len(t.Args()); i++ {
			step := checker.Head{Form: checker.Select, Op: t.Op().ID, N: int32(i)}
			inElement(t.Arg(i), path{p.collection, append(slices.Clip(p.steps), step)})
		}
	}
	var visit func(*term)
	visit = func(t *term) {
		switch t.Form() {
		case checker.Has:
			inElement(t.Arg(0), path{collection: t.Op()})
		case checker.Exists:
			q.mentions = append(q.mentions, w.mentionsOf(w.quantifierOf(t.Arg(0)))...)
		case checker.Not, checker.And:
			for _, arg := range t.Args() {
				visit(arg)
			}
		}
	}
	visit(q.body)
	return q.mentions
}

func (f *sourceFinder) inElement(pattern *term, p path) {
	if slices.Contains(f.linked, pattern) {
		f.addPath(p)
	}
	if pattern.IsRigid() {
		for i, arg := range pattern.Args() {
			step := checker.Head{Form: checker.Select, Op: pattern.Op().ID, N: int32(i)}
			f.inElement(arg, path{p.collection, append(slices.Clip(p.steps), step)})
		}
	}
}

// compared notes that a pattern is compared with a term.
func (f *sourceFinder) compared(pattern, other *term, inner []*term, over *checker.Op) {
	var steps []checker.Head
	base := other
	for ; base.Form() == checker.Select; base = base.Arg(0) {
		steps = slices.Insert(steps, 0, checker.Head{Form: checker.Select, Op: base.Op().ID, N: base.Head().N})
	}
	switch {
	case over != nil && base == inner[len(inner)-1]:
		f.inElement(pattern, path{over, steps})
	case pattern.IsRigid():
		for i, arg := range pattern.Args() {
			if arg.Mentions(f.linked...) && !other.IsRigid() {
				f.compared(arg, f.Select(pattern.Op(), i, other), inner, over)
			}
		}
	case simplify.JoinOf(pattern) != nil && pattern.Op().Comm:
		if at := slices.Index(pattern.Args(), f.linked[0]); at >= 0 && !other.Mentions(inner...) {
			join := pattern.Op()
			others := f.Construct(join, slices.Delete(slices.Clone(pattern.Args()), at, at+1)...)
			f.asCollection(f.linked[0], join)
			f.found.terms = append(f.found.terms, f.Minus(join, other, others), f.Empty(join))
		}
	case !slices.Contains(f.linked, pattern):

	case slices.Contains(inner, other) || slices.Contains(f.own, other):
		f.linked = appendNew(f.linked, other)
		fallthrough
	default:
		if !other.Mentions(inner...) && !other.Mentions(f.linked[0]) {
			f.found.terms = appendNew(f.found.terms, other)
		}
	}
}

// bounded notes the value at which a sum comes to minus an offset.
func (f *sourceFinder) bounded(sum *term, inner []*term, over *checker.Op, offset int) {
	l := f.LinearOf(sum)
	for _, m := range l.Terms {
		v := m.Monomial
		if v.Form() == checker.Cast {
			v = v.Arg(0)
		}
		if !slices.Contains(f.linked, v) {
			continue
		}
		rest := l.Plus(checker.Int(1), checker.Linear{Constant: checker.Int(offset)})
		value := f.SumOf(f.LinearOf(m.Monomial).Plus(checker.Int(-1).Div(m.Factor), rest))
		if m.Monomial.IsOnly(checker.Integers) {
			value = f.Floor(value)
		}
		f.compared(v, value, inner, over)
	}
}

// rankTriggers puts a penalty on a trigger that its own instances would match again without end, as x + y does
// beside x + s y, and on one that leaves variables open where another does not.
func (w *Workspace) rankTriggers(q *quantifier) {
	var all []*term
	for _, sources := range q.sources {
		for _, t := range sources.triggers {
			all = appendNew(all, t.term)
		}
	}
	loops := func(t *term) bool {
		return slices.ContainsFunc(all, func(other *term) bool {
			return other.Weight() > t.Weight() && generalizes(q.vars, t, other, map[*term]*term{})
		})
	}
	covers := func(t *term) bool { return bits.OnesCount64(q.mask(t)) == len(q.vars) }
	// An equation is best used from its larger side.
	isOutgrown := func(t *term) bool {
		holds := func(other *term) bool { return nesting(other, []*term{t}) > 0 }
		return !slices.ContainsFunc(all, func(other *term) bool { return other != t && holds(other) }) &&
			slices.ContainsFunc(all, func(other *term) bool { return covers(other) && nesting(other, all) > nesting(t, all) })
	}
	anyGood := slices.ContainsFunc(all, func(t *term) bool { return covers(t) && !loops(t) })
	for _, sources := range q.sources {
		for i, t := range sources.triggers {
			switch {
			case loops(t.term):
				sources.triggers[i].penalty = 3
			case anyGood && !covers(t.term), isOutgrown(t.term):

				sources.triggers[i].penalty = 2
			}
		}
		slices.SortStableFunc(sources.triggers, func(a, b trigger) int { return a.penalty - b.penalty })
	}
}

// generalizes reports whether some values of the variables make a pattern into a term.
func generalizes(vars []*term, pattern, t *term, values map[*term]*term) bool {
	if slices.Contains(vars, pattern) {
		if values[pattern] == nil {
			values[pattern] = t
		}
		return values[pattern] == t
	}
	if len(pattern.Args()) == 0 {
		return pattern == t
	}
	matches := func(p, arg *term) bool { return generalizes(vars, p, arg, values) }
	return pattern.Head() == t.Head() && slices.EqualFunc(pattern.Args(), t.Args(), matches)
}

// nesting returns how many of some terms lie within each other in t.
func nesting(t *term, terms []*term) (depth int) {
	for _, arg := range t.Args() {
		depth = max(depth, nesting(arg, terms))
	}
	if slices.Contains(terms, t) {
		depth++
	}
	return depth
}

// largestSet returns the set of all elements that a variable may have, where a quantifier asks for a part of some set
// whose elements each meet some conditions. If any such part is large enough, as a quorum must be, then that one is.
func (w *Workspace) largestSet(q *quantifier, v *term) *term {
	var f *checker.Op
	var universe, x *term
	var conditions []*term
	for _, c := range q.body.Conjuncts() {
		atom, positive := c.Atom()
		if positive || atom.Form() != checker.Exists || len(atom.Arg(0).Binds()) != 1 {
			continue
		}
		y := w.Var(firstBound+1<<15, atom.Arg(0).Binds()[0])
		parts := w.Open(atom.Arg(0), y).Conjuncts()
		at := slices.IndexFunc(parts, func(p *term) bool { return p.Form() == checker.Has && p.Arg(0) == y && p.Arg(1) == v })
		if at < 0 || x != nil && x != y {
			continue
		}
		condition := w.Not(w.And(slices.Delete(slices.Clone(parts), at, at+1)...))
		switch f, x = parts[at].Op(), y; {
		case condition.Mentions(v):
		case universe == nil && condition.Form() == checker.Has && condition.Arg(0) == y:
			universe = condition.Arg(1)
		default:
			conditions = append(conditions, condition)
		}
	}
	if universe == nil || !f.Merges() {
		return nil
	}
	return w.NewFold(checker.Head{Form: checker.Fold, Op: f.ID, Into: f.ID, N: 1}, x, w.If(w.And(conditions...), x, w.Empty(f)), universe)
}
