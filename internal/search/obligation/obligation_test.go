package obligation

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"reprove/internal/diag"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/prove"
)

func load(t rapid.TB, path string, read func(string) ([]byte, error)) []*model.Block {
	t.Helper()
	blocks, problems := script.Load(path, read)
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return blocks
}

// withBlocks gives each module of a source an empty block. Its lines stay where they are.
func withBlocks(source string) func(string) ([]byte, error) {
	for _, module := range regexp.MustCompile(`(?m)^f?mod ([A-Z-]+)`).FindAllStringSubmatch(source, -1) {
		source += fmt.Sprintf("\nproof %s of %[1]s is endp", module[1])
	}
	return func(string) ([]byte, error) { return []byte(source), nil }
}

// checkAll checks a block as if a claim named every operator that has an equation, but those called unused.
func checkAll(ctx context.Context, block *model.Block) Report {
	for _, eq := range block.Module.Equations {
		if f := eq.Left.Symbol(); !eq.Predefined && f != nil && f.Name != "unused" {
			block.Claims = append(block.Claims, &model.Claim{Kind: model.Equation, Image: eq.Left})
		}
	}
	return check(ctx, block)
}

func check(ctx context.Context, block *model.Block) Report {
	return Check(ctx, block, sync.OnceValues(func() (*prove.Prover, error) {
		logic, err := flat.New(block.System, nil)
		return prove.New(logic), err
	}))
}

// TestMarkedLines expects a finding on just the lines that end in a comment such as `--- error: TEXT`.
func TestMarkedLines(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			read := os.ReadFile
			if filepath.Ext(path) == ".maude" {
				read = withBlocks(string(source))
			}
			found := map[int]string{}
			for _, block := range load(t, path, read) {
				report := checkAll(t.Context(), block)
				for _, d := range report.Doubts {
					found[d.Reason.Pos.Line] = "doubt: " + d.Reason.Msg + ": " + d.Text
				}
				for _, problem := range report.Errors {
					found[problem.Pos.Line] = describe(problem)
				}
			}
			mark := regexp.MustCompile(`--- (error|warning|doubt): (.*)`)
			for i, line := range strings.Split(string(source), "\n") {
				got, want := found[i+1], mark.FindStringSubmatch(line)
				if want == nil && got != "" || want != nil && (!strings.HasPrefix(got, want[1]) || !strings.Contains(got, want[2])) {
					t.Errorf("line %d: %s\n\tgot %q", i+1, line, got)
				}
			}
		})
	}
}

func describe(problem *diag.Error) string {
	if problem.Warning {
		return "warning: " + problem.Msg
	}
	return "error: " + problem.Msg
}

func BenchmarkVoucher(b *testing.B) {
	block := load(b, "../../../proofs/voucher/lemmas.proof", os.ReadFile)[0]
	for b.Loop() {
		check(b.Context(), block)
	}
}

// BenchmarkTable shows how time grows with the number of equations of one recursive function.
func BenchmarkTable(b *testing.B) {
	for _, size := range []int{100, 400, 1600} {
		source := "fmod TABLE is protecting NAT . sort S . op nil : -> S [ctor] . op f : S -> Nat . eq f(nil) = 0 .\n"
		for i := range size {
			source += fmt.Sprintf("op c%d : S -> S [ctor] . eq f(c%[1]d(X:S)) = %[1]d + f(X:S) .\n", i)
		}
		block := load(b, "table.proof", withBlocks(source+"endfm"))[0]
		checkAll(b.Context(), block)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				check(b.Context(), block)
			}
		})
	}
}
