package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/present/outline"
	"reprove/internal/present/report/figure"
	"reprove/internal/read/model"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

//go:embed page
var pageFiles embed.FS

// HTML writes a report as one page that needs no other file and runs no script.
// Its grids show the claims that are not proved only if the check was run with Options.Survey.
func HTML(w io.Writer, r *settle.Report) error {
	templates, err := template.New("page.html").Funcs(template.FuncMap{
		"changes": Changes, "ruleName": RuleName, "partTitle": partTitle, "method": method, "plural": plural,
		"bindings": bindings, "statement": statement, "moves": moves, "join": strings.Join,
		"add": func(a, b int) int { return a + b }, "traceTitle": traceTitle,
	}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	return templates.Execute(w, newPage(r))
}

type page struct {
	Title       string
	Totals      []total
	Unsettled   []*card
	Assumptions []string
	Diagnostics diag.List
	Sections    []*section
}

// A section shows one block.
type section struct {
	*model.Block
	ID     string
	Cards  []*card
	Lemmas *figure.Diagram
	Grid   *grid
}

// A card shows a claim, an inferred lemma or a derived law.
type card struct {
	ID, Name, Statement string
	Status              settle.Status
	Source              outline.Source
	Verdict             *settle.Verdict // of a claim
	Proof               *outline.Proof
	Parts               []*outline.Part // those of the proof that the grid does not show
	Uses, UsedBy        []*card
	Stages              []stageView
	Chance              *chanceView

	uses []string
}

func newPage(r *settle.Report) *page {
	p := &page{Totals: totalsOf(r.Verdicts), Assumptions: r.Assumptions, Diagnostics: r.Diagnostics, Title: "Proof report"}
	cards := map[*model.Claim]*card{}
	for i, verdicts := range byBlock(r.Verdicts) {
		s := newSection(fmt.Sprint("b", i), verdicts, cards)
		p.Sections = append(p.Sections, s)
		for _, c := range s.Cards {
			if c.Verdict != nil && !c.Verdict.Holds() {
				p.Unsettled = append(p.Unsettled, c)
			}
		}
	}
	if len(p.Sections) == 1 {
		p.Title = p.Sections[0].Name
	}
	return p
}

// newSection adds the cards of its claims to those of earlier blocks.
func newSection(id string, verdicts []*settle.Verdict, cards map[*model.Claim]*card) *section {
	s := &section{Block: verdicts[0].Block, ID: id}
	book := outline.NewBook(s.Block)
	for _, v := range verdicts {
		own, support := book.Proofs(v)
		for _, proof := range slices.Backward(support) {
			s.add(&card{Name: proof.Name, Statement: proof.Statement, Status: settle.Proved, Source: proof.Source, Proof: proof, uses: proof.Uses})
			if v.Status == settle.Assumed && proof.Source == outline.Inferred {
				s.Cards[len(s.Cards)-1].Status = settle.Assumed // it may be what rests on trust
			}
		}
		c := &card{Name: v.Claim.Name, Statement: v.Claim.Text, Status: v.Status, Source: outline.Stated, Verdict: v, Proof: own,
			uses: v.Uses, Stages: convert(v.Stages, newStageView), Chance: newChanceView(v)}
		if own != nil && (len(s.Params) == 0 || !own.Proved) {
			c.uses = own.Uses
		}
		cards[v.Claim] = c
		s.add(c)
	}
	s.link(cards)
	s.Lemmas, s.Grid = s.lemmaDiagram(), newGrid(s)
	return s
}

func (s *section) add(c *card) {
	c.ID = fmt.Sprint(s.ID, "c", len(s.Cards))
	s.Cards = append(s.Cards, c)
	if c.Proof != nil {
		c.Parts = slices.DeleteFunc(slices.Clone(c.Proof.Parts), func(part *outline.Part) bool { return part.Base || part.Rule != nil })
	}
}

// link finds the cards of what each card uses. Of two inferred lemmas with one name, it takes the nearer.
func (s *section) link(cards map[*model.Claim]*card) {
	named := map[string]*card{}
	for _, imported := range s.Imported {
		named[imported.Claim.Name] = cards[imported.Original]
	}
	for _, c := range slices.Backward(s.Cards) {
		named[c.Name] = c
	}
	start := 0
	for end, claim := range s.Cards {
		named[claim.Name] = claim
		if claim.Verdict == nil {
			continue
		}
		for _, c := range s.Cards[start : end+1] {
			for _, name := range c.uses {
				if used := named[name]; used != nil {
					c.Uses = append(c.Uses, used)
					used.UsedBy = append(used.UsedBy, c)
				}
			}
		}
		start = end + 1
	}
}

// lemmaDiagram returns the graph of the cards that use or are used by others, or nil.
func (s *section) lemmaDiagram() *figure.Diagram {
	var nodes []figure.Node
	numbers := map[*card]int{}
	number := func(c *card) int {
		if _, known := numbers[c]; !known {
			node := figure.Node{Label: c.Name, Note: string(c.Status), Class: string(c.Status), Link: c.ID}
			if c.Verdict == nil {
				node.Note, node.Class = string(c.Source), node.Class+" found"
			} else if c.Verdict.Block != s.Block {
				node.Note = "in " + c.Verdict.Block.Name
			}
			numbers[c] = len(nodes)
			nodes = append(nodes, node)
		}
		return numbers[c]
	}
	for _, c := range s.Cards {
		if c.Uses != nil || c.UsedBy != nil {
			number(c)
		}
	}
	for _, c := range s.Cards {
		if c.Uses != nil {
			from := convert(c.Uses, number) // which may move nodes
			nodes[number(c)].From = from
		}
	}
	if nodes == nil {
		return nil
	}
	return figure.Layered(nodes)
}

// A move is a row of a trace.
type move struct {
	Number  int
	Rule    string
	State   []Piece
	Skipped int // how many steps after it are left out
}

// pageTraceEnds is how many steps a page shows at each end of a long trace.
const pageTraceEnds = 250

func moves(trace model.Trace) (rows []move) {
	var previous *term.Term
	for i, step := range trace {
		if i < pageTraceEnds || i >= len(trace)-pageTraceEnds {
			rows = append(rows, move{Number: i, Rule: RuleName(step.Rule), State: Changes(step.State, previous)})
		} else {
			rows[len(rows)-1].Skipped++
		}
		previous = step.State
	}
	return rows
}
