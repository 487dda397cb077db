package runtime

import (
	"errors"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// ErrNotFound, wrapped in a resource handler's error, makes it the protocol's "resource not found".
var ErrNotFound = engine.ErrNotFound

// ErrNotImplemented is what a scaffolded handler returns.
var ErrNotImplemented = errors.New("not implemented")
