package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	cases      = "testdata/cases/"
	cloudModel = cases + "cloud/cloud.maude"
	cloudChain = "proofs/cloud/cloud.proof"
)

func glob(patterns ...string) []string {
	var all []string
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		if check(err); len(paths) == 0 {
			log.Fatal("no file matches ", pattern)
		}
		all = append(all, paths...)
	}
	return all
}

// checks returns a `reprove check` for each file, apart by whether the file expects all its claims to hold.
func (b *bench) checks(patterns ...string) (holding, failing []*job) {
	fails := regexp.MustCompile(`(?m)^--- expect (refuted|open|assumed|not-proved)|\.refuted\.json$`)
	for _, path := range glob(patterns...) {
		src, err := os.ReadFile(path)
		check(err)
		j := b.reprove(strings.TrimPrefix(path, cases), "check", path)
		if fails.Match(src) || fails.MatchString(path) {
			j.status, failing = 1, append(failing, j)
		} else {
			holding = append(holding, j)
		}
	}
	return holding, failing
}

// besideCloud times and prints the jobs, and returns the wall time of Maude's search of the cloud at one size.
func (b *bench) besideCloud(jobs ...*job) float64 {
	yardstick := maude(cloudModel)
	yardstick.name = "Maude, on cloud.maude"
	jobs = append([]*job{yardstick}, jobs...)
	b.measure(jobs...)
	printTable("Job | Wall | CPU | Memory | Wall / Maude's", each(jobs, func(j *job) []string {
		return slices.Concat([]string{j.name}, j.cells(), []string{times(j.wall / yardstick.wall)})
	}))
	return yardstick.wall
}

func (b *bench) chains() {
	cloud, library := b.reprove(cloudChain, "check", cloudChain), b.reprove("all of proofs/", "check", "proofs")
	vouchers, _ := b.checks(cases + "voucher/*.proof")
	chains, _ := b.checks(cases + "chains/*.proof")
	all := slices.Concat([]*job{cloud}, vouchers, chains)
	yardstick := b.besideCloud(append(all, library)...)
	b.atMost("Cloud chain / Maude", 2, cloud.wall/yardstick, times)
	b.atMost("Slowest voucher chain / Maude", 10, slowest(vouchers)/yardstick, times)
	b.atMost("Slowest other chain / Maude", 10, slowest(chains)/yardstick, times)
	b.atMost("Memory of any chain", 60, largest(all), megabytes)
}

func (b *bench) failures() {
	_, failing := b.checks(cases+"cloud/*.proof", cases+"voucher/*.proof", cases+"chains/*.proof", cases+"infer/*.proof")
	b.besideCloud(failing...)
	b.atMost("Slowest report of a failure", 1, slowest(failing), seconds)
}

func (b *bench) inference() {
	protocols, _ := b.checks(cases + "infer/*.proof")
	yardstick := b.besideCloud(append(protocols, b.reprove("`infer` on infer/cloud.proof", "infer", cases+"infer/cloud.proof"))...)
	b.atMost("Slowest inference", 1, slowest(protocols), seconds)
	b.atMost("Memory of any inference", 200, largest(protocols), megabytes)
	b.atMost("Inference / Maude, geometric mean", 2, geometricMean(walls(protocols))/yardstick, times)
}

func (b *bench) certificates() {
	var rows [][]string
	var added []float64
	for i, path := range []string{cloudChain, "proofs", "examples/abp.proof", cases + "infer/dijkstra.proof",
		"examples/population/majority.proof", cases + "chance/payments.proof"} {
		dir := b.path("certificate" + strconv.Itoa(i))
		plain, certify, verify := b.reprove("", "check", path), b.reprove("", "check", "--certificate", dir, path), b.reprove("", "verify", dir)
		b.measure(plain, certify, verify)
		added = append(added, certify.wall/plain.wall-1)
		rows = append(rows, []string{strings.TrimPrefix(path, cases), seconds(plain.wall), seconds(certify.wall), percent(added[i]), seconds(verify.wall)})
	}
	printTable("Input | `check` | With `--certificate` | Added | `verify`", rows)
	b.atMost("Most time that a certificate adds", 0.2, slices.Max(added), percent)
}

func (b *bench) chance() {
	holding, failing := b.checks(cases + "chance/*.proof")
	payments := holding[slices.IndexFunc(holding, func(j *job) bool { return j.name == "chance/payments.proof" })]
	crowds := b.reprove("crowds.proof, about 600,000 states", "check", "--timeout", "100", "testdata/bench/crowds.proof")
	yardstick := b.besideCloud(slices.Concat(holding, failing, []*job{crowds})...)
	b.atMost("Payments / Maude", 3, payments.wall/yardstick, times)
	b.atMost("Exact `eventually` on crowds", 13, crowds.wall, seconds)
	b.atMost("Memory on crowds", 2048, crowds.memory, megabytes)
}

func (b *bench) population() {
	holding, failing := b.checks(cases+"population/*.proof", cases+"population/*.json")
	small := slices.Concat(holding, failing)
	b.besideCloud(small...)
	b.atMost("Slowest small population protocol", 0.5, slowest(small), seconds)

	var rows [][]string
	var at80, at200 []*job
	for _, family := range []struct {
		name    string
		sizes   []int
		bounded bool // the targets speak of it
	}{
		{"flock-sum", []int{20, 80, 200}, true},
		{"flock-tower", []int{20, 80, 200}, true},
		{"remainder", []int{20, 80, 200}, true},
		{"log-flock", []int{1000, 1_000_003, 1_000_000_007}, false},
		{"threshold", []int{5, 10, 20}, false},
		{"average-and-conquer", []int{20, 40, 80}, false},
	} {
		jobs := each(family.sizes, func(size int) *job {
			path := b.path(fmt.Sprint(family.name, size, ".json"))
			check(os.WriteFile(path, []byte(output(b.path("protocols"), family.name, strconv.Itoa(size))), 0o666))
			return b.reprove(strconv.Itoa(size), "check", "--timeout", "100", path)
		})
		b.measure(jobs...)
		for _, j := range jobs {
			rows = append(rows, append([]string{family.name, j.name}, j.cells()...))
		}
		if family.bounded {
			at80, at200 = append(at80, jobs[1]), append(at200, jobs[2])
		}
	}
	printTable("Family | Size | Wall | CPU | Memory", rows)
	b.atMost("Flock and remainder at 80", 10, slowest(at80), seconds)
	b.atMost("Flock and remainder at 200", 60, slowest(at200), seconds)
	b.atMost("Memory of flock and remainder at 200", 2048, largest(at200), megabytes)
}
