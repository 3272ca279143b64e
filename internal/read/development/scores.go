package development

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/cafe"
	"reprove/rewrite/module/prelude"
	"reprove/rewrite/term"
)

// A system is a module, and the invariants that scores name in it.
type system struct {
	*term.Module
	inits   []string
	names   []string
	sources []string // the keywords of the statements that name them
}

// scoredSystems reads the scores. Invariants of one system go together, though several modules define them.
func (r *reading) scoredSystems() (systems []*system) {
	opened := map[string]*system{}
	for _, score := range r.scores {
		s, known := opened[score.Module]
		if !known {
			s = r.open(score.Module, score.Head.Pos)
			opened[score.Module] = s
			if s != nil {
				systems = append(systems, s)
			}
		}
		if s == nil {
			continue
		}
		for call := range cafe.Calls(score, s.inits) {
			if !slices.Contains(s.names, call.Name.Text) && s.named(call.Name.Text) != nil {
				s.add([]string{call.Name.Text}, []string{call.Source})
			}
		}
	}
	systems = slices.DeleteFunc(systems, func(s *system) bool { return s.names == nil })
	for _, s := range systems {
		i := slices.IndexFunc(systems, func(other *system) bool {
			return other != s && other.names != nil && r.db.Parts(other.Name)[s.Name] &&
				steps(other.Module) == steps(s.Module) && len(other.inits) == len(s.inits)
		})
		if i >= 0 {
			systems[i].add(s.names, s.sources)
			s.names = nil
		}
	}
	return slices.DeleteFunc(systems, func(s *system) bool { return s.names == nil })
}

// open returns the system that a score is about, or nil.
func (r *reading) open(name string, pos diag.Pos) *system {
	if !r.isDefined(name) {
		if _, _, isPredefined := prelude.CafeSource(name); !isPredefined && name != "" {
			r.faults = append(r.faults, diag.Warningf(pos, "this score is skipped, since there is no module %s", name).
				WithHint("if it is in another file, name that on the command line too"))
		}
		return nil
	}
	if m := r.systemIn(name); m != nil {
		return &system{Module: m, inits: initialStates(m)}
	}
	return nil
}

func (s *system) add(names, sources []string) {
	s.names, s.sources = union(s.names, names), union(s.sources, sources)
}

func union(list, more []string) []string {
	for _, one := range more {
		if !slices.Contains(list, one) {
			list = append(list, one)
		}
	}
	return list
}

// named returns the predicates of a name that are not observers.
func (s *system) named(name string) (found []*term.Symbol) {
	for _, f := range s.Named(name) {
		if isPredicate(s.Module, f) {
			found = append(found, f)
		}
	}
	return found
}

func (s *system) invariants() (all []*term.Symbol) {
	for _, name := range s.names {
		all = append(all, s.named(name)...)
	}
	slices.SortFunc(all, func(f, g *term.Symbol) int { return f.Index - g.Index })
	return all
}

func (s *system) origin() string {
	words := map[string]string{"red": "the scores' base cases", "generate": "the generate lines", ":goal": "the goals"}
	var parts []string
	for _, source := range s.sources {
		parts = append(parts, words[source])
	}
	return "the invariants that " + strings.Join(parts, " and ") + " name"
}
