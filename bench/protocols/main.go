// Command protocols prints a population protocol of a chosen family and size, in Peregrine's format.
//
//	go run ./bench/protocols remainder 80 > remainder.json
//
// Its benchmark shows how the time of a proof grows in each family.
package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

func main() {
	if len(os.Args) != 3 || families()[os.Args[1]] == nil {
		fail("usage: protocols FAMILY SIZE, where FAMILY is one of " + strings.Join(slices.Sorted(maps.Keys(families())), ", "))
	}
	size, err := strconv.Atoi(os.Args[2])
	if err != nil || size < 3 {
		fail("SIZE must be a number from 3 up")
	}
	if err := json.NewEncoder(os.Stdout).Encode(families()[os.Args[1]](size)); err != nil {
		fail(err.Error())
	}
}

func fail(message string) {
	fmt.Fprintln(os.Stderr, message)
	os.Exit(2)
}

type protocol struct {
	Title        string       `json:"title"`
	States       []string     `json:"states"`
	Transitions  []transition `json:"transitions"`
	Initial      []string     `json:"initialStates"`
	Accepting    []string     `json:"trueStates"`
	Predicate    string       `json:"predicate"`
	Precondition string       `json:"precondition,omitempty"`
}

type transition struct {
	Pre  []string `json:"pre"`
	Post []string `json:"post"`
}

// tabulate fills in p with all that the inputs come to. States are named as they print.
func tabulate[State comparable](p protocol, inputs []State, meet func(a, b State) (State, State), accepts func(State) bool) protocol {
	name := func(states ...State) (names []string) {
		for _, q := range states {
			names = append(names, fmt.Sprint(q))
		}
		return names
	}
	states := slices.Clone(inputs)
	for i := 0; i < len(states); i++ {
		for _, b := range states[:i+1] {
			a := states[i]
			c, d := meet(a, b)
			if a == c && b == d || a == d && b == c {
				continue
			}
			p.Transitions = append(p.Transitions, transition{name(a, b), name(c, d)})
			for _, q := range []State{c, d} {
				if !slices.Contains(states, q) {
					states = append(states, q)
				}
			}
		}
		if accepts(states[i]) {
			p.Accepting = append(p.Accepting, name(states[i])...)
		}
	}
	p.States, p.Initial = name(states...), name(inputs...)
	return p
}
