package script

import (
	"fmt"
	"slices"

	"reprove/diag"
	"reprove/prover/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// A block is an elaborated block, with what a later one needs to include or refine it.
type block struct {
	*model.Block
	src  *source
	base *term.Module // the module that it names

	parts    []*block              // the blocks that it includes, at any depth, and last itself
	helpers  []*block              // its parts, and the helpers of the blocks that those refine
	declared map[string]*term.Term // the variables that its parts declare
	claims   map[string]*model.Claim
}

// An elaborator gives one block its meaning.
type elaborator struct {
	*block
	*loader

	grammar *mixfix.Grammar
	restate *translator
	scopes  map[*block]*Scope // in which to read the statements of each of helpers
	provers map[*block]*block // of the parts whose claims need no new proof, the block that settles them
	faults  diag.List
}

// elaborate returns nil if the block has an error.
func (l *loader) elaborate(src *source) (*block, diag.List) {
	e := &elaborator{loader: l, scopes: map[*block]*Scope{}, provers: map[*block]*block{}}
	e.block = &block{Block: &model.Block{Name: src.Name.Text, Pos: src.pos, End: src.end}, src: src, claims: map[string]*model.Claim{}}
	for _, pass := range []func(){e.gather, e.buildModule, e.openScopes, e.addHelpers, e.addSystem, e.addClaims} {
		if pass(); e.faults.Err() != nil {
			return nil, e.faults
		}
	}
	if e.plan(); e.faults.Err() != nil {
		return nil, e.faults
	}
	return e.block, e.faults
}

func (e *elaborator) report(err error) { e.faults = append(e.faults, diag.From(err)...) }

// each visits the statements of the given blocks, and reports what visit returns.
func (e *elaborator) each(blocks []*block, visit func(*Scope, *statement) error) {
	for _, b := range blocks {
		for _, st := range b.src.statements {
			err := visit(e.scopes[b], st)
			if err == nil {
				continue
			}
			fault := explain(diag.From(err)[0], st.tokens)
			if b != e.block {
				fault.Msg += fmt.Sprintf(" (read anew for proof %s of %s)", e.Name, e.base.Name)
			}
			e.report(fault)
		}
	}
}

// eachToProve visits the statements of the parts whose claims this block settles.
func (e *elaborator) eachToProve(visit func(*Scope, *statement) error) {
	e.each(slices.DeleteFunc(slices.Clone(e.parts), func(part *block) bool { return e.provers[part] != nil }), visit)
}

// gather finds the module, and the blocks that this one rests on.
func (e *elaborator) gather() {
	var err error
	if e.base, err = e.module(e.src.Module); err != nil {
		e.report(err)
		return
	}
	e.each([]*block{e.block}, func(_ *Scope, st *statement) error {
		if st.Including != nil {
			included, err := e.earlierBlock(*st.Including)
			if err != nil {
				return err
			}
			e.parts, e.helpers = union(e.parts, included.parts), union(e.helpers, included.helpers)
		}
		if name, ok := st.Claim.refinedBlock(); ok {
			refined, err := e.earlierBlock(syntax.Name{Text: name.Text, Pos: name.Pos})
			if err != nil {
				return err
			}
			e.helpers = union(e.helpers, refined.helpers)
		}
		return nil
	})
	e.parts, e.helpers = append(e.parts, e.block), append(e.helpers, e.block)
	for _, prover := range e.parts[:len(e.parts)-1] {
		if e.sameSystem(prover) {
			for _, part := range prover.parts {
				if e.provers[part] == nil {
					e.provers[part] = prover
				}
			}
		}
	}
}

func union(blocks, more []*block) []*block {
	present := map[*block]bool{}
	for _, b := range blocks {
		present[b] = true
	}
	return append(blocks, slices.DeleteFunc(slices.Clone(more), func(b *block) bool { return present[b] })...)
}

// sameSystem reports whether what holds for an included block holds for this one.
// A further init or param makes another system, even of the same module.
func (e *elaborator) sameSystem(included *block) bool {
	if included.base != e.base {
		return false
	}
	further := union(slices.Clone(included.parts), e.parts)[len(included.parts):]
	return !slices.ContainsFunc(further, func(part *block) bool {
		return part.src.has(func(st *statement) bool { return st.Init != nil || st.Param != nil })
	})
}

func (src *source) has(test func(*statement) bool) bool {
	return slices.ContainsFunc(src.statements, test)
}

// openScopes works out the variables of this block, and restates those of the others.
func (e *elaborator) openScopes() {
	e.grammar, e.restate = mixfix.New(e.Module.Signature), &translator{to: e.Module}
	own := e.restate.vars(e.base.Vars)
	var inherited, declared []map[string]*term.Term
	for _, other := range e.helpers[:len(e.helpers)-1] {
		vars := e.restate.vars(other.Vars)
		e.scopes[other] = &Scope{e.Block, e.grammar, overlay(own, vars)}
		if slices.Contains(e.parts, other) {
			inherited, declared = append(inherited, vars), append(declared, e.restate.vars(other.declared))
		}
	}
	e.declared = overlay(declared...)
	e.each([]*block{e.block}, func(_ *Scope, st *statement) error {
		if st.decl == nil || st.decl.Vars == nil {
			return nil
		}
		return e.declareVars(st.decl.Vars)
	})
	e.Vars = overlay(overlay(inherited...), own, e.declared)
	e.scopes[e.block] = &Scope{e.Block, e.grammar, e.Vars}
}

// addSystem sets the initial states, the rules and the params.
func (e *elaborator) addSystem() {
	hasInit := slices.ContainsFunc(e.parts, func(part *block) bool {
		return part.src.has(func(st *statement) bool { return st.Init != nil })
	})
	system := &model.System{Rules: e.base.Rules}
	if sort := e.base.Sort(reach); sort != nil && !hasInit {
		var faults diag.List
		if system, faults = reachSystem(e.base, sort); len(e.base.Rules) > 0 {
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
		case st.Init != nil:
			return e.addInit(scope, st)
		case st.Param != nil:
			return e.addParam(scope, st)
		}
		return nil
	})
	e.report(e.checkSameValues(e.System, e.base))
}

func (e *elaborator) addInit(scope *Scope, st *statement) error {
	if sort := e.base.Sort(reach); sort != nil && len(e.base.Rules) == 0 {
		return diag.Errorf(st.pos(), "%s defines Reach, which gives the initial states", e.base.Name).WithHint("leave out the init")
	}
	state := mixfix.Of(scope.stateKind())
	p, err := scope.parse(st.Init.Tokens, mixfix.Form{state}, mixfix.Form{state, mixfix.Word("if"), mixfix.Cond})
	if err != nil {
		return withForm(err, "init")
	}
	e.Inits = append(e.Inits, model.Init{Term: p.Terms[0], Cond: p.Cond(), Pos: st.pos()})
	return nil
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

// partAt returns the one of helpers whose text holds pos, or nil.
func (e *elaborator) partAt(pos diag.Pos) *block {
	notAfter := func(a, b diag.Pos) bool { return a.Line < b.Line || a.Line == b.Line && a.Column <= b.Column }
	for _, b := range e.helpers {
		if b.Pos.File == pos.File && notAfter(b.Pos, pos) && notAfter(pos, b.End) {
			return b
		}
	}
	return nil
}

// near names a place briefly, for a message about another.
func near(pos, from diag.Pos) string {
	if pos.File == from.File {
		return fmt.Sprintf("line %d", pos.Line)
	}
	return pos.String()
}

func (e *elaborator) addClaims() {
	for _, part := range e.parts {
		prover := e.provers[part]
		e.each([]*block{part}, func(scope *Scope, st *statement) error {
			if st.Claim == nil {
				return nil
			}
			name := st.Claim.Name
			if first := e.claims[name.Text]; first != nil {
				return diag.Errorf(name.Pos, "there is already a claim named %s, at %s", name.Text, near(first.Pos, name.Pos))
			}
			if prover == nil {
				return e.addClaim(scope, st)
			}
			original := prover.claims[name.Text]
			e.claims[name.Text] = e.restate.claim(original)
			e.Imported = append(e.Imported, model.Import{Claim: e.claims[name.Text], From: prover.Block, Original: original})
			return nil
		})
	}
	if lost := e.restate.lost; lost != nil {
		e.report(diag.Errorf(e.Pos, "proof %s rests on the term %s, which has no meaning beside %s", e.Name, lost, e.base.Name))
	}
	if slices.ContainsFunc(e.Claims, func(c *model.Claim) bool { return c.Chance != nil }) {
		e.addWeights()
	}
}

func (e *elaborator) addClaim(scope *Scope, st *statement) error {
	var target *model.System
	if name, ok := st.Claim.refinedBlock(); ok {
		refined := e.blocks[name.Text]
		if len(refined.Inits) == 0 {
			return diag.Errorf(name.Pos, "proof %s has no init, so nothing can refine it", name.Text)
		}
		target = e.restate.system(refined.System)
		if err := e.checkSameValues(target, refined.base); err != nil {
			return err
		}
	}
	c, err := scope.claim(st, target)
	if err != nil {
		return err
	}
	e.Claims, e.claims[c.Name] = append(e.Claims, c), c
	if warning := scope.missingRest(c); warning != nil {
		e.report(warning)
	}
	return nil
}

func (e *elaborator) addWeights() {
	e.Weights = map[*term.Statement]*term.Term{}
	scope := &Scope{block: e.Block, grammar: e.grammar}
	for _, rule := range e.Rules {
		weight, err := scope.weight(rule)
		if e.report(err); weight != nil {
			e.Weights[rule] = weight
		}
	}
}

func (e *elaborator) declareVars(decl *syntax.Vars) error {
	names := decl.Type.Kind
	if names == nil {
		names = []syntax.SortName{decl.Type.Sort}
	}
	var sort *term.Sort
	for _, name := range names {
		if sort = e.Module.Sort(name.Text); sort == nil {
			return diag.Errorf(name.Pos, "no sort %s in %s", name.Text, e.base.Name).Suggest(name.Text, e.Module.SortNames())
		}
		if sort.Kind != e.Module.Sort(names[0].Text).Kind {
			return diag.Errorf(name.Pos, "%s and %s are of different kinds", names[0].Text, name.Text)
		}
	}
	if decl.Type.Kind != nil {
		sort = sort.Kind.Top()
	}
	for _, name := range decl.Names {
		e.declared[name.Text] = term.Var(name.Text, sort)
	}
	return nil
}
