package ltl

import (
	"context"
	"math/big"
	"slices"
)

// A tableau is an automaton whose states are sets of formulas that must all hold. Its acceptance is
// on the steps: a run may not put off the same `until` for ever.
type tableau struct {
	*formulas
	guards  *guards
	ctx     context.Context
	states  []*big.Int // each has the bit of each of its formulas in the part due
	numbers map[string]int
	implied []*big.Int // by formula, once needed; see owe
	untils  big.Int    // the conditions of acceptance, numbered as the formulas are
}

// A choice is one way to make some formulas hold: a guard for now, and debts for later.
type choice struct {
	guard  guard
	debts  *big.Int // a set of bits; a subset asks for less
	digest big.Word // the union of the words of debts, which rules out most subsets at once
}

func newChoice(g guard, debts *big.Int) choice {
	c := choice{guard: g, debts: debts}
	for _, word := range debts.Bits() {
		c.digest |= word
	}
	return c
}

// owes returns the choices of a formula that asks nothing now.
func owes(debts *big.Int) []choice { return []choice{newChoice(always, debts)} }

// asksNoMore reports whether c has no debt that d lacks.
func (c *choice) asksNoMore(d *choice) bool {
	return c.digest&^d.digest == 0 && isSubset(c.debts, d.debts)
}

// A part is what one bit of the debts says about a formula.
type part int

const (
	due     part = iota // it must hold from the next state on
	delayed             // it is an until that is put off
	parts
)

func bit(place int, p part) int { return place*int(parts) + int(p) }

func single(place int, p part) *big.Int { return new(big.Int).SetBit(new(big.Int), bit(place, p), 1) }

// A step leads from one state of the tableau to another.
type step struct {
	to     int
	grants *big.Int // the untils that it does not put off
	guard  guard
}

func newTableau(ctx context.Context, fs *formulas, whole int) *tableau {
	t := &tableau{formulas: fs, guards: newGuards(ctx), ctx: ctx, numbers: map[string]int{}}
	t.implied = make([]*big.Int, len(fs.list))
	for place, f := range fs.list {
		if f.connective == until {
			t.untils.SetBit(&t.untils, place, 1)
		}
	}
	t.number(t.owe(whole))
	return t
}

// owe returns the debt that a formula be due. That holds all that the formula plainly implies, so
// that []<> p and []<> p /\ <> p are one state, and n such conditions do not make 2^n states.
func (t *tableau) owe(place int) *big.Int {
	if t.implied[place] == nil {
		set := new(big.Int)
		switch f := t.list[place]; f.connective {
		case truth:
		case and:
			set.Or(t.owe(f.left), t.owe(f.right))
		case release:
			set.Or(single(place, due), t.owe(f.right))
		default:
			set = single(place, due)
		}
		t.implied[place] = set
	}
	return t.implied[place]
}

func (t *tableau) number(state *big.Int) int {
	key := string(state.Bytes())
	n, known := t.numbers[key]
	if !known {
		n = len(t.states)
		t.numbers[key], t.states = n, append(t.states, state)
	}
	return n
}

// An oracle tells whether an atom holds now.
type oracle func(atom int) bool

// steps returns those from a state. With an oracle they are the steps that its answers allow, and
// without one each has a guard.
func (t *tableau) steps(state int, holds oracle) ([]step, error) {
	e := &expansion{tableau: t, holds: holds, known: map[int][]choice{}}
	if holds == nil {
		e.now = t.states[state]
	}
	choices := trivial
	for _, place := range t.principal(t.states[state]) {
		if len(choices) > 0 {
			choices = e.both(choices, e.choices(place))
		}
	}
	steps := make([]step, len(choices))
	for i, c := range choices {
		to, grants := new(big.Int), new(big.Int).Set(&t.untils)
		for place := range t.list {
			to.SetBit(to, bit(place, due), c.debts.Bit(bit(place, due)))
			if c.debts.Bit(bit(place, delayed)) == 1 {
				grants.SetBit(grants, place, 0)
			}
		}
		steps[i] = step{t.number(to), grants, c.guard}
	}
	return steps, t.ctx.Err()
}

// principal returns the formulas of a state that no other there implies, the smallest first.
func (t *tableau) principal(state *big.Int) (places []int) {
	left := new(big.Int).Set(state)
	for left.Sign() != 0 {
		place := (left.BitLen() - 1) / int(parts)
		places = append(places, place)
		left.AndNot(left, t.owe(place))
	}
	slices.Reverse(places)
	return places
}

// An expansion works out the choices of formulas at one time.
type expansion struct {
	*tableau
	holds oracle
	now   *big.Int // without an oracle, the state, whose literals are known to hold
	known map[int][]choice
}

// trivial is the choices of a formula that holds with nothing more to ask. They are never changed.
var trivial = owes(new(big.Int))

func isTrivial(choices []choice) bool {
	return len(choices) == 1 && choices[0].guard == always && choices[0].debts.Sign() == 0
}

func (e *expansion) choices(place int) []choice {
	choices, known := e.known[place]
	if !known {
		choices = e.expand(place)
		e.known[place] = choices
	}
	return choices
}

// expand looks at the second operand that it needs only if the first leaves the matter open, since
// each question to the oracle is a reduction.
func (e *expansion) expand(place int) []choice {
	f := e.list[place]
	switch f.connective {
	case truth:
		return trivial
	case falsity:
		return nil
	case atom, negatedAtom:
		return e.literal(f)
	case next:
		return owes(e.owe(f.left))
	}
	now := e.choices(f.right)
	isConjunction := f.connective == and || f.connective == release
	if isConjunction && now == nil || !isConjunction && isTrivial(now) {
		return now
	}
	switch other := e.choices(f.left); f.connective {
	case and:
		return e.both(other, now)
	case or:
		return e.either(other, now)
	case until:
		putOff := new(big.Int).Or(e.owe(place), single(place, delayed))
		return e.either(now, e.both(other, owes(putOff)))
	default:
		return e.both(now, e.either(other, owes(e.owe(place))))
	}
}

func (e *expansion) literal(f formula) []choice {
	wanted := f.connective == atom
	if e.holds != nil {
		if e.holds(f.left) == wanted {
			return trivial
		}
		return nil
	}
	f.connective = duals[f.connective]
	if opposite, exists := e.places[f]; exists && e.now.Bit(bit(opposite, due)) == 1 {
		return nil
	}
	return []choice{newChoice(e.guards.literal(f.left, wanted), new(big.Int))}
}

func (e *expansion) either(some, others []choice) []choice {
	choices := slices.Clone(some)
	for _, c := range others {
		choices = e.add(choices, c)
	}
	return choices
}

func (e *expansion) both(some, others []choice) (choices []choice) {
	for _, c := range some {
		if e.ctx.Err() != nil {
			return nil
		}
		for _, d := range others {
			if guard := e.guards.and(c.guard, d.guard); guard != never {
				choices = e.add(choices, newChoice(guard, new(big.Int).Or(c.debts, d.debts)))
			}
		}
	}
	return choices
}

// add leaves a choice only where none with fewer debts applies. Whatever run it would accept there,
// that one accepts too.
func (e *expansion) add(choices []choice, c choice) []choice {
	for i := 0; i < len(choices) && c.guard != never; i++ {
		if d := &choices[i]; d.asksNoMore(&c) {
			c.guard = e.guards.andNot(c.guard, d.guard)
		}
	}
	if c.guard == never || e.ctx.Err() != nil {
		return choices
	}
	kept := choices[:0]
	for _, d := range choices {
		switch {
		case !c.asksNoMore(&d):
		case d.asksNoMore(&c):
			c.guard, d.guard = e.guards.or(c.guard, d.guard), never
		default:
			d.guard = e.guards.andNot(d.guard, c.guard)
		}
		if d.guard != never {
			kept = append(kept, d)
		}
	}
	return append(kept, c)
}

func isSubset(c, d *big.Int) bool {
	words := d.Bits()
	for i, word := range c.Bits() {
		if i >= len(words) || word&^words[i] != 0 {
			return false
		}
	}
	return true
}
