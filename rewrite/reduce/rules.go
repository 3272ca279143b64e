package reduce

import (
	"slices"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A ruleSet is the rules that may apply to the terms of one operator, compiled for one mode.
type ruleSet struct {
	symbol *term.Symbol
	net    *match.Net // nil if there are none
	counts bool       // the operator is the counter
	turn   int        // the rule that `rewrite` tries first, so that each gets its turn
}

// A mode says what is wanted of a rule.
type mode uint8

const (
	plain     mode = 0
	withSubst mode = 1 // every substitution, and not just every result
	lazily    mode = 2 // at a place where nothing is evaluated
	modes          = 4
)

// apply tries the rules on the subject in slot 0, and reports whether it was told to stop.
func (s *Stepper) apply(set *ruleSet, fr *match.Frame, wanted reach) bool {
	if set.net == nil {
		return false
	}
	if wanted == allSteps {
		return set.net.First(fr) != nil
	}
	candidates, waiting := set.net.Candidates(fr), 0
	for waiting < len(candidates) && candidates[waiting].Index < set.turn {
		waiting++
	}
	for i := range candidates {
		if c := &candidates[(waiting+i)%len(candidates)]; c.Match(fr) {
			if set.turn == 0 {
				s.turned = append(s.turned, set)
			}
			set.turn = c.Index + 1
			return true
		}
	}
	return false
}

// hasRules reports whether some rule may apply at the top of t.
func (s *Stepper) hasRules(t *term.Term, m mode) bool {
	if t.IsVar() {
		return false
	}
	set := s.rulesFor(t.Symbol(), m)
	return set.net != nil || set.counts
}

func (s *Stepper) rulesFor(f *term.Symbol, m mode) *ruleSet {
	sets := s.sets[m]
	if f.Index < len(sets) {
		if set := sets[f.Index]; set != nil && set.symbol == f {
			return set
		}
	}
	set := s.compileRules(f, m)
	set.counts = f.Special == term.Counter && s.options.Counter != nil
	s.sets[m] = append(sets, make([]*ruleSet, max(0, f.Index+1-len(sets)))...)
	s.sets[m][f.Index] = set
	return set
}

func (s *Stepper) compileRules(f *term.Symbol, m mode) *ruleSet {
	r, set, scope := s.r, &ruleSet{symbol: f}, match.Portions
	if s.options.TopOnly {
		scope = match.Whole
	}
	rules := slices.DeleteFunc(slices.Clone(s.rules), func(rule *term.Statement) bool {
		return !match.MayHead(rule.Left, f, r.lowerSorts()) || s.options.Choose == nil && (rule.Nonexec || needsValues(rule))
	})
	if len(rules) > 0 {
		set.net = match.NewNet(f, scope, lefts(rules), r.lowerSorts(), func(i int, c *match.Compiler, extension *match.Extension) match.Step {
			return s.compileRule(rules[i], r.operator(f), m, c, extension)
		})
	}
	return set
}

// needsValues reports whether a rule evaluates a variable before anything binds it.
func needsValues(rule *term.Statement) bool {
	bound := rule.Left.AppendVars(nil)
	isOpen := func(t *term.Term) bool { return len(t.AppendVars(slices.Clip(bound))) > len(bound) }
	for _, fragment := range rule.Cond {
		switch fragment.Form {
		case term.Matches:
			fragment.Left, fragment.Right = fragment.Right, fragment.Left
		case term.Equals:
			if isOpen(fragment.Right) {
				return true
			}
		}
		if isOpen(fragment.Left) {
			return true
		}
		if fragment.Right != nil {
			bound = fragment.Right.AppendVars(bound)
		}
	}
	return isOpen(rule.Right)
}

func (s *Stepper) compileRule(rule *term.Statement, op *operator, m mode, c *match.Compiler, extension *match.Extension) match.Step {
	r, b := s.r, s.r.newBuilder(c, rule)
	b.stepper = s
	if choose := s.options.Choose; choose != nil {
		b.choose = func(v *term.Term, bound term.Subst) []*term.Term { return choose(rule, v, bound) }
	}
	if m&lazily != 0 {
		b.assess(rule.Left, unreduced)
	} else {
		b.assess(rule.Left, normal)
	}
	if m&withSubst == 0 && b.choose == nil {
		c.Indifferent = func(v *term.Term) bool { return extension != nil && isBystander(v, rule, op.symbol) }
	}
	c.Solve()
	b.condition(rule.Cond)
	b.chooseValues(rule.Right)
	var code *instruction
	switch {
	case m&lazily != 0:
		code = b.take(b.delayed(rule.Right))
	case extension != nil && extension.Rest != nil && op.isPlainMultiset():
		code, extension = b.take(b.produce(b.exchange(extension.Rest, rule.Right.Elements(op.symbol)))), nil
	default:
		code = b.take(b.value(rule.Right))
	}
	bindings := func(term.Subst, *match.Frame) term.Subst { return nil }
	if m&withSubst != 0 {
		bindings = c.Bindings()
	}
	once := s.options.LeftmostGround && rule.Left.IsGround() && rule.Right.IsGround() &&
		op.symbol.Assoc && op.symbol.LeftID == op.symbol.RightID
	return func(fr *match.Frame) bool {
		if once {
			if s.current.last == rule {
				return false
			}
			s.current.last = rule
		}
		r.count(rule)
		t := r.run(code)
		if extension != nil && !extension.Whole(fr) {
			if t = extension.Replace(fr, t); m&lazily == 0 {
				t = r.settle(op, t)
			}
		}
		return !s.found(Step{Rule: rule, Subst: bindings(nil, fr), State: t})
	}
}

// isBystander reports whether a rule on f just carries v's elements over. Which of them v takes,
// and which the extension, then makes no difference to the result.
func isBystander(v *term.Term, rule *term.Statement, f *term.Symbol) bool {
	return isLocal(v, rule.Left, rule.Cond) && occurrences(v, rule.Right) == 1 &&
		term.Index(rule.Left.Elements(f), v) >= 0 && term.Index(rule.Right.Elements(f), v) >= 0
}
