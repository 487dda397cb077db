package solver

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
)

const (
	// fixedWorkers is the number of searches that share a bound on work. It cannot
	// follow the number of cores, or the plan would too.
	fixedWorkers = 2
	// Workers run apart for a round, then share what they found. Rounds start
	// short, so that an easy problem ends early.
	firstRound, longestRound = 50_000, 10_000_000
	// turn is how much a worker does before it looks at the clock.
	turn = 300_000
	// nanosPerWork turns time into work, for sizing a search.
	nanosPerWork   = 2
	progressPeriod = 100 * time.Millisecond
)

// run keeps the accounts of one call: its time or work, its phase and its reports.
type run struct {
	options Options
	workers int
	rand    effort.Rand
	// budget is the work allowed. Under a time limit it is only an estimate.
	budget, spent int64
	began         time.Time
	// deadline is the context's, if it has one, and hurried is set once it is
	// plain that the work will not be done by then.
	deadline time.Time
	hurried  bool
	// stop is set when the context or the time limit ends.
	stop *atomic.Bool

	phase      string
	reported   float64
	reportedAt time.Time
}

// newRun also returns a function that releases the run's hold on ctx.
func newRun(ctx context.Context, options *Options) (*run, func()) {
	r := &run{options: *options, workers: fixedWorkers, rand: effort.Rand(options.Seed), budget: int64(options.Work), began: time.Now(), stop: new(atomic.Bool)}
	if r.timed() {
		r.workers = runtime.GOMAXPROCS(0)
		r.budget = int64(min(options.TimeLimit, time.Hour))/nanosPerWork*int64(r.workers) + 1
	} else if r.budget <= 0 {
		r.budget = int64(DefaultWork)
	}
	r.deadline, _ = ctx.Deadline()
	cancel := func() {}
	if r.timed() {
		ctx, cancel = context.WithTimeout(ctx, options.TimeLimit)
	}
	r.stop.Store(ctx.Err() != nil)
	unhook := context.AfterFunc(ctx, func() { r.stop.Store(true) })
	return r, func() {
		unhook()
		cancel()
	}
}

// stage returns a run for a share of what is left of this one, and a function that ends it.
func (r *run) stage(share float64) (*run, func()) {
	from := min(r.fraction(), 1)
	share *= 1 - from
	stage := *r
	stage.spent, stage.budget, stage.began, stage.rand = 0, int64(share*float64(r.budget))+1, time.Now(), r.rand.Fork()
	if stage.reported = 0; r.timed() {
		stage.options.TimeLimit = time.Duration(share*float64(r.options.TimeLimit)) + 1
	}
	if report := r.options.Progress; report != nil {
		stage.options.Progress = func(fraction float64, phase string) {
			r.reported = max(from+share*fraction, r.reported)
			report(r.reported, phase)
		}
	}
	return &stage, func() { r.spent += stage.spent }
}

func (r *run) timed() bool { return r.options.TimeLimit > 0 }

// fraction is the share of the time or work that is spent.
func (r *run) fraction() float64 {
	switch {
	case r.stop.Load():
		return 1
	case r.timed():
		return float64(time.Since(r.began)) / float64(r.options.TimeLimit)
	}
	return float64(r.spent) / float64(r.budget)
}

// pace is how far a search should have converged, given that it has the run until
// some share is spent. On a machine far too slow for the work it follows the
// clock instead, since the deadline would otherwise catch the search spread out.
func (r *run) pace(until float64) float64 {
	pace := r.fraction() / until
	if allowed := r.deadline.Sub(r.began); allowed > 0 {
		elapsed := float64(time.Since(r.began)) / float64(allowed)
		if r.hurried = r.hurried || elapsed > 0.5 && pace < elapsed/2; r.hurried {
			return max(pace, elapsed)
		}
	}
	return pace
}

// meter returns a meter for work on the calling goroutine, to be added to spent.
func (r *run) meter(limit int64) *effort.Meter { return &effort.Meter{Limit: limit, Stop: r.stop} }

// rounds has each worker call step, again and again, until the given share of the
// run is spent or between says that it is done. between runs while no worker does.
// step returns true when its worker has nothing more to do in this round.
func (r *run) rounds(until float64, step func(worker int, meter *effort.Meter) (idle bool), between func() (done bool)) {
	meters := make([]*effort.Meter, r.workers)
	for worker := range meters {
		meters[worker] = r.meter(0)
	}
	for size := int64(firstRound); r.fraction() < until; size = min(size+size/2, longestRound) {
		length := min(size, int64((until-r.fraction())*float64(r.budget))/int64(r.workers)+1)
		end := time.Now().Add(time.Duration(length * nanosPerWork))
		inParallel(r.workers, func(worker int) {
			m := meters[worker]
			for m.Spent = 0; !m.Stopped(); {
				if m.Limit = m.Spent + min(length, turn); step(worker, m) {
					break
				}
				if r.timed() && !time.Now().Before(end) || !r.timed() && m.Spent >= length {
					break
				}
			}
		})
		// A worker that waits for another costs as much time as one that works.
		var longest int64
		for _, m := range meters {
			longest = max(longest, m.Spent)
		}
		if r.spent += max(longest, 1) * int64(r.workers); between() {
			return
		}
		r.report()
	}
}

// inParallel calls f for each worker. A panic in any is raised on the caller's
// goroutine, where it can be recovered.
func inParallel(workers int, f func(worker int)) {
	var group sync.WaitGroup
	panics := make([]any, workers)
	guarded := func(worker int) {
		defer func() {
			if p := recover(); p != nil {
				panics[worker] = fmt.Sprintf("%v\n%s", p, debug.Stack())
			}
		}()
		f(worker)
	}
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { guarded(worker) })
	}
	defer group.Wait()
	f(0)
	group.Wait()
	for _, p := range panics {
		if p != nil {
			panic(p)
		}
	}
}

// enter starts a phase.
func (r *run) enter(phase string) {
	r.phase, r.reportedAt = phase, time.Time{}
	r.report()
}

func (r *run) report() {
	if r.options.Progress != nil && time.Since(r.reportedAt) >= progressPeriod {
		r.reportedAt, r.reported = time.Now(), max(min(r.fraction(), 1), r.reported)
		r.options.Progress(r.reported, r.phase)
	}
}
