package term

import (
	"slices"
	"strings"
)

// This file holds what differs in the notation of CafeOBJ, and the questions that only its modules raise.

const (
	cafeEqualityPrec = 51
	cafeSortTestPrec = 125
)

// SortTestWord returns what stands between a term and the sort that it is tested for.
func (sig *Signature) SortTestWord() string {
	if sig.CafeOBJ {
		return ":is"
	}
	return "::"
}

// QualifierMark returns what stands between a bracketed term and its sort.
func (sig *Signature) QualifierMark() string {
	if sig.CafeOBJ {
		return ":"
	}
	return "."
}

// ImportOf returns the declaration that imports a module.
func (sig *Signature) ImportOf(module string) string {
	if sig.CafeOBJ {
		return "pr(" + module + ")"
	}
	return "protecting " + module + " ."
}

// SortCalled is Sort for a name as the user writes it. See FullSortName.
func (sig *Signature) SortCalled(name string) *Sort {
	if s := sig.Sort(name); s != nil || !sig.CafeOBJ {
		return s
	}
	return sig.Sort(FullSortName(name, sig.SortNames()))
}

// FullSortName returns the one of names that a name stands for in CafeOBJ, or else that name.
// Elt stands for Elt.X where only one parameter has such a sort, and Nat.NAT for Nat.
func FullSortName(name string, names []string) string {
	if slices.Contains(names, name) {
		return name
	}
	if plain, _, qualified := strings.Cut(name, "."); qualified && slices.Contains(names, plain) {
		return plain
	}
	isOther := func(full string) bool { return !strings.HasPrefix(full, name+".") }
	if fitting := slices.DeleteFunc(slices.Clone(names), isOther); len(fitting) == 1 {
		return fitting[0]
	}
	return name
}

// StateSort returns the sort of the states of a Loose module, or nil if it describes no system.
func (m *Module) StateSort() *Sort {
	if len(m.States) == 0 {
		return nil
	}
	return m.States[0]
}

// OpenSorts returns the sorts that may have any elements beside those with names.
func (m *Module) OpenSorts() (open []*Sort) {
	for _, kind := range m.Kinds {
		for _, s := range kind.Sorts {
			if s.Open {
				open = append(open, s)
			}
		}
	}
	return open
}

// IsTransition reports whether f is a transition or an initial state of a Loose module.
func (m *Module) IsTransition(f *Symbol) bool {
	return f.Builds && slices.ContainsFunc(m.States, func(s *Sort) bool { return s.Kind == f.Range })
}

func isCafeOBJ(t *Term) bool { return t.Kind().signature.CafeOBJ }

// showsComma reports whether the operator on top of t has a comma that could be taken to part two arguments.
func showsComma(t *Term) bool {
	return !t.IsVar() && strings.HasPrefix(t.Symbol().Name, "_") && strings.Contains(t.Symbol().Name, ",")
}

func (p Printer) cafeEquation(s *Statement) string {
	text := "eq "
	if len(s.Cond) > 0 {
		text = "ceq "
	}
	labels := strings.Fields(s.Label)
	if s.Nonexec {
		labels = append(labels, ":nonexec")
	}
	if len(labels) > 0 {
		text += "[" + strings.Join(labels, " ") + "]: "
	}
	text += p.Pair(s.Left, "=", s.Right)
	if len(s.Cond) > 0 {
		text += " if " + p.Conjunction(s.Cond)
	}
	if s.Owise {
		text += " {owise}"
	}
	return text + " ."
}
