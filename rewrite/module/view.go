package module

import (
	"maps"
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A view maps a theory into what its unit imports last.
type view struct {
	from  *unit
	sorts *morphism
	ops   []*viewTarget // one for each operator of the theory
}

// A viewTarget is what a view makes of one operator: another, or a term.
type viewTarget struct {
	from, op opRef
	term     *term.Term
	vars     []string // that stand for the arguments in term
}

func (u *unit) target() *unit { return u.imports[len(u.imports)-1] }

func (db *Database) buildView(def *syntax.View) (value, diag.List) {
	s := &scope{db: db, cafe: def.Cafe != nil}
	if failure := s.declare(def.Parameters.List); failure != nil {
		return value{}, failure
	}
	s.theories = allAsTheories
	from, failure := s.closed(&def.From)
	s.theories = noTheories
	if failure != nil {
		return value{}, failure
	}
	if !from.theory {
		return value{}, fail(def.From.Pos(), "a view is from a theory, and %s is a module", from.name)
	}
	to, failure := s.closed(&def.To)
	if failure != nil {
		return value{}, failure
	}
	u, failure := db.newView(def, from, append(slices.Clip(s.parameters), to))
	return value{u, s.parameters}, failure
}

// newView maps a theory into the last of some imports.
func (db *Database) newView(def *syntax.View, from *unit, imports []*unit) (*unit, diag.List) {
	v := &view{from: from, sorts: newMorphism()}
	u := db.newUnit(&source{name: def.Name.Text, pos: def.Name.Pos, view: v, cafe: from.cafe}, imports...)
	mappings, failure := def.Mappings()
	if u.cafe {
		mappings = u.withDefaults(mappings)
	}
	if failure == nil {
		failure = u.mapSorts(mappings)
	}
	if failure == nil {
		failure = db.mapOps(u, def, mappings)
	}
	if failure != nil {
		return nil, failure
	}
	if u.cafe {
		return db.shareView(u), nil
	}
	return u, nil
}

func (u *unit) mapSorts(mappings []syntax.Mapping) diag.List {
	v, theory := u.view, theories(u.view.from)
	order, failure := orderSorts(closure(u))
	if failure != nil {
		return failure
	}
	mappable := sortNames(theory)
	for _, mapping := range mappings {
		switch m := mapping.Sort; {
		case m == nil, m.From.Text == m.To.Text && order.Sort(m.To.Text) != nil:
		case !mappable[m.From.Text]:
			return diag.List{unknownSort(m.From, v.from, mappable)}
		case order.Sort(m.To.Text) == nil:
			return diag.List{unknownSort(m.To, u.target(), sortNames(closure(u)))}
		default:
			v.sorts.sorts[m.From.Text] = m.To.Text
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sortNames(closure(v.from)))) {
		if order.Sort(v.sorts.sort(name)) == nil && mappable[name] {
			err := diag.Errorf(u.pos, "view %s does not map sort %s", u.name, name)
			if u.cafe {
				return diag.List{err.WithHint("write a view with `sort %s -> ...`, or name a principal-sort", name)}
			}
			return diag.List{err.WithHint("add `sort %s to ... .`", name)}
		}
	}
	for _, t := range theory {
		for _, pair := range t.subsorts {
			sub, super := order.Sort(v.sorts.sort(pair[0])), order.Sort(v.sorts.sort(pair[1]))
			if sub == nil || super == nil || !sub.Leq(super) {
				return fail(u.pos, "view %s does not keep the subsort %s < %s", u.name, pair[0], pair[1])
			}
		}
	}
	return nil
}

// An opMapper finds the target of each operator of a view's theory.
type opMapper struct {
	*unit
	from, to *reader
	targets  map[*term.Symbol]*viewTarget
}

func (db *Database) mapOps(u *unit, def *syntax.View, mappings []syntax.Mapping) diag.List {
	if !slices.ContainsFunc(theories(u.view.from), func(t *unit) bool { return t.ops != nil }) &&
		!slices.ContainsFunc(mappings, func(m syntax.Mapping) bool { return m.Op != nil }) {
		return nil
	}
	m := &opMapper{unit: u, targets: map[*term.Symbol]*viewTarget{}}
	fromVars, toVars := map[string]typ{}, map[string]typ{}
	for _, mapping := range mappings {
		if vars := mapping.Vars; vars != nil {
			t := writtenType(vars.Type)
			for _, name := range vars.Names {
				fromVars[name.Text], toVars[name.Text] = t, u.view.sorts.typ(t)
			}
		}
	}
	var failure diag.List
	if m.from, failure = db.newReader(closure(u.view.from), fromVars, nil); failure != nil {
		return failure
	}
	if m.to, failure = db.newReader(closure(u), toVars, nil); failure != nil {
		return failure
	}
	for _, mapping := range slices.Backward(mappings) {
		switch {
		case mapping.Op == nil:
		case mapping.Op.Term() != nil:
			failure = append(m.toTerm(mapping.Op.From.Tokens, mapping.Op.Term()), failure...)
		default:
			failure = append(m.toOp(mapping.Op), failure...)
		}
	}
	for _, f := range m.from.sig.Symbols {
		if f.Parameter && m.targets[f] == nil && failure == nil {
			failure = m.aim(f, syntax.Name{Text: f.Name, Pos: def.Name.Pos})
		}
		if target := m.targets[f]; target != nil {
			u.view.ops = append(u.view.ops, target)
		}
	}
	return failure
}

// toOp, as Maude does, ignores a mapping that fits no operator.
func (m *opMapper) toOp(mapping *syntax.OpMapping) (failure diag.List) {
	for _, f := range m.from.sig.Named(syntax.OpName(mapping.From.Tokens).Text) {
		if f.Parameter && fitsRank(refOf(f), mapping.Rank, m.from.sig) {
			failure = append(failure, m.aim(f, syntax.OpName(mapping.To.Tokens))...)
		}
	}
	return failure
}

func (m *opMapper) aim(f *term.Symbol, name syntax.Name) diag.List {
	from := refOf(f)
	to := m.view.sorts.op(name.Text, from)
	g := to.in(m.to.sig)
	if g == nil {
		err := diag.Errorf(name.Pos, "%s has no operator %s to stand for %s of %s",
			m.target().name, name.Text, f.Name, m.view.from.name)
		if m.cafe {
			return diag.List{err.WithHint("map it with `op %s -> ...`", f.Name)}
		}
		return diag.List{err.WithHint("map it with `op %s to ... .`, or to a term with `to term`", f.Name)}
	}
	m.targets[f] = &viewTarget{from: from, op: refOf(g)}
	return nil
}

func (m *opMapper) toTerm(left, right []token.Token) diag.List {
	call, err := m.from.grammar.AsWritten(left, m.from.vars)
	if err != nil {
		return diag.From(err)
	}
	malformed := fail(left[0].Pos, "expected an operator of %s on distinct variables", m.view.from.name)
	f := call.Symbol()
	if f == nil || !f.Parameter || len(call.Args()) != f.Arity() {
		return malformed
	}
	target := &viewTarget{from: refOf(f)}
	for _, arg := range call.Args() {
		if !arg.IsVar() || slices.Contains(target.vars, arg.Name()) {
			return malformed
		}
		target.vars = append(target.vars, arg.Name())
	}
	kinds := make([]*term.Kind, f.Arity()+1)
	for i, t := range m.view.sorts.op(f.Name, target.from).types {
		if t.in(m.to.sig) == nil {
			return fail(left[0].Pos, "%s has no sort %s", m.target().name, t.sort)
		}
		kinds[i] = t.in(m.to.sig).Kind
	}
	if target.term, err = m.to.grammar.Term(right, m.to.vars, kinds[f.Arity()]); err != nil {
		return diag.From(err)
	}
	for _, v := range target.term.AppendVars(nil) {
		if i := slices.Index(target.vars, v.Name()); i < 0 || kinds[i] != v.Kind() {
			return fail(right[0].Pos, "variable %s is no argument of %s", v.Name(), f.Name)
		}
	}
	m.targets[f] = target
	return nil
}
