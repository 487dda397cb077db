package client

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const (
	// tries is how often a query goes unanswered before the module is given up on.
	// The first try waits firstWait for a reply to begin, and each later one waitStep longer.
	tries     = 6
	firstWait = 200 * time.Millisecond
	waitStep  = 100 * time.Millisecond

	// A module may never answer some queries. They get optionalTries, and after
	// habit silences of one kind in a row, only a glance.
	optionalTries = 3
	habit         = 2
	glance        = 30 * time.Millisecond

	// A frame that has begun is waited for while its bytes keep coming, for at most longestFrame over all the tries.
	byteGap      = 500 * time.Millisecond
	longestFrame = 30 * time.Second
)

// Reply is a pointer to R that can be decoded.
type Reply[R any] interface {
	*R
	sysex.Reply
}

// Ask returns the module's answer to q, given after Ask was called.
func Ask[R any, P Reply[R]](ctx context.Context, c *Client, q sysex.Query) (R, error) {
	e := newExchange[R, P](c, q)
	if err := e.insist(ctx, tries, firstWait); err != nil {
		return *new(R), err
	}
	return e.answer, nil
}

// AskOptional is [Ask] for a query that a working module may ignore, in which case ok is false.
func AskOptional[R any, P Reply[R]](ctx context.Context, c *Client, q sysex.Query) (answer R, ok bool, err error) {
	if c.silences[q.Op] >= habit {
		return askOptional[R, P](ctx, c, q, 1, glance)
	}
	return askOptional[R, P](ctx, c, q, optionalTries, firstWait)
}

// Glance is [AskOptional] for an answer that is not worth waiting for.
func Glance[R any, P Reply[R]](ctx context.Context, c *Client, q sysex.Query) (answer R, ok bool, err error) {
	return askOptional[R, P](ctx, c, q, 1, glance)
}

// Alive reports whether the module answers at all.
func (c *Client) Alive(ctx context.Context) bool {
	return newExchange[sysex.SlotCount](c, probeQuery()).insist(ctx, 2, firstWait) == nil
}

// probeQuery is short, and every firmware answers it.
func probeQuery() sysex.Query { return sysex.Query{Op: sysex.AskSlotCount} }

func askOptional[R any, P Reply[R]](ctx context.Context, c *Client, q sysex.Query, attempts int, wait time.Duration) (R, bool, error) {
	e := newExchange[R, P](c, q)
	err := e.insist(ctx, attempts, wait)
	if errors.Is(err, ErrNoReply) {
		// A module answers in order. If it answers the next query it is alive,
		// and by then it has said all that it will about this one.
		probe := newExchange[sysex.SlotCount](c, probeQuery())
		probe.overheard = e.hear
		if err = e.send(); err == nil {
			err = probe.insist(ctx, tries, firstWait)
		}
	}
	if err != nil || len(e.bodies) == 0 {
		c.silences[q.Op]++
		return *new(R), false, err
	}
	c.silences[q.Op] = 0
	return e.answer, true, nil
}

// exchange is one query, and the replies that it has had.
//
// If n replies to the same query were still owed when it began, any n of those
// that come may be old. So an answer counts once it has come n+1 times; or, when
// a value is moving, as the last of 2n+1.
type exchange[R any, P Reply[R]] struct {
	client *Client
	query  sysex.Query
	began  time.Time
	stale  int
	bodies [][]byte
	answer R
	done   bool
	// overheard is given the replies to other queries.
	overheard func(sysex.Query, []byte) bool
}

func newExchange[R any, P Reply[R]](c *Client, q sysex.Query) *exchange[R, P] {
	c.drain()
	e := &exchange[R, P]{client: c, query: q, began: time.Now()}
	if q.Op != sysex.AskScreen { // a picture is too slow to fetch twice
		e.stale = c.ledger.owed(q)
	}
	return e
}

// insist repeats the query until it has an answer, or has waited in vain that many times.
func (e *exchange[R, P]) insist(ctx context.Context, tries int, wait time.Duration) error {
	for missed := 0; !e.done; {
		// Outvoting takes more messages, and so allows more losses.
		if missed == tries+len(e.bodies) {
			return ErrNoReply
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := e.send(); err != nil {
			return err
		}
		heard, err := e.await(ctx, wait+time.Duration(missed)*waitStep)
		if err != nil {
			return err
		}
		if !heard {
			missed++
		}
	}
	e.client.ledger.answered++
	return nil
}

func (e *exchange[R, P]) send() error {
	c := e.client
	frame, err := sysex.Encode(c.id, &e.query)
	if err != nil {
		return err
	}
	c.ledger.sent(e.query)
	return c.put(frame)
}

// await reports whether a sound reply came before the line had been quiet for wait.
func (e *exchange[R, P]) await(ctx context.Context, wait time.Duration) (heard bool, err error) {
	c, start := e.client, time.Now()
	quiet := time.NewTimer(wait)
	defer quiet.Stop()
	defer func() {
		if !heard {
			c.ledger.missed(e.query)
		}
	}()
	for {
		select {
		case frame := <-c.frames:
			q, body, ok := c.receive(frame)
			if ok && e.overheard != nil {
				e.overheard(q, body)
			}
			if ok && e.hear(q, body) {
				return true, nil
			}
		case <-c.arriving:
			if time.Since(e.began) < longestFrame {
				quiet.Reset(max(byteGap, wait-time.Since(start)))
			}
		case <-quiet.C:
			if len(c.frames) == 0 || time.Since(e.began) > longestFrame {
				return false, nil
			}
			quiet.Reset(0)
		case <-c.gone:
			return false, c.cause
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// hear reports whether body is a sound reply to this query, and counts it if so.
func (e *exchange[R, P]) hear(q sysex.Query, body []byte) bool {
	var answer R
	if q != e.query || sysex.DecodeReply(body, P(&answer)) != nil {
		return false
	}
	e.bodies = append(e.bodies, body)
	same := 0
	for _, earlier := range e.bodies {
		if bytes.Equal(earlier, body) {
			same++
		}
	}
	if !e.done {
		e.answer, e.done = answer, same > e.stale || len(e.bodies) > 2*e.stale
	}
	return true
}
