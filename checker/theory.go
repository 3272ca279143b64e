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

// NewTheory reads a flat theory, which must not be changed afterwards. It refuses one that breaks a premise of the logic.
func NewTheory(flat *Flat) (*Theory, error) {
	th := &Theory{loose: flat.Loose}
	err := Guarded(func() {
		th.declare(flat)
		th.populate()
		th.readRefinements(flat)
		tb := th.NewTable()
		tb.readDefinitions(flat)
		for _, s := range flat.Systems {
			th.systems = append(th.systems, tb.readSystem(s))
		}
		th.fairness = mapped(flat.Fairness, tb.readFairness)
		th.axioms, th.claims = mapped(flat.Axioms, tb.readClaim), mapped(flat.Claims, tb.readClaim)
	})
	if err != nil {
		return nil, err
	}
	return th, nil
}

// Op returns the operator with a number.
func (th *Theory) Op(id OpID) *Op { return th.ops[id] }

// SortName returns the name of a sort.
func (th *Theory) SortName(id SortID) string { return th.sorts[id].Name }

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
func (th *Theory) readRefinements(flat *Flat) {
	tb := th.NewTable()
	refined := false
	for changed := true; changed; refined = refined || changed {
		changed = false
		for id, s := range th.sorts {
			if s.Within != 0 && th.refine(SortID(id), s.Within, true) {
				changed = true
			}
		}
		for _, mb := range flat.Memberships {
			left := tb.Read(mb.Left).typ
			from := th.least(func(s SortID) bool { return th.Fits(left, Type{Sort: s}) })
			if th.refine(mb.Sort, from, !th.isReadable(mb)) {
				changed = true
			}
		}
	}
	if refined {
		th.populate()
	}
	for _, f := range th.collections {
		f.mergesIn = th.least(func(s SortID) bool {
			return every(f.Decls, func(d Decl) bool { return th.Leq(d.Result, s) || d.Result == th.sorts[d.Result].Kind })
		})
	}
}

// isReadable reports whether a membership applies only to terms with one operator on top, of which the laws speak.
func (th *Theory) isReadable(mb Statement) bool {
	f := th.ops[mb.Left.Op]
	return f != nil && f.rigid && !mb.Inexact
}

// collapses reports whether a pattern can match a term that lacks its operator, as a ; X matches a.
func (th *Theory) collapses(pattern *Expr) bool {
	f := th.ops[pattern.Op]
	stays := 0
	for _, arg := range pattern.Args {
		vanishes := f.Collapses || f.Identity != 0 && th.MayHead(arg.Type, th.ops[f.Identity])
		if arg.Form != Variable || !vanishes {
			stays++
		}
	}
	idempotent := f.Collapses && !f.Assoc && pattern.Args[0].Op == pattern.Args[1].Op
	return stays < min(2, len(pattern.Args)) || idempotent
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
		others := slices.DeleteFunc(slices.Clone(left), func(e *Expr) bool { return th.sameShape(e, p) })
		if len(others) != len(left)-2 || p.Form != Variable && len(p.Args) > 0 && th.ops[p.Op].Assoc {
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
		return a.Head == b.Head && a.Text == b.Text && len(a.Args) == 0
	}
	return a.Op == b.Op && !th.ops[a.Op].defined && slices.EqualFunc(a.Args, b.Args, th.sameShape)
}

func occurs(variable, in *Expr) bool {
	return in.Head == variable.Head || slices.ContainsFunc(in.Args, func(arg *Expr) bool { return occurs(variable, arg) })
}

func (tb *Table) readDefinitions(flat *Flat) {
	for _, f := range tb.ops[1:] {
		for _, eq := range f.written {
			require(tb.loose || !tb.collapses(eq.Left), "an equation matches almost any term, through an identity")
			require(f.Builtin != branch && (f.Builtin == "" || !f.Constructor || f.Builtin == division),
				"an equation changes a literal or if_then_else_fi")
			if f.collection {
				eq = Statement{Left: tb.merged(f, eq)}
			}
			f.equations = append(f.equations, tb.readStatement(eq))
		}
		for _, eq := range f.equations {
			// Some, Some = Some is understood as a law of single elements.
			covers := !f.collection || tb.IsElement(f, eq.left) || tb.Fits(tb.ElementType(tb.mergeType(f), f), eq.left.typ)
			require(covers, "an equation merges only some parts of a collection")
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
	found := slices.Clone(ops)
	for i := 0; i < len(found); i++ {
		for _, f := range found[i].calls {
			if !slices.Contains(found, f) {
				found = append(found, f)
			}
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
	if s.cond = append(guards, s.cond...); len(guards) > 0 {
		s.vars = tb.Tuple(guards...).Variables(s.vars)
	}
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
