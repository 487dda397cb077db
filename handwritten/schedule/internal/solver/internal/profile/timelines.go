package profile

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// scanAllowance is about the most segments that trying every mode once
	// may scan, and minPatience the least that one search may.
	scanAllowance = 6_000_000
	minPatience   = 64
	// markSpacing is the longest walk from a mark that earns no new one.
	markSpacing = 8
)

// timelines is a profile with a list of segments for each word, so its speed
// does not depend on the size of the times.
type timelines struct {
	layout  *Layout
	lines   []timeline
	cursors []int32
	// A search that has scanned patience segments skips to the frontier of its
	// scarcest resource: a little before where such searches have been ending.
	// Otherwise a large plan would take quadratic time.
	patience int
	frontier []Time
	steps    int
	work     int
}

// timeline is a linked list of segments from time 0, with a sparse index.
type timeline struct {
	segments []segment
	// Segment marks[k] starts at markTimes[k].
	markTimes []Time
	marks     []int32
}

type segment struct {
	end  Time
	free uint64
	next int32
}

func newTimelines(l *Layout) *timelines {
	p := &timelines{
		layout: l, lines: make([]timeline, len(l.full)), cursors: make([]int32, len(l.full)),
		patience: max(minPatience, scanAllowance/(l.modes+1)), frontier: make([]Time, l.resources+1),
	}
	p.Clear()
	return p
}

func (p *timelines) Clear() {
	for w := range p.lines {
		line := &p.lines[w]
		line.segments = append(line.segments[:0], segment{end: 2 * instance.Never, free: p.layout.full[w]})
		line.markTimes, line.marks = append(line.markTimes[:0], 0), append(line.marks[:0], 0)
	}
	clear(p.frontier)
	p.work += 10 * len(p.lines)
}

// locate returns the segment that holds t, and its start.
func (line *timeline) locate(t Time) (at int32, start Time) {
	k := 0
	for size := len(line.markTimes); size > 1; size -= size / 2 {
		if half := k + size/2; line.markTimes[half] <= t {
			k = half
		}
	}
	at, start = line.marks[k], line.markTimes[k]
	for walked := 1; line.segments[at].end <= t; walked++ {
		start, at = line.segments[at].end, line.segments[at].next
		if walked%markSpacing == 0 {
			k++
			line.markTimes, line.marks = slices.Insert(line.markTimes, k, start), slices.Insert(line.marks, k, at)
		}
	}
	return at, start
}

func (p *timelines) Fit(load *Load, from Time) Time {
	if len(load.parts) == 0 {
		return from
	}
	start, found := p.scan(load, from, p.patience)
	if found {
		return start
	}
	frontier := &p.frontier[load.scarcest]
	from = max(start, *frontier)
	start, _ = p.scan(load, from, 1<<30)
	if p.steps > p.patience {
		*frontier = start - (start-from)/Time(p.steps/p.patience+1)
	}
	return start
}

func (p *timelines) Fits(load *Load, start Time) bool {
	first, _ := p.scan(load, start, 0)
	return first == start
}

// scan goes round the load's words until all agree on a start. Once it has taken
// limit steps it gives up at the next clash, with the time that it has reached.
func (p *timelines) scan(load *Load, start Time, limit int) (_ Time, found bool) {
	for k, part := range load.parts {
		p.cursors[k], _ = p.lines[part.word].locate(start)
	}
	steps, duration := 0, load.Duration
	found = true
	for k, agreed := 0, 0; agreed < len(load.parts) && found; agreed++ {
		part := load.parts[k]
		segments, guards, at := p.lines[part.word].segments, p.layout.guards[part.word], p.cursors[k]
		for ; segments[at].end <= start; steps++ {
			at = segments[at].next
		}
		for p.cursors[k] = at; ; {
			s := &segments[at]
			steps, at = steps+1, s.next
			if (s.free-part.need)&guards == guards {
				if s.end >= start+duration {
					break
				}
				continue
			}
			if start, p.cursors[k], agreed = s.end, at, 0; steps > limit {
				found = false
				break
			}
		}
		if k++; k == len(load.parts) {
			k = 0
		}
	}
	p.steps = steps
	p.work += 18*len(load.parts) + 3*steps
	return start, found
}

func (p *timelines) Take(load *Load, start Time) {
	for _, part := range load.parts {
		p.work += p.lines[part.word].add(-part.need, start, start+load.Duration)
	}
}

func (p *timelines) Give(load *Load, start Time) {
	for _, part := range load.parts {
		p.work += p.lines[part.word].add(part.need, start, start+load.Duration)
	}
}

func (line *timeline) add(change uint64, start, end Time) (work int) {
	at, from := line.locate(start)
	if from < start {
		at = line.split(at, start)
	}
	for work = 30; ; work += 3 {
		if line.segments[at].end > end {
			line.split(at, end)
		}
		s := &line.segments[at]
		if s.free += change; s.end == end {
			return work
		}
		at = s.next
	}
}

// split cuts a segment at t and returns the later part.
func (line *timeline) split(at int32, t Time) int32 {
	later := int32(len(line.segments))
	line.segments = append(line.segments, line.segments[at])
	line.segments[at].end, line.segments[at].next = t, later
	return later
}

func (p *timelines) Work() (work int) {
	work, p.work = p.work, 0
	return work
}
