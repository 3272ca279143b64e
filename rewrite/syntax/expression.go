package syntax

import (
	"fmt"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// An Expr is a module expression: the sum of its terms.
type Expr struct {
	Summands []Summand
}

// Pos returns the place of the first module name.
func (e *Expr) Pos() diag.Pos { return e.Summands[0].Pos() }

// A Summand is a module, instantiated and renamed from left to right.
type Summand struct {
	Name     Name
	Size     *Number // of Full Maude's TUPLE[2]
	Inner    *Expr
	Suffixes []Suffix
}

// Pos returns the place of the first module name.
func (s *Summand) Pos() diag.Pos {
	if s.Inner != nil {
		return s.Inner.Pos()
	}
	return s.Name.Pos
}

// Module returns the name of the module that s starts with.
func (s *Summand) Module() Name {
	if s.Size == nil {
		return s.Name
	}
	return Name{fmt.Sprintf("%s`[%d`]", s.Name.Text, *s.Size), s.Name.Pos}
}

// A Suffix is the arguments of an instance, or a renaming.
type Suffix struct {
	Arguments []ViewExpr
	Renaming  Renaming
}

// A ViewExpr is a parameter, a view, or an instance of a view.
type ViewExpr struct {
	Name      Name
	Instances []Instance

	Cafe *CafeArgument // in place of Instances, where it is written in CafeOBJ
}

// String spells e as it is inside the name of a sort: Map{Qid,Nat}.
func (e ViewExpr) String() string {
	parts := []string{e.Name.Text}
	for _, instance := range e.Instances {
		arguments := make([]string, len(instance.Arguments))
		for i, argument := range instance.Arguments {
			arguments[i] = argument.String()
		}
		parts = append(parts, "{", strings.Join(arguments, ","), "}")
	}
	return strings.Join(parts, "")
}

// An Instance is the arguments of a parameterized view.
type Instance struct {
	Arguments []ViewExpr
}

// A Renaming is * (MAPPINGS).
type Renaming struct{ Mappings []Mapping }

// A Mapping is one part of a renaming or of a view. Exactly one field is set.
type Mapping struct {
	Sort  *SortMapping
	Op    *OpMapping
	Label *LabelMapping
	Vars  *Vars

	// Only the parser sees these. It hands on the mappings of sorts and operators that they stand for.
	Class *SortMapping
	Attr  *AttrMapping
}

// A SortMapping is `sort A to B`.
type SortMapping struct {
	From SortName
	To   SortName
}

// A LabelMapping is `label a to b`.
type LabelMapping struct {
	From Name
	To   Name
}

// An OpMapping is `op f to g`, `op f : A -> B to g`, or in a view, `op f(X) to term T`.
type OpMapping struct {
	From   Source
	Rank   *Rank
	To     Target
	Prec   *Number
	Gather []string
	Format []Name
}

// Term returns the right side of `op f(X) to term T`, or nil.
func (m *OpMapping) Term() []token.Token {
	if to := m.To.Tokens; len(to) > 1 && to[0].Text == "term" {
		return to[1:]
	}
	return nil
}

func (p *parser) expr() Expr { return Expr{separated(p, "+", (*parser).summand)} }

func (p *parser) summand() (s Summand) {
	if p.accept("(") {
		s.Inner = new(p.expr())
		p.expect(")")
	} else {
		s.Name = p.name()
		if p.accept("[") {
			s.Size = new(p.number())
			p.expect("]")
		}
	}
	for {
		switch {
		case p.peek(0) == "{":
			s.Suffixes = append(s.Suffixes, Suffix{Arguments: p.arguments()})
		case p.accept("*"):
			renaming := Renaming{desugar(listed(p, "(", ")", (*parser).mapping))}
			s.Suffixes = append(s.Suffixes, Suffix{Renaming: renaming})
		default:
			return s
		}
	}
}

func (p *parser) arguments() []ViewExpr {
	return listed(p, "{", "}", func(p *parser) ViewExpr {
		e := ViewExpr{Name: p.name()}
		for p.peek(0) == "{" {
			e.Instances = append(e.Instances, Instance{p.arguments()})
		}
		return e
	})
}

func (p *parser) mapping() (m Mapping) {
	switch p.expect("sort", "op", "msg", "label", "var", "vars", "class", "attr") {
	case "sort":
		m.Sort = p.sortMapping()
	case "class":
		m.Class = p.sortMapping()
	case "op", "msg":
		m.Op = p.opMapping()
	case "attr":
		m.Attr = p.attrMapping()
	case "var", "vars":
		m.Vars = p.vars()
	case "label":
		m.Label = &LabelMapping{From: p.name()}
		p.expect("to")
		m.Label.To = p.name()
	}
	return m
}

func (p *parser) sortMapping() *SortMapping {
	from := p.sortName()
	p.expect("to")
	return &SortMapping{From: from, To: p.sortName()}
}

func (p *parser) opMapping() *OpMapping {
	m := &OpMapping{From: Source{p.bubble(func(word, _ string) bool { return word == ":" || word == "to" })}}
	if p.accept(":") {
		m.Rank = new(p.rank())
	}
	p.expect("to")
	m.To.Tokens = p.bubble(func(word, next string) bool {
		return word == ")" || word == "[" && isOpAttribute(next) || word == "," && startsRenaming(next)
	})
	if p.peek(0) != "[" {
		return m
	}
	p.inBrackets(func() {
		switch p.expect("prec", "precedence", "gather", "format") {
		case "gather":
			m.Gather = append(m.Gather, p.gather()...)
		case "format":
			m.Format = append(m.Format, p.format()...)
		default:
			m.Prec = new(p.number())
		}
	})
	return m
}

func startsRenaming(word string) bool {
	return slices.Contains([]string{"op", "sort", "label", "class", "attr", "msg"}, word)
}
