package object

import (
	"slices"
	"strconv"

	"reprove/rewrite/term"
)

// A Dialect says whose rules of completion hold.
type Dialect uint8

const (
	// Core completes all objects of a statement or, if one of them is unusual, none.
	Core Dialect = iota
	// Full completes each object of the left side that has a class constant. The object must
	// then have all the attributes that its class declares.
	Full
)

// A completion works on one statement.
type completion struct {
	dialect Dialect
	names   *Names
	// The objects of the left side, as they were and as they have become.
	written, completed []*object
	later              []*object // those of the right side and the condition
}

// Complete changes a statement as its dialect says.
func Complete(s *term.Statement, dialect Dialect) {
	c := &completion{dialect: dialect, written: objectsIn(nil, s.Left)}
	if c.written == nil {
		return
	}
	terms := []*term.Term{s.Left}
	collect := func(t *term.Term) *term.Term {
		terms, c.later = append(terms, t), objectsIn(c.later, t)
		return t
	}
	s.Cond.Map(collect)
	if s.Right != nil {
		collect(s.Right)
	}
	if dialect == Core && !c.isUsual(s.Cond, terms) {
		return
	}
	c.names, c.completed = NewNames(terms...), make([]*object, len(c.written))
	s.Left = mapObjects(s.Left, c.completePattern)
	completeSubjects := func(t *term.Term) *term.Term { return mapObjects(t, c.completeSubject) }
	s.Cond = s.Cond.Map(completeSubjects)
	if s.Right != nil {
		s.Right = completeSubjects(s.Right)
	}
}

// namesakes returns the later occurrences of an object of the left side.
func (c *completion) namesakes(o *object) []*object {
	return slices.DeleteFunc(slices.Clone(c.later), func(other *object) bool { return !term.Equal(other.name, o.name) })
}

// isUsual reports whether Core Maude completes the statement that has these terms.
func (c *completion) isUsual(cond term.Condition, terms []*term.Term) bool {
	for _, fragment := range cond {
		if fragment.Form == term.Matches && objectsIn(nil, fragment.Left) != nil ||
			fragment.Form == term.Rewrites && objectsIn(nil, fragment.Right) != nil {
			return false
		}
	}
	for i, o := range c.written {
		if o.classSort() == nil || len(o.rests) > 1 || c.firstNamed(o.name) != i {
			return false
		}
		occurrences := append(c.namesakes(o), o)
		for _, other := range occurrences {
			isAlike := term.Equal(other.class, o.class) && slices.EqualFunc(other.rests, o.rests, term.Equal)
			if other.others != nil || !isAlike {
				return false
			}
		}
		for _, v := range append([]*term.Term{o.class}, o.rests...) {
			if v.IsVar() && count(v, terms) > len(occurrences) {
				return false
			}
		}
	}
	return true
}

func (c *completion) firstNamed(name *term.Term) int {
	return slices.IndexFunc(c.written, func(o *object) bool { return term.Equal(o.name, name) })
}

// count returns how often a variable occurs in some terms.
func count(v *term.Term, terms []*term.Term) (n int) {
	for _, t := range terms {
		if term.Equal(t, v) {
			n++
		}
		n += count(v, t.Operands())
	}
	return n
}

func (c *completion) completePattern(o *object) {
	class := o.classSort()
	if class == nil || c.dialect == Full && o.class.IsVar() {
		return
	}
	i := slices.IndexFunc(c.written, func(w *object) bool { return w.whole == o.whole })
	if c.dialect == Full {
		c.names.addDeclared(o, class)
	}
	for _, later := range c.namesakes(c.written[i]) {
		for _, a := range later.attributes {
			if f := a.Symbol(); o.attribute(f) == nil && term.Equal(later.class, o.class) {
				o.attributes = append(o.attributes, term.App(f, c.names.fresh(term.AddedValue, f.Domain[0].Top())))
			}
		}
	}
	c.names.open(o, class)
	c.completed[i] = o
}

func (c *completion) completeSubject(o *object) {
	i := c.firstNamed(o.whole.Arg(0))
	if i < 0 || c.completed[i] == nil || !term.Equal(o.class, c.written[i].class) {
		return
	}
	pattern := c.completed[i]
	for _, a := range pattern.attributes {
		if o.attribute(a.Symbol()) == nil {
			o.attributes = append(o.attributes, a)
		}
	}
	if o.class = pattern.class; o.rests == nil {
		o.rests = pattern.rests
	}
}

// Names makes the variables that completion adds.
type Names struct{ taken map[string]bool }

// NewNames returns a source of variables whose names are not those of any in the terms.
func NewNames(terms ...*term.Term) *Names {
	n := &Names{taken: map[string]bool{}}
	for _, t := range terms {
		for _, v := range t.AppendVars(nil) {
			n.taken[v.Name()] = true
		}
	}
	return n
}

func (n *Names) fresh(stem string, sort *term.Sort) *term.Term {
	name := stem
	for i := 2; n.taken[name]; i++ {
		name = stem + strconv.Itoa(i)
	}
	n.taken[name] = true
	return term.Var(name, sort)
}

// open lets an object match subclasses and further attributes. The class may be nil.
func (n *Names) open(o *object, class *term.Sort) {
	if class != nil && !o.class.IsVar() {
		o.class = n.fresh(term.AddedClass, class)
	}
	if o.rests == nil {
		o.rests = []*term.Term{n.fresh(term.AddedRest, o.setSort())}
	}
}

// addDeclared gives an object the attributes that its class declares or inherits.
func (n *Names) addDeclared(o *object, class *term.Sort) {
	for _, f := range o.whole.Symbol().Signature.Symbols {
		for _, d := range f.Decls {
			if d.Class != nil && len(d.Args) == 1 && class.Leq(d.Class) && o.attribute(f) == nil {
				o.attributes = append(o.attributes, term.App(f, n.fresh(term.AddedValue, d.Args[0])))
			}
		}
	}
}
