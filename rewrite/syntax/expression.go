package syntax

import (
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// An Expr is a module expression: the sum of its terms.
type Expr struct {
	Summands []Summand `parser:"@@ ('+' @@)*"`
}

// Pos returns the place of the first module name.
func (e *Expr) Pos() diag.Pos { return e.Summands[0].Pos() }

// A Summand is a module, instantiated and renamed from left to right.
type Summand struct {
	Name     Name     `parser:"( @@"`
	Size     *Number  `parser:"  ('[' @@ ']')?"` // of Full Maude's TUPLE[2]
	Inner    *Expr    `parser:"| '(' @@ ')' )"`
	Suffixes []Suffix `parser:"@@*"`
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
	Arguments []ViewExpr `parser:"  '{' @@ (',' @@)* '}'"`
	Renaming  Renaming   `parser:"| @@"`
}

// A ViewExpr is a parameter, a view, or an instance of a view.
type ViewExpr struct {
	Name      Name       `parser:"@@"`
	Instances []Instance `parser:"@@*"`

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
	Arguments []ViewExpr `parser:"'{' @@ (',' @@)* '}'"`
}

// A Renaming is * (MAPPINGS).
type Renaming struct{ Mappings []Mapping }

var renamingGrammar = NewGrammar[struct {
	Mappings []Mapping `parser:"'*' '(' @@ (',' @@)* ')'"`
}]()

// Parse implements participle.Parseable.
func (r *Renaming) Parse(lex *lexer.PeekingLexer) error {
	parsed, err := renamingGrammar.continueAt("*", lex)
	if err == nil {
		r.Mappings = desugar(parsed.Mappings)
	}
	return err
}

// A Mapping is one part of a renaming or of a view. Exactly one field is set.
type Mapping struct {
	Sort  *SortMapping  `parser:"  'sort' @@"`
	Op    *OpMapping    `parser:"| ('op' | 'msg') @@"`
	Label *LabelMapping `parser:"| 'label' @@"`
	Vars  *Vars         `parser:"| ('var' | 'vars') @@"`

	// Only the parser sees these. It hands on the mappings of sorts and operators that they stand for.
	Class *SortMapping `parser:"| 'class' @@"`
	Attr  *AttrMapping `parser:"| 'attr' @@"`
}

// A SortMapping is `sort A to B`.
type SortMapping struct {
	From SortName `parser:"@@ 'to'"`
	To   SortName `parser:"@@"`
}

// A LabelMapping is `label a to b`.
type LabelMapping struct {
	From Name `parser:"@@ 'to'"`
	To   Name `parser:"@@"`
}

// An OpMapping is `op f to g`, `op f : A -> B to g`, or in a view, `op f(X) to term T`.
type OpMapping struct {
	From   Source   `parser:"@@"`
	Rank   *Rank    `parser:"(':' @@)? 'to'"`
	To     Target   `parser:"@@"`
	Prec   *Number  `parser:"('[' ( ('prec' | 'precedence') @@"`
	Gather []string `parser:"     | 'gather' '(' @('e' | 'E' | '&')+ ')'"`
	Format []Name   `parser:"     | 'format' '(' @@+ ')' )+ ']')?"`
}

// Term returns the right side of `op f(X) to term T`, or nil.
func (m *OpMapping) Term() []token.Token {
	if to := m.To.Tokens; len(to) > 1 && to[0].Text == "term" {
		return to[1:]
	}
	return nil
}
