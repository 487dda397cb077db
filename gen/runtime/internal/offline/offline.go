// Package offline marks the calls of generated tests, which must never reach a real API.
package offline

import (
	"context"
	"errors"
)

// Err is what a marked call gets in place of a response.
var Err = errors.New("generated tests send no request; give NewAPI a rest.WithTransport to answer them")

type key struct{}

// With returns a marked context.
func With(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, true) }

// Is reports whether a context is marked.
func Is(ctx context.Context) bool { return ctx.Value(key{}) != nil }
