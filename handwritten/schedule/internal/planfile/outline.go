package planfile

import (
	"cmp"
	"fmt"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

const maxOutlineDepth = 100

// outliner finds parents from outline levels: the nearest earlier task with a lower one.
type outliner struct {
	open []outlineEntry
}

type outlineEntry struct {
	level float64
	task  int
}

// add places the last of the tasks.
func (o *outliner) add(tasks []task, level float64) {
	for len(o.open) > 0 && o.open[len(o.open)-1].level >= level {
		o.open = o.open[:len(o.open)-1]
	}
	last := len(tasks) - 1
	if len(o.open) > 0 {
		parent := &tasks[o.open[len(o.open)-1].task]
		parent.summary, tasks[last].parent = true, parent.id
	}
	o.open = append(o.open, outlineEntry{level, last})
}

// flatten moves the links and date limits of summaries onto the tasks under them.
func (p *Plan) flatten() error {
	byID := make(map[string]*task, len(p.tasks))
	for i := range p.tasks {
		t := &p.tasks[i]
		if byID[t.id] != nil {
			return fmt.Errorf("the id %q is used twice; give each task its own", t.id)
		}
		byID[t.id] = t
	}
	leaves := map[string][]*task{}
	for i := range p.tasks {
		t := &p.tasks[i]
		for depth, above := 1, byID[t.parent]; above != nil; depth, above = depth+1, byID[above.parent] {
			if depth >= maxOutlineDepth {
				return fmt.Errorf("task %q is under itself, or more than %d levels deep", t.id, maxOutlineDepth)
			}
			if !t.summary {
				leaves[above.id] = append(leaves[above.id], t)
				t.inheritLimits(above)
			}
		}
	}
	ends := summaryEnds{byID: byID, leaves: leaves, known: map[summaryEnd][]*task{}, starts: map[*task]float64{}}
	moved := map[*task][]link{}
	count := 0
	for i := range p.tasks {
		t := &p.tasks[i]
		for _, l := range t.links {
			from := byID[l.from]
			if from == nil || !from.summary && !t.summary {
				moved[t] = append(moved[t], l)
				continue
			}
			if isUnder(byID, t, from) || isUnder(byID, from, t) {
				return fmt.Errorf("tasks %q and %q are linked, but one is part of the other; remove that link", from.id, t.id)
			}
			sources, targets := p.linkEnds(&ends, from, t, l.kind)
			if count += len(sources) * len(targets); count > gen.LimitLinks {
				return fmt.Errorf("the links of summaries come to more than %d links between tasks; link milestones instead", gen.LimitLinks)
			}
			for _, target := range targets {
				for _, source := range sources {
					l.from = source.id
					moved[target] = append(moved[target], l)
				}
			}
		}
	}
	for i := range p.tasks {
		p.tasks[i].links = moved[&p.tasks[i]]
	}
	return nil
}

func isUnder(byID map[string]*task, t, summary *task) bool {
	for t != nil && t != summary {
		t = byID[t.parent]
	}
	return t != nil
}

func (t *task) inheritLimits(summary *task) {
	if summary.release != nil && !isLater(t.release, summary.release) {
		t.release = summary.release
	}
	if summary.deadline != nil && (t.deadline == nil || isLater(t.deadline, summary.deadline)) {
		t.deadline = summary.deadline
	}
	if by := summary.timing.FinishBy; by != nil && (t.timing.FinishBy == nil || *by < *t.timing.FinishBy) {
		t.timing.FinishBy = by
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
func (p *Plan) linkEnds(ends *summaryEnds, from, to *task, kind model.LinkType) (sources, targets []*task) {
	sources, targets = ends.of(from, kind.FromEnd()), ends.of(to, kind.ToEnd())
	// "After the first of them starts" and "until the last of them ends" are not links between pairs.
	if !kind.FromEnd() && len(sources) > 1 {
		sources = []*task{slices.MinFunc(sources, func(a, b *task) int {
			return cmp.Or(cmp.Compare(a.stored.From, b.stored.From), cmp.Compare(ends.roughTime(a, false), ends.roughTime(b, false)))
		})}
		p.notes.add("links from the start of a summary were tied to its first task", from.id+" to "+sources[0].id)
	}
	if kind.ToEnd() && len(targets) > 1 {
		targets = []*task{slices.MaxFunc(targets, func(a, b *task) int {
			return cmp.Or(cmp.Compare(a.stored.To, b.stored.To), cmp.Compare(ends.roughTime(a, true), ends.roughTime(b, true)))
		})}
		p.notes.add("links to the finish of a summary were tied to its last task", to.id+" to "+targets[0].id)
	}
	if len(sources) == 0 || len(targets) == 0 {
		p.notes.add("links of summaries that have no tasks were left out", from.id+" to "+to.id)
	}
	return sources, targets
}

type summaryEnd struct {
	id  string
	end bool
}

// summaryEnds finds the tasks with which a summary can start or end.
type summaryEnds struct {
	byID   map[string]*task
	leaves map[string][]*task
	known  map[summaryEnd][]*task
	starts map[*task]float64
}

// roughTime is when a task starts or ends by links between tasks alone. It orders those that the file gives no dates.
func (s *summaryEnds) roughTime(t *task, end bool) float64 {
	length := t.modes[0].seconds
	if _, seen := s.starts[t]; !seen {
		s.starts[t] = 0 // A cycle is reported later.
		for _, l := range t.links {
			if from := s.byID[l.from]; from != nil {
				start := s.roughTime(from, l.kind.FromEnd()) + l.lag
				if l.kind.ToEnd() {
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

func (s *summaryEnds) of(t *task, end bool) []*task {
	if !t.summary {
		return []*task{t}
	}
	key := summaryEnd{t.id, end}
	if found, known := s.known[key]; known {
		return found
	}
	inside, inner := map[string]bool{}, map[string]bool{}
	for _, leaf := range s.leaves[t.id] {
		inside[leaf.id] = leaf.timing.ActualStart == nil && leaf.timing.FixedStart == nil
	}
	for _, leaf := range s.leaves[t.id] {
		for _, l := range leaf.links {
			switch {
			case !inside[leaf.id] || !inside[l.from] || l.kind != model.FS || l.lag < 0:
			case end:
				inner[l.from] = true
			default:
				inner[leaf.id] = true
			}
		}
	}
	s.known[key] = slices.DeleteFunc(slices.Clone(s.leaves[t.id]), func(leaf *task) bool { return inner[leaf.id] })
	return s.known[key]
}
