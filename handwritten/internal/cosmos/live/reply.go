package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/replay"
	"github.com/tenon/tenon/generated/universe"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// handler answers a request, or returns an error having written nothing.
type handler func(w http.ResponseWriter, r *http.Request) error

// refusal is a fault in a request.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func badRequest(format string, args ...any) error {
	return &refusal{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

func (s *Server) serve(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := handle(w, r)
		if err == nil {
			return
		}
		status, message := statusOf(err), err.Error()
		if stale, ok := errors.AsType[*cosmos.StaleError](err); ok {
			setVersion(w, stale.Version)
			status, message = http.StatusPreconditionFailed, fmt.Sprintf("the universe is at version %d, which If-Match does not name, "+
				"so nothing was changed; load it again, and send its ETag", stale.Version)
		}
		switch {
		case status == http.StatusNotFound:
			message = "Universe not found"
		case r.Context().Err() != nil:
		case status >= http.StatusInternalServerError || r.Method == http.MethodPut:
			// The editor shows its user nothing of a failed save.
			s.logger.Warn("request failed", "route", r.Pattern, "status", status, "cause", err)
		}
		_ = reply(w, status, map[string]string{"error": message}) // Strings always encode.
	}
}

func statusOf(err error) int {
	var (
		refused     *refusal
		invalid     *codec.Error
		rejected    *reducer.Rejection
		unavailable *store.Error
	)
	switch {
	case errors.As(err, &refused):
		return refused.status
	case errors.Is(err, cosmos.ErrNotFound):
		return http.StatusNotFound
	case errors.As(err, &invalid), errors.As(err, &rejected):
		return http.StatusBadRequest
	case errors.Is(err, runtime.CodeTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, replay.ErrReused):
		return http.StatusUnprocessableEntity
	case errors.As(err, &unavailable):
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

const jsonType = "application/json; charset=utf-8"

func reply(w http.ResponseWriter, status int, body any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_, _ = w.Write(encoded) // A client that has gone needs no answer.
	return nil
}

// readBody returns a request's JSON text, whatever type it claims to be, less any byte order mark.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, universe.LimitRestBodyBytes))
	var tooLarge *http.MaxBytesError
	if errors.As(err, &tooLarge) {
		return nil, &refusal{http.StatusRequestEntityTooLarge,
			fmt.Sprintf("the body is over the limit of %d MiB; send the change as commands, or use the MCP tools", tooLarge.Limit>>20)}
	} else if err != nil {
		return nil, badRequest("the body could not be read: %v", err)
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF")), nil
}

// within puts a prefix before the pointers of a decoder's faults.
func within(prefix string, err error) error {
	var invalid *codec.Error
	if errors.As(err, &invalid) {
		for i := range invalid.Faults {
			invalid.Faults[i].Pointer = prefix + invalid.Faults[i].Pointer
		}
	}
	return err
}
