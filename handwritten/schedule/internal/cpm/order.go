package cpm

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

// pool is who has each part of one resource, in order of their ends.
type pool struct {
	unused int64
	holds  []model.Hold
}

// ordered returns the network of a solution in which nothing pauses: its links, and
// arcs from each activity to those that take its resources over. Any times that keep
// them overload nothing. An activity takes first from what precedes it anyway, then
// from what is unused, and then from what has been free longest.
func ordered(p *model.Problem, s *model.Solution) *Network {
	n := links(p)
	n.crews = s.Crews
	defer n.index()
	if p.Unlevelled {
		return n
	}
	type claim struct {
		*model.Hold
		pool int
	}
	var claims []claim
	var pools []pool
	for r, all := range p.Holds(s, false) {
		if len(p.Resources[r].Setups) > 0 {
			n.addSetups(r, all)
		}
		for resource, holds := range p.Resources[r].Limits(all) {
			unused := resource.Most()
			if slices.Contains(p.Objective, model.PeakLoad) {
				unused = min(unused, model.Peak(holds))
			}
			var total int64
			for _, hold := range holds {
				total = model.AddProduct(total, 1, hold.Amount)
			}
			outages := resource.Outages(unused)
			if total <= unused && outages == nil && len(resource.Setups) == 0 {
				continue
			}
			for _, list := range [...][]model.Hold{outages, holds} {
				for k := range list {
					claims = append(claims, claim{&list[k], len(pools)})
				}
			}
			pools = append(pools, pool{unused: unused})
		}
	}
	if claims == nil {
		return n
	}
	slices.SortFunc(claims, func(a, b claim) int {
		if a.Start != b.Start {
			return cmp.Compare(a.Start, b.Start)
		}
		return cmp.Or(cmp.Compare(a.End, b.End), a.Activity-b.Activity, a.pool-b.pool)
	})
	n.freedAt, n.neededAt = slices.Repeat([]Time{anytime}, len(s.Ends)), slices.Repeat([]Time{never}, len(s.Ends))
	ancestry := newAncestry(n, s)
	for _, c := range claims {
		ancestry.enter(*c.Hold)
		pools[c.pool].take(*c.Hold, ancestry, func(from model.Hold) {
			// Work that cannot move takes the resource when it is due, as an outage does.
			if from.Activity >= 0 && (c.Activity < 0 || p.TimingOf(c.Activity).Overrides()) && c.Start < n.neededAt[from.Activity] {
				n.neededAt[from.Activity] = c.Start
			}
			switch {
			case from.Activity >= 0 && c.Activity >= 0:
				n.Arcs = append(n.Arcs, Arc{From: from.Activity, To: c.Activity, FromEnd: true, link: -1})
				ancestry.add(from.Activity, c.Activity)
			case c.Activity >= 0 && from.End > n.freedAt[c.Activity]:
				n.freedAt[c.Activity] = from.End
			}
		})
	}
	return n
}

// addSetups chains all the work on a resource that does one thing at a time.
func (n *Network) addSetups(r int, holds []model.Hold) {
	resource := &n.Resources[r]
	for k := 1; k < len(holds); k++ {
		a := Arc{From: holds[k-1].Activity, To: holds[k].Activity, FromEnd: true, Calendar: resource.Calendar, link: -1}
		if a.From != a.To && !n.TimingOf(a.To).Overrides() {
			// Two pieces of one activity need no setup.
			a.Lag = resource.Setups[model.Change{From: n.Activities[a.From].Family, To: n.Activities[a.To].Family}]
			a.Lag = min(a.Lag, n.HoursOf(a.Calendar).Work(holds[k-1].End, holds[k].Start))
			n.Arcs = append(n.Arcs, a)
		}
	}
}

// take gives a hold its amount, and calls follow for each holder that it newly follows.
func (p *pool) take(hold model.Hold, ancestry *ancestry, follow func(model.Hold)) {
	endsAfter := func(point Time) int {
		at, _ := slices.BinarySearchFunc(p.holds, point+1, func(h model.Hold, point Time) int { return cmp.Compare(h.End, point) })
		return at
	}
	free, need := endsAfter(hold.Start), hold.Amount
	draw := func(from *int64) bool {
		taken := min(need, *from)
		need, *from = need-taken, *from-taken
		return taken > 0
	}
	latest := max(0, free-poolSearch)
	for k := free - 1; k >= latest && need > 0; k-- {
		if ancestry.precedes(p.holds[k].Activity, hold.Activity) {
			draw(&p.holds[k].Amount)
		}
	}
	draw(&p.unused)
	for k := 0; k < free && need > 0; k++ {
		if draw(&p.holds[k].Amount) {
			follow(p.holds[k])
		}
	}
	empty := func(h model.Hold) bool { return h.Amount == 0 }
	p.holds = p.holds[:latest+len(slices.DeleteFunc(p.holds[latest:], empty))]
	for len(p.holds) > 0 && empty(p.holds[0]) {
		p.holds = p.holds[1:]
	}
	hold.Amount -= need
	p.holds = slices.Insert(p.holds, endsAfter(hold.End), hold)
}

// ancestry knows which activities must end before another starts: all of them in
// a small plan, and the direct predecessors in a large one.
type ancestry struct {
	// before has the predecessors that each activity's own links give it.
	before [][]int32
	// waiting holds the activities that have not entered, by start.
	waiting  []int32
	solution *model.Solution
	words    int
	bits     []uint64
	// direct is 1 + the activity that each one was last found to precede.
	direct []int
}

func newAncestry(n *Network, s *model.Solution) *ancestry {
	count := len(n.Activities)
	a := &ancestry{before: make([][]int32, count), direct: make([]int, count), solution: s}
	for k := range n.Arcs {
		if arc := &n.Arcs[k]; arc.FromEnd && !arc.ToEnd && arc.Lag >= 0 && !arc.Reversed && !n.TimingOf(arc.To).Overrides() {
			a.before[arc.To] = append(a.before[arc.To], int32(arc.From))
		}
	}
	if count <= tracedActivities {
		a.words = (count + 63) / 64
		a.bits = make([]uint64, count*a.words)
		for i := range int32(count) {
			a.waiting = append(a.waiting, i)
		}
		slices.SortStableFunc(a.waiting, func(i, j int32) int {
			return cmp.Or(cmp.Compare(s.Starts[i], s.Starts[j]), cmp.Compare(s.Ends[i], s.Ends[j]))
		})
	}
	return a
}

// enter takes in the links of a hold's activity, and of all that started before it.
func (a *ancestry) enter(hold model.Hold) {
	links := func(i int) {
		for _, from := range a.before[i] {
			a.add(int(from), i)
		}
		a.before[i] = nil
	}
	for ; len(a.waiting) > 0 && min(a.solution.Ends[a.waiting[0]]-1, a.solution.Starts[a.waiting[0]]) < hold.Start; a.waiting = a.waiting[1:] {
		links(int(a.waiting[0]))
	}
	if hold.Activity >= 0 {
		links(hold.Activity)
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

// precedes counts one outage as before another, so that they pass on the same part of a resource.
func (a *ancestry) precedes(from, to int) bool {
	if from < 0 || to < 0 {
		return from == to
	}
	return a.direct[from] == to+1 || a.words > 0 && a.bits[to*a.words+from/64]&(1<<(from%64)) != 0
}
