package live

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
)

const (
	// A feed keeps this much of the recent past. A subscriber that is further behind reads the log itself.
	keptSteps = 256
	keptBytes = 4 << 20
	// retryDelay is how soon a feed tries again to read a log that it could not.
	retryDelay = 250 * time.Millisecond
)

// errRewound ends a feed whose universe has gone back to an earlier version, as after a restore.
var errRewound = errors.New("the universe's history was replaced")

// feeds has a feed for each universe that has a subscriber.
type feeds struct {
	universes *cosmos.Service
	logger    *slog.Logger

	mu   sync.Mutex
	byID map[string]*feed
}

// feed reads a universe's log once for all its subscribers. It never waits for
// one: each takes what is new at its own pace.
type feed struct {
	// subscribers is guarded by the mutex of feeds.
	subscribers int
	stop        context.CancelFunc

	mu sync.Mutex
	// steps are the versions up to head, with none missing.
	steps []step
	bytes int
	head  int64
	// changed is closed, and replaced, when a step is added or the feed ends.
	changed chan struct{}
	ended   bool
}

// join returns a universe's feed, starting it at version if it is not running. Call leave when done with it.
func (fs *feeds) join(id string, version int64) (f *feed, leave func()) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f = fs.byID[id]; f == nil {
		ctx, stop := context.WithCancel(context.Background())
		f = &feed{stop: stop, head: version, changed: make(chan struct{})}
		if fs.byID == nil {
			fs.byID = map[string]*feed{}
		}
		fs.byID[id] = f
		go fs.run(ctx, id, f)
	}
	f.subscribers++
	return f, func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		if f.subscribers--; f.subscribers == 0 {
			fs.forget(id, f)
		}
	}
}

func (fs *feeds) forget(id string, f *feed) {
	f.stop()
	if fs.byID[id] == f {
		delete(fs.byID, id)
	}
}

// run follows the log until nobody listens or the universe is gone. While the
// store cannot be reached, subscribers stay connected and wait.
func (fs *feeds) run(ctx context.Context, id string, f *feed) {
	defer func() {
		fs.mu.Lock()
		fs.forget(id, f)
		fs.mu.Unlock()
		f.publish(nil, true)
	}()
	woken := make(chan struct{}, 1)
	wake := func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
	for watching, failing := false, false; ; {
		var err error
		if !watching {
			err = fs.universes.Watch(ctx, id, wake)
			watching = err == nil
		}
		if watching {
			err = f.catchUp(ctx, fs.universes, id)
		}
		if ctx.Err() != nil || errors.Is(err, cosmos.ErrNotFound) || errors.Is(err, errRewound) || errors.Is(err, runtime.CodeTooLarge) {
			return
		}
		var retry <-chan time.Time
		if err != nil {
			if retry = time.After(retryDelay); !failing {
				fs.logger.Warn("a universe's stream is waiting for the store", "universe", id, "cause", err)
			}
		}
		failing = err != nil
		select {
		case <-woken:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

func (f *feed) catchUp(ctx context.Context, universes *cosmos.Service, id string) error {
	// Only this goroutine writes head, so it may read it unlocked.
	for {
		steps, latest, err := loadSteps(ctx, universes, id, f.head)
		if err != nil {
			return err
		}
		if latest < f.head {
			return errRewound
		}
		if len(steps) > 0 {
			f.publish(steps, false)
		}
		if len(steps) == 0 || f.head >= latest {
			return nil
		}
	}
}

func (f *feed) publish(steps []step, ended bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	// The old ones go first, so that the newest are kept whatever their size.
	surplus := 0
	for ; surplus < len(f.steps) && (len(f.steps)-surplus > keptSteps || f.bytes > keptBytes); surplus++ {
		f.bytes -= f.steps[surplus].size()
	}
	// Subscribers may be reading the old slice, and a new one lets go of what was dropped.
	f.steps = slices.Concat(f.steps[surplus:], steps)
	for _, step := range steps {
		f.head, f.bytes = step.version, f.bytes+step.size()
	}
	f.ended = ended
	close(f.changed)
	f.changed = make(chan struct{})
}

// news is what a feed has for one subscriber.
type news struct {
	steps []step
	// behind is set if the steps that it needs next are no longer kept.
	behind  bool
	ended   bool
	changed <-chan struct{}
}

func (f *feed) after(version int64) news {
	f.mu.Lock()
	defer f.mu.Unlock()
	n := news{ended: f.ended, changed: f.changed}
	if missing := f.head - version; missing > int64(len(f.steps)) {
		n.behind = true
	} else if missing > 0 {
		n.steps = f.steps[len(f.steps)-int(missing):]
	}
	return n
}
