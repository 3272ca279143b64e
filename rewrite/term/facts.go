package term

import (
	"math"
	"math/bits"
	"slices"
)

// facts is what App needs to know about a symbol, worked out on first use.
type facts struct {
	symbol   *Symbol
	rank     uint32
	constant *Term // the symbol's only term, where it has no arguments
	free     bool  // it has no axioms and spells no numerals
	iter     bool
	chains   bool // it is free and unary

	// Declarations are numbered with least results first, and a set of them is a word.
	accepts    [][]uint64 // by argument and sort: the declarations that take that sort there
	results    []uint16   // by declaration, and then the kind, which the bit after theirs stands for
	overloaded bool       // there are too many declarations for a word

	family       []uint16 // of an assoc symbol; see families
	raise, lower *powers  // of radix and its inverse, which move a list's digest; nil for a multiset
}

const (
	variableRank = math.MaxUint32
	noFamily     = math.MaxUint16
)

// HasLeftID reports whether f(e, x) = x for the identity e.
func (f *Symbol) HasLeftID() bool { return f.Identity != nil && (f.LeftID || f.Comm) }

// HasRightID reports whether f(x, e) = x for the identity e.
func (f *Symbol) HasRightID() bool { return f.Identity != nil && (f.RightID || f.Comm) }

// IsIter reports whether powers of f are kept as towers or numerals.
func (f *Symbol) IsIter() bool { return f.Iter && f.Arity() == 1 || f.Special == Successor }

// IsFree reports whether App(f, args...) is always f over just those args.
func (f *Symbol) IsFree() bool {
	return !f.Assoc && !f.Comm && !f.Idem && !f.LeftID && !f.RightID && !f.IsIter() &&
		f.Special != Minus && f.Special != Division
}

func (f *Symbol) facts() *facts {
	if known := f.known.Load(); known != nil {
		return known
	}
	return f.learn()
}

func (f *Symbol) learn() *facts {
	known := &facts{symbol: f, rank: uint32(min(f.Arity(), 254))<<24 | uint32(f.Index), free: f.IsFree(), iter: f.IsIter()}
	known.tabulateSorts()
	known.chains = known.free && f.Arity() == 1 && !known.overloaded
	if f.Assoc {
		known.family = known.families()
	}
	if f.Assoc && !f.Comm {
		known.raise, known.lower = newPowers(radix), newPowers(inverseRadix)
	}
	if f.Arity() == 0 {
		known.constant = &Term{symbol: f, rank: known.rank, sort: known.results[0], digest: uint64(f.Index)}
		if f.Special == Zero {
			known.constant.digest, known.constant.flags = 0, literal|small
		}
	}
	f.known.Store(known)
	return known
}

func (f *facts) tabulateSorts() {
	type rank struct {
		args   []*Sort
		result uint16
	}
	ranks := make([]rank, 0, 8)
	for _, d := range f.symbol.Decls {
		ranks = append(ranks, rank{d.Args, uint16(d.Result.Index)})
	}
	if f.symbol.Comm {
		for _, r := range ranks {
			ranks = append(ranks, rank{[]*Sort{r.args[1], r.args[0]}, r.result})
		}
	}
	slices.SortStableFunc(ranks, func(r, s rank) int { return int(s.result) - int(r.result) })
	f.overloaded = len(ranks) > 63
	ranks = ranks[:min(len(ranks), 63)]
	f.results = make([]uint16, len(ranks)+1)
	for n, r := range ranks {
		f.results[n] = r.result
	}
	f.accepts = make([][]uint64, f.symbol.Arity())
	for i, kind := range f.symbol.Domain {
		f.accepts[i] = slices.Repeat([]uint64{1 << len(ranks)}, len(kind.Sorts))
		for n, r := range ranks {
			for _, s := range kind.Sorts {
				if s.Leq(r.args[i]) {
					f.accepts[i][s.Index] |= 1 << n
				}
			}
		}
	}
}

// result returns the least result sort of a set of declarations.
func (f *facts) result(decls uint64) uint16 { return f.results[bits.TrailingZeros64(decls)] }

func (f *facts) slowResult(args []*Term) uint16 {
	sorts := make([]*Sort, len(args))
	for i, arg := range args {
		sorts[i] = arg.Sort()
	}
	return uint16(f.symbol.ResultSort(sorts...).Index)
}

// resultOn is Symbol.ResultSort on the places of sorts.
func (f *facts) resultOn(args ...uint16) uint16 {
	if f.overloaded {
		sorts := make([]*Sort, len(args))
		for i, s := range args {
			sorts[i] = f.symbol.Domain[i].Sorts[s]
		}
		return uint16(f.symbol.ResultSort(sorts...).Index)
	}
	fitting := ^uint64(0)
	for i, s := range args {
		fitting &= f.accepts[i][s]
	}
	return f.result(fitting)
}

// families gives each sort s the sort R of f(s, s), provided that every collection of two or more
// elements from R's family has the sort R. Parts and unions of such collections need no new look
// at their elements.
func (f *facts) families() []uint16 {
	family := make([]uint16, len(f.symbol.Range.Sorts))
	members := make([][]uint16, len(family))
	for s := range uint16(len(family)) {
		family[s] = f.resultOn(s, s)
		members[family[s]] = append(members[family[s]], s)
	}
	for r, sorts := range members {
		if len(sorts) > 0 && !f.isClosed(append(sorts, uint16(r)), uint16(r)) {
			for _, s := range sorts {
				family[s] = noFamily
			}
		}
	}
	return family
}

func (f *facts) isClosed(sorts []uint16, result uint16) bool {
	for _, s := range sorts {
		for _, t := range sorts {
			if f.resultOn(s, t) != result {
				return false
			}
		}
	}
	return true
}
