package instance

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Needs are the places of a mode that a search is to fill.
type Needs struct {
	// Needs are the problem's, of which only the counts matter here.
	Needs []model.Need
	// Candidates are in order of preference: those that others can best spare come first.
	Candidates []Candidate
	// Uniform means that whoever is picked, the work keeps to the mode's calendar.
	Uniform bool

	source   *model.Mode
	places   int
	calendar *Calendar
	// idle bounds the time that the crew's calendars add.
	idle   Time
	priced bool
}

// Candidate is a resource that can fill up to Room places, each with Amount and for Price.
type Candidate struct {
	model.Candidate
	Room  int
	Price int64
	// Calendar is when it and the mode both work, at its own pace.
	Calendar *Calendar
	// Strict is 0, or else the second limit on it, of which it takes as much in a place where it does not yield.
	Strict int32
	// Demand is how much the rest of the work wants it, for each unit of its capacity.
	Demand float32
	// source is its index in the problem.
	source int32
}

// staffing is what the compiler keeps for picking crews.
type staffing struct {
	matcher    model.Matcher
	candidates []model.Candidate
	// leader is, by resource of the problem, the one that it is merged into.
	leader []int
	// picked is the work that has been given to each before the search.
	picked []float64
}

func (c *compiler) newNeeds(mode *model.Mode, work model.Time) *Needs {
	p := c.problem
	needs := &Needs{Needs: mode.Needs, Uniform: true, source: mode}
	for _, need := range mode.Needs {
		needs.places += need.Count
	}
	c.candidates = model.Candidates(c.candidates[:0], mode.Needs)
	needs.Candidates = make([]Candidate, 0, len(c.candidates))
	for _, k := range c.candidates {
		if c.leader != nil && c.leader[k.Resource] != k.Resource {
			continue
		}
		capacity := p.Resources[k.Resource].Most() * int64(max(len(c.members[k.Resource]), 1))
		candidate := Candidate{Candidate: k, source: int32(k.Resource), Room: min(p.Room(mode, k, capacity), needs.places)}
		if candidate.Room == 0 {
			continue
		}
		candidate.Price = c.price(c.cost(model.Demand{Resource: k.Resource, Amount: k.Amount}, work))
		if own := p.CrewCalendar(mode, k.Resource); own != nil || mode.Calendar != nil {
			candidate.Calendar = c.and(c.calendars[mode.Calendar], c.calendars[own])
		} else {
			candidate.Calendar = c.Clock
		}
		if c.strict != nil && work > 0 && c.addPace(&candidate, mode) {
			needs.Uniform = false
		}
		needs.Candidates = append(needs.Candidates, candidate)
		first := &needs.Candidates[0]
		needs.Uniform, needs.priced = needs.Uniform && candidate.Calendar == first.Calendar, needs.priced || candidate.Price != first.Price
		needs.idle = min(needs.idle+candidate.Calendar.Most(1)-1, c.Window)
	}
	if needs.calendar = c.calendars[mode.Calendar]; needs.Uniform && len(needs.Candidates) > 0 {
		needs.calendar = needs.Candidates[0].Calendar
	}
	return needs
}

// crew restates places, whose resources are indexes of candidates, in the problem's terms.
func (n *Needs) crew(places []model.Place) []model.Assignment {
	crew := make([]model.Assignment, 0, min(len(places), 4))
	for _, place := range places {
		member := model.Assignment{Need: place.Need, Resource: int(n.Candidates[place.Resource].source), Amount: n.Needs[place.Need].Amount}
		at, found := slices.BinarySearchFunc(crew, member, byNeed)
		if found {
			crew[at].Amount += member.Amount
		} else {
			crew = slices.Insert(crew, at, member)
		}
	}
	return crew
}

func byNeed(a, b model.Assignment) int { return cmp.Or(a.Need-b.Need, a.Resource-b.Resource) }

// sameCrew reports whether two crews have the same amounts of the same resources.
func sameCrew(a, b []model.Assignment) bool {
	return len(a)+len(b) == 0 || slices.Equal(demandsOf(&model.Mode{}, a), demandsOf(&model.Mode{}, b))
}

// offer has a matcher fill places from a crew in the problem's terms alone, and reports whether that fills them all.
func (n *Needs) offer(matcher *model.Matcher, crew []model.Assignment) bool {
	matcher.Reset(n.Needs)
	amounts := demandsOf(&model.Mode{}, crew)
	for k := range n.Candidates {
		candidate := &n.Candidates[k]
		if amount := model.Amount(amounts, int(candidate.source)); amount > 0 {
			each := n.Needs[bits.TrailingZeros64(candidate.Suits)].Amount
			matcher.Offer(k, candidate.Suits, min(int(amount/each), candidate.Room))
		}
	}
	return matcher.Full()
}

// prefer sorts each mode's candidates by how much other work wants them.
func (c *compiler) prefer() {
	if !c.Staffed {
		return
	}
	demand := make([]float64, len(c.Capacities))
	for i := range c.Real {
		modes := c.Activities[i].Modes
		for m := range modes {
			share := float64(modes[m].Duration) / float64(len(modes))
			for _, u := range modes[m].Uses {
				demand[u.Resource] += share * float64(u.Amount) / float64(c.Capacities[u.Resource])
			}
			if modes[m].Needs != nil {
				c.spread(demand, modes[m].Needs, share)
			}
		}
	}
	mean := 0.0
	for _, d := range demand {
		mean += d / float64(len(demand))
	}
	for k := range c.eachCandidate {
		k.Demand = float32(demand[k.Resource] / mean)
	}
	for _, mode := range c.EachMode {
		if needs := mode.Needs; needs != nil {
			slices.SortStableFunc(needs.Candidates, func(a, b Candidate) int { return cmp.Compare(a.Demand, b.Demand) })
		}
	}
}

// spread shares each need's work evenly among all that can do it.
func (c *compiler) spread(demand []float64, needs *Needs, work float64) {
	for n, need := range needs.Needs {
		var people float64
		for k := range needs.Candidates {
			if candidate := &needs.Candidates[k]; candidate.Suits>>n&1 == 1 {
				people += float64(c.Capacities[candidate.Resource] / candidate.Amount)
			}
		}
		for k := range needs.Candidates {
			if candidate := &needs.Candidates[k]; candidate.Suits>>n&1 == 1 {
				demand[candidate.Resource] += work * float64(need.Count) / people
			}
		}
	}
}

// Staff returns a mode with its needs filled. The places' resources are indexes of its
// candidates.
func (in *Instance) Staff(mode *Mode, places []model.Place) *Mode {
	var calendars []*Calendar
	staffed := &Mode{Load: Load{Duration: mode.Duration}, Costs: mode.Costs, Price: mode.Price, Source: mode.Source, Crew: mode.Needs.crew(places)}
	staffed.Uses = append(make([]Use, 0, len(mode.Uses)+len(places)), mode.Uses...)
	paced := false
	for _, place := range places {
		candidate := &mode.Needs.Candidates[place.Resource]
		staffed.Uses, staffed.Price = append(staffed.Uses, Use{Resource: candidate.Resource, Amount: candidate.Amount}), staffed.Price+candidate.Price
		if need := &mode.Needs.Needs[place.Need]; in.problem.Yields(need, int(candidate.source)) {
			paced = true
		} else if candidate.Strict > 0 {
			staffed.Uses = append(staffed.Uses, Use{Resource: int(candidate.Strict), Amount: candidate.Amount})
		}
		if hours := candidate.Calendar.Hours(); hours != nil && !slices.Contains(calendars, hours) {
			calendars = append(calendars, hours)
		}
	}
	if staffed.Uses, staffed.Calendar = compact(staffed.Uses), Together(calendars, paced); paced {
		staffed.Calendar = in.slow(staffed.Calendar, mode.Needs.source, staffed.Crew)
	}
	in.Pack(&staffed.Load, staffed.Uses, true)
	return staffed
}

// staffAs is [Instance.Staff] for a crew in the problem's terms. It is nil if that cannot fill the needs.
func (in *Instance) staffAs(mode *Mode, crew []model.Assignment) *Mode {
	var matcher model.Matcher
	if !mode.Needs.offer(&matcher, crew) {
		return nil
	}
	return in.Staff(mode, matcher.Places)
}

// LeastPrice returns a mode's price with its cheapest crew.
func (m *Mode) LeastPrice(matcher *model.Matcher) int64 {
	if m.Needs == nil {
		return m.Price
	}
	candidates := slices.Clone(m.Needs.Candidates)
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.Price, b.Price) })
	matcher.Reset(m.Needs.Needs)
	for k := range candidates {
		matcher.Offer(k, candidates[k].Suits, candidates[k].Room)
	}
	price := m.Price
	for _, place := range matcher.Places {
		price += candidates[place.Resource].Price
	}
	return price
}
