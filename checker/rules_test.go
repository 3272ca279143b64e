package checker

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

var update = flag.Bool("update", false, "write the outcomes into testdata/*.txt")

// A bench is a theory on which requests are tried. A request is one of
//
//	read                          whether the theory is accepted
//	term TERM                     its canonical form and its type
//	RULE TERM... from FACT...     the fact that the rule makes
//
// where a FACT is a clause [F G] or an equation (= A B) that is simply given.
type bench struct {
	*notation
	theory  *Theory
	refusal error
	model   func() *model
}

func newBench(names []string, statements ...string) *bench {
	b := &bench{notation: newNotation(names, statements...)}
	b.theory, b.refusal = NewTheory(&b.Flat)
	b.model = sync.OnceValue(func() *model { return newModel(b.theory) })
	return b
}

// An outcome is what came of a request.
type outcome struct {
	text  string
	terms []*Term
	fact  *Fact // that should be true: for a term, that its plain and its canonical form are equal
}

func (b *bench) try(request string) (o outcome) {
	parts := parse(request)
	command, parts := parts[0].word, parts[1:]
	var given []tree
	if at := slices.IndexFunc(parts, func(t tree) bool { return t.word == "from" }); at >= 0 {
		parts, given = parts[:at], parts[at+1:]
	}
	if command != "read" && command != "term" && rules[command] == nil {
		mistake("there is no rule %s", command)
	}
	exprs, givenExprs := mapped(parts, b.expr), mapped(given, b.expr)
	err := cmp.Or(b.refusal, Guarded(func() {
		if o.text = "accepted"; command == "read" {
			return
		}
		tb := b.theory.NewTable()
		tb.Solver, tb.maxWork = func(query string) bool { return !strings.Contains(query, "666") }, 1<<20
		o.terms = mapped(exprs, func(e *Expr) *Term { return construct(tb, e) })
		if command == "term" {
			made := o.terms[0]
			plain := &Term{head: exprs[0].Head, args: argumentsOf(tb, exprs[0]), table: tb}
			if o.text = fmt.Sprint(made, " : ", tb.TypeName(made.typ)); len(plain.args) > 0 {
				o.fact, o.terms = equation(plain, made), append(o.terms, plain.args...)
			}
			return
		}
		o.fact = tb.Derive(rules[command], o.terms, mapped(givenExprs, func(e *Expr) *Fact { return grant(tb, e) })...)
		o.text = describe(o.fact)
		if len(given) > 0 || o.fact != nil && o.fact.hypothesis != nil {
			o.fact = nil
		}
	}))
	if err != nil {
		return outcome{text: "refused: " + err.Error()}
	}
	o.text = variableText.ReplaceAllStringFunc(o.text, b.nameOf)
	return o
}

var variableText = regexp.MustCompile(`\bv\d+:[^] )]+`)

func (b *bench) nameOf(variable string) string {
	id, typ, _ := strings.Cut(variable[1:], ":")
	for name, n := range b.numbers {
		if fmt.Sprint(n) == id && b.vars[name] != "" && b.theory.TypeName(b.theory.Canonical(b.typ(b.vars[name]))) == typ {
			return name
		} else if fmt.Sprint(n) == id {
			return name + ":" + typ
		}
	}
	return variable
}

// grant makes a fact without a proof.
func grant(tb *Table, e *Expr) (fact *Fact) {
	if args := argumentsOf(tb, e); e.Form == Equal {
		fact = equation(args[0], args[1])
	} else {
		fact = clause(args...)
	}
	fact.table = tb
	return fact
}

func describe(fact *Fact) string {
	switch {
	case fact == nil:
		return "nothing"
	case fact.hypothesis != nil:
		return fmt.Sprintf("%v, %s %q", fact, fact.hypothesis.Kind, fact.hypothesis.Name)
	}
	return fact.String()
}

// counterexample tries some values on the fact of an outcome. It also counts those on which the model could decide.
func (b *bench) counterexample(o outcome, random *rand.Rand, tries int) (found string, decided int) {
	if o.fact == nil || b.Loose || testing.Short() {
		return "", 0
	}
	m, terms := b.model(), slices.Concat(o.terms, o.fact.clause)
	if o.fact.from != nil {
		terms = append(terms, o.fact.to)
	}
	var vars []*Term
	for _, t := range terms {
		vars = t.Variables(vars)
	}
	for ; tries > 0 && found == ""; tries-- {
		var known *bindings
		shown := "with"
		ok := m.decides(func() {
			for _, v := range vars {
				values := m.ofType(v.typ)
				known = &bindings{v, values[random.IntN(1+random.IntN(len(values)))], known}
				shown += fmt.Sprintf(" %s = %s", b.nameOf(v.String()), known.value.key)
			}
			m.survey(terms, known)
			if fault := m.fault(o.fact, known); fault != "" {
				found = fault + " " + shown
			}
		})
		if ok {
			decided++
		}
	}
	return found, decided
}

func (m *model) fault(fact *Fact, known *bindings) string {
	if fact.from == nil {
		if every(fact.clause, func(formula *Term) bool { return !m.eval(formula, known, nil).isTrue() }) {
			return "the clause is false"
		}
		return ""
	}
	from, to := m.eval(fact.from, known, nil), m.eval(fact.to, known, nil)
	switch {
	case !same(from, to):
		return fmt.Sprintf("the sides are %s and %s", from.key, to.key)
	case !m.hasType(to, fact.to.typ):
		return fmt.Sprintf("%s lacks the type %s", to.key, m.TypeName(fact.to.typ))
	}
	return ""
}

// TestRules runs the files in testdata. A line is `theory NAME...`, an indented statement that adds to it,
// or `REQUEST => OUTCOME`. Each outcome that needs no premise must be true in the model too.
func TestRules(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { runFile(t, file) })
	}
}

func runFile(t *testing.T, file string) {
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	lines, random := strings.Split(string(content), "\n"), rand.New(rand.NewPCG(1, 1))
	var names, statements []string
	var b *bench
	for i, line := range lines {
		request, want, isRequest := strings.Cut(line, " =>")
		switch {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "theory"):
			names, statements, b = strings.Fields(line)[1:], nil, nil
		case !isRequest && line[0] == ' ':
			statements, b = append(statements, line), nil
		default:
			if b == nil {
				b = newBench(names, statements...)
			}
			o := b.try(request)
			if lines[i] = request + " => " + o.text; o.text != strings.TrimSpace(want) && !*update {
				t.Errorf("%s:%d: %s\n got %s\nwant%s", file, i+1, request, o.text, want)
			}
			if found, _ := b.counterexample(o, random, 4); found != "" {
				t.Errorf("%s:%d: %s\n%s", file, i+1, lines[i], found)
			}
		}
	}
	if *update {
		if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
