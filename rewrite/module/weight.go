package module

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A rule's metadata may hold a term, its weight. Maude copies metadata as it is, so after
// `op rate to win-rate` the text "weight: rate" would name another constant, or none.

// A weight is that term in the signature of the rule's source.
type weight struct {
	term *term.Term // nil if it has no parse there
	ops  []opRef    // that its words could spell
}

func weightTokens(metadata string) []token.Token {
	text, ok := term.WeightText(metadata)
	if !ok {
		return nil
	}
	tokens, _ := token.ScanText(diag.Pos{}, text) // whoever uses the weight reports its faults
	return tokens
}

// weight returns that of a statement, or nil if it has none.
func (r *reader) weight(s *term.Statement) *weight {
	tokens := weightTokens(s.Metadata)
	if len(tokens) == 0 {
		return nil
	}
	w, words := &weight{}, vocabulary{}
	words.addTokens(tokens)
	for _, f := range r.sig.Symbols {
		if words.spells(f.Name) {
			w.ops = append(w.ops, refOf(f))
		}
	}
	zero := r.sig.Special(term.Zero)
	if zero == nil {
		return w
	}
	own, vars := s.Cond.AppendVars(s.Left.AppendVars(nil)), map[string]*term.Term{}
	if s.Right != nil {
		own = s.Right.AppendVars(own)
	}
	for _, v := range own {
		vars[v.Name()] = v
	}
	if t, err := r.grammar.Term(tokens, vars, zero.Range); err == nil && len(t.AppendVars(own)) == len(own) {
		w.term = t
	}
	return w
}

// carry gives the copy of a statement its weight, if the text of that no longer means what it did.
func (w *weight) carry(tr *translator, image *term.Statement) {
	isChanged := func(ref opRef) bool {
		renamed, target, _ := followOp(ref, tr.steps)
		return target != nil || renamed.name != ref.name
	}
	if !slices.ContainsFunc(w.ops, isChanged) {
		return
	}
	image.WeightRenamed = true
	if w.term != nil {
		image.Weight = tr.term(w.term)
	}
}
