package chance

import (
	"math/big"
	"sort"

	"reprove/internal/check/markov"
)

// What a statistical test must achieve.
const (
	falseAlarmOdds = 1_000_000 // code that matches the model fails it less than once in so many
	missOdds       = 100       // code that fails twice as often passes at most once in so many
)

// rarestOdds keeps the number of runs within what a JSON number holds exactly.
const rarestOdds = 10_000_000_000_000

// A Test says how often to run real code, and how many failures to allow.
type Test struct {
	At      *Figure  // the params at which the model fails most often
	Failure *big.Rat // the chance that one run fails there

	// Runs is 0 where no test fits: runs never fail, always do, or fail too seldom to count.
	Runs, Allowed      int64
	FalseAlarm, Caught float64
}

// sizeTest returns the test with the fewest runs, and for those the fewest failures allowed.
//
// Allowing more failures takes more runs to keep the power, and more runs take a higher allowance
// to keep false alarms low. So raising each in turn, from nothing, stops at the least pair that fits.
// Bisection on the runs alone could miss it, since each rise of the allowance costs power.
func sizeTest(failure *big.Rat) *Test {
	t, one := &Test{Failure: failure}, big.NewRat(1, 1)
	if failure.Denom().BitLen() > longestExact {
		failure, _ = new(big.Float).SetPrec(longestExact).SetRat(failure).Rat(nil)
	}
	if failure.Cmp(big.NewRat(1, rarestOdds)) < 0 || oneMinus(failure).Cmp(big.NewRat(1, rarestOdds)) < 0 {
		return t
	}
	doubled := new(big.Rat).Add(failure, failure)
	sound, faulty := newBinomial(failure), newBinomial(doubled)
	quiet := toFloat(big.NewRat(falseAlarmOdds-1, falseAlarmOdds))
	miss := toFloat(big.NewRat(1, missOdds))
	if doubled.Cmp(one) >= 0 {
		// The faulty code always fails, so it is enough that sound code seldom fails every time.
		alarm := toFloat(big.NewRat(1, falseAlarmOdds))
		t.Runs = least(1, func(n int64) bool { return power(toFloat(failure), n).Cmp(alarm) < 0 })
		t.Allowed, t.Caught = t.Runs-1, 1
		t.FalseAlarm, _ = power(toFloat(failure), t.Runs).Float64()
		return t
	}
	for allowed := int64(0); ; allowed = t.Allowed {
		t.Runs = least(max(t.Runs, allowed+1), func(n int64) bool { return faulty.atMost(n, allowed).Cmp(miss) <= 0 })
		sound.tails(t.Runs, func(k int64, atMost *big.Float) bool {
			t.Allowed, t.FalseAlarm = k, complement(atMost)
			return atMost.Cmp(quiet) <= 0
		})
		if t.Allowed <= allowed {
			t.Caught = complement(faulty.atMost(t.Runs, t.Allowed))
			return t
		}
	}
}

// least returns the first n from a start on that passes a test, which all later ones pass too.
func least(start int64, passes func(int64) bool) int64 {
	span := int64(1)
	for !passes(start + span - 1) {
		start, span = start+span, span*16
	}
	return start + int64(sort.Search(int(span-1), func(i int) bool { return passes(start + int64(i)) }))
}

// precision, in bits, leaves some 20 digits beyond those that tell one number of runs from the next.
const precision = 128

// longestExact is the bits past which a chance is rounded, since adding long fractions takes seconds.
const longestExact = 16 * precision

// oneMinus keeps lowest terms, with no gcd.
func oneMinus(q *big.Rat) *big.Rat {
	return markov.Fraction(new(big.Int).Sub(q.Denom(), q.Num()), q.Denom())
}

func toFloat(q *big.Rat) *big.Float { return new(big.Float).SetPrec(precision).SetRat(q) }

func complement(p *big.Float) float64 {
	rest, _ := new(big.Float).Sub(big.NewFloat(1), p).Float64()
	return rest
}

func power(x *big.Float, n int64) *big.Float {
	result, square := toFloat(big.NewRat(1, 1)), new(big.Float).Copy(x)
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	return result
}

// A binomial is the distribution of the failures in some runs, which each fail with one chance.
type binomial struct{ passes, odds *big.Float }

func newBinomial(failure *big.Rat) binomial {
	passes := toFloat(oneMinus(failure))
	return binomial{passes, new(big.Float).Quo(toFloat(failure), passes)}
}

// tails yields the chance of at most k failures in n runs, for k from 0 to n.
func (c binomial) tails(n int64, yield func(k int64, atMost *big.Float) bool) {
	exactly := power(c.passes, n)
	sum, factor := new(big.Float).Copy(exactly), new(big.Float).SetPrec(precision)
	for k := int64(0); yield(k, sum) && k < n; k++ {
		exactly.Mul(exactly, c.odds)
		exactly.Mul(exactly, factor.SetInt64(n-k))
		sum.Add(sum, exactly.Quo(exactly, factor.SetInt64(k+1)))
	}
}

func (c binomial) atMost(n, failures int64) (chance *big.Float) {
	c.tails(n, func(k int64, atMost *big.Float) bool {
		chance = atMost
		return k < failures
	})
	return chance
}
