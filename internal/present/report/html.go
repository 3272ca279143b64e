package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"reprove/internal/present/outline"
	"reprove/internal/present/report/diff"
	"reprove/internal/present/report/figure"
	"reprove/internal/read/model"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

//go:embed page/*.html page/*.css
var pageFiles embed.FS

//go:embed page/page.js
var pageScript string

// The measures of a page.
const (
	pageTraceEnds = 250 // steps at each end of a long trace
	firstNotices  = 5   // of a kind, which show before the rest are unfolded
	paperWidth    = 660 // pixels inside a card
)

// HTML writes a report as one page that needs no other file, and is whole even where its script may not run.
// Its grids show the claims that are not proved only if the check was run with Options.Survey.
func HTML(w io.Writer, r *settle.Report) error {
	templates, err := template.New("page.html").Funcs(template.FuncMap{
		"ruleName": outline.RuleName, "partTitle": partTitle, "method": method, "loopNote": loopNote, "traceTitle": traceTitle,
		"failsFor": failsFor, "statement": Statement, "sides": sides, "skipped": skipped, "removals": removals,
		"notes": notesOn, "plural": plural, "clip": clip, "join": strings.Join, "advice": advice,
		"quoted": outline.Quoted, "history": history, "historyTitle": historyTitle,
		"goalTitle": func(goal *settle.Goal) string {
			return goalTitle(goal, func(rule *term.Statement) string { return "rule " + outline.RuleName(rule) })
		},
		"noLemmaHelps": func() string { return noLemmaHelps },
		"add":          func(a, b int) int { return a + b },
		"percent":      func(n, share int) int { return n * share / 100 },
		"fitsPaper":    func(width int) bool { return width <= paperWidth },
		"series":       seriesClass,
	}).ParseFS(pageFiles, "page/*.html", "page/*.css")
	if err != nil {
		return err
	}
	return templates.Execute(w, newPage(r))
}

type page struct {
	Title              string
	Totals, Meter      []total
	Unsettled, Vacuous []*card
	Errors, Warnings   []string
	Notices            []notices
	Sections           []*section

	// The page's policy lets no script run but the one with this hash.
	Script     template.JS
	ScriptHash string
}

// notices are the messages of one kind.
type notices struct {
	ID, Class, Label string
	First, Rest      []string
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
	Section             *section
	InGrid              bool
	Status              settle.Status
	Source              outline.Source
	Verdict             *settle.Verdict // of a claim
	Proof               *outline.Proof
	Parts               []*outline.Part // those of the proof that the grid does not show
	Uses, UsedBy        []*card
	Stages              []stageView
	Run                 []diff.Row
	Failure             *failureView
	Chance              *chanceView

	uses []string
}

func newPage(r *settle.Report) *page {
	hash := sha256.Sum256([]byte(pageScript))
	p := &page{Title: "Proof report", Totals: totalsOf(r.Verdicts)}
	p.Script, p.ScriptHash = template.JS(pageScript), base64.StdEncoding.EncodeToString(hash[:])
	cards, ids := map[*model.Claim]*card{}, anchors{}
	blocks := byBlock(r.Verdicts)
	for i, id := range ids.ofBlocks(blocks) {
		p.Sections = append(p.Sections, newSection(id, blocks[i], cards, ids))
	}
	for _, v := range r.Verdicts {
		if !v.Holds() {
			p.Unsettled = append(p.Unsettled, cards[v.Claim])
		} else if v.Vacuous {
			p.Vacuous = append(p.Vacuous, cards[v.Claim])
		}
	}
	if len(p.Sections) == 1 {
		p.Title = p.Sections[0].Name
	}
	p.addNotices(r)
	p.addMeter()
	return p
}

func (p *page) addNotices(r *settle.Report) {
	for _, d := range r.Diagnostics {
		text := clip(d.Error())
		if d.Hint != "" {
			text += "\nHint: " + clip(d.Hint)
		}
		if d.Warning {
			p.Warnings = append(p.Warnings, text)
		} else {
			p.Errors = append(p.Errors, text)
		}
	}
	add := func(id string, class settle.Status, label string, texts []string) {
		if n := min(len(texts), firstNotices); n > 0 {
			p.Notices = append(p.Notices, notices{id, string(class), label, texts[:n], texts[n:]})
		}
	}
	add("__errors", settle.Refuted, "Error", p.Errors)
	add("__assumed", settle.Assumed, "Assumed, since it could not be decided", convert(r.Assumptions, clip))
	add("__warnings", settle.Open, "Warning", p.Warnings)
}

// addMeter gives errors and vacuous claims their share of the bar, so that it is all green only if all is well.
func (p *page) addMeter() {
	for _, t := range p.Totals {
		if t.Status == settle.Proved {
			t.Count -= len(p.Vacuous)
		}
		p.Meter = append(p.Meter, t)
	}
	p.Meter = append(p.Meter, total{"vacuous", len(p.Vacuous)}, total{settle.Refuted, len(p.Errors)})
	p.Meter = slices.DeleteFunc(p.Meter, func(t total) bool { return t.Count <= 0 })
}

// newSection adds the cards of its claims to those of earlier blocks.
func newSection(id string, verdicts []*settle.Verdict, cards map[*model.Claim]*card, ids anchors) *section {
	s := &section{Block: verdicts[0].Block, ID: id}
	book := outline.NewBook(s.Block)
	for _, v := range verdicts {
		own, support := book.Proofs(v)
		for _, proof := range slices.Backward(support) {
			s.add(supportCard(proof, v), ids.fresh(id+"."+anchorOfText(proof.Statement)))
		}
		cards[v.Claim] = claimCard(own, v)
		s.add(cards[v.Claim], ids.fresh(id+"."+anchorName(v.Claim.Name)))
	}
	s.link(cards)
	s.Lemmas = s.lemmaDiagram()
	s.Grid = newGrid(s, ids)
	return s
}

// supportCard shows a lemma that was found for a verdict.
func supportCard(proof *outline.Proof, v *settle.Verdict) *card {
	c := &card{
		Name: proof.Name, Statement: proof.Statement, Status: settle.Proved, Source: proof.Source,
		Proof: proof, uses: proof.Uses,
	}
	if v.Status == settle.Assumed {
		c.Status = settle.Assumed // it may be what rests on trust
	}
	return c
}

// claimCard shows a verdict, and its proof if it has one.
func claimCard(proof *outline.Proof, v *settle.Verdict) *card {
	c := &card{
		Name: v.Claim.Name, Statement: v.Claim.Text, Status: v.Status, Source: outline.Stated,
		Verdict: v, Proof: proof, uses: v.Uses, Stages: convert(v.Stages, newStageView), Chance: newChanceView(v),
	}
	c.Run = diff.Rows(v.Trace, pageTraceEnds)
	c.Failure = newFailureView(v, c.Run)
	if proof != nil && (len(v.Block.Params) == 0 || !proof.Proved) {
		c.uses = proof.Uses
	}
	return c
}

func (s *section) add(c *card, id string) {
	c.ID, c.Section = id, s
	s.Cards = append(s.Cards, c)
	if c.Proof != nil && !c.Proof.OverRuns {
		c.Parts = c.Proof.Parts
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
