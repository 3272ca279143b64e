package annotate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// A writer spells the chains of one block. A lemma that two claims need is written once.
type writer struct {
	block      *model.Block
	verdicts   map[*model.Claim]*settle.Verdict
	vars       map[string]*term.Term         // the block's, and those that the lemmas bring
	undeclared []*term.Term                  // those of the latter that no line declares yet
	lemmas     map[string]*model.Claim       // by statement
	written    map[*model.Claim]*model.Claim // for each claim that has been dealt with, the one that the file names
	names      map[string]bool               // of lemmas
}

func newWriter(block *model.Block, verdicts map[*model.Claim]*settle.Verdict) *writer {
	w := &writer{
		block: block, verdicts: verdicts, vars: map[string]*term.Term{},
		lemmas: map[string]*model.Claim{}, written: map[*model.Claim]*model.Claim{}, names: map[string]bool{},
	}
	maps.Copy(w.vars, block.Vars)
	return w
}

// chain returns the lines to put before the claims of a group, and those to put after them.
// Claims that auto did not prove stay with it.
func (w *writer) chain(group *model.Group) (before, after []string) {
	var links []*model.Group
	var open []*model.Claim
	for _, claim := range group.Claims {
		if v := w.verdicts[claim]; hasChain(v) {
			links = append(links, v.Chain...)
		} else {
			open = append(open, claim)
		}
	}
	// One claim of the group may use another, whose chain was listed later.
	isAwaited := func(lemma *model.Claim) bool {
		return w.written[lemma] == nil && (lemma.IsInferred() || slices.Contains(group.Claims, lemma))
	}
	isReady := func(link *model.Group) bool { return !slices.ContainsFunc(link.Lemmas, isAwaited) }
	isStated := func(claim *model.Claim) bool { return !claim.IsInferred() }
	for len(links) > 0 {
		i := max(0, slices.IndexFunc(links, isReady))
		statements, proof := w.link(links[i])
		before = append(before, statements...)
		switch {
		case proof == "":
		case after != nil || slices.ContainsFunc(links[i].Claims, isStated):
			after = append(after, proof)
		default:
			before = append(before, proof, "")
		}
		links = slices.Delete(links, i, i+1)
	}
	if after != nil && open != nil {
		after = append(after, w.scope().ProveLine(&model.Group{Claims: open, Lemmas: group.Lemmas, Explicit: group.Explicit, Hints: group.Hints}))
	}
	return append(w.declarations(), before...), after
}

// hasChain reports whether a verdict, which may be nil, has a chain that would prove its claim anew.
func hasChain(v *settle.Verdict) bool {
	if v == nil || v.Chain == nil || v.Status != settle.Proved && v.Status != settle.Assumed {
		return false
	}
	// Each value of a param has lemmas of its own, which need not hold of the others.
	return len(v.Block.Params) == 0 || v.Inferred == nil
}

// link returns the statements of a link's new lemmas, and the line that proves its new claims.
func (w *writer) link(link *model.Group) (statements []string, proof string) {
	group := &model.Group{Method: link.Method, On: link.On, Hints: link.Hints, Explicit: true}
	for _, claim := range link.Claims {
		isNew := w.written[claim] == nil
		if isNew && claim.IsInferred() {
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
	for _, v := range lemma.Vars() {
		if w.vars[v.Name()] == nil {
			w.vars[v.Name()] = v
			w.undeclared = append(w.undeclared, v)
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
	w.undeclared = slices.DeleteFunc(w.undeclared, (*term.Term).IsAdded) // the lemmas leave them out
	for len(w.undeclared) > 0 {
		sort, names := w.undeclared[0].Sort(), []string{}
		w.undeclared = slices.DeleteFunc(w.undeclared, func(v *term.Term) bool {
			if v.Sort() == sort {
				names = append(names, v.Name())
			}
			return v.Sort() == sort
		})
		keyword := "var"
		if len(names) > 1 {
			keyword = "vars"
		}
		parts = append(parts, fmt.Sprintf("%s %s : %s .", keyword, strings.Join(names, " "), sort.Name))
	}
	if parts == nil {
		return nil
	}
	return []string{strings.Join(parts, "   "), ""}
}
