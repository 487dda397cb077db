package httpserver

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

const (
	// A small body takes no room, so that big ones never hold cheap calls up.
	smallBody = 256 << 10
	bodyRoom  = 128 << 20
	roomWait  = 30 * time.Second
)

// bodies bounds the memory of big requests, however many arrive together.
type bodies struct{ room *semaphore.Weighted }

func newBodies() bodies { return bodies{semaphore.NewWeighted(bodyRoom)} }

// admit serves a request once there is room for its body.
func (b bodies) admit(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
	size := bodySize(r)
	if size <= smallBody {
		serve(w, r)
		return
	}
	wait, stop := context.WithTimeout(r.Context(), roomWait)
	defer stop()
	if b.room.Acquire(wait, size) != nil {
		discardRest(w, r)
		w.Header().Set("Retry-After", "10")
		refuse(w, http.StatusServiceUnavailable, "other big requests have filled the server's %d MiB for them; this one was not run, so send it again", bodyRoom>>20)
		return
	}
	defer b.room.Release(size)
	serve(w, r)
}

// bodySize is the most that will be read of a request's body. Where that is not stated, it looks ahead.
func bodySize(r *http.Request) int64 {
	if r.ContentLength >= 0 {
		return min(r.ContentLength, wire.MaxMessage)
	}
	start, _ := io.ReadAll(io.LimitReader(r.Body, smallBody+1)) // the handler meets any error again
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), r.Body), r.Body}
	if len(start) > smallBody {
		return wire.MaxMessage
	}
	return int64(len(start))
}

// discardRest comes before a refusal, as most clients read nothing until they have sent all, and would see only a reset.
func discardRest(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Expect") != "" {
		return
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(2 * time.Second))
	_, _ = io.Copy(io.Discard, r.Body)
}
