package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
)

// A chooser is the state of one Decider.
type chooser struct {
	// pick chooses among two or more options, whose weights add up to 1.
	pick   func(options []Option) (int, error)
	random *rand.Rand
	fault  error
}

// decide is a Decider. After a fault it draws at random, so that code which retries comes to an end.
func (c *chooser) decide(options ...Option) string {
	options, err := chances(options)
	c.fault = cmp.Or(c.fault, err)
	if err != nil {
		return ""
	}
	if len(options) == 1 {
		return options[0].Name // as in the model, this is no decision
	}
	if c.fault == nil && c.pick != nil {
		var i int
		i, c.fault = c.pick(options)
		if c.fault == nil {
			return options[i].Name
		}
	}
	if c.random == nil {
		c.random = rand.New(rand.NewPCG(0, 0))
	}
	left := c.random.Float64()
	for _, o := range options[1:] {
		weight, _ := o.Weight.Float64()
		left -= weight
		if left < 0 {
			return o.Name
		}
	}
	return options[0].Name
}

// chances returns the options that can be taken, with weights that add up to 1.
func chances(options []Option) ([]Option, error) {
	total := new(big.Rat)
	for _, o := range options {
		if o.Weight == nil || o.Weight.Sign() < 0 {
			return nil, fmt.Errorf("the weight of the option %s is missing or negative", o.Name)
		}
		total.Add(total, o.Weight)
	}
	var possible []Option
	for _, o := range options {
		if o.Weight.Sign() > 0 {
			possible = append(possible, Option{o.Name, new(big.Rat).Quo(o.Weight, total)})
		}
	}
	if possible == nil {
		return nil, errors.New("a choice has no option of positive weight")
	}
	return possible, nil
}
