// Package diff shows the states of a run so that a reader can follow them.
//
// Each element of a multiset stays in its place from one state to the next, whatever order the engine
// keeps it in. What a step has changed is marked, and what it has removed is listed.
package diff

import (
	"slices"
	"strings"

	"reprove/rewrite/term"
)

// These bound a state in bytes. A term with shared parts can have more text than any memory holds.
const (
	longestCompared = 200_000
	longestShown    = 4000
	context         = 60 // that stays on each side of a mark in a state that is too long
)

// A State is a term as it is shown.
type State struct {
	Pieces  []Piece
	Removed []string // the elements of the state before that nothing has taken the place of

	root *node // nil if the term is too long to compare
}

// A Piece is a stretch of a printed state.
type Piece struct {
	Text   string
	Marked bool
}

// A node is a printed subterm. Its text is its gaps, with a child between each two.
type node struct {
	term     *term.Term
	gaps     []string
	children []*node
	marked   bool
}

// Show returns a state with no marks.
func Show(t *term.Term) *State { return (*State)(nil).Next(t) }

// Next returns the state that follows s, which may be nil.
func (s *State) Next(t *term.Term) *State {
	text, spans := term.Printer{Bare: true, Limit: longestCompared}.Spans(t)
	if len(text) > longestCompared {
		return &State{Pieces: shorten([]Piece{{Text: text}})}
	}
	next := &State{root: treeOf(text, spans)}
	if s != nil && s.root != nil {
		next.compare(next.root, s.root)
	}
	next.Pieces = shorten(next.root.appendPieces(nil))
	return next
}

// Pointing returns s with marks on just the ends of some paths. A path lists subterms, each an argument of
// the one before, and the first an argument of the whole. Equal paths mark different copies.
func (s *State) Pointing(paths [][]*term.Term) *State {
	if s.root == nil {
		return s
	}
	root := s.root.unmarkedCopy()
	for _, path := range paths {
		root.mark(path)
	}
	return &State{root: root, Pieces: shorten(root.appendPieces(nil))}
}

func (s *State) String() string {
	var text strings.Builder
	for _, piece := range s.Pieces {
		text.WriteString(piece.Text)
	}
	return text.String()
}

func treeOf(text string, spans []term.Span) *node {
	nodes, printed := make([]node, len(spans)), make([]int, len(spans))
	for i, span := range spans {
		nodes[i].term, printed[i] = span.Term, span.Start
		if span.Parent >= 0 {
			parent := &nodes[span.Parent]
			parent.gaps = append(parent.gaps, text[printed[span.Parent]:span.Start])
			parent.children = append(parent.children, &nodes[i])
			printed[span.Parent] = span.End
		}
	}
	for i, span := range spans {
		nodes[i].gaps = append(nodes[i].gaps, text[printed[i]:span.End])
	}
	return &nodes[0]
}

func (n *node) unmarkedCopy() *node {
	clone := &node{term: n.term, gaps: n.gaps}
	for _, child := range n.children {
		clone.children = append(clone.children, child.unmarkedCopy())
	}
	return clone
}

// mark reports whether it found an end of the path that had no mark yet.
func (n *node) mark(path []*term.Term) bool {
	if n.marked {
		return false
	}
	if len(path) == 0 || n.children == nil {
		n.marked = true
		return true
	}
	return slices.ContainsFunc(n.children, func(child *node) bool {
		return term.Equal(child.term, path[0]) && child.mark(path[1:])
	})
}

func (n *node) text() string {
	var text strings.Builder
	n.write(&text)
	return text.String()
}

func (n *node) write(text *strings.Builder) {
	for i, child := range n.children {
		text.WriteString(n.gaps[i])
		child.write(text)
	}
	text.WriteString(n.gaps[len(n.children)])
}

func (n *node) appendPieces(pieces []Piece) []Piece {
	if n.marked {
		return append(pieces, Piece{n.text(), true})
	}
	for i, child := range n.children {
		pieces = child.appendPieces(append(pieces, Piece{Text: n.gaps[i]}))
	}
	return append(pieces, Piece{Text: n.gaps[len(n.children)]})
}

// shorten joins the pieces between marks. Of a state that is too long, it keeps what is near the first marks.
func shorten(pieces []Piece) []Piece {
	joined, size := join(pieces)
	if size <= longestShown {
		return joined
	}
	keep := max(context, longestShown/(4*len(joined)))
	size = 0
	for i, piece := range joined {
		if size > longestShown {
			return append(joined[:i], Piece{Text: " ..."})
		}
		if text := piece.Text; len(text) > 3*keep {
			joined[i].Text = strings.ToValidUTF8(text[:keep]+" ... "+text[len(text)-keep:], "")
		}
		size += len(joined[i].Text)
	}
	return joined
}

func join(pieces []Piece) (joined []Piece, size int) {
	var plain strings.Builder
	flush := func() {
		if plain.Len() > 0 {
			joined = append(joined, Piece{Text: plain.String()})
			plain.Reset()
		}
	}
	for _, piece := range pieces {
		size += len(piece.Text)
		if piece.Marked {
			flush()
			joined = append(joined, piece)
		} else {
			plain.WriteString(piece.Text)
		}
	}
	flush()
	return joined, size
}
