package scene

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

// names holds the names that are taken. A scene is shown without sorts, so no two variables may share a name.
type names map[string]bool

func namesOf(vars []*term.Term) names {
	taken := names{}
	for _, v := range vars {
		taken[v.Name()] = true
	}
	return taken
}

// fresh returns a variable whose name is a stem, with a prime or two, or else a number, that makes it new.
func (taken names) fresh(stem string, sort *term.Sort) *term.Term {
	name := stem
	for n := 1; taken[name]; n++ {
		if name += "'"; n > 2 {
			name = stem + strconv.Itoa(n)
		}
	}
	taken[name] = true
	return term.Var(name, sort)
}

// declare returns a new variable that is named as the user names those of its sort.
func (taken names) declare(sort *term.Sort, declared map[string]*term.Term) *term.Term {
	stems := slices.DeleteFunc(slices.Sorted(maps.Keys(declared)), func(name string) bool {
		return declared[name].Sort() != sort
	})
	if at := slices.IndexFunc(stems, func(name string) bool { return !taken[name] }); at >= 0 {
		return taken.fresh(stems[at], sort)
	}
	if len(stems) > 0 {
		return taken.fresh(stems[0], sort)
	}
	return taken.fresh(initial(sort), sort)
}

func initial(sort *term.Sort) string {
	for _, r := range sort.Name {
		if unicode.IsLetter(r) {
			return strings.ToUpper(string(r))
		}
	}
	return "X"
}

// Renamed gives the variables that a program made up the names that the user has for their sorts.
func (s *Scene) Renamed(declared map[string]*term.Term) *Scene {
	taken := names{}
	var renaming term.Subst
	for _, v := range s.allVars() {
		renaming = renaming.Bind(v, taken.declare(v.Sort(), declared))
	}
	return s.mapped(renaming.Apply)
}

// apart gives each variable a new one.
func apart(vars []*term.Term, fresh *unify.Names) (renaming term.Subst) {
	for _, v := range vars {
		renaming = renaming.Bind(v, fresh.Fresh(v.Sort()))
	}
	return renaming
}

// named names the variables of a scene after those that they come from. Origins gives the value of each of those,
// and the earlier ones have the first choice.
func (s *Scene) named(origins term.Subst) *Scene {
	vars, taken := s.allVars(), names{}
	var renaming term.Subst
	name := func(isOrigin func(origin term.Binding, v *term.Term) bool) {
		for _, origin := range origins {
			for _, v := range vars {
				if renaming.Lookup(v) == nil && isOrigin(origin, v) {
					renaming = renaming.Bind(v, taken.fresh(origin.Var.Name(), v.Sort()))
				}
			}
		}
	}
	name(func(o term.Binding, v *term.Term) bool { return !o.Var.IsAdded() && term.Equal(o.Value, v) })
	name(func(o term.Binding, v *term.Term) bool {
		return !o.Var.IsAdded() && o.Var.Kind() == v.Kind() && o.Value.Contains(v)
	})
	name(func(o term.Binding, v *term.Term) bool { return o.Var.Kind() == v.Kind() && o.Value.Contains(v) })
	for _, v := range vars {
		if renaming.Lookup(v) == nil {
			renaming = renaming.Bind(v, taken.declare(v.Sort(), nil))
		}
	}
	return s.mapped(renaming.Apply)
}
