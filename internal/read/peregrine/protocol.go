// Package peregrine reads population protocols in the JSON format of the Peregrine tool.
//
// A protocol becomes a net with two goals: inputs that meet its predicate end in a lasting
// consensus on true, and all others in one on false. It can also be written out in Maude.
package peregrine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A Protocol is the content of one file. The places of its net are its states.
type Protocol struct {
	Title string
	*petri.Net
	Pos diag.Pos // of the predicate

	statement               string // the claim in words
	initial, accepting      []bool // by state
	predicate, precondition condition
}

// maxErrors keeps one misspelt state from being reported for thousands of transitions.
const maxErrors = 20

// Load reads a protocol from a file. A fault in its content is a diag.List or a diag.Error.
func Load(file string, read func(string) ([]byte, error)) (*Protocol, error) {
	src, err := read(file)
	if err != nil {
		return nil, err
	}
	if err := token.CheckSize(file, src); err != nil {
		return nil, err
	}
	r := &reader{source: source{file, []byte(token.Decode(src))}, numbers: map[string]int{}, net: &petri.Net{}}
	root, err := r.parse()
	if err != nil {
		return nil, err
	}
	if !root.isObject() {
		return nil, r.errorf(root.start, `a protocol is a JSON object, with "states", "transitions" and more`)
	}
	if inner, isWrapped := r.field(root, "protocol", false); isWrapped && inner.isObject() {
		root = inner // as some generators print it
	}
	r.declare(root)
	if r.errs != nil {
		return nil, r.errs
	}
	p := &Protocol{Net: r.net, Title: cmp.Or(r.label(root, "title"), strings.TrimSuffix(filepath.Base(file), ".json"))}
	for _, t := range r.list(root, "transitions").items {
		r.transition(t)
	}
	inputs := r.list(root, "initialStates")
	if inputs.isArray() && len(inputs.items) == 0 {
		r.fail(r.errorf(inputs.start, "there is no initial state, and so no input"))
	}
	p.initial, p.accepting = r.set(inputs), r.set(r.list(root, "trueStates"))
	if v, found := r.field(root, "predicate", true); found {
		p.predicate, p.Pos = r.condition(v), r.pos(v.start)
		p.statement = fmt.Sprint("computes ", v.token)
	}
	p.precondition = condition{operator: "&&"}
	if v, found := r.field(root, "precondition", false); found && v.token != "" {
		p.precondition = r.condition(v)
		p.statement += fmt.Sprint(" if ", v.token)
	}
	if err := r.errs.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// Problem returns what it takes for p to compute its predicate on inputs of two or more agents.
func (p *Protocol) Problem() *petri.Problem {
	agents := func(states []bool, in bool) presburger.Term {
		var counts []presburger.Term
		for q, member := range states {
			if member == in {
				counts = append(counts, presburger.Var(q))
			}
		}
		return presburger.Sum(counts...)
	}
	none := func(states []bool, in bool) presburger.Formula {
		return presburger.AtMost(agents(states, in), presburger.Int(0))
	}
	input := presburger.And(none(p.initial, false), presburger.AtMost(presburger.Int(2), agents(p.initial, true)), p.precondition.formula())
	yes := p.predicate.formula()
	return &petri.Problem{Net: p.Net, Goals: []petri.Goal{
		{Consensus: new(true), Pre: presburger.And(input, yes), Post: none(p.accepting, false)},
		{Consensus: new(false), Pre: presburger.And(input, presburger.Not(yes)), Post: none(p.accepting, true)},
	}}
}

type reader struct {
	source
	net     *petri.Net
	numbers map[string]int // of the states
	errs    diag.List
}

func (r *reader) fail(err *diag.Error) { r.errs = append(r.errs, err) }

func (r *reader) full() bool { return len(r.errs) >= maxErrors }

// field finds a key of an object. One whose value is null counts as absent.
func (r *reader) field(object value, key string, required bool) (v value, found bool) {
	var keys []string
	for pair := range slices.Chunk(object.items, 2) {
		name := pair[0].name()
		keys = append(keys, name)
		if name == key && pair[1].token != nil {
			if found {
				r.fail(r.errorf(pair[0].start, "%q is given twice", key))
			}
			v, found = pair[1], true
		}
	}
	if !found && required {
		err := r.errorf(object.start, "this object has no %q", key)
		if near, ok := diag.Closest(key, keys); ok && near != key {
			err.Hint = "is " + strconv.Quote(near) + " misspelt?"
		}
		r.fail(err)
	}
	return v, found
}

func (r *reader) label(object value, key string) string {
	v, _ := r.field(object, key, false)
	return strings.Join(strings.Fields(v.name()), " ")
}

func (r *reader) list(object value, key string) value {
	v, found := r.field(object, key, true)
	if found && !v.isArray() {
		r.fail(r.errorf(v.start, "%q must be a list", key))
		return value{}
	}
	return v
}

func (r *reader) declare(root value) {
	states := r.list(root, "states")
	if len(states.items) > petri.MaxPlaces {
		r.fail(r.errorf(states.start, "there are more than %d states", petri.MaxPlaces))
		return
	}
	for _, v := range states.items {
		name, ok := r.name(v)
		if _, known := r.numbers[name]; ok && !known {
			r.numbers[name] = len(r.net.Places)
			r.net.Places = append(r.net.Places, name)
		}
	}
}

func (r *reader) name(v value) (string, bool) {
	name := v.name()
	if name == "" && !r.full() {
		r.fail(r.errorf(v.start, "a state must be a number or a string that is not empty"))
	}
	return name, name != ""
}

func (r *reader) unknownState(offset int, name string) *diag.Error {
	return r.errorf(offset, `the state %q is not among "states"`, name).Suggest(name, r.net.Places)
}

func (r *reader) multiset(list value) petri.Multiset {
	var m petri.Multiset
	for _, v := range list.items {
		name, ok := r.name(v)
		if q, known := r.numbers[name]; ok && known {
			m = append(m, q)
		} else if ok && !r.full() {
			r.fail(r.unknownState(v.start, name))
		}
	}
	slices.Sort(m)
	return m
}

func (r *reader) set(list value) []bool {
	set := make([]bool, len(r.net.Places))
	for _, q := range r.multiset(list) {
		set[q] = true
	}
	return set
}

func (r *reader) transition(v value) {
	if r.full() {
		return
	}
	if !v.isObject() {
		r.fail(r.errorf(v.start, `a transition must be an object, with "pre" and "post"`))
		return
	}
	pre, post := r.list(v, "pre"), r.list(v, "post")
	switch size := len(pre.items); {
	case !pre.isArray() || !post.isArray():
		return
	case size != len(post.items):
		r.fail(r.errorf(post.start, `"pre" has %d agents and "post" has %d, but a transition keeps their number`, size, len(post.items)))
	case size == 0 || size > petri.MaxArity:
		r.fail(r.errorf(pre.start, "a transition must have from 1 to %d agents", petri.MaxArity))
	}
	t := petri.Transition{Name: r.label(v, "name"), Pre: r.multiset(pre), Post: r.multiset(post)}
	if t.Name == "" {
		t.Name = r.net.Format(t.Pre) + " -> " + r.net.Format(t.Post)
	}
	// A meeting that changes nothing has no bearing on where runs end.
	if !slices.Equal(t.Pre, t.Post) {
		r.net.Transitions = append(r.net.Transitions, t)
	}
}
