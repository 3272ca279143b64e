package termtest

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check tries a property on some number of cases, the same ones each time.
// The flags -rapid.checks and -rapid.seed ask for others.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	settings := map[string]int{"rapid.seed": 1, "rapid.checks": cases}
	flag.Visit(func(set *flag.Flag) { delete(settings, set.Name) })
	for name, value := range settings {
		if err := flag.Lookup(name).Value.Set(strconv.Itoa(value)); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
