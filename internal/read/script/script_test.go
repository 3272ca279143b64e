package script_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/term"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata")

// In each archive, NAME.want holds the faults of NAME.proof and what its blocks mean.
func TestArchives(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, f := range archive.Files {
			files[f.Name] = string(f.Data)
		}
		for i, f := range archive.Files {
			name, ok := strings.CutSuffix(f.Name, ".want")
			if !ok {
				continue
			}
			got := describe(name+".proof", files)
			archive.Files[i].Data = []byte(got)
			if got != string(f.Data) && !*update {
				t.Errorf("%s, %s:\n%swant:\n%s", path, name, got, f.Data)
			}
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func from(files map[string]string) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if text, ok := files[path]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
}

func describe(path string, files map[string]string) string {
	var out strings.Builder
	blocks, faults := script.Load(path, from(files))
	for _, fault := range faults {
		if fault.Warning {
			out.WriteString("warning: ")
		}
		if fmt.Fprintln(&out, fault); fault.Hint != "" {
			fmt.Fprintln(&out, "  hint:", fault.Hint)
		}
	}
	for _, b := range blocks {
		if b.Pos.File == path {
			describeBlock(&out, b)
		}
	}
	return out.String()
}

func describeBlock(out *strings.Builder, b *model.Block) {
	fmt.Fprintln(out, "proof", b.Name)
	for _, init := range b.Inits {
		fmt.Fprintln(out, strings.TrimSuffix(fmt.Sprint("  init ", init.Term, " if ", init.Cond), " if "))
	}
	for _, rule := range b.Rules {
		if weight := b.Weights[rule]; weight != nil {
			fmt.Fprintln(out, "  weight", rule.Label, weight)
		} else if b.Reach != nil {
			fmt.Fprintln(out, " ", term.Printer{}.Statement("rl", rule))
		}
	}
	for _, f := range b.Constants {
		fmt.Fprintln(out, "  fixed", f)
	}
	for _, p := range b.Params {
		fmt.Fprintln(out, "  param", p.Constant, p.Values)
	}
	for _, imported := range b.Imported {
		fmt.Fprintln(out, "  from", imported.From.Name, describeClaim(imported.Claim))
	}
	for _, c := range b.Claims {
		fmt.Fprintln(out, " ", describeClaim(c))
		if c.Fairness != nil {
			fmt.Fprintln(out, "    fairness", c.Fairness)
		}
		checkRoundTrip(out, b, c)
	}
	for _, group := range b.Plan {
		listed := *group
		listed.Explicit = true
		fmt.Fprintln(out, " ", script.NewScope(b).ProveLine(&listed))
	}
}

func describeClaim(c *model.Claim) string {
	kinds := strings.Fields("safety equation reachable refines stabilizes probability distribution expectation tests leadsto terminates")
	text := kinds[c.Kind] + " " + c.Name
	add := func(present bool, format string, args ...any) {
		if present {
			text += fmt.Sprintf(format, args...)
		}
	}
	add(c.Chance != nil, " %v", c.Chance)
	add(c.Pattern != nil, " on %v", c.Pattern)
	add(len(c.Given) > 0, " given %v", c.Given)
	add(c.Goal != nil, " for %v goal %v", c.For, c.Goal)
	add(len(c.Then) > 0, " then %v", c.Then)
	add(c.Never, " never")
	add(c.Image != nil, " to %v", c.Image)
	if c.Target != nil {
		add(true, " from %v by %d rules", c.Target.Inits[0].Term, len(c.Target.Rules))
	}
	return text
}

const counter = `mod M is pr NAT . sort S . op <_> : Nat -> S [ctor] . var N : Nat . rl [up]: < N > => < s N > . endm
`

func TestScope(t *testing.T) {
	blocks, _ := script.Load("p", from(map[string]string{"p": counter + "proof P of M is init < 1 > . never [zero]: < 0 > . endp"}))
	b := blocks[0]
	scope := script.NewScope(b)
	c, err := scope.Claim("invariant [n]: < K:Nat > |= K:Nat > 0 .")
	if err != nil || describeClaim(c) != "safety n on < K:Nat > then K:Nat > 0" {
		t.Fatalf("got %v, %v", c, err)
	}
	hints, err := scope.Hints("cases K then in rule up use zero .", []*model.Claim{c}, b.Claims)
	if err != nil || len(hints) != 2 || scope.Step(hints[0]) != "cases K:Nat" || hints[1].Use != b.Claims[0] {
		t.Errorf("got %v, %v", hints, err)
	}
	if sum, err := scope.Term("K + N", c.Pattern.Args()[0]); err != nil || sum.Symbol().Name != "_+_" {
		t.Errorf("got %v, %v", sum, err)
	}
	for _, text := range []string{"", "init < 0 > .", "never [a]: < 0 > . never [b]: < 1 > .", "never [a]: < 0 >"} {
		if _, err := scope.Claim(text); err == nil {
			t.Errorf("%q was taken for a claim", text)
		}
	}
}

func BenchmarkManyClaims(b *testing.B) {
	for _, n := range []int{200, 2000, 25_000} {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "invariant [c%d]: < N > |= N + %d > 0 .\nprove c%[1]d by induction .\n", i, i)
		}
		files := from(map[string]string{"p": counter + "proof P of M is init < 1 > .\n" + text.String() + "endp"})
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, faults := script.Load("p", files); faults != nil {
					b.Fatal(faults)
				}
			}
		})
	}
}
