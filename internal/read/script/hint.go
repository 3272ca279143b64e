package script

import (
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

const stepForm = "[in rule LABEL | in init] cases if COND | cases TERM | unfold CALL | use LEMMA [with X := TERM, ...]"

// hints elaborates the manual steps of a group whose Claims and Lemmas are known.
func (s *Scope) hints(steps []step, group *model.Group) ([]model.Hint, error) {
	var hints []model.Hint
	for _, written := range steps {
		hint := model.Hint{Pos: token.Pos(written.Pos)}
		vars, err := s.focus(&hint, written)
		if err != nil {
			return nil, err
		}
		for _, c := range group.Claims {
			vars = append(vars, c.Vars()...)
		}
		if err := s.with(vars).readStep(&hint, written, group); err != nil {
			return nil, err
		}
		hints = append(hints, hint)
	}
	return hints, nil
}

// focus keeps a hint to the rule or the base case that it names, and returns their variables.
func (s *Scope) focus(hint *model.Hint, written step) ([]*term.Term, error) {
	var vars []*term.Term
	switch {
	case written.InInit:
		hint.Rule = "init"
		for _, init := range s.block.Inits {
			vars = init.Cond.AppendVars(init.Term.AppendVars(vars))
		}
	case written.Rule != nil:
		hint.Rule = written.Rule.Text
		rules, err := labelled(s.block.Rules, *written.Rule)
		if err != nil {
			return nil, err
		}
		for _, rule := range rules {
			vars = append(vars, ruleVars(rule)...)
		}
	}
	return vars, nil
}

func ruleVars(rule *term.Statement) []*term.Term {
	return rule.Right.AppendVars(rule.Cond.AppendVars(rule.Left.AppendVars(nil)))
}

func (s *Scope) readStep(hint *model.Hint, written step, group *model.Group) error {
	anyTerm := mixfix.Form{mixfix.Of(nil)}
	switch {
	case written.Cases != nil:
		p, err := s.parse(written.Cases.Tokens, anyTerm, mixfix.Form{mixfix.Word("if"), mixfix.Cond})
		if err != nil {
			return err
		}
		if len(p.Terms) > 0 {
			hint.Cases = p.Terms[0]
		}
		b := s.newBinder(written.Cases.Tokens, p)
		b.know(s.named...)
		hint.If = b.condition(p.Cond())
		return b.err
	case written.Unfold != nil:
		p, err := s.parse(written.Unfold.Tokens, anyTerm)
		if err != nil {
			return err
		}
		hint.Unfold = p.Terms[0]
		if hint.Unfold.IsVar() || len(s.block.Module.EquationsOf(hint.Unfold.Symbol())) == 0 {
			return diag.Errorf(written.Unfold.Tokens[0].Pos, "no equation unfolds %s", s.text(hint.Unfold))
		}
		return nil
	}
	usable := slices.Concat(group.Lemmas, group.Claims)
	hint.Use = model.Find(usable, written.Use.Text)
	if hint.Use == nil {
		return diag.Errorf(written.Use.Pos, "%s is neither a lemma nor a claim of this proof", written.Use.Text).
			WithHint("a lemma is proved earlier, and is listed after `using` if that is there").
			Suggest(written.Use.Text, model.Names(usable))
	}
	if written.With == nil {
		return nil
	}
	return s.readInstance(hint, written.With.Tokens)
}

// readInstance reads X := T, Y := U, where X and Y are variables of the lemma.
func (s *Scope) readInstance(hint *model.Hint, tokens []token.Token) error {
	startsBinding := func(rest []token.Token) bool { return len(rest) > 2 && rest[1].Text == ":=" }
	if !startsBinding(tokens) {
		return diag.Errorf(tokens[0].Pos, "expected a variable of %s, then := and a term", hint.Use.Name)
	}
	vars := hint.Use.Vars()
	for _, binding := range splitList(tokens, startsBinding) {
		v, err := namedVar(binding[0].Text, binding[0].Pos, vars, hint.Use.Name)
		if err != nil {
			return err
		}
		if hint.With.Lookup(v) != nil {
			return diag.Errorf(binding[0].Pos, "%s is given two values", v.Name())
		}
		p, err := s.parse(binding[1:], mixfix.Form{mixfix.Word(":="), mixfix.Of(v.Kind())})
		if err != nil {
			return err
		}
		hint.With = hint.With.Bind(v, p.Terms[0])
	}
	return nil
}

// namedVar finds X or X:Sort among the variables of the claims that owner names.
func namedVar(name string, pos diag.Pos, vars []*term.Term, owner string) (*term.Term, error) {
	var names []string
	var found *term.Term
	for _, v := range vars {
		names = append(names, v.Name())
		if v.Name() != name && v.String() != name {
			continue
		}
		if found != nil && !term.Equal(found, v) {
			return nil, diag.Errorf(pos, "%s has two variables named %s", owner, name).WithHint("write %s or %s", found, v)
		}
		found = v
	}
	if found == nil {
		return nil, diag.Errorf(pos, "%s has no variable %s", owner, name).Suggest(name, names)
	}
	return found, nil
}
