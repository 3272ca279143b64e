package infer

import (
	"cmp"
	"slices"
	"strconv"
)

// A pick is some rows of a counterexample, each after its parent.
type pick struct {
	rows []rowID
	cost int
}

type rowID struct {
	table *table
	index int32
}

// maxPicks bounds the choices of rows that are tried for one counterexample.
const maxPicks = 2500

// picks returns the choices of rows below some cost, the cheapest first.
func (s *schema) picks(snap *snapshot, bound int) []pick {
	var all []rowID
	for _, t := range s.tables[1:] {
		if snap.isUniversal && t.kind == domain && s.history == nil {
			continue // what is said of all values may well ask for an element with each
		}
		for i := range snap.rows[t.id] {
			all = append(all, rowID{t, int32(i)})
		}
	}
	// Rows of one list come in their order, and otherwise the order is that of the tables.
	order := func(r rowID) []int {
		if r.table.kind == places {
			return []int{r.table.depth(), r.table.holder.table.id<<16 + r.table.holder.index, int(snap.rows[r.table.id][r.index].place)}
		}
		return []int{r.table.depth(), -1, r.table.id}
	}
	slices.SortStableFunc(all, func(a, b rowID) int { return slices.Compare(order(a), order(b)) })
	picks, ends := []pick{{rows: []rowID{{s.root, 0}}}}, []int{0}
	for i := 0; i < len(picks) && len(picks) < maxPicks; i++ {
		p := picks[i]
		for j := ends[i]; j < len(all) && len(p.rows) < maxSlots; j++ {
			r := all[j]
			parent := rowID{r.table.parent, snap.rows[r.table.id][r.index].parent}
			if cost := p.cost + s.costOfRow(r.table); cost < bound && slices.Contains(p.rows, parent) {
				picks, ends = append(picks, pick{append(slices.Clip(p.rows), r), cost}), append(ends, j+1)
			}
		}
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Compare(a.cost, b.cost) })
	return picks
}

// A guesser finds lemmas that exclude counterexamples to induction, and that a sample of reachable states meets.
type guesser struct {
	*schema
	signatures map[string]*signature
	states     []*snapshot
}

func (g *guesser) frameOf(snap *snapshot, p pick) (*signature, *frame) {
	f, slots := &frame{snapshot: snap}, make([]slot, len(p.rows))
	var key []byte
	for i, r := range p.rows {
		f.at[i] = r.index
		slots[i] = slot{r.table, max(slices.Index(p.rows, rowID{r.table.parent, snap.rows[r.table.id][r.index].parent}), 0)}
		key = append(strconv.AppendInt(key, int64(r.table.id*maxSlots+slots[i].parent), 36), ' ')
	}
	sig := g.signatures[string(key)]
	if sig == nil {
		sig = g.newSignature(slots)
		g.signatures[string(key)] = sig
	}
	return sig, f
}

// firstStates is how many states a cube is tried on before it is known to be the cheapest.
const firstStates = 400

// A method finds the cheapest cube of one kind below some cost, for one frame.
type method func(sig *signature, f *frame, states []*snapshot, bound int, refused func(*cube) bool) *cube

// blocker returns the cheapest cube below some cost that a counterexample meets, and no sampled state. It may be nil.
// The limit rises by steps, since a search takes much longer than one with a limit that is a little lower.
func (g *guesser) blocker(snap *snapshot, bound int, refused func(*cube) bool) *cube {
	for limit := min(45, bound); ; limit = min(limit*3/2, bound) {
		picks := g.picks(snap, limit)
		best := g.cheapest((*signature).separate, snap, picks, limit, refused)
		if best != nil {
			limit = best.cost
		}
		if best = cmp.Or(g.cheapest((*signature).relate, snap, picks, limit, refused), best); best != nil || limit == bound {
			return best
		}
	}
}

func (g *guesser) cheapest(search method, snap *snapshot, picks []pick, bound int, refused func(*cube) bool) *cube {
	found := make([]*cube, len(picks))
	isSure := make([]bool, len(picks)) // all states count for it
	limits := make([]int, len(picks))  // it has no cube below this cost
	for {
		best, at := bound, -1
		for i, p := range picks {
			if p.cost >= best || g.values.ctx.Err() != nil {
				break
			}
			if found[i] == nil && limits[i] < best {
				states := g.states
				if !isSure[i] {
					states = states[:min(len(states), firstStates)]
				}
				sig, f := g.frameOf(snap, p)
				found[i], limits[i] = search(sig, f, states, best, refused), best
			}
			if found[i] != nil && found[i].cost < best {
				best, at = found[i].cost, i
			}
		}
		if at < 0 || g.values.ctx.Err() != nil {
			return nil
		}
		if isSure[at] {
			return found[at]
		}
		found[at], limits[at], isSure[at] = nil, 0, true
	}
}
