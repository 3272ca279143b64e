// Package symbolic evaluates terms and formulas that have variables, as Maude would evaluate each
// of their instances.
//
// It is trusted, and it makes no theorem. What it simplifies keeps its meaning, the cases that it
// lists cover all values, and its transitions cover all steps. Where it cannot tell, it leaves
// things as they are. It takes for granted that the equations terminate and are confluent.
package symbolic

import (
	"slices"
	"sync"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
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
	results   []*term.Sort // of the constructors that the user declares
	nonEmpty  map[*term.Sort]bool
	refined   map[*term.Sort]bool
	checked   func() map[*term.Symbol]bool
	extends   sync.Map // from extension to bool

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

// New returns the theory of a system, which is an instance of the block's.
// isTotal tells which functions are known to give values on all values.
func New(block *model.Block, system *model.System, isTotal func(*term.Symbol) bool) *Theory {
	m := system.Module
	th := &Theory{system: system, module: m, isTotal: isTotal, numbers: numbersOf(m), operators: make([]operator, 2*len(m.Symbols))}
	th.assoc, th.joins = make([][]*term.Symbol, len(m.Kinds)), make([][]*term.Symbol, len(m.Kinds))
	if m.Loose {
		th.refuse("the equations have CafeOBJ's meaning")
	}
	if m.Special(term.True) != nil {
		th.yes, th.no = m.Bool(true), m.Bool(false)
	}
	for _, f := range m.Symbols {
		th.operators[f.Index].constructor = m.IsConstructor(f) || f.Special == term.Wildcard || f.Special == term.Summand
		for _, d := range f.Decls {
			if m.IsConstructor(f) && !d.Predefined && !slices.Contains(th.results, d.Result) {
				th.results = append(th.results, d.Result)
			}
		}
		if f.Assoc && m.IsConstructor(f) {
			th.assoc[f.Range.Index] = append(th.assoc[f.Range.Index], f)
		} else if f.Assoc {
			th.joins[f.Range.Index] = append(th.joins[f.Range.Index], f)
		}
	}
	th.open = logic.OpenSorts(m)
	th.nonEmpty, th.refined = logic.NonEmptySorts(m, th.open), th.refinedSorts()
	for _, eq := range m.Equations {
		// That `ceq true = false if C` never applies is an obligation of the specification, like confluence.
		denies := eq.Left.Is(term.True) || eq.Left.Is(term.False)
		builtIn := eq.Predefined && isConnective(eq.Left)
		if !eq.Nonexec && !denies && !builtIn {
			th.file(eq)
		}
	}
	for _, f := range m.Symbols {
		if op := &th.operators[f.Index]; op.constructor && f.Special == "" && op.statements != nil {
			th.addNormaliser(f)
		}
	}
	for _, f := range m.Symbols {
		th.examine(f)
	}
	for _, mb := range m.Memberships {
		th.examineMembership(mb)
	}
	if logic.Exceeds(system, &model.Claim{}) {
		th.refuse("an init holds a formula, has or a fixed constant")
	}
	th.transitions = sync.OnceValue(func() []Transition { return th.TransitionsOf(system) })
	th.checked = sync.OnceValue(func() map[*term.Symbol]bool { return th.checkedFunctions(block) })
	th.stuck = sync.OnceValue(th.findStuck)
	return th
}

// System returns the system that th is about.
func (th *Theory) System() *model.System { return th.system }

// file puts an equation under each operator whose terms it can match.
func (th *Theory) file(eq *term.Statement) {
	tops := []*term.Symbol{eq.Left.Symbol()}
	if th.collapses(eq.Left) {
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

// addNormaliser gives a constructor with equations its normaliser.
func (th *Theory) addNormaliser(f *term.Symbol) {
	normaliser := &term.Symbol{Name: "normal", Domain: []*term.Kind{f.Range}, Range: f.Range,
		Index: len(th.module.Symbols) + f.Index, Signature: f.Signature}
	for _, s := range f.Range.Sorts {
		normaliser.Decls = append(normaliser.Decls, term.Decl{Args: []*term.Sort{s}, Result: s})
	}
	th.tidied, th.operators[f.Index].normaliser = true, normaliser
}

// collapses reports whether a pattern can match a term with another operator on top.
func (th *Theory) collapses(pattern *term.Term) bool {
	f := pattern.Symbol()
	if f == nil || f.Idem {
		return true
	}
	if f.Identity == nil {
		return false
	}
	solid := 0
	for _, arg := range pattern.Args() {
		if arg.IsVar() && !f.Identity.Sort().Leq(arg.Sort()) && !th.isRefined(arg.Sort()) || !th.collapses(arg) && arg.Symbol() != f.Identity.Symbol() {
			solid++
		}
	}
	return solid < 2
}
