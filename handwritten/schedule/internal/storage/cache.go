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
	at := slices.IndexFunc(c.entries, func(e cached) bool { return e.stamp == stamp })
	if at < 0 {
		return nil
	}
	entry := c.entries[at]
	c.entries = slices.Insert(slices.Delete(c.entries, at, at+1), 0, entry)
	return entry.plan
}

func (c *cache) put(stamp string, plan *request.Scheduled) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.Insert(c.entries, 0, cached{stamp, plan})
	rows := 0
	for i, e := range c.entries {
		if rows += len(e.plan.Result.Schedule); rows > cachedRows || i == cachedPlans {
			c.entries = slices.Delete(c.entries, i, len(c.entries))
			return
		}
	}
}
