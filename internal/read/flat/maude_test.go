package flat_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

var maude = flag.String("maude", "maude", "the Maude to compare with; Debian's 3.2 leaves out some cases")

// TestAgreesWithMaude compares the flat theory of each block in the project with what Maude's meta level says of its
// module: the sorts, their order, the operators, their axioms, and each equation, membership and rule.
func TestAgreesWithMaude(t *testing.T) {
	if _, err := exec.LookPath(*maude); err != nil {
		t.Skip("this test needs maude: apt-get install maude")
	}
	counts := map[string]int{}
	for _, folder := range []string{"testdata/cases", "proofs", "examples", "exercises"} {
		err := filepath.WalkDir(filepath.Join("../../..", folder), func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".proof" {
				blocks, _ := script.Load(path, nil) // a block with errors is left out
				for _, block := range blocks {
					if block.Pos.File == path && !block.Module.Loose {
						counts[compare(t, path, block)]++
					}
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if t.Log(counts); counts["beyond Maude 3.2"]*10 > counts["compared"] || counts["compared"] < 300 {
		t.Error("too few blocks are compared")
	}
}

var (
	comment     = regexp.MustCompile(`(\*\*\*|---)\(([^()]|\(([^()]|\([^()]*\))*\))*\)`)
	declaration = regexp.MustCompile(`(?ms)^\s*(?:s?load|in) +(\S+)|^\s*set (?:include|protect) .*?\.|` +
		`^\s*\(?((?:f?mod|omod|f?th|oth|view)\s.*?\send(?:f?m|om|f?th|oth|v))\b`)
	recent = regexp.MustCompile(`\bomod |\| >|op \S+\{\w+\} *: *->|MODEL-CHECKER`) // what 3.5.1 reads in another way
	result = regexp.MustCompile(`(?m)^result \S+: (.*)$`)
)

// modulesOf returns the modules and views of a file and of those that it loads, without any command or block.
func modulesOf(path string, loaded map[string]bool) (text string) {
	if _, err := os.Stat(path); err != nil {
		path += ".maude"
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return "load " + filepath.Base(path) + "\n" // from Maude's own library
	} else if loaded[path] {
		return ""
	}
	loaded[path] = true
	for _, found := range declaration.FindAllStringSubmatch(comment.ReplaceAllString(token.Decode(source), ""), -1) {
		if found[1] != "" {
			text += modulesOf(filepath.Join(filepath.Dir(path), found[1]), loaded)
		} else {
			text += strings.TrimLeft(found[0], "( \t\r\n") + "\n"
		}
	}
	return strings.ReplaceAll(text, "\u00a0", " ")
}

// The parts of a module, as the meta level has them.
type view struct{ sorts, subsorts, ops, memberships, equations, rules []*tree }

func askMaude(t *testing.T, modules, name string) (v view, ok bool) {
	modules += "set print mixfix off .\nset print format off .\nset show command off .\n"
	for _, part := range []string{"Sorts", "SubsortDecls", "OpDecls", "Mbs", "Eqs", "Rls"} {
		modules += fmt.Sprintf("reduce in META-LEVEL : up%s('%s, true) .\n", part, name)
	}
	command := exec.CommandContext(t.Context(), *maude, "-no-banner", "-no-advise", "-no-wrap", "-no-ansi-color", "-batch")
	command.Stdin = strings.NewReader(modules)
	out, err := command.Output()
	results := result.FindAllStringSubmatch(string(out), -1)
	if err != nil || len(results) != 6 || strings.HasPrefix(results[0][1], "upSorts") {
		return v, false
	}
	for i, part := range []*[]*tree{&v.sorts, &v.subsorts, &v.ops, &v.memberships, &v.equations, &v.rules} {
		*part = parseMeta(results[i][1]).items()
	}
	return v, true
}

// A comparison is of one block.
type comparison struct {
	*testing.T
	speller
	view
	block  *model.Block
	theory *flat.Theory
	known  map[string]bool // the names of Maude's sorts and operators
}

func compare(t *testing.T, path string, block *model.Block) (outcome string) {
	theory, err := flat.New(block.System, block.AllClaims())
	if err != nil {
		return "with no flat theory"
	}
	modules := modulesOf(path, map[string]bool{})
	v, ok := askMaude(t, modules, block.Module.Name)
	if *maude == "maude" && (!ok || recent.MatchString(modules)) {
		return "beyond Maude 3.2"
	}
	if !ok {
		t.Errorf("%v: Maude does not read %s", block.Pos, block.Module.Name)
		return "not read"
	}
	c := &comparison{T: t, view: v, block: block, theory: theory, known: map[string]bool{}}
	c.speller = speller{theory.Flat, map[string]bool{}, map[string]bool{"equal": true}, map[string][]string{}}
	c.compareSorts()
	c.compareOps()
	c.compareStatements()
	return "compared"
}

func (c *comparison) same(what string, theirs, ours []string) {
	for _, line := range theirs {
		if !slices.Contains(ours, line) {
			c.Errorf("%v: only Maude has the %s %s", c.block.Pos, what, line)
		}
	}
	for _, line := range ours {
		if !slices.Contains(theirs, line) {
			c.Errorf("%v: only the flat theory has the %s %s", c.block.Pos, what, line)
		}
	}
}

// compareSorts leaves out those that the block adds.
func (c *comparison) compareSorts() {
	above := map[string][]string{}
	for _, decl := range c.subsorts {
		above[decl.args[0].unquoted()] = append(above[decl.args[0].unquoted()], decl.args[1].unquoted())
	}
	var theirs, ours []string
	for _, sort := range c.sorts {
		c.known[sort.unquoted()] = true
		for pending := []string{sort.unquoted()}; len(pending) > 0; pending = append(pending[1:], above[pending[0]]...) {
			theirs = append(theirs, sort.unquoted()+" <= "+pending[0])
		}
	}
	for i, decl := range c.Sorts {
		id := checker.SortID(i + 1)
		for _, super := range append([]checker.SortID{id}, decl.Above...) {
			if c.known[c.sortName(super)] {
				ours = append(ours, c.sortName(id)+" <= "+c.sortName(super))
			}
		}
	}
	c.same("order", theirs, ours)
}

// isOwn reports whether no predefined module declares an operator. Ours are written anew, and other tests run them.
func (c *comparison) isOwn(name string) bool {
	for _, f := range c.block.Module.Symbols {
		if spacing.Replace(f.Name) == name && slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Predefined }) {
			return false
		}
	}
	return true
}

func (c *comparison) compareOps() {
	var theirs, ours, constructors []string
	for _, decl := range c.ops {
		name, has := decl.args[0].unquoted(), func(attribute string) bool { return decl.attribute(attribute) != nil }
		if strings.HasPrefix(name, "$") {
			continue // private to Maude's library
		}
		c.known[name] = true
		c.assoc[name], c.comm[name] = c.assoc[name] || has("assoc"), c.comm[name] || has("comm")
		identity, collapses := "", has("idem") && !has("assoc")
		for _, side := range []string{"id", "left-id", "right-id"} {
			if has(side) {
				identity = c.metaTerm(decl.attribute(side).args[0]).name
				c.identities[name] = append(c.identities[name], identity)
				collapses = collapses || side != "id" && !has("comm")
			}
		}
		if has("poly") || has("special") || name == "0" && decl.args[2].name == "'Zero" && !c.isOwn(name) {
			continue
		}
		var sorts []string
		for _, sort := range append(decl.args[1].items(), decl.args[2]) {
			sorts = append(sorts, c.sort(sort.unquoted()))
		}
		frozen := make([]bool, len(sorts)-1)
		for _, place := range slices.Concat(decl.attribute("frozen").arguments()...) {
			frozen[place.name[0]-'1'] = true
		}
		line := fmt.Sprint(name, sorts)
		if has("ctor") {
			constructors = append(constructors, line)
		}
		theirs = append(theirs, line+axioms(has("assoc"), has("comm"), has("iter"), collapses, identity, frozen))
	}
	for i, f := range c.Ops {
		symbol, identity := c.theory.Symbol(c.theory.Op(checker.OpID(i+1))), ""
		if f.Identity != 0 {
			identity = spacing.Replace(c.Ops[f.Identity-1].Name)
		}
		for j, decl := range f.Decls[:max(len(f.Decls)-1, 0)] {
			var sorts []string
			for _, sort := range append(slices.Clip(decl.Args), decl.Result) {
				sorts = append(sorts, c.sortName(sort))
			}
			line := fmt.Sprint(spacing.Replace(f.Name), sorts)
			if slices.Contains(constructors, line) && !f.Constructor {
				c.Errorf("%v: %s is no constructor", c.block.Pos, line)
			}
			line += axioms(f.Assoc, f.Comm, f.Iter, f.Collapses, identity, f.Frozen)
			isHelper := !c.known[spacing.Replace(f.Name)] && (!f.Constructor || !c.known[c.sortName(decl.Result)])
			if f.Builtin == "" && !isHelper && !symbol.Decls[j].Predefined || slices.Contains(theirs, line) {
				ours = append(ours, line)
			}
		}
	}
	c.same("operator", theirs, ours)
}

func (t *tree) arguments() (lists [][]*tree) {
	if t != nil {
		lists = append(lists, t.args[0].items())
	}
	return lists
}

func axioms(assoc, comm, iter, collapses bool, identity string, frozen []bool) string {
	if collapses {
		identity = "in part"
	}
	if !slices.Contains(frozen, true) {
		frozen = nil
	}
	return fmt.Sprintf(" assoc %v, comm %v, iter %v, identity %s, frozen %v", assoc, comm, iter, identity, frozen)
}

func (c *comparison) compareStatements() {
	compare := func(what string, meta []*tree, stated []checker.Statement, counts func(left *tree) bool) {
		var theirs, ours []string
		for _, t := range meta {
			if (what == "rule" || t.attribute("nonexec") == nil) && counts(c.metaTerm(t.args[0])) {
				theirs = append(theirs, c.metaStatement(t))
			}
		}
		for _, s := range stated {
			if counts(c.flatTerm(s.Left)) {
				ours = append(ours, c.flatStatement(s))
			}
		}
		c.same(what, theirs, ours)
	}
	all := func(*tree) bool { return true }
	compare("equation", c.equations, c.Equations, func(left *tree) bool { return c.known[left.name] && c.isOwn(left.name) })
	if c.block.Reach == nil {
		compare("membership", c.memberships, c.Memberships, all)
		compare("rule", c.rules, c.Systems[0].Rules, all)
	}
}
