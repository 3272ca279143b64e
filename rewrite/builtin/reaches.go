package builtin

import "reprove/rewrite/term"

// reaches follows the elements that fit a template, from their sources to their targets.
func reaches(f *term.Symbol, args []*term.Term) *term.Term {
	template, start, goal := args[0], args[2], args[3]
	var links [][2]*term.Term
	for _, element := range Elements(args[1]) {
		eachFit(template, element, func(fit term.Subst) bool {
			if source, target := marked(fit, term.Source), marked(fit, term.Target); source != nil && target != nil {
				links = append(links, [2]*term.Term{source, target})
			}
			return true
		})
	}
	reached := []*term.Term{start}
	for i := 0; i < len(reached); i++ {
		for _, link := range links {
			if term.Equal(link[0], reached[i]) && term.Index(reached, link[1]) < 0 {
				reached = append(reached, link[1])
			}
		}
	}
	return f.Signature.Bool(term.Index(reached, goal) >= 0)
}
