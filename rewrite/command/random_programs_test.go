package command

import (
	"fmt"
	"regexp"
	"strings"
)

// programModule returns random functions on numbers, lists and multisets, and rules that use them.
// Each function has one equation, which matches in at most one way, and an otherwise case. Its first
// argument falls at each call. The right sides try what compiling them must get right: shared
// subterms, nested branches, tail calls that shuffle their arguments, and collections of any size.
func (d dice) programModule() string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line(`mod PROGRAM is protecting NAT . sorts Row Cell Bag State . subsort Nat < Row . subsort Cell < Bag .
		op nil : -> Row . op cat : Row Row -> Row [assoc id: nil] . op c : Nat Nat -> Cell .
		op none : -> Bag . op sum : Bag Bag -> Bag [assoc comm id: none] . op top : Nat Bag -> State .
		op row : Nat -> Row . op bag : Nat -> Bag . op digest : Row -> Nat . op weight : Bag -> Nat .
		vars F I J K N : Nat . vars L R : Row . var B : Bag .
		eq row(0) = nil . eq row(s N) = cat(N rem 5, row(N)) .
		eq bag(0) = none . eq bag(s N) = sum(c(N rem 50, 1), bag(N)) .
		eq digest(nil) = 0 . eq digest(cat(N, L)) = (N + 3 * digest(L)) rem 1009 .
		eq weight(none) = 0 . eq weight(sum(c(I, J), B)) = I + J + weight(B) .`)
	sorts := []string{"Nat", "Row", "Bag"}
	for _, sort := range sorts {
		line("op f%s : Nat Nat Nat Row Bag -> %[1]s .", sort)
	}
	for _, sort := range sorts {
		row := d.pick("L", "cat(K, L)", "cat(L, K)", "cat(K, L, 0)", "cat(K, K, L)", "cat(I, L, K)")
		bag := d.pick("B", "sum(c(I, 1), B)", "sum(c(J, 1), c(J, 1), B)", "sum(c(I, 1), c(J, 1), B)")
		p := program{d, map[string][]string{"Nat": {"I", "J", "F"}, "Row": {"L", row}, "Bag": {"B", bag}}}
		if strings.Contains(row, "K") {
			p.known["Nat"] = append(p.known["Nat"], "K")
		}
		cond := fmt.Sprintf("N := %s /\\ %s", p.term("Nat", 1), p.term("Bool", 1))
		p.known["Nat"] = append(p.known["Nat"], "N")
		if d.IntN(2) == 0 {
			cond = "N := I"
		}
		line("ceq f%s(s F, I, J, %s, %s) = %s if %s .", sort, row, bag, p.term(sort, 3), cond)
		line("eq f%s(F, I, J, L, B) = %s [owise] .", sort, map[string]string{"Nat": "I + 2 * J", "Row": "cat(J, L)", "Bag": "sum(c(I, J), B)"}[sort])
	}
	small := func() string { return "(" + d.pick("I", "s I", "J", "s J", "I + J", "s K", "2 * K + I") + ") rem 3" }
	line("rl c(I, J) => c(s I rem 3, %s) .", strings.ReplaceAll(small(), "K", "I"))
	line("rl sum(c(I, J), c(J, K)) => sum(c(%s, J), c(%s, %s)) .", small(), small(), small())
	line("crl top(K, sum(c(I, J), B)) => top(%s, sum(c(%s, I), B)) if weight(B) rem 2 = I rem 2 .", small(), small())
	line("endm")
	for _, sort := range sorts {
		for _, size := range []int{d.IntN(4), 3 + d.IntN(20), 60 + d.IntN(300)} {
			call := fmt.Sprintf("f%s(4, %d, %d, row(%d), bag(%[4]d))", sort, d.IntN(3), d.IntN(3), size)
			line("reduce %s(%s) .", map[string]string{"Nat": "s_", "Row": "digest", "Bag": "weight"}[sort], call)
		}
	}
	line("search top(0, sum(bag(2), bag(2))) =>* top(2, sum(c(I, I), c(I, I), c(I, I), c(I, I), B)) .")
	return text.String()
}

// A program writes the terms of one equation.
type program struct {
	dice
	known map[string][]string // by sort: variables, and terms written before
}

func (p program) term(sort string, depth int) string {
	if sort != "Bool" && (depth <= 0 || p.IntN(6) == 0) {
		return p.pick(p.known[sort]...)
	}
	forms := map[string][]string{
		"Bool": {"(Nat < Nat)", "(Nat rem 2 == 0)", "(Row =/= Row)", "(Bag == Bag)", "(not Nat >= Nat or Nat == 1)"},
		"Nat":  {"((Nat + Nat) rem 4)", "(s s Nat rem 3)", "(digest(Row) rem 3)", "(weight(Bag) rem 3)"},
		"Row":  {"cat(Nat, Row)", "cat(Row, Nat)", "cat(Nat, Row, Nat, Nat)", "cat(Row, row(Nat rem 5))"},
		"Bag":  {"sum(c(Nat, 1), Bag)", "sum(c(Nat, Nat), c(Nat, 1), Bag)", "sum(bag(Nat rem 5), Bag)"},
	}[sort]
	if call := "f@(F, Nat, Nat, Row, Bag)"; sort != "Bool" {
		forms = append(forms, call, call, "if Bool then "+sort+" else "+sort+" fi")
	}
	text := holes.ReplaceAllStringFunc(p.pick(forms...), func(hole string) string { return p.term(hole, depth-1) })
	if text = strings.ReplaceAll(text, "@", sort); depth == 1 && sort != "Bool" && !strings.Contains(text, "if") {
		p.known[sort] = append(p.known[sort], text)
	}
	return text
}

var holes = regexp.MustCompile(`\b(Bool|Nat|Row|Bag)\b`)
