package infer

import (
	"maps"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/internal/search/tactic"
	"reprove/rewrite/term"
)

// A vocabulary writes lemmas with the user's own names.
type vocabulary struct {
	prover          *tactic.Prover
	theory          *kernel.Theory
	module          *term.Module
	vars            map[string]*term.Term
	names           map[place][]string
	kin             map[[2]place]bool // between which a rule moves or compares a value
	counters        map[place]bool    // where the rules compute with numbers
	ordered, summed map[string]bool   // the variables whose size matters, and those that go into a counter
	measures        []*term.Symbol    // the user's functions that give numbers
	comparisons     []comparison
	largest         int64 // of the numbers that the specification has or adds
}

// A place is an argument of a constructor, or with the index -1, an element of a collection.
// The zero place is the whole state.
type place struct {
	symbol *term.Symbol
	index  int
}

func newVocabulary(prover *tactic.Prover, block *model.Block) *vocabulary {
	system := prover.Theory().System()
	v := &vocabulary{prover: prover, theory: prover.Theory(), module: system.Module, vars: map[string]*term.Term{},
		names: map[place][]string{}, counters: map[place]bool{}, kin: map[[2]place]bool{},
		ordered: map[string]bool{}, summed: map[string]bool{}}
	maps.Copy(v.vars, block.Vars)
	for _, claim := range block.Claims {
		if claim.Pattern != nil {
			v.learn(claim.Pattern, place{})
			v.learnComparisons(claim.Pattern, slices.DeleteFunc(slices.Concat(claim.Given, claim.Then), term.Fragment.IsFormula))
		}
	}
	for _, rule := range system.Rules {
		v.learn(rule.Left, place{})
		v.learn(rule.Right, place{})
		for _, fragment := range rule.Cond {
			v.learnOrder(fragment.Left, rule.Left)
		}
		v.learnOrder(rule.Right, rule.Left)
		v.learnKin(rule)
		v.learnComparisons(rule.Left, rule.Cond, rule.Right)
	}
	for _, eq := range v.module.Equations {
		if !eq.Predefined {
			v.learn(eq.Left, place{})
		}
	}
	for at, names := range v.names {
		if slices.ContainsFunc(names, func(name string) bool { return v.summed[name] }) {
			v.counters[at] = true
		}
	}
	terms := logic.SystemTerms(system)
	for _, claim := range block.Claims {
		terms = append(terms, logic.ClaimTerms(claim)...)
	}
	for _, t := range terms {
		t.Any(func(u *term.Term) bool {
			v.largest = max(v.largest, offset(u))
			if v.isUserCall(u) && v.theory.IsIntegerSort(u.Sort()) && !slices.Contains(v.measures, u.Symbol()) {
				v.measures = append(v.measures, u.Symbol())
			}
			return false
		})
	}
	return v
}

// learn notes the names that the user gives to variables in each place, and the counters.
func (v *vocabulary) learn(t *term.Term, at place) {
	if !t.IsVar() && !t.IsLiteral() && v.theory.IsIntegerSort(t.Sort()) {
		v.counters[at] = true
	}
	if t.IsVar() && !slices.Contains(v.names[at], t.Name()) {
		v.names[at] = append(v.names[at], t.Name())
		if v.vars[t.Name()] == nil {
			v.vars[t.Name()] = t
		}
	}
	f := v.theory.Collection(t)
	for i, arg := range t.Args() {
		switch {
		case t.Is(term.Successor) || f != nil && arg.IsVar() && v.theory.PartSort(f).Leq(arg.Sort()):
			v.learn(arg, at)
		case f != nil:
			v.learn(arg, place{f, -1})
		default:
			v.learn(arg, place{t.Symbol(), i})
		}
	}
}

// learnOrder notes the names of the variables in a pattern whose size a term looks at.
func (v *vocabulary) learnOrder(t, pattern *term.Term) {
	t.Any(func(u *term.Term) bool {
		if v.theory.IsCall(u) && !u.Symbol().Poly && u.Symbol().Decls[0].Origin != "SET" && u.Symbol().Decls[0].Origin != "MAP" {
			for _, arg := range u.Args() {
				if arg.IsVar() && pattern.Contains(arg) {
					v.ordered[arg.Name()] = true
					v.summed[arg.Name()] = v.summed[arg.Name()] || v.theory.IsIntegerSort(u.Sort()) && u.Symbol().Special != ""
				}
			}
		}
		return false
	})
}

// learnKin notes the places that hold the same variable in a rule, or two that its condition relates.
func (v *vocabulary) learnKin(rule *term.Statement) {
	spots := slices.DeleteFunc(append(spotsOf(rule.Left, nil), spotsOf(rule.Right, nil)...), func(s spot) bool { return !s.term.IsVar() })
	for _, a := range spots {
		for _, b := range spots {
			if term.Equal(a.term, b.term) || slices.ContainsFunc(rule.Cond, func(f term.Fragment) bool {
				vars := term.Condition{f}.AppendVars(nil)
				return term.Index(vars, a.term) >= 0 && term.Index(vars, b.term) >= 0
			}) {
				v.kin[[2]place{a.place, b.place}] = true
			}
		}
	}
}

// isOrdered reports whether the numbers in a place are more than names.
func (v *vocabulary) isOrdered(at place) bool {
	return v.counters[at] || slices.ContainsFunc(v.names[at], func(name string) bool { return v.ordered[name] })
}

// offset returns the size of a number, or how much a successor adds.
func offset(t *term.Term) int64 {
	if n, ok := t.Int64(); ok {
		return max(n, -n)
	}
	if t.Is(term.Successor) {
		if n, _ := t.Power(); n.IsInt64() {
			return n.Int64()
		}
	}
	return 0
}

// isOutsize reports whether t has a larger number than the specification gives reason for.
func (v *vocabulary) isOutsize(t *term.Term) bool { return offset(t) > max(v.largest, 1)+1 }

// widest returns a maximal sort above a sort.
func (v *vocabulary) widest(sort *term.Sort) *term.Sort {
	if i := slices.IndexFunc(sort.Kind.Sorts[1:], sort.Leq); i >= 0 {
		return sort.Kind.Sorts[1+i]
	}
	return sort
}

// constants returns the values of a sort that are constants.
func (v *vocabulary) constants(sort *term.Sort) (values []*term.Term) {
	for _, f := range v.module.Constructors(sort) {
		if f.Arity() == 0 && (f.Special == "" || f.Special == term.True || f.Special == term.False) {
			values = append(values, term.App(f))
		}
	}
	return values
}
