package main

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"
)

func families() map[string]func(size int) protocol {
	return map[string]func(int) protocol{
		"flock-sum": flockSum, "flock-tower": flockTower, "log-flock": logFlock,
		"remainder": remainder, "threshold": threshold, "average-and-conquer": averageAndConquer,
	}
}

// flock asks whether at least c agents start with a 1. State c says yes, and spreads.
func flock(title string, c int, below func(a, b int) (int, int)) protocol {
	meet := func(a, b int) (int, int) {
		if a == c || b == c {
			return c, c
		}
		return below(a, b)
	}
	return tabulate(protocol{Title: title, Predicate: fmt.Sprint("C[1] >= ", c)}, []int{0, 1}, meet, func(q int) bool { return q == c })
}

// adding is a flock in which two agents pool their counts, if the sum is one that a state can hold.
func adding(title string, c int, held func(sum int) bool) protocol {
	return flock(title, c, func(a, b int) (int, int) {
		switch {
		case a+b >= c:
			return c, c
		case held(a + b):
			return a + b, 0
		}
		return a, b
	})
}

func flockSum(c int) protocol {
	return adding("Flock of birds, by sums", c, func(int) bool { return true })
}

// logFlock holds only the powers of two and the leading parts of c in binary.
func logFlock(c int) protocol {
	return adding("Flock of birds, in binary", c, func(sum int) bool {
		low := bits.TrailingZeros(uint(sum))
		return bits.OnesCount(uint(sum)) == 1 || c>>low == sum>>low
	})
}

// flockTower lets one of two agents on a floor climb.
func flockTower(c int) protocol {
	return flock("Flock of birds, as a tower", c, func(a, b int) (int, int) {
		if a == b && a > 0 {
			return a, a + 1
		}
		return a, b
	})
}

// An agent of remainder and threshold. Only a leader changes the others.
type agent struct {
	leads  bool
	value  int
	answer bool
}

func (a agent) String() string {
	role := "F"
	if a.leads {
		role = "L"
	}
	return fmt.Sprintf("%s%d%t", role, a.value, a.answer)
}

// summing has inputs from least to most. Where a leader meets another agent, keep says how much
// of their sum it holds, and how much the other does.
func summing(title, relation string, least, most int, keep func(sum int) (own, other int), answer func(int) bool) protocol {
	var inputs []agent
	var terms []string
	for v := least; v <= most; v++ {
		inputs = append(inputs, agent{true, v, answer(v)})
		terms = append(terms, fmt.Sprintf("%d*C[%v]", v, inputs[len(inputs)-1]))
	}
	meet := func(a, b agent) (agent, agent) {
		if !a.leads && !b.leads {
			return a, b
		}
		own, other := keep(a.value + b.value)
		return agent{true, own, answer(own)}, agent{false, other, answer(own)}
	}
	p := protocol{Title: title, Predicate: strings.Join(terms, " + ") + relation}
	return tabulate(p, inputs, meet, func(a agent) bool { return a.answer })
}

// remainder asks whether the inputs add up to 1 modulo m.
func remainder(m int) protocol {
	keep := func(sum int) (int, int) { return sum % m, 0 }
	return summing("Remainder", fmt.Sprintf(" %%=_%d 1", m), 0, m-1, keep, func(v int) bool { return v == 1 })
}

// threshold asks whether inputs from -most to most add up to less than 1.
func threshold(most int) protocol {
	keep := func(sum int) (int, int) {
		own := max(-most, min(sum, most))
		return own, sum - own
	}
	return summing("Threshold", " < 1", -most, most, keep, func(v int) bool { return v < 1 })
}

// A voter has an odd weight, or none. One of weight 1 grows older before it can be cancelled.
type voter struct{ side, weight, age int }

func (v voter) String() string { return fmt.Sprintf("%+d*%d@%d", v.side, v.weight, v.age) }

// averageAndConquer finds the majority, where there is no tie, by averaging weights.
func averageAndConquer(size int) protocol {
	const oldest = 2
	holding := func(n int) voter { return voter{side: cmp.Compare(n, 0), weight: max(n, -n)} }
	aged := func(v voter) voter {
		if v.weight == 1 {
			v.age = min(v.age+1, oldest)
		}
		return v
	}
	meet := func(a, b voter) (voter, voter) {
		if a.weight < b.weight {
			a, b = b, a
		}
		switch mean := (a.side*a.weight + b.side*b.weight) / 2; {
		case a.weight == 0:
			return a, b
		case b.weight == 0:
			return aged(a), voter{side: a.side}
		case a.weight > 1 && mean%2 == 0:
			return holding(mean - 1), holding(mean + 1)
		case a.weight > 1:
			return holding(mean), holding(mean)
		case mean == 0 && max(a.age, b.age) == oldest:
			return voter{side: 1}, voter{side: -1}
		}
		return aged(a), aged(b)
	}
	pro, contra := holding(size|1), holding(-(size | 1))
	p := protocol{
		Title:     "Average and conquer",
		Predicate: fmt.Sprintf("C[%v] > C[%v]", pro, contra), Precondition: fmt.Sprintf("C[%v] != C[%v]", pro, contra),
	}
	return tabulate(p, []voter{pro, contra}, meet, func(v voter) bool { return v.side > 0 })
}
