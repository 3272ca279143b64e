package explore

import (
	"slices"

	"reprove/internal/check/ground"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// A chooser picks the values of the variables that nonexec rules leave unbound.
type chooser struct {
	*generator
	size  int  // of the instance, which is how many names take part
	wide  bool // data takes many values, not the few likeliest
	hints []*term.Term
	work  int // what its searches would have cost had it remembered none

	known map[choiceKey][]*term.Term
	reads map[*term.Statement][]*term.Term // the variables of each rule's condition
}

const searchWork = 16 // steps that take as long as a search for values

type choiceKey struct {
	rule      *term.Statement
	v, inputs uint64
}

func (e *Explorer) chooser(size int, wide bool) *chooser {
	return &chooser{generator: e.generator(max(size+1, usualWidth)), size: size, wide: wide,
		known: map[choiceKey][]*term.Term{}, reads: map[*term.Statement][]*term.Term{}}
}

func (c *chooser) stepper(rules ...*term.Statement) *search.Stepper {
	return search.NewStepper(c.Reducer, rules, search.Options{TopOnly: c.System.Reach != nil, Choose: c.choose})
}

func unbound(rule *term.Statement) []*term.Term {
	return ground.Unbound(rule.Left, rule.Cond, rule.Right)
}

func (e *Explorer) chooses() bool {
	return slices.ContainsFunc(e.Rules, func(rule *term.Statement) bool { return len(unbound(rule)) > 0 })
}

// choosesNames reports whether some rule chooses more than a number to compute with.
func (e *Explorer) choosesNames() bool {
	return slices.ContainsFunc(e.Rules, func(rule *term.Statement) bool {
		return slices.ContainsFunc(unbound(rule), func(v *term.Term) bool { return !e.isData(v, e.flow().variable(rule, v)) })
	})
}

func (e *Explorer) isData(v *term.Term, c *class) bool {
	return c.ruled && len(e.constructors(v.Sort())) == 0 && !e.HasStandIns(v.Sort())
}

// choose returns the first few values of v with which the rule's condition can be met.
func (c *chooser) choose(rule *term.Statement, v *term.Term, bound term.Subst) []*term.Term {
	reads, ok := c.reads[rule]
	if !ok {
		reads = rule.Cond.AppendVars(nil)
		c.reads[rule] = reads
	}
	key, p := choiceKey{rule: rule, v: v.Hash()}, puzzle{budget: 200}
	if term.Index(reads, v) >= 0 {
		p.cond, p.given, c.work = rule.Cond, only(bound, reads), c.work+searchWork
		for _, b := range p.given {
			key.inputs = combine(key.inputs, b.Value.Hash())
		}
	}
	if values, ok := c.known[key]; ok {
		return values
	}
	for _, u := range unbound(rule) {
		if term.Equal(u, v) || p.cond != nil && term.Index(reads, u) >= 0 && bound.Lookup(u) == nil {
			p.unknowns = append(p.unknowns, unknown{v: u, first: c.hints, domain: c.domain(u.Sort(), c.flow().variable(rule, u), nil)})
		}
	}
	var values []*term.Term
	limit := c.breadth(v, c.flow().variable(rule, v)) + len(c.hints)
	for s := range c.solve(p) {
		if value := s.Lookup(v); term.Index(values, value) < 0 && c.IsConstructed(value) {
			if values = append(values, value); len(values) == limit {
				break
			}
		}
	}
	c.known[key] = values
	return values
}

// breadth returns how many values a variable takes.
func (c *chooser) breadth(v *term.Term, class *class) int {
	notable := 0
	for _, t := range class.constants {
		if n, ok := t.Int64(); !ok || n < 0 || n > 1 {
			notable++
		}
	}
	switch {
	case c.wide && c.isData(v, class):
		return 3 + 3*notable
	case c.wide:
		return 24
	case c.isData(v, class):
		return 2 + min(notable, 2)
	case len(c.constructors(v.Sort())) == 0 && class.arithmetic:
		return c.size + 1 + min(notable, 2) // an init may number its processes from 0 or from 1
	case len(c.constructors(v.Sort())) == 0:
		return max(2, c.size) + min(notable, 2)
	}
	return 4 + c.size
}
