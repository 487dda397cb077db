// Package handover finds the order in which a plan uses its resources, so that
// floats and simulations can keep it.
package handover

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

const (
	// tracedActivities is the largest plan in which every indirect predecessor is known.
	tracedActivities = 4096
	// poolSearch is how many of the latest holders are searched for a predecessor.
	poolSearch = 64
)

// holding is an amount of a resource that an activity has until its end.
type holding struct {
	activity int
	amount   int64
}

// pool is who has each part of one resource, in order of their ends.
type pool struct {
	unused   int64
	holdings []holding
}

// timetable is when a plan's activities start and end.
type timetable struct {
	Plan model.Plan
	Ends []model.Time
}

// byStart lists the activities in order of start, then of end.
func (t *timetable) byStart() []int {
	order := make([]int, len(t.Ends))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(t.Plan.Starts[a], t.Plan.Starts[b]), cmp.Compare(t.Ends[a], t.Ends[b]), a-b)
	})
	return order
}

// Links returns links from each activity to those that take its resources over.
// Any times that keep them and the problem's own overload nothing. An activity
// takes first from what precedes it anyway, then from what is unused, and then
// from what has been free longest.
func Links(p *model.Problem, plan model.Plan, ends []model.Time) (links []model.Link) {
	t := &timetable{plan, ends}
	pools := contested(p, t)
	if pools == nil {
		return nil
	}
	ancestry := newAncestry(p)
	for _, i := range t.byStart() {
		ancestry.enter(i)
		if t.Ends[i] <= t.Plan.Starts[i] {
			continue
		}
		for _, d := range p.Activities[i].Modes[t.Plan.Modes[i]].Demands {
			if pool := pools[d.Resource]; pool != nil {
				for _, from := range pool.take(i, d.Amount, t, ancestry) {
					links = append(links, model.Link{From: from, To: i})
					ancestry.add(from, i)
				}
			}
		}
	}
	return links
}

// contested returns a pool for each renewable resource that could be overloaded, or nil if none could.
func contested(p *model.Problem, t *timetable) (pools []*pool) {
	total := make([]int64, len(p.Resources))
	for i, m := range t.Plan.Modes {
		for _, d := range p.Activities[i].Modes[m].Demands {
			total[d.Resource] += d.Amount
		}
	}
	for r, resource := range p.Resources {
		if resource.Budget || total[r] <= resource.Capacity {
			continue
		}
		if pools == nil {
			pools = make([]*pool, len(p.Resources))
		}
		pools[r] = &pool{unused: resource.Capacity}
	}
	return pools
}

// take gives an activity its amount, and returns the holders that it newly follows.
func (p *pool) take(i int, amount int64, t *timetable, ancestry *ancestry) (follows []int) {
	endsAfter := func(point model.Time) int {
		at, _ := slices.BinarySearchFunc(p.holdings, point+1, func(h holding, point model.Time) int { return cmp.Compare(t.Ends[h.activity], point) })
		return at
	}
	free, need := endsAfter(t.Plan.Starts[i]), amount
	draw := func(from *int64) bool {
		taken := min(need, *from)
		need, *from = need-taken, *from-taken
		return taken > 0
	}
	latest := max(0, free-poolSearch)
	for k := free - 1; k >= latest && need > 0; k-- {
		if ancestry.precedes(p.holdings[k].activity, i) {
			draw(&p.holdings[k].amount)
		}
	}
	draw(&p.unused)
	for k := 0; k < free && need > 0; k++ {
		if draw(&p.holdings[k].amount) {
			follows = append(follows, p.holdings[k].activity)
		}
	}
	empty := func(h holding) bool { return h.amount == 0 }
	p.holdings = p.holdings[:latest+len(slices.DeleteFunc(p.holdings[latest:], empty))]
	for len(p.holdings) > 0 && empty(p.holdings[0]) {
		p.holdings = p.holdings[1:]
	}
	p.holdings = slices.Insert(p.holdings, endsAfter(t.Ends[i]), holding{i, amount - need})
	return follows
}

// ancestry knows which activities must end before another starts: all of them in
// a small plan, and the direct predecessors in a large one.
type ancestry struct {
	// before has the predecessors that each activity's own links give it.
	before [][]int32
	words  int
	bits   []uint64
	// direct is 1 + the activity that each one was last found to precede.
	direct []int
}

func newAncestry(p *model.Problem) *ancestry {
	n := len(p.Activities)
	a := &ancestry{before: make([][]int32, n), direct: make([]int, n)}
	for _, link := range p.Links {
		if link.Type == model.FS && link.Lag >= 0 {
			a.before[link.To] = append(a.before[link.To], int32(link.From))
		}
	}
	if n <= tracedActivities {
		a.words = (n + 63) / 64
		a.bits = make([]uint64, n*a.words)
	}
	return a
}

// enter takes in an activity's own links. Activities enter in order of their starts.
func (a *ancestry) enter(i int) {
	for _, from := range a.before[i] {
		a.add(int(from), i)
	}
}

func (a *ancestry) add(from, to int) {
	if a.direct[from] = to + 1; a.words == 0 {
		return
	}
	for w := range a.words {
		a.bits[to*a.words+w] |= a.bits[from*a.words+w]
	}
	a.bits[to*a.words+from/64] |= 1 << (from % 64)
}

func (a *ancestry) precedes(from, to int) bool {
	return a.direct[from] == to+1 || a.words > 0 && a.bits[to*a.words+from/64]&(1<<(from%64)) != 0
}
