package script

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// details reads the words between a claim's name and its colon, and keeps the first fault.
type details struct {
	rest    []detail
	last    diag.Pos
	keyword string
	err     *diag.Error
}

// readDetails sets the kind of a claim, and the numbers of a probabilistic one.
func readDetails(c *model.Claim, written *claimLine) error {
	d := &details{rest: written.Details, last: written.Name.Pos, keyword: written.Keyword}
	c.Kind = kindOf(written.Keyword)
	switch c.Kind {
	case model.Refines:
		d.take("the name of a block", func(string) bool { return true })
	case model.LeadsTo:
		if len(d.rest) > 0 {
			d.oneOf("for")
			d.take("a variable", func(string) bool { return true })
			d.rest = nil // the variables are read with the body
		}
	case model.Probability:
		c.Chance = &model.Chance{Relation: d.oneOf("<", "<=", "=", ">=", ">")}
		d.take("a probability from 0 to 1", func(word string) bool {
			c.Chance.Bound = parseDegree(word)
			return c.Chance.Bound != nil
		})
		d.horizon(c.Chance, "after", "within", "always", "eventually")
	case model.Distribution, model.Expectation:
		c.Chance = &model.Chance{}
		d.horizon(c.Chance, "after")
	case model.Tests:
		c.Chance = &model.Chance{Runs: d.number("a number of runs")}
		d.horizon(c.Chance, "after", "always")
	}
	if len(d.rest) > 0 {
		d.take("a colon", func(string) bool { return false })
	}
	if d.err != nil {
		return d.err
	}
	return nil
}

func kindOf(keyword string) model.Kind {
	switch keyword {
	case "invariant", "never":
		return model.Safety
	case "reachable":
		return model.Reachable
	case "refines":
		return model.Refines
	case "stabilizes":
		return model.Stabilizes
	case "leadsto":
		return model.LeadsTo
	case "terminates":
		return model.Terminates
	case "probability":
		return model.Probability
	case "distribution":
		return model.Distribution
	case "expectation":
		return model.Expectation
	case "tests":
		return model.Tests
	}
	return model.Equation
}

func (d *details) take(expected string, fits func(word string) bool) string {
	word := ":"
	if len(d.rest) > 0 {
		word, d.last, d.rest = d.rest[0].Text, d.rest[0].Pos, d.rest[1:]
	}
	if d.err == nil && (word == ":" || !fits(word)) {
		d.err = diag.Errorf(d.last, "unexpected %s; expected %s", word, expected).WithHint("the form is: %s", FormOf(d.keyword))
	}
	return word
}

func (d *details) oneOf(words ...string) string {
	return d.take("`"+strings.Join(words, "` or `")+"`", func(word string) bool { return slices.Contains(words, word) })
}

func (d *details) number(expected string) (n int) {
	d.take(expected+", below 2^31", func(word string) bool {
		value, err := strconv.ParseUint(word, 10, 31)
		n = int(value)
		return err == nil
	})
	return n
}

func (d *details) horizon(chance *model.Chance, whens ...string) {
	chance.When = d.oneOf(whens...)
	if chance.When != "eventually" {
		chance.Steps = d.number("a number of steps")
	}
}

// degreeSyntax keeps out the other bases and the huge exponents that big.Rat would read.
var degreeSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((0|[1-9]\d*)/[1-9]\d*|\d*\.?\d+([eE]-?\d{1,3})?)$`)
})

// parseExact reads a fraction or an exact decimal, such as 1/6, 0.99 or 1e-6, or returns nil.
func parseExact(word string) *big.Rat {
	if len(word) > term.MaxDigits || !degreeSyntax().MatchString(word) {
		return nil
	}
	q, _ := new(big.Rat).SetString(word)
	return q
}

// parseDegree is parseExact for a number from 0 to 1.
func parseDegree(word string) *big.Rat {
	if q := parseExact(word); q != nil && q.Cmp(big.NewRat(1, 1)) <= 0 {
		return q
	}
	return nil
}

// refinedBlock returns the name after a refinement's own, if there is one.
func (c *claimLine) refinedBlock() (syntax.Name, bool) {
	if c == nil || c.Keyword != "refines" || len(c.Details) == 0 {
		return syntax.Name{}, false
	}
	return syntax.Name(c.Details[0]), true
}
