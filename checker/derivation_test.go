package checker

import (
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"slices"
	"strings"
	"testing"
)

func expectRefusal(t *testing.T, why string, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v, want a refusal that says %q", err, why)
	}
}

func twoClaims() *bench {
	return newBench([]string{"numbers"}, `op p -> Bool unknown . op q -> Bool unknown . claim p p . claim q q`,
		`claim ab (= (ite q 1 2) 1) . claim ac (= (ite q 1 3) 1)`)
}

// assuming returns a derivation that takes the first claim on trust.
func assuming() *Derivation {
	b := twoClaims()
	return &Derivation{Format: Format, Version: Version, Theory: &b.Flat,
		Terms:  []StoredTerm{{Head: Head{Form: Call, Op: b.op("p")}}, {Head: literalExpr(Strings, "").Head, Text: "trust"}},
		Steps:  []StoredStep{{Rule: "assume", Terms: []int{0, 1}}, {Rule: "cite", Terms: []int{1}, Premises: []int{0}}},
		Proofs: []StoredProof{{Claim: 0, Step: 1}}}
}

func TestReadDerivation(t *testing.T) {
	text, _ := json.Marshal(assuming())
	d, err := ReadDerivation(text)
	if err != nil {
		t.Fatal(err)
	}
	facts, err := d.Replay(nil)
	if err != nil || len(facts[0].Hypotheses()) != 1 || !facts[0].Hypotheses()[0].States(0) || facts[0].Hypotheses()[0].States(1) {
		t.Errorf("got %v and %v, want the first claim on trust", facts, err)
	}
	for _, c := range []struct{ old, replacement, why string }{
		{`"version":2`, `"version":1`, "it is no"},
		{Format, "other", "it is no"},
		{`"terms":[{`, `"theory":null,"terms":[{`, "it is no"},
		{`"name":""`, `"author":""`, "unknown field"},
		{`"form":"call"`, `"form":"guess"`, "no form"},
		{`"step":1}]}`, `"step":1}]}{}`, "more text"},
	} {
		_, err := ReadDerivation([]byte(strings.Replace(string(text), c.old, c.replacement, 1)))
		expectRefusal(t, c.why, err)
	}
}

func TestReplayRefuses(t *testing.T) {
	for why, alter := range map[string]func(*Derivation){
		"names no rule":      func(d *Derivation) { d.Steps[1].Rule = "guess" },
		"does not apply":     func(d *Derivation) { d.Steps[1].Rule = "bracket" },
		"ends elsewhere":     func(d *Derivation) { d.Proofs[0].Claim = 1 },
		"out of range":       func(d *Derivation) { d.Steps[1].Premises[0] = 1 },
		"an equation stands": func(d *Derivation) { d.Steps[1] = StoredStep{Rule: "congruence", Terms: []int{0}} },
		"does not confirm":   func(d *Derivation) { d.Steps[0] = StoredStep{Rule: "solver", Terms: []int{0}} },
		"a free variable":    func(d *Derivation) { d.Theory.Claims[0].Formula = formExpr(Variable) },
		"too many sorts":     func(d *Derivation) { d.Theory.Sorts = make([]SortDecl, 5000) },
		"too long": func(d *Derivation) {
			d.Terms[1] = StoredTerm{literalExpr(Zero, "").Head, strings.Repeat("0", 70_000), nil}
		},
		"too large": func(d *Derivation) {
			d.Terms[1] = StoredTerm{literalExpr(Zero, "").Head, strings.Repeat("9", 20_000), nil}
		},
	} {
		d := assuming()
		alter(d)
		_, err := d.Replay(nil)
		expectRefusal(t, why, err)
	}
}

func TestMakeRefusesStrayFields(t *testing.T) {
	tb := twoClaims().theory.NewTable()
	for _, h := range []Head{{Form: Not, Op: 1}, {Form: Test}, {Form: Not, Into: 1}, {Form: Not, N: 1}, {Form: Not, Type: Type{Sort: 1}}} {
		expectRefusal(t, "other fields", Guarded(func() { tb.Make(h, tb.True) }))
	}
}

func TestWorkIsBounded(t *testing.T) {
	tb := twoClaims().theory.NewTable()
	nest := func() {
		for nested := tb.True; tb.Len() < 2*maxDepth; {
			nested = tb.Tuple(nested)
		}
	}
	var sum []*Term
	for i := range 101 {
		sum = append(sum, tb.Var(i, LiteralType(Integers)))
	}
	expectRefusal(t, "too large", Guarded(func() { tb.Mul(tb.Add(sum...), tb.Add(sum...)) }))
	tb.maxWork = 1000
	expectRefusal(t, "too much work", Guarded(nest))
	tb.maxWork = 0
	expectRefusal(t, "too deep", Guarded(nest))
}

// A term that doubles 60 times can be handled only as long as its parts stay shared.
func TestSharedPartsAreVisitedOnce(t *testing.T) {
	th := twoClaims().theory
	tb := th.NewTable()
	tb.maxWork = 1 << 16
	double := func(tb *Table, u *Term) *Term {
		for range 60 {
			u = tb.Tuple(u, u)
		}
		return u
	}
	x, y := tb.Var(0, Type{}), tb.Var(1, Type{})
	err := Guarded(func() {
		large := double(tb, x)
		if tb.Replace(large, []*Term{x}, []*Term{y}) != double(tb, y) || len(large.Variables(nil)) != 1 ||
			!sameStructure(large, th.NewTable().Import(large), map[*Term]*Term{}) || len(large.String()) > 2*maxPrinted {
			t.Error("a large term is mishandled")
		}
	})
	if err != nil {
		t.Error(err)
	}
}

func TestTablesKeepToTheirTheory(t *testing.T) {
	th := twoClaims().theory
	tb, sibling, foreign := th.NewTable(), th.NewTable(), twoClaims().theory.NewTable()
	expectRefusal(t, "a term is of another theory", Guarded(func() { tb.Tuple(foreign.True) }))
	expectRefusal(t, "a term is of another table", Guarded(func() { tb.Equal(tb.Var(0, Type{}), sibling.Var(1, Type{})) }))
	expectRefusal(t, "a fact is of another theory", Guarded(func() { tb.Use(foreign.By(Congruence, foreign.True)) }))
	expectRefusal(t, "a fact is of another theory", Guarded(func() { tb.Use(&Fact{}) }))
	expectRefusal(t, "no rule has made", Guarded(func() { new(Fact).Proves(0) }))
	expectRefusal(t, "is no Lambda", Guarded(func() { tb.True.Binds() }))
	expectRefusal(t, "wrong number of values", Guarded(func() { tb.Open(tb.Tuple(tb.True)) }))
	sets := newBench([]string{"numbers", "data"})
	expectRefusal(t, "are not stated", Guarded(func() { sets.theory.NewTable().Equation(sets.theory.Op(sets.op(",")), 0) }))
	x := tb.Var(0, LiteralType(Naturals))
	for _, part := range []*Term{tb.Int(2), tb.Add(x, tb.Int(1)), tb.Var(0, Type{})} {
		expectRefusal(t, "no monomial", Guarded(func() { tb.SumOf(Linear{Terms: []Multiple{{Int(2), part}}}) }))
	}
	if from, to := tb.Use(sibling.By(Congruence, sibling.True)).Sides(); from != tb.True || to != tb.True {
		t.Errorf("an equation is imported as %v = %v", from, to)
	}
	expectRefusal(t, "is not new", Guarded(func() {
		claim := tb.Make(Head{Form: LeadsTo}, tb.Lambda([]*Term{x}, tb.True), tb.Lambda([]*Term{x}, tb.True), tb.Tuple())
		tb.NewStarvation(x, tb.Var(1, x.typ), claim).Narrows(claim, nil, []*Term{tb.Var(2, x.typ)})
	}))
	if tb.Lambda([]*Term{x}, x).Args() != nil {
		t.Error("the inside of a Lambda is seen")
	}
}

func TestHypothesesAreKept(t *testing.T) {
	th := twoClaims().theory
	tb, sibling := th.NewTable(), th.NewTable()
	assume := func(claim int, name string) *Fact {
		return sibling.By(Assume, sibling.Claim(claim), sibling.Literal(Strings, name))
	}
	fact := tb.Derive(Cite, nil, assume(0, "a"), assume(0, "a"), assume(0, "b"), assume(1, "a"))
	for range 60 {
		fact = tb.Derive(Cite, nil, fact, fact)
	}
	for _, fact := range []*Fact{fact, fact.Sealed(), tb.Use(fact.Sealed().Sealed())} {
		got := mapped(fact.Hypotheses(), func(h *Hypothesis) string { return fmt.Sprint(h.Name, h.Formula) })
		if want := []string{"ap", "bp", "aq"}; !slices.Equal(got, want) || !fact.Proves(0) || fact.Proves(1) {
			t.Errorf("got %v from %q, want p from %q", fact.Clause(), got, want)
		}
	}
	one := Hypothesis{Assumed, "a", tb.Claim(0)}
	for _, other := range []Hypothesis{{Axiom, "a", tb.Claim(0)}, {Assumed, "b", tb.Claim(0)}, {Assumed, "a", tb.Claim(1)}} {
		if one.sameAs(&other) {
			t.Errorf("%v passes for %v", other, one)
		}
	}
	if assume(2, "").Proves(3) || !assume(2, "").Proves(2) {
		t.Error("claims that differ in a numeral are confused")
	}
}

// Terms are told apart by their structure, even where their hashes are equal.
func TestEqualHashes(t *testing.T) {
	tb := twoClaims().theory.NewTable()
	x, y := tb.Var(0, Type{}), tb.Var(1, Type{})
	for _, pair := range [][2]*Term{{x, y}, {tb.Tuple(x), tb.Tuple(y)}, {tb.Int(1), tb.Int(2)}, {tb.Literal(Qids, "a"), tb.Literal(Qids, "b")}} {
		a, b := pair[0], pair[1]
		*tb.bucket(b.hash), a.hash, a.next = a, b.hash, b
		if found := tb.find(b.head, b.args, b.literal); found != b {
			t.Errorf("%v is taken for %v", found, b)
		}
	}
}

func TestStaysSmallAndAlone(t *testing.T) {
	own, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	lines := 0
	for _, file := range own.GoFiles {
		text, _ := os.ReadFile(file)
		lines += strings.Count(string(text), "\n")
	}
	if lines > 6000 {
		t.Errorf("the checker has %d lines, and may have 6,000", lines)
	}
	for _, path := range own.Imports {
		if strings.HasPrefix(path, "reprove") || strings.Contains(path, ".") {
			t.Errorf("the checker imports %s", path)
		}
	}
}
