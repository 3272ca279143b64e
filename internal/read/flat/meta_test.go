package flat_test

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reprove/checker"
	"reprove/rewrite/term"
)

// A tree is a term in prefix form: first of Maude's meta level, and then of the module.
type tree struct {
	name     string
	args     []*tree
	variable string // its name or number, where name is its sort
}

func node(name string, args ...*tree) *tree { return &tree{name: name, args: args} }

var metaToken = regexp.MustCompile("(?:\"(?:\\\\.|[^\"\\\\])*\"|`.|[^(), ])+|[(),]")

// parseMeta reads what Maude prints with `set print mixfix off`.
func parseMeta(text string) *tree {
	tokens := metaToken.FindAllString(text, -1)
	next := func() (token string) {
		token, tokens = tokens[0], tokens[1:]
		return token
	}
	var read func() *tree
	read = func() *tree {
		t := node(next())
		if t.name == "(" { // as in (none).EquationSet
			t = read()
			next()
			next()
		} else if len(tokens) > 0 && tokens[0] == "(" {
			for next() != ")" {
				t.args = append(t.args, read())
			}
		}
		return t
	}
	return read()
}

// items returns the parts of a list or set of the meta level.
func (t *tree) items() (parts []*tree) {
	switch t.name {
	case "none", "nil":
		return nil
	case "__", "_;_", "_`,_", `_/\_`:
		for _, arg := range t.args {
			parts = append(parts, arg.items()...)
		}
		return parts
	}
	return []*tree{t}
}

// attribute returns the one of that name, or nil.
func (t *tree) attribute(name string) *tree {
	for _, a := range t.args[len(t.args)-1].items() {
		if a.name == name {
			return a
		}
	}
	return nil
}

var spacing = strings.NewReplacer("`", "", " ", "")

func (t *tree) unquoted() string { return spacing.Replace(strings.TrimPrefix(t.name, "'")) }

// A speller writes the statements of both sides alike: modulo Maude's axioms, and the names of variables.
type speller struct {
	*checker.Flat
	assoc, comm map[string]bool
	identities  map[string][]string
}

// sort returns the name that the flat theory has for a sort or kind of Maude's.
func (s *speller) sort(name string) string {
	for _, decl := range s.Sorts {
		if strings.HasPrefix(name, "["+decl.Name+"]") || strings.HasPrefix(name, "["+decl.Name+",") {
			return s.sortName(decl.Kind)
		}
	}
	return name
}

func (s *speller) sortName(id checker.SortID) string { return spacing.Replace(s.Sorts[id-1].Name) }

func (s *speller) apply(name string, args ...*tree) *tree {
	number := func(i int) (*big.Int, bool) { return new(big.Int).SetString(args[i].name, 10) }
	if name == "-_" || name == "_/_" {
		_, first := number(0)
		if _, last := number(len(args) - 1); first && last {
			return node(strings.Replace(strings.Replace(name, "_", args[0].name, 1), "_", args[len(args)-1].name, 1))
		}
	}
	var kept []*tree
	for _, arg := range args {
		if arg.name == name && s.assoc[name] && len(args) > 1 && len(arg.args) > 1 {
			kept = append(kept, arg.args...)
		} else if len(args) == 1 || arg.variable != "" || !slices.Contains(s.identities[name], arg.name) {
			kept = append(kept, arg)
		}
	}
	if len(args) > 1 && len(kept) <= 1 {
		return append(kept, args[0])[0]
	}
	return node(name, kept...)
}

func (s *speller) tower(name string, height *big.Int, t *tree) *tree {
	if n, isNumber := new(big.Int).SetString(t.name, 10); isNumber && name == "s_" {
		return node(n.Add(n, height).String())
	}
	for range min(height.Int64(), 10_000) {
		t = s.apply(name, t)
	}
	return t
}

func (s *speller) metaTerm(t *tree) *tree {
	if t.args == nil {
		cut := strings.LastIndexAny(t.name, ".:")
		name, sort := t.name[1:cut], spacing.Replace(t.name[cut+1:])
		if t.name[cut] == ':' {
			return &tree{name: s.sort(sort), variable: t.name}
		} else if name[0] == '"' {
			return node(name)
		}
		return node(spacing.Replace(name))
	}
	var args []*tree
	for _, arg := range t.args[1].items() {
		args = append(args, s.metaTerm(arg))
	}
	name := t.args[0].unquoted()
	base, power, _ := strings.Cut(name, "^")
	height, isTower := new(big.Int).SetString(power, 10)
	tested, isTest := strings.CutPrefix(name, "_::")
	switch {
	case isTower:
		return s.tower(base, height, args[0])
	case len(args) == 1 && isTest:
		return node("is "+tested, args...)
	case len(args) == 1:
		return s.tower(name, big.NewInt(1), args[0])
	case name == "_==_":
		return node("equal", args...)
	case name == "_=/=_":
		return node("not", node("equal", args...))
	}
	return s.apply(name, args...)
}

// metaStatement spells an equation, a membership or a rule of Maude's.
func (s *speller) metaStatement(t *tree) string {
	parts := []*tree{s.metaTerm(t.args[0]), node(t.args[1].unquoted())}
	if !strings.Contains(t.name, "mb") {
		parts[1] = s.metaTerm(t.args[1])
	}
	inexact := false
	for _, fragment := range slices.Concat(t.args[2:len(t.args)-1], []*tree{node("nil")})[0].items() {
		switch left := s.metaTerm(fragment.args[0]); fragment.name {
		case "_=>_":
			inexact = true
		case "_:_":
			parts = append(parts, node("is "+s.sort(fragment.args[1].unquoted()), left))
		default:
			parts = append(parts, node("equal", left, s.metaTerm(fragment.args[1])))
		}
	}
	return s.spell(node(fmt.Sprint("owise ", t.attribute("owise") != nil, ", inexact ", inexact), parts...))
}

func (s *speller) flatTerm(e *checker.Expr) *tree {
	if e.Form == checker.If { // and-then or or-else
		stuck := e.Args[2].Args[2]
		return node(s.Ops[stuck.Op-1].Name, s.flatTerm(stuck.Args[0]), s.flatTerm(e.Args[2].Args[1]))
	}
	var args []*tree
	for _, arg := range e.Args {
		args = append(args, s.flatTerm(arg))
	}
	switch {
	case e.Form == checker.Variable:
		return &tree{name: s.sortName(e.Type.Sort), variable: strconv.Itoa(int(e.N))}
	case e.Form == checker.Literal && e.Type.Literals == checker.Strings:
		return node(term.Quote(e.Text))
	case e.Form == checker.Literal && e.Type.Literals == checker.Qids:
		return node("'" + spacing.Replace(e.Text))
	case e.Form == checker.Literal:
		return node(e.Text)
	case e.Form == checker.Is:
		return node("is "+s.sortName(e.Type.Sort), args...)
	case e.Op == 0:
		form, _ := e.Form.MarshalText()
		return node(string(form), args...)
	case len(args) == 1:
		return s.tower(spacing.Replace(s.Ops[e.Op-1].Name), big.NewInt(1), args[0])
	}
	return s.apply(spacing.Replace(s.Ops[e.Op-1].Name), args...)
}

func (s *speller) flatStatement(stated checker.Statement) string {
	parts := []*tree{s.flatTerm(stated.Left), nil}
	if stated.Right != nil {
		parts[1] = s.flatTerm(stated.Right)
	} else {
		parts[1] = node(s.sortName(stated.Sort))
	}
	for _, fragment := range stated.Cond {
		parts = append(parts, s.flatTerm(fragment))
	}
	return s.spell(node(fmt.Sprint("owise ", stated.Owise, ", inexact ", stated.Inexact), parts...))
}

// spell names each variable by a hash of the places where it occurs.
func (s *speller) spell(statement *tree) string {
	names := map[string]string{}
	return s.write(statement, func(variable string) string {
		if names[variable] == "" {
			places := s.write(statement, func(other string) string { return fmt.Sprint(other == variable) })
			names[variable] = fmt.Sprintf("%.2x", sha256.Sum256([]byte(places)))
		}
		return names[variable]
	})
}

func (s *speller) write(t *tree, nameOf func(variable string) string) string {
	if t.variable != "" {
		return nameOf(t.variable) + ":" + t.name
	}
	var args []string
	for _, arg := range t.args {
		args = append(args, s.write(arg, nameOf))
	}
	if s.comm[t.name] {
		slices.Sort(args)
	}
	return strings.TrimSuffix(t.name+"("+strings.Join(args, ", ")+")", "()")
}
