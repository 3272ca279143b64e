package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// contains reports whether a column is another, or lies within it.
func (c *column) contains(inner *column) bool {
	within := func(part *column) bool { return part.contains(inner) }
	return c == inner || slices.ContainsFunc(c.args, within) || slices.ContainsFunc(c.once, within)
}

// parts returns the parts of a row that a lookup speaks of, or else the first.
func (l *lookup) parts() []*column {
	used := slices.DeleteFunc(slices.Clone(l.table.parts), func(part *column) bool {
		isFiltered := func(f filter) bool { return f.column != l.table.key && part.contains(f.column) }
		return !slices.ContainsFunc(l.filters, isFiltered) && (l.summand == nil || !part.contains(l.summand))
	})
	if len(used) == 0 {
		return l.table.parts[:1]
	}
	return used
}

// A stencil writes the rows that a lookup asks for as templates of has, count and sum.
type stencil struct {
	*writer
	filled  map[*column]*term.Term
	locals  []*term.Term
	further term.Condition
	isMatch bool // it is for a pattern, which has variables in place of wildcards
}

func (w *writer) newStencil(l *lookup) *stencil {
	s := &stencil{writer: w, filled: map[*column]*term.Term{}}
	for _, f := range l.filters {
		operand := w.expr(f.with)
		if f.relation == equals && (l.table.kind != choice || w.isPattern(operand)) {
			s.filled[f.column] = operand
		} else {
			s.further = append(s.further, w.relation(s.local(f.column), f.relation, operand))
		}
	}
	if key := l.table.key; len(l.parts()) > 1 && s.filled[key] == nil {
		s.local(key)
	}
	if l.summand != nil {
		s.filled[l.summand] = term.App(w.module.Special(term.Summand))
	}
	return s
}

func (s *stencil) local(c *column) *term.Term {
	s.filled[c] = s.fresh(c.sort, c.place)
	s.locals = append(s.locals, s.filled[c])
	return s.filled[c]
}

func (s *stencil) isFilled(c *column) bool {
	return s.filled[c] != nil || slices.ContainsFunc(c.args, s.isFilled) || slices.ContainsFunc(c.once, s.isFilled)
}

func (s *stencil) hole(c *column) *term.Term {
	if s.isMatch {
		return s.fresh(c.sort, c.place)
	}
	return s.wildcard(c.sort.Kind)
}

func (s *stencil) template(c *column, isPart bool) *term.Term {
	var args []*term.Term
	switch {
	case c.alias != nil:
		return s.template(c.alias, false)
	case s.filled[c] != nil:
		return s.filled[c]
	case c.constant != nil:
		return c.constant
	case c.op != nil && (isPart || s.isFilled(c)):
		for _, arg := range c.args {
			args = append(args, s.template(arg, false))
		}
		return term.App(c.op, args...)
	case !s.isFilled(c):
		return s.hole(c)
	}
	for _, part := range c.once {
		if s.isFilled(part) {
			args = append(args, s.template(part, true))
		}
	}
	return term.App(c.join, append(args, s.hole(c))...)
}

// within says that a collection or a field has a row of a table.
func (s *stencil) within(t *table, parts []*column, holder *term.Term) (cond term.Condition) {
	s.isMatch = t.kind == choice
	for _, part := range parts {
		if s.isMatch {
			cond = append(cond, term.Fragment{Form: term.Matches, Left: s.template(part, true), Right: holder})
		} else {
			cond = append(cond, s.has(s.template(part, true), holder))
		}
	}
	return cond
}

func (l *lookup) write(w *writer, t truth) {
	s := w.newStencil(l)
	var cond term.Condition
	var holder *term.Term
	if parent := l.table.parent; l.scope < 0 {
		holder = s.local(l.table.holder)
		cond = s.within(parent, parent.parts, w.term(0, parent.holder))
	} else {
		holder = w.term(l.scope, l.table.holder)
	}
	cond = slices.Concat(cond, s.within(l.table, l.parts(), holder), s.further)
	// A match binds its own variables.
	locals := slices.DeleteFunc(s.locals, func(x *term.Term) bool {
		return slices.ContainsFunc(cond, func(f term.Fragment) bool { return f.Form == term.Matches && f.Left.Contains(x) })
	})
	w.state(quantified(locals, cond), t)
}

func (w *writer) tally(l *lookup) *term.Term {
	special, collection := term.Count, w.term(l.scope, l.table.holder)
	if l.summand != nil {
		special = term.Sum
	}
	return term.App(w.module.Instance(special, collection.Kind()), w.newStencil(l).template(l.parts()[0], true), collection)
}

// allVariables returns those of a condition, the quantified ones included.
func allVariables(cond term.Condition) (vars []*term.Term) {
	cond.Any(func(f term.Fragment) bool {
		for _, t := range append([]*term.Term{f.Left, f.Right}, f.Terms...) {
			if t != nil {
				vars = t.AppendVars(vars)
			}
		}
		return false
	})
	return vars
}

// renamed applies a substitution throughout a condition, to the variables of its quantifiers too.
func renamed(cond term.Condition, s term.Subst) term.Condition {
	cond = slices.Clone(cond)
	for i := range cond {
		f := &cond[i]
		for _, side := range []**term.Term{&f.Left, &f.Right} {
			if *side != nil {
				*side = s.Apply(*side)
			}
		}
		f.Terms, f.Parts = slices.Clone(f.Terms), slices.Clone(f.Parts)
		for j, t := range f.Terms {
			f.Terms[j] = s.Apply(t)
		}
		for j, part := range f.Parts {
			f.Parts[j] = renamed(part, s)
		}
	}
	return cond
}
