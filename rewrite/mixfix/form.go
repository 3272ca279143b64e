package mixfix

import (
	"errors"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A Form is the shape of a statement: keywords, and holes between them. Maude reserves no word,
// so a keyword splits the text only where the holes on both sides parse.
type Form []Element

// An Element is a keyword or a hole.
type Element struct {
	word string

	kind     *term.Kind // nil for any
	bound    int        // the highest precedence admitted
	marker   string
	class    class
	same     bool // the kind is that of the last hole that took any
	rewrites bool
	first    bool // the word is the first of its kind outside brackets
}

// Word is a keyword.
func Word(text string) Element { return Element{word: text} }

// Of is a hole for a term of that kind, or if kind is nil, of any.
func Of(kind *term.Kind) Element { return Element{kind: kind, bound: term.MaxPrec} }

// The other holes.
var (
	Same     = Element{same: true, bound: term.MaxPrec}                 // a term of the kind of the last Of(nil)
	Sort     = Element{class: sortClass, same: true}                    // a sort of that kind
	Cond     = Element{class: conditionClass, bound: 1}                 // a condition
	ruleCond = Element{class: conditionClass, bound: 1, rewrites: true} // a condition that may hold T => T'
)

// CondWith is Cond in which `T : marker` may be said of any term. Where T's kind has no sort
// of that name, the Fragment gets one that is no part of the signature.
func CondWith(marker string) Element {
	hole := Cond
	hole.marker = marker
	return hole
}

// A Parse holds what fills the holes of a Form, from left to right.
type Parse struct {
	Form  int // which of the forms it is
	Terms []*term.Term
	Sorts []*term.Sort
	Conds []term.Condition
}

// Cond returns the first condition, or nil if the form has none.
func (p Parse) Cond() term.Condition {
	if len(p.Conds) == 0 {
		return nil
	}
	return p.Conds[0]
}

func (p Parse) equal(q Parse) bool {
	return p.Form == q.Form && slices.EqualFunc(p.Terms, q.Terms, term.Equal) && slices.Equal(p.Sorts, q.Sorts) &&
		slices.EqualFunc(p.Conds, q.Conds, term.Condition.Equal)
}

// text writes p, which is a parse of form.
func (p Parse) text(form Form, printer term.Printer) string {
	parts, terms, sorts, conds := make([]string, len(form)), p.Terms, p.Sorts, p.Conds
	for i, e := range form {
		switch {
		case e.word != "":
			parts[i] = e.word
		case e.class == sortClass:
			parts[i], sorts = sorts[0].Name, sorts[1:]
		case e.class == conditionClass:
			parts[i], conds = printer.Condition(conds[0]), conds[1:]
		default:
			parts[i], terms = printer.Term(terms[0]), terms[1:]
		}
	}
	return strings.Join(parts, " ")
}

// An Ambiguity is the error for text with two meanings. The first comes with it as the result.
type Ambiguity struct{ Fault *diag.Error }

func (a *Ambiguity) Error() string { return a.Fault.Error() }
func (a *Ambiguity) Unwrap() error { return a.Fault }

// Parse reads the tokens as one of the forms, with vars as the declared variables.
// An error for no tokens at all has no place.
func (g *Grammar) Parse(tokens []token.Token, vars map[string]*term.Term, forms ...Form) (Parse, error) {
	switch limit := g.limit; {
	case len(tokens) == 0:
		return Parse{}, diag.Unplacedf("a term is missing")
	case len(tokens) > limit:
		return Parse{}, diag.Errorf(tokens[0].Pos, "this statement has more tokens than the limit of %d", limit)
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	if g.words == nil {
		g.prepare()
	}
	in := g.newInput(tokens, vars, forms)
	p, err := in.parse()
	g.scratch.entries = in.entries
	if len(tokens) > keptTokens {
		g.scratch = scratch{}
	}
	if ended := g.ctx.Err(); ended != nil {
		return Parse{}, ended
	}
	return p, err
}

func (in *input) parse() (Parse, error) {
	if short := in.folded(); short != nil {
		if c := short.narrowed().recognizeOnScratch(); len(c.roots) > 0 && !c.exhausted() {
			if p, err := c.build(); err == nil {
				return p, nil
			}
		}
	}
	c := in.narrowed().recognizeOnScratch() // a fault is explained on the text as it was written
	switch {
	case c.exhausted():
		return Parse{}, diag.Errorf(in.tokens[0].Pos, "this text can be read in too many ways").
			WithHint("add parentheses, or give its operators prec and gather attributes")
	case len(c.roots) == 0:
		return Parse{}, in.recognize(strict).explain()
	}
	p, err := c.build()
	if _, ambiguous := errors.AsType[*Ambiguity](err); ambiguous && in.sig.CafeOBJ {
		return in.narrowed().recognize(strict).bestSorted().build()
	}
	return p, err
}

// Term reads a term of that kind, or if kind is nil, of any.
func (g *Grammar) Term(tokens []token.Token, vars map[string]*term.Term, kind *term.Kind) (*term.Term, error) {
	p, err := g.Parse(tokens, vars, Form{Of(kind)})
	if p.Terms == nil {
		return nil, err
	}
	return p.Terms[0], err
}

// Statement reads L = R, L => R or T : S, as the separator says, and then `if C` where it is conditional.
// The tokens hold no label and no attributes.
func (g *Grammar) Statement(tokens []token.Token, vars map[string]*term.Term, separator string, conditional bool) (*term.Statement, error) {
	p, err := g.Parse(tokens, vars, g.statementForms(statementForm{separator, conditional})...)
	if p.Terms == nil {
		return nil, err
	}
	s := &term.Statement{Left: p.Terms[0], Cond: p.Cond()}
	if separator == ":" {
		s.Sort = p.Sorts[0]
	} else {
		s.Right = p.Terms[1]
	}
	return s, err
}

type statementForm struct {
	separator   string
	conditional bool
}

func (g *Grammar) statementForms(key statementForm) []Form {
	g.lock.Lock()
	defer g.lock.Unlock()
	if forms := g.statements[key]; forms != nil {
		return forms
	}
	form := Form{Of(nil), Word(key.separator), Same, Word("if"), Cond}
	switch key.separator {
	case ":":
		form[2] = Sort
	case "=>":
		form[4] = ruleCond
	}
	form[1].first = g.sig.CafeOBJ
	if !key.conditional {
		form = form[:3]
	}
	g.statements[key] = []Form{form}
	return g.statements[key]
}
