package peregrine

import (
	"math/big"
	"slices"
	"strings"
	"unicode"

	"reprove/internal/diag"
)

// Limits on a predicate.
const (
	maxNesting = 200
	maxDigits  = 1000
)

// A parser reads a condition. After its first error it has no text left, so it soon returns.
type parser struct {
	*reader
	of    value
	rest  string
	depth int
	err   *diag.Error
}

func (r *reader) condition(v value) condition {
	text, ok := v.token.(string)
	if !ok {
		r.fail(r.errorf(v.start, `a predicate must be a string, such as "C[A] <= C[B]"`))
		return condition{}
	}
	p := &parser{reader: r, of: v, rest: text}
	c := p.formula()
	p.skip()
	if p.rest != "" {
		p.expected("&&, || or the end of the predicate")
	}
	if p.err != nil {
		r.fail(p.err)
	}
	return c
}

// offset returns the place in the file of the next character, or of the string if escapes hide that.
func (p *parser) offset() int {
	if quote := p.of.end - 1; strings.HasSuffix(string(p.text[p.of.start:quote]), p.rest) {
		return quote - len(p.rest)
	}
	return p.of.start
}

func (p *parser) stop(err *diag.Error) {
	p.rest = ""
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) expected(what string) {
	if p.err == nil {
		p.stop(p.errorf(p.offset(), "expected %s", what))
	}
}

func (p *parser) skip() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) accept(word string) (found bool) {
	p.skip()
	p.rest, found = strings.CutPrefix(p.rest, word)
	return found
}

func (p *parser) formula() condition {
	return p.chain("||", func() condition { return p.chain("&&", p.atom) })
}

func (p *parser) chain(operator string, operand func() condition) condition {
	args := []condition{operand()}
	for p.accept(operator) {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return condition{operator: operator, args: args}
}

func (p *parser) atom() condition {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxNesting:
		p.stop(p.errorf(p.offset(), "the predicate is nested more than %d deep", maxNesting))
	case p.accept("!"):
		return condition{operator: "!", args: []condition{p.atom()}}
	case p.accept("("):
		c := p.formula()
		if !p.accept(")") {
			p.expected("&&, || or )")
		}
		return c
	}
	return p.relation()
}

func (p *parser) relation() (c condition) {
	p.sum(&c.sides[0], &c.sides[1])
	relations := []string{"<=", "<", ">=", ">", "==", "!=", "%=_"}
	i := slices.IndexFunc(relations, p.accept)
	if i < 0 {
		p.expected("+, - or a relation: <, <=, ==, !=, >=, > or %=_ with a modulus")
		return c
	}
	if c.operator = relations[i]; c.operator == "%=_" {
		before := p.rest
		if c.modulus = p.number(); c.modulus == nil || c.modulus.Sign() == 0 {
			p.rest = before
			p.expected("a positive modulus, as in %=_5")
		}
	}
	p.sum(&c.sides[1], &c.sides[0])
	return c
}

// sum reads summands onto one side, and the negative ones onto the other.
func (p *parser) sum(side, other *[]summand) {
	subtracted := false
	for {
		if negated := p.accept("-"); negated != subtracted {
			*other = append(*other, p.summand())
		} else {
			*side = append(*side, p.summand())
		}
		if subtracted = p.accept("-"); !subtracted && !p.accept("+") {
			return
		}
	}
}

func (p *parser) summand() summand {
	factor := p.number()
	if factor == nil {
		factor = big.NewInt(1)
	} else if !p.accept("*") {
		return summand{factor, noState}
	}
	if !p.accept("C[") {
		p.expected("a number or C[STATE]")
		return summand{}
	}
	return summand{factor, p.state()}
}

func (p *parser) number() *big.Int {
	p.skip()
	after := strings.TrimLeft(p.rest, "0123456789")
	digits := p.rest[:len(p.rest)-len(after)]
	if len(digits) > maxDigits {
		p.stop(p.errorf(p.offset(), "the number has more than %d digits", maxDigits))
		return nil
	}
	n, _ := new(big.Int).SetString(digits, 10)
	p.rest = after
	return n
}

// state reads a name, which may have brackets of its own, and the bracket that closes it.
func (p *parser) state() int {
	depth := 0
	end := strings.IndexFunc(p.rest, func(c rune) bool {
		switch c {
		case '[':
			depth++
		case ']':
			depth--
		}
		return depth < 0
	})
	if end < 0 {
		p.expected("a state, and then ]")
		return noState
	}
	name := p.rest[:end]
	for _, spelling := range []string{name, strings.TrimSpace(name)} {
		if q, known := p.numbers[spelling]; known {
			p.rest = p.rest[end+1:]
			return q
		}
	}
	p.stop(p.unknownState(p.offset(), name))
	return noState
}
