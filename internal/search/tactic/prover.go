// Package tactic searches for proofs: it chooses the steps that the kernel takes.
//
// Nothing here is trusted. Every step loses no information, so the search never backtracks: it
// splits a goal until each case is refuted, or until one is left that it can do nothing with.
// That case is the counterexample to induction. Budgets count steps, so results repeat exactly.
package tactic

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"reprove/internal/check/kernel"
	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A Prover proves claims about one theory, and keeps what it learns about the theory's functions.
// Goroutines may share it.
type Prover struct {
	theory *kernel.Theory
	module *term.Module
	ready  once

	functions []function // by Symbol.Index
	recursive func() map[*term.Sort]bool
	lemmas    sync.Map // from *kernel.Theorem to *source
	laws      sync.Map // from lawPath to *source, which is nil where there is no such law
}

// A function is what the prover has found out about an operator with equations.
type function struct {
	examined once
	mutual   atomic.Bool // it may call another operator that may call it
}

// A once does its work once, or again if the time ran out in the middle of it.
type once struct {
	sync.Mutex
	done bool
}

func (o *once) do(ctx context.Context, work func()) {
	o.Lock()
	defer o.Unlock()
	if !o.done {
		work()
		o.done = ctx.Err() == nil
	}
}

// New returns a prover for a theory.
func New(theory *kernel.Theory) *Prover {
	m := theory.System().Module
	return &Prover{theory: theory, module: m, functions: make([]function, len(m.Symbols)),
		recursive: sync.OnceValue(func() map[*term.Sort]bool { return recursiveSorts(m) })}
}

// Theory returns the theory that p proves things about.
func (p *Prover) Theory() *kernel.Theory { return p.theory }

// examine proves that the functions which the terms may call are total, where it can.
// It runs without a solver, so what it finds is the same for every claim.
func (p *Prover) examine(ctx context.Context, terms ...*term.Term) {
	for _, group := range logic.Calls(p.module, terms...) {
		slices.SortFunc(group, func(f, g *term.Symbol) int { return f.Index - g.Index })
		p.functions[group[0].Index].examined.do(ctx, func() {
			for _, f := range group {
				p.functions[f.Index].mutual.Store(len(group) > 1)
			}
			p.theory.ProveTotal(group, func(g *kernel.Goal) *kernel.Refutation {
				return (&search{Prover: p, ctx: ctx, budget: totalityBudget, lawless: true}).run(g)
			})
		})
	}
}

// isRecursive reports whether f's equations may call f.
func (p *Prover) isRecursive(f *term.Symbol) bool {
	return f.Index < len(p.functions) && (p.functions[f.Index].mutual.Load() ||
		slices.ContainsFunc(p.module.EquationsOf(f), func(eq *term.Statement) bool {
			return eq.Right.Any(func(t *term.Term) bool { return t.Symbol() == f })
		}))
}

// goesDeep reports whether a rule applies under constructors that nest without end, where the kernel lets anything change.
func (p *Prover) goesDeep(rule *term.Statement) bool {
	return p.recursive()[rule.Left.Sort()] && !rule.Left.IsVar() && !rule.Left.Symbol().Assoc &&
		slices.ContainsFunc(p.theory.Transitions(), func(t symbolic.Transition) bool { return t.Rule == rule && t.Approximate })
}

// recursiveSorts returns the sorts whose values can have parts of the same sort.
func recursiveSorts(m *term.Module) map[*term.Sort]bool {
	parts := map[*term.Sort][]*term.Sort{}
	for _, f := range m.Symbols {
		for _, d := range f.Decls {
			for _, sort := range f.Range.Sorts {
				if m.IsConstructor(f) && d.Result.Leq(sort) {
					parts[sort] = append(parts[sort], d.Args...)
				}
			}
		}
	}
	recursive := map[*term.Sort]bool{}
	for sort := range parts {
		seen := map[*term.Sort]bool{}
		for queue := slices.Clone(parts[sort]); len(queue) > 0 && !recursive[sort]; queue = queue[1:] {
			if part := queue[0]; !seen[part] {
				seen[part], recursive[sort], queue = true, sort.Leq(part), append(queue, parts[part]...)
			}
		}
	}
	return recursive
}
