package token

import (
	"fmt"
	"strings"
)

// lookalikes are characters that typesetting puts in the place of ASCII, and that come along with pasted text.
var lookalikes = strings.NewReplacer(
	"‘", "'", "’", "'", "′", "'", "´", "'", "“", `"`, "”", `"`, "„", `"`,
	"−", "-", "‐", "-", "‑", "-", "–", "-", "—", "--", "∗", "*", "∼", "~", "˜", "~", "ˆ", "^", "∣", "|",
	"→", "->", "⟶", "->", "⇝", "~>", "⇒", "=>", "⟹", "=>", "↦", "|->", "∧", `/\`, "∨", `\/`,
	"⟨", "<", "⟩", ">", "〈", "<", "〉", ">", "ﬁ", "fi", "ﬂ", "fl", "ﬀ", "ff", "ﬃ", "ffi", "ﬄ", "ffl",
)

// InASCII returns a word as it was typed before typesetting. Names may hold any character, so
// this serves only to explain a fault.
func InASCII(word string) string { return lookalikes.Replace(word) }

// LookalikeHint gives the ASCII form of a word, or "" if it has no lookalike.
func LookalikeHint(word string) string {
	if plain := InASCII(word); plain != word {
		return fmt.Sprintf("%s looks pasted from typeset text; in ASCII it is %s", word, plain)
	}
	return ""
}
