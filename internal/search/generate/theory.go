package generate

import (
	"context"
	"iter"
	"slices"

	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// theories is an instance of a module's theories. The elements of a theory's sort are its constants and some
// stand-ins, in a row. Each operator has one of a few plain meanings, such as `<` or `max` on that row.
type theories struct {
	size     int // how many stand-ins an open sort has
	meanings map[*term.Symbol]int
	rows     map[*term.Sort][]*term.Term // of each sort that an operator takes or gives; nil where it is not finite
}

const (
	plenty      = 3*MaxSize + 1 // of stand-ins, where no axiom has to be checked on them
	maxMeanings = 2000          // combinations that are tried for one size
	maxRow      = 64            // values of a sort over which an axiom is checked
)

// Models yields a Generator for each instance of the module's theories that is found. A run counts only if
// some instance has it, so the axioms are checked on all elements. With no theories, it yields g.
func (g *Generator) Models(ctx context.Context) iter.Seq[*Generator] {
	m := g.Module
	if m.Loose {
		return g.looseModels(ctx)
	}
	operators := slices.DeleteFunc(slices.Clone(m.Symbols), func(f *term.Symbol) bool {
		return !f.Parameter || g.Builds(f)
	})
	axioms := Axioms(m)
	return func(yield func(*Generator) bool) {
		if len(operators)+len(axioms) == 0 {
			yield(g)
			return
		}
		found := false // then smaller instances would show nothing more
		for _, size := range []int{usualWidth, 2, 1, 0} {
			if found || !g.canInterpret(operators, axioms) {
				return
			}
			rows := g.rows(size, operators, axioms)
			if size == 0 && slices.ContainsFunc(m.Kinds, g.lacksConstant) {
				return
			}
			for try := 0; try < maxMeanings && ctx.Err() == nil; try++ {
				meanings, rest := map[*term.Symbol]int{}, try
				for _, f := range operators {
					meanings[f], rest = rest%meaningCount(f), rest/meaningCount(f)
				}
				if rest > 0 {
					break
				}
				if model := g.model(ctx, theories{size, meanings, rows}, axioms); model != nil {
					if !yield(model) {
						return
					}
					found = true
				}
			}
		}
	}
}

// lacksConstant reports whether a kind has an open sort that would be empty with no stand-ins.
func (g *Generator) lacksConstant(kind *term.Kind) bool {
	return slices.ContainsFunc(kind.Sorts, func(sort *term.Sort) bool {
		return g.HasStandIns(sort) && !slices.ContainsFunc(g.constructors(sort), func(c *constructor) bool {
			return len(c.args) == 0
		})
	})
}

// Axioms returns what a module's theories demand of their instances.
func Axioms(m *term.Module) []*term.Statement {
	return slices.DeleteFunc(slices.Concat(m.Equations, m.Memberships, m.Rules),
		func(s *term.Statement) bool { return !s.Axiom })
}

// model returns the Generator of an instance, or nil if that breaks an axiom.
func (g *Generator) model(ctx context.Context, th theories, axioms []*term.Statement) *Generator {
	w := g.Fork()
	w.Reducer = reduce.New(w.Module) // a fork would take the calls that g has left alone for normal forms
	w.Reducer.Interpret = th.interpret
	model := New(w, g.claims)
	model.theories, model.Reducer.Limits = th, g.Reducer.Limits
	for f := range th.meanings {
		if !model.keepsDeclaration(f) {
			return nil
		}
	}
	if slices.ContainsFunc(axioms, func(axiom *term.Statement) bool { return !model.satisfies(ctx, axiom) }) {
		return nil
	}
	return model
}

// canInterpret reports whether evaluating the operators away leaves the statements their meaning.
func (g *Generator) canInterpret(operators []*term.Symbol, axioms []*term.Statement) bool {
	m := g.Module
	isCall := func(t *term.Term) bool { return slices.Contains(operators, t.Symbol()) }
	return !slices.ContainsFunc(axioms, func(s *term.Statement) bool { return slices.Contains(m.Rules, s) }) &&
		!slices.ContainsFunc(slices.Concat(m.Equations, m.Memberships, m.Rules), func(s *term.Statement) bool {
			return !s.Axiom && !s.Nonexec && s.Left.Any(isCall)
		})
}

// exists reports whether an atom is a literal, or a stand-in of the chosen instance.
func (g *Generator) exists(atom *term.Term) bool {
	for i := 0; atom.IsVar() && i < g.theories.size; i++ {
		if term.Equal(standIn(atom.Sort(), i), atom) {
			return true
		}
	}
	return !atom.IsVar()
}

// rows lists the values of the sorts that the operators and the axioms range over, where there are so many stand-ins.
func (g *Generator) rows(size int, operators []*term.Symbol, axioms []*term.Statement) map[*term.Sort][]*term.Term {
	var sorts []*term.Sort
	for _, f := range operators {
		sorts = append(append(sorts, f.Decls[0].Args...), f.Decls[0].Result)
	}
	for _, axiom := range axioms {
		for _, v := range axiomVars(axiom) {
			sorts = append(sorts, v.Sort())
		}
	}
	sized, rows := New(g.Fork(), nil), map[*term.Sort][]*term.Term{}
	sized.theories.size = size
	for _, sort := range sorts {
		var row []*term.Term
		for value := range sized.Domain(sort, sized.Flow().unknown, max(size, 1)) {
			row = append(row, value)
			if len(row) > maxRow || value.Any((*term.Term).IsLiteral) || Size(value) > maxSize/4 {
				row = nil
				break
			}
		}
		// A constant comes before the stand-ins, so that it can be the identity of `max`.
		slices.SortStableFunc(row, func(a, b *term.Term) int {
			return len(a.AppendVars(nil)) - len(b.AppendVars(nil))
		})
		rows[sort] = row
	}
	return rows
}

const maximum = 1 // among the meanings

func meaningCount(f *term.Symbol) int {
	if f.Arity() == 0 || f.Range == f.Signature.Special(term.True).Range {
		return 6
	}
	return 8
}

// interpret returns the value of a call under the meaning of its operator, or nil.
func (th theories) interpret(call *term.Term) *term.Term {
	f := call.Symbol()
	meaning, ok := th.meanings[f]
	if !ok {
		return nil
	}
	decl := f.Decls[0]
	var ranks []int
	for i, arg := range call.Args() {
		sort := decl.Args[min(i, f.Arity()-1)]
		if !arg.Sort().Leq(sort) {
			return nil
		}
		ranks = append(ranks, max(0, term.Index(th.rows[sort], arg)))
	}
	a, b := append(ranks, 1)[0], append(ranks, 1, 1)[1]
	if f.Range == f.Signature.Special(term.True).Range {
		return f.Signature.Bool([...]bool{a < b, a <= b, a == b, a != b, true, false}[meaning])
	}
	rank := [...]int{a, max(a, b), min(a, b), a + 1, 0, 1, a + b, a * b}[meaning]
	switch {
	case f.Arity() == 0:
		rank = [...]int{2, 1, 3, 4, 0, 100}[meaning]
	case meaning == maximum:
		rank = slices.Max(ranks)
	}
	if row := th.rows[decl.Result]; len(row) > 0 {
		return row[rank%len(row)]
	}
	if n := f.Signature.Int(int64(rank)); n != nil && n.Sort().Leq(decl.Result) {
		return n
	}
	return nil
}

// keepsDeclaration reports whether an operator's meaning gives values of the sort that it declares, and has its
// attributes. Terms are built modulo those, so they cannot be tested, but `max` on one row has them all.
func (g *Generator) keepsDeclaration(f *term.Symbol) bool {
	d := f.Decls[0]
	if row := g.theories.rows[d.Result]; f.Assoc || f.Idem || f.Identity != nil {
		return len(f.Decls) == 1 && g.theories.meanings[f] == maximum && len(row) > 0 && d.Args[0] == d.Result &&
			d.Args[1] == d.Result &&
			f.Range != f.Signature.Special(term.True).Range && (f.Identity == nil || term.Equal(f.Identity, row[0]))
	}
	var args []*term.Term
	for _, sort := range d.Args {
		args = append(args, term.Var("any", sort))
	}
	value := g.normal(term.App(f, args...))
	return len(f.Decls) == 1 && value != nil && value.Symbol() != f
}

func conclusion(axiom *term.Statement) term.Condition {
	if axiom.Right == nil {
		return term.Condition{{Form: term.HasSort, Left: axiom.Left, Sort: axiom.Sort}}
	}
	return term.Condition{{Left: axiom.Left, Right: axiom.Right}}
}

func axiomVars(axiom *term.Statement) []*term.Term {
	return slices.Concat(conclusion(axiom), axiom.Cond).AppendVars(nil)
}

// satisfies reports whether an axiom holds for all values. Where they are endless or many it cannot say so.
func (g *Generator) satisfies(ctx context.Context, axiom *term.Statement) bool {
	const maxCases = 50_000
	vars, then, cases := axiomVars(axiom), conclusion(axiom), 0
	var holds func(vars []*term.Term, s term.Subst) bool
	holds = func(vars []*term.Term, s term.Subst) bool {
		if len(vars) > 0 {
			row := g.theories.rows[vars[0].Sort()]
			return len(row) > 0 && !slices.ContainsFunc(row, func(value *term.Term) bool {
				return !holds(vars[1:], s.Bind(vars[0], value))
			})
		}
		applies, concludes := false, false
		err := g.Reducer.Solve(ctx, axiom.Cond, s, func(term.Subst) bool {
			applies = true
			return false
		})
		if applies && err == nil {
			err = g.Reducer.Solve(ctx, then, s, func(term.Subst) bool {
				concludes = true
				return false
			})
		}
		cases++
		return err == nil && applies == concludes && cases < maxCases
	}
	return holds(vars, nil)
}
