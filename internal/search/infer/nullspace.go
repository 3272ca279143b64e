package infer

import (
	"cmp"
	"slices"
)

// maxCircuits bounds the vectors among which a short basis is chosen.
const maxCircuits = 300

// nullspace returns a basis of the vectors of some length that are orthogonal to all points.
func nullspace(length int, points [][]int64) (basis [][]int64) {
	for i := range length {
		basis = append(basis, make([]int64, length))
		basis[i][i] = 1
	}
	for _, point := range points {
		basis = orthogonal(basis, point)
	}
	return basis
}

// orthogonal returns a basis of the vectors in the span of another that are orthogonal to a point.
// The earliest vector is used up, so that later features come to be expressed by earlier ones.
func orthogonal(basis [][]int64, point []int64) [][]int64 {
	at := slices.IndexFunc(basis, func(v []int64) bool { return dot(v, point) != 0 })
	if at < 0 {
		return basis
	}
	pivot, weight := basis[at], dot(basis[at], point)
	return slices.DeleteFunc(slices.Delete(basis, at, at+1), func(v []int64) bool { return !cancel(v, dot(v, point), pivot, weight) })
}

// cancel makes v a multiple of weight*v - own*pivot, in lowest terms. It reports whether that is small and not zero.
func cancel(v []int64, own int64, pivot []int64, weight int64) bool {
	if weight < 0 {
		own, weight = -own, -weight
	}
	var divisor int64
	for i := range v {
		v[i] = weight*v[i] - own*pivot[i]
		divisor = gcd(divisor, v[i])
	}
	for i := range v {
		v[i] /= max(divisor, 1)
	}
	return divisor > 0 && slices.Max(v) <= 1<<15 && slices.Min(v) >= -1<<15
}

// shortest returns a basis of the same space whose vectors have few entries after the first.
// The short equations are those that a person would state, and that one step is likeliest to keep.
func shortest(basis [][]int64) (short [][]int64) {
	if len(basis) < 2 {
		return basis
	}
	all := slices.Clone(basis)
	for i := 1; i < len(all); i++ {
		for j := 0; j < i && len(all) < maxCircuits; j++ {
			for k := 1; k < len(all[i]); k++ {
				if all[i][k] == 0 || all[j][k] == 0 {
					continue
				}
				v := slices.Clone(all[i])
				if cancel(v, v[k], all[j], all[j][k]) && width(v) <= max(width(all[i]), width(all[j])) &&
					!slices.ContainsFunc(all, func(old []int64) bool { return liesWithin(old, v) }) {
					all = append(all, v)
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b []int64) int { return cmp.Compare(width(a), width(b)) })
	outside := nullspace(len(basis[0]), nil)
	for _, v := range all {
		before := len(outside)
		if outside = orthogonal(outside, v); len(outside) < before {
			short = append(short, v)
		}
	}
	return short
}

// width counts the entries after the first that are not 0.
func width(v []int64) (entries int) {
	for _, x := range v[1:] {
		if x != 0 {
			entries++
		}
	}
	return entries
}

// liesWithin reports whether a is 0 wherever b is, but for the first entry.
func liesWithin(a, b []int64) bool {
	for i := 1; i < len(a); i++ {
		if a[i] != 0 && b[i] == 0 {
			return false
		}
	}
	return true
}

func dot(a, b []int64) (product int64) {
	for i := range a {
		product += a[i] * b[i]
	}
	return product
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
