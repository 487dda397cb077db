package profile

// grid is a profile with one word for each unit of time.
type grid struct {
	full, guards uint64
	cells        []uint64
	// used is the time from which every cell is full.
	used Time
	work int
}

// reserve makes room for loads that end by horizon.
func (g *grid) reserve(horizon Time) {
	for Time(len(g.cells)) <= horizon {
		g.cells = append(g.cells, g.full)
	}
}

func (g *grid) Clear() {
	cells, full := g.cells[:g.used], g.full
	for t := range cells {
		cells[t] = full
	}
	g.work += len(cells) / 4
	g.used = 0
}

func (g *grid) Fit(load *Load, from Time) Time {
	if len(load.parts) == 0 || from >= g.used {
		return from
	}
	g.reserve(g.used + load.Duration)
	cells, guards, need, duration := g.cells, g.guards, load.parts[0].need, load.Duration
	end := from + duration
	for t := from; t < end; t++ {
		// This compiles to a conditional move: the loop's one branch is its exit.
		next := t + 1 + duration
		if (cells[t]-need)&guards != guards {
			end = next
		}
	}
	g.work += 8 + int(end-from)/2
	return end - duration
}

func (g *grid) Fits(load *Load, start Time) bool { return g.Fit(load, start) == start }

func (g *grid) Take(load *Load, start Time) {
	for _, part := range load.parts {
		g.add(-part.need, start, start+load.Duration)
	}
}

func (g *grid) Give(load *Load, start Time) {
	for _, part := range load.parts {
		g.add(part.need, start, start+load.Duration)
	}
}

func (g *grid) add(change uint64, start, end Time) {
	g.reserve(end)
	g.used = max(g.used, end)
	cells := g.cells[start:end]
	for t := range cells {
		cells[t] += change
	}
	g.work += 6 + len(cells)/3
}

func (g *grid) Work() (work int) {
	work, g.work = g.work, 0
	return work
}
