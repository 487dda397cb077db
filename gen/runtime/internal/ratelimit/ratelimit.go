// Package ratelimit bounds how often each caller may call. Start at [New].
package ratelimit

import (
	"context"
	"maps"
	"math"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// caller is a subject or, for one who has none, an address.
type caller struct{ subject, address string }

type limiter struct {
	calls int
	per   time.Duration

	mu      sync.Mutex
	buckets map[caller]*rate.Limiter
	swept   time.Time
}

// New returns an interceptor that lets each caller make that many calls at once, and as many more in each period.
func New(calls int, per time.Duration) engine.Interceptor {
	l := &limiter{calls: calls, per: per, buckets: map[caller]*rate.Limiter{}}
	return func(ctx context.Context, info *engine.Info, next func(context.Context) error) error {
		who := caller{subject: engine.PrincipalOf(ctx).Subject}
		if who.subject == "" {
			who.address, _, _ = net.SplitHostPort(info.RemoteAddr)
		}
		if wait := l.take(who, time.Now()); wait > 0 {
			return engine.RateLimited.Errorf("over the limit of %d calls in %v; this one was not run, so send it again in %v", calls, per, wait)
		}
		return next(ctx)
	}
}

// take returns 0 if the caller may go on, and otherwise how long until it may, in whole seconds.
func (l *limiter) take(who caller, now time.Time) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > max(l.per, time.Minute) {
		// A full bucket is as good as a new one.
		maps.DeleteFunc(l.buckets, func(_ caller, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= float64(l.calls) })
		l.swept = now
	}
	bucket := l.buckets[who]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(float64(l.calls)/l.per.Seconds()), l.calls)
		l.buckets[who] = bucket
	}
	if bucket.AllowN(now, 1) {
		return 0
	}
	return time.Duration(max(1, math.Ceil((1-bucket.TokensAt(now))/float64(bucket.Limit())))) * time.Second
}
