package checker

// typeOf returns a type that a new term has, from those of its arguments.
func (tb *Table) typeOf(t *Term) Type {
	switch t.head.Form {
	case Variable, Literal, Select, Cast, Witness, bound, At:
		return t.head.Type
	case Construct:
		return tb.constructType(t.Op(), t.args)
	case Call:
		return tb.callType(t.Op(), t.args)
	case Size:
		return tb.sizeType(t.args[0])
	case If:
		return tb.Join(t.args[1].typ, t.args[2].typ)
	case Lambda, Tuple:
		return Type{}
	case Sum, Product, Floor:
		return LiteralType(tb.numberClasses(t))
	case Minus, Take, Drop:
		return tb.cached(partOf, t.args[0].typ, t.Op(), 0)
	case Fold:
		return tb.foldType(t.head, t.args[0].body().typ)
	case Range:
		return Type{Sort: tb.integerBags.Decls[0].Result, Value: true}
	}
	return LiteralType(Booleans)
}

func areValues(terms []*Term) bool { return every(terms, func(t *Term) bool { return t.typ.Value }) }

func (tb *Table) constructType(f *Op, args []*Term) Type {
	types := mapped(args, (*Term).Type)
	switch {
	case !f.keepsSorts || f.Unknown:
		return Type{}
	case len(f.Decls) == 0 && len(f.emptyOf) > 0:
		collection := f.emptyOf[0]
		narrowest := tb.least(func(s SortID) bool { return tb.declares(collection, s) })
		return Type{Sort: narrowest, Value: true, OrEmpty: collection.ID}
	case f.collection:
		whole := tb.joinedType(f, types)
		whole.Value = whole.Value && !f.defined
		return whole
	}
	value := f.Constructor && !f.defined && f.Builtin == "" && areValues(args)
	return tb.Canonical(Type{Sort: tb.declaredSort(f, types, anyDecl), Value: value})
}

// callType knows the result of a function only where that needs no proof. For the others a prover shows Is, and casts.
func (tb *Table) callType(f *Op, args []*Term) Type {
	types := mapped(args, (*Term).Type)
	var result SortID
	switch {
	case len(f.Decls) == 0 || !areValues(args) && (!tb.loose || f.Constructor || f.Builtin != ""):
	case f.collection:
		if every(types, func(part Type) bool { return tb.Fits(part, tb.mergeType(f)) }) {
			return tb.joinedType(f, types)
		}
	case f.Builtin != "":
		return tb.builtinType(f, types)
	case f.Unknown || tb.loose:
		result = tb.declaredSort(f, types, func(d Decl) bool { return !tb.isKind(d.Result) })
	}
	return tb.habitable(Type{Sort: result, Value: result != 0}) // a result in an empty sort would prove anything
}

// builtinType goes by the declarations on which a built-in always computes a literal.
func (tb *Table) builtinType(f *Op, args []Type) Type {
	if !every(args, func(arg Type) bool { return tb.Only(arg) != 0 }) {
		return Type{}
	}
	result := tb.declaredSort(f, args, tb.isTotal)
	if s := tb.sorts[result]; result != 0 && s.Literals != 0 {
		return LiteralType(s.Literals)
	}
	return Type{}
}

// isTotal is false of `_quo_ : Nat NzNat -> Nat` too, where a membership may make 0 an NzNat.
func (th *Theory) isTotal(d Decl) bool {
	return d.Total && every(d.Args, func(arg SortID) bool { return !th.sorts[arg].refined })
}

func (tb *Table) sizeType(t *Term) Type {
	for _, f := range tb.collections {
		if !tb.IsElement(f, t) {
			return LiteralType(Naturals)
		}
	}
	return LiteralType(PositiveIntegers)
}

func (tb *Table) foldType(h Head, result Type) Type {
	if h.Into == 0 {
		classes := tb.Only(result)
		if classes == 0 || classes&^Integers != 0 {
			return LiteralType(Rationals)
		}
		return LiteralType(classes | Zero)
	}
	into := tb.ops[h.Into]
	part := tb.PartType(result, into)
	if !tb.Fits(tb.joinedType(into, []Type{part, part}), part) {
		return Type{}
	}
	part.Value = part.Value && (!into.defined || h.N == 1)
	return part
}

// mergeType is the type on which the equations of a collection are known to merge equal elements, and no more.
func (tb *Table) mergeType(f *Op) Type {
	return tb.Canonical(Type{Sort: f.mergesIn, Value: true, OrEmpty: f.ID})
}

type typeQuery struct {
	question, index int
	of              Type
	op              OpID
}

const (
	argumentOf = iota
	partOf
	elementOf
)

// cached remembers the answers of ArgumentType, PartType and ElementType.
func (tb *Table) cached(question int, of Type, f *Op, index int) Type {
	key := typeQuery{question, index, of, f.ID}
	answer, known := tb.types[key]
	switch {
	case known:
		return answer
	case question == argumentOf:
		answer = tb.ArgumentType(of, f, index)
	case question == partOf:
		answer = tb.PartType(of, f)
	default:
		answer = tb.ElementType(of, f)
	}
	tb.types[key] = answer
	return answer
}

// ElementOf returns a type of each element of the collection m.
func (tb *Table) ElementOf(f *Op, m *Term) Type { return tb.cached(elementOf, m.typ, f, 0) }
