package command

import (
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// settings are the switches of the set command that have an effect.
type settings struct {
	echo, stats                     bool
	mixfix, parens, format, aliases bool
	clearRules                      bool // start the counter again with each command
}

func (s *Session) printer(m *term.Module) term.Printer {
	p := term.Printer{Prefix: !s.settings.mixfix, Parens: s.settings.parens, Format: s.settings.format, Commas: true}
	if s.settings.aliases {
		p.Vars = m.Vars
	}
	return p
}

func (s *settings) set(c *syntax.Command) error {
	last := len(c.Body) - 1
	if last < 1 || c.Body[last].Text != "on" && c.Body[last].Text != "off" {
		if c.Full {
			return unsupported(c, "set "+token.Join(c.Body)) // it is for another tool
		}
		return diag.Errorf(c.Pos, "a set command names a switch, and ends in on or off")
	}
	name, on := token.Join(c.Body[:last]), c.Body[last].Text == "on"
	switch name {
	case "show command":
		s.echo = on
	case "show stats":
		s.stats = on
	case "clear rules":
		s.clearRules = on
	case "print mixfix":
		s.mixfix = on
	case "print with parentheses", "print with parens":
		s.parens = on
	case "print format":
		s.format = on
	case "print with aliases":
		s.aliases = on
	default:
		if !isHarmless(name, on) {
			return unsupported(c, "set "+token.Join(c.Body))
		}
	}
	return nil
}

// isHarmless reports whether a switch asks for nothing that the session would fail to do.
func isHarmless(name string, on bool) bool {
	switch name {
	case "print flat", "print flattened", "print number", "print rat", "print rational":
		return on
	case "trace", "break", "profile", "print attribute", "print graph", "print conceal", "print color", "print colour":
		return !on
	}
	switch group, _, _ := strings.Cut(name, " "); group {
	case "show", "print", "trace", "clear", "verbose", "omod", "oo":
		return true
	}
	return false
}
