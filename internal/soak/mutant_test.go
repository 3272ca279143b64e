package soak

import (
	"flag"
	"fmt"
	"io/fs"
	"math/big"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

var (
	mutantsEach = flag.Int("mutants", 1, "how many mutants of each example to try")
	inferring   = flag.Bool("infer", false, "look for lemmas in mutants too")
)

// TestMutants alters one rule of each example, runs its proofs, and searches wherever they still succeed.
func TestMutants(t *testing.T) {
	counted := &tally{counts: map[string]int{}}
	for _, block := range examples(t) {
		all := mutants(block)
		random := rand.New(rand.NewPCG(*firstSeed, uint64(len(all))))
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for _, m := range all[:min(len(all), *mutantsEach)] {
			system, mutated := *block.System, *block
			system.Rules, mutated.System = slices.Clone(block.Rules), &system
			system.Rules[m.place] = m.rule
			label := fmt.Sprintf("%s at %v, with %s", block.Name, block.Pos, term.Printer{}.Statement("rl", m.rule))
			r := &trial{T: t, tally: counted, Block: &mutated, label: label}
			r.add("mutants")
			r.run(300, 3*time.Second, r.followPlan)
		}
	}
	if t.Log(counted); counted.counts["claims: proved"] == 0 || counted.counts["claims: false"] == 0 {
		t.Error("the mutants should break some claims and keep others")
	}
}

// examples returns the blocks with rules that the project's own files hold.
func examples(t *testing.T) (blocks []*model.Block) {
	for _, folder := range []string{"../../testdata/cases", "../../proofs", "../../examples"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".proof" {
				loaded, _ := script.Load(path, nil) // a block with errors is left out
				blocks = append(blocks, slices.DeleteFunc(loaded, func(b *model.Block) bool {
					return b.Pos.File != path || b.Params != nil || !slices.ContainsFunc(b.Claims, isInductive)
				})...)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return blocks
}

func isInductive(c *model.Claim) bool {
	return c.Kind == model.Safety || c.Kind == model.Equation || c.Kind == model.Refines
}

// followPlan proves what it can of the block as the user planned, but assumes nothing.
func (r *trial) followPlan() {
	imports := &model.Group{Method: model.Induction}
	for _, imported := range r.Imported {
		imports.Claims = append(imports.Claims, imported.Claim)
	}
	for _, group := range append([]*model.Group{imports}, r.Plan...) {
		claims := slices.DeleteFunc(slices.Clone(group.Claims), func(c *model.Claim) bool { return !isInductive(c) })
		for _, claim := range r.prove("claims", prove.Task{Claims: claims, Method: group.Method, On: group.On}) {
			if *inferring && group.Method == model.Auto && claim.Kind != model.Equation {
				r.infer(claim)
			}
		}
	}
}

// A mutant is a rule that takes the place of another.
type mutant struct {
	place int
	rule  *term.Statement
}

// mutants returns the rules that lack one fragment of their condition, or differ in one subterm.
func mutants(block *model.Block) (all []mutant) {
	for i, rule := range block.Rules {
		add := func(right *term.Term, cond term.Condition) {
			changed := *rule
			changed.Right, changed.Cond = right, cond
			all = append(all, mutant{i, &changed})
		}
		vars := rule.Left.AppendVars(nil)
		for _, right := range variations(block.Module, rule.Right, vars) {
			add(right, rule.Cond)
		}
		for j, fragment := range rule.Cond {
			if fragment.Form != term.Equals {
				continue
			}
			add(rule.Right, slices.Delete(slices.Clone(rule.Cond), j, j+1))
			for _, left := range variations(block.Module, fragment.Left, vars) {
				add(rule.Right, slices.Replace(slices.Clone(rule.Cond), j, j+1, term.Fragment{Left: left, Right: fragment.Right}))
			}
		}
	}
	return all
}

// variations returns t with one change: another number, constant or variable, or an element less.
func variations(m *term.Module, t *term.Term, vars []*term.Term) (changed []*term.Term) {
	if n, ok := t.Int(); ok {
		return []*term.Term{m.BigInt(new(big.Int).Add(n, big.NewInt(1)))}
	}
	others := slices.Clone(vars)
	for _, f := range m.Constructors(t.Sort()) {
		if f.Arity() == 0 && f.Special == "" {
			others = append(others, term.App(f))
		}
	}
	for _, other := range others {
		if len(t.Args()) == 0 && other.Sort().Leq(t.Sort()) && !term.Equal(other, t) {
			changed = append(changed, other)
		}
	}
	for i, arg := range t.Args() {
		if t.Symbol().Assoc {
			changed = append(changed, term.App(t.Symbol(), slices.Delete(slices.Clone(t.Args()), i, i+1)...))
		}
		for _, variation := range variations(m, arg, vars) {
			changed = append(changed, term.App(t.Symbol(), slices.Replace(slices.Clone(t.Args()), i, i+1, variation)...))
		}
	}
	return changed
}
