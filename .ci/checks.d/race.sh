# The race detector needs cgo, and is too slow for every package: these are the ones that share state between calls.
set -euo pipefail
CGO_ENABLED=1 go test -race -vet=off ./gen/runtime ./gen/runtime/internal/... ./gen/runtime/{files,oauth,replay} ./handwritten/internal/store
