package script

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/module"
	"reprove/rewrite/term"
)

// A translator restates things over a module that includes their own. Sorts and operators go by name.
type translator struct {
	to   *term.Module
	into func(*term.Term) *term.Term
	lost *term.Term // a term that the module has no operator for
}

func newTranslator(to *term.Module) *translator {
	return &translator{to: to, into: module.Into(to.Signature)}
}

func (tr *translator) sort(s *term.Sort) *term.Sort {
	if s == nil {
		return nil
	}
	if v := tr.into(term.Var("", s)); v != nil {
		return v.Sort()
	}
	return nil
}

// symbol returns the operator that f is, or nil.
func (tr *translator) symbol(f *term.Symbol) *term.Symbol {
	kinds := append(slices.Clone(f.Domain), f.Range)
	for i, kind := range kinds {
		top := tr.sort(kind.Top())
		if top == nil {
			return nil
		}
		kinds[i] = top.Kind
	}
	return tr.to.Symbol(f.Name, kinds[:f.Arity()], kinds[f.Arity()])
}

// vars leaves out the variables whose sorts the module lacks.
func (tr *translator) vars(vars map[string]*term.Term) map[string]*term.Term {
	image := make(map[string]*term.Term, len(vars))
	for name, v := range vars {
		v = tr.into(v)
		if v != nil {
			image[name] = v
		}
	}
	return image
}

func (tr *translator) term(t *term.Term) *term.Term {
	if t == nil {
		return nil
	}
	image := tr.into(t)
	if image == nil {
		tr.lost = t
		return t
	}
	return image
}

func (tr *translator) condition(c term.Condition) term.Condition {
	if c == nil {
		return nil
	}
	image := c.Map(tr.term)
	for i := range image {
		tr.restateSorts(&image[i])
	}
	return image
}

func (tr *translator) restateSorts(f *term.Fragment) {
	f.Sort = tr.sort(f.Sort)
	for _, part := range f.Parts {
		for i := range part {
			tr.restateSorts(&part[i])
		}
	}
}

func mapTerms(terms []*term.Term, f func(*term.Term) *term.Term) (images []*term.Term) {
	for _, t := range terms {
		images = append(images, f(t))
	}
	return images
}

func (tr *translator) system(s *model.System) *model.System {
	image := &model.System{Module: tr.to, Reach: tr.sort(s.Reach), State: tr.sort(s.State)}
	for _, init := range s.Inits {
		image.Inits = append(image.Inits, model.Init{Term: tr.term(init.Term), Cond: tr.condition(init.Cond), Pos: init.Pos})
	}
	for _, rule := range s.Rules {
		restated := *rule
		restated.Left, restated.Right, restated.Cond = tr.term(rule.Left), tr.term(rule.Right), tr.condition(rule.Cond)
		restated.Weight = tr.term(rule.Weight)
		image.Rules = append(image.Rules, &restated)
	}
	return image
}

func (tr *translator) claim(c *model.Claim) *model.Claim {
	image := *c
	image.Pattern, image.Image = tr.term(c.Pattern), tr.term(c.Image)
	image.Goal, image.For = tr.term(c.Goal), mapTerms(c.For, tr.term)
	image.Given, image.Then = tr.condition(c.Given), tr.condition(c.Then)
	if c.Target != nil {
		image.Target = tr.system(c.Target)
	}
	return &image
}
