package script

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// isCollection reports whether f joins multisets or lists.
func isCollection(f *term.Symbol) bool { return f.Assoc && f.Special == "" }

// declareCounting adds count and sum for each kind of collection, and the wildcards of their
// templates. Where the module has taken one of the names, ours is count-of or sum-of.
func declareCounting(sig *term.Signature) {
	zero, successor := sig.Special(term.Zero), sig.Special(term.Successor)
	if successor == nil || zero == nil || !slices.ContainsFunc(sig.Symbols, isCollection) {
		return
	}
	nat := successor.Decls[0].Args[0]
	counted := map[*term.Kind]bool{}
	for _, f := range sig.Symbols {
		if !isCollection(f) || counted[f.Range] {
			continue
		}
		counted[f.Range] = true
		for _, special := range []term.Special{term.Count, term.Sum} {
			name, top := string(special), f.Range.Top()
			for slices.ContainsFunc(sig.Named(name), func(g *term.Symbol) bool {
				return g.Special != special && g.Arity() == 2 && g.Domain[1] == f.Range
			}) {
				name += "-of"
			}
			sig.Declare(name, term.Decl{Args: []*term.Sort{top, top}, Result: nat}, term.Attributes{Special: special})
		}
	}
	for _, kind := range sig.Kinds {
		sig.Declare("_", term.Decl{Result: kind.Top()}, term.Attributes{Special: term.Wildcard})
	}
	sig.Declare("_#", term.Decl{Result: nat}, term.Attributes{Special: term.Summand})
}

// checkTemplates makes sure that _ and _# stand only where count and sum give them a meaning.
func checkTemplates(tokens []token.Token, p mixfix.Parse) error {
	i := slices.IndexFunc(tokens, func(t token.Token) bool { return t.Text == "_" || t.Text == "_#" })
	if i < 0 {
		i = slices.IndexFunc(tokens, func(t token.Token) bool { return t.Text == "sum" || t.Text == "sum-of" })
	}
	if i < 0 {
		return nil
	}
	terms := slices.Clone(p.Terms)
	for _, fragment := range slices.Concat(p.Conds...) {
		terms = append(terms, fragment.Left)
		if fragment.Right != nil {
			terms = append(terms, fragment.Right)
		}
	}
	for ; len(terms) > 0; terms = terms[1:] {
		switch t := terms[0]; {
		case t.Is(term.Wildcard) || t.Is(term.Summand):
			return diag.Errorf(tokens[i].Pos, "%s may stand only in the first argument of count or sum", t.Symbol()).
				WithHint("elsewhere, write a variable")
		case t.Is(term.Count) && summands(t.Args()[0]) > 0:
			return diag.Errorf(tokens[i].Pos, "count takes no _#").WithHint("write _ to count, or use sum")
		case t.Is(term.Sum) && summands(t.Args()[0]) != 1:
			return diag.Errorf(tokens[i].Pos, "the first argument of sum needs exactly one _#").
				WithHint("_# marks the number to add up, as in sum(job(_, _#), JOBS)")
		case t.Is(term.Count) || t.Is(term.Sum):
			terms = append(terms, t.Args()[1])
		default:
			terms = append(terms, t.Args()...)
		}
	}
	return nil
}

func summands(template *term.Term) (count int) {
	template.Any(func(t *term.Term) bool {
		if t.Is(term.Summand) {
			count++
		}
		return false
	})
	return count
}
