package infer

import "reprove/internal/search/explore"

// The sample grows with the solver's work, with the guesses, and most of all with those that have turned out false.
const (
	stepsPerState  = 2000
	statesPerGuess = 15
	statesPerError = 500
	maxStates      = 20_000
)

func (r *Session) keepUp() {
	wanted := int(r.in.Spent()/stepsPerState) + r.guesses*statesPerGuess
	for _, l := range r.lemmas {
		if l.standing == refuted {
			wanted += statesPerError
		}
	}
	if wanted = min(wanted, maxStates); 2*wanted > 3*r.asked {
		r.grow(wanted)
	}
}

// grow makes the sample larger, and withdraws the lemmas that it then breaks.
func (r *Session) grow(states int) {
	if r.asked < states {
		r.asked = states
		r.sample, _ = r.explorer.Sample(r.ctx, states)
	}
	for ; r.read < len(r.sample.States); r.read++ {
		r.observe(snapshot{state: r.sample.States[r.read], fixed: r.sample.Fixed(r.read), start: r.sample.Start(r.read)})
		if r.walked < r.read {
			r.walk()
		}
	}
	r.recheck()
}

// walk adds some states of one more random run, the last among them.
func (r *Session) walk() {
	const stride = 3
	if r.walks == nil {
		return
	}
	states, fixed := r.walks.Next(r.ctx)
	for i := len(states) - 1; i >= 0; i -= stride {
		r.observe(snapshot{state: states[i], fixed: fixed})
	}
	r.walked += max(len(states)/stride, 2)
}

func (r *Session) observe(reached snapshot) {
	r.in.Spend(1)
	stamps := []int32{0}
	if r.hasUnknownTests {
		stamps[0] = int32(len(r.states) % interpretations)
		stamps = append(stamps, stamps[0]^1)
	}
	for _, reached.stamp = range stamps {
		if snap := r.schema.read(new(reached)); !snap.isPartial {
			r.states = append(r.states, snap)
		}
	}
}

func (r *Session) recheck() {
	for _, l := range r.lemmas {
		if !l.Withdrawn {
			r.check(l)
		}
	}
}

// check reports whether a lemma holds of all sampled states.
func (r *Session) check(l *lemma) bool {
	if l.standing != refuted && l.cube.find(r.states[l.checked:]) != nil {
		r.tell("drops", l.Conjecture, len(r.states))
		r.refute(l)
	}
	l.checked = len(r.states)
	return l.standing != refuted
}

func (r *Session) refute(l *lemma) {
	l.standing, l.Withdrawn, r.isShaken = refuted, true, r.isShaken || l.isGroundwork
}

// someSteps returns a few steps from states all over the sample.
func (r *Session) someSteps() (steps [][2]*snapshot) {
	const states, stepsEach = 150, 12
	successors := r.explorer.Successors(r.ctx, stepsEach)
	for i := 0; i < len(r.states); i += 1 + len(r.states)/states {
		from := r.states[i]
		next, _ := successors(from.state)
		for _, step := range next {
			steps = append(steps, [2]*snapshot{from, r.schema.read(&snapshot{state: step.State, fixed: from.fixed})})
		}
	}
	return steps
}

// hunt looks for a run that breaks a lemma which is hard to prove, and adds what follows to the sample.
func (r *Session) hunt(l *lemma) {
	claim, effort := l.Claim, explore.Quick
	if r.history != nil {
		claim = explore.AboutStates(claim, r.history)
	}
	if r.round != rounds[0] {
		effort *= 4
	}
	if l.hunted >= effort {
		return
	}
	l.hunted = effort
	hunt := r.explorer.NewHunt(claim)
	hunt.AsFound = true
	found, _ := hunt.Run(r.ctx, effort)
	if found == nil || found.Trace == nil {
		return
	}
	r.tell("refutes", l.Conjecture, len(found.Trace))
	r.refute(l)
	more, _ := r.explorer.Sample(r.ctx, 0)
	if more.Extend(r.ctx, found.Trace, r.round.states/8) != nil {
		return
	}
	for i, state := range more.States {
		r.observe(snapshot{state: state, fixed: more.Fixed(i)})
	}
	r.recheck()
}
