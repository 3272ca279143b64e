package builtin

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"reprove/rewrite/term"
)

const notFound term.Special = "string notFound"

func text(name string) plain {
	switch name {
	case "char":
		return char
	case "ascii":
		return onText(func(sig *term.Signature, s string, _ []*term.Term) *term.Term {
			if len(s) != 1 {
				return nil
			}
			return sig.Int(int64(s[0]))
		})
	case "length":
		return onText(func(sig *term.Signature, s string, _ []*term.Term) *term.Term { return sig.Int(int64(len(s))) })
	case "_+_":
		return concatenate
	case "substr":
		return onText(substring)
	case "find":
		return finder(findFrom)
	case "rfind":
		return finder(findUpTo)
	case "upperCase":
		return changeCase('a', 'z')
	case "lowerCase":
		return changeCase('A', 'Z')
	case "startsWith":
		return relation(strings.HasPrefix)
	case "endsWith":
		return relation(strings.HasSuffix)
	case "trim":
		return trimmer(strings.Trim)
	case "trimStart":
		return trimmer(strings.TrimLeft)
	case "trimEnd":
		return trimmer(strings.TrimRight)
	}
	if class, ok := strings.CutPrefix(name, "class "); ok {
		return classTest(class)
	}
	return comparison(name, func(a, b *term.Term) (int, bool) {
		x, ok := a.Text()
		y, also := b.Text()
		return compareSigned(x, y), ok && also
	})
}

// compareSigned is Maude's order, in which the bytes from 128 on come before all others.
func compareSigned(x, y string) int {
	for i := range min(len(x), len(y)) {
		if x[i] != y[i] {
			return cmp.Compare(int8(x[i]), int8(y[i]))
		}
	}
	return cmp.Compare(len(x), len(y))
}

// onText makes a function of an operation on a String or Qid literal and further arguments.
func onText(op func(sig *term.Signature, s string, more []*term.Term) *term.Term) plain {
	return func(f *term.Symbol, args []*term.Term) *term.Term {
		if s, ok := args[0].Text(); ok && args[0].Is(term.Qids) == (f.Special == qidString) {
			return op(f.Signature, s, args[1:])
		}
		return nil
	}
}

func char(f *term.Symbol, args []*term.Term) *term.Term {
	if code, ok := args[0].Int64(); ok && 0 <= code && code <= math.MaxUint8 {
		return f.Signature.Text(string([]byte{byte(code)}))
	}
	return nil
}

func concatenate(_ *term.Symbol, args []*term.Term) *term.Term {
	if args[0].Is(term.Strings) && args[1].Is(term.Strings) {
		return term.Concat(args[0], args[1])
	}
	return nil
}

func substring(sig *term.Signature, s string, more []*term.Term) *term.Term {
	if start, ok := smallNatural(more[0], len(s)); ok {
		if length, ok := smallNatural(more[1], len(s)-start); ok {
			return sig.Text(s[start : start+length])
		}
	}
	return nil
}

// finder makes a function of a search that returns a place or -1.
func finder(search func(s, sought string, start int) int) plain {
	return onText(func(sig *term.Signature, s string, more []*term.Term) *term.Term {
		sought, _ := more[0].Text()
		start, ok := smallNatural(more[1], len(s)+1)
		if !ok || !more[0].Is(term.Strings) {
			return nil
		}
		if place := search(s, sought, start); place >= 0 {
			return sig.Int(int64(place))
		}
		return term.App(sig.Special(notFound))
	})
}

func findFrom(s, sought string, start int) int {
	if start <= len(s) {
		if place := strings.Index(s[start:], sought); place >= 0 {
			return start + place
		}
	}
	return -1
}

func findUpTo(s, sought string, start int) int {
	return strings.LastIndex(s[:min(len(s), start+len(sought))], sought)
}

// changeCase flips the letters from first to last. A string is bytes, so only ASCII has case.
func changeCase(first, last byte) plain {
	return onText(func(sig *term.Signature, s string, _ []*term.Term) *term.Term {
		changed := []byte(s)
		for i, c := range changed {
			if first <= c && c <= last {
				changed[i] = c ^ 'a' ^ 'A'
			}
		}
		return sig.Text(string(changed))
	})
}

func relation(holds func(s, other string) bool) plain {
	return onText(func(sig *term.Signature, s string, more []*term.Term) *term.Term {
		if other, _ := more[0].Text(); more[0].Is(term.Strings) {
			return sig.Bool(holds(s, other))
		}
		return nil
	})
}

func trimmer(trim func(s, cutset string) string) plain {
	return onText(func(sig *term.Signature, s string, _ []*term.Term) *term.Term {
		return sig.Text(trim(s, " \t\n\v\f\r"))
	})
}

// classTest tells whether a character is in one of POSIX's classes, such as alpha.
func classTest(class string) plain {
	members := regexp.MustCompile("[[:" + class + ":]]")
	return onText(func(sig *term.Signature, s string, _ []*term.Term) *term.Term {
		if len(s) != 1 {
			return nil
		}
		return sig.Bool(members.MatchString(s))
	})
}
