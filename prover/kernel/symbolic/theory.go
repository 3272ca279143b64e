// Package symbolic evaluates terms and formulas that have variables, as Maude would evaluate each
// of their instances.
//
// It is trusted, and it makes no theorem. What it simplifies keeps its meaning, the cases that it
// lists cover all values, and its transitions cover all steps. Where it cannot tell, it leaves
// things as they are. It takes for granted that the equations terminate and are confluent.
package symbolic

import (
	"fmt"
	"slices"
	"sync"

	"reprove/prover/model"
	"reprove/rewrite/term"
)

// A Theory is a transition system, made ready for reasoning. Goroutines may share it.
type Theory struct {
	system *model.System
	module *term.Module
	numbers
	yes, no *term.Term // nil in a module without Bool

	// operators are by Symbol.Index. The module's symbols are followed by their normalisers.
	operators []operator
	tidied    bool             // some constructor has equations
	assoc     [][]*term.Symbol // the assoc constructors, by Kind.Index
	joins     [][]*term.Symbol // the other assoc operators, likewise
	open      map[*term.Sort]bool

	unsupported error
	isTotal     func(*term.Symbol) bool
	// These depend on which functions are total, so they are worked out when the first proof starts.
	transitions func() []Transition
	stuck       func() *stuckness
}

// An operator is what is known of one symbol.
type operator struct {
	constructor bool
	statements  []*term.Statement
	// normaliser is set for a constructor f that has equations. A term f(x) always stands for
	// itself, and normaliser(f(x)) for its normal form. So all constructors can be taken as free.
	normaliser *term.Symbol

	prepared sync.Once
	definition
}

// New returns the theory of a system. isTotal tells which functions are known to give values on all values.
func New(system *model.System, isTotal func(*term.Symbol) bool) *Theory {
	m := system.Module
	th := &Theory{system: system, module: m, isTotal: isTotal, numbers: numbersOf(m), operators: make([]operator, 2*len(m.Symbols))}
	th.assoc, th.joins = make([][]*term.Symbol, len(m.Kinds)), make([][]*term.Symbol, len(m.Kinds))
	if m.Special(term.True) != nil {
		th.yes, th.no = m.Bool(true), m.Bool(false)
	}
	for _, f := range m.Symbols {
		th.operators[f.Index].constructor = m.IsConstructor(f) || f.Special == term.Wildcard || f.Special == term.Summand
		if f.Assoc && m.IsConstructor(f) {
			th.assoc[f.Range.Index] = append(th.assoc[f.Range.Index], f)
		} else if f.Assoc {
			th.joins[f.Range.Index] = append(th.joins[f.Range.Index], f)
		}
	}
	for _, eq := range m.Equations {
		// That `ceq true = false if C` never applies is an obligation of the specification, like confluence.
		denies := eq.Left.Is(term.True) || eq.Left.Is(term.False)
		if !eq.Nonexec && !denies && !(eq.Predefined && isConnective(eq.Left)) {
			th.file(eq)
		}
	}
	for _, f := range m.Symbols {
		th.examine(f)
	}
	th.open = openSorts(m)
	th.transitions = sync.OnceValue(func() []Transition { return th.TransitionsOf(system) })
	th.stuck = sync.OnceValue(th.findStuck)
	return th
}

// System returns the system that th is about.
func (th *Theory) System() *model.System { return th.system }

// Unsupported returns the reason why nothing can be said of the module, or nil.
func (th *Theory) Unsupported() error { return th.unsupported }

// file puts an equation under each operator whose terms it can match.
func (th *Theory) file(eq *term.Statement) {
	tops := []*term.Symbol{eq.Left.Symbol()}
	if collapses(eq.Left) {
		if eq.Left.IsVar() || !th.constructs(eq.Left) {
			th.refuse("the left side of the equation at %v can match terms of any operator", eq.Pos)
			return
		}
		tops = th.module.Constructors(eq.Left.Kind().Top())
	}
	for _, f := range tops {
		th.operators[f.Index].statements = append(th.operators[f.Index].statements, eq)
	}
}

// examine gives a constructor its normaliser, and refuses what would change the built-in values.
func (th *Theory) examine(f *term.Symbol) {
	op := &th.operators[f.Index]
	usersOwn := slices.ContainsFunc(op.statements, func(eq *term.Statement) bool { return !eq.Predefined })
	intoBuiltIn := slices.ContainsFunc(f.Decls, func(d term.Decl) bool {
		return th.IsIntegerSort(d.Result) || th.yes != nil && d.Result == th.yes.Sort()
	})
	switch {
	case op.constructor && f.Special == "" && intoBuiltIn:
		th.refuse("the constructor %s adds values to the predefined sort %s", f, f.Decls[0].Result)
	case usersOwn && f.Special != "" && (op.constructor || f.Poly):
		th.refuse("an equation changes the predefined operator %s", f)
	case f.Strat != nil && f.Special == "" && f.Decls[0].Origin != "EXT-BOOL" && !isEager(f):
		th.refuse("the operator %s has a lazy evaluation strategy", f)
	case op.constructor && f.Special == "" && op.statements != nil:
		th.tidied = true
		op.normaliser = &term.Symbol{Name: "normal", Domain: []*term.Kind{f.Range}, Range: f.Range,
			Index: len(th.module.Symbols) + f.Index, Signature: f.Signature}
		for _, s := range f.Range.Sorts {
			op.normaliser.Decls = append(op.normaliser.Decls, term.Decl{Args: []*term.Sort{s}, Result: s})
		}
	}
}

func (th *Theory) refuse(format string, args ...any) {
	if th.unsupported == nil {
		th.unsupported = fmt.Errorf(format+", which proofs do not support", args...)
	}
}

// isEager reports whether f's strategy evaluates every argument, and only then the top.
func isEager(f *term.Symbol) bool {
	top := slices.Index(f.Strat, 0)
	for i := range f.Arity() {
		if at := slices.Index(f.Strat, i+1); at < 0 || at > top {
			return false
		}
	}
	return top >= 0
}

// collapses reports whether a pattern can match a term with another operator on top.
func collapses(pattern *term.Term) bool {
	f := pattern.Symbol()
	if f == nil || f.Idem {
		return true
	}
	if f.Identity == nil {
		return false
	}
	solid := 0
	for _, arg := range pattern.Args() {
		if arg.IsVar() && !f.Identity.Sort().Leq(arg.Sort()) || !collapses(arg) && arg.Symbol() != f.Identity.Symbol() {
			solid++
		}
	}
	return solid < 2
}
