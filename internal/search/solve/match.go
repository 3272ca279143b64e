package solve

import (
	"math/bits"
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// A binding is the value of a variable, and where that comes from.
type binding struct {
	value *Value
	node  *node
	term  *term // if it is not that of the node, or of the value
}

func (m *Model) bindingOf(t *term) *binding {
	if !isBound(t) || slot(t) >= len(m.env) {
		return nil
	}
	return &m.env[slot(t)]
}

func (m *Model) termOfBinding(b binding) *term {
	switch {
	case b.term != nil:
		return b.term
	case b.node != nil:
		return b.node.term
	}
	return m.termOf(b.value)
}

func (b binding) generation() int {
	switch {
	case b.node != nil:
		return b.node.generation
	case b.value != nil && b.value.node != nil:
		return b.value.node.generation
	}
	return 0
}

// save clears the places of a quantifier's variables, and returns what they held.
func (m *Model) save(q *quantifier) []binding {
	if missing := q.first + len(q.vars) - len(m.env); missing > 0 {
		m.env = append(m.env, make([]binding, missing)...)
	}
	places := m.env[q.first : q.first+len(q.vars)]
	var saved []binding
	if slices.ContainsFunc(places, func(b binding) bool { return b != binding{} }) {
		saved = slices.Clone(places)
	}
	clear(places)
	return saved
}

func (m *Model) restore(q *quantifier, saved []binding) {
	clear(m.env[q.first : q.first+len(q.vars)])
	copy(m.env[q.first:], saved)
}

// A matcher looks for the values of a quantifier's variables that may meet its body.
type matcher struct {
	*Model
	q       *quantifier
	bound   uint64
	before  uint64 // the variables that had values before the present guess
	guesses int    // how many separate choices were made that no membership guided
	penalty int    // for the choices that were likely to be idle
	newest  int    // the latest generation of the nodes that triggers have matched
	limit   int    // on the sum of these two
	unsure  int    // how many conjuncts may be true or not
	found   func() bool
}

// each calls found for each solution, until that returns false.
func (m *Model) each(q *quantifier, limit int, found func(*matcher) bool) {
	if q.conjuncts == nil {
		return
	}
	defer m.restore(q, m.save(q))
	x := &matcher{Model: m, q: q, limit: limit}
	x.found = func() bool { return found(x) }
	if values := m.preferred[q]; values != nil {
		for i, t := range values {
			m.env[q.first+i] = binding{value: m.Value(t), node: m.activeNode(t), term: t}
		}
		x.bound = 1<<len(values) - 1
		if !x.extend(0) {
			return
		}
		x.bound = 0
		clear(m.env[q.first : q.first+len(values)])
	}
	x.extend(0)

}

func (m *Model) satisfiable(q *quantifier) truth {
	if len(q.vars) == 1 && m.isNodeSet(q, 0) {
		m.askedSets++
		return maybe
	}
	result := no
	m.each(q, m.MaxCost, func(x *matcher) bool {
		result = maybe
		if x.unsure == 0 {
			result = yes
		}
		return result != yes
	})
	return result
}

// extend tests the conjuncts that the variables in fresh have completed, or at first all, and goes on to the next one.
// It reports whether the search is to go on.
func (x *matcher) extend(fresh uint64) bool {
	x.Spend(1)
	unsure, newest, asked := x.unsure, x.newest, x.askedSets
	defer func() { x.unsure, x.newest = unsure, newest }()
	for _, c := range x.q.conjuncts {
		if c.needs&^x.bound != 0 || fresh != 0 && c.needs&fresh == 0 {
			continue
		}
		switch x.truthOf(c.formula) {
		case no:
			return true
		case maybe:
			x.unsure++
		}
	}
	if x.askedSets > asked {
		x.newest = max(x.newest, x.costOfSet())
	}
	if bits.OnesCount64(x.bound) == len(x.q.vars) {
		return x.found()
	}
	before := x.bound
	next := func() bool { return x.bound == before || x.extend(x.bound&^before) }
	if c := x.guard(); c != nil {
		return x.matchMembers(c, next)
	}
	x.guesses++
	defer func() { x.guesses-- }()
	return x.guess(x.nextVariable(), next)
}

func (x *matcher) isFree(t *term) bool {
	if !isBound(t) {
		return false
	}
	at := slot(t) - x.q.first
	return 0 <= at && at < len(x.q.vars) && x.q.vars[at] == t && x.bound&(1<<at) == 0
}

// isOpen reports whether a term has a variable with no value yet, which may be one of an inner quantifier.
func (x *matcher) isOpen(t *term) bool {
	if len(t.Args()) == 0 {
		return x.isFree(t) || isBound(t) && slot(t) >= x.q.first+len(x.q.vars)
	}
	return x.nodes[t] == nil && slices.ContainsFunc(t.Args(), x.isOpen)
}

// exposes reports whether matching a pattern would give a value to a variable.
func (x *matcher) exposes(pattern *term) bool {
	if pattern.IsRigid() || pattern.Form() == checker.Sum {
		return slices.ContainsFunc(pattern.Args(), x.exposes)
	}
	return x.isFree(pattern)
}

// guard returns a membership that lists the candidates for some variable.
func (x *matcher) guard() *term {
	for _, c := range x.q.conjuncts {
		if t := c.formula; t.Form() == checker.Has && c.needs&^x.bound != 0 && x.exposes(t.Arg(0)) && !x.isOpen(t.Arg(1)) {
			if x.Value(t.Arg(1)) != nil || x.isUntouched(t.Arg(1)) || t.Arg(1).Form() == checker.Cast {
				return t
			}
		}
	}
	return nil
}

const reordering = 3

func (x *matcher) matchMembers(has *term, next func() bool) bool {
	collection := x.Value(has.Arg(1))
	if collection == nil {
		x.offerCast(has.Arg(1))
		return true
	}
	if has.Arg(1).Form() == checker.Minus && x.activeNode(x.instance(has.Arg(1))) == nil {
		// Alike elements can be taken in any order, and the one that the search has taken is the one that helps.
		if x.penalty+x.newest+reordering > x.limit {
			return true
		}
		x.unsure, x.penalty = x.unsure+1, x.penalty+reordering
		defer func() { x.unsure, x.penalty = x.unsure-1, x.penalty-reordering }()
	}
	for _, item := range x.Members(has.Op(), collection) {
		if !x.match(has.Arg(0), binding{value: item.Value, node: item.node}, next) {
			return false
		}
	}
	return true
}

// offerCast brings in a call that only a quantifier speaks of, and whose elements the model does not know.
func (m *Model) offerCast(t *term) {
	if t.Form() == checker.Cast && t.Arg(0).Form() == checker.Call && !slices.ContainsFunc(t.Variables(nil), isBound) {
		m.offer(checker.Describe, t, 2, func() { m.lemma(nil, m.By(checker.Describe, t)) })
	}
}

// nextVariable returns a variable with no value yet, and best one that no membership could give one later.
func (x *matcher) nextVariable() int {
	best := -1
	for i, v := range x.q.vars {
		if x.bound&(1<<i) != 0 {
			continue
		}
		guarded := slices.ContainsFunc(x.q.conjuncts, func(c conjunct) bool {
			return c.formula.Form() == checker.Has && c.formula.Arg(0).Mentions(v)
		})
		if !guarded && len(x.sourcesOf(x.q, i).collections) == 0 {
			return i
		}
		if best < 0 || !guarded {
			best = i
		}
	}
	return best
}

func (x *matcher) bind(v *term, b binding, next func() bool) bool {
	if b.value != nil && x.hasType(b.value, v.Type()) == no {
		return true
	}
	bit := uint64(1) << (slot(v) - x.q.first)
	x.env[slot(v)], x.bound = b, x.bound|bit
	more := next()
	x.env[slot(v)], x.bound = binding{}, x.bound&^bit
	return more
}

// match gives values to the variables of a pattern so that it may have some value, and goes on with each way to do so.
func (x *matcher) match(pattern *term, b binding, next func() bool) bool {
	switch v := b.value; {
	case x.isFree(pattern):
		return x.bind(pattern, b, next)
	case isBound(pattern) && x.isOpen(pattern):
		return next()
	case !x.isOpen(pattern):
		return x.hasValue(pattern, v) == no || x.Value(pattern) == nil && !pattern.IsRigid() && x.guesses > 0 || next()
	case pattern.IsRigid():
		if v.Kind != Constructed || v.Op != pattern.Op() {
			x.inspect(v, pattern.Op())
			return true
		}
		args := x.arguments(b)
		if pattern.Op().Comm && !x.matchAll(pattern.Args(), []binding{args[1], args[0]}, next) {
			return false
		}
		return x.matchAll(pattern.Args(), args, next)
	case pattern.Form() == checker.Sum:
		return x.matchSum(pattern, b, next)
	case pattern.Form() == checker.Cast && pattern.Arg(0).Form() != checker.Call:
		return x.match(pattern.Arg(0), b, next)
	case len(operands(pattern)) == 0 || x.guesses == 0:
		return next()
	}
	return x.matchInClass(pattern, b, next)
}

// arguments returns those of a constructed value, with their nodes if it has one.
func (x *matcher) arguments(b binding) []binding {
	args := make([]binding, len(b.value.Args))
	var definition *node
	if b.node != nil {
		definition = x.info(b.node).definition
	}
	for i, arg := range b.value.Args {
		args[i].value = arg
		if definition != nil && definition.term.IsRigid() && definition.term.Op() == b.value.Op {
			args[i] = x.bindingOfNode(definition.args[i])
		}
	}
	return args
}

func (m *Model) bindingOfNode(n *node) binding { return binding{value: m.valueOf(n), node: n} }

func (x *matcher) matchAll(patterns []*term, subjects []binding, next func() bool) bool {
	for len(patterns) > 0 && !x.isOpen(patterns[0]) && x.guesses == 0 {
		if x.hasValue(patterns[0], subjects[0].value) == no {
			return true
		}
		patterns, subjects = patterns[1:], subjects[1:]
	}
	if len(patterns) == 0 {
		return next()
	}
	return x.match(patterns[0], subjects[0], func() bool { return x.matchAll(patterns[1:], subjects[1:], next) })
}

func (x *matcher) matchNode(pattern *term, n *node, next func() bool) bool {
	if n.generation+x.penalty > x.limit {
		return true
	}
	defer func(before int) { x.newest = before }(x.newest)
	x.newest = max(x.newest, n.generation)
	subjects := make([]binding, len(n.args))
	for i, arg := range n.args {
		subjects[i] = x.bindingOfNode(arg)
	}
	patterns := operands(pattern)
	if f := x.joinedBy(pattern); f != nil && (pattern.Form() == checker.Construct || pattern.Form() == checker.Call) {
		parts := x.smallestParts(f, n, 0)
		return x.matchParts(f, patterns, subjects, next) && (len(parts) == len(subjects) || x.matchParts(f, patterns, parts, next))
	}
	if len(patterns) != len(subjects) {
		return true
	}
	if n.commutes() && !x.matchAll(patterns, []binding{subjects[1], subjects[0]}, next) {
		return false
	}
	return x.matchAll(patterns, subjects, next)
}

// smallestParts returns the parts of a collection, and in place of one that equals a collection, the parts of that.
func (m *Model) smallestParts(f *checker.Op, n *node, depth int) (parts []binding) {
	for _, arg := range n.args {
		members := m.info(arg).members
		at := slices.IndexFunc(members, func(member *node) bool { return simplify.JoinOf(member.term) == f })
		if at < 0 || depth == 3 || sameClass(arg, n) {
			parts = append(parts, m.bindingOfNode(arg))
		} else {
			parts = append(parts, m.smallestParts(f, members[at], depth+1)...)
		}
	}
	return parts
}

// matchInClass matches a call, or a collection, against the terms that have some value.
func (x *matcher) matchInClass(pattern *term, b binding, next func() bool) bool {
	n := b.node
	if n == nil {
		n = b.value.node
	}
	if n == nil {
		return true
	}
	symbol := x.symbolOf(pattern)
	for _, member := range x.info(n).members {
		if member.symbol == symbol && !x.matchNode(pattern, member, next) {
			return false
		}
	}
	return true
}

// matchParts matches the parts of a collection. The first or the last pattern takes all that the others leave.
func (x *matcher) matchParts(f *checker.Op, patterns []*term, subjects []binding, next func() bool) bool {
	together := func(parts []binding) binding {
		if len(parts) == 1 {
			return parts[0]
		}
		var terms []*term
		for _, part := range parts {
			terms = append(terms, x.termOfBinding(part))
		}
		t := x.Call(f, terms...)
		return binding{value: x.Value(t), term: t, node: parts[0].node}
	}
	if len(patterns) == 1 {
		rest := together(subjects)
		return rest.value == nil || x.match(patterns[0], rest, next)
	}
	for i := range len(subjects) {
		first, rest := subjects[i], slices.Delete(slices.Clone(subjects), i, i+1)
		if !f.Comm {
			first, rest = together(subjects[:i+1]), subjects[i+1:]
		}
		if len(rest) < len(patterns)-1 || first.value == nil {
			continue
		}
		if !x.match(patterns[0], first, func() bool { return x.matchParts(f, patterns[1:], rest, next) }) {
			return false
		}
	}
	return true
}

// matchSum solves a sum for its one variable without a value. With several, it gives them the parts of a like sum.
func (x *matcher) matchSum(pattern *term, b binding, next func() bool) bool {
	if b.value.Kind != Numeral {
		return true
	}
	l := x.LinearOf(pattern)
	open := slices.DeleteFunc(slices.Clone(l.Terms), func(m checker.Multiple) bool { return !x.isOpen(m.Monomial) })
	first, subject := open[0], x.termOfBinding(b)
	if len(open) > 1 {
		for _, part := range x.LinearOf(subject).Terms {
			if n := x.activeNode(part.Monomial); n != nil && x.isFree(first.Monomial) {
				if !x.bind(first.Monomial, x.bindingOfNode(n), func() bool { return x.match(pattern, b, next) }) {
					return false
				}
			}
		}
		return true
	}
	rest := x.SumOf(l.Plus(first.Factor.Neg(), x.LinearOf(first.Monomial)))
	known, ok := x.number(rest)
	if !ok || !subject.IsOnly(checker.Rationals) {
		return true
	}
	inverse := checker.Int(1).Div(first.Factor)
	solution := binding{value: x.numeral(b.value.Number.Sub(known).Mul(inverse)), node: b.node}
	solution.term = x.Scale(inverse, x.Sub(subject, x.instance(rest)))
	if !solution.term.IsOnly(checker.Integers) && first.Monomial.IsOnly(checker.Integers) {
		solution.term = x.Floor(solution.term)
	}
	if n := x.activeNode(solution.term); n != nil {
		solution.node = n
	}
	return x.match(first.Monomial, solution, next)
}

// instance puts terms in place of the variables that have values.
func (m *Model) instance(t *term) *term {
	var vars, values []*term
	for _, v := range t.Variables(nil) {
		if b := m.bindingOf(v); b != nil && *b != (binding{}) {
			vars, values = append(vars, v), append(values, m.termOfBinding(*b))
		}
	}
	return m.Replace(t, vars, values)
}

// guess tries the values of a variable that matter: those which make a call that the model has, those which the
// elements of a collection have in its place, and those which it is compared with.
func (x *matcher) guess(i int, next func() bool) bool {
	v, sources := x.q.vars[i], x.sourcesOf(x.q, i)
	if x.isNodeSet(x.q, i) && bits.OnesCount64(x.bound) == len(x.q.vars)-1 {
		return x.guessSet(v)
	}
	var tried []*Value
	whole := func() bool {
		if x.isFree(v) {
			return true
		}
		if value := x.env[slot(v)].value; bits.OnesCount64(x.bound&^(1<<i)) == x.boundBefore(i) {
			if value != nil && slices.Contains(tried, value) {
				return true
			}
			tried = append(tried, value)
		}
		return next()
	}
	before := x.before
	x.before = x.bound
	defer func() { x.before = before }()
	penalty := x.penalty
	defer func() { x.penalty = penalty }()
	if values := x.preferred[x.q]; values != nil {
		if t := values[i]; !x.bind(v, binding{value: x.Value(t), node: x.activeNode(t), term: t}, whole) {
			return false
		}
	}
	for _, trigger := range sources.triggers {
		x.penalty = penalty + trigger.penalty + min(x.guesses-1, 1)
		for _, n := range x.bySymbol[x.symbolOf(trigger.term)] {
			if !x.matchNode(trigger.term, n, whole) {
				return false
			}
		}
	}
	x.penalty = penalty + min(x.guesses-1, 1)
	if len(sources.triggers) > 0 {
		x.penalty += 2
	}
	if x.penalty+x.newest > x.limit || x.AlongCalls && slices.ContainsFunc(sources.triggers, isRecursiveCall) {
		return true
	}
	for _, b := range x.candidates(v, sources) {
		if !x.bind(v, b, whole) {
			return false
		}
	}
	return true
}

func isRecursiveCall(t trigger) bool { return simplify.IsRecursiveCall(t.term) }

func (x *matcher) boundBefore(int) int { return bits.OnesCount64(x.before) }

func (x *matcher) candidates(v *term, sources *sources) (found []binding) {
	for _, p := range sources.paths {
		found = append(found, x.along(p)...)
	}
	for _, t := range sources.terms {
		if !x.isOpen(t) {
			t = x.instance(t)
			found = append(found, binding{value: x.Value(t), node: x.activeNode(t), term: t})
		}
	}
	for _, n := range x.activeNodes {
		if len(sources.collections) > 0 && slices.Contains(sources.collections, x.info(n).collection) && x.info(n).members[0] == n {
			found = append(found, x.bindingOfNode(n))
		}
		if t := n.term; t.Form() == checker.Has && slices.Contains(sources.collections, t.Op()) && x.holds(n) {
			found = append(found, x.bindingOfNode(n.args[0]))
		}
	}
	if len(sources.triggers) == 0 && len(sources.paths) > 0 && len(sources.terms) > 0 && v.IsOnly(checker.Integers) {
		found = append(found, x.namedIntegers()...)
	}
	typ := v.Type()
	constant := func(t *term) { found = append(found, binding{value: x.Value(t), term: t}) }
	if x.MayBe(typ)&checker.Booleans == checker.Booleans && typ.Value {
		constant(x.True)
		constant(x.False)
	}
	if len(sources.triggers) > 0 {
		return found
	}
	for _, f := range x.Constructors(typ) {
		if f.Arity() == 0 && (x.IsFinite(typ) || len(found) == 0) {
			constant(x.Construct(f))
		}
	}
	if x.MayBe(typ)&checker.Zero != 0 && len(sources.paths) == 0 {
		constant(x.Int(0))
	}
	if len(found) == 0 {
		constant(x.Cast(typ, x.Int(0)))
	}
	return found
}

// namedIntegers returns those that the goal names. What is said of all integers in a range is said of them too.
func (m *Model) namedIntegers() (found []binding) {
	for _, n := range m.activeNodes {
		if n.generation == 0 && n.term.Form() == checker.Witness && n.term.IsOnly(checker.Integers) {
			found = append(found, m.bindingOfNode(n))
		}
	}
	return found
}

// along returns the parts at the end of a path, of all terms that are said to be in such a collection, or not to be.
func (m *Model) along(p path) (found []binding) {
	if at := slices.IndexFunc(m.places, func(known place) bool { return known.equal(p) }); at >= 0 {
		return m.places[at].parts
	}
	defer func() { m.places = append(m.places, place{p, found}) }()
	x := matcher{Model: m}
	follow := func(b binding) {
		for _, step := range p.steps {
			if b.value.Kind != Constructed || b.value.Op.ID != step.Op {
				return
			}
			b = x.arguments(b)[step.N]
		}
		if !slices.ContainsFunc(found, func(old binding) bool { return old.value == b.value }) {
			found = append(found, b)
		}
	}
	for _, n := range m.activeNodes {
		switch t := n.term; {
		case t.Op() != p.collection:
		case t.Form() == checker.Has:
			follow(m.bindingOfNode(n.args[0]))
		case t.Form() == checker.At:
			follow(m.bindingOfNode(n))
		case t.Form() == checker.Fold && m.IsMultiplicity(t):
			follow(m.bindingOfNode(n.args[0]))
		}
	}
	for _, l := range m.active {
		if atom := m.variables[l.variable()].atom; l.isNegative() && atom.Form() == checker.Exists {
			for _, named := range m.mentionsOf(m.quantifierOf(atom.Arg(0))) {
				if !named.equal(p) {
					continue
				}

				b := binding{value: m.Value(named.term), node: m.activeNode(named.term), term: named.term}
				isKnown := func(old binding) bool { return old.value == b.value && (b.value != nil || old.term == b.term) }
				if !slices.ContainsFunc(found, isKnown) {
					found = append(found, b)
				}
			}
		}
	}
	return found
}

// A place is a path with the parts that a model has at its end.
type place struct {
	path
	parts []binding
}
