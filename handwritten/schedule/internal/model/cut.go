package model

import "slices"

// MaxPieces bounds those of one activity.
const MaxPieces = 500

// Cut is a problem in which some activities are cut into pieces, each an activity
// that follows the one before. An activity's first piece has its index.
type Cut struct {
	Problem
	// Owner is, by piece, the activity that it is part of, and Next its next piece or -1.
	Owner, Next []int
}

// Cut cuts each activity into a number of pieces, and gives each piece a length in
// each mode. The first has what concerns the start, and the last the end.
func (p *Problem) Cut(pieces func(activity int) int, length func(activity, piece, mode int) Time) *Cut {
	n := len(p.Activities)
	c := &Cut{Problem: *p, Owner: make([]int, n), Next: slices.Repeat([]int{-1}, n)}
	c.Activities, c.Links, c.Projects = slices.Clone(p.Activities), slices.Clone(p.Links), slices.Clone(p.Projects)
	last := make([]int, n)
	for i := range n {
		c.Owner[i], last[i], c.Activities[i].Interruptible = i, i, false
		whole, count := &p.Activities[i], pieces(i)
		for piece := 0; piece < count && count > 1; piece++ {
			if piece > 0 {
				c.Links, c.Next[last[i]] = append(c.Links, Link{From: last[i], To: len(c.Activities)}), len(c.Activities)
				last[i], c.Owner, c.Next = len(c.Activities), append(c.Owner, i), append(c.Next, -1)
				c.Activities = append(c.Activities, Activity{Family: whole.Family, Priority: whole.Priority, Deadline: whole.Deadline})
				if t := whole.Timing; t != nil {
					c.Activities[last[i]].Timing = &Timing{FinishBy: t.FinishBy, Project: t.Project}
				}
			}
			modes := slices.Clone(whole.Modes)
			for m := range modes {
				if modes[m].Duration = length(i, piece, m); piece > 0 {
					modes[m].Cost = 0
					modes[m].Demands = slices.DeleteFunc(slices.Clone(modes[m].Demands), func(d Demand) bool { return p.Resources[d.Resource].Budget })
				}
			}
			c.Activities[last[i]].Modes = modes
		}
	}
	for k := range p.Links {
		l := &c.Links[k]
		if l.Type.FromEnd() {
			l.From = last[l.From]
		}
		if l.Type.ToEnd() {
			l.To = last[l.To]
		}
	}
	for g := range c.Projects {
		members := slices.Clone(c.Projects[g].Activities)
		for k, i := range members {
			members[k] = last[i]
		}
		c.Projects[g].Activities = members
	}
	return c
}
