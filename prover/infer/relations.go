package infer

import (
	"math/big"
	"slices"

	"reprove/prover/logic"
	"reprove/rewrite/term"
)

const (
	maxFeatures  = 40
	maxPoints    = 600 // rows that relations are fitted to; all rows then test them
	maxRelated   = 6   // features in one relation
	maxRelations = 60
)

// A feature is a number that can be read off a state: a counter, a count, a sum, or 1 for one value of a flag.
type feature struct {
	term    *term.Term
	counter bool // the rules compute it
}

// A fit is the values of the features of an outline in some of its rows.
type fit struct {
	*sample
	*outline
	features []feature
	rows     []int
	points   [][]int64 // for each row: 1, then the features
	found    []*guess
}

// relations guesses linear relations that hold throughout the sample. Backward search cannot find
// them, as it would list their instances one by one. Unless thorough, they are equations about counters.
func (s *sample) relations(thorough bool) (guesses []*guess) {
	if s.module.Special(term.Successor) == nil || !thorough && len(s.counters) == 0 && s.measures == nil {
		return nil
	}
	seen := map[*term.Symbol]bool{}
	for _, state := range s.States {
		if seen[state.Symbol()] {
			continue
		}
		seen[state.Symbol()] = true
		o := s.outlineOf(state, 0)
		if o == nil || slices.ContainsFunc(guesses, func(g *guess) bool { return term.Equal(g.pattern, o.pattern) }) {
			continue
		}
		f := &fit{sample: s, outline: o}
		if f.measure(); thorough {
			f.equations(nil, true)
			f.equationsByMode()
			f.orders()
		} else {
			f.equations(nil, false)
		}
		guesses = append(guesses, f.found...)
	}
	return guesses
}

// measure picks the features, and evaluates them in rows from all over the table.
func (f *fit) measure() {
	t := f.table(f.outline, len(f.States))
	for row := 0; row < len(t.origins); row += 1 + row/(maxPoints/3) {
		f.rows = append(f.rows, row)
	}
	var numbers []feature
	for i, s := range f.slots {
		switch x := s.variable; {
		case s.collection != nil:
			f.addMeasures(x)
			for _, row := range f.rows {
				for _, element := range t.row(row)[i].Elements(s.collection) {
					f.addTallies(element, x)
				}
			}
		case f.theory.IsIntegerSort(x.Sort()):
			numbers = append(numbers, feature{x, true})
		case f.module.Special(term.Branch) != nil:
			for _, c := range f.constants(x.Sort()) {
				if !term.Equal(c, t.row(0)[i]) {
					test := term.App(f.module.Instance(term.Equality, x.Kind()), x, c)
					f.add(feature{term: term.App(f.module.Instance(term.Branch, f.module.Int(0).Kind()), test, f.module.Int(1), f.module.Int(0))})
				}
			}
		}
	}
	f.features = append(f.features[:min(len(f.features), maxFeatures)], numbers...)
	f.rows = slices.DeleteFunc(f.rows, func(row int) bool {
		point := f.point(t, row)
		if point != nil {
			f.points = append(f.points, point)
		}
		return point == nil
	})
	// A count that only repeats one of the user's own functions would be in the way.
	for j := len(f.features) - len(numbers) - 1; j > 0; j-- {
		for i := range j {
			if f.isUserCall(f.features[i].term) && !slices.ContainsFunc(f.points, func(point []int64) bool { return point[1+i] != point[1+j] }) {
				f.features = slices.Delete(f.features, j, j+1)
				for k, point := range f.points {
					f.points[k] = slices.Delete(point, 1+j, 2+j)
				}
				break
			}
		}
	}
}

// addMeasures adds the user's functions of a collection, with each choice of constants for their other arguments.
func (f *fit) addMeasures(collection *term.Term) {
	for _, measure := range f.measures {
		calls := [][]*term.Term{nil}
		for i := range measure.Arity() {
			values := f.constants(argumentSort(measure, i))
			if collection.Sort().Leq(argumentSort(measure, i)) {
				values = []*term.Term{collection}
			}
			var longer [][]*term.Term
			for _, args := range calls {
				for _, value := range values {
					longer = append(longer, append(slices.Clip(args), value))
				}
			}
			calls = longer[:min(len(longer), maxFeatures)]
		}
		for _, args := range calls {
			if slices.Contains(args, collection) {
				f.add(feature{term.App(measure, args...), true})
			}
		}
	}
}

func (f *fit) add(more feature) {
	if !slices.ContainsFunc(f.features, func(old feature) bool { return term.Equal(old.term, more.term) }) {
		f.features = append(f.features, more)
	}
}

// addTallies adds a count for each constant that an element has somewhere, and a sum for each counter in it.
func (f *fit) addTallies(element, collection *term.Term) {
	count := f.module.Instance(term.Count, collection.Kind())
	if count == nil {
		return
	}
	blank := func(t *term.Term) *term.Term { return term.App(f.module.Instance(term.Wildcard, t.Kind())) }
	marked := false
	var visit func(t *term.Term, at place, around func(*term.Term) *term.Term)
	visit = func(t *term.Term, at place, around func(*term.Term) *term.Term) {
		switch {
		case t.IsLiteral() && f.counters[at] && f.theory.LowerBound(t) != nil:
			f.add(feature{term.App(f.module.Instance(term.Sum, collection.Kind()), around(term.App(f.module.Special(term.Summand))), collection), true})
		case t.IsLiteral() || t.IsVar() || t.Symbol().Assoc && !t.Symbol().Comm:
		default:
			for i, arg := range t.Args() {
				visit(arg, place{t.Symbol(), i}, func(inner *term.Term) *term.Term {
					args := slices.Clone(t.Map(blank).Args())
					if t.Symbol().Assoc {
						return around(term.App(t.Symbol(), inner, blank(t)))
					}
					args[i] = inner
					return around(term.App(t.Symbol(), args...))
				})
			}
			if t != element && len(f.module.Constructors(argumentSort(at.symbol, min(at.index, at.symbol.Arity()-1)))) > 1 && !t.Symbol().Assoc && !at.symbol.Assoc {
				marked = true
				f.add(feature{term: term.App(count, around(t.Map(blank)), collection)})
			}
		}
	}
	if visit(element, place{}, func(t *term.Term) *term.Term { return t }); !marked {
		f.add(feature{term: term.App(count, f.template(element, func(t *term.Term) bool { return t != element || f.isData(t) }), collection)})
	}
}

// point returns the features of a row, or nil if one is not a small integer.
func (f *fit) point(t *table, row int) []int64 {
	values := make(term.Subst, len(t.vars))
	for i, v := range t.vars {
		values[i] = term.Binding{Var: v, Value: t.row(row)[i]}
	}
	point := []int64{1}
	for _, feature := range f.features {
		value, err := f.reducer.Reduce(f.ctx, values.Apply(feature.term))
		if err != nil {
			return nil
		}
		n, ok := value.Int64()
		if !ok || n > 1<<20 || n < -1<<20 {
			return nil
		}
		point = append(point, n)
	}
	return point
}

// equations guesses a basis of the linear equations that hold in the rows that meet a literal.
func (f *fit) equations(mode *literal, all bool) {
	var basis [][]int64
	for i := range 1 + len(f.features) {
		basis = append(basis, make([]int64, 1+len(f.features)))
		basis[i][i] = 1
	}
	for i, point := range f.points {
		if mode == nil || f.column(f.table(f.outline, len(f.States)), mode)[f.rows[i]/64]>>(f.rows[i]%64)&1 == 1 {
			basis = orthogonal(basis, point)
		}
	}
	for _, factors := range basis {
		sum, counters := f.sum(factors)
		if len(sum.Terms) == 0 || len(sum.Terms) > maxRelated || !all && counters == 0 || len(sum.Terms) == 1 && counters == 0 {
			continue
		}
		above, below := sum.Parts()
		broken := newLiteral(logic.Equal(f.theory.Spell(above), f.theory.Spell(below)).Not(), 0)
		if mode == nil {
			f.propose(broken)
		} else if f.witness(f.outline, []*literal{broken}) >= 0 {
			f.propose(mode, broken)
		}
	}
}

func (f *fit) equationsByMode() {
	for _, s := range f.slots {
		for _, c := range f.constants(s.variable.Sort()) {
			if mode := newLiteral(logic.Equal(s.variable, c), 0); s.collection == nil && f.witness(f.outline, []*literal{mode}) >= 0 {
				f.equations(mode, false)
			}
		}
	}
}

// orders guesses remainders of counters, and that one feature is at most another, or at most or at least the sum of two.
func (f *fit) orders() {
	n := len(f.features)
	for i := range n {
		var step int64
		for _, point := range f.points {
			step = gcd(step, point[1+i]-f.points[0][1+i])
		}
		if x := f.features[i].term; step > 1 && f.features[i].counter && f.theory.LowerBound(x) != nil {
			remainder := term.App(f.module.Special("number _rem_"), x, f.module.Int(step))
			f.propose(newLiteral(logic.Equal(remainder, f.module.Int(f.points[0][1+i]%step)).Not(), 0))
		}
	}
	for _, width := range []int{2, 3} {
		for i := range n {
			for j := range n {
				for k := j; k < n && (k == j || width == 3); k++ {
					if i != j && i != k && (width == 2) == (j == k) {
						f.order(i, j, k)
					}
				}
			}
		}
	}
}

// order guesses an order between feature i and the sum of j and k, which may be one feature.
// It must be tight somewhere, and strict somewhere else.
func (f *fit) order(i, j, k int) {
	for _, sign := range []int64{1, -1} {
		tight, slack, used := false, false, [2]bool{}
		for _, point := range f.points {
			value := sign * (point[1+i] - point[1+j])
			if j != k {
				value -= sign * point[1+k]
			}
			tight, slack = tight || value == 0 && point[1+i] != 0, slack || value > 0
			used = [2]bool{used[0] || value == 0 && point[1+j] != 0, used[1] || value == 0 && point[1+k] != 0}
			if value < 0 {
				tight = false
				break
			}
		}
		if !tight || !slack || used != [2]bool{true, true} {
			continue
		}
		factors := make([]int64, 1+len(f.features))
		factors[1+i], factors[1+j], factors[1+k] = sign, -sign, -sign
		if sum, counters := f.sum(factors); j == k && sign > 0 || j != k && counters > 0 {
			above, below := sum.Parts()
			f.propose(newLiteral(logic.AtMost(f.theory.Spell(below), f.theory.Spell(above)).Not(), 0))
		}
	}
}

func (f *fit) sum(factors []int64) (sum *logic.Sum, counters int) {
	sum = logic.Constant(factors[0])
	for i, feature := range f.features {
		if factors[1+i] != 0 && feature.counter {
			counters++
		}
		sum = sum.Plus(logic.Atom(feature.term).Times(big.NewInt(factors[1+i])))
	}
	return sum, counters
}

func (f *fit) propose(literals ...*literal) {
	if len(f.found) < maxRelations && f.witness(f.outline, literals) < 0 {
		if claim := f.claim(f.outline, literals); claim != nil {
			f.found = append(f.found, &guess{outline: f.outline, literals: literals, claim: claim})
		}
	}
}

// orthogonal returns a basis of the vectors in the span of another that are orthogonal to a point.
// The earliest vector is used up, so that later features come to be expressed by earlier ones.
func orthogonal(basis [][]int64, point []int64) [][]int64 {
	at := slices.IndexFunc(basis, func(v []int64) bool { return dot(v, point) != 0 })
	if at < 0 {
		return basis
	}
	pivot, weight := basis[at], dot(basis[at], point)
	return slices.DeleteFunc(slices.Delete(basis, at, at+1), func(v []int64) (tooLarge bool) {
		own, divisor := dot(v, point), int64(0)
		for i := range v {
			v[i] = max(weight, -weight)*v[i] - own*pivot[i]*max(-1, min(1, weight))
			divisor = gcd(divisor, v[i])
		}
		for i := range v {
			v[i] /= divisor
			tooLarge = tooLarge || v[i] > 1<<15 || v[i] < -1<<15
		}
		return tooLarge
	})
}

func dot(a, b []int64) (product int64) {
	for i := range a {
		product += a[i] * b[i]
	}
	return product
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
