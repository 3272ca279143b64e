package main

import "strconv"

func (b *bench) interfaces() {
	b.besideCloud(
		b.reprove("`--version`", "--version"),
		b.reprove("`check` of the cloud chain", "check", cloudChain),
		b.reprove("`check --json`", "check", "--json", cloudChain),
		b.reprove("`check --junit`", "check", "--junit", b.path("report.xml"), cloudChain),
		b.library("`prover.Check` from Go, once", 1),
		b.library("`prover.Check` from Go, 10 times", 10),
	)
}

func (b *bench) library(name string, calls int) *job {
	return &job{name: name, argv: []string{b.path("library"), strconv.Itoa(calls), cloudChain}}
}
