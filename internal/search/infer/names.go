package infer

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"reprove/internal/check/logic"

	"reprove/internal/search/tactic"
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
