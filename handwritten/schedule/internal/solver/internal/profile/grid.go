package profile

import "github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"

// grid is a profile with a cell for each word and unit of time.
type grid struct {
	full, guards []uint64
	cells        [][]uint64 // by word
	// used is the time from which every cell is full.
	used Time
	work int
}

func newGrid(in *instance.Instance) *grid {
	return &grid{full: in.Full, guards: in.Guards, cells: make([][]uint64, len(in.Full))}
}

// reserve makes room for loads that end by horizon.
func (g *grid) reserve(horizon Time) {
	for Time(len(g.cells[0])) <= horizon {
		for w, full := range g.full {
			g.cells[w] = append(g.cells[w], full)
		}
	}
}

func (g *grid) clear() {
	for w, full := range g.full {
		cells := g.cells[w][:g.used]
		for t := range cells {
			cells[t] = full
		}
		g.work += len(cells) / 4
	}
	g.used = 0
}

func (g *grid) fit(load *instance.Load, from, duration Time) Time {
	if len(load.Parts) == 0 || from >= g.used {
		return from
	}
	g.reserve(g.used + duration)
	for k, agreed := 0, 0; agreed < len(load.Parts); agreed++ {
		part := load.Parts[k]
		cells, guards, need := g.cells[part.Word], g.guards[part.Word], part.Need
		end := from + duration
		for t := from; t < end; t++ {
			// This compiles to a conditional move: the loop's one branch is its exit.
			next := t + 1 + duration
			if (cells[t]-need)&guards != guards {
				end = next
			}
		}
		if g.work += 8 + int(end-from)/2; end-duration > from {
			from, agreed = end-duration, 0
		}
		if k++; k == len(load.Parts) {
			k = 0
		}
	}
	return from
}

func (g *grid) clash(parts []instance.Part, start, end Time) Time {
	for _, part := range parts {
		cells, guards := g.cells[part.Word], g.guards[part.Word]
		g.work += 6 + int(end-start)/2
		for t := min(end, g.used); t > start; t-- {
			if (cells[t-1]-part.Need)&guards != guards {
				start = t
			}
		}
	}
	return start
}

func (g *grid) least(field instance.Field, start, end Time) uint64 {
	mask := (uint64(1)<<field.Width - 1) << field.Shift
	least := g.full[field.Word] & mask
	for _, cell := range g.cells[field.Word][min(start, g.used):min(end, g.used)] {
		least = min(least, cell&mask)
	}
	g.work += 6 + int(end-start)/2
	return least >> field.Shift
}

func (g *grid) add(parts []instance.Part, sign int64, start, end Time) {
	if len(parts) == 0 {
		return
	}
	g.reserve(end)
	g.used = max(g.used, end)
	for _, part := range parts {
		cells, change := g.cells[part.Word][start:end], uint64(sign)*part.Need
		for t := range cells {
			cells[t] += change
		}
		g.work += 6 + len(cells)/3
	}
}

func (g *grid) spent() (work int) {
	work, g.work = g.work, 0
	return work
}
