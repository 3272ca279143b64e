package module

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// orderSorts returns a signature with the units' sorts and no operators.
func orderSorts(units []*unit) (*term.Signature, diag.List) { return orderKindsOf(units, nil) }

// orderKindsOf is orderSorts for just the kinds of the sorts that words spells.
func orderKindsOf(units []*unit, words vocabulary) (*term.Signature, diag.List) {
	var names []string
	var subsorts [][2]string
	for _, u := range units {
		for _, s := range u.sorts {
			if words.spells(s.Text) {
				names = append(names, s.Text)
			}
		}
		subsorts = append(subsorts, u.subsorts...)
	}
	sig, err := term.NewSignature(names, subsorts)
	if err != nil {
		return nil, fail(units[len(units)-1].pos, "%v", err)
	}
	sig.CafeOBJ = units[len(units)-1].cafe
	for _, u := range slices.Backward(units) {
		for _, s := range u.sorts {
			if sort := sig.Sort(s.Text); sort != nil {
				sort.Pos, sort.Parameter = s.Pos, u.theory
				sort.Origin, sort.Predefined = u.name, u.predefined
				sort.Tight, sort.Hidden = u.tight, u.hidden[s.Pos]
			}
		}
	}
	for _, u := range units {
		for _, pair := range u.subsorts {
			if sub, super := sig.Sort(pair[0]), sig.Sort(pair[1]); u.theory && sub != nil && super != nil {
				sub.Bounds = append(sub.Bounds, super)
			}
		}
	}
	return sig, nil
}

// A builder declares operators in Maude's order, which is also that of the arguments of a comm operator.
type builder struct {
	sig    *term.Signature
	decls  [][]declared // by Symbol.Index, and then as Symbol.Decls; polymorphic instances have one
	faults diag.List

	generic map[*unit]bool // those that are or import a theory
}

type declared struct {
	*op
	unit *unit
}

func (b *builder) fault(err *diag.Error) { b.faults = append(b.faults, err) }

// declareAll builds the signature of the units, without identities. It has just the operators
// that words spells, and the kinds that those need or words spells.
func declareAll(units []*unit, words vocabulary) (*builder, diag.List) {
	ops := words.operators(units)
	sig, failure := orderKindsOf(units, words)
	if failure != nil {
		return nil, failure
	}
	sig.Expect(len(ops))
	b := &builder{sig: sig, decls: make([][]declared, 0, len(ops)+4*len(sig.Kinds)), generic: map[*unit]bool{}}
	for _, u := range units {
		if u.theory || slices.ContainsFunc(u.imports, func(imported *unit) bool { return b.generic[imported] }) {
			b.generic[u] = true
		}
	}
	var polymorphs []declared
	for _, d := range ops {
		if d.poly {
			polymorphs = append(polymorphs, d)
		} else {
			b.declare(d, nil)
		}
	}
	for _, d := range polymorphs {
		for _, kind := range sig.Kinds {
			b.declare(d, kind)
		}
	}
	for _, f := range sig.Symbols {
		b.setNotation(f)
		b.setHooks(f)
	}
	if words == nil || words[sortTestWord] {
		b.declareSortTests()
	}
	return b, nil
}

// declare adds a declaration, or for a polymorphic one, its instance at a kind.
func (b *builder) declare(d declared, kind *term.Kind) {
	sorts := make([]*term.Sort, len(d.types))
	for i, t := range d.types {
		sorts[i] = t.in(b.sig)
		if t.sort == "" {
			sorts[i] = kind.Top()
		} else if sorts[i] == nil {
			b.fault(diag.Errorf(d.pos, "%s needs the sort %s, which a renaming or a view has lost", d.name, t.sort))
			return
		}
	}
	n := d.arity()
	decl := term.Decl{Args: sorts[:n:n], Result: sorts[n], Ctor: d.ctor, Pos: d.pos, Origin: d.unit.name, Predefined: d.unit.predefined, Generic: b.generic[d.unit]}
	decl.Class = b.sig.Sort(d.class)
	if b.sig.CafeOBJ {
		if kind == nil && isOwnEquality(d.name, decl) {
			return
		}
		decl.Tight = d.unit.tight
		decl.OwnResult = slices.ContainsFunc(d.unit.sorts, func(s syntax.SortName) bool { return s.Text == sorts[n].Name })
	}
	attributes := d.attributes
	if problem := axiomProblem(d.op, sorts); problem != "" {
		b.fault(diag.Errorf(d.pos, "%s %s", d.name, problem))
		attributes.Assoc, attributes.Comm, attributes.Idem, attributes.Iter = false, false, false, false
	}
	if kind != nil {
		if f := b.sig.Symbol(d.name, kindsOf(decl.Args), decl.Result.Kind); f != nil {
			if !f.Poly {
				b.fault(diag.Errorf(f.Decls[0].Pos, "%s clashes with the polymorphic operator of that name", d.name))
			}
			return
		}
	}
	f := b.sig.Declare(d.name, decl, attributes)
	if f.Index == len(b.decls) {
		b.decls = append(b.decls, nil)
	}
	b.decls[f.Index] = append(b.decls[f.Index], d)
	if f.Special == term.Branch {
		for _, s := range kind.Sorts[1:] {
			decl.Args, decl.Result = []*term.Sort{sorts[0], s, s}, s
			b.sig.Declare(d.name, decl, attributes)
		}
	}
}

func kindsOf(sorts []*term.Sort) []*term.Kind {
	kinds := make([]*term.Kind, len(sorts))
	for i, s := range sorts {
		kinds[i] = s.Kind
	}
	return kinds
}

// axiomProblem says why an operator on these sorts, the result last, cannot have its axioms.
func axiomProblem(o *op, sorts []*term.Sort) string {
	a := &o.attributes
	same := func(i, j int) bool { return sorts[i].Kind == sorts[j].Kind }
	switch binary := len(sorts) == 3; {
	case a.Iter && (len(sorts) != 2 || !same(0, 1)):
		return "needs one argument, of the kind of its result, to be iter"
	case (a.Assoc || a.Idem) && (!binary || !same(0, 2) || !same(1, 2)):
		return "needs two arguments, of the kind of its result, to be assoc or idem"
	case a.Comm && (!binary || !same(0, 1)):
		return "needs two arguments of one kind to be comm"
	case binary && (o.left && !same(1, 2) || o.right && !same(0, 2)):
		return "needs its other argument to be of the kind of its result, to have an identity"
	}
	return ""
}

func (b *builder) setNotation(f *term.Symbol) {
	given := b.decls[f.Index][0].notation
	f.Prec, f.Gather = mixfix.Defaults(f.Name, f.Decls, f.Assoc, given.prec)
	if b.sig.CafeOBJ {
		f.Prec, f.Gather = mixfix.CafeDefaults(f, given.prec)
	}
	f.Format = given.format
	if given.gather != "" && strings.Contains(f.Name, "_") {
		f.Gather = given.gather
	}
}

func (b *builder) declareSortTests() {
	truth := b.sig.Special(term.True)
	if truth == nil {
		return
	}
	for _, kind := range b.sig.Kinds {
		for _, s := range kind.Sorts[1:] {
			decl := term.Decl{Args: []*term.Sort{kind.Top()}, Result: truth.Decls[0].Result, Origin: truth.Decls[0].Origin}
			b.sig.Declare(sortTestName(s.Name), decl, term.Attributes{Special: term.SortTest, Tested: s, Gather: "&", Poly: true})
		}
	}
}

const sortTestWord = "::"

func sortTestName(sort string) string { return "_" + sortTestWord + " " + sort }
