package explore

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// Unseen returns, for each constructor in a claim's pattern that no explored state has in that
// place, the claim that none ever does. Proving any of them shows that the claim is vacuous.
func (e *Explorer) Unseen(ctx context.Context, c *model.Claim) ([]*model.Claim, error) {
	return inTurn(ctx, e, func() (unseen []*model.Claim) {
		if c.Kind != model.Safety || c.Never && len(c.Given) == 0 && e.mentions(c.Pattern, false) <= 1 {
			return nil
		}
		var patterns []*term.Term
		for _, pattern := range skeletons(c.Pattern) {
			if pattern = renumber(pattern, new(int)); term.Index(patterns, pattern) < 0 {
				patterns = append(patterns, pattern)
				unseen = append(unseen, &model.Claim{Name: c.Name, Pos: c.Pos, End: c.End, Pattern: pattern, Never: true})
			}
		}
		e.glance(ctx, func(state *term.Term, _ func(*term.Statement) bool) bool {
			unseen = slices.DeleteFunc(unseen, func(never *model.Claim) bool {
				return state != nil && e.isShown(never, state)
			})
			return len(unseen) > 0
		})
		return unseen
	})
}

// mentions counts the separate things that a pattern asks of a state. A tuple that is the only
// form of its sort asks nothing, unless it is an element, and an object's class is not counted.
func (e *Explorer) mentions(t *term.Term, isElement bool) int {
	if t.IsVar() {
		return 0
	}
	n := 0
	for i, arg := range t.Operands() {
		if !t.Symbol().Object || i != 1 {
			n += e.mentions(arg, t.Symbol().Assoc)
		}
	}
	if n == 0 && (isElement || t.IsLiteral() || len(e.Module.Constructors(t.Kind().Top())) > 1) {
		return 1
	}
	return n
}

// skeletons returns t once for each innermost constructor, with variables for all off the way to it.
func skeletons(t *term.Term) []*term.Term {
	if t.IsVar() {
		return nil
	}
	op, args := t.Symbol(), t.Args()
	var found []*term.Term
	for i, arg := range args {
		for _, inner := range skeletons(arg) {
			var parts []*term.Term
			switch {
			case op.Assoc && op.Comm:
				parts = []*term.Term{inner, anything(t, op, i)}
			case op.Assoc:
				for j, part := range []*term.Term{anything(t, op, i), inner, anything(t, op, i)} {
					if op.Identity != nil || j == 1 || j == 0 && i > 0 || j == 2 && i < len(args)-1 {
						parts = append(parts, part)
					}
				}
			default:
				for j, other := range args {
					parts = append(parts, anything(other, op, j))
				}
				parts[i] = inner
			}
			found = append(found, term.App(op, parts...))
		}
	}
	if len(found) == 0 {
		return []*term.Term{t}
	}
	return found
}

// anything returns a variable for t as argument i of op: t itself if it is one, since its sort may matter.
func anything(t *term.Term, op *term.Symbol, i int) *term.Term {
	if t.IsVar() {
		return t
	}
	widest := t.Sort()
	for _, decl := range op.Decls {
		for j, sort := range decl.Args {
			if (j == i || op.Comm || op.Assoc) && widest.Leq(sort) {
				widest = sort
			}
		}
	}
	return term.Var("_", widest)
}

// renumber gives each occurrence of a variable a name of its own.
func renumber(t *term.Term, n *int) *term.Term {
	if t.IsVar() {
		*n++
		return term.Var(fmt.Sprintf("X%d", *n), t.Sort())
	}
	return t.Map(func(arg *term.Term) *term.Term { return renumber(arg, n) })
}

// An Unfired is a rule that no explored state takes.
type Unfired struct {
	Rule  *term.Statement
	Never *model.Claim // says that no reachable state does; nil where one pattern cannot say so
}

// Unfired returns the rules that were not seen to fire.
func (e *Explorer) Unfired(ctx context.Context) ([]Unfired, error) {
	return inTurn(ctx, e, func() (unfired []Unfired) {
		rules := slices.Clone(e.Rules)
		e.glance(ctx, func(_ *term.Term, fired func(*term.Statement) bool) bool {
			rules = slices.DeleteFunc(rules, fired)
			return len(rules) > 0
		})
		for _, rule := range rules {
			u := Unfired{Rule: rule}
			if pattern := e.enabling(rule); pattern != nil {
				u.Never = &model.Claim{Name: rule.Label, Pos: rule.Pos, End: rule.Pos, Pattern: pattern, Given: rule.Cond, Never: true}
			}
			unfired = append(unfired, u)
		}
		return unfired
	})
}

// enabling returns the pattern of the states that a rule's left side applies to, if its kind has
// just one place in a state, and otherwise nil.
func (e *Explorer) enabling(rule *term.Statement) *term.Term {
	pattern := rule.Left
	if e.System.Reach != nil {
		return pattern
	}
	if len(e.Inits) == 0 {
		return nil
	}
	state, n := e.Inits[0].Term.Kind(), 0
	fresh := func(sort *term.Sort) *term.Term {
		n++
		return term.Var(fmt.Sprintf("REST%d", n), sort)
	}
	for range e.Module.Kinds {
		kind := pattern.Kind()
		var join, holder *term.Symbol
		for _, op := range e.Module.Symbols {
			switch {
			case !e.Module.IsConstructor(op) || !slices.Contains(op.Domain, kind):
			case op.Assoc && op.Identity != nil && join == nil:
				join = op
			case holder != nil || kind == state || slices.Contains(op.Domain[slices.Index(op.Domain, kind)+1:], kind):
				return nil
			default:
				holder = op
			}
		}
		if join != nil {
			parts := []*term.Term{pattern, fresh(join.Decls[0].Args[0])}
			if !join.Comm {
				parts = slices.Insert(parts, 0, fresh(join.Decls[0].Args[0]))
			}
			pattern = term.App(join, parts...)
		}
		if kind == state {
			return pattern
		}
		if holder == nil || len(holder.Decls) > 1 || join != nil && len(join.Decls) > 1 {
			return nil
		}
		args := make([]*term.Term, holder.Arity())
		for i, sort := range holder.Decls[0].Args {
			if args[i] = pattern; sort.Kind != kind {
				args[i] = fresh(sort)
			}
		}
		pattern = term.App(holder, args...)
	}
	return nil
}
