// Package mixfix parses terms, conditions and statements in the syntax that a signature declares.
//
// It accepts what Maude's grammar accepts. Text has one meaning or is refused: parses that are
// equal modulo axioms count as one, and any others are an Ambiguity.
package mixfix

import (
	"context"
	"slices"
	"strings"
	"sync"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A Grammar is the syntax of one signature. Goroutines may share it.
type Grammar struct {
	sig      *term.Signature
	ctx      context.Context
	limit    int  // on the tokens of a text
	formulas bool // see WithFormulas

	lock sync.Mutex // guards the rest, which is filled in on first need

	words       map[string]*word
	juxtaposed  []*production   // those that start with a hole that no word follows
	leftOpen    [][]*production // by result kind, the operators that start with a hole
	corners     map[corner][]int8
	overloads   map[**production]map[*term.Kind][]int // by the start of a list; see byLastHole
	boolean     *term.Kind                            // nil without truth values
	longestSort int
	punctuation [128]*word // the words of one ASCII character, which are most of a text
	unbalanced  bool       // a production has a parenthesis without its partner, or a sign is a name
	statements  map[statementForm][]Form
	end         word // of a text
	scratch     scratch
}

// A scratch is the memory that one parse leaves to the next.
type scratch struct {
	entries []*word
	pieces  []piece
	calls   []call
	short   input
	chart   chart
	args    []*term.Term
	leaves  []leaf
	columns []column
	items   []item
	leads   map[lookahead]bool
}

// keptTokens is the length of the longest text whose scratch is kept.
const keptTokens = 1 << 12

// A word holds the productions that a token sets off.
type word struct {
	starts  []*production // those that begin with it
	follows []*production // those that begin with a hole and then it
	inner   bool          // a mixfix form has it after its first place

	reserved bool // it has some use beside being a constant or the name in a prefix form

	resolved bool // the fields below, and the prefix forms among starts, are filled in
	atoms    []*term.Term
	sorted   bool // it may be a variable with its sort
}

// A class says what a production yields, or a hole takes.
type class uint8

const (
	termClass class = iota
	sortClass
	qualifierClass // the .Sort after a closing parenthesis
	binderClass    // the variables of a quantifier, with their colon
	conditionClass
	formClass
)

// A production is one way to write a term, a condition or a whole Form.
type production struct {
	elements []Element
	class    class
	kind     *term.Kind // of a term; nil where it is that of the first hole
	prec     int
	action   action

	symbol   *term.Symbol
	variadic bool      // the prefix form of an assoc operator, which takes further arguments
	power    string    // the n of f^n(t)
	fragment term.Form // of a condition
	form     int       // place among the caller's forms
}

// An action says what a production's holes are made into.
type action uint8

const (
	apply       action = iota
	applyToNone        // with the empty set of attributes as one more argument
	group
	iterate
	testSort
	relate  // two terms, or a term and a sort, into a fragment
	assert  // a Bool term into a fragment
	connect // two conditions
	prefix  // a condition, into a negation or a quantified formula
	refer   // terms, into the arguments of a named formula
)

// New returns the grammar of sig. Declarations that sig gains later may be missed.
func New(sig *term.Signature) *Grammar {
	return &Grammar{
		sig: sig, ctx: context.Background(), statements: map[statementForm][]Form{},
		limit: token.Affordable(MaxTokens, 2500),
	}
}

// Under makes parsing fail with the error of ctx, from the moment that ends. It returns g.
func (g *Grammar) Under(ctx context.Context) *Grammar {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.ctx = ctx
	return g
}

// prepare indexes the mixfix forms. Prefix forms and constants wait until a token names them.
func (g *Grammar) prepare() {
	g.words, g.corners = make(map[string]*word, len(g.sig.Symbols)), map[corner][]int8{}
	g.overloads = map[**production]map[*term.Kind][]int{}
	g.leftOpen = make([][]*production, len(g.sig.Kinds))
	for _, f := range g.sig.Symbols {
		if f.Special == term.SortTest {
			continue
		}
		if pieces := f.Mixfix(); pieces != nil {
			p := mixfixForm(f, pieces)
			g.add(p)
			if join, _ := f.AttributeSet(); join != nil {
				g.addWithoutAttributes(p)
			}
		}
	}
	for _, name := range g.sig.SortNames() {
		g.longestSort = max(g.longestSort, len(name))
	}
	for _, c := range token.Specials {
		g.entry(string(c))
		g.unbalanced = g.unbalanced || g.sig.Named(string(c)) != nil
	}
	g.addBuiltIn()
}

func (g *Grammar) addBuiltIn() {
	anyTerm, qualifier := Of(nil), Element{class: qualifierClass, same: true}
	g.add(&production{action: group, elements: []Element{Word("("), anyTerm, Word(")")}})
	g.add(&production{action: group, elements: []Element{Word("("), anyTerm, Word(")"), qualifier}})
	forms := []term.Form{term.Equals, term.Matches, term.Rewrites, term.HasSort}
	if g.sig.CafeOBJ {
		forms = []term.Form{term.Matches} // its = is an operator
	}
	for _, form := range forms {
		right := Same
		if form == term.HasSort {
			right = Sort
		}
		g.add(&production{class: conditionClass, action: relate, fragment: form,
			elements: []Element{anyTerm, Word(form.String()), right}})
	}
	g.add(&production{class: conditionClass, action: connect, prec: 1,
		elements: []Element{Cond, Word(`/\`), {class: conditionClass}}})
	if truth := g.sig.Special(term.True); truth != nil {
		g.boolean = truth.Range
		g.add(&production{class: conditionClass, action: assert, elements: []Element{Of(g.boolean)}})
		g.add(&production{kind: g.boolean, action: testSort, elements: []Element{anyTerm, Word(g.sig.SortTestWord()), Sort}})
	}
}

func (g *Grammar) add(p *production) {
	g.reserve(p.elements)
	g.unbalanced = g.unbalanced || !isBalanced(p.elements)
	for _, e := range p.elements[1:] {
		if e.word != "" {
			g.entry(e.word).inner = true
		}
	}
	switch first := p.elements[0]; {
	case first.word != "":
		w := g.entry(first.word)
		w.starts = append(w.starts, p)
		return
	case len(p.elements) > 1 && p.elements[1].word != "":
		w := g.entry(p.elements[1].word)
		w.follows = append(w.follows, p)
	default:
		g.juxtaposed = append(g.juxtaposed, p)
	}
	if p.symbol != nil {
		g.leftOpen[p.kind.Index] = append(g.leftOpen[p.kind.Index], p)
	}
}

func (g *Grammar) entry(text string) *word {
	w := g.find(text)
	if w == nil {
		w = &word{}
		g.enter(text, w)
	}
	return w
}

func (g *Grammar) find(text string) *word {
	if g.isPunctuation(text) {
		return g.punctuation[text[0]]
	}
	return g.words[text]
}

func (g *Grammar) enter(text string, w *word) {
	if g.isPunctuation(text) {
		g.punctuation[text[0]] = w
	} else {
		g.words[text] = w
	}
}

func (g *Grammar) isPunctuation(text string) bool {
	return len(text) == 1 && int(text[0]) < len(g.punctuation)
}

func mixfixForm(f *term.Symbol, pieces []string) *production {
	p := &production{symbol: f, kind: f.Range, prec: f.Prec, elements: make([]Element, len(pieces))}
	arg := 0
	for i, piece := range pieces {
		p.elements[i] = Word(piece)
		if piece == "_" {
			p.elements[i] = Element{kind: f.Domain[arg], bound: f.Gathers(arg)}
			arg++
		}
	}
	return p
}

// addWithoutAttributes adds < O : C | > beside the form of an object.
func (g *Grammar) addWithoutAttributes(object *production) {
	short, last := *object, len(object.elements)-1
	for short.elements[last].word != "" {
		last--
	}
	short.elements, short.action = slices.Delete(slices.Clone(object.elements), last, last+1), applyToNone
	g.add(&short)
}

func prefixForm(f *term.Symbol, name string) *production {
	elements := append(make([]Element, 0, 2+2*f.Arity()), Word(name), Word("("))
	for _, kind := range f.Domain {
		elements = append(elements, Element{kind: kind, bound: term.PrefixPrec}, Word(","))
	}
	elements[len(elements)-1] = Word(")")
	return &production{symbol: f, kind: f.Range, variadic: f.Assoc, elements: elements}
}

// regroups reports whether p is an assoc operator whose every nesting to the left may as well
// be read to the right. Reading it only so keeps a long chain from having many parses.
func (p *production) regroups() bool {
	if p.symbol == nil || !p.symbol.Assoc {
		return false
	}
	first, last := p.elements[0], p.elements[len(p.elements)-1]
	return first.word == "" && last.word == "" && first.bound >= last.bound && last.bound >= p.prec
}

// A corner is a hole for a term: its kind, and the highest precedence that it admits.
type corner struct {
	kind  *term.Kind
	bound int
}

// leftCorners returns, for each kind, the highest precedence of a term that the hole's text can begin with, or -1.
func (g *Grammar) leftCorners(hole corner) []int8 {
	if bounds := g.corners[hole]; bounds != nil {
		return bounds
	}
	bounds := slices.Repeat([]int8{-1}, len(g.sig.Kinds))
	for pending := []corner{hole}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if int(bounds[next.kind.Index]) >= next.bound {
			continue
		}
		bounds[next.kind.Index] = int8(min(next.bound, term.MaxPrec))
		for _, p := range g.leftOpen[next.kind.Index] {
			if first := p.elements[0]; p.prec <= next.bound {
				pending = append(pending, corner{first.kind, min(first.bound, term.MaxPrec)})
			}
		}
	}
	g.corners[hole] = bounds
	return bounds
}

// nameOf returns the operator or sort name that one token spells.
func nameOf(text string) string {
	if !strings.Contains(text, "`") {
		return text
	}
	return token.Name(token.Token{Text: text})
}
