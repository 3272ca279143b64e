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

func takesTemplate(f *term.Symbol) bool {
	return f != nil && (f.Special == term.Has || f.Special == term.Count || f.Special == term.Sum)
}

// declareCounting adds count, sum and has for each kind of collection, and the wildcards of their
// templates. Where the module has taken one of the names, ours is count-of, sum-of or has-of.
func declareCounting(sig *term.Signature) {
	var kinds []*term.Kind
	for _, f := range sig.Symbols {
		if isCollection(f) && !slices.Contains(kinds, f.Range) {
			kinds = append(kinds, f.Range)
		}
	}
	if kinds == nil {
		return
	}
	var nat *term.Sort
	if successor := sig.Special(term.Successor); successor != nil && sig.Special(term.Zero) != nil {
		nat = successor.Decls[0].Args[0]
		for _, kind := range kinds {
			declareTally(sig, "count", term.Count, kind, nat)
			declareTally(sig, "sum", term.Sum, kind, nat)
		}
	}
	for _, kind := range sig.Kinds {
		sig.Declare("_", term.Decl{Result: kind.Top()}, term.Attributes{Special: term.Wildcard})
	}
	if nat != nil {
		sig.Declare("_#", term.Decl{Result: nat}, term.Attributes{Special: term.Summand})
	}
	if truth := sig.Special(term.True); truth != nil {
		names := []string{"has"}
		if len(sig.Named("has")) > 0 {
			names = []string{"has-of", "has"}
		}
		for _, name := range names {
			for _, kind := range kinds {
				declareTally(sig, name, term.Has, kind, truth.Decls[0].Result)
			}
		}
	}
}

// declareTally declares a function of a template and a collection, under a name that is free on that kind.
func declareTally(sig *term.Signature, name string, special term.Special, kind *term.Kind, result *term.Sort) {
	for slices.ContainsFunc(sig.Named(name), func(g *term.Symbol) bool {
		return g.Special != special && g.Arity() == 2 && g.Domain[1] == kind
	}) {
		name += "-of"
	}
	if sig.Symbol(name, []*term.Kind{kind, kind}, result.Kind) == nil {
		sig.Declare(name, term.Decl{Args: []*term.Sort{kind.Top(), kind.Top()}, Result: result}, term.Attributes{Special: special})
	}
}

// checkTemplates makes sure that _ and _# stand only where has, count and sum give them a meaning.
func checkTemplates(tokens []token.Token, p mixfix.Parse) error {
	i := slices.IndexFunc(tokens, func(t token.Token) bool { return t.Text == "_" || t.Text == "_#" })
	if i < 0 {
		i = slices.IndexFunc(tokens, func(t token.Token) bool { return t.Text == "sum" || t.Text == "sum-of" })
	}
	if i < 0 {
		return nil
	}
	for terms := slices.Concat(p.Conds...).AppendTerms(slices.Clone(p.Terms)); len(terms) > 0; terms = terms[1:] {
		switch t := terms[0]; {
		case t.Is(term.Wildcard) || t.Is(term.Summand):
			return diag.Errorf(tokens[i].Pos, "%s may stand only in the first argument of has, count or sum", t.Symbol()).
				WithHint("elsewhere, write a variable")
		case (t.Is(term.Count) || t.Is(term.Has)) && summands(t.Args()[0]) > 0:
			return diag.Errorf(tokens[i].Pos, "%s takes no _#", t.Symbol()).WithHint("write _ for anything, or use sum")
		case t.Is(term.Sum) && summands(t.Args()[0]) != 1:
			return diag.Errorf(tokens[i].Pos, "the first argument of sum needs exactly one _#").
				WithHint("_# marks the number to add up, as in sum(job(_, _#), JOBS)")
		case takesTemplate(t.Symbol()):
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
