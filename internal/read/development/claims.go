package development

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/read/model"
	"reprove/rewrite/loose"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

const definedOrigin = "the Bool operators on a state that one equation defines, and that no transition uses"

// isPredicate reports whether f says something of one state, and is no observer.
func isPredicate(m *term.Module, f *term.Symbol) bool {
	states := slices.DeleteFunc(slices.Clone(f.Domain), func(kind *term.Kind) bool {
		return !slices.ContainsFunc(m.States, func(s *term.Sort) bool { return s.Kind == kind })
	})
	isObservation := func(eq *term.Statement) bool { return loose.IsObservation(m, eq) }
	return f.Range == m.Bool(true).Kind() && !f.Poly && len(states) == 1 &&
		m.EquationsOf(f) != nil && !slices.ContainsFunc(m.EquationsOf(f), isObservation)
}

// definedInvariants returns what looks like an invariant, where no score tells.
func definedInvariants(m *term.Module) (found []*term.Symbol) {
	system := slices.DeleteFunc(slices.Clone(m.Equations), func(eq *term.Statement) bool {
		isOnState := slices.ContainsFunc(m.States, func(s *term.Sort) bool { return s.Kind == eq.Left.Kind() })
		return !isOnState && !loose.IsObservation(m, eq)
	})
	used := loose.Callees(system, m.EquationsOf)
	for _, f := range m.Symbols {
		if isPredicate(m, f) && !used[f] && len(m.EquationsOf(f)) == 1 && loose.IsDefinition(m.EquationsOf(f)[0]) {
			found = append(found, f)
		}
	}
	return found
}

func (r *reading) block(m *term.Module, invariants []*term.Symbol, origin string) *model.Block {
	start := r.db.Definition(m.Name).Tokens[0].Pos
	block := &model.Block{Name: m.Name, Pos: start, End: start, System: &model.System{Module: m}, Vars: m.Vars}
	block.Found = &model.Found{Origin: origin, Files: r.files}
	for _, f := range invariants {
		claim := claimOf(m, f)
		plain := claim.Name
		for i := 2; model.Find(block.Claims, claim.Name) != nil; i++ {
			claim.Name = fmt.Sprint(plain, "-", i)
		}
		claim.Text = fmt.Sprintf("eq [%s]: %s .", claim.Name,
			term.Printer{Vars: m.Vars}.Pair(claim.Then[0].Left, "=", claim.Then[0].Right))
		block.Claims = append(block.Claims, claim)
	}
	block.Plan = []*model.Group{{Claims: block.Claims, Largest: true}}
	r.faults = append(r.faults, m.Doubts...)
	return block
}

// claimOf says that a predicate always holds. It has the place of the predicate's first equation.
func claimOf(m *term.Module, f *term.Symbol) *model.Claim {
	first := m.EquationsOf(f)[0]
	call := first.Left
	if !loose.IsDefinition(first) {
		args := make([]*term.Term, f.Arity())
		for i, sort := range f.Decls[len(f.Decls)-1].Args {
			args[i] = term.Var(fmt.Sprint("X", i+1), sort)
		}
		call = term.App(f, args...)
	}
	isNoWord := func(piece string) bool { return piece == "_" || token.IsSpecial(piece) }
	words := slices.DeleteFunc(token.Pieces(f.Name), isNoWord)
	return &model.Claim{
		Name: cmp.Or(strings.Join(words, "-"), "invariant"), Kind: model.Equation, Pos: first.Pos, End: first.Pos,
		Then: term.Condition{{Left: call, Right: m.Bool(true)}},
	}
}
