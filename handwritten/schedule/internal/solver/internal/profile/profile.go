// Package profile records what is free of each renewable resource over time, and
// finds the first time at which an activity fits.
//
// Several resources share a machine word, each in a field with a guard bit above
// it. One subtraction takes a demand from all of them, and it fits if every guard
// bit is still set.
package profile

import (
	"math/bits"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// Time is in the instance's units, and never negative here.
type Time = instance.Time

// Profile is the free capacity that some placed activities leave.
type Profile interface {
	// Clear removes every activity.
	Clear()
	// Fit returns a time, not before from, at which the load fits. It is the
	// first such time, unless that lies beyond a long and crowded stretch.
	Fit(load *Load, from Time) Time
	// Fits reports whether the load fits at start.
	Fits(load *Load, start Time) bool
	// Take places a load where it fits, and Give removes it again.
	Take(load *Load, start Time)
	Give(load *Load, start Time)
	// Work returns the effort spent since it was last called.
	Work() int
}

// Load is what one mode holds, packed.
type Load struct {
	Duration Time
	parts    []part
	// scarcest is the resource of which it takes the greatest share.
	scarcest int
}

type part struct {
	word int
	need uint64
}

// Layout assigns the resources to words, and holds each mode's load.
type Layout struct {
	// Loads is by activity, then mode.
	Loads        [][]Load
	full, guards []uint64
	resources    int
	modes        int
	dense        bool
}

// A grid, with a cell for each unit of time, is faster than a list of changes
// while durations and the whole plan are short.
const (
	maxGridPerActivity = 40
	maxGridActivities  = 1000
)

// NewLayout packs the resources of an instance.
func NewLayout(in *instance.Instance) *Layout {
	n := len(in.Activities)
	l := &Layout{Loads: make([][]Load, n), full: []uint64{0}, guards: []uint64{0}, resources: len(in.Capacities)}
	words, shifts := make([]int, len(in.Capacities)), make([]int, len(in.Capacities))
	used := 0
	for r, capacity := range in.Capacities {
		width := bits.Len64(uint64(capacity))
		if used+width+1 > 64 {
			l.full, l.guards, used = append(l.full, 0), append(l.guards, 0), 0
		}
		w := len(l.full) - 1
		words[r], shifts[r] = w, used
		l.guards[w] |= 1 << (used + width)
		l.full[w] |= uint64(capacity)<<used | l.guards[w]
		used += width + 1
	}
	for i := range in.Activities {
		l.Loads[i] = make([]Load, len(in.Activities[i].Modes))
		for m, mode := range in.Activities[i].Modes {
			load, most := Load{Duration: mode.Duration}, 0.0
			for _, u := range mode.Uses {
				if len(load.parts) == 0 || load.parts[len(load.parts)-1].word != words[u.Resource] {
					load.parts = append(load.parts, part{word: words[u.Resource]})
				}
				load.parts[len(load.parts)-1].need |= uint64(u.Amount) << shifts[u.Resource]
				if share := float64(u.Amount) / float64(in.Capacities[u.Resource]); share > most {
					load.scarcest, most = u.Resource, share
				}
			}
			l.Loads[i][m] = load
			l.modes++
		}
	}
	l.dense = len(l.full) == 1 && n <= maxGridActivities && in.Horizon <= Time(maxGridPerActivity*(n+10))
	return l
}

// New returns an empty profile of the kind that suits the instance.
func (l *Layout) New() Profile {
	if l.dense {
		return &grid{full: l.full[0], guards: l.guards[0]}
	}
	return newTimelines(l)
}

// Dense reports whether the times are small enough to be counted one by one.
func (l *Layout) Dense() bool { return l.dense }
