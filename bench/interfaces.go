package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
)

// throughEach returns a job for each way to have a proof file checked. The first is a plain `check`.
func (b *bench) throughEach(path, claim, totals string) []*job {
	certificate := b.path("certificate")
	return []*job{
		b.reprove("`check`", "check", path),
		b.reprove("`check --json`", "check", "--json", path),
		b.reprove("`check --junit`", "check", "--junit", b.path("report.xml"), path),
		b.reprove("`check --html`", "check", "--html", b.path("report.html"), path),
		b.reprove("`check --certificate`", "check", "--certificate", certificate, path),
		b.reprove("`verify`", "verify", certificate),
		b.reprove("`infer`", "infer", path),
		b.reprove("`explain`", "explain", path, claim),
		b.shell("`shell`: load and check", path, "check"),
		b.opening("`lsp`: open the file", path, totals, nil),
		b.library("`prover.Check` from Go", path, 1),
	}
}

func (b *bench) interfaces() {
	b.besideCloud(append(b.throughEach(cloudChain, "goal", "7 proved"),
		b.library("`prover.Check` from Go, 10 times", cloudChain, 10),
		b.shell("`shell`: load and reduce", cloudChain, "reduce in CLOUD : idlep?(< idlep, 1, 2 >) ."),
		b.reprove("`check --html` of all of proofs/", "check", "--html", b.path("proofs.html"), "proofs"),
		b.reprove("`--version`", "--version"),
	)...)

	rules := families()[0]
	header := "Job"
	var bySize [][]*job
	for _, size := range rules.sizes() {
		jobs := b.throughEach(b.generate(rules, size)+"/lock.proof", "holds", "3 proved")
		b.measure(jobs...)
		header, bySize = header+fmt.Sprintf(" | %d rules | Memory", size), append(bySize, jobs)
	}
	var rows [][]string
	var steps []float64
	for i, first := range bySize[0] {
		row, jobs := []string{first.name}, each(bySize, func(jobs []*job) *job { return jobs[i] })
		for _, j := range jobs {
			row = append(row, seconds(j.wall), megabytes(j.memory))
		}
		rows, steps = append(rows, row), append(steps, lastStep(jobs))
	}
	printTable(header, rows)
	b.atMost("Last step of growth in any interface", 2*rules.work, slices.Max(steps), times)
}

func (b *bench) shell(name, path, command string) *job {
	j := b.reprove(name, "shell", path)
	j.talk = func(input io.Writer, _ io.Reader) {
		_, err := fmt.Fprintln(input, command)
		check(err)
	}
	return j
}

func (b *bench) library(name, path string, calls int) *job {
	return &job{name: name, argv: []string{b.path("library"), strconv.Itoa(calls), path}}
}
