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

	// These are of a Loose module.
	Facts   []*Statement // equations that define nothing, and may be used only once they are proved
	States  []*Sort      // the sorts whose constructors are transitions, the main one first
	Misfits []*Statement // equations that are set aside, since their right sides are of another sort
	Doubts  diag.List    // a warning for each equation that is set aside

	constructors constructors
}

// WithEquations returns a module like m that has other equations.
func (m *Module) WithEquations(equations []*Statement) *Module {
	return &Module{
		Name: m.Name, Pos: m.Pos, Signature: m.Signature, Loose: m.Loose, Vars: m.Vars,
		Memberships: m.Memberships, Equations: equations, Rules: m.Rules,
		Facts: m.Facts, Misfits: m.Misfits, States: m.States, Doubts: m.Doubts,
	}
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

	// Stutters marks an equation of a Loose module which says that a transition changes nothing. It goes first.
	Stutters bool
	// Constrains marks an equation of a Loose module that is among its Facts. Runs apply it, but it defines nothing.
	Constrains bool
	// Behavioural marks a beq or bceq, of which a Loose module holds only what the observers see.
	Behavioural bool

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
