package main

import (
	"path/filepath"
	"slices"
	"strings"
)

// besideMaude runs each file in both engines. It returns Maude's wall time over ours, and our memory over Maude's.
func (b *bench) besideMaude(paths ...string) (speeds, memories []float64) {
	var rows [][]string
	for _, path := range paths {
		ours, theirs := b.reprove("", "run", path), maude(path)
		b.measure(ours, theirs)
		speed, memory := theirs.wall/ours.wall, ours.memory/theirs.memory
		speeds, memories = append(speeds, speed), append(memories, memory)
		rows = append(rows, slices.Concat([]string{strings.TrimSuffix(filepath.Base(path), ".maude")}, ours.cells(),
			[]string{seconds(theirs.wall), megabytes(theirs.memory), times(speed), times(memory)}))
	}
	printTable("Workload | Wall | CPU | Memory | Maude's wall | Maude's memory | Speed / Maude's | Memory / Maude's", rows)
	return speeds, memories
}

func (b *bench) startUp() {
	speeds, _ := b.besideMaude(cloudModel)
	b.atLeast("Speed on a small file / Maude's", 3, speeds[0], times)
}

func (b *bench) search() {
	speeds, memories := b.besideMaude(glob("testdata/bench/search-*.maude")...)
	b.atLeast("Search speed / Maude's, geometric mean", 3, geometricMean(speeds), times)
	b.atLeast("Search speed / Maude's, worst", 1, slices.Min(speeds), times)
	b.atMost("Search memory / Maude's, worst", 1.0/3, slices.Max(memories), times)
}

func (b *bench) modelCheck() {
	speeds, _ := b.besideMaude(glob("testdata/bench/ltl-*.maude")...)
	b.atLeast("Model checking speed / Maude's, geometric mean", 3, geometricMean(speeds), times)
	b.atLeast("Model checking speed / Maude's, worst", 1, slices.Min(speeds), times)
}

func (b *bench) reduce() {
	speeds, _ := b.besideMaude(glob("testdata/bench/reduce-*.maude")...)
	b.atLeast("Reduction speed / Maude's, geometric mean", 1, geometricMean(speeds), times)
	b.atLeast("Reduction speed / Maude's, worst", 0.4, slices.Min(speeds), times)
}
