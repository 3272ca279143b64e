package term

import "reprove/internal/diag"

// A Module is a flattened module: its own statements and those of all that it imports.
// It does not change once built, and goroutines may share it.
type Module struct {
	Name string
	Pos  diag.Pos
	*Signature

	Vars        map[string]*Term // the variables that the module itself declares
	Memberships []*Statement
	Equations   []*Statement
	Rules       []*Statement

	constructors constructors
}

// A Statement is a membership, an equation or a rule.
type Statement struct {
	Left  *Term
	Right *Term // nil in a membership
	Sort  *Sort // of a membership
	Cond  Condition

	Label    string
	Metadata string
	Owise    bool
	Nonexec  bool

	Pos        diag.Pos
	Origin     string // the module that states it, without arguments: "SET", "CLOUD"
	Predefined bool   // Origin is one of the predefined modules
	Axiom      bool   // Origin is a theory
}
