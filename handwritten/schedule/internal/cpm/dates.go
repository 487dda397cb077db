package cpm

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/check"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Date completes a solution of which the modes, the crews and the starts are
// known, those of begun work being for what remains of it. Links decide on which
// side of a pause each milestone lies, and the date rules have the last word.
func (n *Network) Date(draft *model.Solution) (model.Solution, error) {
	n.crews = draft.Crews
	t := newTimes(len(draft.Starts), draft.Modes, anytime)
	n.forward(t, func(i int) bool {
		k := n.task(i, t.modes[i])
		if k.work == 0 && k.timing.Delay > 0 {
			k.timing = new(*k.timing)
			k.timing.Delay = 0 // The draft has had it.
		}
		w := window{end: anytime}
		if k.work == 0 || n.Rules != model.Plain {
			w = n.earliest(&k, t, anytime)
		}
		if k.work > 0 {
			w.start = draft.Starts[i]
		}
		w.start = max(w.start, draft.Starts[i])
		w.start, w.end = n.fit(&k, w)
		return t.raise(i, w)
	})
	return n.Complete(t, draft.Modes)
}

// Complete returns the solution that has some times and modes, with the work that is
// to be as late as possible put off.
func (n *Network) Complete(t *Times, modes []int) (model.Solution, error) {
	t.modes = modes
	s, err := n.solution(t)
	if err != nil || !slices.ContainsFunc(n.Activities, func(a model.Activity) bool { return a.Timing != nil && a.Timing.AsLateAsPossible }) {
		return s, err
	}
	// The rules, applied anew after work that was put off, may ask more of levelled work than there is room for.
	if later, err := n.solution(ordered(n.Problem, &s).postpone(t)); err == nil && check.Solution(n.Problem, &later) == nil {
		return later, nil
	}
	return s, nil
}

// solution shows each activity's own dates, where t only has what remains of it.
func (n *Network) solution(t *Times) (model.Solution, error) {
	s := model.Solution{Starts: slices.Clone(t.Starts), Ends: slices.Clone(t.Ends), Durations: make([]Time, len(t.Ends)), Modes: t.modes, Crews: n.crews}
	for i, mode := range t.modes {
		timing := n.TimingOf(i)
		switch {
		case timing.ActualEnd.Set:
			s.Ends[i] = timing.ActualEnd.Time
			s.Starts[i] = cmp.Or(timing.ActualStart, model.At(n.hours(i, mode).Add(s.Ends[i], -n.Activities[i].Modes[mode].Duration))).Time
			s.Ends[i] = max(s.Starts[i], s.Ends[i])
		case timing.ActualStart.Set:
			if s.Segments == nil {
				s.Segments = make([][]model.Segment, len(t.Ends))
			}
			s.Starts[i], s.Segments[i] = timing.ActualStart.Time, []model.Segment{{Start: t.Starts[i], End: t.Ends[i]}}
		}
	}
	n.stretchSpans(&s)
	for i, mode := range t.modes {
		timing, hours := n.TimingOf(i), n.hours(i, mode)
		if err := cmp.Or(hours.Check(t.Ends[i]), hours.Check(t.Starts[i])); err != nil {
			return s, err
		}
		switch {
		case timing.Waits && timing.ActualStart.Set && !timing.ActualEnd.Set:
			s.Durations[i] = hours.Work(s.Starts[i], resumption(timing)) + n.Remaining(i, mode)
		case timing.Overrides():
			s.Durations[i] = hours.Work(s.Starts[i], s.Ends[i])
		default:
			s.Durations[i] = n.Remaining(i, mode)
		}
	}
	return s, n.HoursOf(nil).Check(s.End())
}

// timesOf returns the times of a solution in which nothing pauses.
func (n *Network) timesOf(s *model.Solution) *Times {
	t := &Times{Starts: slices.Clone(s.Starts), Ends: slices.Clone(s.Ends), modes: s.Modes}
	for i := range t.Starts {
		if timing := n.TimingOf(i); timing.ActualEnd.Set {
			t.Starts[i], t.Ends[i] = resumption(timing), resumption(timing)
		} else if segments := s.Segmented(i); segments != nil {
			t.Starts[i] = segments[0].Start
		}
	}
	return t
}

// postpone moves the activities that are to be as late as possible. Primavera
// uses up their free float, and the others their total float.
func (n *Network) postpone(t *Times) *Times {
	finishes := n.finishes(t)
	late, floors := n.backward(t, finishes), slices.Clone(t.Starts)
	t = t.Clone()
	for _, at := range slices.Backward(n.groups.Items) {
		i := int(at)
		k := n.task(i, t.modes[i])
		if !k.timing.AsLateAsPossible || k.timing.Overrides() {
			continue
		}
		latest := late.Starts[i]
		if n.Rules == model.Primavera {
			latest = n.unhindered(&k, t, min(finishes[i], n.Deadline(i)))
		}
		floors[i] = max(floors[i], latest)
		t.Starts[i], t.Ends[i] = n.fit(&k, window{start: floors[i], end: anytime})
	}
	moved := newTimes(len(floors), t.modes, anytime)
	n.forward(moved, func(i int) bool { return n.advance(i, moved, floors[i]) })
	return moved
}

// finishes returns the date that each activity's float counts to.
func (n *Network) finishes(t *Times) []Time {
	ends := map[string]Time{}
	project := func(i int) string {
		if n.Rules == model.Primavera {
			return n.TimingOf(i).Project
		}
		return ""
	}
	for i, end := range t.Ends {
		if last, known := ends[project(i)]; (!known || end > last) && !n.TimingOf(i).SpansLinks {
			ends[project(i)] = end
		}
	}
	finishes := make([]Time, len(t.Ends))
	for i := range finishes {
		finishes[i] = max(ends[project(i)], t.Ends[i])
	}
	for _, g := range n.Projects {
		// A project may not slip past its due date, or further past it.
		limit := g.Finish(t.Ends)
		for _, i := range g.Activities {
			if finishes[i] = min(finishes[i], limit); n.Rules == model.Primavera {
				finishes[i] = g.Due
			}
		}
	}
	return finishes
}

// stretchSpans dates the activities that last from their predecessors to their successors.
func (n *Network) stretchSpans(s *model.Solution) {
	spans := map[int]model.Segment{}
	widen := func(i int, end bool, other int, otherEnd bool, link *model.Link, sign Time) {
		span, known := spans[i]
		if !known {
			span = model.Segment{Start: never, End: anytime}
		}
		at := s.Starts[other]
		if otherEnd {
			at = s.Ends[other]
		}
		if at = n.HoursOf(link.Calendar).Add(at, sign*link.Lag); end {
			span.End = max(span.End, at)
		} else {
			span.Start = min(span.Start, at)
		}
		spans[i] = span
	}
	for k := range n.Links {
		link := &n.Links[k]
		switch from, to := n.TimingOf(link.From).SpansLinks, n.TimingOf(link.To).SpansLinks; {
		case to && !from:
			widen(link.To, link.Type.ToEnd(), link.From, link.Type.FromEnd(), link, 1)
		case from && !to:
			widen(link.From, link.Type.FromEnd(), link.To, link.Type.ToEnd(), link, -1)
		}
	}
	for i, span := range spans {
		k := n.task(i, s.Modes[i])
		if k.timing.ActualEnd.Set {
			continue
		}
		if span.Start != never {
			start := k.hours.Next(span.Start)
			s.Starts[i] = cmp.Or(k.timing.ActualStart, model.At(start)).Time
			s.Ends[i] = max(s.Starts[i], k.hours.Add(start, k.work))
		}
		if span.End != anytime {
			s.Ends[i] = max(s.Starts[i], k.hours.Prev(span.End))
		}
		if s.Segments != nil {
			s.Segments[i] = nil
		}
	}
}
