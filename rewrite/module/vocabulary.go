package module

import (
	"slices"
	"strings"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A vocabulary is the words in a module's terms. A name with some other word cannot occur in them,
// so their grammar may leave it out, and then costs little more for the module's having large imports.
// The nil vocabulary spells everything.
type vocabulary map[string]bool

// isSeparator cuts f^3, `[_`,_`], X:Nat and .Nat into the words of their names.
func isSeparator(c rune) bool {
	switch c {
	case '_', '`', '^', ':', '.', ' ', '(', ')', '[', ']', '{', '}', ',':
		return true
	}
	return false
}

func (v vocabulary) add(name string) {
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		v[word] = true
	}
}

func (v vocabulary) addTokens(tokens []token.Token) {
	for _, t := range tokens {
		if !token.IsSpecial(t.Text) {
			v.add(t.Text)
		}
		if t.Text == sortTestWord || t.Text == ":is" {
			v[sortTestWord] = true
		}
	}
}

func (v vocabulary) addTypes(types ...typ) {
	for _, t := range types {
		v.add(t.sort)
	}
}

func (v vocabulary) spells(name string) bool {
	if v != nil {
		for word := range strings.FieldsFuncSeq(name, isSeparator) {
			if !v[word] {
				return false
			}
		}
	}
	return true
}

// operators returns the declarations whose names v spells, and adds their sorts to v.
func (v vocabulary) operators(units []*unit) []declared {
	implicit := implicitNames(units)
	count := 0
	for _, u := range units {
		count += len(u.ops)
	}
	ops := make([]declared, 0, count)
	for _, u := range units {
		for i := range u.ops {
			if o := &u.ops[i]; v.spells(o.name) || slices.Contains(implicit, o.name) {
				ops = append(ops, declared{o, u})
			}
		}
	}
	if v != nil {
		for _, o := range ops {
			v.addTypes(o.types...)
		}
	}
	return ops
}

// implicitNames returns the operators that a term may hold without spelling them, as 2 holds s_.
func implicitNames(units []*unit) (names []string) {
	for _, u := range units {
		if !u.predefined {
			continue
		}
		for _, o := range u.ops {
			for _, hook := range o.hooks {
				if renamed, _, _ := followOp(hook, u.steps); o.attributes.Object {
					names = append(names, renamed.name)
				}
			}
			switch o.attributes.Special {
			case term.True, term.False, term.Zero, term.Successor, term.Minus, term.Division, term.Floats, term.Strings, term.Qids:
				names = append(names, o.name)
			default:
			}
		}
	}
	return names
}
