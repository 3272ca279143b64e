package shell

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/present/annotate"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/token"
)

// errReported stands for faults that have been printed.
var errReported = diag.List{}

// accept makes a version the present one, unless it has an error.
func (sh *Shell) accept(next *draft, faults diag.List) error {
	if faults.Err() != nil {
		sh.complain(faults, next)
		return errReported
	}
	sh.draft, sh.suggestion = next, nil
	return nil
}

func (sh *Shell) needBlock() error {
	if sh.draft == nil || sh.draft.block == nil {
		return refusal("there is no proof block yet",
			"`load` a .proof file, or start a block with `proof NAME of MODULE is`")
	}
	return nil
}

// proof prints the block, or adds one to the proof file, or to a new one that is named after it.
func (sh *Shell) proof(_ context.Context, heading string) error {
	if heading == "" {
		err := sh.needBlock()
		if err == nil {
			sh.printf("%s\n", sh.draft.blockText())
		}
		return err
	}
	block := "proof " + heading
	if words := wordsOf(heading); len(words) == 3 {
		block += " is"
	}
	if !strings.HasSuffix(block, "endp") {
		block += "\nendp"
	}
	d := &draft{file: &file{path: strings.ToLower(firstWord(heading)) + ".proof"}}
	if sh.draft != nil {
		d = &draft{file: sh.draft.file, text: []byte(token.Decode(sh.draft.text) + "\n")}
	}
	added, err := rebased([]byte(strings.Join(append(sh.definitions, block), "\n\n")+"\n"), ".", filepath.Dir(d.path))
	if err != nil {
		return err
	}
	next, faults := d.with(append(d.text, added...))
	next.undone = sh.draft
	err = sh.accept(next, faults)
	if err == nil {
		sh.definitions = nil
	}
	return err
}

// state adds a statement to the block, and shows what becomes of the open claim.
func (sh *Shell) state(ctx context.Context, statement string) error {
	if err := sh.needBlock(); err != nil {
		return err
	}
	old, edits := sh.draft, []annotate.Edit{sh.draft.insertion(statement)}
	if words := wordsOf(statement); words[0] == "prove" || words[0] == "assume" {
		by := slices.Index(append(words, "by"), "by")
		if claims := among(old.block.Claims, words[1:by]); claims != nil {
			edits = old.settling(statement, claims, among(old.block.Claims, words[by:]))
		}
	}
	if err := sh.accept(old.edited(edits...)); err != nil || old.claim == nil {
		return err
	}
	d, group := sh.draft, *sh.draft.block.GroupOf(sh.draft.claim)
	added := d.claimsSince(old)
	if group.Explicit && len(added) > 0 {
		group.Lemmas = slices.Concat(group.Lemmas, added)
		if err := sh.regroup(&group, old); err != nil {
			return err
		}
	}
	return sh.progress(ctx, model.Names(added)...)
}

// among returns the claims that some words name.
func among(claims []*model.Claim, words []string) (named []*model.Claim) {
	for _, word := range words {
		if claim := model.Find(claims, word); claim != nil {
			named = append(named, claim)
		}
	}
	return named
}

// regroup writes the prove line of a group. Undo then goes back to an earlier version.
func (sh *Shell) regroup(group *model.Group, earlier *draft) error {
	d := sh.draft
	if !group.Explicit {
		group.Lemmas = nil
	}
	next, faults := d.edited(d.settling(script.NewScope(d.block).ProveLine(group), group.Claims, group.Lemmas)...)
	next.undone = earlier
	err := sh.accept(next, faults)
	if err != nil {
		sh.draft = earlier
	}
	return err
}

func (sh *Shell) undo(ctx context.Context, _ string) error {
	if sh.draft == nil || sh.draft.undone == nil {
		return errors.New("there is nothing to undo")
	}
	sh.draft, sh.suggestion = sh.draft.undone, nil
	if sh.draft.claim == nil {
		return nil
	}
	return sh.progress(ctx)
}
