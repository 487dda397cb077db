package cpm

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/cpm/stn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Faults finds what rules out every solution and takes no times to see: one cycle in
// each component of links or, failing that, the activities that need more than there is.
//
// A loop is not a cycle if it has a negative or a maximum lag; whether its times
// fit is left to [Earliest]. A request that has such lags may write a maximum lag as
// a link the other way, so with mayTie a loop that only ties starts together, or
// ends, is a maximum lag of 0.
func Faults(p *model.Problem, mayTie bool) []model.Fault {
	if cycles := cycles(p, mayTie); len(cycles) > 0 {
		return cycles
	}
	return Shortages(p)
}

// Shortages returns a fault for each activity that needs more than there is in every mode.
func Shortages(p *model.Problem) (faults []model.Fault) {
	s := &supply{Problem: p}
	for i := range p.Activities {
		if p.TimingOf(i).Pinned() || p.TimingOf(i).Begun() && !p.TimingOf(i).Waits {
			continue
		}
		if fault := s.shortage(i); fault != nil {
			if p.Activities[i].Release > 0 && slices.ContainsFunc(fault.Resources, func(r int) bool { return len(p.Resources[r].Steps) > 0 }) {
				fault.Releases, fault.Minimal = []int{i}, false // there may have been enough before
			}
			faults = append(faults, *fault)
		}
	}
	return faults
}

// supply has the room in which crews are matched.
type supply struct {
	*model.Problem
	matcher    model.Matcher
	candidates []model.Candidate
}

// shortage names a resource that is too small for each mode or, if a mode has
// enough of those, the crew that comes nearest. It is nil if one mode fits.
func (s *supply) shortage(i int) *model.Fault {
	var demand, crew *model.Fault
	for m := range s.Activities[i].Modes {
		mode := &s.Activities[i].Modes[m]
		k := slices.IndexFunc(mode.Demands, func(d model.Demand) bool {
			return d.Amount > s.MostFor(i, mode, d.Resource) && (s.Resources[d.Resource].Budget || mode.Duration > 0 && !s.Unlevelled)
		})
		if k < 0 {
			fault := s.crewFault(i, mode)
			if fault == nil {
				return nil
			}
			if fault.Activities, fault.Mode = []int{i}, m; crew == nil || fault.Excess < crew.Excess {
				crew = fault
			}
			continue
		}
		d := mode.Demands[k]
		if demand == nil {
			demand = &model.Fault{Kind: model.FaultDemand, Activities: []int{i}, Excess: model.MaxAmount, Minimal: true}
		}
		if at, named := slices.BinarySearch(demand.Resources, d.Resource); !named {
			demand.Resources = slices.Insert(demand.Resources, at, d.Resource)
		}
		if demand.Excess = min(demand.Excess, d.Amount-s.MostFor(i, mode, d.Resource)); len(demand.Resources) > 1 {
			demand.Excess = 0
		}
	}
	if crew != nil {
		return crew
	}
	return demand
}

func (s *supply) crewFault(i int, mode *model.Mode) *model.Fault {
	if len(mode.Needs) == 0 {
		return nil
	}
	s.matcher.Reset(mode.Needs)
	s.candidates = model.Candidates(s.candidates[:0], mode.Needs)
	for _, c := range s.candidates {
		s.matcher.Offer(c.Resource, c.Suits, s.Room(mode, c, s.MostFor(i, mode, c.Resource)))
	}
	if s.matcher.Full() {
		return nil
	}
	needs, places := s.matcher.Shortfall()
	fault := &model.Fault{Kind: model.FaultCrew, Excess: int64(places), Minimal: true}
	for k := range mode.Needs {
		if needs>>k&1 == 1 {
			fault.Needs = append(fault.Needs, k)
		}
	}
	for _, c := range s.candidates {
		if c.Suits&needs != 0 {
			fault.Resources = append(fault.Resources, c.Resource)
		}
	}
	return fault
}

func cycles(p *model.Problem, mayTie bool) (faults []model.Fault) {
	forward := func(link model.Link) bool { return link.Lag >= 0 && !link.MaxLag.Set }
	if !slices.ContainsFunc(p.Links, func(link model.Link) bool { return forward(link) && link.From >= link.To }) {
		return nil // every activity is listed after its predecessors
	}
	graph := stn.New(len(p.Activities), len(p.Links), func(k int) stn.Arc {
		if link := p.Links[k]; forward(link) {
			return stn.Arc{From: link.From, To: link.To}
		}
		return stn.Arc{} // which joins nothing
	})
	inLoop := func(link model.Link) bool {
		return forward(link) && graph.Component[link.From] == graph.Component[link.To]
	}
	via := make([]int32, len(p.Activities))
	kinds, reported := map[int32]model.LinkType{}, map[int32]bool{}
	for k, link := range p.Links {
		label := graph.Component[link.From]
		if !inLoop(link) || reported[label] {
			continue
		}
		if _, seen := kinds[label]; !seen {
			kinds[label] = link.Type
		}
		ties := mayTie && link.Lag == 0 && link.From != link.To && link.Type == kinds[label] && link.Type.FromEnd() == link.Type.ToEnd()
		if !ties {
			reported[label], faults = true, append(faults, loopThrough(p, k, graph.Out, inLoop, via))
		}
	}
	slices.SortFunc(faults, func(a, b model.Fault) int { return a.Activities[0] - b.Activities[0] })
	return faults
}

// loopThrough returns the shortest loop that has a link, from its first activity.
// Via is scratch: 1 + the link by which each activity was reached.
func loopThrough(p *model.Problem, link int, leaving stn.Lists, usable func(model.Link) bool, via []int32) model.Fault {
	first := p.Links[link]
	via[first.To] = int32(link) + 1
	for open := []int{first.To}; via[first.From] == 0; open = open[1:] {
		for _, k := range leaving.At(open[0]) {
			if next := p.Links[k]; usable(next) && via[next.To] == 0 {
				via[next.To], open = k+1, append(open, next.To)
			}
		}
	}
	var loop []int
	for at := first.From; loop == nil || at != first.From; at = p.Links[via[at]-1].From {
		loop = append(loop, int(via[at]-1))
	}
	slices.Reverse(loop)
	fault := model.Fault{Kind: model.FaultCycle, Minimal: true, Links: fromLowest(loop, func(k int) int { return p.Links[k].From })}
	for _, k := range fault.Links {
		fault.Activities = append(fault.Activities, p.Links[k].From)
	}
	return fault
}

// fromLowest turns a loop of arcs so that it begins at its lowest point.
func fromLowest(loop []int, from func(arc int) int) []int {
	first := slices.Index(loop, slices.MinFunc(loop, func(a, b int) int { return from(a) - from(b) }))
	return slices.Concat(loop[first:], loop[:first])
}
