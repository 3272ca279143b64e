package module

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// maxCheckedClasses bounds checkAssociative, whose time grows with the fourth power of the overloading.
const maxCheckedClasses = 64

// check reports declarations of f that do not agree.
func (b *builder) check(f *term.Symbol, units []*unit) {
	if other := b.sig.Special(f.Special); (f.Special == term.Zero || f.Special == term.True) && other != f {
		own := b.decls[f.Index][0].unit
		pos := importOf(units, b.decls[other.Index][0].unit, own)
		b.fault(diag.Errorf(pos, "two copies of %s in one module are not supported", own.name))
	}
	if b.sig.CafeOBJ {
		b.checkDeclaredOnce(f)
	}
	known := len(b.faults)
	b.checkDecls(f)
	if len(b.faults) == known {
		return
	}
	decls := slices.DeleteFunc(slices.Clone(b.decls[f.Index]), func(d declared) bool { return !d.unit.predefined })
	if !slices.ContainsFunc(decls, func(d declared) bool { return d.unit != decls[0].unit }) {
		return // no two imports clash
	}
	all := len(b.faults)
	b.faults = append(b.faults[:known], slices.DeleteFunc(b.faults[known:], func(fault *diag.Error) bool {
		return slices.ContainsFunc(decls, func(d declared) bool { return d.pos == fault.Pos })
	})...)
	if len(b.faults) == all {
		return
	}
	// The fault is in the user's imports, and a line of the prelude would not help. One report will do.
	first, last := decls[0], decls[len(decls)-1]
	for _, d := range slices.Backward(decls) {
		if d.unit != last.unit {
			first = d
			break
		}
	}
	pos := importOf(units, first.unit, last.unit)
	if slices.ContainsFunc(b.faults, func(fault *diag.Error) bool { return fault.Pos == pos }) {
		return
	}
	fault := diag.Errorf(pos, "%s of %s clashes with the one that %s has already declared",
		f.Name, last.unit.name, first.unit.name)
	if one, other := first.types[f.Arity()].sort, last.types[f.Arity()].sort; one != other {
		fault.Msg += fmt.Sprintf(": their sorts %s and %s are of one kind", one, other)
	}
	b.fault(fault.WithHint("import only one of them, or rename the operators of one, with * (op %s to ...)", f.Name))
}

// importOf returns the place in the first module of the user's that has both units, where it imports the second.
func importOf(units []*unit, first, second *unit) diag.Pos {
	for _, u := range units {
		all := closure(u)
		if u.predefined || u.pos.IsZero() || !slices.Contains(all, first) || !slices.Contains(all, second) {
			continue
		}
		for _, imported := range u.imports {
			if pos, ok := u.importedAt[imported]; ok && slices.Contains(closure(imported), second) {
				return pos
			}
		}
		return u.pos
	}
	return units[len(units)-1].pos
}

func (b *builder) checkDecls(f *term.Symbol) {
	decls := b.decls[f.Index]
	first := decls[0]
	if first.ditto {
		b.fault(diag.Errorf(first.pos, "ditto needs an earlier declaration of %s on the same kinds", f.Name))
	}
	for _, d := range decls[1:] {
		switch {
		case f.Parameter && !d.unit.theory:
			b.fault(diag.Errorf(d.pos, "%s overloads the operator of theory %s, which only a view may define", f.Name, first.unit.name))
		case !d.ditto && !b.agree(f, first, d):
			hint := "declarations on the same kinds are one operator; [ditto] repeats its attributes"
			if b.sig.CafeOBJ {
				hint = "declarations on connected sorts are one operator, so give them the same attributes, or two names"
			}
			b.fault(diag.Errorf(d.pos, "the attributes of %s differ from those at %s", f.Name, first.pos).
				WithHint("%s", hint))
		}
	}
	if !f.Poly {
		b.checkPreregular(f)
	}
	if f.Assoc && slices.ContainsFunc(decls, func(d declared) bool { return !d.unit.predefined }) {
		b.checkAssociative(f)
	}
}

func (b *builder) agree(f *term.Symbol, first, d declared) bool {
	x, y := &first.attributes, &d.attributes
	if x.Assoc != y.Assoc || x.Comm != y.Comm || x.Idem != y.Idem || x.Iter != y.Iter || x.Memo != y.Memo ||
		first.merges != d.merges ||
		!slices.Equal(x.Strat, y.Strat) || !slices.Equal(x.Frozen, y.Frozen) ||
		(first.left || first.right && f.Comm) != (d.left || d.right && f.Comm) ||
		(first.right || first.left && f.Comm) != (d.right || d.left && f.Comm) {
		return false
	}
	id := b.identity(d)
	sameIdentity := id == nil || f.Identity == nil || term.Equal(id, f.Identity)
	samePrec := d.prec == noPrec || d.prec == f.Prec || !strings.Contains(f.Name, "_")
	sameGather := d.gather == "" || d.gather == first.gather || d.gather == f.Gather
	return sameIdentity && samePrec && sameGather
}

// checkPreregular reports arguments on which f has sorts but no least one. If there are any,
// then some are maximal among those that two declarations with unrelated results both accept.
func (b *builder) checkPreregular(f *term.Symbol) {
	decls := bothWays(f)
	for i, d := range decls {
		for _, e := range decls[:i] {
			if d.Result.Leq(e.Result) || e.Result.Leq(d.Result) {
				continue
			}
			if args, found := withoutLeastSort(f, d, e); found {
				names := make([]string, len(args))
				for i, s := range args {
					names[i] = s.Name
				}
				b.fault(diag.Errorf(d.Pos, "%s is not preregular: on (%s) it has the sorts %s and %s, and no least one",
					f.Name, strings.Join(names, ", "), e.Result, d.Result).WithHint("declare it there with a result below both"))
				return
			}
		}
	}
}

// withoutLeastSort returns arguments of both d and e on which f has no sort below both results.
func withoutLeastSort(f *term.Symbol, d, e term.Decl) ([]*term.Sort, bool) {
	var meets [][]*term.Sort
	for i := range d.Args {
		meets = append(meets, d.Args[i].Meets(e.Args[i]))
		if meets[i] == nil {
			return nil, false
		}
	}
	lower := slices.DeleteFunc(bothWays(f), func(c term.Decl) bool { return !c.Result.Leq(d.Result) || !c.Result.Leq(e.Result) })
	return uncovered(meets, lower, nil)
}

// uncovered extends args by one of the choices in each further place, so that none of decls accepts them.
func uncovered(choices [][]*term.Sort, decls []term.Decl, args []*term.Sort) ([]*term.Sort, bool) {
	i := len(args)
	coversAll := func(d term.Decl) bool {
		for j := i; j < len(choices); j++ {
			if slices.ContainsFunc(choices[j], func(s *term.Sort) bool { return !s.Leq(d.Args[j]) }) {
				return false
			}
		}
		return true
	}
	if slices.ContainsFunc(decls, coversAll) {
		return nil, false
	}
	if i == len(choices) {
		return args, true
	}
	for _, s := range choices[i] {
		accepting := slices.DeleteFunc(slices.Clone(decls), func(d term.Decl) bool { return !s.Leq(d.Args[i]) })
		if found, ok := uncovered(choices, accepting, append(args, s)); ok {
			return found, true
		}
	}
	return nil, false
}

// bothWays returns a copy of f's declarations, with the mirror images that comm implies.
func bothWays(f *term.Symbol) []term.Decl {
	decls := slices.Clone(f.Decls)
	for _, d := range f.Decls {
		if f.Comm && d.Args[0] != d.Args[1] {
			d.Args = []*term.Sort{d.Args[1], d.Args[0]}
			decls = append(decls, d)
		}
	}
	return decls
}

// checkAssociative reports arguments whose sort under an assoc f depends on how they are grouped.
func (b *builder) checkAssociative(f *term.Symbol) {
	// Sorts that the same declarations accept behave alike, so one stands for each such class.
	var sorts []*term.Sort
	seen := map[string]bool{}
	for _, s := range f.Range.Sorts {
		var class []byte
		for _, d := range f.Decls {
			class = strconv.AppendBool(strconv.AppendBool(class, s.Leq(d.Args[0])), s.Leq(d.Args[1]))
		}
		if !seen[string(class)] {
			seen[string(class)] = true
			sorts = append(sorts, s)
		}
	}
	if len(sorts) > maxCheckedClasses {
		return
	}
	for _, x := range sorts {
		for _, y := range sorts {
			xy := f.ResultSort(x, y)
			for _, z := range sorts {
				if left, right := f.ResultSort(xy, z), f.ResultSort(x, f.ResultSort(y, z)); left != right {
					b.fault(diag.Errorf(f.Decls[len(f.Decls)-1].Pos,
						"the sorts of assoc %s depend on grouping: on %s, %s and %s it has %s from the left, but %s from the right",
						f.Name, x, y, z, left, right).WithHint("declare it with the sort of its result in both places"))
					return
				}
			}
		}
	}
}
