package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// outcomes returns the normal form of what the equations say of a call, with a variable for its result.
func (w *worker) outcomes(call *term) (formula, result *term) {
	result = w.Var(simplify.ResultVar, checker.Type{})
	if formula, _ = w.unfold(call, result); formula == nil {
		return nil, result
	}
	return w.Normal(formula), result
}

// unfold returns what the equations say of a term that is the value of a call, or nil if the checker does not tell.
func (w *worker) unfold(call, value *term) (*term, *fact) {
	premises, ok := w.Termination(call)
	if !ok {
		return nil, nil
	}
	unfolded := w.Derive(checker.Unfold, []*term{call, value}, premises...)
	if unfolded == nil {
		return nil, nil
	}
	return unfolded.Clause()[len(unfolded.Clause())-1], unfolded
}

// resultTree guesses the value of a call as a choice among terms. It returns nil if a match would have to be chosen.
func (w *worker) resultTree(call *term) *term {
	formula, result := w.outcomes(call)
	if formula == nil {
		return nil
	}
	return w.treeOf(formula, result, nil)
}

// coveredTree is resultTree, on the guess that some equation always applies.
func (w *worker) coveredTree(call *term) *term {
	formula, result := w.outcomes(call)
	if formula == nil {
		return nil
	}
	// In CafeOBJ, what no equation covers is the marked call.
	unknown := w.Make(checker.Head{Form: checker.Call, Op: call.Op().ID, N: 1}, call.Args()...)
	if !w.IsLoose() {
		unknown = nil
	}
	return w.withoutStuck(w.treeOf(formula, result, unknown), call.Op())
}

// A branch is a value and the condition under which a call has it.
type branch struct{ cond, value *term }

func (w *worker) treeOf(formula, result, leftOut *term) *term {
	branches, ok := w.branches(formula, result)
	branches = slices.DeleteFunc(branches, func(b branch) bool { return b.value == leftOut })
	if !ok || len(branches) == 0 {
		return nil
	}
	tree := branches[len(branches)-1].value
	for _, b := range slices.Backward(branches[:len(branches)-1]) {
		tree = w.If(b.cond, b.value, tree)
	}
	return tree
}

func (w *worker) branches(formula, result *term) (found []branch, ok bool) {
	atom, positive := formula.Atom()
	switch {
	case formula == w.False:
		return nil, true
	case formula.Form() == checker.Equal && slices.Contains(formula.Args(), result):
		return []branch{{w.True, formula.Arg(1 - slices.Index(formula.Args(), result))}}, true
	case atom.Form() != checker.And:
		return nil, false
	case !positive:
		for _, negated := range atom.Args() {
			more, ok := w.branches(w.Not(negated), result)
			if ok { // the others are guessed to be impossible
				found = append(found, more...)
			}
		}
		return found, found != nil
	}
	at := slices.IndexFunc(atom.Args(), func(c *term) bool { return c.Mentions(result) })
	if at < 0 {
		return nil, false
	}
	cond := w.And(slices.Delete(slices.Clone(atom.Args()), at, at+1)...)
	found, ok = w.branches(atom.Arg(at), result)
	for i := range found {
		found[i].cond = w.And(cond, found[i].cond)
	}
	return found, ok && !cond.Mentions(result)
}

// withoutStuck leaves out the choices in which a call of f is stuck, on the guess that they never arise.
func (w *worker) withoutStuck(tree *term, f *checker.Op) *term {
	switch {
	case tree == nil || tree.Form() == checker.Construct && tree.Op() == f:
		return nil
	case tree.Form() != checker.If:
		return tree
	}
	yes, no := w.withoutStuck(tree.Arg(1), f), w.withoutStuck(tree.Arg(2), f)
	switch {
	case yes == nil:
		return no
	case no == nil:
		return yes
	}
	return w.If(tree.Arg(0), yes, no)
}

// mapLeaves applies a function to each term that a tree chooses among.
func (w *worker) mapLeaves(tree *term, change func(*term) *term) *term {
	if tree.Form() != checker.If {
		return change(tree)
	}
	return w.If(tree.Arg(0), w.mapLeaves(tree.Arg(1), change), w.mapLeaves(tree.Arg(2), change))
}

// supposing puts true in place of the conjuncts of one formula, where they occur in another.
func (w *worker) supposing(known, formula *term) *term {
	for _, conjunct := range known.Conjuncts() {
		atom, positive := conjunct.Atom()
		formula = w.Replace(formula, []*term{atom}, []*term{w.Bool(positive)})
	}
	return w.Normal(formula)
}
