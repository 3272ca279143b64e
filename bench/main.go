// Command bench times whole reprove processes beside Maude's, and prints Markdown tables.
//
//	go run ./bench [SECTION...]
//
// It runs from the top of the repository, and builds what it times. docs/performance.md has the method.
// This package links none of the product, so its own memory stays below that of any process it measures.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

type section struct {
	name, title string
	run         func(*bench)
}

func sections() []section {
	return []section{
		{"chains", "Lemma chains", (*bench).chains},
		{"failures", "Claims that fail", (*bench).failures},
		{"infer", "Lemma inference", (*bench).inference},
		{"certificates", "Certificates", (*bench).certificates},
		{"chance", "Probabilities", (*bench).chance},
		{"population", "Population protocols", (*bench).population},
		{"interfaces", "Other interfaces", (*bench).interfaces},
		{"editor", "The language server", (*bench).editing},
		{"start", "Start-up", (*bench).startUp},
		{"search", "Search", (*bench).search},
		{"ltl", "Model checking", (*bench).modelCheck},
		{"reduce", "Reduction", (*bench).reduce},
		{"growth", "Growth", (*bench).growth},
	}
}

// A bench is one run of the benchmark.
type bench struct {
	dir     string // for the programs, generated inputs, and what the programs write
	targets [][]string
	failed  bool // a job did not end as expected
}

func main() {
	log.SetFlags(0)
	picked := pick(os.Args[1:])
	dir, err := os.MkdirTemp("", "reprove-bench")
	check(err)
	b := &bench{dir: dir}
	b.build()
	fmt.Printf("\n%s\n", machine())
	for _, s := range picked {
		fmt.Printf("\n### %s\n", s.title)
		s.run(b)
	}
	fmt.Print("\n### Targets\n")
	printTable("Target | Bound | Measured | Result", b.targets)
	check(os.RemoveAll(dir))
	if b.failed {
		os.Exit(1)
	}
}

// pick returns the sections of those names, or all.
func pick(names []string) []section {
	all := sections()
	if len(names) == 0 {
		return all
	}
	var known []string
	for _, s := range all {
		known = append(known, s.name)
	}
	var picked []section
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			log.Fatalf("no section %s; there are %s", name, strings.Join(known, ", "))
		}
		picked = append(picked, all[i])
	}
	return picked
}

func (b *bench) build() {
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", b.dir, "./cmd/reprove", "./bench/library", "./bench/protocols")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
}

func (b *bench) path(parts ...string) string { return filepath.Join(b.dir, filepath.Join(parts...)) }

func machine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux names the model here
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		processor = string(model[1])
	}
	return fmt.Sprintf("Measured on %d cores (%s, %s) with %s, Maude %s and Z3 %s.", runtime.NumCPU(), processor, runtime.GOOS,
		runtime.Version(), strings.Fields(output("maude", "--version"))[0], strings.Fields(output("z3", "--version"))[2])
}

func output(program string, args ...string) string {
	out, err := exec.Command(program, args...).Output()
	check(err)
	return string(out)
}

// check stops at a fault of the benchmark or the machine.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
