package settle_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reprove/internal/present/report"
	"reprove/internal/settle"
	"reprove/rewrite/token"
)

// TestCases checks every file that states what it expects, and then verifies its certificate.
//
//	--- expect proved: inv1 BLOCK.inv2   also the other keys of accepted
//	--- expect error: 12 spec.maude:3    an error at one of these places
//	--- expect value: claim 3/4 loss=1/100
//
// A Peregrine protocol is named NAME.proved.json or NAME.refuted.json.
func TestCases(t *testing.T) {
	for _, folder := range []string{"../../testdata/cases", "../../proofs", "../../examples", "../../exercises"} {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			expected, err := expectations(path)
			// Only the proofs of population protocols call a solver.
			needsSolver := filepath.Base(filepath.Dir(path)) == "population"
			for i, solvers := range [][2]string{{"z3", "cvc5"}, {"cvc5", "z3"}} {
				if len(expected) > 0 && (i == 0 || needsSolver) {
					t.Run(solvers[0]+"/"+strings.TrimPrefix(filepath.ToSlash(path), "../../"), func(t *testing.T) {
						t.Parallel()
						checkCase(t, path, expected, solvers[0], solvers[1])
					})
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// accepted gives the statuses that meet each kind of expectation.
var accepted = map[string][]string{
	"proved":      {"proved"},
	"refuted":     {"refuted"},
	"open":        {"open"},
	"assumed":     {"assumed"},
	"vacuous":     {"proved"},
	"not-vacuous": {"proved"},
	"not-proved":  {"refuted", "open"},
	"not-refuted": {"proved", "open", "assumed"},
	"rejected":    {"refuted", "open", "assumed"}, // or the file is refused
}

type expectation struct {
	kind  string
	words []string
}

var expectLine = regexp.MustCompile(`(?m)^--- expect ([a-z-]+):(.*)$`)

func expectations(path string) ([]expectation, error) {
	if stem, isJSON := strings.CutSuffix(filepath.Base(path), ".json"); isJSON && filepath.Ext(stem) != "" {
		return []expectation{{filepath.Ext(stem)[1:], []string{"computes"}}}, nil
	}
	source, err := os.ReadFile(path)
	var expected []expectation
	for _, match := range expectLine.FindAllStringSubmatch(token.Decode(source), -1) {
		expected = append(expected, expectation{match[1], strings.Fields(match[2])})
	}
	return expected, err
}

func checkCase(t *testing.T, path string, expected []expectation, solver, other string) {
	if _, err := exec.LookPath(solver); err != nil && solver != "z3" {
		t.Skip(err)
	}
	if _, err := exec.LookPath(other); err != nil {
		other = solver
	}
	options := settle.Options{Solver: solver, Certify: true}
	if !slices.ContainsFunc(expected, func(e expectation) bool { return slices.Contains(accepted[e.kind], "open") }) {
		options.Timeout = 5 * settle.DefaultTimeout // a verdict must not depend on how busy the machine is
	}
	checked, err := settle.Check(t.Context(), []string{path}, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range expected {
		judge(t, e, checked, path)
	}
	// The cases in sound are traps. Every other specification is ordinary, and needs no assumption.
	if filepath.Base(filepath.Dir(path)) != "sound" && len(checked.Assumptions) > 0 {
		t.Errorf("it assumes %q", checked.Assumptions)
	}
	if checked.Certificate == nil {
		return
	}

	dir := t.TempDir()
	if err := checked.Certificate.Write(dir); err != nil {
		t.Fatal(err)
	}
	verified, err := settle.Verify(t.Context(), dir, nil, settle.Options{Solver: other})
	if err != nil || verified.Diagnostics.Err() != nil {
		t.Fatalf("verify: %v %v", err, verified.Diagnostics)
	}
	for i, v := range checked.Verdicts {
		want := v.Status
		if want == settle.Refuted {
			want = settle.Open
		}
		if got := verified.Verdicts[i].Status; got != want {
			t.Errorf("%s is %s, but %s by its certificate", v.Claim.Name, v.Status, got)
		}
	}
}

// A printedClaim is what a program that reads `check --json` sees.
type printedClaim struct {
	Proof, Name, Status, Reason string
	Vacuous                     bool
	Trace                       []any
	Witness                     map[string]string
	Values                      []struct {
		Params map[string]string
		Value  string
	}
}

func printedClaims(t *testing.T, r *settle.Report) map[string]printedClaim {
	var text bytes.Buffer
	var printed struct{ Claims []printedClaim }
	if err := report.JSON(&text, r); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text.Bytes(), &printed); err != nil {
		t.Fatal(err)
	}
	claims := map[string]printedClaim{}
	for _, c := range printed.Claims {
		claims[c.Name], claims[c.Proof+"."+c.Name] = c, c
	}
	return claims
}

func judge(t *testing.T, e expectation, r *settle.Report, path string) {
	var places []string
	for _, d := range r.Diagnostics {
		if !d.Warning && d.Pos.Line > 0 {
			places = append(places, strings.TrimPrefix(fmt.Sprint(filepath.Base(d.Pos.File), ":", d.Pos.Line),
				filepath.Base(path)+":"))
		}
	}
	claims := printedClaims(t, r)
	switch {
	case e.kind == "error":
		if !slices.ContainsFunc(places, func(place string) bool { return slices.Contains(e.words, place) }) {
			t.Errorf("want an error at one of %v, got: %v", e.words, r.Diagnostics)
		}
	case e.kind == "rejected" && places != nil:
	case r.Diagnostics.Err() != nil:
		t.Fatal(r.Diagnostics)
	case e.kind == "value":
		judgeValue(t, claims[e.words[0]], e.words[1], e.words[2:])
	default:
		for _, name := range e.words {
			c := claims[name]
			if !slices.Contains(accepted[e.kind], c.Status) ||
				strings.HasSuffix(e.kind, "vacuous") && c.Vacuous != (e.kind == "vacuous") {
				t.Errorf("%s is %q (vacuous: %v), want %s. %s", name, c.Status, c.Vacuous, e.kind, c.Reason)
			}
			if c.Status == "refuted" && len(c.Trace)+len(c.Witness)+len(c.Values)+len(c.Reason) == 0 {
				t.Errorf("%s is refuted with no evidence", name)
			}
		}
	}
}

func judgeValue(t *testing.T, c printedClaim, want string, settings []string) {
	for _, row := range c.Values {
		if !slices.ContainsFunc(settings, func(setting string) bool {
			param, value, _ := strings.Cut(setting, "=")
			return !sameNumber(row.Params[param], value)
		}) {
			if !sameNumber(row.Value, want) {
				t.Errorf("%s is %s at %v, want %s", c.Name, row.Value, settings, want)
			}
			return
		}
	}
	t.Errorf("%s has no value at %v", c.Name, settings)
}

func sameNumber(a, b string) bool {
	x, okX := new(big.Rat).SetString(a)
	y, okY := new(big.Rat).SetString(b)
	return okX && okY && x.Cmp(y) == 0
}
