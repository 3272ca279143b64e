package checker

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// The tests write terms much as Term.String does, so that they can state what no reader of Maude would.
//
//	(f a b)  (#f a b)  (f! a b)    a call, a constructed term, and a call that is left alone
//	(has ; 1 X B)  (cast Nat X)    another form, with the fields of its head first
//	[a b]  @f  (#&)                a tuple, the number of an operator, and the identity of a collection
//	X  X:Nat  X:Nat?               variables; with ? the type holds stuck calls too
//	Bag/in/;  Mix/or/&             single elements of a collection, and a sort with its identity

// A tree is a word or a list.
type tree struct {
	word  string
	parts []tree
}

var word = regexp.MustCompile(`"[^"]*"|[][()]|[^][()\s]+`)

func parse(text string) []tree {
	open := [][]tree{nil}
	for _, w := range word.FindAllString(text, -1) {
		last := len(open) - 1
		switch w {
		case "(":
			open = append(open, nil)
		case "[":
			open = append(open, []tree{{word: "tuple"}})
		case ")", "]":
			open[last-1] = append(open[last-1], tree{parts: open[last]})
			open = open[:last]
		default:
			open[last] = append(open[last], tree{word: w})
		}
	}
	if len(open) != 1 {
		mistake("a bracket is open in %s", text)
	}
	return open[0]
}

// A typo is a fault of the test, and must not pass for a refusal.
type typo string

func mistake(format string, args ...any) { panic(typo(fmt.Sprintf(format, args...))) }

// A notation knows the names in one theory.
type notation struct {
	Flat
	sorts   map[string]SortID
	ops     map[string]OpID
	vars    map[string]string // their types
	numbers map[string]int32  // of variables
	kind    SortID
}

var classNames = map[string]Literals{
	"0": Zero, "+": PositiveIntegers, "-": NegativeIntegers, "+/": PositiveFractions, "-/": NegativeFractions,
	"true": Trues, "false": Falses, "char": Chars, "text": LongerStrings, "qid": Qids, "float": FiniteFloats,
	"unknown": AllLiterals + 1,
}

// theories holds the named parts of testdata/theories, each a list of statements.
var theories = sync.OnceValue(func() map[string][]string {
	text, err := os.ReadFile("testdata/theories")
	if err != nil {
		mistake("%v", err)
	}
	parts, name := map[string][]string{}, ""
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, " ") {
			parts[name] = append(parts[name], line)
		} else if rest, ok := strings.CutPrefix(line, "theory "); ok {
			name = strings.TrimSpace(rest)
		}
	}
	return parts
})

func newNotation(names []string, statements ...string) *notation {
	n := &notation{sorts: map[string]SortID{"Any": 0}, ops: map[string]OpID{}, vars: map[string]string{}, numbers: map[string]int32{}}
	var all []string
	for _, name := range names {
		if theories()[name] == nil {
			mistake("there is no theory %s", name)
		}
		all = append(all, theories()[name]...)
	}
	for _, line := range append(all, statements...) {
		for statement := range strings.SplitSeq(line, " . ") {
			n.declare(parse(statement))
		}
	}
	return n
}

func (n *notation) declare(statement []tree) {
	keyword, rest := statement[0].word, statement[1:]
	words := mapped(rest, func(t tree) string { return t.word })
	system := func() *System { return &n.Systems[len(n.Systems)-1] }
	switch keyword {
	case "loose":
		n.Loose = true
	case "kind":
		n.kind = SortID(len(n.Sorts) + 1)
		n.declareSort(words[0], nil)
	case "in":
		n.kind = n.sort(words[0])
	case "sort":
		n.declareSort(words[0], words[1:])
	case "op":
		n.declareOp(words[0], words[1:])
	case "vars":
		for _, name := range words[1:] {
			n.vars[name] = words[0]
		}
	case "eq":
		n.Equations = append(n.Equations, n.statement(rest[0], rest[1], rest[2:]))
	case "mb":
		mb := n.statement(rest[0], tree{}, rest[2:])
		mb.Sort = n.sort(words[1])
		n.Memberships = append(n.Memberships, mb)
	case "system":
		n.Systems = append(n.Systems, System{Whole: slices.Contains(words, "whole")})
	case "histories":
		system().Histories = n.sort(words[0])
	case "init":
		system().Inits = append(system().Inits, n.statement(tree{}, rest[0], rest[1:]))
	case "rl":
		system().Rules = append(system().Rules, n.statement(rest[0], rest[1], rest[2:]))
	case "fair", "strongly":
		n.Fairness = append(n.Fairness, Fairness{keyword != "fair", []int{number(words[0])}, [][]*Expr{mapped(rest[1:], n.expr)}})
	case "axiom":
		n.Axioms = append(n.Axioms, Claim{words[0], n.expr(rest[1])})
	case "claim":
		n.Claims = append(n.Claims, Claim{words[0], n.expr(rest[1])})
	default:
		mistake("there is no statement %s", keyword)
	}
}

// declareSort makes a sort, or adds to one. Its words are supersorts, classes of literals and attributes.
func (n *notation) declareSort(name string, words []string) {
	if _, known := n.sorts[name]; !known {
		n.Sorts = append(n.Sorts, SortDecl{Name: name, Kind: n.kind})
		n.sorts[name] = SortID(len(n.Sorts))
	}
	s := &n.Sorts[n.sort(name)-1]
	s.Above = append(s.Above, s.Kind)
	for _, w := range words {
		within, isWithin := strings.CutPrefix(w, "within=")
		switch {
		case w == "<":
		case w == "open":
			s.Open = true
		case w == "parameter":
			s.Parameter = true
		case isWithin:
			s.Within = n.sort(within)
		case classNames[w] != 0:
			s.Literals |= classNames[w]
		default:
			s.Above = append(s.Above, n.sort(w))
		}
	}
	for range 2 { // once for this sort, and once for those below it
		for i := range n.Sorts {
			sub := &n.Sorts[i]
			for _, above := range sub.Above {
				n.Sorts[above-1].Literals |= sub.Literals
				sub.Above = append(sub.Above, n.Sorts[above-1].Above...)
			}
			sub.Above = slices.Compact(slices.Sorted(slices.Values(sub.Above)))
		}
	}
}

// declareOp makes an operator, or adds a declaration or attributes to one.
func (n *notation) declareOp(name string, words []string) {
	if n.ops[name] == 0 {
		n.Ops = append(n.Ops, OpDecl{Name: name})
		n.ops[name] = OpID(len(n.Ops))
	}
	f := &n.Ops[n.ops[name]-1]
	if arrow := slices.Index(words, "->"); arrow >= 0 {
		d := Decl{mapped(words[:arrow], n.sort), n.sort(words[arrow+1]), slices.Contains(words, "total")}
		if words = words[arrow+2:]; f.Decls == nil {
			kind := func(s SortID) SortID { return n.Sorts[s-1].Kind }
			f.Decls = []Decl{{Args: mapped(d.Args, kind), Result: kind(d.Result)}}
		}
		f.Decls = slices.Insert(f.Decls, len(f.Decls)-1, d)
	}
	flags := map[string]*bool{"ctor": &f.Constructor, "assoc": &f.Assoc, "comm": &f.Comm, "iter": &f.Iter,
		"collapses": &f.Collapses, "unknown": &f.Unknown, "generic": &f.Generic, "total": new(bool)}
	for _, w := range words {
		switch key, text, _ := strings.Cut(w, "="); {
		case key == "id":
			f.Identity = n.op(text)
		case key == "frozen":
			f.Frozen = mapped([]byte(text), func(digit byte) bool { return digit == '1' })
		case key == "is":
			f.Builtin = strings.ReplaceAll(text, ":", " ")
		case flags[w] != nil:
			*flags[w] = true
		default:
			mistake("there is no attribute %s", w)
		}
	}
}

func (n *notation) statement(left, right tree, rest []tree) (s Statement) {
	s.Left, s.Right = n.expr(left), n.expr(right)
	for _, part := range rest {
		switch part.word {
		case "if":
		case "owise":
			s.Owise = true
		case "inexact":
			s.Inexact = true
		default:
			s.Cond = append(s.Cond, n.expr(part))
		}
	}
	return s
}

func number(word string) int {
	n, err := strconv.Atoi(word)
	if err != nil {
		mistake("%v", err)
	}
	return n
}

func (n *notation) sort(name string) SortID {
	id, known := n.sorts[name]
	if !known {
		mistake("there is no sort %s", name)
	}
	return id
}

func (n *notation) op(name string) OpID {
	if name == "integers" {
		return OpID(len(n.Ops) + 1)
	}
	if n.ops[name] == 0 {
		mistake("there is no operator %s", name)
	}
	return n.ops[name]
}

func (n *notation) typ(text string) (t Type) {
	if classes, ok := strings.CutPrefix(text, "="); ok {
		for class := range strings.SplitSeq(classes, ",") {
			t.Literals |= classNames[class]
		}
		return LiteralType(t.Literals)
	}
	parts := strings.Split(text, "/")
	name, stuck := strings.CutSuffix(parts[0], "?")
	t = Type{Sort: n.sort(name), Value: !stuck}
	for pair := range slices.Chunk(parts[1:], 2) {
		*map[string]*OpID{"in": &t.Element, "or": &t.OrEmpty}[pair[0]] = n.op(pair[1])
	}
	return t
}

var numeralWord = regexp.MustCompile(`^-?\d`)

func literalExpr(classes Literals, text string) *Expr {
	return &Expr{Head: Head{Form: Literal, Type: LiteralType(classes)}, Text: text}
}

func (n *notation) expr(t tree) *Expr {
	w := t.word
	switch {
	case t.parts != nil:
		return n.application(t.parts[0].word, t.parts[1:])
	case w == "":
		return nil
	case strings.HasSuffix(w, ".0") || w == "Infinity" || w == "-Infinity":
		return literalExpr(FiniteFloats, w)
	case numeralWord.MatchString(w):
		return literalExpr(Rationals, w)
	case w == "true" || w == "false":
		return literalExpr(Booleans, w)
	case w[0] == '"':
		return literalExpr(Strings, w[1:len(w)-1])
	case w[0] == '\'':
		return literalExpr(Qids, w[1:])
	case w[0] == '@':
		return literalExpr(Rationals, fmt.Sprint(n.op(w[1:])))
	case !unicode.IsUpper(rune(w[0])):
		return n.application(w, nil)
	}
	name, typ, typed := strings.Cut(w, ":")
	if !typed {
		typ = n.vars[name]
	}
	if _, known := n.numbers[name]; !known {
		n.numbers[name] = int32(hashText(name) % 1e6)
	}
	return &Expr{Head: Head{Form: Variable, N: n.numbers[name], Type: n.typ(typ)}}
}

func formExpr(form Form, args ...*Expr) *Expr { return &Expr{Head: Head{Form: form}, Args: args} }

func (n *notation) application(name string, parts []tree) *Expr {
	if e := n.shorthand(name, parts); e != nil {
		return e
	}
	h := Head{Form: Call}
	next := func() (word string) {
		word, parts = parts[0].word, parts[1:]
		return word
	}
	if form := slices.Index(formNames[:], name); form >= 0 {
		h.Form = Form(form)
		if s := shapes[form]; s != nil && s.op {
			h.Op = n.op(next())
		}
		if s := shapes[form]; s != nil && s.n {
			h.N = int32(number(next()))
		}
		switch s := shapes[form]; {
		case h.Form == Step:
			h.Into = OpID(number(next()))
		case h.Form == Fold:
			h.Into = n.ops[next()] // none for +
		case s != nil && s.typ && h.Form != Witness:
			h.Type = n.typ(next())
		}
		return &Expr{Head: h, Args: mapped(parts, n.expr)}
	}
	if name[0] == '#' {
		h.Form, name = Construct, name[1:]
	} else if plain, marked := strings.CutSuffix(name, "!"); marked {
		h.N, name = 1, plain
	}
	h.Op = n.op(name)
	return &Expr{Head: h, Args: mapped(parts, n.expr)}
}

// shorthand reads the connectives and the arithmetic that the logic writes with others.
func (n *notation) shorthand(name string, parts []tree) *Expr {
	if !slices.Contains([]string{"or", "=", "+", "-", "*", ">=", "<", "forall"}, name) {
		return nil
	}
	args := mapped(parts, n.expr)
	not := func(e *Expr) *Expr { return formExpr(Not, e) }
	sum := func(factor string) *Expr {
		return formExpr(Sum, literalExpr(Rationals, "0"), literalExpr(Rationals, "1"), args[0], literalExpr(Rationals, factor), args[1])
	}
	switch name {
	case "or":
		return not(formExpr(And, mapped(args, not)...))
	case "forall":
		args[len(args)-1] = not(args[len(args)-1])
		return not(formExpr(Exists, args...))
	case "=":
		return formExpr(Equal, args...)
	case "*":
		return formExpr(Product, args...)
	case "+":
		return sum("1")
	case "-":
		return sum("-1")
	case ">=":
		return formExpr(NonNegative, sum("-1"))
	}
	return not(formExpr(NonNegative, sum("-1")))
}

func construct(tb *Table, e *Expr) *Term {
	return tb.restore(StoredTerm{Head: e.Head, Text: e.Text}, argumentsOf(tb, e))
}

func argumentsOf(tb *Table, e *Expr) []*Term {
	args := mapped(e.Args, func(arg *Expr) *Term { return construct(tb, arg) })
	if last := len(args) - 1; e.Form == Exists && last > 0 {
		return []*Term{tb.Lambda(args[:last], args[last])}
	}
	return args
}
