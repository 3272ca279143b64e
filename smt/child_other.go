//go:build !linux

package smt

import (
	"os"
	"os/exec"
)

// prepare leaves the solver in our process group, so that Ctrl-C reaches it too.
func prepare(*exec.Cmd) {}

func killProcess(p *os.Process) { _ = p.Kill() }
