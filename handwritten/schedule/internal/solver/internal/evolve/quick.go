package evolve

import (
	"math/bits"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// The quick pass serves the commonest kind of hard problem: a few small resources
// and short activities with one mode. Mispredicted branches are most of a general
// pass's time, so this one tests many times at once, and mostly without a branch.
const (
	quickResources = 4
	quickCapacity  = 127
	quickDuration  = 32

	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
	// noLag is too far back to bind in a plan that fits a grid.
	noLag = -1 << 30
)

// octet is eight units of time: a word for each resource, and a byte for each
// unit. A byte holds what is free, under a guard bit that overdrawing clears.
type octet [quickResources]uint64

// room has a bit for each unit of time in which need fits.
func (o *octet) room(need *octet) uint64 {
	const gather = 0x0002040810204081
	return ((o[0] - need[0]) & (o[1] - need[1]) & (o[2] - need[2]) & (o[3] - need[3]) & highBits) * gather >> 56
}

func (o *octet) take(need *octet, mask uint64) {
	o[0] -= need[0] & mask
	o[1] -= need[1] & mask
	o[2] -= need[2] & mask
	o[3] -= need[3] & mask
}

// bytesBefore[8+k] masks the first k bytes of a word, for k from -8 up.
var bytesBefore = func() (masks [64]uint64) {
	for k := 1; 8+k < len(masks); k++ {
		masks[8+k] = masks[7+k]<<8 | 0xff
	}
	return masks
}()

// quickActivity is all that the pass needs of one activity.
type quickActivity struct {
	need octet
	// shifts add up to one less than span, and each at most doubles a run.
	shifts [5]uint8
	// span is the duration, or 1 if that is 0.
	span, duration uint8
	first          [3]quickArc
	more           []quickArc
}

type quickArc struct{ from, lag int32 }

func (s *Space) suitsQuickPass() bool {
	in := s.in
	return in.Dense && in.IsShiftable() && !in.Has(instance.Peak) && !in.Cyclic && !in.MultiMode && in.Real == len(in.Activities) && len(in.Capacities) <= quickResources &&
		!slices.ContainsFunc(in.Capacities, func(c int64) bool { return c > quickCapacity }) &&
		!slices.ContainsFunc(in.Activities, func(a instance.Activity) bool { return a.Longest > quickDuration })
}

func (s *Space) quickActivities(before [][]instance.Arc) []quickActivity {
	all := make([]quickActivity, len(before))
	for i, arcs := range before {
		mode, q := &s.in.Activities[i].Modes[0], &all[i]
		q.duration, q.span = uint8(mode.Duration), uint8(max(mode.Duration, 1))
		for _, u := range mode.Uses {
			q.need[u.Resource] = uint64(u.Amount) * lowBits
		}
		for k, run := 0, uint8(1); run < q.span; k++ {
			q.shifts[k] = min(run, q.span-run)
			run += q.shifts[k]
		}
		q.first = [3]quickArc{{lag: noLag}, {lag: noLag}, {lag: noLag}}
		for k, a := range arcs {
			if arc := (quickArc{from: a.From, lag: int32(max(a.Lag, noLag))}); k < len(q.first) {
				q.first[k] = arc
			} else {
				q.more = append(q.more, arc)
			}
		}
	}
	return all
}

// clearOctets frees the resources wherever the last pass used them.
func (d *decoder) clearOctets() {
	if d.octets == nil {
		// No floor is past twice the horizon, and the activities take one more.
		d.octets = make([]octet, 3*d.in.Horizon/8+16)
		d.octetsUsed = len(d.octets)
	}
	free := octet{highBits, highBits, highBits, highBits}
	for r, capacity := range d.in.Capacities {
		free[r] |= uint64(capacity) * lowBits
	}
	for k := range d.octets[:d.octetsUsed] {
		d.octets[k] = free
	}
}

func (d *decoder) quickPass() {
	d.clearOctets()
	all, floor, starts, ends := d.sides[d.dir].quick, d.floor[d.dir], d.Starts, d.Ends
	var makespan, scanned Time
	for _, i := range d.order {
		q := &all[i]
		from := max(floor[i], starts[q.first[0].from]+Time(q.first[0].lag),
			starts[q.first[1].from]+Time(q.first[1].lag), starts[q.first[2].from]+Time(q.first[2].lag))
		for _, a := range q.more {
			from = max(from, starts[a.from]+Time(a.lag))
		}
		start := q.place(d.octets, from)
		end := start + Time(q.duration)
		starts[i], ends[i], makespan, scanned = start, end, max(makespan, end), scanned+end-from
	}
	d.Makespan, d.octetsUsed = makespan, int(makespan/8+1)
	d.meter.Add(14*len(all) + len(d.in.Arcs) + int(scanned)/5)
}

// place takes the first room for the activity from a time on.
func (q *quickActivity) place(octets []octet, from Time) (start Time) {
	// The top 24 bits of window are the latest three octets' room.
	var window uint64
	at := int(from >> 3)
	for allowed := ^uint64(0) << (40 + from&7); ; allowed = ^uint64(0) {
		o := (*[3]octet)(octets[at : at+3])
		window = (window>>24 | o[0].room(&q.need)<<40 | o[1].room(&q.need)<<48 | o[2].room(&q.need)<<56) & allowed
		runs := window & (window << (q.shifts[0] & 63))
		runs &= runs << (q.shifts[1] & 63)
		runs &= runs << (q.shifts[2] & 63)
		runs &= runs << (q.shifts[3] & 63)
		if runs &= runs << (q.shifts[4] & 63); runs != 0 {
			start = Time(8*at + bits.TrailingZeros64(runs) - 39 - int(q.span))
			break
		}
		at += 3
	}
	at, past := int(start>>3), int(start&7)+int(q.span)
	o := (*[2]octet)(octets[at : at+2])
	o[0].take(&q.need, bytesBefore[(8+past)&63]&^bytesBefore[8+start&7])
	o[1].take(&q.need, bytesBefore[past&63])
	for k := 2; past > 8*k; k++ {
		octets[at+k].take(&q.need, bytesBefore[8+past-8*k])
	}
	return start
}
