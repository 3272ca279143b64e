package infer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"reprove/prover/logic"

	"reprove/prover/model"
	"reprove/prover/tactic"
	"reprove/rewrite/term"
)

// wording names the variables of a pattern after their slots.
func (v *vocabulary) wording(o *outline, pattern *term.Term, collapsed map[*term.Term]place) *tactic.Wording {
	w := v.prover.Wording(v.vars)
	vars := pattern.AppendVars(nil)
	slices.SortFunc(vars, func(a, b *term.Term) int { return number(a) - number(b) })
	for _, x := range vars {
		at := collapsed[x]
		if at == (place{}) {
			at = o.slots[number(x)].place
		}
		names := slices.DeleteFunc(slices.Clone(v.names[at]), func(name string) bool { return v.vars[name].Sort() != x.Sort() })
		if len(names) == 0 {
			names = []string{v.nameFor(x.Sort())}
		}
		w.Name(x, names...)
	}
	return w
}

// collapse puts one variable in place of each record of which a lemma says nothing, if the user does so too.
func (v *vocabulary) collapse(t *term.Term, at place, isIdle func(*term.Term) bool, collapsed map[*term.Term]place) *term.Term {
	if !v.theory.IsRigid(t) || len(t.Args()) == 0 {
		return t
	}
	if at.symbol != nil && v.names[at] != nil && len(v.module.Constructors(t.Sort())) == 1 &&
		slices.EqualFunc(t.Args(), t.Symbol().Decls[0].Args, func(arg *term.Term, sort *term.Sort) bool { return arg.IsVar() && isIdle(arg) && arg.Sort() == sort }) {
		record := slotVariable(number(t.Args()[0]), t.Sort())
		collapsed[record] = at
		return record
	}
	args := slices.Clone(t.Args())
	for i, arg := range args {
		args[i] = v.collapse(arg, place{t.Symbol(), i}, isIdle, collapsed)
	}
	return term.App(t.Symbol(), args...)
}

func occurrences(t, x *term.Term) (count int) {
	t.Any(func(u *term.Term) bool {
		if term.Equal(u, x) {
			count++
		}
		return false
	})
	return count
}

// nameFor returns a name that belongs to a sort: that of a declared variable, or else a letter of the sort's own name.
func (v *vocabulary) nameFor(sort *term.Sort) string {
	for _, name := range slices.Sorted(maps.Keys(v.vars)) {
		if v.vars[name].Sort() == sort {
			return name
		}
	}
	for _, letter := range strings.ToUpper(sort.Name) {
		if name := string(letter); unicode.IsLetter(letter) && v.vars[name] == nil && v.module.Named(name) == nil {
			v.vars[name] = term.Var(name, sort)
			return name
		}
	}
	return ""
}

// nameAt returns the usual name of a variable in a place, or "".
func (v *vocabulary) nameAt(at place) string { return append(v.names[at], "")[0] }

func number(x *term.Term) int {
	n, _ := logic.Number(x)
	return n
}

// christen gives each lemma a name that no claim has, after what it speaks of.
func (v *vocabulary) christen(lemmas []*model.Claim, task Task) {
	block, taken := task.Block, map[string]bool{}
	for _, known := range withInferred(task.Lemmas) {
		taken[known.Claim().Name] = true
	}
	for _, claim := range block.Claims {
		taken[claim.Name] = true
	}
	for _, imported := range block.Imported {
		taken[imported.Claim.Name] = true
	}
	for _, lemma := range lemmas {
		words := v.keywords(lemma)
		switch {
		case len(words) == 0 && lemma.Pattern == nil:
			words = []string{"lemma"}
		case len(words) == 0:
			words = []string{"lemma"}
			for _, x := range lemma.Pattern.AppendVars(nil) {
				if occurrences(lemma.Pattern, x) > 1 {
					words = []string{"unique", strings.ToLower(strings.TrimRight(x.Name(), "'"))}
				}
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
	if lemma.Pattern != nil {
		visit(lemma.Pattern, place{})
	}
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
