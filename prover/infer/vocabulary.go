package infer

import (
	"fmt"
	"slices"
	"strings"

	"reprove/prover/kernel"
	"reprove/prover/logic"
	"reprove/prover/model"
	"reprove/prover/tactic"
	"reprove/rewrite/term"
)

// A vocabulary writes lemmas with the user's own names.
type vocabulary struct {
	prover          *tactic.Prover
	theory          *kernel.Theory
	module          *term.Module
	vars            map[string]*term.Term
	names           map[place][]string
	counters        map[place]bool  // where the rules compute with numbers
	ordered, summed map[string]bool // the variables whose size matters, and those that go into a counter
	measures        []*term.Symbol  // the user's functions that give numbers
}

// A place is an argument of a constructor, or with the index -1, an element of a collection.
// The zero place is the whole state.
type place struct {
	symbol *term.Symbol
	index  int
}

func newVocabulary(prover *tactic.Prover, block *model.Block) *vocabulary {
	system := prover.Theory().System()
	v := &vocabulary{prover: prover, theory: prover.Theory(), module: system.Module, vars: block.Vars,
		names: map[place][]string{}, counters: map[place]bool{},
		ordered: map[string]bool{}, summed: map[string]bool{}}
	for _, claim := range block.Claims {
		if claim.Pattern != nil {
			v.learn(claim.Pattern, place{})
		}
	}
	for _, rule := range system.Rules {
		v.learn(rule.Left, place{})
		v.learn(rule.Right, place{})
		for _, fragment := range rule.Cond {
			v.learnOrder(fragment.Left, rule.Left)
		}
		v.learnOrder(rule.Right, rule.Left)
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

// isOrdered reports whether the numbers in a place are more than names.
func (v *vocabulary) isOrdered(at place) bool {
	return v.counters[at] || slices.ContainsFunc(v.names[at], func(name string) bool { return v.ordered[name] })
}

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

// claim returns the lemma that no state fits an outline and meets the literals, or nil if no statement says that.
// What a pattern can say goes into the pattern.
func (v *vocabulary) claim(o *outline, literals []*literal) *model.Claim {
	pattern, rest := o.pattern, make([]*logic.Formula, len(literals))
	for i, l := range literals {
		rest[i] = l.formula
	}
	for i := 0; i < len(rest); i++ {
		if x, value := v.definition(o, rest[i]); x != nil {
			replace := term.Subst{{Var: x, Value: value}}.Apply
			pattern, rest = replace(pattern), slices.Delete(rest, i, i+1)
			for j, f := range rest {
				rest[j] = f.Map(replace)
			}
			i = -1
		}
	}
	w := v.wording(o, pattern)
	claim := &model.Claim{Kind: model.Safety, Pattern: w.Term(pattern), Never: true}
	for i, f := range rest {
		rest[i] = v.asMembership(f)
	}
	if len(rest) == 1 && (rest[0].Negated || rest[0].Form == logic.FormAtMost || rest[0].Right != nil && rest[0].Right.Is(term.False)) {
		opposite := rest[0].Not()
		if !rest[0].Negated && rest[0].Form == logic.FormEqual {
			opposite = logic.Equal(rest[0].Left, v.module.Bool(true))
		}
		if claim.Then, claim.Never = w.Condition(opposite), false; claim.Then == nil {
			return nil
		}
		return claim
	}
	for _, f := range rest {
		cond := w.Condition(v.asCount(f))
		if cond == nil {
			return nil
		}
		claim.Given = append(claim.Given, cond...)
	}
	return claim
}

// definition returns the variable that a literal fixes in a way that a pattern can show, and its value.
func (v *vocabulary) definition(o *outline, f *logic.Formula) (x, value *term.Term) {
	switch {
	case f.Negated || f.Left == nil || !f.Left.IsVar():
	case f.Form == logic.FormSorted:
		return f.Left, slotVariable(number(f.Left), f.Sort)
	case f.Form == logic.FormEqual && f.Right.Sort().Leq(f.Left.Sort()) && (f.Right.IsVar() || f.Right.IsGround() && !f.Right.Any(v.theory.IsCall)):
		if f.Right.IsVar() && f.Left.Sort() == f.Right.Sort() && v.names[o.slots[number(f.Left)].place] != nil {
			return f.Right, f.Left
		}
		return f.Left, f.Right
	}
	return nil, nil
}

// missing returns the collection and the element of a literal that says that the one lacks the other, or nil.
func (v *vocabulary) missing(f *logic.Formula) (whole, element *term.Term) {
	if !f.IsClause() || f.Vars == nil || len(f.Body) != 1 || !f.Body[0].Is(logic.FormEqual) {
		return nil, nil
	}
	pattern := f.Body[0].Right
	g := v.theory.Collection(pattern)
	if g == nil {
		return nil, nil
	}
	elements := slices.DeleteFunc(slices.Clone(pattern.Args()), func(item *term.Term) bool {
		return logic.IsBound(item) && !v.theory.Simplifier().IsElement(g, item)
	})
	if len(elements) != 1 || len(pattern.Args()) != map[bool]int{true: 2, false: 3}[g.Comm] {
		return nil, nil
	}
	return f.Body[0].Left, elements[0]
}

// asMembership writes "there is no such element" with the `in` of the predefined sets, where that fits.
func (v *vocabulary) asMembership(f *logic.Formula) *logic.Formula {
	if whole, element := v.missing(f); whole != nil && !element.Any(logic.IsBound) {
		for _, in := range v.module.Named("_in_") {
			if d := in.Decls[0]; d.Origin == "SET" && element.Sort().Leq(d.Args[0]) && whole.Sort().Leq(d.Args[1]) {
				return logic.Equal(term.App(in, element, whole), v.module.Bool(false))
			}
		}
	}
	return f
}

// asCount writes "there is no such element" as a count of 0, which a condition can say.
func (v *vocabulary) asCount(f *logic.Formula) *logic.Formula {
	if whole, element := v.missing(f); whole != nil {
		if count := v.module.Instance(term.Count, whole.Kind()); count != nil {
			return logic.Equal(term.App(count, v.template(element, logic.IsBound), whole), v.module.Int(0))
		}
	}
	return f
}

// template returns t with a wildcard in place of each outermost subterm that is to be blanked.
func (v *vocabulary) template(t *term.Term, blank func(*term.Term) bool) *term.Term {
	if blank(t) {
		return term.App(v.module.Instance(term.Wildcard, t.Kind()))
	}
	return t.Map(func(arg *term.Term) *term.Term { return v.template(arg, blank) })
}

// wording names the variables of a pattern after their slots.
func (v *vocabulary) wording(o *outline, pattern *term.Term) *tactic.Wording {
	w := v.prover.Wording(v.vars)
	vars := pattern.AppendVars(nil)
	slices.SortFunc(vars, func(a, b *term.Term) int { return number(a) - number(b) })
	for _, x := range vars {
		w.Name(x, v.names[o.slots[number(x)].place]...)
	}
	return w
}

// nameAt returns the usual name of a variable in a place, or "".
func (v *vocabulary) nameAt(at place) string { return append(v.names[at], "")[0] }

func number(x *term.Term) int {
	n, _ := logic.Number(x)
	return n
}

// christen gives each lemma a name that no claim has, after what it speaks of.
func (v *vocabulary) christen(lemmas []*model.Claim, block *model.Block) {
	taken := map[string]bool{}
	for _, claim := range block.Claims {
		taken[claim.Name] = true
	}
	for _, imported := range block.Imported {
		taken[imported.Claim.Name] = true
	}
	for _, lemma := range lemmas {
		words := v.keywords(lemma)
		switch {
		case len(words) == 0:
			words = []string{"lemma"}
			if x := repeated(lemma.Pattern); x != nil {
				words = []string{"unique", strings.ToLower(strings.TrimRight(x.Name(), "'"))}
			}
		case len(words) == 2 && words[0] == words[1]:
			words[0] = "one"
		case lemma.Never:
			words = append([]string{"no"}, words...)
		}
		base := strings.Join(words[:min(len(words), 4)], "-")
		lemma.Name = base
		for i := 2; taken[lemma.Name]; i++ {
			lemma.Name = fmt.Sprint(base, "-", i)
		}
		taken[lemma.Name] = true
	}
}

// repeated returns a variable that occurs twice in a pattern, or nil.
func repeated(pattern *term.Term) (x *term.Term) {
	var seen []*term.Term
	pattern.Any(func(t *term.Term) bool {
		if t.IsVar() && term.Index(seen, t) >= 0 {
			x = t
		}
		seen = append(seen, t)
		return x != nil
	})
	return x
}

// keywords returns the names of the constants and elements that a lemma singles out, then of the variables that it relates.
func (v *vocabulary) keywords(lemma *model.Claim) (words []string) {
	word := func(name string) {
		name = strings.Trim(strings.ToLower(name), "_:' ")
		if name != "" && !strings.ContainsAny(name, "_ ,()[]{}<>|;:=.`\"") {
			words = append(words, name)
		}
	}
	var visit func(t *term.Term, at place)
	visit = func(t *term.Term, at place) {
		switch f := t.Symbol(); {
		case f == nil || f.Special == term.Wildcard || f.Special == term.Summand:
		case t.Is(term.True):
			word(v.nameAt(at))
		case t.Is(term.False) || t.IsLiteral():
			word(map[bool]string{true: "not-"}[t.Is(term.False)] + v.nameAt(at))
		case f.Special == "" && (len(v.module.Constructors(t.Sort())) > 1 || at.index < 0) && v.module.Named(f.Name) != nil && t.Sort().Name != "Cid":
			word(f.Name)
		}
		for i, arg := range t.Args() {
			if v.theory.Collection(t) != nil {
				i = -1
			}
			visit(arg, place{t.Symbol(), i})
		}
	}
	visit(lemma.Pattern, place{})
	for _, fragment := range slices.Concat(lemma.Given, lemma.Then) {
		before := len(words)
		for _, t := range []*term.Term{fragment.Left, fragment.Right} {
			if t != nil && !t.Is(term.True) {
				visit(t, place{})
			}
		}
		for _, x := range (term.Condition{fragment}).AppendVars(nil) {
			if len(words) == before || len(words) < 2 {
				word(x.Name())
			}
		}
	}
	return words
}
