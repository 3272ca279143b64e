package module

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

func load(src string) *Database { return loadInto(NewDatabase(), src) }

func loadInto(db *Database, src string) *Database {
	for item := range (&Loader{DB: db}).Text("test.maude", []byte(src)) {
		_ = item // reading defines it
	}
	return db
}

func get(t *testing.T, db *Database, name string) *term.Module {
	t.Helper()
	m, err := db.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func meanings(t *testing.T) *Database { return load(string(read(t, "testdata/meanings.maude"))) }

// statements spells the equations and rules that are not predefined.
func statements(m *term.Module) (texts []string) {
	for _, s := range slices.Concat(m.Equations, m.Rules) {
		if !s.Predefined {
			texts = append(texts, fmt.Sprintf("%s [%s] %v -> %v", s.Origin, s.Label, s.Left, s.Right))
		}
	}
	return texts
}

func TestStatements(t *testing.T) {
	db := meanings(t)
	for name, want := range map[string][]string{
		"OUTER":      {"INNER [] same -> (red).Colour == (green).Colour"},
		"DIAMOND":    {"TICK [tick] clock(E:Nat) -> clock(E:Nat)"},
		"RELABELLED": {"TICK [tock] < E:Qid > -> < E:Qid >"},
		"POOL":       {"WORKER [] true -> false", "BAG [] E:Worker in B:Pool E:Worker -> true", "POOL [start] idle -> busy"},
		"COMPOSED":   {"THRICE [] thrice(E:Nat) -> 7 quo E:Nat quo E:Nat"},
	} {
		if got := statements(get(t, db, name)); !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
}

func TestSorts(t *testing.T) {
	db := meanings(t)
	for name, want := range map[string]string{"SWAPPED": "Map{Y,X}", "SWAPPED-INSTANCE": "Map{Set{Qid},Nat}", "POOL": "Pool"} {
		if get(t, db, name).Sort(want) == nil {
			t.Errorf("%s has no sort %s", name, want)
		}
	}
	if get(t, db, "BARE").Sort("Bool") != nil {
		t.Error("BOOL is imported after `set include BOOL off`")
	}
}

func TestParametersAreMarked(t *testing.T) {
	m := get(t, meanings(t), "THRICE")
	if !m.Sort("X$Elt").Parameter || m.Sort("Bool").Parameter {
		t.Error("just X$Elt should be a parameter's sort")
	}
	if !m.Named("start")[0].Parameter || m.Named("thrice")[0].Parameter {
		t.Error("start should be uninterpreted, and thrice not")
	}
	for _, s := range m.Equations {
		if s.Axiom != (s.Label == "unit") {
			t.Errorf("%v: Axiom is %v", s.Pos, s.Axiom)
		}
	}
}

func TestRedefinition(t *testing.T) {
	const src = "fmod A is sort Old . endfm fmod B is protecting A . endfm fmod C is endfm"
	db := load(src)
	b, c := get(t, db, "B"), get(t, db, "C")
	if get(t, loadInto(db, src), "B") != b {
		t.Error("reading the same text again made a new module")
	}
	loadInto(db, "fmod A is sort New . endfm")
	if m := get(t, db, "B"); m.Sort("New") == nil || m.Sort("Old") != nil {
		t.Error("B does not see the new A")
	}
	if get(t, db, "C") != c {
		t.Error("C does not import A, yet was built anew")
	}
}

func TestFaultyStatementsAreDropped(t *testing.T) {
	m, err := load("fmod M is sort S . ops a b : -> S . eq a = c . eq b = a . endfm").Get("M")
	if err == nil || m == nil || !slices.Equal(statements(m), []string{"M [] b -> a"}) {
		t.Errorf("got %v with error %v, want one equation and an error", m, err)
	}
}

func TestExtend(t *testing.T) {
	db := load("fmod M{X :: TRIV} is vars A B : X$Elt . endfm")
	decls, _ := syntax.Parse("block", []byte("mod _ is protecting LIST{X} . var B : List{X} . endm"))[0].(*syntax.Module).Decls()
	m, err := db.Extend("M", []string{"M"}, decls, func(sig *term.Signature) {
		sig.Declare("extra", term.Decl{Result: sig.Sort("Nat")}, term.Attributes{})
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(m.Vars["A"].Sort(), m.Vars["B"].Sort(), m.Named("extra")); got != "X$Elt List{X} [extra]" {
		t.Errorf("got %s", got)
	}
}

func TestGoroutinesGetOneModule(t *testing.T) {
	db := meanings(t)
	var modules [4]*term.Module
	var group sync.WaitGroup
	for i := range modules {
		group.Go(func() { modules[i], _ = db.Get("POOL") })
	}
	group.Wait()
	if modules[0] == nil || len(slices.Compact(modules[:])) != 1 {
		t.Error("the goroutines got different modules")
	}
}
