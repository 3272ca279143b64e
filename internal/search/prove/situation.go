package prove

import (
	"fmt"
	"slices"

	"reprove/checker"
	"reprove/internal/search/scene"
	"reprove/internal/search/simplify"
	"reprove/internal/search/solve"
	rewriting "reprove/rewrite/term"
)

// Blank starts the name of a variable that stands for what a model leaves open.
const Blank = "?"

// A Situation is the model of a failed goal, in the user's terms. It is only a guide: no run need come to it, and it
// may break hypotheses that the solver did not get to.
type Situation struct {
	Before, After *rewriting.Term // Before is nil in a base case

	// Calls are the values of functions on what is left open, and Witnesses those of the goal's own variables.
	Calls     []Observation
	Witnesses []*rewriting.Term

	// Core is the state before, with only what the goal itself says of it and nothing that the hypotheses add.
	Core *Situation
}

// An Observation is the value of one call.
type Observation struct{ Call, Value *rewriting.Term }

type reader struct {
	*Prover
	model  *solve.Model
	terms  map[*solve.Value]*rewriting.Term
	within []*solve.Value // those whose arguments are being read
	blanks int
}

// Situation reads the model of a failure, before its solver is used again. It returns nil if there is none.
func (p *Prover) Situation(f *Failure) *Situation {
	if f.Model == nil {
		return nil
	}
	r := &reader{Prover: p, model: f.Model, terms: map[*solve.Value]*rewriting.Term{}}
	s := &Situation{}
	if f.Before != nil {
		s.Before = r.read(f.Before, f.Before.Type(), 0)
	}
	if f.After != nil && f.After.Type().Value && (f.Before == nil || simplify.JoinOf(f.After) == nil || f.Model.Value(f.After) != nil) {
		s.After = r.read(f.After, f.After.Type(), 0)
	}
	for t := range f.Model.Terms() {
		switch {
		case t.Form() == checker.Witness && f.Model.Value(t) != nil && p.Sort(r.sortOf(t.Type())) != nil && r.mentions(f, t):
			s.Witnesses = append(s.Witnesses, r.read(t, t.Type(), 0))
		case t.Form() == checker.Call && p.Symbol(t.Op()) != nil && !t.Op().IsCollection() && t.Op().Builtin == "":
			s.Calls = r.observe(s.Calls, t)
		}
	}
	return s
}

// Situation is the prover's, with its core.
func (in *Induction) Situation(f *Failure) *Situation {
	s := in.prover.Situation(f)
	if s == nil || f.Before == nil {
		return s
	}
	core := *f
	literals := f.Model.Core()
	_, core.Model, _ = in.refute(attempt{steps: guessSteps}, func(solver *solve.Solver) {
		solver.MaxCost = min(f.Model.MaxCost, coreCost)
		solver.Suppose(in.And(literals...))
	})
	s.Core = in.prover.Situation(&core)
	return s
}

// coreCost is how far the solver looks for the core of a model.
const coreCost = 3

func (r *reader) mentions(f *Failure, witness *term) bool {
	formulas := r.model.Tuple(f.Guard, f.Broken)
	return r.model.Replace(formulas, []*term{witness}, []*term{r.model.Cast(witness.Type(), r.model.True)}) != formulas
}

func (r *reader) observe(calls []Observation, t *term) []Observation {
	f, decl := r.Symbol(t.Op()), t.Op().Decls[0]
	if len(t.Args()) != f.Arity() || f.Assoc {
		return calls
	}
	args := make([]*rewriting.Term, f.Arity())
	for i, arg := range t.Args() {
		args[i] = r.read(arg, checker.Type{Sort: decl.Args[i], Value: true}, 0)
	}
	result := r.model.Normal(t)
	if r.model.Value(result) == nil {
		result = t
	}
	return append(calls, Observation{rewriting.AsWritten(f, args...), r.read(result, checker.Type{Sort: decl.Result, Value: true}, 0)})
}

// sortOf returns the least sort that holds a type.
func (r *reader) sortOf(typ checker.Type) (least checker.SortID) {
	if typ.Literals == 0 {
		return typ.Sort
	}
	for id := checker.SortID(1); r.Sort(id) != nil; id++ {
		if r.Fits(typ, checker.Type{Sort: id}) && r.Leq(id, least) {
			least = id
		}
	}
	return least
}

// maxReadDepth bounds the records that are written out where a model says nothing of them.
const maxReadDepth = 6

// read returns the value of a term. Where the model has none, it may still have those of the term's parts.
func (r *reader) read(t *term, typ checker.Type, depth int) *rewriting.Term {
	if r.Fits(t.Type(), typ) {
		typ = t.Type()
	}
	v := r.model.Value(t)
	if v != nil && v.Kind != solve.Unnamed {
		return r.value(v, typ, depth)
	}
	if v != nil && r.terms[v] != nil {
		return r.terms[v]
	}
	read := r.open(t, typ, depth, v != nil)
	if v != nil {
		r.terms[v] = read
	}
	return read
}

func (r *reader) open(t *term, typ checker.Type, depth int, isNamed bool) *rewriting.Term {
	constructors, sort := r.Constructors(typ), r.Sort(r.sortOf(typ))
	if sort == nil {
		sort = r.System.Module.Kinds[0].Top()
	}
	hasIdentity := func(f *checker.Op) bool {
		return f.IsCollection() && r.Symbol(f) != nil && r.Symbol(f).Identity != nil
	}
	if at := slices.IndexFunc(constructors, hasIdentity); at >= 0 {
		return r.Symbol(constructors[at]).Identity
	}
	var f *checker.Op
	if t.IsRigid() {
		f = t.Op()
	} else if len(constructors) == 1 && !r.IsOpen(typ) && r.MayBe(typ) == 0 && constructors[0].IsFree() && depth < maxReadDepth {
		f = constructors[0]
	}
	if f != nil && r.Symbol(f) != nil && f.IsFree() {
		args := make([]*rewriting.Term, f.Arity())
		for i := range args {
			args[i] = r.read(r.model.Select(f, i, t), r.ArgumentType(typ, f, i), depth+1)
		}
		return rewriting.App(r.Symbol(f), args...)
	}
	r.blanks++
	if isNamed && r.IsOpen(typ) && len(constructors) == 0 {
		return rewriting.Var(fmt.Sprint("id#", r.blanks), sort)
	}
	return rewriting.Var(fmt.Sprint(Blank, r.blanks), sort)
}

func (r *reader) value(v *solve.Value, typ checker.Type, depth int) *rewriting.Term {
	// A model that the solver gave up on may hold a value within itself.
	m, isCyclic := r.System.Module, slices.Contains(r.within, v)
	r.within = append(r.within, v)
	defer func() { r.within = r.within[:len(r.within)-1] }()
	switch v.Kind {
	case solve.Numeral:
		if number := m.Rat(v.Number.Rat()); number != nil {
			return number
		}
	case solve.Text:
		switch {
		case v.Term.IsOnly(checker.Booleans):
			return m.Bool(v.Term == r.model.True)
		case v.Term.IsOnly(checker.Strings):
			return m.Text(v.Term.Text())
		case v.Term.IsOnly(checker.Qids):
			return m.Qid(v.Term.Text())
		}
	case solve.Unnamed:
		return r.read(v.Term, typ, depth)
	case solve.Constructed:
		if f := r.Symbol(v.Op); f != nil && !isCyclic {
			args := make([]*rewriting.Term, len(v.Args))
			for i, arg := range v.Args {
				args[i] = r.value(arg, r.ArgumentType(typ, v.Op, i), depth+1)
			}
			return rewriting.App(f, args...)
		}
	case solve.Collection:
		if r.Symbol(v.Op) != nil && !isCyclic {
			return r.collection(v, r.ElementType(typ, v.Op), depth)
		}
	}
	return r.open(r.model.Cast(checker.Type{}, r.model.True), checker.Type{Sort: r.sortOf(typ)}, maxReadDepth, false)
}

// maxCopies bounds the copies of an element, and the gaps of a list, that are written out.
const maxCopies = 12

func (r *reader) collection(v *solve.Value, element checker.Type, depth int) *rewriting.Term {
	var parts []*rewriting.Term
	pad := func(length int) {
		for gaps := 0; len(parts) < length && gaps < maxCopies; gaps++ {
			parts = append(parts, r.read(r.model.Var(sampleVar, element), element, depth+1))
		}
	}
	for _, item := range v.Items {
		copies := min(item.N, maxCopies)
		if v.Op.IsList() {
			pad(item.N)
			copies = 1
		}
		parts = append(parts, slices.Repeat([]*rewriting.Term{r.value(item.Value, element, depth+1)}, copies)...)
	}
	if pad(v.Length); len(parts) == 1 {
		return parts[0]
	}
	return rewriting.App(r.Symbol(v.Op), parts...)
}

// Scene returns the states and the first few calls, with names like the user's for what the model leaves open.
func (s *Situation) Scene(declared map[string]*rewriting.Term) *scene.Scene {
	shown := &scene.Scene{Before: s.Before, After: s.After}
	for _, o := range s.Calls[:min(len(s.Calls), maxSimplified)] {
		fragment := rewriting.Fragment{Form: rewriting.Equals, Left: o.Call, Right: o.Value}
		shown.Facts = append(shown.Facts, scene.Fact{Cond: rewriting.Condition{fragment}})
	}
	return shown.Renamed(declared)
}
