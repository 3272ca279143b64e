package outline

import "strings"

// A Sentence is prose with pieces of the user's syntax in it.
type Sentence []Phrase

// A Phrase is words, or with Code set, the user's syntax.
type Phrase struct {
	Text string
	Code bool
}

func prose(text string) Sentence { return Sentence{{Text: text}} }

func code(text string) Sentence { return Sentence{{Text: text, Code: true}} }

// Quoted returns a text as a sentence, with what stands between backquotes as code.
func Quoted(text string) (sentence Sentence) {
	for i, piece := range strings.Split(text, "`") {
		sentence = append(sentence, Phrase{Text: piece, Code: i%2 == 1})
	}
	return sentence
}

func joined(parts []Sentence, separator string) (whole Sentence) {
	for i, part := range parts {
		if i > 0 {
			whole = append(whole, Phrase{Text: separator})
		}
		whole = append(whole, part...)
	}
	return whole
}

// Listed joins words as a sentence does.
func Listed(words []string) string { return listed(words, "and") }

func listed(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
