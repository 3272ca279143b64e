package mixfix

import (
	"slices"
	"strings"

	"reprove/rewrite/term"
)

// To the chart a formula is flat: operands with their prefixes, and connectives between them. So it has one
// parse, found in linear time, and the builder groups it by precedence afterwards.

// MaxFormulaDepth limits the nesting of brackets, negations, quantifiers and implications.
const MaxFormulaDepth = 200

// WithFormulas returns the grammar of sig in which a condition may also be a formula.
func WithFormulas(sig *term.Signature) *Grammar {
	g := New(sig)
	g.formulas = true
	g.prepare()
	operand, binders := Element{class: conditionClass}, Element{class: binderClass}
	g.addFormula(&production{action: group, elements: []Element{Word("("), Cond, Word(")")}})
	g.addFormula(&production{action: prefix, fragment: term.Negation, elements: []Element{Word("~"), operand}})
	for _, form := range []term.Form{term.Forall, term.Exists} {
		g.addFormula(&production{action: prefix, fragment: form,
			elements: []Element{Word(form.String()), binders, operand}})
	}
	for _, form := range []term.Form{term.Disjunction, term.Implication} {
		g.addFormula(&production{action: connect, prec: 1, fragment: form,
			elements: []Element{Cond, Word(form.String()), operand}})
	}
	return g
}

// Define lets name(ARGUMENTS) stand for a formula. It is read as a Named fragment that has no Parts yet.
func (g *Grammar) Define(name string, params []*term.Term) {
	g.lock.Lock()
	defer g.lock.Unlock()
	elements, separator := []Element{Word(name)}, "("
	for _, param := range params {
		elements = append(elements, Word(separator), Element{kind: param.Kind(), bound: term.PrefixPrec})
		separator = ","
	}
	if len(params) > 0 {
		elements = append(elements, Word(")"))
	}
	g.addFormula(&production{action: refer, fragment: term.Named, elements: elements})
}

func (g *Grammar) addFormula(p *production) {
	p.class = conditionClass
	g.add(p)
	if first := p.elements[0].word; first != "" {
		g.entry(first).inner = true // it is more than the start of a term
	}
}

// binders reads the variables of a quantifier from token i, up to its colon. The colon may be attached.
func (in *input) binders(i int) (vars []*term.Term, end int) {
	for {
		leaves := in.appendVariables(nil, in.text(i), i)
		attached := len(leaves) == 0
		if attached {
			leaves = in.appendVariables(nil, strings.TrimSuffix(in.text(i), ":"), i)
		}
		if len(leaves) == 0 {
			return nil, 0
		}
		longest := leaves[len(leaves)-1]
		vars, i = append(vars, longest.term), longest.end
		switch {
		case attached:
			return vars, i
		case in.text(i) == ":":
			return vars, i + 1
		case in.text(i) == ",":
			i++
		}
	}
}

// A formulaReader groups the operands of one condition, which it takes from the front of its list.
type formulaReader struct {
	*builder
	root     *item
	operands []operand
}

// An operand is an item of a condition, with the connective before it. That of /\ is term.Equals.
type operand struct {
	connective term.Form
	*item
}

func (b *builder) condition(it, root *item, depth int) term.Condition {
	r := &formulaReader{builder: b, root: root}
	for it.production.action == connect {
		sides := b.children(it, root)
		r.operands = append(r.operands, operand{it.production.fragment, sides[1]})
		it = sides[0]
	}
	r.operands = append(r.operands, operand{item: it})
	slices.Reverse(r.operands)
	return r.implication(depth)
}

func (r *formulaReader) nextIs(connective term.Form) bool {
	return len(r.operands) > 0 && r.operands[0].connective == connective
}

func (r *formulaReader) implication(depth int) term.Condition {
	premise := r.disjunction(depth)
	if !r.nextIs(term.Implication) {
		return premise
	}
	return term.Condition{{Form: term.Implication, Parts: []term.Condition{premise, r.implication(depth + 1)}}}
}

func (r *formulaReader) disjunction(depth int) term.Condition {
	parts := []term.Condition{r.conjunction(depth)}
	for r.nextIs(term.Disjunction) {
		parts = append(parts, r.conjunction(depth))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return term.Condition{{Form: term.Disjunction, Parts: parts}}
}

func (r *formulaReader) conjunction(depth int) term.Condition {
	cond := r.operand(depth)
	for r.nextIs(term.Equals) {
		cond = append(cond, r.operand(depth)...)
	}
	return cond
}

func (r *formulaReader) operand(depth int) term.Condition {
	it := r.operands[0].item
	if depth > MaxFormulaDepth {
		r.refuse(it, "this formula is nested deeper than the limit of %d", MaxFormulaDepth)
		r.operands = nil
		return nil
	}
	if it.production.action == prefix {
		return r.prefixed(it, depth+1)
	}
	r.operands = r.operands[1:]
	switch it.production.action {
	case group:
		return r.condition(r.children(it, r.root)[0], r.root, depth+1)
	case refer:
		named := term.Fragment{Form: term.Named, Name: it.production.elements[0].word}
		for _, arg := range r.children(it, r.root) {
			named.Terms = append(named.Terms, r.term(arg, 0))
		}
		return term.Condition{named}
	}
	return term.Condition{r.fragment(it, r.root)}
}

// prefixed reads a negation, which takes one operand, or a quantifier, which takes all that are left.
func (r *formulaReader) prefixed(it *item, depth int) term.Condition {
	holes := r.children(it, r.root)
	r.operands[0].item = holes[len(holes)-1]
	form := it.production.fragment
	if form == term.Negation {
		return term.Condition{{Form: form, Parts: []term.Condition{r.operand(depth)}}}
	}
	vars, _ := r.binders(int(holes[0].start))
	return term.Condition{{Form: form, Terms: vars, Parts: []term.Condition{r.implication(depth)}}}
}
