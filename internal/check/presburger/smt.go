package presburger

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"reprove/smt"
)

// Name returns the name of variable i in SMT-LIB. One formula serves many vectors, each with its prefix.
func Name(prefix string, i int) string { return prefix + strconv.Itoa(i) }

// Declare returns the SMT-LIB declarations of the first n variables.
func Declare(prefix string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "(declare-const %[1]s Int) (assert (>= %[1]s 0))\n", Name(prefix, i))
	}
	return b.String()
}

// Assert returns the SMT-LIB assertion of f.
func (f Formula) Assert(prefix string) string { return "(assert " + f.SMT(prefix) + ")\n" }

// SMT returns f in SMT-LIB.
func (f Formula) SMT(prefix string) string {
	if f.connective == inequality {
		n, _ := f.term.Constant()
		return fmt.Sprintf("(<= %s %s)", f.term.Minus(Big(n)).SMT(prefix), smt.Int(new(big.Int).Neg(n)))
	}
	args := make([]string, len(f.args))
	for i, arg := range f.args {
		args[i] = arg.SMT(prefix)
	}
	return Apply([...]string{and: "and", or: "or", xor: "xor"}[f.connective], args)
}

// SMT returns t in SMT-LIB.
func (t Term) SMT(prefix string) string {
	var parts []string
	for _, v := range t.vars {
		parts = append(parts, Product(v.factor, Name(prefix, v.of)))
	}
	for _, o := range t.ops {
		parts = append(parts, Product(o.factor, o.of.smt(prefix)))
	}
	if n, _ := t.Constant(); n.Sign() != 0 {
		parts = append(parts, smt.Int(n))
	}
	return Apply("+", parts)
}

func (o *operation) smt(prefix string) string {
	a, b := o.a.SMT(prefix), o.b.SMT(prefix)
	switch o.name {
	case "ite":
		return fmt.Sprintf("(ite %s %s %s)", o.cond.SMT(prefix), a, b)
	case "max":
		return fmt.Sprintf("(let ((a %s) (b %s)) (ite (> a b) a b))", a, b)
	}
	return fmt.Sprintf("(%s %s %s)", o.name, a, b)
}

// Product returns a multiple of an SMT-LIB term.
func Product(factor *big.Int, term string) string {
	if factor.IsInt64() && factor.Int64() == 1 {
		return term
	}
	return "(* " + smt.Int(factor) + " " + term + ")"
}

// Apply joins any number of SMT-LIB terms with +, and, or or xor.
func Apply(operator string, args []string) string {
	switch {
	case len(args) > 1:
		return "(" + operator + " " + strings.Join(args, " ") + ")"
	case len(args) == 1:
		return args[0]
	case operator == "+":
		return "0"
	}
	return strconv.FormatBool(operator == "and")
}
