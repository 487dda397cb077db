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
	layout  *instance.Layout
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

func newTimelines(in *instance.Instance) *timelines {
	modes := 0
	for i := range in.Activities {
		modes += len(in.Activities[i].Modes)
	}
	p := &timelines{
		layout: &in.Layout, lines: make([]timeline, len(in.Full)), cursors: make([]int32, len(in.Full)),
		patience: max(minPatience, scanAllowance/(modes+1)), frontier: make([]Time, len(in.Capacities)+1),
	}
	p.clear()
	return p
}

func (p *timelines) clear() {
	for w := range p.lines {
		line := &p.lines[w]
		line.segments = append(line.segments[:0], segment{end: 2 * instance.Never, free: p.layout.Full[w]})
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

func (p *timelines) fit(load *instance.Load, from, duration Time) Time {
	if len(load.Parts) == 0 {
		return from
	}
	start, found := p.scan(load, from, duration, p.patience)
	if found {
		return start
	}
	frontier := &p.frontier[load.Scarcest]
	from = max(start, *frontier)
	start, _ = p.scan(load, from, duration, 1<<30)
	if p.steps > p.patience {
		*frontier = start - (start-from)/Time(p.steps/p.patience+1)
	}
	return start
}

func (p *timelines) clash(parts []instance.Part, start, end Time) Time {
	for _, part := range parts {
		line, guards := &p.lines[part.Word], p.layout.Guards[part.Word]
		p.work += 15
		for at, from := line.locate(start); from < end; p.work += 3 {
			s := &line.segments[at]
			if from, at = s.end, s.next; (s.free-part.Need)&guards != guards {
				start = s.end
			}
		}
	}
	return start
}

func (p *timelines) least(field instance.Field, start, end Time) uint64 {
	line, mask := &p.lines[field.Word], (uint64(1)<<field.Width-1)<<field.Shift
	least := mask
	p.work += 15
	for at, from := line.locate(start); from < end; p.work += 3 {
		s := &line.segments[at]
		from, at, least = s.end, s.next, min(least, s.free&mask)
	}
	return least >> field.Shift
}

// scan goes round the load's words until all agree on a start. Once it has taken
// limit steps it gives up at the next clash, with the time that it has reached.
func (p *timelines) scan(load *instance.Load, start, duration Time, limit int) (_ Time, found bool) {
	for k, part := range load.Parts {
		p.cursors[k], _ = p.lines[part.Word].locate(start)
	}
	steps := 0
	found = true
	for k, agreed := 0, 0; agreed < len(load.Parts) && found; agreed++ {
		part := load.Parts[k]
		segments, guards, at := p.lines[part.Word].segments, p.layout.Guards[part.Word], p.cursors[k]
		for ; segments[at].end <= start; steps++ {
			at = segments[at].next
		}
		for p.cursors[k] = at; ; {
			s := &segments[at]
			steps, at = steps+1, s.next
			if (s.free-part.Need)&guards == guards {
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
		if k++; k == len(load.Parts) {
			k = 0
		}
	}
	p.steps = steps
	p.work += 18*len(load.Parts) + 3*steps
	return start, found
}

func (p *timelines) add(parts []instance.Part, sign int64, start, end Time) {
	for _, part := range parts {
		p.work += p.lines[part.Word].add(uint64(sign)*part.Need, start, end)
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

func (p *timelines) spent() (work int) {
	work, p.work = p.work, 0
	return work
}
