package smt

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
)

// ErrMissing marks a solver that is not installed. The error that wraps it says how to install it.
var ErrMissing = errors.New("solver not found")

// A program is an installed solver, and how to talk to it.
type program struct {
	path        string
	args        []string
	env         []string // defaults, which the user's environment overrides
	limitOption string   // takes the milliseconds that one query may last
}

// hugePages halves z3's start under glibc, which is mostly page faults in two large tables.
const hugePages = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432:glibc.malloc.top_pad=33554432"

func findProgram(name string) (program, error) {
	var p program
	switch name {
	case "z3":
		p = program{args: []string{"-in", "-smt2"}, env: []string{hugePages}, limitOption: ":timeout"}
	case "cvc5":
		p = program{args: []string{"--lang=smt2", "--incremental", "--produce-models"}, limitOption: ":tlimit-per"}
	default:
		return p, fmt.Errorf("%w: %q is neither z3 nor cvc5", ErrMissing, name)
	}
	var err error
	if p.path, err = exec.LookPath(name); err != nil {
		return p, fmt.Errorf("%w: %s is not on the PATH; install it with: %s", ErrMissing, name, installCommand(name))
	}
	return p, nil
}

func installCommand(name string) string {
	switch {
	case runtime.GOOS == "linux":
		return "sudo apt-get install " + name
	case runtime.GOOS == "darwin" && name == "z3":
		return "brew install z3"
	case runtime.GOOS == "darwin":
		return "brew install --cask cvc5/cvc5/cvc5"
	case name == "z3":
		return "pip install z3-solver"
	}
	return "a download from https://github.com/cvc5/cvc5/releases"
}
