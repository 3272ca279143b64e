package kernel_test

import (
	"math/big"
	"slices"
	"testing"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/term"
)

const source = `
mod COUNTER is
  protecting NAT .
  sorts Item Bag Sys .   subsort Item < Bag .
  ops a b : -> Item [ctor] .   op none : -> Bag [ctor] .
  op __ : Bag Bag -> Bag [ctor assoc comm id: none] .
  op <_> : Nat -> Sys [ctor] .
  vars M N : Nat .   vars B C : Bag .
  ops before double endless : Nat -> Nat .
  eq before(s N) = N .
  eq double(0) = 0 .   eq double(s N) = s s double(N) .
  eq endless(N) = s endless(N) .
  rl [tick]: < N > => < N + 1 > .
endm
proof P of COUNTER is
  init < 0 > .
  never [not-zero]: < 0 > .
  never [not-one]: < 1 > .
  ceq [apart]: true = false if M <= N /\ M =/= 4 .
  ceq [bags]: true = false if a B = b C .
  eq [calls]: before(N) = double(N) .
  eq [zero]: N = 0 .
  eq [nothing]: M + N = 0 .
  ceq [tiny]: true = false if N < 1 .
endp`

// A fixture is a theory, with access to its claims and terms by their text.
type fixture struct {
	*testing.T
	*kernel.Theory
	block *model.Block
}

func load(t *testing.T) *fixture {
	blocks, faults := script.Load("p.proof", func(string) ([]byte, error) { return []byte(source), nil })
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	return &fixture{t, kernel.New(blocks[0], blocks[0].System), blocks[0]}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) claim(name string) *model.Claim {
	return f.block.Claims[slices.IndexFunc(f.block.Claims, func(c *model.Claim) bool { return c.Name == name })]
}

func (f *fixture) term(text string) *term.Term { return must(script.NewScope(f.block).Term(text)) }

// conjecture adds a claim to an induction, which goes by the named variables.
func (f *fixture) conjecture(in *kernel.Induction, name string, on ...string) *kernel.Conjecture {
	a := must(f.Assert(f.claim(name)))
	var measure []*term.Term
	for _, v := range on {
		measure = append(measure, a.Names().Lookup(f.term(v)))
	}
	return must(in.Add(a, measure...))
}

// goal returns the one goal of an equation, and a way to write terms over its variables.
func (f *fixture) goal(name string) (*kernel.Goal, func(string) *term.Term) {
	g, names := f.conjecture(must(f.Induction(kernel.Structural)), name).Goal(0)
	return g, func(text string) *term.Term { return names.Apply(f.term(text)) }
}

// closes takes a step, and returns the refutation if it leaves no case.
func closes(g *kernel.Goal, step kernel.Step) *kernel.Refutation {
	inference, err := g.Take(step)
	if err != nil {
		return nil
	}
	return inference.Close()
}

func TestBadStepsAreRefused(t *testing.T) {
	f := load(t)
	g, in := f.goal("apart")
	nat, zero := f.term("N").Sort(), f.term("0")
	bound := logic.NewVar(logic.Bound, 0, "X", nat)
	lemma := f.Assume(f.claim("tiny"))
	lemmaVar := lemma.Assertion().Violation().Vars[0]
	cut := func(formula *logic.Formula) kernel.Step { return kernel.Step{Rule: kernel.Cut, Formula: formula} }
	use := func(v, value *term.Term) kernel.Step {
		return kernel.Step{Rule: kernel.Instantiate, Lemma: lemma, Values: term.Subst{{Var: v, Value: value}}}
	}
	one := big.NewInt(1)
	for name, step := range map[string]kernel.Step{
		"no rule":                        {},
		"evident by assertion":           {Rule: kernel.Evident},
		"the solver by assertion":        {Rule: kernel.Solver},
		"a cut with no formula":          {Rule: kernel.Cut},
		"a variable that is yet to come": cut(logic.Equal(logic.NewVar(logic.Free, 99, "X", nat), zero)),
		"a user's variable":              cut(logic.Equal(f.term("N"), zero)),
		"a bound variable at large":      cut(logic.Equal(bound, zero)),
		"a free variable as a binder":    cut(logic.Exists([]*term.Term{in("N")}, logic.Equal(in("N"), zero))),
		"a binder on an equality":        cut(&logic.Formula{Form: logic.FormEqual, Vars: []*term.Term{bound}, Left: bound, Right: zero}),
		"one binder twice":               cut(logic.Exists([]*term.Term{bound}, logic.Exists([]*term.Term{bound}, logic.Equal(bound, zero)).Not())),
		"an equality across kinds":       cut(logic.Equal(zero, f.term("a"))),
		"a sort of another kind":         cut(logic.Sorted(f.term("a"), nat)),
		"a term of another module":       cut(logic.Equal(load(t).term("a"), load(t).term("b"))),
		"equations that nothing checked": cut(logic.Equal(f.term("endless(0)"), zero)),
		"a wildcard as a value":          cut(logic.Equal(f.term("count(_, a)").Args()[0], f.term("a"))),
		"a split of no disjunction":      {Rule: kernel.Split},
		"a split of no fact":             {Rule: kernel.Split, Fact: 7},
		"cases of nothing":               {Rule: kernel.Cases},
		"cases of a call that may stick": {Rule: kernel.Cases, Term: in("before(N)")},
		"unfolding a variable":           {Rule: kernel.Unfold, Term: in("N")},
		"unfolding a constructor":        {Rule: kernel.Unfold, Term: in("< N >")},
		"pairing numbers":                {Rule: kernel.Pair},
		"an inequality times -1":         {Rule: kernel.Combine, Factors: []*big.Int{big.NewInt(-1)}},
		"adding a disequality":           {Rule: kernel.Combine, Factors: []*big.Int{nil, one}},
		"adding facts that are not":      {Rule: kernel.Combine, Factors: []*big.Int{nil, nil, one}},
		"an instance of no clause":       {Rule: kernel.Instantiate},
		"the zero theorem":               {Rule: kernel.Instantiate, Lemma: new(kernel.Theorem)},
		"the zero conjecture":            {Rule: kernel.Instantiate, Hypothesis: new(kernel.Conjecture)},
		"another theory's theorem":       {Rule: kernel.Instantiate, Lemma: func(other *fixture) *kernel.Theorem { return other.Assume(other.claim("tiny")) }(load(t))},
		"an invariant with no state":     {Rule: kernel.Instantiate, Lemma: f.Assume(f.claim("not-one"))},
		"a variable the lemma lacks":     use(bound, zero),
		"a value of another kind":        use(lemmaVar, f.term("a")),
		"a value that is bound":          use(lemmaVar, lemmaVar),
	} {
		if _, err := g.Take(step); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
	if closes(g, use(lemmaVar, zero)) == nil {
		t.Error("a step that fits is refused")
	}
	if closes(g, use(lemmaVar, f.term("before(0)"))) != nil {
		t.Error("a stuck call passes for a value")
	}
}

func TestOnlyAnElementIsPaired(t *testing.T) {
	g, _ := load(t).goal("bags")
	join, left, right := g.Simplifier().Sides(g.Facts()[0])
	for i, item := range slices.Concat(left, right) {
		if _, err := g.Take(kernel.Step{Rule: kernel.Pair, Item: i}); (err == nil) != g.Simplifier().IsElement(join, item) {
			t.Errorf("pairing %v: %v", item, err)
		}
	}
}

func TestARefutationFitsOneGoal(t *testing.T) {
	f := load(t)
	lemma := f.Assume(f.claim("tiny"))
	absurd := kernel.Step{Rule: kernel.Instantiate, Lemma: lemma, Values: term.Subst{{Var: lemma.Assertion().Violation().Vars[0], Value: f.term("0")}}}
	in := must(f.Induction(kernel.Structural))
	c, other := f.conjecture(in, "apart"), f.conjecture(in, "zero")
	g, names := c.Goal(0)
	split := must(g.Take(kernel.Step{Rule: kernel.Cases, Term: names.Lookup(f.term("N"))}))
	first, second := closes(split.Cases()[0], absurd), closes(split.Cases()[1], absurd)
	for name, given := range map[string][]*kernel.Refutation{
		"none": nil, "too few": {first}, "one twice": {first, first}, "swapped": {second, first}, "a nil": {first, nil}, "a zero": {first, {}},
	} {
		if split.Close(given...) != nil {
			t.Errorf("%s closes a split", name)
		}
	}
	whole := split.Close(first, second)
	if c.Settle(0, first) || c.Settle(0, new(kernel.Refutation)) || c.Settle(0, new(kernel.Inference).Close()) || other.Settle(0, whole) {
		t.Error("a goal is settled by another's refutation")
	}
	if len(in.Conclude()) > 0 {
		t.Error("an open goal gives a theorem")
	}
	c.Settle(0, whole)
	if theorem := in.Conclude()[c]; theorem == nil || !slices.Equal(theorem.Assumed(), []*model.Claim{lemma.Claim()}) {
		t.Errorf("got %v, want a theorem that rests on the assumed lemma", theorem)
	}
}

func TestHypothesesHoldOnlyBeforeAStep(t *testing.T) {
	f := load(t)
	in := must(f.Induction(kernel.Runs))
	notZero, notOne := f.conjecture(in, "not-zero"), f.conjecture(in, "not-one")
	by := func(c *kernel.Conjecture, state int) kernel.Step {
		return kernel.Step{Rule: kernel.Instantiate, Hypothesis: c, State: state}
	}
	start, _ := notZero.Goal(0)
	step, _ := notOne.Goal(1)
	if closes(start, by(notZero, 0)) != nil || closes(step, by(notOne, 1)) != nil {
		t.Error("a claim proves itself")
	}
	if closes(step, by(f.conjecture(must(f.Induction(kernel.Runs)), "not-zero"), 0)) != nil {
		t.Error("a hypothesis of another induction serves")
	}
	base, _ := notOne.Goal(0)
	if !notOne.Settle(0, base.Evident()) || !notOne.Settle(1, closes(step, by(notZero, 0))) {
		t.Fatal("not-one does not follow from not-zero")
	}
	if len(in.Conclude()) > 0 {
		t.Error("a theorem rests on a hypothesis that is not proved")
	}
}

func TestStructuralInductionGoesDown(t *testing.T) {
	f := load(t)
	for _, on := range [][]string{nil, {"N"}} {
		c := f.conjecture(must(f.Induction(kernel.Structural)), "zero", on...)
		g, names := c.Goal(0)
		for _, value := range []string{"N", "s N"} {
			values := term.Subst{{Var: c.Assertion().Violation().Vars[0], Value: names.Apply(f.term(value))}}
			if closes(g, kernel.Step{Rule: kernel.Instantiate, Hypothesis: c, Values: values}) != nil {
				t.Errorf("by induction on %v, the claim serves at %s", on, value)
			}
		}
	}
}

func TestInductionOnTwoVariablesIsLexicographic(t *testing.T) {
	f := load(t)
	c := f.conjecture(must(f.Induction(kernel.Structural)), "nothing", "M", "N")
	g, names := c.Goal(0)
	for _, pair := range [][2]string{{"M", "N"}, {"M", "s N"}, {"s M", "0"}} {
		values := term.Subst{{Var: c.On()[0], Value: names.Apply(f.term(pair[0]))}, {Var: c.On()[1], Value: names.Apply(f.term(pair[1]))}}
		if closes(g, kernel.Step{Rule: kernel.Instantiate, Hypothesis: c, Values: values}) != nil {
			t.Errorf("the claim serves at %v", pair)
		}
	}
}

func TestTotality(t *testing.T) {
	f := load(t)
	// byCases splits the first variable that it finds, as often as it takes.
	var byCases func(g *kernel.Goal) *kernel.Refutation
	byCases = func(g *kernel.Goal) *kernel.Refutation {
		var free *term.Term
		if g.Evident() != nil || !logic.And(g.Facts()...).Any(func(t *term.Term) bool { free = t; return t.IsVar() && !logic.IsBound(t) }) {
			return g.Evident()
		}
		inference := must(g.Take(kernel.Step{Rule: kernel.Cases, Term: free}))
		var refutations []*kernel.Refutation
		for _, below := range inference.Cases() {
			refutations = append(refutations, byCases(below))
		}
		return inference.Close(refutations...)
	}
	for call, want := range map[string]bool{"double(0)": true, "before(0)": false, "0 quo 0": false} {
		function := f.term(call).Symbol()
		if got := f.ProveTotal([]*term.Symbol{function}, byCases); got != want || (f.Totality(function) != nil) != want {
			t.Errorf("%v is total: %v", function, got)
		}
	}
	f.ProveTotal([]*term.Symbol{f.term("before(0)").Symbol()}, func(g *kernel.Goal) *kernel.Refutation {
		if _, err := g.Take(kernel.Step{Rule: kernel.Unfold, Term: f.term("before(0)")}); err == nil {
			t.Error("a function that is presumed total is unfolded")
		}
		return g.Evident()
	})
}

func TestAssertionsAreClosed(t *testing.T) {
	f := load(t)
	x := logic.NewVar(logic.Bound, 0, "X", f.term("N").Sort())
	state := func(text string) *term.Term { return term.Subst{{Var: f.term("N"), Value: x}}.Apply(f.term(text)) }
	closed := logic.Exists([]*term.Term{x}, logic.Equal(x, f.term("1")))
	if _, err := f.Propose(state("< N >"), closed); err != nil {
		t.Error(err)
	}
	for name, err := range map[string]error{
		"a negated violation":           second(f.Propose(nil, closed.Not())),
		"a pattern's variable at large": second(f.Propose(state("< N >"), logic.True)),
		"a call in the pattern":         second(f.Propose(state("< double(N) >"), closed)),
		"an equation over runs":         second(must(f.Induction(kernel.Runs)).Add(must(f.Propose(nil, closed)), nil)),
		"the zero assertion":            second(must(f.Induction(kernel.Structural)).Add(new(kernel.Assertion))),
		"adopting the zero theorem":     second(f.Adopt(f.claim("zero"), new(kernel.Theorem))),
		"adopting another claim":        second(f.Adopt(f.claim("zero"), f.Assume(f.claim("tiny")))),
	} {
		if err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func second[T any](_ T, err error) error { return err }
