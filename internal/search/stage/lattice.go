package stage

import (
	"context"
	"math/big"
	"slices"

	"reprove/internal/check/petri"
)

// A vector lists its entries that are not 0.
type vector []entry

type entry struct {
	at    int
	value int64
}

// effect returns what t does to each place.
func effect(t petri.Transition) vector {
	var v vector
	for p, n := range t.Post.Minus(t.Pre).Multiplicities() {
		v = append(v, entry{p, int64(n)})
	}
	for p, n := range t.Pre.Minus(t.Post).Multiplicities() {
		v = append(v, entry{p, -int64(n)})
	}
	return v
}

func effects(transitions []petri.Transition) []vector {
	vectors := make([]vector, len(transitions))
	for i, t := range transitions {
		vectors[i] = effect(t)
	}
	return vectors
}

func unit(dimension, at int, value int64) petri.Weights {
	w := make(petri.Weights, dimension)
	w[at] = value
	return w
}

// A lattice is all integer combinations of some weights, modulo a number unless that is 0.
//
// It computes in machine words. An overflow spoils the weights, which the checker would then find useless.
type lattice struct {
	basis   []petri.Weights
	modulus int64
}

// orthogonal returns the weights whose product with each vector is 0. For the effects of
// transitions, these are the place invariants. If ctx ends, it returns none.
func orthogonal(ctx context.Context, dimension int, vectors []vector, modulus int64) *lattice {
	l := &lattice{modulus: modulus}
	for i := range dimension {
		l.basis = append(l.basis, unit(dimension, i, 1))
	}
	for _, v := range vectors {
		if ctx.Err() != nil {
			return &lattice{modulus: modulus}
		}
		pivot, product := l.isolate(v)
		if pivot < 0 {
			continue
		}
		// Only this multiple of the pivot stays, and over the integers it is 0.
		l.scale(l.basis[pivot], modulus/gcd(product, modulus))
		if !slices.ContainsFunc(l.basis[pivot], func(x int64) bool { return x != 0 }) {
			l.basis = slices.Delete(l.basis, pivot, pivot+1)
		}
	}
	return l
}

// isolate runs Euclid's algorithm on the basis until at most one member has a product with v.
// It returns that member, or -1, and its product.
func (l *lattice) isolate(v vector) (pivot int, product int64) {
	products := make([]int64, len(l.basis))
	for i, w := range l.basis {
		for _, e := range v {
			products[i] = l.reduce(products[i] + e.value*w[e.at])
		}
	}
	for {
		pivot = -1
		for i, x := range products {
			if x != 0 && (pivot < 0 || magnitude(x) < magnitude(products[pivot])) {
				pivot = i
			}
		}
		if pivot < 0 {
			return -1, 0
		}
		alone := true
		for i, w := range l.basis {
			if i == pivot || products[i] == 0 {
				continue
			}
			times := products[i] / products[pivot]
			for p, x := range l.basis[pivot] {
				w[p] = l.reduce(w[p] - times*x)
			}
			products[i] %= products[pivot]
			alone = alone && products[i] == 0
		}
		if alone {
			return pivot, products[pivot]
		}
	}
}

// withOne returns a member that is 1 at a coordinate, or nil. The lattice must have a modulus.
func (l *lattice) withOne(at int) petri.Weights {
	pivot, value := l.isolate(vector{{at, 1}})
	inverse := new(big.Int).ModInverse(big.NewInt(value), big.NewInt(l.modulus))
	if pivot < 0 || inverse == nil {
		return nil
	}
	l.scale(l.basis[pivot], inverse.Int64())
	return l.basis[pivot]
}

func (l *lattice) scale(w petri.Weights, factor int64) {
	for p := range w {
		w[p] = l.reduce(w[p] * factor)
	}
}

func (l *lattice) reduce(x int64) int64 {
	if l.modulus == 0 {
		return x
	}
	return (x%l.modulus + l.modulus) % l.modulus
}

func magnitude(x int64) uint64 { return uint64(max(x, -x)) }

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
