package explore

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// Glance is the size of the first sample in which a situation is looked for.
const Glance = 32

// glances are the sizes of all those samples. After them, a proof is tried that the situation never arises.
var glances = []int{Glance, 400, 3000}

// Unseen returns claims that no sampled state breaks, and of which any would show that a claim is vacuous: for each
// constructor in its pattern, that no state has it in that place, and that no state meets its guard.
func (e *Explorer) Unseen(ctx context.Context, c *model.Claim) (unseen []*model.Claim, err error) {
	never := func(pattern *term.Term, given term.Condition) {
		unseen = append(unseen, &model.Claim{Name: c.Name, Pos: c.Pos, End: c.End, Pattern: pattern, Given: given,
			Never: true})
	}
	switch {
	case c.Kind == model.Equation:
		return e.unmet(ctx, c)
	case c.Kind != model.Safety && c.Kind != model.LeadsTo,
		c.Never && len(c.Given) == 0 && e.mentions(c.Pattern, false) <= 1:
		return nil, nil
	}
	var patterns []*term.Term
	for _, pattern := range skeletons(c.Pattern) {
		pattern = renumber(pattern, new(int))
		if term.Index(patterns, pattern) < 0 {
			patterns = append(patterns, pattern)
			never(pattern, nil)
		}
	}
	if guard := c.Premise(); !c.Never && (len(guard) > 0 || c.Kind == model.LeadsTo) {
		never(c.Pattern, guard)
		unseen[len(unseen)-1].For = c.For
	}
	for i := 0; i < len(glances) && len(unseen) > 0 && err == nil; i++ {
		var sample *Sample
		sample, err = e.Sample(ctx, glances[i])
		unseen = slices.DeleteFunc(unseen, func(never *model.Claim) bool {
			at, _ := sample.Find(ctx, never) // ctx.Err is returned
			return at >= 0
		})
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return unseen, nil
}

// unmet returns the claim that the condition of an Equation is never met, unless values are found that meet it.
func (e *Explorer) unmet(ctx context.Context, c *model.Claim) ([]*model.Claim, error) {
	never := &model.Claim{Name: c.Name, Kind: model.Equation, Pos: c.Pos, End: c.End, Given: c.Premise(), Never: true}
	if c.Never || len(never.Given) == 0 {
		return nil, nil
	}
	if found, err := e.Refute(ctx, never, Quick); found != nil || err != nil {
		return nil, err
	}
	return []*model.Claim{never}, nil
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
func (e *Explorer) Unfired(ctx context.Context) (unfired []Unfired, err error) {
	rules := slices.Clone(e.Rules)
	for i := 0; i < len(glances) && len(rules) > 0; i++ {
		sample, err := e.Sample(ctx, glances[i])
		if err != nil {
			return nil, err
		}
		rules = slices.DeleteFunc(rules, func(rule *term.Statement) bool {
			return slices.Contains(sample.fired, rule)
		})
	}
	for _, rule := range rules {
		u := Unfired{Rule: rule}
		if pattern := e.enabling(rule); pattern != nil {
			u.Never = &model.Claim{Name: rule.Label, Pos: rule.Pos, End: rule.Pos, Pattern: pattern, Given: rule.Cond,
				Never: true}
		}
		unfired = append(unfired, u)
	}
	return unfired, nil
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
			args[i] = pattern
			if sort.Kind != kind {
				args[i] = fresh(sort)
			}
		}
		pattern = term.App(holder, args...)
	}
	return nil
}
