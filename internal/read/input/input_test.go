package input_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"reprove/internal/read/input"
)

const (
	module = "mod M is sort S . ops a b c : -> S [ctor] . rl a => b . endm\n"
	block  = "proof P of M is init a . never [no-c]: c . endp\n"
)

func load(t *testing.T, texts map[string]string, files ...string) *input.Input {
	t.Helper()
	folder := fstest.MapFS{}
	for name, text := range texts {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	in, faults := input.Load(t.Context(), files, 2, folder.ReadFile)
	if faults != nil {
		t.Fatal(faults)
	}
	return in
}

func TestABlockIsThereOnceForEachMeaning(t *testing.T) {
	in := load(t, map[string]string{
		"p.proof":     block,
		"first.proof": module + "load p.proof",
		"same.proof":  module + "load p.proof\nproof Q of M is including P . endp",
		"other.proof": strings.Replace(module, "a => b", "a => c", 1) + "load p.proof",
	}, "first.proof", "same.proof", "other.proof")
	var names []string
	for _, b := range in.Blocks {
		names = append(names, b.Name)
	}
	if want := []string{"P", "Q", "P"}; !slices.Equal(names, want) {
		t.Fatalf("got the blocks %v, want %v", names, want)
	}
	if in.Blocks[1].Imported[0].Original != in.Blocks[0].Claims[0] {
		t.Error("Q does not rest on the copy of P that is kept")
	}
}

func TestFingerprintFollowsMeaning(t *testing.T) {
	fingerprint := func(text string) string {
		in := load(t, map[string]string{"p.proof": text}, "p.proof")
		return in.Fingerprint(in.Blocks[0])
	}
	for _, edit := range []struct {
		old, new string
		matters  bool
	}{
		{"init a .", "\n--- the start\ninit a .", false},
		{"endp", "prove no-c by simplify . endp", false},
		{"init a", "init b", true},
		{"a => b", "b => a", true},
		{"]: c", "]: b", true},
		{"endm", "eq b = c . endm", true},
	} {
		edited := strings.Replace(module+block, edit.old, edit.new, 1)
		if changed := fingerprint(edited) != fingerprint(module+block); changed != edit.matters {
			t.Errorf("%q for %q: changed = %v, want %v", edit.new, edit.old, changed, edit.matters)
		}
	}
}
