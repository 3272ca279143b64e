package unify

import (
	"slices"

	"reprove/rewrite/term"
)

// list solves left = right, which are two or more arguments each of the assoc operator f.
func (u *search) list(b branch, f *term.Symbol, left, right []*term.Term) {
	join := func(args ...*term.Term) *term.Term { return term.App(f, args...) }
	aligned := func(s, t *term.Term) bool { return term.Equal(s, t) || !flexible(f, s) && !flexible(f, t) }
	if l, r := len(left)-1, len(right)-1; aligned(left[l], right[r]) {
		u.solve(b.equate(join(left[:l]...), join(right[:r]...)).equate(left[l], right[r]))
		return
	}
	if aligned(left[0], right[0]) || !hasUnit(f) {
		u.solve(b.equate(join(left[1:]...), join(right[1:]...)).equate(left[0], right[0]))
	}
	if !aligned(left[0], right[0]) {
		u.split(b, f, left, right)
		u.split(b, f, right, left)
	}
}

// split takes the cases in which the head of long is empty, or starts with the head of short.
func (u *search) split(b branch, f *term.Symbol, long, short []*term.Term) {
	head := long[0]
	if !flexible(f, head) {
		return
	}
	repeated := slices.ContainsFunc(slices.Concat(long[1:], short), func(t *term.Term) bool { return t.Contains(head) })
	// Where head occurs once, a flexible head of short covers this case by starting with it.
	if hasUnit(f) && (repeated || !flexible(f, short[0])) {
		u.solve(b.equate(term.App(f, long[1:]...), term.App(f, short...)).equate(head, f.Identity))
	}
	if repeated {
		if b.splits++; b.splits > maxSplits {
			u.complete = false
			return
		}
	}
	rest := u.names.Fresh(f.Range.Top())
	b = b.equate(term.App(f, rest, term.App(f, long[1:]...)), term.App(f, short[1:]...))
	u.solve(b.equate(head, term.App(f, short[0], rest)))
}
