package request

import (
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// fromNow notes where the previous plan had work that has not begun, and frees it from dates that would hold it in the past.
func (p *Project) fromNow(a *model.Activity, w *Work) {
	now := p.Now.Time
	if row := p.Revision.Row(w.Source.ID); row != nil && !p.Revision.reranked[row.ID] {
		start, _ := p.Clock.Times(row)
		a.Previous = model.At(start)
		a.PreviousMode, a.PreviousCrew, _ = p.wayOf(w, row)
	}
	if a.Release = max(a.Release, now); a.Timing == nil {
		return
	}
	freed := *a.Timing
	freed.Mandatory, freed.Delay = freed.Mandatory && a.Previous.Set && a.Previous.Time >= now, 0
	freed.ActualStart, freed.ActualEnd, freed.Remaining, freed.Resume = model.Limit{}, model.Limit{}, model.Limit{}, model.Limit{}
	if freed.FixedStart.Time < now {
		freed.FixedStart, freed.FixedEnd = model.Limit{}, model.Limit{}
	}
	a.Timing = &freed
}

// wayOf returns the mode and the crew with which a row does a work. They are exact if the work can still be done so.
func (p *Project) wayOf(w *Work, row *gen.Row) (mode int, crew []model.Assignment, exact bool) {
	members := row.Assignments
	if members == nil && row.Assigned != nil {
		members = []gen.Assignment{{Resource: *row.Assigned, Amount: 1}}
	}
	for _, member := range members {
		crew = append(crew, model.Assignment{Resource: p.resources[member.Resource], Amount: p.amounts.nearest(member.Amount)})
	}
	for m, label := range slices.Backward(w.Labels) {
		if int64(label.Mode) != codec.Or(row.Mode, 0) {
			continue
		}
		mode = m
		if seated := slices.Clone(crew); p.seat(seated, w.Modes[m].Needs) {
			return m, seated, true
		}
	}
	return mode, crew, w.Labels == nil && crew == nil
}

// seat gives the members of a crew, in order, the needs that they fill, and reports whether they fill just those.
func (p *Project) seat(crew []model.Assignment, needs []model.Need) bool {
	for k, need := range needs {
		for open := int64(need.Count) * need.Amount; open > 0; crew = crew[1:] {
			if len(crew) > 0 && p.Base.Yields(&need, crew[0].Resource) {
				crew[0].Amount = max(crew[0].Amount, need.Amount)
			}
			if len(crew) == 0 || crew[0].Amount > open || crew[0].Amount%need.Amount != 0 || !slices.Contains(need.Resources, crew[0].Resource) {
				return false
			}
			crew[0].Need, open = k, open-crew[0].Amount
		}
	}
	return len(crew) == 0
}

// PreviousEnd returns when the previous plan ended.
func (p *Project) PreviousEnd() (end model.Time) {
	for _, row := range p.Revision.rows {
		end = max(end, p.Clock.Point(row.End, row.EndDate))
	}
	return end
}

// Unmoved returns the solution in which all that has not begun is as in the previous plan, which
// may no longer be valid. It is nil if some work is new, or cannot be done as it was. Other tools' date
// rules let a valid solution break links, so under those it is nil if anything has changed at all.
func (n *Network) Unmoved() *model.Solution {
	count, project := len(n.Leaves), n.Project
	s := &model.Solution{
		Starts: make([]model.Time, count), Ends: make([]model.Time, count), Durations: make([]model.Time, count),
		Modes: make([]int, count), Crews: make([][]model.Assignment, count), Segments: make([][]model.Segment, count),
	}
	var junctions bool
	ruled, changed := n.Problem.Rules != model.Plain, project.Revision.Edited
	for i := range count {
		a, step, row := &n.Problem.Activities[i], n.Step(i), project.Revision.Row(n.ID(i))
		progress := step.Progress
		ruled = ruled || step.Work.Timing != nil
		switch {
		case progress != nil && progress.Restaffed:
			return nil
		case progress != nil:
			s.Starts[i], s.Ends[i], s.Durations[i], s.Crews[i] = progress.Start, progress.End, a.Modes[0].Duration, progress.crew
			start, end := project.Clock.Times(row)
			if changed = changed || start != progress.Start || end != progress.End; a.Timing.Waits {
				s.Segments[i] = restOf(project.Clock.Stretches(row, step.Work.Elapsed()), a.Previous.Time)
				s.Ends[i] = s.Segments[i][len(s.Segments[i])-1].End
			} else if a.Timing.Remaining.Set {
				s.Segments[i] = []model.Segment{{Start: n.Problem.HoursIn(s, i).Next(a.Timing.Resume.Time), End: progress.End}}
			}
		case a.Previous.Set:
			var exact bool
			if s.Modes[i], s.Crews[i], exact = project.wayOf(step.Work, row); !exact {
				return nil
			}
			s.Starts[i], s.Ends[i] = project.Clock.Times(row)
			if s.Durations[i] = project.Clock.Ticks(row.Duration, step.Work.Elapsed()); a.Interruptible && len(row.Segments) > 0 {
				s.Segments[i] = restOf(project.Clock.Stretches(row, step.Work.Elapsed()), s.Starts[i])
			}
			if mode := &a.Modes[s.Modes[i]]; n.Problem.Paced(mode) {
				s.Durations[i] = mode.Duration // the check tells whether its times still do that
			}
			changed = changed || s.Starts[i] < project.Now.Time
			if s.Durations[i] != a.Modes[s.Modes[i]].Duration && !n.Problem.TimingOf(i).Pinned() {
				return nil
			}
		case step.Work.Hidden:
			s.Starts[i], s.Ends[i], junctions = a.Release, a.Release, true
		default:
			return nil
		}
	}
	if ruled && changed {
		return nil
	}
	// A junction has no row, and lies where its links put it. A chain of more than a few fails the check, at no harm.
	for pass := 0; pass < 4 && junctions; pass++ {
		for _, link := range n.Problem.Links {
			if to := link.To; n.Work(to).Hidden && !n.Problem.Activities[to].Previous.Set {
				from := s.Starts[link.From]
				if link.Type.FromEnd() {
					from = s.Ends[link.From]
				}
				s.Starts[to] = max(s.Starts[to], n.Problem.HoursOf(link.Calendar).Add(from, link.Lag))
				s.Ends[to] = s.Starts[to]
			}
		}
	}
	s.Setups = n.Problem.Changeovers(s)
	return s
}

// restOf returns what lies after a point of some stretches: at least the last, if only empty.
func restOf(stretches []Stretch, from model.Time) (segments []model.Segment) {
	for k, s := range stretches {
		if s.End > from || k == len(stretches)-1 {
			segments = append(segments, model.Segment{Start: max(s.Start, from), End: max(s.End, from)})
		}
	}
	return segments
}
