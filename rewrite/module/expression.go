package module

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// The limits on a flattened module. Without them, a few lines of instances could describe one of any size.
const (
	maxParts    = 2000 // the modules, instances and renamed copies in it
	maxSortName = 2000 // in bytes
)

func checkSize(pos diag.Pos, units []*unit) diag.List {
	if len(units) > maxParts {
		return fail(pos, "this imports more modules than the limit of %d", maxParts)
	}
	for _, u := range units {
		for _, s := range u.sorts {
			if len(s.Text) > maxSortName {
				return fail(pos, "this has a sort whose name is longer than the limit of %d bytes", maxSortName)
			}
		}
	}
	return nil
}

// A scope evaluates module expressions inside a module or a view.
type scope struct {
	db         *Database
	parameters []*unit

	cafe      bool // names and arguments are CafeOBJ's
	inPrelude bool
	theories  theoryUse
}

// module returns the module with a name. One language cannot import the other's.
func (s *scope) module(name syntax.Name) (value, diag.List) {
	if s.cafe {
		return s.cafeModule(name)
	}
	v, failure := s.db.lookup(name, false)
	if failure == nil && v.cafe {
		return value{}, fail(name.Pos, "%s is written in CafeOBJ, so Maude cannot import it", name.Text)
	}
	return v, failure
}

// closed evaluates an expression that must have all its arguments.
func (s *scope) closed(expr *syntax.Expr) (*unit, diag.List) {
	v, failure := s.expression(expr)
	if failure == nil && v.free != nil {
		return nil, lacksArguments(expr.Pos(), v)
	}
	return v.unit, failure
}

func lacksArguments(pos diag.Pos, v value) diag.List {
	p := v.free[0].parameter
	err := diag.Errorf(pos, "%s needs an argument for its parameter %s", v.name, p.name)
	if v.cafe {
		return diag.List{err.WithHint("write %s(%s <= VIEW), with a view from %s", v.name, p.name, p.theory.name)}
	}
	return diag.List{err.WithHint("give it a view from %s, in braces", p.theory.name)}
}

func (s *scope) expression(expr *syntax.Expr) (value, diag.List) {
	if len(expr.Summands) == 1 {
		return s.summand(expr.Summands[0])
	}
	var summands, free []*unit
	for _, summand := range expr.Summands {
		v, failure := s.summand(summand)
		if failure == nil && v.free != nil && !s.cafe {
			failure = lacksArguments(summand.Pos(), v)
		}
		if failure != nil {
			return value{}, failure
		}
		summands, free = append(summands, v.unit), union(free, v.free)
	}
	return value{s.db.sum(summands), free}, nil
}

func (db *Database) sum(summands []*unit) *unit {
	sum := &source{}
	// Maude imports the summands from the oldest, with instances and renamings last.
	age := func(u *unit) int {
		if u.steps != nil {
			return math.MaxInt
		}
		return u.rank
	}
	slices.SortStableFunc(summands, func(u, v *unit) int { return cmp.Compare(age(u), age(v)) })
	var names []string
	var ids []int
	for _, u := range summands {
		sum.theory, sum.system = sum.theory || u.theory, sum.system || u.system
		sum.cafe = u.cafe
		names = append(names, u.name)
		ids = append(ids, u.id)
	}
	sum.name = strings.Join(names, " + ")
	return db.share(fmt.Sprint("sum", ids), func() *unit { return db.newUnit(sum, summands...) })
}

func (s *scope) summand(summand syntax.Summand) (v value, failure diag.List) {
	if summand.Inner != nil {
		v, failure = s.expression(summand.Inner)
	} else {
		v, failure = s.module(summand.Module())
	}
	for _, suffix := range summand.Suffixes {
		switch {
		case failure != nil:
		case suffix.Arguments != nil && s.cafe:
			v, failure = s.instantiateCafe(v, suffix.Arguments)
		case suffix.Arguments != nil:
			v, failure = s.instantiate(v, suffix.Arguments)
		default:
			v, failure = s.db.rename(v, suffix.Renaming.Mappings)
		}
		if failure == nil {
			failure = checkSize(summand.Pos(), closure(v.unit))
		}
	}
	return v, failure
}

// rename leaves the parameters as they are. As in Maude, a mapping that fits nothing does nothing.
func (db *Database) rename(v value, mappings []syntax.Mapping) (value, diag.List) {
	units := closure(v.unit)
	m := newMorphism()
	var failure diag.List
	if m.order, failure = orderSorts(units); failure != nil {
		return value{}, failure
	}
	// The first mapping that fits wins.
	for _, mapping := range slices.Backward(mappings) {
		switch {
		case mapping.Sort != nil:
			if s := m.order.SortCalled(mapping.Sort.From.Text); s != nil && (!s.Parameter || v.theory) {
				m.sorts[s.Name] = mapping.Sort.To.Text
			}
		case mapping.Label != nil:
			m.labels[mapping.Label.From.Text] = mapping.Label.To.Text
		case mapping.Op != nil:
			failure = append(failure, m.renameOp(mapping.Op, units, v.theory)...)
		default:
			failure = append(failure, diag.Errorf(firstSort(mapping.Vars.Type).Pos, "a renaming cannot declare variables"))
		}
	}
	if failure != nil {
		return value{}, failure
	}
	return value{db.apply(m, v.unit, map[*unit]*unit{}), v.free}, nil
}

func (m *morphism) renameOp(mapping *syntax.OpMapping, units []*unit, ofTheory bool) diag.List {
	from, to := syntax.OpName(mapping.From.Tokens), syntax.OpName(mapping.To.Tokens)
	image := &opImage{name: to.Text, notation: notationOf(mapping.Prec, mapping.Gather, mapping.Format)}
	for _, u := range units {
		for _, o := range u.ops {
			if o.name != from.Text || u.theory && !ofTheory ||
				!fitsRank(o.opRef, mapping.Rank, m.order) {
				continue
			}
			if err := image.check(to, o.arity()); err != nil {
				return diag.List{err}
			}
			m.ops[opKey(o.opRef, m.order)] = image
			if u.cafe && countHoles(to.Text) > 0 && countHoles(o.name) > 0 {
				image.notation = o.notation // which CafeOBJ keeps
			}
		}
	}
	return nil
}

// fitsRank reports whether a mapping with that rank, which may be nil, is of an operator.
func fitsRank(ref opRef, rank *syntax.Rank, order *term.Signature) bool {
	if rank == nil {
		return true
	}
	return slices.EqualFunc(rankTypes(rank), ref.types, func(written, own typ) bool {
		s, t := order.Sort(written.sort), order.Sort(own.sort)
		return written.sort == "" || s != nil && t != nil && s.Kind == t.Kind
	})
}

// rankTypes returns the types of an opRef. It takes the first sort of a kind for all.
func rankTypes(rank *syntax.Rank) []typ {
	types := make([]typ, 0, len(rank.Args)+1)
	for i := range len(rank.Args) + 1 {
		t := typeAt(rank, i)
		types = append(types, typ{firstSort(t).Text, rank.Partial || t.Kind != nil})
	}
	return types
}

// typeAt returns the type of argument i, or after the last, of the result.
func typeAt(rank *syntax.Rank, i int) syntax.Type {
	if i < len(rank.Args) {
		return rank.Args[i]
	}
	return rank.Result
}

func writtenType(t syntax.Type) typ { return typ{firstSort(t).Text, t.Kind != nil} }

func firstSort(t syntax.Type) syntax.SortName {
	if t.Kind != nil {
		return t.Kind[0]
	}
	return t.Sort
}

func notationOf(prec *syntax.Number, gather []string, format []syntax.Name) notation {
	n := notation{prec: noPrec, gather: strings.Join(gather, "")}
	if prec != nil {
		n.prec = int(*prec)
	}
	for _, word := range format {
		n.format = append(n.format, word.Text)
	}
	return n
}
