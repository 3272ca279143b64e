package settle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/obligation"
	"reprove/rewrite/term"
)

// checkLostSorts deals with states that have no sort, as `< N - 3 >` may come to have. No variable of a sort
// matches the part that has gone wrong, so a claim that speaks of such a state passes it by.
func (b *blockCheck) checkLostSorts(ctx context.Context, j job) error {
	culprit := cmp.Or(mayLoseSort(b.System), b.unsortedEquation())
	claims := slices.DeleteFunc(slices.Clone(b.Claims), func(c *model.Claim) bool { return !b.reliesOnPattern(c) })
	if culprit.IsZero() || len(claims) == 0 {
		return nil
	}
	p := b.newSideProver(j)
	kind := b.Inits[0].Term.Kind()
	keeps := sortsClaim(term.Var("STATE", widest(b.Inits[0].Term.Sort(), kind)))
	if p.proves(ctx, keeps, 0.5) {
		return nil
	}
	for i, claim := range claims {
		seen := sortsClaim(claim.Pattern)
		if seen == nil || p.proves(ctx, seen, 0.5/float64(len(claims)-i)) {
			continue
		}
		if found := p.counterexample(ctx, seen); found != nil {
			b.reopen(claim, found.Trace)
			continue
		}
		const text = "no reachable state loses its sort"
		j.faults = append(j.faults, diag.Warningf(culprit,
			"could not show that this always gives a state with a sort").
			WithHint("a state with none matches no pattern; guard it, "+
				"or prove the invariant that keeps its arguments in their sorts"))
		j.hypotheses = append(j.hypotheses, hypothesis{text: text, affects: only(claim)})
	}
	return nil
}

// reliesOnPattern reports whether a claim's verdict says that all states of a pattern are so, or that there is none.
func (b *blockCheck) reliesOnPattern(c *model.Claim) bool {
	v := b.outcomes[c].verdict
	switch {
	case v == nil || c.Pattern == nil || c.Kind == model.Stabilizes || c.Kind == model.Refines:
		return false
	case c.Kind == model.Reachable:
		return v.Status == Refuted
	}
	return v.Holds() || v.Status == Assumed
}

func (b *blockCheck) reopen(claim *model.Claim, trace model.Trace) {
	v := b.outcomes[claim].verdict
	*v = Verdict{Block: v.Block, Claim: claim, Elapsed: v.Elapsed, Status: Open, Trace: trace,
		Reason: "a reachable state has no sort, and so escapes its pattern; a variable of the kind would see it"}
}

// unsortedEquation returns the place of an equation that runs may apply, and that is not shown to keep sorts.
func (b *blockCheck) unsortedEquation() (pos diag.Pos) {
	for _, h := range b.specification.hypotheses {
		if d := h.doubt; d != nil && d.Kind == obligation.Sorts && len(b.Inits) > 0 &&
			slices.Contains(model.Reached(b.System, nil), d.Operator) {
			return d.Reason.Pos
		}
	}
	return pos
}

// mayLoseSort returns the place of an init or a rule whose sorts do not show that it gives a state with a sort.
func mayLoseSort(sys *model.System) (pos diag.Pos) {
	if len(sys.Inits) == 0 {
		return pos
	}
	for _, init := range sys.Inits {
		if init.Term.Sort().IsKind() {
			return init.Pos
		}
	}
	for _, rule := range sys.Rules {
		isWhole := sys.Reach != nil // so it stands in no argument
		if isWhole && rule.Right.Sort().IsKind() || !isWhole && !rule.Predefined && !keepsSort(sys.Module, rule) {
			return rule.Pos
		}
	}
	return pos
}

// keepsSort reports whether the right side of a rule fits each place in which its left side can stand.
func keepsSort(m *term.Module, rule *term.Statement) bool {
	left, right := rule.Left.Sort(), rule.Right.Sort()
	if right.IsKind() {
		return false
	}
	for _, f := range m.Symbols {
		for i, kind := range f.Domain {
			if kind != right.Kind || !m.IsConstructor(f) || f.IsFrozen(i) {
				continue
			}
			takes := func(sort *term.Sort) bool {
				return slices.ContainsFunc(f.Decls, func(d term.Decl) bool {
					return sort.Leq(d.Args[i]) && !d.Result.IsKind()
				})
			}
			if !takes(right) && (takes(left) || rule.Left.IsVar()) {
				return false
			}
		}
	}
	return true
}

// widest returns a greatest sort above another, or for a kind, one of its greatest sorts.
func widest(sort *term.Sort, kind *term.Kind) *term.Sort {
	for _, above := range kind.Sorts[1:] {
		if sort.IsKind() || sort.Leq(above) {
			return above
		}
	}
	return sort
}

// sortsClaim returns the claim that where a pattern matches with variables of the kinds, those have the
// sorts of their places. It is nil if the pattern has no variable of a sort.
func sortsClaim(pattern *term.Term) *model.Claim {
	var lifted term.Subst
	var sorts term.Condition
	var visit func(t *term.Term, place *term.Sort)
	visit = func(t *term.Term, place *term.Sort) {
		if t.IsVar() && !t.Sort().IsKind() && !place.IsKind() && lifted.Lookup(t) == nil {
			v := term.Var(fmt.Sprint("X", len(lifted)+1), t.Kind().Top())
			lifted, sorts = lifted.Bind(t, v), append(sorts, term.Fragment{Form: term.HasSort, Left: v, Sort: place})
		}
		for i, operand := range t.Operands() {
			inner := operand.Sort()
			if inner.IsKind() {
				inner = t.Symbol().Decls[0].Args[min(i, t.Symbol().Arity()-1)]
			}
			for _, d := range t.Symbol().Decls {
				if arg := d.Args[min(i, len(d.Args)-1)]; inner.Leq(arg) && (d.Result.Leq(place) || place.IsKind()) {
					inner = arg
				}
			}
			visit(operand, inner)
		}
	}
	if visit(pattern, widest(pattern.Sort(), pattern.Kind())); lifted == nil {
		return nil
	}
	return &model.Claim{Name: "sorts", Kind: model.Safety, Pattern: lifted.Apply(pattern), Then: sorts}
}

// counterexample returns one that a short search finds in some instance, or nil.
func (p *sideProver) counterexample(ctx context.Context, claim *model.Claim) *explore.Counterexample {
	if found := p.refuted[claim]; found != nil {
		return found
	}
	for _, in := range p.instances {
		if found, _ := in.explorer.Refute(ctx, claim, explore.Short); found != nil { // out of time, it has found none
			return found
		}
	}
	return nil
}
