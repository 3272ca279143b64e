package script

import (
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

// An Outline is what a block declares, read with no module. Statements with faults are left out,
// so that an editor has one while the user types.
type Outline struct {
	Name, Module syntax.Name
	Includes     []syntax.Name
	Decls        []syntax.Decl
	Claims       []NamedStatement
}

// A NamedStatement is a claim as it is written.
type NamedStatement struct {
	Name   syntax.Name
	Tokens []token.Token // without the period
}

// ReadOutline returns the outline of a block, or nil if its first line has a fault.
func ReadOutline(proof *syntax.Proof) *Outline {
	src, _ := readBlock(proof)
	if src == nil {
		return nil
	}
	o := &Outline{Name: src.Name, Module: src.Module}
	for _, st := range src.statements {
		switch {
		case st.decl != nil:
			o.Decls = append(o.Decls, *st.decl)
		case st.Including != nil:
			o.Includes = append(o.Includes, *st.Including)
		case st.Claim != nil:
			o.Claims = append(o.Claims, NamedStatement{st.Claim.Name, st.tokens})
		}
	}
	return o
}
