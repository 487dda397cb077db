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
	in   *instance.Instance
	plan *instance.Solution
	// latest is how late each activity may end, and arcs those that touch it.
	latest []instance.Time
	arcs   [][]int32
	board  *profile.Board
	spent  []int64
}

func newMover(in *instance.Instance, plan *instance.Solution, latest []instance.Time) *mover {
	return &mover{in: in, plan: plan.Clone(), latest: latest, arcs: in.Touching(in.Arcs), board: profile.New(in), spent: make([]int64, len(in.Budgets))}
}

func (m *mover) run(meter *effort.Meter) *instance.Solution {
	const maxSweeps = 6
	order := m.in.ByStart(m.plan)
	for _, i := range order {
		m.take(i)
	}
	for sweep, changed := 0, true; changed && sweep < maxSweeps && (sweep == 0 || len(order) < 5000); sweep++ {
		changed = false
		for _, i := range order {
			changed = int(i) < m.in.Real && m.move(i) || changed
		}
		// Those that want to be later must go last first.
		if m.in.Anchored {
			slices.Reverse(order)
		}
		meter.Add(m.board.Work() + 60*len(order) + 20*len(m.in.Arcs))
	}
	return m.in.NewSolution(m.plan.Starts, m.plan.Modes, m.plan.Crews)
}

func (m *mover) take(i int32) {
	mode := m.in.Mode(m.plan, int(i))
	m.board.Take(i, &mode.Load, m.plan.Starts[i], m.plan.Ends[i])
	for _, c := range mode.Costs {
		m.spent[c.Resource] += c.Amount
	}
}

func (m *mover) give(i int32) {
	mode := m.in.Mode(m.plan, int(i))
	m.board.Give(i, &mode.Load, m.plan.Starts[i], m.plan.Ends[i])
	for _, c := range mode.Costs {
		m.spent[c.Resource] -= c.Amount
	}
}

func (m *mover) move(i int32) (changed bool) {
	a, start, current := &m.in.Activities[i], m.plan.Starts[i], m.in.Mode(m.plan, int(i))
	modes := []*instance.Mode{current}
	if a.Previous.Set && a.PreviousMode >= 0 && a.PreviousMode != m.plan.Modes[i] && !a.IsPiece() {
		if previous := &a.Modes[a.PreviousMode]; previous.Needs == nil && (previous.Price <= current.Price || !m.in.Has(instance.Price)) {
			modes = []*instance.Mode{previous, current}
		}
	}
	away := func(t instance.Time) instance.Time { return max(t-wish(a), wish(a)-t) }
	for _, mode := range modes {
		from, to := window(m.in.Arcs, m.arcs[i], m.plan, i, mode, a.Release, m.latest[i])
		if from = max(from, min(wish(a), to)); from > to || from == start && mode == current {
			continue
		}
		m.give(i)
		at, end := m.board.Fit(i, mode, from)
		affordable := !slices.ContainsFunc(mode.Costs, func(c instance.Use) bool { return m.spent[c.Resource]+c.Amount > m.in.Budgets[c.Resource] })
		if changed = affordable && at <= to && (away(at) < away(start) || away(at) == away(start) && mode != current); changed {
			if m.plan.Starts[i], m.plan.Ends[i] = at, end; mode != current {
				if m.plan.Modes[i] = a.PreviousMode; m.plan.Crews != nil {
					m.plan.Crews[i] = nil
				}
			}
		}
		if m.take(i); changed {
			break
		}
	}
	return changed
}
