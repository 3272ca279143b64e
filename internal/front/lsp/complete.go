package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"reprove/internal/diag"
	"reprove/internal/read/script"
	"reprove/rewrite/token"
)

const (
	fileKeywords   = "load sload fmod mod fth th view proof reduce rewrite search"
	moduleKeywords = "protecting extending including sort sorts subsort op ops var vars eq ceq mb cmb rl crl endm endfm"

	cafeFileKeywords   = "mod! mod* mod view load"
	cafeModuleKeywords = "pr ex inc op ops bop pred var vars eq ceq beq bceq"
)

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	c, err := s.current(params.TextDocument)
	if err != nil {
		return nil, err
	}
	pos := c.files.pos(c.path, params.Position)
	before, typed := c.files.statementUpTo(pos)
	keywords, kinds := c.index().expected(before, pos)
	if colon := strings.LastIndexByte(typed.Text, ':'); colon > 0 {
		_, typed = typed.Cut(colon + 1)
		keywords, kinds = "", []protocol.SymbolKind{sortKind}
	}

	items, offered := protocol.CompletionItemSlice{}, map[string]bool{}
	replaced := c.files.rangeOf(spanOf(typed)) // clients would end the word at a hyphen
	offer := func(label, text, detail string, kind protocol.CompletionItemKind) {
		if !offered[label] {
			edit := &protocol.TextEdit{Range: replaced, NewText: text}
			offered[label] = true
			items = append(items, protocol.CompletionItem{
				Label: label, Kind: kind, TextEdit: edit, Detail: protocol.NewOptional(detail),
				FilterText: protocol.NewOptional(text), SortText: protocol.NewOptional(fmt.Sprintf("%06d", len(items))),
			})
		}
	}
	for keyword := range strings.FieldsSeq(keywords) {
		offer(keyword, keyword, "", protocol.CompletionItemKindKeyword)
	}
	var statement span // which may declare very many names
	var detail string
	for _, e := range c.index().visible(pos) {
		if !slices.Contains(kinds, e.kind) {
			continue
		}
		if e.declaration != "" || e.whole != statement {
			statement, detail = e.whole, fmt.Sprintf("%.120s", c.statement(e))
		}
		offer(e.name, e.spelling(), detail, completionKind(e.kind))
	}
	return items, nil
}

// statementUpTo returns the words of the statement on this line up to pos, and apart from them the one being typed.
func (s *snapshot) statementUpTo(pos diag.Pos) (before []string, typed token.Token) {
	start := pos.StartOfLine()
	tokens, _ := token.ScanText(start, s.text(span{start, pos}))
	for _, t := range tokens {
		switch {
		case t.End() == pos && !token.IsSpecial(t.Text):
			return before, t
		case t.Text == "." || t.Text == "is":
			before = nil
		default:
			before = append(before, t.Text)
		}
	}
	return before, token.Token{Pos: pos}
}

// expected returns the keywords and the kinds of name that can follow the first words of a statement.
func (x *index) expected(before []string, pos diag.Pos) (keywords string, kinds []protocol.SymbolKind) {
	inTerms := []protocol.SymbolKind{variableKind, operatorKind}
	if len(before) == 0 { // a new statement, or the next line of a long one
		switch it := x.around(pos); {
		case x.isCafeOBJ && it == nil:
			return cafeFileKeywords, nil
		case x.isCafeOBJ:
			return cafeModuleKeywords, inTerms
		case it == nil:
			return fileKeywords, nil
		case it.kind == blockKind:
			return script.Keywords, inTerms
		}
		return moduleKeywords, inTerms
	}
	has := func(word string) bool { return slices.Contains(before, word) }
	switch last := before[len(before)-1]; before[0] {
	case "prove", "assume":
		switch {
		case last == "by":
			return "induction simplify auto ranking", nil
		case last == "rule" || has("helpful") && !has("using"):
			return "", []protocol.SymbolKind{labelKind}
		case last == "use" || has("using") || before[0] == "assume" || len(before) == 1:
			return "", []protocol.SymbolKind{claimKind}
		case !has("by"):
			return "by", []protocol.SymbolKind{claimKind}
		}
		if has("ranking") {
			return "on helpful using", inTerms
		}
		return "using then on", inTerms
	case "fair", "strongly":
		switch {
		case last == "strongly":
			return "fair", nil
		case has("for"):
			return "", []protocol.SymbolKind{variableKind}
		}
		return "for", []protocol.SymbolKind{labelKind}
	case "proof", "view", "protecting", "pr", "extending", "ex", "including", "inc":
		return "", []protocol.SymbolKind{moduleKind, blockKind, viewKind}
	case "op", "ops", "bop", "pred", "[", "var", "vars", "subsort", "subsorts":
		return "", []protocol.SymbolKind{sortKind}
	}
	if x.isInBlock(pos) {
		keywords = "count sum has forall exists"
	}
	return keywords, inTerms
}

// spelling returns what to type for an entity: for a mixfix operator, its words with a _ for each argument but a first.
func (e entity) spelling() string {
	if e.kind != operatorKind {
		return e.name
	}
	return strings.TrimPrefix(strings.Join(token.Pieces(e.name), " "), "_ ")
}

func completionKind(kind protocol.SymbolKind) protocol.CompletionItemKind {
	switch kind {
	case sortKind:
		return protocol.CompletionItemKindClass
	case operatorKind:
		return protocol.CompletionItemKindFunction
	case variableKind:
		return protocol.CompletionItemKindVariable
	case claimKind, labelKind:
		return protocol.CompletionItemKindReference
	}
	return protocol.CompletionItemKindModule
}
