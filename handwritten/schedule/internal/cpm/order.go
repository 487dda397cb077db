package cpm

import (
	"cmp"
	"math/big"
	"slices"
	"sort"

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
	number int
	unused int64
	holds  []model.Hold
}

// claim is a hold on a pool.
type claim struct {
	*model.Hold
	pool *pool
}

// ordered returns the network of a solution in which nothing pauses: its links, and
// arcs from each activity to those that take its resources over. Any times that keep
// them overload nothing. An activity takes first from what precedes it anyway, then
// from what is unused, and then from what has been free longest.
func ordered(p *model.Problem, s *model.Solution) *Network {
	n := links(p)
	n.crews = s.Crews
	defer n.index()
	claims := n.claims(s)
	if claims == nil {
		return n
	}
	count, entering := len(s.Ends), n.entering()
	n.freedAt, n.neededAt = slices.Repeat([]Time{anytime}, count), slices.Repeat([]Time{never}, count)
	ancestry := &ancestry{direct: make([]int, count)}
	if count <= tracedActivities {
		// Each activity gets a turn, with a claim on nothing, so that it passes its predecessors on.
		ancestry.all = make([]big.Int, count)
		for i := range count {
			claims = append(claims, claim{&model.Hold{Segment: model.Segment{Start: s.Starts[i], End: s.Ends[i]}, Activity: i}, &pool{}})
		}
	}
	slices.SortFunc(claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), a.Activity-b.Activity, a.pool.number-b.pool.number)
	})
	entered := make([]bool, count)
	n.Arcs = slices.Grow(n.Arcs, 3*len(claims)/2)
	for _, c := range claims {
		if i := c.Activity; i >= 0 && !entered[i] && !p.TimingOf(i).Overrides() {
			entered[i] = true
			for _, k := range entering.At(i) {
				if a := &n.Arcs[k]; a.FromEnd && !a.ToEnd && a.Lag >= 0 && !a.Reversed {
					ancestry.add(a.From, i)
				}
			}
		}
		for _, from := range c.pool.take(*c.Hold, ancestry) {
			// Work that cannot move takes the resource when it is due, as an outage does.
			if from.Activity >= 0 && (c.Activity < 0 || p.TimingOf(c.Activity).Overrides()) {
				n.neededAt[from.Activity] = min(n.neededAt[from.Activity], c.Start)
			}
			if from.Activity >= 0 && c.Activity >= 0 {
				n.Arcs = append(n.Arcs, Arc{From: from.Activity, To: c.Activity, FromEnd: true, link: -1})
				ancestry.add(from.Activity, c.Activity)
			} else if c.Activity >= 0 {
				n.freedAt[c.Activity] = max(n.freedAt[c.Activity], from.End)
			}
		}
	}
	return n
}

// claims lists the holds and outages of each resource that is contested, and adds the arcs of changeovers.
func (n *Network) claims(s *model.Solution) (claims []claim) {
	if n.Unlevelled {
		return nil
	}
	for r, all := range n.Holds(s, false) {
		if len(n.Resources[r].Setups) > 0 {
			n.addSetups(r, all)
		}
		for resource, holds := range n.Resources[r].Limits(all) {
			pool := &pool{number: len(claims), unused: resource.Most()}
			if slices.Contains(n.Objective, model.PeakLoad) {
				pool.unused = min(pool.unused, model.Peak(holds))
			}
			var total int64
			for _, hold := range holds {
				total = model.AddProduct(total, 1, hold.Amount)
			}
			if outages := resource.Outages(pool.unused); total > pool.unused || outages != nil || len(resource.Setups) > 0 {
				holds = append(slices.Clip(holds), outages...)
				for k := range holds {
					claims = append(claims, claim{&holds[k], pool})
				}
			}
		}
	}
	return claims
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

// take gives a hold its amount, and returns the holders that it newly follows.
func (p *pool) take(hold model.Hold, ancestry *ancestry) (follows []model.Hold) {
	endsAfter := func(point Time) int {
		return sort.Search(len(p.holds), func(k int) bool { return p.holds[k].End > point })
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
			follows = append(follows, p.holds[k])
		}
	}
	empty := func(h model.Hold) bool { return h.Amount == 0 }
	p.holds = p.holds[:latest+len(slices.DeleteFunc(p.holds[latest:], empty))]
	for len(p.holds) > 0 && empty(p.holds[0]) {
		p.holds = p.holds[1:]
	}
	hold.Amount -= need
	p.holds = slices.Insert(p.holds, endsAfter(hold.End), hold)
	return follows
}

// ancestry knows which activities must end before another starts: all of them in
// a small plan, and the direct predecessors in a large one.
type ancestry struct {
	// direct is 1 + the activity that each one was last found to precede.
	direct []int
	// all has a bit for each that precedes an activity.
	all []big.Int
}

func (a *ancestry) add(from, to int) {
	if a.direct[from] = to + 1; a.all != nil {
		before := &a.all[to]
		before.SetBit(before.Or(before, &a.all[from]), from, 1)
	}
}

// precedes counts one outage as before another, so that they pass on the same part of a resource.
func (a *ancestry) precedes(from, to int) bool {
	if from < 0 || to < 0 {
		return from == to
	}
	return a.direct[from] == to+1 || a.all != nil && a.all[to].Bit(from) == 1
}
