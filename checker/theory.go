package checker

import "slices"

// A Theory is a Flat that has been read. It never changes, and goroutines may share it.
type Theory struct {
	loose       bool
	sorts       []*sort
	ops         []*Op
	collections []*Op
	integerBags *Op

	systems  []*system
	fairness []fairness
	axioms   []namedFormula
	claims   []namedFormula
}

type namedFormula struct {
	name    string
	formula *Term
}

// A statement is a Statement as terms, which are in the table that read the theory.
type statement struct {
	Statement
	vars  []*Term
	left  *Term
	cond  []*Term
	right *Term
}

// NewTheory reads a flat theory, which must not be changed afterwards.
// It refuses one that breaks a premise of the logic.
func NewTheory(flat *Flat) (*Theory, error) {
	th := &Theory{loose: flat.Loose}
	err := Guarded(func() {
		th.declare(flat)
		th.populate()
		tb := th.NewTable()
		tb.maxWork = baseWork
		tb.readRefinements(flat)
		tb.readDefinitions(flat)
		for _, s := range flat.Systems {
			th.systems = append(th.systems, tb.readSystem(s))
		}
		th.fairness = mapped(flat.Fairness, tb.readFairness)
		th.axioms, th.claims = mapped(flat.Axioms, tb.readClaim), mapped(flat.Claims, tb.readClaim)
		tb.maxWork = 0 // goroutines are about to share its terms
	})
	if err != nil {
		return nil, err
	}
	return th, nil
}

// Op returns the operator with a number.
func (th *Theory) Op(id OpID) *Op { return th.ops[id] }

// Collections returns the operators that join lists or multisets, which must not be changed.
func (th *Theory) Collections() []*Op { return th.collections }

// Axioms returns the number of axioms.
func (th *Theory) Axioms() int { return len(th.axioms) }

// IsLoose reports whether the equations have CafeOBJ's meaning.
func (th *Theory) IsLoose() bool { return th.loose }

// IsRefined reports whether more is known of the terms of a type than declarations say.
func (th *Theory) IsRefined(t Type) bool { return th.sorts[t.Sort].refined }

// Claim returns the formula of claim number i.
func (tb *Table) Claim(i int) *Term { return tb.Import(tb.claims[i].formula) }

// readRefinements finds the sorts that get terms from elsewhere than declarations.
func (tb *Table) readRefinements(flat *Flat) {
	from := mapped(flat.Memberships, func(mb Statement) SortID { return tb.sortOfPattern(mb.Left) })
	refined := false
	for changed := true; changed; refined = refined || changed {
		changed = false
		for id, s := range tb.sorts {
			if s.Within != 0 && tb.refine(SortID(id), s.Within, true) {
				changed = true
			}
		}
		for i, mb := range flat.Memberships {
			if tb.refine(mb.Sort, from[i], !tb.isReadable(mb)) {
				changed = true
			}
		}
	}
	if refined {
		tb.populate()
	}
	for _, f := range tb.ops[1:] {
		require(f.keepsSorts == tb.keepsSorts(f), "a membership gives an identity a sort that its operator relies on")
		for i, mb := range flat.Memberships {
			require(!tb.skipsMembership(f, mb, from[i]), "an assoc or iter operator relies on a membership")
		}
	}
	for _, f := range tb.collections {
		f.mergesIn = tb.least(func(s SortID) bool {
			return every(f.Decls, func(d Decl) bool { return tb.Leq(d.Result, s) || tb.isKind(d.Result) })
		})
	}
}

func (th *Theory) isKind(s SortID) bool { return th.sorts[s].Kind == s }

// sortOfPattern returns a sort that the declarations give to each instance of a pattern.
func (tb *Table) sortOfPattern(pattern *Expr) SortID {
	f := tb.ops[pattern.Op]
	switch {
	case pattern.Form == Variable:
		return pattern.Type.Sort
	case pattern.Form == Literal:
		class := tb.Read(pattern).typ
		return tb.least(func(s SortID) bool { return tb.Fits(class, Type{Sort: s}) })
	case f.keepsSorts:
		args := mapped(pattern.Args, func(arg *Expr) Type { return Type{Sort: tb.sortOfPattern(arg)} })
		return tb.declaredSort(f, args, anyDecl)
	}
	return 0
}

// skipsMembership reports whether a declaration of f could take a term that has its sort by a membership, and that
// has f on top. Maude tries memberships only on the whole of a b a b, and not on the a b in it.
func (th *Theory) skipsMembership(f *Op, mb Statement, from SortID) bool {
	applies := mb.Left.Op == f.ID || !th.isReadable(mb) && th.MayHead(Type{Sort: from}, f)
	relies := func(arg SortID) bool { return th.Leq(mb.Sort, arg) && !th.Leq(from, arg) }
	return (f.Assoc || f.Iter) && applies &&
		slices.ContainsFunc(f.Decls, func(d Decl) bool { return slices.ContainsFunc(d.Args, relies) })
}

// isReadable reports whether a membership applies only to terms with one operator on top, of which the laws speak.
func (th *Theory) isReadable(mb Statement) bool {
	f := th.ops[mb.Left.Op]
	return f != nil && f.rigid && !mb.Inexact
}

// collapses reports whether a pattern may match a term that lacks its operator, as a ; X matches a.
func (th *Theory) collapses(pattern *Expr) bool {
	f := th.ops[pattern.Op]
	if f == nil || f.Identity == 0 {
		return f != nil && f.Collapses
	}
	stays := func(arg *Expr) bool {
		if arg.Form == Variable {
			return !th.MayHead(arg.Type, th.ops[f.Identity])
		}
		return arg.Form == Literal || !th.ops[arg.Op].Unknown && !th.collapses(arg)
	}
	return len(filtered(pattern.Args, stays)) < 2
}

// merged returns the P of an equation P P = P, or of P P REST = P REST. For any other it returns nil.
func (th *Theory) merged(f *Op, eq Statement) *Expr {
	left, right := eq.Left.Args, []*Expr{eq.Right}
	if eq.Right.Op == f.ID {
		right = eq.Right.Args
	}
	if !f.Comm || eq.Owise || len(eq.Cond) > 0 || len(left) != len(right)+1 || len(right) > 2 {
		return nil
	}
	for i, p := range right {
		others := filtered(left, func(e *Expr) bool { return !th.sameShape(e, p) })
		if len(others) != len(left)-2 || p.Op != 0 && th.ops[p.Op].Assoc {
			continue
		}
		if len(others) == 0 {
			return p
		}
		rest := others[0]
		holdsIdentity := f.Identity != 0 && th.declares(th.ops[f.Identity], rest.Type.Sort)
		if rest.Form == Variable && th.sameShape(rest, right[1-i]) && holdsIdentity && !occurs(rest, p) {
			return p
		}
	}
	return nil
}

// sameShape reports whether two expressions are the same term, and no equation could change either.
func (th *Theory) sameShape(a, b *Expr) bool {
	if a.Op == 0 {
		return a.Head == b.Head && a.Text == b.Text
	}
	return a.Op == b.Op && !th.ops[a.Op].isCalled() && slices.EqualFunc(a.Args, b.Args, th.sameShape)
}

func occurs(variable, in *Expr) bool {
	inside := func(arg *Expr) bool { return occurs(variable, arg) }
	return in.Head == variable.Head || slices.ContainsFunc(in.Args, inside)
}

func (tb *Table) readDefinitions(flat *Flat) {
	for _, f := range tb.ops[1:] {
		for _, eq := range f.written {
			isIdem := tb.loose && f.collection // which CafeOBJ writes as X X = X, whatever the identity
			require(isIdem || !tb.collapses(eq.Left), "an equation matches almost any term, through an identity")
			require(f.Builtin != branch && (f.Builtin == "" || !f.Constructor || f.Builtin == division),
				"an equation changes a literal or if_then_else_fi")
			if f.collection {
				eq = Statement{Left: tb.merged(f, eq)}
			}
			f.equations = append(f.equations, tb.readStatement(eq))
		}
		for _, eq := range f.equations {
			// Some, Some = Some is understood as a law of single elements.
			if f.collection && !tb.IsElement(f, eq.left) {
				elements := tb.ElementType(tb.mergeType(f), f)
				require(tb.Fits(elements, eq.left.typ), "an equation merges only some parts of a collection")
			}
		}
	}
	for _, mb := range flat.Memberships {
		if tb.isReadable(mb) {
			f := tb.ops[mb.Left.Op]
			f.memberships = append(f.memberships, tb.readStatement(mb))
		}
	}
	for _, f := range tb.ops[1:] {
		for _, s := range slices.Concat(f.equations, f.memberships) {
			f.calls = tb.operatorsIn(f.calls, append(slices.Clip(s.cond), s.right)...)
		}
	}
}

// operatorsIn adds to found the operators that evaluating the terms applies.
func (tb *Table) operatorsIn(found []*Op, terms ...*Term) []*Op {
	for _, t := range terms {
		if t == nil {
			continue
		}
		t.walk(func(u *Term) bool {
			if (u.head.Form == Call || u.head.Form == Construct) && !slices.Contains(found, u.Op()) {
				found = append(found, u.Op())
			}
			return true
		})
	}
	return found
}

// closure adds to some operators all that they call, however indirectly.
func closure(ops []*Op) []*Op {
	var found []*Op
	seen := map[*Op]bool{}
	for pending := slices.Clone(ops); len(pending) > 0; pending = pending[1:] {
		if f := pending[0]; !seen[f] {
			found, pending, seen[f] = append(found, f), append(pending, f.calls...), true
		}
	}
	return found
}

func (tb *Table) readStatement(written Statement) *statement {
	s := &statement{Statement: written}
	var guards []*Term
	read := func(e *Expr) *Term {
		if e == nil {
			return nil
		}
		guards = tb.guardsOfFree(e, nil, guards)
		t := tb.Read(e)
		s.vars = t.Variables(s.vars)
		return t
	}
	s.left, s.cond, s.right = read(written.Left), mapped(written.Cond, read), read(written.Right)
	s.cond, s.vars = append(guards, s.cond...), tb.Tuple(guards...).Variables(s.vars)
	return s
}

// guardsOfFree adds, for each free variable whose type may be empty, the condition that it has that type.
func (tb *Table) guardsOfFree(e *Expr, inner []*Expr, guards []*Term) []*Term {
	isInner := slices.ContainsFunc(inner, func(v *Expr) bool { return v.Head == e.Head })
	if e.Form == Variable && !isInner && !tb.IsInhabited(tb.Canonical(e.Type)) {
		return append(guards, tb.Is(e.Type, tb.Read(e)))
	}
	if e.Form == Exists || e.Form == Lambda {
		inner = slices.Concat(inner, e.Args[:len(e.Args)-1])
	}
	for _, arg := range e.Args {
		guards = tb.guardsOfFree(arg, inner, guards)
	}
	return guards
}

// Read returns the term of an expression. A variable whose type may be empty becomes one of all terms.
func (tb *Table) Read(e *Expr) *Term {
	args := mapped(e.Args, tb.Read)
	last := len(args) - 1
	switch e.Form {
	case Variable:
		return tb.Var(int(e.N), tb.habitable(e.Type))
	case Literal:
		return tb.Literal(e.Type.Literals, e.Text)
	case Select:
		return tb.Select(tb.ops[e.Op], int(e.N), args[0])
	case Lambda:
		return tb.Lambda(args[:last], args[last])
	case Exists:
		body := []*Term{args[last]}
		for i, v := range args[:last] {
			body = append(body, tb.Is(e.Args[i].Type, v))
		}
		return tb.Exists(args[:last], tb.And(body...))
	}
	return tb.Make(e.Head, args...)
}

func (tb *Table) readClaim(claim Claim) namedFormula {
	formula := tb.formula(tb.Read(claim.Formula))
	require(formula.free == 0, "a claim has a free variable")
	return namedFormula{claim.Name, formula}
}
