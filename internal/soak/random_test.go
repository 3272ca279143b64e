package soak

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"reprove/checker"
	"reprove/internal/check/certificate"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/infer"
	"reprove/internal/search/prove"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random specification")
	specs     = flag.Uint64("specs", 200, "how many random specifications to try")
	workers   = flag.Int("workers", 2, "how many of them to try at once")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(1000) // the heap is tiny, so collecting it would take half the time
	m.Run()
}

// patience is the time for one specification. Most need a hundredth of it.
const patience = time.Second

// A tally counts what a test has met.
type tally struct {
	sync.Mutex
	counts map[string]int
}

func (t *tally) add(parts ...string) {
	t.Lock()
	defer t.Unlock()
	t.counts[strings.Join(parts, ": ")]++
}

func (t *tally) String() (text string) {
	for _, key := range slices.Sorted(maps.Keys(t.counts)) {
		text += fmt.Sprintf("\n%8d %s", t.counts[key], key)
	}
	return text
}

// A trial is the work on one block.
type trial struct {
	*testing.T
	*tally
	*model.Block
	ctx    context.Context
	theory *theorem.Theory
	prover *prove.Prover
	proofs []*prove.Theorem
	search *search
	broken map[string]bool // the claims that Maude has found false
	label  string          // says how to get the block again
}

// eachSpecification runs a test on some random specifications, and returns what it has counted.
func eachSpecification(t *testing.T, count uint64, test func(r *trial, spec specification, seed uint64)) map[string]int {
	counted := &tally{counts: map[string]int{}}
	var running sync.WaitGroup
	for worker := range uint64(*workers) {
		running.Go(func() {
			for seed := *firstSeed + worker; seed < *firstSeed+count; seed += uint64(*workers) {
				spec := newSpecification(seed)
				r := &trial{T: t, tally: counted, label: fmt.Sprintf("seed %d:\n%s", seed, spec.source)}
				r.add("specifications")
				test(r, spec, seed)
			}
		})
	}
	running.Wait()
	t.Log(counted)
	return counted.counts
}

// run searches some states and then does the work, within a time limit.
func (r *trial) run(states int, limit time.Duration, work func()) {
	ctx, cancel := context.WithTimeout(r.Context(), limit)
	defer cancel()
	watchdog := time.AfterFunc(limit+2*time.Minute, func() {
		debug.SetTraceback("all")
		panic("the time limit is ignored on " + r.label)
	})
	defer watchdog.Stop()
	defer func() {
		if fault := recover(); fault != nil {
			r.Errorf("%v\n%s\n%s", fault, debug.Stack(), r.label)
		}
	}()
	r.theory = theorem.New(r.Block, r.System)
	logic, err := r.theory.Logic()
	if err != nil {
		r.add("not supported")
		return
	}
	if r.search, err = newSearch(ctx, r.Block, states); err == nil {
		r.ctx, r.prover = ctx, prove.New(logic)
		work()
	}
	if ctx.Err() != nil {
		r.add("cut short by the time limit")
	}
}

// judge compares what became of a claim with the search. A proof that names a hypothesis promises nothing.
func (r *trial) judge(method string, claim *model.Claim, proof *prove.Theorem) {
	violated, outcome := r.broken[claim.Name] || r.search.violates(r.ctx, claim), "neither"
	switch {
	case proof != nil && r.isConditional(proof):
		outcome = "assumed"
	case proof != nil && violated:
		r.Errorf("%s is proved by %s, but is false\n%s", claim.Name, method, r.label)
	case proof != nil:
		outcome, r.proofs = "proved", append(r.proofs, proof)
	case violated:
		outcome = "false"
	}
	r.add(method, outcome)
}

func (r *trial) isConditional(proof *prove.Theorem) bool {
	t, err := r.theory.Derived(proof.Claim, proof.Fact, nil)
	if err != nil {
		r.Errorf("%s: %v\n%s", proof.Claim.Name, err, r.label)
	}
	return err != nil || t.Hypotheses() != nil
}

// prove returns the claims of a task that stay open.
func (r *trial) prove(method string, task prove.Task) (open []*model.Claim) {
	task.Lemmas = r.proofs
	for i, outcome := range r.prover.Prove(r.ctx, task) {
		if r.judge(method, task.Claims[i], outcome.Theorem); outcome.Theorem == nil {
			open = append(open, task.Claims[i])
		}
	}
	return open
}

func (r *trial) infer(claim *model.Claim) {
	found, _ := infer.Prove(r.ctx, infer.Task{Prover: r.prover, Explorer: r.search.explorer, Block: r.Block,
		Claim: claim, Lemmas: r.proofs, Brief: true})
	r.judge("auto", claim, found.Theorem)
}

// replays checks that the proofs pass through JSON and the checker.
func (r *trial) replays() {
	var claims []int
	var facts []*checker.Fact
	for _, proof := range r.proofs {
		claims, facts = append(claims, r.prover.Claims[proof.Claim]), append(facts, proof.Fact)
	}
	text, _ := json.Marshal(certificate.Record("CLAIMS", r.prover.Theory, claims, facts))
	stored, err := checker.ReadDerivation(text)
	if err == nil {
		_, err = r.theory.Replay(stored, nil)
	}
	if err != nil {
		r.Errorf("the proofs do not replay: %v\n%s", err, r.label)
	}
}

// TestRandomClaims gives the prover random claims, with no search before them that could hide a false proof.
func TestRandomClaims(t *testing.T) {
	needMaude(t)
	counts := eachSpecification(t, *specs, func(r *trial, spec specification, seed uint64) {
		blocks, faults := script.Load("random.proof", spec.read)
		if faults.Err() != nil {
			if r.add("refused"); spec.slip == "" {
				t.Errorf("%v\n%s", faults.Err(), r.label)
			}
			return
		}
		r.Block, r.broken = blocks[0], r.askMaude(spec)
		r.run(60, patience, func() { r.proveRandomClaims(seed%8 == 0) })
	})
	for _, method := range []string{"simplify", "induction on", "induction"} {
		if proved, wrong := counts[method+": proved"], counts[method+": false"]; *specs >= 100 && min(proved, wrong)*10 < proved+wrong {
			t.Errorf("%s met %d true claims and %d false ones, which tests little", method, proved, wrong)
		}
	}
}

func (r *trial) proveRandomClaims(inferring bool) {
	r.prove("simplify", prove.Task{Claims: r.Claims[invariants:][:1], Method: model.Simplify})
	r.prove("induction on", prove.Task{Claims: r.Claims[invariants:][1:], Method: model.Auto})
	if len(r.search.sample.States) == 0 {
		r.add("specifications with no initial state, whose invariants are left out")
	} else if open := r.prove("induction", prove.Task{Claims: r.Claims[:invariants], Method: model.Induction}); len(open) > 0 && inferring {
		r.infer(open[0])
	}
	r.replays()
}

func (spec specification) read(string) ([]byte, error) { return []byte(spec.source), nil }
