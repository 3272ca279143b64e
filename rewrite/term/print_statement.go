package term

import "strings"

// Pair returns the text of two terms of one kind, with a word between them.
func (p Printer) Pair(left *Term, word string, right *Term) string {
	return p.side(left, false) + " " + word + " " + p.side(right, true)
}

// side writes a side of an equation or a condition. In CafeOBJ, one that may hold = needs brackets.
func (p Printer) side(t *Term, kindKnown bool) string {
	if !isCafeOBJ(t) {
		return p.print(t, kindKnown)
	}
	w := writer{Printer: p}
	return string(w.writeAt(t, place{bound: cafeEqualityPrec - 1, kindKnown: kindKnown}))
}

// Statement returns s as Maude shows it. The keyword is "mb", "eq" or "rl".
func (p Printer) Statement(keyword string, s *Statement) string {
	if isCafeOBJ(s.Left) {
		return p.cafeEquation(s)
	}
	text := keyword + " "
	switch keyword {
	case "mb":
		text += p.Term(s.Left) + " : " + s.Sort.Name
	case "eq":
		text += p.Pair(s.Left, "=", s.Right)
	default:
		text += p.Pair(s.Left, "=>", s.Right)
	}
	if len(s.Cond) > 0 {
		text = "c" + text + " if " + p.Conjunction(s.Cond)
	}
	var attributes []string
	if s.Nonexec {
		attributes = append(attributes, "nonexec")
	}
	if s.Owise {
		attributes = append(attributes, "owise")
	}
	if s.Label != "" {
		attributes = append(attributes, "label "+s.Label)
	}
	if s.Metadata != "" {
		attributes = append(attributes, "metadata "+Quote(s.Metadata))
	}
	if attributes != nil {
		text += " [" + strings.Join(attributes, " ") + "]"
	}
	return text + " ."
}
