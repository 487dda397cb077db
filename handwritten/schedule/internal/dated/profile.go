package dated

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// profile is what is left of a resource: free[k] from at[k] up to at[k+1].
type profile struct {
	at   []calendar.Time
	free []int64
}

func (p *profile) reset(capacity int64) {
	p.at, p.free = append(p.at[:0], anytime, never), append(p.free[:0], capacity, capacity)
}

// segment returns the index of the segment that holds t.
func (p *profile) segment(t calendar.Time) int {
	k, _ := slices.BinarySearch(p.at, t+1)
	return k - 1
}

func (p *profile) split(t calendar.Time) int {
	k := p.segment(t)
	if p.at[k] != t {
		k++
		p.at, p.free = slices.Insert(p.at, k, t), slices.Insert(p.free, k, p.free[k-1])
	}
	return k
}

// take uses an amount from start to end; a negative one gives it back.
func (p *profile) take(start, end calendar.Time, amount int64) {
	from := p.split(start)
	for k, to := from, p.split(end); k < to; k++ {
		p.free[k] -= amount
	}
}

// shortage returns a stretch of time without the amount that overlaps start to
// end: the last one, or else the first. It counts the segments that it reads in steps.
func (p *profile) shortage(start, end calendar.Time, amount int64, last bool, steps *int64) (stretch calendar.Span, found bool) {
	first := p.segment(start)
	k, hit := first, -1
	for ; p.at[k] < end && (last || hit < 0); k++ {
		if p.free[k] < amount {
			hit = k
		}
	}
	*steps += int64(k - first)
	if hit < 0 {
		return stretch, false
	}
	from, to := hit, hit+1
	for last && to < len(p.at)-1 && p.free[to] < amount {
		to++
	}
	for !last && from > 0 && p.free[from-1] < amount {
		from--
	}
	*steps += int64(to - from)
	return calendar.Span{From: p.at[from], To: p.at[to]}, true
}
