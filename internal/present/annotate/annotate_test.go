package annotate_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reprove/internal/present/annotate"
	"reprove/internal/read/model"
	"reprove/internal/settle"
)

// check reads text in place of the file at path, whose loads are still those beside it.
func check(t *testing.T, path string, text []byte) *settle.Report {
	t.Helper()
	read := func(name string) ([]byte, error) {
		if name == path {
			return text, nil
		}
		return os.ReadFile(name)
	}
	report, err := settle.Check(t.Context(), []string{path}, settle.Options{ReadFile: read, PreferLemmas: true})
	if err != nil || report.Diagnostics.Err() != nil {
		t.Fatalf("%v %v in:\n%s", err, report.Diagnostics, text)
	}
	return report
}

func annotated(t *testing.T, path string, text []byte) []byte {
	t.Helper()
	return annotate.Apply(text, annotate.Edits(check(t, path, text), path))
}

// Between them, these cases need each kind of lemma.
var chained = []string{
	"infer/cloud", "infer/illinois", "infer/lock-server", "infer/sharded-kv", "infer/ticket", "infer/two-phase-commit",
	"protocols/anderson", "protocols/bank", "protocols/bridge", "protocols/chain-replication", "protocols/counters",
	"protocols/cyclic-barrier", "protocols/firefly", "protocols/lease", "protocols/majority-vote", "protocols/ots-lock",
	"protocols/pool", "protocols/qlock", "protocols/reference-counting", "protocols/ticket-by-memberships",
	"protocols/token-map", "protocols/tokens", "protocols/toy-consensus", "protocols/voucher-issue",
}

func TestChainsProveWithoutAuto(t *testing.T) {
	for _, name := range chained {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join("../../../testdata/cases", name+".proof")
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			checkChain(t, path, source)
		})
	}
}

func checkChain(t *testing.T, path string, source []byte) {
	before := check(t, path, source)
	text := annotate.Apply(source, annotate.Edits(before, path))
	after := check(t, path, text)
	for _, v := range after.Verdicts {
		i := slices.IndexFunc(before.Verdicts, func(old *settle.Verdict) bool {
			return old.Block.Name == v.Block.Name && old.Claim.Name == v.Claim.Name
		})
		if i >= 0 && before.Verdicts[i].Status != settle.Proved || v.Claim.Pos.File != path || !v.Block.Holds(v.Claim.Pos) || v.Claim.Kind == model.Reachable {
			continue
		}
		if v.Status != settle.Proved || v.Block.GroupOf(v.Claim).Method == model.Auto {
			t.Fatalf("%s is %s, or left to auto, in:\n%s", v.Claim.Name, v.Status, text)
		}
	}
	rest := string(text)
	for line := range strings.Lines(string(source)) {
		var found bool
		if !strings.Contains(line, "by auto") {
			if _, rest, found = strings.Cut(rest, strings.TrimSpace(line)); !found {
				t.Fatalf("the line %q is lost in:\n%s", line, text)
			}
		}
	}
}

func TestAFileKeepsItsEncodingAndASecondPassChangesNothing(t *testing.T) {
	const path = "../../../testdata/cases/infer/cloud.proof"
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	plain := annotated(t, path, source)
	for name, save := range map[string]func(string) string{
		"as it is":         func(s string) string { return s },
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"byte order mark":  func(s string) string { return "\ufeff" + s },
		"tabs":             func(s string) string { return strings.ReplaceAll(s, "\n  ", "\n\t") },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"accents":          func(s string) string { return "--- café\n" + s },
		"Latin-1":          func(s string) string { return "--- caf\xe9\n" + s },
	} {
		want := []byte(save(string(plain)))
		if got := annotated(t, path, []byte(save(string(source)))); !bytes.Equal(got, want) {
			t.Errorf("%s: got\n%q\nwant\n%q", name, got, want)
		}
		if again := annotated(t, path, want); !bytes.Equal(again, want) {
			t.Errorf("%s: a second pass gives\n%q", name, again)
		}
	}
}
