package shell

import (
	"slices"
	"strings"

	"reprove/internal/read/script"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

func maudeCommands() []string {
	return strings.Fields(`reduce red rewrite rew frewrite frew continue cont
		search match xmatch parse select show set`)
}

func statementWords() []string {
	return strings.Fields(script.Keywords + " sorts subsort subsorts protecting pr inc cq")
}

// closerOf returns the word that ends a module or view with this first word, or "".
func closerOf(word string) string {
	if word == "proof" {
		return "" // its statements come one by one
	}
	return syntax.Closer(word)
}

// firstWords returns the words that input can start with.
func firstWords() []string {
	var words []string
	for _, c := range commands() {
		words = append(words, c.name)
	}
	return slices.Concat(words, maudeCommands(), strings.Fields(script.Keywords+" fmod mod fth th view"))
}

func wordsOf(input string) []string {
	tokens, _ := token.Scan(script.Input, []byte(input)) // those before a fault will do
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.Text
	}
	return words
}

func firstWord(input string) string {
	if words := wordsOf(input); len(words) > 0 {
		return words[0]
	}
	return ""
}

// IsUnfinished reports whether input goes on in the next line: a module lacks its end, or a statement its period.
func IsUnfinished(input string) bool {
	words := wordsOf(input)
	if len(words) == 0 {
		return false
	}
	if closer := closerOf(words[0]); closer != "" {
		return !slices.Contains(words, closer)
	}
	takesPeriod := slices.Contains(maudeCommands(), words[0]) ||
		slices.Contains(statementWords(), words[0]) && words[0] != "endp"
	return takesPeriod && !strings.HasSuffix(words[len(words)-1], ".") && !strings.HasSuffix(input, "\n")
}
