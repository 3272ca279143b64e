package shell

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reprove/prover/script"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

func maudeCommands() []string {
	return strings.Fields("reduce red rewrite rew frewrite frew continue cont search match xmatch parse select show set")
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

func firstWord(input string) string { return append(wordsOf(input), "")[0] }

// IsUnfinished reports whether input goes on in the next line: a module lacks its end, or a statement its period.
func IsUnfinished(input string) bool {
	words := wordsOf(input)
	if len(words) == 0 {
		return false
	}
	if closer := closerOf(words[0]); closer != "" {
		return !slices.Contains(words, closer)
	}
	takesPeriod := slices.Contains(maudeCommands(), words[0]) || slices.Contains(statementWords(), words[0]) && words[0] != "endp"
	return takesPeriod && !strings.HasSuffix(words[len(words)-1], ".") && !strings.HasSuffix(input, "\n")
}

// Completions returns the start of a line up to its last word, and the ways to finish that word.
func (sh *Shell) Completions(line string) (head string, words []string) {
	command, _, hasArgument := strings.Cut(strings.TrimLeft(line, " "), " ")
	if head = line[:strings.LastIndexAny(line, " "+token.Specials)+1]; !hasArgument {
		words = firstWords()
	} else if command == "load" || command == "save" {
		head = line[:strings.Index(line, command)+len(command)+1]
		words = filesLike(line[len(head):])
	} else {
		words = sh.vocabulary(command, strings.Fields(head))
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, line[len(head):]) })
	slices.Sort(words)
	return head, slices.Compact(words)
}

func filesLike(prefix string) (paths []string) {
	folder, _ := filepath.Split(prefix)
	entries, _ := os.ReadDir(folder + ".") // a folder that is not there has none
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, folder+entry.Name()+"/")
		} else if slices.Contains([]string{".maude", ".proof"}, filepath.Ext(entry.Name())) {
			paths = append(paths, folder+entry.Name())
		}
	}
	return paths
}

// vocabulary returns the words that may follow those before.
func (sh *Shell) vocabulary(command string, before []string) (words []string) {
	m, _ := sh.Maude.Loader.DB.Get(sh.Maude.Current())
	var vars map[string]*term.Term
	if d := sh.draft; d != nil && d.block != nil && !slices.Contains(maudeCommands(), command) {
		m, vars = d.block.Module, d.block.Vars
	}
	switch last := before[len(before)-1]; {
	case last == "together":
		return []string{"with"}
	case last == "in" && command == "in":
		return []string{"rule", "init"}
	case last == "in" || last == "of" || last == "select":
		words, _ = sh.Maude.Loader.DB.Names()
	case last == "use" || slices.Contains([]string{"open", "using", "together", "prove", "assume"}, command):
		words = sh.draft.claimNames()
	case m == nil:
	case last == "rule" || last == "step":
		for _, rule := range m.Rules {
			words = append(words, rule.Label)
		}
	default:
		words = slices.AppendSeq(slices.Collect(maps.Keys(vars)), maps.Keys(m.Vars))
		for _, f := range m.Symbols {
			words = append(words, token.Pieces(f.Name)...)
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" || word == "_" })
}
