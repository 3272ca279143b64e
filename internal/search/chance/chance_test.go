package chance

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reprove/internal/check/markov"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/term/termtest"
)

// results works out every statement about chance in a file's last block.
func results(t rapid.TB, path, source string) map[string]*Result {
	blocks, faults := script.Load(path, func(name string) ([]byte, error) {
		if source != "" {
			return []byte(source), nil
		}
		return os.ReadFile(name)
	})
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	block, figures := blocks[len(blocks)-1], map[*model.Claim][]*Figure{}
	for _, instance := range block.Instances() {
		calculator := New(block, instance, theorem.New(block, instance.System))
		for _, claim := range block.Claims {
			if claim.Chance == nil {
				continue
			}
			figure, err := calculator.Figure(context.Background(), claim)
			if err != nil {
				t.Fatal(err)
			}
			figures[claim] = append(figures[claim], figure)
		}
	}
	found := map[string]*Result{}
	for claim, own := range figures {
		found[claim.Name] = Gather(claim, own)
	}
	return found
}

func rat(text string) *big.Rat {
	q, _ := new(big.Rat).SetString(text)
	return q
}

func describe(runs []Run) (lines []string) {
	letters := map[string]string{"answered": "A", "request-lost": "Q", "reply-lost": "R"}
	for _, run := range runs {
		name := ""
		for _, step := range run.Decisions() {
			name += letters[step.Rule.Label]
		}
		lines = append(lines, name+" "+strings.TrimRight(run.Probability.FloatString(12), "0"))
	}
	return lines
}

func TestPayments(t *testing.T) {
	found := results(t, "../../../testdata/cases/chance/payments.proof", "")
	for i, want := range []struct{ loss, possibility, done, failed, latency string }{
		{"1/100", "0.6", "999992119401/1000000000000", "0.000007880599", "100.3033"},
		{"1/50", "1", "15624029701/15625000000", "0.000062099136", "121.2253"},
		{"1/20", "0.5", "63940681/64000000", "0.000926859375", "187.8590"},
		{"1/10", "0.2", "993141/1000000", "0.006859", "312.4103"},
	} {
		phase := found["phase"].Figures[i]
		due := fmt.Sprintf("{ done : %s, failed : %s }", want.done, rat(want.failed).RatString())
		if got := phase.Measure.String(); got != due ||
			phase.Instance.String() != "loss = "+want.loss || phase.Possibility().Cmp(rat(want.possibility)) != 0 {
			t.Errorf("at %v the phases are %s, not %s", phase.Instance, got, due)
		}
		if got := found["mean-latency"].Figures[i].Value.FloatString(4); got != want.latency {
			t.Errorf("at %s the mean latency is %s, not %s", want.loss, got, want.latency)
		}

		through := new(big.Rat).Sub(rat("1"), rat(want.loss))
		through.Mul(through, through)
		reached := rat("1")
		for j, latency := range []string{"80", "1080", "2080", "3000"} {
			chance := new(big.Rat).Set(reached)
			if j < 3 {
				reached.Sub(reached, chance.Mul(chance, through))
			}
			got := found["latency"].Figures[i].Outcomes[j]
			if got.Value.String() != latency || got.Probability.Cmp(chance) != 0 {
				t.Errorf("at %s a latency is %v, not %s with chance %v", want.loss, got, latency, chance)
			}
		}
	}

	likely, failing := found["charge-runs"].Shown().Likely, found["delivery-runs"].Shown().Failing
	want := []string{"A 0.9604", "QA 0.019208", "RA 0.01882384", "QQA 0.00038416",
		"QRA 0.0003764768", "RQA 0.0003764768",
		"QQQ 0.000008", "QQR 0.00000784", "QRQ 0.00000784"}
	if got := describe(slices.Concat(likely, failing)); !slices.Equal(got, want) {
		t.Errorf("the runs are %v, not %v", got, want)
	}
	test := found["delivery-runs"].Test
	got := fmt.Sprintf("%v: %d %d %.5e %.6f", test.At.Instance, test.Runs, test.Allowed, test.FalseAlarm, test.Caught)
	if got != "loss = 1/10: 10133 112 9.37102e-07 0.990005" {
		t.Errorf("the statistical test is %s", got)
	}
}

func TestAllRunsAreListedWhereThereAreFew(t *testing.T) {
	source, err := os.ReadFile("../../../examples/payments/payments.proof")
	if err != nil {
		t.Fatal(err)
	}
	many := strings.Replace(string(source), "[delivery-runs] 3", "[delivery-runs] 99", 1)
	shown := results(t, "p.proof", many)["delivery-runs"].Shown()
	failing := describe(shown.Failing)
	if len(shown.Likely) != 15 || len(failing) != 8 || failing[3] != "RQQ 0.00000784" {
		t.Errorf("there are %d runs, and these fail: %v", len(shown.Likely), failing)
	}
}

// sized returns the fewest failures to allow in n runs, with the chances of a false alarm and a catch.
func sized(failure *big.Rat, n int64) (allowed int64, alarm, caught float64) {
	newBinomial(failure).tails(n, func(k int64, atMost *big.Float) bool {
		allowed, alarm = k, complement(atMost)
		return alarm >= 1e-6
	})
	return allowed, alarm, complement(newBinomial(new(big.Rat).Add(failure, failure)).atMost(n, allowed))
}

func TestFeasibleSizesComeInStretches(t *testing.T) {
	failure := rat("0.006859")
	for n, want := range map[int64]string{
		10132: "112 9.32916e-07 0.989975", 10133: "112 9.37102e-07 0.990005",
		10213: "113 8.07057e-07 0.989981", 10214: "113 8.10685e-07 0.990011",
	} {
		if allowed, alarm, caught := sized(failure, n); fmt.Sprintf("%d %.5e %.6f", allowed, alarm, caught) != want {
			t.Errorf("%d runs give %d %g %g, not %s", n, allowed, alarm, caught, want)
		}
	}
	var changes []int64
	for n := int64(1); n < 10800; n++ {
		if _, _, caught := sized(failure, n); (caught >= 0.99) != (len(changes)%2 == 1) {
			changes = append(changes, n)
		}
	}
	if want := []int64{10133, 10148, 10214, 10262, 10295, 10375, 10376}; !slices.Equal(changes, want) {
		t.Errorf("feasibility changes at %v, not %v", changes, want)
	}
}

func TestSizeIsTheLeast(t *testing.T) {
	for _, text := range []string{"0.1", "0.25", "1/3", "0.49"} {
		test, n := sizeTest(rat(text)), int64(1)
		allowed, _, caught := sized(rat(text), n)
		for ; caught < 0.99; allowed, _, caught = sized(rat(text), n) {
			n++
		}
		if test.Runs != n || test.Allowed != allowed {
			t.Errorf("at %s the test is %+v, not %d runs with %d failures", text, test, n, allowed)
		}
	}
	for text, want := range map[string]int64{"0": 0, "1": 0, "1e-20": 0, "1/2": 20, "0.9": 132} {
		if test := sizeTest(rat(text)); test.Runs != want {
			t.Errorf("at %s the test has %d runs, not %d", text, test.Runs, want)
		}
	}
	test := sizeTest(rat("1e-12"))
	if test.FalseAlarm >= 1e-6 || test.Caught < 0.99 || math.Abs(float64(test.Runs)/7e13-1) > 0.02 {
		t.Errorf("the test of a very rare failure is %+v", test)
	}
}

// TestRandomChains compares exact answers, which the kernel has checked, with plain iteration in floats.
func TestRandomChains(t *testing.T) {
	termtest.Check(t, 60, func(t *rapid.T) {
		n := rapid.SampledFrom([]int{3, 6, 20, 2 * largeComponent}).Draw(t, "states")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		weights := make([][]float64, n)
		var rules strings.Builder
		for from := range n {
			weights[from] = make([]float64, n)
			for k := 0; k < 3 && from > 1; k++ {
				to, weight := random.IntN(n), random.IntN(4)
				weights[from][to] += float64(weight)
				fmt.Fprintf(&rules, "rl at(%d) => at(%d) [metadata \"weight: %d\"] .\n", from, to, weight)
			}
		}
		found := results(t, "p.proof", fmt.Sprintf(`mod M is protecting NAT . sort S . op at : Nat -> S [ctor] . %s endm
			proof P of M is init at(%d) . probability [ever] >= 0 eventually: at(0) .
 probability [soon] >= 0 within 7: at(0) . endp`, &rules, n-1))

		reach := make([]float64, n)
		reach[0] = 1
		for step, change := 1, 1.0; change > 1e-14 || step <= 7; step++ {
			next := slices.Clone(reach)
			change = 0
			for from, row := range weights {
				total, sum := 0.0, 0.0
				for to, weight := range row {
					total, sum = total+weight, sum+weight*reach[to]
				}
				if total > 0 {
					next[from], change = sum/total, max(change, sum/total-reach[from])
				}
			}
			reach = next
			if step == 7 {
				isNear(t, found["soon"], reach[n-1])
			}
		}
		isNear(t, found["ever"], reach[n-1])
	})
}

func isNear(t *rapid.T, result *Result, want float64) {
	if got, _ := result.Figures[0].Value.Float64(); math.Abs(got-want) > 1e-8 {
		t.Fatalf("the probability is %v, not about %v", got, want)
	}
}

// TestRuin solves one large component, whose answer is known in closed form. The second luck
// defeats the prime.
func TestRuin(t *testing.T) {
	for _, odds := range [][2]int64{{2, 3}, {1, prime - 1}} {
		found := results(t, "p.proof", fmt.Sprintf(`mod M is protecting NAT . sort S . op purse : Nat -> S [ctor] .
 var N : Nat .
			crl purse(s N) => purse(s s N) if N < 99 [metadata "weight: %d"] .
			crl purse(s N) => purse(N) if N < 99 [metadata "weight: %d"] . endm
			proof P of M is init purse(30) . probability [rich] >= 0 eventually: purse(100) . endp`, odds[0], odds[1]))
		lessOne := func(n int64) *big.Rat {
			up := new(big.Int).Exp(big.NewInt(odds[1]), big.NewInt(n), nil)
			down := new(big.Int).Exp(big.NewInt(odds[0]), big.NewInt(n), nil)
			return markov.Fraction(up.Sub(up, down), down)
		}
		want := new(big.Rat).Quo(lessOne(30), lessOne(100))
		if got := found["rich"].Figures[0].Value; got.String() != want.String() {
			t.Errorf("at odds %v the chance is %v, not %v", odds, got, want)
		}
	}
}

func BenchmarkEventually(b *testing.B) {
	for _, name := range []string{"crowds", "race"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				results(b, "../../../testdata/bench/"+name+".proof", "")
			}
		})
	}
}
