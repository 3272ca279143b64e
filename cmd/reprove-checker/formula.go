package main

import (
	"fmt"
	"slices"
	"strings"

	"reprove/checker"
)

// A printer spells the checker's own terms. Each compound operand is in parentheses, so precedence plays no part.
type printer struct{ *checker.Table }

// maxSpelt refuses a term whose shared parts would fill the memory. To cut it off could hide what it says.
const maxSpelt = 1 << 20

// A spelling is the work on one statement.
type spelling struct {
	printer
	names map[*checker.Term]string // of the variables
	next  int                      // no variable has this number or a higher one
	size  int
}

func (p printer) newSpelling(terms ...*checker.Term) *spelling {
	s := &spelling{printer: p, names: map[*checker.Term]string{}}
	for _, v := range p.Tuple(terms...).Variables(nil) {
		s.names[v] = fmt.Sprintf("X%d:%s", len(s.names)+1, p.TypeName(v.Type()))
		s.next = max(s.next, int(v.Head().N)+1)
	}
	return s
}

func (p printer) spell(t *checker.Term) string { return p.newSpelling(t).term(p.Import(t)) }

func (s *spelling) term(t *checker.Term) string {
	text, _ := s.spelt(t)
	return text
}

func (s *spelling) operand(t *checker.Term) string {
	text, closed := s.spelt(t)
	if closed {
		return text
	}
	return "(" + text + ")"
}

func each(terms []*checker.Term, spell func(*checker.Term) string) (texts []string) {
	for _, t := range terms {
		texts = append(texts, spell(t))
	}
	return texts
}

func (s *spelling) infix(separator string, terms ...*checker.Term) string {
	return strings.Join(each(terms, s.operand), separator)
}

// spelt returns the text of a term, and whether that needs no parentheses.
func (s *spelling) spelt(t *checker.Term) (text string, closed bool) {
	if s.size++; s.size > maxSpelt {
		panic(checker.Refusal("a statement is too large to print"))
	}
	h, args := t.Head(), t.Args()
	switch h.Form {
	case checker.Variable:
		return s.names[t], true
	case checker.Literal:
		return t.String(), true
	case checker.Construct, checker.Call:
		return s.application(t)
	case checker.Not:
		return s.negation(args[0]), false
	case checker.And, checker.All:
		return s.infix(` /\ `, args...), false
	case checker.Equal:
		return s.infix(" = ", args...), false
	case checker.Is:
		return s.operand(args[0]) + " : " + s.TypeName(h.Type), false
	case checker.Exists:
		binder, body := s.open(args[0])
		return "exists " + binder + s.term(body), false
	case checker.Lambda:
		binder, body := s.open(t)
		return "lambda " + binder + s.term(body), false
	}
	return s.form(h) + "(" + strings.Join(each(args, s.term), ", ") + ")", true
}

// negation spells the opposite of a formula.
func (s *spelling) negation(t *checker.Term) string {
	switch t.Form() {
	case checker.Exists:
		binder, body := s.open(t.Arg(0))
		return "forall " + binder + s.term(s.Not(body))
	case checker.And:
		last := len(t.Args()) - 1
		return s.infix(` /\ `, t.Args()[:last]...) + " -> " + s.term(s.Not(t.Arg(last)))
	}
	return "~ " + s.operand(t)
}

// open names the variables of a Lambda, and returns their list and its body.
func (s *spelling) open(lambda *checker.Term) (binder string, body *checker.Term) {
	var vars []*checker.Term
	for _, typ := range lambda.Binds() {
		v := s.Var(s.next, typ)
		s.names[v] = fmt.Sprint("X", len(s.names)+1)
		binder += s.names[v] + ":" + s.TypeName(typ) + " "
		vars, s.next = append(vars, v), s.next+1
	}
	return binder + ": ", s.Open(lambda, vars...)
}

// form spells a head that is the logic's own, with each field that it has.
func (s *spelling) form(h checker.Head) string {
	name, _ := h.Form.MarshalText()
	var fields []string
	if h.Op != 0 {
		fields = append(fields, nameOf(s.Op(h.Op)))
	}
	if h.N != 0 || h.Form == checker.Step || h.Form == checker.Select {
		fields = append(fields, fmt.Sprint(h.N))
	}
	if h.Form == checker.Step {
		fields = append(fields, fmt.Sprint(h.Into))
	} else if h.Into != 0 {
		fields = append(fields, "into "+nameOf(s.Op(h.Into)))
	}
	if h.Type != (checker.Type{}) {
		fields = append(fields, s.TypeName(h.Type))
	}
	if fields == nil {
		return string(name)
	}
	return string(name) + "{" + strings.Join(fields, ", ") + "}"
}

var builtinNames = map[string]string{
	"s": "s_", "minus": "-_", "division": "_/_", "if": "if_then_else_fi",
	"not": "not_", "and": "_and_", "or": "_or_", "xor": "_xor_", "implies": "_implies_",
}

// nameOf names a built-in by what the checker takes it for, whatever the theory calls it.
func nameOf(f *checker.Op) string {
	switch {
	case f.Builtin == "":
		return f.Name
	case builtinNames[f.Builtin] != "":
		return builtinNames[f.Builtin]
	}
	return f.Builtin[strings.LastIndex(f.Builtin, " ")+1:]
}

// application spells an operator on its arguments, in mixfix form where its name has a place for each.
func (s *spelling) application(t *checker.Term) (text string, closed bool) {
	f, args := t.Op(), t.Args()
	name := nameOf(f)
	if t.Form() == checker.Construct && (f.IsDefined() || f.Unknown || f.Builtin != "") {
		// It is not evaluated, and so 1 < 2 is not true.
		return "#" + name + "(" + strings.Join(each(args, s.term), ", ") + ")", true
	}
	words := strings.Split(strings.ReplaceAll(name, "`", ""), "_")
	if f.Assoc && len(words) == 3 && words[0]+words[2] == "" {
		words = slices.Concat(words[:1], slices.Repeat(words[1:2], len(args)-1), words[2:])
	}
	switch {
	case len(args) == 0:
		return name, true
	case len(words) != len(args)+1:
		return name + "(" + strings.Join(each(args, s.term), ", ") + ")", true
	}
	parts := []string{words[0]}
	for i, arg := range args {
		parts = append(parts, s.operand(arg), words[i+1])
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return strings.Join(parts, " "), words[0] != "" && words[len(args)] != ""
}
