package term

import (
	"slices"
	"sync/atomic"
)

// A Signature is the sorts and operators of one flattened module.
// It does not change once its module is built, and goroutines may then share it.
type Signature struct {
	Kinds   []*Kind
	Symbols []*Symbol

	// CafeOBJ makes terms read and print in that language's syntax, and not in Maude's.
	CafeOBJ bool

	sorts    map[string]*Sort
	byName   map[string][]*Symbol
	byRank   map[rankKey][]*Symbol // the symbols of a name after its first few
	specials map[Special]*Symbol
	known    atomic.Pointer[literals]
	stamps   atomic.Uint32
}

// A rankKey keeps apart the many symbols of one name, such as the instances of _==_.
type rankKey struct {
	name         string
	last, result *Kind
}

func keyOf(name string, domain []*Kind, result *Kind) rankKey {
	if len(domain) == 0 {
		return rankKey{name, nil, result}
	}
	return rankKey{name, domain[len(domain)-1], result}
}

// Expect makes room for so many symbols, in a signature that has none yet.
func (sig *Signature) Expect(symbols int) {
	sig.Symbols, sig.byName = make([]*Symbol, 0, symbols+4*len(sig.Kinds)), make(map[string][]*Symbol, symbols)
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
		if len(sig.byName[name]) > fewOfAName {
			key := keyOf(name, domain, f.Range)
			sig.byRank[key] = append(sig.byRank[key], f)
		}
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
	named := sig.byName[name]
	if len(named) > fewOfAName {
		if f := withRank(sig.byRank[keyOf(name, domain, result)], domain, result); f != nil {
			return f
		}
		named = named[:fewOfAName]
	}
	return withRank(named, domain, result)
}

const fewOfAName = 4

func withRank(symbols []*Symbol, domain []*Kind, result *Kind) *Symbol {
	for _, f := range symbols {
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
