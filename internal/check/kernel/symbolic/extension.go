package symbolic

import (
	"fmt"
	"slices"
	"strings"

	"reprove/rewrite/term"
)

// Extends reports whether th has old's sorts, values and functions, and if asked, its runs.
func (th *Theory) Extends(old *Theory, runs bool) bool {
	extends, known := th.extends.Load(extension{old, runs})
	if !known {
		extends = slices.Equal(th.outline(old.module, runs), old.outline(old.module, runs))
		th.extends.Store(extension{old, runs}, extends)
	}
	return extends.(bool)
}

// An extension is a question to Extends, which each lemma of an included block asks again.
type extension struct {
	old  *Theory
	runs bool
}

// outline spells out all that bears on the meaning of the sorts and operators that scope declares.
func (th *Theory) outline(scope *term.Module, runs bool) []string {
	var lines []string
	add := func(parts ...any) { lines = append(lines, fmt.Sprintln(parts...)) }
	inScope := func(s *term.Sort) bool { return scope.Sort(s.Name) != nil }
	for _, f := range th.module.Symbols {
		known := slices.ContainsFunc(scope.Named(f.Name), func(g *term.Symbol) bool { return g.Decls[0].Pos == f.Decls[0].Pos })
		addsValues := th.module.IsConstructor(f) && slices.ContainsFunc(f.Range.Sorts, inScope)
		if f.Poly || f.Special != "" && th.operators[f.Index].statements == nil || !known && !addsValues {
			continue
		}
		for _, d := range f.Decls {
			add(f, d.Args, d.Result)
		}
		for _, eq := range th.operators[f.Index].statements {
			if add(eq.Pos); eq.Right.IsGround() {
				add(eq.Right) // the value of a param has no place of its own
			}
		}
	}
	for _, kind := range th.module.Kinds {
		for _, s := range kind.Sorts {
			for _, super := range kind.Sorts {
				if s.Leq(super) && inScope(super) {
					add(s, "<", super)
				}
			}
		}
	}
	for _, mb := range th.module.Memberships {
		add(mb.Pos)
	}
	if runs {
		for _, rule := range th.system.Rules {
			add("rule", rule.Pos)
		}
		for _, init := range th.system.Inits {
			add("init", init.Pos)
		}
	}
	slices.SortFunc(lines, strings.Compare)
	return slices.Compact(lines)
}
