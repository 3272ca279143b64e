package module_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"reprove/internal/diag"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/module"
	"reprove/rewrite/module/moduletest"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

const cafeLists = `
mod! LIST(X :: TRIV) {
  [Elt.X < List]
  op nil : -> List {constr}
  op _|_ : Elt List -> List {constr}
  op head : List -> Elt
  eq head(E:Elt | L:List) = E .
}
mod* ORDER { pr(TRIV) pred _<=_ : Elt Elt }
mod! LEAST(O :: ORDER) {
  op least : Elt Elt -> Elt
  eq least(A:Elt.O,B:Elt.O) = if A <= B then A else B fi .
}
mod! NAME principal-sort Name { [Name Other] op me : -> Name }
view DOWN from ORDER to NAT { sort Elt -> Nat, op _<=_ -> _>=_ }
`

func TestCafeOBJModuleAlgebra(t *testing.T) {
	for imports, want := range map[string]string{
		"pr(LIST(NAME))":                                                  "eq head(E:Name | L:List) = E:Name .",
		"pr(LIST(NAME)) pr(LIST(NAME))":                                   "eq head(E:Name | L:List) = E:Name .",
		"pr(LIST(X <= view to NAME {sort Elt -> Other}))":                 "eq head(E:Other | L:List) = E:Other .",
		"pr(LIST(NAT) * {sort List -> Row, op _|_ -> _;_, op head -> h})": "eq h(E:Nat ; L:Row) = E:Nat .",
		"pr(LIST)":        "eq head(E:Elt.X | L:List) = E:Elt.X .",
		"pr(LEAST(NAT))":  "eq least(A:Nat,B:Nat) = if A:Nat <= B:Nat then A:Nat else B:Nat fi .",
		"pr(LEAST(DOWN))": "eq least(A:Nat,B:Nat) = if A:Nat >= B:Nat then A:Nat else B:Nat fi .",
		"pr(LEAST(NAT {op M:Elt <= N:Elt -> M < N + 1}))": "eq least(A:Nat,B:Nat) = if A:Nat < 1 + B:Nat then A:Nat else B:Nat fi .",
	} {
		m := moduletest.LoadCafe(t, cafeLists+"mod M { "+imports+" }").Module
		var got []string
		for _, eq := range m.Equations {
			if !eq.Predefined {
				got = append(got, term.Printer{}.Statement("eq", eq))
			}
		}
		if !m.Loose || !slices.Equal(got, []string{want}) {
			t.Errorf("%s gives %q, want %q", imports, got, want)
		}
	}
}

func TestAParameterPassesOn(t *testing.T) {
	s := moduletest.LoadCafe(t, cafeLists+`
mod! BOTH(Y :: ORDER) { pr(LIST(Y) + LEAST(Y)) }
mod M { pr(BOTH(DOWN)) }`)
	if got := s.Term("least(head(1 | nil),2)").Sort().Name; got != "Nat" {
		t.Errorf("the sort is %s", got)
	}
}

func cafeFaults(source string) (faults diag.List) {
	loader := &module.Loader{DB: module.NewDatabase()}
	for range loader.Text("m.maude", []byte("fmod MAUDE is endfm")) {
	}
	for item := range loader.Text("x.cafe", []byte(source)) {
		switch item := item.(type) {
		case *syntax.Fault:
			faults = append(faults, item.Err)
		case *syntax.Module:
			_, err := loader.DB.Get(item.Name.Text)
			faults = append(faults, diag.From(err)...)
		}
	}
	return faults
}

func TestCafeOBJFaults(t *testing.T) {
	for body, want := range map[string]string{
		"pr(LIST(NAT)) pr(LIST(NAME))": "two sorts are named List here",
		"pr(LIST(Y <= NAT))":           "LIST has no parameter Y",
		"pr(LIST(NAT,NAT))":            "LIST has fewer parameters than this has arguments",
		"pr(LEAST(NAME))":              "NAME has no operator _<=_",
		"op c : -> Bool } mod B { op c : -> Bool } mod N { pr(M + B)": "c of B is another operator",
		"pr(M)":                         "M imports itself",
		"pr(MAUDE)":                     "MAUDE is written in Maude",
		"pr(RAT)":                       "RAT is not supported",
		"op f : -> Nat":                 "no sort Nat in M",
		"[S] op a : -> S eq a = true .": "has kind [Bool], but must have kind [S]",
		"[S] op _+_ : S S -> S eq X:S + X + X = X .": "ambiguous",
	} {
		faults := cafeFaults(cafeLists + "mod M { " + body + " }")
		if len(faults) == 0 || !strings.Contains(faults[0].Msg, want) || faults[0].Pos.Line != 16 {
			t.Errorf("%s gives %v, want %s", body, faults, want)
		}
	}
}

// The groupings are those that CafeOBJ 1.6 prints.
func TestCafeOBJTerms(t *testing.T) {
	s := moduletest.LoadCafe(t, `mod M {
  pr(INT)
  [S < T]
  ops a b c : -> S   ops p q r : -> Bool   op none : -> S   op none : -> Int
  op _+_ : S S -> S   op _*_ : S S -> S {assoc}   op _%_ : S S -> S {l-assoc}   op _|_ : S T -> T
  op _! : S -> S   op -_ : S -> S   op _,_ : T T -> T   op f : T T -> T   op _=_ : S S -> Bool {comm}
  var N : Nat
}`)
	for _, c := range []struct{ text, grouped, printed string }{
		{"a + b * c", "(a + (b * c))", "a + b * c"},
		{"a % b % c", "((a % b) % c)", "a % b % c"},
		{"- a !", "((- a) !)", "- a !"},
		{"a | b | c", "(a | (b | c))", "a | (b | c)"},
		{"a + b | c", "((a + b) | c)", "(a + b) | c"},
		{"N - 2 - 1", "(N - (2 - 1))", "N - 2 - 1"},
		{"not a = b and p", "(p and (not (a = b)))", "p and not a = b"},
		{"p implies q implies r", "(p implies (q implies r))", "p implies q implies r"},
		{"(a :is S) or p", "(p or (a :is S))", "p or (a :is S)"},
		{"s(s(N))", "(s (s N))", "s s N"},
		{"(none):S", "(none):S", "(none):S"},
		{"f((a , b),c)", "f((a,b),c)", "f((a,b),c)"},
		{"X:S + X", "(X:S + X:S)", "X:S + X:S"},
	} {
		read := s.Term(c.text)
		grouped, printed := term.Printer{Vars: s.Vars, Parens: true}.Term(read), term.Printer{Vars: s.Vars}.Term(read)
		if grouped != c.grouped || printed != c.printed || !term.Equal(s.Term(printed), read) {
			t.Errorf("%s is grouped as %s and printed as %s", c.text, grouped, printed)
		}
	}
}

func TestAnEquationSplitsAtItsFirstEquals(t *testing.T) {
	s := moduletest.LoadCafe(t, `mod M { ops p q r : -> Bool
  ceq [named]: p = q = r if q = r . }`)
	text := term.Printer{}.Statement("eq", s.Equations[0])
	if want := "ceq [named]: p = (q = r) if q = r ."; text != want {
		t.Errorf("got %s, want %s", text, want)
	}
	tokens, _ := token.Scan("claim", []byte("p = q = r"))
	form := mixfix.Form{mixfix.Of(nil), mixfix.Word("="), mixfix.Same}
	if _, err := mixfix.New(s.Signature).Parse(tokens, nil, form); err == nil {
		t.Error("in a claim, a side that holds = needs brackets")
	}
}

// Each damaged file must end in a module or in faults that have a place.
func TestDamagedCafeOBJ(t *testing.T) {
	example, err := os.ReadFile("../../examples/ticket.cafe")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	source := cafeLists + "mod M { pr(LIST(NAT) * {sort List -> Row} + LEAST(DOWN)) }\nopen M . red 1 . close\n"
	for i := range 600 {
		text := []string{source, source, source, string(example)}[i%4]
		words := strings.Split(strings.NewReplacer("(", " ( ", ")", " ) ", "\n", " \n ").Replace(text), " ")
		for range 1 + random.IntN(3) {
			at := random.IntN(len(words))
			words[at] = []string{"", words[random.IntN(len(words))], words[at] + " " + words[at]}[random.IntN(3)]
		}
		damaged := strings.Join(words[:len(words)-random.IntN(2)*random.IntN(len(words))], " ")
		for _, fault := range cafeFaults(damaged) {
			if fault.Pos.File != "x.cafe" {
				t.Fatalf("%v has no place, in\n%s", fault, damaged)
			}
		}
	}
}
