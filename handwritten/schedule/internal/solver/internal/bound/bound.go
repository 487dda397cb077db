// Package bound proves, without search, a cost that no plan beats.
package bound

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// maxRoundedUses is the most users of a resource for which demands are also
	// tried rounded, and roundings the number of ways.
	maxRoundedUses = 2000
	roundings      = 5
	maxPools       = 32
)

// Lower returns a lower bound on each level of the cost and one on the makespan,
// or false if the work on some resource cannot meet its deadlines.
func Lower(in *instance.Instance, meter *effort.Meter) (bound instance.Cost, makespan instance.Time, possible bool) {
	ends, dated := make([]instance.Time, len(in.Activities)), false
	for i := range in.Real {
		ends[i] = instance.Never
		for m := range in.Activities[i].Modes {
			mode := &in.Activities[i].Modes[m]
			_, end := mode.Calendar.Span(in.Head[i], mode.Duration)
			ends[i] = min(ends[i], end)
		}
		makespan, dated = max(makespan, ends[i]+in.Tail[i]), dated || in.LatestEnd[i] < in.Horizon
	}
	for m := range machines(in, meter) {
		meter.Add(len(m.jobs) * (60 + 20*bits.Len(uint(len(m.jobs)))))
		slices.SortFunc(m.jobs, func(a, b job) int { return cmp.Compare(in.Head[a.activity], in.Head[b.activity]) })
		makespan = max(makespan, m.finish(in, func(i int32) instance.Time { return in.Tail[i] }))
		if dated && m.finish(in, func(i int32) instance.Time { return in.Horizon - min(in.LatestEnd[i], in.Horizon) }) > in.Horizon {
			return bound, makespan, false
		}
	}
	makespan = max(makespan, afterOutages(in))
	if makespan > slices.Max(in.LatestEnd[:in.Real]) {
		return bound, makespan, false
	}
	for level, measure := range in.Levels {
		switch measure {
		case instance.Overdue, instance.Lateness, instance.Priority:
			bound.Levels[level] = in.Lateness(in.Projects[measure], ends)
		case instance.Makespan:
			bound.Levels[level] = max(makespan, in.Target)
		case instance.Price:
			bound.Levels[level] = leastPrice(in)
		case instance.SetupTime:
			bound.Levels[level] = leastSetups(in)
		case instance.Peak:
			bound.Levels[level] = leastPeaks(in)
		}
	}
	return bound, makespan, true
}

// machine relaxes a resource to one machine that does speed units of work in a
// unit of time, and may interrupt its jobs.
type machine struct {
	speed int64
	jobs  []job
	// calendar is that of every job, if they have the same.
	calendar *instance.Calendar
}

type job struct {
	activity int32
	work     int64
	tail     instance.Time
}

// machines yields one for each resource, each rounding of its demands, each pool
// of resources between which an activity chooses, and each clique.
func machines(in *instance.Instance, meter *effort.Meter) iter.Seq[machine] {
	users := in.Users(len(in.Capacities), func(m *instance.Mode) []instance.Use { return m.Uses })
	return func(yield func(machine) bool) {
		for r, capacity := range in.Capacities {
			for k := int64(0); k <= roundings && k < capacity && (k == 0 || len(users[r]) <= maxRoundedUses); k++ {
				demand := func(m *instance.Mode) int64 { return rounded(model.Amount(m.Uses, r), capacity, k) }
				if !yield(newMachine(in, users[r], rounded(capacity, capacity, k), demand)) {
					return
				}
			}
		}
		others := cliques(in, meter)
		for _, pool := range pools(in) {
			others = append(others, pooled(in, pool))
		}
		for _, m := range others {
			if !yield(m) {
				return
			}
		}
	}
}

// pools returns the first few sets of resources between which an activity chooses.
func pools(in *instance.Instance) (pools [][]int) {
	for i := 0; i < in.Real && len(pools) < maxPools; i++ {
		var pool []int
		modes := in.Activities[i].Modes
		for m := 0; m < len(modes) && len(modes) > 1; m++ {
			for _, u := range modes[m].Uses {
				spares := func(m instance.Mode) bool { return model.Amount(m.Uses, u.Resource) == 0 }
				if in.Resources[u.Resource].Source >= 0 && !slices.Contains(pool, u.Resource) && slices.ContainsFunc(modes, spares) {
					pool = append(pool, u.Resource)
				}
			}
		}
		if slices.Sort(pool); len(pool) > 1 && !slices.ContainsFunc(pools, func(known []int) bool { return slices.Equal(known, pool) }) {
			pools = append(pools, pool)
		}
	}
	return pools
}

// rounded is the k-th dual feasible function of Fekete and Schepers: demands that
// fit together still do after it, but those that waste capacity count for more.
func rounded(amount, capacity, k int64) int64 {
	switch parts := amount * (k + 1); {
	case k == 0:
		return amount
	case parts%capacity == 0:
		return parts / capacity * k
	default:
		return parts / capacity * (k + 1)
	}
}

func pooled(in *instance.Instance, pool []int) machine {
	var capacity int64
	member := make([]bool, len(in.Capacities))
	for _, r := range pool {
		capacity, member[r] = capacity+in.Capacities[r], true
	}
	return newMachine(in, in.Order, capacity, func(m *instance.Mode) (sum int64) {
		for _, u := range m.Uses {
			if member[u.Resource] {
				sum += u.Amount
			}
		}
		return sum
	})
}

func newMachine(in *instance.Instance, activities []int32, capacity int64, demand func(*instance.Mode) int64) machine {
	// Where work would overflow, demands round down and the capacity up.
	shift := max(0, bits.Len64(uint64(capacity))+bits.Len64(uint64(in.Horizon))-61)
	m := machine{speed: (capacity-1)>>shift + 1, jobs: make([]job, 0, len(activities))}
	for _, i := range activities {
		if int(i) >= in.Real {
			continue
		}
		work, modes := instance.Never, in.Activities[i].Modes
		for k := range modes {
			work = min(work, demand(&modes[k])>>shift*max(modes[k].Calendar.Least(modes[k].Duration), 0))
		}
		for k := 0; k < len(modes) && work > 0; k++ {
			if len(m.jobs)+k == 0 {
				m.calendar = modes[k].Calendar.Hours()
			} else if modes[k].Calendar.Hours() != m.calendar {
				m.calendar = nil
			}
		}
		if work > 0 {
			m.jobs = append(m.jobs, job{activity: i, work: work})
		}
	}
	return m
}

// finish returns the least time by which every job, sorted by head, and then its
// tail can end. Jackson's rule gives it: always work on the longest tail.
func (m machine) finish(in *instance.Instance, tail func(int32) instance.Time) (finish instance.Time) {
	ready := make(jobHeap, 0, len(m.jobs))
	now := -instance.Never // in units of work
	workUntil := func(limit int64) {
		for len(ready) > 0 && now < limit {
			top := &ready[0]
			step := min(top.work, limit-now)
			if now, top.work = now+step, top.work-step; top.work == 0 {
				finish = max(finish, m.calendar.Finish((now+m.speed-1)/m.speed)+top.tail)
				ready.pop()
			}
		}
		now = limit
	}
	for _, j := range m.jobs {
		workUntil(m.calendar.Index(in.Head[j.activity]) * m.speed)
		j.tail = tail(j.activity)
		ready.push(j)
	}
	workUntil(2 * instance.Never)
	return finish
}

// jobHeap has the longest tail on top.
type jobHeap []job

func (h *jobHeap) push(j job) {
	*h = append(*h, j)
	for q, k := *h, len(*h)-1; k > 0 && q[(k-1)/2].tail < q[k].tail; k = (k - 1) / 2 {
		q[k], q[(k-1)/2] = q[(k-1)/2], q[k]
	}
}

func (h *jobHeap) pop() {
	q := *h
	q[0], q = q[len(q)-1], q[:len(q)-1]
	for k, child := 0, 1; child < len(q); k, child = child, 2*child+1 {
		if child+1 < len(q) && q[child+1].tail > q[child].tail {
			child++
		}
		if q[child].tail <= q[k].tail {
			break
		}
		q[k], q[child] = q[child], q[k]
	}
	*h = q
}
