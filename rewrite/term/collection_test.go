package term_test

import (
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"reprove/rewrite/term"
	"reprove/rewrite/term/termtest"
)

// A described collection is a term beside the plain sequence of elements that it should hold.
type described struct {
	*term.Term
	elements []*term.Term
}

func (d described) check(t *rapid.T, f *term.Symbol) {
	if f.Comm {
		slices.SortFunc(d.elements, term.Compare)
	}
	fresh, sort, ground := term.App(f, d.elements...), d.elements[0].Sort(), d.elements[0].IsGround()
	repeats := false
	for i, element := range d.elements[1:] {
		sort, ground = f.ResultSort(sort, element.Sort()), ground && element.IsGround()
		repeats = repeats || f.Comm && term.Equal(element, d.elements[i])
	}
	if d.Symbol() == f {
		d.checkSequence(t, f.Comm)
	}
	switch {
	case !slices.EqualFunc(d.Elements(f), d.elements, term.Equal):
		t.Fatalf("%v should hold %v", d.Term, d.elements)
	case !term.Equal(d.Term, fresh) || d.Hash() != fresh.Hash():
		t.Fatalf("%v differs from the same built afresh", d.Term)
	case d.Sort() != sort || d.IsGround() != ground || repeats && !d.MayRepeat():
		t.Fatalf("%v has sort %v, ground %v, repeats %v", d.Term, d.Sort(), d.IsGround(), d.MayRepeat())
	}
}

func (d described) checkSequence(t *rapid.T, sorted bool) {
	s, repeat := d.Sequence(), len(d.elements)
	for i, element := range slices.Backward(d.elements) {
		if i+1 < len(d.elements) && term.Equal(element, d.elements[i+1]) {
			repeat = i
		}
		first, _ := slices.BinarySearchFunc(d.elements, element, term.Compare)
		if !term.Equal(s.At(i), element) || sorted && (s.Search(term.Key{Element: element}) != first || s.NextRepeat(i) != repeat) {
			t.Fatalf("element %d of %v is misread", i, d.Term)
		}
	}
}

// Collections share storage, so each must stay right whatever is made from it later.
func TestCollectionsAgreeWithPlainSequences(t *testing.T) {
	termtest.Check(t, 300, func(t *rapid.T) {
		w := termtest.NewWorld(t)
		f := w.Binary[0]
		if !f.Assoc || f.HasLeftID() != f.HasRightID() {
			return
		}
		odd, spread := rapid.IntRange(0, 3).Draw(t, "odd"), rapid.SampledFrom([]int64{3, 1000}).Draw(t, "spread")
		element := func() *term.Term {
			if others := []*term.Term{w.App("a"), w.App("hole"), w.Vars[0]}[:odd]; odd > 0 && rapid.IntRange(0, 20).Draw(t, "other") == 20 {
				return rapid.SampledFrom(others).Draw(t, "element")
			}
			return w.App("n", w.Int(rapid.Int64Range(0, spread).Draw(t, "n")))
		}
		var start []*term.Term
		for range rapid.SampledFrom([]int{1, 5, 60, 700}).Draw(t, "size") {
			start = append(start, element())
		}
		all := []described{{term.App(f, start...), start}}
		for range 40 {
			all[len(all)-1].check(t, f)
			d := all[len(all)-1-rapid.IntRange(0, min(3, len(all)-1)).Draw(t, "from")]
			e, n := element(), len(d.elements)
			i := rapid.IntRange(0, n-1).Draw(t, "i")
			switch how := rapid.IntRange(0, 5).Draw(t, "how"); {
			case how == 0 && n > 1:
				j := n - rapid.IntRange(0, n-i-1).Draw(t, "j")
				d = described{d.Slice(i, j), d.elements[i:j]}
			case how == 1 && n > 1 && f.Comm:
				d = described{d.Exchange([]int{i}, e), slices.Concat(d.elements[:i], d.elements[i+1:], []*term.Term{e})}
			case how == 2 && n > 1 && f.Comm:
				d = described{d.Exchange([]int{i}), slices.Concat(d.elements[:i], d.elements[i+1:])}
			case how == 3 && n < 1000:
				d = described{term.App(f, all[0].Term, e, d.Term), slices.Concat(all[0].elements, []*term.Term{e}, d.elements)}
			case how == 4:
				d = described{term.App(f, e, d.Term), slices.Concat([]*term.Term{e}, d.elements)}
			default:
				d = described{term.App(f, d.Term, e), slices.Concat(d.elements, []*term.Term{e})}
			}
			all = append(all, d)
		}
		for _, d := range all {
			d.check(t, f)
		}
	})
}

func TestOrderIsTotalAndTableShares(t *testing.T) {
	termtest.Check(t, 1000, func(t *rapid.T) {
		w := termtest.NewWorld(t)
		var table term.Table
		terms := make([]*term.Term, 6)
		for i := range terms {
			terms[i] = w.Term(t, rapid.IntRange(1, 3).Draw(t, "size"), w.Vars[:2])
		}
		slices.SortFunc(terms, term.Compare)
		for i, s := range terms {
			for _, u := range terms[i:] {
				same := s.String() == u.String()
				if order := term.Compare(s, u); order > 0 || term.Compare(u, s) < 0 || (order == 0) != same || term.Equal(s, u) != same {
					t.Fatalf("%v and %v are out of order", s, u)
				}
				if (table.Intern(s) == table.Intern(u)) != same {
					t.Fatalf("the table mistakes %v and %v", s, u)
				}
			}
			for _, operand := range table.Intern(s).Operands() {
				if table.Intern(operand) != operand {
					t.Fatalf("%v does not share %v", s, operand)
				}
			}
		}
	})
}

func TestTowersAgreeWithRepeatedApplication(t *testing.T) {
	termtest.Check(t, 200, func(t *rapid.T) {
		w := termtest.NewWorld(t)
		next, base, n := w.Named("next")[0], w.Term(t, 1, w.Vars), rapid.Int64Range(1, 20).Draw(t, "n")
		stacked, sort := base, base.Sort()
		for range n {
			stacked, sort = term.App(next, stacked), next.ResultSort(sort)
		}
		tower := term.Iterate(next, big.NewInt(n), base)
		if !term.Equal(tower, stacked) || tower.Sort() != sort || !term.Equal(term.App(next, tower.Args()[0]), tower) {
			t.Fatalf("%v of sort %v should be %v of sort %v", tower, tower.Sort(), stacked, sort)
		}
		huge := new(big.Int).Lsh(big.NewInt(n), 100)
		if stripped := term.Iterate(next, huge, tower).Strip(huge); !term.Equal(stripped, tower) {
			t.Fatalf("%v should be %v", stripped, tower)
		}
	})
}

func TestAMillionDeep(t *testing.T) {
	w := rapid.Custom(termtest.NewWorld).Example(1)
	deep := func(leaf string) *term.Term {
		t := w.App(leaf)
		for range 1_000_000 {
			t = w.App("box", t, w.App("a"))
		}
		return t
	}
	var table term.Table
	if s := deep("a"); table.Intern(s) != table.Intern(deep("a")) || term.Compare(s, deep("b")) >= 0 {
		t.Fatal("deep terms are compared wrongly")
	}
}
