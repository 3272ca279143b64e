package annotate

import (
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/read/model"
	"reprove/internal/settle"
)

// ProofFile returns a proof file for blocks that were found in CafeOBJ files, with the chains of any verdicts.
// Its load lines work from the folder in which the files were named.
func ProofFile(blocks []*model.Block, verdicts []*settle.Verdict) []byte {
	byClaim := map[*model.Claim]*settle.Verdict{}
	for _, v := range verdicts {
		byClaim[v.Claim] = v
	}
	var lines, loaded []string
	for _, block := range blocks {
		for _, file := range block.Found.Files {
			if !slices.Contains(loaded, file) {
				lines, loaded = append(lines, "load "+QuotedPath(file)), append(loaded, file)
			}
		}
		lines = append(lines, "", "--- The claims are "+block.Found.Origin+".")
		lines = append(lines, "proof "+block.Name+" of "+block.Module.Name+" is")
		for _, line := range newWriter(block, byClaim).body() {
			lines = append(lines, strings.TrimRight("  "+line, " "))
		}
		lines = append(lines, "endp", "")
	}
	return []byte(strings.Join(lines, "\n"))
}

// body returns the statements of a block that has one group.
func (w *writer) body() []string {
	group := w.block.Plan[0]
	lines, after := w.chain(group)
	for _, claim := range group.Claims {
		lines = append(lines, claim.Text)
	}
	if after == nil {
		after = []string{w.scope().ProveLine(group)}
	}
	return append(lines, after...)
}

// QuotedPath returns a path as a load line has it.
func QuotedPath(path string) string {
	path = filepath.ToSlash(path)
	if strings.Contains(path, " ") {
		return `"` + path + `"`
	}
	return path
}
