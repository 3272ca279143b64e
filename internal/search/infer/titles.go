package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"reprove/internal/read/model"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// entitle gives each lemma a name that no claim has, after what it says.
func (r *Session) entitle(lemmas []*prove.Theorem) {
	taken := map[string]bool{}
	for _, known := range r.Lemmas {
		taken[known.Claim.Name] = true
	}
	for _, claim := range r.Block.AllClaims() {
		taken[claim.Name] = true
	}
	for _, lemma := range lemmas {
		title := r.title(lemma.Claim)
		name := title
		for i := 2; taken[name]; i++ {
			name = fmt.Sprint(title, "-", i)
		}
		lemma.Claim.Name, taken[name] = name, true
	}
}

// title sums a lemma up as unique-x, one-a, no-a, a-excludes-b or a-implies-b.
func (v *vocabulary) title(lemma *model.Claim) string {
	var topics []string
	if lemma.Pattern != nil {
		topics = v.topics(lemma.Pattern, place{})
	}
	for _, fragment := range lemma.Given {
		topics = append(topics, v.phrase(fragment))
	}
	topics = slices.DeleteFunc(topics, func(topic string) bool { return topic == "" })
	twice := len(topics) == 2 && topics[0] == topics[1]
	topics = slices.Compact(topics)
	switch {
	case !lemma.Never && len(topics) == 0 && lemma.Then[0].Form == term.Equals && lemma.Then[0].Left.IsVar() && lemma.Then[0].Right.IsGround():
		return hyphenate("is", v.noun(lemma.Then[0].Left), v.noun(lemma.Then[0].Right))
	case !lemma.Never:
		return cmp.Or(hyphenate("implies", hyphenate("with", topics[:min(len(topics), 2)]...), v.phrase(lemma.Then[0])), "lemma")
	case twice:
		return "one-" + topics[0]
	case len(topics) == 1:
		return "no-" + topics[0]
	case len(topics) > 1:
		return hyphenate("excludes", topics[:2]...)
	case lemma.Pattern != nil:
		for _, x := range lemma.Pattern.AppendVars(nil) {
			if occurrences(lemma.Pattern, x) > 1 {
				return "unique-" + word(x.Name())
			}
		}
	}
	return "lemma"
}

// topics names the innermost constructors and constants that a term singles out.
func (v *vocabulary) topics(t *term.Term, at place) (topics []string) {
	for i, arg := range t.Args() {
		if t.Symbol().Assoc {
			i = -1
		}
		topics = append(topics, v.topics(arg, place{t.Symbol(), i})...)
	}
	own, slot := "", ""
	if usual := v.names[at]; len(usual) > 0 {
		slot = word(usual[0].Name())
	}
	if at.op != nil && at.op.Arity() == 1 {
		slot = cmp.Or(word(at.op.Name), slot)
	}
	switch f := t.Symbol(); {
	case f == nil || topics != nil:
	case t.Is(term.True):
		own = slot
	case t.Is(term.False):
		own = hyphenate("", "not", slot)
	case t.IsLiteral():
		own = hyphenate("", slot, word(t.String()))
	case f.Special == "" && t.Sort().Name != "Cid" && (at.index < 0 || !v.module.IsConstructor(f) || len(v.module.Constructors(t.Sort())) > 1):
		own = word(f.Name)
	}
	if own != "" {
		return []string{own}
	}
	return topics
}

var relationWords = map[term.Special]string{
	term.Equality: "is", term.Unequal: "not",
	"number _<_": "below", "number _<=_": "at-most", "number _>_": "above", "number _>=_": "at-least",
}

// phrase names a fragment of a condition. A variable that is compared with a constant goes without saying.
func (v *vocabulary) phrase(fragment term.Fragment) string {
	left, relation, right := fragment.Left, "is", fragment.Right
	switch {
	case len(fragment.Parts) > 0 && len(fragment.Parts[len(fragment.Parts)-1]) > 0:
		return v.phrase(fragment.Parts[len(fragment.Parts)-1][0])
	case left == nil:
		return word(fragment.Name)
	case fragment.Form != term.Equals:
		return v.noun(left)
	case !right.Is(term.True):
	case left.Is(term.Not):
		return hyphenate("", "not", v.phrase(term.Fragment{Left: left.Args()[0], Right: right}))
	case !left.IsVar() && relationWords[left.Symbol().Special] != "":
		left, relation, right = left.Args()[0], relationWords[left.Symbol().Special], left.Args()[1]
	case len(left.Args()) == 2 && left.Symbol().Name == "_in_":
		return hyphenate("", "in", v.noun(left.Args()[1]))
	default:
		return v.noun(left)
	}
	isSum := func(t *term.Term) bool { return t.Is("number _+_") || t.Is("number _*_") }
	switch {
	case right.IsGround() && !right.IsLiteral():
		return strings.TrimPrefix(hyphenate("", relation, v.noun(right)), "is-")
	case relation == "is" && (isSum(left) || isSum(right)):
		if left.IsLiteral() {
			left = right
		}
		return hyphenate("", v.noun(left), "balance")
	case relation == "is" && left.Is(term.Count) && right.IsLiteral() && right.String() == "0":
		return hyphenate("", "no", v.noun(left))
	}
	return hyphenate(relation, v.noun(left), v.noun(right))
}

// noun names a term by its first topic, or else by its first variable.
func (v *vocabulary) noun(t *term.Term) string {
	if t.IsLiteral() {
		return word(t.String())
	}
	if topics := slices.DeleteFunc(v.topics(t, place{}), isNumeral); len(topics) > 0 {
		return topics[0]
	}
	for _, x := range t.AppendVars(nil) {
		return word(x.Name())
	}
	return ""
}

func isNumeral(topic string) bool { return strings.Trim(topic, "-0123456789") == "" }

// word returns a name in lower case without its decoration, or "" if it is no plain word.
func word(name string) string {
	name = strings.Trim(strings.ToLower(name), "_:'? ")
	if strings.ContainsFunc(name, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return ""
	}
	return name
}

// hyphenate joins the parts that are not empty, with a word between them if one is given.
func hyphenate(between string, parts ...string) string {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
	if between == "" {
		return strings.Join(parts, "-")
	}
	return strings.Join(parts, "-"+between+"-")
}

func occurrences(t, x *term.Term) (count int) {
	if term.Equal(t, x) {
		return 1
	}
	for _, arg := range t.Args() {
		count += occurrences(arg, x)
	}
	return count
}
