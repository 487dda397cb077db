package model

import (
	"cmp"
	"maps"
	"slices"
)

// Staffing is one make-up of a crew that shares an effort. It is the Needs of a
// mode, whose Duration is the effort times unit over Pace.
type Staffing struct {
	Needs []Need
	// Pace is the sum of what its members give.
	Pace int64
}

// Staffings lists the crews of least to most people that some resources can make
// up, smallest first. unit is the amount that one full-time person is: a resource
// with less gives all that it has, and one with more is several people. Crews that
// differ only in who fills a place are one staffing. It stops after limit+1 of them.
func Staffings(resources []Resource, candidates []int, unit int64, least, most, limit int) (all []Staffing) {
	byAmount, people := map[int64][]int{}, map[int64]int{}
	for _, r := range candidates {
		if capacity := resources[r].Most(); capacity > 0 {
			amount := min(capacity, unit)
			byAmount[amount], people[amount] = append(byAmount[amount], r), people[amount]+int(min(capacity/amount, int64(most)))
		}
	}
	amounts := slices.SortedFunc(maps.Keys(byAmount), func(a, b int64) int { return cmp.Compare(b, a) })
	// rest[k] is how many people give amounts[k] or less.
	rest := make([]int, len(amounts)+1)
	for k, amount := range slices.Backward(amounts) {
		rest[k] = rest[k+1] + people[amount]
	}
	var extend func(s Staffing, k, places int)
	extend = func(s Staffing, k, places int) {
		if places == 0 {
			all = append(all, Staffing{Needs: slices.Clone(s.Needs), Pace: s.Pace})
			return
		}
		amount := amounts[k]
		for count := min(places, people[amount]); count >= max(places-rest[k+1], 0) && len(all) <= limit; count-- {
			with := s
			if count > 0 {
				with = Staffing{Needs: append(s.Needs, Need{Resources: byAmount[amount], Count: count, Amount: amount, Shares: true}), Pace: s.Pace + int64(count)*amount}
			}
			extend(with, k+1, places-count)
		}
	}
	for size := max(least, 1); size <= min(most, rest[0]) && len(all) <= limit; size++ {
		extend(Staffing{}, 0, size)
	}
	return all
}
