package module_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reprove/rewrite/module"
	"reprove/rewrite/token"
)

func TestAFilePastTheLimitIsNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.maude")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, token.MaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	if text, err := module.ReadFile(path); text != nil || err == nil || !strings.Contains(err.Error(), "limit of 32 MB") {
		t.Errorf("got %d bytes and %v", len(text), err)
	}
}
