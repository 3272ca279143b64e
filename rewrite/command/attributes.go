package command

import (
	"fmt"
	"strings"

	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// attributes are those of an operator: for each keyword that is present, the text after it.
type attributes map[string]string

// String returns the attributes in brackets and in Maude's order, or nothing if there is none.
func (a attributes) String() string {
	var words []string
	for keyword := range strings.SplitSeq("poly,assoc,comm,iter,msg,obj,config,id:,left id:,right id:,"+
		"idem,strat,memo,frozen,ctor,prec,gather,format,metadata,ditto", ",") {
		if argument, ok := a[keyword]; ok {
			words = append(words, strings.TrimSpace(keyword+" "+argument))
		}
	}
	return joined(" [", words, " ", "]")
}

func (a attributes) setFlags(flags map[string]bool) {
	for keyword, on := range flags {
		if on {
			a[keyword] = ""
		}
	}
}

func setList[T any](a attributes, keyword string, items []T) {
	if list := fmt.Sprint(items); len(items) > 0 {
		a[keyword] = "(" + list[1:len(list)-1] + ")"
	}
}

// places returns the numbers, from 1, of those of n arguments that pass a test.
func places(n int, test func(i int) bool) (numbers []int) {
	for i := range n {
		if test(i) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func symbolAttributes(f *term.Symbol, decl term.Decl, p term.Printer) attributes {
	a := attributes{}
	a.setFlags(map[string]bool{
		"assoc": f.Assoc, "comm": f.Comm, "iter": f.Iter, "msg": f.Message, "obj": f.Object, "config": f.Config,
		"idem": f.Idem, "memo": f.Memo, "ctor": decl.Ctor,
	})
	switch {
	case f.Identity == nil:
	case !f.RightID:
		a["left id:"] = p.Term(f.Identity)
	case !f.LeftID:
		a["right id:"] = p.Term(f.Identity)
	default:
		a["id:"] = p.Term(f.Identity)
	}
	if f.Gather != "" {
		a["prec"] = fmt.Sprint(f.Prec)
	}
	setList(a, "gather", strings.Split(f.Gather, ""))
	setList(a, "strat", f.Strat)
	setList(a, "frozen", places(f.Arity(), f.IsFrozen))
	setList(a, "format", f.Format)
	return a
}

func writtenAttributes(op *syntax.Op) attributes {
	a, w := attributes{}, op.Attributes
	a.setFlags(map[string]bool{
		"assoc": w.Assoc, "comm": w.Comm, "iter": w.Iter, "msg": w.Message, "obj": w.Object, "config": w.Config,
		"idem": w.Idem, "memo": w.Memo, "ctor": w.Ctor, "ditto": w.Ditto,
	})
	for keyword, identity := range map[string]*syntax.Identity{"id:": w.ID, "left id:": w.LeftID, "right id:": w.RightID} {
		if identity != nil {
			a[keyword] = token.Join(identity.Tokens)
		}
	}
	if w.Prec != nil {
		a["prec"] = fmt.Sprint(*w.Prec)
	}
	if w.Metadata != "" {
		a["metadata"] = term.Quote(string(w.Metadata))
	}
	setList(a, "gather", w.Gather)
	setList(a, "strat", w.Strat)
	setList(a, "frozen", places(len(op.Rank.Args), func(int) bool { return w.Frozen }))
	setList(a, "frozen", w.FrozenAt)
	setList(a, "format", texts(w.Format))
	setList(a, "poly", w.Poly)
	return a
}
