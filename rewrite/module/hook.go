package module

import (
	"strings"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// readSpecial reads the attribute by which the prelude gives an operator its meaning, and names the
// operators that it works with: special ("MEANING", "NAME" SORT ... RESULT, ...).
func readSpecial(tokens []token.Token) (meaning term.Special, hooks []opRef) {
	for _, t := range tokens[1:] {
		switch name, isName := term.Unquote(t.Text); {
		case isName:
			hooks = append(hooks, opRef{name: name})
		case t.Text != ",":
			last := &hooks[len(hooks)-1]
			last.types = append(last.types, typ{sort: t.Text})
		}
	}
	return term.Special(strings.Trim(tokens[0].Text, `"`)), hooks
}

// setHooks follows the hooks of f through renamings.
func (b *builder) setHooks(f *term.Symbol) {
	first := b.decls[f.Index][0]
	for _, hook := range first.hooks {
		if f.Hooks == nil {
			f.Hooks = map[string]*term.Symbol{}
		}
		renamed, _, _ := followOp(hook, first.unit.steps)
		f.Hooks[hook.name] = renamed.in(b.sig)
	}
}
