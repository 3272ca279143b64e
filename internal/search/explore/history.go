package explore

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// In an observational specification a state is a history: the calls that led to it, known only through its
// observers. It is searched as a system whose rules each apply a constructor, and whose facts are the observations.

// observers returns the functions that take one term of a kind to another kind.
func observers(m *term.Module, kind *term.Kind) []*term.Symbol {
	return slices.DeleteFunc(slices.Clone(m.Symbols), func(op *term.Symbol) bool {
		return op.Special != "" || !op.IsFree() || op.Range == kind || placesIn(op, kind) != 1 ||
			len(m.EquationsOf(op)) == 0 || m.Loose && isAbbreviation(m, op)
	})
}

func placesIn(op *term.Symbol, kind *term.Kind) (n int) {
	for _, k := range op.Domain {
		if k == kind {
			n++
		}
	}
	return n
}

// historyOf returns a variable for the state if each rule only wraps it in a call, and it has observers.
// Otherwise it is nil.
func historyOf(w *ground.World) *term.Term {
	if len(w.Rules) == 0 || slices.ContainsFunc(w.Rules, func(rule *term.Statement) bool {
		return !rule.Left.IsVar() || term.Index(rule.Right.Args(), rule.Left) < 0 || !w.Builds(rule.Right.Symbol())
	}) || len(observers(w.Module, w.Rules[0].Left.Kind())) == 0 {
		return nil
	}
	return w.Rules[0].Left
}

// generalCall returns op with state in the place of its kind, and new variables in the others.
func generalCall(op *term.Symbol, decl term.Decl, state *term.Term) *term.Term {
	args := make([]*term.Term, op.Arity())
	for i, sort := range decl.Args {
		args[i] = state
		if sort.Kind != state.Kind() {
			args[i] = term.Var(fmt.Sprint("X", i+1), sort)
		}
	}
	return term.App(op, args...)
}

// Histories returns the Explorer whose reachable states are the values of a sort, or nil if those are no histories.
// Its Sample is of histories that the observers tell apart.
func (e *Explorer) Histories(ctx context.Context, sort *term.Sort) (histories *Explorer) {
	models := e.spaces(ctx)
	e.turn.do(ctx, func() {
		var known bool
		histories, known = e.histories[sort]
		if known {
			return
		}
		if sys := e.historySystem(sort); sys != nil && ctx.Err() == nil {
			histories = In(e.plain.idle.Over(sys), e.claims)
			histories.models = []*space{}
			for _, sp := range models {
				sp.do(ctx, func() { histories.models = append(histories.models, newSpace(sp.Over(sys, e.claims))) })
			}
		}
		if ctx.Err() == nil {
			e.histories[sort] = histories
		}
	})
	return histories
}

func (e *Explorer) historySystem(sort *term.Sort) *model.System {
	sys, state := &model.System{Module: e.Module, Constants: e.Constants}, term.Var("S", sort)
	for _, op := range e.Module.Constructors(sort) {
		for _, decl := range op.Decls {
			switch n := placesIn(op, sort.Kind); {
			case op.Special != "" || n > 1:
				return nil
			case !decl.Result.Leq(sort):
			case n == 0:
				sys.Inits = append(sys.Inits, model.Init{Term: generalCall(op, decl, state), Pos: decl.Pos})
			default:
				rule := historyStep(e.Module, generalCall(op, decl, state), state)
				rule.Pos, sys.Rules = decl.Pos, append(sys.Rules, rule)
			}
		}
	}
	if sys.Inits == nil || sys.Rules == nil || len(observers(e.Module, sort.Kind)) == 0 {
		return nil
	}
	return sys
}

// AboutStates returns an Equation as the Safety claim that it is in the Histories of one of its variables.
func AboutStates(c *model.Claim, history *term.Term) *model.Claim {
	safety := *c
	safety.Kind, safety.Pattern = model.Safety, history
	return &safety
}

// A view is a call of an observer, with a blank for the history.
type view struct {
	args   []*term.Term
	blank  int
	op     *term.Symbol
	result place
	prefix fact

	ignores []bool   // by rule
	last    []*piece // of the history that is being expanded
	meets   uint64   // the goals that it meets there
}

// maxViews is the most calls of one observer that tell histories apart.
const maxViews = 256

// An observer evaluates the views of histories. Its Reducer remembers them, since each goes through a whole
// history. But most histories are looked at once, so it is replaced before it has grown large.
type observer struct {
	views      []view
	goals      []observation
	met        uint64 // by the last history
	reducer    *reduce.Reducer
	remembered int
}

const maxRemembered = 1 << 14

// newObserver returns nil if the state is no history.
func (s *search) newObserver(state *term.Term) *observer {
	if !s.history {
		return nil
	}
	var views []view
	ops := observers(s.Module, state.Kind())
	// One that only abbreviates a term is no goal itself, but may hold some.
	plain := slices.DeleteFunc(slices.Clone(ops), func(op *term.Symbol) bool {
		return len(s.Module.EquationsOf(op)) == 1
	})
	for _, op := range ops {
		blank := slices.Index(op.Domain, state.Kind())
		calls := []view{{op: op, blank: blank, prefix: fact{shape: uint64(op.Index)},
			result: place{s.flow.Result(op), joinOf(s.Module, op.Decls[0].Result)}}}
		for _, rule := range s.rules {
			calls[0].ignores = append(calls[0].ignores, ignores(s.Module, op, blank, rule.Right.Symbol()))
		}
		for i, sort := range op.Decls[0].Args {
			values := []*term.Term{state}
			if i != blank {
				values = s.argumentValues(op, i, sort)
			}
			var longer []view
			for _, value := range values {
				for _, call := range calls[:min(len(calls), maxViews-len(longer))] {
					call.args = append(slices.Clip(call.args), value)
					if i != blank {
						call.prefix = s.describer.extend(call.prefix, value, s.flow.Argument(op, i))
					}
					longer = append(longer, call)
				}
			}
			calls = longer
		}
		views = append(views, calls...)
	}
	return &observer{views: views, goals: observationsOf(s.Module, s.goal, plain), reducer: s.Reducer.Fork()}
}

// argumentValues returns those that the rules choose for variables of the same class, or else for the same sort.
func (s *search) argumentValues(op *term.Symbol, i int, sort *term.Sort) (values []*term.Term) {
	for _, rule := range s.Rules {
		for _, v := range unbound(rule) {
			if v.Kind() != sort.Kind || s.flow.Variable(rule, v) != s.flow.Argument(op, i) {
				continue
			}
			for _, value := range s.choice(rule, v).values {
				if value.Sort().Leq(sort) && term.Index(values, value) < 0 {
					values = append(values, value)
				}
			}
		}
	}
	if values == nil {
		return s.choice(nil, term.Var("X", sort)).values
	}
	return values
}

// extend returns a fact with one more argument.
func (d *describer) extend(f fact, arg *term.Term, class *generate.Class) fact {
	p := d.newPiece(arg, class, fact{shape: f.shape, names: slices.Clone(f.names)})
	return fact{shape: p.shape, names: p.facts[0].names}
}

// observe adds the pieces of a history. With a rule, that has led to it from the last one that was observed without.
func (s *search) observe(pieces []*piece, history *term.Term, rule *term.Statement) []*piece {
	o := s.observer
	if o.remembered > maxRemembered {
		o.reducer, o.remembered = s.Reducer.Fork(), 0
	}
	o.met = 0
	for i := range o.views {
		v, first, meets := &o.views[i], len(pieces), uint64(0)
		if rule != nil && v.ignores[s.numbers[rule]] && history.Symbol() == rule.Right.Symbol() {
			pieces, o.met = append(pieces, v.last...), meetOne(o.met, v.meets)
			continue
		}
		v.args[v.blank] = history
		// An observation that runs away shows nothing.
		if value, err := o.reducer.Reduce(s.ctx, term.App(v.op, v.args...)); err == nil {
			pieces = s.describer.split(pieces, value, v.result, &v.prefix, 0, maxFieldDepth)
			meets = o.goalsMet(v.op, value)
		}
		o.met, o.remembered, s.work = meetOne(o.met, meets), o.remembered+1, s.work+1
		if rule == nil {
			v.last, v.meets = append(v.last[:0], pieces[first:]...), meets
		}
	}
	return pieces
}

func (o *observer) goalsMet(op *term.Symbol, value *term.Term) (goals uint64) {
	for i, goal := range o.goals {
		if goal.call.Symbol() == op && term.Equal(goal.value, value) {
			goals |= 1 << i
		}
	}
	return goals
}

// ignores reports whether the equations of an observer all say that a call leaves it as it was.
func ignores(m *term.Module, observer *term.Symbol, blank int, call *term.Symbol) bool {
	found := false
	for _, eq := range m.EquationsOf(observer) {
		args := slices.Clone(eq.Left.Args())
		if history := args[blank]; history.Symbol() == call {
			args[blank], found = history.Args()[slices.Index(call.Domain, call.Range)], true
			if !term.Equal(eq.Right, term.App(observer, args...)) {
				return false
			}
		}
	}
	return found
}
