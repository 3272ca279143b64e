package shell

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// Completions returns the start of a line up to its last word, and the ways to finish that word.
func (sh *Shell) Completions(line string) (head string, words []string) {
	command, _, hasArgument := strings.Cut(strings.TrimLeft(line, " "), " ")
	head = line[:strings.LastIndexAny(line, " "+token.Specials)+1]
	if !hasArgument {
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
		} else if slices.Contains([]string{".maude", ".cafe", ".proof"}, filepath.Ext(entry.Name())) {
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
