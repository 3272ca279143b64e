package shell

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"reprove/diag"
	"reprove/prover/annotate"
	"reprove/prover/model"
	"reprove/prover/script"
	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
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
	loaded, faults := script.Load(d.path, script.Options{ReadFile: next.read})
	for _, block := range loaded.Blocks {
		if block.Pos.File != d.path {
			continue
		}
		if next.blocks = append(next.blocks, block); next.block == nil || d.block == nil || next.block.Name != d.block.Name {
			next.block = block
		}
	}
	if d.claim != nil && next.block != nil {
		next.claim = claimNamed(next.block.Claims, d.claim.Name)
	}
	return next, faults
}

// edited returns the next version, with edits that are in any order and do not overlap.
func (d *draft) edited(edits ...annotate.Edit) (*draft, diag.List) {
	slices.SortStableFunc(edits, func(a, b annotate.Edit) int { return compare(a.From, b.From) })
	return d.with(annotate.Apply(d.text, edits))
}

func compare(a, b diag.Pos) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

func claimNamed(claims []*model.Claim, name string) *model.Claim {
	if i := slices.IndexFunc(claims, func(c *model.Claim) bool { return c.Name == name }); i >= 0 {
		return claims[i]
	}
	return nil
}

// claimNames returns the names of the claims and imported lemmas of all blocks. The draft may be nil.
func (d *draft) claimNames() (names []string) {
	if d != nil {
		for _, block := range d.blocks {
			names = append(names, namesOf(usableIn(block))...)
		}
	}
	return names
}

func usableIn(block *model.Block) []*model.Claim {
	claims := slices.Clone(block.Claims)
	for _, imported := range block.Imported {
		claims = append(claims, imported.Claim)
	}
	return claims
}

// groupOf returns the group that settles a claim of the block, or nil for an imported one.
func (d *draft) groupOf(claim *model.Claim) *model.Group {
	if i := slices.IndexFunc(d.block.Plan, func(g *model.Group) bool { return slices.Contains(g.Claims, claim) }); i >= 0 {
		return d.block.Plan[i]
	}
	return nil
}

// holds reports whether a place is inside the text of the block.
func (d *draft) holds(pos diag.Pos) bool {
	return pos.File == d.path && compare(d.block.Pos, pos) <= 0 && compare(pos, d.block.End) <= 0
}

// indent returns the blanks before the block's statements.
func (d *draft) indent() string {
	if i := slices.IndexFunc(d.block.Claims, func(c *model.Claim) bool { return d.holds(c.Pos) }); i >= 0 {
		line := strings.Split(token.Decode(d.text), "\n")[d.block.Claims[i].Pos.Line-1]
		return cmp.Or(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "  ")
	}
	return "  "
}

// insertion puts a statement before the claims that are being proved, or else at the end of the block.
func (d *draft) insertion(statement string) annotate.Edit {
	next := d.block.End
	if d.claim != nil {
		next = slices.MinFunc(d.groupOf(d.claim).Claims, func(a, b *model.Claim) int { return compare(a.Pos, b.Pos) }).Pos
	}
	tokens, _ := token.Scan(d.path, d.text) // it has loaded
	i, _ := slices.BinarySearchFunc(tokens, next, func(t token.Token, pos diag.Pos) int { return compare(t.Pos, pos) })
	last := tokens[i-1].End()
	last.Column--
	return annotate.After(d.text, last, d.indent(), statement)
}

// settling returns the edits that make a line settle some claims, in place of the lines that did.
// It comes no sooner than any of those lines, the claims themselves, or the proofs of the lemmas.
func (d *draft) settling(line string, claims, lemmas []*model.Claim) (edits []annotate.Edit) {
	var last diag.Pos
	for _, claim := range slices.Concat(claims, lemmas) {
		if group := d.groupOf(claim); group != nil && d.holds(claim.End) {
			last = slices.MaxFunc([]diag.Pos{last, claim.End, group.End}, compare)
		}
	}
	placed := false
	for _, group := range d.block.Plan {
		rest := *group
		rest.Claims = slices.DeleteFunc(slices.Clone(group.Claims), func(c *model.Claim) bool { return slices.Contains(claims, c) })
		if len(rest.Claims) == len(group.Claims) || !d.holds(group.Pos) {
			continue
		}
		text := ""
		if len(rest.Claims) > 0 {
			text = script.NewScope(d.block).ProveLine(&rest)
		} else if group.End == last {
			text, placed = line, true
		}
		edits = append(edits, annotate.Instead(d.text, group.Pos, group.End, text))
	}
	if !placed {
		edits = append(edits, annotate.After(d.text, last, d.indent(), line))
	}
	return edits
}

// blockText returns the lines of the block.
func (d *draft) blockText() string {
	return strings.Join(strings.Split(token.Decode(d.text), "\n")[d.block.Pos.Line-1:d.block.End.Line], "\n")
}

// rebased changes the load lines of a text, which work from one folder, to work from another.
func rebased(text []byte, from, to string) ([]byte, error) {
	from, err := filepath.Abs(from)
	to, other := filepath.Abs(to)
	if err != nil || other != nil || from == to {
		return text, cmp.Or(err, other)
	}
	var edits []annotate.Edit
	for _, item := range syntax.Parse(script.Input, text) {
		if load, ok := item.(*syntax.Load); ok && !filepath.IsAbs(load.Path) {
			moved, err := filepath.Rel(to, filepath.Join(from, load.Path))
			if err != nil {
				return nil, err
			}
			edits = append(edits, annotate.Edit{From: load.Pos, To: diag.Pos{Line: load.Pos.Line + 1, Column: 1}, Text: quoted(moved) + "\n"})
		}
	}
	return annotate.Apply(text, edits), nil
}

func loadLine(path string) string { return "load " + quoted(path) }

func quoted(path string) string {
	if path = filepath.ToSlash(path); strings.Contains(path, " ") {
		return `"` + path + `"`
	}
	return path
}
