package infer

import (
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A vocabulary is what lemmas can speak of beside the parts of a state: the user's own functions and conditions.
type vocabulary struct {
	world   *ground.World
	claim   *model.Claim
	module  *term.Module
	flow    *generate.Flow
	values  *values
	history *term.Term // the variable for the state, where that is known only through its observers

	hasUnknownTests bool // see isUnknownTest

	functions []*function
	dials     []*dial
	mentioned map[*term.Symbol]bool    // by the system or the claim, however indirectly
	ruled     map[*term.Symbol]bool    // the same, with the initial states left out
	inspected map[*term.Symbol]bool    // written in a rule or the claim, or in an equation that those come to
	isField   map[*term.Sort]bool      // a constructor has an argument of that sort
	isUpdated map[place]bool           // a rule adds to its number, takes from it, or does so by that amount
	isChanged map[place]bool           // a rule puts something else there
	running   map[*generate.Class]bool // the classes of updated places
	ranked    map[*generate.Class]bool // see noteRanks
	copies    map[[2]place]bool        // a rule makes an element with what it finds in one place in another
	unknown   *generate.Class          // of the places that nothing mentions
	names     map[place][]*term.Term
	stepped   map[*generate.Class]bool // the classes in which distances matter, and not only the order
	uses      map[string][]place       // of each variable's name
	atomic    map[*term.Sort]bool
	joins     map[*term.Sort]*term.Symbol
	literals  []*term.Term // that the rules or the claim write, other than to compute with
	numerals  []int64      // that the rules or the claim write
}

// A function is a term or a formula with parameters.
type function struct {
	params []param
	body   *term.Term
	op     *term.Symbol // of a body that is just that operator on the parameters
	sort   *term.Sort
	class  *generate.Class

	cond    term.Condition // in place of a body
	query   *ground.Query
	compute func(term.Subst) value // in place of a query
	quorum  *quorum                // that it speaks of

	isOwn       bool // the user has defined its operator
	isPremise   bool // it is a condition of an init
	isPending   bool // see addPending
	cost        int
	isMeasuring truth // see measures
}

type param struct {
	variable *term.Term
	class    *generate.Class
	places   []place // where patterns bind what is passed for it, if they always do
}

func (f *function) isTest() bool { return f.class == nil }

func newVocabulary(vs *values, claim *model.Claim, history *term.Term) *vocabulary {
	w, flow := vs.world, vs.flow
	v := &vocabulary{
		world: w, claim: claim, module: w.Module, flow: flow, values: vs, history: history, unknown: flow.Variable(vs, term.Var("", w.Module.Kinds[0].Top())),
		mentioned: map[*term.Symbol]bool{}, isField: map[*term.Sort]bool{}, names: map[place][]*term.Term{},
		joins: map[*term.Sort]*term.Symbol{}, isUpdated: map[place]bool{},
		atomic: map[*term.Sort]bool{}, uses: map[string][]place{}, stepped: map[*generate.Class]bool{}, isChanged: map[place]bool{}, copies: map[[2]place]bool{}, running: map[*generate.Class]bool{},
	}
	for _, op := range model.Reached(w.System, []*model.Claim{claim}) {
		v.mentioned[op] = true
		v.hasUnknownTests = v.hasUnknownTests || isUnknownTest(v.module, op)
		if v.module.IsConstructor(op) && !op.Assoc && op.Special == "" {
			for _, sort := range op.Decls[0].Args {
				v.isField[sort] = true
			}
		}
	}
	v.ruled = map[*term.Symbol]bool{}
	for _, op := range model.Reached(&model.System{Module: v.module, Rules: w.Rules}, []*model.Claim{claim}) {
		v.ruled[op] = true
	}
	written := claim.Given.AppendTerms(claim.Then.AppendTerms(nil))
	for _, rule := range w.Rules {
		written = rule.Cond.AppendTerms(append(written, rule.Left, rule.Right))
	}
	v.inspected = v.operatorsOf(slices.DeleteFunc(append(slices.Clone(written), claim.Pattern), func(t *term.Term) bool { return t == nil }))
	for _, t := range slices.Concat(written, []*term.Term{claim.Pattern}) {
		v.noteNames(t)
	}
	for _, op := range v.module.Symbols {
		for _, eq := range v.module.EquationsOf(op) {
			if !v.mentioned[op] || eq.Predefined {
				continue
			}
			v.noteSums(eq)
			if isBaseCase := eq.Right.IsLiteral() && op.Arity() > 0 && v.history == nil; !isBaseCase {
				for _, t := range eq.Cond.AppendTerms([]*term.Term{eq.Right}) {
					v.noteNames(t)
				}
			}
		}
	}
	v.addOperators(written, claim)

	v.addConditions(claim, claim.Pattern, claim.Given)
	v.addConditions(claim, nil, claim.Then)
	for _, rule := range w.Rules {
		v.addConditions(rule, rule.Left, rule.Cond)
		v.addChoices(rule)
		v.addPending(rule)
		v.addArithmetic(rule, rule.Right)
		v.addQuorums(rule)
		v.noteSums(rule)
		v.noteUpdates(rule)
		v.noteCopies(rule)
		v.noteChanges(rule.Left, rule.Right)
	}
	v.ranked = map[*generate.Class]bool{}
	v.noteRanks(claim, claim.Pattern, claim.Given.AppendTerms(claim.Then.AppendTerms(nil)))
	for _, s := range slices.Concat(w.Rules, v.module.Equations) {
		if !s.Predefined && (slices.Contains(w.Rules, s) || v.inspected[s.Left.Symbol()]) {
			v.noteRanks(s, s.Left, s.Cond.AppendTerms([]*term.Term{s.Right}))
			v.noteDials(s)
		}
	}
	for i := range w.Inits {
		v.addConditions(&w.Inits[i], w.Inits[i].Term, w.Inits[i].Cond)
	}
	return v
}

func (v *vocabulary) noteNames(t *term.Term) {
	if t == nil || t.IsVar() {
		return
	}
	if t.IsLiteral() {
		if n, ok := t.Int64(); ok {
			v.numerals = append(v.numerals, n)
		}
		v.literals = append(v.literals, t)
		return
	}
	isSum := t.Is("number _+_") || t.Is("number _*_") || t.Is("number _quo_") || t.Is("number _rem_") || t.Is("number _-_")

	for i, arg := range t.Args() {
		at := place{t.Symbol(), i}
		if t.Symbol().Assoc {
			at.index = -1
		}
		if arg.IsVar() && !arg.IsAdded() && v.module.IsConstructor(t.Symbol()) {
			v.uses[arg.Name()] = append(v.uses[arg.Name()], at)
			if term.Index(v.names[at], arg) < 0 {
				v.names[at] = append(v.names[at], arg)
			}
		}
		if !isSum || !arg.IsLiteral() {
			v.noteNames(arg)
		}

	}
}

// operatorsOf returns those of some terms, and of the equations that they come to.
func (v *vocabulary) operatorsOf(terms []*term.Term) map[*term.Symbol]bool {
	found := map[*term.Symbol]bool{}
	for i := 0; i < len(terms); i++ {
		terms[i].Any(func(t *term.Term) bool {
			if op := t.Symbol(); op != nil && !found[op] {
				found[op] = true
				for _, eq := range v.module.EquationsOf(op) {
					terms = eq.Cond.AppendTerms(append(terms, eq.Left, eq.Right))
				}
			}
			return false
		})
	}
	return found
}

// noteUpdates notes the places whose numbers a rule changes by computing with them, and those of the amounts.
func (v *vocabulary) noteUpdates(rule *term.Statement) {
	computed := term.Subst{}
	for _, f := range rule.Cond {
		if f.Form == term.Matches && f.Left.IsVar() {
			computed = computed.Bind(f.Left, f.Right)
		}
	}
	before, after := v.fieldsOf(rule.Left), v.fieldsOf(computed.Apply(rule.Right))
	for _, old := range before {
		for _, next := range after {
			isShared := func(x *term.Term) bool { return next.Contains(x) }
			if old.place != next.place || term.Equal(old.Term, next.Term) || !slices.ContainsFunc(old.AppendVars(nil), isShared) {
				continue
			}
			v.isUpdated[old.place], v.running[v.flow.Argument(old.place.op, old.place.index)] = true, true
			amounts := old.AppendVars(next.AppendVars(nil))
			for _, other := range slices.Concat(before, after) {
				v.isUpdated[other.place] = v.isUpdated[other.place] || term.Index(amounts, other.Term) >= 0 && !old.Contains(other.Term)
			}
		}
	}
}

// noteSums notes the classes of the variables that a rule, or a function that it calls, adds to or takes from.
func (v *vocabulary) noteSums(s *term.Statement) {
	for _, t := range s.Cond.AppendTerms([]*term.Term{s.Left, s.Right}) {
		t.Any(func(u *term.Term) bool {
			if !u.IsVar() && !u.IsLiteral() && (u.Is(term.Successor) || u.Is("number _+_") || u.Is("number _-_") || u.Is("number sd")) {
				for _, x := range u.AppendVars(nil) {
					v.stepped[v.flow.Variable(s, x)] = true
				}
			}
			return false
		})
	}
}

// noteChanges notes the places in the right side of a rule that hold something which they do not in its left.
func (v *vocabulary) noteChanges(left, right *term.Term) {
	for i, arg := range right.Args() {
		isKept := func(t *term.Term) bool {
			return t.Symbol() == right.Symbol() && i < t.Len() && term.Equal(t.Arg(i), arg)
		}
		if !left.Any(isKept) {
			v.isChanged[place{right.Symbol(), i}] = true
			v.noteChanges(left, arg)
		}
	}
}

// noteCopies notes where the fields of the elements that a rule makes come from.
func (v *vocabulary) noteCopies(rule *term.Statement) {
	before := v.elementsOf(rule.Left)
	for _, made := range v.elementsMadeIn(rule.Right) {
		for _, x := range made.AppendVars(nil) {
			for _, source := range before {
				if from := placeIn(source, x); from.op != nil && term.Index(before, made) < 0 {
					v.copies[[2]place{from, placeIn(made, x)}] = true
					for _, arg := range made.Args() {
						if join := v.joinOf(arg.Sort()); join != nil && arg.Contains(x) {
							v.copies[[2]place{from, {join, -1}}] = true
						}
					}
				}
			}
		}
	}
}

// A field is a number in a term, with its place.
type field struct {
	*term.Term
	place place
}

func (v *vocabulary) fieldsOf(t *term.Term) (fields []field) {
	for i, arg := range t.Args() {
		if !t.Symbol().Assoc && v.module.IsConstructor(t.Symbol()) && v.isNumber(argumentSort(t.Symbol(), i, t.Kind().Top())) {
			fields = append(fields, field{arg, place{t.Symbol(), i}})
		} else if !arg.IsVar() && !arg.IsLiteral() {
			fields = append(fields, v.fieldsOf(arg)...)
		}
	}
	return fields
}

// isUsed reports whether the system or the claim has a place of some class.
func (v *vocabulary) isUsed(c *generate.Class) bool { return c != v.unknown }

func (v *vocabulary) constructors(sort *term.Sort) []*term.Symbol {
	return slices.DeleteFunc(slices.Clone(v.module.Constructors(sort)), func(op *term.Symbol) bool { return op.Special != "" })
}

// joinOf returns the operator that makes lists or multisets of a sort, or nil.
func (v *vocabulary) joinOf(sort *term.Sort) *term.Symbol {
	join, known := v.joins[sort]
	if !known {
		constructors := v.constructors(sort)
		if at := slices.IndexFunc(constructors, func(op *term.Symbol) bool { return op.Assoc }); at >= 0 {
			join = constructors[at]
		}
		v.joins[sort] = join
	}
	return join
}

// hasAtoms reports whether a sort has numbers, texts or the elements of a parameter.
func (v *vocabulary) hasAtoms(sort *term.Sort) bool {
	has, known := v.atomic[sort]
	if !known {
		has = slices.ContainsFunc(sort.Kind.Sorts[1:], func(sub *term.Sort) bool {
			isBuiltIn := slices.Contains(v.module.BuiltInSorts(), sub) && !v.isBool(sub)
			return sub.Leq(sort) && (isBuiltIn || v.world.HasStandIns(sub))
		})
		v.atomic[sort] = has
	}
	return has
}

func (v *vocabulary) isBool(sort *term.Sort) bool {
	return v.module.Special(term.True) != nil && sort == v.module.Bool(true).Sort()
}

// addOperators adds the user's functions, and the predefined ones that the rules or the claim name.
func (v *vocabulary) addOperators(written []*term.Term, claim *model.Claim) {
	for _, op := range v.module.Symbols {
		equations := v.module.EquationsOf(op)
		isNamed := func(t *term.Term) bool { return t.Any(func(u *term.Term) bool { return u.Symbol() == op }) }
		switch {
		case op.Fixed || op.Parameter && op.Arity() > 0 && v.mentioned[op]:
		case op.Unspecified && v.mentioned[op] && len(equations) == 0 && !v.module.IsConstructor(op) && op.Arity() <= maxParams:
		case op.Special != "" || v.module.IsConstructor(op) || len(equations) == 0 || op.Arity() > maxParams || op.Arity() == 0:
			continue
		case equations[0].Predefined && !slices.ContainsFunc(written, isNamed) && (v.history == nil || !v.mentioned[op]):
			continue
		}
		decl := op.Decls[0]
		f := &function{op: op, sort: decl.Result, class: v.flow.Result(op), cost: costOfCall}
		f.isOwn = len(equations) > 0 && !equations[0].Predefined
		var args []*term.Term
		for i, sort := range decl.Args {
			args = append(args, term.Var(string(rune('A'+i)), sort))
			f.params = append(f.params, param{variable: args[i], class: v.flow.Argument(op, i), places: v.passed(op, i, claim)})
		}
		if f.body = term.App(op, args...); v.isBool(f.sort) {
			f.class = nil
		}
		if v.tellsOfState(f, v.ruled[op] || !v.mentioned[op]) {
			v.functions = append(v.functions, f)
		}
	}
}

// passed returns the places of what the rules and the claim pass for one argument of a function.
func (v *vocabulary) passed(op *term.Symbol, i int, claim *model.Claim) (places []place) {
	note := func(pattern *term.Term, written []*term.Term) {
		for _, t := range written {
			t.Any(func(call *term.Term) bool {
				if call.Symbol() == op && i < call.Len() && !op.Comm {
					places = append(places, placeIn(pattern, call.Arg(i)))
				}
				return false
			})
		}
	}
	note(claim.Pattern, claim.Given.AppendTerms(claim.Then.AppendTerms(nil)))
	for _, rule := range v.world.Rules {
		note(rule.Left, rule.Cond.AppendTerms([]*term.Term{rule.Right}))
	}
	return places
}

// tellsOfState is false of a function that changes a collection or builds one from nothing, or that makes a history.
func (v *vocabulary) tellsOfState(f *function, isBeyondInits bool) bool {
	takes := func(kind *term.Kind) bool {
		return slices.ContainsFunc(f.params, func(p param) bool { return p.variable.Kind() == kind })
	}
	if v.history != nil && takes(v.history.Kind()) {
		return f.sort.Kind != v.history.Kind()
	}
	if v.joinOf(f.sort) == nil {
		isRecord := !v.hasAtoms(f.sort) && slices.ContainsFunc(v.constructors(f.sort), func(op *term.Symbol) bool { return op.Arity() > 0 })
		return !isRecord || !takes(f.sort.Kind)
	}
	isCollection := func(p param) bool { return v.joinOf(p.variable.Sort()) != nil }
	changes := slices.ContainsFunc(f.params, func(p param) bool { return isCollection(p) && p.variable.Kind() == f.sort.Kind })
	return !changes && slices.ContainsFunc(f.params, isCollection) && isBeyondInits
}

// addConditions adds each conjunct of a condition that says more than one operator does, and each quantified part.
func (v *vocabulary) addConditions(owner any, pattern *term.Term, cond term.Condition) {
	var known []*term.Term
	if pattern != nil {
		known = pattern.AppendVars(nil)
	} else if claim, ok := owner.(*model.Claim); ok {
		known = claim.Given.AppendVars(nil)
		if claim.Pattern != nil {
			known = claim.Pattern.AppendVars(known)
		}
	}
	conjuncts := v.world.Conjuncts(cond)
	for i, f := range conjuncts {
		if f.Form == term.Matches && pattern == nil {
			// What the conclusion asks to exist is one formula with all that follows.
			v.addFormula(owner, conjuncts[i:], conjuncts[i:].Free(known))
			return
		}
		if f.Form == term.Matches {
			v.addArithmetic(owner, f.Right)
			continue
		}
		if f.IsAssertion() && f.Left.Is(term.Or) {
			for _, alternative := range f.Left.Args() {
				v.addConditions(owner, term.Var("", v.module.Kinds[0].Top()), term.Condition{v.assertion(alternative)})
			}
		}
		if !v.isPlain(f) {
			v.addFormula(owner, conjuncts[i:i+1], conjuncts[i:i+1].Free(nil))
		}
		for _, t := range conjuncts[i : i+1].AppendTerms(nil) {
			v.addArithmetic(owner, t)
		}
		for _, part := range f.Parts {
			v.addConditions(owner, term.Var("", v.module.Kinds[0].Top()), part)
		}
	}
}

// isPlain reports whether a conjunct compares, or applies one operator to, variables and constants.
func (v *vocabulary) isPlain(f term.Fragment) bool {
	if f.Form != term.Equals {
		return f.Form == term.HasSort || f.Form == term.Rewrites || f.Form == term.Negation
	}
	isAtom := func(t *term.Term) bool { return t.IsVar() || t.IsGround() }
	var isCall func(t *term.Term) bool
	isCall = func(t *term.Term) bool {
		if t.Is(term.Not) {
			return isCall(t.Arg(0))
		}
		return isAtom(t) || !slices.ContainsFunc(t.Args(), func(arg *term.Term) bool { return !isAtom(arg) })
	}
	return isCall(f.Left) && isCall(f.Right)
}

func (v *vocabulary) addFormula(owner any, cond term.Condition, free []*term.Term) {
	if len(cond) > 0 && cond[0].Form == term.Matches {
		free = slices.DeleteFunc(cond.AppendVars(nil), func(x *term.Term) bool { return !v.isGiven(owner, x) })
	}
	if len(free) == 0 || len(free) > maxParams || slices.ContainsFunc(v.functions, func(f *function) bool { return f.cond.Equal(cond) }) {
		return
	}
	f := &function{cond: cond, query: v.world.NewQuery(nil, cond, free), params: v.paramsOf(owner, free), cost: costOfCondition}
	v.functions = append(v.functions, f)
}

// isGiven reports whether a claim binds a variable before its conclusion.
func (v *vocabulary) isGiven(owner any, x *term.Term) bool {
	claim, ok := owner.(*model.Claim)
	return !ok || claim.Pattern != nil && claim.Pattern.Contains(x) || term.Index(claim.Given.AppendVars(nil), x) >= 0
}

func (v *vocabulary) paramsOf(owner any, vars []*term.Term) (params []param) {
	for _, x := range vars {
		params = append(params, param{x, v.flow.Variable(owner, x), []place{placeIn(patternOf(owner), x)}})
	}
	return params
}

// addArithmetic adds the terms that compute a number in some other way than by adding.
func (v *vocabulary) addArithmetic(owner any, t *term.Term) {
	if t.IsVar() || t.IsGround() {
		return
	}
	if !t.Is("number _rem_") && !t.Is("number _quo_") {
		for _, arg := range t.Args() {
			v.addArithmetic(owner, arg)
		}
		return
	}
	vars := t.AppendVars(nil)
	if len(vars) <= 2 && !slices.ContainsFunc(v.functions, func(f *function) bool { return f.body != nil && term.Equal(f.body, t) }) {
		params := v.paramsOf(owner, vars)
		v.functions = append(v.functions, &function{body: t, params: params, sort: t.Symbol().Decls[0].Result, class: params[0].class, cost: costOfCall})
	}
}

// An argument is what can stand for a parameter.
type argument interface {
	kind() (sort *term.Sort, class *generate.Class, isCollection bool)
	// isGlobal reports whether it is a field of the state, and of no element.
	isGlobal() bool
	at() place
}

func (c *column) at() place { return c.place }

func (c *column) isGlobal() bool { return c.table.kind == wholeState }

func (c *column) kind() (*term.Sort, *generate.Class, bool) { return c.sort, c.class, c.join != nil }

// takes reports whether an argument is of the sort and the class of a parameter.
func (v *vocabulary) takes(p param, arg argument) bool {
	sort, class, isCollection := arg.kind()
	wanted := p.variable.Sort()
	isLike := sort != nil && sort.Kind == wanted.Kind && isCollection == (v.joinOf(wanted) != nil)
	return isLike && (class == p.class || !v.isUsed(p.class) || !v.isUsed(class)) && (sort.Leq(wanted) || wanted.Leq(sort) || isCollection)
}

// maxApplications bounds the calls of one function on the columns of one table, or of some rows.
const maxApplications = 36

// applications returns the choices of different arguments for a function that a test accepts.
func applications[A interface {
	argument
	comparable
}](s *schema, f *function, candidates []A, accepts func([]A) bool) (found [][]A) {
	var extend func(args []A)
	extend = func(args []A) {
		if len(args) == len(f.params) {
			if accepts(args) {
				found = append(found, slices.Clone(args))
			}
			return
		}
		for _, arg := range candidates {
			p := f.params[len(args)]
			if len(found) < maxApplications && s.takes(p, arg) && !s.displaces(p, arg) && !slices.Contains(args, arg) {
				extend(append(args, arg))
			}
		}
	}
	extend(nil)
	return found
}

// derive adds to a table what the functions make of its columns and those of the state, and then of such results.
func (s *schema) derive(t *table) {
	from := len(t.columns) - len(t.own())
	for round := range 2 {
		candidates := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return !c.isArgument() })
		if t != s.root {
			candidates = slices.Concat(candidates, slices.DeleteFunc(slices.Clone(s.root.columns), func(c *column) bool { return !c.isArgument() }))
		}
		isNew := func(c *column) bool { return c.table == t && c.index >= from }
		accepts := func(args []*column) bool {
			return slices.ContainsFunc(args, isNew) || len(args) == 0 && t == s.root && round == 0
		}
		next := len(t.columns)
		for _, f := range s.functions {
			if f.isTest() || round > 0 && t != s.root {
				continue
			}
			for _, inputs := range applications(s, f, candidates, accepts) {
				c := t.newColumn(f.sort, f.class, place{})
				c.function, c.inputs, c.join = f, inputs, s.joinOf(f.sort)
			}
		}
		from = next
	}
}

func (c *column) isArgument() bool {
	return c.constant == nil && c.alias == nil && (c.place.index >= 0 || c.op == nil || c.table.key == nil)
}

func patternOf(owner any) *term.Term {
	switch owner := owner.(type) {
	case *model.Claim:
		return owner.Pattern
	case *term.Statement:
		return owner.Left
	}
	return owner.(*model.Init).Term
}

// placeIn returns the first argument of a free constructor that a variable is, or no place.
func placeIn(pattern, x *term.Term) (at place) {
	if pattern != nil {
		pattern.Any(func(t *term.Term) bool {
			if i := term.Index(t.Args(), x); i >= 0 && !t.Symbol().Assoc {
				at = place{t.Symbol(), i}
			}
			return at.op != nil
		})
	}
	return at
}

// displaces reports whether an argument stands for a field that no rule changes, and is something else.
func (s *schema) displaces(p param, arg argument) bool {
	isConstant := func(at place) bool {
		return at.op != nil && !s.isChanged[at] && slices.ContainsFunc(s.root.columns, func(c *column) bool { return c.place == at })
	}
	return len(p.places) > 0 && all(p.places, isConstant) && !slices.Contains(p.places, arg.at())
}

// displacement is the cost of passing other things to a guard than its rule does. An element that the rule makes may
// stand for what it was made from: a guard that held then often goes on holding.
func (s *schema) displacement(f *function, args []*expr) (cost int) {
	for i, p := range f.params {
		if f.op != nil || len(p.places) == 0 || p.places[0].op == nil || args[i].at() == p.places[0] {
			continue
		}
		isField := slices.ContainsFunc(s.root.columns, func(c *column) bool { return c.place == p.places[0] })
		switch {
		case isField:
			cost += costOfAside
		case !s.copies[[2]place{p.places[0], args[i].at()}]:
			cost += costOfTest
		}
	}
	return cost
}
