package mixfix

import (
	"slices"
	"strings"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// An input is the text to parse, and what is asked of it.
type input struct {
	*Grammar
	tokens []token.Token
	vars   map[string]*term.Term
	forms  []Form

	entries    []*word       // of each token, and an empty one for the end
	juxtaposed []*production // the grammar's, or some of them
	rewrites   bool          // a condition may hold T => T'
	sortTests  bool          // some token is :: or :is
}

// A leaf is a run of tokens that is whole without a production: an atom, a variable or a sort.
type leaf struct {
	class class
	term  *term.Term
	sort  *term.Sort
	end   int
}

func (l leaf) kind() *term.Kind {
	if l.term != nil {
		return l.term.Kind()
	}
	return l.sort.Kind
}

func (g *Grammar) newInput(tokens []token.Token, vars map[string]*term.Term, forms []Form) *input {
	in := &input{Grammar: g, tokens: tokens, vars: vars, forms: forms, juxtaposed: g.juxtaposed}
	in.entries, g.scratch.entries = slices.Grow(g.scratch.entries[:0], len(tokens)+1), nil
	sortTest := g.entry(g.sig.SortTestWord())
	for i := range tokens {
		w := g.find(tokens[i].Text)
		if w == nil || !w.resolved {
			w = g.resolve(tokens[i].Text)
		}
		in.entries = append(in.entries, w)
		in.sortTests = in.sortTests || w == sortTest
	}
	in.entries = append(in.entries, &g.end)
	if g.sig.CafeOBJ {
		in.adaptToCafeOBJ()
	}
	in.rewrites = in.anyElement(func(e Element) bool { return e.rewrites })
	return in
}

func (in *input) anyElement(test func(Element) bool) bool {
	return slices.ContainsFunc(in.forms, func(form Form) bool { return slices.ContainsFunc(form, test) })
}

// isKeyword reports whether a production or a form has token i among its words.
func (in *input) isKeyword(i int) bool {
	return in.entries[i].inner || len(in.entries[i].starts) > 0 || in.inForm(in.text(i))
}

func (in *input) inForm(text string) bool {
	return in.anyElement(func(e Element) bool { return e.word == text })
}

// text returns token i, or "" past the end.
func (in *input) text(i int) string {
	if i < len(in.tokens) {
		return in.tokens[i].Text
	}
	return ""
}

// resolve returns the entry of a token, with the constants, literal and prefix forms that it names.
func (g *Grammar) resolve(text string) *word {
	w := g.find(text)
	isNew := w == nil
	if isNew {
		w = &word{}
	}
	w.resolved = true
	_, _, w.sorted = splitVariable(text)
	if literal := g.sig.Literal(text); literal != nil {
		w.atoms = append(w.atoms, literal)
	}
	named := g.sig.Named(nameOf(text))
	for _, f := range named {
		switch {
		case f.Special == term.SortTest || f.Special == term.Floats || f.Special == term.Strings || f.Special == term.Qids:
		case f.Arity() == 0:
			w.atoms = append(w.atoms, term.App(f))
		default:
			w.starts = append(w.starts, prefixForm(f, text))
		}
	}
	if base := strings.TrimRight(text, "0123456789"); base != text && strings.HasSuffix(base, "^") && text[len(base)] != '0' {
		for _, f := range g.sig.Named(nameOf(strings.TrimSuffix(base, "^"))) {
			if f.Iter {
				p := prefixForm(f, text)
				p.action, p.power = iterate, text[len(base):]
				w.starts = append(w.starts, p)
			}
		}
	}
	w.reserved = w.reserved || w.starts != nil && g.mayBeLeaf(text)
	// There is no end to literals and variables, so only so many are kept.
	if isNew && (named != nil || len(g.words) < 2*len(g.sig.Symbols)+keptTokens) {
		g.enter(text, w)
	}
	return w
}

// appendTermLeaves adds the constants, literals and variables that start at token i.
func (in *input) appendTermLeaves(leaves []leaf, i int) []leaf {
	for _, atom := range in.entries[i].atoms {
		leaves = append(leaves, leaf{term: atom, end: i + 1})
	}
	return in.appendVariables(leaves, in.text(i), i)
}

// appendVariables adds the variables that start with text, which stands at token i.
func (in *input) appendVariables(leaves []leaf, text string, i int) []leaf {
	if v := in.vars[text]; v != nil {
		leaves = append(leaves, leaf{term: v, end: i + 1})
	}
	if name, sortName, ok := splitVariable(text); ok {
		from := len(leaves)
		leaves = in.appendSorts(leaves, termClass, sortName, i+1)
		for j := from; j < len(leaves); j++ {
			leaves[j].term = term.Var(name, leaves[j].sort)
		}
	}
	return leaves
}

// splitVariable takes X:Sort apart.
func splitVariable(text string) (name, sortName string, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 1 || text[0] == '"' || text[0] == '\'' {
		return "", "", false
	}
	return text[:colon], text[colon+1:], true
}

// appendLeaves adds the leaves of one class that start at token i.
func (in *input) appendLeaves(leaves []leaf, c class, i int) []leaf {
	text := in.text(i)
	switch {
	case text == "":
	case c == sortClass:
		return in.appendSorts(in.appendMarkers(leaves, i), c, text, i+1)
	case c == binderClass:
		if vars, end := in.binders(i); vars != nil {
			return append(leaves, leaf{class: c, term: vars[0], end: end})
		}
	case c != qualifierClass:
		return in.appendTermLeaves(leaves, i)
	case text == in.sig.QualifierMark() && in.text(i+1) != "[":
		return in.appendSorts(leaves, c, in.text(i+1), i+2)
	case strings.HasPrefix(text, in.sig.QualifierMark()):
		return in.appendSorts(leaves, c, text[1:], i+1)
	}
	return leaves
}

// appendMarkers adds the stand-in sorts of CondWith.
func (in *input) appendMarkers(leaves []leaf, i int) []leaf {
	name := in.text(i)
	if i == 0 || in.text(i-1) != ":" || !in.anyElement(func(e Element) bool { return e.marker == name }) {
		return leaves
	}
	declared := in.sig.Sort(name)
	for _, kind := range in.sig.Kinds {
		if declared == nil || declared.Kind != kind {
			leaves = append(leaves, leaf{class: sortClass, sort: &term.Sort{Name: name, Kind: kind}, end: i + 1})
		}
	}
	return leaves
}

// appendSorts adds the sorts that are spelt by head and maybe the tokens from i on, as List{Nat} is.
// An empty head is followed by a kind.
func (in *input) appendSorts(leaves []leaf, c class, head string, i int) []leaf {
	if head == "" {
		if kind, end := in.kindAt(i); kind != nil {
			return append(leaves, leaf{class: c, sort: kind.Top(), end: end})
		}
		return leaves
	}
	name := nameOf(head)
	for end := i; ; end++ {
		if s := in.sig.SortCalled(name); s != nil && (end == i || in.text(end-1) == "}") {
			leaves = append(leaves, leaf{class: c, sort: s, end: end})
		}
		if in.text(i) != "{" || end >= len(in.tokens) || len(name) >= in.longestSort {
			return leaves
		}
		name += nameOf(in.text(end))
	}
}

// kindAt reads [S1,...,Sn] at token i.
func (in *input) kindAt(i int) (kind *term.Kind, end int) {
	for opener := "["; in.text(i) == opener && in.text(i+1) != ""; opener = "," {
		sorts := in.appendSorts(nil, sortClass, in.text(i+1), i+2)
		if len(sorts) == 0 {
			return nil, 0
		}
		longest := sorts[len(sorts)-1]
		if kind != nil && kind != longest.kind() {
			return nil, 0
		}
		kind, i = longest.kind(), longest.end
	}
	if in.text(i) != "]" {
		return nil, 0
	}
	return kind, i + 1
}
