package term

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reprove/rewrite/token"
)

// Maude's fixed precedences.
const (
	MaxPrec    = 127 // what the gather letter & admits
	PrefixPrec = 95  // what an argument of f(x, y) admits
)

// MaxDigits limits the length of a number in source text.
const MaxDigits = 100_000

// Mixfix returns the tokens that a term spells f with, and "_" for each argument.
// It returns nil where f has only a prefix form.
func (f *Symbol) Mixfix() []string {
	if !strings.ContainsAny(f.Name, "_ "+token.Specials) {
		return nil
	}
	pieces, holes := token.Pieces(f.Name), 0
	for _, piece := range pieces {
		if piece == "_" {
			holes++
		}
	}
	if len(pieces) < 2 || holes != f.Arity() {
		return nil
	}
	return pieces
}

// Gathers returns the highest precedence that argument i of the mixfix form admits.
func (f *Symbol) Gathers(i int) int {
	switch {
	case i >= len(f.Gather) || f.Gather[i] == '&':
		return MaxPrec
	case f.Gather[i] == 'e':
		return max(f.Prec-1, 0)
	}
	return f.Prec
}

// plainEscape matches an escape in a string of CafeOBJ, where \n is just n. It keeps the backslash only where that is needed.
var plainEscape = regexp.MustCompile(`(\\["\\])|\\(.)`)

// Literal returns what a token spells as a number, float, string or quoted identifier,
// or nil where it is none that the module has. The token 0 is an ordinary constant.
func (sig *Signature) Literal(text string) *Term {
	switch c := text[0]; {
	case c == '\'':
		return sig.Qid(text[1:])
	case c == '"':
		if sig.CafeOBJ {
			text = plainEscape.ReplaceAllString(text, "$1$2")
		}
		if s, ok := Unquote(text); ok {
			return sig.Text(s)
		}
	case len(text) <= MaxDigits && strings.IndexByte("0123456789+-.I", c) >= 0:
		if x, ok := ParseFloat(text); ok {
			return sig.Float(x)
		}
		return sig.numberLiteral(text)
	}
	return nil
}

func (sig *Signature) numberLiteral(text string) *Term {
	if n, err := strconv.ParseUint(text, 10, 63); err == nil && n > 0 {
		return sig.Int(int64(n))
	}
	above, below, isFraction := strings.Cut(text, "/")
	if !isDigits(strings.TrimPrefix(above, "-")) {
		return nil
	}
	n, _ := new(big.Int).SetString(above, 10)
	if n.Sign() == 0 && (!isFraction || above != "0") {
		return nil
	}
	numerator, division := sig.BigInt(n), sig.Special(Division)
	if !isFraction {
		return numerator
	}
	if division == nil || !isDigits(below) || below[0] == '0' {
		return nil
	}
	d, _ := new(big.Int).SetString(below, 10)
	return App(division, numerator, sig.BigInt(d))
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// FormatFloat writes a float as Maude does, with up to 17 digits.
func FormatFloat(x float64) string {
	if math.IsInf(x, 0) {
		return strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(x))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 16, 64), "e")
	if digits = strings.TrimRight(digits, "0"); strings.HasSuffix(digits, ".") {
		digits += "0"
	}
	if power, _ := strconv.Atoi(exponent); power != 0 {
		return fmt.Sprintf("%se%+d", digits, power)
	}
	return digits
}

// The characters that have an escape of their own, and its letters.
const escaped, escapes = "\a\b\f\n\r\t\v\\\"", `abfnrtv\"`

// Quote writes a string as Maude does: bytes beyond printable ASCII are in octal.
func Quote(s string) string {
	text := []byte{'"'}
	for _, c := range []byte(s) {
		switch i := strings.IndexByte(escaped, c); {
		case i >= 0:
			text = append(text, '\\', escapes[i])
		case c < ' ' || c > '~':
			text = fmt.Appendf(text, `\%03o`, c)
		default:
			text = append(text, c)
		}
	}
	return string(append(text, '"'))
}

// Unquote returns the characters of a string token. Unlike in Go, any character may be escaped.
func Unquote(text string) (string, bool) {
	rest, ok := strings.CutPrefix(text, `"`)
	var s []byte
	for ok && len(rest) > 1 && rest[0] != '"' {
		c, size := rest[0], 1
		if c == '\\' {
			c, size = unescape(rest[1:])
			size++
		}
		if size != 2 || rest[1] != '\n' {
			s = append(s, c)
		}
		rest = rest[size:]
	}
	return string(s), ok && rest == `"`
}

func unescape(text string) (c byte, size int) {
	for ; size < min(3, len(text)) && '0' <= text[size] && text[size] <= '7'; size++ {
		c = c*8 + text[size] - '0'
	}
	if size > 0 {
		return c, size
	}
	if i := strings.IndexByte(escapes, text[0]); i >= 0 {
		return escaped[i], 1
	}
	return text[0], 1
}

// A notation is what printing needs to know about a Symbol.
type notation struct {
	pieces []string // of the mixfix form
	prefix string   // the name as one token
	among  int      // how many symbols the signature had

	// Another operator of this name and arity exists, and has the same argument kinds, or result kind.
	overloaded, sameDomain, sameRange bool

	joinsAttributes bool // of objects
}

func (f *Symbol) notation() *notation {
	n := f.written.Load()
	if n == nil || n.among != len(f.Signature.Symbols) {
		n = notationOf(f)
		n.prefix, n.among = token.Backquoted(f.Name), len(f.Signature.Symbols)
		f.written.Store(n)
	}
	return n
}

func notationOf(f *Symbol) *notation {
	n := &notation{pieces: f.Mixfix()}
	if f.Special == SortTest {
		return &notation{pieces: slices.Concat([]string{"_", f.Signature.SortTestWord()}, token.Pieces(f.Tested.Name))}
	}
	for _, g := range f.Signature.Named(f.Name) {
		if g != f && g.Arity() == f.Arity() {
			n.overloaded = true
			n.sameDomain = n.sameDomain || slices.Equal(g.Domain, f.Domain)
			n.sameRange = n.sameRange || g.Range == f.Range
		}
	}
	n.joinsAttributes = f.Name == "_,_" && slices.ContainsFunc(f.Signature.Symbols, func(g *Symbol) bool {
		join, _ := g.AttributeSet()
		return join == f
	})
	n.sameDomain = n.sameDomain || f.Arity() == 0 && f.Signature.Literal(f.Name) != nil
	return n
}

// SortNames returns the names of the sorts, kind by kind.
func (sig *Signature) SortNames() []string {
	var names []string
	for _, kind := range sig.Kinds {
		for _, s := range kind.Sorts[1:] {
			names = append(names, s.Name)
		}
	}
	return names
}
