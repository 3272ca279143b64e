package development

import (
	"maps"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// blocks has one for each module in which scores name invariants, and for each other system that nothing imports.
func (r *reading) blocks() (blocks []*model.Block) {
	scored := r.scoredSystems()
	for _, s := range scored {
		blocks = append(blocks, r.block(s.Module, s.invariants(), s.origin()))
	}
	if r.faults.Err() != nil {
		return nil
	}
	for _, root := range r.greatest(func(m *syntax.Module) bool { return m.Parameters.List == nil }) {
		isPart := func(s *system) bool { return r.db.Parts(root)[s.Name] }
		if slices.ContainsFunc(scored, isPart) {
			continue
		}
		m := r.systemIn(root)
		if m == nil || slices.ContainsFunc(blocks, func(b *model.Block) bool { return r.db.Parts(b.Name)[m.Name] }) {
			continue
		}
		if found := definedInvariants(m); found != nil {
			blocks = append(blocks, r.block(m, found, definedOrigin))
		}
	}
	if len(scored) > 0 {
		r.excuseFaults()
	}
	return blocks
}

// excuseFaults makes warnings of the faults so far, which are in modules that no score is about.
func (r *reading) excuseFaults() {
	for i, fault := range r.faults {
		r.faults[i] = new(*fault)
		r.faults[i].Warning = true
	}
}

// get returns a module, or nil if it has a fault.
func (r *reading) get(name string) *term.Module {
	m, err := r.db.Get(name)
	if err != nil {
		r.faults = append(r.faults, diag.From(err)...)
		return nil
	}
	return m
}

// greatest returns those of the modules that pass a test and that no other of them imports.
func (r *reading) greatest(test func(*syntax.Module) bool) (names []string) {
	imported := map[string]bool{}
	for _, m := range slices.Backward(r.modules) {
		name := m.Name.Text
		if !imported[name] && test(m) {
			maps.Copy(imported, r.db.Parts(name))
			delete(imported, name)
			names = append(names, name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return imported[name] })
	slices.Reverse(names)
	return names
}

// systemIn returns a module if it has states, and otherwise nil. In place of one that only sets the stage
// for scores, it returns the import that has the same transitions.
func (r *reading) systemIn(name string) *term.Module {
	m := r.get(name)
	switch {
	case m == nil || m.StateSort() == nil:
		return nil
	case !isScaffolding(m):
		return m
	}
	imported := r.db.Parts(name)
	parts := r.greatest(func(other *syntax.Module) bool {
		if !imported[other.Name.Text] {
			return false
		}
		part := r.get(other.Name.Text)
		return part != nil && part.StateSort() != nil && !isScaffolding(part) && steps(part) == steps(m)
	})
	if len(parts) != 1 {
		return m
	}
	return r.get(parts[0])
}

// isScaffolding reports whether a module declares an arbitrary state, as in `ops s s' : -> Sys`: a constant
// with no mark, of which no observer tells.
func isScaffolding(m *term.Module) bool {
	return slices.ContainsFunc(m.Symbols, func(f *term.Symbol) bool {
		if !m.IsTransition(f) || f.Arity() > 0 || f.Decls[0].Ctor {
			return false
		}
		return !slices.ContainsFunc(m.Equations, func(eq *term.Statement) bool { return eq.Left.Contains(term.App(f)) })
	})
}

// steps counts the transitions that take some argument.
func steps(m *term.Module) (n int) {
	for _, f := range m.Symbols {
		if m.IsTransition(f) && f.Arity() > 0 {
			n++
		}
	}
	return n
}

func initialStates(m *term.Module) (names []string) {
	for _, f := range m.Symbols {
		if m.IsTransition(f) && !slices.Contains(f.Domain, f.Range) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (r *reading) isDefined(name string) bool {
	return slices.ContainsFunc(r.modules, func(m *syntax.Module) bool { return m.Name.Text == name })
}
