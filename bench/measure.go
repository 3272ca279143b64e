package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

const (
	maxRounds = 15
	share     = 1500 * time.Millisecond // a job that has had this long sits out the remaining rounds
	timeLimit = 2 * time.Minute
)

// A cost is what a run takes, in seconds and megabytes.
type cost struct{ wall, cpu, memory float64 }

// A job is something to time.
type job struct {
	name   string
	argv   []string
	talk   func(input io.Writer, output io.Reader) // if set, it takes the user's part
	status int                                     // the exit status that is right

	patience time.Duration // if set, a run is stopped then, and its cost is infinite

	runs []cost
	cost // the medians of runs
}

func (b *bench) reprove(name string, args ...string) *job {
	return &job{name: name, argv: append([]string{b.path("reprove")}, args...)}
}

func maude(path string) *job {
	return &job{name: "Maude", argv: []string{"maude", "-no-banner", "-no-advise", "-no-wrap", "-batch", path}}
}

// measure runs the jobs in turn, round after round, so that a change in the machine's load hits all alike.
// A job that ends wrongly is reported, and its cost is not a number.
func (b *bench) measure(jobs ...*job) {
	// A child's peak memory starts from its parent's, which Linux lets us reset.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)

	spent := map[*job]time.Duration{}
	for range maxRounds {
		for _, j := range jobs {
			if spent[j] >= share {
				continue
			}
			start := time.Now()
			if run, err := j.run(); err == nil {
				j.runs = append(j.runs, run)
				spent[j] += time.Since(start)
			} else {
				log.Printf("%s: %v", strings.Join(j.argv, " "), err)
				b.failed, j.runs, spent[j] = true, nil, share
			}
		}
	}
	for _, j := range jobs {
		j.cost = medians(j.runs)
	}
}

func (j *job) run() (cost, error) {
	ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(j.patience, timeLimit))
	defer cancel()
	cmd := exec.CommandContext(ctx, j.argv[0], j.argv[1:]...)
	start := time.Now()
	err := j.attend(cmd)
	wall := time.Since(start)
	switch state := cmd.ProcessState; {
	case state == nil:
		return cost{}, err
	case j.patience > 0 && ctx.Err() != nil:
		return cost{math.Inf(1), math.Inf(1), math.Inf(1)}, nil
	case state.ExitCode() != j.status:
		return cost{}, fmt.Errorf("%v, want exit status %d", state, j.status)
	default:
		return cost{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMegabytes(state)}, nil
	}
}

func (j *job) attend(cmd *exec.Cmd) error {
	if j.talk == nil {
		return cmd.Run()
	}
	input, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	check(errors.Join(inErr, outErr, cmd.Start()))
	j.talk(input, output)
	closeErr := input.Close()
	_, drainErr := io.Copy(io.Discard, output)
	return errors.Join(closeErr, drainErr, cmd.Wait())
}

func medians(runs []cost) cost {
	median := func(of func(cost) float64) float64 {
		if len(runs) == 0 {
			return math.NaN()
		}
		values := each(runs, of)
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
	}
	return cost{
		median(func(c cost) float64 { return c.wall }),
		median(func(c cost) float64 { return c.cpu }),
		median(func(c cost) float64 { return c.memory }),
	}
}

func each[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
