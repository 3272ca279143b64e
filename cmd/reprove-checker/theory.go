package main

import (
	"fmt"
	"slices"
	"strings"

	"reprove/checker"
)

// theory spells all that the claims of a flat theory are about.
func (p printer) theory(flat *checker.Flat) (lines []string) {
	for _, s := range flat.Sorts {
		lines = append(lines, p.sort(s))
	}
	for _, f := range flat.Ops {
		lines = append(lines, p.operator(f)...)
	}
	for _, eq := range flat.Equations {
		lines = append(lines, p.statement("eq", " = ", eq))
	}
	for _, mb := range flat.Memberships {
		lines = append(lines, p.statement("mb", "", mb))
	}
	for i, system := range flat.Systems {
		lines = append(lines, fmt.Sprint("system ", i)+attributes(
			when(system.Whole, "whole states"), when(system.Histories != 0, "histories of "+p.sortName(system.Histories))))
		for _, init := range system.Inits {
			lines = append(lines, p.statement("  init", "", init))
		}
		for j, rule := range system.Rules {
			lines = append(lines, p.statement(fmt.Sprint("  rule ", j), " => ", rule))
		}
	}
	for i, fair := range flat.Fairness {
		lines = append(lines, fmt.Sprintf("fairness %d of the rules %v", i, fair.Rules)+attributes(when(fair.Strong, "strong")))
		for j, vars := range fair.For {
			if len(vars) > 0 {
				lines = append(lines, p.fairFor(flat.Systems[0].Rules[fair.Rules[j]], vars))
			}
		}
	}
	return lines
}

func when(holds bool, attribute string) string {
	if holds {
		return attribute
	}
	return ""
}

func attributes(all ...string) string {
	all = slices.DeleteFunc(all, func(attribute string) bool { return attribute == "" })
	return when(len(all) > 0, " ["+strings.Join(all, ", ")+"]")
}

func (p printer) sortName(id checker.SortID) string {
	return p.TypeName(checker.Type{Sort: id, Value: true})
}

func (p printer) sortNames(ids []checker.SortID) (names string) {
	for _, id := range ids {
		names += " " + p.sortName(id)
	}
	return names
}

// literalClasses names the bits of checker.Literals, from the lowest.
var literalClasses = []string{"0", "1 2 ...", "-1 -2 ...", "fractions above 0", "fractions below 0", "true", "false",
	"characters", "other strings", "quoted names", "finite floats", "infinities"}

func (p printer) sort(s checker.SortDecl) string {
	all := []string{when(s.Open, "open"), when(s.Parameter, "parameter"), when(s.Within != 0, "part of "+p.sortName(s.Within))}
	for bit, class := range literalClasses {
		all = append(all, when(s.Literals>>bit&1 == 1, class))
	}
	return "sort " + s.Name + when(len(s.Above) > 0, " <"+p.sortNames(s.Above)) + attributes(all...)
}

func (p printer) operator(f checker.OpDecl) (lines []string) {
	all := []string{when(f.Constructor, "ctor"), when(f.Assoc, "assoc"), when(f.Comm, "comm"), when(f.Iter, "iter"),
		when(f.Collapses, "collapses"), when(f.Frozen != nil, fmt.Sprint("frozen ", f.Frozen)),
		when(f.Unknown, "unknown"), when(f.Generic, "generic"), when(f.Builtin != "", "built-in "+f.Builtin)}
	if f.Identity != 0 {
		all = append(all, "id: "+p.Op(f.Identity).Name)
	}
	lines = append(lines, "op "+f.Name+attributes(all...))
	for _, d := range f.Decls {
		lines = append(lines, "  :"+p.sortNames(d.Args)+" -> "+p.sortName(d.Result)+attributes(when(d.Total, "total")))
	}
	return lines
}

// parts returns the left side, the right side and the condition of a statement. A side that it lacks is true.
func (p printer) parts(written checker.Statement) (parts []*checker.Term) {
	for _, e := range append([]*checker.Expr{written.Left, written.Right}, written.Cond...) {
		if e == nil {
			parts = append(parts, p.True)
		} else {
			parts = append(parts, p.Read(e))
		}
	}
	return parts
}

func (p printer) statement(keyword, arrow string, written checker.Statement) string {
	parts := p.parts(written)
	s := p.newSpelling(parts...)
	text := keyword + when(written.Label != "", " ["+written.Label+"]:") + " " +
		when(written.Left != nil, s.operand(parts[0])) + arrow + when(written.Right != nil, s.operand(parts[1])) +
		when(written.Sort != 0, " : "+p.sortName(written.Sort)) + when(len(parts) > 2, " if "+s.infix(` /\ `, parts[2:]...))
	return text + attributes(when(written.Owise, "owise"), when(written.Inexact, "and a further condition"))
}

// fairFor names the variables of a rule for whose every value it is fair.
func (p printer) fairFor(rule checker.Statement, vars []*checker.Expr) string {
	s, text := p.newSpelling(p.parts(rule)...), "  for each"
	for _, v := range vars {
		text += " " + s.term(p.Read(v))
	}
	return text
}
