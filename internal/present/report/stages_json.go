package report

import (
	"reprove/internal/search/stage"
)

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
		shown := jsonStage{
			Dead: append([]string{}, s.Dead...), Deserted: append([]string{}, s.Deserted...),
			Step: s.Step, Next: s.Next,
		}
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
