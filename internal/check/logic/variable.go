package logic

import (
	"strconv"
	"strings"

	"reprove/rewrite/term"
)

// A Class says where a variable is bound and what it ranges over. It is the first character of
// the variable's name, which goes on with a number, a space and the name that the user gave it.
type Class byte

// A variable is Free in its goal or Bound by a FormExists. It ranges over the values of its
// sort, or if it is Wild as well, over all normal forms, in which calls may be stuck.
const (
	Free  Class = '@'
	Bound Class = Free | 1
	Wild  Class = 2
)

// NewVar returns the variable of that class and number, named after base.
func NewVar(class Class, number int, base string, sort *term.Sort) *term.Term {
	return term.Var(string(class)+strconv.Itoa(number)+" "+base, sort)
}

// ClassOf returns the class of a variable from NewVar.
func ClassOf(v *term.Term) Class { return Class(v.Name()[0]) }

// IsBound reports whether t is a bound variable.
func IsBound(t *term.Term) bool { return t.IsVar() && ClassOf(t)&^Wild == Bound }

// IsWild reports whether t is a variable whose value may hold a stuck call.
func IsWild(t *term.Term) bool { return t.IsVar() && ClassOf(t)&Wild != 0 }

// Tamed returns the twin of a wild variable that ranges over values.
func Tamed(v *term.Term) *term.Term {
	return term.Var(string(ClassOf(v)&^Wild)+v.Name()[1:], v.Sort())
}

// Number returns the number of a variable from NewVar, and false for any other variable.
func Number(v *term.Term) (int, bool) {
	head, _, ok := strings.Cut(v.Name(), " ")
	if !ok || head == "" || ClassOf(v)|Bound|Wild != Bound|Wild {
		return 0, false
	}
	number, err := strconv.Atoi(head[1:])
	return number, err == nil
}

// Base returns the user's name for a variable.
func Base(v *term.Term) string { return v.Name()[strings.IndexByte(v.Name(), ' ')+1:] }
