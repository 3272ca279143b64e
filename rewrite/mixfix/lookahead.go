package mixfix

import (
	"encoding/binary"
	"slices"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A lookahead is the question whether a phrase can be followed by a token.
type lookahead struct {
	production *production
	kind       *term.Kind
	start      int32
	faulty     bool

	token string // as tokenClass names it
}

// leadsOn reports whether a whole item that ends at this column can be followed by the next token.
//
// In a : b : c : ..., each element completes a term for every element before it, which is quadratic.
// The answer does not depend on where the item ends, so it is remembered, and the chain is walked once.
func (c *chart) leadsOn(it item) bool {
	if c.at == len(c.tokens) {
		return true
	}
	c.leaves = c.appendTermLeaves(c.leaves[:0], c.at)
	return c.precedes(&it, lookahead{token: c.tokenClass()}, 0)
}

// tokenClass names the next token. Tokens that can only start a term, as the names in a long
// list do, are alike if their terms have the same kinds and precedences.
func (c *chart) tokenClass() string {
	entry, text := c.entries[c.at], c.text(c.at)
	if entry.inner || token.IsSpecial(text) || c.inForm(text) {
		return text
	}
	class := append(make([]byte, 0, 16), ' ')
	for _, l := range c.leaves {
		class = append(binary.AppendUvarint(class, uint64(l.kind().Index)), 0)
	}
	for _, p := range entry.starts {
		class = append(binary.AppendUvarint(class, uint64(p.kind.Index)), byte(p.prec))
	}
	return string(class)
}

// maxLookahead is how many enclosing items are asked. Past that, the answer is yes, which only prunes less.
const maxLookahead = 2000

func (c *chart) precedes(it *item, key lookahead, depth int) bool {
	if it.class == formClass || depth > maxLookahead {
		return it.class != formClass
	}
	key.production, key.kind, key.start, key.faulty = it.production, it.kind, it.start, it.faulty
	answer, known := c.leads[key]
	if !known {
		c.steps -= stepsPerItem
		answer = c.exhausted() || c.eachTaker(it, func(_ *item, moved item) bool {
			if moved.whole() {
				return c.precedes(&moved, key, depth+1)
			}
			return c.fitsNext(&moved)
		})
		c.leads[key] = answer
	}
	return answer
}

// fitsNext reports whether the next token may go on with an item. c.leaves holds the token's own.
func (c *chart) fitsNext(it *item) bool {
	next := it.hole()
	if text := c.text(c.at); next.word != "" {
		return next.word == text || it.production.continues(int(it.dot), text)
	}
	return next.class == sortClass || next.class == qualifierClass ||
		slices.ContainsFunc(c.leaves, func(l leaf) bool { return c.opens(next, termClass, l.kind(), 0) }) ||
		slices.ContainsFunc(c.entries[c.at].starts, func(p *production) bool { return c.opens(next, p.class, p.kind, p.prec) })
}
