package peregrine

import (
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
)

// Block returns p as a proof block with the one claim computes. Its module has a constant for
// each state and a rule for each transition, so that runs are shown and replayed like any other.
func (p *Protocol) Block() *model.Block {
	sig, _ := term.NewSignature([]string{"Pop"}, nil) // with no subsorts, there is no cycle of them
	pop := sig.Sort("Pop")
	protocol := &model.Protocol{Problem: p.Problem()}
	for _, state := range p.Places {
		protocol.Agents = append(protocol.Agents, term.App(sig.Declare(state, term.Decl{Result: pop, Ctor: true}, term.Attributes{})))
	}
	join := term.Decl{Args: []*term.Sort{pop, pop}, Result: pop, Ctor: true}
	prec, gather := mixfix.Defaults("__", []term.Decl{join}, true, -1)
	protocol.Join = sig.Declare("__", join, term.Attributes{Assoc: true, Comm: true, Prec: prec, Gather: gather})

	module := &term.Module{Name: p.Title, Pos: p.Pos, Signature: sig}
	for _, t := range p.Transitions {
		rule := &term.Statement{Left: protocol.State(t.Pre), Right: protocol.State(t.Post), Label: t.Name, Pos: p.Pos}
		module.Rules = append(module.Rules, rule)
	}
	claim := &model.Claim{Name: "computes", Kind: model.Stabilizes, Pos: p.Pos, End: p.Pos, Text: p.statement, Protocol: protocol}
	return &model.Block{
		Name: p.Title, Pos: p.Pos, End: p.Pos, System: &model.System{Module: module, Rules: module.Rules},
		Claims: []*model.Claim{claim}, Plan: []*model.Group{{Claims: []*model.Claim{claim}}},
	}
}
