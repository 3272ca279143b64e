package obligation

import (
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A suspect is an operator whose equations go wrong on some call. That matters only if such a call is made.
type suspect struct {
	operator  *term.Symbol
	example   *diag.Error
	violation func(call *term.Term) *diag.Error
	isOdd     bool // it deserves a warning in any case, unlike a look-up by key
}

// suspect notes an operator for checkRuns, and makes its example a warning. Where calls cannot be watched, as with
// those of a constructor, the example is an error at once.
func (c *checker) suspect(s suspect) {
	if f := s.operator; !f.IsFree() || f.Special != "" || f.Strat != nil {
		c.add(s.example)
		return
	}
	s.example.Warning = true
	c.suspects = append(c.suspects, s)
}

// So many states, and values of a claim's own variables, are watched for calls of the suspects.
const (
	watchedStates = 400
	watchedValues = 200
)

// A watch evaluates what runs and claims do, and keeps the first call that goes wrong.
type watch struct {
	*checker
	world    *ground.World
	explorer *explore.Explorer
	calls    term.Table
	found    *diag.Error
}

// checkRuns makes an error of a violation that a run or a claim's own values reach.
func (c *checker) checkRuns() {
	if len(c.suspects) == 0 {
		return
	}
	w := &watch{checker: c, world: ground.New(c.block.System), explorer: explore.New(c.block.System, c.block.Claims)}
	w.world.Reducer.Watch = map[*term.Symbol]func(*term.Term){}
	for _, s := range c.suspects {
		w.world.Reducer.Watch[s.operator] = w.hear
	}
	if w.watchEquations(); w.found == nil && len(c.block.Inits) > 0 {
		w.watchStates()
	}
	if w.found != nil {
		c.add(w.found)
		return
	}
	for _, s := range c.suspects {
		if s.isOdd {
			s.example.Msg += "; no run was seen to make such a call"
			c.add(s.example)
		}
	}
}

func (w *watch) hear(call *term.Term) {
	if _, known := w.calls.Find(call); known {
		return
	}
	w.calls.Add(call)
	for _, s := range w.suspects {
		if w.found == nil && s.operator == call.Symbol() {
			w.found = s.violation(call)
		}
	}
}

// In all that follows, an evaluation that fails has still made its calls.

func (w *watch) watchEquations() {
	for _, claim := range w.block.Claims {
		if claim.Kind != model.Equation {
			continue
		}
		choices, _ := w.explorer.Instances(w.ctx, w.world.Evidence(claim).Further, nil, watchedValues)
		for i := 0; i < len(choices) && w.found == nil; i++ {
			_, _ = w.world.Shows(w.ctx, claim, nil, choices[i])
		}
	}
}

func (w *watch) watchStates() {
	sample, _ := w.explorer.Sample(w.ctx, watchedStates)
	rules := slices.DeleteFunc(slices.Clone(w.block.Rules), func(rule *term.Statement) bool {
		return rule.Nonexec || w.block.Reach != nil
	})
	stepper := w.world.Reducer.NewStepper(rules, reduce.StepOptions{})
	for i, state := range sample.States {
		if trace, _ := sample.Trace(w.ctx, i); len(trace) == 1 {
			_, _ = w.world.Replay(w.ctx, trace)
		} else if len(trace) > 1 {
			_, _ = w.world.Take(w.ctx, trace[len(trace)-2].State, trace[len(trace)-1])
		}
		_ = stepper.Each(w.ctx, state, func(reduce.Step) bool { return w.found == nil })
		for _, claim := range w.block.Claims {
			if claim.Pattern != nil && claim.Kind != model.Stabilizes {
				_, _ = w.world.Shows(w.ctx, claim, state, sample.Fixed(i))
			}
		}
		if w.found != nil {
			w.found.Msg += ", and that call is made at the reachable state " + term.Printer{Limit: 300}.Term(state)
			return
		}
	}
}
