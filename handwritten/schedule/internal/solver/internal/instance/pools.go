package instance

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
)

// mergePeople makes one resource of the people who differ in nothing. Who of them
// does what is settled after the search, which so has no such choice to try.
func (c *compiler) mergePeople() {
	p := c.problem
	if c.Anchored || c.Cut || p.Unlevelled || slices.Contains(p.Objective, model.PeakLoad) {
		return
	}
	type kind struct {
		// needs is a hash of those that name it.
		needs    uint64
		capacity int64
		rate     float64
		calendar *calendar.Calendar
	}
	kinds, apart := make([]kind, len(p.Resources)), make([]bool, len(p.Resources))
	var random effort.Rand
	for i, mode := range p.EachMode {
		for _, d := range mode.Demands {
			apart[d.Resource] = true
		}
		for _, need := range mode.Needs {
			hash := random.Next()
			for _, r := range need.Resources {
				kinds[r].needs, apart[r] = kinds[r].needs+hash, apart[r] || need.Amount != p.Resources[r].Capacity || c.immovable[i]
			}
		}
	}
	leaders := map[kind]int{}
	c.leader, c.members, c.each = make([]int, len(p.Resources)), map[int][]int{}, map[int]int64{}
	for r := range p.Resources {
		resource := &p.Resources[r]
		if c.leader[r] = r; apart[r] || kinds[r].needs == 0 || resource.Budget || len(resource.Steps)+len(resource.Setups) > 0 {
			continue
		}
		kinds[r].capacity, kinds[r].rate, kinds[r].calendar = resource.Capacity, resource.Rate, resource.Calendar
		leader, known := leaders[kinds[r]]
		if !known {
			leaders[kinds[r]] = r
			continue
		}
		if c.members[leader] == nil {
			c.members[leader] = []int{leader}
		}
		c.leader[r], c.members[leader], c.Capacities[leader] = leader, append(c.members[leader], r), c.Capacities[leader]+resource.Capacity
		c.each[leader] = resource.Capacity
	}
}

// leaders returns the resource that each merged one is part of.
func (in *Instance) leaders() map[int]int {
	leaders := map[int]int{}
	for leader, members := range in.members {
		for _, r := range members {
			leaders[r] = leader
		}
	}
	return leaders
}

func merged(crew []model.Assignment, leaders map[int]int) []model.Assignment {
	crew = slices.Clone(crew)
	for k := range crew {
		if leader, is := leaders[crew[k].Resource]; is {
			crew[k].Resource = leader
		}
	}
	return crew
}

// name puts people in the places that s gives to merged resources: in order of start,
// whoever is free and has worked least.
func (in *Instance) name(s *Solution, crews [][]model.Assignment) {
	type person struct {
		resource     int
		free, worked Time
		last         int32
	}
	people := map[int][]person{}
	for leader, members := range in.members {
		for _, r := range members {
			people[leader] = append(people[leader], person{resource: r, last: -1})
		}
	}
	for _, i := range in.ByStart(s) {
		if int(i) >= in.Real || crews[i] == nil {
			continue
		}
		// A milestone holds nobody.
		busy := func(p person) int {
			if p.last == i || p.free > s.Starts[i] && s.Ends[i] > s.Starts[i] {
				return 1
			}
			return 0
		}
		var named []model.Assignment
		for _, member := range crews[i] {
			team := people[member.Resource]
			if team == nil {
				named = append(named, member)
				continue
			}
			slices.SortFunc(team, func(a, b person) int {
				return cmp.Or(busy(a)-busy(b), cmp.Compare(a.worked, b.worked), a.resource-b.resource)
			})
			each := in.each[member.Resource]
			for k := range member.Amount / each {
				p := &team[k]
				p.free, p.worked, p.last = max(p.free, s.Ends[i]), p.worked+s.Ends[i]-s.Starts[i], i
				named = append(named, model.Assignment{Need: member.Need, Resource: p.resource, Amount: each})
			}
		}
		slices.SortFunc(named, byNeed)
		crews[i] = named
	}
}

// Every union of up to maxCombined sets of candidates is a pool. Past that, only each set and all together.
const maxCombined, maxPools = 5, 48

// addPools adds up the resources that needs choose among. By Hall's theorem, the work
// that runs at one time can be staffed exactly if no union of such sets is overdrawn.
func (c *compiler) addPools() {
	if !c.Staffed {
		return
	}
	var sets []*big.Int
	known := map[string]int{}
	intern := func(set *big.Int) int {
		k, is := known[string(set.Bytes())]
		if !is {
			k, sets = len(sets), append(sets, new(big.Int).Set(set))
			known[string(set.Bytes())] = k
		}
		return k
	}
	setsOf, set := map[*Needs][]int{}, new(big.Int)
	for _, mode := range c.EachMode {
		needs := mode.Needs
		for n := 0; needs != nil && n < len(needs.Needs); n++ {
			set.SetInt64(0)
			for k := range needs.Candidates {
				if needs.Candidates[k].Suits>>n&1 == 1 {
					set.SetBit(set, needs.Candidates[k].Resource, 1)
				}
			}
			setsOf[needs] = append(setsOf[needs], intern(set))
		}
	}
	plain := len(sets)
	pools := make([]int, 0, maxPools)
	addPool := func(k int) {
		if !slices.Contains(pools, k) && len(pools) < maxPools && sets[k].Sign() > 0 {
			pools = append(pools, k)
		}
	}
	union := func(has func(k int) bool) int {
		set.SetInt64(0)
		for k := range plain {
			if has(k) {
				set.Or(set, sets[k])
			}
		}
		return intern(set)
	}
	addPool(union(func(int) bool { return true }))
	for k := range plain {
		addPool(k)
	}
	for mask := 1; plain <= maxCombined && mask < 1<<plain; mask++ {
		addPool(union(func(k int) bool { return mask>>k&1 == 1 }))
	}
	for _, k := range pools {
		within := make([]bool, plain)
		for other := range within {
			within[other] = set.AndNot(sets[other], sets[k]).Sign() == 0
		}
		c.addPool(sets[k], func(needs *Needs, n int) bool { return within[setsOf[needs][n]] })
	}
}

func (c *compiler) addPool(members *big.Int, within func(needs *Needs, n int) bool) {
	var capacity int64
	for r, own := range c.Capacities {
		capacity += own * int64(members.Bit(r))
	}
	pool := len(c.Capacities)
	c.Capacities, c.Resources = append(c.Capacities, capacity), append(c.Resources, Resource{Source: -1, Scale: 1, Machine: -1})
	for _, mode := range c.EachMode {
		var amount int64
		for _, u := range mode.Uses {
			amount += u.Amount * int64(members.Bit(u.Resource))
		}
		for n := 0; mode.Needs != nil && n < len(mode.Needs.Needs); n++ {
			if need := &mode.Needs.Needs[n]; within(mode.Needs, n) {
				amount += int64(need.Count) * need.Amount
			}
		}
		if amount > 0 {
			mode.Uses = append(mode.Uses, Use{Resource: pool, Amount: amount})
		}
	}
}
