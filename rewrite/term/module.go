package term

import (
	"regexp"
	"strings"
	"sync"

	"reprove/internal/diag"
)

// A Module is a flattened module: its own statements and those of all that it imports.
// It does not change once built, and goroutines may share it.
type Module struct {
	Name string
	Pos  diag.Pos
	*Signature

	// Loose gives the equations CafeOBJ's meaning: they are axioms about total functions.
	Loose bool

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

	// WeightRenamed says that a renaming or a view has changed a name in the WeightText of Metadata,
	// which therefore must not be read. Weight is what it stands for, or nil if that is not known.
	WeightRenamed bool
	Weight        *Term

	Pos        diag.Pos
	Origin     string // the module that states it, without arguments: "SET", "CLOUD"
	Predefined bool   // Origin is one of the predefined modules
	Axiom      bool   // Origin is a theory
}

// WeightText returns the term in a rule's `metadata "weight: ..."`, or metadata that is a bare number.
func WeightText(metadata string) (text string, ok bool) {
	if metadata != "" && bareNumber().MatchString(metadata) {
		return metadata, true
	}
	key, text, _ := strings.Cut(metadata, ":")
	return text, strings.EqualFold(strings.TrimSpace(key), "weight")
}

var bareNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*-?(\d+/\d+|\d*\.?\d+([eE]-?\d+)?)\s*$`)
})
