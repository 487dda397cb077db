package exact

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// crewTask is the places that a resource fills in one mode of an activity, and the amount that they take.
type crewTask struct {
	activity       int
	places, amount variable
}

// addCrews counts the places that each candidate fills, but not which. By Hall's theorem
// they can be shared out if each set of needs has enough, so no search goes to that.
func (c *encoder) addCrews() {
	c.crewTasks = make([][]crewTask, len(c.in.Capacities))
	for i := range c.in.Real {
		for m := range c.in.Activities[i].Modes {
			if mode := &c.in.Activities[i].Modes[m]; mode.Needs != nil {
				c.addCrew(i, m, mode)
			}
		}
	}
}

func (c *encoder) addCrew(i, m int, mode *instance.Mode) {
	needs, first := mode.Needs, len(c.activities[i].places)
	for _, candidate := range needs.Candidates {
		taken := func(s *instance.Solution) int64 {
			if int(s.Modes[i]) != m || s.Crews[i] == nil {
				return 0
			}
			return model.Amount(s.Crews[i].Uses, candidate.Resource) - model.Amount(mode.Uses, candidate.Resource)
		}
		t := crewTask{activity: i, places: c.define(0, int64(candidate.Room), func(s *instance.Solution) int64 { return taken(s) / candidate.Amount })}
		if t.amount = t.places; candidate.Amount > 1 {
			t.amount = c.define(0, int64(candidate.Room)*candidate.Amount, taken)
			c.linear = append(c.linear, sum{terms: []term{{t.places, candidate.Amount}, {t.amount.neg(), 1}}})
		}
		if candidate.Price > 0 {
			c.prices = append(c.prices, term{t.places, candidate.Price})
		}
		c.crewTasks[candidate.Resource], c.activities[i].places = append(c.crewTasks[candidate.Resource], t), append(c.activities[i].places, t.places)
		if candidate.Strict > 0 {
			c.crewTasks[candidate.Strict] = append(c.crewTasks[candidate.Strict], t)
		}
	}
	places := c.activities[i].places[first:]
	// limit adds that the places of the candidates who suit some needs, times sign, are at most theirs.
	limit := func(set uint64, sign int64) {
		var s sum
		var count int64
		for k, need := range needs.Needs {
			count += int64(need.Count) * int64(set>>k&1)
		}
		for k, v := range places {
			if needs.Candidates[k].Suits&set != 0 {
				s.terms = append(s.terms, term{v ^ variable(max(-sign, 0)), 1})
			}
		}
		if s.limit = sign * count; c.activities[i].modes != nil && count > 0 {
			s.limit, s.terms = 0, append(s.terms, term{c.activities[i].modes[m] ^ variable(max(sign, 0)), count})
		}
		if count > 0 {
			c.linear = append(c.linear, s)
		}
	}
	all := uint64(1)<<len(needs.Needs) - 1
	limit(all, 1)
	for set := uint64(1); set <= all; set++ {
		limit(set, -1)
	}
}

// crews returns those of the solution in hand.
func (s *Search) crews(modes []int32) []*instance.Mode {
	if !s.in.Staffed {
		return nil
	}
	crews := make([]*instance.Mode, len(modes))
	var matcher model.Matcher
	for i, chosen := range modes {
		places := s.activities[i].places
		for m := range chosen + 1 {
			mode := &s.in.Activities[i].Modes[m]
			switch {
			case mode.Needs == nil:
			case m < chosen:
				places = places[len(mode.Needs.Candidates):]
			default:
				matcher.Reset(mode.Needs.Needs)
				for k, candidate := range mode.Needs.Candidates {
					matcher.Offer(k, candidate.Suits, int(s.low[places[k]]))
				}
				crews[i] = s.in.Staff(mode, matcher.Places)
			}
		}
	}
	return crews
}
