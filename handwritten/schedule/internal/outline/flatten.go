package outline

import (
	"cmp"
	"fmt"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
)

// flatten moves the links and date limits of summaries onto the tasks under them.
func (p *Outline) flatten(byID map[string]*Row) error {
	leaves := map[string][]*Row{}
	for i := range p.Rows {
		t := p.Rows[i]
		for above := byID[t.Parent]; above != nil; above = byID[above.Parent] {
			if !t.Summary {
				leaves[above.ID] = append(leaves[above.ID], t)
				t.inheritLimits(above)
			}
		}
	}
	ends := summaryEnds{byID: byID, leaves: leaves, known: map[summaryEnd][]*Row{}, starts: map[*Row]float64{}}
	moved := map[*Row][]Link{}
	count := 0
	for i := range p.Rows {
		t := p.Rows[i]
		for _, l := range t.Links {
			from := byID[l.From]
			if from == nil || !from.Summary && !t.Summary {
				moved[t] = append(moved[t], l)
				continue
			}
			sources, targets := p.linkEnds(&ends, from, t, l.Type)
			if count += len(sources) * len(targets); count > gen.LimitLinks {
				return fmt.Errorf("the links of summaries come to more than %d links between tasks; link milestones instead", gen.LimitLinks)
			}
			for _, target := range targets {
				for _, source := range sources {
					l.From = source.ID
					moved[target] = append(moved[target], l)
				}
			}
		}
	}
	for i := range p.Rows {
		p.Rows[i].Links = moved[p.Rows[i]]
	}
	return nil
}

func (t *Row) inheritLimits(summary *Row) {
	if summary.Release != nil && !isLater(t.Release, summary.Release) {
		t.Release = summary.Release
	}
	if summary.Deadline != nil && (t.Deadline == nil || isLater(t.Deadline, summary.Deadline)) {
		t.Deadline = summary.Deadline
	}
}

// isLater compares two moments of one kind.
func isLater(a, b gen.Moment) bool {
	aDate, _ := a.(gen.MomentString)
	bDate, _ := b.(gen.MomentString)
	aNumber, _ := a.(gen.MomentNumber)
	bNumber, _ := b.(gen.MomentNumber)
	return aDate > bDate || aNumber > bNumber
}

// linkEnds returns the tasks that stand for each end of a link.
func (p *Outline) linkEnds(ends *summaryEnds, from, to *Row, kind LinkType) (sources, targets []*Row) {
	sources, targets = ends.of(from, kind.FromEnd()), ends.of(to, kind.ToEnd())
	// "After the first of them starts" and "until the last of them ends" are not links between pairs.
	if !kind.FromEnd() && len(sources) > 1 {
		sources = []*Row{slices.MinFunc(sources, func(a, b *Row) int {
			return cmp.Or(cmp.Compare(a.Dates.From, b.Dates.From), cmp.Compare(ends.roughTime(a, false), ends.roughTime(b, false)))
		})}
		p.Warnings.Add("links from the start of a summary were tied to its first task", from.ID+" to "+sources[0].ID)
	}
	if kind.ToEnd() && len(targets) > 1 {
		targets = []*Row{slices.MaxFunc(targets, func(a, b *Row) int {
			return cmp.Or(cmp.Compare(a.Dates.To, b.Dates.To), cmp.Compare(ends.roughTime(a, true), ends.roughTime(b, true)))
		})}
		p.Warnings.Add("links to the finish of a summary were tied to its last task", to.ID+" to "+targets[0].ID)
	}
	if len(sources) == 0 || len(targets) == 0 {
		p.Warnings.Add("links of summaries that have no tasks were left out", from.ID+" to "+to.ID)
	}
	return sources, targets
}

type summaryEnd struct {
	id  string
	end bool
}

// summaryEnds finds the tasks with which a summary can start or end.
type summaryEnds struct {
	byID   map[string]*Row
	leaves map[string][]*Row
	known  map[summaryEnd][]*Row
	starts map[*Row]float64
}

// roughTime is when a task starts or ends by links between tasks alone. It orders those that the file gives no dates.
func (s *summaryEnds) roughTime(t *Row, end bool) float64 {
	length := t.Seconds
	if _, seen := s.starts[t]; !seen {
		s.starts[t] = 0 // A cycle is reported later.
		for _, l := range t.Links {
			if from := s.byID[l.From]; from != nil {
				start := s.roughTime(from, l.Type.FromEnd()) + l.Lag
				if l.Type.ToEnd() {
					start -= length
				}
				s.starts[t] = max(s.starts[t], start)
			}
		}
	}
	if end {
		return s.starts[t] + length
	}
	return s.starts[t]
}

func (s *summaryEnds) of(t *Row, end bool) []*Row {
	if !t.Summary {
		return []*Row{t}
	}
	key := summaryEnd{t.ID, end}
	if found, known := s.known[key]; known {
		return found
	}
	inside, inner := map[string]bool{}, map[string]bool{}
	for _, leaf := range s.leaves[t.ID] {
		inside[leaf.ID] = leaf.Timing.ActualStart == nil && leaf.Timing.FixedStart == nil
	}
	for _, leaf := range s.leaves[t.ID] {
		for _, l := range leaf.Links {
			switch {
			case !inside[leaf.ID] || !inside[l.From] || l.Type != FS || l.Lag < 0:
			case end:
				inner[l.From] = true
			default:
				inner[leaf.ID] = true
			}
		}
	}
	s.known[key] = slices.DeleteFunc(slices.Clone(s.leaves[t.ID]), func(leaf *Row) bool { return inner[leaf.ID] })
	return s.known[key]
}
