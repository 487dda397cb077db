package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/profile"
)

// mover takes the activities of a plan one at a time and, with the others where
// they are, puts each nearer its [wish].
type mover struct {
	in     *instance.Instance
	layout *profile.Layout
	plan   *instance.Solution
	// latest is how late each activity may end, and arcs those that touch it.
	latest []instance.Time
	arcs   [][]int32
	free   profile.Profile
	spent  []int64
}

// newMover changes plan in place.
func newMover(in *instance.Instance, layout *profile.Layout, plan *instance.Solution, latest []instance.Time) *mover {
	return &mover{in: in, layout: layout, plan: plan, latest: latest, arcs: in.Touching(), free: layout.New(), spent: make([]int64, len(in.Budgets))}
}

func (m *mover) run(meter *effort.Meter) *instance.Solution {
	const maxSweeps = 6
	order := m.in.ByStart(m.plan)
	for _, i := range order {
		m.take(int(i))
	}
	for sweep, changed := 0, true; changed && sweep < maxSweeps && (sweep == 0 || len(order) < 5000); sweep++ {
		changed = false
		for _, i := range order {
			changed = m.move(int(i)) || changed
		}
		// Those that want to be later must go last first.
		if m.in.Anchored {
			slices.Reverse(order)
		}
		meter.Add(m.free.Work() + 60*len(order) + 20*len(m.in.Arcs))
	}
	return m.in.NewSolution(m.plan.Starts, m.plan.Modes)
}

func (m *mover) take(i int) {
	m.free.Take(&m.layout.Loads[i][m.plan.Modes[i]], m.plan.Starts[i])
	for _, c := range m.in.Mode(m.plan, i).Costs {
		m.spent[c.Resource] += c.Amount
	}
}

func (m *mover) give(i int) {
	m.free.Give(&m.layout.Loads[i][m.plan.Modes[i]], m.plan.Starts[i])
	for _, c := range m.in.Mode(m.plan, i).Costs {
		m.spent[c.Resource] -= c.Amount
	}
}

func (m *mover) move(i int) (changed bool) {
	a, start, mode := &m.in.Activities[i], m.plan.Starts[i], m.plan.Modes[i]
	modes := []int32{mode}
	if a.Previous.Set && a.PreviousMode >= 0 && a.PreviousMode != mode {
		modes = []int32{a.PreviousMode, mode}
	}
	away := func(t instance.Time) instance.Time { return max(t-wish(a), wish(a)-t) }
	for _, candidate := range modes {
		from, to := m.window(i, a.Modes[candidate].Duration)
		from = max(from, min(wish(a), to))
		if from > to || from == start && candidate == mode {
			continue
		}
		m.give(i)
		at := m.free.Fit(&m.layout.Loads[i][candidate], from)
		affordable := !slices.ContainsFunc(a.Modes[candidate].Costs, func(c instance.Use) bool {
			return m.spent[c.Resource]+c.Amount > m.in.Budgets[c.Resource]
		})
		if changed = affordable && at <= to && (away(at) < away(start) || away(at) == away(start) && candidate != mode); changed {
			m.plan.Starts[i], m.plan.Modes[i] = at, candidate
		}
		if m.take(i); changed {
			break
		}
	}
	return changed
}

// window returns the starts that dates and arcs allow i if it has a duration.
func (m *mover) window(i int, duration instance.Time) (from, to instance.Time) {
	a := &m.in.Activities[i]
	if from, to = a.Release, m.latest[i]-duration; a.Fixed {
		to = min(to, from)
	}
	for _, k := range m.arcs[i] {
		if arc := m.in.Arcs[k]; int(arc.To) == i {
			from = max(from, m.plan.Starts[arc.From]+arc.Gap(m.in.Mode(m.plan, int(arc.From)).Duration, duration))
		} else {
			to = min(to, m.plan.Starts[arc.To]-arc.Gap(duration, m.in.Mode(m.plan, int(arc.To)).Duration))
		}
	}
	return from, to
}
