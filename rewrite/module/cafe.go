package module

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/cafe"
	"reprove/rewrite/module/prelude"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// This file builds the modules of CafeOBJ. There any module can be a parameter, so one that is gets built
// a second time, as a theory. Sorts go by their names, as in Maude, so two sorts of one name are refused.

// A theoryUse says which modules of CafeOBJ an expression takes as theories.
type theoryUse uint8

const (
	noTheories      theoryUse = iota
	looseAsTheories           // in what a theory imports
	allAsTheories
)

// cafeModule returns a parameter, a module of the user's, or else a predefined one.
func (s *scope) cafeModule(name syntax.Name) (value, diag.List) {
	if p := s.parameter(name.Text); p != nil {
		return value{unit: p}, nil
	}
	db, k := s.db, key{name: name.Text}
	e := db.use(db.entry(k))
	inMaude := e.module != nil && e.module.Cafe == nil && !e.predefined
	if s.inPrelude || e.module == nil || e.module.Cafe == nil {
		k.ofCafe = true
		e = db.findCafePrelude(k)
	}
	switch {
	case e.module == nil && inMaude:
		return value{}, fail(name.Pos, "%s is written in Maude, so CafeOBJ cannot import it", name.Text)
	case e.module == nil:
		return value{}, diag.List{db.undefinedInCafe(name)}
	case s.theories == allAsTheories || s.theories == looseAsTheories && e.module.Keyword != "mod!":
		k.asTheory = true
		theory := db.use(db.entry(k))
		e.users[theory] = true
		theory.definition = e.definition
		theory.asTheory = true
		return db.build(theory, name)
	}
	return db.build(e, name)
}

func (db *Database) findCafePrelude(k key) *entry {
	if file, src, ok := prelude.CafeSource(k.name); ok && !db.preludes[file] {
		db.preludes[file] = true
		for _, item := range cafe.Parse(file, src) {
			m := item.(*syntax.Module)
			db.predefine(key{name: m.Name.Text, ofCafe: true}, definition{module: m, predefined: true})
		}
	}
	return db.entry(k)
}

func (db *Database) undefinedInCafe(name syntax.Name) *diag.Error {
	if slices.Contains([]string{"RAT", "FLOAT", "CHARACTER", "RWL", "4TUPLE", "FOPL-CLAUSE"}, name.Text) {
		return diag.Errorf(name.Pos, "CafeOBJ's module %s is not supported", name.Text).
			WithHint("BOOL, NAT, NZNAT, INT, STRING, QID, 2TUPLE, 3TUPLE and TRIV are")
	}
	return diag.Errorf(name.Pos, "no module %s", name.Text).
		WithHint("if it is in another file, load that file, or name it on the command line too").
		Suggest(name.Text, append(db.names(false), "BOOL", "NAT", "INT", "TRIV"))
}

func (e *elaborator) buildCafeModule(m *syntax.Module) (value, diag.List) {
	e.unit.tight = m.Keyword == "mod!" && !e.unit.theory
	if !e.unit.predefined || m.Name.Text != "BOOL" {
		predefined := &scope{db: e.db, cafe: true, inPrelude: true}
		truth, failure := predefined.module(syntax.Name{Text: "BOOL", Pos: m.Name.Pos})
		if failure != nil {
			return value{}, failure
		}
		e.unit.imports = append([]*unit{truth.unit}, e.unit.imports...)
	}
	if e.unit.theory {
		e.theories = looseAsTheories
	}
	var decls []syntax.Decl
	decls, e.unit.faults = m.Decls()
	if failure := e.elaborate(decls, nil); failure != nil {
		return value{}, failure
	}
	if principal := m.Cafe.PrincipalSort; principal.Text != "" {
		principal.Text = term.FullSortName(principal.Text, slices.Collect(maps.Keys(e.sorts)))
		e.useSort(principal)
		e.unit.principal = principal.Text
	}
	return value{e.unit, e.parameters}, nil
}

// importCafeModule takes over the parameters that an import leaves free.
func (e *elaborator) importCafeModule(expr *syntax.Expr) diag.List {
	imported, failure := e.expression(expr)
	if failure != nil {
		return failure
	}
	e.parameters = union(e.parameters, imported.free)
	e.unit.imports = append(e.unit.imports, imported.unit)
	e.unit.importedAt[imported.unit] = expr.Pos()
	return nil
}

func union(units, more []*unit) []*unit {
	for _, u := range more {
		if !slices.Contains(units, u) {
			units = append(slices.Clip(units), u)
		}
	}
	return units
}

// checkSortsApart refuses two sorts of one name. CafeOBJ keeps them apart, and to merge them would add axioms.
func checkSortsApart(root *unit, units []*unit) diag.List {
	owners := map[string]*unit{}
	for _, u := range units {
		for _, s := range u.sorts {
			if first := owners[s.Text]; first != nil {
				pos := cmp.Or(importOf(units, first, u), root.pos)
				err := diag.Errorf(pos, "two sorts are named %s here, one of %s and one of %s",
					s.Text, first.name, u.name)
				return diag.List{err.WithHint("rename one of them, with * {sort %s -> ...}", s.Text)}
			}
			owners[s.Text] = u
		}
	}
	return nil
}

// checkDeclaredOnce refuses two operators of one name and rank, from modules that know nothing of each other.
func (b *builder) checkDeclaredOnce(f *term.Symbol) {
	decls := b.decls[f.Index]
	for i, d := range decls {
		for _, first := range decls[:i] {
			isTwin := first.unit.source != d.unit.source && slices.Equal(first.types, d.types)
			if isTwin && !slices.Contains(closure(d.unit), first.unit) {
				b.fault(diag.Errorf(d.pos, "%s of %s is another operator than that of %s, on the same sorts",
					f.Name, d.unit.name, first.unit.name).WithHint("rename one of them, with * {op %s -> ...}", f.Name))
				return
			}
		}
	}
}

// qualified returns the declarations with the full name of each sort, and notes the hidden ones.
func (e *elaborator) qualified(decls []syntax.Decl) []syntax.Decl {
	names := slices.Collect(maps.Keys(e.sorts))
	sort := func(s *syntax.SortName) { s.Text = term.FullSortName(s.Text, names) }
	sorts := func(written []syntax.SortName) []syntax.SortName {
		full := slices.Clone(written)
		for i := range full {
			sort(&full[i])
		}
		return full
	}
	e.unit.hidden = map[diag.Pos]bool{}
	decls = slices.Clone(decls)
	for i, d := range decls {
		// A qualified name declares nothing.
		isQualified := func(s syntax.SortName) bool { return strings.Contains(s.Text, ".") }
		decls[i].Sorts = slices.DeleteFunc(sorts(d.Sorts), isQualified)
		for _, s := range decls[i].Sorts {
			names = append(names, s.Text)
			e.unit.hidden[s.Pos] = d.Hidden
		}
	}
	for i := range decls {
		switch d := &decls[i]; {
		case d.Subsorts != nil:
			d.Subsorts = slices.Clone(d.Subsorts)
			for j, layer := range d.Subsorts {
				d.Subsorts[j].Sorts = sorts(layer.Sorts)
			}
		case d.Vars != nil:
			d.Vars = new(*d.Vars)
			sort(&d.Vars.Type.Sort)
		case d.Op != nil:
			d.Op = new(*d.Op)
			rank := &d.Op.Rank
			rank.Args = slices.Clone(rank.Args)
			for j := range rank.Args {
				sort(&rank.Args[j].Sort)
			}
			sort(&rank.Result.Sort)
		}
	}
	return decls
}

// isOwnEquality reports whether a declaration only repeats that of the built-in _=_.
func isOwnEquality(name string, d term.Decl) bool {
	return name == "_=_" && len(d.Args) == 2 && d.Args[0].Kind == d.Args[1].Kind && d.Result.Name == "Bool"
}

// idempotenceLaws returns X X = X for each operator that is assoc and idem.
func (b *builder) idempotenceLaws() (laws []*term.Statement) {
	for i, decls := range b.decls {
		f := b.sig.Symbols[i]
		for _, d := range f.Decls {
			isBelow := func(other term.Decl) bool { return other.Result != d.Result && d.Result.Leq(other.Result) }
			if decls[0].merges && f.Assoc && !slices.ContainsFunc(f.Decls, isBelow) {
				x := term.Var("X", d.Result)
				laws = append(laws, &term.Statement{Left: term.App(f, x, x), Right: x, Pos: d.Pos, Origin: d.Origin})
			}
		}
	}
	return laws
}

// instantiateCafe puts the arguments in the order of the parameters. One with no argument stays free.
func (s *scope) instantiateCafe(base value, arguments []syntax.ViewExpr) (value, diag.List) {
	if len(arguments) > len(base.free) {
		return value{}, fail(arguments[0].Name.Pos, "%s has fewer parameters than this has arguments", base.name)
	}
	var bound []*unit
	for i, argument := range arguments {
		formal := base.free[i]
		if name := argument.Cafe.Parameter; name.Text != "" {
			plain, _, _ := strings.Cut(name.Text, ".")
			formal = (&scope{parameters: base.free}).parameter(plain)
			if formal == nil {
				return value{}, fail(name.Pos, "%s has no parameter %s", base.name, name.Text)
			}
		}
		if slices.Contains(bound, formal) {
			return value{}, fail(argument.Name.Pos, "parameter %s has two arguments", formal.name)
		}
		bound = append(bound, formal)
	}
	instance, failure := s.bindAll(value{base.unit, bound}, arguments, func(i int) (*unit, string, diag.List) {
		actual, failure := s.cafeArgument(arguments[i], bound[i].parameter.theory)
		return actual, arguments[i].Name.Text, failure
	})
	for _, p := range base.free {
		if !slices.Contains(bound, p) {
			instance.free = append(instance.free, p)
		}
	}
	return instance, failure
}

// cafeArgument returns a parameter or a named view, or makes the view from a theory to a module.
func (s *scope) cafeArgument(argument syntax.ViewExpr, theory *unit) (*unit, diag.List) {
	name, written := argument.Name, argument.Cafe
	first := written.To.Summands[0]
	if len(written.To.Summands) == 1 && first.Suffixes == nil && first.Inner == nil && written.Mappings == nil {
		if p := s.parameter(name.Text); p != nil && p.parameter.theory == theory {
			return p, nil
		}
		named := s.db.use(s.db.entry(key{name: name.Text, isView: true}))
		if named.view != nil && named.view.Cafe != nil {
			v, failure := s.db.build(named, name)
			return v.unit, failure
		}
	}
	to, failure := (&scope{db: s.db, parameters: s.parameters, cafe: true, inPrelude: s.inPrelude}).closed(written.To)
	if failure != nil {
		return nil, failure
	}
	def := &syntax.View{Name: name, Cafe: &syntax.CafeView{Mappings: written.Mappings}}
	def.Name.Text = "to " + to.name
	return s.db.newView(def, theory, []*unit{to})
}

// withDefaults gives the sorts in a view's mappings their full names. First comes that of the principal sorts.
func (u *unit) withDefaults(mappings []syntax.Mapping) (complete []syntax.Mapping) {
	sorts := func(of *unit) []string { return slices.Collect(maps.Keys(sortNames(closure(of)))) }
	add := func(from, to syntax.SortName) {
		from.Text = term.FullSortName(from.Text, sorts(u.view.from))
		to.Text = term.FullSortName(to.Text, sorts(u))
		complete = append(complete, syntax.Mapping{Sort: &syntax.SortMapping{From: from, To: to}})
	}
	from, to := u.view.from.principalSort(), u.target().principalSort()
	isMapped := func(m syntax.Mapping) bool { return m.Sort != nil && m.Sort.From.Text == from }
	if to != "" && sortNames(theories(u.view.from))[from] && !slices.ContainsFunc(mappings, isMapped) {
		add(syntax.SortName{Text: from, Pos: u.pos}, syntax.SortName{Text: to, Pos: u.pos})
	}
	for _, m := range mappings {
		if m.Sort != nil {
			add(m.Sort.From, m.Sort.To)
		} else {
			complete = append(complete, m)
		}
	}
	return complete
}

// principalSort returns the sort that a module names so, or its only own one, or that of its only import.
func (u *unit) principalSort() string {
	imports := slices.DeleteFunc(slices.Clone(u.imports), func(i *unit) bool {
		return i.predefined && i.name == "BOOL" || i.view != nil
	})
	switch {
	case u.principal != "":
		return followSort(u.principal, u.steps)
	case len(u.sorts) == 1:
		return u.sorts[0].Text
	case len(u.sorts) == 0 && len(imports) == 1:
		return imports[0].principalSort()
	}
	return ""
}

// shareView returns one unit for all views that say the same, so that equal instances are one module.
func (db *Database) shareView(u *unit) *unit {
	var key strings.Builder
	fmt.Fprint(&key, "view ", u.view.from.id, u.target().id, u.view.sorts.sorts)
	for _, target := range u.view.ops {
		fmt.Fprint(&key, target.from, target.op, target.vars)
		if target.term != nil {
			key.WriteString(term.Printer{Prefix: true}.Term(target.term))
		}
	}
	return db.share(key.String(), func() *unit { return u })
}
