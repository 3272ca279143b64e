package script

import (
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// addDefinitions reads the named formulas in order. Each may use those before it, so none is recursive.
func (e *elaborator) addDefinitions() {
	e.each(e.parts, func(scope *Scope, st *statement) error {
		if st.Define == nil || e.faults.Err() != nil {
			return nil // after an error, each use of that name would be one more
		}
		d, err := scope.define(st)
		if err != nil {
			return e.explainEarlyUse(diag.From(err)[0], st)
		}
		e.Definitions = append(e.Definitions, d)
		e.grammar.Define(d.Name, d.Params)
		return nil
	})
}

// explainEarlyUse returns err, unless it is at the name of a definition that has not been read yet.
func (e *elaborator) explainEarlyUse(err *diag.Error, st *statement) error {
	i := slices.IndexFunc(st.body, func(t token.Token) bool { return t.Pos == err.Pos })
	defines := func(other *statement) bool {
		return other.Define != nil && other.Define.Name.Text == st.body[i].Text && !other.pos().Before(st.pos())
	}
	if i < 0 || !e.partAt(st.pos()).src.has(defines) {
		return err
	}
	return diag.Errorf(err.Pos, "%s is used before its definition is complete", st.body[i].Text).
		WithHint("a definition may use only earlier ones; for recursion, declare an op with equations")
}

func (s *Scope) definition(name string) *model.Definition {
	for _, d := range s.block.Definitions {
		if d.Name == name {
			return d
		}
	}
	return nil
}

func (s *Scope) define(st *statement) (*model.Definition, error) {
	name := st.Define.Name
	d := &model.Definition{Name: name.Text, Pos: name.Pos}
	if err := s.readParams(d, st.Define.Params); err != nil {
		return nil, err
	}
	if err := s.checkNameIsFree(d); err != nil {
		return nil, err
	}
	p, err := s.parse(st.body, mixfix.Form{mixfix.Cond})
	if err != nil {
		return nil, withForm(err, "define")
	}
	s.completePatterns(p, 0)
	b := s.newBinder(st.body, p)
	b.know(d.Params...)
	b.depth = 1 // what its := binds is its own
	d.Body = b.condition(p.Cond())
	if b.err != nil {
		return nil, b.err
	}
	if len(b.free) > len(d.Params) {
		v := b.free[len(d.Params)].Var
		return nil, diag.Errorf(placeOf(v, st.body), "%s is no parameter of %s", v.Name(), d.Name).
			WithHint("add it to the parameters, or bind it with forall or exists")
	}
	return d, s.checkPatterns(st.body, d.Body)
}

func (s *Scope) readParams(d *model.Definition, written *parameters) error {
	if written == nil {
		return nil
	}
	for _, tokens := range splitList(written.Tokens, func([]token.Token) bool { return true }) {
		p, err := s.parse(tokens, mixfix.Form{mixfix.Of(nil)})
		switch {
		case err != nil:
			return withForm(err, "define")
		case !p.Terms[0].IsVar():
			return withForm(diag.Errorf(tokens[0].Pos, "a parameter is a variable, unlike %s", s.text(p.Terms[0])),
				"define")
		case term.Index(d.Params, p.Terms[0]) >= 0:
			return diag.Errorf(tokens[0].Pos, "%s has the parameter %s twice", d.Name, p.Terms[0].Name())
		}
		d.Params = append(d.Params, p.Terms[0])
	}
	return nil
}

func (s *Scope) checkNameIsFree(d *model.Definition) error {
	if first := s.definition(d.Name); first != nil {
		return diag.Errorf(d.Pos, "%s is already defined at %s", d.Name, near(first.Pos, d.Pos))
	}
	truth := s.block.Module.Special(term.True)
	clashes := func(f *term.Symbol) bool {
		return truth != nil && f.Range == truth.Range && f.Arity() == len(d.Params)
	}
	if slices.ContainsFunc(s.block.Module.Named(d.Name), clashes) || s.vars[d.Name] != nil && d.Params == nil {
		return diag.Errorf(d.Pos, "the name %s is taken by an operator or a variable", d.Name).
			WithHint("give the formula another name")
	}
	return nil
}
