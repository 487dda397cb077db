package runtime

import "errors"

// ErrNotFound, wrapped in a resource handler's error, makes it the protocol's "resource not found".
var ErrNotFound = errors.New("not found")

// ErrNotImplemented is what a scaffolded handler returns.
var ErrNotImplemented = errors.New("not implemented")
