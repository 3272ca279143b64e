package settle

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/explore"
	"reprove/internal/search/infer"
)

// A sideProver proves claims that the user did not state, from the theorems of a block.
type sideProver struct {
	*blockCheck
	job     job
	scope   *script.Scope
	known   map[string]bool // by statement
	refuted map[*model.Claim]*explore.Counterexample
	misses  int
}

func (b *blockCheck) newSideProver(j job) *sideProver {
	return &sideProver{blockCheck: b, job: j, known: map[string]bool{},
		refuted: map[*model.Claim]*explore.Counterexample{}}
}

// maxMisses ends the attempts in a block where they keep coming to nothing. Each costs a search for lemmas.
const maxMisses = 24

// proves reports whether a claim is proved in every instance. The search for lemmas gets that share of the time left.
func (p *sideProver) proves(ctx context.Context, claim *model.Claim, share float64) bool {
	if p.scope == nil {
		p.scope = script.NewScope(p.Block)
	}
	statement := p.scope.Statement(claim)
	if proved, known := p.known[statement]; known || p.misses == maxMisses {
		return proved
	}
	p.known[statement] = !slices.ContainsFunc(p.instances, func(in *instance) bool {
		return !p.provesIn(ctx, in, claim, share)
	})
	if !p.known[statement] {
		p.misses++
	}
	return p.known[statement]
}

func (p *sideProver) provesIn(ctx context.Context, in *instance, claim *model.Claim, share float64) bool {
	group := &model.Group{Claims: []*model.Claim{claim}, Lemmas: p.AllClaims()}
	a := p.newAttempt(p.job, in, group).aside(claim, model.Auto)
	a.lemmas = slices.DeleteFunc(a.lemmas, restsOnTrust)
	if a.applyMethod(ctx, group.Claims, a.knownLemmas(group.Claims)) == nil {
		return a.results[claim].Status == Proved
	}
	// A claim that a long run refutes, or that is merely hard, must not hold up the others.
	ctx, cancel := shareOf(ctx, share)
	defer cancel()
	f := in.visitFew(ctx, claim)
	if !f.settles() {
		hunt := in.explorer.NewHunt(claim)
		hunt.AsFound = true
		f.counterexample, _ = hunt.Run(ctx, 3*explore.Quick)
	}
	p.refuted[claim] = f.counterexample
	if _, unsupported := in.prover(); f.settles() || unsupported != nil || claim.Kind != model.Safety {
		return f.proof != nil
	}
	task := a.inferenceTask(claim)
	task.Brief = true
	found, _ := infer.Prove(ctx, task) // out of time, it has no theorem
	return found.Theorem != nil && a.acceptProof(ctx, found.Theorem) && a.results[claim].Status == Proved
}

// refutations returns how many claims a run has broken.
func (p *sideProver) refutations() (n int) {
	for _, found := range p.refuted {
		if found != nil {
			n++
		}
	}
	return n
}
