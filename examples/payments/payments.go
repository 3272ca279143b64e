// Package payments charges a card over a network that can lose messages. payments.proof is its
// model, and conformance_test.go checks the one against the other.
package payments

import (
	"errors"
	"sync"
	"time"
)

// A Request asks for one charge. Requests with the same key are the same charge.
type Request struct {
	Key   string
	Cents int
}

// A Receipt confirms a charge.
type Receipt struct{ Number int }

// A Handler answers requests.
type Handler interface{ Charge(Request) Receipt }

// A Server charges each key once.
type Server struct {
	debit func(cents int)

	mu       sync.Mutex
	receipts map[string]Receipt
}

// NewServer returns a server that takes money by calling debit.
func NewServer(debit func(cents int)) *Server {
	return &Server{debit: debit, receipts: map[string]Receipt{}}
}

// Charge takes the money, unless it already has for this key.
func (s *Server) Charge(r Request) Receipt {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, charged := s.receipts[r.Key]; !charged {
		s.debit(r.Cents)
		s.receipts[r.Key] = Receipt{Number: len(s.receipts) + 1}
	}
	return s.receipts[r.Key]
}

// ErrTimeout says that no reply came in time. The request may have arrived all the same.
var ErrTimeout = errors.New("no reply in time")

// A Network carries a request to the server and waits for the reply.
type Network interface {
	RoundTrip(r Request, timeout time.Duration) (Receipt, error)
}

// A Client pays, and tries again when it hears nothing.
type Client struct {
	Network  Network
	Attempts int
	Timeout  time.Duration
}

// NewClient returns a client with the settings that the model describes.
func NewClient(network Network) *Client {
	return &Client{Network: network, Attempts: 3, Timeout: time.Second}
}

// Pay charges the card at most once for an order.
func (c *Client) Pay(order string, cents int) (Receipt, error) {
	for range c.Attempts {
		receipt, err := c.Network.RoundTrip(Request{Key: order, Cents: cents}, c.Timeout)
		if !errors.Is(err, ErrTimeout) {
			return receipt, err
		}
	}
	return Receipt{}, ErrTimeout
}
