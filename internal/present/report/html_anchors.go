package report

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"reprove/internal/present/outline"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// anchors gives out the ids of a page. An id is made of names, or else of content, and never of
// a position, so a link that is kept leads to the same thing on the next page, or to nothing.
type anchors map[string]int

// fresh numbers an id that has been given out before.
func (a anchors) fresh(id string) string {
	a[id]++
	if a[id] > 1 {
		return fmt.Sprintf("%s~%d", id, a[id])
	}
	return id
}

// ofBlocks names each block, and where several have one name, their files too.
func (a anchors) ofBlocks(blocks [][]*settle.Verdict) (ids []string) {
	namesakes := map[string]int{}
	for _, verdicts := range blocks {
		namesakes[verdicts[0].Block.Name]++
	}
	for _, verdicts := range blocks {
		block := verdicts[0].Block
		id := anchorName(block.Name)
		if namesakes[block.Name] > 1 {
			id += "~" + anchorName(block.Pos.File)
		}
		ids = append(ids, a.fresh(id))
	}
	return ids
}

// anchorName writes a name so that it needs no escaping in a URL. The ids that the page has of
// its own, such as __top and P.claim._run, have an underscore before something that is no hex number.
func anchorName(name string) string {
	var id strings.Builder
	for _, c := range []byte(name) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' {
			id.WriteByte(c)
		} else {
			fmt.Fprintf(&id, "_%02X", c)
		}
	}
	return id.String()
}

// anchorOfText names what the user has not named.
func anchorOfText(text string) string {
	hash := sha256.Sum256([]byte(text))
	return fmt.Sprintf("~%x", hash[:5])
}

func anchorOfRule(rule *term.Statement) string {
	if rule != nil && rule.Label == "" {
		return anchorOfText(term.Printer{Limit: longestRead}.Statement("rl", rule))
	}
	return anchorName(outline.RuleName(rule))
}
