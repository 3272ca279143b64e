package report

import (
	"fmt"
	"strings"

	"reprove/internal/read/model"
	"reprove/internal/search/budget"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// goalTitle introduces the case at which a proof got stuck.
func goalTitle(goal *settle.Goal, name func(*term.Statement) string) string {
	switch {
	case goal.Rule != nil:
		return "This case of " + name(goal.Rule) + " could not be ruled out"
	case goal.InHistory:
		return "This case of the step to " + show(goal.Form.Value) + " could not be ruled out"
	case goal.Form != nil:
		return fmt.Sprintf("This case, with %s = %s, could not be ruled out", goal.Form.Var.Name(), show(goal.Form.Value))
	case goal.Base:
		return "This initial state could not be ruled out"
	}
	return "This case could not be ruled out"
}

// advice says what to try next for an open claim, or else nothing. A suggested lemma follows it.
func advice(v *settle.Verdict) string {
	group := v.Block.GroupOf(v.Claim)
	switch {
	case v.Status != settle.Open || group == nil:
		return ""
	case v.Awaits != nil:
		return "work on " + v.Awaits[0] + " first."
	case v.TooDeep:
		return "write the rule on the whole state, or make the data an `assoc` list or a multiset."
	case v.Suggestion != nil:
		return "if no such state is reachable, add a lemma that says so, such as"
	case strings.Contains(v.Reason, budget.ErrTime.Error()) && v.CTI == nil && v.Argument == nil:
		return "give it more time with --timeout, or state a lemma that takes the proof a step on."
	case v.Claim.Kind.IsLiveness():
		return adviceOnLiveness(v, group)
	case v.Goal == nil:
		return ""
	case v.Claim.Kind == model.Equation:
		return adviceOnEquation(v.Goal, group.Method)
	case v.Goal.Base:
		return fmt.Sprintf("no invariant helps in a base case. If `init` (line %d) allows a state that you do not mean, "+
			"add a condition there. If not, state a `lemma` about the functions in this case.", v.Block.Inits[0].Pos.Line)
	case group.Method == model.Simplify && v.Claim.Kind != model.Refines:
		return "`simplify` uses only the lemmas. Try `by induction`."
	case group.Method == model.Auto:
		return "if no run reaches the state before, state a lemma that says why. If one does, the claim is false."
	}
	return "if no run reaches the state before, state a lemma that says why, " +
		"or remove the `prove` line so that `auto` looks for one."
}

func adviceOnEquation(goal *settle.Goal, method model.Method) string {
	switch {
	case goal.InHistory:
		return "if no run reaches a state with these facts, state an invariant that says why, and prove the two together."
	case goal.Form == nil && method == model.Simplify:
		return "try `by induction on` a variable that a function recurses on, or state a lemma about that function."
	case goal.Form == nil:
		return "state a lemma about the calls in this case."
	}
	return "state a lemma that leads from the hypothesis to this case, or make the claim more general."
}

func adviceOnLiveness(v *settle.Verdict, group *model.Group) string {
	switch {
	case v.Argument != nil:
		return "`reprove explain` shows the argument. State the invariants that it needs, or raise --timeout."
	case v.Goal == nil:
		return ""
	case group.Ranking != nil:
		return "if no waiting run takes this step, state an invariant that says why. If one does, change the ranking."
	}
	return "if steps like this can go on for ever, the claim is false, and may lack a `fair` line. " +
		"If not, say what they use up with `by ranking`, or split the claim into shorter ones."
}
