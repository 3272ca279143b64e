package theorem

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// Adopt restates another block's claim in this theory, from whichever of its theorems there is about the same system.
// The claim must be the same statement, and this theory may add only new sorts and helper functions to the other.
func (th *Theory) Adopt(claim *model.Claim, theorems []*Theorem) (*Theorem, error) {
	err := errors.New("it is not proved")
	for _, from := range theorems {
		switch {
		case from.theory == nil || from.claim.Pos != claim.Pos || from.claim.Text != claim.Text:
			err = errors.New("it is not the statement that was proved")
		case !th.isExtension(from.theory, claim.Kind != model.Equation):
			err = errors.New("this block changes the system that it was proved for")
		default:
			adopted := &Theorem{theory: th, claim: claim, assumed: from.assumed}
			adopted.hypotheses, adopted.queries = from.hypotheses, from.queries
			return adopted, nil
		}
	}
	return nil, err
}

// isExtension reports whether th has old's sorts, values and functions, and if asked, its runs.
func (th *Theory) isExtension(old *Theory, runs bool) bool {
	extends, known := th.extends.Load(extension{old, runs})
	if !known {
		extends = slices.Equal(outline(th.system, old.system.Module, runs), outline(old.system, old.system.Module, runs))
		th.extends.Store(extension{old, runs}, extends)
	}
	return extends.(bool)
}

// An extension is a question to isExtension, which each lemma of an included block asks again.
type extension struct {
	old  *Theory
	runs bool
}

// outline spells out all that bears on the meaning of the sorts and operators that scope declares.
func outline(system *model.System, scope *term.Module, runs bool) []string {
	m := system.Module
	var lines []string
	add := func(parts ...any) { lines = append(lines, fmt.Sprintln(parts...)) }
	inScope := func(s *term.Sort) bool { return scope.Sort(s.Name) != nil }
	for _, f := range m.Symbols {
		isSame := func(g *term.Symbol) bool { return g.Decls[0].Pos == f.Decls[0].Pos }
		known := slices.ContainsFunc(scope.Named(f.Name), isSame)
		addsValues := m.IsConstructor(f) && slices.ContainsFunc(f.Range.Sorts, inScope)
		if f.Poly || f.Special != "" && m.EquationsOf(f) == nil || !known && !addsValues {
			continue
		}
		for _, d := range f.Decls {
			add(f, d.Args, d.Result)
		}
		for _, eq := range m.EquationsOf(f) {
			if add(eq.Pos); eq.Right.IsGround() {
				add(eq.Right) // the value of a param has no place of its own
			}
		}
	}
	for _, kind := range m.Kinds {
		for _, s := range kind.Sorts {
			for _, super := range kind.Sorts {
				if s.Leq(super) && inScope(super) {
					add(s, "<", super)
				}
			}
		}
	}
	for _, mb := range m.Memberships {
		add(mb.Pos)
	}
	if runs {
		for _, rule := range system.Rules {
			add("rule", rule.Pos)
		}
		for _, init := range system.Inits {
			add("init", init.Pos)
		}
	}
	slices.SortFunc(lines, strings.Compare)
	return slices.Compact(lines)
}
