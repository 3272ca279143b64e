package cafe

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

func (p *parser) bracketed() *syntax.Expr {
	p.expect("(")
	expr := p.expression()
	p.expect(")")
	return expr
}

func (p *parser) expression() *syntax.Expr {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxNesting {
		p.fail(diag.Errorf(p.here().Pos, "this module expression is nested deeper than the limit of %d", maxNesting))
	}
	expr := &syntax.Expr{}
	for more := true; more; more = p.accept("+") {
		expr.Summands = append(expr.Summands, p.summand())
	}
	return expr
}

func (p *parser) summand() (s syntax.Summand) {
	if p.peek(0) == "(" {
		s.Inner = p.bracketed()
	} else {
		s.Name = p.name("a module")
	}
	for {
		switch {
		case p.accept("("):
			var arguments []syntax.ViewExpr
			for more := true; more; more = p.accept(",") {
				arguments = append(arguments, p.argument())
			}
			p.expect(")")
			s.Suffixes = append(s.Suffixes, syntax.Suffix{Arguments: arguments})
		case p.accept("*"):
			s.Suffixes = append(s.Suffixes, syntax.Suffix{Renaming: syntax.Renaming{Mappings: p.mappings(false)}})
		default:
			return s
		}
	}
}

// argument reads `X <= view to M {...}`, of which all but M may be missing.
func (p *parser) argument() syntax.ViewExpr {
	argument := &syntax.CafeArgument{}
	if p.peek(1) == "<=" {
		argument.Parameter = p.name("a parameter's name")
		p.take()
	}
	if p.accept("view") {
		if p.accept("from") {
			p.expression() // the parameter tells
		}
		p.expect("to")
	}
	name := syntax.NameOf(p.here())
	argument.To = p.expression()
	if p.peek(0) == "{" {
		argument.Mappings = p.mappings(true)
	}
	return syntax.ViewExpr{Name: name, Cafe: argument}
}

func startsMapping(word string) bool {
	return slices.Contains([]string{"sort", "hsort", "op", "bop", "var", "vars"}, word)
}

// mappings reads the braces of a view or a renaming.
func (p *parser) mappings(ofView bool) (mappings []syntax.Mapping) {
	p.expect("{")
	for p.peek(0) != "" && p.peek(0) != "}" {
		switch {
		case p.accept(",", "."):
		case p.accept("sort", "hsort"):
			m := &syntax.SortMapping{From: p.sort()}
			p.expect("->")
			m.To = p.sort()
			mappings = append(mappings, syntax.Mapping{Sort: m})
		case p.accept("var", "vars"):
			mappings = append(mappings, syntax.Mapping{Vars: p.vars()})
		case p.accept("op", "bop"):
			mappings = p.opMapping(mappings, ofView)
		default:
			p.unexpected("`sort A -> B` or `op f -> g`")
		}
	}
	p.expect("}")
	return mappings
}

// opMapping adds `f -> g` or, in a view, `f(X) -> TERM` with the variables that it declares in passing.
func (p *parser) opMapping(mappings []syntax.Mapping, ofView bool) []syntax.Mapping {
	from := slices.Clone(p.until(func() bool { return p.peek(0) == "->" || p.peek(0) == "}" }))
	p.expect("->")
	to := p.until(func() bool {
		separates := p.peek(0) == "," && (startsMapping(p.peek(1)) || p.peek(1) == "}")
		return separates || p.peek(0) == "}" || p.peek(0) == "." || startsMapping(p.peek(0))
	})
	if len(from) == 0 || len(to) == 0 {
		p.unexpected("an operator on each side of ->")
	}
	if p.err != nil {
		return nil
	}
	if name := syntax.OpName(from).Text; name == "_=_" && syntax.OpName(to).Text != name {
		p.fail(diag.Errorf(from[0].Pos, "_=_ is equality, so it cannot be mapped to another operator"))
	}
	isNumeral := strings.Trim(to[0].Text, "0123456789") == "" && to[0].Text != "0"
	isTerm := token.Index(from, "(") > 0 || token.Index(to, "(") > 0 || isNumeral
	for i, t := range from {
		name, sort, _ := strings.Cut(t.Text, ":")
		if name != "" && sort != "" && !strings.Contains(t.Text, "_") {
			from[i].Text = name
			vars := &syntax.Vars{Names: []syntax.Name{syntax.NameOf(from[i])}}
			vars.Type.Sort = syntax.SortName{Text: sort, Pos: t.Pos}
			mappings = append(mappings, syntax.Mapping{Vars: vars})
		}
		isTerm = isTerm || declares(mappings, from[i].Text)
	}
	if isTerm && ofView {
		to = append([]token.Token{{Text: "term", Pos: to[0].Pos}}, to...)
	} else {
		p.checkOpName(syntax.OpName(to))
	}
	m := &syntax.OpMapping{From: syntax.Source{Tokens: from}, To: syntax.Target{Tokens: to}}
	return append(mappings, syntax.Mapping{Op: m})
}

func declares(mappings []syntax.Mapping, variable string) bool {
	return slices.ContainsFunc(mappings, func(m syntax.Mapping) bool {
		isIt := func(n syntax.Name) bool { return n.Text == variable }
		return m.Vars != nil && slices.ContainsFunc(m.Vars.Names, isIt)
	})
}
