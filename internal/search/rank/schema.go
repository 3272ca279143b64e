package rank

import (
	"slices"
	"strings"

	"reprove/internal/search/generate"
	rewriting "reprove/rewrite/term"
)

// A schema is the shapes that the sampled states and their elements have.
type schema struct {
	*space
	root  *row
	rows  []*row             // but for the root
	names map[place][]string // that the user gives to the variables there
	vars  []*rewriting.Term  // all of those
}

// A place is an argument of a constructor.
type place struct {
	op    *rewriting.Symbol
	index int
}

// A shape is a pattern. With an assoc operator on top, it is a set of attributes that has at least its arguments.
type shape struct {
	field    *field
	constant *rewriting.Term
	op       *rewriting.Symbol
	args     []*shape
}

// A field is a variable of a shape.
type field struct {
	variable *rewriting.Term
	names    []string // that would suit it, the best first
	class    *generate.Class
	index    int               // in a binding
	join     *rewriting.Symbol // where it holds a list or a multiset
}

// A row is a shape that the elements of a field may have, or if that is no collection, the field itself.
type row struct {
	*shape
	id, cost int
	parent   *row
	site     *field // of the parent
	width    int    // of its bindings, which start with those of the parent
	taken    []string

	ahead, behind *field // in a list, how many elements come before it and after it
}

// A binding is the values of the fields of a row and of its ancestors.
type binding []value

// Bounds on the shapes.
const (
	maxDepth       = 5 // of the constructors in one
	maxRefinements = 2 // of its fields that are split by their constructors
	maxRows        = 80
)

// newSchema names the fields as a pattern and the rules do, but avoids some names.
func newSchema(sp *space, states []*rewriting.Term, pattern *rewriting.Term, taken []string) *schema {
	s := &schema{space: sp, root: &row{taken: taken}, names: map[place][]string{}}
	if pattern != nil {
		s.noteNames(pattern)
	}
	for _, rule := range sp.Rules {
		s.noteNames(rule.Left)
	}
	sort := states[0].Sort()
	for _, wider := range sort.Kind.Sorts[1:] {
		if sort.Leq(wider) {
			sort = wider
		}
	}
	s.root.shape = s.generalize(s.root, states, s.fieldOf(sort, sp.flow.State, place{}), 0)
	s.addSites(s.root, states)
	return s
}

func (s *schema) noteNames(t *rewriting.Term) {
	for i, arg := range t.Args() {
		if at := (place{t.Symbol(), i}); arg.IsVar() && !arg.IsAdded() {
			s.names[at], s.vars = appendNew(s.names[at], arg.Name()), append(s.vars, arg)
		}
		s.noteNames(arg)
	}
}

func (s *schema) fieldOf(sort *rewriting.Sort, class *generate.Class, at place) field {
	names := s.names[at]
	for _, v := range s.vars {
		if v.Sort() == sort {
			names = appendNew(names, v.Name())
		}
	}
	names = appendNew(names, strings.ToUpper(sort.Name[:1]))
	return field{variable: rewriting.Var(names[0], sort), names: names, class: class, join: s.joinOf(sort)}
}

// joinOf returns the operator that makes lists or multisets of a sort, or nil.
func (sp *space) joinOf(sort *rewriting.Sort) *rewriting.Symbol {
	for _, f := range sp.Module.Constructors(sort) {
		if f.Assoc && f.Special == "" {
			return f
		}
	}
	return nil
}

// add gives a field a place in a row's bindings, and a name that no other has there.
func (r *row) add(f field) *field {
	name := f.variable.Name()
	if at := slices.IndexFunc(f.names, func(name string) bool { return !slices.Contains(r.taken, name) }); at >= 0 {
		name = f.names[at]
	}
	for slices.Contains(r.taken, name) {
		name += "'"
	}
	f.variable, f.index = rewriting.Var(name, f.variable.Sort()), r.width
	r.width, r.taken = r.width+1, append(slices.Clip(r.taken), name)
	return &f
}

// recordOf returns the free constructor that a term has on top, or nil.
func recordOf(t *rewriting.Term) *rewriting.Symbol {
	if f := t.Symbol(); !t.IsVar() && !t.IsLiteral() && f.IsFree() && f.Special == "" && f.Arity() > 0 {
		return f
	}
	return nil
}

// generalize returns the constructors that some terms have in common, with a field like hole where they have none.
func (s *schema) generalize(r *row, terms []*rewriting.Term, hole field, depth int) *shape {
	f := recordOf(terms[0])
	differs := func(t *rewriting.Term) bool { return recordOf(t) != f }
	if f == nil || hole.join != nil || depth > maxDepth || slices.ContainsFunc(terms, differs) || s.isRecursive(hole) {
		return &shape{field: r.add(hole)}
	}
	return s.open(r, terms, depth)
}

// isRecursive reports whether a field holds data such as a stack, whose constructors take their own sort.
func (s *schema) isRecursive(f field) bool {
	sort := f.variable.Sort()
	return f.join == nil && slices.ContainsFunc(s.Module.Constructors(sort), func(op *rewriting.Symbol) bool {
		return op.Special == "" && slices.Contains(op.Decls[0].Args, sort)
	})
}

// open returns the shape of some terms that have the same constructor on top.
func (s *schema) open(r *row, terms []*rewriting.Term, depth int) *shape {
	f := recordOf(terms[0])
	if f == nil {
		return &shape{constant: terms[0]}
	}
	found := &shape{op: f}
	for i := range f.Arity() {
		args := mapped(terms, func(t *rewriting.Term) *rewriting.Term { return t.Arg(i) })
		sort := f.Decls[0].Args[i]
		for _, d := range f.Decls {
			if sort.Leq(d.Args[i]) && !d.Args[i].IsKind() {
				sort = d.Args[i]
			}
		}
		hole := s.fieldOf(sort, s.flow.Argument(f, i), place{f, i})
		switch join, _ := f.AttributeSet(); {
		case join != nil && i == 1 && args[0].Len() == 0 && len(groupsOf(args)) == 1:
			found.args = append(found.args, &shape{constant: args[0]}) // the class of an object
		case r.parent != nil && hole.join != nil && areAttributes(hole.join, args):
			found.args = append(found.args, s.attributes(r, hole.join, args, depth))
		default:
			found.args = append(found.args, s.generalize(r, args, hole, depth+1))
		}
	}
	return found
}

// areAttributes reports whether some multisets all have one element of each of the same constructors.
func areAttributes(join *rewriting.Symbol, sets []*rewriting.Term) bool {
	first := elementsOf(join, sets[0])
	return join.Comm && len(first) > 0 && !slices.ContainsFunc(sets, func(set *rewriting.Term) bool {
		return len(elementsOf(join, set)) != len(first) || len(groupsOf(elementsOf(join, set))) != len(first) ||
			slices.ContainsFunc(first, func(t *rewriting.Term) bool { return attribute(join, set, recordOf(t)) == nil })
	})
}

func (s *schema) attributes(r *row, join *rewriting.Symbol, sets []*rewriting.Term, depth int) *shape {
	found := &shape{op: join}
	for _, first := range elementsOf(join, sets[0]) {
		same := mapped(sets, func(set *rewriting.Term) *rewriting.Term { return attribute(join, set, first.Symbol()) })
		found.args = append(found.args, s.open(r, same, depth))
	}
	return found
}

func attribute(join *rewriting.Symbol, set *rewriting.Term, name *rewriting.Symbol) *rewriting.Term {
	for _, t := range elementsOf(join, set) {
		if name != nil && recordOf(t) == name {
			return t
		}
	}
	return nil
}

// elementsOf returns the elements of a collection, or with no join, the term itself.
func elementsOf(join *rewriting.Symbol, t *rewriting.Term) []*rewriting.Term {
	switch {
	case join != nil && join.Identity != nil && rewriting.Equal(t, join.Identity):
		return nil
	case join != nil && !t.IsVar() && t.Symbol() == join:
		return t.Elements(join)
	}
	return []*rewriting.Term{t}
}

// isAtom reports whether a term is data that no shape spells out.
func isAtom(t *rewriting.Term) bool {
	isBool := t.Is(rewriting.True) || t.Is(rewriting.False)
	return t.IsVar() || t.IsLiteral() && !isBool || t.Len() > 0 && recordOf(t) == nil
}

// groupsOf sorts terms by their constructors, and objects by their classes too. It leaves out atoms.
func groupsOf(terms []*rewriting.Term) (groups [][]*rewriting.Term) {
	for _, t := range terms {
		if isAtom(t) {
			continue
		}
		isObject, _ := t.Symbol().AttributeSet()
		at := slices.IndexFunc(groups, func(group []*rewriting.Term) bool {
			return group[0].Symbol() == t.Symbol() && (isObject == nil || group[0].Arg(1).Symbol() == t.Arg(1).Symbol())
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], t)
	}
	return groups
}

// contents returns what some terms of a row's shape have in one field.
func (s *schema) contents(r *row, f *field, terms []*rewriting.Term) []*rewriting.Term {
	b := make(binding, r.width)
	return mapped(terms, func(t *rewriting.Term) *rewriting.Term {
		s.match(r.shape, t, b)
		return s.termOf(b[f.index])
	})
}

// addSites adds the rows that lie in the collections of a row, and for the root, in its other fields too.
func (s *schema) addSites(parent *row, terms []*rewriting.Term) {
	for _, site := range parent.fields(nil) {
		if site.join == nil && parent != s.root {
			continue
		}
		var elements []*rewriting.Term
		seen := generate.TermSet{}
		for _, t := range s.contents(parent, site, terms) {
			for _, element := range elementsOf(site.join, t) {
				if seen.Add(element) {
					elements = append(elements, element)
				}
			}
		}
		s.addAtoms(parent, site, elements)
		for _, group := range groupsOf(elements) {
			r := s.newRow(parent, site)
			r.shape = s.open(r, group, 0)
			s.refine(r, group, 0, maxRefinements)
			if parent == s.root {
				s.addSites(r, group)
			}
		}
	}
}

func (s *schema) newRow(parent *row, site *field) *row {
	r := &row{parent: parent, site: site, width: parent.width, taken: parent.taken}
	if parent != s.root {
		r.cost = parent.cost + 1
	}
	if site.join != nil && !site.join.Comm {
		count := field{variable: rewriting.Var("#", site.variable.Sort())}
		r.ahead, r.behind = r.add(count), r.add(count)
	}
	return r
}

// addAtoms adds a row for each sort of the elements that have no parts, such as the names in a queue.
func (s *schema) addAtoms(parent *row, site *field, elements []*rewriting.Term) {
	var sorts []*rewriting.Sort
	for _, t := range elements {
		sort := t.Sort()
		if recordOf(t) != nil && site.join != nil && site.join.Comm || !isAtom(t) && site.join == nil || s.joinOf(sort) != nil {
			continue
		}
		for _, wider := range sort.Kind.Sorts[1:] {
			if sort.Leq(wider) && wider.Leq(site.variable.Sort()) && wider != site.variable.Sort() && s.joinOf(wider) == nil {
				sort = wider
			}
		}
		if !s.isSameData(sort, site) {
			sorts = appendNew(sorts, sort)
		}
	}
	for _, sort := range sorts {
		r := s.newRow(parent, site)
		r.shape = &shape{field: r.add(s.fieldOf(sort, site.class, place{}))}
		s.enter(r)
	}
}

// isSameData reports whether a row for a sort would only narrow a field of numbers or texts.
func (s *schema) isSameData(sort *rewriting.Sort, site *field) bool {
	return site.join == nil && (sort == site.variable.Sort() || slices.Contains(s.Module.BuiltInSorts(), site.variable.Sort()))
}

func (s *schema) enter(r *row) {
	if len(s.rows) < maxRows {
		s.rows = append(s.rows, r)
		r.id = len(s.rows)
	}
}

// refine enters a row, and those that fix the constructors of some of its fields, from one index on.
func (s *schema) refine(r *row, terms []*rewriting.Term, from, more int) {
	s.enter(r)
	for _, f := range r.fields(nil) {
		if f.index < from || f.join != nil || more == 0 {
			continue
		}
		contents := s.contents(r, f, terms)
		for _, group := range groupsOf(contents) {
			narrow := *r
			narrow.id, narrow.cost = 0, r.cost+2*(maxRefinements-more)
			narrow.shape = r.with(f, s.open(&narrow, group, 1))
			b := make(binding, narrow.width)
			isOther := func(t *rewriting.Term) bool { return !s.match(narrow.shape, t, b) }
			s.refine(&narrow, slices.DeleteFunc(slices.Clone(terms), isOther), f.index+1, more-1)
		}
	}
}

// with returns a shape with another in place of one of its fields.
func (p *shape) with(f *field, part *shape) *shape {
	if p.field == f {
		return part
	}
	changed := *p
	changed.args = mapped(p.args, func(arg *shape) *shape { return arg.with(f, part) })
	return &changed
}

// fields adds those of a shape to some others.
func (p *shape) fields(found []*field) []*field {
	if p.field != nil {
		return append(found, p.field)
	}
	for _, arg := range p.args {
		found = arg.fields(found)
	}
	return found
}

// match reports whether a term has a shape, and fills in its fields.
func (s *schema) match(p *shape, t *rewriting.Term, b binding) bool {
	switch {
	case t == nil:
		return false
	case p.field != nil:
		b[p.field.index] = s.valueOf(t)
		return t.HasSort(p.field.variable.Sort())
	case p.constant != nil:
		return rewriting.Equal(t, p.constant)
	case !p.op.Assoc && recordOf(t) != p.op:
		return false
	}
	for i, arg := range p.args {
		var part *rewriting.Term
		if p.op.Assoc {
			part = attribute(p.op, t, arg.op)
		} else {
			part = t.Arg(i)
		}
		if !s.match(arg, part, b) {
			return false
		}
	}
	return true
}

// bindings returns the occurrences of a row in a state. The root has just one.
func (s *schema) bindings(at *state, r *row) []binding {
	if at.schema != s {
		at.schema, at.rows = s, make([][]binding, len(s.rows)+1)
	}
	if at.rows[r.id] != nil {
		return at.rows[r.id]
	}
	found := []binding{}
	b := make(binding, r.width)
	if r == s.root {
		s.match(r.shape, at.term, b)
		at.rows[0] = append(found, b)
		return at.rows[0]
	}
	for _, outer := range s.bindings(at, r.parent) {
		copy(b, outer)
		elements := elementsOf(r.site.join, s.termOf(outer[r.site.index]))
		for i, element := range elements {
			if r.ahead != nil {
				b[r.ahead.index], b[r.behind.index] = value(i), value(len(elements)-1-i)
			}
			if s.match(r.shape, element, b) {
				found = append(found, slices.Clone(b))
			}
		}
	}
	at.rows[r.id] = found
	return found
}

func mapped[T, U any](items []T, f func(T) U) []U {
	images := make([]U, len(items))
	for i, item := range items {
		images[i] = f(item)
	}
	return images
}
