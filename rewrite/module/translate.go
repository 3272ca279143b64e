package module

import (
	"math/big"
	"slices"

	"reprove/rewrite/term"
)

// maxUnfolding limits the n of an f^n(t) that a view maps to something that is not iter.
const maxUnfolding = 100_000

// A translator takes the terms of a source through some morphisms, into a signature.
// Its methods return nil for what the signature lacks.
type translator struct {
	steps   []*morphism
	to      *term.Signature
	bound   map[string]*term.Term // the arguments, inside the term that a view maps an operator to
	symbols map[*term.Symbol]symbolImage
	vars    map[*term.Term]*term.Term
}

// A symbolImage is a symbol, or a view's term with the steps that remain for it.
type symbolImage struct {
	symbol *term.Symbol
	target *viewTarget
	steps  []*morphism
}

func newTranslator(steps []*morphism, to *term.Signature) *translator {
	return &translator{steps: steps, to: to, symbols: map[*term.Symbol]symbolImage{}, vars: map[*term.Term]*term.Term{}}
}

// Into returns a function, for one goroutine, that restates a term in a signature that has its sorts and
// operators under the same names, or returns nil.
func Into(sig *term.Signature) func(*term.Term) *term.Term { return newTranslator(nil, sig).term }

func (tr *translator) sort(s *term.Sort) *term.Sort {
	t := typeOf(s)
	t.sort = followSort(t.sort, tr.steps)
	return t.in(tr.to)
}

func (tr *translator) symbol(f *term.Symbol) symbolImage {
	image, known := tr.symbols[f]
	if !known {
		var ref opRef
		ref, image.target, image.steps = followOp(refOf(f), tr.steps)
		if f.Special == term.SortTest {
			ref.name = sortTestName(followSort(f.Tested.Name, tr.steps))
		}
		if image.target == nil {
			image.symbol = ref.in(tr.to)
		}
		tr.symbols[f] = image
	}
	return image
}

func (tr *translator) term(t *term.Term) *term.Term {
	switch {
	case t.IsVar() && tr.bound != nil:
		return tr.bound[t.Name()]
	case t.IsVar():
		return tr.variable(t)
	case t.IsLiteral():
		return tr.literal(t)
	case t.Symbol().IsIter():
		n, base := t.Power()
		return tr.power(tr.symbol(t.Symbol()), n, tr.term(base))
	}
	var buffer [8]*term.Term
	args := buffer[:0]
	for _, arg := range t.Args() {
		args = append(args, tr.term(arg))
	}
	return tr.apply(tr.symbol(t.Symbol()), args...)
}

// keptVars is how many variables a translator remembers. Those that a module declares come again and again.
const keptVars = 256

func (tr *translator) variable(v *term.Term) *term.Term {
	if image := tr.vars[v]; image != nil {
		return image
	}
	s := tr.sort(v.Sort())
	if s == nil {
		return nil
	}
	image := term.Var(v.Name(), s)
	if len(tr.vars) < keptVars {
		tr.vars[v] = image
	}
	return image
}

func (tr *translator) apply(f symbolImage, args ...*term.Term) *term.Term {
	switch {
	case slices.Contains(args, nil) || f.symbol == nil && f.target == nil:
		return nil
	case f.symbol != nil && (f.symbol.Assoc || len(args) == f.symbol.Arity()):
		return term.App(f.symbol, args...)
	case f.symbol != nil || len(args) > len(f.target.vars):
		// The arguments were flattened, but the image is not assoc.
		return tr.apply(f, args[0], tr.apply(f, args[1:]...))
	}
	inner := newTranslator(f.steps, tr.to)
	inner.bound = map[string]*term.Term{}
	for i, name := range f.target.vars {
		inner.bound[name] = args[i]
	}
	return inner.term(f.target.term)
}

func (tr *translator) power(f symbolImage, n *big.Int, base *term.Term) *term.Term {
	if base != nil && f.symbol != nil && f.symbol.IsIter() {
		return term.Iterate(f.symbol, n, base)
	}
	if n.Cmp(big.NewInt(maxUnfolding)) > 0 {
		return nil
	}
	for range n.Int64() {
		base = tr.apply(f, base)
	}
	return base
}

func (tr *translator) literal(t *term.Term) *term.Term {
	if n, ok := t.Int64(); ok {
		return tr.to.Int(n)
	}
	if q, ok := t.Rat(); ok {
		return tr.to.Rat(q)
	}
	if x, ok := t.Float(); ok {
		return tr.to.Float(x)
	}
	text, _ := t.Text()
	if t.Is(term.Qids) {
		return tr.to.Qid(text)
	}
	return tr.to.Text(text)
}

func (tr *translator) statement(s *term.Statement) *term.Statement {
	complete := true
	translate := func(t *term.Term) *term.Term {
		t = tr.term(t)
		complete = complete && t != nil
		return t
	}
	translateSort := func(s *term.Sort) *term.Sort {
		if s != nil {
			s = tr.sort(s)
			complete = complete && s != nil
		}
		return s
	}
	image := *s
	image.Left, image.Sort = translate(s.Left), translateSort(s.Sort)
	if s.Right != nil {
		image.Right = translate(s.Right)
	}
	if s.Cond != nil {
		image.Cond = s.Cond.Map(translate)
	}
	for i := range image.Cond {
		image.Cond[i].Sort = translateSort(image.Cond[i].Sort)
	}
	if !complete {
		return nil
	}
	return &image
}
