package store_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

const (
	shortWait = 30 * time.Millisecond
	longWait  = time.Minute
)

func watch(ctx context.Context, t *testing.T, s *store.Store, topic string) <-chan struct{} {
	t.Helper()
	woken := make(chan struct{}, 100)
	must(t, s.Watch(ctx, topic, func() { woken <- struct{}{} }))
	return woken
}

func await(t *testing.T, woken <-chan struct{}) {
	t.Helper()
	select {
	case <-woken:
	case <-time.After(longWait):
		t.Fatal("the watcher was not woken")
	}
}

func notify(ctx context.Context, s *store.Store, topic string, result error) error {
	return s.Write(ctx, topic, func(tx *store.Tx) error { tx.Notify(topic); return result })
}

func TestWatchersHearCommitsOnTheirTopicAlone(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		writer, other := db.Open(t), db.Open(t)
		// The second round listens afresh, after every watcher of the first has gone.
		for range 2 {
			ctx, cancel := context.WithCancel(t.Context())
			near, far, unrelated := watch(ctx, t, writer, "a'\x00"), watch(ctx, t, other, "a'\x00"), watch(ctx, t, other, "b")
			wantError(t, notify(ctx, writer, "b", errors.New("refused")), "refused")
			for range 3 {
				must(t, notify(ctx, writer, "a'\x00", nil))
				await(t, near)
				await(t, far)
			}
			if extra := len(near) + len(far) + len(unrelated); extra != 0 {
				t.Errorf("%d calls too many", extra)
			}
			cancel()
		}
	})
}
