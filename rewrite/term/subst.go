package term

import "slices"

// A Binding gives a variable a value.
type Binding struct{ Var, Value *Term }

// A Subst binds each of its variables once. Its values are not substituted again.
type Subst []Binding

// Lookup returns the value of v, or nil.
func (s Subst) Lookup(v *Term) *Term {
	for _, b := range s {
		if Equal(b.Var, v) {
			return b.Value
		}
	}
	return nil
}

// Bind returns s with one more binding, and leaves s as it is.
func (s Subst) Bind(v, value *Term) Subst { return append(slices.Clip(s), Binding{v, value}) }

// Apply returns t with its bound variables replaced. No equation is applied.
func (s Subst) Apply(t *Term) *Term {
	switch {
	case t.IsGround():
		return t
	case t.IsVar():
		if value := s.Lookup(t); value != nil {
			return value
		}
		return t
	}
	return t.MapOperands(s.Apply)
}

// Map returns t with f applied to each argument, or t itself if f changes none.
func (t *Term) Map(f func(*Term) *Term) *Term {
	var buffer [8]*Term
	if images, changed := appendImages(buffer[:0], t.Args(), f); changed {
		return App(t.symbol, images...)
	}
	return t
}

// MapOperands is Map on Operands.
func (t *Term) MapOperands(f func(*Term) *Term) *Term {
	var buffer [8]*Term
	if images, changed := appendImages(buffer[:0], t.Operands(), f); changed {
		return t.WithOperands(images...)
	}
	return t
}

func appendImages(images, terms []*Term, f func(*Term) *Term) (_ []*Term, changed bool) {
	for i, t := range terms {
		if image := f(t); changed {
			images = append(images, image)
		} else if image != t {
			images, changed = append(append(images, terms[:i]...), image), true
		}
	}
	return images, changed
}

// Any reports whether t or one of its subterms passes the test.
func (t *Term) Any(test func(*Term) bool) bool {
	if test(t) {
		return true
	}
	for _, arg := range t.Args() {
		if arg.Any(test) {
			return true
		}
	}
	return false
}

// Contains reports whether sub is t or one of its subterms.
func (t *Term) Contains(sub *Term) bool { return t.Any(func(u *Term) bool { return Equal(u, sub) }) }

// AppendVars adds to vars each variable of t that is not yet there, from left to right.
func (t *Term) AppendVars(vars []*Term) []*Term {
	switch {
	case t.IsGround():
	case t.IsVar():
		if Index(vars, t) < 0 {
			vars = append(vars, t)
		}
	default:
		for _, arg := range t.Operands() {
			vars = arg.AppendVars(vars)
		}
	}
	return vars
}

// Index returns the first place of t in terms, or -1.
func Index(terms []*Term, t *Term) int {
	for i, u := range terms {
		if Equal(u, t) {
			return i
		}
	}
	return -1
}
