package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// cardWait is how long the line may be quiet before a request to the SD card is given up on.
const cardWait = 10 * time.Second

// ErrCardSilent means that the module answers queries, but did not answer about its SD card.
var ErrCardSilent = errors.New("the module did not answer about its SD card")

// Card sends a request to the SD card, once, and returns the reply, which may be a failure.
// If set, arrived is told how many bytes of a file have come.
func (c *Client) Card(ctx context.Context, request sysex.CardRequest, arrived func(bytes int)) (sysex.CardReply, error) {
	frame, err := sysex.Encode(c.id, &request)
	if err != nil {
		return sysex.CardReply{}, err
	}
	if err := c.settleCard(ctx); err != nil {
		return sysex.CardReply{}, err
	}
	if request.Action.Changes() {
		c.commands++
	}
	c.cardRequest = frame.Payload
	if err := c.put(frame); err != nil || request.Action == sysex.Rescan {
		return sysex.CardReply{}, err
	}
	c.cardOwed = true
	payload, err := c.awaitCard(ctx, arrived)
	if errors.Is(err, ErrCardSilent) && !c.Alive(ctx) {
		err = ErrNoReply
	}
	if err != nil {
		return sysex.CardReply{}, err
	}
	reply, err := sysex.DecodeCardReply(payload)
	if err == nil && !reply.Failed && reply.Action != request.Action {
		c.cardOwed = true
		err = fmt.Errorf("it answers operation %02X, not %02X", reply.Action, request.Action)
	}
	if err != nil {
		return reply, fmt.Errorf("stopped at an unexpected answer from the SD card: %w", err)
	}
	return reply, nil
}

// settleCard waits out a reply that was given up on. None names its path, so it would pass for the next one.
func (c *Client) settleCard(ctx context.Context) error {
	if c.drain(); c.cardOwed {
		if _, err := c.awaitCard(ctx, nil); !errors.Is(err, ErrCardSilent) {
			return errors.Join(err, ctx.Err())
		}
		c.cardOwed = false
	}
	return ctx.Err()
}

func (c *Client) awaitCard(ctx context.Context, arrived func(bytes int)) ([]byte, error) {
	quiet := time.NewTimer(cardWait)
	defer quiet.Stop()
	for {
		select {
		case frame := <-c.frames:
			if c.receive(frame); !c.cardOwed {
				return frame.Payload, nil
			}
		case <-c.arriving:
			if quiet.Reset(cardWait); arrived != nil {
				arrived(int(c.partial.Load() / 2))
			}
		case <-quiet.C:
			return nil, ErrCardSilent
		case <-c.gone:
			return nil, c.cause
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// receive takes a frame off what is owed, and says which query it answers, if any.
func (c *Client) receive(frame sysex.Frame) (q sysex.Query, body []byte, ok bool) {
	// A listing's request, sent back by a MIDI loop, would read as a failure.
	if frame.Op == sysex.OpCard && !bytes.Equal(frame.Payload, c.cardRequest) && !bytes.HasPrefix(frame.Payload, []byte{0, byte(sysex.Rescan)}) {
		c.cardOwed = false
	}
	return c.ledger.received(frame)
}

func (c *Client) drain() {
	for {
		select {
		case frame := <-c.frames:
			c.receive(frame)
		default:
			return
		}
	}
}
