package diff

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// ellipsis stands for the elements of a multiset that a step has left as they were.
const ellipsis = "..."

// A Line is a part of a state that is shown on one line.
type Line []Piece

func (l Line) width() (width int) {
	for _, piece := range l {
		width += utf8.RuneCountInString(piece.Text)
	}
	return width
}

// Fits reports whether the state takes no more than some columns.
func (s *State) Fits(columns int) bool { return Line(s.Pieces).width() <= columns }

// Changes returns s without the elements of its multisets that have no mark. A short element is kept whole.
func (s *State) Changes() *State {
	if s.root == nil {
		return s
	}
	root := s.root.changes()
	return &State{Pieces: shorten(root.appendPieces(nil)), Removed: s.Removed, root: root}
}

func (n *node) changes() *node {
	if n.marked || n.children == nil {
		return n
	}
	kept := &node{term: n.term}
	omitted := &node{term: n.term, gaps: []string{ellipsis}}
	for i, child := range n.children {
		switch {
		case !n.isMultiset() || child.hasMark() && child.isLong():
			child = child.changes()
		case child.hasMark():
		case i > 0 && kept.children[len(kept.children)-1] == omitted:
			continue
		default:
			child = omitted
		}
		kept.gaps, kept.children = append(kept.gaps, n.gaps[i]), append(kept.children, child)
	}
	kept.gaps = append(kept.gaps, n.gaps[len(n.children)])
	return kept
}

func (n *node) isMultiset() bool {
	f := n.term.Symbol()
	return f != nil && f.Assoc && f.Comm && f.Special == ""
}

// longElement is the length from which an element, such as a field that holds a network, is treated as a whole state is.
const longElement = 64

func (n *node) isLong() bool { return len(n.text()) >= longElement }

func (n *node) hasCollection() bool {
	return isCollection(n.term.Symbol()) || slices.ContainsFunc(n.children, (*node).hasCollection)
}

func (n *node) hasMark() bool { return n.marked || slices.ContainsFunc(n.children, (*node).hasMark) }

// Lines wraps the state between its fields and between the elements of its collections.
func (s *State) Lines(columns int) []Line {
	if s.root == nil || s.Fits(columns) || len(s.root.text()) > longestShown {
		return []Line{s.Pieces}
	}
	lines := []Line{nil}
	for _, word := range s.root.appendWords([]Line{nil}) {
		last := lines[len(lines)-1]
		if last == nil || last.width()+word.width() <= columns {
			lines[len(lines)-1] = append(last, word...)
			continue
		}
		last[len(last)-1].Text = strings.TrimRight(last[len(last)-1].Text, " ")
		lines = append(lines, word)
	}
	return lines
}

// appendWords adds a node's text to the last word, and starts a new word wherever a line may end.
func (n *node) appendWords(words []Line) []Line {
	extend := func(pieces ...Piece) { words[len(words)-1] = append(words[len(words)-1], pieces...) }
	if n.marked || n.children == nil || !n.isLong() && !n.hasCollection() {
		extend(n.appendPieces(nil)...)
		return words
	}
	for i, child := range n.children {
		extend(Piece{Text: n.gaps[i]})
		if i > 0 {
			words = append(words, nil)
		}
		if isCollection(n.term.Symbol()) && !child.isLong() {
			extend(child.appendPieces(nil)...)
		} else {
			words = child.appendWords(words)
		}
	}
	extend(Piece{Text: n.gaps[len(n.children)]})
	return words
}
