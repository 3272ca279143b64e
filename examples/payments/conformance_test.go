package payments_test

import (
	"errors"
	"fmt"
	"math/big"
	"testing"
	"time"

	"reprove/conformance"
	"reprove/examples/payments"
)

// A lossyNetwork loses the messages that its Decider says, and keeps a clock of its own.
type lossyNetwork struct {
	server   payments.Handler
	loss     *big.Rat
	decide   conformance.Decider
	attempts int
	elapsed  time.Duration
}

func (n *lossyNetwork) RoundTrip(r payments.Request, timeout time.Duration) (payments.Receipt, error) {
	arrives := new(big.Rat).Sub(big.NewRat(1, 1), n.loss)
	n.attempts++
	switch n.decide(
		conformance.Option{Name: "request-lost", Weight: n.loss},
		conformance.Option{Name: "reply-lost", Weight: new(big.Rat).Mul(arrives, n.loss)},
		conformance.Option{Name: "answered", Weight: new(big.Rat).Mul(arrives, arrives)},
	) {
	case "answered":
		n.elapsed += 80 * time.Millisecond
		return n.server.Charge(r), nil
	case "reply-lost":
		n.server.Charge(r)
	}
	n.elapsed += timeout
	return payments.Receipt{}, payments.ErrTimeout
}

// The arguments of the model's pay(...).
const (
	phase = iota
	_
	charges
	acknowledged
	latency
)

// A mutation breaks the client or the server that its network leads to.
type mutation func(*payments.Client, *lossyNetwork)

// pay makes one payment, and returns the state that it ends in.
func (mutate mutation) pay(params conformance.Params, decide conformance.Decider) []string {
	debits := 0
	network := &lossyNetwork{server: payments.NewServer(func(int) { debits++ }), loss: params.Rat("loss"), decide: decide}
	client := payments.NewClient(network)
	if mutate != nil {
		mutate(client, network)
	}
	_, err := client.Pay("order-1", 1999)
	end := "done"
	if err != nil {
		end = "failed"
	}
	return []string{end, fmt.Sprint(network.attempts), fmt.Sprint(debits), fmt.Sprint(err == nil), fmt.Sprint(network.elapsed.Milliseconds())}
}

func (mutate mutation) compare(model *conformance.Model) error {
	field := func(i int) conformance.Code[string] {
		return func(params conformance.Params, decide conformance.Decider) string {
			return mutate.pay(params, decide)[i]
		}
	}
	return errors.Join(model.Compare("phase", field(phase)), model.Compare("charges", field(charges)), model.Compare("latency", field(latency)))
}

func (mutate mutation) replay(model *conformance.Model) error {
	return errors.Join(model.Replay("charge-runs", mutate.pay), model.Replay("delivery-runs", mutate.pay))
}

func (mutate mutation) sample(model *conformance.Model) (int64, error) {
	return model.Sample("delivery-runs", 1, func(params conformance.Params, decide conformance.Decider) bool {
		return mutate.pay(params, decide)[acknowledged] == "true"
	})
}

func checkModel(t *testing.T) *conformance.Model {
	t.Helper()
	model, err := conformance.Check(t.Context(), "payments.proof")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestConformance(t *testing.T) {
	model, unchanged := checkModel(t), mutation(nil)
	failures, err := unchanged.sample(model)
	if err := errors.Join(unchanged.compare(model), unchanged.replay(model), err); err != nil {
		t.Fatal(err)
	}
	t.Logf("the code conforms; %d payments failed in the statistical test", failures)
}

// keyless is a server that cannot tell a repeated request from a new one.
type keyless struct {
	payments.Handler
	seen int
}

func (s *keyless) Charge(r payments.Request) payments.Receipt {
	s.seen++
	return s.Handler.Charge(payments.Request{Key: fmt.Sprint(s.seen), Cents: r.Cents})
}

func TestMutantsAreCaught(t *testing.T) {
	model := checkModel(t)
	for _, mutant := range []struct {
		name      string
		mutate    mutation
		run       string // the probability of the first run that shows it
		failsMore bool
	}{
		{"one retry too many", func(c *payments.Client, _ *lossyNetwork) { c.Attempts = 4 }, "0.000008", false},
		{"one retry too few", func(c *payments.Client, _ *lossyNetwork) { c.Attempts = 2 }, "0.00038416", true},
		{"a timeout of 900 ms", func(c *payments.Client, _ *lossyNetwork) { c.Timeout = 900 * time.Millisecond }, "0.019208", false},
		{"no idempotency keys", func(_ *payments.Client, n *lossyNetwork) { n.server = &keyless{Handler: n.server} }, "0.01882384", false},
	} {
		t.Run(mutant.name, func(t *testing.T) {
			exact, isCaught := errors.AsType[*conformance.Mismatch](mutant.mutate.compare(model))
			if !isCaught {
				t.Fatal("its distributions are the model's")
			}
			t.Logf("caught by a distribution: %v", exact)

			replayed, isCaught := errors.AsType[*conformance.Mismatch](mutant.mutate.replay(model))
			if want, _ := new(big.Rat).SetString(mutant.run); !isCaught || replayed.Probability.Cmp(want) != 0 {
				t.Fatalf("the replay gives %v, not a run of probability %s", replayed, mutant.run)
			}
			t.Logf("caught by a replay: %v", replayed)

			if _, err := mutant.mutate.sample(model); (err != nil) != mutant.failsMore {
				t.Fatalf("the statistical test gives %v", err)
			} else if err != nil {
				t.Logf("caught by the statistical test: %v", err)
			}
		})
	}
}
