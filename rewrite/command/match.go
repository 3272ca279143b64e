package command

import (
	"context"

	"reprove/rewrite/match"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// A matcher is one solution of match or xmatch. Its portion is nil for the whole subject.
type matcher struct {
	subst   term.Subst
	portion *term.Term
}

func (s *Session) match(ctx context.Context, c *syntax.Command) error {
	q, err := s.readQuery(c, "<=?")
	if err != nil {
		return err
	}
	m, pattern, subject := q.module, q.Terms[0], q.Terms[1]
	if err := s.admit(c, q, pattern); err != nil {
		return err
	}
	s.Close()
	r := s.stepper(m).Reducer()
	extended := c.Name == "xmatch" && !subject.IsVar() && match.Extends(subject.Symbol())
	return s.start(ctx, c, listing[matcher]{
		each: func(ctx context.Context, yield func(matcher) bool) error {
			if extended {
				return r.XMatch(ctx, pattern, q.Cond(), subject, func(subst term.Subst, portion *term.Term) bool {
					return yield(matcher{subst, portion})
				})
			}
			return r.Match(ctx, pattern, q.Cond(), subject, func(subst term.Subst) bool { return yield(matcher{subst: subst}) })
		},
		show: func(ctx context.Context, number int, found matcher) {
			s.printf("\nMatcher %d\n", number)
			if found.portion != nil {
				s.printf("Matched portion = %s\n", s.printer(m).Term(found.portion))
			} else if extended {
				s.printf("Matched portion = (whole)\n")
			}
			s.substitution(ctx, m, found.subst)
		},
		end: func(total int) {
			if total == 0 {
				s.printf("No match.\n")
			}
		},
	}.job(c.Bounds[0]))
}
