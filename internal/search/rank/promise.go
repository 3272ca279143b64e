package rank

import (
	"slices"

	"reprove/checker"
	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/prove"
	rewriting "reprove/rewrite/term"
)

func (v *vocabulary) standIns(owner any, vars []*rewriting.Term) []*expr {
	return mapped(vars, func(x *rewriting.Term) *expr {
		return v.typed(&expr{text: x.Name(), sort: x.Sort(), class: v.flow.Variable(owner, x)})
	})
}

// fairnessPromise returns fairness number i of the claim as a promise.
func (v *vocabulary) fairnessPromise(i int) *promise {
	fair := v.fairness[i]
	rule := v.Rules[slices.IndexFunc(v.Rules, func(rule *rewriting.Statement) bool { return rule.Label == fair.Label })]
	p := &promise{name: fair.Label, vars: v.standIns(rule, variablesOf(fair, rule)), isStrong: fair.Strong}
	p.offers = func(n *node) (keys []key) {
		v.stepsOf(n.state)
		for _, a := range n.enabled {
			if a.fair == i {
				keys = append(keys, a.values)
			}
		}
		return keys
	}
	p.grants = func(e edge, k key) bool { return slices.Contains(e.actions, action{i, k}) }
	p.formula = func(w *writer, values []*term) *term {
		head := checker.Head{Form: checker.Fires, N: int32(w.theory.Fairness(fair))}
		return w.Make(head, append([]*term{w.Before, w.After}, values...)...)
	}
	p.offered = func(w *writer, values []*term) *term { return w.Enabled(p.formula(w, values)) }
	return p
}

// A lemma is an earlier liveness claim as a promise.
type lemma struct {
	*promise
	theorem *prove.Theorem
	reaches func(*node, rewriting.Subst) bool // its right side holds
}

func (v *vocabulary) newLemma(theorem *prove.Theorem) *lemma {
	claim := theorem.Claim
	l := &lemma{promise: &promise{name: claim.Name, vars: v.standIns(claim, claim.For), isLemma: true}, theorem: theorem}
	offers := map[*node][]key{}
	l.offers = func(*node) []key { return []key{""} }
	l.reaches = func(n *node, _ rewriting.Subst) bool { return len(v.stepsOf(n.state)) == 0 }
	if claim.Kind == model.LeadsTo {
		left, right := v.sidesOf(claim)
		l.reaches = func(n *node, given rewriting.Subst) bool {
			return right.holds(n.state, slices.Concat(given, ground.Only(n.subst, v.constants)))
		}
		l.offers = func(n *node) []key {
			if _, known := offers[n]; !known {
				offers[n] = nil
				left.each(n.state, ground.Only(n.subst, v.constants), func(s rewriting.Subst) bool {
					offers[n] = appendNew(offers[n], keyOf(v.valuesIn(s, claim.For)...))
					return len(offers[n]) < maxSteps
				})
			}
			return offers[n]
		}
	}
	l.grants = func(e edge, k key) bool { return l.reaches(e.from, v.substOf(claim.For, k)) }
	l.formula = func(w *writer, values []*term) *term { return w.instance(theorem, values) }
	l.offered = func(w *writer, values []*term) *term {
		left, _ := w.Sides(l.formula(w, values))
		return left
	}
	return l
}

// maxRigidChoices bounds the ways in which the rigid values are given to one promise.
const maxRigidChoices = 4

// subjectsOf returns the choices of values for a promise, but for the fields of rows.
func (v *vocabulary) subjectsOf(p *promise) (subjects []subject) {
	var extend func(chosen []*expr)
	extend = func(chosen []*expr) {
		if len(chosen) == len(p.vars) {
			subjects = append(subjects, subject{promise: p, rigid: chosen})
			return
		}
		for _, rigid := range v.globals[:len(v.graph.rigid)] {
			if wanted := p.vars[len(chosen)]; v.fits(rigid, wanted) && len(subjects) < maxRigidChoices {
				extend(append(slices.Clip(chosen), rigid))
			}
		}
	}
	extend(nil)
	if len(p.vars) > 0 {
		subjects = append(subjects, subject{promise: p})
	}
	return subjects
}

func (v *vocabulary) fits(e, wanted *expr) bool {
	return e.sort.Leq(wanted.sort) && v.areAlike(e, wanted)
}

// holdersOf returns the choices of a field of a row as the one value of a promise.
func (v *vocabulary) holdersOf(p *promise) (subjects []subject) {
	for _, r := range v.rows {
		for _, f := range v.fieldsOf(r) {
			if len(p.vars) == 1 && r.cost <= 1 && v.fits(f, p.vars[0]) {
				subjects = append(subjects, subject{promise: p, holder: r, field: f, schema: v.schema})
			}
		}
	}
	return subjects
}

// appealsTo returns the stages that a subject can have, without phases.
func (g *graph) appealsTo(s subject) (appeals []*appeal) {
	kind := checker.StageJustice
	if s.isLemma {
		kind = checker.StageLemma
	}
	if s.isRigid() || s.holder != nil {
		appeals = append(appeals, g.newAppeal(s, kind, false))
		if s.isStrong {
			appeals = append(appeals, g.newAppeal(s, checker.StageCompassion, false))
		}
	}
	return append(appeals, g.newAppeal(s, kind, true))
}

// canFire is the formula that a promise is offered for some values.
func canFire(p *promise) *expr {
	return &expr{
		text: p.name + " can fire", cost: 5, isTest: true, isCompound: true,
		value: func(at *node, _ binding) value { return truth(len(p.offers(at)) > 0) },
		logic: func(w *writer) *term {
			vars, _ := subject{promise: p}.values(w)
			return w.Exists(vars, p.offered(w, vars))
		},
	}
}

// A detour is a lemma whose right side would end the wait. So then would its left side.
type detour struct {
	subject
	left, right set // the nodes in which its sides hold, for some of the values
}

func (v *vocabulary) detoursBy(l *lemma) (detours []*detour) {
	for _, s := range v.subjectsOf(l.promise) {
		d := &detour{subject: s}
		d.left = v.graph.nodesWhere(func(n *node) bool {
			return slices.ContainsFunc(s.keys(n), func(k key) bool { return slices.Contains(s.offers(n), k) })
		})
		d.right = v.graph.nodesWhere(func(n *node) bool {
			if n.id >= v.graph.strays {
				return false
			}
			if s.isRigid() {
				return l.reaches(n, v.substOf(l.theorem.Claim.For, s.keys(n)[0]))
			}
			return l.reaches(n, nil)
		})
		detours = append(detours, d)
	}
	return detours
}

func (d *detour) logic(w *writer) *term {
	vars, values := d.values(w)
	return w.Tuple(w.Tuple(vars...), d.formula(w, values))
}

func (d *detour) account() Stage {
	s := d.describe()
	s.Kind = Detour
	return s
}
