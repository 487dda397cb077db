package temporal

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// Faults finds what rules out every plan and takes no search: one cycle in each
// knot of links or, failing that, the activities that need more than there is.
//
// A loop is not a cycle if it has a negative or a greatest lag; whether its times
// fit is left to [Engine.Solve]. A request that has such lags may write a greatest
// lag as a link the other way, so there a loop that only ties starts together, or
// ends, is a greatest lag of 0.
func (Engine) Faults(n *network.Network) []model.Fault {
	if cycles := cycles(&n.Base, n.Project.Windows); len(cycles) > 0 {
		return cycles
	}
	var faults []model.Fault
	for i := range n.Base.Activities {
		if resources := lacking(&n.Base, &n.Base.Activities[i]); resources != nil && !overrides(n, i) {
			faults = append(faults, model.Fault{Kind: model.FaultDemand, Activities: []int{i}, Resources: resources, Minimal: true})
		}
	}
	return faults
}

// overrides reports whether an activity's dates stand whatever its resources.
func overrides(n *network.Network, activity int) bool {
	if n.Timing == nil || n.Timing[activity] == nil {
		return false
	}
	t := n.Timing[activity]
	return t.ActualStart.Set || t.ActualEnd.Set || t.FixedStart.Set || t.SpansLinks
}

// lacking lists a resource that is too small for each mode, or nil if one mode fits.
func lacking(p *model.Problem, a *model.Activity) (resources []int) {
	for _, mode := range a.Modes {
		k := slices.IndexFunc(mode.Demands, func(d model.Demand) bool {
			resource := p.Resources[d.Resource]
			return d.Amount > resource.Capacity && (resource.Budget || mode.Duration > 0)
		})
		if k < 0 {
			return nil
		}
		if r := mode.Demands[k].Resource; !slices.Contains(resources, r) {
			resources = append(resources, r)
		}
	}
	return resources
}

func cycles(p *model.Problem, mayTie bool) (faults []model.Fault) {
	forward := func(link model.Link) bool { return link.Lag >= 0 && !link.MaxLag.Set }
	if !slices.ContainsFunc(p.Links, func(link model.Link) bool { return forward(link) && link.From >= link.To }) {
		return nil // every activity is listed after its predecessors
	}
	arcs := make([]stn.Arc, 0, len(p.Links))
	for _, link := range p.Links {
		if forward(link) {
			arcs = append(arcs, stn.Arc{From: link.From, To: link.To})
		}
	}
	knot := stn.New(len(p.Activities), arcs).Components()
	inKnot := func(link model.Link) bool { return forward(link) && knot[link.From] == knot[link.To] }
	if !slices.ContainsFunc(p.Links, inKnot) {
		return nil
	}
	leaving, via := groupLinks(len(p.Activities), p.Links, predecessor), make([]int32, len(p.Activities))
	kinds, reported := map[int32]model.LinkType{}, map[int32]bool{}
	for k, link := range p.Links {
		label := knot[link.From]
		if !inKnot(link) || reported[label] {
			continue
		}
		if _, seen := kinds[label]; !seen {
			kinds[label] = link.Type
		}
		ties := mayTie && link.Lag == 0 && link.From != link.To && link.Type == kinds[label] && link.Type.FromEnd() == link.Type.ToEnd()
		if !ties {
			reported[label], faults = true, append(faults, loopThrough(p, k, leaving, inKnot, via))
		}
	}
	slices.SortFunc(faults, func(a, b model.Fault) int { return a.Activities[0] - b.Activities[0] })
	return faults
}

// loopThrough returns the shortest loop that has a link, from its first activity.
// Via is scratch: 1 + the link by which each activity was reached.
func loopThrough(p *model.Problem, link int, leaving linksBy, usable func(model.Link) bool, via []int32) model.Fault {
	first := p.Links[link]
	via[first.To] = int32(link) + 1
	for open := []int{first.To}; via[first.From] == 0; open = open[1:] {
		for _, k := range leaving.at(open[0]) {
			if next := p.Links[k]; usable(next) && via[next.To] == 0 {
				via[next.To], open = k+1, append(open, next.To)
			}
		}
	}
	fault := model.Fault{Kind: model.FaultCycle, Minimal: true}
	for at := first.From; len(fault.Links) == 0 || at != first.From; {
		k := int(via[at] - 1)
		at = p.Links[k].From
		fault.Activities, fault.Links = append(fault.Activities, at), append(fault.Links, k)
	}
	slices.Reverse(fault.Activities)
	slices.Reverse(fault.Links)
	lowest := slices.Index(fault.Activities, slices.Min(fault.Activities))
	fault.Activities = slices.Concat(fault.Activities[lowest:], fault.Activities[:lowest])
	fault.Links = slices.Concat(fault.Links[lowest:], fault.Links[:lowest])
	return fault
}
