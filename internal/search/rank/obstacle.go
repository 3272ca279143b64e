package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	rewriting "reprove/rewrite/term"
)

// An Obstacle is a step or a state that stands in the way of a proof.
type Obstacle struct {
	Rule          *rewriting.Statement // nil for a state
	Before, After *rewriting.Term
	Facts         []string

	// Of a step that a waiting run really takes.
	Rules []*rewriting.Statement // all that no stage rules out
	Rises bool                   // it raises the user's ranking
}

// obstacle returns the simplest step that raises the user's ranking, or else the simplest helpful one, or any.
func (s *search) obstacle(helpful []string) *Obstacle {
	if s.stuck == nil {
		return nil
	}
	o, edges := &Obstacle{}, s.stuck.live
	for rule, own := range s.byRule {
		if own.meets(edges) {
			o.Rules = append(o.Rules, s.Rules[rule])
		}
	}
	isHelpful := setOf(len(s.edges), func(i int) bool {
		return slices.ContainsFunc(s.edges[i].actions, func(a action) bool {
			return helpful == nil || slices.Contains(helpful, s.fairness[a.fair].Label)
		})
	})
	if at := slices.IndexFunc(s.given, func(f *feature) bool { return f.rises.meets(edges) }); at >= 0 {
		edges, o.Rises = edges.and(s.given[at].rises), true
	} else if edges.meets(isHelpful) {
		edges = edges.and(isHelpful)
	}
	e := s.edges[slices.MinFunc(slices.Collect(edges.all()), func(i, j int) int {
		return cmp.Compare(size(s.edges[i].from.term), size(s.edges[j].from.term))
	})]
	o.Rule, o.Before, o.After = s.Rules[e.rule], e.from.term, e.to.term
	for _, b := range e.from.subst {
		o.Facts = append(o.Facts, b.Var.Name()+" = "+printer.Term(b.Value))
	}
	switch before, after := s.givenAt(e.from), s.givenAt(e.to); {
	case s.given == nil:
	case before == after:
		o.Facts = append(o.Facts, "the ranking stays "+before)
	default:
		o.Facts = append(o.Facts, "the ranking goes from "+before+" to "+after)
	}
	return o
}

// givenAt spells the value of the user's ranking.
func (s *search) givenAt(n *node) string {
	return strings.Join(mapped(s.given, func(f *feature) string {
		if value(f.values[n.id]) == infinite {
			return "(no match)"
		}
		return fmt.Sprint(f.values[n.id])
	}), " ; ")
}
