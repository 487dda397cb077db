package engine

import (
	"sync/atomic"
	"time"
)

// Outcome is how a call ended.
type Outcome int

// The outcomes.
const (
	OK        Outcome = iota
	Invalid           // the arguments broke the schema
	Failed            // the handler returned an error
	Panicked          // the handler has a bug
	Cancelled         // by the caller, or by shutdown
	Refused           // at one of the server's limits
	Asked             // the client has questions to answer first
	Outcomes          // how many there are
)

func (o Outcome) String() string {
	return [...]string{"ok", "invalid", "error", "panic", "cancelled", "refused", "asked"}[o]
}

// Buckets are the upper bounds by which call durations are counted.
var Buckets = [...]time.Duration{
	time.Millisecond, 5 * time.Millisecond, 25 * time.Millisecond, 100 * time.Millisecond,
	500 * time.Millisecond, 2500 * time.Millisecond, 10 * time.Second, time.Minute,
}

// Stats counts one tool's calls.
type Stats struct {
	running  atomic.Int64
	outcomes [Outcomes]atomic.Int64
	buckets  [len(Buckets) + 1]atomic.Int64
	total    atomic.Int64
}

// Stats returns the counts of a tool that is on.
func (e *Engine) Stats(tool string) *Stats { return &e.tools[tool].stats }

func (s *Stats) add(outcome Outcome, duration time.Duration) {
	bucket := 0
	for bucket < len(Buckets) && duration > Buckets[bucket] {
		bucket++
	}
	s.outcomes[outcome].Add(1)
	s.buckets[bucket].Add(1)
	s.total.Add(int64(duration))
}

// Running returns how many calls have begun and not ended.
func (s *Stats) Running() int64 { return s.running.Load() }

// Count returns how many calls ended with that outcome.
func (s *Stats) Count(outcome Outcome) int64 { return s.outcomes[outcome].Load() }

// Bucket returns how many calls fell in Buckets[i], or beyond them all if i is len(Buckets).
func (s *Stats) Bucket(i int) int64 { return s.buckets[i].Load() }

// Total returns the time that all calls took.
func (s *Stats) Total() time.Duration { return time.Duration(s.total.Load()) }
