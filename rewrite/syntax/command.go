package syntax

import (
	"slices"
	"strconv"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A Command is a command of Maude's top level, such as `search [1, 10] in M : BODY .`
type Command struct {
	Pos        diag.Pos
	Name       string        // in full: "reduce" for red
	Bounds     [2]int        // the numbers in brackets, or Unbounded
	Module     Name          // the zero Name where there is no `in M :`
	Expression []token.Token // in the place of Module, which only Full Maude allows
	Body       []token.Token // the rest, without the period
	Full       bool          // it stands in parentheses, as for Full Maude
}

// Unbounded stands for a bound that a Command leaves out.
const Unbounded = -1

// commandName returns the full name of the command that a word starts, or "".
func commandName(word string) string {
	switch word {
	case "red":
		return "reduce"
	case "rew", "frew", "erew", "srew", "dsrew":
		return word + "rite"
	case "cont":
		return "continue"
	case "q":
		return "quit"
	case "reduce", "rewrite", "frewrite", "erewrite", "srewrite", "dsrewrite", "search", "match", "xmatch", "parse",
		"continue", "select", "show", "set", "do", "trace", "break", "print", "debug", "loop", "check", "norm", "normalize",
		"unify", "irredundant", "irred", "variant", "filtered", "get", "narrow", "vu-narrow", "fvu-narrow", "smt-search",
		"sred", "sreduce", "cred", "creduce", "step", "resume", "abort", "where", "make",
		"quit", "pwd", "cd", "ls", "ll", "pushd", "popd":
		return word
	}
	return ""
}

func (r *reader) command() {
	c := &Command{Pos: r.rest[0].Pos, Name: commandName(r.rest[0].Text), Bounds: [2]int{Unbounded, Unbounded}}
	c.Full = r.full
	if c.Name == "" { // options in braces come before the name: {fold} vu-narrow
		name := token.Index(r.rest[:min(len(r.rest), 20)], "}") + 1
		if name == 0 || name == len(r.rest) || !strings.HasSuffix(r.rest[name].Text, "narrow") {
			r.stray()
			return
		}
		r.take(name)
		c.Name = r.rest[0].Text
	}
	switch c.Name {
	case "quit", "pwd", "cd", "ls", "ll", "pushd", "popd", "make":
		c.Body = r.takeLine()[1:]
		r.add(c)
		return
	}
	// The period after a term must end its line, since a term may hold periods.
	wordsOnly := c.Name == "set" || c.Name == "select" || c.Name == "show"
	end := 1
	for depth := 0; end < len(r.rest); end++ {
		t := &r.rest[end]
		depth += parenStep(t.Text)
		if t.Pos.Column == 1 && depth <= 0 && Closer(t.Text) != "" {
			break
		}
		if !endsInPeriod(t) {
			continue
		}
		endsLine := end+1 == len(r.rest) || startsLine(r.rest, end+1)
		isLast := endsLine && (end+1 == len(r.rest) || startsItem(r.rest[end+1].Text))
		if isLast || depth <= 0 && (wordsOnly || endsLine) {
			c.Body = dropPeriod(r.take(end + 1))[1:]
			c.cutBounds()
			c.cutModule()
			r.add(c)
			return
		}
	}
	tokens := r.take(end)
	r.unfinished(missingPeriod(tokens), tokens)
}

// cutBounds takes [N], [N, M] or [, M] off the body, unless that is all of the term.
func (c *Command) cutBounds() {
	if c.Name == "reduce" || c.Name == "parse" || len(c.Body) == 0 || c.Body[0].Text != "[" {
		return
	}
	end := token.Index(c.Body, "]")
	if end < 2 || end == len(c.Body)-1 ||
		slices.Contains([]string{"=>1", "=>+", "=>*", "=>!", "=>#", "<=?"}, c.Body[end+1].Text) {
		return
	}
	bounds, slot := c.Bounds, 0
	for _, t := range c.Body[1:end] {
		n, err := strconv.ParseUint(t.Text, 10, 63)
		switch {
		case t.Text == "," && slot == 0:
			slot++
		case err == nil && bounds[slot] == Unbounded:
			bounds[slot] = int(n)
		default:
			return
		}
	}
	c.Bounds, c.Body = bounds, c.Body[end+1:]
}

func (c *Command) cutModule() {
	if len(c.Body) >= 3 && c.Body[0].Text == "in" && c.Body[2].Text == ":" {
		c.Module, c.Body = NameOf(c.Body[1]), c.Body[3:]
		return
	}
	if !c.Full || len(c.Body) == 0 || c.Body[0].Text != "in" {
		return
	}
	for i, depth := 1, 0; i < len(c.Body); i++ {
		if depth += parenStep(c.Body[i].Text); depth == 0 && i > 1 && c.Body[i].Text == ":" {
			c.Expression, c.Body = c.Body[1:i], c.Body[i+1:]
			return
		}
	}
}
