package infer

import (
	"fmt"
	"slices"

	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A table is one kind of thing in a state: the state itself, the elements of a collection that have some form, the
// values of a field that have some constructor, or all values that a parameter can take.
type table struct {
	id     int
	kind   tableKind
	parent *table
	holder *column // of the parent: the collection or field that the rows come from

	// A row is one term for each part. Several parts are elements that share a key, as pc[I] and next[I] do.
	parts []*column
	key   *column

	namesake place // of a domain: where the user's variables for such data stand

	columns  []*column // those of a parent other than the state come first
	children []*table
}

type tableKind uint8

const (
	wholeState tableKind = iota
	members
	places
	choice
	domain
)

// A column is a subterm of each row of a table, or what a function makes of some of those.
type column struct {
	table *table
	index int
	sort  *term.Sort
	class *generate.Class
	place place

	op   *term.Symbol // the constructor that it has in all sampled states
	args []*column
	join *term.Symbol // the collection that it is
	once []*column    // the elements of that collection which all sampled states have once

	constant *term.Term // that it always is, within its table
	alias    *column    // the key of the first part, where it is that of another
	isIdle   bool       // see isIdleAt
	isGuess  bool       // only the sample says that it has its form

	function *function
	inputs   []*column
}

// A place is an argument of a constructor, or with the index -1, an element of a collection.
type place struct {
	op    *term.Symbol
	index int
}

// isData reports whether lemmas compare the column with others.
func (c *column) isData() bool {
	return c.op == nil && c.join == nil && c.constant == nil && c.alias == nil
}

// A schema is the tables of a system's states.
type schema struct {
	*vocabulary
	tables []*table
	root   *table

	// suspects are states that no lemma of the present round can exclude, so that they may as well be reachable.
	suspects []*snapshot

	steps  func() [][2]*snapshot // some that sampled states can take
	deltas [][]int64
	counts map[*generate.Class]bool
}

// maxNesting bounds how deep tables lie within each other.
const maxNesting = 3

func (s *schema) newTable(kind tableKind, holder *column) *table {
	t := &table{id: len(s.tables), kind: kind, holder: holder}
	if holder != nil {
		t.parent = holder.table
		t.parent.children = append(t.parent.children, t)
		if t.parent != s.root {
			t.columns = slices.Clone(t.parent.columns)
		}
	}
	s.tables = append(s.tables, t)
	return t
}

func (t *table) depth() int {
	if t.parent == nil {
		return 0
	}
	return t.parent.depth() + 1
}

// own returns the columns that do not come from the parent.
func (t *table) own() []*column {
	return t.columns[max(slices.IndexFunc(t.columns, func(c *column) bool { return c.table == t }), 0):]
}

// fields returns the own columns that hold data or a collection.
func (t *table) fields() []*column {
	return slices.DeleteFunc(slices.Clone(t.own()), func(c *column) bool { return !c.isData() && c.join == nil || c.function != nil })
}

func (t *table) newColumn(sort *term.Sort, class *generate.Class, at place) *column {
	c := &column{table: t, index: len(t.columns), sort: sort, class: class, place: at}
	t.columns = append(t.columns, c)
	return c
}

// newSchema finds the tables in some states.
func newSchema(v *vocabulary, sort *term.Sort, states []*term.Term) *schema {
	s := &schema{vocabulary: v}
	s.root = s.newTable(wholeState, nil)
	state := s.root.newColumn(sort, v.flow.State, place{})
	s.root.parts = []*column{state}
	seen := map[*column][]*term.Term{}
	if v.history == nil {
		s.shape(state, states, seen, nil)
	}
	s.derive(s.root)
	s.addChildren(s.root, seen)
	s.addDomains()
	return s
}

// shape takes a column apart as far as all its values have one form.
func (s *schema) shape(c *column, values []*term.Term, seen map[*column][]*term.Term, within []*term.Symbol) {
	seen[c] = values
	if c.join = s.joinOf(c.sort); c.join != nil {
		for _, g := range s.groups(c, values) {
			if c.join.Comm && g.op != nil && g.op.Arity() > 0 && len(values) > 0 && g.isAlwaysOnce() {
				c.once, c.isGuess = append(c.once, s.part(c.table, g, seen, within)), true
			}
		}
		return
	}
	constructors := s.constructors(c.sort)
	isOnly := len(constructors) == 1 && !s.hasAtoms(c.sort)
	if !isOnly && len(values) > 0 && !values[0].IsVar() && !values[0].IsLiteral() {
		constructors = []*term.Symbol{values[0].Symbol()}
	}
	if len(constructors) != 1 || !isOnly && len(values) == 0 {
		return
	}
	op := constructors[0]
	hasOther := slices.ContainsFunc(values, func(t *term.Term) bool { return t.Symbol() != op })
	if op.IsFree() && op.Arity() > 0 && !hasOther && !slices.Contains(within, op) && s.module.IsConstructor(op) && !s.makesNames(op) {
		c.isGuess = !isOnly
		s.record(c, op, values, seen, within)
	}
}

func (s *schema) record(c *column, op *term.Symbol, values []*term.Term, seen map[*column][]*term.Term, within []*term.Symbol) {
	c.op = op
	for i := range op.Arity() {
		arg := c.table.newColumn(argumentSort(op, i, c.sort), s.flow.Argument(op, i), place{op, i})
		c.args, arg.isIdle = append(c.args, arg), s.isNumber(arg.sort) && s.isIdleAt(arg.place)
		parts := make([]*term.Term, len(values))
		for j, t := range values {
			parts[j] = t.Arg(i)
		}
		if op.Object && i == 1 && len(parts) > 0 {
			arg.constant = parts[0]
			continue
		}
		s.shape(arg, parts, seen, append(slices.Clip(within), op))
	}
}

// argumentSort returns the widest sort that an argument has in the terms of a sort.
func argumentSort(op *term.Symbol, i int, within *term.Sort) (widest *term.Sort) {
	for _, d := range op.Decls {
		if d.Result.Leq(within) && (widest == nil || widest.Leq(d.Args[i])) {
			widest = d.Args[i]
		}
	}
	if widest == nil {
		return op.Decls[0].Args[i]
	}
	return widest
}

// resultSort returns the widest sort that an operator gives to the terms of a sort.
func resultSort(op *term.Symbol, within *term.Sort) *term.Sort {
	widest := op.Decls[0].Result
	for _, d := range op.Decls {
		if d.Result.Leq(within) && (!widest.Leq(within) || widest.Leq(d.Result)) {
			widest = d.Result
		}
	}
	return widest
}

// A group is the elements of one form in the sampled values of a collection.
type group struct {
	op       *term.Symbol // nil for elements that are plain data
	class    *term.Term   // of objects
	sort     *term.Sort
	holder   *column
	elements [][]*term.Term // by value of the collection
}

func (g *group) fits(t *term.Term) bool {
	if g.op == nil {
		return t.HasSort(g.sort)
	}
	return t.Symbol() == g.op && (g.class == nil || term.Equal(t.Arg(1), g.class))
}

func (g *group) isAlwaysOnce() bool {
	return !slices.ContainsFunc(g.elements, func(elements []*term.Term) bool { return len(elements) != 1 })
}

// groups returns the forms that the elements of a collection have, or that a rule could give them.
func (s *schema) groups(c *column, values []*term.Term) (groups []*group) {
	note := func(g *group) {
		if !slices.ContainsFunc(groups, func(old *group) bool { return old.op == g.op && old.sort == g.sort && old.class == g.class }) {
			g.holder, g.elements = c, make([][]*term.Term, len(values))
			groups = append(groups, g)
		}
	}
	for _, sort := range s.dataSorts(c) {
		note(&group{sort: sort})
	}
	isData := func(sort *term.Sort) bool {
		return slices.ContainsFunc(groups, func(g *group) bool { return g.op == nil && sort.Leq(g.sort) })
	}
	isAttributes := c.place.op != nil && c.place.op.Object && len(values) > 0
	for _, op := range s.constructors(c.sort) {
		sort := resultSort(op, c.sort)
		if !op.Assoc && !op.Object && !isAttributes && s.mentioned[op] && !isData(sort) && !isIdentity(c.join, op) {
			note(&group{op: op, sort: sort})
		}
	}
	for i, value := range values {
		for _, element := range value.Elements(c.join) {
			at := slices.IndexFunc(groups, func(g *group) bool { return g.fits(element) })
			if at < 0 && (element.IsVar() || element.IsLiteral() || !s.module.IsConstructor(element.Symbol())) {
				continue
			}
			if at < 0 {
				g := &group{op: element.Symbol(), sort: resultSort(element.Symbol(), c.sort)}
				if at = len(groups); g.op.Object {
					g.class = element.Arg(1)
				}
				note(g)
			}
			groups[at].elements[i] = append(groups[at].elements[i], element)
		}
	}
	return groups
}

func isIdentity(join, op *term.Symbol) bool {
	return join.Identity != nil && join.Identity.Symbol() == op
}

// dataSorts returns the widest sorts of elements that are data, as numbers and names are, rather than facts.
func (s *schema) dataSorts(c *column) (sorts []*term.Sort) {
	for _, sort := range c.sort.Kind.Sorts[1:] {
		isElement := sort.Leq(argumentSort(c.join, 0, c.sort.Kind.Top())) && s.joinOf(sort) == nil
		if isElement && (s.hasAtoms(sort) || s.isField[sort]) && !slices.ContainsFunc(sorts, sort.Leq) {
			sorts = append(sorts, sort)
		}
	}
	return sorts
}

// part adds the columns of the elements of a group to a table.
func (s *schema) part(t *table, g *group, seen map[*column][]*term.Term, within []*term.Symbol) *column {
	c := t.newColumn(g.sort, s.flow.Result(g.holder.join), place{g.holder.join, -1})
	elements := slices.Concat(g.elements...)
	switch {
	case g.op == nil:
		s.shape(c, elements, seen, within)
	case g.op.Arity() == 0:
		c.constant = term.App(g.op)
	case g.op.IsFree() && !g.op.Iter:
		s.record(c, g.op, elements, seen, within)
	}
	return c
}

// addChildren makes tables of what the collections and the other fields of a table hold.
func (s *schema) addChildren(t *table, seen map[*column][]*term.Term) {
	if t.depth() >= maxNesting {
		return
	}
	for _, c := range t.own() {
		if c.function != nil && s.history == nil || c.constant != nil || c.alias != nil || c.op != nil {
			continue
		}
		if c.function != nil {
			c.join = s.joinOf(c.sort)
		}
		if c.join != nil {
			s.addMembers(c, seen)
			continue
		}
		for _, op := range s.constructors(c.sort) {
			if op.Arity() > 0 && op.IsFree() && s.mentioned[op] && !s.makesNames(op) && (s.history == nil || op.Range != s.history.Kind()) {
				child := s.newTable(choice, c)
				child.parts = []*column{child.newColumn(c.sort, c.class, c.place)}
				values := slices.DeleteFunc(slices.Clone(seen[c]), func(v *term.Term) bool { return v.Symbol() != op })
				s.record(child.parts[0], op, values, seen, nil)
				s.finish(child, seen)
			}
		}
	}
}

func (s *schema) finish(t *table, seen map[*column][]*term.Term) {
	s.derive(t)
	s.addChildren(t, seen)
}

func (s *schema) addMembers(c *column, seen map[*column][]*term.Term) {
	groups := slices.DeleteFunc(s.groups(c, seen[c]), func(g *group) bool {
		return slices.ContainsFunc(c.once, func(part *column) bool { return g.op != nil && part.fitsGroup(g) })
	})
	for len(groups) > 0 {
		t := s.newTable(members, c)
		if !c.join.Comm {
			t.kind = places
		}
		first := groups[0]
		t.parts, groups = []*column{s.part(t, first, seen, nil)}, groups[1:]
		groups = slices.DeleteFunc(groups, func(g *group) bool {
			if t.kind != members || !s.shareKeys(first, g) {
				return false
			}
			part := s.part(t, g, seen, nil)
			t.key, t.parts = t.parts[0].args[0], append(t.parts, part)
			part.args[0].alias, part.args[0].op, part.args[0].args = t.key, nil, nil
			return true
		})
		s.finish(t, seen)
	}
}

func (c *column) fitsGroup(g *group) bool {
	return c.op == g.op && (g.class == nil || term.Equal(c.args[1].constant, g.class))
}

// shareKeys reports whether two forms have the same first arguments in each state, and each of those once.
func (s *schema) shareKeys(a, b *group) bool {
	isKeyed := func(g *group) bool { return g.op != nil && g.op.IsFree() && g.op.Arity() > 1 && !g.op.Object }
	if !isKeyed(a) || !isKeyed(b) || s.flow.Argument(a.op, 0) != s.flow.Argument(b.op, 0) {
		return false
	}
	keys := func(elements []*term.Term) (keys []*term.Term) {
		for _, element := range elements {
			keys = append(keys, element.Arg(0))
		}
		slices.SortFunc(keys, term.Compare)
		return keys
	}
	several := false
	for i := range a.elements {
		these := keys(a.elements[i])
		if !slices.EqualFunc(these, keys(b.elements[i]), term.Equal) || len(slices.CompactFunc(these, term.Equal)) < len(a.elements[i]) {
			return false
		}
		several = several || len(these) > 1
	}
	return several
}

// addDomains adds a table for each class of data that a lemma may speak of though no element holds it.
func (s *schema) addDomains() {
	var params []param
	for _, f := range s.functions {
		for _, p := range f.params {
			if !s.displaces(p, &column{}) && (f.op == nil || len(p.places) > 0 || s.history != nil || !s.mentioned[f.op]) {
				params = append(params, p)
			}
		}
	}
	for _, t := range s.tables {
		for _, c := range t.own() {
			if c.isData() && c.function == nil && t != s.root {
				params = append(params, param{variable: term.Var("", c.sort), class: c.class, places: []place{c.place}})
			}
		}
	}
	var done []*generate.Class
	for _, p := range params {
		sort := p.variable.Sort()
		isData := s.joinOf(sort) == nil && p.class != s.flow.State && (s.isNominal(&column{sort: sort, class: p.class}) || s.history != nil && sort.Kind != s.history.Kind())
		if !isData || slices.Contains(done, p.class) || !s.isUsed(p.class) {
			continue
		}
		done = append(done, p.class)
		t := s.newTable(domain, nil)
		t.parent, s.root.children = s.root, append(s.root.children, t)
		t.parts = []*column{t.newColumn(sort, p.class, place{})}
		t.namesake = append(p.places, place{})[0]
		s.finish(t, map[*column][]*term.Term{})
	}
}

// tableOf returns that of the elements with the constructor of one, or nil.
func (s *schema) tableOf(element *term.Term) *table {
	at := slices.IndexFunc(s.tables, func(t *table) bool { return element != nil && t.kind == members && t.parts[0].op == element.Symbol() })
	if at < 0 {
		return nil
	}
	return s.tables[at]
}

func (t *table) String() string {
	if len(t.parts) > 0 && t.parts[0].op != nil {
		return t.parts[0].op.Name
	}
	return fmt.Sprint(t.parts[0].sort, "#", t.id)
}
