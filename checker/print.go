package checker

import (
	"fmt"
	"strconv"
	"strings"
)

var formNames = [forms]string{
	"variable", "literal", "construct", "call", "select", "test", "is", "cast", "size",
	"not", "and", "all", "if", "equal", "exists", "witness", "lambda", "tuple", "bound",
	"sum", "product", "nonnegative", "floor", "has", "minus", "fold", "range", "at", "take", "drop",
	"initial", "reach", "step", "fires", "unread", "terminates", "leadsto",
}

// MarshalText gives the name of a form in certificates.
func (f Form) MarshalText() ([]byte, error) { return []byte(formNames[f]), nil }

// UnmarshalText reads the name of a form.
func (f *Form) UnmarshalText(text []byte) error {
	for form, name := range formNames {
		if name == string(text) {
			*f = Form(form)
			return nil
		}
	}
	return fmt.Errorf("%q is no form of a term", text)
}

// TypeName spells a type. A sort with a question mark holds stuck calls too.
func (th *Theory) TypeName(t Type) string {
	if t.Literals != 0 {
		names := map[Literals]string{Naturals: "Nat", Integers: "Int", Rationals: "Rat", Booleans: "Bool",
			PositiveIntegers: "NzNat", Strings: "String", Qids: "Qid"}
		if name := names[t.Literals]; name != "" {
			return name
		}
		return fmt.Sprintf("Literals%x", t.Literals)
	}
	name := th.sorts[t.Sort].Name
	if !t.Value {
		name += "?"
	}
	if t.Element != 0 {
		name += "/element"
	}
	if t.OrEmpty != 0 {
		name += "/empty"
	}
	return name
}

// maxPrinted cuts off a term whose shared parts would fill the memory.
const maxPrinted = 1 << 16

// String spells a term in prefix form. An operator that is constructed although it has equations is marked with #.
// The variables of the outermost Lambda are x1.0, x1.1 and so on.
func (t *Term) String() string {
	var text strings.Builder
	t.print(&text, 0)
	return text.String()
}

func (t *Term) print(text *strings.Builder, depth int) {
	h, args := t.head, t.args
	name := formNames[h.Form]
	switch {
	case text.Len() > maxPrinted:
		name, args = "...", nil
	case h.Form == Variable:
		name = fmt.Sprintf("v%d:%s", h.N, t.table.TypeName(h.Type))
	case h.Form == bound:
		name = fmt.Sprintf("x%d.%d", depth-int(h.Into), h.N)
	case h.Form == Literal && t.IsOnly(Strings):
		name = strconv.Quote(t.Text())
	case h.Form == Literal && t.IsOnly(Qids):
		name = "'" + t.Text()
	case h.Form == Literal:
		name = t.Text()
	case h.Form == Lambda:
		depth, args = depth+1, []*Term{t.body()}
		for i, typ := range t.Binds() {
			name += fmt.Sprintf(" x%d.%d:%s", depth, i, t.table.TypeName(typ))
		}
	case h.Form == Construct && t.Op().defined:
		name = "#" + t.Op().Name
	case h.Form == Construct || h.Form == Call:
		name = t.Op().Name + strings.Repeat("!", min(int(h.N), 1))
	default:
		name += t.fields()
	}
	if len(args) == 0 {
		text.WriteString(name)
		return
	}
	text.WriteString("(" + name)
	for _, arg := range args {
		text.WriteByte(' ')
		arg.print(text, depth)
	}
	text.WriteByte(')')
}

// fields spells what the head of t has beside its form.
func (t *Term) fields() (text string) {
	h, s := t.head, shapes[t.head.Form]
	if s.op {
		text += " " + t.Op().Name
	}
	if s.n {
		text += fmt.Sprint(" ", h.N)
	}
	switch {
	case h.Form == Step:
		text += fmt.Sprint(" ", h.Into)
	case h.Into != 0:
		text += " " + t.table.ops[h.Into].Name
	case s.typ:
		text += " " + t.table.TypeName(h.Type)
	}
	return text
}

func (f *Fact) String() string {
	if f.from != nil {
		return fmt.Sprint(f.from, " = ", f.to)
	}
	return fmt.Sprint(f.clause)
}
