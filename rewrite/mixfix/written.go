package mixfix

import (
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// AsWritten is Term for a term of any kind, with the order and grouping that the text has.
// The result is good only for what term.AsWritten is.
func (g *Grammar) AsWritten(tokens []token.Token, vars map[string]*term.Term) (*term.Term, error) {
	t, err := g.Term(tokens, vars, nil)
	if t == nil {
		return nil, err
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	b := &builder{chart: g.newInput(tokens, vars, []Form{{Of(nil)}}).recognize(strict)}
	if b.roots == nil {
		return nil, g.ctx.Err()
	}
	return b.asWritten(b.children(b.roots[0], b.roots[0])[0]), err
}

func (b *builder) asWritten(it *item) *term.Term {
	p := it.production
	if p == nil || p.action == iterate || p.action == testSort {
		return b.term(it, 0)
	}
	if p.action == group {
		return b.asWritten(b.children(it, it)[0])
	}
	var args []*term.Term
	for _, child := range b.children(it, it) {
		args = append(args, b.asWritten(child))
	}
	return term.AsWritten(p.symbol, p.complete(args)...)
}
