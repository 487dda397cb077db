package htn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// moment is the start or the end of a step, or both for one that takes no time.
type moment struct {
	at   int64
	turn int
	// starts is 1 or 0, so that the ends at one instant sort before the starts.
	starts int
	ends   bool
}

// Verify steps through a plan in time, checking each step's conditions as it starts and as it ends,
// unless it has begun, and then applying its effects. It knows nothing of the orders that the search
// derived, so it is a check on them.
func (p *Plan) Verify(initial map[string]fluent.Value, times func(step int) (start, end int64, begun bool)) error {
	var moments []moment
	for turn, use := range p.Sequence {
		start, end, _ := times(use.Step)
		if moments = append(moments, moment{at: start, turn: turn, starts: 1, ends: end <= start}); start < end {
			moments = append(moments, moment{at: end, turn: turn, ends: true})
		}
	}
	slices.SortFunc(moments, func(a, b moment) int { return cmp.Or(cmp.Compare(a.at, b.at), a.starts-b.starts, a.turn-b.turn) })
	state := fluent.NewState(initial)
	for _, m := range moments {
		use := &p.Sequence[m.turn]
		_, _, begun := times(use.Step)
		for _, c := range use.Requires {
			if found := state.Get(c.Fluent); !begun && !c.Admits(found) {
				return fmt.Errorf("step %d requires %s, but at tick %d it is %s", use.Step, c, m.at, found)
			}
		}
		if m.ends {
			state.Apply(use.Effects...)
		}
	}
	return nil
}
