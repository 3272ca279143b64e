package script

import (
	"slices"

	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// declareReaches adds reaches to a kind of collection, for each kind of which an element can have two fields.
// Where the module has taken the name, ours is reaches-of.
func declareReaches(sig *term.Signature, collection *term.Kind, truth *term.Sort) {
	var fields []*term.Kind
	for _, f := range operatorsWithin(sig, collection) {
		if !f.Assoc {
			fields = append(fields, f.Domain...)
		}
	}
	name := "reaches"
	for slices.ContainsFunc(sig.Named(name), func(g *term.Symbol) bool { return g.Special != term.Reaches && g.Arity() == 4 }) {
		name += "-of"
	}
	for i, node := range fields {
		if !slices.Contains(fields[:i], node) || sig.Symbol(name, []*term.Kind{collection, collection, node, node}, truth.Kind) != nil {
			continue
		}
		args := []*term.Sort{collection.Top(), collection.Top(), node.Top(), node.Top()}
		sig.Declare(name, term.Decl{Args: args, Result: truth}, term.Attributes{Special: term.Reaches})
		if sig.Instance(term.Source, node) == nil {
			sig.Declare("_from", term.Decl{Result: node.Top()}, term.Attributes{Special: term.Source})
			sig.Declare("_to", term.Decl{Result: node.Top()}, term.Attributes{Special: term.Target})
		}
	}
}

// hasVariableLikeAnEnd reports whether the module or the block has its own use for _from or _to.
func (e *elaborator) hasVariableLikeAnEnd() bool {
	declares := func(st *statement) bool {
		return st.decl != nil && st.decl.Vars != nil && slices.ContainsFunc(st.decl.Vars.Names, isEnd)
	}
	return e.base.Vars["_from"] != nil || e.base.Vars["_to"] != nil || slices.ContainsFunc(e.helpers, func(b *block) bool { return b.src.has(declares) })
}

func isEnd(t syntax.Name) bool { return t.Text == "_from" || t.Text == "_to" }

func isLinkEnd(t *term.Term) bool { return t.Is(term.Source) || t.Is(term.Target) }

// isLink reports whether a template marks one source and one target, of some kind.
func isLink(template *term.Term, node *term.Kind) bool {
	isStray := func(t *term.Term) bool {
		isNested := t.Symbol().TakesTemplate() && t.Any(isLinkEnd)
		return isNested || isLinkEnd(t) && t.Kind() != node
	}
	return marks(template, term.Source) == 1 && marks(template, term.Target) == 1 && !template.Any(isStray)
}
