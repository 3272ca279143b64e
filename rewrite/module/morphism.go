package module

import (
	"cmp"
	"slices"
	"strconv"

	"reprove/rewrite/term"
)

// A morphism is a renaming, or the change that an instance makes to its module.
type morphism struct {
	sorts  map[string]string
	labels map[string]string
	ops    map[string]*opImage // by opKey
	order  *term.Signature     // the sorts that it starts from; needed only with ops
}

// An opImage is a new name and notation, or else what a view makes of an operator.
type opImage struct {
	name string
	notation

	target *viewTarget
	steps  []*morphism // from the names that the view was written with
}

func newMorphism() *morphism {
	return &morphism{sorts: map[string]string{}, labels: map[string]string{}, ops: map[string]*opImage{}}
}

// opKey is the same for all declarations of one operator, and all instances of a polymorphic one.
func opKey(ref opRef, order *term.Signature) string {
	if ref.poly {
		return ref.name + "\n" + strconv.Itoa(ref.arity())
	}
	key := []byte(ref.name)
	for _, t := range ref.types {
		key = append(key, 0)
		if order.Sort(t.sort) != nil {
			key = strconv.AppendInt(key, int64(order.Sort(t.sort).Kind.Index), 10)
		}
	}
	return string(key)
}

func (m *morphism) sort(name string) string { return cmp.Or(m.sorts[name], name) }

func (m *morphism) typ(t typ) typ { return typ{m.sort(t.sort), t.kind} }

// op returns ref with a new name, on the images of its sorts.
func (m *morphism) op(name string, ref opRef) opRef {
	types := make([]typ, len(ref.types))
	for i, t := range ref.types {
		types[i] = m.typ(t)
	}
	return opRef{name, types, ref.poly}
}

func (m *morphism) renameConstant(o op, name string) {
	m.ops[opKey(o.opRef, m.order)] = &opImage{name: name, notation: o.notation}
}

// image returns what m does to an operator's name, or nil.
func (m *morphism) image(ref opRef) *opImage {
	if len(m.ops) == 0 {
		return nil
	}
	return m.ops[opKey(ref, m.order)]
}

func followSort(name string, steps []*morphism) string {
	for _, m := range steps {
		name = m.sort(name)
	}
	return name
}

// followOp takes an operator through the steps. Where a view maps it to a term, followOp
// stops there, and returns the view's target with the steps that remain for it.
func followOp(ref opRef, steps []*morphism) (opRef, *viewTarget, []*morphism) {
	for len(steps) > 0 {
		m := steps[0]
		switch image := m.image(ref); {
		case image == nil:
			ref, steps = m.op(ref.name, ref), steps[1:]
		case image.target == nil:
			ref, steps = m.op(image.name, ref), steps[1:]
		case image.target.term == nil:
			ref, steps = image.target.op, slices.Concat(image.steps, steps[1:])
		default:
			return ref, image.target, slices.Concat(image.steps, steps[1:])
		}
	}
	return ref, nil, nil
}

func (m *morphism) declaration(o op) op {
	if image := m.image(o.opRef); image != nil && image.target == nil {
		o.notation = image.notation // as in Maude, the old one is lost
	}
	renamed, _, _ := followOp(o.opRef, []*morphism{m})
	o.opRef, o.class = m.op(renamed.name, o.opRef), m.sort(o.class)
	return o
}

// apply returns the copy of u under m. Images holds the units whose copies are settled, and gains the rest.
func (db *Database) apply(m *morphism, u *unit, images map[*unit]*unit) *unit {
	if image := images[u]; image != nil {
		return image
	}
	if u.parameter != nil {
		return u
	}
	image := db.newUnit(u.source)
	image.steps = append(slices.Clip(u.steps), m)
	for _, imported := range u.imports {
		image.imports = append(image.imports, db.apply(m, imported, images))
	}
	if m.renames(u) || !slices.Equal(image.imports, u.imports) {
		m.copyDeclarations(u, image)
		if u.steps == nil {
			db.share(u.contents(), func() *unit { return u }) // since a later copy may undo this one
		}
		images[u] = db.share(image.contents(), func() *unit { return image })
	} else {
		images[u] = u
	}
	return images[u]
}

func (m *morphism) renames(u *unit) bool {
	for _, s := range u.sorts {
		if m.sort(s.Text) != s.Text {
			return true
		}
	}
	return slices.ContainsFunc(u.labels, func(label string) bool { return m.labels[label] != "" }) ||
		slices.ContainsFunc(u.ops, func(o op) bool {
			image := m.image(o.opRef)
			return image != nil && image.target == nil
		})
}

func (m *morphism) copyDeclarations(from, to *unit) {
	for _, s := range from.sorts {
		s.Text = m.sort(s.Text)
		to.sorts = append(to.sorts, s)
	}
	for _, pair := range from.subsorts {
		to.subsorts = append(to.subsorts, [2]string{m.sort(pair[0]), m.sort(pair[1])})
	}
	for _, o := range from.ops {
		to.ops = append(to.ops, m.declaration(o))
	}
	for _, label := range from.labels {
		to.labels = append(to.labels, cmp.Or(m.labels[label], label))
	}
}
