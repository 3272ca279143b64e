package builtin

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/mathext/prng"

	"reprove/rewrite/term"
)

// maxRandomIndex is never reached, since a call draws every number before the one asked for.
const maxRandomIndex = math.MaxInt - 1

// newRandom returns random(N). It keeps its place in the sequence, as N mostly counts upward.
func newRandom() Func {
	var (
		mutex   sync.Mutex
		twister *prng.MT19937
		drawn   int
		last    uint32
	)
	return func(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
		index, ok := smallNatural(args[0], maxRandomIndex)
		if !ok {
			return nil, nil
		}
		mutex.Lock()
		defer mutex.Unlock()
		if twister == nil || drawn > index+1 {
			twister, drawn = prng.NewMT19937(), 0
			twister.Seed(0)
		}
		for ; drawn <= index; drawn++ {
			if (drawn+1)%SlowWork == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			last = twister.Uint32()
		}
		return f.Signature.Int(int64(last)), nil
	}
}
