package annotate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reprove/prover"
	"reprove/prover/model"
	"reprove/prover/script"
	"reprove/rewrite/term"
)

// A writer spells the chains of one block. A lemma that two claims need is written once.
type writer struct {
	block      *model.Block
	verdicts   map[*model.Claim]*prover.Verdict
	vars       map[string]*term.Term
	lemmas     map[string]*model.Claim // by statement
	written    map[*model.Claim]*model.Claim
	names      map[string]bool
	undeclared []*term.Term
}

func newWriter(block *model.Block, verdicts map[*model.Claim]*prover.Verdict) *writer {
	w := &writer{block, verdicts, maps.Clone(block.Vars), map[string]*model.Claim{}, map[*model.Claim]*model.Claim{}, map[string]bool{}, nil}
	if w.vars == nil {
		w.vars = map[string]*term.Term{}
	}
	return w
}

// chain returns the lines to put before the claims of a group, and those to put after them.
// Claims that auto did not prove stay with it.
func (w *writer) chain(group *model.Group) (before, after []string) {
	var links []*model.Group
	var open []*model.Claim
	for _, claim := range group.Claims {
		v := w.verdicts[claim]
		// Each value of a param has lemmas of its own, which need not hold of the others.
		if v == nil || v.Status != prover.Proved && v.Status != prover.Assumed || v.Chain == nil || len(w.block.Params) > 0 && v.Inferred != nil {
			open = append(open, claim)
		} else {
			links = append(links, v.Chain...)
		}
	}
	for len(links) > 0 {
		// One claim of the group may use another, whose chain was listed later.
		next := max(0, slices.IndexFunc(links, func(link *model.Group) bool {
			return !slices.ContainsFunc(link.Lemmas, func(lemma *model.Claim) bool {
				return w.written[lemma] == nil && (isInferred(lemma) || slices.Contains(group.Claims, lemma))
			})
		}))
		statements, proof := w.link(links[next])
		if proof != "" && (after != nil || slices.ContainsFunc(links[next].Claims, func(c *model.Claim) bool { return !isInferred(c) })) {
			before, after = append(before, statements...), append(after, proof)
		} else if proof != "" {
			before = append(append(before, statements...), proof, "")
		}
		links = slices.Delete(links, next, next+1)
	}
	if after != nil && open != nil {
		after = append(after, w.scope().ProveLine(&model.Group{Claims: open, Lemmas: group.Lemmas, Explicit: group.Explicit, Hints: group.Hints}))
	}
	return append(w.declarations(), before...), after
}

func isInferred(claim *model.Claim) bool { return claim.Pos.Line == 0 }

// link returns the statements of a link's new lemmas, and the line that proves its new claims.
func (w *writer) link(link *model.Group) (statements []string, proof string) {
	group := &model.Group{Method: link.Method, On: link.On, Hints: link.Hints, Explicit: true}
	for _, claim := range link.Claims {
		isNew := w.written[claim] == nil
		if isNew && isInferred(claim) {
			var statement string
			if statement, isNew = w.state(claim); isNew {
				statements = append(statements, statement)
			}
		} else if isNew {
			w.written[claim] = claim
		}
		if isNew {
			group.Claims = append(group.Claims, w.written[claim])
		} else {
			group.Lemmas = append(group.Lemmas, w.written[claim])
		}
	}
	if group.Claims == nil {
		return nil, ""
	}
	for _, lemma := range link.Lemmas {
		if lemma = cmp.Or(w.written[lemma], lemma); !slices.Contains(group.Lemmas, lemma) {
			group.Lemmas = append(group.Lemmas, lemma)
		}
	}
	return statements, w.scope().ProveLine(group)
}

// state returns the statement of a lemma under a name of its own, unless one like it stands already.
func (w *writer) state(lemma *model.Claim) (statement string, isNew bool) {
	named := *lemma
	named.Name = "lemma"
	key := script.NewScope(w.block).Statement(&named)
	if w.written[lemma] = w.lemmas[key]; w.written[lemma] != nil {
		return "", false
	}
	named.Name = lemma.Name
	for i := 2; w.names[named.Name]; i++ {
		named.Name = fmt.Sprint(lemma.Name, "-", i)
	}
	w.names[named.Name], w.lemmas[key], w.written[lemma] = true, &named, &named
	var vars []*term.Term
	if lemma.Pattern != nil {
		vars = lemma.Pattern.AppendVars(nil)
	}
	for _, v := range slices.Concat(lemma.Given, lemma.Then).AppendVars(vars) {
		if w.vars[v.Name()] == nil {
			w.vars[v.Name()], w.undeclared = v, append(w.undeclared, v)
		}
	}
	return w.scope().Statement(&named), true
}

func (w *writer) scope() *script.Scope {
	block := *w.block
	block.Vars = w.vars
	return script.NewScope(&block)
}

// declarations returns a line that declares the variables which the new lemmas bring, if they bring any.
func (w *writer) declarations() []string {
	var parts []string
	for len(w.undeclared) > 0 {
		sort, names := w.undeclared[0].Sort(), []string{}
		w.undeclared = slices.DeleteFunc(w.undeclared, func(v *term.Term) bool {
			if v.Sort() == sort {
				names = append(names, v.Name())
			}
			return v.Sort() == sort
		})
		keyword := map[bool]string{false: "var", true: "vars"}[len(names) > 1]
		parts = append(parts, fmt.Sprintf("%s %s : %s .", keyword, strings.Join(names, " "), sort.Name))
	}
	if parts == nil {
		return nil
	}
	return []string{strings.Join(parts, "   "), ""}
}
