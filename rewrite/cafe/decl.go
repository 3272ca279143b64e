package cafe

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

func isImport(word string) bool {
	switch word {
	case "pr", "protecting", "ex", "extending", "inc", "including", "us", "using":
		return true
	}
	return false
}

func isOp(word string) bool {
	switch word {
	case "op", "ops", "bop", "bops", "pred", "preds", "bpred", "bpreds":
		return true
	}
	return false
}

func isEquation(word string) bool {
	switch word {
	case "eq", "ceq", "cq", "beq", "bceq", "bcq", "cbeq":
		return true
	}
	return false
}

func isTransition(word string) bool {
	switch word {
	case "trans", "trns", "tr", "ctrans", "ctrns", "ctr", "btrans", "btrns",
		"bctrans", "bctrns", "rule", "rl", "crule", "crl":
		return true
	}
	return false
}

func isSection(word string) bool { return word == "imports" || word == "signature" || word == "axioms" }

func startsDecl(word string) bool {
	return isImport(word) || isOp(word) || isEquation(word) || isTransition(word) || isSection(word) ||
		word == "var" || word == "vars" || word == "[" || word == "*"
}

// declarations reads a module's body, and goes on after a declaration that has a fault.
func (p *parser) declarations() (decls []syntax.Decl, faults diag.List) {
	for p.peek(0) != "" {
		start := p.at
		read := p.declaration()
		if p.err != nil {
			faults, p.err = append(faults, p.err), nil
			p.at = max(p.at, start+1)
			for p.peek(0) != "" && !p.atDeclOnNewLine() {
				p.at++
			}
			continue
		}
		for _, d := range read {
			d.Tokens = p.tokens[start:p.at:p.at]
			decls = append(decls, d)
		}
	}
	return decls, faults
}

func (p *parser) atDeclOnNewLine() bool {
	return startsDecl(p.peek(0)) && p.here().Pos.Line > p.tokens[p.at-1].Pos.Line
}

func (p *parser) declaration() []syntax.Decl {
	t := p.take()
	switch word := t.Text; {
	case word == "." || word == "}" || word[0] == '"': // the brace ends a section, and the string is a comment
	case isSection(word):
		p.expect("{")
	case isImport(word):
		return []syntax.Decl{{Import: p.bracketed()}}
	case word == "[":
		return p.sorts(false)
	case word == "*" && p.accept("["):
		defer p.expect("*")
		return p.sorts(true)
	case isOp(word):
		return []syntax.Decl{{Op: p.op(word)}}
	case word == "var" || word == "vars":
		return []syntax.Decl{{Vars: p.vars()}}
	case isEquation(word):
		return []syntax.Decl{{Statement: p.equation(t)}}
	case isTransition(word):
		p.fail(diag.Errorf(t.Pos, "%s is not supported: a transition is an operator into the state sort", word).
			WithHint("a system of rewrite rules can be written in Maude"))
	case isLisp(word):
		p.fail(refuseLisp(t))
	default:
		err := diag.Errorf(t.Pos, "unexpected %s: expected a declaration or an equation", word)
		p.fail(withHint(err, t, "pr ex inc op ops bop pred var vars eq ceq beq bceq"))
	}
	return nil
}

// sorts reads `A B < C, D]`.
func (p *parser) sorts(hidden bool) []syntax.Decl {
	decls := []syntax.Decl{{Hidden: hidden}}
	for more := true; more; more = p.accept(",") {
		var layers []syntax.Layer
		for above := true; above; above = p.accept("<") {
			layer := []syntax.SortName{p.sort()}
			for isName(p.peek(0)) {
				layer = append(layer, p.sort())
			}
			layers = append(layers, syntax.Layer{Sorts: layer})
			decls[0].Sorts = append(decls[0].Sorts, layer...)
		}
		if len(layers) > 1 {
			decls = append(decls, syntax.Decl{Subsorts: layers})
		}
	}
	if first := decls[0].Sorts[0]; slices.Contains([]string{"assoc", "comm", "constr", "ctor"}, first.Text) {
		p.fail(diag.Errorf(first.Pos, "%s is an attribute, and no sort", first.Text).
			WithHint("attributes stand in braces"))
	}
	p.expect("]")
	return decls
}

func (p *parser) vars() *syntax.Vars {
	vars := &syntax.Vars{Names: []syntax.Name{p.name("a variable")}}
	for isName(p.peek(0)) && !p.atDeclOnNewLine() {
		vars.Names = append(vars.Names, p.name("a variable"))
	}
	p.expectMark(":", len(vars.Names))
	vars.Type.Sort = p.sort()
	return vars
}

// expectMark is expect, with a look at the last few tokens for a mark that lacks its spaces.
func (p *parser) expectMark(mark string, taken int) {
	if p.peek(0) != mark && p.err == nil {
		for _, t := range p.tokens[max(p.at-taken, 0):p.at] {
			if strings.Contains(t.Text, mark) {
				p.fail(diag.Errorf(t.Pos, "%s is read as one word", t.Text).WithHint("put spaces around %s", mark))
			}
		}
	}
	p.expect(mark)
}

func (p *parser) op(keyword string) *syntax.Op {
	op := &syntax.Op{Several: strings.HasSuffix(keyword, "s")}
	// A name may hold a colon, which then has a place after it.
	op.Head.Tokens = p.until(func() bool {
		return p.peek(0) == ":" && !strings.HasPrefix(p.peek(1), "_") || p.atDeclOnNewLine() && p.peek(0) != "["
	})
	if len(op.Head.Tokens) == 0 {
		p.unexpected("an operator's name")
	}
	p.expectMark(":", len(op.Head.Tokens))
	for isName(p.peek(0)) && !startsDecl(p.peek(0)) && !strings.HasSuffix(p.tokens[p.at-1].Text, ".") {
		op.Rank.Args = append(op.Rank.Args, syntax.Type{Sort: p.sort()})
	}
	if strings.Contains(keyword, "pred") {
		op.Rank.Result.Sort = syntax.SortName{Text: "Bool", Pos: p.tokens[p.at-1].Pos}
	} else {
		p.expectMark("->", len(op.Rank.Args))
		op.Rank.Result.Sort = p.sort()
	}
	if p.accept("{") {
		p.attributes(op)
	}
	if p.err == nil {
		for _, name := range op.Names() {
			p.checkOpName(name)
		}
	}
	return op
}

// checkOpName refuses a name whose terms would be cut short by a comment.
func (p *parser) checkOpName(name syntax.Name) {
	if slices.ContainsFunc(token.Pieces(name.Text), startsComment) {
		p.fail(diag.Errorf(name.Pos, "in a term, %s would start a comment", name.Text).
			WithHint("give it another name"))
	}
}

// equation reads the rest of `eq [LABELS]: L = R {owise} .`
func (p *parser) equation(keyword token.Token) *syntax.Statement {
	s := &syntax.Statement{Form: syntax.Form{
		Separator: "=", Conditional: strings.Contains(keyword.Text, "c"), Behavioural: strings.Contains(keyword.Text, "b"),
	}}
	s.Body = p.labels(s, p.toPeriod(keyword))
	s.Body = withoutAttributes(s)
	if len(s.Body) == 0 {
		p.fail(diag.Errorf(keyword.Pos, "this %s is empty", keyword.Text))
	}
	for i, t := range s.Body {
		if isLisp(t.Text) && t.Text[0] == '#' {
			p.fail(refuseLisp(t))
		}
		if i > 0 && s.Body[i-1].Text == ")" && slices.Contains([]string{"=>*", "=>+", "=>!"}, t.Text) {
			p.fail(diag.Errorf(t.Pos, "=(*,*)%s is not supported: search predicates are out of scope", t.Text))
		}
	}
	return s
}

// toPeriod takes the tokens of an equation and its period, which may be written close to the last word.
func (p *parser) toPeriod(keyword token.Token) []token.Token {
	start := p.at
	var open []token.Token
	for ; p.peek(0) != ""; p.at++ {
		t := p.here()
		isLast := p.peek(1) == "" || startsDecl(p.peek(1)) && p.tokens[p.at+1].Pos.Line > t.Pos.Line
		switch {
		case t.Text == "(":
			open = append(open, t)
		case t.Text == ")" && len(open) > 0:
			open = open[:len(open)-1]
		case t.Text == "." && len(open) > 0 && isLast:
			p.fail(diag.Errorf(open[0].Pos, "this parenthesis is never closed"))
			return nil
		case t.Text == "." && len(open) == 0:
			p.at++
			return p.tokens[start : p.at-1 : p.at-1]
		case strings.HasSuffix(t.Text, ".") && len(open) == 0 && isLast:
			word, _ := t.Cut(len(t.Text) - 1)
			p.at++
			return append(p.tokens[start:p.at-1:p.at-1], word)
		}
		runsOn := isLast && (isEquation(p.peek(1)) || isOp(p.peek(1)) || strings.HasPrefix(p.peek(1), "var"))
		if runsOn && p.peek(2) != "(" {
			p.at++
			break
		}
	}
	p.fail(diag.Errorf(p.tokens[p.at-1].End(), "missing period at the end of this %s", keyword.Text))
	return nil
}

// labels reads `[NAME :nonexec]:` off the front of an equation, if it is there.
func (p *parser) labels(s *syntax.Statement, body []token.Token) []token.Token {
	end := token.Index(body, "]")
	if end < 0 || end+1 == len(body) || body[0].Text != "[" || body[end+1].Text[0] != ':' || body[end+1].Text == ":=" {
		return body
	}
	for _, label := range body[1:end] {
		switch {
		case label.Text == ":nonexec":
			s.Nonexec = true
		case s.Label == "" && label.Text[0] != ':':
			s.Label = label.Text
		}
	}
	if _, attached := body[end+1].Cut(1); attached.Text != "" {
		return append([]token.Token{attached}, body[end+2:]...)
	}
	return body[end+2:]
}

// withoutAttributes reads CafeInMaude's {owise nonexec metadata "TEXT"} off the end of an equation.
func withoutAttributes(s *syntax.Statement) []token.Token {
	body, last := s.Body, len(s.Body)-1
	isAttribute := func(t token.Token) bool {
		return slices.Contains([]string{"owise", "nonexec", "metadata"}, t.Text) || t.Text[0] == '"'
	}
	first := last
	for first > 0 && isAttribute(body[first-1]) {
		first--
	}
	inBraces := first > 0 && body[first-1].Text == "{" && body[last].Text == "}"
	if !inBraces || first == last || body[first].Text[0] == '"' {
		return body
	}
	s.Owise = token.Index(body[first:], "owise") >= 0
	s.Nonexec = s.Nonexec || token.Index(body[first:], "nonexec") >= 0
	return body[:first-1]
}
