package input

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// Fingerprint returns the SHA-256 hash of a block's flattened specification and claims.
// Comments, layout, file names and `prove` lines do not affect it.
// It serves one goroutine at a time.
func (in *Input) Fingerprint(block *model.Block) string {
	if in.fingerprints[block] == "" {
		in.fingerprints[block] = fingerprint(block)
	}
	return in.fingerprints[block]
}

func fingerprint(block *model.Block) string {
	hash := sha256.New()
	w := describer{hash}
	w.line("proof", block.Name)
	w.module(block.Module)
	w.system(block.System)
	for _, param := range block.Params {
		for _, v := range param.Values {
			w.line("param", param.Constant.Name, text(v.Value), v.Possibility)
		}
	}
	for _, imported := range block.Imported {
		w.claim("lemma", imported.Claim)
	}
	for _, claim := range block.Claims {
		w.claim("claim", claim)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// A describer writes all that gives a block its meaning.
type describer struct{ io.Writer }

func (w describer) line(fields ...any) { _, _ = fmt.Fprintln(w, fields...) }

func (w describer) module(m *term.Module) {
	for _, kind := range m.Kinds {
		for _, sort := range kind.Sorts {
			var below []string
			for _, other := range kind.Sorts {
				if other.Leq(sort) {
					below = append(below, other.Name)
				}
			}
			w.line("sort", sort.Name, sort.Parameter, strings.Join(below, " "))
		}
	}
	for _, f := range m.Symbols {
		if f.Special == term.Has || f.Special == term.Reaches || f.Special == term.Source || f.Special == term.Target {
			continue // it follows from the others
		}
		w.line("op", f.Name, f.Assoc, f.Comm, f.Idem, f.LeftID, f.RightID, text(f.Identity),
			f.Strat, f.Frozen, f.Parameter, f.Special)
		for _, d := range f.Decls {
			w.line(d.Args, d.Result, d.Ctor)
		}
	}
	w.statements("mb", m.Memberships)
	w.statements("eq", m.Equations)
	if m.Loose {
		w.line("loose", m.States, m.OpenSorts())
		for _, f := range m.Symbols {
			w.line(f.Builds, f.Unspecified)
		}
		w.statements("fact", m.Facts)
	}
}

func (w describer) system(system *model.System) {
	w.line("system", system.Reach != nil)
	for _, start := range system.Inits {
		w.line("init", text(start.Term))
		w.condition(start.Cond)
	}
	w.statements("rl", system.Rules)
}

func (w describer) statements(keyword string, statements []*term.Statement) {
	for _, s := range statements {
		w.line(keyword, s.Label, text(s.Left), text(s.Right), name(s.Sort),
			s.Owise, s.Nonexec, s.Axiom, term.Quote(s.Metadata))
		w.condition(s.Cond)
		if s.Weight != nil {
			w.line("weight", text(s.Weight))
		}
	}
}

func (w describer) claim(keyword string, c *model.Claim) {
	w.line(keyword, c.Name, c.Kind, c.Never, text(c.Pattern), text(c.Image))
	w.condition(c.Given)
	w.condition(c.Then)
	if c.Kind.IsLiveness() {
		w.line(text(c.Goal), c.For, c.Fairness)
	}
	if c.Target != nil {
		w.system(c.Target)
	}
	if c.Protocol != nil {
		for _, goal := range c.Protocol.Goals {
			w.line("goal", goal.Pre.SMT("n"), goal.Post.SMT("n"))
		}
	}
	if c.Chance != nil {
		w.line(c.Chance.Relation, c.Chance.Bound, c.Chance.When, c.Chance.Steps, c.Chance.Runs)
	}
}

func (w describer) condition(c term.Condition) {
	w.line("if", len(c))
	for _, fragment := range c {
		w.line(fragment.Form, text(fragment.Left), text(fragment.Right), name(fragment.Sort))
		for _, t := range fragment.Terms {
			w.line(text(t))
		}
		for _, part := range fragment.Parts {
			w.line("part", len(fragment.Parts))
			w.condition(part)
		}
	}
}

func name(sort *term.Sort) string {
	if sort == nil {
		return "-"
	}
	return sort.Name
}

func text(t *term.Term) string {
	if t == nil {
		return "-"
	}
	return term.Printer{Prefix: true}.Term(t)
}
