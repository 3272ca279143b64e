package settle

import (
	"context"
	"fmt"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/internal/search/obligation"
	"reprove/rewrite/term"
)

// checkSpecification checks what the block's proofs take for granted: sound equations, and a place to start.
func (b *blockCheck) checkSpecification(ctx context.Context, j job) error {
	if b.Module.Loose {
		b.checkStated(ctx, j, b.instances[0])
		return nil
	}
	// The value of a param is an equation like any other.
	for _, in := range b.instances {
		if b.checkEquations(ctx, j, in); j.faults.Err() != nil {
			return nil
		}
	}
	for _, in := range b.instances {
		b.checkTheories(ctx, j, in)
		for _, start := range b.initsUnseen(ctx, in) {
			if in.isUnsatisfiable(ctx, start.Cond) {
				j.faults = append(j.faults, diag.Errorf(start.Pos, "no initial state meets this condition").
					WithHint("with no state to start from, every invariant would hold"))
				continue
			}
			j.faults = append(j.faults, diag.Warningf(start.Pos, "found no initial state that meets this condition"))
			text := fmt.Sprintf("the init at %s has an instance", start.Pos)
			j.hypotheses = append(j.hypotheses, hypothesis{text: text, affects: speaksOfAllRuns})
		}
	}
	return nil
}

// checkEquations checks the obligations of one instance. What the time does not suffice for stays in doubt.
func (b *blockCheck) checkEquations(ctx context.Context, j job, in *instance) {
	ctx, cancel := context.WithTimeout(ctx, b.options.Timeout)
	defer cancel()
	block := *b.Block
	block.System = in.System
	report := obligation.Check(ctx, &block, in.prover)
	j.faults = append(j.faults, report.Errors...)
	for _, d := range report.Doubts {
		j.hypotheses = append(j.hypotheses, b.doubtful(d))
	}
}

func (in *instance) isUnsatisfiable(ctx context.Context, cond term.Condition) bool {
	none := &model.Claim{Kind: model.Equation, Given: cond, Never: true}
	if truth, _, _ := ground.New(in.System).Evidence(none).Truth(ctx, nil, nil); truth == ground.False {
		return true
	}
	prover, err := in.prover()
	return err == nil && prover.Holds(ctx, none)
}

// checkTheories makes it a hypothesis that the module's theories have an instance, unless one is found.
// Axioms that contradict each other would prove anything.
func (b *blockCheck) checkTheories(ctx context.Context, j job, in *instance) {
	axioms := generate.Axioms(b.Module)
	ctx, cancel := context.WithTimeout(ctx, max(b.options.Timeout, DefaultTimeout/4))
	defer cancel()
	if len(axioms) == 0 || in.explorer.HasModel(ctx) {
		return
	}
	var names []string
	for _, axiom := range axioms {
		names = union(names, []string{axiom.Origin})
	}
	theories := strings.Join(names, " and ")
	j.faults = append(j.faults, diag.Warningf(axioms[0].Pos, "found no instance in which the axioms of %s hold",
		theories).
		WithHint("if they contradict each other, every claim holds"))
	j.hypotheses = append(j.hypotheses, hypothesis{text: fmt.Sprintf("the axioms of %s have an instance", theories),
		affects: everyClaim})
}

// initsUnseen returns the inits of which a search finds no instance.
// Where `Reach` defines the system, one with an instance is enough.
func (b *blockCheck) initsUnseen(ctx context.Context, in *instance) []model.Init {
	ctx, cancel := context.WithTimeout(ctx, b.options.Timeout)
	defer cancel()
	var unseen []model.Init
	for i, start := range in.Inits {
		if !in.isPlain(start) {
			if state, _ := in.explorer.Initial(ctx, i); state == nil {
				unseen = append(unseen, start)
				continue
			}
		}
		if in.Reach != nil {
			return nil
		}
	}
	return unseen
}

// isPlain reports whether an init is one state, for which only built-ins have to be evaluated.
func (in *instance) isPlain(start model.Init) bool {
	return start.Cond == nil && !start.Term.Any(func(t *term.Term) bool {
		return t.IsVar() || t.Symbol().Special == "" && in.Module.EquationsOf(t.Symbol()) != nil
	})
}
