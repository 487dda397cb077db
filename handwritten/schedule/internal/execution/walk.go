// Package execution follows a plan as it runs: [Executor.Walk] steps through it,
// and [Executor.Recover] takes in what really happened, failures included.
package execution

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/temporal"
)

// Executor is the planner's execution part.
type Executor struct{}

// moment is the start or the end of a step, or both for one that takes no time.
type moment struct {
	at          model.Time
	turn        int
	start, ends bool
}

// Walk steps through a timetable, checking each step's conditions as it starts
// and as it ends, and then applying its effects. It knows nothing of the orders
// that the planner derived, so it is a check on them.
func (Executor) Walk(n *network.Network, t *temporal.Timetable, state htn.State) error {
	var moments []moment
	for turn, use := range n.Plan.Sequence {
		i := n.Steps[use.Step].Activity
		if start, end := t.Plan.Starts[i], t.Ends[i]; start < end {
			moments = append(moments, moment{at: start, turn: turn, start: true}, moment{at: end, turn: turn, ends: true})
		} else {
			moments = append(moments, moment{at: start, turn: turn, start: true, ends: true})
		}
	}
	slices.SortFunc(moments, func(a, b moment) int {
		return cmp.Or(cmp.Compare(a.at, b.at), startsLater(a)-startsLater(b), a.turn-b.turn)
	})
	for _, m := range moments {
		use := &n.Plan.Sequence[m.turn]
		step := &n.Steps[use.Step]
		for _, c := range use.Requires {
			if found := state.Get(c.Fluent); step.Actual == nil && !c.Admits(found) {
				return fmt.Errorf("%q requires %s, but at %s it is %s", step.Work.Source.ID, c, n.Project.When(m.at), found)
			}
		}
		if m.ends {
			state.Apply(use.Effects...)
		}
	}
	return nil
}

// startsLater puts the ends at one instant before the starts.
func startsLater(m moment) int {
	if m.start {
		return 1
	}
	return 0
}
