package certificate_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reprove/internal/settle"
)

const proofFile = `
mod COUNT is
  protecting NAT .
  sort Sys .
  op <_,_> : Nat Nat -> Sys [ctor] .
  vars X Y : Nat .
  rl [up]: < X, Y > => < X + 1, X > .
endm
proof P of COUNT is
  init < 1, 0 > .
  invariant [square]: < X, Y > |= X * X + 2500 >= 100 * X .
  invariant [behind]: < X, Y > |= Y < X .
  reachable [three]: < 3, Y > .
  never [false]: < 3, Y > .
  reachable [impossible]: < X, X > .
endp`

const derivationFile = "derivations/0001-P.json"

// files is the content of a certificate's folder.
type files map[string]string

func certify(t *testing.T, source string) files {
	read := func(string) ([]byte, error) { return []byte(source), nil }
	r, err := settle.Check(t.Context(), []string{"p.proof"}, settle.Options{Certify: true, ReadFile: read})
	if err != nil || r.Certificate == nil {
		t.Fatal(err, r.Diagnostics)
	}
	dir, written := t.TempDir(), files{}
	if err := r.Certificate.Write(dir); err != nil {
		t.Fatal(err)
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, name))
			written[name] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return written
}

// verify checks the certificate with one file replaced. With forge, its checksum is made to fit.
func (f files) verify(t *testing.T, name, content string, forge bool) *settle.Report {
	dir := t.TempDir()
	sum := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	for other, text := range f {
		if other == name {
			text = content
		} else if other == "SHA256SUMS" && forge {
			text = strings.Replace(text, sum(f[name]), sum(content), 1)
		}
		path := filepath.Join(dir, other)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(text), 0o666) != nil {
			t.Fatal("cannot write", path)
		}
	}
	r, err := settle.Verify(t.Context(), dir, nil, settle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func isRejected(r *settle.Report, why string) bool {
	return len(r.Verdicts) == 0 && r.Diagnostics.Err() != nil && strings.Contains(r.Diagnostics.Error(), why)
}

func TestDamageIsRejected(t *testing.T) {
	original := certify(t, proofFile)
	if r := original.verify(t, "", "", false); r.Diagnostics.Err() != nil || r.Verdicts[0].Status != settle.Proved {
		t.Fatal("the original is not verified:", r.Diagnostics)
	}
	for name, content := range original {
		for _, damaged := range []string{"", content[:len(content)/2], content[:len(content)-1], content + " "} {
			if r := original.verify(t, name, damaged, false); !isRejected(r, "rejected") {
				t.Errorf("accepted %s with %d of its %d bytes", name, len(damaged), len(content))
			}
		}
	}
}

func TestForgeryIsRejected(t *testing.T) {
	original := certify(t, proofFile)
	for _, forgery := range []struct{ name, pattern, replacement, why string }{
		{"certificate.json", `"version":2`, `"version":3`, "version 3"},
		{"certificate.json", `"behind"`, `"false"`, "proof of false"},
		{"certificate.json", `"three"`, `"impossible"`, "proof of impossible"},
		{"certificate.json", `"behind"`, `"absent"`, "no such claim"},
		{"certificate.json", `"claim":`, `"instance":1,"claim":`, "no instance 1"},
		{"certificate.json", `"sources/`, `"../`, "escapes"},
		{"sources/1-p.proof", `Y < X`, `Y > X`, "another specification"},
		{"sources/1-p.proof", `X \+ 1`, `X + 2`, "another specification"},
		{derivationFile, `"claim":1`, `"claim":3`, `the proof of "false" ends elsewhere`},
		{derivationFile, `"name":"behind"`, `"name":"false"`, "not that of the sources"},
		{derivationFile, `"label":"up"`, `"label":"down"`, "not that of the sources"},
		{derivationFile, `"rule":"induct"`, `"rule":"trust-me"`, "a step names no rule"},
		{"queries/0001.smt2", `\(check-sat\)`, `(assert false) (check-sat)`, "stored queries"},
	} {
		forged := regexp.MustCompile(forgery.pattern).ReplaceAllString(original[forgery.name], forgery.replacement)
		if r := original.verify(t, forgery.name, forged, true); !isRejected(r, forgery.why) {
			t.Errorf("%v: got %d verdicts and %v", forgery, len(r.Verdicts), r.Diagnostics)
		}
	}
}

func TestForgedRunsAreRejected(t *testing.T) {
	original := certify(t, `
mod TRIES is
  protecting NAT .
  sort Sys .
  op left : Nat -> Sys [ctor] .
  op done : -> Sys [ctor] .
  rl left(s N:Nat) => left(N:Nat) .
  rl left(s N:Nat) => done [metadata "weight: 2"] .
endm
proof P of TRIES is
  init left(2) .
  tests [ends] 3 after 5: done .
  tests [lasts] 3 always 1: left(N:Nat) .
endp`)
	manifest := original["certificate.json"]
	if r := original.verify(t, "", "", false); r.Diagnostics.Err() != nil {
		t.Fatal("the original is not verified:", r.Diagnostics)
	}
	for _, forgery := range []struct{ old, new, why string }{
		{`"probability":"2/9"`, `"probability":"1/9"`, "another length, outcome or probability"},
		{`"passes":false`, `"passes":true`, "another length, outcome or probability"},
		{`{"rule":1,"state":"done"}`, `{"rule":1,"state":"done"},{"rule":1,"state":"done"}`, "another length"},
		{`,{"rule":0,"state":"left(0)"}`, ``, "another length"},
		{`"state":"left(1)"`, `"state":"left(7)"`, "step 1 is no step"},
		{`"rule":1`, `"rule":0`, "step 1 is no step"},
	} {
		if r := original.verify(t, "certificate.json", strings.Replace(manifest, forgery.old, forgery.new, 1), true); !isRejected(r, forgery.why) {
			t.Errorf("%v: got %v", forgery, r.Diagnostics)
		}
	}
}

// Whatever the steps say, the replay ends in a verdict or a rejection, and proves nothing false.
func TestScrambledStepsProveNothingFalse(t *testing.T) {
	original := certify(t, proofFile)
	manifest := original["certificate.json"]
	values := regexp.MustCompile(`"[^"]*"|\d+|null|true`)
	stepsAt := strings.Index(manifest, `"steps"`)
	words := append(values.FindAllString(manifest[stepsAt:], -1), `"false"`, `"impossible"`, "-1", "99", "null")
	rapid.Check(t, func(rt *rapid.T) {
		at := rapid.SampledFrom(values.FindAllStringIndex(manifest[stepsAt:], -1)).Draw(rt, "place")
		scrambled := manifest[:stepsAt+at[0]] + rapid.SampledFrom(words).Draw(rt, "word") + manifest[stepsAt+at[1]:]
		r := original.verify(t, "certificate.json", scrambled, true)
		if strings.Contains(r.Diagnostics.Error(), "internal error") {
			rt.Fatal(r.Diagnostics[0], r.Diagnostics[0].Hint)
		}
		for _, v := range r.Verdicts {
			if v.Status == settle.Proved && (v.Claim.Name == "false" || v.Claim.Name == "impossible") {
				rt.Fatalf("proved %s", v.Claim.Name)
			}
		}
	})
}

func TestReplayImportsNoSearch(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(listed)) {
		if strings.HasPrefix(path, "reprove/internal/settle") || strings.HasPrefix(path, "reprove/internal/search") {
			t.Errorf("the replay depends on %s", path)
		}
	}
}
