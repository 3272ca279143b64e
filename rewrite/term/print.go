package term

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"reprove/rewrite/interrupt"
	"reprove/rewrite/token"
)

// A Printer writes terms as Maude does: in the user's syntax, with the brackets that precedence
// calls for, and with (t).Sort where an overloaded name leaves the kind in doubt.
// The terms of a CafeOBJ signature it writes in that language.
// The zero Printer writes one line, and each variable with its sort.
type Printer struct {
	Vars   map[string]*Term // declared variables, which are written without their sort
	Bare   bool             // write every variable without its sort, and objects without what completion added
	Format bool             // obey format attributes, which may break lines
	Prefix bool             // write _+_(a, b) for a + b
	Commas bool             // put a space after the comma of a mixfix operator, as Maude does since 3.4
	Parens bool             // bracket every mixfix term

	// Limit, if positive, cuts the text of a term to that many bytes and "...". Printing then takes
	// time by that limit and the term's size in memory, however large it is when spelt out.
	Limit int
}

// A Span says where a subterm is in a printed term. The inner terms of f^n(t), but for t, have none.
type Span struct {
	Term       *Term
	Start, End int // in bytes
	Parent     int // the index of the enclosing Span, or -1
}

// String returns t in the user's syntax.
func (t *Term) String() string { return Printer{}.Term(t) }

// AsWritten is App with no axiom applied, for showing how text was parsed.
// The result is not canonical, so it is good only for printing and for its sort.
func AsWritten(f *Symbol, args ...*Term) *Term {
	switch {
	case len(args) > f.Arity():
		flat := AsWritten(f, args[0], AsWritten(f, args[1:]...)) // a new node, with the sort of the nesting
		flat.data, flat.size = unsafe.Pointer(&args[0]), uint32(len(args))
		return flat
	case f.Arity() == 2 && f.Special != Division, f.IsIter() && !args[0].Is(Zero):
		return f.facts().node(args)
	}
	return App(f, args...)
}

// Term returns the text of t.
func (p Printer) Term(t *Term) string { return p.print(t, false) }

// Spans returns the text of t and the place of each subterm, parents first and from left to right.
func (p Printer) Spans(t *Term) (string, []Span) {
	w := writer{Printer: p, withSpans: true}
	return w.write(t, false), w.spans
}

func (p Printer) print(t *Term, kindKnown bool) string {
	w := writer{Printer: p}
	return w.write(t, kindKnown)
}

// Write writes the text of t piece by piece, and stops when ctx ends or a write fails.
// With sharing, a term may have more text than any memory holds.
func (p Printer) Write(ctx context.Context, to io.Writer, t *Term) error {
	w := writer{Printer: p, ctx: ctx, sink: to}
	if buffered, ok := to.(*bufio.Writer); ok {
		w.out = buffered.AvailableBuffer()
	}
	rest := w.writeAt(t, place{bound: MaxPrec})
	if w.err == nil {
		_, w.err = to.Write(rest)
	}
	return w.err
}

// A writer writes a term by recursion as far as that is shallow and the text is short. It puts off
// the rest as a stack of tasks, so that the depth of a term costs little of Go's stack.
type writer struct {
	Printer
	out     []byte
	tasks   []task
	shelves [][]shelved // of older tasks
	older   int         // how many tasks were waiting when the one at work began
	depth   int         // of the recursion
	indent  int

	ctx  context.Context // only with a sink
	sink io.Writer       // takes the text whenever there is much of it
	err  error

	withSpans bool
	spans     []Span
	open      int // the innermost Span that has not ended
}

// A task is to write a term, to end a Span, or to write text after a gap.
type task struct {
	term *Term
	place

	endsSpan bool

	format string // a word of a format attribute, which may fill the gap
	space  bool   // whether the gap is a space otherwise
	text   string
	again  int // how many more times to write the text
}

const deepestRecursion, bufferSize = 1 << 8, 1 << 15

// A place is what surrounds a term.
type place struct {
	bound       int     // the highest precedence that needs no brackets
	left, right capture // by the operators beside it
	kindKnown   bool
}

// A capture is a neighbouring operator, which could take an exposed argument of that kind for its own.
type capture struct {
	prec int
	kind *Kind
}

func (w *writer) write(t *Term, kindKnown bool) string {
	return string(w.writeAt(t, place{bound: MaxPrec, kindKnown: kindKnown}))
}

// writeAt returns the text of t, or with a sink, the end of it.
func (w *writer) writeAt(t *Term, at place) []byte {
	w.open, w.out = -1, slices.Grow(w.out, min(16+32*t.Len(), 512))
	w.perform(task{term: t, place: at})
	for w.hasTasks() && w.err == nil && !w.isFull() {
		if w.sink != nil && len(w.out) > bufferSize {
			w.drain()
		}
		next := w.tasks[len(w.tasks)-1]
		w.tasks = w.tasks[:len(w.tasks)-1]
		w.perform(next)
	}
	if w.isFull() {
		w.cut()
	}
	return w.out
}

func (w *writer) perform(next task) {
	w.older = len(w.tasks)
	switch {
	case next.term != nil && w.withSpans:
		w.spans = append(w.spans, Span{Term: next.term, Start: len(w.out), Parent: w.open})
		w.open = len(w.spans) - 1
		w.expand(next.term, next.place)
		w.tasks = append(w.tasks, task{endsSpan: true})
	case next.term != nil:
		w.expand(next.term, next.place)
	case next.endsSpan:
		w.spans[w.open].End, w.open = len(w.out), w.spans[w.open].Parent
	default:
		w.addAfterGap(next.format, next.space, next.text)
		for range next.again {
			w.out = append(w.out, next.text...)
		}
	}
	slices.Reverse(w.tasks[w.older:])
}

func (w *writer) isFull() bool { return w.Limit > 0 && len(w.out) > w.Limit }

// cut ends the text and the spans at the limit.
func (w *writer) cut() {
	text := bytes.ToValidUTF8(w.out[:w.Limit], nil)
	w.spans = slices.DeleteFunc(w.spans, func(s Span) bool { return s.Start >= len(text) })
	for i, s := range w.spans {
		if s.End == 0 || s.End > len(text) {
			w.spans[i].End = len(text)
		}
	}
	w.out = append(text, "..."...)
}

func (w *writer) drain() {
	_, err := w.sink.Write(w.out)
	w.err = cmp.Or(w.ctx.Err(), err)
	w.out = w.out[:0]
}

// obey follows a word of a format attribute, but for its colours, and reports whether that left a gap.
func (w *writer) obey(format string) bool {
	before := len(w.out)
	for _, c := range format {
		switch c {
		case '+':
			w.indent++
		case '-':
			w.indent = max(w.indent-1, 0)
		case 'n':
			w.out = append(w.out, '\n')
		case 't':
			w.out = append(w.out, '\t')
		case 's':
			w.out = append(w.out, ' ')
		case 'i':
			w.out = append(w.out, strings.Repeat(" ", w.indent)...)
		}
	}
	return len(w.out) > before
}

// isBehind reports whether the task at work has put something off, which what follows must wait for.
func (w *writer) isBehind() bool { return len(w.tasks) > w.older }

func (w *writer) add(text string) {
	if w.isBehind() {
		w.putOff(text)
	} else {
		w.out = append(w.out, text...)
	}
}

// putOff makes one task of the brackets that close a deep term.
func (w *writer) putOff(text string) {
	if last := &w.tasks[len(w.tasks)-1]; last.text == text {
		last.again++
	} else {
		w.tasks = append(w.tasks, task{text: text})
	}
}

// addAfterGap is add for text after a gap, which is what format says, or else maybe a space.
func (w *writer) addAfterGap(format string, space bool, text string) {
	if format == "" && !space && text == "" {
		return
	}
	if w.isBehind() {
		w.tasks = append(w.tasks, task{format: format, space: space, text: text})
		return
	}
	if !w.obey(format) && space {
		w.out = append(w.out, ' ')
	}
	w.out = append(w.out, text...)
}

func (w *writer) addTerm(t *Term, at place) {
	isLong := w.isFull() || w.sink != nil && len(w.out) > bufferSize
	if isLong || w.isBehind() || w.withSpans || w.depth == deepestRecursion {
		w.tasks = append(w.tasks, task{term: t, place: at})
		return
	}
	w.depth++
	w.expand(t, at)
	w.depth--
}

func (w *writer) addIf(wanted bool, text string) {
	if wanted {
		w.add(text)
	}
}

// expand adds the parts of t, in the order of writing.
func (w *writer) expand(t *Term, at place) {
	if w.Bare && t.IsVar() && strings.HasPrefix(t.Name(), AddedClass) {
		w.add(t.Sort().Name)
		return
	}
	if t.IsVar() {
		declared := w.Vars[t.Name()]
		w.add(t.Name())
		w.addIf(!w.Bare && (declared == nil || declared.Sort() != t.Sort()), ":"+t.Sort().Name)
		return
	}
	f := t.Symbol()
	if t.IsLiteral() {
		text := w.literal(t)
		if !at.kindKnown && slices.ContainsFunc(f.Signature.Named(text), func(g *Symbol) bool { return g != f && g.Arity() == 0 }) {
			text = "(" + text + qualifier(t)
		}
		w.add(text)
		return
	}
	n := f.notation()
	qualified := !at.kindKnown && n.sameDomain
	if qualified {
		w.add("(")
		at = place{bound: MaxPrec, kindKnown: true}
	}
	argsKnown := !n.overloaded || !n.sameRange && at.kindKnown
	switch {
	case t.flags&iterated != 0 && t.tower().word != 1 && !f.Signature.CafeOBJ:
		power, base := t.Power()
		w.expandPrefix(f, n.prefix+"^"+w.digits(power), []*Term{base}, argsKnown)
	case n.pieces == nil || w.Prefix && f.Special != SortTest:
		w.expandPrefix(f, n.prefix, t.Args(), argsKnown)
	default:
		w.expandMixfix(t, n.pieces, at, argsKnown)
	}
	if qualified {
		w.add(qualifier(t))
	}
}

// visible leaves out arguments that lie past the limit, since each takes a byte at least.
func (w *writer) visible(args []*Term) []*Term {
	if w.Limit > 0 && len(args) > w.Limit+2 && len(args) > 1<<8 {
		return args[:max(w.Limit+2, 1<<8)]
	}
	return args
}

func (w *writer) literal(t *Term) string {
	if n, ok := t.Int64(); ok {
		return strconv.FormatInt(n, 10)
	}
	if n, ok := t.Int(); ok {
		return w.digits(n)
	}
	if q, ok := t.Rat(); ok {
		return w.digits(q.Num()) + "/" + w.digits(q.Denom())
	}
	if x, ok := t.Float(); ok {
		return FormatFloat(x)
	}
	s, _ := t.Text()
	if w.Limit > 0 {
		s = s[:min(len(s), w.Limit)]
	}
	if t.Is(Qids) {
		return "'" + s
	}
	return Quote(s)
}

// digits spells a number. That takes seconds for a huge one, so under a limit only its size is given.
func (w *writer) digits(n *big.Int) string {
	const hugeBits = 1 << 16
	switch {
	case n.BitLen() > hugeBits && w.Limit > 0:
		return fmt.Sprintf("(a number of %d bits)", n.BitLen())
	case n.BitLen() > hugeBits && w.sink != nil:
		text, err := interrupt.Run(w.ctx, n.String)
		w.err = cmp.Or(w.err, err)
		return text
	}
	return n.String()
}

// qualifier closes the bracket around t, and names its sort.
func qualifier(t *Term) string {
	return ")" + t.Symbol().Signature.QualifierMark() + qualifyingSort(t)
}

// qualifyingSort names a sort of t's kind: its own, or else the greatest that its operator can have.
func qualifyingSort(t *Term) string {
	if !t.Sort().IsKind() {
		return t.Sort().Name
	}
	for _, s := range t.Kind().Sorts[1:] {
		if slices.ContainsFunc(t.Symbol().Decls, func(d Decl) bool { return d.Result == s }) {
			return s.Name
		}
	}
	return t.Kind().Sorts[1].Name
}

// formatAt returns the word of f's format attribute for the gap before piece i.
func (w *writer) formatAt(f *Symbol, i int) string {
	if w.Format && i < len(f.Format) {
		return f.Format[i]
	}
	return ""
}

func (w *writer) expandPrefix(f *Symbol, name string, args []*Term, argsKnown bool) {
	if len(f.Format) == 2 {
		w.addAfterGap(w.formatAt(f, 0), false, name)
		w.addAfterGap(w.formatAt(f, 1), false, "")
	} else {
		w.add(name)
	}
	separator := "("
	for _, arg := range w.visible(args) {
		w.add(separator)
		at := place{bound: PrefixPrec, kindKnown: argsKnown}
		separator = ", "
		if f.Signature.CafeOBJ {
			separator = ","
			if len(args) > 1 && showsComma(arg) {
				at.bound = 0
			}
		}
		w.addTerm(arg, at)
	}
	w.addIf(len(args) > 0, ")")
}

// expandMixfix writes the arguments of an assoc operator as if they were nested to the right.
func (w *writer) expandMixfix(t *Term, pieces []string, at place, argsKnown bool) {
	f, args, last := t.Symbol(), w.arguments(t), t.Symbol().Arity()-1
	prec, gathers := f.Prec, f.Gathers
	if f.Special == SortTest {
		prec, gathers = 0, func(int) int { return MaxPrec }
		if f.Signature.CafeOBJ {
			prec = cafeSortTestPrec
		}
	}
	leftBare, rightBare := pieces[0] == "_", pieces[len(pieces)-1] == "_"
	bracketed := w.Parens && len(args) > 0 || at.bound < prec ||
		leftBare && at.left.kind == f.Domain[0] && at.left.prec <= gathers(0) ||
		rightBare && at.right.kind == f.Domain[last] && at.right.prec <= gathers(last)
	tailsBracketed := w.Parens || gathers(1) < prec || leftBare && rightBare && prec <= gathers(0)
	if w.addIf(bracketed, "("); bracketed {
		at = place{}
	}
	next := 0 // piece
	for i, arg := range args {
		hole := min(i, last)
		if next = w.addWords(f, pieces, next); hole == last && i < len(args)-1 {
			w.addIf(tailsBracketed, "(")
			hole, next = 0, w.addWords(f, pieces, 0)
		}
		inner := place{bound: gathers(hole), kindKnown: argsKnown}
		if hole == 0 && leftBare {
			inner.left, inner.right = at.left, capture{prec, f.Domain[0]}
		} else if hole == last && rightBare {
			inner.left, inner.right = capture{prec, f.Domain[last]}, at.right
		}
		w.addTerm(arg, inner)
	}
	for range len(args) - f.Arity() {
		w.addWords(f, pieces, next)
		w.addIf(tailsBracketed, ")")
	}
	w.addWords(f, pieces, next)
	w.addIf(bracketed, ")")
}

// addWords adds the pieces from i up to the next argument or the end, and returns the index after that.
func (w *writer) addWords(f *Symbol, pieces []string, i int) int {
	tight := i == 0
	for ; i < len(pieces) && pieces[i] != "_"; i++ {
		special := token.IsSpecial(pieces[i])
		w.addAfterGap(w.formatAt(f, i), !tight && !special, pieces[i])
		tight = special && (pieces[i] != "," || !w.Commas && !f.notation().joinsAttributes || w.formatAt(f, i) != "")
	}
	w.addAfterGap(w.formatAt(f, i), !tight && i < len(pieces), "")
	return i + 1
}
