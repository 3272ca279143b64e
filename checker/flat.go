package checker

// A Flat is a module with its imports written out, with transition systems and claims about them. It is plain data.
// Sorts and operators are numbered from 1, in the order of their lists.
type Flat struct {
	// Loose gives the equations CafeOBJ's meaning: a call that none of them covers has some value of its sort.
	// Otherwise they have Maude's, and it is stuck.
	Loose bool `json:"loose,omitzero"`

	Sorts       []SortDecl  `json:"sorts"`
	Ops         []OpDecl    `json:"ops"`
	Equations   []Statement `json:"equations,omitzero"`
	Memberships []Statement `json:"memberships,omitzero"`
	Systems     []System    `json:"systems,omitzero"`
	Fairness    []Fairness  `json:"fairness,omitzero"`
	Axioms      []Claim     `json:"axioms,omitzero"` // what each instance of a parameter must meet
	Claims      []Claim     `json:"claims"`
}

// A SortID numbers a sort. Sort 0 holds every term.
type SortID int32

// An OpID numbers an operator. There is no operator 0.
type OpID int32

// A SortDecl declares a sort. A kind is a sort too.
type SortDecl struct {
	Name     string   `json:"name"`
	Above    []SortID `json:"above,omitzero"` // all its supersorts
	Kind     SortID   `json:"kind"`
	Literals Literals `json:"literals,omitzero"` // those that have this sort

	Open      bool   `json:"open,omitzero"`      // it has elements that no constructor builds
	Parameter bool   `json:"parameter,omitzero"` // it is open, and an instance may also fill it with imported terms
	Within    SortID `json:"within,omitzero"`    // it is some part of that sort, and nothing more is known
}

// An OpDecl declares an operator.
type OpDecl struct {
	Name  string `json:"name"`
	Decls []Decl `json:"decls,omitzero"` // the one on kinds is among them

	Constructor bool   `json:"ctor,omitzero"`
	Assoc       bool   `json:"assoc,omitzero"`
	Comm        bool   `json:"comm,omitzero"`
	Iter        bool   `json:"iter,omitzero"`
	Identity    OpID   `json:"id,omitzero"`        // a constant, on both sides
	Collapses   bool   `json:"collapses,omitzero"` // it is idem, or has some other identity
	Frozen      []bool `json:"frozen,omitzero"`

	Builtin string `json:"builtin,omitzero"` // such as "number _+_"
	Unknown bool   `json:"unknown,omitzero"` // it stands for any function that keeps its declarations
	Generic bool   `json:"generic,omitzero"` // a parameterized module declares it, so it is in no parameter's element
}

// A Decl is one declaration of an operator.
type Decl struct {
	Args   []SortID `json:"args,omitzero"`
	Result SortID   `json:"result"`
	Total  bool     `json:"total,omitzero"` // a built-in computes a literal on all such literals
}

// An Expr is a term or formula. A Lambda or an Exists has its variables as its first arguments.
type Expr struct {
	Head
	Text string  `json:"text,omitzero"` // of a Literal
	Args []*Expr `json:"args,omitzero"`
}

// A Statement is an equation, a membership, a rule or an init. Its left side is a pattern, and an init has none.
type Statement struct {
	Label string  `json:"label,omitzero"`
	Left  *Expr   `json:"left,omitzero"`
	Cond  []*Expr `json:"if,omitzero"` // in the order of evaluation
	Right *Expr   `json:"right,omitzero"`
	Sort  SortID  `json:"sort,omitzero"` // of a membership

	Owise   bool `json:"owise,omitzero"`
	Inexact bool `json:"inexact,omitzero"` // a part of its condition is left out
}

// A System is initial states and rules.
type System struct {
	Inits []Statement `json:"inits,omitzero"`
	Rules []Statement `json:"rules,omitzero"`
	Whole bool        `json:"whole,omitzero"` // rules apply to whole states only

	// Histories, in place of all that, makes the values of a sort the states, and its constructors the steps.
	Histories SortID `json:"histories,omitzero"`
}

// A Fairness says that some rules of the first system fire infinitely often, if they can.
type Fairness struct {
	Strong bool      `json:"strong,omitzero"`
	Rules  []int     `json:"rules"`
	For    [][]*Expr `json:"for"` // for each rule, the variables for whose every value this holds
}

// A Claim is a closed formula with a name.
type Claim struct {
	Name    string `json:"name"`
	Formula *Expr  `json:"formula"`
}
