package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"reprove/internal/search/stage"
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
				p.printf("    %-4s dead: %s; deserted: %s\n         %s\n",
					stageName(i), deadNames(s), someNames(s.Deserted), p.step(g, s))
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
	case s.TimedOut:
		return "stuck: the time ran out here"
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
		width += len(name) + len(", ")
		if i > 0 && width > maxNamesWidth {
			return fmt.Sprintf("%s and %d more", strings.Join(names[:i], ", "), len(names)-i)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
