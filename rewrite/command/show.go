package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reprove/diag"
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
		return s.showPath(rest)
	case "search":
		return s.showGraph(ctx)
	case "modules", "mods", "views":
		s.showNames(topic == "views")
		return nil
	case "view":
		return s.showView(token.Join(rest))
	case "module", "mod":
		lines = s.asDefined
	case "all":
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
	m, err := s.moduleNamed(rest)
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

func (s *Session) showView(name string) error {
	view := s.Loader.DB.ViewDefinition(name)
	if view == nil {
		return diag.Errorf(diag.Pos{}, "show view needs the name of a view")
	}
	s.printf("%s endv\n", token.Join(view.Tokens))
	return nil
}

// asDefined returns the module's own declarations, as they were written.
func (s *Session) asDefined(m *term.Module) []string {
	decls, _ := s.Loader.DB.Definition(m.Name).Decls() // its faults have been reported
	body := make([]string, len(decls))
	for i, decl := range decls {
		body[i] = token.Join(decl.Tokens) + " ."
	}
	return s.enclosed(m, body)
}

func (s *Session) flattened(m *term.Module) []string {
	return s.enclosed(m, slices.Concat(sorts(m), s.operators(m), variables(m),
		s.statements(m, "mb", m.Memberships), s.statements(m, "eq", m.Equations), s.statements(m, "rl", m.Rules)))
}

// enclosed puts a body between the first and the last line of m.
func (s *Session) enclosed(m *term.Module, body []string) []string {
	definition := s.Loader.DB.Definition(m.Name)
	header := token.Join(definition.Tokens[:token.Index(definition.Tokens, "is")+1])
	return []string{header + joined("\n  ", body, "\n  ", ""), syntax.Closer(definition.Keyword)}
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
				line += "\tsubsort" + strings.Repeat("s", min(related-1, 1)) + " " + joined("", below, " ", " < ") + sort.Name + joined(" < ", above, " ", "") + " ."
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
			line := "op " + token.Backquoted(f.Name) + " :"
			for _, arg := range decl.Args {
				line += " " + arg.Name
			}
			lines = append(lines, line+" -> "+decl.Result.Name+joined(" [", attributes(f, decl, s.printer(m)), " ", "]")+" .")
		}
	}
	return lines
}

func attributes(f *term.Symbol, decl term.Decl, p term.Printer) (words []string) {
	add := func(present bool, word string) {
		if present {
			words = append(words, word)
		}
	}
	add(f.Assoc, "assoc")
	add(f.Comm, "comm")
	add(f.Iter, "iter")
	add(f.Message, "msg")
	add(f.Object, "obj")
	add(f.Config, "config")
	if f.Identity != nil {
		add(!f.RightID, "left")
		add(!f.LeftID, "right")
		add(true, "id: "+p.Term(f.Identity))
	}
	add(f.Idem, "idem")
	add(f.Strat != nil, "strat "+parenthesized(f.Strat))
	add(f.Memo, "memo")
	var frozen []int
	for i := range f.Frozen {
		if f.Frozen[i] {
			frozen = append(frozen, i+1)
		}
	}
	add(frozen != nil, "frozen "+parenthesized(frozen))
	add(decl.Ctor, "ctor")
	add(f.Gather != "", fmt.Sprint("prec ", f.Prec, " gather ", parenthesized(strings.Split(f.Gather, ""))))
	add(f.Format != nil, "format "+parenthesized(f.Format))
	return words
}

func parenthesized[T any](items []T) string {
	list := fmt.Sprint(items)
	return "(" + list[1:len(list)-1] + ")"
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
