package smt

import (
	"os"
	"os/exec"
	"syscall"
)

// prepare ties the solver's life to ours. It gets a process group of its own, which keeps Ctrl-C
// from an idle solver, and lets killProcess reach a solver that a wrapper script started.
func prepare(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

func killProcess(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
