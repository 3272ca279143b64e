package script

import (
	"cmp"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

var (
	headerGrammar = syntax.NewGrammar[header]()
	lineGrammar   = syntax.NewGrammar[line]()
)

// A statement is one of a block's own lines, or a declaration as in a module.
type statement struct {
	tokens []token.Token // without the period
	text   string        // as typed, with the period
	end    diag.Pos      // of the period

	line
	body []token.Token // the terms of an init, a param, a definition or a claim
	decl *syntax.Decl
}

func (s *statement) pos() diag.Pos { return s.tokens[0].Pos }

// A source is a block as it is written.
type source struct {
	header
	pos, end   diag.Pos
	statements []*statement
}

// readBlock parses a block as far as it can without a module.
func readBlock(proof *syntax.Proof) (*source, diag.List) {
	tokens := proof.Tokens[:len(proof.Tokens)-1]
	const form = "proof NAME of MODULE is"
	size := min(len(tokens), len(strings.Fields(form)))
	head, err := headerGrammar.Parse(tokens[:size], form)
	if err != nil {
		return nil, diag.List{err}
	}
	src := &source{header: *head, pos: tokens[0].Pos, end: proof.Tokens[len(tokens)].Pos}
	var faults diag.List
	for body := tokens[size:]; len(body) > 0; {
		var s *statement
		s, body, err = readStatement(body, proof.Source)
		if err != nil {
			faults = append(faults, err)
		} else {
			src.statements = append(src.statements, s)
		}
	}
	return src, faults
}

// readStatement takes the first statement off body, whose offsets refer to text.
func readStatement(body []token.Token, text string) (_ *statement, rest []token.Token, err *diag.Error) {
	tokens, rest, err := syntax.Cut(body, isKeyword)
	whole := body[:len(body)-len(rest)]
	if !isKeyword(body[0].Text) {
		return nil, rest, unknownKeyword(body[0])
	}
	if err != nil {
		return nil, rest, explain(err, whole)
	}
	last := whole[len(whole)-1]
	_, period := last.Cut(len(last.Text) - 1)
	s := &statement{tokens: tokens, text: text[body[0].Offset : period.Offset+1], end: period.Pos}
	if err := s.parse(); err != nil {
		return nil, rest, explain(err, tokens)
	}
	return s, rest, nil
}

func (s *statement) parse() *diag.Error {
	tokens, keyword := s.tokens, s.tokens[0].Text
	named := len(tokens) > 4 && tokens[1].Text == "[" && tokens[3].Text == "]"
	isEquation := keyword == "eq" || keyword == "ceq" || keyword == "cq"
	if FormOf(keyword) == "" || isEquation && (!named || tokens[4].Text[0] != ':') {
		if !isEquation && token.Index(tokens, ":") < 0 {
			tokens = detachColon(tokens, 0)
		}
		decl, err := syntax.ParseDecl(tokens)
		s.decl = &decl
		return err
	}
	head, body := tokens, []token.Token(nil)
	switch {
	case slices.Contains([]string{"prove", "assume", "including", "inc", "fair", "strongly"}, keyword):
	case keyword == "init" || keyword == "param":
		head, body = tokens[:1], tokens[1:]
	case keyword == "terminates" && len(tokens) == 4:
		head = append(slices.Clone(tokens), token.Token{Text: ":", Pos: s.end})
	case keyword == "define" || keyword == "leadsto" && named && tokens[4].Text == "for":
		head, body = cutAtColon(tokens)
	default:
		if named {
			tokens = detachColon(tokens, 4)
		}
		end := cmp.Or(token.Index(tokens, ":")+1, len(tokens))
		head, body = tokens[:end], tokens[end:]
	}
	parsed, err := lineGrammar.Parse(head, FormOf(keyword))
	if err != nil {
		return err
	}
	s.line, s.body = *parsed, body
	return nil
}

// explain returns err, unless the true cause is that the statement runs on into the next.
func explain(err *diag.Error, tokens []token.Token) *diag.Error {
	if err.Pos.IsZero() {
		err.Pos = tokens[0].Pos
	}
	if cause := syntax.RunsOnAmong(tokens, isKeyword, unknownKeyword); cause != nil && cause.Pos.Line-1 <= err.Pos.Line {
		return cause
	}
	return err
}

// Keywords are the words that start the usual statements of a block, and the one that ends it.
const Keywords = "including init invariant never reachable eq ceq lemma define fair strongly leadsto terminates " +
	"refines stabilizes probability distribution expectation tests param prove assume var vars op ops sort endp"

func unknownKeyword(t token.Token) *diag.Error {
	err := syntax.Unexpected(t, "a statement of a proof block", Keywords)
	if slices.Contains([]string{"theorem", "claim", "goal", "always", "safety", "property", "assert"}, t.Text) {
		return err.WithHint("a claim starts with invariant, never, reachable, leadsto, lemma, eq or ceq")
	}
	return err
}
