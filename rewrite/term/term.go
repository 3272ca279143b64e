// Package term represents the terms of a Maude module modulo its axioms.
//
// Every Term is immutable and canonical: assoc arguments are flattened, comm arguments sorted,
// identities dropped, and numerals are literals. So two terms of one module are equal modulo
// axioms exactly when they have the same structure, and inside one Table exactly when they are ==.
// Applying equations is the job of package reduce.
package term

import "slices"

// A Term is a variable, a literal, or an operator applied to terms.
type Term struct {
	symbol *Symbol // nil for a variable
	sort   *Sort
	hash   uint64
	args   []*Term
	value  any // a variable's name, or a literal's value
	open   bool
}

// Var returns a variable. Two variables are equal when name and sort are.
func Var(name string, sort *Sort) *Term {
	return &Term{sort: sort, value: name, open: true, hash: mix(hashText(name), uint64(sort.Kind.Index)<<20|uint64(sort.Index))}
}

// App returns f applied to args, in canonical form. An assoc f takes any number of arguments,
// and none where it has an identity. App keeps args, which the caller must not change afterwards.
func App(f *Symbol, args ...*Term) *Term {
	if f.Special != "" {
		if literal := numeral(f, args); literal != nil {
			return literal
		}
	}
	if f.Assoc || f.Comm || f.Idem || f.Identity != nil {
		switch args = canonical(f, args); len(args) {
		case 0:
			return f.Identity
		case 1:
			return args[0]
		}
	}
	t := &Term{symbol: f, args: args, hash: mix(1, uint64(f.Index))}
	sorts := make([]*Sort, 0, 8)
	for _, arg := range args {
		t.hash, t.open = mix(t.hash, arg.hash), t.open || arg.open
		if sorts = append(sorts, arg.sort); f.Assoc && len(sorts) == 3 {
			sorts = append(sorts[:0], f.ResultSort(sorts[:2]...), arg.sort)
		}
	}
	t.sort = f.ResultSort(sorts...)
	return t
}

func canonical(f *Symbol, args []*Term) []*Term {
	flat := make([]*Term, 0, len(args))
	for _, arg := range args {
		if f.Assoc && arg.symbol == f {
			flat = append(flat, arg.args...)
		} else {
			flat = append(flat, arg)
		}
	}
	if f.Identity != nil {
		kept := flat[:0]
		for i, arg := range flat {
			dropped := f.LeftID && (f.RightID || f.Comm || i < len(flat)-1) || f.RightID && (f.Comm || i > 0)
			if !dropped || !Equal(arg, f.Identity) {
				kept = append(kept, arg)
			}
		}
		flat = kept
	}
	if f.Comm {
		slices.SortFunc(flat, Compare)
	}
	if f.Idem {
		flat = slices.CompactFunc(flat, Equal)
	}
	return flat
}

// IsVar reports whether t is a variable.
func (t *Term) IsVar() bool { return t.symbol == nil }

// IsGround reports whether t has no variables.
func (t *Term) IsGround() bool { return !t.open }

// Name returns the name of a variable.
func (t *Term) Name() string { return t.value.(string) }

// Symbol returns the top operator, or nil for a variable. A literal has the Special symbol of its kind.
func (t *Term) Symbol() *Symbol { return t.symbol }

// Is reports whether the top operator has that built-in meaning.
func (t *Term) Is(s Special) bool { return t.symbol != nil && t.symbol.Special == s }

// Args returns the arguments, flattened and with repeats. A literal has none. Callers must not change them.
func (t *Term) Args() []*Term { return t.args }

// Sort returns the least sort, or the top of the kind where t has no sort.
func (t *Term) Sort() *Sort { return t.sort }

// Kind returns the kind of t.
func (t *Term) Kind() *Kind { return t.sort.Kind }

// Hash is the same for equal terms, and from run to run.
func (t *Term) Hash() uint64 { return t.hash }

// WithSort returns t with the lower sort that a membership gives it. The result equals t.
func (t *Term) WithSort(s *Sort) *Term {
	lowered := *t
	lowered.sort = s
	return &lowered
}

// Elements returns t as a sequence of arguments of the assoc operator f.
func (t *Term) Elements(f *Symbol) []*Term {
	switch {
	case t.symbol == f:
		return t.Args()
	case f.Identity != nil && Equal(t, f.Identity):
		return nil
	}
	return []*Term{t}
}

func mix(h, x uint64) uint64 {
	h = (h ^ x) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

func hashText(s string) uint64 {
	h := uint64(len(s))
	for i := range len(s) {
		h = mix(h, uint64(s[i]))
	}
	return h
}
