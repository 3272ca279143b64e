package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"reprove/prover"
	"reprove/prover/stage"
)

// Text and DOT show this much of a stage graph. JSON has all of it.
const (
	maxStagesShown = 40
	maxNamesWidth  = 60
)

func (p *Printer) stages(graphs []stage.Graph) {
	for _, g := range graphs {
		p.printf("\n  %s:\n", p.paint(graphTitle(g), color.Bold))
		for i, s := range g.Stages {
			if i < maxStagesShown || i == g.Stuck() {
				p.printf("    %-4s dead: %s; deserted: %s\n         %s\n", stageName(i), deadNames(s), someNames(s.Deserted), p.step(g, s))
			} else if i == maxStagesShown {
				p.printf("    ... %s in all, which --json lists\n", plural(len(g.Stages), "stage"))
			}
		}
	}
}

func graphTitle(g stage.Graph) string {
	title := "Stage graph"
	if g.Consensus != nil {
		title += fmt.Sprint(" for the answer ", *g.Consensus)
	}
	if g.Stuck() >= 0 {
		return title + ", stuck at " + stageName(g.Stuck())
	}
	return fmt.Sprintf("%s, in %v expected interactions", title, g.Speed())
}

func (p *Printer) step(g stage.Graph, s stage.Stage) string {
	switch {
	case s.Step == stage.Stuck:
		return p.paint(ending(g, s), color.FgYellow)
	case s.Next == nil:
		return "=> " + ending(g, s)
	}
	return fmt.Sprintf("-> %s by %s, in %v", strings.Join(convert(s.Next, stageName), " or "), s.Step, s.Speed)
}

// ending says how runs end in a stage with none after it.
func ending(g stage.Graph, s stage.Stage) string {
	switch {
	case s.Step == stage.Stuck:
		return "stuck: nothing more is known to die"
	case s.Step == stage.Last && g.Consensus != nil:
		return fmt.Sprint("consensus ", *g.Consensus)
	case s.Step == stage.Last:
		return "holds for good"
	}
	return "no run gets here"
}

func stageName(i int) string { return "S" + strconv.Itoa(i) }

func deadNames(s stage.Stage) string {
	if s.AllDead && len(s.Dead) > 0 {
		return "all"
	}
	return someNames(s.Dead)
}

func someNames(names []string) string {
	width := 0
	for i, name := range names {
		if width += len(name) + len(", "); i > 0 && width > maxNamesWidth {
			return fmt.Sprintf("%s and %d more", strings.Join(names[:i], ", "), len(names)-i)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// DOT writes the stage graphs of r as one Graphviz graph, with a cluster for each.
func DOT(w io.Writer, r *prover.Report) error {
	var b strings.Builder
	b.WriteString("digraph stages {\n  node [shape=box, style=rounded];\n")
	cluster := 0
	for _, v := range r.Verdicts {
		for _, g := range v.Stages {
			cluster++
			fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%s;\n", cluster, dotLabel(v.Block.Name+": "+v.Claim.Name, graphTitle(g)))
			for i, s := range g.Stages {
				lines, look := []string{stageName(i), "dead: " + deadNames(s), "deserted: " + someNames(s.Deserted)}, ""
				if s.Next == nil {
					lines, look = append(lines, ending(g, s)), ", peripheries=2"
				}
				if s.Step == stage.Stuck {
					look = ", color=red"
				}
				fmt.Fprintf(&b, "    g%d_%d [label=%s%s];\n", cluster, i, dotLabel(lines...), look)
				for _, next := range s.Next {
					fmt.Fprintf(&b, "    g%d_%d -> g%[1]d_%[3]d [label=%[4]s];\n", cluster, i, next, dotLabel(string(s.Step), s.Speed.String()))
				}
			}
			b.WriteString("  }\n")
		}
	}
	_, err := io.WriteString(w, b.String()+"}\n")
	return err
}

// dotLabel quotes lines so that Graphviz shows them as they are.
func dotLabel(lines ...string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", " ")
	return `"` + strings.Join(convert(lines, escaper.Replace), `\n`) + `"`
}

type jsonGraph struct {
	Answer *bool       `json:"answer,omitempty"`
	Speed  string      `json:"speed,omitempty"`
	Stages []jsonStage `json:"stages"`
}

type jsonStage struct {
	Dead      []string   `json:"dead"`
	Deserted  []string   `json:"deserted"`
	Step      stage.Step `json:"step"`
	Next      []int      `json:"next,omitempty"`
	Speed     string     `json:"speed,omitempty"`
	Consensus *bool      `json:"consensus,omitempty"`
}

func graphToJSON(g stage.Graph) jsonGraph {
	graph := jsonGraph{Answer: g.Consensus}
	if g.Stuck() < 0 {
		graph.Speed = g.Speed().String()
	}
	for _, s := range g.Stages {
		shown := jsonStage{Dead: append([]string{}, s.Dead...), Deserted: append([]string{}, s.Deserted...), Step: s.Step, Next: s.Next}
		if s.Next != nil {
			shown.Speed = s.Speed.String()
		}
		if s.Step == stage.Last {
			shown.Consensus = g.Consensus
		}
		graph.Stages = append(graph.Stages, shown)
	}
	return graph
}
