// Mutate takes the conditions of a package out one at a time, and lists those that no test misses.
//
// A condition is what a require demands, the test of an if or a case, or an operand of && or ||. The package is
// compiled once, with a switch in each condition, and its short tests are run for each setting.
//
//	go run ./internal/soak/mutate ./checker
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var only = flag.String("only", "", "a regular expression for the conditions to try, as they are listed")

// A condition is a place in the source.
type condition struct {
	ast.Expr
	absent   bool // the value that leaves it without effect
	required bool
	text     string // FILE:LINE: SOURCE
}

// switches is added to the package. A mutant may well loop or recurse for ever.
const switches = `package %s

import ("os"; "runtime/debug"; "strconv")

var mutant, _ = strconv.Atoi(os.Getenv("MUTANT"))
var _ = debug.SetMaxStack(64 << 20)

func mutated(number int, absent, value bool) bool {
	if number == mutant { return absent }
	return value
}
`

const patience = 10 * time.Second

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: mutate [-only PATTERN] FOLDER")
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(folder string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	conditions, err := compile(folder, scratch)
	if err != nil {
		return err
	}
	passes := func(mutant int) bool {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		tests := exec.CommandContext(ctx, filepath.Join(scratch, "tests"), "-test.short", "-test.failfast")
		tests.Dir, tests.Env = folder, append(os.Environ(), fmt.Sprint("MUTANT=", mutant))
		return tests.Run() == nil
	}
	if !passes(0) {
		return fmt.Errorf("the tests of %s fail as it is", folder)
	}
	kinds := map[bool]string{true: "required", false: "other"}
	tried, missed := map[bool]int{}, map[bool]int{}
	for i, c := range conditions {
		if !wanted.MatchString(c.text) {
			continue
		}
		if tried[c.required]++; passes(i + 1) {
			fmt.Printf("%s %s\n", kinds[c.required], c.text)
		} else {
			missed[c.required]++
		}
	}
	fmt.Printf("A test fails without %d of %d required conditions, and without %d of %d others.\n",
		missed[true], tried[true], missed[false], tried[false])
	return nil
}

// compile writes the tests of the package, with its switches, into scratch.
func compile(folder, scratch string) (all []condition, err error) {
	pkg, err := build.ImportDir(folder, 0)
	if err != nil {
		return nil, err
	}
	sources := map[string]string{"mutated.go": fmt.Sprintf(switches, pkg.Name)}
	for _, name := range pkg.GoFiles {
		if sources[name], all, err = addSwitches(filepath.Join(folder, name), all); err != nil {
			return nil, err
		}
	}
	replaced := map[string]string{}
	for name := range sources {
		replaced[filepath.Join(folder, name)] = filepath.Join(scratch, name)
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replaced})
	sources["overlay"] = string(overlay)
	for name, text := range sources {
		if err := os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	compiler := exec.Command("go", "test", "-c", "-vet=off", "-overlay", filepath.Join(scratch, "overlay"),
		"-o", filepath.Join(scratch, "tests"), folder)
	compiler.Stderr = os.Stderr
	return all, compiler.Run()
}

// addSwitches returns the text of a file with its switches, and adds its conditions to the earlier ones.
func addSwitches(path string, all []condition) (string, []condition, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, 0)
	if err != nil {
		return "", nil, err
	}
	inserted := make([]string, len(source))
	for _, c := range conditionsIn(file) {
		start, end := files.Position(c.Pos()), files.Position(c.End())
		c.text = fmt.Sprintf("%s:%d: %s", filepath.Base(path), start.Line,
			strings.Join(strings.Fields(string(source[start.Offset:end.Offset])), " "))
		all = append(all, c)
		inserted[start.Offset] += fmt.Sprintf("mutated(%d, %v, ", len(all), c.absent)
		inserted[end.Offset] += ")"
	}
	var text strings.Builder
	for i, b := range source {
		text.WriteString(inserted[i])
		text.WriteByte(b)
	}
	return text.String(), all, nil
}

func isJunction(e ast.Expr) bool {
	binary, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}

// conditionsIn returns the conditions of a file, each before those inside it.
func conditionsIn(file *ast.File) (found []condition) {
	var requirement ast.Node = file.Name
	add := func(e ast.Expr, absent bool) {
		if !isJunction(e) {
			found = append(found, condition{e, absent, requirement.Pos() <= e.Pos() && e.End() <= requirement.End(), ""})
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if name, ok := node.Fun.(*ast.Ident); ok && name.Name == "require" {
				requirement = node
				add(node.Args[0], true)
			}
		case *ast.BinaryExpr:
			if isJunction(node) {
				add(node.X, node.Op == token.LAND)
				add(node.Y, node.Op == token.LAND)
			}
		case *ast.IfStmt:
			add(node.Cond, false)
		case *ast.SwitchStmt:
			for _, clause := range node.Body.List {
				for _, test := range clause.(*ast.CaseClause).List {
					if node.Tag == nil {
						add(test, false)
					}
				}
			}
		}
		return true
	})
	return found
}
