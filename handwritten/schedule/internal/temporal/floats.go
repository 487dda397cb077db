package temporal

import (
	"errors"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/handover"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// AddFloats gives a timetable its floats and its critical path. They count the
// order in which the plan uses resources as part of its links.
func (Engine) AddFloats(n *network.Network, t *Timetable) error {
	if t.TotalFloat != nil {
		return nil
	}
	p := n.Base
	if extra := handover.Links(&p, t.Plan, t.Ends); len(extra) > 0 {
		p.Links = slices.Concat(p.Links, extra)
	}
	if len(p.Projects) > 0 {
		p.Activities = holdToDueDates(&p, t)
	}
	times, fault := stn.Analyze(&p, t.Plan.Modes)
	if fault != nil {
		return errors.New("the plan's own order of work has no schedule")
	}
	latest, _ := times.Latest(t.Makespan)
	t.TotalFloat, t.Critical = make([]int64, len(latest)), make([]bool, len(latest))
	for i, start := range t.Plan.Starts {
		t.TotalFloat[i] = latest[i] - start
		actual := n.Steps[n.Leaves[i]].Actual
		t.Critical[i] = t.TotalFloat[i] <= 0 && actual == nil
	}
	t.FreeFloat = freeFloats(n, &p, t)
	t.CriticalPath = criticalPath(&p, t)
	// Work begun cannot move, so it has no float; it is critical if the end waits for it.
	for _, i := range t.CriticalPath {
		actual := n.Steps[n.Leaves[i]].Actual
		t.Critical[i] = actual == nil || !actual.Done
	}
	t.CriticalPath = slices.DeleteFunc(t.CriticalPath, func(i int) bool { return !t.Critical[i] })
	return nil
}

// holdToDueDates keeps each project from slipping past its due date, or further past it.
func holdToDueDates(p *model.Problem, t *Timetable) []model.Activity {
	activities := slices.Clone(p.Activities)
	for _, project := range p.Projects {
		limit := project.Due
		for _, i := range project.Activities {
			limit = max(limit, t.Ends[i])
		}
		for _, i := range project.Activities {
			if deadline := &activities[i].Deadline; !deadline.Set || limit < deadline.Time {
				*deadline = model.At(limit)
			}
		}
	}
	return activities
}

// gap is the time between the two ends that a link joins.
func gap(link model.Link, t *Timetable) model.Time {
	from, to := t.Plan.Starts[link.From], t.Plan.Starts[link.To]
	if link.Type.FromEnd() {
		from = t.Ends[link.From]
	}
	if link.Type.ToEnd() {
		to = t.Ends[link.To]
	}
	return to - from
}

// hiddenDepth is through how many milestones without a row a free float is followed.
const hiddenDepth = 8

func freeFloats(n *network.Network, p *model.Problem, t *Timetable) []int64 {
	hidden := make([]bool, len(t.Ends))
	for i := range hidden {
		hidden[i] = n.Work(i).Hidden
	}
	free := make([]int64, len(t.Ends))
	for range hiddenDepth {
		next := slices.Clone(t.TotalFloat)
		limit := func(i, other int, room int64) {
			if hidden[other] {
				room += free[other]
			}
			next[i] = min(next[i], room)
		}
		for _, link := range p.Links {
			if limit(link.From, link.To, gap(link, t)-link.Lag); link.MaxLag.Set {
				limit(link.To, link.From, link.MaxLag.Time-gap(link, t))
			}
		}
		if free = next; !slices.Contains(hidden, true) {
			break
		}
	}
	return free
}

// criticalPath walks back from the end along links that have no room.
func criticalPath(p *model.Problem, t *Timetable) (path []int) {
	entering, leaving := groupLinks(len(t.Ends), p.Links, successor), groupLinks(len(t.Ends), p.Links, predecessor)
	onPath := make([]bool, len(t.Ends))
	driver := func(i int) int {
		for _, k := range entering.at(i) {
			if link := p.Links[k]; gap(link, t) == link.Lag && !onPath[link.From] {
				return link.From
			}
		}
		for _, k := range leaving.at(i) {
			if link := p.Links[k]; link.MaxLag.Set && gap(link, t) == link.MaxLag.Time && !onPath[link.To] {
				return link.To
			}
		}
		return -1
	}
	for i := lastToEnd(t); i >= 0; i = driver(i) {
		onPath[i], path = true, append(path, i)
	}
	slices.Reverse(path)
	return path
}

// lastToEnd prefers, of those that end last, the last milestone.
func lastToEnd(t *Timetable) int {
	last := -1
	for i, end := range t.Ends {
		if end == t.Makespan && (last < 0 || t.Durations[i] == 0) {
			last = i
		}
	}
	return last
}
