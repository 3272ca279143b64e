package diagnose

import (
	"context"
	"slices"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/search/scene"
	"reprove/rewrite/term"
)

// maxObservations bounds the calls of one observer that are followed through a history.
const maxObservations = 40

// History returns how an equation fails for a history that its witness holds, with that history as a run. It returns
// nil if the witness has no history.
func History(ctx context.Context, w *ground.World, c *model.Claim, witness term.Subst) *model.Failure {
	at := slices.IndexFunc(witness, func(b term.Binding) bool { return isHistory(w.Module, b.Var) })
	if at < 0 {
		return nil
	}
	history := witness[at]
	failure := State(ctx, w, scene.WrittenOut(w.Module, c), nil, witness)
	if failure == nil {
		failure = &model.Failure{}
	}
	failure.Of = history.Var
	d := &diagnosis{World: w, ctx: ctx, claim: c}
	calls, last := observations(w.Module, history.Var, namesIn(witness)), map[*term.Term]string{}
	for _, state := range prefixes(history.Value) {
		event := model.Event{Action: withoutState(state, history.Var.Kind())}
		for _, call := range calls {
			value := d.value(call, term.Subst{{Var: history.Var, Value: state}})
			if value != nil && show(value) != last[call] {
				last[call] = show(value)
				event.Changes = append(event.Changes, withoutState(call, history.Var.Kind())+" = "+last[call])
			}
		}
		failure.History = append(failure.History, event)
	}
	if ctx.Err() != nil {
		return nil
	}
	return failure
}

func isHistory(m *term.Module, t *term.Term) bool { return t.IsVar() && flat.IsHistory(m, t.Sort()) }

// prefixes returns the states that a history goes through, from the first.
func prefixes(history *term.Term) []*term.Term {
	for _, arg := range history.Args() {
		if arg.Kind() == history.Kind() {
			return append(prefixes(arg), history)
		}
	}
	return []*term.Term{history}
}

// withoutState writes a step or an observation with no argument for the state, as in "enter(p)".
func withoutState(t *term.Term, state *term.Kind) string {
	if t.IsVar() {
		return show(t)
	}
	var args []string
	for _, arg := range t.Args() {
		if arg.Kind() != state {
			args = append(args, show(arg))
		}
	}
	if args == nil {
		return t.Symbol().Name
	}
	return t.Symbol().Name + "(" + strings.Join(args, ", ") + ")"
}

// namesIn returns the values that a witness speaks of: its own, and the arguments of the steps of its histories.
func namesIn(witness term.Subst) (names []*term.Term) {
	add := func(t *term.Term) {
		if term.Index(names, t) < 0 {
			names = append(names, t)
		}
	}
	for _, b := range witness {
		for _, state := range prefixes(b.Value) {
			for _, arg := range state.Args() {
				if arg.Kind() != state.Kind() {
					add(arg)
				}
			}
		}
		add(b.Value)
	}
	return names
}

// observations returns the calls of each observer on a state, with names for its other arguments.
func observations(m *term.Module, state *term.Term, names []*term.Term) (calls []*term.Term) {
	for _, f := range m.Symbols {
		if !isObserver(m, f, state.Kind()) {
			continue
		}
		tuples := [][]*term.Term{nil}
		for _, sort := range f.Decls[0].Args {
			choices := slices.DeleteFunc(slices.Clone(names), func(t *term.Term) bool { return !scene.Fits(t, sort) })
			if sort.Kind == state.Kind() {
				choices = []*term.Term{state}
			}
			var longer [][]*term.Term
			for _, tuple := range tuples {
				for _, choice := range choices {
					longer = append(longer, append(slices.Clone(tuple), choice))
				}
			}
			tuples = longer[:min(len(longer), maxObservations)]
		}
		for _, args := range tuples {
			calls = append(calls, term.App(f, args...))
		}
	}
	return calls
}

// isObserver reports whether a function is defined by the last step of a state, and not by other functions.
func isObserver(m *term.Module, f *term.Symbol, state *term.Kind) bool {
	at := slices.Index(f.Domain, state)
	return at >= 0 && f.Range != state && !f.Assoc && slices.ContainsFunc(m.EquationsOf(f), func(eq *term.Statement) bool {
		return eq.Left.Symbol() == f && !eq.Left.Arg(at).IsVar()
	})
}
