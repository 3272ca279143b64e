package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"reprove/internal/diag"
	"reprove/internal/read/script"
	"reprove/rewrite/token"
)

// maxMeanings limits the declarations that a hover shows of a much overloaded word.
const maxMeanings = 8

// wordAt returns the name at a position: a token, or of X:Sort and its likes, the part that holds the position.
func (s *server) wordAt(params protocol.TextDocumentPositionParams) (*check, token.Token, error) {
	c, err := s.current(params.TextDocument)
	if err != nil {
		return nil, token.Token{}, err
	}
	pos := c.files.pos(c.path, params.Position)
	word := c.files.tokenAt(pos)
	left := c.files.tokenAt(diag.Pos{File: pos.File, Line: pos.Line, Column: pos.Column - 1})
	if token.IsSpecial(word.Text) && left.End() == pos && !token.IsSpecial(left.Text) {
		word = left // the cursor is between a name and a bracket
	}
	if mark := strings.LastIndexAny(word.Text, ":."); mark > 0 && len(c.index().meanings(word)) == 0 {
		name, rest := word.Cut(mark)
		_, word = rest.Cut(1)
		if word.Text == "" || pos.Before(word.Pos) {
			word = name
		}
	}
	return c, word, nil
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	c, word, err := s.wordAt(params.TextDocumentPositionParams)
	if err != nil || word.Text == "" {
		return nil, err
	}
	var parts []string
	if sort, inline := strings.CutPrefix(c.files.tokenAt(word.Pos).Text, word.Text+":"); inline && sort != "" {
		parts = append(parts, fenced("maude", fmt.Sprintf("var %s : %s", word.Text, sort)))
	} else {
		meanings := c.index().meanings(word)
		for _, e := range meanings[:min(len(meanings), maxMeanings)] {
			parts = append(parts, c.describe(e)...)
		}
	}
	if form := script.FormOf(word.Text); form != "" && parts == nil && c.index().isInBlock(word.Pos) {
		parts = append(parts, fenced("maude", form))
	}
	if parts == nil {
		return nil, nil
	}
	text := strings.Join(slices.Compact(parts), "\n\n")
	contents := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
	return &protocol.Hover{Contents: contents, Range: new(c.files.rangeOf(spanOf(word)))}, nil
}

// describe returns an entity's comment and statement, and of a claim its verdicts.
func (c *check) describe(e entity) []string {
	text := c.statement(e)
	if e.declaration != "" {
		return []string{fenced("maude", text)}
	}
	if comment := c.files.commentAbove(e.whole.from); comment != "" {
		text = "--- " + strings.ReplaceAll(comment, "\n", "\n--- ") + "\n" + text
	}
	parts := []string{fenced("maude", text)}
	for _, f := range c.latest.Load().Findings {
		if e.isClaimOf(f) {
			parts = append(parts, fenced("text", "In "+f.BlockName+", "+f.Account))
		}
	}
	return parts
}

// statement returns the text that declares an entity. Of a module or block, that is its first line.
func (c *check) statement(e entity) string {
	switch {
	case e.declaration != "":
		return e.declaration
	case e.kind == moduleKind || e.kind == viewKind || e.kind == blockKind:
		return c.files.text(c.files.restOfLine(e.whole.from))
	}
	return c.files.text(e.whole)
}

// fenced makes a Markdown code block that no text can break out of.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + text + "\n" + fence
}

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	c, word, err := s.wordAt(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	locations := protocol.LocationSlice{}
	for _, load := range c.index().loads {
		if load.Pos.Line != word.Pos.Line {
			continue
		}
		if file, _, err := c.index().loader.Locate(load); err == nil {
			return append(locations, c.files.location(point(diag.StartOf(file)))), nil
		}
	}
	for _, e := range c.index().meanings(word) {
		if c.files.wasRead(e.at.from.File) {
			locations = append(locations, c.files.location(e.at))
		}
	}
	return locations, nil
}

func (s *server) DocumentSymbol(
	_ context.Context, params *protocol.DocumentSymbolParams,
) (protocol.DocumentSymbolResult, error) {
	c, err := s.current(params.TextDocument)
	if err != nil {
		return nil, err
	}
	symbolOf := func(e entity) protocol.DocumentSymbol {
		return protocol.DocumentSymbol{
			Name: e.name, Kind: e.kind, Range: c.files.rangeOf(e.whole), SelectionRange: c.files.rangeOf(e.at),
		}
	}
	symbols := protocol.DocumentSymbolSlice{}
	for _, it := range c.index().own() {
		symbol := symbolOf(it.entity)
		for _, member := range slices.SortedStableFunc(slices.Values(it.members), byLine) {
			if member.kind != variableKind {
				symbol.Children = append(symbol.Children, symbolOf(member))
			}
		}
		symbols = append(symbols, symbol)
	}
	return symbols, nil
}

func byLine(a, b entity) int { return cmp.Compare(a.at.from.Line, b.at.from.Line) }
