package script

import (
	"cmp"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
)

// addSystem sets the initial states, the rules and the params.
func (e *elaborator) addSystem() {
	hasInit := slices.ContainsFunc(e.parts, func(part *block) bool {
		return part.src.has(func(st *statement) bool { return st.Init })
	})
	system := &model.System{Rules: e.base.Rules}
	if sort := e.base.Sort(reach); sort != nil && !hasInit && !e.base.Loose {
		var faults diag.List
		system, faults = reachSystem(e.base, sort)
		if len(e.base.Rules) > 0 {
			faults = append(faults, diag.Errorf(e.Pos, "%s has both rules and a sort Reach", e.base.Name).
				WithHint("add an init to prove claims about its rules"))
		}
		e.faults = append(e.faults, faults...)
	}
	*e.System = *e.restate.system(system)
	if e.Reach == nil {
		e.Module.Rules = e.Rules
	}
	e.each(e.parts, func(scope *Scope, st *statement) error {
		switch {
		case st.Init:
			return e.addInit(scope, st)
		case st.Param:
			return e.addParam(scope, st)
		}
		return nil
	})
	for _, f := range e.Module.Symbols {
		if f.Fixed && !slices.ContainsFunc(e.Params, func(p model.Param) bool { return p.Constant == f }) {
			e.Constants = append(e.Constants, f)
		}
	}
	e.report(cmp.Or(e.checkSameOperators(e.base), e.checkSameValues(e.System, e.base), e.checkCombinations()))
}

func (e *elaborator) addInit(scope *Scope, st *statement) error {
	if sort := e.base.Sort(reach); sort != nil && len(e.base.Rules) == 0 {
		return diag.Errorf(st.pos(), "%s defines Reach, which gives the initial states", e.base.Name).WithHint("leave out the init")
	}
	state := mixfix.Of(scope.stateKind())
	p, err := scope.parse(st.body, mixfix.Form{state}, mixfix.Form{state, mixfix.Word("if"), mixfix.Cond})
	if err != nil {
		return withForm(err, "init")
	}
	b := scope.newBinder(st.body, p)
	init := model.Init{Term: p.Terms[0], Cond: b.condition(p.Cond()), Pos: st.pos()}
	b.checkNotLocal(init.Term)
	e.Inits = append(e.Inits, init)
	return b.faults()
}

// addParam lets a block's own param replace an included one.
func (e *elaborator) addParam(scope *Scope, st *statement) error {
	param, err := scope.param(st)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(e.Params, func(p model.Param) bool { return p.Constant == param.Constant })
	switch {
	case i < 0:
		e.Params = append(e.Params, param)
	case e.partAt(e.Params[i].Pos) == e.partAt(param.Pos):
		return diag.Errorf(param.Pos, "%s already has a param at %s", param.Constant, near(e.Params[i].Pos, param.Pos))
	default:
		e.Params[i] = param
	}
	return nil
}

// maxCombinations limits the combinations of a block's params, each of which is a system to check.
const maxCombinations = 10_000

func (e *elaborator) checkCombinations() error {
	combinations := 1
	for _, param := range e.Params {
		if combinations *= len(param.Values); combinations > maxCombinations {
			return diag.Errorf(param.Pos, "with this param, the values have more combinations than the limit of %d", maxCombinations).
				WithHint("give some params fewer values, or vary them in separate blocks")
		}
	}
	return nil
}
