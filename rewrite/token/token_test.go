package token_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

func texts(tokens []token.Token) string {
	var all []string
	for _, t := range tokens {
		all = append(all, t.Text)
	}
	return strings.Join(all, "·")
}

func TestScan(t *testing.T) {
	for src, want := range map[string]string{
		"f(a,[b]){c}":                     "f·(·a·,·[·b·]·)·{·c·}",
		"X:Nat+1 a.b .":                   "X:Nat+1·a.b·.",
		"`[_`,_`] two`words":              "`[_`,_`]·two`words",
		`"a (b) \" --- c"d e`:             `"a (b) \" --- c"d·e`,
		"\"open (\nx":                     `"open·(·x`,
		"a *** b (\nc --- d\r\ne":         "a·c·e",
		"a---b ---c\nd":                   "a---b·d",
		"a ***( b (c)\n `) ) d --- (e) f": "a·d·f",
		"--- a\rb\u00a0\u00a0c\r":         "b·c",
		"***> (\na":                       "a",
		"\ufeffa\tb\r\n\fc":               "a·b·c",
		"⟨ é,状態⟩":                         "⟨·é·,·状態⟩",
		"--- caf\xe9\na":                  "a",
	} {
		tokens, err := token.Scan("f", []byte(src))
		if got := texts(tokens); got != want || err != nil {
			t.Errorf("Scan(%q) = %s, %v; want %s", src, got, err, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	const text = "é\tb ***( x\n y ) c\r\n  d"
	little := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		little = append(little, byte(unit), byte(unit>>8))
	}
	for _, src := range [][]byte{[]byte(text), []byte("\ufeff" + text), little} {
		tokens, err := token.Scan("f", src)
		var places []string
		for _, tok := range tokens {
			places = append(places, tok.Pos.String())
			if !strings.HasPrefix(token.Decode(src)[tok.Offset:], tok.Text) {
				t.Errorf("%s is not at offset %d", tok.Text, tok.Offset)
			}
		}
		if want := []string{"f:1:1", "f:1:3", "f:2:6", "f:3:3"}; err != nil || !slices.Equal(places, want) {
			t.Errorf("places in %q = %v, %v; want %v", src, places, err, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for src, want := range map[string]string{
		"a\n ***( b (c)":                       "f:2:2: this comment is never closed",
		"a \x00":                               `f:1:3: unexpected control character '\x00'`,
		strings.Repeat("(", token.MaxTokens+1): "f:1:1: the file has more tokens than the limit of 2000000",
		strings.Repeat(" ", token.MaxBytes+1):  "f:1:1: the file is larger than the limit of 32 MB",
	} {
		if _, err := token.Scan("f", []byte(src)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ src, name, pieces, backquoted string }{
		{"_+_", "_+_", "_·+·_", "_+_"},
		{"[ _ , _ ]", "[_,_]", "[·_·,·_·]", "`[_`,_`]"},
		{"`[_`,_`]", "[_,_]", "[·_·,·_·]", "`[_`,_`]"},
		{"two words", "two words", "two·words", "two`words"},
		{"_is`not_", "_is not_", "_·is·not·_", "_is`not_"},
		{"Map{Nat, List{X}}", "Map{Nat,List{X}}", "Map·{·Nat·,·List·{·X·}·}", "Map`{Nat`,List`{X`}`}"},
		{`_"a_ b"_`, `_"a_ b"_`, `_·"a_ b"·_`, `_"a_ b"_`},
	} {
		tokens, _ := token.Scan("f", []byte(c.src))
		name := token.Name(tokens...)
		if pieces := strings.Join(token.Pieces(name), "·"); name != c.name || pieces != c.pieces || token.Backquoted(name) != c.backquoted {
			t.Errorf("%s: got %s, %s and %s; want %v", c.src, name, pieces, token.Backquoted(name), c)
		}
	}
}

// Joining tokens and scanning them again gives the same tokens.
func FuzzScan(f *testing.F) {
	f.Add("op `[_`] : A -> B [metadata \"a \\\" b\"] . ***( x ) y --- z")
	f.Fuzz(func(t *testing.T, text string) {
		tokens, err := token.ScanText(diag.Pos{Line: 1, Column: 1}, text)
		for _, tok := range tokens {
			if tok.Text == "" || !strings.HasPrefix(text[tok.Offset:], tok.Text) {
				t.Fatalf("%q is not at offset %d", tok.Text, tok.Offset)
			}
		}
		// A quote that its line left open may be closed by one from the next.
		if err != nil || strings.Contains(text, `"`) && strings.Contains(text, "\n") {
			return
		}
		again, _ := token.ScanText(diag.Pos{}, token.Join(tokens))
		if texts(again) != texts(tokens) {
			t.Fatalf("%q scans as %s, and then as %s", text, texts(tokens), texts(again))
		}
	})
}

func TestAppendAgreesWithNext(t *testing.T) {
	parts := []string{"a", "Z9", " ", "\n", "\t", "(", ")", ",", "`", `"`, "-", "---", "***", ".", "é", "\u00a0", "\x01", ":"}
	for seed := range uint64(3000) {
		r, text := rand.New(rand.NewPCG(seed, 0)), ""
		for range r.IntN(14) {
			text += parts[r.IntN(len(parts))]
		}
		one := token.Scanner{Text: text, Pos: diag.StartOf("f"), Comment: token.MaudeComment}
		var want []token.Token
		next, wantErr := one.Next()
		for ; next.Text != ""; next, wantErr = one.Next() {
			want = append(want, next)
		}
		if got, err := token.ScanText(diag.StartOf("f"), text); !slices.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("%q gives %v, %v; want %v, %v", text, got, err, want, wantErr)
		}
	}
}
