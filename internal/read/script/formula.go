package script

import (
	"slices"
	"strconv"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// maxExpansion limits the operators and variables that definitions put into one statement.
// Each definition may use the one before it twice, so they can grow exponentially.
const maxExpansion = 100_000

// A binder reads the conditions of one statement from left to right. It expands definitions, and renames
// each bound variable that would otherwise occur outside its scope.
type binder struct {
	scope  *Scope
	tokens []token.Token

	visible  term.Subst        // from each bound variable in scope to its new name, the innermost last
	free     term.Subst        // likewise for those that the whole statement shares
	taken    map[variable]bool // the new names so far
	reserved map[variable]bool // the variables that will be free somewhere, and keep their names
	written  map[variable]bool // all that the text has
	matched  map[variable]bool // those that a := has bound inside a formula
	copies   map[variable]int  // how many new names have been tried for each
	depth    int               // of formulas around the fragment at hand
	room     int               // what is left of maxExpansion

	err      error
	warnings diag.List
}

type variable struct {
	name string
	sort *term.Sort
}

func keyOf(v *term.Term) variable { return variable{v.Name(), v.Sort()} }

// newBinder prepares for the conditions of a parse.
func (s *Scope) newBinder(tokens []token.Token, p mixfix.Parse) *binder {
	b := &binder{scope: s, tokens: tokens, room: maxExpansion}
	b.taken, b.reserved, b.written = map[variable]bool{}, map[variable]bool{}, map[variable]bool{}
	b.matched, b.copies = map[variable]bool{}, map[variable]int{}
	for _, t := range slices.Concat(p.Conds...).AppendTerms(slices.Clone(p.Terms)) {
		for _, v := range t.AppendVars(nil) {
			b.written[keyOf(v)] = true
		}
	}
	for _, t := range p.Terms {
		b.reserve(t, nil)
	}
	for _, cond := range p.Conds {
		b.reserveIn(cond, nil, false)
	}
	return b
}

func (b *binder) reserve(t *term.Term, bound []*term.Term) {
	for _, v := range t.AppendVars(nil) {
		if term.Index(bound, v) < 0 {
			b.reserved[keyOf(v)] = true
		}
	}
}

// reserveIn reserves the variables of c that nothing around them binds, and returns those that are bound after it.
func (b *binder) reserveIn(c term.Condition, bound []*term.Term, nested bool) []*term.Term {
	for _, f := range c {
		inner := slices.Clip(bound)
		if f.IsQuantifier() {
			inner = append(inner, f.Terms...)
		}
		for _, part := range f.Parts {
			if after := b.reserveIn(part, inner, true); f.Form == term.Implication {
				inner = after
			}
		}
		if f.Form == term.Matches && nested {
			b.reserve(f.Right, bound)
			bound = f.Left.AppendVars(slices.Clip(bound))
		} else if !f.IsFormula() || f.Form == term.Named {
			for _, t := range (term.Condition{f}).AppendTerms(nil) {
				b.reserve(t, bound)
			}
		}
	}
	return bound
}

// faults returns the first error, or else the warnings, or nil.
func (b *binder) faults() error {
	if b.err == nil && b.warnings != nil {
		return b.warnings
	}
	return b.err
}

func (b *binder) fail(err *diag.Error) {
	if b.err == nil {
		b.err = err
	}
}

// know makes the variables of the terms known to the whole statement, under their own names.
func (b *binder) know(terms ...*term.Term) {
	for _, t := range terms {
		if t != nil {
			b.term(t)
		}
	}
}

// condition returns a whole condition of the statement. What its own := binds stays known after it.
func (b *binder) condition(c term.Condition) term.Condition {
	var bound term.Condition
	for _, f := range c {
		if f.IsFormula() {
			bound = append(bound, b.formula(f))
		} else {
			bound = append(bound, b.fragment(f))
		}
	}
	return bound
}

func (b *binder) fragment(f term.Fragment) term.Fragment {
	if f.Right != nil {
		f.Right = b.term(f.Right)
	}
	if f.Form == term.Matches && b.depth > 0 {
		for _, v := range f.Left.AppendVars(nil) {
			if b.lookup(v) == nil {
				b.matched[keyOf(v)] = true
				b.bind(v)
			}
		}
	}
	if f.Form == term.HasSort && f.Sort.Name == reach && b.depth > 0 {
		b.fail(diag.Errorf(placeOf(f.Left, b.tokens), "a formula cannot ask whether a state is reachable").
			WithHint("only a fragment of a ceq's own condition can"))
	}
	f.Left = b.term(f.Left)
	return f
}

func (b *binder) formula(f term.Fragment) term.Fragment {
	outer := len(b.visible)
	b.depth++
	defer func() { b.visible, b.depth = b.visible[:outer], b.depth-1 }()
	switch {
	case b.err != nil:
		return f
	case b.depth > mixfix.MaxFormulaDepth:
		b.fail(diag.Errorf(b.tokens[0].Pos, "this formula is nested deeper than the limit of %d",
			mixfix.MaxFormulaDepth))
		return f
	case f.Form == term.Named:
		return b.expand(f)
	case f.IsQuantifier():
		b.checkQuantified(f.Terms)
		f.Terms = mapTerms(f.Terms, b.bind)
	}
	parts := make([]term.Condition, len(f.Parts))
	for i, part := range f.Parts {
		parts[i] = b.condition(part)
		if f.Form == term.Disjunction {
			b.visible = b.visible[:outer]
		}
	}
	f.Parts = parts
	return f
}

func (b *binder) checkQuantified(vars []*term.Term) {
	for i, v := range vars {
		switch sort := v.Sort(); {
		case sort.IsKind():
			b.fail(diag.Errorf(placeOf(v, b.tokens),
				"a quantifier ranges over the values of a sort, but %s has the kind %s", v.Name(), sort).
				WithHint("give it a sort, such as %s", sort.Kind.Sorts[1]))
		case sort == b.scope.block.Reach:
			b.fail(diag.Errorf(placeOf(v, b.tokens), "a quantifier cannot range over the reachable states").
				WithHint("state an invariant"))
		case term.Index(vars[:i], v) >= 0:
			b.fail(diag.Errorf(placeOf(v, b.tokens), "this quantifier names %s twice", v.Name()))
		}
	}
}

// expand gives a Named formula its body, which sees the arguments and nothing else of the statement.
func (b *binder) expand(f term.Fragment) term.Fragment {
	d := b.scope.definition(f.Name)
	f.Terms = mapTerms(f.Terms, b.term)
	visible, free, matched := b.visible, b.free, b.matched
	b.visible, b.free, b.matched = nil, nil, map[variable]bool{}
	for i, param := range d.Params {
		b.visible = append(b.visible, term.Binding{Var: param, Value: f.Terms[i]})
	}
	b.charge(d, f.Terms)
	if b.err == nil {
		f.Parts = []term.Condition{b.condition(d.Body)}
	}
	b.visible, b.free, b.matched = visible, free, matched
	return f
}

// charge counts the size of a definition's body with its arguments in place, without the definitions that it uses.
func (b *binder) charge(d *model.Definition, args []*term.Term) {
	var spend func(t *term.Term) bool
	spend = func(t *term.Term) bool {
		b.room--
		return b.room < 0 || slices.ContainsFunc(t.Operands(), spend)
	}
	exceeds := func(t *term.Term) bool {
		b.room--
		i := term.Index(d.Params, t)
		return b.room < 0 || i >= 0 && spend(args[i])
	}
	var visit func(term.Fragment) bool
	visit = func(f term.Fragment) bool {
		b.room--
		terms := append([]*term.Term{f.Left, f.Right}, f.Terms...)
		return slices.ContainsFunc(terms, func(t *term.Term) bool { return t != nil && t.Any(exceeds) }) ||
			f.Form != term.Named && slices.ContainsFunc(slices.Concat(f.Parts...), visit)
	}
	if slices.ContainsFunc(d.Body, visit) || b.room < 0 {
		b.fail(diag.Errorf(b.tokens[0].Pos,
			"with its definitions written out, this has more parts than the limit of %d", maxExpansion))
	}
}

func (b *binder) lookup(v *term.Term) *term.Term {
	for _, binding := range slices.Backward(b.visible) {
		if term.Equal(binding.Var, v) {
			return binding.Value
		}
	}
	return b.free.Lookup(v)
}

// term returns t with its variables' new names. One that nothing binds becomes free.
func (b *binder) term(t *term.Term) *term.Term {
	var renaming term.Subst
	for _, v := range t.AppendVars(nil) {
		name := b.lookup(v)
		if name == nil {
			name = b.release(v)
		}
		if !term.Equal(name, v) {
			renaming = append(renaming, term.Binding{Var: v, Value: name})
		}
	}
	if renaming == nil {
		return t
	}
	return renaming.Apply(t)
}

// release makes v free. It keeps its name, which reports and manual steps use, unless the other side
// of a leadsto has taken that.
func (b *binder) release(v *term.Term) *term.Term {
	name := v
	if b.taken[keyOf(v)] {
		name = b.fresh(v)
	}
	if b.matched[keyOf(v)] {
		b.warnings = append(b.warnings, diag.Warningf(placeOf(v, b.tokens),
			"%s is used outside the part in which := binds it", v.Name()).
			WithHint("there it is another variable; to share it, quantify over both parts"))
	}
	b.taken[keyOf(name)] = true
	b.free = append(b.free, term.Binding{Var: v, Value: name})
	return name
}

// bind brings a variable into scope under a name that nothing else has.
func (b *binder) bind(v *term.Term) *term.Term {
	name := v
	if b.taken[keyOf(v)] || b.reserved[keyOf(v)] {
		name = b.fresh(v)
	}
	b.taken[keyOf(name)] = true
	b.visible = append(b.visible, term.Binding{Var: v, Value: name})
	return name
}

// fresh returns X', X'2, X'3 and so on. The printer knows that form, and writes X again where it can.
func (b *binder) fresh(v *term.Term) *term.Term {
	for {
		b.copies[keyOf(v)]++
		name := v.Name() + "'"
		if n := b.copies[keyOf(v)]; n > 1 {
			name += strconv.Itoa(n)
		}
		if key := (variable{name, v.Sort()}); !b.taken[key] && !b.written[key] && b.scope.vars[name] == nil {
			return term.Var(name, v.Sort())
		}
	}
}

// checkNotLocal refuses a term, written before its condition, with a variable that only a part of that binds.
func (b *binder) checkNotLocal(terms ...*term.Term) {
	for _, t := range terms {
		for _, v := range t.AppendVars(nil) {
			if b.matched[keyOf(v)] {
				b.fail(diag.Errorf(placeOf(v, b.tokens), "%s is used outside the part in which := binds it", v.Name()).
					WithHint("write = for that :="))
			}
		}
	}
}
