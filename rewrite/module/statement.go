package module

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/object"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// A reader parses terms over some units. Its signature has no identities, which are terms themselves.
type reader struct {
	sig     *term.Signature
	grammar *mixfix.Grammar
	vars    map[string]*term.Term
}

// newReader leaves out the sorts and operators that words cannot spell.
func (db *Database) newReader(units []*unit, vars map[string]typ, words vocabulary) (*reader, diag.List) {
	b, failure := declareAll(units, words)
	if failure != nil {
		return nil, failure
	}
	return &reader{b.sig, mixfix.New(b.sig).Under(db.ctx), variables(vars, b.sig)}, nil
}

func variables(types map[string]typ, sig *term.Signature) map[string]*term.Term {
	vars := make(map[string]*term.Term, len(types))
	for name, t := range types {
		if s := t.in(sig); s != nil {
			vars[name] = term.Var(name, s)
		}
	}
	return vars
}

// parseTerms parses the unit's identities and statements.
func (e *elaborator) parseTerms(units []*unit, decls []syntax.Decl) diag.List {
	words := vocabulary{}
	for _, id := range e.identities {
		words.addTokens(id.tokens)
		words.addTypes(id.of.types...)
	}
	for _, d := range decls {
		if d.Statement != nil {
			words.addTokens(d.Tokens)
			words.addTokens(weightTokens(string(d.Statement.Metadata)))
		}
	}
	for _, s := range slices.Concat(e.kinds...) {
		words.add(s.Text)
	}
	if len(words) == 0 && e.identities == nil {
		return nil
	}
	words.addTypes(slices.Collect(maps.Values(e.unit.vars))...)
	if e.cafe {
		for _, p := range e.parameters {
			words.add(p.name) // Elt may stand for Elt.X
		}
	}
	// Hints about a fault should draw on all operators, so a fault calls for a second reading.
	earlier := slices.Clip(e.unit.faults)
	readings := []vocabulary{words, nil}
	if e.objectOriented {
		readings = readings[1:] // completion needs classes and attributes that no term spells
	}
	for _, words := range readings {
		r, failure := e.db.newReader(units, e.unit.vars, words)
		if failure != nil {
			return failure
		}
		e.unit.faults, e.unit.statements, e.unit.labels = earlier, nil, nil
		e.read(r, decls)
		if len(e.unit.faults) == len(earlier) {
			break
		}
	}
	return nil
}

func (e *elaborator) read(r *reader, decls []syntax.Decl) {
	for _, sorts := range e.kinds {
		for _, s := range sorts {
			if r.sig.Sort(s.Text).Kind != r.sig.Sort(sorts[0].Text).Kind {
				e.fault(diag.Errorf(s.Pos, "%s and %s are of different kinds", sorts[0].Text, s.Text))
			}
		}
	}
	for _, id := range e.identities {
		e.readIdentity(r, id)
	}
	parses := make([]parse, len(decls))
	inShares(len(decls), func(from, to int) {
		grammar := r.grammar
		if from > 0 {
			grammar = mixfix.New(r.sig).Under(e.db.ctx)
		}
		for i := from; i < to; i++ {
			if s := decls[i].Statement; s != nil {
				parses[i].statement, parses[i].err = grammar.Statement(s.Body, r.vars, s.Separator, s.Conditional)
			}
		}
	})
	for i, d := range decls {
		if d.Statement != nil {
			e.addStatement(r, d, parses[i])
		}
	}
}

// A parse is what a grammar has made of a statement.
type parse struct {
	statement *term.Statement
	err       error
}

func (e *elaborator) readIdentity(r *reader, id identity) {
	if id.of.arity() != 2 {
		e.fault(diag.Errorf(id.of.pos, "%s needs two arguments to have an identity", id.of.name))
		return
	}
	place := id.of.types[1]
	if id.of.left {
		place = id.of.types[0]
	}
	var kind *term.Kind
	if s := place.in(r.sig); s != nil {
		kind = s.Kind
	}
	t, err := r.grammar.Term(id.tokens, nil, kind)
	e.unit.faults = append(e.unit.faults, diag.From(err)...)
	if !usable(err) {
		return
	}
	if !t.IsGround() {
		e.fault(diag.Errorf(id.tokens[0].Pos, "the identity of %s has a variable", id.of.name))
		return
	}
	id.of.identity = t
}

// usable reports whether a parse came with this error: of two, Maude takes the first.
func usable(err error) bool {
	_, ambiguous := errors.AsType[*mixfix.Ambiguity](err)
	return err == nil || ambiguous
}

func (e *elaborator) addStatement(r *reader, d syntax.Decl, p parse) {
	written := d.Statement
	if written.Separator == "=>" && !e.unit.system {
		e.fault(diag.Errorf(d.Pos(), "%s is functional, so it cannot have rules", e.unit.name).WithHint("use mod and endm"))
		return
	}
	s, err := p.statement, p.err
	if !usable(err) {
		fault := diag.From(err)[0]
		if !e.cafe {
			fault = cmp.Or(syntax.RunsOn(d.Tokens), fault)
		}
		e.fault(fault)
		return
	}
	e.unit.faults = append(e.unit.faults, diag.From(err)...)
	s.Label, s.Metadata, s.Nonexec = written.Label, string(written.Metadata), written.Nonexec
	s.Pos, s.Origin, s.Predefined, s.Axiom = d.Pos(), e.unit.name, e.unit.predefined, e.unit.theory
	if s.Owise = written.Owise && written.Separator == "="; s.Owise != written.Owise {
		e.fault(diag.Errorf(d.Pos(), "only an equation can be owise"))
	}
	if e.objectOriented && !written.Dnt {
		object.Complete(s, e.dialect)
	}
	if e.cafe {
		// An equation that cannot be run is still an axiom.
		s.Behavioural, s.Nonexec = written.Behavioural, s.Nonexec || CheckBindings(s) != nil
	}
	if err := CheckBindings(s); err != nil {
		e.fault(err)
		return
	}
	e.unit.statements = append(e.unit.statements, statement{s, written.Separator == "=>", r.weight(s)})
	e.unit.labels = append(e.unit.labels, s.Label)
}

// CheckBindings returns an error if s is executable, yet uses a variable that neither its
// left side nor an earlier part of its condition binds.
func CheckBindings(s *term.Statement) *diag.Error {
	if s.Nonexec {
		return nil
	}
	if v := FirstUnbound(s.Left, s.Cond, s.Right); v != nil {
		return diag.Errorf(s.Pos, "variable %s is used before it is bound", v.Name()).
			WithHint("bind it on the left side or with :=, or mark the statement [nonexec] to let it take any value")
	}
	return nil
}

// FirstUnbound returns the first variable that cond, or then right, uses before left or a pattern
// in cond has bound it. It returns nil if there is none. Right may be nil.
func FirstUnbound(left *term.Term, cond term.Condition, right *term.Term) *term.Term {
	bound := left.AppendVars(make([]*term.Term, 0, 16))
	for i := range len(cond) + 1 {
		fragment := term.Fragment{Right: right}
		if i < len(cond) {
			fragment = cond[i]
		}
		used := []*term.Term{fragment.Left, fragment.Right}
		var pattern *term.Term
		switch fragment.Form {
		case term.Matches:
			used, pattern = used[1:], fragment.Left
		case term.Rewrites:
			used, pattern = used[:1], fragment.Right
		case term.Equals, term.HasSort:
		}
		for _, t := range used {
			if t == nil {
				continue
			}
			if all := t.AppendVars(bound); len(all) > len(bound) {
				return all[len(bound)]
			}
		}
		if pattern != nil {
			bound = pattern.AppendVars(bound)
		}
	}
	return nil
}
