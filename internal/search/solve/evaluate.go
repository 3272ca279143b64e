package solve

import (
	"slices"

	"reprove/checker"
)

// activeNode returns the node of a term, if the model has it.
func (m *Model) activeNode(t *term) *node {
	if n := m.nodes[t]; n != nil && n.active {
		return n
	}
	return nil
}

// Value returns the value of a term, or nil if the model leaves it open.
func (m *Model) Value(t *term) *Value {
	if b := m.bindingOf(t); b != nil {
		return b.value
	}
	if n := m.activeNode(t); n != nil {
		return m.valueOf(n)
	}
	m.Spend(1)
	switch t.Form() {
	case checker.Literal:
		return m.literal(t)
	case checker.Variable, checker.Witness:
		return nil
	case checker.Not, checker.And, checker.Exists, checker.Equal, checker.NonNegative, checker.Has, checker.Test, checker.Is:
		if holds := m.truthOf(t); holds != maybe {
			return m.literal(m.Bool(holds == yes))
		}
		return nil
	case checker.If:
		if holds := m.truthOf(t.Arg(0)); holds != maybe {
			return m.Value(t.Arg(int(holds)))
		}
		return nil
	case checker.Sum, checker.Product, checker.Floor:
		if n, ok := m.arithmetic(t); ok {
			return m.numeral(n)
		}
		return nil
	}
	args := m.operandValues(t)
	if args == nil {
		return nil
	}
	return m.apply(t, args)
}

// operandValues returns nil if any is unknown.
func (m *Model) operandValues(t *term) []*Value {
	terms := operands(t)
	args := make([]*Value, len(terms))
	for i, arg := range terms {
		if args[i] = m.Value(arg); args[i] == nil {
			return nil
		}
	}
	return args
}

func (m *Model) apply(t *term, args []*Value) *Value {
	if t.IsRigid() {
		return m.constructed(t.Op(), args)
	}
	if m.joinedBy(t) != nil {
		return m.join(t, args, nil)
	}
	if n := m.lookUp(m.symbolOf(t), args); n != nil {
		return m.valueOf(n)
	}
	switch t.Form() {
	case checker.Select:
		if args[0].Kind == Constructed && args[0].Op == t.Op() {
			return args[0].Args[t.Head().N]
		}
	case checker.Cast:
		if m.hasType(args[0], t.Type()) == yes {
			return args[0]
		}
	case checker.Fold:
		if source := args[len(args)-1]; !m.inexact[source] {
			return m.total(t, args)
		}
	case checker.At:
		items, _ := m.Items(t.Op(), args[0])
		if at := slices.IndexFunc(items, func(item Item) bool { return item.N == m.smallNumber(args[1]) }); at >= 0 {
			return items[at].Value
		}
	case checker.Call:
		if t.Op().Comm && len(args) == 2 {
			if n := m.lookUp(m.symbolOf(t), []*Value{args[1], args[0]}); n != nil {
				return m.valueOf(n)
			}
		}
	}
	return nil
}

func (m *Model) number(t *term) (number, bool) {
	if n, ok := t.Number(); ok {
		return n, true
	}
	if t.Form() == checker.Sum {
		return m.arithmetic(t)
	}
	v := m.Value(t)
	if v == nil || v.Kind != Numeral {
		return number{}, false
	}
	return v.Number, true
}

func (m *Model) arithmetic(t *term) (number, bool) {
	args := t.Args()
	result, ok := m.number(args[0])
	if t.Form() == checker.Floor {
		return result.Floor(), ok
	}
	for i := 1; i < len(args) && ok; i++ {
		var operand number
		if t.Form() == checker.Product {
			operand, ok = m.number(args[i])
			result = result.Mul(operand)
			continue
		}
		factor, _ := args[i].Number()
		i++
		operand, ok = m.number(args[i])
		result = result.Add(factor.Mul(operand))
	}
	return result, ok
}

// Holds reports whether a formula is true in the model, and whether that is known.
func (m *Model) Holds(formula *term) (holds, known bool) {
	t := m.truthOf(formula)
	return t == yes, t != maybe
}

func (m *Model) truthOf(t *term) truth {
	if t.Form() == checker.Not {
		return m.truthOf(t.Arg(0)).not()
	}
	if index, known := m.atoms[t]; known && (m.isActive[2*index] || m.isActive[2*index+1]) {
		return m.value(literal(2 * index))
	}
	m.Spend(1)
	switch t.Form() {
	case checker.And:
		result := yes
		for _, part := range t.Args() {
			switch m.truthOf(part) {
			case no:
				return no
			case maybe:
				result = maybe
			}
		}
		return result
	case checker.Exists:
		return m.satisfiable(m.quantifierOf(t.Arg(0)))
	case checker.Equal:
		// A collection that a fold makes has a value only by chance, and an induction hypothesis must not pass for that.
		isImage := func(side *term) bool { return side.Form() == checker.Fold && side.Head().Into != 0 }
		if same := m.equality(t.Arg(0), t.Arg(1)); same != yes || !m.AlongCalls || !slices.ContainsFunc(t.Args(), isImage) {
			return same
		}
		return maybe
	case checker.NonNegative:
		if n, ok := m.number(t.Arg(0)); ok {
			return truthOf(n.Sign() >= 0)
		}
		return maybe
	case checker.Has:
		return m.membership(t)
	case checker.Test, checker.Is:
		return m.test(t)
	}
	if v := m.Value(t); v != nil && v.Kind == Text {
		return truthOf(v.Term == m.True)
	}
	return maybe
}

func (m *Model) equality(a, b *term) truth {
	if b.IsRigid() {
		a, b = b, a
	}
	if v := m.Value(b); v != nil {
		return m.hasValue(a, v)
	}
	if v := m.Value(a); v != nil {
		return m.hasValue(b, v)
	}
	return maybe
}

// hasValue compares a term with a value. A constructor may decide that where an argument is unknown.
func (m *Model) hasValue(t *term, v *Value) truth {
	if !t.IsRigid() || !t.Op().IsFree() || v.Kind == Unnamed {
		return m.sameValue(m.Value(t), v)
	}
	if v.Kind != Constructed || v.Op != t.Op() {
		return no
	}
	result := yes
	for i, arg := range t.Args() {
		switch m.hasValue(arg, v.Args[i]) {
		case no:
			return no
		case maybe:
			result = maybe
		}
	}
	return result
}

func (m *Model) sameValue(a, b *Value) truth {
	switch {
	case a == nil || b == nil:
		return maybe
	case a == b:
		return yes
	case m.isUndecided(a) || m.isUndecided(b):
		return maybe
	}
	return no
}

// isUndecided reports whether a value may yet have to equal another: its type has few values, or it is a collection
// that nothing has looked at.
func (m *Model) isUndecided(v *Value) bool {
	return v.Kind == Unnamed && (m.IsFinite(v.Term.Type()) || m.collectionOfType(v.Term.Type()) != nil)
}

func (m *Model) membership(t *term) truth {
	collection := m.Value(t.Arg(1))
	if collection == nil && m.isUntouched(t.Arg(1)) {
		return no
	} else if collection == nil {
		return maybe
	}
	result := no
	for _, item := range m.Members(t.Op(), collection) {
		switch same := m.hasValue(t.Arg(0), item.Value); {
		case same == yes && item.N >= int(t.Head().N):
			return yes
		case same == maybe:
			result = maybe
		}
	}
	return result
}

// isUntouched reports whether a collection is a part of a variable that no active term speaks of. It may then be empty.
func (m *Model) isUntouched(t *term) bool {
	for t.Form() == checker.Select {
		t = t.Arg(0)
	}
	return t.Form() == checker.Variable || t.Form() == checker.Witness
}

func (m *Model) test(t *term) truth {
	v := m.Value(t.Arg(0))
	if v == nil {
		return maybe
	}
	if n := m.lookUp(m.symbolOf(t), []*Value{v}); n != nil {
		return truthOf(m.holds(n))
	}
	switch {
	case t.Form() == checker.Is:
		return m.hasType(v, t.Head().Type)
	case v.Kind == Unnamed:
		return maybe
	}
	return truthOf(v.Op == t.Op())
}

func (m *Model) hasType(v *Value, typ checker.Type) truth {
	if v.node != nil && slices.ContainsFunc(m.info(v.node).members, func(n *node) bool { return m.HasType(n.term, typ) }) {
		return yes
	}
	t := m.termOf(v)
	if v.Kind == Numeral {
		t = m.Numeral(v.Number)
	} else if v.node != nil && m.info(v.node).definition != nil {
		t = m.info(v.node).definition.term
	}
	switch m.Is(typ, t) {
	case m.True:
		return yes
	case m.False:
		return no
	}
	return maybe
}

// IsFinite reports whether a type is known to have finitely many terms.
func (w *Workspace) IsFinite(typ checker.Type) bool {
	finite, known := w.finite[typ]
	if known {
		return finite
	}
	w.finite[typ] = false // if it is met again on the way
	finite = typ.Value && !w.IsOpen(typ) && w.MayBe(typ)&^(checker.Booleans|checker.Zero) == 0
	for _, f := range w.Constructors(typ) {
		finite = finite && f.IsRigid()
		for i := 0; finite && i < f.Arity(); i++ {
			finite = w.IsFinite(w.ArgumentType(typ, f, i))
		}
	}
	w.finite[typ] = finite
	return finite
}
