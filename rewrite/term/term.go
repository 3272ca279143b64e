// Package term represents the terms of a Maude module modulo its axioms.
//
// Every Term is immutable and canonical: assoc arguments are flattened, comm arguments sorted,
// identities dropped, and numerals are literals. So two terms of one module are equal modulo
// axioms exactly when they have the same structure, and inside one Table exactly when they are ==.
// Applying equations is the job of package reduce.
package term

import (
	"math/big"
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// A Term is a variable, a literal, or an operator applied to terms.
type Term struct {
	symbol *Symbol        // nil for a variable
	data   unsafe.Pointer // the first of the operands, or a variable's or literal's payload
	digest uint64         // of the operands or the payload; a small integer's own value
	size   uint32         // how many operands are stored
	rank   uint32         // the symbol's place in the order of terms
	stamp  atomic.Uint32  // see Stamp; the only field that changes
	sort   uint16         // place in Kind.Sorts
	flags  flags
}

type flags uint16

const (
	open     flags = 1 << iota // holds a variable
	literal                    // a number, float, string or quoted identifier
	small                      // an integer literal whose digest is its value
	iterated                   // heads a tower
	uniform                    // a collection whose parts of two or more elements all have its sort
	repeats                    // a multiset that may hold an element twice
	roped                      // a collection that is kept as a tree
	roomy                      // a collection with readable cells on both sides of its operands
	linked                     // the next term in memory is this one under its own top operator again
	young                      // it lies in a cell of a Nursery
	copied                     // it is young, and its cell has a copy that lasts
	oneBlock                   // the unit of a count in the remaining bits; see blocks
)

type variable struct {
	name string
	sort *Sort
}

// Var returns a variable. Two variables are equal when name and sort are.
func Var(name string, sort *Sort) *Term {
	t := carrier[variable]()
	*t.variable() = variable{name, sort}
	t.rank, t.sort, t.flags = variableRank, uint16(sort.Index), open
	t.digest = hashText(name) + uint64(sort.Kind.Index)<<20 + uint64(sort.Index)
	return t
}

// App returns f applied to args, in canonical form. An assoc f takes any number of arguments,
// and none where it has an identity. As in Maude, idem has no effect beside assoc.
func App(f *Symbol, args ...*Term) *Term {
	facts := f.facts()
	switch {
	case facts.constant != nil:
		return facts.constant
	case facts.chains && args[0].symbol == f:
		return facts.extend(args[0])
	case facts.free && len(args) == 2:
		return facts.pair(args[0], args[1])
	case facts.free:
	case f.Assoc:
		return facts.join(args)
	case len(args) == 1:
		return facts.unary(args[0])
	default:
		return facts.binary(args[0], args[1])
	}
	return facts.node(args)
}

// node applies the symbol to arguments that are already in canonical order.
func (f *facts) node(args []*Term) *Term {
	t := allocate(len(args))
	move(t.stored(), 0, args)
	digest, all, fitting := f.summarize(args)
	t.symbol, t.rank, t.digest, t.flags = f.symbol, f.rank, digest, all&open
	if t.sort = f.result(fitting); f.overloaded {
		t.sort = f.slowResult(args)
	}
	return t
}

// summarize returns the digest of some arguments, the union of their flags, and the declarations that take them.
func (f *facts) summarize(args []*Term) (digest uint64, all flags, decls uint64) {
	decls = ^uint64(0)
	for i, arg := range args {
		digest = digest*radix + arg.Hash()
		all |= arg.flags
		decls &= f.accepts[i][arg.sort]
	}
	return digest, all, decls
}

// pair is node for two arguments, the commonest case.
func (f *facts) pair(x, y *Term) *Term {
	if f.overloaded {
		return f.node([]*Term{x, y})
	}
	t := &struct {
		Term
		operands [2]*Term
	}{operands: [2]*Term{x, y}}
	t.symbol, t.data, t.size, t.rank = f.symbol, unsafe.Pointer(&t.operands), 2, f.rank
	t.digest, t.flags = x.Hash()*radix+y.Hash(), (x.flags|y.flags)&open
	t.sort = f.result(f.accepts[0][x.sort] & f.accepts[1][y.sort])
	return &t.Term
}

func (f *facts) unary(arg *Term) *Term {
	if f.iter {
		return f.iterate(height{word: 1}, arg)
	}
	if n, ok := arg.Int(); ok && n.Sign() > 0 && f.symbol.Special == Minus {
		return f.symbol.Signature.BigInt(new(big.Int).Neg(n))
	}
	return f.node([]*Term{arg})
}

func (f *facts) binary(x, y *Term) *Term {
	g := f.symbol
	if g.Special == Division {
		if q := fraction(g.Signature, x, y); q != nil {
			return q
		}
	}
	switch {
	case g.HasLeftID() && Equal(x, g.Identity):
		return y
	case g.HasRightID() && Equal(y, g.Identity), g.Idem && Equal(x, y):
		return x
	case g.Comm && Compare(x, y) > 0:
		x, y = y, x
	}
	return f.pair(x, y)
}

// IsVar reports whether t is a variable.
func (t *Term) IsVar() bool { return t.symbol == nil }

// IsGround reports whether t has no variables.
func (t *Term) IsGround() bool { return t.flags&open == 0 }

// Name returns the name of a variable.
func (t *Term) Name() string { return t.variable().name }

func (t *Term) variable() *variable {
	if !t.IsVar() {
		panic("term: not a variable")
	}
	return (*variable)(t.data)
}

// Symbol returns the top operator, or nil for a variable. A literal has the Special symbol of its kind.
func (t *Term) Symbol() *Symbol { return t.symbol }

// Is reports whether the top operator has that built-in meaning.
func (t *Term) Is(s Special) bool { return t.symbol != nil && t.symbol.Special == s }

// Args returns the arguments, flattened and with repeats. A literal has none. Callers must not change them.
func (t *Term) Args() []*Term {
	if t.flags&iterated != 0 {
		return t.towerArgs()
	}
	return t.Operands()
}

// Operands is Args, except that it leaps a tower: the operand of f^n(x) is x.
// A walk through Operands takes time by the size of a term in memory, whatever its exponents.
func (t *Term) Operands() []*Term {
	if t.flags&roped != 0 {
		return t.flattened()
	}
	return t.stored()
}

func (t *Term) stored() []*Term { return unsafe.Slice((**Term)(t.data), t.size) }

// Len returns the number of Operands.
func (t *Term) Len() int {
	if t.flags&roped != 0 {
		return t.rope().length
	}
	return int(t.size)
}

// Arg returns argument i, for a top operator that is free.
func (t *Term) Arg(i int) *Term {
	if uint(i) >= uint(t.size) {
		panic("term: no such argument")
	}
	return *t.cell(i)
}

// WithOperands returns t with other Operands, or another Spelling.
func (t *Term) WithOperands(operands ...*Term) *Term {
	if t.symbol.IsIter() {
		n, _ := t.power()
		return t.symbol.facts().iterate(n, operands[0])
	}
	return App(t.symbol, operands...)
}

// WithTemplate returns a call of a function that TakesTemplate, with another template.
func (t *Term) WithTemplate(template *Term) *Term {
	return App(t.symbol, append([]*Term{template}, t.Args()[1:]...)...)
}

// Sort returns the least sort, or the top of the kind where t has no sort.
func (t *Term) Sort() *Sort {
	if t.IsVar() {
		return t.variable().sort
	}
	return t.symbol.Range.Sorts[t.sort]
}

// SortIndex is t.Sort().Index.
func (t *Term) SortIndex() int { return int(t.sort) }

// HasSort is t.Sort().Leq(s), for an s that is known to be of t's kind.
func (t *Term) HasSort(s *Sort) bool { return s.below[t.sort] }

// Kind returns the kind of t.
func (t *Term) Kind() *Kind { return t.Sort().Kind }

// WithSort returns t with the lower sort that a membership gives it. The result equals t.
func (t *Term) WithSort(s *Sort) *Term {
	if t.IsVar() || int(t.sort) == s.Index {
		return t
	}
	return &Term{symbol: t.symbol, data: t.data, digest: t.digest, size: t.size, rank: t.rank,
		sort: uint16(s.Index), flags: t.flags &^ (uniform | linked)}
}

// Hash is the same for equal terms, and from run to run.
func (t *Term) Hash() uint64 {
	hi, lo := bits.Mul64(t.digest^0xa0761d6478bd642f, uint64(t.rank)<<32^0xe7037ed1a0b428db)
	return hi ^ lo
}

// The digest of operands is the number whose digits, in this radix, are their hashes.
// The radix is odd, so it has an inverse modulo 2^64, and digits can be taken off as well as put on.
const radix, inverseRadix = 0x9e3779b97f4a7c15, 0xf1de83e19937733d
