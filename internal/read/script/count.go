package script

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// isCollection reports whether f joins multisets or lists.
func isCollection(f *term.Symbol) bool { return f.Assoc && f.Special == "" }

// declareCounting adds count, sum and has for each kind of collection, and the wildcards of their
// templates. Where the module has taken one of the names, ours is count-of, sum-of or has-of.
// With paths, it also adds reaches.
func declareCounting(sig *term.Signature, paths bool) {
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
			declareTally(sig, "sum", term.Sum, kind, totalSort(sig, kind, nat))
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
		for i := 0; paths && i < len(kinds); i++ {
			declareReaches(sig, kinds[i], truth.Decls[0].Result)
		}
	}
}

// integerSort returns Int, which is the least sort of both 0 and -1.
func integerSort(nat, negative *term.Sort) *term.Sort {
	for _, sort := range slices.Backward(nat.Kind.Sorts) {
		if nat.Leq(sort) && negative.Leq(sort) {
			return sort
		}
	}
	return nat
}

// totalSort returns the sort of a sum over a kind of collection: Int if its elements can hold a negative number.
func totalSort(sig *term.Signature, kind *term.Kind, nat *term.Sort) *term.Sort {
	negative := sig.Int(-1)
	if negative == nil {
		return nat
	}
	for _, f := range operatorsWithin(sig, kind) {
		for _, d := range f.Decls {
			if slices.ContainsFunc(d.Args, negative.Sort().Leq) {
				return integerSort(nat, negative.Sort())
			}
		}
	}
	return nat
}

// operatorsWithin returns those that a term of a kind can hold, but for the built-in ones.
func operatorsWithin(sig *term.Signature, kind *term.Kind) (ops []*term.Symbol) {
	for kinds, i := []*term.Kind{kind}, 0; i < len(kinds); i++ {
		for _, f := range sig.Symbols {
			if f.Range != kinds[i] || f.Special != "" {
				continue
			}
			ops = append(ops, f)
			for _, part := range f.Domain {
				if !slices.Contains(kinds, part) {
					kinds = append(kinds, part)
				}
			}
		}
	}
	return ops
}

// declareTally declares a function of a template and a collection, under a name that is free on that kind.
func declareTally(sig *term.Signature, name string, special term.Special, kind *term.Kind, result *term.Sort) {
	for slices.ContainsFunc(sig.Named(name), func(g *term.Symbol) bool {
		return g.Special != special && g.Arity() == 2 && g.Domain[1] == kind
	}) {
		name += "-of"
	}
	if sig.Symbol(name, []*term.Kind{kind, kind}, result.Kind) == nil {
		sig.Declare(name, term.Decl{Args: []*term.Sort{kind.Top(), kind.Top()}, Result: result},
			term.Attributes{Special: special})
	}
}

// checkTemplates makes sure that _ and _# stand only where has, count and sum give them a meaning.
func checkTemplates(tokens []token.Token, p mixfix.Parse) error {
	i := slices.IndexFunc(tokens, func(t token.Token) bool { return slices.Contains([]string{"_", "_#", "_from", "_to"}, t.Text) })
	if i < 0 {
		i = slices.IndexFunc(tokens, func(t token.Token) bool {
			return slices.Contains([]string{"sum", "reaches"}, strings.TrimSuffix(t.Text, "-of"))
		})
	}
	if i < 0 {
		return nil
	}
	for terms := slices.Concat(p.Conds...).AppendTerms(slices.Clone(p.Terms)); len(terms) > 0; terms = terms[1:] {
		switch t := terms[0]; {
		case t.Is(term.Wildcard) || t.Is(term.Summand):
			return diag.Errorf(tokens[i].Pos, "%s may stand only in the first argument of has, count, sum or reaches",
				t.Symbol()).
				WithHint("elsewhere, write a variable")
		case isLinkEnd(t) || t.Symbol().TakesTemplate() && !t.Is(term.Reaches) && t.Arg(0).Any(isLinkEnd):
			return diag.Errorf(tokens[i].Pos, "_from and _to may stand only in the first argument of reaches").
				WithHint("if the module has a reaches of its own, the one that follows links is reaches-of")
		case t.Is(term.Reaches) && !isLink(t.Arg(0), t.Arg(2).Kind()):
			return diag.Errorf(tokens[i].Pos, "the first argument of reaches needs one _from and one _to, in the kind of its last two").
				WithHint("they mark the ends of a link, as in reaches(node(_from, _to, _), NET, I, J)")
		case t.Symbol().TakesTemplate() && !t.Is(term.Sum) && marks(t.Arg(0), term.Summand) > 0:
			return diag.Errorf(tokens[i].Pos, "%s takes no _#", t.Symbol()).
				WithHint("write _ for anything, or use sum")
		case t.Is(term.Sum) && marks(t.Arg(0), term.Summand) != 1:
			return diag.Errorf(tokens[i].Pos, "the first argument of sum needs exactly one _#").
				WithHint("_# marks the number to add up, as in sum(job(_, _#), JOBS)")
		case t.Is(term.Sum) && doubtfulPlace(t.Args()[0], t.Sort()) != nil:
			return diag.Errorf(tokens[i].Pos, "_# stands where any %s may be, and sum would skip what is no integer",
				doubtfulPlace(t.Args()[0], t.Sort())).
				WithHint("define this total by equations, which say what the other values add")
		case t.Symbol().TakesTemplate():
			terms = append(terms, t.Args()[1:]...)
		default:
			terms = append(terms, t.Args()...)
		}
	}
	return nil
}

// doubtfulPlace returns the sort of the argument at which a template has its _#, if that holds more than these
// numbers.
func doubtfulPlace(template *term.Term, numbers *term.Sort) (place *term.Sort) {
	template.Any(func(t *term.Term) bool {
		i := slices.IndexFunc(t.Args(), func(arg *term.Term) bool { return arg.Is(term.Summand) })
		if i < 0 || t.Symbol().Assoc || t.Symbol().Special != "" {
			return false
		}
		for _, d := range t.Symbol().Decls {
			if !d.Args[i].Leq(numbers) {
				place = d.Args[i]
			}
		}
		return place != nil
	})
	return place
}

func marks(template *term.Term, mark term.Special) (count int) {
	template.Any(func(t *term.Term) bool {
		if t.Is(mark) {
			count++
		}
		return false
	})
	return count
}
