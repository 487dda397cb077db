package instance

import (
	"errors"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// A mode with few possible crews becomes a mode for each, which every method handles.
// Clause learning cannot pick a crew whose calendars differ, so there more are listed.
const (
	maxListed, maxListedSingles, maxListedSmall, maxListedBudgets = 1, 12, 64, 4096
	// smallProblem is the most activities of a problem that a proof is worth such a list for.
	smallProblem = 45
	// largeProblem is the most for which a mode for each of a few people is worth its memory.
	largeProblem = 10_000
)

var errTooManyCrews = errors.New("an activity has over 4096 ways to choose among resources that are used up; state fewer")

// addModes leaves uses and costs numbered as the problem's resources are.
func (c *compiler) addModes() error {
	for i := range c.Real {
		from, a := &c.problem.Activities[i], &c.Activities[i]
		switch {
		case c.immovable[i]:
		case a.Before >= 0:
			leader := &c.Activities[a.Leader]
			a.Modes = make([]Mode, len(leader.Modes))
			for m := range a.Modes {
				a.Modes[m], _ = c.newMode(i, leader.Modes[m].Source, leader.Modes[m].Crew)
				a.Modes[m].Costs = nil
			}
		default:
			a.Modes = make([]Mode, 0, len(from.Modes))
			for m := range from.Modes {
				if err := c.addMode(i, m); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// addMode appends one of the problem's modes, as one for each crew or as one with Needs.
func (c *compiler) addMode(i, m int) error {
	from, a := &c.problem.Activities[i], &c.Activities[i]
	source, work := &from.Modes[m], c.problem.Remaining(i, m)
	if !a.IsPiece() && a.Release+work/c.Unit > a.Due && !c.Calendared || !c.keepsLoops(i, work) {
		return nil
	}
	wasThus := from.Previous.Set && from.PreviousMode == m
	add := func(crew []model.Assignment) {
		if mode, fits := c.newMode(i, m, crew); fits {
			if wasThus && a.PreviousMode < 0 && (len(from.PreviousCrew) == 0 || sameCrew(crew, from.PreviousCrew)) {
				a.PreviousMode = int32(len(a.Modes))
			}
			a.Modes = append(a.Modes, mode)
		}
	}
	if !slices.ContainsFunc(source.Needs, func(need model.Need) bool { return need.Count > 0 }) {
		add(nil)
		return nil
	}
	needs := c.newNeeds(source, work)
	limit := maxListed
	switch spent := slices.ContainsFunc(needs.Candidates, func(k Candidate) bool { return c.problem.Resources[k.Resource].Budget }); {
	case spent:
		limit = maxListedBudgets
	case c.Real <= smallProblem && (!needs.Uniform || work == 0 || c.problem.Unlevelled) || a.IsPiece() && c.Real <= 10*smallProblem:
		limit = maxListedSmall
	case needs.places == 1 && c.Real <= largeProblem:
		limit = maxListedSingles
	}
	crews, all := c.listByRole(needs, limit, work)
	switch {
	case all:
		for _, crew := range crews {
			add(crew)
		}
	case limit == maxListedBudgets:
		return errTooManyCrews
	case work == 0 || a.IsPiece() || c.problem.Unlevelled:
		c.Narrowed = c.Narrowed || a.IsPiece() || !needs.Uniform && work > 0 || needs.priced
		if crew := c.pick(i, m, needs, nil); crew != nil {
			add(crew)
		}
	default:
		// Keeping the previous crew is a mode of its own, so movement is a matter of modes alone.
		if crew := c.match(needs, from.PreviousCrew); wasThus && crew != nil {
			add(crew)
		}
		if mode, fits := c.newMode(i, m, nil); fits {
			if mode.Needs, mode.Calendar, c.Staffed = needs, needs.calendar, true; wasThus && len(from.PreviousCrew) == 0 {
				a.PreviousMode = int32(len(a.Modes))
			}
			a.Modes = append(a.Modes, mode)
			for k := range needs.Candidates {
				c.Resources[needs.Candidates[k].Resource].kept = true
			}
		}
	}
	return nil
}

func (c *compiler) newMode(i, m int, crew []model.Assignment) (mode Mode, fits bool) {
	p := c.problem
	source, timing, work := &p.Activities[i].Modes[m], p.TimingOf(i), p.Remaining(i, m)
	mode = Mode{Load: Load{Duration: work / c.Unit}, Source: m, Crew: crew}
	if c.Calendared && (work > 0 || timing.StartMilestone && !timing.Begun()) {
		limited := source.Calendar != nil
		mode.Calendar = c.calendars[source.Calendar]
		for _, member := range crew {
			own := p.CrewCalendar(source, member.Resource)
			mode.Calendar, limited = c.and(mode.Calendar, c.calendars[own]), limited || own != nil
		}
		if !limited {
			mode.Calendar = c.Clock
		}
	}
	if c.strict != nil && work > 0 && p.Paced(source) {
		mode.Calendar, mode.slowest = c.slow(mode.Calendar, source, crew), c.slowest(source, work)
	}
	mode.Price = c.price(source.Cost)
	demands := demandsOf(source, crew)
	mode.Uses = demands[:0]
	for _, d := range demands {
		switch mode.Price += c.price(c.cost(d, work)); {
		case p.Resources[d.Resource].Budget && timing.Begun() && len(p.Activities[i].Modes) == 1:
			if c.Activities[i].Before < 0 && len(c.Activities[i].Modes) == 0 {
				c.Budgets[d.Resource] = max(c.Budgets[d.Resource]-d.Amount, 0)
			}
		case p.Resources[d.Resource].Budget && timing.Begun():
			mode.Costs = append(mode.Costs, Use{Resource: d.Resource, Amount: min(d.Amount, c.Budgets[d.Resource])})
		case p.Resources[d.Resource].Budget:
			if mode.Costs = append(mode.Costs, d); d.Amount > c.Budgets[d.Resource] {
				return mode, false
			}
		case work == 0:
		case c.Lenient && timing.Mandatory && len(p.Resources[d.Resource].Setups) > 0:
			// It will be taken back to its date, and so cannot be what spares two others a setup.
		case d.Amount <= c.Capacities[d.Resource]:
			mode.Uses = append(mode.Uses, d)
		case !timing.Overrides():
			return mode, false
		case c.Capacities[d.Resource] > 0:
			mode.Uses = append(mode.Uses, Use{Resource: d.Resource, Amount: c.Capacities[d.Resource]})
		}
	}
	if len(c.strict) > 0 && work > 0 {
		mode.Uses = append(mode.Uses, c.strictUses(source, crew)...)
	}
	return mode, true
}

// demandsOf returns a new list of all that a mode and its crew take, in rising order of resource.
func demandsOf(mode *model.Mode, crew []model.Assignment) []Use {
	uses := append(make([]Use, 0, len(mode.Demands)+len(crew)), mode.Demands...)
	for _, member := range crew {
		uses = append(uses, Use{Resource: member.Resource, Amount: member.Amount})
	}
	return compact(uses)
}

// compact sorts uses, adds up those of one resource, and drops those of nothing.
func compact(uses []Use) []Use {
	slices.SortFunc(uses, func(a, b Use) int { return a.Resource - b.Resource })
	kept := uses[:0]
	for _, u := range uses {
		if last := len(kept) - 1; last >= 0 && kept[last].Resource == u.Resource {
			kept[last].Amount += u.Amount
		} else if u.Amount > 0 {
			kept = append(kept, u)
		}
	}
	return kept
}
