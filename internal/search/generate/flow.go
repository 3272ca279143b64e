package generate

import (
	"context"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Class is a set of places between which data moves or is compared. It tells which literals are
// worth trying in a place, and whether the others there are mere names, which can be swapped.
type Class struct {
	Arithmetic bool         // its data is ordered or computed with, if only to build initial states
	Ordered    bool         // rules or claims do so
	Constants  []*term.Term // the literals that flow into it, of which rules or claims mention those in special
	special    []*term.Term

	// Whole is the class that the inits make it part of, if it is one of a flow of rules, and otherwise itself.
	Whole *Class

	parent *Class
}

func (c *Class) root() *Class {
	for c.parent != nil {
		c = c.parent
	}
	return c
}

func (c *Class) add(constants ...*term.Term) {
	for _, t := range constants {
		if term.Index(c.Constants, t) < 0 && len(c.Constants) < maxConstants {
			c.Constants = append(c.Constants, t)
		}
	}
}

const maxConstants = 12

func merge(a, b *Class) {
	a, b = a.root(), b.root()
	if a == b {
		return
	}
	b.parent, a.Arithmetic, a.Ordered = a, a.Arithmetic || b.Arithmetic, a.Ordered || b.Ordered
	a.add(b.Constants...)
	if len(a.special) < len(b.special) {
		a.special, b.special = b.special, a.special // the loop below is then over the fewer
	}
	for _, t := range b.special {
		if term.Index(a.special, t) < 0 {
			a.special = append(a.special, t)
		}
	}
}

// A place is an argument or the result of an operator, or a variable of one statement.
type place struct {
	owner any    // a symbol, a statement, a claim or an init
	index uint64 // of the argument, or result, or the variable's hash
}

const result = ^uint64(0)

// A Flow divides the places of a system into classes, much as type inference would.
// It does not change once it is made, and goroutines may share it.
type Flow struct {
	State *Class // of whole states
	// OfRules leaves out what the inits link. There, the number of processes is not of a class with their ids.
	OfRules *Flow

	world     *ground.World
	classes   map[place]*Class
	equations map[*term.Symbol][]*term.Statement // those not yet visited
	ruled     map[*term.Symbol]bool              // the operators that rules or claims mention, however indirectly
	initial   map[*term.Symbol]bool              // likewise for the inits
	counted   [][2]*Class                        // see visitCount; they are merged once OfRules is made
	inInits   bool
	unknown   *Class // of the places that nothing mentions
}

func newFlow(w *ground.World, claims []*model.Claim) *Flow {
	f := &Flow{State: &Class{}, world: w, classes: map[place]*Class{}, unknown: &Class{},
		ruled: map[*term.Symbol]bool{}, initial: map[*term.Symbol]bool{}}
	f.listEquations()
	for _, c := range claims {
		f.claim(c)
	}
	for _, rule := range w.Rules {
		if c := f.statement(rule); len(w.Inits) > 0 && rule.Left.Kind() == w.Inits[0].Term.Kind() {
			merge(f.State, c)
		}
	}
	f.OfRules = f.snapshot()
	for _, pair := range f.counted {
		merge(pair[0], pair[1])
		merge(pair[0], f.newClass(true))
	}
	f.inInits = true
	f.listEquations()
	for i := range w.Inits {
		init := &w.Inits[i]
		merge(f.State, f.visit(init, init.Term))
		f.condition(init, init.Cond)
	}
	for p, c := range f.classes {
		f.classes[p], c.root().Whole = c.root(), c.root()
		if own := f.OfRules.classes[p]; own != nil {
			own.Whole = c.root()
		} else {
			f.OfRules.classes[p] = c.root()
		}
	}
	f.State, f.world = f.State.root(), nil
	f.State.Whole, f.OfRules.State.Whole, f.unknown.Whole = f.State, f.State, f.unknown
	return f
}

// snapshot returns a copy of the flow so far, which is finished.
func (f *Flow) snapshot() *Flow {
	copies := map[*Class]*Class{}
	copyOf := func(c *Class) *Class {
		c = c.root()
		if copies[c] == nil {
			copies[c] = &Class{Arithmetic: c.Arithmetic, Ordered: c.Ordered, Constants: slices.Clone(c.Constants), special: slices.Clone(c.special)}
		}
		return copies[c]
	}
	own := &Flow{State: copyOf(f.State), classes: map[place]*Class{}, ruled: f.ruled, initial: f.initial, unknown: f.unknown}
	for p, c := range f.classes {
		own.classes[p] = copyOf(c)
	}
	return own
}

func (f *Flow) listEquations() {
	f.equations = map[*term.Symbol][]*term.Statement{}
	for _, s := range slices.Concat(f.world.Module.Equations, f.world.Module.Memberships) {
		f.equations[s.Left.Symbol()] = append(f.equations[s.Left.Symbol()], s)
	}
}

func (f *Flow) claim(c *model.Claim) {
	for _, pattern := range []*term.Term{c.Pattern, c.Goal} {
		if pattern != nil {
			merge(f.State, f.visit(c, pattern))
		}
	}
	if c.Image != nil {
		f.visit(c, c.Image)
	}
	cond := slices.Concat(c.Given, c.Then)
	f.condition(c, cond)
	// In `2 * X + 1 = 97227`, the number to try is not written.
	if slices.ContainsFunc(cond.AppendTerms(nil), func(t *term.Term) bool { return t.Any(isLarge) }) {
		query := f.world.NewQuery(nil, cond, nil)
		for _, v := range cond.AppendVars(nil) {
			if thresholds := query.Thresholds(context.Background(), v, nil); len(thresholds) > 0 {
				f.Variable(c, v).add(thresholds[0])
			}
		}
	}
}

func isLarge(t *term.Term) bool {
	q, ok := t.Rat()
	return ok && q.Num().BitLen() > 1
}

func (f *Flow) newClass(arithmetic bool) *Class {
	return &Class{Arithmetic: arithmetic, Ordered: arithmetic && !f.inInits}
}

func (f *Flow) at(p place) *Class {
	c := f.classes[p]
	switch {
	case c != nil:
		return c.root()
	case f.world == nil:
		return f.unknown
	}
	f.classes[p] = &Class{}
	return f.classes[p]
}

// Variable returns the class of a variable of a statement, a claim or an init, or of one that stands for a
// fixed constant.
func (f *Flow) Variable(owner any, v *term.Term) *Class {
	if fixed := f.classes[place{nil, v.Hash()}]; fixed != nil {
		return fixed.root()
	}
	return f.at(place{owner, v.Hash()})
}

// Result returns the class of the values of an operator.
func (f *Flow) Result(op *term.Symbol) *Class { return f.at(place{op, result}) }

// Argument returns the class of argument i of a flattened term.
func (f *Flow) Argument(op *term.Symbol, i int) *Class {
	if op.Assoc || op.Identity != nil && op.Domain[min(i, 1)] == op.Range {
		return f.Result(op)
	}
	if op.Comm {
		i = 0
	}
	return f.at(place{op, uint64(i)})
}

// IsName reports whether t is an atom that rules and claims treat like all others of its class and sort.
func (f *Flow) IsName(t *term.Term, c *Class) bool {
	switch {
	case c.Ordered:
		return false
	case t.IsVar():
		return true
	case t.IsLiteral():
		return term.Index(c.special, t) < 0
	}
	return t.Len() == 0 && t.Symbol().Special == "" && !f.ruled[t.Symbol()]
}

func (f *Flow) statement(s *term.Statement) *Class {
	c := f.visit(s, s.Left)
	if s.Right != nil {
		merge(c, f.visit(s, s.Right))
	}
	f.condition(s, s.Cond)
	return c
}

func (f *Flow) condition(owner any, cond term.Condition) {
	cond.Any(func(fragment term.Fragment) bool {
		switch {
		case fragment.IsFormula():
		case fragment.Right != nil:
			merge(f.visit(owner, fragment.Left), f.visit(owner, fragment.Right))
		default:
			merge(f.visit(owner, fragment.Left), f.newClass(true))
		}
		return false
	})
}

func (f *Flow) visit(owner any, t *term.Term) *Class {
	op := t.Symbol()
	switch {
	case t.IsVar():
		return f.Variable(owner, t)
	case t.IsLiteral() && f.inInits:
		return &Class{Constants: []*term.Term{t}}
	case t.IsLiteral():
		return &Class{Constants: []*term.Term{t}, special: []*term.Term{t}}
	case op.Fixed && f.world.Lift(t) != t:
		return f.Variable(nil, f.world.Lift(t))
	case op.Special != "" || op.Parameter:
		return f.builtin(owner, t)
	}
	if f.inInits {
		f.initial[op] = true
	} else {
		f.ruled[op] = true
	}
	for i, arg := range t.Operands() {
		if !f.inInits && f.countsOff(op, i) {
			f.visitCount(owner, arg, op, i)
			continue
		}
		merge(f.visit(owner, arg), f.Argument(op, i))
	}
	equations := f.equations[op]
	delete(f.equations, op)
	for _, equation := range equations {
		f.statement(equation)
	}
	return f.Result(op)
}

// countsOff reports whether a function makes elements for each number below an argument, as a broadcast does.
func (f *Flow) countsOff(op *term.Symbol, i int) bool {
	return slices.ContainsFunc(f.world.Module.EquationsOf(op), func(eq *term.Statement) bool {
		return !op.Assoc && i < eq.Left.Len() && eq.Left.Arg(i).Is(term.Successor) && eq.Right.Symbol() != nil && eq.Right.Symbol().Assoc &&
			eq.Right.Symbol().Special == "" && eq.Left.Kind() != eq.Left.Arg(i).Kind()
	})
}

// visitCount is for such an argument. To the rules, the numbers that it counts off are mere names.
func (f *Flow) visitCount(owner any, arg *term.Term, op *term.Symbol, i int) {
	if eq, ok := owner.(*term.Statement); ok && eq.Left.Symbol() == op {
		for _, x := range arg.AppendVars(nil) {
			merge(f.Variable(owner, x), f.Argument(op, i))
		}
		return
	}
	f.counted = append(f.counted, [2]*Class{f.visit(owner, arg), f.Argument(op, i)})
}

// builtin keeps the calls of a built-in apart, since every number would otherwise meet in `+`.
func (f *Flow) builtin(owner any, t *term.Term) *Class {
	copies := t.Is(term.Branch) || t.Is(term.Equality) || t.Is(term.Unequal)
	outcome := f.newClass(!copies)
	byKind := map[*term.Kind]*Class{t.Kind(): outcome}
	for _, arg := range t.Operands() {
		if byKind[arg.Kind()] == nil {
			byKind[arg.Kind()] = f.newClass(!copies && (!t.Symbol().TakesTemplate() || t.Is(term.Sum)))
		}
		merge(byKind[arg.Kind()], f.visit(owner, arg))
	}
	return outcome
}

// Atoms adds to atoms those that t, of class own, holds in the places of another class, and that are not yet there.
func (f *Flow) Atoms(t *term.Term, own, wanted *Class, atoms []*term.Term) []*term.Term {
	if t.IsVar() || t.Len() == 0 {
		if own == wanted && term.Index(atoms, t) < 0 {
			atoms = append(atoms, t)
		}
		return atoms
	}
	for i, operand := range t.Operands() {
		atoms = f.Atoms(operand, f.Argument(t.Symbol(), i), wanted, atoms)
	}
	return atoms
}
