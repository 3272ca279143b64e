package ground

import (
	"context"
	"math/big"
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// MaxChoices is the most values that are listed for one variable.
const MaxChoices = 10_000

// Choices lists the values to try for a variable that a rule leaves unbound, given those that are bound.
// They include all that the rule can take. It returns nil where they are not seen to be few.
func (w *World) Choices(ctx context.Context, rule *term.Statement, v *term.Term, bound term.Subst) ([]*term.Term, error) {
	if values, err := w.Few(ctx, v.Sort()); values != nil || err != nil || !w.isInteger(v.Sort()) {
		return values, err
	}
	var lows, highs []*big.Int
	if minus := w.Module.Int(-1); minus == nil || !minus.Sort().Leq(v.Sort()) {
		lows = append(lows, new(big.Int))
	}
	for _, sides := range comparisons(w.Conjuncts(rule.Cond)) {
		if at := term.Index(sides[:], v); at >= 0 && bound.Apply(sides[1-at]).IsGround() {
			other, err := w.Reducer.Reduce(ctx, bound.Apply(sides[1-at]))
			if err != nil {
				return nil, err
			}
			if n, ok := other.Int(); ok && at == 0 {
				highs = append(highs, n)
			} else if ok {
				lows = append(lows, n)
			}
		}
	}
	if lows == nil || highs == nil {
		return nil, nil
	}
	values, n, high := []*term.Term{}, slices.MaxFunc(lows, (*big.Int).Cmp), slices.MinFunc(highs, (*big.Int).Cmp)
	if new(big.Int).Sub(high, n).Cmp(big.NewInt(MaxChoices)) > 0 {
		return nil, nil
	}
	for ; n.Cmp(high) <= 0; n = new(big.Int).Add(n, big.NewInt(1)) {
		if value := w.Module.BigInt(n); value.Sort().Leq(v.Sort()) {
			values = append(values, value)
		}
	}
	return values, nil
}

// comparisons returns pairs of terms of which the first is at most the second wherever cond holds.
func comparisons(cond term.Condition) (pairs [][2]*term.Term) {
	for _, fragment := range cond {
		switch t := fragment.Left; {
		case !isAsserted(fragment):
		case t.Is("number _<_"), t.Is("number _<=_"):
			pairs = append(pairs, [2]*term.Term{t.Args()[0], t.Args()[1]})
		case t.Is("number _>_"), t.Is("number _>=_"):
			pairs = append(pairs, [2]*term.Term{t.Args()[1], t.Args()[0]})
		}
	}
	return pairs
}

func isAsserted(f term.Fragment) bool { return f.Form == term.Equals && f.Right.Is(term.True) }

// Conjuncts returns a condition with a fragment for each argument of a conjunction.
func (w *World) Conjuncts(cond term.Condition) (parts term.Condition) {
	for _, fragment := range cond {
		terms := []*term.Term{fragment.Left}
		if isAsserted(fragment) && w.IsConjunction(fragment.Left) {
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

// isInteger reports whether a sort is a predefined one of whole numbers.
func (w *World) isInteger(sort *term.Sort) bool {
	return !slices.ContainsFunc(w.Module.Constructors(sort), func(f *term.Symbol) bool {
		return f.Special != term.Zero && f.Special != term.Successor && f.Special != term.Minus
	}) && slices.Contains(w.Module.BuiltInSorts(), sort)
}

// Few returns all values of a sort, or nil where they are not seen to be few.
func (w *World) Few(ctx context.Context, sort *term.Sort) (_ []*term.Term, err error) {
	if values, seen := w.few[sort]; seen {
		return values, nil
	}
	w.few[sort] = nil // so a sort whose values hold others of it has too many
	if w.few[sort], err = w.list(ctx, sort); err != nil {
		delete(w.few, sort)
	}
	return w.few[sort], err
}

func (w *World) list(ctx context.Context, sort *term.Sort) (normals []*term.Term, err error) {
	open := logic.OpenSorts(w.Module)
	if sort.IsKind() || slices.ContainsFunc(sort.Kind.Sorts, func(s *term.Sort) bool { return s.Leq(sort) && open[s] }) ||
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
			if values = append(values, built...); err != nil || built == nil || len(values) > MaxChoices {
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
