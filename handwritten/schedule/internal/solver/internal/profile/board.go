// Package profile records what is free of each renewable resource over time, and
// finds the first time at which an activity fits. See [Board].
package profile

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// Time is in the instance's units, and never negative here.
type Time = instance.Time

// profile is the free capacity that some placed activities leave.
type profile interface {
	clear()
	// fit returns a time, not before from, at which the load fits for its duration. It
	// is the first such time, unless that lies beyond a long and crowded stretch.
	fit(load *instance.Load, from, duration Time) Time
	// clash returns the end of the last stretch between two times in which parts do not fit, or else start.
	clash(parts []instance.Part, start, end Time) Time
	// least returns the least that is free of a resource between two times.
	least(field instance.Field, start, end Time) uint64
	// add takes parts, or with a sign of 1 gives them back.
	add(parts []instance.Part, sign int64, start, end Time)
	// spent returns the effort since it was last called.
	spent() int
}

// Board holds the activities of a plan as it is made: their resources, their
// calendars and the setups between them. Time may run backwards on it.
type Board struct {
	in *instance.Instance
	profile
	// sequences has what is on each machine, in order.
	sequences [][]slot
	// Backwards, time t on the board is mirror-t.
	backwards bool
	mirror    Time
	// Append keeps work from going before what is on its machines already.
	Append bool
	// Reserve is nil, or else by resource an amount to be left free where that can be done at all.
	Reserve []int64
	padded  instance.Load
	uses    []instance.Use
	work    int
}

type slot struct {
	start, end Time
	activity   int32
}

// New returns an empty board, with the kind of profile that suits the instance.
func New(in *instance.Instance) *Board {
	b := &Board{in: in, sequences: make([][]slot, len(in.Machines))}
	if in.Dense {
		b.profile = newGrid(in)
	} else {
		b.profile = newTimelines(in)
	}
	return b
}

// Clear removes every activity. With backwards, time will run back from mirror.
func (b *Board) Clear(backwards bool, mirror Time) {
	b.clear()
	for m := range b.sequences {
		b.sequences[m] = b.sequences[m][:0]
	}
	b.backwards, b.mirror = backwards, mirror
}

// Work returns the effort spent since it was last called.
func (b *Board) Work() (work int) {
	work, b.work = b.work+b.spent(), 0
	return work
}

// Span returns when a load's work starts and ends, if it starts as soon as its calendar allows from a time on.
func (b *Board) Span(load *instance.Load, from Time) (start, end Time) {
	c := load.Calendar
	if c == nil {
		return from, from + load.Duration
	}
	if b.work += 12 + min(c.Size()/8, 20); !b.backwards {
		return c.Span(from, load.Duration)
	}
	if load.Duration == 0 {
		return from, from
	}
	start, end = c.SpanBack(b.mirror-from, load.Duration)
	return b.mirror - end, b.mirror - start
}

// StartFor returns a time from which a load's work ends no sooner than end. Forwards it is the first.
func (b *Board) StartFor(load *instance.Load, end Time) Time {
	if load.Calendar == nil || !b.backwards {
		return load.StartFor(end)
	}
	_, end = load.Calendar.Span(b.mirror-end, load.Duration)
	return b.mirror - end
}

// Follow returns the earliest time that an arc allows, as this board sees it, given the time that it leaves.
func (b *Board) Follow(a *instance.Arc, from Time) Time {
	if b.work += 15; b.backwards {
		return b.mirror - a.Latest(b.mirror-from)
	}
	return a.Earliest(from)
}

// Fit returns the first times, from one on, at which an activity fits in a mode.
func (b *Board) Fit(i int32, mode *instance.Mode, from Time) (start, end Time) {
	load := &mode.Load
	if b.Reserve != nil {
		load = b.pad(mode)
	}
	return b.FitLoad(i, load, from)
}

// FitLoad is [Board.Fit] without the reserve.
func (b *Board) FitLoad(i int32, load *instance.Load, from Time) (start, end Time) {
	if load.Calendar == nil && load.Machines == nil {
		start = b.fit(load, from, load.Duration)
		return start, start + load.Duration
	}
	for least := max(load.Calendar.Least(load.Duration), min(load.Duration, 1)); ; {
		from = b.fit(load, from, least)
		start, end = b.Span(load, from)
		if start > from || end > start+least {
			from = b.clash(load.Parts, start, end)
		}
		for _, m := range load.Machines {
			from = max(from, b.setupClash(i, m, start, end))
		}
		if from <= start {
			return start, end
		}
	}
}

// pad returns a mode's load with the reserve added.
func (b *Board) pad(mode *instance.Mode) *instance.Load {
	b.uses = b.uses[:0]
	for _, u := range mode.Uses {
		b.uses = append(b.uses, instance.Use{Resource: u.Resource, Amount: min(u.Amount+b.Reserve[u.Resource], b.in.Capacities[u.Resource])})
	}
	b.padded = instance.Load{Duration: mode.Duration, Calendar: mode.Calendar, Parts: b.padded.Parts[:0], Machines: mode.Machines}
	b.in.Pack(&b.padded, b.uses, false)
	b.work += 8 * len(b.uses)
	return &b.padded
}

// setupClash returns start if an activity leaves time for its setups on a machine, or else a later time to try.
func (b *Board) setupClash(i, m int32, start, end Time) Time {
	sequence := b.sequences[m]
	k := b.position(sequence, start)
	if b.work += 25; b.Append {
		for last := len(sequence); last > k; last-- {
			if int(sequence[last-1].activity) < b.in.Real {
				k = last
			}
		}
	}
	if k > 0 {
		if ready := b.afterSetup(m, sequence[k-1].activity, i, sequence[k-1].end); ready > start {
			return ready
		}
	}
	if k < len(sequence) && b.afterSetup(m, i, sequence[k].activity, end) > sequence[k].start {
		return max(sequence[k].end, start+1)
	}
	return start
}

// position counts the slots that start by a time.
func (b *Board) position(sequence []slot, t Time) int {
	if len(sequence) == 0 || sequence[len(sequence)-1].start <= t {
		return len(sequence)
	}
	k, _ := slices.BinarySearchFunc(sequence, t, func(s slot, t Time) int { return int(min(max(s.start-t, 0), 1))*2 - 1 })
	return k
}

func (b *Board) afterSetup(m, first, second int32, end Time) Time {
	if b.backwards {
		first, second = second, first
	}
	a := b.in.SetupArc(&b.in.Machines[m], first, second)
	return b.Follow(&a, end)
}

// Room returns how much of a resource is free all the time between two times.
func (b *Board) Room(resource int, start, end Time) int64 {
	return int64(b.least(b.in.Fields[resource], start, end))
}

// Take places an activity where it fits.
func (b *Board) Take(i int32, load *instance.Load, start, end Time) {
	if from := max(start, 0); from < end {
		b.add(load.Parts, -1, from, end)
	}
	for _, m := range load.Machines {
		b.sequences[m] = slices.Insert(b.sequences[m], b.position(b.sequences[m], start), slot{start, end, i})
		b.work += 20
	}
}

// Give removes an activity again.
func (b *Board) Give(i int32, load *instance.Load, start, end Time) {
	if from := max(start, 0); from < end {
		b.add(load.Parts, 1, from, end)
	}
	for _, m := range load.Machines {
		k := b.position(b.sequences[m], start) - 1
		for b.sequences[m][k].activity != i {
			k--
		}
		b.sequences[m] = slices.Delete(b.sequences[m], k, k+1)
		b.work += 20
	}
}
