package term

import (
	"slices"
	"unique"
)

// A term a million deep has millions of tasks waiting, which differ in little but their terms.
// So a writer moves the bottom of a tall stack to a shelf, where the rest of each task is interned.

type shelved struct {
	term *Term
	rest unique.Handle[task]
}

const shelfSize = 1 << 14

// hasTasks reports whether any task is left. It keeps the stack low, and refills it from the shelves.
func (w *writer) hasTasks() bool {
	if len(w.tasks) > 2*shelfSize && len(w.tasks) < 4*shelfSize { // a taller one is a wide term, which is written soon
		shelf := make([]shelved, shelfSize)
		for i, t := range w.tasks[:shelfSize] {
			shelf[i].term, t.term = t.term, nil
			shelf[i].rest = unique.Make(t)
		}
		w.shelves, w.tasks = append(w.shelves, shelf), slices.Delete(w.tasks, 0, shelfSize)
	}
	if last := len(w.shelves) - 1; len(w.tasks) == 0 && last >= 0 {
		for _, s := range w.shelves[last] {
			t := s.rest.Value()
			t.term = s.term
			w.tasks = append(w.tasks, t)
		}
		w.shelves = slices.Delete(w.shelves, last, last+1)
	}
	return len(w.tasks) > 0
}
