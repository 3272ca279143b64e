package simplify

import (
	"slices"

	"reprove/checker"
)

// A Library says what has been shown of each function.
type Library interface {
	Function(asker *Simplifier, f *checker.Op) *Function
}

// A Function is what has been shown of an operator with equations. Its terms and facts may be of any table.
type Function struct {
	// Termination is nil for a function that is not recursive, and for one that must not be unfolded.
	Termination *fact
	// Structural says that each recursive call is on a part of a pattern.
	Structural bool

	Typings []Property // that the call has a type; the narrowest come first
	Closed  []Property // equations of the call with a term that needs no recursion
	Laws    []Property // other clauses about the call

	// Opaque says that a call is better left to the solver than expanded, unless its constructors decide it.
	Opaque bool
	// Described says that the laws tell all there is to know, so that calls need no unfolding.
	Described bool
	// Observes are the places of the histories that it looks into. A call is unfolded only where it has a last step.
	Observes []int
	// Abbreviates says that it only names a term about a history, as the guard of a transition does.
	Abbreviates bool
	// Elementwise says the same of a function on collections, but for its calls on one element or none.
	Elementwise *Elementwise

	Associative *Property // its variables have the type on which that is so
}

// Elementwise names the argument that a function goes through, and its kind of collection.
type Elementwise struct {
	At   int
	Join *checker.Op
}

// A Property is a fact about the call of a function on some arguments, which hold variables.
type Property struct {
	Args []*term
	Vars []*term
	Fact *fact
}

// Function returns what is known of f.
func (s *Simplifier) Function(f *checker.Op) *Function {
	known := s.functions[f]
	if known == nil {
		known = s.library.Function(s, f)
		s.functions[f] = known
	}
	return known
}

// Instance returns a property at the arguments of a call, if they match and have the types that it needs.
func (s *Simplifier) Instance(p Property, call *term) *fact {
	if len(p.Args) != len(call.Args()) {
		return nil
	}
	vars, values := make([]*term, len(p.Vars)), make([]*term, len(p.Vars))
	for i, v := range p.Vars {
		vars[i] = s.Import(v)
	}
	for i, arg := range call.Args() {
		if !s.matches(s.Import(p.Args[i]), arg, vars, values) {
			return nil
		}
	}
	return s.Derive(checker.Substitute, []*term{s.Tuple(vars...), s.Tuple(values...)}, p.Fact)
}

func (s *Simplifier) matches(pattern, t *term, vars, values []*term) bool {
	if at := slices.Index(vars, pattern); at >= 0 {
		if values[at] == nil && s.HasType(t, pattern.Type()) {
			values[at] = t
		}
		return values[at] == t
	}
	if len(pattern.Args()) == 0 {
		return pattern == t
	}
	return pattern.Head() == t.Head() &&
		slices.EqualFunc(pattern.Args(), t.Args(), func(p, arg *term) bool { return s.matches(p, arg, vars, values) })
}

// Termination returns the facts that the checker needs before it unfolds a call, if there are such.
func (s *Simplifier) Termination(call *term) (premises []*fact, ok bool) {
	if len(call.Op().Cycle()) == 0 {
		return nil, true
	}
	shown := s.Function(call.Op()).Termination
	if shown == nil || !slices.EqualFunc(call.Args(), shown.Clause()[0].Arg(0).Binds(), s.HasType) {
		return nil, false
	}
	return []*fact{shown}, true
}

func (s *Simplifier) call(t *term) *fact {
	f := t.Op()
	switch {
	case f.IsCollection():
		return nil
	case t.Head().N != 0:
		return s.onOneElement(t)
	case f.Builtin != "":
		return s.builtin(t)
	case !f.IsDefined():
		return s.guardDeclared(t)
	}
	known := s.Function(f)
	if len(t.Args()) > 2 && f.Assoc {
		return s.regroup(t, known)
	}
	for _, closed := range known.Closed {
		if proof := s.Instance(closed, t); proof != nil && s.isAbout(proof, t) {
			return proof
		}
	}
	if proof := s.guard(t, known.Closed); proof != nil {
		return proof
	}
	if at := slices.IndexFunc(t.Args(), s.choosesConstructor); at >= 0 && s.Inspects(f, at) {
		return s.lift(t, at)
	}
	if s.isWorthExpanding(t, known) {
		if proof := s.Expand(t); proof != nil {
			return proof
		}
	}
	if proof := s.unfoldOnList(t, known); proof != nil {
		return proof
	}
	return s.typed(t, known)
}

func (s *Simplifier) isAbout(equation *fact, t *term) bool {
	from, _ := equation.Sides()
	return from == t
}

// Expand returns the equation of a call with a choice among the right sides of its equations.
func (s *Simplifier) Expand(call *term) *fact {
	premises, ok := s.Termination(call)
	if !ok {
		return nil
	}
	s.Spend(4 * call.Op().Equations())
	proof := s.Derive(checker.Expand, []*term{call}, premises...)
	if to := After(call, proof); to.Form() == checker.Call && to.Op() == call.Op() && to.Head().N != 0 {
		return nil
	}
	return proof
}

// typed casts a call to the type that it has been shown to have.
func (s *Simplifier) typed(t *term, known *Function) *fact {
	for _, typing := range known.Typings {
		if shown := s.Instance(typing, t); shown != nil {
			test := shown.Clause()[0]
			if test.Form() != checker.Is || test.Arg(0) != t {
				return nil
			}
			proof := s.Derive(checker.Retype, []*term{t, s.Var(0, test.Head().Type)}, shown)
			s.remember(After(t, proof), nil)
			return proof
		}
	}
	if proof := s.guard(t, known.Typings); proof != nil {
		return proof
	}
	return nil
}

// guard parts the case in which the arguments of a call have the types that the last of some properties needs.
func (s *Simplifier) guard(t *term, properties []Property) *fact {
	for _, p := range slices.Backward(properties) {
		if slices.Equal(p.Args, p.Vars) {
			return s.guardBy(t, p.Vars)
		}
	}
	return nil
}

func (s *Simplifier) guardBy(t *term, vars []*term) *fact {
	if len(vars) != len(t.Args()) {
		return nil
	}
	needed := false
	for i, arg := range t.Args() {
		test := s.Is(vars[i].Type(), arg)
		// A constructed argument shows its equations more than a cast of it would.
		if test != s.True && (s.Normal(test) == s.False || arg.Form() == checker.Construct && arg.Op().IsDefined()) {
			return nil
		}
		needed = needed || test != s.True
	}
	if !needed {
		return nil
	}
	return s.By(checker.Guard, append([]*term{t}, vars...)...)
}

func (s *Simplifier) builtin(t *term) *fact {
	if proof := s.By(checker.Evaluate, t); proof != nil {
		return proof
	}
	if t.Type().Value {
		return nil
	}
	for i, arg := range t.Args() {
		if s.isSmallChoice(arg) && !arg.Type().Value && len(t.Args()) <= 2 {
			return s.lift(t, i)
		}
	}
	if proof := s.guardDeclared(t); proof != nil || !t.Op().IsDefined() {
		return proof
	}
	if s.isWorthExpanding(t, s.Function(t.Op())) {
		return s.Expand(t)
	}
	return nil
}

// guardDeclared parts the case in which a built-in, or an operator of a theory, is within its widest declaration.
func (s *Simplifier) guardDeclared(t *term) *fact {
	f := t.Op()
	if t.Type().Value || len(f.Decls) == 0 || f.Arity() == 0 {
		return nil
	}
	var widest []*term
	for _, d := range f.Decls[:len(f.Decls)-1] {
		if f.Builtin != "" && !d.Total {
			continue
		}
		vars := make([]*term, len(t.Args()))
		wider := true
		for i := range vars {
			typ := s.Canonical(checker.Type{Sort: d.Args[min(i, len(d.Args)-1)], Value: true})
			if f.Builtin != "" && s.MayBe(typ) != 0 {
				typ = checker.LiteralType(s.DeclaredLiterals(typ))
			}
			if !s.IsInhabited(typ) {
				return nil
			}
			vars[i] = s.Var(i, typ)
			wider = wider && (widest == nil || s.Fits(widest[i].Type(), typ))
		}
		if wider {
			widest = vars
		}
	}
	if widest == nil || !s.Call(f, widest...).Type().Value {
		return nil
	}
	return s.guardBy(t, widest)
}

func (s *Simplifier) regroup(t *term, known *Function) *fact {
	p := known.Associative
	if p == nil || slices.ContainsFunc(t.Args(), func(arg *term) bool { return !s.HasType(arg, p.Vars[0].Type()) }) {
		return nil
	}
	return s.Derive(checker.Regroup, []*term{t, p.Vars[0]}, p.Fact)
}

// maxNumeral bounds the number that a recursion on s N is unrolled for, beside an unknown.
const maxNumeral = 16

// isWorthExpanding reports whether unfolding a call is sure to come to an end, and leaves no pattern undecided.
func (s *Simplifier) isWorthExpanding(t *term, known *Function) bool {
	f := t.Op()
	if len(f.Cycle()) == 0 && !known.Opaque || known.Abbreviates {
		return f.Builtin == "" || slices.ContainsFunc(t.Args(), (*term).IsRigid)
	}
	if !slices.ContainsFunc(t.Args(), func(arg *term) bool { return !isConstant(arg) }) {
		return true
	}
	if !known.Structural && len(f.Cycle()) > 0 {
		return false
	}
	return s.isDecided(t) && !s.matchesCollection(t)
}

// matchesCollection reports whether an equation takes apart a collection that a call has, and so leaves a choice.
func (s *Simplifier) matchesCollection(t *term) bool {
	for i := range t.Op().Equations() {
		left, _, _, _ := s.Equation(t.Op(), i)
		for j, pattern := range left.Args() {
			if JoinOf(pattern) != nil && s.prematch(pattern, t.Arg(j)) == matched {
				return true
			}
		}
	}
	return false
}

// isDecided reports whether the constructors in a call decide which patterns of its equations it has.
func (s *Simplifier) isDecided(t *term) bool {
	f, inspects := t.Op(), false
	for i := range f.Equations() {
		left, _, _, _ := s.Equation(f, i)
		verdict := matched
		if len(left.Args()) != len(t.Args()) {
			return false
		}
		for j, pattern := range left.Args() {
			verdict = max(verdict, s.prematch(pattern, t.Arg(j)))
			inspects = inspects || pattern.Form() != checker.Variable
		}
		if verdict == undecided || f.Comm && verdict == clashed && !isSettled(t.Arg(0)) && !isSettled(t.Arg(1)) {
			return false
		}
	}
	return inspects
}

type verdict int

const (
	matched verdict = iota
	undecided
	clashed
)

// prematch says whether the constructors of a term decide if it has those of a pattern.
func (s *Simplifier) prematch(pattern, t *term) verdict {
	switch {
	case pattern.Form() == checker.Variable:
		return matched
	case s.Equal(pattern, t) == s.False:
		return clashed
	case JoinOf(pattern) != nil:
		return s.prematchParts(pattern.Op(), pattern.Args(), t)
	case pattern.Form() == checker.Construct && len(pattern.Op().EmptyOf()) == 1 && s.hasElement(pattern.Op().EmptyOf()[0], t):
		return clashed
	case pattern.Head() == t.Head() && len(pattern.Args()) == len(t.Args()) && JoinOf(t) == nil:
		result := matched
		for i, arg := range pattern.Args() {
			result = max(result, s.prematch(arg, t.Arg(i)))
		}
		return result
	case pattern.Form() == checker.Call && t.Form() == checker.Call && t.Op().Constructor:
		return clashed // another step of a history
	case pattern.Form() == checker.Construct && pattern.Op().Builtin == "s" && t.IsOnly(checker.PositiveIntegers):
		if n, ok := s.LinearOf(t).Constant.Small(); ok && n > 0 && n <= maxNumeral {
			return s.prematch(pattern.Arg(0), s.Sub(t, s.Int(1)))
		}
	}
	return undecided
}

// unfoldOnList gives the value of a call on a collection whose form leaves only one equation and one match.
func (s *Simplifier) unfoldOnList(t *term, known *Function) *fact {
	if !known.Structural && len(t.Op().Cycle()) > 0 || !s.isDecided(t) {
		return nil
	}
	premises, ok := s.Termination(t)
	if !ok {
		return nil
	}
	result := s.Var(ResultVar, checker.Type{})
	if t.Mentions(result) || s.unfolding[t] {
		return nil
	}
	s.unfolding[t] = true // a case that cannot arise may have the same call again
	defer delete(s.unfolding, t)
	unfolded := s.Derive(checker.Unfold, []*term{t, result}, premises...)
	if unfolded == nil || len(unfolded.Clause()) != 2 {
		return nil
	}

	outcome := s.Normal(unfolded.Clause()[1])
	at := slices.Index(outcome.Args(), result)
	if at < 0 || outcome.Form() != checker.Equal {
		return nil
	}
	if proof := s.Simplify(unfolded.Clause()[1]); proof != nil {
		unfolded = s.Derive(checker.Transport, nil, unfolded, proof)
	}
	same := s.Derive(checker.Substitute, []*term{s.Tuple(result), s.Tuple(t)}, unfolded)
	return s.Derive(checker.Orient, []*term{t, outcome.Arg(1 - at)}, same)
}

// onOneElement gives the value of a marked call on an element whose form leaves only one result.
func (s *Simplifier) onOneElement(marked *term) *fact {
	f := marked.Op()
	if f.Builtin != "" || !f.IsDefined() || s.IsLoose() { // there, a mark stands for an unknown value
		return nil
	}
	known := s.Function(f)
	if e := known.Elementwise; e == nil || !marked.Arg(e.At).IsRigid() || known.Closed == nil {
		return nil
	}
	plain := s.Call(f, marked.Args()...)
	unfolded := s.unfoldOnList(plain, known)
	if unfolded == nil {
		return nil
	}
	return s.Then(s.Derive(checker.Orient, []*term{marked, plain}, s.By(checker.Describe, marked)), unfolded)
}

func (s *Simplifier) hasElement(f *checker.Op, t *term) bool {
	return slices.ContainsFunc(checker.Parts(f, t), func(part *term) bool { return s.IsElement(f, part) })
}

// prematchParts is prematch for a collection. It decides where the elements of a list's pattern are at its ends.
func (s *Simplifier) prematchParts(f *checker.Op, patterns []*term, t *term) verdict {
	parts, result := checker.Parts(f, t), matched
	if t == s.Empty(f) {
		parts = nil
	}
	if f.Comm && len(parts) > 0 && !s.IsElement(f, t) {
		return undecided
	}
	for len(patterns) > 0 {
		p, at := 0, 0
		if !s.IsElement(f, patterns[0]) {
			p, at = len(patterns)-1, len(parts)-1
		}
		switch {
		case !s.IsElement(f, patterns[p]) && len(patterns) == 1:
			return result
		case !s.IsElement(f, patterns[p]):
			return undecided
		case len(parts) == 0:
			return clashed
		case !s.IsElement(f, parts[at]):
			return undecided
		}
		result = max(result, s.prematch(patterns[p], parts[at]))
		patterns, parts = slices.Delete(slices.Clone(patterns), p, p+1), slices.Delete(slices.Clone(parts), at, at+1)
	}
	return result
}

func (s *Simplifier) choosesConstructor(t *term) bool {
	shows := func(branch *term) bool { return branch.Form() == checker.Construct || s.choosesConstructor(branch) }
	return s.isSmallChoice(t) && (shows(t.Arg(1)) || shows(t.Arg(2)))
}

// Inspects reports whether an equation of a function has a constructor in one argument.
func (s *Simplifier) Inspects(f *checker.Op, at int) bool {
	for i := range f.Equations() {
		if left, _, _, _ := s.Equation(f, i); at < len(left.Args()) && left.Arg(at).Form() != checker.Variable {
			return true
		}
	}
	return false
}

// IsRecursiveCall reports whether a term is a call of a recursive function, perhaps with its type.
func IsRecursiveCall(t *term) bool {
	if t.Form() == checker.Cast {
		t = t.Arg(0)
	}
	return t.Form() == checker.Call && len(t.Op().Cycle()) > 0
}

// Unfold says that if a term is the value of a call, it is the result of an equation that applies.
// A collection that a function builds stays whole, and is not matched against the value, if the function is recursive or
// its type is still to be shown.
func (s *Simplifier) Unfold(call, value *term, termination []*fact) *fact {
	result := s.Var(ResultVar, checker.Type{})
	builds := func(join *checker.Op) bool { return s.MayHead(checker.Type{Sort: call.Op().Decls[0].Result}, join) }
	isPlain := len(call.Op().Cycle()) == 0 && s.hasKnownType(call)
	if isPlain || call.Mentions(result) || !slices.ContainsFunc(s.Collections(), builds) {
		return s.Derive(checker.Unfold, []*term{call, value}, termination...)
	}
	unfolded := s.Derive(checker.Unfold, []*term{call, result}, termination...)
	if unfolded == nil {
		return nil
	}
	if proof := s.Simplify(unfolded.Clause()[len(unfolded.Clause())-1]); proof != nil {
		unfolded = s.Derive(checker.Transport, nil, unfolded, proof)
	}
	unfolded = s.Derive(checker.Substitute, []*term{s.Tuple(result), s.Tuple(value)}, unfolded)
	for _, formula := range unfolded.Clause() {
		s.keepQuantifiers(formula)
	}
	return unfolded
}

func (s *Simplifier) hasKnownType(call *term) bool {
	known := s.Function(call.Op())
	return known != nil && len(known.Typings) > 0
}

func (s *Simplifier) keepQuantifiers(formula *term) {
	switch formula.Form() {
	case checker.Exists:
		if !s.isKnown(formula) {
			s.remember(formula, nil)
		}
	case checker.And, checker.Not:
		for _, part := range formula.Args() {
			s.keepQuantifiers(part)
		}
	}
}
