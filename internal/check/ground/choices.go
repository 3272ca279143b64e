package ground

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// MaxChoices is the most values that are listed for one variable.
const MaxChoices = 10_000

// Choices lists the values to try for a variable that a rule leaves unbound, given those that are bound.
// They include all that the rule can take. It returns nil where they are not seen to be few.
func (w *World) Choices(
	ctx context.Context, rule *term.Statement, v *term.Term, bound term.Subst,
) ([]*term.Term, error) {
	return w.Guard(rule).Choices(ctx, v, bound)
}

// Conjuncts returns a condition with a fragment for each argument of a conjunction.
func (w *World) Conjuncts(cond term.Condition) (parts term.Condition) {
	for _, fragment := range cond {
		terms := []*term.Term{fragment.Left}
		if fragment.IsAssertion() && w.IsConjunction(fragment.Left) {
			terms = fragment.Left.Args()
		}
		for _, fragment.Left = range terms {
			parts = append(parts, fragment)
		}
	}
	return parts
}

// IsConjunction reports whether t comes to true only where all its arguments do. A user's equation
// for `and` can make it true of arguments that are stuck.
func (w *World) IsConjunction(t *term.Term) bool {
	return t.Is(term.And) && !slices.ContainsFunc(w.Module.Equations, func(eq *term.Statement) bool {
		return !eq.Predefined && eq.Left.Kind() == t.Kind() && match.MayHead(eq.Left, t.Symbol(), nil)
	})
}

// Few returns all values of a sort, or nil where they are not seen to be few.
func (w *World) Few(ctx context.Context, sort *term.Sort) (_ []*term.Term, err error) {
	if values, seen := w.few[sort]; seen {
		return values, nil
	}
	w.few[sort] = nil // so a sort whose values hold others of it has too many
	w.few[sort], err = w.list(ctx, sort)
	if err != nil {
		delete(w.few, sort)
	}
	return w.few[sort], err
}

func (w *World) list(ctx context.Context, sort *term.Sort) (normals []*term.Term, err error) {
	if w.Literal && !sort.IsKind() && !model.HasValues(w.Module)[sort] {
		return []*term.Term{}, nil
	}
	open := model.OpenSorts(w.Module)
	isOpenSubsort := func(s *term.Sort) bool { return s.Leq(sort) && open[s] }
	if sort.IsKind() || slices.ContainsFunc(sort.Kind.Sorts, isOpenSubsort) ||
		slices.ContainsFunc(w.Module.Memberships, func(mb *term.Statement) bool { return mb.Sort.Leq(sort) }) {
		return nil, nil
	}
	var values []*term.Term
	for _, f := range w.Module.Constructors(sort) {
		for _, d := range f.Decls {
			if !d.Result.Leq(sort) {
				continue
			}
			built, err := w.applications(ctx, f, d.Args)
			values = append(values, built...)
			if err != nil || built == nil || len(values) > MaxChoices {
				return nil, err
			}
		}
	}
	slices.SortFunc(values, term.Compare)
	for _, value := range slices.CompactFunc(values, term.Equal) {
		normal, err := w.Reducer.Reduce(ctx, value)
		if err != nil {
			return nil, err
		}
		if term.Equal(normal, value) {
			normals = append(normals, value)
		}
	}
	return normals, nil
}

// applications returns f on all values of those sorts, or nil where they are not seen to be few.
func (w *World) applications(ctx context.Context, f *term.Symbol, sorts []*term.Sort) (terms []*term.Term, err error) {
	if slices.Contains([]term.Special{term.Floats, term.Strings, term.Qids}, f.Special) {
		return nil, nil
	}
	tuples := [][]*term.Term{nil}
	for _, sort := range sorts {
		values, err := w.Few(ctx, sort)
		if err != nil || len(tuples)*len(values) > MaxChoices {
			return nil, err
		}
		var longer [][]*term.Term
		for _, tuple := range tuples {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(tuple), value))
			}
		}
		tuples = longer
	}
	for _, tuple := range tuples {
		terms = append(terms, term.App(f, tuple...))
	}
	return terms, nil
}
