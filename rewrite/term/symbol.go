package term

import (
	"slices"
	"sync/atomic"

	"reprove/internal/diag"
)

// A Symbol is an operator: all declarations of one name on the same kinds.
type Symbol struct {
	Name   string // in Maude's prefix form, without backquotes: "_+_", "[_,_]", "two words"
	Domain []*Kind
	Range  *Kind
	Decls  []Decl
	Index  int // place in Signature.Symbols
	Attributes

	Signature *Signature

	known   atomic.Pointer[facts]
	written atomic.Pointer[notation]
}

// A Decl is one declaration of a Symbol.
type Decl struct {
	Args   []*Sort
	Result *Sort
	Ctor   bool
	Pos    diag.Pos
	Origin string // the module that declares it, without arguments: "NAT", "SET", "CLOUD"

	Predefined bool // Origin is one of the predefined modules
	Generic    bool // Origin has a parameter, or is a theory
	Tight      bool // Origin is a mod! of CafeOBJ
	OwnResult  bool // in CafeOBJ, Origin itself declares Result

	Class *Sort // the class whose declaration made this one, of its constant or of an attribute
}

// Attributes are what all declarations of a Symbol share.
type Attributes struct {
	Assoc, Comm, Idem, Iter bool
	LeftID, RightID         bool  // `id:` sets both
	Identity                *Term // set where LeftID or RightID is

	Strat  []int  // nil for the default
	Frozen []bool // by argument; nil where none is frozen
	Memo   bool

	Prec   int    // the default is filled in
	Gather string // one of e, E and & for each argument; the default is filled in
	Format []string

	Config, Object, Message bool

	Poly        bool // an instance of a polymorphic operator
	Parameter   bool // declared by a theory, so uninterpreted
	Unspecified bool // of CafeOBJ: its terms are values, but may equal any others of their sort
	Builds      bool // of CafeOBJ: it is a constructor, marked or not
	Fixed       bool // a constant of a proof block that stands for a value, and so is none itself

	Special Special
	Tested  *Sort // the sort that a SortTest asks about
	// Hooks are the operators that a predefined one works with, by their names before any renaming.
	Hooks map[string]*Symbol
}

// A Special names the built-in meaning of a Symbol. Beside those below, a predefined operator is
// named by its family and its own name, such as "number _+_", "float sqrt" or "string length".
// The family "number" serves NAT, INT and RAT alike. Renaming an operator keeps its Special.
type Special string

// The Specials that shape terms or need more than their arguments' values.
const (
	True      Special = "true"
	False     Special = "false"
	Branch    Special = "if"
	Equality  Special = "=="
	Unequal   Special = "=/="
	SortTest  Special = "::"
	Not       Special = "not"
	And       Special = "and"
	Or        Special = "or"
	Xor       Special = "xor"
	Implies   Special = "implies"
	Zero      Special = "zero"     // 0, which is the literal
	Successor Special = "s"        // s_, whose powers on 0 are the positive literals
	Minus     Special = "minus"    // -_, which on a positive literal is the negative one
	Division  Special = "division" // _/_, which in lowest terms is a rational literal
	Floats    Special = "floats"   // the constant that heads every Float
	Strings   Special = "strings"  // the constant that heads every String; it is declared for Char too
	Qids      Special = "qids"     // the constant that heads every Qid

	InitialEquality Special = ".=."
	Counter         Special = "counter" // which `rewrite` turns into 0, then 1, and so on
	ModelCheck      Special = "ltl modelCheck"
	SatSolve        Special = "ltl satSolve"

	// Proof blocks add these. Has, Count and Sum take a template and a multiset or list.
	Has      Special = "has"      // whether some element fits the template
	Count    Special = "count"    // how many elements fit the template
	Sum      Special = "sum"      // the total of the Summand over those elements
	Wildcard Special = "wildcard" // `_` in a template: anything
	Summand  Special = "summand"  // `_#` in a template: any number of the Sum's result sort, which is Nat or Int

	// Reaches takes a template, a collection and two terms. The elements that fit are links from a Source to a Target.
	Reaches Special = "reaches" // whether no link or some lead from the first term to the second
	Source  Special = "source"  // `_from` in its template
	Target  Special = "target"  // `_to`
)

// Arity returns the declared number of arguments.
func (f *Symbol) Arity() int { return len(f.Domain) }

// AttributeSet returns, if f is CONFIGURATION's <_:_|_>, the operator that joins attributes and
// its identity. Otherwise both are nil.
func (f *Symbol) AttributeSet() (join, none *Symbol) {
	if !f.Object || f.Hooks["_,_"] == nil || f.Hooks["none"] == nil {
		return nil, nil
	}
	return f.Hooks["_,_"], f.Hooks["none"]
}

// SetIdentity gives f its identity, which as a term can be built only after the declarations.
func (f *Symbol) SetIdentity(id *Term, left, right bool) {
	f.Identity, f.LeftID, f.RightID = id, left, right
	f.known.Store(nil)
}

// IsFrozen reports whether rules stay out of argument i of a flattened term.
func (f *Symbol) IsFrozen(i int) bool { return f.Frozen != nil && f.Frozen[min(i, len(f.Frozen)-1)] }

func (f *Symbol) String() string { return f.Name }

// ResultSort returns the least sort that the declarations give to f on arguments of these sorts.
func (f *Symbol) ResultSort(args ...*Sort) *Sort {
	least := f.Range.Top()
	for _, d := range f.Decls {
		if d.Result.Leq(least) && (d.accepts(args) || f.Comm && d.accepts([]*Sort{args[1], args[0]})) {
			least = d.Result
		}
	}
	return least
}

func (d *Decl) accepts(args []*Sort) bool {
	for i, s := range args {
		if !s.Leq(d.Args[i]) {
			return false
		}
	}
	return true
}

// IsLazy reports whether the strategy of f leaves an argument unevaluated when its equations are tried.
func (f *Symbol) IsLazy() bool {
	if f.Strat == nil || f.Special != "" {
		return false
	}
	top := slices.Index(f.Strat, 0)
	for i := range f.Arity() {
		if at := slices.Index(f.Strat, i+1); at < 0 || at > top {
			return true
		}
	}
	return top < 0
}

// TakesTemplate reports whether f is one of the functions of a template and a collection.
func (f *Symbol) TakesTemplate() bool {
	return f != nil && (f.Special == Has || f.Special == Count || f.Special == Sum || f.Special == Reaches)
}

// IsHole reports whether f stands for any term in a template.
func (f *Symbol) IsHole() bool {
	return f != nil && (f.Special == Wildcard || f.Special == Summand || f.Special == Source || f.Special == Target)
}
