package command

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// asDefined returns a module's own declarations in Maude's order and spelling.
func (s *Session) asDefined(m *term.Module) []string {
	definition := s.Loader.DB.Definition(m.Name)
	decls, _ := definition.Decls() // its faults have been reported
	var imports, sorts, subsorts, signature, statements []string
	for _, decl := range decls {
		rest := " " + token.Join(decl.Tokens[1:]) + " ."
		switch {
		case decl.Import != nil:
			imports = append(imports, importMode(decl.Tokens[0].Text)+rest)
		case decl.IsObjectOriented():
			signature = append(signature, decl.Tokens[0].Text+rest)
		case decl.Sorts != nil:
			sorts = append(sorts, "sorts"+rest)
		case decl.Subsorts != nil:
			subsorts = append(subsorts, "subsorts"+rest)
		case decl.Op != nil:
			signature = append(signature, operatorLine(decl.Op))
		case decl.Vars != nil:
			signature = append(signature, declared("var", texts(decl.Vars.Names))+" "+typeText(decl.Vars.Type, false)+" .")
		default:
			statements = append(statements, decl.Tokens[0].Text+rest)
		}
	}
	return []string{block(definition.Tokens, slices.Concat(imports, sorts, subsorts, signature, statements))}
}

func (s *Session) showView(name string) error {
	view := s.Loader.DB.ViewDefinition(name)
	if view == nil {
		return diag.Unplacedf("show view needs the name of a view")
	}
	var mappings []string
	for rest := view.Tokens[token.Index(view.Tokens, "is")+1:]; len(rest) > 0; {
		var mapping []token.Token
		mapping, rest, _ = syntax.Cut(rest, syntax.StartsMapping) // its faults have been reported
		mappings = append(mappings, token.Join(mapping)+" .")
	}
	s.printf("%s\n", block(view.Tokens, mappings))
	return nil
}

// block puts lines between the first and the last line of the module or view that the tokens define.
func block(definition []token.Token, lines []string) string {
	header := token.Join(definition[:token.Index(definition, "is")+1])
	return header + joined("\n  ", lines, "\n  ", "") + "\n" + syntax.Closer(definition[0].Text)
}

func importMode(keyword string) string {
	for _, mode := range []string{"protecting", "extending", "including", "using"} {
		if strings.HasPrefix(mode, keyword) {
			return mode
		}
	}
	return keyword
}

func operatorLine(op *syntax.Op) string {
	args := make([]string, len(op.Rank.Args))
	for i, arg := range op.Rank.Args {
		args[i] = typeText(arg, op.Rank.Partial)
	}
	return operatorText(texts(op.Names()), args, typeText(op.Rank.Result, op.Rank.Partial), writtenAttributes(op))
}

func operatorText(names, args []string, result string, a attributes) string {
	for i, name := range names {
		names[i] = token.Backquoted(name)
	}
	return declared("op", names) + joined(" ", args, " ", "") + " -> " + result + a.String() + " ."
}

// declared returns a declaration up to its colon.
func declared(keyword string, names []string) string {
	return plural(keyword, len(names)) + " " + strings.Join(names, " ") + " :"
}

func plural(word string, n int) string {
	if n > 1 {
		return word + "s"
	}
	return word
}

func typeText(t syntax.Type, asKind bool) string {
	var sorts []string
	for _, sort := range t.Kind {
		sorts = append(sorts, sort.Text)
	}
	if sorts == nil && !asKind {
		return t.Sort.Text
	}
	return "[" + t.Sort.Text + strings.Join(sorts, ",") + "]"
}

func texts(names []syntax.Name) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = name.Text
	}
	return list
}
