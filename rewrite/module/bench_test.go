package module

import (
	"fmt"
	"strings"
	"testing"
)

func benchmarkGet(b *testing.B, name, src string) {
	for b.Loop() {
		if _, err := load(src).Get(name); err != nil {
			b.Fatal(err)
		}
	}
}

// repeat writes the format for each i from 1 to n, with i and i-1 as its operands.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func BenchmarkCloud(b *testing.B) {
	benchmarkGet(b, "CLOUD", string(read(b, "../../testdata/cases/cloud/cloud.maude")))
}

func BenchmarkNestedInstance(b *testing.B) {
	benchmarkGet(b, "M", "fmod M is protecting MAP{Nat, Set{Nat}} . endfm")
}

func BenchmarkChainOfModules(b *testing.B) {
	benchmarkGet(b, "M500", "fmod M0 is sort S0 . op c0 : -> S0 . endfm\n"+repeat(500,
		"fmod M%[1]d is pr M%[2]d . sort S%[1]d . op c%[1]d : -> S%[1]d . op f%[1]d : S%[2]d -> S%[1]d . eq f%[1]d(c%[2]d) = c%[1]d . endfm"))
}

func BenchmarkManyKinds(b *testing.B) {
	benchmarkGet(b, "M", "fmod M is sort S0 . op c0 : -> S0 .\n"+repeat(5000,
		"sort S%[1]d . op c%[1]d : -> S%[1]d . op f%[1]d : S%[2]d -> S%[1]d . eq f%[1]d(c%[2]d) = c%[1]d .")+"endfm")
}

func BenchmarkOneLargeKind(b *testing.B) {
	benchmarkGet(b, "M", "fmod M is sort S0 . op c0 : -> S0 .\n"+repeat(2000,
		"sort S%[1]d . subsort S%[1]d < S0 . op c%[1]d : -> S%[1]d . op f : S%[1]d -> S%[1]d . eq f(c%[2]d) = c%[1]d .")+"endfm")
}
