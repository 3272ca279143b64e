package chance

import (
	"context"
	"math/big"
	"slices"

	"reprove/internal/check/markov"
)

// A lifting solves a large component by Dixon's method (1982). It factors the equations once,
// modulo a prime, gets one more digit of the solution in that base from each solve, and reads the
// fractions off as soon as there are digits enough. No number is ever much longer than the answer.
//
// It works on whole numbers: each equation is multiplied by its own denominator, and every unknown by
// that of the constants.
type lifting struct {
	*residues
	system    *system[uint64]
	rows      []wholeRow
	scale     *big.Int
	digits    [][]uint64 // the lowest first, each for all unknowns
	remainder []big.Int  // of the constants, which the digits so far do not account for
}

type wholeRow struct {
	denominator *big.Int
	reciprocal  uint64
	terms       []multiple[*big.Int]
}

// lift returns the values of a component, or nil in the rare case that the prime does not serve.
func lift(ctx context.Context, terms [][]multiple[*big.Rat], constants []*big.Rat) ([]*big.Rat, error) {
	l := &lifting{residues: newResidues(), scale: big.NewInt(1), remainder: make([]big.Int, len(terms))}
	l.system = newSystem[uint64](l.residues, 0, len(terms))
	for _, constant := range constants {
		markov.RaiseToMultiple(l.scale, constant.Denom())
	}
	for i, row := range terms {
		whole := wholeRow{denominator: big.NewInt(1)}
		for _, m := range row {
			markov.RaiseToMultiple(whole.denominator, m.factor.Denom())
			l.system.add(int32(i), m.unknown, l.ofRat(m.factor), 1)
		}
		for _, m := range row {
			factor := markov.Times(new(big.Int), m.factor, whole.denominator)
			whole.terms = append(whole.terms, multiple[*big.Int]{m.unknown, factor})
		}
		whole.reciprocal = l.invert(l.ofInt(whole.denominator))
		l.remainder[i].Mul(markov.Times(&l.remainder[i], constants[i], l.scale), whole.denominator)
		l.rows = append(l.rows, whole)
	}
	if err := l.system.factor(ctx); err != nil || l.failed {
		return nil, err
	}
	for wanted := 3 + l.scale.BitLen()/62; ctx.Err() == nil; wanted += 1 + wanted/4 {
		for len(l.digits) < wanted && ctx.Err() == nil {
			l.addDigit()
		}
		if values := l.fractions(ctx); values != nil {
			return values, nil
		}
	}
	return nil, ctx.Err()
}

func (l *lifting) addDigit() {
	digit := make([]uint64, len(l.rows))
	for i, row := range l.rows {
		digit[i] = l.AddProduct(0, l.ofInt(&l.remainder[i]), row.reciprocal)
	}
	l.system.solve(digit)
	base := big.NewInt(prime)
	value := new(big.Int)
	product := new(big.Int)
	for i, row := range l.rows {
		rest := &l.remainder[i]
		rest.Sub(rest, product.Mul(row.denominator, value.SetUint64(digit[i])))
		for _, m := range row.terms {
			rest.Add(rest, product.Mul(m.factor, value.SetUint64(digit[m.unknown])))
		}
		rest.QuoRem(rest, base, value)
	}
	l.digits = append(l.digits, digit)
}

// fractions returns the values that the digits spell, or nil if there are too few to tell.
func (l *lifting) fractions(ctx context.Context) []*big.Rat {
	const margin = 32 // bits to spare on each side, so that a chance fit is out of the question
	base := big.NewInt(prime)
	modulus := new(big.Int).Exp(base, big.NewInt(int64(len(l.digits))), nil)
	denominatorBits := (modulus.BitLen()-l.scale.BitLen())/2 - margin
	numeratorBits := denominatorBits + l.scale.BitLen()

	// Most unknowns need no denominator beyond those of the earlier ones.
	var numerators, denominators []*big.Int
	denominator := big.NewInt(1)
	whole := new(big.Int)
	digit := new(big.Int)
	for i := range l.rows {
		whole.SetInt64(0)
		for _, digits := range slices.Backward(l.digits) {
			whole.Add(whole.Mul(whole, base), digit.SetUint64(digits[i]))
		}
		numerator := new(big.Int).Mod(whole.Mul(whole, denominator), modulus)
		if numerator.BitLen() > numeratorBits {
			var more *big.Int
			numerator, more = reconstruct(numerator, modulus, numeratorBits)
			denominator = more.Mul(more, denominator)
		}
		if denominator.Sign() <= 0 || denominator.BitLen() > denominatorBits || ctx.Err() != nil {
			return nil
		}
		numerators = append(numerators, numerator)
		denominators = append(denominators, denominator)
	}

	full := new(big.Int).Mul(denominator, l.scale)
	common := new(big.Int).Set(full)
	for i, numerator := range numerators {
		if denominators[i] != denominator {
			numerator.Mul(numerator, whole.Quo(denominator, denominators[i]))
		}
		common.GCD(nil, nil, common, numerator)
	}
	full.Quo(full, common)
	values := make([]*big.Rat, len(numerators))
	for i, numerator := range numerators {
		values[i] = markov.Fraction(numerator.Quo(numerator, common), full)
	}
	return values
}

// reconstruct returns the simplest fraction that equals x modulo m with a numerator of at most so
// many bits, by stopping Euclid's algorithm halfway (Wang, 1981).
func reconstruct(x, m *big.Int, numeratorBits int) (numerator, denominator *big.Int) {
	previous, numerator := new(big.Int).Set(m), new(big.Int).Set(x)
	before, denominator := new(big.Int), big.NewInt(1)
	for quotient, rest := new(big.Int), new(big.Int); numerator.BitLen() > max(numeratorBits, 0); {
		quotient.QuoRem(previous, numerator, rest)
		previous, numerator, rest = numerator, rest, previous
		before, denominator = denominator, before.Sub(before, quotient.Mul(quotient, denominator))
	}
	return numerator, denominator
}
