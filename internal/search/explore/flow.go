package explore

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A class is a set of places between which data moves or is compared. It tells which literals are
// worth trying in a place, and whether the others there are mere names, which can be swapped.
type class struct {
	parent     *class
	arithmetic bool // its data is ordered or computed with
	ruled      bool // and not only to build initial states
	constants  []*term.Term
}

func (c *class) root() *class {
	for c.parent != nil {
		c = c.parent
	}
	return c
}

func (c *class) add(constants ...*term.Term) {
	for _, t := range constants {
		if term.Index(c.constants, t) < 0 && len(c.constants) < maxConstants {
			c.constants = append(c.constants, t)
		}
	}
}

const maxConstants = 12

func merge(a, b *class) {
	if a, b = a.root(), b.root(); a != b {
		b.parent, a.arithmetic, a.ruled = a, a.arithmetic || b.arithmetic, a.ruled || b.ruled
		a.add(b.constants...)
	}
}

// A place is an argument or the result of an operator, or a variable of one statement.
type place struct {
	owner any    // a symbol, a statement, a claim or an init
	index uint64 // of the argument, or result, or the variable's hash
}

const result = ^uint64(0)

// A flow divides the places of a system into classes, much as type inference would.
type flow struct {
	classes   map[place]*class
	equations map[*term.Symbol][]*term.Statement // those not yet visited
	initial   map[*term.Symbol]bool              // the operators that the inits mention, however indirectly
	inInits   bool
}

func newFlow(sys *model.System, claims []*model.Claim) *flow {
	f := &flow{classes: map[place]*class{}, equations: map[*term.Symbol][]*term.Statement{},
		initial: map[*term.Symbol]bool{}, inInits: true}
	for _, s := range slices.Concat(sys.Module.Equations, sys.Module.Memberships) {
		f.equations[s.Left.Symbol()] = append(f.equations[s.Left.Symbol()], s)
	}
	state := &class{}
	for i := range sys.Inits {
		init := &sys.Inits[i]
		merge(state, f.visit(init, init.Term))
		f.condition(init, init.Cond)
	}
	f.inInits = false
	for _, c := range claims {
		if c.Pattern != nil {
			merge(state, f.visit(c, c.Pattern))
		}
		if c.Image != nil {
			f.visit(c, c.Image)
		}
		f.condition(c, slices.Concat(c.Given, c.Then))
	}
	for _, rule := range sys.Rules {
		if c := f.statement(rule); len(sys.Inits) > 0 && rule.Left.Kind() == sys.Inits[0].Term.Kind() {
			merge(state, c)
		}
	}
	return f
}

func (f *flow) newClass(arithmetic bool) *class {
	return &class{arithmetic: arithmetic, ruled: arithmetic && !f.inInits}
}

func (f *flow) at(p place) *class {
	if f.classes[p] == nil {
		f.classes[p] = &class{}
	}
	return f.classes[p].root()
}

// variable returns the class of a variable of a statement, a claim or an init.
func (f *flow) variable(owner any, v *term.Term) *class { return f.at(place{owner, v.Hash()}) }

// argument returns the class of argument i of a flattened term.
func (f *flow) argument(op *term.Symbol, i int) *class {
	if op.Assoc || op.Identity != nil && op.Domain[min(i, 1)] == op.Range {
		return f.at(place{op, result})
	}
	if op.Comm {
		i = 0
	}
	return f.at(place{op, uint64(i)})
}

func (f *flow) statement(s *term.Statement) *class {
	c := f.visit(s, s.Left)
	if s.Right != nil {
		merge(c, f.visit(s, s.Right))
	}
	f.condition(s, s.Cond)
	return c
}

func (f *flow) condition(owner any, cond term.Condition) {
	for _, fragment := range cond {
		c := f.visit(owner, fragment.Left)
		if fragment.Right != nil {
			merge(c, f.visit(owner, fragment.Right))
		} else {
			merge(c, f.newClass(true))
		}
	}
}

func (f *flow) visit(owner any, t *term.Term) *class {
	op := t.Symbol()
	switch {
	case t.IsVar():
		return f.variable(owner, t)
	case t.IsLiteral():
		return &class{constants: []*term.Term{t}}
	case op.Special != "" || op.Parameter:
		return f.builtin(owner, t)
	}
	f.initial[op] = f.initial[op] || f.inInits
	for i, arg := range t.Args() {
		merge(f.visit(owner, arg), f.argument(op, i))
	}
	equations := f.equations[op]
	delete(f.equations, op)
	for _, equation := range equations {
		f.statement(equation)
	}
	return f.at(place{op, result})
}

// builtin keeps the calls of a built-in apart, since every number would otherwise meet in `+`.
func (f *flow) builtin(owner any, t *term.Term) *class {
	copies := t.Is(term.Branch) || t.Is(term.Equality) || t.Is(term.Unequal)
	outcome := f.newClass(!copies)
	byKind := map[*term.Kind]*class{t.Kind(): outcome}
	for _, arg := range t.Args() {
		if byKind[arg.Kind()] == nil {
			byKind[arg.Kind()] = f.newClass(!copies && !t.Is(term.Count))
		}
		merge(byKind[arg.Kind()], f.visit(owner, arg))
	}
	return outcome
}
