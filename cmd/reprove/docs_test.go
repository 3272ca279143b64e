package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// TestDocs does what each page of the manual shows, in order, in a folder with a copy of the examples.
// The word after a block's opening fence says what to do with it:
//
//	maude FILE   write the block to FILE
//	diff FILE    change FILE as the block shows
//	console      run each command after "$ ", and compare its output; -update rewrites the page instead
//	sh           run each line that starts with reprove, which must not end in an error
func TestDocs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands need a POSIX shell")
	}
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			r := &reader{t: t, top: t.TempDir()}
			for _, folder := range []string{"examples", "exercises", "proofs", "testdata"} {
				must(t, os.CopyFS(filepath.Join(r.top, folder), os.DirFS("../../"+folder)))
			}
			source, err := os.ReadFile(page)
			must(t, err)
			if text := fencedBlock.ReplaceAllStringFunc(string(source), r.follow); *update && text != string(source) {
				must(t, os.WriteFile(page, []byte(text), 0o666))
			}
		})
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#: ]*)(?:#([\w-]+))?\)`)
	heading := regexp.MustCompile(`(?m)^#+ (.*)$`)
	anchorOf := strings.NewReplacer(" ", "-", "`", "", "'", "", ",", "")
	pages, err := filepath.Glob("../../*/*.md")
	must(t, err)
	for _, page := range append(pages, "../../README.md") {
		source, err := os.ReadFile(page)
		must(t, err)
		for _, parts := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(string(source), ""), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(parts[1], filepath.Base(page)))
			_, err := os.Stat(target)
			text, _ := os.ReadFile(target) // a folder has no headings
			isTarget := func(h []string) bool { return anchorOf.Replace(strings.ToLower(h[1])) == parts[2] }
			headings := heading.FindAllStringSubmatch(string(text), -1)
			if err != nil || parts[2] != "" && !slices.ContainsFunc(headings, isTarget) {
				t.Errorf("%s: %s leads nowhere", page, parts[0])
			}
		}
	}
}

func TestArchitectureNamesRealPackages(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	must(t, err)
	rows := regexp.MustCompile("(?m)^\\| `([\\w/]+)` \\|([^|]*)\\|").FindAllStringSubmatch(string(page), -1)
	if rows == nil {
		t.Fatal("the page has no table of packages")
	}
	for _, row := range rows {
		for name := range strings.FieldsSeq(strings.ReplaceAll(row[2], "`", "")) {
			if _, err := os.Stat(filepath.Join("../..", row[1], name)); err != nil {
				t.Error(err)
			}
		}
	}
}

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```$")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A reader follows one page.
type reader struct {
	t        *testing.T
	top, dir string // dir is below top, where cd has led
}

// follow does what a block shows, and returns the block as it should read.
func (r *reader) follow(block string) string {
	parts := fencedBlock.FindStringSubmatch(block)
	language, file, body := parts[1], parts[2], parts[3]
	switch {
	case language == "diff":
		r.patch(filepath.Join(r.top, file), body)
	case file != "":
		must(r.t, os.WriteFile(filepath.Join(r.top, file), []byte(body), 0o666))
	case language == "console":
		session := r.session(body)
		if session != body && !*update {
			r.t.Errorf("the page shows\n%s\nbut the commands give\n%s\n"+
				"`go test ./cmd/reprove -update` rewrites the page", body, session)
		}
		return "```console\n" + session + "```"
	case language == "sh":
		for line := range strings.Lines(body) {
			if !strings.HasPrefix(line, "reprove ") {
				continue
			}
			if output, status := r.run(line); status > int(exitUnproved) {
				r.t.Errorf("%s ends with status %d:\n%s", line, status, output)
			}
		}
	}
	return block
}

func (r *reader) session(shown string) string {
	var session strings.Builder
	for line := range strings.Lines(shown) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			output, _ := r.run(command)
			session.WriteString(line + output)
		}
	}
	return session.String()
}

func (r *reader) run(command string) (output string, status int) {
	if dir, ok := strings.CutPrefix(command, "cd "); ok {
		r.dir = filepath.Join(r.dir, strings.TrimSpace(dir))
		return "", 0
	}
	cmd := exec.CommandContext(r.t.Context(), "sh", "-c", command)
	cmd.Dir = filepath.Join(r.top, r.dir)
	text, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(r.t, err)
	}
	return string(text), cmd.ProcessState.ExitCode()
}

func (r *reader) patch(path, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	source, err := os.ReadFile(path)
	must(r.t, err)
	if strings.Count(string(source), before) != 1 {
		r.t.Fatalf("%s does not hold this exactly once:\n%s", path, before)
	}
	must(r.t, os.WriteFile(path, []byte(strings.Replace(string(source), before, after, 1)), 0o666))
}
