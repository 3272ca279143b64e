// Package match finds the substitutions that make a pattern equal a subject, modulo axioms.
//
// Matching is complete, and gives each solution once, for every mix of assoc, comm, id, idem and
// iter, and for numerals against s_, -_ and _/_. Variables of the subject are constants.
//
// A Pattern is all that most users need. It knows the sorts that terms carry, but no memberships.
// Package reduce builds on the Compiler and the Net to add those, and conditions.
package match

import (
	"slices"
	"sync/atomic"

	"reprove/rewrite/term"
)

// A Pattern is a term prepared for matching. Goroutines may share it.
type Pattern struct {
	pattern  *term.Term
	stable   bool
	vars     []*term.Term
	programs atomic.Pointer[program]
}

// A program is a pattern compiled for one way of calling it.
type program struct {
	given []*term.Term // the variables that have values beforehand, in the slots from 1 on
	head  *term.Symbol // of the subject, when matching with extension

	size      Size
	run       Step
	bindings  func(term.Subst, *Frame) term.Subst
	extension *Extension
	next      *program
}

// Compile prepares a pattern. The work is put off until a subject needs it.
func Compile(pattern *term.Term) *Pattern {
	return &Pattern{pattern: pattern, stable: analysis{}.isStable(pattern), vars: pattern.AppendVars(nil)}
}

// Each yields every extension of given under which the pattern equals subject.
// It returns false if yield did. Callers may keep the substitutions.
func (p *Pattern) Each(subject *term.Term, given term.Subst, yield func(term.Subst) bool) bool {
	return p.each(subject, given, nil, func(s term.Subst, _ *Frame, _ *Extension) bool { return yield(s) })
}

// EachPortion is Each with extension: the pattern may also match two or more elements of a list or
// multiset, or a lower power of a tower. During the call to yield, replace gives the subject with
// another term in place of the portion.
func (p *Pattern) EachPortion(subject *term.Term, given term.Subst, yield func(s term.Subst, replace func(*term.Term) *term.Term) bool) bool {
	return p.each(subject, given, subject.Symbol(), func(s term.Subst, fr *Frame, extension *Extension) bool {
		return yield(s, func(t *term.Term) *term.Term {
			if extension == nil || extension.Whole(fr) {
				return t
			}
			return extension.Replace(fr, t)
		})
	})
}

func (p *Pattern) each(subject *term.Term, given term.Subst, head *term.Symbol, yield func(term.Subst, *Frame, *Extension) bool) bool {
	if p.stable && subject.Symbol() != p.pattern.Symbol() || subject.Kind() != p.pattern.Kind() {
		return true
	}
	if !Extends(head) {
		head = nil
	}
	var varBuffer, valueBuffer [8]*term.Term
	vars, values := varBuffer[:0], valueBuffer[:0]
	for _, v := range p.vars {
		if value := given.Lookup(v); value != nil {
			vars, values = append(vars, v), append(values, value)
		}
	}
	prog, fr := p.program(vars, head), &Frame{}
	fr.Fit(prog.size)
	fr.Terms[0] = subject
	copy(fr.Terms[1:], values)
	fr.Accept = func(fr *Frame) bool { return !yield(prog.bindings(slices.Clip(given), fr), fr, prog.extension) }
	return !prog.run(fr)
}

func (p *Pattern) program(given []*term.Term, head *term.Symbol) *program {
	first := p.programs.Load()
	for prog := first; prog != nil; prog = prog.next {
		if prog.head == head && slices.Equal(prog.given, given) {
			return prog
		}
	}
	prog, c := &program{given: slices.Clone(given), head: head, next: first}, NewCompiler(nil)
	subject := c.NewSlot()
	for _, v := range given {
		c.Give(v)
	}
	prog.extension = c.MatchPortion(p.pattern, head, subject)
	prog.bindings = c.Bindings()
	prog.run, prog.size = c.Finish(Yield), c.Size()
	p.programs.Store(prog) // a race loses a program, which is then compiled again
	return prog
}
