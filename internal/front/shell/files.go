package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/present/annotate"
	"reprove/internal/read/input"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/save"
	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
)

// load runs a Maude file as Maude would. Of a proof file it takes the modules and blocks, and proves nothing yet.
func (sh *Shell) load(ctx context.Context, path string) error {
	path = filepath.Clean(strings.Trim(path, `"`))
	switch {
	case input.IsCafeOBJ(path, module.ReadFile):
		return sh.loadCafeOBJ(ctx, path)
	case filepath.Ext(path) != ".proof":
		return sh.loadMaude(ctx, path)
	}
	d, faults := openDraft(path, sh.draft)
	return sh.adopt(ctx, d, faults)
}

// adopt goes over to another proof file, unless that has an error.
func (sh *Shell) adopt(ctx context.Context, d *draft, faults diag.List) error {
	sh.complain(faults, d)
	if faults.Err() != nil {
		return nil
	}
	if sh.draft != nil && sh.draft.isChanged() {
		sh.printf("The changes to %s are not saved. `undo` goes back to them.\n", sh.draft.path)
	}
	sh.draft, sh.walk, sh.definitions = d, nil, nil
	for range sh.Maude.Loader.Text(d.path, d.text) { // which defines its modules, and runs no command
	}
	for _, block := range d.blocks {
		sh.printf("proof %s of %s: %s\n", block.Name, block.Module.Name, strings.Join(model.Names(block.Claims), " "))
	}
	if d.block == nil || d.block.Module.Loose {
		return nil
	}
	return sh.Maude.Text(ctx, script.Input, []byte("select "+d.block.Module.Name+" ."))
}

// loadMaude runs a Maude file. If that has no error, a proof that is started later will load it.
func (sh *Shell) loadMaude(ctx context.Context, path string) error {
	failedBefore := sh.Failed
	sh.Failed = false
	err := sh.Maude.File(ctx, path)
	if line := "load " + annotate.QuotedPath(path); !sh.Failed && !slices.Contains(sh.definitions, line) {
		sh.definitions = append(sh.definitions, line)
	}
	sh.Failed = sh.Failed || failedBefore
	if errors.Is(err, ErrQuit) {
		return nil
	}
	return err
}

// save replaces the draft's own file if nobody else has changed it, and overwrites no other.
func (sh *Shell) save(_ context.Context, path string) (err error) {
	if err := sh.needBlock(); err != nil {
		return err
	}
	d := sh.draft
	path = strings.Trim(path, `"`)
	if path != "" && filepath.Clean(path) != d.path {
		moved := &draft{file: &file{path: filepath.Clean(path)}, block: d.block, claim: d.claim}
		text, err := rebased(d.text, filepath.Dir(d.path), filepath.Dir(path))
		if err != nil {
			return err
		}
		var faults diag.List
		d, faults = moved.with(text)
		if faults.Err() != nil {
			return fmt.Errorf("the proof would not load from %s: %s", path, faults[0].Msg)
		}
		d.undone = sh.draft
	}
	if d.stored == nil {
		err = save.Create(save.File{Path: d.path, Content: d.text})
	} else {
		err = save.Edit(d.path, d.stored, d.text)
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists already, and is left as it is", d.path)
	}
	if err != nil {
		return refusal(err.Error(), "`save FILE` writes a new file")
	}
	sh.draft, d.stored = d, d.text
	sh.printf("Saved %s.\n", d.path)
	return nil
}

// rebased changes the load lines of a text, which work from one folder, to work from another.
func rebased(text []byte, from, to string) ([]byte, error) {
	from, fromErr := filepath.Abs(from)
	to, toErr := filepath.Abs(to)
	if err := cmp.Or(fromErr, toErr); err != nil || from == to {
		return text, err
	}
	var edits []annotate.Edit
	for _, item := range syntax.Parse(script.Input, text) {
		if load, ok := item.(*syntax.Load); ok && !filepath.IsAbs(load.Path) {
			moved, err := filepath.Rel(to, filepath.Join(from, load.Path))
			if err != nil {
				return nil, err
			}
			nextLine := diag.Pos{Line: load.Pos.Line + 1, Column: 1}
			edits = append(edits, annotate.Edit{From: load.Pos, To: nextLine, Text: annotate.QuotedPath(moved) + "\n"})
		}
	}
	return annotate.Apply(text, edits), nil
}
