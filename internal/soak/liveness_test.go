package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/explore"
	"reprove/internal/search/infer"
	"reprove/internal/search/rank"
	"reprove/rewrite/term"
)

// A protocol is a random system of processes with a flag, a counter and a queue. It has its meaning twice: as Maude
// text for the prover, and as Go functions for a plain search that shares no code with that.
type protocol struct {
	moves    []move
	fairness []fairLine
	wishes   []wish
}

// anything stands for a test or an update that is left out.
const anything = -1

// The numbers of values.
const (
	modes, flags, labels = 3, 2, 4
	maxCount             = 2
	maxQueue             = 2
	maxProcesses         = 3
)

// A move is a rule about a process I, and perhaps another.
type move struct {
	label        int
	mode, other  [2]int // before and after
	flag         [2]int
	count, queue int // which test and update
	swapsNames   bool
}

// What a move does with the counter, and with the queue.
const (
	countUp = iota + 1
	countDown
	countIsZero
	countReset
)

const (
	queueJoin = iota + 1
	queuePush
	queueLeave
)

type fairLine struct {
	label          int
	strong, forOne bool
}

// A wish is a liveness claim.
type wish struct {
	ends, forOne bool
	left, right  situation
}

type situation struct{ mode, flag, count int }

func newProtocol(seed uint64) protocol {
	random := rand.New(rand.NewPCG(seed, 19))
	often := func(percent int) bool { return random.IntN(100) < percent }
	maybe := func(percent, values int) int {
		if often(percent) {
			return random.IntN(values)
		}
		return anything
	}
	var p protocol
	for i := range modes + random.IntN(4) {
		m := move{label: random.IntN(labels), mode: [2]int{i % modes, random.IntN(modes)}, other: [2]int{anything}}
		if i < modes {
			m.label, m.mode[1] = i, (i+1)%modes
		}
		if often(15) {
			m.other = [2]int{random.IntN(modes), random.IntN(modes)}
		}
		m.flag, m.count, m.queue = [2]int{maybe(25, flags), maybe(35, flags)}, 1+maybe(30, 4), 1+maybe(15, 3)
		m.swapsNames = often(7)
		p.moves = append(p.moves, m)
	}
	for label := range labels {
		if slices.ContainsFunc(p.moves, func(m move) bool { return m.label == label }) && often(85) {
			p.fairness = append(p.fairness, fairLine{label, often(45), often(60)})
		}
	}
	for range 4 {
		w := wish{ends: often(10), forOne: often(50)}
		w.left = situation{random.IntN(modes), maybe(25, flags), maybe(15, maxCount+1)}
		w.right = situation{(w.left.mode + 1 + random.IntN(modes-1)) % modes, maybe(15, flags), maybe(10, maxCount+1)}
		if !w.forOne && often(30) {
			w.right = situation{anything, random.IntN(flags), maybe(30, maxCount+1)}
		}
		p.wishes = append(p.wishes, w)
	}
	return p
}

const protocolHead = `mod PROTOCOL is
  protecting NAT .
  sorts Mode Flag Proc Procs Line Sys .   subsort Proc < Procs .   subsort Nat < Line .
  ops m0 m1 m2 : -> Mode [ctor] .   ops f0 f1 : -> Flag [ctor] .
  op p : Nat Mode -> Proc [ctor] .
  op none : -> Procs [ctor] .   op __ : Procs Procs -> Procs [ctor assoc comm id: none] .
  op nil : -> Line [ctor] .   op _;_ : Line Line -> Line [ctor assoc id: nil] .
  op sys : Flag Nat Line Procs -> Sys [ctor] .
  vars I J N X : Nat .   var F : Flag .   var Q : Line .   var PS : Procs .
  op crowd : Nat -> Procs .   eq crowd(0) = none .   eq crowd(s N) = p(N, m0) crowd(N) .
  op length : Line -> Nat .   eq length(nil) = 0 .   eq length(I ; Q) = s length(Q) .
`

func spell(prefix string, value int, otherwise string) string {
	if value == anything {
		return otherwise
	}
	return fmt.Sprint(prefix, value)
}

func (p protocol) source() string {
	var text strings.Builder
	text.WriteString(protocolHead)
	for _, m := range p.moves {
		text.WriteString(m.source())
	}
	text.WriteString("endm\nproof LIVE of PROTOCOL is\n  init sys(f0, 0, nil, crowd(s N)) .\n")
	words := func(has bool, words string) string { return map[bool]string{true: words}[has] }
	for _, f := range p.fairness {
		fmt.Fprintf(&text, "  %sfair l%d%s .\n", words(f.strong, "strongly "), f.label, words(f.forOne, " for I"))
	}
	for i, w := range p.wishes {
		if w.ends {
			fmt.Fprintf(&text, "  terminates [c%d] .\n", i)
		} else {
			fmt.Fprintf(&text, "  leadsto [c%d]%s : %s ~> %s .\n", i, words(w.forOne, " for I"), w.left.source(), w.right.source())
		}
	}
	return text.String() + "endp\n"
}

func (s situation) source() string {
	procs := "PS"
	if s.mode != anything {
		procs = fmt.Sprintf("p(I, m%d) PS", s.mode)
	}
	return fmt.Sprintf("sys(%s, %s, Q, %s)", spell("f", s.flag, "F"), spell("", s.count, "X"), procs)
}

func (m move) source() string {
	count := [][3]string{{"X", "X", "true"}, {"X", "s X", fmt.Sprint("X < ", maxCount)}, {"s X", "X", "true"},
		{"0", "0", "true"}, {"X", "0", "true"}}[m.count]
	room := fmt.Sprint("length(Q) < ", maxQueue)
	queue := [][3]string{{"Q", "Q", "true"}, {"Q", "Q ; I", room}, {"Q", "I ; Q", room}, {"I ; Q", "Q", "true"}}[m.queue]
	flag, name := spell("f", m.flag[0], "F"), "I"
	if m.swapsNames {
		name = "if I == 0 then 1 else 0 fi"
	}
	procs := [2]string{fmt.Sprintf("p(I, m%d)", m.mode[0]), fmt.Sprintf("p(%s, m%d)", name, m.mode[1])}
	for i := 0; i < 2 && m.other[0] != anything; i++ {
		procs[i] += fmt.Sprintf(" p(J, m%d)", m.other[i])
	}
	return fmt.Sprintf("  crl [l%d] : sys(%s, %s, %s, %s PS) => sys(%s, %s, %s, %s PS) if %s /\\ %s .\n", m.label,
		flag, count[0], queue[0], procs[0], spell("f", m.flag[1], flag), count[1], queue[1], procs[1], count[2], queue[2])
}

// A plainState has a digit for each name in its queue.
type plainState struct {
	flag, count int
	queue       string
	procs       [maxProcesses][2]int // names and modes
	size        int
}

// A plainStep has the label of its rule, and the value of I.
type plainStep struct {
	label, name int
	to          plainState
}

func (p protocol) stepsOf(s plainState) (steps []plainStep) {
	for _, m := range p.moves {
		for i := range s.size {
			for j := range s.size {
				if to, ok := m.take(s, i, j); ok && (i == j) == (m.other[0] == anything) {
					slices.SortFunc(to.procs[:s.size], func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
					steps = append(steps, plainStep{m.label, s.procs[i][0], to})
				}
			}
		}
	}
	return steps
}

func fits(wanted, value int) bool { return wanted == anything || wanted == value }

func (m move) take(s plainState, i, j int) (_ plainState, ok bool) {
	name := fmt.Sprint(s.procs[i][0])
	ok = s.procs[i][1] == m.mode[0] && fits(m.other[0], s.procs[j][1]) && fits(m.flag[0], s.flag)
	if s.procs[i][1] = m.mode[1]; m.other[0] != anything {
		s.procs[j][1] = m.other[1]
	}
	if m.swapsNames {
		s.procs[i][0] = max(0, 1-s.procs[i][0])
	}
	if m.flag[1] != anything {
		s.flag = m.flag[1]
	}
	switch m.count {
	case countUp:
		ok, s.count = ok && s.count < maxCount, s.count+1
	case countDown:
		ok, s.count = ok && s.count > 0, s.count-1
	case countIsZero:
		ok = ok && s.count == 0
	case countReset:
		s.count = 0
	}
	switch m.queue {
	case queueJoin:
		ok, s.queue = ok && len(s.queue) < maxQueue, s.queue+name
	case queuePush:
		ok, s.queue = ok && len(s.queue) < maxQueue, name+s.queue
	case queueLeave:
		ok, s.queue = ok && strings.HasPrefix(s.queue, name), strings.TrimPrefix(s.queue, name)
	}
	return s, ok
}

func (s situation) holds(state plainState, name int) bool {
	has := slices.ContainsFunc(state.procs[:state.size], func(p [2]int) bool { return fits(name, p[0]) && p[1] == s.mode })
	return (has || s.mode == anything) && fits(s.flag, state.flag) && fits(s.count, state.count)
}

// A plainGraph has the steps of some states.
type plainGraph map[plainState][]plainStep

// closure returns the states that some lead to, by way of those that pass a test.
func (p protocol) closure(from []plainState, passes func(plainState) bool) plainGraph {
	g := plainGraph{}
	for ; len(from) > 0; from = from[1:] {
		if _, seen := g[from[0]]; !seen && passes(from[0]) {
			g[from[0]] = p.stepsOf(from[0])
			for _, step := range g[from[0]] {
				from = append(from, step.to)
			}
		}
	}
	return g
}

// breaks reports whether a fair run of up to maxProcesses breaks a wish.
func (p protocol) breaks(w wish) bool {
	var starts []plainState
	for s := (plainState{size: 1}); s.size <= maxProcesses; s.size++ {
		s.procs[s.size-1][0] = s.size - 1
		starts = append(starts, s)
	}
	reachable := p.closure(starts, func(plainState) bool { return true })
	if w.ends {
		return p.hasFairCycle(reachable)
	}
	names := []int{anything}
	if w.forOne {
		names = []int{0, 1, 2}
	}
	return slices.ContainsFunc(names, func(name int) bool {
		var waiting []plainState
		for s := range reachable {
			if w.left.holds(s, name) {
				waiting = append(waiting, s)
			}
		}
		g := p.closure(waiting, func(s plainState) bool { return !w.right.holds(s, name) })
		for _, steps := range g {
			if steps == nil {
				return true
			}
		}
		return p.hasFairCycle(g)
	})
}

// hasFairCycle is the fixed point of Emerson and Lei. It takes away the states that no fair cycle can pass: those
// that cannot come to where a fairness which concerns them is met.
func (p protocol) hasFairCycle(g plainGraph) bool {
	for size := -1; size != len(g); {
		size = len(g)
		g.keepIfLeadingTo(func(plainState) bool { return true }, func(plainState, plainStep) bool { return true })
		for _, f := range p.fairness {
			for name := range maxProcesses {
				takes := func(step plainStep) bool { return step.label == f.label && (!f.forOne || step.name == name) }
				can := func(s plainState) bool { return slices.ContainsFunc(g[s], takes) }
				g.keepIfLeadingTo(can, func(s plainState, step plainStep) bool { return takes(step) || !f.strong && !can(s) })
			}
		}
	}
	return len(g) > 0
}

// keepIfLeadingTo takes away those of the concerned states that cannot come to some kind of step within the graph.
func (g plainGraph) keepIfLeadingTo(isConcerned func(plainState) bool, isWanted func(plainState, plainStep) bool) {
	leads := map[plainState]bool{}
	for size := -1; size != len(leads); {
		size = len(leads)
		for s, steps := range g {
			for _, step := range steps {
				if _, isInside := g[step.to]; isInside && (leads[step.to] || isWanted(s, step)) {
					leads[s] = true
				}
			}
		}
	}
	for s := range g {
		if !leads[s] && isConcerned(s) {
			delete(g, s)
		}
	}
}

// TestRandomLiveness gives random liveness claims to the search for rankings, with no search for lassos before it.
// Since that search tries nothing which its sample goes against, it is also shown the runs of a slightly different
// system. Then only the checker stands between it and a false proof.
func TestRandomLiveness(t *testing.T) {
	counts := eachSpecification(t, *specs/8, func(r *trial, _ specification, seed uint64) {
		p := newProtocol(seed)
		spec := specification{source: p.source()}
		r.label = fmt.Sprintf("seed %d:\n%s", seed, spec.source)
		blocks, faults := script.Load("random.proof", spec.read)
		if faults.Err() != nil {
			t.Errorf("%v\n%s", faults.Err(), r.label)
			return
		}
		r.Block = blocks[0]
		r.run(1, 10*patience, func() {
			for i, w := range p.wishes {
				r.judgeLiveness(r.Claims[i], p.breaks(w), int(seed)+i)
			}
			r.replays()
		})
	})
	if proved, wrong := counts["ranking: proved"], counts["ranking: false"]; *specs >= 100 && min(proved, wrong)*20 < proved+wrong {
		t.Errorf("it met %d true claims and %d false ones, which tests little", proved, wrong)
	}
}

func (r *trial) judgeLiveness(claim *model.Claim, isFalse bool, seed int) {
	lasso, _ := r.search.explorer.FindLasso(r.ctx, claim, explore.Quick)
	if lasso != nil && !isFalse && lasso.Trace[0].State.Arg(3).Len() <= maxProcesses {
		r.Errorf("%s is refuted, but is true\n%s", claim.Name, r.label)
	}
	task := rank.Task{Task: infer.Task{Prover: r.prover, Explorer: r.search.explorer, Block: r.Block, Claim: claim}, Earlier: r.proofs}
	if isFalse = isFalse || lasso != nil; isFalse && seed%4 != 0 {
		task.Explorer = explore.New(withRuleAltered(r.System, seed), r.Claims)
	}
	ctx, cancel := context.WithTimeout(r.ctx, patience/4)
	defer cancel()
	found, stop := rank.Prove(ctx, task)
	switch {
	case stop != nil && ctx.Err() == nil:
		r.Errorf("%s: %v\n%s", claim.Name, stop, r.label)
	case found.Theorem != nil && isFalse:
		r.Errorf("%s is proved, but is false\n%s", claim.Name, r.label)
	case found.Theorem != nil && !r.isConditional(found.Theorem):
		r.proofs = append(r.proofs, found.Theorem)
		r.add("ranking", "proved")
	case isFalse:
		if r.add("ranking", "false"); found.Account != nil {
			r.add("ranking", "false, with an argument that was turned down")
		}
	default:
		r.add("ranking", "neither")
	}
}

// withRuleAltered returns a system in which one rule never fires, or does what the next one does.
func withRuleAltered(system *model.System, seed int) *model.System {
	altered := *system
	altered.Rules = slices.Clone(system.Rules)
	at := seed / 4 % len(system.Rules)
	rule := *system.Rules[at]
	if seed%4 == 1 {
		other := system.Rules[(at+1)%len(system.Rules)]
		rule.Left, rule.Cond, rule.Right = other.Left, other.Cond, other.Right
	} else {
		rule.Cond = term.Condition{{Form: term.Equals, Left: system.Module.Bool(false), Right: system.Module.Bool(true)}}
	}
	altered.Rules[at] = &rule
	return &altered
}
