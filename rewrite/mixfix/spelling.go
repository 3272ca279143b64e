package mixfix

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reprove/internal/diag"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// unknownWord reports the first token, from where the parse broke off, that means nothing in this module.
func (c *chart) unknownWord() *diag.Error {
	for i := c.farthest; i < len(c.tokens); i++ {
		leaves := c.appendTermLeaves(nil, i)
		leaves = c.appendLeaves(c.appendLeaves(leaves, sortClass, i), qualifierClass, i)
		switch {
		case len(leaves) > 0:
			i = leaves[len(leaves)-1].end - 1
		case !c.isKeyword(i) && !token.IsSpecial(c.text(i)):
			if i > c.farthest && c.tokens[i].Pos.Line > c.tokens[c.farthest].Pos.Line {
				return nil // it may belong to the next statement
			}
			return c.misspelling(i)
		}
	}
	return nil
}

func (c *chart) misspelling(i int) *diag.Error {
	text, pos := c.text(i), c.tokens[i].Pos
	if len(text) > term.MaxDigits {
		return diag.Errorf(pos, "unknown token, too long for a number: the limit is %d digits", term.MaxDigits)
	}
	if _, closed := term.Unquote(text); text[0] == '"' && !closed && strings.Count(text, `"`) == 1 {
		return diag.Errorf(pos, "this string is never closed")
	}
	if text == "." && c.followsQuantifier(i) {
		return diag.Errorf(pos, "unexpected period").WithHint("a quantifier has a colon, as in: forall X Y : FORMULA")
	}
	if text == "." {
		return diag.Errorf(pos, "unexpected period").WithHint("start what follows it on a new line")
	}
	fault := diag.Errorf(pos, "unknown operator or variable %s", text)
	if home := literalModule(text); home != "" {
		return diag.Errorf(pos, "the literal %s needs the module %s", text, home).WithHint("add: %s", c.sig.ImportOf(home))
	}
	if own := inMaude(text); own != "" && (!c.sig.CafeOBJ || c.knows(own)) && !c.knows(token.InASCII(text)) {
		return fault.WithHint("in a term, write %s", own)
	}
	if hint := token.LookalikeHint(text); hint != "" {
		return fault.WithHint("%s", hint)
	}
	if parts := c.split(text); len(parts) > 1 && !isAlphanumeric(text) {
		return fault.WithHint("tokens need spaces between them: %s", strings.Join(parts, " "))
	}
	if odd := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }); odd >= 0 {
		r, _ := utf8.DecodeRuneInString(text[odd:])
		return fault.WithHint("it holds the invisible character %U, which is no space to Maude", r)
	}
	if _, sortName, ok := splitVariable(text); ok && sortName != "" {
		return c.unknownSort(i, sortName)
	}
	if before := c.text(max(i-1, 0)); before == ":" && c.waitsForSort(i) || before == c.sig.SortTestWord() || before == ")" && text[0] == '.' {
		return c.unknownSort(i, strings.TrimPrefix(text, "."))
	}
	// A word in capitals is a variable that was never declared sooner than a misspelt operator.
	near, found := diag.Closest(text, c.vocabulary())
	if text == strings.ToUpper(text) && near == strings.ToLower(near) && !strings.EqualFold(text, near) {
		found = false
	}
	if !found && unicode.IsUpper([]rune(text)[0]) && c.text(i+1) != "(" {
		return fault.WithHint("declare it with var, or write %s:Sort", text)
	}
	return fault.Suggest(text, c.vocabulary())
}

// followsQuantifier reports whether only names stand between a quantifier and a token.
func (c *chart) followsQuantifier(i int) bool {
	for i--; i >= 0 && unicode.IsLetter([]rune(c.text(i))[0]); i-- {
		if c.text(i) == "forall" || c.text(i) == "exists" {
			return true
		}
	}
	return false
}

// inMaude returns Maude's way to write an operator of other languages, or "".
func inMaude(text string) string {
	for _, entry := range [...]struct{ others, own string }{
		{"!= /= <> ≠", "=/="}, {"≤ =<", "<="}, {"≥", ">="}, {"% mod", "rem"},
		{"&& ∧", "and"}, {`|| \/ ∨`, "or"}, {"! ¬", "not"}, {"=>", "implies"},
		{"==> -> → ⇒", "implies; a rule has =>"},
		{"/ div", "quo, or import RAT for /"}, {"-", "sd(M, N) for the distance, or import INT for -"},
	} {
		if slices.Contains(strings.Fields(entry.others), text) {
			return entry.own
		}
	}
	return ""
}

func (c *chart) waitsForSort(column int) bool { return c.wanted(column, sortClass, nil, 0) }

func (c *chart) unknownSort(i int, name string) *diag.Error {
	pos := c.tokens[i].Pos
	for depth := 0; i+1 < len(c.tokens) && (depth > 0 || c.text(i+1) == "{") && len(name) < 200; i++ {
		name, depth = name+c.text(i+1), depth+token.Nesting(c.text(i+1))
	}
	return diag.Errorf(pos, "unknown sort %s", name).Suggest(name, c.sig.SortNames())
}

// literalModule names the predefined module that would make text a literal.
func literalModule(text string) string {
	_, isFloat := term.ParseFloat(text)
	_, isString := term.Unquote(text)
	above, below, isFraction := strings.Cut(strings.TrimPrefix(text, "-"), "/")
	isNumber := func(s string) bool { return s != "" && s[0] != '0' && strings.Trim(s, "0123456789") == "" }
	switch {
	case isString:
		return "STRING"
	case text[0] == '\'':
		return "QID"
	case isFloat && !strings.HasSuffix(text, "."):
		return "FLOAT"
	case isFraction && isNumber(above) && isNumber(below):
		return "RAT"
	case isFraction || !isNumber(above) && text != "0":
		return ""
	case text[0] == '-':
		return "INT"
	}
	return "NAT"
}

func isAlphanumeric(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// split cuts text into the fewest tokens that the module knows, or returns nil.
func (c *chart) split(text string) []string {
	if len(text) > 80 {
		return nil
	}
	best := make([][]string, len(text)+1) // for each prefix
	best[0] = []string{}
	for end := 1; end <= len(text); end++ {
		for start := range end {
			if best[start] != nil && (best[end] == nil || len(best[start])+1 < len(best[end])) && c.knows(text[start:end]) {
				best[end] = append(slices.Clip(best[start]), text[start:end])
			}
		}
	}
	return best[len(text)]
}

func (c *chart) knows(text string) bool {
	alone := c.newInput([]token.Token{{Text: text}}, c.vars, c.forms)
	return text == "." || alone.isKeyword(0) || len(alone.appendTermLeaves(nil, 0)) > 0
}

// vocabulary returns the words that a user could have meant.
func (c *chart) vocabulary() []string {
	words := slices.Collect(maps.Keys(c.vars))
	for _, f := range c.sig.Symbols {
		words = append(words, token.Pieces(f.Name)...)
	}
	for _, e := range slices.Concat(c.forms...) {
		words = append(words, e.word)
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" || word == "_" || token.IsSpecial(word) })
}
