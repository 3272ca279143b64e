package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"reprove/internal/diag"
	"reprove/rewrite/object"
	"reprove/rewrite/search"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// searched is what the last search has found so far.
type searched struct {
	module *term.Module
	*search.Graph
}

func (s *Session) search(ctx context.Context, c *syntax.Command) error {
	arrows := []string{
		search.AnySteps: "=>*", search.OneStep: "=>1", search.OneOrMore: "=>+", search.Final: "=>!",
		search.Branching: "=>#",
	}
	isNarrowing := func(t token.Token) bool { return slices.Contains([]string{"~>1", "~>+", "~>*", "~>!"}, t.Text) }
	if i := slices.IndexFunc(c.Body, isNarrowing); i >= 0 && c.Full {
		return unsupported(c, "search "+c.Body[i].Text)
	}
	q, err := s.readQuery(c, arrows...)
	if err != nil {
		return err
	}
	m, start, pattern := q.module, q.Terms[0], q.Terms[1]
	if err := s.admit(c, q, pattern); err != nil {
		return err
	}
	written := q.Cond().AppendVars(pattern.AppendVars(nil))
	if c.Full && s.Loader.DB.Definition(m.Name).IsObjectOriented() {
		goal := term.Statement{Left: pattern, Cond: q.Cond()}
		object.Complete(&goal, object.Full)
		pattern, q.Conds = goal.Left, []term.Condition{goal.Cond}
	}
	isAdded := func(b term.Binding) bool { return term.Index(written, b.Var) < 0 }
	s.Close()
	graph := search.NewGraph(s.stepper(m))
	graph.MaxStates, graph.Workers = s.MaxStates, s.Workers
	goal := search.Query{
		Start: start, Arrow: search.Arrow(slices.Index(arrows, q.arrow)), Pattern: pattern, Cond: q.Cond(), MaxDepth: c.Bounds[1],
	}
	err = s.start(ctx, c, listing[search.Solution]{
		each: func(ctx context.Context, yield func(search.Solution) bool) error {
			return graph.Search(ctx, goal, yield)
		},
		show: func(ctx context.Context, number int, found search.Solution) {
			s.printf("\nSolution %d (state %d)\n", number, found.State)
			s.statistic("states", graph.Len())
			s.substitution(ctx, m, slices.DeleteFunc(slices.Clone(found.Subst), isAdded))
			s.flushSoon(number)
		},
		end: func(total int) {
			if total == 0 {
				s.printf("\nNo solution.\n")
			} else {
				s.printf("\nNo more solutions.\n")
			}
			s.statistic("states", graph.Len())
		},
	}.job(c.Bounds[0]))
	s.searched = &searched{m, graph}
	return err
}

// flushSoon shows the first solutions at once, since a search may never end. Later ones come in bulk.
func (s *Session) flushSoon(number int) {
	if number <= 1000 {
		_ = s.out.Flush() // run finds a failure
	}
}

func (s *Session) lastSearch() (*searched, error) {
	if s.searched == nil {
		return nil, diag.Unplacedf("there is no search to show")
	}
	return s.searched, nil
}

// showPath takes the words after `show path`: an optional `labels` or `states`, and a number.
func (s *Session) showPath(ctx context.Context, words []token.Token) error {
	g, err := s.lastSearch()
	if err != nil {
		return err
	}
	style := ""
	if len(words) > 0 && (words[0].Text == "labels" || words[0].Text == "states") {
		style, words = words[0].Text, words[1:]
	}
	last, err := strconv.Atoi(token.Join(words))
	if err != nil || last < 0 || last >= g.Len() {
		return diag.Unplacedf("show path needs the number of a state, from 0 to %d", g.Len()-1)
	}
	if style == "labels" && last == 0 {
		s.printf("Empty path.\n")
	}
	for _, id := range g.Path(last) {
		switch rule := g.Rule(id); {
		case rule == nil:
		case style == "labels":
			s.printf("%s\n", cmp.Or(rule.Label, "(unlabeled rule)"))
		case style == "states":
			s.printf("--- %s --->\n", rule.Label)
		default:
			s.printf("===[ %s ]===>\n", s.printer(g.module).Statement("rl", rule))
		}
		if style != "labels" {
			s.printState(ctx, g, id)
		}
	}
	return nil
}

func (s *Session) printState(ctx context.Context, g *searched, id int) {
	s.printSorted(ctx, g.module, fmt.Sprintf("state %d, ", id), g.State(id))
}

// showGraph steps each state again, since a Graph keeps only the arc that first led to a state.
func (s *Session) showGraph(ctx context.Context) error {
	g, err := s.lastSearch()
	if err != nil {
		return err
	}
	stepper := s.newStepper(g.module)
	for id := range g.Len() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if id > 0 {
			s.printf("\n")
		}
		s.printState(ctx, g, id)
		if id > g.Expanded() || id == g.Expanded() && g.Parent(g.Len()-1) != id {
			continue
		}
		if err := s.showArcs(ctx, g, stepper, id); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) showArcs(ctx context.Context, g *searched, stepper *search.Stepper, from int) error {
	var targets []int
	rules := map[int][]*term.Statement{}
	err := stepper.Successors(ctx, g.State(from), func(step search.Step) bool {
		to, known := g.Find(step.State)
		if known && rules[to] == nil {
			targets = append(targets, to)
		}
		if known && !slices.Contains(rules[to], step.Rule) {
			rules[to] = append(rules[to], step.Rule)
		}
		return known // a search that has paused got no further
	})
	for number, to := range targets {
		s.printf("arc %d ===> state %d", number, to)
		for _, rule := range rules[to] {
			s.printf(" (%s)", s.printer(g.module).Statement("rl", rule))
		}
		s.printf("\n")
	}
	return err
}
