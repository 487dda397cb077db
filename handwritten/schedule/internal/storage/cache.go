package storage

import (
	"slices"
	"sync"

	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// The cache holds a plan and its baseline for a few projects. A plan with more rows than it takes is decoded each time.
const cachedRows, cachedPlans = 25_000, 16

// cache keeps the versions that were used last, decoded, by their stamps.
type cache struct {
	mu sync.Mutex
	// entries has the latest first.
	entries []cached
}

type cached struct {
	stamp string
	plan  *request.Scheduled
}

func (c *cache) get(stamp string) *request.Scheduled {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.entries, func(e cached) bool { return e.stamp == stamp }); at >= 0 {
		return c.entries[at].plan
	}
	return nil
}

// put makes a version the latest.
func (c *cache) put(stamp string, plan *request.Scheduled) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var kept []cached
	rows := 0
	for i, e := range slices.Insert(c.entries, 0, cached{stamp, plan}) {
		if size := len(e.plan.Result.Schedule); (i == 0 || e.stamp != stamp) && rows+size <= cachedRows && len(kept) < cachedPlans {
			kept, rows = append(kept, e), rows+size
		}
	}
	c.entries = kept
}
