package fluent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Verify steps through a sequence in time, checking each use's conditions as it starts and as it ends,
// unless it has begun, and then applying its effects. It knows nothing of [Orders], so it is a check on them.
func Verify(initial map[string]Value, sequence []Use, times func(step int) (start, end int64, begun bool)) error {
	// A moment is the start or the end of a use, or both for one that takes no time.
	type moment struct {
		*Use
		at int64
		// starts is 1 or 0, so that the ends at one instant sort before the starts.
		starts      int
		ends, begun bool
	}
	var moments []moment
	for i, use := range sequence {
		start, end, begun := times(use.Step)
		if moments = append(moments, moment{&sequence[i], start, 1, end <= start, begun}); start < end {
			moments = append(moments, moment{&sequence[i], end, 0, true, begun})
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Or(cmp.Compare(a.at, b.at), a.starts-b.starts) })
	state := maps.Collect(maps.All(initial))
	for _, m := range moments {
		for _, c := range m.Requires {
			if !m.begun && !c.Admits(state[c.Fluent]) {
				return fmt.Errorf("step %d requires %s, but at tick %d it is %s", m.Step, c, m.at, state[c.Fluent])
			}
		}
		for _, e := range m.Effects {
			if m.ends {
				state[e.Fluent] = e.After(state[e.Fluent])
			}
		}
	}
	return nil
}
