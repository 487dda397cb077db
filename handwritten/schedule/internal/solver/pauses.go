package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/check"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

const (
	// wholeShare is the part of a run in which nothing pauses.
	wholeShare = 0.3
	// joinShare is the part of the rest that is kept for undoing the pauses that gain nothing.
	joinShare = 0.2
	// morePieces is how many pieces a plan may have beyond two for each activity.
	morePieces = 500
)

// solveWithPauses first plans as if nothing were interruptible, and from there with
// the work that is cut into pieces, each an activity. Fewer pauses then break ties.
func (r *run) solveWithPauses(p *model.Problem, warm []*model.Solution) (Result, error) {
	var whole Result
	uncut := task{problem: &p.Cut(func(int) int { return 1 }, nil).Problem, warm: warm, moveCost: p.MoveCost()}
	if !slices.ContainsFunc(cuttable(p), func(is bool) bool { return is }) {
		return r.solveWhole(uncut)
	}
	if r.options.Order == nil {
		stage, done := r.stage(wholeShare)
		var err error
		whole, err = stage.solveWhole(uncut)
		// No pause makes up for a shortage.
		if done(); err != nil || whole.Fault != nil && whole.Fault.Kind > model.FaultDeadline {
			return whole, err
		}
		if whole.Found() && r.options.FirstPlan {
			whole.Status, whole.LowerBound = Feasible, 0
			return whole, nil
		}
		if whole.Found() {
			warm = slices.Insert(warm, 0, &whole.Solution)
		}
	}
	cut, j := cutUp(p, whole.unit)
	for _, s := range warm {
		if len(s.Starts) == len(p.Activities) && len(s.Modes) == len(p.Activities) {
			j.warm = append(j.warm, inPieces(p, cut, s))
		}
	}
	stage, done := r.stage(1)
	defer done()
	if r.options.Order != nil {
		stage.options.Order = make([]model.Time, len(cut.Owner))
		for piece, i := range cut.Owner {
			stage.options.Order[piece] = r.options.Order[i]
		}
	}
	result, err := stage.solveWhole(j)
	switch {
	case err != nil:
	case result.Found():
		pieces := result.Solution
		if result.Solution = joined(p, cut, &pieces, slices.Contains(p.Objective, model.PeakLoad)); check.Solution(p, &result.Solution) != nil {
			result.Solution = joined(p, cut, &pieces, true)
		}
	case whole.Found():
		whole.Status, whole.LowerBound = Feasible, result.LowerBound
		return whole, nil
	case result.Fault != nil && j.narrowed && result.Fault.Kind <= model.FaultDeadline:
		return Result{}, nil
	case result.Fault != nil:
		result.Fault = ofOwners(p, cut, result.Fault)
	}
	return result, err
}

// cuttable marks the activities that a pause may do some good.
func cuttable(p *model.Problem) []bool {
	is := endPushed(p)
	for i := range p.Activities {
		a, t := &p.Activities[i], *p.TimingOf(i)
		holds := !p.Unlevelled || slices.Contains(p.Objective, model.PeakLoad)
		holds = holds && slices.ContainsFunc(a.Modes, func(m model.Mode) bool { return m.Duration > 0 && len(m.Demands)+len(m.Needs) > 0 })
		is[i] = a.Interruptible && (is[i] || holds) && !t.Overrides() && !t.ActualEnd.Set && !t.FinishAfter.Set && !t.AsLateAsPossible
	}
	return is
}

// endPushed marks the activities whose end a link may put off.
func endPushed(p *model.Problem) []bool {
	pushed := make([]bool, len(p.Activities))
	for _, l := range p.Links {
		pushed[l.To] = pushed[l.To] || l.Type.ToEnd()
		pushed[l.From] = pushed[l.From] || l.Type.FromEnd() && l.MaxLag.Set
	}
	return pushed
}

// cutUp cuts as finely as the problem's times go, unit being their factor if it is
// known, or else into the shortest pieces of which there are not too many.
func cutUp(p *model.Problem, unit model.Time) (*model.Cut, task) {
	is, pushed, grain := cuttable(p), endPushed(p), max(p.Grain, 1)
	finest := model.GCD(grain, unit)
	for _, mode := range p.EachMode {
		finest = model.GCD(finest, mode.Duration)
	}
	length := finest
	count := func(i, m int) int { return int((p.Activities[i].Modes[m].Duration + length - 1) / length) }
	pieces := func(i int) (most int) {
		for m := 0; m < len(p.Activities[i].Modes) && is[i]; m++ {
			most = max(most, count(i, m))
		}
		return max(most, 1)
	}
	for {
		total, most := 0, 0
		for i := range p.Activities {
			total, most = min(total+pieces(i), 1<<40), max(most, pieces(i))
		}
		if total <= 2*len(p.Activities)+morePieces && most <= model.MaxPieces {
			break
		}
		// Halves and quarters of a time unit fit what is planned around them best.
		longer := 2 * length
		for _, parts := range [...]model.Time{1, 2, 4, 8, 16} {
			if part := grain / parts; grain%parts == 0 && part%finest == 0 && part > length && (part < longer || grain%longer != 0) {
				longer = part
			}
		}
		length = longer
	}
	j := task{moveCost: p.MoveCost(), coarse: length > finest}
	for i := range p.Activities {
		// An effort that is slowed may end, and so make other work pause, between any two pieces.
		j.coarse = j.coarse || slices.ContainsFunc(p.Activities[i].Modes, func(m model.Mode) bool { return p.Paced(&m) })
		for m := 0; m < len(p.Activities[i].Modes) && is[i] && pushed[i]; m++ {
			// In a mode of one piece the last would be empty, and could end without the work.
			if count(i, m) < 2 && pieces(i) > 1 {
				is[i], j.narrowed = false, true
			}
		}
	}
	j.narrowed = j.narrowed || j.coarse && slices.ContainsFunc(p.Links, func(l model.Link) bool {
		return (l.Type != model.FS || l.MaxLag.Set) && (is[l.From] || is[l.To])
	})
	cut := p.Cut(pieces, func(i, piece, m int) model.Time {
		// A shorter mode leaves out pieces before its last.
		duration, own := p.Activities[i].Modes[m].Duration, count(i, m)
		switch {
		case own < 2:
			return duration * model.Time(max(1-piece, 0))
		case piece < own-1:
			return length
		case piece == pieces(i)-1:
			return duration - model.Time(own-1)*length
		}
		return 0
	})
	// A link that ends work within a pause of its calendar is rounded up, unless a release says how far: the last piece needs one too.
	for piece := len(p.Activities); piece < len(cut.Owner); piece++ {
		if a := &p.Activities[cut.Owner[piece]]; cut.Next[piece] < 0 && pushed[cut.Owner[piece]] && a.Release > 0 && len(a.Modes) == 1 && a.Modes[0].Needs == nil {
			cut.Activities[piece].Release = p.Hours(&a.Modes[0], nil).Add(a.Release, a.Modes[0].Duration-cut.Activities[piece].Modes[0].Duration)
		}
	}
	j.problem, j.next = &cut.Problem, cut.Next
	return cut, j
}

// inPieces gives each piece the time at which a solution does that part of the work.
func inPieces(p *model.Problem, cut *model.Cut, s *model.Solution) *model.Solution {
	count := len(cut.Owner)
	pieces := &model.Solution{Starts: make([]model.Time, count), Modes: make([]int, count), Crews: make([][]model.Assignment, count)}
	for i := range p.Activities {
		m := min(max(s.Modes[i], 0), len(p.Activities[i].Modes)-1)
		at, segments, hours := s.Starts[i], s.Segmented(i), p.Hours(&p.Activities[i].Modes[m], s.Crew(i))
		for piece := i; piece >= 0; piece = cut.Next[piece] {
			work := cut.Activities[piece].Modes[m].Duration
			if len(segments) > 1 && work > 0 && hours.Work(at, segments[0].End) <= 0 {
				segments = segments[1:]
			}
			if len(segments) > 0 {
				at = max(at, segments[0].Start)
			}
			if work > 0 {
				at = hours.Next(at)
			}
			pieces.Starts[piece], pieces.Modes[piece], pieces.Crews[piece] = at, m, s.Crew(i)
			at = hours.Add(at, work)
		}
	}
	return pieces
}

// joined makes one segment of the pieces that have no working time between them. Being
// cautious, it does not where other work on their resources starts in between.
func joined(p *model.Problem, cut *model.Cut, pieces *model.Solution, cautious bool) model.Solution {
	n := len(p.Activities)
	s := model.Solution{
		Starts: pieces.Starts[:n:n], Ends: slices.Clone(pieces.Ends[:n]), Durations: slices.Clone(pieces.Durations[:n]),
		Modes: pieces.Modes[:n:n], Segments: make([][]model.Segment, n),
	}
	if pieces.Crews != nil {
		s.Crews = pieces.Crews[:n:n]
	}
	holds := cut.Holds(pieces, true)
	disturbed := func(i int, from, to model.Time) bool {
		within := func(hold model.Hold) bool { return hold.Start >= from && hold.Start < to }
		for d := range p.Uses(&s, i) {
			if resource := &p.Resources[d.Resource]; slices.ContainsFunc(holds[d.Resource], within) || slices.ContainsFunc(resource.Outages(resource.Most()), within) {
				return true
			}
		}
		return false
	}
	for i := range n {
		segments, hours := slices.Clone(pieces.Segmented(i)), p.HoursIn(&s, i)
		if segments == nil && cut.Next[i] >= 0 {
			segments = []model.Segment{{Start: s.Starts[i], End: s.Ends[i]}}
		}
		for piece := cut.Next[i]; piece >= 0; piece = cut.Next[piece] {
			start, last := pieces.Starts[piece], &segments[len(segments)-1]
			switch {
			case pieces.Durations[piece] == 0:
				continue
			case hours.Work(last.End, start) > 0 || cautious && disturbed(i, last.End, start):
				segments = append(segments, model.Segment{Start: start, End: pieces.Ends[piece]})
			default:
				last.End = pieces.Ends[piece]
			}
			s.Ends[i], s.Durations[i] = pieces.Ends[piece], s.Durations[i]+pieces.Durations[piece]
		}
		if len(segments) > 1 || pieces.Segmented(i) != nil {
			s.Segments[i] = segments
		}
	}
	return s
}

// ofOwners restates a fault of pieces as one of their activities.
func ofOwners(p *model.Problem, cut *model.Cut, fault *model.Fault) *model.Fault {
	for _, list := range []*[]int{&fault.Activities, &fault.Releases, &fault.Deadlines} {
		var owners []int
		seen := map[int]bool{}
		for _, piece := range *list {
			if i := cut.Owner[piece]; !seen[i] {
				seen[i], owners = true, append(owners, i)
			}
		}
		*list = owners
	}
	fault.Links = slices.DeleteFunc(fault.Links, func(k int) bool { return k >= len(p.Links) })
	return fault
}
