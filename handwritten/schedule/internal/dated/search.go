package dated

import (
	"cmp"
	"container/heap"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

const (
	populationSize = 48
	// maxEnumerated is the most combinations of order and modes that are all tried.
	maxEnumerated = 6000
	// maxStale ends a search after this many plans per activity that improve nothing.
	maxStale = 400
)

// search levels resources with a genetic algorithm over orders of activities.
type search struct {
	*network
	options      *solver.Options
	early        *times
	usable       [][]int
	profiles     []profile
	reversedArcs int
	// Immovable activities have their dates before all others are placed.
	immovable   []int
	isImmovable []bool
	// rank is an order that follows every link but those that close a loop.
	rank []int
	// due is the earliest due date of each activity's projects.
	due []calendar.Time
	// bound is a score that no plan beats.
	bound      score
	population []individual
	random     *rand.Rand
	budget     solver.Work
	cost       int64
	moveCost   int64
	stop       time.Time
}

type individual struct {
	order, modes []int
	times        *times
	score        score
}

// score ranks plans by its fields in turn. Only one without violation is feasible.
type score struct {
	violation, lateness float64
	finish              calendar.Time
	movement            int64
	// end is the finish, however far before the target.
	end calendar.Time
	// spread tells apart plans that are otherwise as good, the earlier first.
	spread float64
}

func (a score) compare(b score) int {
	return cmp.Or(cmp.Compare(a.violation, b.violation), cmp.Compare(a.lateness, b.lateness),
		cmp.Compare(a.finish, b.finish), cmp.Compare(a.movement, b.movement), cmp.Compare(a.end, b.end), cmp.Compare(a.spread, b.spread))
}

func newSearch(n *network, early *times, options *solver.Options) *search {
	count := len(n.in)
	s := &search{
		network: n, options: options, early: early, usable: make([][]int, count), profiles: make([]profile, len(n.Base.Resources)),
		isImmovable: make([]bool, count), rank: make([]int, count), due: slices.Repeat([]calendar.Time{never}, count),
		random: rand.New(rand.NewPCG(options.Seed, 1)), budget: cmp.Or(options.Work, solver.DefaultWork), moveCost: n.Base.MoveCost(),
	}
	if options.TimeLimit > 0 {
		s.stop = time.Now().Add(options.TimeLimit)
	}
	next := 0
	for _, group := range n.groups {
		for _, i := range slices.SortedStableFunc(slices.Values(group), func(a, b int) int { return cmp.Compare(early.start[a], early.start[b]) }) {
			s.rank[i], s.usable[i], next = next, n.usableModes(i), next+1
			timing := n.timing(i)
			onDate := timing.Mandatory && n.latestStart(i, 0, timing) <= early.start[i]
			if timing.pinned() || timing.begun() && !slices.ContainsFunc(n.in[i], n.fromUnfinished) || onDate || n.Base.Activities[i].Fixed.Set {
				s.immovable, s.isImmovable[i] = append(s.immovable, i), true
			}
		}
	}
	for _, a := range n.arcs {
		if s.rank[a.from] >= s.rank[a.to] {
			s.reversedArcs++
		}
	}
	for _, project := range n.Base.Projects {
		for _, i := range project.Activities {
			s.due[i] = min(s.due[i], n.at(project.Due))
		}
	}
	s.bound = score{lateness: s.lateness(early), finish: max(early.finish(), n.loadBound(early)), movement: s.movement(early, false)}
	return s
}

func (n *network) fromUnfinished(k int32) bool { return !n.timing(n.arcs[k].from).ActualEnd.Set }

// hasChoices reports whether anything but the links decides the plan.
func (s *search) hasChoices() bool {
	return slices.ContainsFunc(s.Base.Activities, func(a model.Activity) bool { return len(a.Modes) > 1 || len(a.Modes[0].Demands) > 0 })
}

func (s *search) best() individual { return s.population[0] }

// satisfied reports whether searching on cannot gain anything, or is not wanted.
func (s *search) satisfied() bool {
	best := s.best().score
	return s.options.Order != nil || best.violation == 0 && (s.options.FirstPlan || best.lateness <= s.bound.lateness &&
		best.finish <= max(s.bound.finish, s.target()) && best.movement <= s.bound.movement && best.end <= s.bound.finish)
}

func (s *search) work() solver.Work { return solver.Work(float64(s.cost) / workCost) }

func (s *search) expired() bool { return !s.stop.IsZero() && time.Now().After(s.stop) }

func (s *search) target() calendar.Time {
	if s.Base.Target.Set {
		return s.at(s.Base.Target.Time)
	}
	return anytime
}

func (s *search) lateness(t *times) (total float64) {
	for _, project := range s.Base.Projects {
		due := s.at(project.Due)
		end := due
		for _, i := range project.Activities {
			end = max(end, t.end[i])
		}
		total += float64(project.Weight) * float64(s.Calendar.Work(due, end))
	}
	return total
}

// movement is as in [model.Problem], in the project's working time. Without sooner it
// leaves out the activities that start sooner than before, as most can be put back.
func (s *search) movement(t *times, sooner bool) (sum int64) {
	for i := range s.Base.Activities {
		a := &s.Base.Activities[i]
		previous := s.at(a.Previous.Time)
		if a.Previous.Set && (t.start[i] > previous || sooner && t.start[i] < previous || t.mode != nil && t.mode[i] != a.PreviousMode) {
			shift := s.Calendar.Index(t.start[i]) - s.Calendar.Index(previous)
			sum += s.moveCost + max(shift, -shift)
		}
	}
	return sum
}

func (s *search) measure(t *times) score {
	if t == nil {
		return score{violation: math.Inf(1)}
	}
	result := score{lateness: s.lateness(t), finish: max(t.finish(), s.target()), movement: s.movement(t, s.Base.Target.Set), end: t.finish()}
	spent := make([]float64, len(s.Base.Resources))
	for i, mode := range t.mode {
		result.violation += float64(s.overrun(i, t))
		result.spread += float64(t.end[i] - s.Start)
		if len(s.immovable) > 0 {
			result.violation += float64(s.brokenFrom(i, t))
		}
		for _, d := range s.Base.Activities[i].Modes[mode].Demands {
			spent[d.Resource] += float64(d.Amount)
		}
	}
	for r, resource := range s.Base.Resources {
		if resource.Budget {
			result.violation += calendar.Day * max(spent[r]-float64(resource.Capacity), 0)
		}
	}
	if s.fixedOverload(t) {
		result.violation++
	}
	return result
}

// fixedOverload reports whether an activity with a fixed start lacks its resources in the last plan built.
func (s *search) fixedOverload(t *times) bool {
	var steps int64
	for _, i := range s.immovable {
		for _, d := range s.holds(i, t.mode[i]) {
			if p := &s.profiles[d.Resource]; !s.timing(i).overrides() && len(p.at) > 0 {
				if _, short := p.shortage(t.start[i], t.end[i], 0, true, &steps); short {
					return true
				}
			}
		}
	}
	return false
}

// seed starts the population from priority rules and earlier plans.
func (s *search) seed() {
	count := len(s.in)
	relaxed := *s.early
	relaxed.mode = make([]int, count)
	s.add(s.ordered(s.backward(&relaxed, s.urgencies()).start), slices.Repeat([]int{soonest}, count))
	previous, hasPrevious := slices.Clone(s.early.start), false
	for i, a := range s.Base.Activities {
		if a.Previous.Set {
			previous[i], hasPrevious = s.at(a.Previous.Time), true
		}
	}
	if hasPrevious {
		s.add(s.ordered(previous), s.previousModes())
	}
	if warm := s.options.WarmStart; warm != nil && len(warm.Starts) == count && len(warm.Modes) == count {
		s.adopt(*warm)
	}
}

func (s *search) previousModes() []int {
	modes := slices.Repeat([]int{soonest}, len(s.in))
	for i, a := range s.Base.Activities {
		if a.Previous.Set && slices.Contains(s.usable[i], a.PreviousMode) {
			modes[i] = a.PreviousMode
		}
	}
	return modes
}

// push makes the one plan that [solver.Options.Order] asks for.
func (s *search) push() {
	keys := make([]calendar.Time, len(s.in))
	for i, a := range s.Base.Activities {
		if keys[i] = calendar.Time(s.options.Order[i]); a.Previous.Set && !s.timing(i).overrides() {
			s.early.start[i] = max(s.early.start[i], s.at(a.Previous.Time))
		}
	}
	s.keep(s.evaluate(s.ordered(keys), s.previousModes()))
}

func (s *search) urgencies() []calendar.Time {
	finishes, finish := slices.Clone(s.due), s.early.finish()
	for i := range finishes {
		finishes[i] = min(finishes[i], finish)
	}
	return finishes
}

// adopt adds the order and modes of a plan in any unit of time.
func (s *search) adopt(plan model.Plan) {
	keys, modes := make([]calendar.Time, len(plan.Starts)), slices.Clone(plan.Modes)
	for i, start := range plan.Starts {
		if keys[i] = calendar.Time(start); !slices.Contains(s.usable[i], modes[i]) {
			modes[i] = soonest
		}
	}
	s.add(s.ordered(keys), modes)
}

// add builds a plan, improves it by packing it late and then early, and reports whether it is the best so far.
func (s *search) add(order, modes []int) bool {
	one := s.evaluate(order, modes)
	if one.times != nil && len(order) <= 20_000 {
		if packed := s.evaluate(s.ordered(s.packedLate(order, one.times)), one.times.mode); packed.score.compare(one.score) < 0 {
			one = packed
		}
	}
	return s.keep(one)
}

func (s *search) evaluate(order, modes []int) individual {
	t := s.build(order, modes)
	if t != nil && s.Base.Target.Set {
		s.restore(t)
	}
	return individual{order, modes, t, s.measure(t)}
}

func (s *search) keep(one individual) (improved bool) {
	at, duplicate := slices.BinarySearchFunc(s.population, one, func(a, b individual) int { return a.score.compare(b.score) })
	if duplicate || at >= populationSize {
		return false
	}
	if len(s.population) > 0 {
		best := s.best().score
		best.spread = math.Inf(-1)
		improved = one.score.compare(best) < 0
	}
	if one.times != nil {
		one.order = s.ordered(one.times.start)
	}
	s.population = slices.Insert(s.population[:min(len(s.population), populationSize-1)], at, one)
	return improved
}

// ordered lists the activities by key, each after its predecessors.
func (s *search) ordered(keys []calendar.Time) []int {
	s.cost += int64(60*len(keys) + 6*len(s.arcs))
	waiting := s.predecessorCounts()
	ready := &readyList{keys: keys}
	for i, count := range waiting {
		if count == 0 {
			ready.items = append(ready.items, i)
		}
	}
	heap.Init(ready)
	order := make([]int, 0, len(keys))
	for len(ready.items) > 0 {
		i := ready.items[0]
		heap.Pop(ready)
		order = append(order, i)
		for _, k := range s.out[i] {
			if a := &s.arcs[k]; s.orders(a) {
				if waiting[a.to]--; waiting[a.to] == 0 {
					ready.items = append(ready.items, a.to)
					heap.Fix(ready, len(ready.items)-1)
				}
			}
		}
	}
	return order
}

func (s *search) orders(a *arc) bool { return s.rank[a.from] < s.rank[a.to] }

func (s *search) predecessorCounts() []int32 {
	counts := make([]int32, len(s.in))
	for k := range s.arcs {
		if s.orders(&s.arcs[k]) {
			counts[s.arcs[k].to]++
		}
	}
	return counts
}

type readyList struct {
	items []int
	keys  []calendar.Time
}

func (r *readyList) Len() int      { return len(r.items) }
func (r *readyList) Swap(a, b int) { r.items[a], r.items[b] = r.items[b], r.items[a] }
func (r *readyList) Push(item any) { r.items = append(r.items, item.(int)) }

func (r *readyList) Less(a, b int) bool {
	i, j := r.items[a], r.items[b]
	return r.keys[i] < r.keys[j] || r.keys[i] == r.keys[j] && i < j
}

func (r *readyList) Pop() any {
	r.items = r.items[:len(r.items)-1]
	return nil
}
