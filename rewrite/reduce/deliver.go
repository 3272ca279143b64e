package reduce

import (
	"slices"

	"reprove/rewrite/term"
)

// A mailroom makes the fair steps of configurations, as Maude's frewrite and erewrite do. In one step
// each object takes each of its messages that a rule of one object and one message accepts, and then
// one other rule applies. A message is for the object whose name is its first argument.
type mailroom struct {
	join      *term.Symbol
	byMessage map[*term.Symbol]*Stepper
	others    *Stepper
}

func isObject(t *term.Term) bool { return t.Len() > 0 && t.Symbol().Object }

func isMessage(t *term.Term) bool { return t.Len() > 0 && t.Symbol().Message && !t.Symbol().Object }

func address(t *term.Term) *term.Term { return t.Args()[0] }

// fairStep returns the result of a step at the top of a position, or nil.
func (s *Stepper) fairStep(p position) *term.Term {
	f := p.term.Symbol()
	isAddressed := func(t *term.Term) bool { return isObject(t) || isMessage(t) }
	if !f.Config || !f.Assoc || !f.Comm || p.lazy != plain || !slices.ContainsFunc(p.term.Args(), isAddressed) {
		return s.stepOnce(p, firstHere)
	}
	if s.mailrooms[f] == nil {
		if s.mailrooms == nil {
			s.mailrooms = map[*term.Symbol]*mailroom{}
		}
		s.mailrooms[f] = s.newMailroom(f)
	}
	return s.mailrooms[f].round(p.term)
}

func (s *Stepper) newMailroom(join *term.Symbol) *mailroom {
	m, whole := &mailroom{join: join, byMessage: map[*term.Symbol]*Stepper{}}, s.options
	whole.TopOnly = true
	var others []*term.Statement
	byMessage := map[*term.Symbol][]*term.Statement{}
	for _, rule := range s.rules {
		parts := rule.Left.Elements(join)
		i := slices.IndexFunc(parts, isMessage)
		if len(parts) == 2 && i >= 0 && isObject(parts[1-i]) && term.Equal(address(parts[0]), address(parts[1])) {
			byMessage[parts[i].Symbol()] = append(byMessage[parts[i].Symbol()], rule)
		} else {
			others = append(others, rule)
		}
	}
	for f, rules := range byMessage {
		m.byMessage[f] = s.r.NewStepper(rules, whole)
	}
	m.others = s.r.NewStepper(others, s.options)
	return m
}

// round returns the configuration after one step, or nil if it has none.
func (m *mailroom) round(configuration *term.Term) *term.Term {
	var addressed, rest []*term.Term
	for _, t := range configuration.Args() {
		if isObject(t) || isMessage(t) {
			addressed = append(addressed, t)
		} else {
			rest = append(rest, t)
		}
	}
	slices.SortStableFunc(addressed, func(s, t *term.Term) int { return term.Compare(address(s), address(t)) })
	delivered := false
	for len(addressed) > 0 {
		end := 1
		for end < len(addressed) && term.Equal(address(addressed[end]), address(addressed[0])) {
			end++
		}
		var took bool
		rest, took = m.serve(addressed[:end], rest)
		addressed, delivered = addressed[end:], delivered || took
	}
	if delivered {
		configuration = m.joined(rest...)
	}
	if configuration.Symbol() == m.join {
		if next := m.others.stepOnce(position{term: configuration, parent: -1}, firstHere); next != nil {
			return next
		}
	}
	if !delivered {
		return nil
	}
	return configuration
}

func (m *mailroom) joined(parts ...*term.Term) *term.Term {
	r := m.others.r
	return r.settle(r.operator(m.join), term.App(m.join, parts...))
}

// serve hands an object its messages, which all have one address, and appends what is left to rest.
func (m *mailroom) serve(mail, rest []*term.Term) (_ []*term.Term, delivered bool) {
	name := address(mail[0])
	isOwner := func(t *term.Term) bool { return isObject(t) && term.Equal(address(t), name) }
	owner, mail := takeFirst(mail, isOwner)
	for _, message := range mail {
		var next *term.Term
		if rules := m.byMessage[message.Symbol()]; rules != nil && owner != nil {
			if pair := m.joined(owner, message); pair.Symbol() == m.join {
				next = rules.stepOnce(position{term: pair, parent: -1}, firstHere)
			}
		}
		if next == nil {
			rest = append(rest, message)
			continue
		}
		var sent []*term.Term
		owner, sent = takeFirst(next.Elements(m.join), isOwner)
		rest, delivered = append(rest, sent...), true
	}
	if owner != nil {
		rest = append(rest, owner)
	}
	return rest, delivered
}

// takeFirst returns the first term that passes, or nil, and the others.
func takeFirst(terms []*term.Term, passes func(*term.Term) bool) (first *term.Term, others []*term.Term) {
	i := slices.IndexFunc(terms, passes)
	if i < 0 {
		return nil, terms
	}
	return terms[i], slices.Concat(terms[:i], terms[i+1:])
}
