// Package solve looks for a contradiction among formulas, or else for a model of them.
//
// It is a conflict-driven search with congruence closure and linear arithmetic. All else is learned on demand: each
// time the search finds an assignment, it builds a model from it, and adds the lemmas that the model breaks. These are
// laws of collections, unfoldings of calls, and instances of quantifiers. Each has a cost, which grows with how many
// lemmas its terms came from, and the cheapest go first.
//
// It is not trusted. A contradiction comes as a fact of the checker.
package solve

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

type (
	term   = checker.Term
	fact   = checker.Fact
	number = checker.Number
)

// A Workspace holds what the solvers on one table share. It serves one goroutine.
type Workspace struct {
	*simplify.Simplifier
	quantifiers map[*term]*quantifier
	symbols     map[symbolKey]int32
	finite      map[checker.Type]bool
}

// NewWorkspace returns a workspace on the table of a simplifier.
func NewWorkspace(s *simplify.Simplifier) *Workspace {
	return &Workspace{Simplifier: s, quantifiers: map[*term]*quantifier{}, symbols: map[symbolKey]int32{},
		finite: map[checker.Type]bool{}}
}

// A Solver holds one problem. More may be added to it after each Solve.
type Solver struct {
	*Workspace
	MaxCost int // of a lemma
	LawCost int // of what has been shown of a function that can also be unfolded

	// AlongCalls suits an induction along the calls of a recursive function. A formula about that is instantiated only
	// at the calls that there are, and a fold that maps by it is taken as a whole.
	AlongCalls bool

	search
	graph
	simplex simplex
	bounds  map[*term]int // the column of each monomial, and of each sum without a constant

	supposed   []*clause
	hypotheses []*hypothesis
	added      map[lemmaKey]bool
	instances  map[*term]int
	preferred  map[*quantifier][]*term
	offers     []offer
	generation int // of the terms that are being added
	regions    int // how many lemmas have asked for an element of some weight
	sets       int // how many sets of nodes have been tried

	censuses int
	borrowed []*Hypothesis // that the relations from those rest on, as far as the refutation has needed them
	key      *term         // if it is set, the solver only looks for this key of a census

	queries int // how many were put to the external solver
	Rounds  int
}

// DefaultMaxCost lets a proof go through about six lemmas that each bring new terms.
const DefaultMaxCost = 14

// NewSolver returns a solver that knows nothing yet.
func (w *Workspace) NewSolver() *Solver {
	s := &Solver{Workspace: w, MaxCost: DefaultMaxCost, bounds: map[*term]int{}, added: map[lemmaKey]bool{}}
	s.atoms, s.nodes, s.signatures = map[*term]int32{}, map[*term]*node{}, map[uint64]*node{}
	s.increment, s.instances, s.preferred = 1, map[*term]int{}, map[*quantifier][]*term{}
	s.yes, s.no = s.node(w.True), s.node(w.False)
	return s
}

// Suppose adds a formula. If the refutation needs it, its clause holds the negation.
func (s *Solver) Suppose(formula *term) {
	s.backtrack(0)
	proof := s.Simplify(formula)
	if c := s.newClause([]*term{simplify.After(formula, proof)}, func() *fact { return s.implication(formula, proof) }); c != nil {
		s.supposed = append(s.supposed, c)
		s.require(c)
	}
}

func (s *Solver) implication(formula *term, equation *fact) *fact {
	if equation == nil {
		return s.By(checker.Resolve, s.Not(formula), formula)
	}
	return s.Derive(checker.Imply, nil, equation)
}

// Assert adds a clause. The given formulas of it are not looked at: they stay in the refutation, if that needs the clause.
func (s *Solver) Assert(given *fact, context ...*term) {
	s.backtrack(0)
	s.require(s.simplified(s.Use(given), context, 0))
}

// A Hypothesis is a formula in normal form, of which only the parts that a model breaks are added.
type Hypothesis struct {
	Formula *term
	Proof   func() *fact // of a clause with the formula; its others stay in the refutation
	Label   any          // for the caller
}

type hypothesis struct {
	*Hypothesis
	conjunct int
	formula  *term
	clause   *clause // once it is added
}

// Offer adds a hypothesis.
func (s *Solver) Offer(h *Hypothesis) {
	for i, conjunct := range h.Formula.Conjuncts() {
		s.hypotheses = append(s.hypotheses, &hypothesis{Hypothesis: h, conjunct: i, formula: conjunct})
	}
}

func (s *Solver) assert(h *hypothesis) {
	h.clause = s.newClause([]*term{h.formula}, func() *fact {
		whole := s.Use(h.Proof())
		if h.formula == h.Formula {
			return whole
		}
		formulas := slices.Clone(whole.Clause())
		formulas[slices.Index(formulas, h.Formula)] = h.formula
		return s.Derive(checker.Resolve, formulas, whole, s.By(checker.Connective, h.Formula, s.Int(h.conjunct)))
	})
	s.require(h.clause)
}

// Used returns the hypotheses that the refutation rests on.
func (s *Solver) Used() (used []*Hypothesis) {
	for _, h := range s.hypotheses {
		if (h.clause != nil && h.clause.fact != nil || slices.Contains(s.borrowed, h.Hypothesis)) && !slices.Contains(used, h.Hypothesis) {
			used = append(used, h.Hypothesis)
		}
	}
	return used
}

// Solve returns a refutation, or else a model. It does not return if the budget runs out.
func (s *Solver) Solve() (*fact, *Model) {
	for {
		s.Rounds++
		if conflict := s.assignAll(); conflict != nil {

			return s.refutation(conflict), nil
		}
		m := s.newModel()
		s.offers = s.offers[:0]
		m.findLemmas()
		if !s.takeOffers() {
			m.Exact = m.Exact && len(s.offers) == 0
			return nil, m
		}
	}
}

// An offer is a lemma that the model breaks, or says nothing of.
type offer struct {
	key  lemmaKey
	cost int
	add  func()
}

type lemmaKey struct {
	rule *checker.Rule
	term *term
}

func (s *Solver) offer(rule *checker.Rule, about *term, cost int, add func()) bool {
	key := lemmaKey{rule, about}
	if s.added[key] {
		return false
	}
	s.offers = append(s.offers, offer{key, cost, add})
	return true
}

// cheapest returns the least cost of an offer so far.
func (s *Solver) cheapest() int {
	least := s.MaxCost
	for _, o := range s.offers {
		least = min(least, o.cost)
	}
	return least
}

// takeOffers adds the cheapest lemmas, and reports whether there were any.
func (s *Solver) takeOffers() (taken bool) {
	least := s.cheapest()
	for _, o := range s.offers {
		if o.cost > least || s.added[o.key] {
			continue
		}
		s.backtrack(0)
		s.added[o.key], s.generation, taken = true, o.cost+1, true
		o.add()
	}
	s.generation = 0
	return taken
}

// Prefer names values that are worth trying for the variables of an existential formula, wherever that is denied.
func (s *Solver) Prefer(formula *term, values []*term) {
	s.preferred[s.quantifierOf(formula.Arg(0))] = values
}
