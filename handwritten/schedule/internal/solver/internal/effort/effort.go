// Package effort holds what makes a search repeatable: a count of its work, and
// a seeded source of choices.
package effort

import (
	"math/bits"
	"sync/atomic"
)

// Meter counts steps, each weighted to take about two nanoseconds.
type Meter struct {
	Spent, Limit int64
	// Stop, if not nil, ends the work early once it is set.
	Stop *atomic.Bool
}

// Add counts work done.
func (m *Meter) Add(work int) { m.Spent += int64(work) }

// Out reports whether it is time to pause.
func (m *Meter) Out() bool { return m.Spent >= m.Limit || m.Stopped() }

// Stopped reports whether the work was ended from outside.
func (m *Meter) Stopped() bool { return m.Stop != nil && m.Stop.Load() }

// Rand is the SplitMix64 generator; any value is a seed. Unlike math/rand it
// inlines, which the inner loops need.
type Rand uint64

// Next returns 64 random bits.
func (r *Rand) Next() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a number in [0, n).
func (r *Rand) Below(n int) int { return int(r.Below64(int64(n))) }

// Below64 returns a number in [0, n).
func (r *Rand) Below64(n int64) int64 {
	hi, _ := bits.Mul64(r.Next(), uint64(n))
	return int64(hi)
}

// Percent is true that many times in a hundred.
func (r *Rand) Percent(chance int) bool { return r.Below(100) < chance }

// Fork returns an independent generator.
func (r *Rand) Fork() Rand { return Rand(r.Next()) }
