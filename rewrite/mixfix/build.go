package mixfix

import (
	"math/big"
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// A builder makes terms from the first derivation of each item, and then tries each other one.
type builder struct {
	*chart
	first   Parse
	choices []choice
	err     *diag.Error
}

// A choice is an item with several derivations, and the term or form that it is part of.
type choice struct{ owner, at *item }

func (c *chart) build() (Parse, error) {
	b := &builder{chart: c}
	b.first = b.form(c.roots[0])
	var ambiguity *diag.Error
	for _, root := range c.roots[1:] {
		if ambiguity == nil {
			ambiguity = b.differs(root)
		}
	}
	if ambiguity == nil {
		ambiguity = b.tryChoices(0)
	}
	switch {
	case b.err != nil:
		return Parse{}, b.err
	case ambiguity != nil:
		return b.first, &Ambiguity{ambiguity}
	}
	return b.first, nil
}

// tryChoices looks for a derivation that changes the meaning, among the choices from that index on.
// The choices inside a derivation are tried while it is in place.
func (b *builder) tryChoices(from int) *diag.Error {
	for _, c := range b.choices[from:] {
		original, known := c.at.derivation, len(b.choices)
		for d := original.other; d != nil && b.err == nil; d = d.other {
			c.at.derivation = *d
			fault := b.differs(c.owner)
			if fault == nil {
				fault = b.tryChoices(known)
			}
			if fault != nil {
				return fault
			}
			b.choices = b.choices[:known]
		}
		c.at.derivation = original
	}
	return nil
}

// differs builds a term or form anew, and reports an ambiguity if it is not as it was at first.
func (b *builder) differs(it *item) *diag.Error {
	if it.class == formClass {
		second := b.form(it)
		if b.first.equal(second) {
			return nil
		}
		return b.ambiguous(it, func(p term.Printer) (string, string) {
			return b.first.text(b.forms[b.first.Form], p), second.text(b.forms[second.Form], p)
		})
	}
	second := b.make(it, 0)
	if term.Equal(it.term, second) {
		return nil
	}
	return b.ambiguous(it, func(p term.Printer) (string, string) { return p.Term(it.term), p.Term(second) })
}

// ambiguous reports two readings, in the plainest notation that tells them apart.
func (b *builder) ambiguous(it *item, readings func(term.Printer) (string, string)) *diag.Error {
	const limit = 300
	one, two := readings(term.Printer{Vars: b.vars, Limit: limit})
	if one == two && b.sig.CafeOBJ {
		one, two = readings(term.Printer{Vars: b.vars, Parens: true, Limit: limit})
	}
	if one == two {
		one, two = readings(term.Printer{Prefix: true, Limit: limit})
	}
	return diag.Errorf(b.tokens[it.start].Pos, "ambiguous: this reads as `%s` and as `%s`", one, two).
		WithHint("add parentheses, or where a name is overloaded, write (term)%sSort", b.sig.QualifierMark())
}

// children returns what fills the holes of it, and notes the choices among them as owner's.
func (b *builder) children(it, owner *item) []*item {
	children := make([]*item, 0, 4)
	for ; it != nil && it.child != nil; it = it.before {
		if it.other != nil && !it.queued {
			it.queued = true
			b.choices = append(b.choices, choice{owner, it})
		}
		children = append(children, it.child)
	}
	slices.Reverse(children)
	return children
}

func (b *builder) form(root *item) Parse {
	p := Parse{Form: root.production.form}
	for _, child := range b.children(root, root) {
		switch child.class {
		case sortClass:
			p.Sorts = append(p.Sorts, child.sort)
		case conditionClass:
			p.Conds = append(p.Conds, b.condition(child, root, 0))
		default:
			p.Terms = append(p.Terms, b.term(child, 0))
		}
	}
	return p
}

func (b *builder) fragment(it, root *item) term.Fragment {
	sides := b.children(it, root)
	fragment := term.Fragment{Form: it.production.fragment, Left: b.term(sides[0], 0)}
	switch {
	case it.production.action == assert:
		fragment.Right = b.sig.Bool(true)
	case fragment.Form == term.HasSort:
		fragment.Sort = sides[1].sort
	default:
		fragment.Right = b.term(sides[1], 0)
	}
	return fragment
}

// term returns the term of a whole item. After an error, that is only some term of the right kind.
func (b *builder) term(it *item, depth int) *term.Term {
	if it.term == nil {
		it.term = b.make(it, depth)
	}
	return it.term
}

func (b *builder) fail(it *item, format string, args ...any) *term.Term {
	b.refuse(it, format, args...)
	return term.Var("?", it.kind.Top())
}

func (b *builder) refuse(it *item, format string, args ...any) {
	if b.err == nil {
		b.err = diag.Errorf(b.tokens[it.start].Pos, format, args...)
	}
}

func (b *builder) make(it *item, depth int) *term.Term {
	switch {
	case depth > MaxDepth:
		return b.fail(it, "this term is nested deeper than the limit of %d", MaxDepth)
	case b.exhausted():
		return b.fail(it, "this term can be read in too many ways: add parentheses")
	}
	p, children := it.production, b.children(it, it)
	switch p.action {
	case group:
		return b.term(children[0], depth+1)
	case iterate:
		return b.iterate(it, b.term(children[0], depth+1))
	case testSort:
		for _, f := range b.sig.Symbols {
			if f.Special == term.SortTest && f.Tested == children[1].sort {
				return term.App(f, b.term(children[0], depth+1))
			}
		}
		return b.fail(it, "this module has no sort tests")
	}
	if p.symbol.Assoc {
		children = b.flatten(it, children)
	}
	args := make([]*term.Term, len(children))
	for i, child := range children {
		args[i] = b.term(child, depth+1)
		b.steps -= 1 + len(args[i].Args())/stepsPerItem
	}
	return term.App(p.symbol, p.complete(args)...)
}

// complete adds the argument that p leaves out, if any.
func (p *production) complete(args []*term.Term) []*term.Term {
	if p.action != applyToNone {
		return args
	}
	_, none := p.symbol.AttributeSet()
	return append(args, term.App(none))
}

// flatten gathers the arguments of a nest of one assoc operator, so that it is built once and not at each level.
func (b *builder) flatten(it *item, pending []*item) []*item {
	var flat []*item
	for len(pending) > 0 {
		last := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch p := last.production; {
		case p != nil && p.action == group:
			pending = append(pending, b.children(last, it)[0])
		case p != nil && p.symbol == it.production.symbol:
			pending = append(pending, b.children(last, it)...)
		default:
			flat = append(flat, last)
		}
	}
	slices.Reverse(flat)
	b.steps -= stepsPerItem * len(flat) / 4
	return flat
}

func (b *builder) iterate(it *item, t *term.Term) *term.Term {
	f, digits := it.production.symbol, it.production.power
	if len(digits) > term.MaxDigits {
		return b.fail(it, "this power has more digits than the limit of %d", term.MaxDigits)
	}
	power, _ := new(big.Int).SetString(digits, 10)
	return term.Iterate(f, power, t)
}
