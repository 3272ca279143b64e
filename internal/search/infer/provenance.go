package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// Each message has its cause: a process that could send it, and a guard that held then. Most causes last, and the lemmas
// that say so can be read off the rules. The idea is that of Basilisk.

// provenance returns those lemmas, as far as the sample bears them out.
func (g *guesser) provenance() (cubes []*cube) {
	for _, t := range g.tables {
		if t.kind != members && t.kind != places {
			continue
		}
		sig := g.newSignature(g.lineage(t))
		var absences []literal
		for _, field := range sig.exprs {
			if senders := sig.senders(field); senders != nil {
				absences = append(absences, senders...)
				if c := (&cube{sig, senders, costOfCause}).weakest(g.states); c != nil {
					cubes = slices.Concat(cubes, []*cube{c.strengthen(g.states)}, g.sentOnce(field.column, len(c.literals) > 1), g.apart(c.literals))
				}
			}
		}
		cubes = append(cubes, sig.lastingGuards(absences, g.states)...)
	}
	return cubes
}

// senders returns a literal for each other table from which a rule copies a name into a field: no row of it has that name.
func (sig *signature) senders(field *expr) (absences []literal) {
	own := sig.slots[len(sig.slots)-1].table
	if field.column == nil || field.column.table != own || !field.isData() || !sig.isNominal(field) {
		return nil
	}
	for _, t := range sig.tables {
		scopes := sig.scopes(t)
		for _, c := range t.own() {
			if t != own && scopes != nil && c.isData() && c.isArgument() && sig.isHandedOn(c.place, field.at(), own) {
				l := &lookup{table: t, scope: scopes[0].scope, filters: []filter{{c, equals, field}}}
				absences = append(absences, l.absence())
			}
		}
	}
	return absences
}

// isHandedOn reports whether a rule copies what is in one place to another. A set of names gets them by way of messages,
// which do not last.
func (s *schema) isHandedOn(from, to place, t *table) bool {
	if isCopied := s.copies[[2]place{from, to}]; isCopied || !t.parts[0].isData() {
		return isCopied
	}
	for copied := range s.copies {
		if copied[0] == from && s.copies[[2]place{copied[1], to}] {
			return true
		}
	}
	return false
}

// sentOnce returns the lemma that no two rows have one sender. If some do and senders are of several kinds, it says
// which may, and that even those do not say the same thing twice.
func (g *guesser) sentOnce(sender *column, hasKinds bool) (cubes []*cube) {
	if len(sender.table.fields()) < 2 {
		return nil
	}
	c := g.sameKey(sender, sender)
	if c.isNeverMet(g.states) {
		return []*cube{c}
	}
	if !hasKinds {
		return nil
	}
	for _, absence := range c.senders(c.literals[0].test.(comparison).b) {
		if unless := c.with(absence); unless.isNeverMet(g.states) {
			cubes = append(cubes, unless)
		}
	}
	for _, other := range sender.table.own() {
		if other != sender && other.isData() && other.isArgument() && other.function == nil {
			c = c.with(c.agreement(other, other))
		}
	}
	return append(cubes, c)
}

// apart returns the lemmas that no name belongs to two kinds of sender.
func (s *schema) apart(absences []literal) (cubes []*cube) {
	for i, one := range absences {
		for _, other := range absences[:i] {
			a, b := other.test.(*lookup).filters[0].column, one.test.(*lookup).filters[0].column
			if a.table.parent == b.table.parent {
				cubes = append(cubes, s.sameKey(a, b))
			}
		}
	}
	return cubes
}

// weakest leaves out each literal without which no state meets a cube. It returns nil if one meets the whole.
func (c *cube) weakest(states []*snapshot) *cube {
	if !c.isNeverMet(states) {
		return nil
	}
	for i := range slices.Backward(c.literals) {
		if shorter := (&cube{c.signature, slices.Delete(slices.Clone(c.literals), i, i+1), c.cost}); shorter.isNeverMet(states) {
			c = shorter
		}
	}
	return c
}

// lastingGuards returns the lemmas that a guard about the whole state holds of the fields of a row, always, or unless it
// has some sender, or in some phases. A liar needs no reason to vote, nor a candidate a majority.
func (sig *signature) lastingGuards(absences []literal, states []*snapshot) (cubes []*cube) {
	for _, a := range sig.tier(local) {
		guard, ok := a.test.(predicate)
		if !ok || !sig.mayLast(guard) {
			continue
		}
		if cond := guard.function.cond; len(cubes) > 0 && cond != nil && cond[0].IsAssertion() && cond[0].Left.Is(term.Or) {
			continue // one of its alternatives says more
		}
		fails, isFound := literal{a, no}, false
		choices := [][]literal{{fails}}
		for _, absence := range absences {
			choices = append(choices, []literal{absence, fails})
		}
		for _, literals := range choices {
			c, others := &cube{sig, literals, costOfCause}, &cube{signature: sig, literals: literals[:len(literals)-1]}
			if c.isNeverMet(states) && !others.isNeverMet(states) {
				cubes, isFound = append(cubes, c), true
				break
			}
		}
		if !isFound && guard.isInPlace() {
			cubes = append(cubes, sig.inSomePhases(fails, states)...)
		}
	}
	return cubes
}

// mayLast reports whether a test is a guard about the whole state and some fields, or what the claim concludes of the state.
func (sig *signature) mayLast(p predicate) bool {
	f := p.function
	if f.quorum != nil || f.isPending || !slices.ContainsFunc(p.args, (*expr).isWhole) || costOf(p.args) > 0 {
		return false
	}
	if slotsOf(p.args) > 1 {
		return f.cond != nil
	}
	isCalled := func(t *term.Term) bool { return t.Any(func(u *term.Term) bool { return u.Symbol() == f.op }) }
	return f.op != nil && slices.ContainsFunc(sig.claim.Then.AppendTerms(nil), isCalled) || f.cond != nil && f.cond.Equal(sig.claim.Then)
}

// isInPlace reports whether a guard is asked of the very fields that its rule asks it of.
func (p predicate) isInPlace() bool {
	for i, param := range p.function.params {
		if !p.args[i].isGlobal() && !slices.Contains(param.places, p.args[i].at()) {
			return false
		}
	}
	return true
}

// inSomePhases returns a cube for each constant of a row with which no state meets a literal.
func (sig *signature) inSomePhases(l literal, states []*snapshot) (cubes []*cube) {
	for _, a := range sig.tier(local) {
		phase, ok := a.test.(comparison)
		if !ok || phase.b.constant == missing || phase.a.isGlobal() || phase.a.cost > 0 || sig.isNominal(phase.a) {
			continue
		}
		given := &cube{sig, []literal{{a, yes}}, costOfCause}
		if c := given.with(l); c.isNeverMet(states) && !given.isNeverMet(states) {
			cubes = append(cubes, c)
		}
	}
	return cubes
}

// isWhole reports whether an expr is a collection of the state itself.
func (e *expr) isWhole() bool { return e.join != nil && e.isGlobal() }
