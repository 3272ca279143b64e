package term

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

// A Signature is the sorts and operators of one flattened module.
// It does not change once its module is built, and goroutines may then share it.
type Signature struct {
	Kinds   []*Kind
	Symbols []*Symbol

	sorts    map[string]*Sort
	byName   map[string][]*Symbol
	specials map[Special]*Symbol
	known    atomic.Pointer[literals]
	stamps   atomic.Uint32
}

// NewSignature orders the named sorts by pairs of a subsort and its supersort, and finds their kinds.
func NewSignature(names []string, subsorts [][2]string) (*Signature, error) {
	sig := &Signature{sorts: map[string]*Sort{}, byName: map[string][]*Symbol{}, specials: map[Special]*Symbol{}}
	supers, neighbours := map[string][]string{}, map[string][]string{}
	for _, pair := range subsorts {
		sub, super := pair[0], pair[1]
		supers[sub] = append(supers[sub], super)
		neighbours[sub] = append(neighbours[sub], super)
		neighbours[super] = append(neighbours[super], sub)
	}
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			continue
		}
		seen[name] = true
		component := []string{name}
		for i := 0; i < len(component); i++ {
			for _, next := range neighbours[component[i]] {
				if !seen[next] {
					seen[next] = true
					component = append(component, next)
				}
			}
		}
		if err := sig.addKind(component, supers); err != nil {
			return nil, err
		}
	}
	return sig, nil
}

func (sig *Signature) addKind(component []string, supers map[string][]string) error {
	kind := &Kind{Index: len(sig.Kinds)}
	sig.Kinds = append(sig.Kinds, kind)
	size := len(component) + 1
	add := func(name string) *Sort {
		s := &Sort{Name: name, Kind: kind, Index: len(kind.Sorts), below: make([]bool, size)}
		kind.Sorts = append(kind.Sorts, s)
		s.below[s.Index], kind.Top().below[s.Index] = true, true
		return s
	}
	top := add("")
	var maximal []string
	for len(component) > 0 {
		ready := slices.IndexFunc(component, func(name string) bool {
			return !slices.ContainsFunc(supers[name], func(super string) bool { return sig.sorts[super] == nil })
		})
		if ready < 0 {
			return fmt.Errorf("the subsorts of %s form a cycle", component[0])
		}
		name := component[ready]
		component = append(component[:ready:ready], component[ready+1:]...)
		s := add(name)
		sig.sorts[name] = s
		if len(supers[name]) == 0 {
			maximal = append(maximal, name)
		}
		for _, super := range supers[name] {
			for _, above := range kind.Sorts {
				above.below[s.Index] = above.below[s.Index] || sig.sorts[super].Leq(above)
			}
		}
	}
	top.Name = "[" + strings.Join(maximal, ",") + "]"
	return nil
}

// Declare adds a declaration, and returns its Symbol. The first declaration sets the attributes.
func (sig *Signature) Declare(name string, decl Decl, attributes Attributes) *Symbol {
	domain := make([]*Kind, len(decl.Args))
	for i, s := range decl.Args {
		domain[i] = s.Kind
	}
	f := sig.Symbol(name, domain, decl.Result.Kind)
	if f == nil {
		f = &Symbol{Name: name, Domain: domain, Range: decl.Result.Kind, Index: len(sig.Symbols),
			Attributes: attributes, Signature: sig}
		sig.Symbols = append(sig.Symbols, f)
		sig.byName[name] = append(sig.byName[name], f)
		if f.Special != "" && sig.specials[f.Special] == nil {
			sig.specials[f.Special] = f
		}
	}
	f.Decls = append(f.Decls, decl)
	f.known.Store(nil)
	if f.Special != "" {
		sig.known.Store(nil)
	}
	return f
}

// Sort returns the named sort, or nil.
func (sig *Signature) Sort(name string) *Sort { return sig.sorts[name] }

// Named returns the symbols of one name.
func (sig *Signature) Named(name string) []*Symbol { return sig.byName[name] }

// Symbol returns the symbol of that name on those kinds, or nil.
func (sig *Signature) Symbol(name string, domain []*Kind, result *Kind) *Symbol {
	for _, f := range sig.byName[name] {
		if f.Range == result && slices.Equal(f.Domain, domain) {
			return f
		}
	}
	return nil
}

// Special returns the first symbol with that built-in meaning, or nil.
func (sig *Signature) Special(s Special) *Symbol { return sig.specials[s] }

// Instance returns the instance of a polymorphic built-in whose last argument is of that kind, or nil.
func (sig *Signature) Instance(s Special, kind *Kind) *Symbol {
	if first := sig.specials[s]; first != nil {
		for _, f := range sig.byName[first.Name] {
			if f.Special == s && (f.Arity() == 0 && f.Range == kind || f.Arity() > 0 && f.Domain[f.Arity()-1] == kind) {
				return f
			}
		}
	}
	return nil
}
