package mixfix

import (
	"slices"

	"reprove/rewrite/term"
)

// Defaults returns Maude's precedence and gathering for an operator with these declarations.
// A prec that the user gave is kept; -1 stands for none.
func Defaults(name string, decls []term.Decl, assoc bool, prec int) (int, string) {
	arity := len(decls[0].Args)
	pieces := (&term.Symbol{Name: name, Domain: make([]*term.Kind, arity)}).Mixfix()
	if pieces == nil {
		return 0, ""
	}
	last := len(pieces) - 1
	leftBare, rightBare := pieces[0] == "_", pieces[last] == "_"
	switch {
	case prec >= 0:
	case !leftBare && !rightBare:
		prec = 0
	case arity == 1:
		prec = 15
	default:
		prec = 41
	}
	var gather []byte
	for i, piece := range pieces {
		switch {
		case piece != "_":
		case i == 0 || i == last || pieces[i-1] == "_" || pieces[i+1] == "_":
			gather = append(gather, 'E')
		default:
			gather = append(gather, '&')
		}
	}
	kind := decls[0].Result.Kind
	if leftBare && rightBare && prec > 0 && decls[0].Args[0].Kind == kind && decls[0].Args[arity-1].Kind == kind {
		switch left, right := nests(decls, 0), nests(decls, arity-1); {
		case assoc || right && !left:
			gather[0] = 'e'
		case left && !right:
			gather[arity-1] = 'e'
		}
	}
	return prec, string(gather)
}

// nests reports whether an operator's result can be its own argument i and keep a sort.
func nests(decls []term.Decl, i int) bool {
	return slices.ContainsFunc(decls, func(outer term.Decl) bool {
		return slices.ContainsFunc(decls, func(inner term.Decl) bool { return inner.Result.Leq(outer.Args[i]) })
	})
}
