package module

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/object"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// An elaborator makes a unit of a module's declarations. Where Maude warns and goes on, it
// records a fault in the unit and recovers in the same way.
type elaborator struct {
	scope
	unit            *unit
	importsTheories bool
	objectOriented  bool
	dialect         object.Dialect
	sorts           map[string]bool // with those of the imports
	identities      []identity
	kinds           [][]syntax.SortName // each [A,B] that must be one kind
}

type identity struct {
	of     op
	tokens []token.Token
}

func (db *Database) newElaborator(s *source) *elaborator {
	s.vars, s.importedAt = map[string]typ{}, map[*unit]diag.Pos{}
	return &elaborator{scope: scope{db: db, cafe: s.cafe, inPrelude: s.predefined}, unit: db.newUnit(s), importsTheories: s.theory}
}

func (db *Database) buildModule(def definition) (value, diag.List) {
	m := def.module
	if refusal := m.Refusal(); refusal != nil {
		return value{}, diag.List{refusal}
	}
	if m.IsTheory() && m.Parameters.List != nil {
		return value{}, fail(m.Name.Pos, "a theory cannot have parameters")
	}
	e := db.newElaborator(&source{
		name: m.Name.Text, pos: m.Name.Pos, rank: def.rank,
		theory: m.IsTheory() || def.asTheory, system: !m.IsFunctional(), predefined: def.predefined,
		cafe: m.Cafe != nil,
	})
	if failure := e.declare(m.Parameters.List); failure != nil {
		return value{}, failure
	}
	e.unit.imports = slices.Clone(e.parameters)
	if m.Cafe != nil {
		return e.buildCafeModule(m)
	}
	e.objectOriented = m.IsObjectOriented()
	if m.Full {
		e.dialect = object.Full
	}
	for _, name := range def.automatic {
		if name == m.Name.Text {
			continue
		}
		if failure := e.importModule(&syntax.Expr{Summands: []syntax.Summand{{Name: syntax.Name{Text: name, Pos: m.Name.Pos}}}}); failure != nil {
			return value{}, failure
		}
	}
	var decls []syntax.Decl
	decls, e.unit.faults = m.Decls()
	if failure := e.elaborate(decls, nil); failure != nil {
		return value{}, failure
	}
	return value{e.unit, e.parameters}, nil
}

// elaborate returns an error only for a fault with no recovery.
func (e *elaborator) elaborate(decls []syntax.Decl, inherited map[string]typ) diag.List {
	for _, d := range decls {
		if d.Import != nil {
			if failure := e.importModule(d.Import); failure != nil {
				return failure
			}
		}
	}
	decls = e.withoutMisplaced(decls)
	units := closure(e.unit)
	if failure := checkSize(e.unit.pos, units); failure != nil {
		return failure
	}
	e.sorts = sortNames(units)
	if e.cafe {
		if failure := checkSortsApart(e.unit, units); failure != nil {
			return failure
		}
		decls = e.qualified(decls)
	}
	for _, d := range decls {
		for _, s := range d.Sorts {
			e.addSort(s)
		}
	}
	for _, d := range decls {
		if d.Class != nil {
			e.addClassSort(d.Class)
		}
	}
	for _, d := range decls {
		if d.Class != nil {
			e.addClass(d.Class, units)
		}
	}
	e.unit.ops = slices.Grow(e.unit.ops, countOps(decls))
	for _, d := range decls {
		switch {
		case d.Subsorts != nil && (!d.IsObjectOriented() || e.areClasses(d.Subsorts, units)):
			e.addSubsorts(d.Subsorts)
		case d.Op != nil:
			e.addOps(d.Op)
		case d.Vars != nil:
			e.addVars(d.Vars)
		}
	}
	for name, t := range inherited {
		e.unit.vars[name] = cmp.Or(e.unit.vars[name], t)
	}
	if failure := e.parseTerms(units, decls); failure != nil {
		return append(e.unit.faults, failure...)
	}
	slices.SortStableFunc(e.unit.faults, func(a, b *diag.Error) int { return a.Pos.Line - b.Pos.Line })
	return nil
}

func countOps(decls []syntax.Decl) (n int) {
	for i := range decls {
		if op := decls[i].Op; op != nil && op.Several {
			n += len(op.Head.Tokens)
		} else if op != nil {
			n++
		}
	}
	return n
}

func (e *elaborator) fault(err *diag.Error) { e.unit.faults = append(e.unit.faults, err) }

func (e *elaborator) importModule(expr *syntax.Expr) diag.List {
	if e.cafe {
		return e.importCafeModule(expr)
	}
	imported, failure := e.closed(expr)
	switch {
	case failure != nil:
		return failure
	case imported.theory && !e.importsTheories:
		e.fault(diag.Errorf(expr.Pos(), "module %s cannot import the theory %s", e.unit.name, imported.name).
			WithHint("make it a parameter: %s{X :: %s}", e.unit.name, imported.name))
	case imported.system && !e.unit.system && e.dialect != object.Full:
		e.fault(diag.Errorf(expr.Pos(), "%s is functional, so it cannot import the system module %s", e.unit.name, imported.name))
	default:
		e.unit.imports = append(e.unit.imports, imported)
		e.unit.importedAt[imported] = expr.Pos()
	}
	return nil
}

func (e *elaborator) addSort(s syntax.SortName) {
	if !e.sorts[s.Text] {
		e.sorts[s.Text] = true
		e.unit.sorts = append(e.unit.sorts, s)
	}
}

// useSort declares a sort that is missing, so that it is reported only once.
func (e *elaborator) useSort(s syntax.SortName) {
	if !e.sorts[s.Text] {
		e.fault(unknownSort(s, e.unit, e.sorts))
		e.addSort(s)
	}
}

func unknownSort(s syntax.SortName, module *unit, sorts map[string]bool) *diag.Error {
	err := diag.Errorf(s.Pos, "no sort %s in %s", s.Text, module.name)
	if slices.Contains([]string{"Nat", "Int", "Rat", "Float", "String", "Qid"}, s.Text) {
		return err.WithHint("add `%s`", (&term.Signature{CafeOBJ: module.cafe}).ImportOf(strings.ToUpper(s.Text)))
	}
	return err.Suggest(s.Text, slices.Sorted(maps.Keys(sorts)))
}

func (e *elaborator) useType(t syntax.Type) {
	e.useSort(firstSort(t))
	if len(t.Kind) > 1 {
		e.kinds = append(e.kinds, t.Kind)
		for _, s := range t.Kind {
			e.useSort(s)
		}
	}
}

func (e *elaborator) addSubsorts(layers []syntax.Layer) {
	for i, layer := range layers {
		for _, super := range layer.Sorts {
			e.useSort(super)
			if i > 0 {
				for _, sub := range layers[i-1].Sorts {
					e.unit.subsorts = append(e.unit.subsorts, [2]string{sub.Text, super.Text})
				}
			}
		}
	}
}

func (e *elaborator) addVars(vars *syntax.Vars) {
	e.useType(vars.Type)
	t := writtenType(vars.Type)
	for _, name := range vars.Names {
		if earlier, ok := e.unit.vars[name.Text]; ok && earlier != t {
			e.fault(diag.Errorf(name.Pos, "variable %s is already declared, of sort %s", name.Text, earlier.sort))
			continue
		}
		e.unit.vars[name.Text] = t
	}
}

func (e *elaborator) addOps(decl *syntax.Op) {
	a, types := &decl.Attributes, rankTypes(&decl.Rank)
	for i := range types {
		t := typeAt(&decl.Rank, i)
		if place := (i + 1) % len(types); slices.Contains(a.Poly, syntax.Number(place)) {
			types[i] = typ{}
		} else {
			e.useType(t)
		}
	}
	for _, name := range decl.Names() {
		attributes, err := e.attributes(a, name, len(types)-1)
		o := op{
			opRef:    opRef{name: name.Text, types: types, poly: a.Poly != nil},
			notation: notationOf(a.Prec, a.Gather, a.Format),
			written:  &written{pos: name.Pos, ctor: a.Ctor, ditto: a.Ditto, pconst: a.Pconst, attributes: attributes},
		}
		o.merges = e.cafe && a.Assoc && a.Idem
		if a.Special != nil && err == nil {
			o.attributes.Special, o.hooks = readSpecial(a.Special.Tokens)
		}
		if err = cmp.Or(err, o.check(name, o.arity())); err != nil {
			e.fault(err)
			o.notation = notation{prec: noPrec}
		}
		if holes := countHoles(name.Text); holes > 0 && holes != o.arity() {
			continue
		}
		if id := cmp.Or(a.ID, a.LeftID, a.RightID); id != nil {
			o.left, o.right = a.ID != nil || a.LeftID != nil, a.ID != nil || a.RightID != nil
			e.identities = append(e.identities, identity{o, id.Tokens})
		}
		e.unit.ops = append(e.unit.ops, o)
	}
}

// attributes leaves out one that is faulty. As in Maude, idem has no effect beside assoc.
func (e *elaborator) attributes(a *syntax.Attributes, name syntax.Name, arity int) (term.Attributes, *diag.Error) {
	result := term.Attributes{Assoc: a.Assoc, Comm: a.Comm, Idem: a.Idem && !a.Assoc, Iter: a.Iter, Memo: a.Memo,
		Config: a.Config, Object: a.Object, Message: a.Message, Poly: a.Poly != nil, Parameter: e.unit.theory}
	for _, place := range slices.Concat(a.Strat, a.FrozenAt, a.Poly) {
		if int(place) > arity {
			return result, diag.Errorf(name.Pos, "%s has no argument %d", name.Text, place)
		}
	}
	if a.Pconst && (arity > 0 || a.Poly != nil) {
		return result, diag.Errorf(name.Pos, "only a constant that is not poly can be pconst")
	}
	for _, place := range a.Strat {
		result.Strat = append(result.Strat, int(place))
	}
	for place := 1; a.Frozen && place <= arity; place++ {
		// Axioms can move an argument to the other place, so Maude freezes both.
		all := a.FrozenAt == nil || a.Assoc || a.Comm
		result.Frozen = append(result.Frozen, all || slices.Contains(a.FrozenAt, syntax.Number(place)))
	}
	if a.Special != nil && !e.unit.predefined {
		return result, diag.Errorf(name.Pos, "special is not supported: Maude's C++ hooks are out of scope")
	}
	return result, nil
}

func countHoles(name string) (holes int) {
	if strings.Contains(name, `"`) {
		return len(slices.DeleteFunc(token.Pieces(name), func(piece string) bool { return piece != "_" }))
	}
	return strings.Count(name, "_")
}

// check says why n and the name do not fit an operator of that arity, or returns nil.
func (n notation) check(name syntax.Name, arity int) *diag.Error {
	switch holes := countHoles(name.Text); {
	case name.Text == "" || name.Text == "_":
		return diag.Errorf(name.Pos, "an operator needs a name, or at least two underscores")
	case holes > 0 && holes != arity:
		return diag.Errorf(name.Pos, "%s has %d underscores but %d arguments", name.Text, holes, arity)
	case n.prec > term.MaxPrec:
		return diag.Errorf(name.Pos, "the precedence of %s is above %d", name.Text, term.MaxPrec)
	case n.gather != "" && len(n.gather) != arity:
		return diag.Errorf(name.Pos, "the gather of %s needs one of e, E and & for each of its %d arguments", name.Text, arity)
	}
	return nil
}
