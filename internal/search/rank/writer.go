package rank

import (
	"slices"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/search/budget"
	"reprove/internal/search/prove"
	rewriting "reprove/rewrite/term"
)

type term = checker.Term

// A writer states exprs in the logic, as terms about the state before a step.
type writer struct {
	*checker.Starvation
	theory *flat.Theory
	fields map[*field]*term
	rigid  []*term // as in the graph
	graph  *graph
	vars   int // how many it has made

	induction *prove.Induction
	lemmas    []prove.LemmaInstance // that it has stated
}

// firstVar is above the numbers of the variables of statements, and of the prover's own.
const firstVar = 1 << 19

func (w *writer) newVar(typ checker.Type) *term {
	w.vars++
	return w.Var(firstVar+w.vars, typ)
}

func (w *writer) newVarFor(v *rewriting.Term) *term { return w.newVar(w.theory.ValuesOf(v.Sort())) }

func (w *writer) state(e *expr) *term { return e.logic(w) }

// number states a number, or a formula as 1 or 0.
func (w *writer) number(e *expr) *term {
	if e.isTest {
		return w.If(e.logic(w), w.Int(1), w.Int(0))
	}
	return w.Cast(checker.LiteralType(checker.Integers), e.logic(w))
}

// natural is a number, or 0 in place of a negative one.
func (w *writer) natural(t *term) *term {
	if t.IsOnly(checker.Naturals) {
		return t
	}
	return w.If(w.AtLeast(t, w.Int(0)), t, w.Int(0))
}

// must stops the search where the logic cannot state something of the user's.
func (w *writer) must(e *checker.Expr, err error) *term {
	if err != nil {
		budget.Stop(err)
	}
	return w.Read(e)
}

// instance states a liveness lemma at some values.
func (w *writer) instance(theorem *prove.Theorem, values []*term) *term {
	shared, leads, _ := w.induction.LeadsTo(theorem.Claim) // a theorem's claim can be stated
	w.lemmas = append(w.lemmas, prove.LemmaInstance{Theorem: theorem, Values: values})
	return w.Replace(leads, shared, values)
}

// selectFields gives each field of the root its term.
func (w *writer) selectFields(p *shape, t *term) {
	if p.field != nil {
		w.fields[p.field] = w.Cast(w.theory.ValuesOf(p.field.variable.Sort()), t)
	}
	for i, arg := range p.args {
		w.selectFields(arg, w.Select(w.theory.OpOf(p.op), i, t))
	}
}

// matches says that the state matches a pattern under a condition. The known variables have the given values, and it
// returns new ones for the others. Further terms over all of those come back in the logic too.
func (w *writer) matches(
	pattern *rewriting.Term, cond rewriting.Condition, known []*rewriting.Term, values []*term, more ...*rewriting.Term,
) (vars []*term, formula *term, stated []*term) {
	reader := w.theory.Reader()
	fits := w.Equal(w.Before, w.must(reader.Pattern(pattern)))
	for _, v := range cond.AppendVars(slices.Clone(known)) {
		w.must(reader.Term(v)) // so that a := does not hide it
	}
	parts := []*term{w.And(fits, w.must(reader.Condition(cond)))}
	for _, t := range more {
		parts = append(parts, w.must(reader.Term(t)))
	}
	var from, to []*term
	written, names := reader.Variables()
	for i, name := range names {
		from = append(from, w.Read(written[i]))
		if at := rewriting.Index(known, name); at >= 0 {
			to = append(to, values[at])
		} else {
			vars = append(vars, w.newVarFor(name))
			to = append(to, vars[len(vars)-1])
		}
	}
	parts = w.Replace(w.Tuple(parts...), from, to).Args()
	return vars, parts[0], parts[1:]
}

// nameFields makes a variable for each field of a row and of its ancestors.
func (w *writer) nameFields(q query) (vars []*term) {
	for r := q.row; r != q.root; r = r.parent {
		for _, f := range r.fields(nil) {
			w.fields[f] = w.newVarFor(f.variable)
			vars = append(vars, w.fields[f])
		}
	}
	return vars
}

// occurrence says that some new variables are the fields of an occurrence. Others may speak of the needed ones.
func (w *writer) occurrence(q query, needed []*field) (vars []*term, formula *term) {
	vars = w.nameFields(q)
	for _, guard := range q.guards {
		needed = appendNew(needed, guard.fields...)
	}
	var parts []*term
	for r := q.row; r != q.root; r = r.parent {
		element, site := w.pattern(r.shape, needed, &vars), w.fields[r.site]
		needed = appendNew(needed, r.site)
		if r.site.join == nil {
			parts = append(parts, w.Equal(site, element))
			continue
		}
		join := w.theory.OpOf(r.site.join)
		if !slices.Contains(needed, r.ahead) && !slices.Contains(needed, r.behind) {
			parts = append(parts, w.Has(join, 1, element, site))
			continue
		}
		i, length := w.newVar(checker.LiteralType(checker.Naturals)), w.Length(join, site)
		w.fields[r.ahead], w.fields[r.behind] = i, w.Sub(length, w.Add(i, w.Int(1)))
		vars, parts = append(vars, i), append(parts, w.Less(i, length), w.Equal(w.At(join, site, i), element))
	}
	return vars, w.And(append(parts, mapped(q.guards, w.state)...)...)
}

// pattern states a shape. A set of attributes gets a new variable for those that tell nothing.
func (w *writer) pattern(p *shape, needed []*field, vars *[]*term) *term {
	switch {
	case p.field != nil:
		return w.fields[p.field]
	case p.constant != nil:
		return w.must(w.theory.Reader().Pattern(p.constant))
	}
	var args []*term
	for _, arg := range p.args {
		if !p.op.Assoc || arg.tells(func(f *field) bool { return slices.Contains(needed, f) }) {
			args = append(args, w.pattern(arg, needed, vars))
		}
	}
	if p.op.Assoc && (p.op.Identity != nil || len(args) < len(p.args)) {
		rest := w.newVar(w.theory.ValuesOf(widest(p.op)))
		*vars, args = append(*vars, rest), append(args, rest)
	}
	if p.op.Assoc && len(args) == 1 {
		return args[0]
	}
	return w.Construct(w.theory.OpOf(p.op), args...)
}

// tells reports whether an attribute has more than blanks.
func (p *shape) tells(isNeeded func(*field) bool) bool {
	return slices.ContainsFunc(p.args, func(arg *shape) bool { return arg.field == nil || isNeeded(arg.field) })
}

// widest returns the greatest sort that an operator is declared into.
func widest(f *rewriting.Symbol) *rewriting.Sort {
	sort := f.Decls[0].Result
	for _, d := range f.Decls {
		if sort.Leq(d.Result) && !d.Result.IsKind() {
			sort = d.Result
		}
	}
	return sort
}

// sum adds up a weight over the occurrences of a query.
func (w *writer) sum(q query, weight *expr) *term {
	w.nameFields(q)
	body := w.If(w.And(mapped(q.guards, w.state)...), w.number(weight), w.Int(0))
	for r := q.row; r != q.root; r = r.parent {
		body = w.sumOver(r.site.join, w.fields[r.site], r.shape, body)
	}
	return body
}

// sumOver adds up a body over the elements that have a shape.
func (w *writer) sumOver(join *rewriting.Symbol, collection *term, p *shape, body *term) *term {
	if join == nil {
		return w.weigh(p, collection, body)
	}
	f := w.theory.OpOf(join)
	x := w.newVar(w.ElementOf(f, collection))
	return w.Make(checker.Head{Form: checker.Fold, Op: f.ID}, w.Lambda([]*term{x}, w.weigh(p, x, body)), collection)
}

// weigh returns a body at the fields of a term, or 0 if that lacks the shape.
func (w *writer) weigh(p *shape, t, body *term) *term {
	switch {
	case p.field != nil:
		v := w.fields[p.field]
		return w.If(w.Is(v.Type(), t), w.Replace(body, []*term{v}, []*term{w.Cast(v.Type(), t)}), w.Int(0))
	case p.constant != nil:
		return w.If(w.Equal(t, w.pattern(p, nil, nil)), body, w.Int(0))
	}
	f := w.theory.OpOf(p.op)
	isUsed := func(f *field) bool { return body.Mentions(w.fields[f]) }
	for i, arg := range p.args {
		switch {
		case !p.op.Assoc:
			body = w.weigh(arg, w.Select(f, i, t), body)
		case slices.ContainsFunc(arg.fields(nil), isUsed):
			body = w.sumOver(p.op, t, arg, body)
		case arg.tells(isUsed):
			blanks := mapped(arg.fields(nil), func(f *field) *term { return w.fields[f] })
			has := w.Has(f, 1, w.pattern(arg, nil, &blanks), t)
			body = w.If(w.Exists(blanks, has), body, w.Int(0))
		}
	}
	if p.op.Assoc {
		return body
	}
	return w.If(w.Test(f, t), body, w.Int(0))
}
