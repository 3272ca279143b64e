package checker

import "slices"

// A Lambda's arguments are its bound variables and then its body. Bound variables are numbered by their distance from
// their Lambda, and every term outside this file is closed, so no substitution can capture one.

// Lambda binds distinct variables in a body.
func (tb *Table) Lambda(vars []*Term, body *Term) *Term {
	vars, body = tb.own(vars), tb.Import(body)
	requireVariables(vars)
	mask := freeIn(vars)
	own := func(i int, depth int16) *Term {
		return tb.intern(Head{Form: bound, N: int32(i), Into: OpID(depth), Type: vars[i].typ})
	}
	args := make([]*Term, len(vars), len(vars)+1)
	for i := range vars {
		args[i] = own(i, 0)
	}
	body = tb.rewrite(body, func(t *Term, depth int16) *Term {
		if t.free&mask == 0 {
			return t
		}
		if i := slices.Index(vars, t); i >= 0 {
			return own(i, depth)
		}
		return nil
	})
	return tb.intern(Head{Form: Lambda}, append(args, body)...)
}

func requireVariables(vars []*Term) {
	for i, v := range vars {
		require(v.head.Form == Variable && !slices.Contains(vars[:i], v), "a binder needs distinct variables")
	}
}

// Binds returns the types of the variables of a Lambda.
func (t *Term) Binds() []Type {
	require(t.head.Form == Lambda, "a term is no Lambda")
	return mapped(t.args[:len(t.args)-1], (*Term).Type)
}

func (t *Term) body() *Term { return t.args[len(t.args)-1] }

// Open returns the body of a Lambda with values for its variables. It means that only where they have their types.
func (tb *Table) Open(lambda *Term, values ...*Term) *Term {
	require(lambda.head.Form == Lambda && len(values) == len(lambda.args)-1, "a Lambda gets the wrong number of values")
	values = tb.own(values)
	return tb.rewrite(tb.Import(lambda).body(), func(t *Term, depth int16) *Term {
		switch {
		case t.loose <= depth:
			return t
		case t.head.Form == bound:
			return values[t.head.N]
		}
		return nil
	})
}

// Apply is Open, with each value cast to the type of its variable.
func (tb *Table) Apply(lambda *Term, values ...*Term) *Term {
	values = slices.Clone(values)
	for i, typ := range lambda.Binds() {
		values[i] = tb.Cast(typ, values[i])
	}
	return tb.Open(lambda, values...)
}

// Replace puts a term in place of each of some others, all at once. Only variables are replaced inside witnesses.
func (tb *Table) Replace(t *Term, from, to []*Term) *Term {
	return tb.replace(t, from, to, every(from, func(u *Term) bool { return u.head.Form == Variable }))
}

// ReplaceOutside is Replace, but leaves witnesses as they are.
func (tb *Table) ReplaceOutside(t *Term, from, to []*Term) *Term {
	return tb.replace(t, from, to, false)
}

func (tb *Table) replace(t *Term, from, to []*Term, inWitnesses bool) *Term {
	require(len(from) == len(to), "a replacement has two lengths")
	mask, anyClosed := freeIn(from), slices.ContainsFunc(from, func(u *Term) bool { return u.free == 0 })
	return tb.rewrite(t, func(u *Term, _ int16) *Term {
		if u.free&mask == 0 && !anyClosed {
			return u
		}
		if i := slices.Index(from, u); i >= 0 {
			return to[i]
		}
		if u.head.Form == Witness && !inWitnesses {
			return u
		}
		return nil
	})
}

// rewrite rebuilds t with the images that change gives. Where that gives none, it goes on to the arguments.
func (tb *Table) rewrite(t *Term, change func(t *Term, depth int16) *Term) *Term {
	type place struct {
		term  *Term
		depth int16
	}
	var shared map[place]*Term
	if t.weight > 200 {
		shared = map[place]*Term{}
	}
	var visit func(*Term, int16) *Term
	visit = func(t *Term, depth int16) *Term {
		tb.spend(1)
		if image := change(t, depth); image != nil {
			return image
		}
		if image := shared[place{t, depth}]; image != nil {
			return image
		}
		image := t
		inside := func(arg *Term) *Term { return visit(arg, depth) }
		if t.head.Form == Lambda {
			image = tb.intern(t.head, append(without(t.args, len(t.args)-1), visit(t.body(), depth+1))...)
		} else if args := mapped(t.args, inside); !slices.Equal(args, t.args) {
			image = tb.build(t.head, args)
		}
		if shared != nil && t.weight > 8 {
			shared[place{t, depth}] = image
		}
		return image
	}
	return visit(t, 0)
}

func freeIn(terms []*Term) (mask uint64) {
	for _, t := range terms {
		mask |= t.free
	}
	return mask
}

// Mentions reports whether one of the variables occurs in t.
func (t *Term) Mentions(vars ...*Term) bool {
	mask := freeIn(vars)
	found := false
	t.walk(func(u *Term) bool {
		found = found || u.head.Form == Variable && slices.Contains(vars, u)
		return !found && u.free&mask != 0
	})
	return found
}

// Variables adds to vars each variable of t that is not yet there.
func (t *Term) Variables(vars []*Term) []*Term {
	t.walk(func(u *Term) bool {
		if u.head.Form == Variable && !slices.Contains(vars, u) {
			vars = append(vars, u)
		}
		return u.free != 0
	})
	return vars
}

// walk visits t, and the arguments of each term for which visit says so. It enters a large term only once.
func (t *Term) walk(visit func(*Term) bool) {
	var seen map[*Term]bool
	if t.weight > 200 {
		seen = map[*Term]bool{}
	}
	t.walkUnseen(visit, seen)
}

func (t *Term) walkUnseen(visit func(*Term) bool, seen map[*Term]bool) {
	t.table.spend(1)
	if !visit(t) || seen[t] {
		return
	}
	if seen != nil && t.weight > 8 {
		seen[t] = true
	}
	for _, arg := range t.args {
		arg.walkUnseen(visit, seen)
	}
}

// Exists says that some values of the variables meet a formula. Those that it does not mention are left out, which is
// sound because every variable has an inhabited type.
func (tb *Table) Exists(vars []*Term, body *Term) *Term {
	body = tb.formula(body)
	used := filtered(vars, func(v *Term) bool { return body.Mentions(v) })
	if len(used) == 0 {
		return body
	}
	return tb.intern(Head{Form: Exists}, tb.Lambda(used, body))
}

func (tb *Table) exists(lambda *Term) *Term {
	if lambda.body().loose == 0 {
		return tb.formula(lambda.body())
	}
	return tb.intern(Head{Form: Exists}, lambda)
}

// Forall says that all values of the variables meet a formula.
func (tb *Table) Forall(vars []*Term, body *Term) *Term { return tb.Not(tb.Exists(vars, tb.Not(body))) }

// closed says that a formula holds for all values of its variables.
func (tb *Table) closed(formula *Term) *Term { return tb.Forall(formula.Variables(nil), formula) }

// fresh returns a variable that is in none of the terms which a rule was given. The rule must bind it.
func (tb *Table) fresh(typ Type) *Term {
	tb.lastVar--
	return tb.intern(Head{Form: Variable, N: tb.lastVar, Type: tb.habitable(typ)})
}
