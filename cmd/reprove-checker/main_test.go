package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"reprove/prover"
)

// stored was written by `reprove check --certificate`, and is not written anew when a prover changes.
const stored = "testdata/lock"

const storedDerivation = "derivations/0001-SAFE.json"

func expect(t *testing.T, status int, args []string, patterns ...string) (output string) {
	t.Helper()
	var out bytes.Buffer
	if got := run(args, &out, &out); got != status {
		t.Errorf("exit status %d, want %d:\n%s", got, status, &out)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).Match(out.Bytes()) {
			t.Errorf("no %s in:\n%s", pattern, &out)
		}
	}
	return out.String()
}

// altered returns a copy of the stored certificate with one change. With resum, the checksums are made to fit.
func altered(t *testing.T, name, old, replacement string, resum bool) []string {
	t.Helper()
	files, err := readFolder(stored)
	if err != nil || !bytes.Contains(files[name], []byte(old)) {
		t.Fatalf("%s has no %s: %v", name, old, err)
	}
	copied, sums := fstest.MapFS{}, ""
	for _, other := range slices.Sorted(maps.Keys(files)) {
		copied[other] = &fstest.MapFile{Data: files[other]}
		if other == name {
			copied[other].Data = bytes.Replace(files[other], []byte(old), []byte(replacement), 1)
		}
		if resum {
			files[other] = copied[other].Data
		}
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(files[other]), other)
	}
	copied[checksumFile] = &fstest.MapFile{Data: []byte(sums)}
	dir := t.TempDir()
	if err := os.CopyFS(dir, copied); err != nil {
		t.Fatal(err)
	}
	return []string{dir}
}

func certify(t *testing.T, source string) []string {
	t.Helper()
	read := func(string) ([]byte, error) { return []byte(source), nil }
	return certifyFile(t, "p.proof", prover.Options{ReadFile: read})
}

func certifyFile(t *testing.T, path string, options prover.Options) []string {
	t.Helper()
	options.Certify = true
	report, err := prover.Check(t.Context(), []string{path}, options)
	if err != nil || report.Certificate == nil {
		t.Fatal(err, report.Diagnostics)
	}
	dir := filepath.Join(t.TempDir(), "evidence")
	if err := report.Certificate.Write(dir); err != nil {
		t.Fatal(err)
	}
	return []string{dir}
}

func TestStoredCertificateIsAccepted(t *testing.T) {
	expect(t, exitProved, []string{stored}, `^  proved +tokens$`, `^  proved +mutex$`, `^3 proved$`,
		`^  proved +twice\n +forall X1:Nat : .*double\(X1\)`, `The sources were not read`)
	expect(t, exitProved, []string{"--theory", stored}, `^  sort Proc < \[Procs\] Procs$`,
		`^  op __ \[ctor, assoc, comm, id: none\]$`, `^  eq #double\(0\) = 0$`, `^    init < 1 \| none >$`,
		`^    rule 1 \[enter\]: < #s_\(X1:Nat\?\) \| .* => < X1:Nat\? \| `)
}

func TestBadCalls(t *testing.T) {
	expect(t, exitError, nil, "^usage")
	expect(t, exitError, []string{"--fast", stored}, "^usage")
	expect(t, exitProved, []string{"--help"}, "^usage")
	expect(t, exitError, []string{t.TempDir()}, "has no SHA256SUMS")
	expect(t, exitError, []string{"../reprove/testdata/format1"}, "it has format 1.*`reprove verify`")
}

func TestAlterationsAreRejected(t *testing.T) {
	expect(t, exitError, altered(t, "sources/1-lock.proof", "= 1", "= 2", false), "does not match its checksum")
	for _, c := range []struct{ name, old, replacement, why string }{
		{manifestFile, `"version":2`, `"version":3`, "it has format 3"},
		{manifestFile, `"instances":1`, `"instances":0`, "no instance"},
		{manifestFile, `"instances":1`, `"instances":9223372036854775807`, "more than"},
		{manifestFile, `"file":`, `"instance":1,"file":`, "no further instance"},
		{manifestFile, `"derivations/`, `"../`, "does not list"},
		{storedDerivation, `"claim":1`, `"claim":2`, `the proof of "twice" ends elsewhere`},
		{storedDerivation, `"rule":"induct"`, `"rule":"solver"`, "the solver does not confirm|no formula"},
		{storedDerivation, `"text":"1"`, `"text":"2"`, "after .* steps"}, // the initial state
		{storedDerivation, `"rules":[`, `"rules":[{"left":{"form":"variable"},"right":{"form":"variable","n":1}},`, "after"},
	} {
		output := expect(t, exitError, altered(t, c.name, c.old, c.replacement, true), "rejected: .*("+c.why+")")
		if strings.Contains(output, "proved") {
			t.Errorf("%v: a rejected certificate has results:\n%s", c, output)
		}
	}
}

func TestUncheckedTextProvesNothing(t *testing.T) {
	listed := altered(t, manifestFile, `"claims":[`, `"claims":[{"name":"false"},`, true)
	expect(t, exitUnproved, listed, `^  open +false$`, `^3 proved, 1 open$`)

	// Under another name, a claim still shows what was proved.
	renamed := altered(t, storedDerivation, `"name":"twice"`, `"name":"thrice\n  proved      false"`, true)
	expect(t, exitUnproved, renamed, `^  proved +thrice\\u000a.*\n.*double\(X1\)`, `^  open +twice$`)

	// A built-in is shown as what it computes.
	disguised := altered(t, storedDerivation, `"name":"_+_"`, `"name":"_*_"`, true)
	var out bytes.Buffer
	if run(disguised, &out, &out) != exitError && !strings.Contains(out.String(), "X1 + X1") {
		t.Errorf("a sum passes for a product:\n%s", &out)
	}
}

const counter = `
mod COUNT is
  protecting RAT .
  sort Sys .
  op <_> : Nat -> Sys [ctor] .
  var X : Nat .
  rl [up]: < X > => < X + 2 > .
endm
`

func TestHypothesesAreShown(t *testing.T) {
	dir := certify(t, counter+`proof P of COUNT is
  init < 0 > .
  invariant [trusted]: < X > |= X rem 2 = 0 .
  invariant [odd]: < X > |= X =/= 3 .
  assume trusted .
  prove odd by simplify using trusted .
endp`)
	expect(t, exitUnproved, dir, `^  assumed +odd\n.*\n +assuming trusted: .*X2 rem 2`,
		`^  assumed +trusted\n +it is taken on trust$`, `^0 proved, 2 assumed$`)
	expect(t, exitProved, append([]string{"--allow-assumed"}, dir...))
}

func TestDoubtsOfTheCheckAreKept(t *testing.T) {
	doubted := altered(t, manifestFile, `{"name":"mutex"}`, `{"name":"mutex","doubts":["an init may be empty"]}`, true)
	expect(t, exitUnproved, doubted, `^  assumed +mutex\n.*\n.*in doubt: an init may be empty$`)
	dir := certify(t, `fmod IDS is sort Id . endfm
proof P of IDS is lemma [some]: exists I:Id : I:Id == I:Id . endp`)
	expect(t, exitUnproved, dir, `^  assumed +some\n.*\n.*in doubt: the sort Id has a value`)
}

func TestIncludedLemmasAreDerivedAgain(t *testing.T) {
	dir := certify(t, counter+`proof P of COUNT is
  init < 4 > .
  invariant [large]: < X > |= X > 3 .
endp
proof Q of COUNT is
  including P .
  never [one]: < 1 > .
  prove one by simplify using large .
endp`)
	expect(t, exitProved, dir, `^3 proved$`)
}

func TestOtherEvidenceIsNotJudged(t *testing.T) {
	dir := certify(t, counter+`proof P of COUNT is
  init < 0 > .
  invariant [square]: < X > |= X * X + 2500 >= 100 * X .
  reachable [four]: < 4 > .
  never [two]: < 2 > .
  probability [sure] >= 1 after 1: < 2 > .
endp`)
	expect(t, exitUnproved, append([]string{"--allow-assumed"}, dir...),
		`^  not judged +square\n.*\n +if queries/0001.smt2 is unsatisfiable`, `^  not judged +four\n.* a run`,
		`^  not judged +sure\n.* a Markov chain`, `^  open +two$`, `^0 proved, 3 not judged, 1 open$`)
	expect(t, exitUnproved, certifyFile(t, "../../examples/population/majority.json", prover.Options{}),
		`^  not judged +computes\n.* stage graphs`)
	visited := altered(t, manifestFile, `"derivations":[{"file":"`+storedDerivation+`"}],"steps":[{"claim":"tokens",`,
		`"steps":[{"claim":"tokens","visit":true,`, true)
	expect(t, exitUnproved, visited, `^  not judged +tokens\n.* a visit to all states`, `^  open +mutex$`)
}

func TestImportsOnlyTheChecker(t *testing.T) {
	own, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range own.Imports {
		if root, _, _ := strings.Cut(path, "/"); strings.Contains(root, ".") || root == "reprove" && path != "reprove/checker" {
			t.Errorf("it imports %s", path)
		}
	}
}
