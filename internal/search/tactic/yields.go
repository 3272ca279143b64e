package tactic

import (
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// lackLaw uses the law that a function never puts an element with some constructor in its result.
func (s *search) lackLaw(call *term.Term, g *term.Symbol, items []*term.Term, i int, use lawUser) {
	f, c := call.Symbol(), items[i].Symbol()
	at := s.recursionArgument(f)
	if at < 0 || !s.theory.IsRigid(items[i]) || c.Special != "" || len(items[i].Args()) != c.Arity() || s.mayYield(f, g, c) {
		return
	}
	use(lawKey{kind: lacks, function: f, shape: uint64(c.Index)}, func() []guess {
		names := &namer{}
		args, fields := widestArguments(names, f), widestArguments(names, c)
		whole, others := s.holding(names, g, term.App(c, fields...))
		violation := &logic.Formula{Vars: slices.Concat(args, fields, others), Body: []*logic.Formula{logic.Equal(term.App(f, args...), whole)}}
		return []guess{{violation, args[at], kernel.Step{Rule: kernel.Unfold, Term: term.App(f, args...)}}}
	}, slices.Concat(call.Args(), items[i].Args(), around(g, items, i))...)
}

// mayYield reports whether a right side of f has a constructor, or a variable that may hold it.
func (s *search) mayYield(f, g, c *term.Symbol) bool {
	return slices.ContainsFunc(s.module.EquationsOf(f), func(eq *term.Statement) bool {
		return replaceCalls(eq.Right, f, g.Identity).Any(func(t *term.Term) bool {
			return t.Symbol() == c || t.IsVar() && c.Decls[0].Result.Leq(t.Sort())
		})
	})
}

// yieldLaw uses the law that says how many elements of some form a function makes: none, or
// about as many as the number or the collection that it goes through has.
func (s *search) yieldLaw(tally *term.Term, use lawUser) {
	if !isTally(tally) {
		return
	}
	template, call := tally.Args()[0], tally.Args()[1]
	if !s.recurses(call) || isTally(call) || s.recursionArgument(call.Symbol()) < 0 {
		return
	}
	f, at := call.Symbol(), s.recursionArgument(call.Symbol())
	use(lawKey{kind: yields, function: f, shape: shapeHash(template)*31 + uint64(tally.Symbol().Index)}, func() (guesses []guess) {
		names := &namer{}
		template, args := names.renamed(template), widestArguments(names, f)
		totals := []*term.Term{s.module.Int(0)}
		if s.theory.IsIntegerSort(args[at].Sort()) {
			totals = append(totals, args[at], term.App(s.module.Special(term.Successor), args[at]))
		} else if args[at].Kind() == call.Kind() {
			totals = append(totals, term.App(tally.Symbol(), template, args[at]))
		}
		for _, total := range totals {
			differs := logic.Equal(term.App(tally.Symbol(), template, term.App(f, args...)), total).Not()
			violation := &logic.Formula{Vars: append(template.AppendVars(nil), args...), Body: []*logic.Formula{differs}}
			guesses = append(guesses, guess{violation, args[at], kernel.Step{Rule: kernel.Unfold, Term: term.App(f, args...)}})
		}
		return guesses
	}, append(template.AppendVars(nil), call.Args()...)...)
}
