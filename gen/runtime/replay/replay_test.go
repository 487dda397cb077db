package replay_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/replay"
)

func ExampleOnce() {
	ctx, requests, tickets := context.Background(), replay.NewMemory(10_000), 0
	create := func(requestID, title string) (int, error) {
		return replay.Once(ctx, requests, requestID, []any{"create_ticket", title}, func() (int, error) {
			tickets++
			return tickets, nil
		})
	}
	fmt.Println(create("a", "The lift is stuck"))
	fmt.Println(create("a", "The lift is stuck"))
	fmt.Println(create("a", "The roof leaks"))
	// Output:
	// 1 <nil>
	// 1 <nil>
	// 0 requestId "a" was already used with other arguments, so nothing was done; give each new request an id of its own
}

type counter struct {
	log    *replay.Memory
	writes int
}

func (c *counter) write(subject, id string, failure error) (int, error) {
	ctx := runtime.WithPrincipal(context.Background(), &runtime.Principal{Subject: subject})
	return replay.Once(ctx, c.log, id, "same", func() (int, error) {
		c.writes++
		return c.writes, failure
	})
}

func TestARequestIDBelongsToItsCaller(t *testing.T) {
	c := counter{log: replay.NewMemory(10)}
	for i, step := range []struct {
		subject, id string
		want        int
	}{{"ann", "1", 1}, {"bob", "1", 2}, {"", "1", 3}, {"ann", "1", 1}, {"bob", "1", 2}, {"ann", "", 4}, {"ann", "", 5}} {
		if got, err := c.write(step.subject, step.id, nil); got != step.want || err != nil {
			t.Errorf("step %d gave %d, %v; want %d", i, got, err, step.want)
		}
	}
}

func TestOnlyAFailureThatActedIsKept(t *testing.T) {
	c, lost := counter{log: replay.NewMemory(10)}, errors.New("no reply")
	_, _ = c.write("", "1", lost)
	if _, err := c.write("", "1", replay.Acted(lost)); !errors.Is(err, lost) {
		t.Errorf("the second try gave %v", err)
	}
	if _, err := c.write("", "1", nil); err == nil || !strings.HasPrefix(err.Error(), "no reply (the first result") || c.writes != 2 {
		t.Errorf("the third try gave %v after %d writes", err, c.writes)
	}
}

func TestRepeatsSideBySideWriteOnceAndOldOnesAreForgotten(t *testing.T) {
	c := counter{log: replay.NewMemory(1)}
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() { _, _ = c.write("", "1", nil) })
	}
	all.Wait()
	_, _ = c.write("", "2", nil)
	if got, _ := c.write("", "1", nil); got != 3 {
		t.Errorf("%d writes, want 3", got)
	}
}

func TestARepeatedFailureKeepsItsCodeAndHidesWhatWasInternal(t *testing.T) {
	c := counter{log: replay.NewMemory(10)}
	_, _ = c.write("", "1", replay.Acted(runtime.CodeTimedOut.Errorf("no reply")))
	if _, err := c.write("", "1", nil); !errors.Is(err, runtime.CodeTimedOut) {
		t.Errorf("got %v, with the code %q", err, string(runtime.CodeOf(err)))
	}
	_, _ = c.write("", "2", replay.Acted(runtime.Internal(errors.New("table accounts is locked"))))
	if _, err := c.write("", "2", nil); err == nil || !strings.HasPrefix(err.Error(), "an internal error; the call may have taken effect (") {
		t.Errorf("got %v", err)
	}
	_, err := replay.Once(t.Context(), c.log, "1", "other", func() (int, error) { return 0, nil })
	if !errors.Is(err, replay.ErrReused) || runtime.CodeOf(err) != runtime.CodeInvalidArguments {
		t.Errorf("got %v, with the code %q", err, string(runtime.CodeOf(err)))
	}
}
