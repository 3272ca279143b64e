package cafe

import (
	"strconv"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

const attributeWords = "constr ctor assoc associative comm commutative idem idempotent id: idr: prec: " +
	"strat: strategy: l-assoc r-assoc memo demod coherent meta-demod"

// splitAttribute parts a keyword that ends in a colon from a value that is written close to it.
func splitAttribute(t token.Token) (keyword, value token.Token) {
	return t.Cut(strings.IndexByte(t.Text+":", ':') + min(strings.Count(t.Text, ":"), 1))
}

func (p *parser) atAttribute() bool {
	keyword, _ := splitAttribute(p.here())
	return p.peek(0) == "}" || strings.Contains(" "+attributeWords+" ", " "+keyword.Text+" ")
}

// attributes reads up to the closing brace. A strategy is dropped, since equations are axioms in any order.
func (p *parser) attributes(op *syntax.Op) {
	a := &op.Attributes
	for p.peek(0) != "" && p.peek(0) != "}" {
		keyword, attached := splitAttribute(p.take())
		value := func() (tokens []token.Token) {
			if attached.Text != "" {
				tokens = append(tokens, attached)
			}
			if tokens = append(tokens, p.until(p.atAttribute)...); len(tokens) == 0 {
				p.unexpected("a value for " + keyword.Text)
			}
			return tokens
		}
		switch keyword.Text {
		case "constr", "ctor":
			a.Ctor = true
		case "assoc", "associative":
			a.Assoc = true
		case "comm", "commutative":
			a.Comm = true
		case "idem", "idempotent":
			a.Idem = true
		case "id:", "idr:":
			a.ID = &syntax.Identity{Tokens: value()}
		case "prec:":
			if attached.Text == "" {
				attached = p.take()
			}
			a.Prec = new(p.number(attached))
		case "l-assoc", "r-assoc":
			a.Gather = leaning(op, keyword.Text == "l-assoc")
		case "strat:", "strategy:":
			value()
		case "memo", "demod", "coherent", "meta-demod":
		default:
			p.preludeAttribute(a, keyword)
		}
	}
	p.expect("}")
}

// preludeAttribute reads those by which the predefined modules get their meaning.
func (p *parser) preludeAttribute(a *syntax.Attributes, keyword token.Token) {
	group := func() []token.Token {
		p.expect("(")
		defer p.expect(")")
		return p.until(func() bool { return p.peek(0) == ")" })
	}
	switch isPredefined := strings.HasPrefix(keyword.Pos.File, "prelude/"); {
	case isPredefined && keyword.Text == "special":
		a.Special = &syntax.Group{Tokens: group()}
	case isPredefined && keyword.Text == "poly":
		for _, place := range group() {
			a.Poly = append(a.Poly, p.number(place))
		}
	case isPredefined && keyword.Text == "ditto":
		a.Ditto = true
	case isPredefined && keyword.Text == "iter":
		a.Iter = true
	default:
		p.fail(withHint(diag.Errorf(keyword.Pos, "unknown attribute %s", keyword.Text), keyword, attributeWords))
	}
}

func (p *parser) number(t token.Token) syntax.Number {
	n, err := strconv.ParseUint(t.Text, 10, 31)
	if err != nil {
		p.fail(diag.Errorf(t.Pos, "unexpected %s: expected a number", t.Text))
	}
	return syntax.Number(n)
}

// leaning returns the gathering of an operator that groups to one side.
func leaning(op *syntax.Op, toLeft bool) []string {
	arity := len(op.Rank.Args)
	if arity < 2 {
		return nil
	}
	gather := strings.Split("e"+strings.Repeat("&", arity-2)+"E", "")
	if toLeft {
		gather[0], gather[arity-1] = "E", "e"
	}
	return gather
}
