package shell

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/present/annotate"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/module"
	"reprove/rewrite/token"
)

// A draft is one version of a proof file, and the place in it that the user is at.
type draft struct {
	*file
	text   []byte
	blocks []*model.Block // those of the file itself
	block  *model.Block   // nil if there is none
	claim  *model.Claim   // nil unless one is open
	undone *draft         // what undo goes back to
}

// A file is shared by the versions that come from it.
type file struct {
	path   string
	stored []byte // as it was last read or written; nil if it has never been
}

func openDraft(path string, earlier *draft) (*draft, diag.List) {
	text, err := module.ReadFile(path)
	if err != nil {
		return nil, diag.From(err)
	}
	d, faults := (&draft{file: &file{path, text}}).with(text)
	d.undone = earlier
	return d, faults
}

func (d *draft) isChanged() bool { return !bytes.Equal(d.text, d.stored) }

// read is module.ReadFile, with the draft in place of its file.
func (d *draft) read(path string) ([]byte, error) {
	if path == d.path {
		return d.text, nil
	}
	return module.ReadFile(path)
}

// with returns the next version. It is at the same block and claim, or else at the last block.
func (d *draft) with(text []byte) (*draft, diag.List) {
	next := &draft{file: d.file, text: text, undone: d}
	blocks, faults := script.Load(d.path, next.read)
	for _, block := range blocks {
		if block.Pos.File != d.path {
			continue
		}
		next.blocks = append(next.blocks, block)
		isAtSame := next.block != nil && d.block != nil && next.block.Name == d.block.Name
		if !isAtSame {
			next.block = block
		}
	}
	if d.claim != nil && next.block != nil {
		next.claim = model.Find(next.block.Claims, d.claim.Name)
	}
	return next, faults
}

// edited returns the next version, with edits that are in any order and do not overlap.
func (d *draft) edited(edits ...annotate.Edit) (*draft, diag.List) {
	slices.SortStableFunc(edits, func(a, b annotate.Edit) int { return a.From.Compare(b.From) })
	return d.with(annotate.Apply(d.text, edits))
}

// claimsSince returns the claims of the block that an earlier version lacks.
func (d *draft) claimsSince(old *draft) []*model.Claim {
	return slices.DeleteFunc(slices.Clone(d.block.Claims), func(c *model.Claim) bool {
		return model.Find(old.block.Claims, c.Name) != nil
	})
}

// claimNames returns the names of the claims and imported lemmas of all blocks. The draft may be nil.
func (d *draft) claimNames() (names []string) {
	if d != nil {
		for _, block := range d.blocks {
			names = append(names, model.Names(block.AllClaims())...)
		}
	}
	return names
}

// after returns the edit that adds a statement after a place, indented as the block's first claim is.
func (d *draft) after(last diag.Pos, statement string) annotate.Edit {
	layout, indent := annotate.LayoutOf(d.text), ""
	if i := slices.IndexFunc(d.block.Claims, func(c *model.Claim) bool { return d.block.Holds(c.Pos) }); i >= 0 {
		indent = layout.Indent(d.block.Claims[i].Pos.Line)
	}
	return layout.After(last, cmp.Or(indent, "  "), statement)
}

// insertion puts a statement before the claims that are being proved, or else at the end of the block.
func (d *draft) insertion(statement string) annotate.Edit {
	next := d.block.End
	if d.claim != nil {
		byPlace := func(a, b *model.Claim) int { return a.Pos.Compare(b.Pos) }
		next = slices.MinFunc(d.block.GroupOf(d.claim).Claims, byPlace).Pos
	}
	tokens, _ := token.Scan(d.path, d.text) // it has loaded
	i, _ := slices.BinarySearchFunc(tokens, next, func(t token.Token, pos diag.Pos) int { return t.Pos.Compare(pos) })
	last := tokens[i-1].End()
	last.Column--
	return d.after(last, statement)
}

// settling returns the edits that make a line settle some claims, in place of the lines that did.
// It comes no sooner than any of those lines, the claims themselves, or the proofs of the lemmas.
func (d *draft) settling(line string, claims, lemmas []*model.Claim) (edits []annotate.Edit) {
	var last diag.Pos
	for _, claim := range slices.Concat(claims, lemmas) {
		if group := d.block.GroupOf(claim); group != nil && d.block.Holds(claim.End) {
			last = slices.MaxFunc([]diag.Pos{last, claim.End, group.End}, diag.Pos.Compare)
		}
	}
	placed := false
	for _, group := range d.block.Plan {
		rest := *group
		rest.Claims = without(group.Claims, claims)
		if len(rest.Claims) == len(group.Claims) || !d.block.Holds(group.Pos) {
			continue
		}
		text := ""
		if len(rest.Claims) > 0 {
			text = script.NewScope(d.block).ProveLine(&rest)
		} else if group.End == last {
			text, placed = line, true
		}
		edits = append(edits, annotate.LayoutOf(d.text).Instead(group.Pos, group.End, text))
	}
	if !placed {
		edits = append(edits, d.after(last, line))
	}
	return edits
}

// blockText returns the lines of the block.
func (d *draft) blockText() string {
	return strings.Join(token.Lines(d.text)[d.block.Pos.Line-1:d.block.End.Line], "\n")
}
