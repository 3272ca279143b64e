package mixfix

import (
	"slices"
	"strconv"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// ConditionHint is the hint for an `if` in a form that has no condition.
const ConditionHint = "a statement with a condition starts with ceq, crl or cmb"

// explain says why a strict run found no parse, by the first of several diagnoses that fits.
func (c *chart) explain() *diag.Error {
	if err := c.ctx.Err(); err != nil {
		return diag.From(err)[0]
	}
	for _, diagnose := range []func() *diag.Error{
		c.missingPeriod, c.unknownWord, c.unbalancedBracket, c.wrongPrecedence, c.wrongArity, c.wrongKind,
	} {
		if fault := diagnose(); fault != nil {
			return fault
		}
	}
	return c.unexpected()
}

func (c *chart) unexpected() *diag.Error {
	thorough := c.recognize(noLookahead)
	var fault *diag.Error
	if c.farthest < len(c.tokens) {
		fault = diag.Errorf(c.tokens[c.farthest].Pos, "unexpected %s", c.text(c.farthest))
	} else {
		fault = diag.Errorf(c.tokens[len(c.tokens)-1].End(), "the statement ends too early, after %s", c.text(len(c.tokens)-1))
	}
	if thorough.exhausted() || thorough.farthest != c.farthest {
		return fault
	}
	var expected []string
	for _, word := range thorough.expected {
		expected = append(expected, "`"+word+"`")
	}
	for w := thorough.columns[c.farthest].waiting; w != nil; w = w.next {
		expected = append(expected, c.describe(w.hole()))
	}
	slices.Sort(expected)
	if expected = slices.Compact(expected); len(expected) > 0 && len(expected) <= 4 {
		fault.Msg += "; expected " + strings.Join(expected, " or ")
	}
	if c.text(c.farthest) == "if" && !c.hasCondition() {
		if c.sig.CafeOBJ {
			return fault.WithHint("an equation with a condition starts with ceq")
		}
		return fault.WithHint(ConditionHint)
	}
	if c.joinsFragments() && c.formulas {
		return fault.WithHint("conditions are joined by /\\, \\/ and ->; inside a Bool term, write == for =")
	}
	if c.joinsFragments() {
		return fault.WithHint("only /\\ joins conditions; inside a Bool term, write == for =, with and, or and implies")
	}
	return fault
}

func (c *chart) hasCondition() bool {
	return c.anyElement(func(e Element) bool { return e.class == conditionClass })
}

// joinsFragments reports whether the parse broke off at a connective beside a fragment T = T'.
func (c *chart) joinsFragments() bool {
	isConnective := func(t token.Token) bool { return slices.Contains([]string{"and", "or", "implies", "=>"}, t.Text) }
	if c.farthest == len(c.tokens) || !c.hasCondition() || c.sig.CafeOBJ {
		return false
	}
	before, at := c.tokens[:c.farthest], c.tokens[c.farthest]
	before = before[token.Index(before, "if")+1:]
	return isConnective(at) && token.Index(before, "=") >= 0 || at.Text == "=" && slices.ContainsFunc(before, isConnective)
}

func (c *chart) describe(hole Element) string {
	switch {
	case hole.class == conditionClass:
		return "a condition"
	case hole.class == binderClass:
		return "variables and a colon"
	case hole.class == qualifierClass:
		return "`" + c.sig.QualifierMark() + "Sort`"
	case hole.class == sortClass:
		return "a sort of kind " + hole.kind.String()
	case hole.kind == nil:
		return "a term"
	}
	return "a term of kind " + hole.kind.String()
}

// missingPeriod spots the keyword of the next statement where the parse broke off.
func (c *chart) missingPeriod() *diag.Error {
	const keywords = "sort sorts subsort subsorts op ops var vars mb cmb eq ceq cq rl crl endm endfm endth endfth " +
		"pr protecting ex extending inc including red reduce rew rewrite search " +
		"init define lemma fair strongly leadsto terminates " +
		"invariant never reachable refines stabilizes probability distribution expectation tests param prove assume endp"
	i := c.farthest
	if i == 0 || !slices.Contains(strings.Fields(keywords), c.text(i)) || c.tokens[i-1].Pos.Line == c.tokens[i].Pos.Line && !c.canEnd(i) {
		return nil
	}
	fault := diag.Errorf(c.tokens[i-1].End(), "missing period before %s", c.text(i))
	if strings.HasSuffix(c.text(i-1), ".") {
		return fault.WithHint("a period needs a space before it")
	}
	return fault.WithHint("a statement ends with a space and a period")
}

// canEnd reports whether the tokens before i parse by themselves.
func (c *chart) canEnd(i int) bool {
	return len(c.newInput(c.tokens[:i], c.vars, c.forms).recognize(strict).roots) > 0
}

func (c *chart) unbalancedBracket() *diag.Error {
	// Operators may use square and curly brackets singly, but the parser got past those.
	var open []int
	for i := range c.tokens {
		switch text := c.text(i); {
		case text == "(":
			open = append(open, i)
		case text == ")" && len(open) == 0:
			return diag.Errorf(c.tokens[i].Pos, "this ) closes nothing")
		case text == ")":
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return diag.Errorf(c.tokens[open[len(open)-1]].Pos, "this ( is never closed")
	}
	return nil
}

// wrongArity counts the arguments of the call in which the parse broke off.
func (c *chart) wrongArity() *diag.Error {
	head := c.farthest - 1
	if c.text(c.farthest) == "," || c.text(c.farthest) == ")" {
		for depth := 0; head >= 0 && depth >= 0; head-- {
			depth -= token.Nesting(c.text(head))
		}
	}
	if head < 0 || c.vars[c.text(head)] != nil || slices.ContainsFunc(c.entries[head].starts, isMixfix) {
		return nil
	}
	given := c.countArguments(head + 1)
	var arities []string
	for _, f := range c.sig.Named(nameOf(c.text(head))) {
		if f.Arity() == given || f.Assoc && given > 2 {
			return nil
		}
		arities = append(arities, strconv.Itoa(f.Arity()))
	}
	slices.Sort(arities)
	if arities == nil {
		return nil
	}
	takes := strings.Join(slices.Compact(arities), " or ") + " arguments"
	if takes == "1 arguments" {
		takes = "1 argument"
	}
	return diag.Errorf(c.tokens[head].Pos, "%s takes %s, not %d", c.text(head), takes, given).
		WithHint("it is declared as %s", declaration(c.sig.Named(nameOf(c.text(head)))[0]))
}

func isMixfix(p *production) bool {
	return p.symbol == nil || p.symbol.Name != nameOf(p.elements[0].word)
}

// countArguments counts those in the parentheses that open at token i. Commas of mixfix
// operators, as in f(< a, b >), separate nothing: no call waits at them for its next argument.
func (c *chart) countArguments(i int) int {
	if c.text(i) != "(" || c.text(i+1) == ")" {
		return 0
	}
	count := 1
	for j, depth := i+1, 1; j < len(c.tokens) && depth > 0; j++ {
		depth += token.Nesting(c.text(j))
		if depth == 1 && c.text(j) == "," && (j >= c.farthest || c.waitsSince(j+1, i-1)) {
			count++
		}
	}
	return count
}

func (c *chart) waitsSince(column, start int) bool {
	for w := c.columns[column].waiting; w != nil; w = w.next {
		if int(w.start) == start {
			return true
		}
	}
	return false
}

func declaration(f *term.Symbol) string {
	text, decl := "op "+f.Name+" :", f.Decls[len(f.Decls)-1]
	for _, s := range decl.Args {
		text += " " + s.Name
	}
	return text + " -> " + decl.Result.Name
}

// firstMisfit parses leniently, and returns a hole of that parse with the item that misfits in it.
func (c *chart) firstMisfit(l leniency, misfits func(hole Element, child *item) bool) (parent, child *item, index int) {
	lenient := c.recognize(l)
	if lenient.exhausted() || len(lenient.roots) == 0 {
		return nil, nil, 0
	}
	b := builder{chart: lenient}
	for pending := lenient.roots[:1]; len(pending) > 0; pending = pending[1:] {
		parent = pending[0]
		children := b.children(parent, parent)
		for it, i := parent, len(children)-1; i >= 0; it, i = it.before, i-1 {
			if misfits(it.filledHole(), it.child) {
				return parent, it.child, i
			}
		}
		pending = append(pending, children...)
	}
	return nil, nil, 0
}

// filledHole returns the hole that an item's child went into.
func (it *item) filledHole() Element {
	if it.before == nil {
		return it.production.elements[0]
	}
	return it.before.hole()
}

func (c *chart) wrongPrecedence() *diag.Error {
	var bound int
	parent, child, _ := c.firstMisfit(anyPrec, func(hole Element, child *item) bool {
		bound = hole.bound
		return child.prec() > bound
	})
	if parent == nil {
		return nil
	}
	inner, outer := child.production.symbol, parent.production.elements[0].word // of a named formula
	if f := parent.production.symbol; f != nil {
		outer = f.Name
	}
	fault := diag.Errorf(c.tokens[child.start].Pos, "%s needs parentheses as an argument of %s", inner, outer)
	return fault.WithHint("%s has prec %d, and that place admits up to %d", inner, inner.Prec, bound)
}

func (c *chart) wrongKind() *diag.Error {
	var want *term.Kind
	parent, child, index := c.firstMisfit(oneWrongKind, func(hole Element, child *item) bool {
		want = hole.kind
		return want != nil && want != child.kind
	})
	if parent == nil {
		return nil
	}
	pos, p := c.tokens[child.start].Pos, parent.production
	switch {
	case child.class != termClass:
		return diag.Errorf(pos, "sort %s is unrelated to the term, which has kind %s", child.sort, want)
	case p.action == assert:
		return diag.Errorf(pos, "a condition must be a Bool, but this has kind %s", child.kind).
			WithHint("compare it with something, as in T = T' or T > 0")
	case p.symbol != nil && !p.symbol.Poly:
		return diag.Errorf(pos, "argument %d of %s has kind %s, but must have kind %s", index+1, p.symbol, child.kind, want).
			WithHint("it is declared as %s", declaration(p.symbol))
	}
	return diag.Errorf(pos, "%s has kind %s, but must have kind %s", c.subject(parent, child), child.kind, want)
}

// subject names an item by the word beside it.
func (c *chart) subject(parent, child *item) string {
	if before := c.text(max(int(child.start)-1, 0)); child.start > parent.start && !token.IsSpecial(before) {
		return "the term after " + before
	}
	return "this term"
}
