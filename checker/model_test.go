package checker

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// A model gives terms the meaning that docs/logic.md describes, by brute force on ground terms. It asks the checker
// only what a theory says, and which of its operators are collections.
type model struct {
	*Theory
	pool   []*value // small terms, values or not
	domain []*value // over which quantifiers range, beside a few terms of the pool
	sorted map[string]bool
	byType map[Type][]*value
	fuel   int
}

// A value is a ground term modulo axioms: an application, a literal, or an element of an open sort.
type value struct {
	op     *Op
	args   []*value
	class  Literals
	number *big.Rat
	open   SortID
	key    string
}

// undecided ends an evaluation that the model cannot finish.
type undecided struct{}

func (m *model) decides(work func()) (ok bool) {
	defer func() {
		if failure := recover(); failure != nil && failure != (undecided{}) {
			panic(failure)
		}
	}()
	m.fuel = 20_000
	work()
	return true
}

func truth(b bool) *value {
	if b {
		return &value{class: Trues, key: "true"}
	}
	return &value{class: Falses, key: "false"}
}

func rational(q *big.Rat) *value {
	classes := []Literals{NegativeFractions, 0, PositiveFractions}
	if q.IsInt() {
		classes = []Literals{NegativeIntegers, Zero, PositiveIntegers}
	}
	return &value{class: classes[q.Sign()+1], number: q, key: q.RatString()}
}

func integer(n int) *value { return rational(big.NewRat(int64(n), 1)) }

func text(s string) *value {
	if len(s) == 1 {
		return &value{class: Chars, key: `"` + s}
	}
	return &value{class: LongerStrings, key: `"` + s}
}

func keyOf(v *value) string   { return v.key }
func same(a, b *value) bool   { return a.key == b.key }
func (v *value) isTrue() bool { return v.class == Trues }

func floorOf(q *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(q.Num(), q.Denom())) }

func newModel(th *Theory) *model {
	m := &model{Theory: th, sorted: map[string]bool{}, byType: map[Type][]*value{}}
	m.pool = []*value{integer(1), integer(0), integer(2), integer(-1), integer(3), integer(-2), rational(big.NewRat(1, 2)),
		rational(big.NewRat(-7, 3)), truth(true), truth(false), text("a"), text("bc")}
	for id, s := range th.sorts[1:] {
		for i := 0; i < 2 && (s.Open || s.Parameter); i++ {
			m.pool = append(m.pool, &value{open: SortID(id + 1), key: fmt.Sprint(s.Name, i)})
		}
	}
	m.fuel = 1 << 30
	for round := range uint64(8) {
		for _, f := range th.ops[1:] {
			if !f.Unknown && (f.Builtin == "" || f.Constructor) {
				m.grow(f, round)
			}
		}
	}
	return m
}

// grow adds to the pool a term with f on top.
func (m *model) grow(f *Op, round uint64) {
	args := make([]*value, f.Arity())
	for i := range args {
		d := f.Decls[round%uint64(len(f.Decls))]
		fitting := filtered(m.pool, func(v *value) bool { return len(v.key) < 30 && m.hasSort(v, d.Args[i]) })
		if values := filtered(fitting, m.isValue); round%4 != 3 {
			fitting = values
		}
		if len(fitting) == 0 {
			return
		}
		args[i] = fitting[mix(f.hash+round, uint64(i))%uint64(len(fitting))]
	}
	if v := m.construct(f, args...); !slices.ContainsFunc(m.pool, func(old *value) bool { return same(old, v) }) {
		m.pool = append(m.pool, v)
	}
}

func (m *model) ofType(t Type) []*value {
	if m.byType[t] == nil {
		m.byType[t] = filtered(m.pool, func(v *value) bool { return m.hasType(v, t) })
	}
	if len(m.byType[t]) == 0 {
		panic(undecided{})
	}
	return m.byType[t]
}

func (m *model) identity(f *Op) *Op {
	if f.Identity != 0 {
		return m.ops[f.Identity]
	}
	return f.empty
}

// elements reads a term as a collection.
func (m *model) elements(f *Op, v *value) []*value {
	switch {
	case v.op == f && f.Assoc:
		return v.args
	case v.op != nil && v.op == m.identity(f):
		return nil
	}
	return []*value{v}
}

func (m *model) construct(f *Op, args ...*value) *value {
	if f.Assoc || f.Identity != 0 {
		args = slices.Concat(mapped(args, func(arg *value) []*value { return m.elements(f, arg) })...)
		if len(args) == 0 {
			return m.construct(m.identity(f))
		} else if len(args) == 1 {
			return args[0]
		}
	}
	if f.Builtin == successor && args[0].class&Naturals != 0 || f.Builtin == negation && args[0].class == PositiveIntegers {
		return compute(f.Builtin, args)
	}
	if f.Comm {
		args = slices.SortedFunc(slices.Values(args), func(a, b *value) int { return strings.Compare(a.key, b.key) })
	}
	return &value{op: f, args: args, key: "(" + strings.Join(append([]string{f.Name}, mapped(args, keyOf)...), " ") + ")"}
}

// splits returns the ways in which a term is f on two arguments, neither of them an identity.
func (m *model) splits(f *Op, args []*value) (all [][]*value) {
	if len(args) > 6 {
		panic(undecided{})
	}
	for chosen := 1; chosen < 1<<len(args)-1; chosen++ {
		var sides [2][]*value
		for i, arg := range args {
			sides[1-chosen>>i&1] = append(sides[1-chosen>>i&1], arg)
		}
		switch {
		case !f.Comm && chosen&(chosen+1) != 0:
		case f.Assoc:
			all = append(all, []*value{m.construct(f, sides[0]...), m.construct(f, sides[1]...)})
		default:
			all = append(all, []*value{sides[0][0], sides[1][0]})
		}
	}
	return all
}

// groupings returns the lists of arguments on which the top operator gives a term.
func (m *model) groupings(v *value) [][]*value {
	if v.op.Assoc || v.op.Comm {
		return m.splits(v.op, v.args)
	}
	return [][]*value{v.args}
}

func (m *model) hasSort(v *value, s SortID) bool {
	key := fmt.Sprint(s, v.key)
	has, known := m.sorted[key]
	if !known {
		has = m.findSort(v, s)
		m.sorted[key] = has
	}
	return has
}

func (m *model) findSort(v *value, s SortID) bool {
	below := func(sub SortID) bool { return sub == s || slices.Contains(m.sorts[sub].Above, s) }
	for id, part := range m.sorts {
		// The instance fills a parameter with an imported constant too, and a part of a sort with its short terms.
		isImported := part.Parameter && v.op != nil && len(v.op.Decls) > 0 && v.op.Decls[0].Result != 0 && v.args == nil &&
			v.op.Constructor && m.sorts[v.op.Decls[0].Result].Kind == part.Kind && len(v.op.emptyOf) == 0
		if below(SortID(id)) && (isImported || part.Within != 0 && v.key == "1") {
			return true
		}
	}
	switch {
	case s == 0:
		return true
	case v.op == nil:
		return v.class&m.sorts[s].Literals != 0 || v.open != 0 && below(v.open)
	}
	for _, args := range m.groupings(v) {
		for _, d := range v.op.Decls {
			if below(d.Result) && slices.EqualFunc(args, d.Args, m.hasSort) {
				return true
			}
		}
	}
	return slices.ContainsFunc(v.op.memberships, func(mb *statement) bool { return below(mb.Sort) && m.solve(mb, v) != nil })
}

func (m *model) isValue(v *value) bool {
	if v.op == nil {
		return true
	}
	applies := func(eq *statement) bool { return m.solve(eq, v) != nil }
	if v.op.collection {
		return every(v.args, m.isValue) && same(m.merge(v), v)
	}
	return v.op.Constructor && every(v.args, m.isValue) && !slices.ContainsFunc(v.op.equations, applies)
}

func (m *model) hasType(v *value, t Type) bool {
	switch {
	case t.Literals != 0:
		return v.class&t.Literals != 0
	case t.OrEmpty != 0 && v.op == m.ops[t.OrEmpty].empty:
		return true
	case t.Element != 0 && len(m.elements(m.ops[t.Element], v)) != 1:
		return false
	}
	return m.hasSort(v, t.Sort) && (!t.Value || m.isValue(v))
}

// cast gives each type another fixed term, where it can, so that a law which mixes them up is seen.
func (m *model) cast(t Type, v *value) *value {
	if t = m.Canonical(t); v != nil && m.hasType(v, t) {
		return v
	}
	all := m.ofType(t)
	return all[hashText(fmt.Sprint(t))%uint64(len(all))]
}

// bindings give values to variables. They are never changed.
type bindings struct {
	variable *Term
	value    *value
	outer    *bindings
}

func (b *bindings) of(variable *Term) *value {
	for ; b != nil; b = b.outer {
		if b.variable == variable {
			return b.value
		}
	}
	return nil
}

// match returns all matches of a pattern.
func (m *model) match(pattern *Term, v *value, known *bindings) (found []*bindings) {
	f := pattern.Op()
	isKnown := func(variable *Term) bool { return known.of(variable) != nil }
	switch {
	case every(pattern.Variables(nil), isKnown):
		if same(m.eval(pattern, known, nil), v) {
			return []*bindings{known}
		}
		return nil
	case pattern.head.Form == Variable && m.hasType(v, pattern.typ):
		return []*bindings{{pattern, v, known}}
	case pattern.head.Form != Construct:
		return nil
	}
	var groupings [][]*value
	if v.op == f {
		groupings = m.groupings(v)
	}
	if f.Builtin == successor && v.class == PositiveIntegers {
		groupings = append(groupings, []*value{compute("number _-_", []*value{v, integer(1)})})
	}
	if f.Identity != 0 {
		identity := m.construct(m.identity(f))
		groupings = append(groupings, []*value{v, identity}, []*value{identity, v})
	}
	patterns := pattern.args
	if f.Assoc && len(patterns) > 2 {
		patterns = []*Term{patterns[0], pattern.table.Construct(f, patterns[1:]...)}
	}
	for _, args := range groupings {
		partial := []*bindings{known}
		for i, arg := range args {
			partial = slices.Concat(mapped(partial, func(b *bindings) []*bindings { return m.match(patterns[i], arg, b) })...)
		}
		found = append(found, partial...)
	}
	return found
}

// solve returns the matches of a statement that meet its condition.
func (m *model) solve(s *statement, v *value) []*bindings {
	found := m.match(s.left, v, nil)
	for _, cond := range s.cond {
		found = slices.Concat(mapped(found, func(b *bindings) []*bindings {
			isNew := func(variable *Term) bool { return b.of(variable) == nil }
			for i, side := range cond.args {
				if cond.head.Form == Equal && slices.ContainsFunc(side.Variables(nil), isNew) {
					return m.match(side, m.eval(cond.args[1-i], b, nil), b)
				}
			}
			return m.match(cond, truth(true), b)
		})...)
	}
	return found
}

func (m *model) merge(v *value) *value {
	merges := func(a, b *value) bool {
		return same(a, b) && slices.ContainsFunc(v.op.equations, func(eq *statement) bool { return m.solve(eq, a) != nil })
	}
	return m.construct(v.op, slices.CompactFunc(slices.Clone(v.args), merges)...)
}

func (m *model) call(f *Op, args ...*value) *value {
	switch {
	case f.Builtin == branch && args[0].class&Booleans != 0:
		return args[map[bool]int{true: 1, false: 2}[args[0].isTrue()]]
	case f.Builtin != "" && every(args, func(arg *value) bool { return arg.class != 0 }):
		if result := compute(f.Builtin, args); result != nil {
			return result
		}
	case f.isConnective():
		panic(undecided{})
	case f.Unknown && len(f.Decls) > 0 && every(args, m.isValue) && slices.EqualFunc(args, f.Decls[0].Args, m.hasSort):
		results := m.ofType(Type{Sort: f.Decls[0].Result, Value: true})
		return results[hashText(fmt.Sprint(mapped(args, keyOf)))%uint64(len(results))]
	}
	v := m.construct(f, args...)
	switch {
	case v.op != f || f.Identity != 0 && !f.Assoc && slices.ContainsFunc(args, func(arg *value) bool { return same(arg, v) }):
		return v
	case f.collection:
		return m.merge(v)
	case f.defined && len(v.args) > 2 && f.Assoc:
		panic(undecided{})
	}
	for _, owise := range []bool{false, true} {
		for _, eq := range slices.Backward(f.equations) {
			if found := m.solve(eq, v); eq.Owise == owise && found != nil {
				return m.eval(eq.right, found[hashText(v.key)%uint64(len(found))], nil)
			}
		}
	}
	return v
}

// eval gives the value of a term. The frames hold those of its bound variables, the innermost last.
func (m *model) eval(t *Term, known *bindings, frames [][]*value) *value {
	if m.fuel--; m.fuel < 0 {
		panic(undecided{})
	}
	inner := func(u *Term) *value { return m.eval(u, known, frames) }
	inside := func(values []*value) *value {
		return m.eval(t.args[0].body(), known, append(slices.Clip(frames), values))
	}
	switch h := t.head; h.Form {
	case Variable:
		if known.of(t) == nil {
			panic(undecided{})
		}
		return known.of(t)
	case bound:
		return frames[len(frames)-1-int(h.Into)][h.N]
	case Literal:
		return literalValue(t)
	case And, All:
		return truth(every(t.args, func(arg *Term) bool { return inner(arg).isTrue() }))
	case Exists:
		return truth(m.find(t.args[0].Binds(), nil, inside) != nil)
	case Witness:
		types := t.args[0].Binds()
		if found := m.find(types, nil, inside); found != nil {
			return found[h.N]
		}
		return m.cast(types[h.N], nil)
	case Fold:
		args := mapped(t.args[1:], inner)
		params, source := args[:len(args)-1], args[len(args)-1]
		return m.combine(h, mapped(m.elements(m.ops[h.Op], source), func(x *value) *value {
			values := append(slices.Clone(params), x)
			for i, typ := range t.args[0].Binds() {
				values[i] = m.cast(typ, values[i])
			}
			return inside(values)
		}))
	case Initial, Reach, Step, Fires, Terminates, LeadsTo, Lambda:
		panic(undecided{})
	}
	return m.apply(t.head, mapped(t.args, inner))
}

func literalValue(t *Term) *value {
	if n, ok := t.Number(); ok {
		return rational(n.Rat())
	} else if t.IsOnly(Strings) {
		return text(t.Text())
	}
	return &value{class: t.typ.Literals, key: t.String()}
}

// find returns values of some types that meet a formula, or nil.
func (m *model) find(types []Type, chosen []*value, formula func([]*value) *value) []*value {
	if len(chosen) == len(types) {
		if formula(chosen).isTrue() {
			return append([]*value{}, chosen...)
		}
		return nil
	}
	typ := types[len(chosen)]
	some := m.ofType(typ)
	for _, v := range slices.Concat(some[:min(len(some), 5)], m.domain) {
		if !m.hasType(v, typ) {
			continue
		}
		if found := m.find(types, append(chosen, v), formula); found != nil {
			return found
		}
	}
	return nil
}

// survey makes the quantifiers range over all parts of what some terms speak of. The laws need no other witnesses.
func (m *model) survey(terms []*Term, known *bindings) {
	seen := map[string]bool{}
	var parts []*value
	var add func(v *value)
	add = func(v *value) {
		if seen[v.key] {
			return
		}
		seen[v.key], parts = true, append(parts, v)
		if v.class == PositiveIntegers && len(v.key) == 1 {
			add(compute("number _-_", []*value{v, integer(1)}))
		}
		if v.op == nil {
			return
		}
		add(integer(len(v.args)))
		for _, arg := range slices.Concat(m.groupings(v)...) {
			add(arg)
		}
	}
	for _, f := range m.collections {
		add(m.construct(f.empty))
	}
	for range 2 { // the second time, with the quantifiers inside the terms at work
		m.domain = slices.Clone(parts)
		for _, t := range terms {
			t.walk(func(u *Term) bool {
				if u.loose == 0 && u.head.Form != Lambda && u.head.Form != Tuple && (!u.IsOnly(Booleans) || u.args == nil) {
					add(m.eval(u, known, nil))
				}
				return true
			})
		}
	}
	m.domain = parts
}

func (m *model) number(v *value) *value { return m.cast(LiteralType(Rationals), v) }

func (m *model) combine(h Head, results []*value) *value {
	switch {
	case h.Into == 0:
		return compute("number _+_", append(mapped(results, m.number), integer(0)))
	case h.N == 1:
		return m.call(m.ops[h.Into], results...)
	}
	return m.construct(m.ops[h.Into], results...)
}

func (m *model) apply(h Head, args []*value) *value {
	f := m.ops[h.Op]
	switch h.Form {
	case Construct:
		return m.construct(f, args...)
	case Call:
		return m.call(f, args...)
	case Select:
		if args[0].op != f || int(h.N) >= len(args[0].args) {
			return m.cast(h.Type, nil)
		}
		return m.cast(h.Type, args[0].args[h.N])
	case Test:
		return truth(args[0].op == f)
	case Is:
		return truth(m.hasType(args[0], h.Type))
	case Cast:
		return m.cast(h.Type, args[0])
	case Size:
		return size(args[0])
	case Not:
		return truth(!args[0].isTrue())
	case Unread:
		return truth(args[0].isTrue())
	case If:
		return args[map[bool]int{true: 1, false: 2}[args[0].isTrue()]]
	case Equal:
		return truth(same(args[0], args[1]))
	case Tuple:
		panic(undecided{})
	case Sum:
		terms := []*value{m.number(args[0])}
		for pair := range slices.Chunk(args[1:], 2) {
			terms = append(terms, compute("number _*_", mapped(pair, m.number)))
		}
		return compute("number _+_", terms)
	case Product:
		return compute("number _*_", append(mapped(args, m.number), integer(1)))
	case NonNegative:
		return truth(m.number(args[0]).number.Sign() >= 0)
	case Floor:
		return rational(floorOf(m.number(args[0]).number))
	}
	return m.applyToCollection(h, args)
}

func size(v *value) *value {
	switch {
	case v.class&Naturals != 0:
		return compute(successor, []*value{v})
	case v.op != nil && (v.op.collection || len(v.op.emptyOf) > 0):
		return compute("number _+_", append(mapped(v.args, size), integer(0)))
	}
	return compute("number _+_", append(mapped(v.args, size), integer(1)))
}

func (m *model) applyToCollection(h Head, args []*value) *value {
	f := m.ops[h.Op]
	index := func(v *value) int { return int(floorOf(m.number(v).number).Num().Int64()) }
	switch h.Form {
	case Has:
		return truth(len(filtered(m.elements(f, args[1]), func(x *value) bool { return same(x, args[0]) })) >= int(h.N))
	case Range:
		var integers []*value
		for i := index(args[0]); i < index(args[1]); i++ {
			if integers = append(integers, integer(i)); len(integers) > 6 {
				panic(undecided{})
			}
		}
		return m.construct(m.integerBags, integers...)
	}
	elements := m.elements(f, args[0])
	if h.Form == Minus {
		for _, x := range m.elements(f, args[1]) {
			if at := slices.IndexFunc(elements, func(y *value) bool { return same(x, y) }); at >= 0 {
				elements = without(elements, at)
			}
		}
		return m.construct(f, elements...)
	}
	n := index(args[1])
	switch cut := min(max(n, 0), len(elements)); {
	case h.Form == Take:
		return m.construct(f, elements[:cut]...)
	case h.Form == Drop:
		return m.construct(f, elements[cut:]...)
	case n < 0 || n >= len(elements):
		return m.cast(h.Type, nil)
	}
	return m.cast(h.Type, elements[n])
}
