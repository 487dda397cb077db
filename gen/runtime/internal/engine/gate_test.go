package engine

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
)

func TestGateBoundsThoseWhoWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gate{slots: make(chan struct{}, 1), maxWaiting: 2}
		entered := make(chan error, 3)
		impatient, giveUp := context.WithCancel(t.Context())
		for _, ctx := range []context.Context{t.Context(), impatient, t.Context()} {
			go func() { entered <- g.enter(ctx, slog.Default) }()
			synctest.Wait()
		}
		if err := g.enter(t.Context(), slog.Default); !errors.Is(err, Busy) || len(entered) != 1 || <-entered != nil {
			t.Fatalf("with one running and two waiting, got %v", err)
		}
		giveUp()
		if err := <-entered; !errors.Is(err, context.Canceled) {
			t.Errorf("the cancelled call got %v", err)
		}
		g.leave()
		if err := <-entered; err != nil {
			t.Errorf("the waiting call got %v", err)
		}
	})
}
