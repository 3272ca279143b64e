package script

import (
	"cmp"
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
)

// A block is an elaborated block, with what a later one needs to include or refine it.
type block struct {
	*model.Block
	src  *source
	base *term.Module // the module that it names

	parts    []*block              // the blocks that it includes, at any depth, and last itself
	helpers  []*block              // its parts, and the helpers of the blocks that those refine
	proves   []*block              // the parts whose claims it settles itself
	setups   int                   // how many of its parts have an init or a param
	declared map[string]*term.Term // the variables that its parts declare
	claims   map[string]*model.Claim
}

// An elaborator gives one block its meaning.
type elaborator struct {
	*block
	*loader

	grammar  *mixfix.Grammar
	restate  *translator
	scopes   map[*block]*Scope           // in which to read the statements of each of helpers
	provers  map[*block]*block           // of the parts whose claims need no new proof, the block that settles them
	fairness map[*block][]model.Fairness // of each part, as far as it has been read
	faults   diag.List
	errors   int // in statements
}

// maxErrors ends the reading of a block, since the search for a hint is not cheap.
const maxErrors = 20

// elaborate returns nil if the block has an error.
func (l *loader) elaborate(src *source) (*block, diag.List) {
	e := &elaborator{loader: l, scopes: map[*block]*Scope{}, provers: map[*block]*block{},
		fairness: map[*block][]model.Fairness{}}
	e.block = &block{Block: &model.Block{Name: src.Name.Text, Pos: src.pos, End: src.end}, src: src,
		claims: map[string]*model.Claim{}}
	for _, pass := range []func(){e.gather, e.checkLooseStatements, e.buildModule, e.openScopes, e.addHelpers,
		e.addDefinitions, e.addSystem, e.addClaims, e.retireReach, e.plan, e.checkFixedNotMatched} {
		pass()
		if e.faults.Err() != nil {
			return nil, e.faults
		}
	}
	return e.block, e.faults
}

func (e *elaborator) report(err error) { e.faults = append(e.faults, diag.From(err)...) }

// each visits the statements of the given blocks, and reports what visit returns.
func (e *elaborator) each(blocks []*block, visit func(*Scope, *statement) error) {
	for _, b := range blocks {
		for _, st := range b.src.statements {
			if e.errors >= maxErrors {
				return
			}
			err := visit(e.scopes[b], st)
			if err == nil {
				continue
			}
			if diag.From(err).Err() == nil {
				e.report(err) // only warnings
				continue
			}
			fault := explain(diag.From(err)[0], st.tokens)
			if b != e.block {
				fault.Msg += fmt.Sprintf(" (read anew for proof %s of %s)", e.Name, e.base.Name)
			}
			e.errors++
			e.report(fault)
		}
	}
}

// gather finds the module, and the blocks that this one rests on.
func (e *elaborator) gather() {
	var err error
	e.base, err = e.module(e.src.Module)
	if err != nil {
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
			refined, err := e.earlierBlock(name)
			if err != nil {
				return err
			}
			e.helpers = union(e.helpers, refined.helpers)
		}
		return nil
	})
	e.parts = append(e.parts, e.block)
	e.helpers = append(e.helpers, e.block)
	e.findProvers()
}

// findProvers looks for included blocks of the same system, whose results hold here as they are.
// A further init or param makes another system, even of the same module.
func (e *elaborator) findProvers() {
	for _, part := range e.parts {
		if part.src.has(func(st *statement) bool { return st.Init || st.Param }) {
			e.setups++
		}
	}
	for _, included := range e.parts[:len(e.parts)-1] {
		if included.base == e.base && included.setups == e.setups {
			for _, part := range included.proves {
				e.provers[part] = cmp.Or(e.provers[part], included)
			}
		}
	}
	e.proves = slices.DeleteFunc(slices.Clone(e.parts), func(part *block) bool { return e.provers[part] != nil })
}

func union(blocks, more []*block) []*block {
	present := map[*block]bool{}
	for _, b := range blocks {
		present[b] = true
	}
	return append(blocks, slices.DeleteFunc(slices.Clone(more), func(b *block) bool { return present[b] })...)
}

func (src *source) has(test func(*statement) bool) bool {
	return slices.ContainsFunc(src.statements, test)
}

// partAt returns the one of helpers whose text holds pos, or nil.
func (e *elaborator) partAt(pos diag.Pos) *block {
	for _, b := range e.helpers {
		if b.Holds(pos) {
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
				return e.addFairness(part, st)
			}
			name := st.Claim.Name
			if first := e.claims[name.Text]; first != nil {
				return diag.Errorf(name.Pos, "there is already a claim named %s, at %s", name.Text,
					near(first.Pos, name.Pos))
			}
			if prover == nil {
				return e.addClaim(scope, st, e.fairness[part])
			}
			original := prover.claims[name.Text]
			e.claims[name.Text] = e.restate.claim(original)
			e.Imported = append(e.Imported,
				model.Import{Claim: e.claims[name.Text], From: prover.Block, Original: original})
			return nil
		})
	}
	if lost := e.restate.lost; lost != nil {
		e.report(diag.Errorf(e.Pos, "proof %s rests on the term %s, which has no meaning beside %s", e.Name, lost,
			e.base.Name))
	}
	if slices.ContainsFunc(e.Claims, func(c *model.Claim) bool { return c.Chance != nil }) {
		e.addWeights()
	}
}

func (e *elaborator) addClaim(scope *Scope, st *statement, fairness []model.Fairness) error {
	var target *model.System
	if name, ok := st.Claim.refinedBlock(); ok {
		refined := e.blocks[name.Text]
		if len(refined.Inits) == 0 {
			return diag.Errorf(name.Pos, "proof %s has no init, so nothing can refine it", name.Text)
		}
		if refined.Params != nil {
			return diag.Errorf(name.Pos, "proof %s has a param, so it is no single system to refine", name.Text).
				WithHint("give the constant its value by an equation")
		}
		if refined.Constants != nil {
			return diag.Errorf(name.Pos, "proof %s has the fixed constant %s, so it is no single system to refine",
				name.Text, refined.Constants[0]).
				WithHint("refine a block that has only its init")
		}
		target = e.restate.system(refined.System)
		if err := cmp.Or(e.checkUnchanged(refined.base), e.checkImports(refined.base),
			e.checkSameOperators(refined.base), e.checkSameValues(target, refined.base)); err != nil {
			return err
		}
	}
	c, err := scope.claim(st, target)
	if c == nil {
		return err
	}
	if c.Kind.IsLiveness() {
		c.Fairness = slices.Clip(fairness)
	}
	e.Claims = append(e.Claims, c)
	e.claims[c.Name] = c
	if warning := scope.missingRest(c); warning != nil {
		e.report(warning)
	}
	return err
}

func (e *elaborator) addWeights() {
	e.Weights = map[*term.Statement]*term.Term{}
	scope := &Scope{block: e.Block, grammar: e.grammar}
	for _, rule := range e.Rules {
		weight, err := scope.weight(rule)
		e.report(err)
		if weight != nil {
			e.Weights[rule] = weight
		}
	}
}
