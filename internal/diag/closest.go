package diag

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate that word most likely misspells. Their order does not matter.
func Closest(word string, candidates []string) (string, bool) {
	length := utf8.RuneCountInString(word)
	best, least := "", min(length/2, 3) // edits allowed
	for _, candidate := range candidates {
		edits := least + 1
		switch gap := utf8.RuneCountInString(candidate) - length; {
		case candidate == word:
		case -least <= gap && gap <= least:
			edits = distance(strings.ToLower(word), strings.ToLower(candidate))
		case len(candidate) >= 3 && strings.HasPrefix(word, candidate): // Natural for Nat
			edits = min(length/2, 3)
		}
		if edits < least || edits == least && (best == "" || candidate < best) {
			best, least = candidate, edits
		}
	}
	return best, best != ""
}

// distance counts edits, and a letter out of place as one.
func distance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return edits
}

// Suggest sets the hint to the candidate that word most likely misspells, if there is one.
func (e *Error) Suggest(word string, candidates []string) *Error {
	if near, ok := Closest(word, candidates); ok {
		return e.WithHint("did you mean %s?", near)
	}
	return e
}
