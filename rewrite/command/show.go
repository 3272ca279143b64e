package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

func (s *Session) show(ctx context.Context, c *syntax.Command) error {
	if len(c.Body) == 0 {
		return diag.Errorf(c.Pos, "show what?").WithHint("try show module, show sorts, show ops, show rls or show path 1")
	}
	topic, rest := c.Body[0].Text, c.Body[1:]
	var lines func(*term.Module) []string
	switch topic {
	case "path":
		return s.showPath(ctx, rest)
	case "search":
		return s.showGraph(ctx)
	case "modules", "mods", "views":
		s.showNames(topic == "views")
		return nil
	case "view":
		return s.showView(token.Join(rest))
	case "module", "mod":
		lines = s.asDefined
	case "all", "desugared":
		lines = s.flattened
	case "sorts":
		lines = sorts
	case "kinds", "components":
		lines = kinds
	case "ops":
		lines = s.operators
	case "vars":
		lines = variables
	case "mbs":
		lines = func(m *term.Module) []string { return s.statements(m, "mb", m.Memberships) }
	case "eqs":
		lines = func(m *term.Module) []string { return s.statements(m, "eq", m.Equations) }
	case "rls", "rules":
		lines = func(m *term.Module) []string { return s.statements(m, "rl", m.Rules) }
	default:
		return unsupported(c, "show "+topic)
	}
	m, err := s.moduleNamed(c, rest)
	if err != nil {
		return err
	}
	for _, line := range lines(m) {
		s.printf("%s\n", line)
	}
	return nil
}

func (s *Session) showNames(ofViews bool) {
	modules, views := s.Loader.DB.Names()
	if ofViews {
		s.printf("%s", joined("view ", views, "\nview ", "\n"))
		return
	}
	for _, name := range modules {
		s.printf("%s %s\n", s.Loader.DB.Definition(name).Keyword, name)
	}
}

func (s *Session) flattened(m *term.Module) []string {
	return []string{block(s.Loader.DB.Definition(m.Name).Tokens, slices.Concat(sorts(m), s.operators(m), variables(m),
		s.statements(m, "mb", m.Memberships), s.statements(m, "eq", m.Equations), s.statements(m, "rl", m.Rules)))}
}

// joined is strings.Join between an opening and a closing, or nothing for no items.
func joined(opening string, items []string, separator, closing string) string {
	if len(items) == 0 {
		return ""
	}
	return opening + strings.Join(items, separator) + closing
}

func sorts(m *term.Module) (lines []string) {
	for _, kind := range m.Kinds {
		for _, sort := range kind.Sorts[1:] {
			var below, above []string
			for _, other := range kind.Sorts[1:] {
				if other != sort && other.Leq(sort) {
					below = append(below, other.Name)
				} else if other != sort && sort.Leq(other) {
					above = append(above, other.Name)
				}
			}
			line := "sort " + sort.Name + " ."
			if related := len(below) + len(above); related > 0 {
				line += plural("\tsubsort", related) + " " + joined("", below, " ", " < ") + sort.Name + joined(" < ", above, " ", "") + " ."
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func kinds(m *term.Module) (lines []string) {
	for _, kind := range m.Kinds {
		if lines != nil {
			lines = append(lines, "")
		}
		lines = append(lines, kind.String()+":")
		for _, sort := range kind.Sorts[1:] {
			lines = append(lines, fmt.Sprintf("\t%d\t%s", sort.Index, sort.Name))
		}
	}
	return lines
}

// operators leaves out the instances of polymorphic operators, which every kind has.
func (s *Session) operators(m *term.Module) (lines []string) {
	for _, f := range m.Symbols {
		if f.Poly || f.Special == term.SortTest {
			continue
		}
		for _, decl := range f.Decls {
			args := make([]string, len(decl.Args))
			for i, arg := range decl.Args {
				args[i] = arg.Name
			}
			lines = append(lines, operatorText([]string{f.Name}, args, decl.Result.Name, symbolAttributes(f, decl, s.printer(m))))
		}
	}
	return lines
}

func variables(m *term.Module) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(m.Vars)) {
		lines = append(lines, "var "+name+" : "+m.Vars[name].Sort().Name+" .")
	}
	return lines
}

func (s *Session) statements(m *term.Module, keyword string, statements []*term.Statement) (lines []string) {
	for _, statement := range statements {
		lines = append(lines, s.printer(m).Statement(keyword, statement))
	}
	return lines
}
