package smt

import (
	"bufio"
	"errors"
	"math/big"
	"strings"
)

// A Value is an S-expression that a solver printed.
type Value struct {
	atom string // empty in a list
	list []Value
}

func (v Value) String() string {
	if v.atom != "" {
		return v.atom
	}
	items := make([]string, len(v.list))
	for i, item := range v.list {
		items[i] = item.String()
	}
	return "(" + strings.Join(items, " ") + ")"
}

// Bool returns the value of a Bool term.
func (v Value) Bool() (value, ok bool) {
	return v.atom == "true", v.atom == "true" || v.atom == "false"
}

// Int returns the value of an Int term.
func (v Value) Int() (*big.Int, bool) {
	if len(v.list) == 2 && v.list[0].atom == "-" {
		n, ok := v.list[1].Int()
		if ok {
			n.Neg(n)
		}
		return n, ok
	}
	return new(big.Int).SetString(v.atom, 10)
}

// Int spells an integer in SMT-LIB, which has no negative numerals.
func Int(n *big.Int) string {
	if digits, negative := strings.CutPrefix(n.String(), "-"); negative {
		return "(- " + digits + ")"
	}
	return n.String()
}

// Limits on one reply, so that a solver that prints without end cannot fill the memory.
const (
	maxReplyBytes = 8 << 20
	maxReplyDepth = 1000
)

var (
	errEnded    = errors.New("it stopped without an answer")
	errOversize = errors.New("its reply is too large")
)

// readValue reads one S-expression.
func readValue(in *bufio.Reader) (Value, error) {
	var open []Value // the lists that are not yet closed
	var atom []byte
	var quote byte
	for range maxReplyBytes {
		c, err := in.ReadByte()
		if err != nil {
			return Value{}, errEnded
		}
		if quote != 0 || !strings.ContainsRune("() \t\r\n", rune(c)) {
			if atom = append(atom, c); c == quote {
				quote = 0
			} else if quote == 0 && (c == '"' || c == '|') {
				quote = c
			}
			continue
		}
		if len(atom) > 0 {
			if len(open) == 0 {
				return Value{atom: string(atom)}, in.UnreadByte()
			}
			open[len(open)-1].add(Value{atom: string(atom)})
			atom = atom[:0]
		}
		switch last := len(open) - 1; {
		case c == '(' && len(open) == maxReplyDepth:
			return Value{}, errOversize
		case c == '(':
			open = append(open, Value{})
		case c == ')' && last < 0:
			return Value{atom: ")"}, nil
		case c == ')' && last == 0:
			return open[0], nil
		case c == ')':
			open[last-1].add(open[last])
			open = open[:last]
		}
	}
	return Value{}, errOversize
}

func (v *Value) add(item Value) { v.list = append(v.list, item) }
