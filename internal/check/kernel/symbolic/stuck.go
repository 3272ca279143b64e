package symbolic

import (
	"fmt"
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// stuckness says where the reachable states may hold stuck calls.
type stuckness struct {
	sorts   map[*term.Sort]bool // a part of a state of one of these sorts may hold one
	problem error               // rules may apply inside one, where no context reaches
}

// MayGetStuck reports whether the equations alone leave it open that a state has a sort and
// yet holds a stuck call.
func (th *Theory) MayGetStuck() bool {
	for sort, stuck := range th.stuck().sorts {
		if stuck && !sort.IsKind() {
			return true
		}
	}
	return th.stuck().problem != nil
}

// MayHoldStuck reports whether a part of a reachable state that has this sort may hold a stuck call.
func (th *Theory) MayHoldStuck(sort *term.Sort) bool { return th.stuck().sorts[sort] }

// StepsInStuck returns an error if rules may apply inside a stuck call, which no Transition covers.
func (th *Theory) StepsInStuck() error { return th.stuck().problem }

// findStuck works out the least set of sorts that is closed under all that steps evaluate.
func (th *Theory) findStuck() *stuckness {
	finder := &stuckFinder{Simplifier: th.Simplifier(), sorts: map[*term.Sort]bool{}}
	for known := -1; known != len(finder.sorts); {
		known, finder.calls = len(finder.sorts), nil
		for _, init := range th.system.Inits {
			finder.statement(init.Term, init.Cond)
		}
		for _, rule := range th.system.Rules {
			finder.statement(rule.Right, rule.Cond)
		}
		finder.spread()
	}
	result := &stuckness{sorts: finder.sorts}
	for _, rule := range th.system.Rules {
		p := &placer{Scope: &Scope{Theory: th}, left: rule.Left}
		for _, f := range finder.calls {
			inside := slices.ContainsFunc(f.Domain, func(kind *term.Kind) bool { return p.occursIn(kind.Top(), map[*term.Sort]bool{}) })
			if inside && th.system.Reach == nil && !th.operators[f.Index].constructor {
				result.problem = fmt.Errorf("a call of %s may get stuck, and the rule at %v may then apply inside it", f, rule.Pos)
			}
		}
	}
	return result
}

type stuckFinder struct {
	*Simplifier
	sorts map[*term.Sort]bool
	calls []*term.Symbol // that are not known to give values
}

func (finder *stuckFinder) statement(result *term.Term, cond term.Condition) {
	terms := []*term.Term{result}
	for _, fragment := range cond {
		switch fragment.Form {
		case term.Matches:
			terms = append(terms, fragment.Right)
		case term.Rewrites:
			terms = append(terms, fragment.Left)
		case term.Equals, term.HasSort:
		}
	}
	for _, t := range terms {
		var names term.Subst
		for i, v := range t.AppendVars(nil) {
			class := logic.Bound
			if finder.sorts[v.Sort()] {
				class |= logic.Wild
			}
			names = append(names, term.Binding{Var: v, Value: logic.NewVar(class, i, "", v.Sort())})
		}
		finder.visit(finder.Evaluated(names.Apply(t)))
	}
	// Rules below the top make Maude evaluate every constructor above them again.
	for _, f := range finder.module.Symbols {
		if op := &finder.operators[f.Index]; op.normaliser != nil && !finder.isTotal(f) && finder.definition(f).merges == nil {
			finder.enter(f)
		}
	}
}

func (finder *stuckFinder) visit(t *term.Term) {
	if t.IsVar() || finder.IsValue(t) {
		return
	}
	for _, arg := range t.Args() {
		finder.visit(arg)
	}
	f := t.Symbol()
	if inner := finder.Normalised(t); inner != nil {
		finder.enter(inner.Symbol())
	}
	if finder.constructs(t) || finder.Normalised(t) != nil || t.Is(term.Branch) && finder.isBool(t.Args()[0]) {
		return
	}
	finder.sorts[f.Range.Top()] = true
	for _, d := range f.Decls {
		if !finder.keeps(f, d) || slices.ContainsFunc(d.Args, func(arg *term.Sort) bool { return finder.sorts[arg] }) {
			finder.sorts[d.Result] = true
		}
	}
	finder.enter(f)
}

func (finder *stuckFinder) enter(f *term.Symbol) {
	if !slices.Contains(finder.calls, f) {
		finder.calls = append(finder.calls, f)
		for _, eq := range finder.operators[f.Index].statements {
			finder.statement(eq.Right, eq.Cond)
		}
	}
}

// spread marks the sorts whose terms may have parts of marked sorts.
func (finder *stuckFinder) spread() {
	if len(finder.sorts) == 0 {
		return
	}
	marked := func(sort *term.Sort) bool { return finder.sorts[sort] }
	for _, f := range finder.module.Symbols {
		for _, d := range f.Decls {
			if !finder.operators[f.Index].constructor {
				break
			}
			if slices.ContainsFunc(d.Args, marked) {
				finder.sorts[d.Result] = true
			}
			if slices.ContainsFunc(f.Domain, func(kind *term.Kind) bool { return marked(kind.Top()) }) {
				finder.sorts[f.Range.Top()] = true
			}
		}
	}
	for _, mb := range finder.module.Memberships {
		if mb.Left.Any(func(t *term.Term) bool { return t.IsVar() && marked(t.Sort()) || finder.IsCall(t) }) {
			finder.sorts[mb.Sort] = true
		}
	}
	for _, kind := range finder.module.Kinds {
		for _, sort := range kind.Sorts {
			if slices.ContainsFunc(kind.Sorts, func(sub *term.Sort) bool { return marked(sub) && sub.Leq(sort) }) {
				finder.sorts[sort] = true
			}
		}
	}
}
