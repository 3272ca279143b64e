package model

import (
	"slices"
	"strings"

	"reprove/rewrite/term"
)

// An Instance is a block's system with one value for each of its params.
type Instance struct {
	Params []Param      // the block's
	Values []ParamValue // one for each of Params
	*System
}

// Instances returns an Instance for each combination of values, the last param varying fastest.
// A block with no param has one, which holds the block's own System.
func (b *Block) Instances() []Instance {
	instances := []Instance{{Params: b.Params, System: b.System}}
	for _, param := range b.Params {
		var extended []Instance
		for _, base := range instances {
			for _, v := range param.Values {
				fixed := base.With(&term.Statement{Left: term.App(param.Constant), Right: v.Value, Pos: param.Pos,
					Origin: b.Module.Name})
				extended = append(extended, Instance{b.Params, append(slices.Clip(base.Values), v), fixed})
			}
		}
		instances = extended
	}
	return instances
}

// With returns the system with one more equation.
func (s System) With(equation *term.Statement) *System {
	s.Module = s.Module.WithEquations(append(slices.Clip(s.Module.Equations), equation))
	return &s
}

// String returns the values in the form "loss = 1/50, tries = 3".
func (in Instance) String() string {
	settings := make([]string, len(in.Values))
	for i, v := range in.Values {
		settings[i] = in.Params[i].Constant.Name + " = " + v.Value.String()
	}
	return strings.Join(settings, ", ")
}
