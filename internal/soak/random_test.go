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

	"golang.org/x/sync/errgroup"

	"reprove/internal/check/kernel"
	"reprove/internal/check/replay"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/obligation"
	"reprove/internal/search/tactic"
	"reprove/smt"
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
	solver *smt.Solver
	search *search
	label  string // says how to get the block again
}

// eachRandomBlock runs a test on each random specification, and returns what it has counted.
func eachRandomBlock(t *testing.T, test func(*trial, uint64)) map[string]int {
	counted := &tally{counts: map[string]int{}}
	var group errgroup.Group
	for worker := range uint64(*workers) {
		group.Go(func() error {
			solver := smt.New("z3")
			defer solver.Close()
			for seed := *firstSeed + worker; seed < *firstSeed+*specs; seed += uint64(*workers) {
				source := specification(seed)
				blocks, faults := script.Load("random.proof", func(string) ([]byte, error) { return []byte(source), nil })
				if faults.Err() != nil {
					t.Errorf("seed %d: %v\n%s", seed, faults.Err(), source)
					continue
				}
				r := &trial{T: t, tally: counted, Block: blocks[0], solver: solver, label: fmt.Sprintf("seed %d:\n%s", seed, source)}
				r.add("specifications")
				r.run(60, patience, func() { test(r, seed) })
			}
			return nil
		})
	}
	_ = group.Wait() // the workers report through t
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
	var err error
	if r.search, err = newSearch(ctx, r.Block, states); err == nil {
		r.ctx = ctx
		work()
	}
	if ctx.Err() != nil {
		r.add("cut short by the time limit")
	}
}

// wrong fails the test, unless the specification breaks what proofs take for granted, and is told so.
func (r *trial) wrong(format string, args ...any) {
	report := obligation.Check(r.Context(), r.Block, nil, func() {})
	doubted := slices.ContainsFunc(report.Assumptions, func(a string) bool { return !strings.HasPrefix(a, "sort-decreasingness") })
	if report.Errors.Err() != nil || doubted {
		r.add("disagreements on equations that are reported as faulty or doubtful")
		return
	}
	r.Errorf("%s\n%s", fmt.Sprintf(format, args...), r.label)
}

// judge compares what became of a claim with the search.
func (r *trial) judge(method string, claim *model.Claim, theorem *kernel.Theorem) {
	switch violated := r.search.violates(r.ctx, claim); {
	case theorem != nil && violated:
		r.wrong("%s is proved by %s, but is false", claim.Name, method)
	case theorem != nil:
		r.add(method, "proved")
	case violated:
		r.add(method, "false")
	default:
		r.add(method, "neither")
	}
}

// replays checks that the proofs pass through JSON and a new kernel.
func (r *trial) replays(theorems []*kernel.Theorem) {
	text, err := json.Marshal(replay.Record(theorems...))
	var proof replay.Proof
	if err == nil {
		err = json.Unmarshal(text, &proof)
	}
	var claims []*model.Claim
	for _, theorem := range theorems {
		claims = append(claims, theorem.Claim())
	}
	if err == nil {
		_, err = proof.Check(r.Context(), kernel.New(r.Block, r.System), r.solver, claims, nil)
	}
	if err != nil {
		r.Errorf("the proofs do not replay: %v\n%s", err, r.label)
	}
}

// TestRandomClaims gives the tactics random claims, with no search before them that could hide a false proof.
func TestRandomClaims(t *testing.T) {
	counts := eachRandomBlock(t, func(r *trial, seed uint64) {
		prover := tactic.New(kernel.New(r.Block, r.System))
		var theorems []*kernel.Theorem
		prove := func(method string, task tactic.Task) (open []*model.Claim) {
			task.Lemmas = theorems
			outcomes, err := prover.Prove(r.ctx, r.solver, task)
			if err != nil {
				r.Error(err)
			}
			for i, outcome := range outcomes {
				if r.judge(method, task.Claims[i], outcome.Theorem); outcome.Theorem != nil {
					theorems = append(theorems, outcome.Theorem)
				} else {
					open = append(open, task.Claims[i])
				}
			}
			return open
		}
		invariants, equations := r.Claims[:4], r.Claims[4:]
		prove("simplify", tactic.Task{Claims: equations[:1], Method: model.Simplify})
		prove("induction on", tactic.Task{Claims: equations[1:], Method: model.Auto})
		if len(r.search.sample.States) == 0 {
			r.add("specifications with no initial state, whose invariants are left out")
			invariants = nil
		}
		open := prove("induction", tactic.Task{Claims: invariants, Method: model.Induction})
		if len(open) > 0 && seed%8 == 0 {
			theorem := r.infer(prover, open[0], theorems)
			if r.judge("auto", open[0], theorem); theorem != nil {
				theorems = append(theorems, theorem)
			}
		}
		r.replays(theorems)
	})
	for _, method := range []string{"simplify", "induction on", "induction"} {
		if proved, wrong := counts[method+": proved"], counts[method+": false"]; *specs >= 100 && min(proved, wrong)*10 < proved+wrong {
			t.Errorf("%s met %d true claims and %d false ones, which tests little", method, proved, wrong)
		}
	}
}
