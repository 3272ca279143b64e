package checker

import "slices"

// A Fact holds for all values of its variables, if its hypotheses do. It is a clause, of which some formula is true,
// or else an equation between two terms. Only a Rule makes one: the zero Fact belongs to no table, and is refused.
type Fact struct {
	table      *Table
	clause     []*Term
	from, to   *Term
	hypothesis *Hypothesis // that it adds to those of its premises
	rests      bool        // it has some hypothesis

	rule     *Rule
	terms    []*Term
	premises []*Fact
}

// A Hypothesis is something that a fact rests on, and that the checker has not shown.
// Like a fact, it speaks of all values of its variables.
type Hypothesis struct {
	Kind    HypothesisKind
	Name    string // or the query, where the solver vouches for it
	Formula *Term
}

// A HypothesisKind says who vouches for a hypothesis.
type HypothesisKind string

// The kinds of Hypothesis.
const (
	Assumed  HypothesisKind = "assumed" // nobody
	Axiom    HypothesisKind = "axiom"   // the theory, which demands it of each instance
	BySolver HypothesisKind = "solver"
)

// Theory returns what the fact is about.
func (f *Fact) Theory() *Theory { return f.table.Theory }

// Clause returns the formulas of a clause.
func (f *Fact) Clause() []*Term { return slices.Clone(f.clause) }

// Sides returns the sides of an equation, and nothing for a clause.
func (f *Fact) Sides() (from, to *Term) { return f.from, f.to }

// Hypotheses returns what the fact rests on, each once.
func (f *Fact) Hypotheses() (found []*Hypothesis) {
	seen, byHash := map[*Fact]bool{f: true}, map[uint64]*Hypothesis{}
	for pending := []*Fact{f}; len(pending) > 0; pending = pending[1:] {
		if h := pending[0].hypothesis; h != nil {
			hash := mix(hashText(h.Name), h.Formula.hash)
			if known := byHash[hash]; known == nil || !known.sameAs(h) {
				found, byHash[hash] = append(found, new(*h)), h
			}
		}
		for _, premise := range pending[0].premises {
			if premise.rests && !seen[premise] {
				pending, seen[premise] = append(pending, premise), true
			}
		}
	}
	return found
}

// Derivation returns how the fact was made.
func (f *Fact) Derivation() (rule *Rule, terms []*Term, premises []*Fact) {
	return f.rule, slices.Clone(f.terms), slices.Clone(f.premises)
}

// Proves reports whether the fact is just claim number i of its theory.
func (f *Fact) Proves(i int) bool {
	require(f.table != nil, "no rule has made a fact")
	claim := f.table.claims[i].formula
	return every(f.formulas(), func(formula *Term) bool { return sameStructure(formula, claim, map[*Term]*Term{}) })
}

// sameStructure compares terms without touching their tables, which may be in use.
func sameStructure(a, b *Term, seen map[*Term]*Term) bool {
	if seen[a] == b {
		return true
	}
	seen[a] = b
	return a.head == b.head && a.Text() == b.Text() &&
		slices.EqualFunc(a.args, b.args, func(x, y *Term) bool { return sameStructure(x, y, seen) })
}

// A Rule makes a fact from terms and from other facts. Its comment lists the terms, and after a semicolon the facts.
type Rule struct {
	name   string
	derive func(tb *Table, terms []*Term, premises []*Fact) *Fact
}

func (r *Rule) String() string { return r.name }

// rules holds each Rule by its name in certificates. It is complete before the package is used.
var rules = map[string]*Rule{}

func newRule(name string, derive func(tb *Table, terms []*Term, premises []*Fact) *Fact) *Rule {
	rules[name] = &Rule{name, derive}
	return rules[name]
}

// newLaw makes a rule that equates its first term with another, where it applies.
func newLaw(name string, image func(tb *Table, t *Term) *Term) *Rule {
	return newRule(name, func(tb *Table, terms []*Term, _ []*Fact) *Fact {
		return equation(terms[0], image(tb, terms[0]))
	})
}

// newAxiom makes a rule that states a formula about its first term, where it applies.
func newAxiom(name string, state func(tb *Table, t *Term) *Term) *Rule {
	return newRule(name, func(tb *Table, terms []*Term, _ []*Fact) *Fact {
		if formula := state(tb, terms[0]); formula != nil {
			return clause(formula)
		}
		return nil
	})
}

func equation(from, to *Term) *Fact {
	if to == nil {
		return nil
	}
	return &Fact{from: from, to: to}
}

func clause(formulas ...*Term) *Fact {
	kept := make([]*Term, 0, len(formulas))
	for _, f := range formulas {
		require(f.IsOnly(Booleans), "a clause holds what is no formula")
		if f != f.table.False && (len(formulas) > 16 || !slices.Contains(kept, f)) {
			kept = append(kept, f)
		}
	}
	return &Fact{clause: kept}
}

// Derive applies a rule. It returns nil where the rule says nothing of these terms.
func (tb *Table) Derive(rule *Rule, terms []*Term, premises ...*Fact) *Fact {
	terms, premises = mapped(terms, tb.Import), mapped(premises, tb.Use)
	for _, premise := range premises {
		tb.spend(len(premise.clause))
	}
	tb.lastVar = 0
	fact := rule.derive(tb, terms, premises)
	if fact != nil {
		fact.table, fact.rule, fact.terms, fact.premises = tb, rule, terms, premises
		fact.rests = fact.hypothesis != nil || slices.ContainsFunc(premises, func(p *Fact) bool { return p.rests })
	}
	return fact
}

// By applies a rule that takes no facts.
func (tb *Table) By(rule *Rule, terms ...*Term) *Fact { return tb.Derive(rule, terms) }

// Use returns this table's copy of a fact of the same theory. Its derivation has no rule, and the original as premise.
func (tb *Table) Use(fact *Fact) *Fact {
	if fact.table == tb {
		return fact
	}
	require(fact.table != nil && fact.table.Theory == tb.Theory, "a fact is of another theory")
	own := &Fact{table: tb, clause: mapped(fact.clause, tb.Import), rests: fact.rests, premises: []*Fact{fact}}
	if fact.from != nil {
		own.from, own.to = tb.Import(fact.from), tb.Import(fact.to)
	}
	return own
}

// Sealed returns a copy of the fact with its hypotheses and no derivation, so that the table of that can be freed.
func (f *Fact) Sealed() *Fact {
	tb := f.Theory().NewTable()
	sealed := tb.Use(f)
	sealed.premises = mapped(f.Hypotheses(), func(h *Hypothesis) *Fact {
		h.Formula = tb.Import(h.Formula)
		return &Fact{table: tb, clause: []*Term{tb.True}, hypothesis: h, rests: true}
	})
	clear(tb.imported)
	return sealed
}

func (h *Hypothesis) sameAs(other *Hypothesis) bool {
	return h.Kind == other.Kind && h.Name == other.Name && sameStructure(h.Formula, other.Formula, map[*Term]*Term{})
}

func (f *Fact) formulas() []*Term {
	require(f.from == nil, "an equation stands where a clause is needed")
	return f.clause
}

func (f *Fact) sides() (from, to *Term) {
	require(f.from != nil, "a clause stands where an equation is needed")
	return f.from, f.to
}

// establishes reports whether each formula of a clause is among those allowed.
func (f *Fact) establishes(allowed ...*Term) bool {
	return slices.Contains(allowed, f.table.True) ||
		every(f.formulas(), func(formula *Term) bool { return slices.Contains(allowed, formula) })
}

// small reads a term that serves as an index.
func small(t *Term) int {
	number, isNumber := t.Number()
	n, isSmall := number.Small()
	require(isNumber && isSmall, "an index is no small integer")
	return n
}

func hypothesis(kind HypothesisKind, name string, formula *Term) *Fact {
	fact := clause(formula)
	fact.hypothesis = &Hypothesis{kind, name, formula}
	return fact
}

// Assume (formula, name as a string) takes a formula on trust.
var Assume = newRule("assume", func(_ *Table, terms []*Term, _ []*Fact) *Fact {
	return hypothesis(Assumed, terms[1].Text(), terms[0])
})

// UseAxiom (number) states an axiom of the theory.
var UseAxiom = newRule("axiom", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	axiom := tb.axioms[small(terms[0])]
	return hypothesis(Axiom, axiom.name, tb.Import(axiom.formula))
})

// Cite (name as a string; fact) restates a fact. It marks the place where a proof appeals to a lemma.
var Cite = newRule("cite", func(_ *Table, _ []*Term, premises []*Fact) *Fact {
	return &Fact{clause: premises[0].clause, from: premises[0].from, to: premises[0].to}
})

// Substitute (variables, values; fact) gives an instance of a fact.
var Substitute = newRule("substitute", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	vars, values := terms[0].Args(), terms[1].Args()
	requireVariables(vars)
	for i, v := range vars {
		require(tb.HasType(values[i], v.typ), "a value lacks the type of its variable")
	}
	instance := func(t *Term) *Term { return tb.Replace(t, vars, values) }
	if p := premises[0]; p.from != nil {
		return equation(instance(p.from), instance(p.to))
	}
	return clause(mapped(premises[0].clause, instance)...)
})

// States reports whether the hypothesis is just claim number i of its theory.
func (h *Hypothesis) States(i int) bool {
	return sameStructure(h.Formula, h.Formula.table.claims[i].formula, map[*Term]*Term{})
}
