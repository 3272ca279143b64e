package main

import (
	"bytes"
	"embed"
	"os"
	"strconv"
	"text/template"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each input is a template, over its size, of an archive. Every claim in it holds, and
// the commands in its model.maude are timed in both engines.
//
//go:embed inputs
var inputs embed.FS

// A family is an input at three sizes, each ten times the last.
type family struct {
	input, title string
	smallest     int
	work         float64 // how many times more there is to do at each step
}

func families() []family {
	return []family{
		{"rules", "Rules", 20, 10},
		{"claims", "Claims, each a lemma of the later ones", 20, 10},
		{"group", "Rules by claims, in one group", 2, 100},
		{"chain", "Rules by claims, one by one", 2, 100},
		{"inferred", "Rules, with a lemma to infer", 5, 10},
		{"subsorts", "Sorts in one kind", 20, 10},
		{"kinds", "Kinds that share operator names", 10, 10},
		{"lines", "Lines of operators and equations", 500, 10},
		{"modules", "Modules, each importing all before it", 10, 100},
		{"blocks", "Blocks, each including all before it", 2, 100},
		{"files", "Proof files", 10, 10},
		{"multiset", "Elements of a multiset", 100, 10},
		{"states", "States of a search and a Markov chain", 3000, 10},
	}
}

func (f family) sizes() []int { return []int{f.smallest, 10 * f.smallest, 100 * f.smallest} }

func (f family) generate(size int, dir string) error {
	funcs := template.FuncMap{
		"next": func(n int) int { return n + 1 },
		"quo":  func(n, by int) int { return n / by },
	}
	templates, err := template.New("").Funcs(funcs).ParseFS(inputs, "inputs/*")
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := templates.ExecuteTemplate(&archive, f.input+".txtar", size); err != nil {
		return err
	}
	return txtar.Write(txtar.Parse(archive.Bytes()), dir)
}

// generate returns a new folder with the input of that size.
func (b *bench) generate(f family, size int) string {
	dir, err := os.MkdirTemp(b.dir, f.input)
	check(err)
	check(f.generate(size, dir))
	return dir
}

func (b *bench) growth() {
	var rows [][]string
	for _, f := range families() {
		var checks, runs []*job
		for _, size := range f.sizes() {
			dir := b.generate(f, size)
			model := dir + "/model.maude"
			proof, ours, theirs := b.reprove("", "check", dir), b.reprove("", "run", model), maude(model)
			theirs.patience = 5 * time.Second
			b.measure(proof, ours, theirs)
			checks, runs = append(checks, proof), append(runs, ours)
			rows = append(rows, []string{f.title, strconv.Itoa(size), seconds(proof.wall), seconds(proof.cpu), megabytes(proof.memory),
				seconds(ours.wall), megabytes(ours.memory), seconds(theirs.wall), times(theirs.wall / ours.wall)})
			f.title = ""
		}
		// Twice the growth of the work leaves room for logarithms and for caches that the input outgrows.
		b.atMost("Last step of growth in "+f.input, 2*f.work, max(lastStep(checks), lastStep(runs)), times)
	}
	printTable("Input | Size | `check` | CPU | Memory | `run` | Memory | Maude | Speed of `run` / Maude's", rows)
}

// lastStep is the growth in time or memory, whichever is more, from the middle size to the largest.
func lastStep(jobs []*job) float64 {
	return max(jobs[2].wall/jobs[1].wall, jobs[2].memory/jobs[1].memory)
}
