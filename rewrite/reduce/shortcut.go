package reduce

import (
	"math"
	"math/bits"

	"reprove/rewrite/term"
)

// These opcodes, which may read young terms, compute the commonest built-ins on truth values and on integers that fit a word.
// On any other arguments they are calls, and package builtin decides.
const (
	opEqual = firstWordOpcode + iota
	opUnequal
	opNot
	opAnd
	opOr
	opSuccessor
	opAdd
	opSubtract
	opMultiply
	opQuotient
	opRemainder
	opDistance
	opMin
	opMax
	opDivides
	opLess
	opAtMost
	opGreater
	opAtLeast
)

// wordOpcode returns the shortcut for the top of t, or opGeneralCall.
func (r *Reducer) wordOpcode(t *term.Term) opcode {
	code := shortcutFor(t.Symbol().Special)
	if code == opGeneralCall || t.Len() != t.Symbol().Arity() || r.operator(t.Symbol()).eager != nil {
		return opGeneralCall
	}
	if r.Extension != nil && r.Extension(r, t.Symbol()) != nil {
		return opGeneralCall
	}
	for _, special := range []term.Special{term.True, term.False, term.Zero, term.Successor, term.Minus} {
		if f := r.module.Special(special); f != nil && r.operator(f).actsOnLiterals() {
			return opGeneralCall
		}
	}
	return code
}

func shortcutFor(special term.Special) opcode {
	for i, s := range [...]term.Special{
		term.Equality, term.Unequal, term.Not, term.And, term.Or, term.Successor,
		"number _+_", "number _-_", "number _*_", "number _quo_", "number _rem_", "number sd", "number min", "number max",
		"number _divides_", "number _<_", "number _<=_", "number _>_", "number _>=_",
	} {
		if s == special {
			return firstWordOpcode + opcode(i)
		}
	}
	return opGeneralCall
}

// shortcut returns the result of one of these opcodes, or nil.
func (r *Reducer) shortcut(in *instruction, slots []*term.Term) (result *term.Term) {
	x, y := slots[in.x], slots[in.y]
	switch in.opcode {
	case opEqual, opUnequal:
		result = r.module.Bool(term.Equal(x, y) == (in.opcode == opEqual))
	case opNot, opAnd, opOr:
		result = r.connect(in.opcode, x.Symbol(), y.Symbol())
	default:
		m, isWord := x.Int64()
		if n, ok := y.Int64(); ok && isWord {
			result = calculate(r.module.Signature, in.opcode, m, n)
		}
	}
	if result != nil && in.opcode != opSuccessor {
		r.rewrites++
	}
	return result
}

func (r *Reducer) connect(code opcode, x, y *term.Symbol) *term.Term {
	p, q := x == r.truth[1], y == r.truth[1]
	if !p && x != r.truth[0] || !q && y != r.truth[0] {
		return nil
	}
	return r.module.Bool(code == opNot && !p || code == opAnd && p && q || code == opOr && (p || q))
}

// calculate returns nil on overflow, and wherever the result is not plain.
func calculate(sig *term.Signature, code opcode, m, n int64) *term.Term {
	switch code {
	case opSuccessor:
		if m >= 0 && m < math.MaxInt64 {
			return sig.Int(m + 1)
		}
	case opAdd:
		if sum := m + n; (sum > m) == (n > 0) {
			return sig.Int(sum)
		}
	case opSubtract:
		if difference := m - n; (difference < m) == (n > 0) {
			return sig.Int(difference)
		}
	case opMultiply:
		if high, low := bits.Mul64(magnitude(m), magnitude(n)); high == 0 && low <= math.MaxInt64 {
			return sig.Int(m * n)
		}
	case opQuotient:
		if n > 0 {
			return sig.Int(m / n)
		}
	case opRemainder:
		if n > 0 {
			return sig.Int(m % n)
		}
	case opDistance:
		if m >= 0 && n >= 0 {
			return sig.Int(max(m-n, n-m))
		}
	case opMin:
		return sig.Int(min(m, n))
	case opMax:
		return sig.Int(max(m, n))
	case opDivides:
		if m > 0 {
			return sig.Bool(n%m == 0)
		}
	case opLess:
		return sig.Bool(m < n)
	case opAtMost:
		return sig.Bool(m <= n)
	case opGreater:
		return sig.Bool(m > n)
	case opAtLeast:
		return sig.Bool(m >= n)
	}
	return nil
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }
