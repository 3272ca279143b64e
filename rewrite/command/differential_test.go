package command

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
)

var seeds = flag.Uint64("seeds", 20, "how many random inputs of each family to compare with Maude")

func TestFilesAgreeWithMaude(t *testing.T) {
	for _, folder := range []string{"../../testdata/cases/maude", "testdata/agree"} {
		paths, err := filepath.Glob(folder + "/*.maude")
		if len(paths) == 0 {
			t.Fatalf("no files in %s: %v", folder, err)
		}
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				text, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				agree(t, string(text))
			})
		}
	}
}

// Debian's Maude is 3.2, so what is newer is compared with the recorded output of Maude 3.5.1:
//
//	maude -no-banner -no-advise -no-wrap -no-ansi-color -batch NAME.maude </dev/null >NAME.answers
func TestFilesAgreeWithRecordedAnswers(t *testing.T) {
	paths, err := filepath.Glob("testdata/recorded/*.maude")
	if len(paths) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			theirs, other := os.ReadFile(strings.TrimSuffix(path, ".maude") + ".answers")
			if err := errors.Join(err, other); err != nil {
				t.Fatal(err)
			}
			agreeWith(t, string(text), withSortedKinds(string(theirs)))
		})
	}
}

func TestRandomInputsAgreeWithMaude(t *testing.T) {
	families := map[string]func(dice) string{
		"modules":  dice.randomModule,
		"programs": dice.programModule,
		"trees":    dice.treeModule,
		"order":    dice.overlappingModule,
		"data": func(d dice) string {
			return d.reductions("CONVERSION + QID", dataForms, "Bool", "Nat", "Int", "Rat", "Float", "String", "DecFloat")
		},
		"containers": func(d dice) string {
			return d.reductions("SORTABLE-LIST-AND-SET{Nat<} + MAP{Nat, Nat} * (op _,_ to _;_)", containerForms, "Bool", "Nat", "List", "Set", "Map")
		},
		"nested": func(d dice) string { return d.reductions("SET*{Nat}", nestedForms, "Bool", "Nat", "Set") },
	}
	for name, generate := range families {
		for seed := range *seeds {
			t.Run(name+"/"+strconv.FormatUint(seed, 10), func(t *testing.T) {
				t.Parallel()
				agree(t, generate(dice{rand.New(rand.NewPCG(seed, 0))}))
			})
		}
	}
}

// TestPreludeDeclaresWhatMaudeDoes compares sorts, ranks and attributes. Helpers named with $ are free.
func TestPreludeDeclaresWhatMaudeDoes(t *testing.T) {
	paths, err := filepath.Glob("../module/prelude/*.maude")
	if len(paths) == 0 {
		t.Fatalf("no prelude: %v", err)
	}
	for _, path := range paths {
		loader := module.Loader{DB: module.NewDatabase()}
		for item := range loader.File(path) {
			if m, ok := item.(*syntax.Module); ok {
				t.Run(m.Name.Text, func(t *testing.T) {
					t.Parallel()
					if isNewer(m.Name.Text) {
						t.Skip("Maude 3.2 has another module of this name, or none")
					}
					text := "load model-checker\nshow ops " + m.Name.Text + " .\nshow sorts .\n"
					want, got := declarations(askMaude(t, text)), declarations(withSortedKinds(run(t, text)))
					if len(want) == 0 {
						t.Fatal("Maude shows no declarations")
					}
					for _, line := range slices.Concat(want, got) {
						if ours := slices.Contains(got, line); ours != slices.Contains(want, line) {
							t.Errorf("only one side has `%s` (ours: %t)", line, ours)
						}
					}
				})
			}
		}
	}
}

// isNewer reports whether a predefined module has changed since Maude 3.2. Recorded answers cover those.
func isNewer(name string) bool {
	return slices.Contains([]string{
		"STRING-OPS", "INITIAL-EQUALITY-PREDICATE", "CONFIGURATION", "SATISFACTION", "MODEL-CHECKER", "LTL+", "MODEL-CHECKER+",
	}, name)
}

// declarations returns the lines of `show ops` and `show sorts`, each with its words in order where that is free.
func declarations(output string) (lines []string) {
	for line := range strings.Lines(hooks.ReplaceAllString(output, "")) {
		fixed, free, _ := strings.Cut(line, " -> ")
		if strings.HasPrefix(line, "sort ") {
			fixed, free, _ = strings.Cut(line, " .")
		}
		words := strings.FieldsFunc(free, func(c rune) bool { return strings.ContainsRune(" \t\n[].", c) })
		slices.Sort(words)
		if !strings.Contains(line, " $") && !strings.Contains(line, "Universal") && strings.Contains(line, " .") {
			lines = append(lines, fixed+" "+strings.Join(words, " "))
		}
	}
	return lines
}

// hooks matches the attribute by which Maude binds an operator to its own code.
var hooks = regexp.MustCompile(`special \((?:[^()]|\([^()]*\))*\)`)
