package instance

import (
	"maps"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// addLimits provides for the people who give an effort whatever they have. Such a resource is
// rounded up to whole people, and the work that does not yield also takes a copy of it as it is.
func (c *compiler) addLimits() {
	p := c.problem
	rated := slices.ContainsFunc(p.Resources, func(r model.Resource) bool { return r.Rate > 0 })
	for _, mode := range p.EachMode {
		if !p.Paced(mode) {
			continue
		}
		if c.strict == nil {
			c.strict = map[int]int{}
		}
		for _, k := range model.Candidates(nil, mode.Needs) {
			if p.Resources[k.Resource].Person > 0 && !p.Unlevelled {
				c.strict[k.Resource] = 0
			}
		}
		// Prices and peaks are those of the full pace. The price of one person's effort is the same at any.
		alone := len(mode.Demands) == 0 && len(mode.Needs) == 1 && mode.Needs[0].Count == 1
		c.Misjudged = c.Misjudged || slices.Contains(p.Objective, model.PeakLoad) || slices.Contains(p.Objective, model.Cost) && rated && !alone
	}
	for _, r := range slices.Sorted(maps.Keys(c.strict)) {
		c.strict[r], c.Capacities = len(c.Capacities), append(c.Capacities, c.Capacities[r])
		c.Resources = append(c.Resources, Resource{Source: r, Machine: -1, kept: true})
	}
}

// addPace gives a candidate for a mode its own pace or its second limit, and reports whether it may yield.
func (c *compiler) addPace(candidate *Candidate, mode *model.Mode) (yields bool) {
	hours := candidate.Calendar
	for k := range mode.Needs {
		switch {
		case candidate.Suits>>k&1 == 0:
		case c.problem.Yields(&mode.Needs[k], candidate.Resource):
			candidate.Calendar, yields = c.slow(hours, mode, []model.Assignment{{Need: k, Resource: candidate.Resource, Amount: candidate.Amount}}), true
		default:
			candidate.Strict = int32(c.strict[candidate.Resource])
		}
	}
	return yields
}

// listByRole is [compiler.list], but whoever may yield in some places and not in others is two
// candidates, since it then matters which they take. No search can tell those apart.
func (c *compiler) listByRole(needs *Needs, limit int, work Time) (crews [][]model.Assignment, all bool) {
	if c.strict == nil || work == 0 {
		return c.list(needs, limit)
	}
	if _, none := c.list(needs, 0); none {
		return nil, true
	}
	roles := *needs
	roles.Candidates = slices.Clone(needs.Candidates)
	for at, other := range needs.Candidates {
		for k := range needs.Needs {
			if c.problem.Yields(&needs.Needs[k], other.Resource) {
				other.Suits &^= 1 << k
			}
		}
		if other.Suits != 0 && other.Suits != needs.Candidates[at].Suits {
			roles.Candidates[at].Suits &^= other.Suits
			roles.Candidates = append(roles.Candidates, other)
		}
	}
	crews, all = c.list(&roles, limit)
	c.Narrowed = c.Narrowed || !all && len(roles.Candidates) > len(needs.Candidates)
	// One person cannot take both places.
	return slices.DeleteFunc(crews, func(crew []model.Assignment) bool { return !needs.offer(&c.matcher, crew) }), all
}

// strictUses returns what a mode and its crew take of the second limits.
func (c *compiler) strictUses(mode *model.Mode, crew []model.Assignment) (uses []Use) {
	crew = slices.DeleteFunc(slices.Clone(crew), func(member model.Assignment) bool { return c.problem.Yields(&mode.Needs[member.Need], member.Resource) })
	for _, d := range demandsOf(mode, crew) {
		if limit, has := c.strict[d.Resource]; has {
			uses = append(uses, Use{Resource: limit, Amount: min(d.Amount, c.Capacities[limit])})
		}
	}
	return uses
}

// slowest returns the most working time that any crew takes over some work in a mode.
func (c *compiler) slowest(mode *model.Mode, work Time) Time {
	var full, least int64
	for k := range mode.Needs {
		need := &mode.Needs[k]
		each := need.Amount
		for _, r := range need.Resources {
			if !c.problem.Yields(need, r) {
				continue
			}
			for _, lack := range c.problem.Resources[r].Shortfalls(-model.Forever, model.Forever) {
				each = min(each, need.Amount-lack)
			}
		}
		if need.Shares {
			full, least = full+int64(need.Count)*need.Amount, least+int64(need.Count)*each
		}
	}
	c.reach = min(c.reach, Never/max(full, 1))
	return min(model.AddProduct(0, work, full)/max(least, 1)+1, Never/Time(c.Real))
}

// slow returns the hours of a crew at its pace in one of the problem's modes.
func (in *Instance) slow(hours *Calendar, mode *model.Mode, crew []model.Assignment) *Calendar {
	return hours.slowed(in.problem.PaceOf(mode, crew, func(point model.Time) Time { return hours.Index(in.ticks(point)) }))
}
