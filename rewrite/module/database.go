// Package module turns the modules, theories and views of Maude files into flat term.Modules.
//
// A module is first made a unit: its own declarations by name, over the units that it imports.
// Its statements are parsed once, in its own signature, so they mean the same to every importer.
// An instance or a renaming copies just the units that it changes, and equal copies are shared.
// Flattening declares all units in one signature, and translates their statements into it.
// Nothing is read, parsed or flattened before it is asked for.
package module

import (
	"context"
	"slices"
	"sync"

	"reprove/internal/diag"
	"reprove/rewrite/loose"
	"reprove/rewrite/module/prelude"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A Database holds modules and views by name, over the predefined ones. Goroutines may share it.
type Database struct {
	mu          sync.Mutex
	ctx         context.Context
	entries     map[key]*entry
	automatic   []string // the modules that each new one imports
	forObjects  []string // and those that each new object-oriented one imports
	definitions int
	preludes    map[string]bool
	building    []*entry // innermost last

	shared map[string]*unit // copies, sums and parameters, by what they hold
	units  int

	checked *checked // by the last Check, for a Get that may follow
}

type checked struct {
	unit   *unit
	flat   *term.Module
	faults diag.List
}

// Modules and views have separate names.
type key struct {
	name   string
	isView bool

	// CafeOBJ has predefined modules of its own, and any of its modules can serve as a theory.
	ofCafe, asTheory bool
}

// An entry is a name that has been defined or asked for.
type entry struct {
	definition
	users map[*entry]bool // whose results rest on this one
	result
}

type definition struct {
	module     *syntax.Module
	view       *syntax.View
	automatic  []string
	predefined bool
	asTheory   bool
	rank       int
}

type result struct {
	value      value
	failure    diag.List
	flat       *term.Module
	flatFaults diag.List
}

// NewDatabase returns a database with only the predefined modules, in which BOOL is imported automatically.
func NewDatabase() *Database {
	return &Database{
		ctx: context.Background(), entries: map[key]*entry{},
		automatic: []string{"BOOL"}, forObjects: []string{"CONFIGURATION"},
		preludes: map[string]bool{}, shared: map[string]*unit{},
	}
}

// Under makes the reading of modules fail once ctx has ended. What was cut short is read again
// under a later context. It returns db.
func (db *Database) Under(ctx context.Context) *Database {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.ctx = ctx
	return db
}

// define adds or replaces a module. Those that import it then see the new one.
func (db *Database) define(m *syntax.Module) {
	db.mu.Lock()
	defer db.mu.Unlock()
	e := db.entry(key{name: m.Name.Text})
	automatic := db.automatic
	if m.IsObjectOriented() {
		automatic = slices.Concat(automatic, db.forObjects)
	}
	if m.Cafe != nil {
		automatic = nil // see buildCafeModule
	}
	if e.module == nil || !slices.Equal(e.module.Tokens, m.Tokens) || !slices.Equal(e.automatic, automatic) {
		db.definitions++
		e.redefine(definition{module: m, automatic: automatic, rank: db.definitions})
	}
}

// Name defines a module that stands for an expression, and returns its name.
func (db *Database) Name(expression []token.Token) syntax.Name {
	m := syntax.Importing(expression)
	db.define(m)
	return m.Name
}

// defineView adds or replaces a view.
func (db *Database) defineView(v *syntax.View) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if e := db.entry(key{name: v.Name.Text, isView: true}); e.view == nil || !slices.Equal(e.view.Tokens, v.Tokens) {
		e.redefine(definition{view: v})
	}
}

// setInclude obeys `set include M on` or off, and its likes with protect, extend and oo include, which say whether
// later modules import M without saying so. It reports whether the words after `set` are one of those.
func (db *Database) setInclude(words []token.Token) bool {
	modules := &db.automatic
	if len(words) == 4 && (words[0].Text == "oo" || words[0].Text == "omod") {
		modules, words = &db.forObjects, words[1:]
	}
	if len(words) != 3 || !slices.Contains([]string{"include", "protect", "extend", "generate-by"}, words[0].Text) ||
		words[2].Text != "on" && words[2].Text != "off" {
		return false
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	name := words[1].Text
	*modules = slices.DeleteFunc(slices.Clone(*modules), func(other string) bool { return other == name })
	if words[2].Text == "on" {
		*modules = append(*modules, name)
	}
	return true
}

// Get returns a module, flattened. A parameterized one has its parameters' theories in it.
//
// An error is a diag.List. Where Maude would warn and go on, the module comes with the error,
// and lacks what Maude would drop. It is then fit to run, but not to prove things of.
func (db *Database) Get(name string) (*term.Module, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	v, failure := db.lookup(syntax.Name{Text: name}, false)
	if failure != nil {
		return nil, failure
	}
	e := db.entry(key{name: name})
	if e.flat == nil {
		if last := db.checked; last != nil && last.unit == v.unit {
			e.flat, e.flatFaults, db.checked = last.flat, last.faults, nil
		} else {
			e.flat, e.flatFaults = flatten(v.unit, nil)
		}
		if e.flat != nil && e.flat.Loose {
			loose.Classify(e.flat)
		}
	}
	return e.flat, e.flatFaults.Err()
}

// Extend returns a new module that imports the named ones, and has decls of its own. It has the
// parameters and the variables of the first import. If extra is not nil, it may declare further
// operators, which decls cannot use. Errors are as for Get.
// A Loose module awaits the caller's equations, and then loose.Classify.
func (db *Database) Extend(name string, imports []string, decls []syntax.Decl, extra func(*term.Signature)) (*term.Module, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	e := db.newElaborator(&source{name: name, system: true})
	e.importsTheories = true
	var inherited map[string]typ
	for i, imported := range imports {
		v, failure := db.lookup(syntax.Name{Text: imported}, false)
		if failure != nil {
			return nil, failure
		}
		e.unit.imports = append(e.unit.imports, v.unit)
		if i == 0 {
			e.parameters, e.unit.pos, inherited = v.free, v.pos, v.vars
			e.cafe, e.unit.cafe, e.unit.tight = v.cafe, v.cafe, v.cafe
			e.unit.extended = v.unit
		}
	}
	if failure := e.elaborate(decls, inherited); failure != nil {
		return nil, failure
	}
	m, faults := flatten(e.unit, extra)
	return m, faults.Err()
}

// Check returns the faults that defining a module brings to light. Unlike Get it keeps nothing for long. Where the
// module imports many more statements than it has, it passes over those, so a long chain of modules stays cheap.
func (db *Database) Check(name string) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	v, faults := db.lookup(syntax.Name{Text: name}, false)
	if faults != nil {
		return faults
	}
	all := 0
	for _, u := range closure(v.unit) {
		all += len(u.statements)
	}
	if all > 2*len(v.statements)+fewStatements {
		_, faults = flattenSome(v.unit, nil, func(u *unit) bool { return u == v.unit || u.steps != nil })
		return faults.Err()
	}
	flat, faults := flatten(v.unit, nil)
	db.checked = &checked{v.unit, flat, faults}
	return faults.Err()
}

const fewStatements = 100

// Parts returns the names of a module and of all that it imports. One with a grave fault imports nothing.
func (db *Database) Parts(name string) map[string]bool {
	db.mu.Lock()
	defer db.mu.Unlock()
	parts := map[string]bool{name: true}
	if v, failure := db.lookup(syntax.Name{Text: name}, false); failure == nil {
		for _, u := range closure(v.unit) {
			if u.view == nil && u.parameter == nil {
				parts[u.name] = true
			}
		}
	}
	return parts
}

// CheckView returns the faults of a view, if it has any.
func (db *Database) CheckView(name string) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	_, failure := db.lookup(syntax.Name{Text: name}, true)
	return failure.Err()
}

// Definition returns a module as it was written, or nil.
func (db *Database) Definition(name string) *syntax.Module {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.find(key{name: name}).module
}

// IsPredefined reports whether a module is the prelude's, and has not been defined again.
func (db *Database) IsPredefined(name string) bool {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.find(key{name: name}).predefined
}

// ViewDefinition returns a view as it was written, or nil.
func (db *Database) ViewDefinition(name string) *syntax.View {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.find(key{name: name, isView: true}).view
}

// Names returns the names of the modules and of the views that the user defined, in alphabetical order.
func (db *Database) Names() (modules, views []string) {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.names(false), db.names(true)
}

func (db *Database) names(ofViews bool) []string {
	var names []string
	for k, e := range db.entries {
		if k.isView == ofViews && e.defined() && !e.predefined && !k.asTheory {
			names = append(names, k.name)
		}
	}
	slices.Sort(names)
	return names
}

func (db *Database) entry(k key) *entry {
	if db.entries[k] == nil {
		db.entries[k] = &entry{users: map[*entry]bool{}}
	}
	return db.entries[k]
}

func (e *entry) defined() bool { return e.module != nil || e.view != nil }

func (e *entry) redefine(d definition) {
	e.definition = d
	e.forget()
}

func (e *entry) forget() {
	users := e.users
	e.result, e.users = result{}, map[*entry]bool{}
	for user := range users {
		user.forget()
	}
}

// find is entry, after reading the part of the prelude that may define the name.
func (db *Database) find(k key) *entry {
	e := db.entry(k)
	if e.defined() {
		return e
	}
	if file, src, ok := prelude.Source(k.name); ok && !db.preludes[file] {
		db.preludes[file] = true
		for _, item := range syntax.Parse(file, src) {
			switch item := item.(type) {
			case *syntax.Module:
				db.predefine(key{name: item.Name.Text}, definition{module: item, predefined: true})
			case *syntax.View:
				db.predefine(key{name: item.Name.Text, isView: true}, definition{view: item, predefined: true})
			}
		}
	}
	return e
}

func (db *Database) predefine(k key, d definition) {
	if e := db.entry(k); !e.defined() {
		e.definition = d
	}
}

// lookup returns the named module or view, or the faults that make it unusable.
func (db *Database) lookup(name syntax.Name, isView bool) (value, diag.List) {
	e := db.use(db.find(key{name: name.Text, isView: isView}))
	if !e.defined() {
		return value{}, diag.List{db.undefined(name, isView)}
	}
	return db.build(e, name)
}

// use notes that what is being built rests on e.
func (db *Database) use(e *entry) *entry {
	if n := len(db.building); n > 0 {
		e.users[db.building[n-1]] = true
	}
	return e
}

// build returns what a defined entry stands for. The name is where it is asked for.
func (db *Database) build(e *entry, name syntax.Name) (value, diag.List) {
	switch {
	case e.value.unit != nil || e.failure != nil:
		return e.value, e.failure
	case len(db.building) > maxParts:
		return value{}, fail(name.Pos, "imports nest deeper than the limit of %d", maxParts)
	case slices.Contains(db.building, e):
		return value{}, fail(name.Pos, "%s imports itself", name.Text)
	}
	db.building = append(db.building, e)
	defer func() { db.building = db.building[:len(db.building)-1] }()
	if e.view != nil {
		e.value, e.failure = db.buildView(e.view)
	} else {
		e.value, e.failure = db.buildModule(e.definition)
	}
	if err := db.ctx.Err(); err != nil {
		e.result = result{}
		return value{}, diag.From(err)
	}
	return e.value, e.failure
}

func fail(pos diag.Pos, format string, args ...any) diag.List {
	return diag.List{diag.Errorf(pos, format, args...)}
}
