package report

import (
	"strings"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// notesOn says what was read into a block of CafeOBJ that its author did not write.
func notesOn(block *model.Block) (notes []string) {
	if block.Found != nil {
		notes = append(notes, "The claims are "+block.Found.Origin+".")
	}
	if open := OpenSorts(block); len(open) > 0 {
		notes = append(notes, "These sorts are open, and may have any number of elements: "+strings.Join(open, " ")+".")
	}
	return notes
}

// OpenSorts returns the names of the open sorts of a CafeOBJ block.
func OpenSorts(block *model.Block) []string {
	return convert(block.Module.OpenSorts(), (*term.Sort).String)
}
