package script

import (
	"cmp"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// addFairness adds to a part's fairness what one of its lines states or includes.
func (e *elaborator) addFairness(part *block, st *statement) error {
	var more []model.Fairness
	if st.Including != nil {
		more = e.fairness[e.blocks[st.Including.Text]]
	}
	if st.Fair != nil {
		for _, label := range st.Fair.Labels {
			fairness, err := e.readFairness(label, st.Fair)
			if err != nil {
				return err
			}
			more = append(more, fairness)
		}
	}
	for _, f := range more {
		if !slices.ContainsFunc(e.fairness[part], f.Equal) {
			e.fairness[part] = append(e.fairness[part], f)
		}
	}
	return nil
}

func (e *elaborator) readFairness(label syntax.Name, line *fairLine) (model.Fairness, error) {
	fairness := model.Fairness{Label: label.Text, Strong: line.Strong}
	rules, err := labelled(e.Rules, label)
	if err != nil {
		return fairness, err
	}
	for _, name := range line.For {
		var v *term.Term
		for _, rule := range rules {
			owner := "the rule " + label.Text + " at " + near(rule.Pos, name.Pos)
			v, err = namedVar(name.Text, name.Pos, ruleVars(rule), owner)
			if err != nil {
				return fairness, err
			}
		}
		fairness.For = append(fairness.For, v.Name())
	}
	return fairness, nil
}

// labelled returns the rules that bear a label. It is an error if there is none.
func labelled(rules []*term.Statement, label syntax.Name) (found []*term.Statement, err error) {
	var labels []string
	for _, rule := range rules {
		labels = append(labels, rule.Label)
		if rule.Label == label.Text {
			found = append(found, rule)
		}
	}
	if found == nil {
		return nil, diag.Errorf(label.Pos, "no rule has the label %s", label.Text).Suggest(label.Text, labels)
	}
	return found, nil
}

// readLeadsTo reads P [if C] ~> Q [if D], and gives the right side variables of its own.
func (s *Scope) readLeadsTo(c *model.Claim, written *claimLine, body []token.Token) error {
	state, arrow := mixfix.Form{mixfix.Of(s.stateKind())}, mixfix.Form{mixfix.Word("~>")}
	guarded := append(slices.Clone(state), mixfix.Word("if"), mixfix.Cond)
	p, err := s.parse(body, slices.Concat(state, arrow, state), slices.Concat(state, arrow, guarded),
		slices.Concat(guarded, arrow, state), slices.Concat(guarded, arrow, guarded))
	if err != nil {
		return withForm(err, written.Keyword)
	}
	s.completePatterns(p, 2)
	c.Pattern, c.Goal = p.Terms[0], p.Terms[1]
	if p.Form >= 2 {
		c.Given = p.Conds[0]
	}
	if p.Form%2 == 1 {
		c.Then = p.Conds[len(p.Conds)-1]
	}
	for _, name := range written.Details[min(1, len(written.Details)):] {
		v, err := namedVar(name.Text, name.Pos, c.Vars(), c.Name)
		if err != nil {
			return err
		}
		c.For = v.AppendVars(c.For)
	}

	b := s.newBinder(body, p)
	b.know(c.For...)
	b.know(c.Pattern)
	c.Given = b.condition(c.Given)
	b.free, b.matched = slices.Clip(b.free[:len(c.For)]), map[variable]bool{}
	c.Goal = b.term(c.Goal)
	c.Then = b.condition(c.Then)
	if local := c.Then.Free(c.Goal.AppendVars(slices.Clone(c.For))); local != nil {
		b.checkQuantified(local)
		c.Then = term.Condition{{Form: term.Exists, Terms: local, Parts: []term.Condition{c.Then}}}
	}
	return b.faults()
}

const rankingForm = "prove NAMES by ranking TERM [; TERM]... [on PATTERN] [helpful LABELS] [using NAMES] ."

// readRanking reads what follows `by ranking`.
func (s *Scope) readRanking(group *model.Group, tokens []token.Token) error {
	group.Method = model.Ranking
	start := tokens[0].Pos
	for _, c := range group.Claims {
		if !c.Kind.IsLiveness() {
			return diag.Errorf(start, "a ranking proves leadsto and terminates, but %s is neither", c.Name)
		}
		s = s.with(rankedVars(c))
	}
	parts := splitAt(tokens, "helpful")
	for _, label := range slices.Concat(parts[1:]...) {
		if _, err := labelled(s.block.Rules, syntax.NameOf(label)); err != nil {
			return err
		}
		group.Helpful = append(group.Helpful, label.Text)
	}
	tokens, err := s.readRankedState(group, parts[0])
	if err != nil {
		return err
	}
	if group.RankedState != nil {
		s = s.with(group.RankedState.AppendVars(nil))
	}
	for _, written := range splitAt(tokens, ";") {
		if len(written) == 0 {
			return diag.Errorf(start, "a term of this ranking is missing").WithHint("the form is: %s", rankingForm)
		}
		rank, err := s.readRank(group, written)
		if err != nil {
			return err
		}
		group.Ranking = append(group.Ranking, rank)
	}
	return nil
}

// readRankedState takes `on PATTERN` off the tokens. A module may have a constant `on`, so the word counts
// only where a state follows it.
func (s *Scope) readRankedState(group *model.Group, tokens []token.Token) ([]token.Token, error) {
	var fault error
	for i, t := range tokens {
		if t.Text != "on" || i == 0 {
			continue
		}
		p, err := s.parse(tokens[i+1:], mixfix.Form{mixfix.Of(s.stateKind())})
		if err == nil {
			s.completePatterns(p, 1)
			group.RankedState = p.Terms[0]
			return tokens[:i], s.checkPatterns(tokens[i+1:], nil, group.RankedState)
		}
		if len(s.block.Module.Named("on")) == 0 {
			fault = cmp.Or(fault, err)
		}
	}
	return tokens, fault
}

func (s *Scope) readRank(group *model.Group, tokens []token.Token) (*term.Term, error) {
	var forms []mixfix.Form
	for _, special := range []term.Special{term.Zero, term.True} {
		if f := s.block.Module.Special(special); f != nil {
			forms = append(forms, mixfix.Form{mixfix.Of(f.Range)})
		}
	}
	p, err := s.parse(tokens, forms...)
	if err != nil {
		if other, fault := s.parse(tokens, mixfix.Form{mixfix.Of(nil)}); fault == nil {
			err = diag.Errorf(tokens[0].Pos, "a ranking is made of integers and Bools, but this has kind %s",
				other.Terms[0].Kind())
		}
		return nil, err
	}
	for _, c := range group.Claims {
		known := rankedVars(c)
		if group.RankedState != nil {
			known = group.RankedState.AppendVars(slices.Clone(c.For))
		}
		if all := p.Terms[0].AppendVars(known); len(all) > len(known) {
			v := all[len(known)]
			return nil, diag.Errorf(placeOf(v, tokens), "no pattern gives %s a value in the ranking of %s", v.Name(),
				c.Name).
				WithHint("name the parts of the state: %s", rankingForm)
		}
	}
	return p.Terms[0], nil
}

// rankedVars returns the variables that the left side of a liveness claim gives values to.
func rankedVars(c *model.Claim) []*term.Term {
	if c.Pattern == nil {
		return nil
	}
	vars := c.Pattern.AppendVars(slices.Clone(c.For))
	for _, f := range c.Given {
		if f.Form == term.Matches {
			vars = f.Left.AppendVars(vars)
		}
	}
	return vars
}

// splitAt cuts tokens at each occurrence of a word outside brackets.
func splitAt(tokens []token.Token, word string) [][]token.Token {
	return splitBy(tokens, func(rest []token.Token) bool { return rest[0].Text == word })
}
