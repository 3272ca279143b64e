package replay

import (
	"errors"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A Term is a variable, a literal, or an operator with its arguments.
// Operators and sorts are named by their places in the signature, which a certificate's hash fixes.
type Term struct {
	Var     string  `json:"var,omitempty"`
	Sort    *Sort   `json:"sort,omitempty"`
	Literal string  `json:"literal,omitempty"`
	Op      int     `json:"op,omitempty"`
	Normal  bool    `json:"normal,omitempty"` // it stands for the normal form of the constructor term
	Args    []*Term `json:"args,omitempty"`
}

// A Sort is the place of a kind, and of a sort in it.
type Sort [2]int

// A Formula mirrors logic.Formula.
type Formula struct {
	Form    logic.Form `json:"form,omitempty"`
	Negated bool       `json:"not,omitempty"`
	Left    *Term      `json:"left,omitempty"`
	Right   *Term      `json:"right,omitempty"`
	Sort    *Sort      `json:"sort,omitempty"`
	Vars    []*Term    `json:"vars,omitempty"`
	Body    []*Formula `json:"body,omitempty"`
}

func writeSort(sort *term.Sort) *Sort {
	if sort == nil {
		return nil
	}
	return &Sort{sort.Kind.Index, sort.Index}
}

func (r *recorder) term(t *term.Term) *Term {
	if t != nil {
		r.terms = append(r.terms, t)
	}
	return r.subterm(t)
}

func (r *recorder) subterm(t *term.Term) *Term {
	switch {
	case t == nil:
		return nil
	case t.IsVar():
		return &Term{Var: t.Name(), Sort: writeSort(t.Sort())}
	case t.IsLiteral():
		return &Term{Literal: t.String()}
	}
	if inner := r.theory.Normalised(t); inner != nil {
		return &Term{Normal: true, Args: []*Term{r.subterm(inner)}}
	}
	written := &Term{Op: t.Symbol().Index}
	for _, arg := range t.Args() {
		written.Args = append(written.Args, r.subterm(arg))
	}
	return written
}

func (r *recorder) formula(f *logic.Formula) *Formula {
	if f == nil {
		return nil
	}
	written := &Formula{Form: f.Form, Negated: f.Negated, Left: r.term(f.Left), Right: r.term(f.Right), Sort: writeSort(f.Sort)}
	for _, v := range f.Vars {
		written.Vars = append(written.Vars, r.term(v))
	}
	for _, conjunct := range f.Body {
		written.Body = append(written.Body, r.formula(conjunct))
	}
	return written
}

var errMalformed = errors.New("the proof names an operator or a sort that the module lacks")

// at returns an item of a list. Past its ends, it spoils the check and returns the first.
func at[T any](c *checker, items []T, i int) T {
	if i < 0 || i >= len(items) {
		c.fail(errMalformed)
		return items[0]
	}
	return items[i]
}

func (c *checker) sort(sort *Sort) *term.Sort {
	if sort == nil {
		return nil
	}
	return at(c, at(c, c.module.Kinds, sort[0]).Sorts, sort[1])
}

// term returns nil for a term that is absent, or so malformed that the check has failed.
func (c *checker) term(t *Term) *term.Term {
	switch {
	case t == nil || c.err != nil:
		return nil
	case t.Sort != nil && t.Var != "":
		return term.Var(t.Var, c.sort(t.Sort))
	case t.Literal == "0" && c.module.Special(term.Zero) != nil:
		return c.module.Int(0)
	case t.Literal != "":
		return c.present(c.module.Literal(t.Literal))
	}
	args := make([]*term.Term, len(t.Args))
	for i, arg := range t.Args {
		if args[i] = c.present(c.term(arg)); args[i] == nil {
			return nil
		}
	}
	if t.Normal && len(args) == 1 {
		return c.theory.NormalForm(args[0])
	}
	f := at(c, c.module.Symbols, t.Op)
	if len(args) != f.Arity() && (!f.Assoc || len(args) < 2) || isLiteralHead(f) {
		return c.present(nil)
	}
	for i, arg := range args {
		if arg.Kind() != f.Domain[min(i, f.Arity()-1)] {
			return c.present(nil)
		}
	}
	return term.App(f, args...)
}

func isLiteralHead(f *term.Symbol) bool {
	return f.Special == term.Floats || f.Special == term.Strings || f.Special == term.Qids
}

func (c *checker) present(t *term.Term) *term.Term {
	if t == nil {
		c.fail(errMalformed)
	}
	return t
}

func (c *checker) formula(f *Formula) *logic.Formula {
	if f == nil {
		return nil
	}
	read := &logic.Formula{Form: f.Form, Negated: f.Negated, Left: c.term(f.Left), Right: c.term(f.Right), Sort: c.sort(f.Sort)}
	for _, v := range f.Vars {
		read.Vars = append(read.Vars, c.present(c.term(v)))
	}
	for _, conjunct := range f.Body {
		if conjunct == nil {
			c.fail(errMalformed)
		}
		read.Body = append(read.Body, c.formula(conjunct))
	}
	return read
}
