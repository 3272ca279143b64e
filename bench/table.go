package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

func printTable(header string, rows [][]string) {
	fmt.Printf("\n| %s |\n|%s\n", header, strings.Repeat(" --- |", strings.Count(header, "|")+1))
	for _, row := range rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
	}
}

// A unit prints a figure. One that is not a number comes from a job that failed.
type unit func(float64) string

func figure(x float64, suffix string) string {
	switch {
	case math.IsNaN(x):
		return "failed"
	case math.IsInf(x, 1):
		return "stopped"
	case x < 0.95:
		return fmt.Sprintf("%.2f%s", x, suffix)
	case x < 9.95:
		return fmt.Sprintf("%.1f%s", x, suffix)
	}
	return fmt.Sprintf("%.0f%s", x, suffix)
}

func seconds(x float64) string {
	if x < 1 {
		return figure(1000*x, " ms")
	}
	return figure(x, " s")
}

func megabytes(x float64) string { return figure(x, " MB") }
func times(x float64) string     { return figure(x, "x") }
func percent(x float64) string   { return fmt.Sprintf("%.0f%%", 100*x) }

func (c cost) cells() []string { return []string{seconds(c.wall), seconds(c.cpu), megabytes(c.memory)} }

func (b *bench) atMost(target string, bound, measured float64, in unit) {
	b.judge(target, "at most "+in(bound), in(measured), measured <= bound)
}

func (b *bench) atLeast(target string, bound, measured float64, in unit) {
	b.judge(target, "at least "+in(bound), in(measured), measured >= bound)
}

func (b *bench) judge(target, bound, measured string, met bool) {
	result := "**missed**"
	if met {
		result = "met"
	}
	b.targets = append(b.targets, []string{target, bound, measured, result})
}

func walls(jobs []*job) []float64 { return each(jobs, func(j *job) float64 { return j.wall }) }
func slowest(jobs []*job) float64 { return slices.Max(walls(jobs)) }

func largest(jobs []*job) float64 {
	return slices.Max(each(jobs, func(j *job) float64 { return j.memory }))
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, x := range values {
		sum += math.Log(x)
	}
	return math.Exp(sum / float64(len(values)))
}
