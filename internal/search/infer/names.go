package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// name gives the variables of a lemma the names that the user gives to those in the same places.
func (v *vocabulary) name(claim *model.Claim, places map[*term.Term]place, declared map[string]*term.Term) {
	var vars []*term.Term
	if claim.Pattern != nil {
		vars = claim.Pattern.AppendVars(nil)
	}
	taken := map[string]bool{}
	if v.history != nil {
		taken[v.history.Name()] = true
	}
	var s term.Subst
	for _, x := range slices.Concat(vars, allVariables(claim.Given), allVariables(claim.Then)) {
		if s.Lookup(x) != nil || x == v.history {
			continue
		}
		names := v.namesFor(x.Sort(), v.usualNames(placeOf(places, x)), declared)
		isFree := func(name string) bool {
			return !taken[name] && (declared[name] == nil || declared[name].Sort() == x.Sort()) && v.module.Named(name) == nil
		}
		for i := 1; !slices.ContainsFunc(names, isFree); i++ {
			stem := strings.TrimRight(names[0], "'")
			names = append(names, stem+"'", stem+"''", fmt.Sprint(stem, i+2))
		}
		name := names[slices.IndexFunc(names, isFree)]
		taken[name], s = true, s.Bind(x, term.Var(name, x.Sort()))
	}
	if claim.Pattern != nil {
		claim.Pattern = s.Apply(claim.Pattern)
	}
	claim.Given, claim.Then = renamed(claim.Given, s), renamed(claim.Then, s)
}

// usualNames returns the variables that the user puts in a place, but for those that are more at home in another.
func (v *vocabulary) usualNames(at place) []*term.Term {
	share := func(x *term.Term) float64 {
		uses := v.uses[x.Name()]
		others := slices.DeleteFunc(slices.Clone(uses), func(use place) bool { return use == at })
		return 1 - float64(len(others))/float64(len(uses))
	}
	names := slices.SortedStableFunc(slices.Values(v.names[at]), func(a, b *term.Term) int { return cmp.Compare(share(b), share(a)) })
	if len(names) == 0 {
		return nil
	}
	best := share(names[0])
	return slices.DeleteFunc(names, func(x *term.Term) bool { return share(x) < best/2 })
}

func placeOf(places map[*term.Term]place, x *term.Term) place {
	for known, at := range places {
		if term.Equal(known, x) {
			return at
		}
	}
	return place{}
}

// namesFor returns the usual names of some variables of a sort, or else any name of the sort, or its first letter.
func (v *vocabulary) namesFor(sort *term.Sort, usual []*term.Term, declared map[string]*term.Term) (names []string) {
	for _, x := range usual {
		if x.Sort() == sort {
			names = append(names, x.Name())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if len(names) == 0 && declared[name].Sort() == sort {
			names = append(names, name)
		}
	}
	letters := strings.ToUpper(sort.Name) + "X"
	return append(names, string([]rune(letters[strings.IndexFunc(letters, unicode.IsLetter):])[0]))[:max(len(names), 1)]
}
