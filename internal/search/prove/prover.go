// Package prove finds proofs of claims, and has the checker confirm each step.
//
// It is not trusted: a Theorem holds a fact of the checker, and says nothing that the fact does not.
package prove

import (
	"context"
	"sync"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/search/budget"
	"reprove/internal/search/simplify"
	"reprove/internal/search/solve"
)

type (
	term = checker.Term
	fact = checker.Fact
)

// A Prover works on one theory, and remembers what it has shown of its functions and systems. Goroutines may share it.
type Prover struct {
	*flat.Theory
	// Solver says whether a query of nonlinear arithmetic is unsatisfiable. It may be nil.
	Solver func(ctx context.Context, query string) bool

	own    int     // the system that its invariants are about
	stated []*fact // the equations of a CafeOBJ module that are no definitions, and that proofs may use

	definitions library
	transitions memo[transitionKey, *transition]
	normals     memo[normalKey, *normalForm]
	typings     memo[stateKey, []*fact]
	shapes      memo[*model.System, []*Theorem]
}

// New returns a prover for a theory.
func New(th *flat.Theory) *Prover { return &Prover{Theory: th} }

// A memo works out the value of each key once. Work that is stopped is done again by the next who asks.
type memo[K comparable, V any] struct{ entries sync.Map }

type memoEntry[V any] struct {
	sync.Mutex
	done  bool
	value V
}

func (m *memo[K, V]) get(key K, work func() V) V {
	stored, known := m.entries.Load(key)
	if !known {
		stored, _ = m.entries.LoadOrStore(key, &memoEntry[V]{})
	}
	e := stored.(*memoEntry[V])
	e.Lock()
	defer e.Unlock()
	if !e.done {
		e.value = work()
		e.done = true
	}
	return e.value
}

// A worker has a table of its own, and serves one goroutine. What it finds depends on nothing that other workers did.
type worker struct {
	*solve.Workspace
	prover *Prover
}

func (p *Prover) newWorker(ctx context.Context) *worker { return p.newWorkerWith(ctx, p) }

func (p *Prover) newWorkerWith(ctx context.Context, library simplify.Library) *worker {
	w := &worker{solve.NewWorkspace(simplify.New(p.Theory.Theory, library, budget.New(ctx))), p}
	if p.Solver != nil {
		answers := map[string]bool{}
		w.Solver = func(query string) bool {
			if _, asked := answers[query]; !asked {
				answers[query] = p.Solver(w.Context(), query)
			}
			return answers[query]
		}
	}
	return w
}

// The numbers of a worker's own variables. Those of statements are below them.
const (
	beforeVar = 1<<18 + iota
	sampleVar
	_
	parameterVar
)

// parameters returns variables of some types, which no statement mentions.
func (w *worker) parameters(types ...checker.Type) []*term {
	vars := make([]*term, len(types))
	for i, typ := range types {
		vars[i] = w.Var(parameterVar+i, typ)
	}
	return vars
}
