package checker

import (
	"hash/fnv"
	"slices"
)

// A Form says what a term is. Each comment gives the arguments, and the fields of the Head that the form has.
type Form uint8

// The forms. A formula is a term whose type holds only true and false.
const (
	Variable  Form = iota // N, Type
	Literal               // a number, true, false, or text
	Construct             // Op on the arguments, with no equation applied
	Call                  // the normal form of Op on the arguments; with N = 1, one that a prover leaves alone
	Select                // argument N of a term that has Op on top, cast to Type
	Test                  // the term has Op on top
	Is                    // the term has Type
	Cast                  // the term if it has Type, and otherwise one fixed term of Type
	Size                  // how many operators the term has, with n + 1 for a natural n and none for an identity

	Not
	And
	All // a conjunction that keeps its shape
	If
	Equal
	Exists  // a Lambda holds of some values
	Witness // value N of those that make a Lambda hold, if there are any
	Lambda
	Tuple
	bound // variable N of the Lambda that is Into levels up

	Sum         // a constant, and then each coefficient and its monomial
	Product     // of factors that are no sums
	NonNegative // the number is at least 0
	Floor

	Has   // x, M: the collection M of Op has at least N copies of x
	Minus // M, X: M without the elements of X, as far as it has them, from the left
	Fold  // a Lambda, its parameters, M: its results on the elements, added up or joined by Into; N = 1 merges them
	Range // the multiset of the integers from the first up to, but without, the second
	At    // L, i: element i of a list, from 0, cast to Type; out of range, the fixed term of Type
	Take  // L, n: the first n elements, as far as there are any
	Drop  // L, n: the others

	Initial    // the term is an initial state of system N
	Reach      // a run of system N reaches the term
	Step       // rule Into of system N leads from the first term to the second
	Fires      // s, s', values: a rule of fairness N, with these values, leads from s to s'
	Unread     // the formula, which a prover leaves alone
	Terminates // Op comes to a result on all arguments that have the types of a Lambda's variables
	LeadsTo    // P, Q, fairnesses by number: in each run with those, a state of P is, or is followed by, one of Q
	forms
)

// A Head is a term without its arguments.
type Head struct {
	Form Form  `json:"form"`
	Op   OpID  `json:"op,omitzero"`
	Into OpID  `json:"into,omitzero"`
	N    int32 `json:"n,omitzero"`
	Type Type  `json:"type,omitzero"`
}

// A Term is immutable, and interned in its Table: two terms of one table have the same structure only if they are ==.
type Term struct {
	head    Head
	typ     Type
	args    []*Term
	literal *literal

	table  *Table
	next   *Term  // in its bucket
	hash   uint64 // of the structure, the same in every table
	free   uint64 // a bit for each variable in it, which several may share
	id     int32
	weight int16 // the number of nodes, up to a limit
	loose  int16 // how many enclosing Lambdas it refers to
	depth  int16
}

// maxDepth keeps a term from filling the stack.
const maxDepth = 30_000

type literal struct {
	number Number
	text   string
}

// Head returns t without its arguments.
func (t *Term) Head() Head { return t.head }

// Form returns what t is.
func (t *Term) Form() Form { return t.head.Form }

// Op returns the operator in the head of t, or nil.
func (t *Term) Op() *Op { return t.table.ops[t.head.Op] }

// Type returns a type that t has, whatever the values of its variables.
func (t *Term) Type() Type { return t.typ }

// Args returns the arguments, which must not be changed. The inside of a Lambda is seen only through Open.
func (t *Term) Args() []*Term {
	if t.head.Form == Lambda {
		return nil
	}
	return t.args
}

// Arg returns argument i.
func (t *Term) Arg(i int) *Term { return t.Args()[i] }

// ID numbers the terms of a table from 0.
func (t *Term) ID() int { return int(t.id) }

// Hash depends on the structure of t alone.
func (t *Term) Hash() uint64 { return t.hash }

// Weight returns the number of nodes of t as a tree, up to 10,000.
func (t *Term) Weight() int { return int(t.weight) }

// Number returns the value of a numeral.
func (t *Term) Number() (Number, bool) {
	if t.literal == nil || t.typ.Literals&Rationals == 0 {
		return Number{}, false
	}
	return t.literal.number, true
}

// Text returns the spelling of a literal, or else nothing.
func (t *Term) Text() string {
	if n, ok := t.Number(); ok {
		return n.String()
	}
	if t.literal == nil {
		return ""
	}
	return t.literal.text
}

// IsOnly reports whether t is surely one of the literals.
func (t *Term) IsOnly(literals Literals) bool {
	only := t.table.Only(t.typ)
	return only != 0 && only&^literals == 0
}

func areOnly(literals Literals, terms ...*Term) bool {
	return every(terms, func(t *Term) bool { return t.IsOnly(literals) })
}

// A Table holds terms, and derives facts about them. It serves one goroutine, but others may import from it.
type Table struct {
	*Theory
	True, False *Term

	// Solver says whether an SMT-LIB query is unsatisfiable. Without it, no leaf can rest on a solver.
	Solver func(query string) bool

	buckets  []*Term // a power of two of them; a map would hash each hash again
	count    int32
	imported map[*Term]*Term
	lastVar  int32   // the checker's own variables count down from 0
	marks    []int64 // by term, for one use of resolution
	epoch    int64
	types    map[typeQuery]Type

	length, multiplicity *Term // the weights of those folds
	work, maxWork        int64 // in steps and in words of memory; there is no limit where maxWork is 0
}

// spend keeps a short input from taking all the time or memory, as a term that doubles in each step would.
func (tb *Table) spend(work int) {
	if tb.maxWork != 0 {
		tb.work += int64(work)
		require(tb.work <= tb.maxWork, "it takes too much work for its length")
	}
}

// NewTable returns an empty table.
func (th *Theory) NewTable() *Table {
	tb := &Table{Theory: th, buckets: make([]*Term, 16), imported: map[*Term]*Term{}, types: map[typeQuery]Type{}}
	tb.True, tb.False = tb.literal(Trues, literal{text: "true"}), tb.literal(Falses, literal{text: "false"})
	return tb
}

// Len returns the number of terms in the table.
func (tb *Table) Len() int { return int(tb.count) }

// Import returns this table's copy of a term of the same theory.
func (tb *Table) Import(t *Term) *Term {
	if t.table == tb {
		return t
	}
	require(t.table.Theory == tb.Theory, "a term is of another theory")
	own := tb.imported[t]
	if own == nil {
		own = tb.find(t.head, mapped(t.args, tb.Import), t.literal)
		tb.imported[t] = own
	}
	return own
}

// Numeral returns the literal of a number.
func (tb *Table) Numeral(n Number) *Term {
	class := [...]Literals{NegativeIntegers, Zero, PositiveIntegers}[n.Sign()+1]
	if !n.IsInt() {
		class = [...]Literals{NegativeFractions, 0, PositiveFractions}[n.Sign()+1]
	}
	return tb.literal(class, literal{number: n})
}

// Int returns the literal of an integer.
func (tb *Table) Int(n int) *Term { return tb.Numeral(Int(n)) }

// Bool returns true or false.
func (tb *Table) Bool(b bool) *Term {
	if b {
		return tb.True
	}
	return tb.False
}

// Literal returns the literal with a spelling, of one of the classes.
func (tb *Table) Literal(classes Literals, text string) *Term {
	switch {
	case classes&Rationals != 0:
		return tb.Numeral(parseNumber(text))
	case classes&Booleans != 0:
		return tb.Bool(text == "true")
	case classes&Strings != 0 && len(text) == 1:
		classes = Chars
	case classes&Strings != 0:
		classes = LongerStrings
	case classes&Qids != 0:
		classes = Qids
	case text == "Infinity" || text == "-Infinity":
		classes = InfiniteFloats
	default:
		classes = FiniteFloats
	}
	return tb.literal(classes, literal{text: text})
}

func (tb *Table) literal(class Literals, value literal) *Term {
	return tb.find(Head{Form: Literal, Type: LiteralType(class)}, nil, &value)
}

// intern returns the term with just this head and these arguments.
func (tb *Table) intern(h Head, args ...*Term) *Term { return tb.find(h, args, nil) }

func (tb *Table) find(h Head, args []*Term, value *literal) *Term {
	tb.spend(1 + len(args))
	hash := tb.hashHead(h)
	for _, arg := range args {
		hash = mix(hash, arg.hash)
	}
	if value != nil {
		tb.spend(value.number.words() + len(value.text)/8)
		hash = mix(mix(hash, value.number.hash()), hashText(value.text))
	}
	for t := *tb.bucket(hash); t != nil; t = t.next {
		if t.hash == hash && t.head == h && slices.Equal(t.args, args) && (value == nil || t.literal.equals(value)) {
			return t
		}
	}
	return tb.add(h, args, value, hash)
}

func (a *literal) equals(b *literal) bool { return a.text == b.text && a.number.Cmp(b.number) == 0 }

// termWords is about what a term takes in a table, without its arguments.
const termWords = 20

func (tb *Table) add(h Head, args []*Term, value *literal, hash uint64) *Term {
	tb.spend(termWords)
	t := &Term{head: h, args: slices.Clone(args), table: tb, hash: hash, id: tb.count, weight: 1}
	if value != nil {
		t.literal = new(*value)
	}
	for i, arg := range args {
		require(arg.table == tb, "a term is of another table")
		require(h.Form == Tuple || (arg.head.Form == Lambda) == takesLambda(h.Form, i), "a Lambda is out of place")
		t.free, t.weight = t.free|arg.free, min(t.weight+arg.weight, 10_000)
		t.loose, t.depth = max(t.loose, arg.loose), max(t.depth, arg.depth+1)
	}
	require(t.depth <= maxDepth, "a term is too deep")
	switch h.Form {
	case Variable:
		t.free = 1 << (hash % 64)
	case bound:
		t.loose = int16(h.Into) + 1
	case Lambda:
		t.loose = max(t.loose-1, 0)
	}
	t.typ = tb.typeOf(t)
	if tb.count++; int(tb.count) > len(tb.buckets) {
		full := tb.buckets
		tb.buckets = make([]*Term, 4*len(full))
		for _, old := range full {
			for old != nil {
				old = tb.store(old)
			}
		}
	}
	tb.store(t)
	return t
}

func (tb *Table) bucket(hash uint64) **Term { return &tb.buckets[hash&uint64(len(tb.buckets)-1)] }

// store puts t first in its bucket, and returns the term that followed t until now.
func (tb *Table) store(t *Term) (next *Term) {
	next, t.next, *tb.bucket(t.hash) = t.next, *tb.bucket(t.hash), t
	return next
}

// hashHead goes by names, so that terms keep their order in a theory with more sorts and operators.
func (tb *Table) hashHead(h Head) uint64 {
	hash := mix(uint64(h.Form)<<32|uint64(uint32(h.N)), tb.sorts[h.Type.Sort].hash+uint64(h.Type.Literals))
	if h.Op != 0 {
		hash = mix(hash, tb.ops[h.Op].hash)
	}
	if h.Form == Fold && h.Into != 0 {
		return mix(hash, tb.ops[h.Into].hash)
	}
	if h.Type.Value {
		hash++
	}
	return mix(hash, uint64(h.Into))
}

func mix(a, b uint64) uint64 {
	h := (a ^ b<<29 ^ b>>35 + b) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

func hashText(text string) uint64 {
	if text == "" {
		return 0
	}
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}
