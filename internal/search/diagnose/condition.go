package diagnose

import (
	"slices"
	"strings"

	"reprove/rewrite/term"
)

// longestTerm is the bytes of one term in a sentence.
const longestTerm = 200

func printer() term.Printer { return term.Printer{Bare: true, Limit: longestTerm} }

func show(t *term.Term) string { return printer().Term(t) }

func showCondition(c term.Condition) string { return printer().Condition(c) }

// detail puts a colon before a list, unless that is empty.
func detail(items []string, separator string) string {
	if items == nil {
		return ""
	}
	return ": " + strings.Join(items, separator)
}

func not(c term.Condition) term.Condition {
	return term.Condition{{Form: term.Negation, Parts: []term.Condition{c}}}
}

// whyNot explains the failure of a condition by its first fragment that cannot be met after those before it.
func (d *diagnosis) whyNot(cond term.Condition, s term.Subst) string {
	sofar := s
	for i := range cond {
		wider, met := d.solve(cond[:i+1], s)
		if !met {
			return d.whyNotFragment(cond[i], sofar)
		}
		sofar = wider
	}
	return ""
}

func (d *diagnosis) whyNotFragment(f term.Fragment, s term.Subst) string {
	fails := showCondition(term.Condition{f}) + " fails"
	d.latest = s
	switch f.Form {
	case term.Named:
		return fails + ", since " + d.whyNot(f.Parts[0], s)
	case term.Disjunction:
		var reasons []string
		for _, part := range f.Parts {
			reasons = append(reasons, d.whyNot(part, s))
		}
		if reasons != nil {
			return strings.Join(reasons, "; and ")
		}
	case term.Forall:
		if wider, found := d.solve(not(f.Parts[0]), s); found {
			return d.forValues(wider, f.Terms) + d.whyNot(f.Parts[0], wider)
		}
	case term.Implication:
		premise, conclusion := f.Parts[0], f.Parts[1]
		if wider, found := d.solve(slices.Concat(premise, not(conclusion)), s); found {
			d.blameCondition(premise)
			return d.forValues(wider, d.matchedIn(premise)) + showCondition(premise) + " holds, but " +
				d.whyNot(conclusion, wider)
		}
	case term.Negation:
		if wider, found := d.solve(f.Parts[0], s); found {
			d.latest = wider
			d.blameCondition(f.Parts[0])
			vars := slices.Concat(quantifiedIn(f.Parts[0]), f.Parts[0].AppendVars(nil))
			return fails + detail(d.values(wider, vars...), ", ")
		}
	case term.Exists:
		d.blameCondition(f.Parts[0])
		return fails + ": there is no such value"
	default:
		return d.whyNotAtom(f, s)
	}
	return fails
}

func (d *diagnosis) forValues(s term.Subst, vars []*term.Term) string {
	if values := d.values(s, vars...); values != nil {
		return "for " + strings.Join(values, " and ") + ", "
	}
	return ""
}

// matchedIn returns the variables that the matches of a condition bind, but for the rests of collections.
func (d *diagnosis) matchedIn(cond term.Condition) (vars []*term.Term) {
	for _, f := range cond {
		if f.Form == term.Matches {
			vars = slices.DeleteFunc(f.Left.AppendVars(vars), func(v *term.Term) bool { return isRestOf(f.Left, v) })
		}
	}
	inPattern := func(v *term.Term) bool { return d.claim.Pattern != nil && d.claim.Pattern.Contains(v) }
	return slices.DeleteFunc(vars, inPattern)
}

func isRestOf(pattern, v *term.Term) bool {
	return isCollection(pattern) && term.Index(pattern.Args(), v) >= 0 && pattern.Sort().Leq(v.Sort())
}

// quantifiedIn returns the variables whose values show that a condition is met.
func quantifiedIn(cond term.Condition) (vars []*term.Term) {
	for _, f := range cond {
		if f.Form == term.Exists {
			vars = slices.Concat(vars, f.Terms, quantifiedIn(f.Parts[0]))
		}
	}
	return vars
}

func (d *diagnosis) whyNotAtom(f term.Fragment, s term.Subst) string {
	if f.IsAssertion() {
		return d.whyNotTrue(f.Left, s)
	}
	fails := showCondition(term.Condition{f}) + " fails"
	switch f.Form {
	case term.Equals:
		d.blameTerms(f.Left, f.Right)
		return fails + detail(d.values(s, f.Left, f.Right), " but ")
	case term.Matches:
		d.blameTerms(f.Right)
		return fails + detail(d.values(s, append([]*term.Term{f.Right}, f.Left.AppendVars(nil)...)...), ", ")
	}
	d.blameTerms(f.Left)
	return fails + detail(d.values(s, f.Left), "")
}

// whyNotTrue goes down through the connectives of a Bool term, as far as they tell which part is to blame.
func (d *diagnosis) whyNotTrue(t *term.Term, s term.Subst) string {
	fails, args := show(t)+" fails", t.Args()
	isTrue := func(t *term.Term) bool { return d.isValue(t, s, term.True) }
	switch value := d.value(t, s); {
	case value == nil:
		return fails
	case !value.Is(term.False):
		d.blameTerms(t)
		return fails + ": it comes to " + show(value) + ", which is neither true nor false"
	case t.Is(term.And) && slices.ContainsFunc(args, func(t *term.Term) bool { return !isTrue(t) }):
		return d.whyNotTrue(slices.DeleteFunc(slices.Clone(args), isTrue)[0], s)
	case t.Is(term.Or):
		var reasons []string
		for _, arg := range args {
			reasons = append(reasons, d.whyNotTrue(arg, s))
		}
		return strings.Join(reasons, "; and ")
	case (t.Is(term.Implies) || t.Is(term.Branch)) && isTrue(args[0]):
		d.blameTerms(args[0])
		return show(args[0]) + " holds, but " + d.whyNotTrue(args[1], s)
	case t.Is(term.Branch):
		d.blameTerms(args[0])
		return show(args[0]) + " is false, and " + d.whyNotTrue(args[2], s)
	}
	d.blameTerms(t)
	return fails + d.arguments(t, s)
}

// arguments gives the values that make a comparison or a call false.
func (d *diagnosis) arguments(t *term.Term, s term.Subst) string {
	if t.Is(term.Not) && !t.Arg(0).IsVar() {
		t = t.Arg(0)
	}
	switch args := t.Args(); {
	case len(args) == 0:
		return detail(d.values(s, t), "")
	case t.Is(term.Has):
		return detail(d.values(s, append(args[0].AppendVars(nil), args[1])...), ", ")
	case len(args) == 2 && t.Symbol().Special != "" && !t.Is(term.Unequal):
		return detail(d.values(s, args...), " but ")
	default:
		return detail(d.values(s, args...), ", ")
	}
}

// values returns "T = V" for each of the terms that has a value other than itself.
func (d *diagnosis) values(s term.Subst, terms ...*term.Term) (equalities []string) {
	for _, t := range terms {
		if value := d.value(t, s); value != nil && !term.Equal(value, t) && !t.IsAdded() && !isHistory(d.Module, t) {
			if text := show(t) + " = " + show(value); !slices.Contains(equalities, text) {
				equalities = append(equalities, text)
			}
		}
	}
	return equalities
}

// value returns nil if evaluation fails.
func (d *diagnosis) value(t *term.Term, s term.Subst) *term.Term {
	normal, err := d.Reduce(d.ctx, t, s)
	if err != nil {
		return nil
	}
	return normal
}

func (d *diagnosis) isValue(t *term.Term, s term.Subst, special term.Special) bool {
	value := d.value(t, s)
	return value != nil && value.Is(special)
}
