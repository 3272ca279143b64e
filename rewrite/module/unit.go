package module

import (
	"fmt"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// A unit is a node of the import graph: what one module adds to its imports, under the names that
// its instances and renamings have given. Views, sums and parameters are units that add nothing.
type unit struct {
	*source
	id       int
	imports  []*unit
	extended *unit // the import whose equations go first, since this one only adds to it
	sorts    []syntax.SortName
	subsorts [][2]string
	ops      []op
	labels   []string    // of source.statements
	steps    []*morphism // from the names of the source to those of this copy
}

// A source is what all copies of a unit share. Its terms are over a signature made only to parse them.
type source struct {
	name                       string
	pos                        diag.Pos
	theory, system, predefined bool
	rank                       int // in the order of definition; 0 where predefined

	cafe, tight bool              // it is CafeOBJ's, and a mod!
	hidden      map[diag.Pos]bool // the sorts that are declared so
	principal   string            // the sort that a view with no mappings takes, under the names of the source

	vars       map[string]typ
	importedAt map[*unit]diag.Pos // for those that the text names
	statements []statement
	faults     diag.List

	view      *view      // of a view
	parameter *parameter // of a parameter
}

type statement struct {
	*term.Statement
	isRule bool
	weight *weight // or nil
}

// A value is what a module expression or a view expression stands for.
type value struct {
	*unit
	free []*unit // the parameters that await arguments
}

// A typ names a sort or its kind. The zero typ is a polymorphic place.
type typ struct {
	sort string
	kind bool
}

func typeOf(s *term.Sort) typ {
	if s.IsKind() {
		return typ{s.Kind.Sorts[1].Name, true}
	}
	return typ{sort: s.Name}
}

// in returns the sort that t names, or nil.
func (t typ) in(sig *term.Signature) *term.Sort {
	s := sig.Sort(t.sort)
	if s != nil && t.kind {
		return s.Kind.Top()
	}
	return s
}

// An opRef names an operator apart from any signature.
type opRef struct {
	name  string
	types []typ // the arguments, and last the result
	poly  bool
}

func refOf(f *term.Symbol) opRef {
	ref := opRef{f.Name, make([]typ, 0, f.Arity()+1), f.Poly}
	for _, kind := range f.Domain {
		ref.types = append(ref.types, typeOf(kind.Top()))
	}
	ref.types = append(ref.types, typeOf(f.Range.Top()))
	return ref
}

func (r opRef) arity() int { return len(r.types) - 1 }

// in returns the symbol that r names, or nil.
func (r opRef) in(sig *term.Signature) *term.Symbol {
	kinds := make([]*term.Kind, len(r.types))
	for i, t := range r.types {
		s := sig.Sort(t.sort)
		if s == nil {
			return nil
		}
		kinds[i] = s.Kind
	}
	return sig.Symbol(r.name, kinds[:r.arity()], kinds[r.arity()])
}

// An op is one declaration of an operator.
type op struct {
	opRef
	notation
	class string // whose declaration made it, if any
	*written
}

// A notation holds the attributes that a renaming may change.
type notation struct {
	prec   int // or noPrec
	gather string
	format []string
}

const noPrec = -1

// written holds the rest of a declaration, which its copies share.
type written struct {
	pos         diag.Pos
	ctor, ditto bool
	merges      bool            // CafeOBJ's idem beside assoc
	pconst      bool            // in the parameter X, this constant c of a theory is X$c
	attributes  term.Attributes // without the notation and the identity
	left, right bool            // the sides of the identity
	identity    *term.Term
	hooks       []opRef // under the names of the source
}

func (db *Database) newUnit(s *source, imports ...*unit) *unit {
	db.units++
	return &unit{source: s, id: db.units, imports: imports}
}

// closure returns a unit and all that it imports, each once and after its imports.
func closure(root *unit) []*unit {
	var all []*unit
	seen := map[*unit]bool{}
	var visit func(*unit)
	visit = func(u *unit) {
		if !seen[u] {
			seen[u] = true
			for _, imported := range u.imports {
				visit(imported)
			}
			all = append(all, u)
		}
	}
	visit(root)
	return all
}

// contents spells all that tells two copies of one source apart.
func (u *unit) contents() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%p %q %q", u.source, u.subsorts, u.labels)
	for _, imported := range u.imports {
		fmt.Fprint(&text, " ", imported.id)
	}
	for _, s := range u.sorts {
		text.WriteString("\n" + s.Text)
	}
	for _, o := range u.ops {
		fmt.Fprintln(&text, o.name, o.prec, o.gather, o.format)
		for _, t := range o.types {
			text.WriteString(t.sort + " ")
		}
	}
	return text.String()
}

// share returns the unit that the key stands for, which build makes the first time.
func (db *Database) share(key string, build func() *unit) *unit {
	if db.shared[key] == nil {
		db.shared[key] = build()
	}
	return db.shared[key]
}

// sortNames returns the set of the units' sorts.
func sortNames(units []*unit) map[string]bool {
	names := map[string]bool{}
	for _, u := range units {
		for _, s := range u.sorts {
			names[s.Text] = true
		}
	}
	return names
}
