package solve

import (
	"slices"

	"reprove/checker"
)

// A literal is twice the number of its variable, and one more for a negation.
type literal int32

func (l literal) not() literal     { return l ^ 1 }
func (l literal) variable() int32  { return int32(l >> 1) }
func (l literal) isNegative() bool { return l&1 == 1 }

const noLiteral literal = -1

type truth int8

const (
	maybe truth = iota
	yes
	no
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth { return [...]truth{maybe, no, yes}[t] }

// A variable stands for an atom of the logic, or for a conjunction.
type variable struct {
	atom      *term
	node      *node
	bound     *atomicBound
	level     int32
	place     int32   // on the trail
	reason    *clause // nil for a decision, and for what the graph implied until that is explained
	implied   bool    // by the graph
	impliedBy *node
	seen      bool
	phase     bool
	activity  float64
	unit      *clause // that it has its value, at level 0

	generation int
	defined    [2]bool
}

// A clause has a proof that is made only if the refutation needs it.
type clause struct {
	literals []literal
	guard    literal // the clause needs no other true literal unless this one is false
	prove    func() *fact
	fact     *fact
	context  []*term // the formulas of its fact that are no literals
}

// search is the state of the propositional search.
//
// It decides only what is needed. A clause on the agenda must have a true literal, which becomes active and puts its own
// clauses on the agenda. The model is built from the active literals alone.
type search struct {
	atoms     map[*term]int32
	variables []variable
	values    []truth     // by literal
	watches   [][]*clause // by literal
	needs     [][]*clause // by literal: what an active one puts on the agenda
	isActive  []bool      // by literal

	trail     []literal
	checked   int // the trail up to here has been propagated through the clauses
	asserted  int // and up to here, through the theories
	levels    []level
	conflict  *clause // at level 0
	increment float64
	conflicts int

	required    []*clause
	agenda      []*clause
	justified   int
	active      []literal
	activeNodes []*node
}

// A level remembers the state at a decision.
type level struct {
	trail, agenda, justified, active, activeNodes, undo, bounds int
}

func (s *Solver) value(l literal) truth { return s.values[l] }

func (s *Solver) newVariable(atom *term) int32 {
	s.variables = append(s.variables, variable{atom: atom, generation: s.generation})
	s.values = append(s.values, maybe, maybe)
	s.watches, s.needs = append(s.watches, nil, nil), append(s.needs, nil, nil)
	s.isActive = append(s.isActive, false, false)
	s.atoms[atom] = int32(len(s.variables) - 1)
	return s.atoms[atom]
}

func (s *Solver) formulaOf(l literal) *term {
	if atom := s.variables[l.variable()].atom; !l.isNegative() {
		return atom
	}
	return s.Not(s.variables[l.variable()].atom)
}

func (s *Solver) assign(l literal, reason *clause) {
	v := &s.variables[l.variable()]
	v.level, v.place, v.reason, v.implied = int32(len(s.levels)), int32(len(s.trail)), reason, false
	s.values[l], s.values[l.not()] = yes, no
	s.trail = append(s.trail, l)
}

// watch makes a clause take part in propagation. It is called at level 0.
func (s *Solver) watch(c *clause) {

	slices.SortStableFunc(c.literals, func(a, b literal) int {
		return int(s.value(a)&no) - int(s.value(b)&no)
	})
	switch {
	case len(c.literals) == 0 || s.value(c.literals[0]) == no:
		if s.conflict == nil {
			s.conflict = c
		}
	case len(c.literals) == 1 || s.value(c.literals[1]) == no:
		if s.value(c.literals[0]) == maybe {
			s.assign(c.literals[0], c)
		}
	default:
		s.watchFirstTwo(c)
	}
}

func (s *Solver) watchFirstTwo(c *clause) {
	for _, l := range c.literals[:2] {
		s.watches[l] = append(s.watches[l], c)
	}
}

// require puts a clause on every agenda.
func (s *Solver) require(c *clause) {
	if c != nil {
		s.required = append(s.required, c)
	}
}

// propagateClauses returns a clause that has become false, if there is one.
func (s *Solver) propagateClauses() *clause {
	for ; s.checked < len(s.trail); s.checked++ {
		falsified := s.trail[s.checked].not()
		watching := s.watches[falsified]
		s.Spend(1 + len(watching)/4)
		kept := watching[:0]
		for i, c := range watching {
			if s.rewatch(c, falsified) {
				continue
			}
			kept = append(kept, c)
			switch s.value(c.literals[0]) {
			case no:
				s.watches[falsified] = append(kept, watching[i+1:]...)
				return c
			case maybe:
				s.assign(c.literals[0], c)
			}
		}
		s.watches[falsified] = kept
	}
	return nil
}

// rewatch moves a watch from a false literal to one that is not, unless the other watched literal is true.
func (s *Solver) rewatch(c *clause, falsified literal) bool {
	literals := c.literals
	if literals[0] == falsified {
		literals[0], literals[1] = literals[1], literals[0]
	}
	if s.value(literals[0]) == yes {
		return false
	}
	for i := 2; i < len(literals); i++ {
		if s.value(literals[i]) != no {
			literals[1], literals[i] = literals[i], literals[1]
			s.watches[literals[1]] = append(s.watches[literals[1]], c)
			return true
		}
	}
	return false
}

// propagate returns a clause that has become false, if there is one.
func (s *Solver) propagate() *clause {
	for s.conflict == nil {
		if c := s.propagateClauses(); c != nil {
			return c
		}
		if c := s.mergePending(); c != nil {
			return c
		}
		if s.checked < len(s.trail) {
			continue
		}
		if s.asserted == len(s.trail) {
			return s.checkBounds()
		}
		for s.asserted < len(s.trail) {
			s.asserted++
			if c := s.tell(s.trail[s.asserted-1]); c != nil {
				return c
			}
		}
	}
	return s.conflict
}

// tell passes a true literal on to the theories.
func (s *Solver) tell(l literal) *clause {
	v := &s.variables[l.variable()]
	if v.node != nil {
		s.tellGraph(v.node, l)
	}
	if v.bound != nil {
		return s.tellBound(v.bound, l)
	}
	return nil
}

func (s *Solver) decide(l literal) {
	s.levels = append(s.levels, level{
		len(s.trail), len(s.agenda), s.justified, len(s.active), len(s.activeNodes), len(s.undo), len(s.simplex.undo),
	})
	s.assign(l, nil)
}

func (s *Solver) backtrack(to int) {
	if to >= len(s.levels) {
		return
	}
	back := s.levels[to]
	for _, l := range s.trail[back.trail:] {
		s.values[l], s.values[l.not()] = maybe, maybe
		s.variables[l.variable()].phase = !l.isNegative()
	}
	s.levels, s.trail = s.levels[:to], s.trail[:back.trail]
	s.checked, s.asserted = back.trail, back.trail
	s.deactivate(back)
	s.unmerge(back.undo)
	s.simplex.backtrack(back.bounds)
}

func (s *Solver) deactivate(back level) {
	for _, l := range s.active[back.active:] {
		s.isActive[l] = false
	}
	for _, n := range s.activeNodes[back.activeNodes:] {
		n.active = false
	}
	s.active, s.activeNodes = s.active[:back.active], s.activeNodes[:back.activeNodes]
	s.agenda, s.justified = s.agenda[:back.agenda], back.justified
}

// assignAll looks for an assignment that justifies the agenda. It returns a clause that is false at level 0, or nil.
func (s *Solver) assignAll() *clause {
	s.backtrack(0)
	s.restartAgenda()
	conflicts, restart := 0, 64
	for {
		if c := s.propagate(); c != nil {
			if !s.learn(c) {
				s.conflict = c
				return c
			}
			conflicts++
			continue
		}
		if conflicts >= restart {
			restart += restart/2 + 1
			s.backtrack(0)
			s.restartAgenda()
		}
		next := noLiteral
		if conflicts > 16 {
			next = s.mostActive()
		}
		if next == noLiteral {
			next = s.justify()
		}
		if next == noLiteral {
			return nil
		}
		s.decide(next)
	}
}

func (s *Solver) restartAgenda() {
	s.deactivate(level{})
	s.agenda = append(s.agenda, s.required...)
}

// mostActive returns an unassigned literal that took part in recent conflicts.
func (s *Solver) mostActive() literal {
	best, most := noLiteral, s.increment/4
	s.Spend(len(s.variables) / 64)
	for i := range s.variables {
		if v := &s.variables[i]; v.activity > most && s.values[2*i] == maybe {
			best, most = literal(2*i), v.activity
			if !v.phase {
				best++
			}
		}
	}
	return best
}

// justify works through the agenda, and returns the next literal to decide, if one is needed.
func (s *Solver) justify() literal {
	for {
		for ; s.justified < len(s.agenda); s.justified++ {
			c := s.agenda[s.justified]
			if c.guard != noLiteral && s.value(c.guard) != no {
				continue
			}
			l := s.bestOf(c)
			if s.value(l) == maybe {
				return l
			}
			s.activate(l)
		}
		// A guard may have become false after its clause was passed over.
		before := len(s.agenda)
		for _, c := range s.agenda[:before] {
			waiting := c.guard != noLiteral && s.value(c.guard) == no &&
				(s.isActive[c.guard.not()] || s.variables[c.guard.variable()].atom.Form() != checker.Exists)

			if waiting && !slices.ContainsFunc(c.literals, func(l literal) bool { return s.isActive[l] }) {
				s.agenda = append(s.agenda, c)
			}
		}
		if len(s.agenda) == before {
			return noLiteral
		}
	}
}

// bestOf returns a true literal of a clause, or else the one that is most worth trying.
func (s *Solver) bestOf(c *clause) literal {
	best, bestScore := noLiteral, -1.0
	for _, l := range c.literals {
		v := &s.variables[l.variable()]
		var score float64
		switch {
		case s.isActive[l]:
			return l
		case s.value(l) == no:
			continue
		case s.value(l) == yes:
			score = 10 + 1/float64(v.place+2)
		default:
			score = s.promise(l)
		}
		if score > bestScore {
			best, bestScore = l, score
		}
	}
	return best
}

// promise rates an unassigned literal below 10. One that keeps the model small and as it was is tried first.
func (s *Solver) promise(l literal) float64 {
	v := &s.variables[l.variable()]
	score := 1 / float64(s.Extent(v.atom)+2)
	if v.phase != l.isNegative() {
		score += 2
	}
	if v.bound != nil && s.holdsNow(v.bound) != l.isNegative() {
		score += 3
	}
	return score
}

func (s *Solver) activate(l literal) {
	if s.isActive[l] {
		return
	}
	s.Spend(1)
	s.isActive[l], s.active = true, append(s.active, l)
	s.agenda = append(s.agenda, s.needs[l]...)
	if v := &s.variables[l.variable()]; v.node != nil {
		s.activateNode(v.node)
	} else if v.bound != nil {
		for _, n := range v.bound.nodes {
			s.activateNode(n)
		}
	}
}

func (s *Solver) activateNode(n *node) {
	if n.active {
		return
	}
	n.active = true
	for _, part := range n.parts {
		s.activateNode(part)
	}
	s.activeNodes = append(s.activeNodes, n)
	s.agenda = append(s.agenda, n.needs...)
}

// reasonOf returns the clause that made a variable take its value.
func (s *Solver) reasonOf(index int32) *clause {
	v := &s.variables[index]
	if v.reason == nil && v.implied {
		v.reason = s.explainImplied(s.trail[v.place])
	}
	return v.reason
}

// learn derives a clause from a conflict and jumps back to where it applies. It reports false at level 0.
func (s *Solver) learn(conflict *clause) bool {
	top := 0
	for _, l := range conflict.literals {
		top = max(top, int(s.variables[l.variable()].level))
	}
	s.backtrack(top)
	if top == 0 {
		return false
	}
	s.Spend(10)
	s.conflicts++
	learned, reasons, fixed := s.firstCut(conflict)
	back := 0
	for i := 1; i < len(learned); i++ {
		if at := int(s.variables[learned[i].variable()].level); at > back {
			back, learned[1], learned[i] = at, learned[i], learned[1]
		}
	}
	c := &clause{literals: learned, guard: noLiteral}
	c.prove = func() *fact { return s.resolve(c.literals, append(s.units(fixed), reasons...)) }
	s.backtrack(back)
	if len(learned) > 1 {
		s.watchFirstTwo(c)
	}
	s.assign(learned[0], c)
	s.increment *= 1.06
	if s.increment > 1e100 {
		for i := range s.variables {
			s.variables[i].activity /= s.increment
		}
		s.increment = 1
	}
	return true
}

// firstCut resolves a conflict until one literal of its level is left, which comes first. It also returns the clauses
// that it used, in the order in which they propagate, and the variables of level 0 that it left out.
func (s *Solver) firstCut(conflict *clause) (learned []literal, reasons []*clause, fixed []int32) {
	learned = []literal{noLiteral}
	var seen []int32
	open, at := 0, len(s.trail)
	for c := conflict; ; {
		reasons = append(reasons, c)
		s.Spend(len(c.literals))
		for _, l := range c.literals {
			v := &s.variables[l.variable()]
			if v.seen {
				continue
			}

			v.seen, seen = true, append(seen, l.variable())
			v.activity += s.increment
			switch int(v.level) {
			case 0:
				fixed = append(fixed, l.variable())
			case len(s.levels):
				open++
			default:
				learned = append(learned, l)
			}
		}
		for at--; !s.variables[s.trail[at].variable()].seen; {
			at--
		}
		if open--; open == 0 {
			break
		}
		c = s.reasonOf(s.trail[at].variable())
	}
	for _, index := range seen {
		s.variables[index].seen = false
	}
	learned[0] = s.trail[at].not()
	slices.Reverse(reasons)
	return learned, reasons, fixed
}
