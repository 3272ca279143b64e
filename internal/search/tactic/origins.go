package tactic

import (
	"cmp"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// originLaws uses the laws that say where the known result of a call comes from.
func (s *search) originLaws(n *node, call *term.Term, use lawUser) {
	f, args := call.Symbol(), call.Args()
	if !s.recurses(call) && n.Normalised(call) == nil {
		return
	}
	if n.IsInteger(call) && n.LowerBound(call) != nil {
		s.draw(n, call, use)
	}
	i := slices.IndexFunc(n.facts, func(fact *logic.Formula) bool { return fact.Is(logic.FormEqual) && term.Equal(fact.Left, call) })
	if i < 0 || isTally(call) {
		return
	}
	result := n.facts[i].Right
	if result.Is(term.True) || result.Is(term.False) {
		use(lawKey{kind: truthComesFrom, function: f, shape: result.Hash()}, func() []guess {
			return s.guessOrigin(&namer{}, f, s.module.Bool(result.Is(term.False)), nil, func(t *term.Term) ([]*term.Term, *logic.Formula) {
				return nil, logic.Equal(t, result)
			})
		}, args...)
	}
	for _, g := range s.module.Constructors(call.Sort()) {
		if !g.Assoc || g.Identity == nil {
			continue
		}
		for i, item := range result.Elements(g) {
			if n.IsElement(g, item) {
				s.lackLaw(call, g, result.Elements(g), i, use)
				s.elementOrigin(n, call, g, result.Elements(g), i, use)
			}
		}
	}
}

// draw asks which element makes a number positive, if it is, unless enough have been drawn for it. Lemmas speak of few at a time.
func (s *search) draw(n *node, call *term.Term, use lawUser) {
	f, args := call.Symbol(), call.Args()
	key, values := lawKey{kind: positiveComesFrom, function: f}, args
	guesses := func() []guess {
		return s.guessOrigin(&namer{}, f, s.module.Int(0), nil, func(result *term.Term) ([]*term.Term, *logic.Formula) {
			return nil, logic.AtMost(s.module.Int(1), result)
		})
	}
	measure, at := key.hash(), s.recursionArgument(f)
	if isTally(call) {
		key.shape, values, at = shapeHash(args[0])*31+uint64(args[1].Sort().Index), append(args[0].AppendVars(nil), args[1]), 1
		guesses = func() []guess { return s.guessTallyOrigin(call) }
	}
	for i, arg := range args {
		if i != at {
			measure = measure*31 + arg.Hash()
		}
	}
	most := 3
	if s.hasty {
		most = 2
	}
	if turn, ok := s.nextTurn(measure, most); ok && isPositive(n, call) && use(key, guesses, values...) {
		s.mark(turn)
	}
}

// elementOrigin asks where one element in the result of a call comes from.
func (s *search) elementOrigin(n *node, call *term.Term, g *term.Symbol, items []*term.Term, i int, use lawUser) {
	// The law is about the widest sort of elements that fits, or failing that, the element's constructor.
	names := &namer{}
	var element *term.Term
	values := []*term.Term{items[i]}
	if at := slices.IndexFunc(g.Range.Sorts, func(sort *term.Sort) bool {
		return items[i].Sort().Leq(sort) && n.IsElement(g, logic.NewVar(logic.Bound, 0, "", sort))
	}); at >= 0 {
		element = names.variable(g.Range.Sorts[at])
	} else {
		element, values = term.App(items[i].Symbol(), widestArguments(names, items[i].Symbol())...), slices.Clone(items[i].Args())
	}
	values = append(values, around(g, items, i)...)
	holds := func(result *term.Term) ([]*term.Term, *logic.Formula) {
		whole, others := s.holding(names, g, element)
		return others, logic.Equal(result, whole)
	}
	key := lawKey{kind: elementComesFrom, function: call.Symbol(), shape: element.Hash() + uint64(g.Index)}
	switch union := n.Normalised(call); {
	case union == nil:
		use(key, func() []guess { return s.guessOrigin(names, call.Symbol(), g.Identity, element, holds) }, slices.Concat(call.Args(), values)...)
	case union.Symbol() == g && !slices.ContainsFunc(union.Args(), func(part *term.Term) bool { return n.IsElement(g, part) }):
		parts := []*term.Term{union.Args()[0], n.Term(term.App(call.Symbol(), term.App(g, union.Args()[1:]...)))}
		use(key, func() []guess { return s.guessUnionOrigin(names, g, element, holds) }, slices.Concat(parts, values)...)
	}
}

// around returns the rest of a multiset without one item, or the parts of a list before and after it.
func around(g *term.Symbol, items []*term.Term, i int) []*term.Term {
	if g.Comm {
		return []*term.Term{term.App(g, slices.Concat(items[:i], items[i+1:])...)}
	}
	return []*term.Term{term.App(g, items[:i]...), term.App(g, items[i+1:]...)}
}

// A symptom says something of a result. It returns the formula and the variables that it binds.
type symptom func(result *term.Term) ([]*term.Term, *logic.Formula)

func (shows symptom) denied(result *term.Term) *logic.Formula {
	vars, f := shows(result)
	return logic.Exists(vars, f).Not()
}

// guessOrigin guesses that if a result of f shows a symptom, so does the right side of one equation
// at some point of the recursion, with a neutral value for the recursive calls there.
func (s *search) guessOrigin(names *namer, f *term.Symbol, neutral, element *term.Term, shows symptom) []guess {
	at := s.recursionArgument(f)
	if at < 0 {
		return nil
	}
	args := widestArguments(names, f)
	call, vars := term.App(f, args...), slices.Clone(args)
	if element != nil {
		vars = element.AppendVars(vars)
	}
	others, known := shows(call)
	violation := &logic.Formula{Vars: append(vars, others...), Body: []*logic.Formula{known}}
	for _, eq := range s.theory.Equations(f) {
		point := s.pointOf(names, eq, args, at)
		if rest := eq.Left.Args()[at]; eq.Owise && rest.IsVar() && eq.Right.Contains(rest) {
			point = cmp.Or(s.lastPoint(names, eq, args, at), point)
		}
		more, showing := shows(replaceCalls(point.result, f, neutral))
		reason := s.theory.Simplifier().Formula(logic.Exists(append(point.vars, more...), point.where, showing))
		if reason == logic.True {
			return nil
		}
		violation.Body = append(violation.Body, reason.Not())
	}
	if halves, _ := s.halves(f); halves != nil {
		return []guess{{violation, args[at], kernel.Step{Rule: kernel.Cases, Term: args[at]}}}
	}
	return []guess{{violation, args[at], kernel.Step{Rule: kernel.Unfold, Term: call}}}
}

// A point is a place in the recursion on some arguments at which an equation applies.
type point struct {
	vars   []*term.Term
	where  *logic.Formula
	result *term.Term
}

func (s *search) pointOf(names *namer, eq *symbolic.Equation, args []*term.Term, at int) *point {
	var values term.Subst
	for i, pattern := range eq.Left.Args() {
		if pattern.IsVar() && values.Lookup(pattern) == nil && i < len(args) {
			values = values.Bind(pattern, args[i])
		}
	}
	var vars []*term.Term
	rest := logic.And(append(slices.Clip(eq.Cond), logic.Normal(replaceCalls(eq.Right, eq.Left.Symbol(), nil)))...)
	for _, v := range eq.Vars {
		switch {
		case values.Lookup(v) != nil:
		case eq.Left.Args()[at].Is(term.Successor) && eq.Left.Args()[at].Contains(v) && !rest.Contains(v):
			values = values.Bind(v, s.module.Int(0))
		default:
			vars = append(vars, names.variable(v.Sort()))
			values = values.Bind(v, vars[len(vars)-1])
		}
	}
	var where []*logic.Formula
	halves, _ := s.halves(eq.Left.Symbol())
	for i, arg := range args {
		switch pattern := values.Apply(eq.Left.Args()[i]); {
		case i != at:
			where = append(where, logic.Equal(arg, pattern))
		case eq.Left.Args()[i].Is(term.Successor):
			where = append(where, logic.AtMost(pattern, arg))
		case s.theory.Collection(pattern) != nil:
			whole, others := s.widened(names, pattern)
			vars, where = append(vars, others...), append(where, logic.Equal(arg, whole))
		case halves != nil:
			whole, others := s.holding(names, halves.Symbol(), pattern)
			vars, where = append(vars, others...), append(where, logic.Equal(arg, whole))
		}
	}
	return &point{vars, logic.And(append(where, logic.And(eq.Cond...).Map(values.Apply))...), values.Apply(eq.Right)}
}

// lastPoint is the point of an owise equation, with the part of a multiset that the other equations have left. It is nil for a list.
func (s *search) lastPoint(names *namer, owise *symbolic.Equation, args []*term.Term, at int) *point {
	left, taken := names.variable(args[at].Sort()), names.variable(args[at].Sort())
	remaining := slices.Replace(slices.Clone(args), at, at+1, left)
	last := s.pointOf(names, owise, remaining, at)
	var whole *term.Term
	for _, eq := range s.theory.Equations(owise.Left.Symbol()) {
		if g := s.theory.Collection(eq.Left.Args()[at]); g != nil && g.Comm && g.Identity != nil && !eq.Owise {
			other := s.pointOf(names, eq, remaining, at)
			whole, last.where = term.App(g, left, taken), logic.And(last.where, logic.Exists(other.vars, other.where).Not())
		}
	}
	if whole == nil {
		return nil
	}
	return &point{append(last.vars, left, taken), logic.And(logic.Equal(args[at], whole), last.where), last.result}
}

// widened returns a pattern of a list that may have more in front and behind, and the variables for that.
func (s *search) widened(names *namer, pattern *term.Term) (whole *term.Term, others []*term.Term) {
	g, items := pattern.Symbol(), pattern.Args()
	if g.Comm {
		return pattern, nil
	}
	simplifier := s.theory.Simplifier()
	if simplifier.IsElement(g, items[0]) {
		others = append(others, names.variable(s.theory.PartSort(g)))
		pattern = term.App(g, others[0], pattern)
	}
	if simplifier.IsElement(g, items[len(items)-1]) {
		others = append(others, names.variable(s.theory.PartSort(g)))
		pattern = term.App(g, pattern, others[len(others)-1])
	}
	return pattern, others
}

// guessUnionOrigin guesses that an element of a union of sets is in one of them.
func (s *search) guessUnionOrigin(names *namer, g *term.Symbol, element *term.Term, holds symptom) []guess {
	a, b := names.variable(s.theory.PartSort(g)), names.variable(s.theory.PartSort(g))
	others, known := holds(s.theory.Evaluated(term.App(g, a, b)))
	violation := &logic.Formula{Vars: append(element.AppendVars([]*term.Term{a, b}), others...),
		Body: []*logic.Formula{known, holds.denied(a), holds.denied(b)}}
	return []guess{{violation, a, kernel.Step{Rule: kernel.Cases, Term: a}}}
}

// guessTallyOrigin guesses that a count or sum above 0 is so for one element.
func (s *search) guessTallyOrigin(call *term.Term) []guess {
	names := &namer{}
	template := names.renamed(call.Args()[0])
	items := names.variable(call.Args()[1].Sort())
	positive := func(t *term.Term) *logic.Formula {
		return logic.AtMost(s.module.Int(1), term.App(call.Symbol(), template, t))
	}
	violation := &logic.Formula{Vars: append(template.AppendVars(nil), items), Body: []*logic.Formula{positive(items)}}
	shapes, _ := s.theory.Shapes(items.Sort()) // with none, the proof fails
	for _, shape := range shapes {
		if g := s.theory.Collection(shape); g != nil && g.Identity != nil {
			i := slices.IndexFunc(shape.Args(), func(item *term.Term) bool { return s.theory.Simplifier().IsElement(g, item) })
			if i < 0 {
				return nil
			}
			element := names.renamed(shape.Args()[i])
			whole, others := s.holding(names, g, element)
			violation.Body = append(violation.Body, logic.Exists(element.AppendVars(others), logic.Equal(items, whole), positive(element)).Not())
		}
	}
	return []guess{{violation, items, kernel.Step{Rule: kernel.Cases, Term: items}}}
}

// isPositive reports whether the linear facts make a call at least 1.
func isPositive(n *node, call *term.Term) bool {
	return n.Formula(logic.AtMost(call, n.System().Module.Int(0))) == logic.False ||
		slices.ContainsFunc(n.facts, func(f *logic.Formula) bool { return isBoundedBelow(call, f) }) && n.excludes(logic.Atom(call).Neg())
}
