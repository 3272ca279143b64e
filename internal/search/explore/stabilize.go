package explore

import (
	"context"
	"iter"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/graph/scc"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	states "reprove/rewrite/search"
	"reprove/rewrite/term"
)

// Limits on the search for a run that does not stabilize.
const (
	maxFromStart = 500    // steps that are taken from one start
	maxFromAll   = 15_000 // and from all of them
	paddedValues = 200    // small multisets that are also tried with more agents
	maxPadding   = 8
)

// FindBadComponent looks for a counterexample to a Stabilizes claim by running the rules on small starts,
// whatever the form of the module. It returns a run into a bottom component, up to a state there
// that breaks the claim, and the number of states in that component. The caller is to confirm them.
func (e *Explorer) FindBadComponent(
	ctx context.Context, c *model.Claim,
) (trace model.Trace, component int, err error) {
	if e.System.Reach != nil || ground.Unbound(c.Pattern, c.Given) != nil || ground.Unbound(c.Pattern, c.Then) != nil {
		return nil, 0, nil
	}
	trace, err = inModel(ctx, e, func(sp *space) (found model.Trace) {
		left := maxFromAll
		for start := range sp.populations(ctx, c) {
			if left <= 0 || ctx.Err() != nil || found != nil {
				break
			}
			if truthAt(ctx, sp.Evidence(c), start) == ground.True {
				graph, arcs := sp.unfold(ctx, start, &left)
				found, component = sp.badRun(ctx, c, graph, arcs)
			}
		}
		return found
	})
	return trace, component, err
}

// populations yields the smallest values of a claim's state, then those with more agents, then further values.
func (sp *space) populations(ctx context.Context, c *model.Claim) iter.Seq[*term.Term] {
	values := sp.Domain(c.Pattern.Sort(), generate.Literals(slices.Concat(c.Given, c.Then)), 5)
	return func(yield func(*term.Term) bool) {
		var seen generate.TermSet
		offer := func(start *term.Term) bool {
			s, err := sp.Values(ctx, []*term.Term{c.Pattern}, term.Subst{{Var: c.Pattern, Value: start}})
			return err != nil || !seen.Add(s[0].Value) || yield(s[0].Value)
		}
		for copies := 0; copies <= maxPadding; copies++ {
			n := 0
			for value := range values {
				n++
				if n > paddedValues {
					break
				}
				isLast := func(start *term.Term) bool { return !offer(start) }
				if slices.ContainsFunc(append(padded(value, copies), value), isLast) {
					return
				}
			}
		}
		for value := range values {
			if !offer(value) {
				return
			}
		}
	}
}

func truthAt(ctx context.Context, query *ground.Query, state *term.Term) ground.Truth {
	truth, _, _ := query.Truth(ctx, state, nil) // an error leaves it unknown
	return truth
}

// padded returns the ways to give one element of a collection in t that many more copies.
func padded(t *term.Term, copies int) (larger []*term.Term) {
	if t.IsVar() || t.IsLiteral() {
		return nil
	}
	for i, arg := range t.Args() {
		variants := padded(arg, copies)
		if t.Symbol().Assoc && copies > 0 {
			variants = []*term.Term{term.App(t.Symbol(), slices.Repeat([]*term.Term{arg}, copies+1)...)}
		}
		for _, variant := range variants {
			larger = append(larger, term.App(t.Symbol(), slices.Replace(slices.Clone(t.Args()), i, i+1, variant)...))
		}
	}
	return larger
}

// unfold explores from a start. Its arcs are those of the first states, which have no other steps.
func (sp *space) unfold(ctx context.Context, start *term.Term, left *int) (graph *states.Graph, arcs [][]int) {
	exact := true
	graph = states.NewGraph(states.NewStepper(sp.Reducer, sp.Rules, states.Options{
		Choose: func(rule *term.Statement, v *term.Term, bound term.Subst) []*term.Term {
			values, _ := sp.Choices(ctx, rule, v, bound)
			exact = exact && values != nil
			return values
		},
	}))
	graph.AddRoot(start)
	for floor := *left - maxFromStart; len(arcs) < graph.Len() && *left > floor; {
		var next []int
		err := graph.Expand(ctx, states.Visitor{Arc: func(_, to int, _ *term.Statement) bool {
			next = append(next, to)
			return true
		}})
		*left -= 1 + len(next)
		if err != nil || !exact {
			break
		}
		arcs = append(arcs, next)
	}
	return graph, arcs
}

// badRun returns a run to a state of a bottom component that breaks the claim, and that component's size.
func (sp *space) badRun(
	ctx context.Context, c *model.Claim, graph *states.Graph, arcs [][]int,
) (trace model.Trace, size int) {
	successors := func(state int) []int {
		if state < len(arcs) {
			return arcs[state]
		}
		return nil
	}
	goal := sp.NewQuery(c.Pattern, c.Then, nil)
	breaks := func(state int) bool { return truthAt(ctx, goal, graph.State(state)) == ground.False }
	for _, component := range scc.Components([]int{0}, successors) {
		slices.Sort(component)
		isOutside := func(state int) bool {
			_, inside := slices.BinarySearch(component, state)
			return !inside
		}
		mayLeave := func(state int) bool { return state >= len(arcs) || slices.ContainsFunc(arcs[state], isOutside) }
		if slices.ContainsFunc(component, mayLeave) {
			continue
		}
		if i := slices.IndexFunc(component, breaks); i >= 0 {
			for _, state := range graph.Path(component[i]) {
				trace = append(trace, model.Step{Rule: graph.Rule(state), State: graph.State(state)})
			}
			return trace, len(component)
		}
	}
	return nil, 0
}
