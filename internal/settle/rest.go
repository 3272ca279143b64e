package settle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/rewrite/term"
)

// checkRests refuses a claim that lists some elements of a multiset and no rest, if it holds as it is typed and
// fails with a rest. Its author most likely means the claim that fails.
func (b *blockCheck) checkRests(ctx context.Context, j job) error {
	for _, claim := range b.holding() {
		if claim.Kind != model.Safety && claim.Kind != model.Probability && claim.Kind != model.LeadsTo ||
			claim.Exact {
			continue
		}
		r := &relaxer{module: b.Module}
		relaxed := r.claim(claim)
		for i := 0; i < len(b.instances) && r.listed != nil; i++ {
			if failure := b.instances[i].failure(ctx, relaxed); failure != "" {
				j.faults = append(j.faults, r.fault(claim, failure))
				break
			}
		}
	}
	return nil
}

// failure says how a claim is found to fail, or returns "".
func (in *instance) failure(ctx context.Context, claim *model.Claim) string {
	// After an error, or out of time, nothing is found.
	switch claim.Kind {
	case model.Probability:
		if figure, err := in.calculator.Figure(ctx, claim); err == nil && figure.Theorem == nil {
			return "the probability is then " + figure.Value.RatString()
		}
	case model.LeadsTo:
		if found, _ := in.explorer.FindLasso(ctx, claim, explore.Short); found != nil {
			return "this run then breaks it:" + lines(found.Trace)
		}
	default:
		if found, _ := in.explorer.Refute(ctx, claim, explore.Short); found != nil {
			return "this run then breaks it:" + lines(found.Trace)
		}
	}
	return ""
}

// lines writes the last steps of a trace, each on a line of its own.
func lines(trace model.Trace) string {
	const maxLines = 20
	var text strings.Builder
	for i := max(0, len(trace)-maxLines); i < len(trace); i++ {
		label := "init"
		if rule := trace[i].Rule; rule != nil {
			label = rule.Label
		}
		fmt.Fprintf(&text, "\n  %d  %s  %s", i, label, brief(trace[i].State))
	}
	return text.String()
}

// A relaxer adds a rest to each multiset in a claim that has none.
type relaxer struct {
	module *term.Module
	rests  int

	// Of the first such multiset.
	listed, with *term.Term
	empty        *term.Term // its identity, or nil
}

func (r *relaxer) claim(c *model.Claim) *model.Claim {
	relaxed := *c
	relaxed.Pattern = r.place(c.Pattern, c.Pattern.Kind().Top(), false)
	relaxed.Given, relaxed.Then = c.Given.Map(r.templates), c.Then.Map(r.templates)
	return &relaxed
}

func (r *relaxer) templates(t *term.Term) *term.Term {
	if t = t.MapOperands(r.templates); t.Symbol().TakesTemplate() {
		return t.WithTemplate(r.inside(t.Arg(0), true))
	}
	return t
}

// inside relaxes the arguments of a constructor.
func (r *relaxer) inside(t *term.Term, isTemplate bool) *term.Term {
	f, i := t.Symbol(), -1
	if f == nil || !r.module.IsConstructor(f) || f.Special != "" {
		return t
	}
	return t.MapOperands(func(arg *term.Term) *term.Term {
		i++
		if f.Assoc {
			return r.inside(arg, isTemplate)
		}
		widest := f.Decls[0].Args[i]
		for _, d := range f.Decls {
			if widest.Leq(d.Args[i]) {
				widest = d.Args[i]
			}
		}
		return r.place(arg, widest, isTemplate)
	})
}

// place relaxes a term that stands where any term of a sort could.
func (r *relaxer) place(t *term.Term, sort *term.Sort, isTemplate bool) *term.Term {
	relaxed := r.inside(t, isTemplate)
	for _, join := range r.module.Constructors(sort) {
		isRest := func(element *term.Term) bool {
			return element.Is(term.Wildcard) ||
				element.IsVar() && slices.Contains(r.module.Constructors(element.Sort()), join) ||
				!element.IsVar() && !r.module.IsConstructor(element.Symbol()) && !element.Symbol().IsHole()
		}
		if elements := t.Elements(join); !join.Assoc || !join.Comm || len(elements) == 0 ||
			slices.ContainsFunc(elements, isRest) {
			continue
		}
		r.rests++
		rest := term.Var(fmt.Sprint("rest ", r.rests), sort)
		if isTemplate {
			rest = term.App(r.module.Instance(term.Wildcard, sort.Kind))
		}
		if r.listed == nil {
			r.listed, r.with, r.empty = t, term.App(join, t, term.Var("REST", join.Decls[0].Result)), join.Identity
		}
		return term.App(join, relaxed, rest)
	}
	return relaxed
}

func (r *relaxer) fault(c *model.Claim, failure string) *diag.Error {
	exactly := "say in the condition what the whole must equal"
	if r.empty != nil {
		exactly = fmt.Sprintf("write that, and add the condition REST = %s", brief(r.empty))
	}
	return diag.Errorf(c.Pos, "%s holds only because `%s` has no rest, and so fits nothing with further elements",
		c.Name, brief(r.listed)).
		WithHint("to allow others, write `%s` (in a template, with _ for REST), and %s\nto mean exactly these, %s",
			brief(r.with), failure, exactly)
}
