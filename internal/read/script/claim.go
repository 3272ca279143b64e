package script

import (
	"cmp"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// claim elaborates a claim. Only a refinement has a target. It is nil after an error, and may come with warnings.
func (s *Scope) claim(st *statement, target *model.System) (*model.Claim, error) {
	written := st.Claim
	c := &model.Claim{Name: written.Name.Text, Pos: st.pos(), End: st.end, Text: st.text, Target: target}
	_, body := s.cutExactly(st.body)
	c.Exact = len(body) < len(st.body)
	if err := readDetails(c, written); err != nil {
		return nil, err
	}
	var warnings error
	if c.Kind != model.Terminates {
		warnings = s.readBody(c, written, st.body)
		if diag.From(warnings).Err() != nil {
			return nil, warnings
		}
	} else if len(st.body) > 0 {
		return nil, withForm(diag.Errorf(st.body[0].Pos, "terminates speaks of all runs, and takes only a name"),
			written.Keyword)
	}
	if err := s.checkClaim(c, st); err != nil {
		return nil, err
	}
	return c, warnings
}

// checkClaim makes sure that a claim has states to speak of, and patterns that can match them.
func (s *Scope) checkClaim(c *model.Claim, st *statement) error {
	if c.Kind == model.Equation {
		if err := s.takePremise(c); err != nil {
			return err
		}
	}
	if err := s.liftPremise(c); err != nil {
		return err
	}
	if c.Kind == model.Stabilizes && !c.Pattern.IsVar() {
		return withForm(diag.Errorf(st.body[0].Pos, "stabilizes needs a variable for the whole state"),
			st.Claim.Keyword)
	}
	if c.Kind != model.Equation && c.Kind != model.Stabilizes && s.stateKind() == nil {
		return diag.Errorf(c.Pos, "proof %s has no init, so no state is reachable", s.block.Name).
			WithHint("add: %s", FormOf("init"))
	}
	return s.checkPatterns(st.body, slices.Concat(c.Given, c.Then), c.Pattern, c.Goal)
}

// stateKind returns the kind of the system's states, or nil where it has no initial ones.
func (s *Scope) stateKind() *term.Kind {
	if len(s.block.Inits) == 0 {
		return nil
	}
	return s.block.Inits[0].Term.Kind()
}

func (s *Scope) readBody(c *model.Claim, written *claimLine, body []token.Token) error {
	s, body = s.cutExactly(body)
	keyword := written.Keyword
	state, word := mixfix.Of(s.stateKind()), mixfix.Word
	forms := []mixfix.Form{{state}, {state, word("if"), mixfix.Cond}}
	switch {
	case keyword == "invariant":
		forms = []mixfix.Form{{state, word("|="), mixfix.Cond},
			{state, word("|="), mixfix.Cond, word("if"), mixfix.Cond}}
	case keyword == "lemma":
		forms = []mixfix.Form{{mixfix.Cond}}
	case c.Kind == model.LeadsTo:
		return s.readLeadsTo(c, written, body)
	case keyword == "eq":
		forms = []mixfix.Form{{mixfix.Of(nil), word("="), mixfix.Same}}
	case c.Kind == model.Equation:
		forms = []mixfix.Form{{mixfix.Of(nil), word("="), mixfix.Same, word("if"), mixfix.CondWith(reach)}}
		if i := token.Index(body, reach); i > 0 && strings.HasSuffix(body[i-1].Text, ":") && body[i-1].Text != "::" {
			body = detachColon(body, i-1)
		}
	case c.Kind == model.Stabilizes:
		forms = []mixfix.Form{{state, word("|="), mixfix.Cond, word("~>"), mixfix.Cond}}
	case c.Kind == model.Refines:
		forms = []mixfix.Form{{state, word("=>"), mixfix.Of(c.Target.Inits[0].Term.Kind())}}
	case c.Kind == model.Distribution || c.Kind == model.Expectation:
		forms = []mixfix.Form{{state, word("=>"), mixfix.Of(nil)}}
	}
	p, err := s.parse(body, forms...)
	if err != nil {
		takesTurnstile := keyword == "invariant" || c.Kind == model.Stabilizes
		if i := token.Index(body, "|="); i >= 0 && !takesTurnstile && diag.From(err)[0].Pos == body[i].Pos {
			err = diag.Errorf(body[i].Pos, "%s takes no |=", keyword)
		}
		return withForm(err, keyword)
	}
	if c.Kind == model.Equation {
		s.completePatterns(p, 0)
	} else {
		s.completePatterns(p, 1)
	}
	if keyword == "lemma" {
		c.Then = p.Cond()
	} else {
		fillClaim(c, keyword, p)
	}
	b := s.newBinder(body, p)
	b.know(c.Pattern)
	c.Given = b.condition(c.Given)
	if keyword != "lemma" && c.Kind == model.Equation {
		b.checkNotLocal(p.Terms...)
	}
	c.Then = b.condition(c.Then)
	return cmp.Or(b.err, s.checkImage(c, body), b.faults())
}

func fillClaim(c *model.Claim, keyword string, p mixfix.Parse) {
	c.Pattern, c.Given, c.Never = p.Terms[0], p.Cond(), keyword == "never"
	switch {
	case keyword == "invariant":
		c.Given, c.Then = nil, p.Cond()
		if len(p.Conds) > 1 {
			c.Given = p.Conds[1]
		}
	case c.Kind == model.Stabilizes:
		c.Then = p.Conds[1]
	case c.Kind == model.Equation:
		left, right := p.Terms[0], p.Terms[1]
		c.Pattern = nil
		c.Never = left.Is(term.True) && right.Is(term.False) || left.Is(term.False) && right.Is(term.True)
		if !c.Never {
			c.Then = term.Condition{{Left: left, Right: right}}
		}
	case len(p.Terms) > 1:
		c.Image = p.Terms[1]
	}
}

// withForm shows the shape of a statement under an error that has no better hint.
func withForm(err error, keyword string) error {
	fault := diag.From(err)[0]
	if fault.Hint == "" || fault.Hint == mixfix.ConditionHint && keyword != "eq" {
		fault.Hint = "the form is: " + FormOf(keyword)
	}
	return fault
}

func (s *Scope) checkImage(c *model.Claim, body []token.Token) error {
	if c.Image == nil {
		return nil
	}
	bound := c.Pattern.AppendVars(nil)
	if all := c.Image.AppendVars(bound); len(all) > len(bound) {
		v := all[len(bound)]
		return diag.Errorf(placeOf(v, body), "variable %s does not occur in the pattern", v.Name())
	}
	zero := s.block.Module.Special(term.Zero)
	if c.Kind == model.Expectation && (zero == nil || zero.Range != c.Image.Kind()) {
		return diag.Errorf(c.Pos, "an expectation needs a number, but %s has kind %s", s.text(c.Image),
			c.Image.Kind()).
			WithHint("distribution reports on any term")
	}
	return nil
}

func (s *Scope) text(t *term.Term) string { return term.Printer{Vars: s.vars, Limit: 200}.Term(t) }

// placeOf guesses where the variable or the top operator of t is written.
func placeOf(t *term.Term, tokens []token.Token) diag.Pos {
	var words []string
	if t.IsVar() {
		words = []string{t.Name(), t.String()}
	} else {
		words = slices.DeleteFunc(token.Pieces(t.Symbol().Name), func(piece string) bool { return piece == "_" })
	}
	i := slices.IndexFunc(tokens, func(t token.Token) bool { return slices.Contains(words, t.Text) })
	return tokens[max(i, 0)].Pos
}

// checkPatterns refuses a defined function where a claim matches: it would match nothing, and prove anything.
func (s *Scope) checkPatterns(body []token.Token, cond term.Condition, patterns ...*term.Term) error {
	patterns = slices.DeleteFunc(patterns, func(t *term.Term) bool { return t == nil })
	for _, pattern := range appendPatterns(patterns, cond) {
		if call := firstCall(s.block.Module, pattern); call != nil {
			what := "is a function"
			if call.Symbol().Fixed {
				what = "stands for another value"
			}
			return diag.Errorf(placeOf(call, body), "a pattern holds constructors and variables, but %s %s",
				call.Symbol(), what).
				WithHint("put a variable in its place, and say in the condition that it equals %s", s.text(call))
		}
	}
	return nil
}

// firstCall returns a subterm of t that equations, built-ins or a view may turn into something else, or nil.
func firstCall(m *term.Module, t *term.Term) (call *term.Term) {
	t.Any(func(sub *term.Term) bool {
		f := sub.Symbol()
		if f != nil && !m.IsConstructor(f) &&
			(f.Special != "" || f.Parameter || f.Fixed || len(m.EquationsOf(f)) > 0) {
			call = sub
		}
		return call != nil
	})
	return call
}
