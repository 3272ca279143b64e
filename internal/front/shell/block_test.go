package shell

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const light = "mod M is sort S . ops a b c : -> S [ctor] . rl b => c . endm\r\n" +
	"proof P of M is init a . never [no-b]: b . never [no-c]: c . endp\r\n"

// edit loads a file, proves a claim, and saves once meanwhile has had its turn. It returns the file and the faults.
func edit(t *testing.T, meanwhile func(path string) error) (text, faults string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a proof.proof")
	var printed strings.Builder
	sh := New(io.Discard, &printed)
	err := os.WriteFile(path, []byte(light), 0o600)
	for _, input := range []string{"load " + path, "open no-c", "using no-b", "save"} {
		if input == "save" && err == nil {
			err = meanwhile(path)
		}
		if err == nil {
			err = sh.Run(t.Context(), input)
		}
	}
	saved, unread := os.ReadFile(path)
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	return string(saved), printed.String()
}

func TestSaveKeepsTheLayoutOfAFile(t *testing.T) {
	text, faults := edit(t, func(string) error { return nil })
	want := strings.Replace(light, "c . endp", "c .\r\n  prove no-c by induction using no-b . endp", 1)
	if text != want || faults != "" {
		t.Errorf("saved %q, with the faults %q", text, faults)
	}
}

func TestSaveLeavesAFileThatHasChanged(t *testing.T) {
	const newer = "--- work done in an editor\n"
	text, faults := edit(t, func(path string) error { return os.WriteFile(path, []byte(newer), 0o600) })
	if text != newer || !strings.Contains(faults, "has changed since it was read") {
		t.Errorf("saved %q, with the faults %q", text, faults)
	}
}
