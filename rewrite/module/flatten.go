package module

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// flatten returns the module of root with all that it imports, and their faults.
// The module is nil if its sorts have no order.
func flatten(root *unit, extra func(*term.Signature)) (*term.Module, diag.List) {
	return flattenSome(root, extra, func(*unit) bool { return true })
}

// flattenSome has the statements of just the wanted units.
func flattenSome(root *unit, extra func(*term.Signature), wanted func(*unit) bool) (*term.Module, diag.List) {
	units := closure(root)
	var faults diag.List
	reported := map[*source]bool{}
	for _, u := range units {
		if !reported[u.source] {
			reported[u.source] = true
			faults = append(faults, u.faults...)
		}
	}
	b, failure := declareAll(units, nil)
	if failure != nil {
		return nil, append(faults, failure...)
	}
	for i := range b.decls {
		b.setIdentity(b.sig.Symbols[i])
	}
	for i := range b.decls {
		b.check(b.sig.Symbols[i], units)
	}
	faults = append(faults, b.faults...)
	if extra != nil {
		extra(b.sig)
	}
	m := &term.Module{Name: root.name, Pos: root.pos, Signature: b.sig, Vars: variables(root.vars, b.sig)}
	m.Loose = root.cafe
	// As in Maude, a module's own statements are tried before those that it imports.
	for _, u := range slices.Concat(units[len(units)-1:], units[:len(units)-1]) {
		earlier := len(m.Equations)
		if wanted(u) {
			faults = append(faults, addStatements(m, u)...)
		}
		if u == root.extended && !m.Loose {
			m.Equations = slices.Concat(m.Equations[earlier:], m.Equations[:earlier])
		}
	}
	if m.Loose {
		m.Equations = append(m.Equations, b.idempotenceLaws()...)
	}
	return m, faults
}

func (b *builder) setIdentity(f *term.Symbol) {
	first := b.decls[f.Index][0]
	if f.Arity() != 2 || axiomProblem(first.op, append(slices.Clip(f.Decls[0].Args), f.Decls[0].Result)) != "" {
		return
	}
	place := 1
	if first.left {
		place = 0
	}
	if id := b.identity(first); id != nil && id.Kind() == f.Domain[place] {
		f.SetIdentity(id, first.left || f.Comm, first.right || f.Comm)
	} else if first.identity != nil && !f.Poly {
		b.fault(diag.Errorf(first.pos, "the identity of %s has no meaning after its renamings and views", f.Name))
	}
}

func (b *builder) identity(d declared) *term.Term {
	if d.identity == nil {
		return nil
	}
	return newTranslator(d.unit.steps, b.sig).term(d.identity)
}

func addStatements(m *term.Module, u *unit) (faults diag.List) {
	images := make([]*term.Statement, len(u.statements))
	inShares(len(images), func(from, to int) {
		tr := newTranslator(u.steps, m.Signature)
		for i := from; i < to; i++ {
			images[i] = tr.statement(u.statements[i].Statement)
			if weight := u.statements[i].weight; weight != nil && images[i] != nil {
				weight.carry(tr, images[i])
			}
		}
	})
	for i, written := range u.statements {
		s := images[i]
		if s == nil {
			faults = append(faults, diag.Errorf(written.Pos, "this statement has no meaning in %s, after its renamings and views", m.Name))
			continue
		}
		s.Label = u.labels[i]
		// An identity or a view may have taken a variable from the left side.
		if err := CheckBindings(s); err != nil {
			faults = append(faults, err)
			continue
		}
		switch {
		case written.isRule:
			m.Rules = append(m.Rules, s)
		case s.Right != nil:
			m.Equations = append(m.Equations, s)
		default:
			m.Memberships = append(m.Memberships, s)
		}
	}
	return faults
}
