package term_test

import (
	"math/big"
	"strings"
	"testing"

	"reprove/rewrite/module/moduletest"
	"reprove/rewrite/term"
)

func TestALimitBoundsTextAndSpans(t *testing.T) {
	m := moduletest.Load(t, "fmod M is protecting STRING . op _#_ : Nat Nat -> Nat . endfm")
	doubled, pair := m.Int(1), m.Named("_#_")[0]
	for range 60 {
		doubled = term.App(pair, doubled, doubled)
	}
	huge := m.BigInt(new(big.Int).Lsh(big.NewInt(1), 1<<25))
	for _, large := range []*term.Term{doubled, term.App(pair, huge, huge), m.Text(strings.Repeat("x", 1<<20))} {
		text, spans := term.Printer{Limit: 50}.Spans(large)
		if len(text) != 53 || !strings.HasSuffix(text, "...") {
			t.Errorf("got %.100s", text)
		}
		for _, span := range spans {
			if span.Start >= span.End || span.End > 50 {
				t.Errorf("in %s, a span goes from %d to %d", text, span.Start, span.End)
			}
		}
	}
}
