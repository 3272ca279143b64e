package script_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
)

// Each proof in the repository loads, or has its error at a place that its first lines name.
func TestSamples(t *testing.T) {
	expectation := regexp.MustCompile(`--- expect (error|rejected):(.*)`)
	for _, path := range samples(t) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		blocks, faults := script.Load(path, nil)
		switch expected := expectation.FindStringSubmatch(string(text)); {
		case expected == nil && faults.Err() != nil:
			t.Errorf("%s: %v", path, faults)
		case expected != nil && expected[1] == "error":
			if !slices.ContainsFunc(faults, func(e *diag.Error) bool { return slices.Contains(strings.Fields(expected[2]), place(e, path)) }) {
				t.Errorf("%s: want an error at%s, got %v", path, expected[2], faults)
			}
		}
		var complaints strings.Builder
		for _, b := range blocks {
			for _, c := range b.Claims {
				checkRoundTrip(&complaints, b, c)
			}
		}
		if complaints.Len() > 0 {
			t.Error(complaints.String())
		}
	}
}

func samples(t *testing.T) (paths []string) {
	t.Helper()
	for _, root := range []string{"../../../testdata/cases", "../../../proofs", "../../../examples"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".proof" {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func place(e *diag.Error, path string) string {
	if e.Pos.File == path {
		return fmt.Sprint(e.Pos.Line)
	}
	return fmt.Sprintf("%s:%d", filepath.Base(e.Pos.File), e.Pos.Line)
}

// checkRoundTrip prints a claim that a prover could make up, and complains to out if it reads back as another.
func checkRoundTrip(out *strings.Builder, b *model.Block, c *model.Claim) {
	if c.Chance != nil || c.Kind == model.Refines {
		return
	}
	scope, untyped := script.NewScope(b), *c
	untyped.Text = ""
	text := scope.Statement(&untyped)
	if read, err := scope.Claim(text); err != nil || describeClaim(read) != describeClaim(c) {
		fmt.Fprintf(out, "%s: %s reads back as %v, %v\n", c.Pos, text, read, err)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, path := range []string{"cloud/chain.proof", "voucher/issue.proof"} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				if _, faults := script.Load("../../../testdata/cases/"+path, nil); faults != nil {
					b.Fatal(faults)
				}
			}
		})
	}
}
