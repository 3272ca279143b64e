package shell

import (
	"context"
	"path/filepath"
	"strings"

	"reprove/internal/present/annotate"
	"reprove/internal/read/development"
)

// loadCafeOBJ starts a proof file, not yet saved, that states the invariants of a CafeOBJ file.
// If the file has none, a proof that is started later will load it.
func (sh *Shell) loadCafeOBJ(ctx context.Context, path string) error {
	blocks, faults := development.Load(ctx, []string{path}, nil)
	if blocks == nil && faults.Err() == nil {
		sh.definitions = append(sh.definitions, "load "+annotate.QuotedPath(path))
		sh.printf("%s has no invariant. `proof NAME of MODULE is` starts a block.\n", path)
		return nil
	}
	if faults.Err() != nil {
		return faults
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + ".proof"
	d, faults := (&draft{file: &file{path: name}}).with(annotate.ProofFile(blocks, nil))
	d.undone = sh.draft
	return sh.adopt(ctx, d, faults)
}
