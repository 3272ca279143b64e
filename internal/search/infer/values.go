package infer

import (
	"context"
	"slices"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/search/generate"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// A value numbers a term in normal form.
type value int32

// missing is the value of what a counterexample to induction says nothing of, and of a stuck call.
const missing value = 0

// A truth is the answer to a test. It is maybe where a value is missing.
type truth uint8

const (
	maybe truth = iota
	yes
	no
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) opposite() truth { return [...]truth{maybe, no, yes}[t] }

// values numbers terms, and remembers what functions make of them.
type values struct {
	ctx   context.Context
	world *ground.World
	index term.HashIndex
	facts []facts // by value
	calls map[call]value
	flow  *generate.Flow
}

type facts struct {
	term     *term.Term
	number   int64
	isNumber bool
	isOpaque bool // it holds a part that a counterexample leaves open
}

// maxParams bounds the parameters of a function or formula of the vocabulary.
const maxParams = 7

// A call is a function of the vocabulary on some values, with those of the fixed constants.
type call struct {
	function *function
	args     [maxParams]value
	fixed    int32
}

func newValues(ctx context.Context, w *ground.World, flow *generate.Flow) *values {
	return &values{ctx: ctx, world: w, facts: []facts{{isOpaque: true}}, calls: map[call]value{}, flow: flow}
}

func (vs *values) of(t *term.Term) value {
	if number, known := vs.index.Find(t.Hash(), func(n int) bool { return term.Equal(vs.facts[n+1].term, t) }); known {
		return value(number + 1)
	}
	f := facts{term: t, isOpaque: !t.IsGround() && t.Any(isBlank)}
	f.number, f.isNumber = t.Int64()
	vs.facts = append(vs.facts, f)
	return value(vs.index.Add(t.Hash()) + 1)
}

func isBlank(t *term.Term) bool { return t.IsVar() && strings.HasPrefix(t.Name(), prove.Blank) }

func (vs *values) term(v value) *term.Term { return vs.facts[v].term }

func (vs *values) equal(a, b value) truth {
	switch {
	case a == b && a != missing:
		return yes
	case a == missing || b == missing || isBlank(vs.term(a)) || isBlank(vs.term(b)):
		return maybe
	}
	return no
}

// apply returns the value of a call. That of a formula is true or false.
func (vs *values) apply(c call, fixed term.Subst) value {
	result, known := vs.calls[c]
	if known {
		return result
	}
	f, args := c.function, c.args[:len(c.function.params)]
	if !slices.Contains(args, missing) {
		s := slices.Clone(fixed)
		for i, param := range f.params {
			s = s.Bind(param.variable, vs.term(args[i]))
		}
		result = vs.evaluate(f, s, c.fixed)
	}
	vs.calls[c] = result
	return result
}

// applyTo is apply, where s gives values to the parameters.
func (vs *values) applyTo(f *function, s term.Subst) value {
	c := call{function: f}
	for i, p := range f.params {
		c.args[i] = vs.of(s.Lookup(p.variable))
	}
	return vs.apply(c, nil)
}

func (vs *values) meets(test *function, s term.Subst) bool {
	return len(test.cond) == 0 || vs.applyTo(test, s) == vs.truthValue(true)
}

func (vs *values) truthValue(b bool) value { return vs.of(vs.world.Module.Bool(b)) }

// evaluate gives nothing where the evaluation runs away, which shows nothing either.
func (vs *values) evaluate(f *function, s term.Subst, stamp int32) value {
	if f.compute != nil {
		return f.compute(s)
	}
	if f.query != nil {
		holds, _, err := f.query.Truth(vs.ctx, nil, s)
		if err != nil || holds == ground.Unknown {
			return missing
		}
		return vs.truthValue(holds == ground.True)
	}
	result, err := vs.world.Reduce(vs.ctx, f.body, s)
	for err == nil && !vs.world.IsConstructed(result) {
		decided := vs.interpret(result, stamp)
		if term.Equal(decided, result) {
			break
		}
		result, err = vs.world.Reduce(vs.ctx, decided, s)
	}
	if err != nil {
		return missing
	}
	if vs.world.IsConstructed(result) || isBlank(result) {
		return vs.of(result)
	}
	if result.Any(isBlank) {
		return missing
	}
	return vs.of(result) // a stuck call is a term like any other
}

// interpretations is how many meanings the sample gives to the tests that a specification leaves open.
const interpretations = 8

// isUnknownTest reports whether an operator is a test of which a CafeOBJ specification says nothing.
func isUnknownTest(m *term.Module, op *term.Symbol) bool {
	return op.Unspecified && op.Range == m.Bool(true).Kind() && m.EquationsOf(op) == nil
}

// interpret gives the innermost unknown tests in a term some truth, which is always the same for one stamp.
// Stamps that differ in their last bit give opposite truths.
func (vs *values) interpret(t *term.Term, stamp int32) *term.Term {
	if t.IsVar() || t.IsLiteral() {
		return t
	}
	inner := t.Map(func(arg *term.Term) *term.Term { return vs.interpret(arg, stamp) })
	if m := vs.world.Module; term.Equal(inner, t) && isUnknownTest(m, t.Symbol()) {
		return m.Bool(t.Hash()>>(8+stamp%interpretations/2)&1 == uint64(stamp&1))
	}
	return inner
}
