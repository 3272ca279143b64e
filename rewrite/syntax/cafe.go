package syntax

import (
	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// This file holds what package cafe adds to the items, for what Maude cannot say.

// A CafeModule is the body of a module of CafeOBJ. Its Keyword is mod!, mod* or mod.
type CafeModule struct {
	PrincipalSort SortName // zero if it names none
	Decls         []Decl
	Faults        diag.List
}

// A CafeView is the body of a view of CafeOBJ.
type CafeView struct{ Mappings []Mapping }

// A CafeArgument is an argument of an instance: a view's name, or a module with perhaps some mappings.
type CafeArgument struct {
	Parameter Name // zero where its place tells
	To        *Expr
	Mappings  []Mapping
}

// A Score is a proof score, or another stretch of CafeOBJ that defines nothing. It is kept as text, unread.
type Score struct {
	Module string // that it opens or names; empty for the one that is selected
	Head   token.Token
	Text   string // from Head on
}

func (*Score) item() {}
