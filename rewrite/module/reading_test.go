package module

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPastedCharactersGetTheirASCIIForm(t *testing.T) {
	for body, want := range map[string]string{
		"op f : Int → Int .": "->",
		"eq q = ’a .":        "'a",
		"eq text = “a” .":    `"a"`,
		"eq n = 2 − 1 .":     "in ASCII it is -",
		"eq n = 2 ∗ 1 .":     "in ASCII it is *",
		"rl n ⇒ 1 .":         "=>",
		"eq n = 1 . ∗∗∗ a comment\n eq q = 'a .": "***",
		"\n∗∗∗ a comment\n eq q = 'a .":          "***",
		"eq n = 1 . −−− a comment\n eq q = 'a .": "---",
		"eq n = 1 [metadata “a”] .":              `"a"`,
		"eq n = if true then 1 else 2 ﬁ .":       "in ASCII it is fi",
	} {
		text := "mod M is protecting INT + QID . op n : -> Int . op q : -> Qid . op text : -> String .\n" + body + "\nendm"
		loader := &Loader{DB: NewDatabase()}
		if faults := faultsOf(loader.DB, loader.Text("m", []byte(text))); faults == nil || !strings.Contains(faults[0].Hint, want) {
			t.Errorf("%s gives %v, with no hint of %s", body, faults, want)
		}
	}
}

func TestFilesAreFoundAsMaudeFindsThem(t *testing.T) {
	home, library := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("MAUDE_LIB", t.TempDir()+string(filepath.ListSeparator)+library)
	for path, text := range map[string]string{
		filepath.Join(home, "own.maude"):              "fmod OWN is endfm\r\n\x1a",
		filepath.Join(library, "lamp.maude"):          "fmod LAMP is endfm",
		filepath.Join(library, "model-checker.maude"): "which is never read",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	loader := &Loader{DB: NewDatabase()}
	const text = "load ~/own.maude\nload lamp\nload model-checker\nfmod M is including OWN + LAMP + LTL . endfm"
	if faults := faultsOf(loader.DB, loader.Text("m", []byte(text))); faults != nil {
		t.Error(faults)
	}
}
