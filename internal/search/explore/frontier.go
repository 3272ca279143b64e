package explore

import "math/rand/v2"

// A frontier holds the states that have not been expanded. No order of them is right for every system, so it
// takes turns among many queues. They go by how far a state has grown and how novel it is, and then by the
// rule that led to it and how near it is to the goal. So a rule that seldom fires gets as many turns as one that
// always can, and a counter or a supply of names, which is novel for ever, does not take the turns of small states.
type frontier struct {
	groups     [growths * levels]group
	depths     [][]int32 // all states again, by depth
	shallowest int       // the least depth that may have any
	random     rand.PCG  // with a fixed seed
}

// The levels of novelty are: a new fact; a new pair of facts; and then how many steps ago there was one.
const newFact, newPair, levels = 0, 1, 5

// growths is how many degrees of growth are told apart.
const growths = 6

// shares says how many turns each level gets.
var shares = [levels]int{16, 12, 3, 1, 1}

type group struct {
	queues [][]int32
	size   int
	next   int // the queue whose turn it is
	credit int
}

func (f *frontier) push(state int32, growth, novelty, queue int) {
	g := &f.groups[min(growth, growths-1)*levels+novelty]
	for queue >= len(g.queues) {
		g.queues = append(g.queues, nil)
	}
	g.queues[queue] = append(g.queues[queue], state)
	g.size++
}

func (f *frontier) pushAtDepth(state int32, depth int) {
	for depth >= len(f.depths) {
		f.depths = append(f.depths, nil)
	}
	f.depths[depth], f.shallowest = append(f.depths[depth], state), min(f.shallowest, depth)
}

// popShallowest returns the oldest state of the least depth. There must be one.
func (f *frontier) popShallowest() int32 {
	for len(f.depths[f.shallowest]) == 0 {
		f.shallowest++
	}
	state := f.depths[f.shallowest][0]
	f.depths[f.shallowest] = f.depths[f.shallowest][1:]
	return state
}

// pick chooses among the n states of a queue: the newest, which goes deep; one of the oldest, which carry little
// that the goal does not need; or any. A fixed order would spend the novel features on the same dead ends each time.
func (f *frontier) pick(n int) int {
	random := f.random.Uint64()
	place := int(random / 4 % uint64(n))
	switch random % 4 {
	case 0:
		return n - 1
	case 1:
		return place / 8
	}
	return place
}

// pop returns the next state to expand. There must be one.
func (f *frontier) pop() int32 {
	var g *group
	total := 0
	for i := range f.groups {
		if candidate := &f.groups[i]; candidate.size > 0 {
			candidate.credit, total = candidate.credit+shares[i%levels], total+shares[i%levels]
			if g == nil || candidate.credit > g.credit {
				g = candidate
			}
		}
	}
	for len(g.queues[g.next]) == 0 {
		g.next = (g.next + 1) % len(g.queues)
	}
	queue := g.queues[g.next]
	last := len(queue) - 1
	i := f.pick(len(queue))
	queue[i], queue[last] = queue[last], queue[i]
	state := queue[last]
	g.queues[g.next] = queue[:last]
	g.next, g.credit = (g.next+1)%len(g.queues), g.credit-total
	g.size--
	return state
}
