package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// patience is how long a call waits for a database that is locked or silent.
const patience = time.Minute

// Error is a failure of the database itself, not of what the caller asked for.
type Error struct {
	Problem string
	// Fix says what a person can do about it, if that is known.
	Fix string
	// violation is the driver's error, if a row broke a rule of its table.
	violation error
}

func (e *Error) Error() string {
	if e.Fix == "" {
		return e.Problem
	}
	return e.Problem + "; " + e.Fix
}

func refusedRow(e engine, cause error) error {
	return &Error{Problem: fmt.Sprintf("%s failed (%v)", e.describe(), cause), violation: cause}
}

// plain returns err itself, or the context's error within it, if it needs no explaining. Otherwise it returns nil.
func plain(err error) error {
	var explained *Error
	switch {
	case errors.As(err, &explained), errors.Is(err, errClosed):
		return err
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		return context.DeadlineExceeded
	}
	return nil
}
