package kernel_test

import (
	"bytes"
	"go/build"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"reprove/prover/kernel"
	"reprove/prover/kernel/symbolic"
)

const root = "../.."

// TestOnlyTheKernelMakesTheorems relies on Go's own rule that no other package can set an unexported field.
func TestOnlyTheKernelMakesTheorems(t *testing.T) {
	report := reflect.TypeFor[kernel.Origin]()
	for _, guarded := range []any{kernel.Theorem{}, kernel.Refutation{}, kernel.Inference{}, kernel.Goal{}, kernel.Assertion{},
		kernel.Conjecture{}, kernel.Induction{}, kernel.Population{}, kernel.Theory{}, symbolic.Case{}} {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(guarded)) {
			if _, reported := report.FieldByName(field.Name); field.IsExported() && !reported && field.Type != report {
				t.Errorf("any package can set %T.%s", guarded, field.Name)
			}
		}
	}
	for _, path := range slices.Concat(listed(t, "Not trusted")...) {
		if slices.Contains(packageAt(t, path).Imports, "unsafe") {
			t.Errorf("%s imports unsafe", path)
		}
	}
}

// TestTrustedCodeIsListed keeps docs/trust.md true.
func TestTrustedCodeIsListed(t *testing.T) {
	trusted := slices.Concat(listed(t, "Trusted code")...)
	for _, path := range trusted {
		for _, imported := range packageAt(t, path).Imports {
			imported, own := strings.CutPrefix(imported, "reprove/")
			// The obligations search for violations, and the engine confirms each.
			if own && !slices.Contains(trusted, imported) && (path != "prover/obligation" || imported != "prover/explore") {
				t.Errorf("%s imports %s, which is not listed as trusted", path, imported)
			}
		}
	}
	for i, row := range rows(t, "Trusted code") {
		lines := linesOf(t, listed(t, "Trusted code")[i]...)
		stated, err := strconv.Atoi(strings.NewReplacer(",", "", " ", "").Replace(strings.Split(row, "|")[3]))
		if err != nil || 5*max(stated-lines, lines-stated) > lines {
			t.Errorf("these packages have %d lines: %s", lines, row)
		}
	}
	if lines := linesOf(t, "prover/kernel"); lines > 1500 {
		t.Errorf("the kernel has %d lines, too many to read in a sitting", lines)
	}
}

// rows returns the rows that name packages in one section of the page.
func rows(t *testing.T, heading string) []string {
	_, section, found := strings.Cut(string(must(os.ReadFile(root+"/docs/trust.md"))), "## "+heading+"\n")
	if !found {
		t.Fatalf("the page has no section %s", heading)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	return slices.DeleteFunc(strings.Split(section, "\n"), func(line string) bool { return !strings.Contains(line, "| `") })
}

// listed returns the packages of each row.
func listed(t *testing.T, heading string) (paths [][]string) {
	for _, row := range rows(t, heading) {
		cell, _, _ := strings.Cut(row[strings.Index(row, "| `")+1:], "|")
		paths = append(paths, strings.Fields(strings.ReplaceAll(cell, "`", "")))
	}
	return paths
}

func packageAt(t *testing.T, path string) *build.Package {
	p, err := build.ImportDir(filepath.Join(root, path), 0)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func linesOf(t *testing.T, paths ...string) (lines int) {
	for _, path := range paths {
		for _, file := range packageAt(t, path).GoFiles {
			lines += bytes.Count(must(os.ReadFile(filepath.Join(root, path, file))), []byte("\n"))
		}
	}
	return lines
}
