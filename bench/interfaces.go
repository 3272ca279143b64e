package main

import "strconv"

func (b *bench) interfaces() {
	b.besideCloud(
		b.reprove("`--version`", "--version"),
		b.reprove("`check` of the cloud chain", "check", cloudChain),
		b.reprove("`check --json`", "check", "--json", cloudChain),
		b.reprove("`check --junit`", "check", "--junit", b.path("report.xml"), cloudChain),
		b.reprove("`check --html`", "check", "--html", b.path("cloud.html"), cloudChain),
		b.reprove("`check --html` of all of proofs/", "check", "--html", b.path("proofs.html"), "proofs"),
		b.reprove("`explain` of the goal", "explain", cloudChain, "goal"),
		b.shell("`shell`: load and reduce", "reduce in CLOUD : idlep?(< idlep, 1, 2 >) .\n"),
		b.shell("`shell`: load and check", "check\n"),
		b.library("`prover.Check` from Go, once", 1),
		b.library("`prover.Check` from Go, 10 times", 10),
	)
}

func (b *bench) shell(name, commands string) *job {
	j := b.reprove(name, "shell", cloudChain)
	j.stdin = commands
	return j
}

func (b *bench) library(name string, calls int) *job {
	return &job{name: name, argv: []string{b.path("library"), strconv.Itoa(calls), cloudChain}}
}
