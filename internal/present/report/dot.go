package report

import (
	"fmt"
	"io"
	"strings"

	"reprove/internal/search/stage"
	"reprove/internal/settle"
)

// DOT writes the stage graphs of r as one Graphviz graph, with a cluster for each.
func DOT(w io.Writer, r *settle.Report) error {
	var b strings.Builder
	b.WriteString("digraph stages {\n  node [shape=box, style=rounded];\n")
	cluster := 0
	for _, v := range r.Verdicts {
		for _, g := range v.Stages {
			cluster++
			title := dotLabel(v.Block.Name+": "+v.Claim.Name, graphTitle(g))
			fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%s;\n", cluster, title)
			for i, s := range g.Stages {
				lines := []string{stageName(i), "dead: " + deadNames(s), "deserted: " + someNames(s.Deserted)}
				look := ""
				if s.Next == nil {
					lines = append(lines, ending(g, s))
					look = ", peripheries=2"
				}
				if s.Step == stage.Stuck {
					look = ", color=red"
				}
				fmt.Fprintf(&b, "    g%d_%d [label=%s%s];\n", cluster, i, dotLabel(lines...), look)
				for _, next := range s.Next {
					why := dotLabel(string(s.Step), s.Speed.String())
					fmt.Fprintf(&b, "    g%d_%d -> g%[1]d_%[3]d [label=%[4]s];\n", cluster, i, next, why)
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
