package profile

// Grid is a profile with one word for each unit of time.
type Grid struct {
	full, guards uint64
	cells        []uint64
	// used is the time from which every cell is full.
	used Time
	work int
}

// Need returns the load's one word, for use with [Grid.Place].
func (l *Load) Need() uint64 {
	if len(l.parts) == 0 {
		return 0
	}
	return l.parts[0].need
}

// Reserve makes room for loads that end by horizon.
func (g *Grid) Reserve(horizon Time) {
	for Time(len(g.cells)) <= horizon {
		g.cells = append(g.cells, g.full)
	}
}

// Cells exposes the grid to an inner loop, which must report through
// [Grid.Touched] how far it wrote.
func (g *Grid) Cells() (cells []uint64, guards uint64) { return g.cells, g.guards }

// Touched records that cells before end may have been changed.
func (g *Grid) Touched(end Time) { g.used = max(g.used, end) }

// Clear implements [Profile].
func (g *Grid) Clear() {
	cells, full := g.cells[:g.used], g.full
	for t := range cells {
		cells[t] = full
	}
	g.work += len(cells) / 2
	g.used = 0
}

// Fit implements [Profile].
func (g *Grid) Fit(load *Load, from Time) Time {
	need := load.Need()
	if need == 0 || from >= g.used {
		return from
	}
	g.Reserve(g.used + load.Duration)
	start := FirstFit(g.cells, g.guards, need, int(from), int(load.Duration))
	g.work += 10 + start - int(from) + int(load.Duration)
	return Time(start)
}

// FirstFit returns the first time, not before from, with room for need in
// duration cells in a row.
func FirstFit(cells []uint64, guards, need uint64, from, duration int) int {
	end := from + duration
	for t := from; t < end; t++ {
		// This compiles to a conditional move: the loop's one branch is its exit.
		next := t + 1 + duration
		if (cells[t]-need)&guards != guards {
			end = next
		}
	}
	return end - duration
}

// Fits implements [Profile].
func (g *Grid) Fits(load *Load, start Time) bool { return g.Fit(load, start) == start }

// Take implements [Profile].
func (g *Grid) Take(load *Load, start Time) { g.add(-load.Need(), start, start+load.Duration) }

// Give implements [Profile].
func (g *Grid) Give(load *Load, start Time) { g.add(load.Need(), start, start+load.Duration) }

func (g *Grid) add(change uint64, start, end Time) {
	if change == 0 {
		return
	}
	g.Reserve(end)
	g.Touched(end)
	cells := g.cells[start:end]
	for t := range cells {
		cells[t] += change
	}
	g.work += 8 + len(cells)/2
}

// Work implements [Profile].
func (g *Grid) Work() (work int) {
	work, g.work = g.work, 0
	return work
}
