package script

import (
	"maps"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// A planner orders a block's claims into groups. A claim is settled at its prove or assume line,
// or with neither, where it is stated. Only settled claims are lemmas, so no proof is circular.
type planner struct {
	*elaborator
	lines   map[string]*statement // the line that settles each claim that has one
	settled map[*model.Claim]bool
	earlier []*model.Claim
}

func (e *elaborator) plan() {
	p := &planner{elaborator: e, lines: map[string]*statement{}, settled: map[*model.Claim]bool{}}
	for _, imported := range e.Imported {
		p.earlier = append(p.earlier, imported.Claim)
		p.settled[imported.Claim] = true
	}
	e.each(e.proves, func(_ *Scope, st *statement) error {
		for _, name := range st.settles() {
			if p.lines[name.Text] == nil {
				p.lines[name.Text] = st
			}
		}
		return nil
	})
	e.each(e.proves, func(scope *Scope, st *statement) error {
		if st.Claim != nil && p.lines[st.Claim.Name.Text] == nil {
			p.add(&model.Group{Claims: []*model.Claim{e.claims[st.Claim.Name.Text]}, Lemmas: slices.Clip(p.earlier)})
		}
		if st.settles() == nil {
			return nil
		}
		return p.group(scope, st)
	})
}

// settles returns the claims that a prove or assume line names.
func (s *statement) settles() []syntax.Name {
	if s.Prove != nil {
		return s.Prove.Names
	}
	return s.Assume
}

func (p *planner) add(group *model.Group) {
	p.Plan = append(p.Plan, group)
	for _, c := range group.Claims {
		p.earlier = append(p.earlier, c)
		p.settled[c] = true
	}
}

func (p *planner) find(name syntax.Name) (*model.Claim, error) {
	if c := p.claims[name.Text]; c != nil {
		return c, nil
	}
	return nil, diag.Errorf(name.Pos, "no claim %s in proof %s", name.Text, p.Name).
		Suggest(name.Text, slices.Collect(maps.Keys(p.claims)))
}

func (p *planner) group(scope *Scope, st *statement) error {
	group := &model.Group{Assume: st.Prove == nil, Lemmas: slices.Clip(p.earlier), Pos: st.pos(), End: st.end}
	defer p.add(group)
	members := map[*model.Claim]bool{}
	for _, name := range st.settles() {
		c, err := p.find(name)
		switch {
		case err != nil:
			return err
		case members[c]:
			return diag.Errorf(name.Pos, "%s is named twice", name.Text)
		case p.settled[c] && p.lines[name.Text] == st:
			return diag.Errorf(name.Pos, "%s is an included claim, which is settled in its own block", name.Text)
		case p.settled[c]:
			return diag.Errorf(name.Pos, "%s is already settled at %s", name.Text, near(p.lines[name.Text].pos(), name.Pos))
		}
		group.Claims = append(group.Claims, c)
		members[c] = true
	}
	if st.Prove == nil {
		return nil
	}
	if err := p.lemmas(group, st.Prove.Using, members); err != nil {
		return err
	}
	err := method(group, st.Prove)
	if err == nil && st.Prove.Ranking != nil {
		err = scope.readRanking(group, st.Prove.Ranking.Tokens)
	}
	if err == nil {
		group.Hints, err = scope.hints(st.Prove.Steps, group)
	}
	return err
}

func (p *planner) lemmas(group *model.Group, using []syntax.Name, members map[*model.Claim]bool) error {
	if using == nil {
		return nil
	}
	group.Explicit, group.Lemmas = true, nil
	named := map[*model.Claim]bool{}
	for _, name := range using {
		c, err := p.find(name)
		switch {
		case err != nil:
			return err
		case members[c]:
			return diag.Errorf(name.Pos, "%s cannot be a lemma for its own proof", name.Text).
				WithHint("claims that are proved together serve each other as hypotheses without `using`")
		case !p.settled[c]:
			return diag.Errorf(name.Pos, "%s is not proved before this line, so it cannot be a lemma here", name.Text).
				WithHint("prove it first, or prove the two together: prove %s %s by induction .", name.Text, group.Claims[0].Name)
		case !named[c]:
			group.Lemmas = append(group.Lemmas, c)
			named[c] = true
		}
	}
	return nil
}

func method(group *model.Group, written *proveLine) error {
	switch written.Method {
	case "induction":
		group.Method = model.Induction
	case "simplify":
		group.Method = model.Simplify
	}
	if written.On == nil {
		return nil
	}
	if group.Method != model.Induction {
		return diag.Errorf(written.On[0].Pos, "only induction is on a variable")
	}
	var vars []*term.Term
	for _, c := range group.Claims {
		vars = append(vars, c.Vars()...)
	}
	for _, name := range written.On {
		v, err := namedVar(name.Text, name.Pos, vars, strings.Join(model.Names(group.Claims), " "))
		if err != nil {
			return err
		}
		group.On = append(group.On, v)
	}
	// Induction on a reachable state is induction over reachability.
	onOther := func(c *model.Claim) bool { return c.Kind != model.Safety || !term.Equal(c.Pattern, group.On[0]) }
	if len(group.On) == 1 && !slices.ContainsFunc(group.Claims, onOther) {
		group.On = nil
	} else {
		group.Method = model.InductionOn
	}
	return nil
}
