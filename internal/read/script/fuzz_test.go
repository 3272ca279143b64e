package script_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"reprove/internal/read/script"
)

// seeds returns each proof file of the archives, with the file that it loads in place of the load lines.
func seeds(t testing.TB) (texts []string) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		library := archive.Files[0]
		for _, file := range archive.Files[1:] {
			if strings.HasSuffix(file.Name, ".proof") {
				texts = append(texts, string(library.Data)+strings.ReplaceAll(string(file.Data), "load "+library.Name, ""))
			}
		}
	}
	return texts
}

// checkAnyText requires each error to have a place, and each block to plan all its claims.
func checkAnyText(t *testing.T, text string) {
	blocks, faults := script.Load("p", from(map[string]string{"p": text}))
	for _, fault := range faults {
		if fault.Pos.Line == 0 {
			t.Fatalf("%v has no place in\n%s", fault, text)
		}
	}
	for _, b := range blocks {
		planned := 0
		for _, group := range b.Plan {
			planned += len(group.Claims)
		}
		if planned != len(b.Claims) {
			t.Fatalf("the plan has %d claims of %d in\n%s", planned, len(b.Claims), text)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	f.Fuzz(checkAnyText)
}

// Slips of whole words get deeper than the fuzzer's changes of bytes.
func TestSlips(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, text := range seeds(t) {
		for range 15 {
			words := strings.Split(text, " ")
			i, j := r.IntN(len(words)), r.IntN(len(words))
			switch r.IntN(3) {
			case 0:
				words = slices.Delete(words, i, min(i+1+r.IntN(3), len(words)))
			case 1:
				words[i] = words[j]
			default:
				words = slices.Insert(words, i, words[j])
			}
			checkAnyText(t, strings.Join(words, " "))
		}
	}
}
