package obligation

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
	"reprove/rewrite/term/termtest"
)

const randomHeader = `fmod RANDOM-SPEC is
  protecting NAT .
  sorts Item Bag .   subsort Item < Bag .
  op i : Nat -> Item [ctor] .   op none : -> Bag [ctor] .
  op __ : Bag Bag -> Bag [ctor assoc %s id: none] .
  op f : Nat Bag -> Nat .   op g : Nat Bag -> Bag .
  vars K M N : Nat .   vars A B : Bag .
`

// An author writes random terms over the variables of one left side.
type author struct {
	*rapid.T
	left string
}

func (a author) pick(options ...string) string { return rapid.SampledFrom(options).Draw(a.T, "") }

// fill replaces each # by a number, each @ by a bag and each ? by a test.
func (a author) fill(template string, depth int) string {
	var text strings.Builder
	for _, r := range template {
		options := map[rune][]string{
			'#': {"0", "1", "K", "M", "N", "f(K, A)", "f(#, @)", "(# + #)", "max(#, #)", "sd(#, 1)", "(if ? then # else # fi)"},
			'@': {"none", "A", "B", "i(M)", "i(N)", "g(K, A)", "g(#, @)", "(i(#) @)", "(@ @)", "(if ? then @ else @ fi)"},
			'?': {"# < #", "# <= #", "# == #", "# =/= #", "@ == @"},
		}[r]
		var usable []string
		for _, option := range options {
			unbound := strings.ContainsFunc(option, func(v rune) bool { return strings.ContainsRune("KMNAB", v) && !strings.ContainsRune(a.left, v) })
			if !unbound && (depth > 0 || r == '?' || !strings.ContainsAny(option, "#@")) {
				usable = append(usable, option)
			}
		}
		if options == nil {
			text.WriteRune(r)
		} else {
			text.WriteString(a.fill(a.pick(usable...), depth-1))
		}
	}
	return text.String()
}

func randomSpecification(t *rapid.T) string {
	a := author{T: t}
	source := fmt.Sprintf(randomHeader, a.pick("comm", "comm", ""))
	source += a.pick("", "", "eq i(N) i(N) = i(N) .\n", "ceq i(M) i(N) = i(N) if M < N .\n")
	for function, result := range []string{"f#", "g@"} {
		for range rapid.IntRange(1, 2).Draw(t, "equations") {
			a.left = fmt.Sprintf("%c(%s, %s)", result[0], a.pick("K", "K", "s K", "0"), a.pick("i(N) A", "i(N) A", "i(K) A", "A i(N) B", "i(M) i(N) A", "A", "none"))
			source += a.fill(fmt.Sprintf(a.pick("eq %s = %s .\n", "ceq %s = %s if ? .\n"), a.left, result[1:]), 2)
		}
		source += []string{"eq f(K, A) = 0 [owise] .\n", "eq g(K, A) = none [owise] .\n"}[function]
	}
	return source + "endfm\n"
}

// TestAcceptedSpecificationsHaveOneResult evaluates small calls in every way that their top allows.
func TestAcceptedSpecificationsHaveOneResult(t *testing.T) {
	termtest.Check(t, 60, func(t *rapid.T) {
		source := randomSpecification(t)
		block := load(t, "random.proof", withBlocks(source))[0]
		if report := checkAll(t.Context(), block); len(report.Errors)+len(report.Doubts) > 0 {
			return
		}
		m := block.Module
		engine := reduce.New(m)
		engine.Limits.Rewrites = 1_000_000
		normal := func(u *term.Term) *term.Term {
			value, err := engine.Reduce(t.Context(), u)
			if err != nil {
				t.Fatalf("%s\nis accepted, but: %v", source, err)
			}
			return value
		}
		for _, eq := range m.Equations {
			if eq.Predefined || eq.Owise || eq.Left.Symbol().Assoc {
				continue
			}
			for n := range 3 * 64 {
				var items []*term.Term
				for digits := n / 3; digits > 0; digits /= 4 {
					if digits%4 > 0 {
						items = append(items, term.App(m.Named("i")[0], m.Int(int64(digits%4-1))))
					}
				}
				call := term.App(eq.Left.Symbol(), m.Int(int64(n%3)), normal(term.App(m.Named("__")[0], items...)))
				var results []*term.Term
				err := engine.Match(t.Context(), eq.Left, eq.Cond, call, func(s term.Subst) bool {
					results = append(results, s.Apply(eq.Right))
					return true
				})
				for _, result := range results {
					if err != nil || !term.Equal(normal(result), normal(call)) {
						t.Fatalf("%s\nis accepted, but %v is %v and %v (%v)", source, call, normal(call), normal(result), err)
					}
				}
			}
		}
	})
}
