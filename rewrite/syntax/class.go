package syntax

import (
	"cmp"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A Class is `class NAME | ATTRIBUTE : SORT, ...`.
type Class struct {
	Name       SortName
	Attributes []Field
}

// A Field declares an attribute of a class.
type Field struct {
	Name Name
	Type Type
}

// AttributeOp returns the name of the operator that an attribute stands for.
func AttributeOp(attribute string) string { return attribute + " :_" }

func (p *parser) class() *Class {
	p.expect("class")
	c := &Class{Name: p.sortName()}
	if p.accept("|") && p.peek(0) != "" {
		c.Attributes = separated(p, ",", (*parser).field)
	}
	return c
}

func (p *parser) field() Field {
	name := p.name()
	p.expect(":")
	return Field{name, p.typ()}
}

func parseClass(tokens []token.Token) (Decl, *diag.Error) {
	var spaced []token.Token // like Maude, take `age: Nat` for `age : Nat`
	for _, t := range tokens {
		if len(t.Text) > 1 && strings.HasSuffix(t.Text, ":") {
			var name token.Token
			name, t = t.Cut(len(t.Text) - 1)
			spaced = append(spaced, name)
		}
		spaced = append(spaced, t)
	}
	class, err := parse(spaced, "class NAME | ATTRIBUTE : SORT, ... .", (*parser).class)
	if err != nil {
		return Decl{}, cmp.Or(RunsOn(tokens), withSpacingHint(err, spaced))
	}
	return Decl{Tokens: tokens, Class: class}, nil
}

// An AttrMapping is `attr a to b`, `attr a : S to b`, or in Full Maude `attr Class . a to b`.
type AttrMapping struct {
	From []SortName
	Type *Type
	To   Name
}

func (p *parser) attrMapping() *AttrMapping {
	m := &AttrMapping{From: []SortName{p.sortName()}}
	if p.accept(".") {
		m.From = append(m.From, p.sortName())
	}
	if p.accept(":") {
		m.Type = new(p.typ())
	}
	p.expect("to")
	m.To = p.name()
	return m
}

// desugar puts mappings of sorts and operators in the place of those of classes and attributes.
func desugar(mappings []Mapping) (plain []Mapping) {
	word := func(text string, pos diag.Pos) []token.Token {
		return []token.Token{{Text: token.Backquoted(text), Pos: pos}}
	}
	for _, m := range mappings {
		switch {
		case m.Class != nil:
			from, to := m.Class.From, m.Class.To
			constant := &OpMapping{
				From: Source{word(from.Text, from.Pos)}, To: Target{word(to.Text, to.Pos)},
				Rank: &Rank{Result: Type{Sort: from}},
			}
			plain = append(plain, Mapping{Sort: m.Class}, Mapping{Op: constant})
		case m.Attr != nil:
			// Versions of Full Maude put the class on either side of the period. Its name fits no attribute.
			for _, from := range m.Attr.From {
				to := m.Attr.To
				op := &OpMapping{
					From: Source{word(AttributeOp(from.Text), from.Pos)},
					To:   Target{word(AttributeOp(to.Text), to.Pos)},
					Rank: &Rank{Args: []Type{{}}}, Gather: []string{"&"},
				}
				if m.Attr.Type != nil {
					op.Rank.Args[0] = *m.Attr.Type
				}
				plain = append(plain, Mapping{Op: op})
			}
		default:
			plain = append(plain, m)
		}
	}
	return plain
}
