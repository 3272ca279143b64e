package prove

import (
	"context"
	"slices"

	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/search/scene"
	rewriting "reprove/rewrite/term"
)

// A Question asks for the cases of one goal in the user's terms.
type Question struct {
	Claim *model.Claim
	Place
	On []*rewriting.Term // the variables of an induction on data

	Hypotheses []*model.Claim // they hold before the step, or of what is smaller
	Lemmas     []*model.Claim // they always hold
	IsOpen     bool           // the prover did not close the goal

	Declared map[string]*rewriting.Term // the user's variables, after which new ones are named
}

// A Telling is one way for a goal to fail, and why it cannot. It is found anew, from the claims that the proof used:
// the proof itself speaks of witnesses and selectors, which mean nothing to a reader.
type Telling struct {
	*scene.Scene // without the facts that hold anyway

	// Simplified is what the equations make of the facts. Of an open case, it is one way in which they can hold.
	Simplified []scene.Fact

	// Hypotheses are what the claim says of the smaller parts, in an open case of an induction on data.
	Hypotheses []string

	Closed  bool
	Evident bool        // simplification alone refutes the facts
	Absurd  *scene.Fact // one of them that it refutes by itself
	Appeals []Appeal    // together they contradict the facts, and none can be left out

	Cases []*Telling // where they make the argument plainer; each has its own facts, simplified
}

// An Appeal is one use of a hypothesis or a lemma.
type Appeal struct {
	Claim    *model.Claim
	IsLemma  bool
	After    bool            // it is used in the state after the step
	Instance *scene.Instance // nil if the instances that it takes are not known
	So       []scene.Fact    // what the instance comes to, where that is much plainer
}

// Retell returns the cases of a goal, and whether they could be listed. One that is not Closed may only have been too
// hard for the little work that is spent here.
func (p *Prover) Retell(ctx context.Context, q Question) (tellings []*Telling, ok bool) {
	scenes, ok := p.scenes(ctx, q)
	if !ok {
		return nil, false
	}
	stop := Attempt(ctx, func() {
		w := p.newWorker(ctx)
		for _, s := range scenes {
			telling := w.tell(q, s)
			ok = ok && telling != nil
			tellings = append(tellings, telling)
		}
	})
	return tellings, ok && stop == nil
}

func (p *Prover) scenes(ctx context.Context, q Question) ([]*scene.Scene, bool) {
	m := p.System.Module
	switch {
	case q.Claim.Kind == model.Safety && q.Base:
		return scene.Starts(ctx, p.System, q.Claim)
	case q.Claim.Kind == model.Safety && q.Rule != nil:
		return scene.Steps(ctx, p.System, q.Claim, q.Rule)
	case q.Claim.Kind != model.Safety && q.Claim.Kind != model.Equation:
		return nil, false
	case q.variable(m) == nil:
		return []*scene.Scene{scene.Of(q.Claim)}, !q.Base && q.Constructor == nil
	case q.Constructor != nil:
		return []*scene.Scene{scene.Transition(m, q.Claim, q.variable(m), q.Constructor, q.Declared)}, true
	}
	forms := scene.Forms(m, q.stated(m, q.Claim), q.variable(m), q.Declared)
	if q.Base {
		forms = slices.DeleteFunc(forms, func(s *scene.Scene) bool { return s.Smaller != nil })
	}
	return forms, len(forms) > 0
}

// stated returns a claim as the goal's cases show it. The name of a predicate on histories says little by itself.
func (q Question) stated(m *rewriting.Module, claim *model.Claim) *model.Claim {
	if q.Base || q.Constructor != nil {
		return scene.WrittenOut(m, claim)
	}
	return claim
}

// variable returns the one by whose constructors the goal's cases go, or nil.
func (q Question) variable(m *rewriting.Module) *rewriting.Term {
	vars := q.Claim.Vars()
	for _, v := range q.On {
		if rewriting.Index(vars, v) >= 0 {
			return v
		}
	}
	for _, v := range vars {
		if (q.Base || q.Constructor != nil) && flat.IsHistory(m, v.Sort()) {
			return v
		}
	}
	return nil
}

// A Teller retells the goals of the claims of one prove line, and of the lemmas that were inferred for them.
type Teller struct {
	Prover   *Prover
	Declared map[string]*rewriting.Term

	// Hypotheses and Lemmas are what a goal that stays open was offered.
	Hypotheses, Lemmas []*model.Claim
}

// Retell is the prover's, for one goal of an account.
func (t *Teller) Retell(ctx context.Context, a *Account, g Goal) ([]*Telling, bool) {
	q := Question{Claim: a.Claim, Place: g.Place, On: a.On, IsOpen: g.Open != nil, Declared: t.Declared}
	if q.IsOpen {
		q.Hypotheses, q.Lemmas = t.Hypotheses, t.Lemmas
	} else {
		isLemma := func(claim *model.Claim) bool { return !slices.Contains(g.Supposed, claim) }
		q.Hypotheses, q.Lemmas = g.Supposed, filter(g.Uses, isLemma)
		if g.Constructor != nil {
			// The prover passes over a step that leaves the history as it is, but a scene may include that case.
			q.Hypotheses = appendNew(slices.Clone(q.Hypotheses), a.Claim)
		}
	}
	return t.Prover.Retell(ctx, q)
}

// OpenCase returns what a reader needs of a goal that stays open: the first of its cases that is not closed, or else
// the model of its failure. It returns nil if there is neither.
func (t *Teller) OpenCase(ctx context.Context, c *Case, on []*rewriting.Term) *Telling {
	if c.TooDeep {
		return nil
	}
	tellings, ok := t.Retell(ctx, &Account{Claim: c.Claim, On: on}, Goal{Place: c.Place, Open: c})
	if at := slices.IndexFunc(tellings, (*Telling).IsOpen); ok && at >= 0 {
		return tellings[at]
	}
	if c.Situation == nil {
		return nil
	}
	return &Telling{Scene: c.Situation.Scene(t.Declared)}
}

// IsOpen reports whether the case is not closed.
func (t *Telling) IsOpen() bool { return !t.Closed }

// Texts returns the facts of a case, and then the simplified ones.
func (t *Telling) Texts() (texts []string) {
	for _, fact := range slices.Concat(t.Facts, t.Simplified) {
		texts = appendNew(texts, fact.String())
	}
	return texts
}
