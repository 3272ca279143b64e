package builtin

import (
	"sync"

	"gonum.org/v1/gonum/mathext/prng"

	"reprove/rewrite/term"
)

// maxRandomIndex bounds the time of one call, which draws every number before the one asked for.
const maxRandomIndex = 1 << 30

// newRandom returns random(N). It keeps its place in the sequence, as N mostly counts upward.
func newRandom() Func {
	var (
		mutex   sync.Mutex
		twister *prng.MT19937
		drawn   int
		last    uint32
	)
	return func(f *term.Symbol, args []*term.Term) *term.Term {
		index, ok := smallNatural(args[0], maxRandomIndex)
		if !ok || index == maxRandomIndex {
			return nil
		}
		mutex.Lock()
		defer mutex.Unlock()
		if twister == nil || drawn > index+1 {
			twister, drawn = prng.NewMT19937(), 0
			twister.Seed(0)
		}
		for ; drawn <= index; drawn++ {
			last = twister.Uint32()
		}
		return f.Signature.Int(int64(last))
	}
}
