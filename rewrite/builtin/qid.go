package builtin

import (
	"strings"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

const qidString term.Special = "qid string"

func qid(name string) plain {
	switch name {
	case "string":
		return onText(func(sig *term.Signature, s string, _ []*term.Term) *term.Term { return sig.Text(s) })
	case "qid":
		return onText(func(sig *term.Signature, s string, _ []*term.Term) *term.Term {
			if name, ok := oneToken(s); ok {
				return sig.Qid(name)
			}
			return nil
		})
	}
	return nil
}

// oneToken spells s as a single token, with backquotes for gaps and before special characters.
func oneToken(s string) (string, bool) {
	var name []byte
	gap, quoted := false, false
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch printable := ' ' <= c && c <= '~'; {
		case !quoted && strings.IndexByte("` \t\n\v\f\r", c) >= 0:
			gap = len(name) > 0 && strings.IndexByte(token.Specials+"_", name[len(name)-1]) < 0
			continue
		case !printable:
			return "", false
		case quoted && c == '\\' && i+1 < len(s):
			name = append(name, c)
			i++
		case !quoted && (token.IsSpecial(s[i:i+1]) || gap && c != '_'):
			name = append(name, '`')
		}
		name, gap, quoted = append(name, s[i]), false, quoted != (c == '"')
	}
	return string(name), !quoted
}
