package protocol

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// maxSubscriptions is how many resources one session may subscribe to.
const maxSubscriptions = 1000

// watches keeps one watch for each URI that some session has subscribed to.
type watches struct {
	server  *Server
	running sync.WaitGroup

	mu    sync.Mutex
	byURI map[string]*watch
	// held counts each session's subscriptions, by URI.
	held map[*mcp.ServerSession]map[string]int
}

type watch struct {
	sessions int
	ctx      context.Context
	stop     context.CancelFunc
	start    sync.Once
	err      error
}

func (w *watches) subscribe(_ context.Context, req *mcp.SubscribeRequest) error {
	uri := req.Params.URI
	// Each listen of a modern client is its own subscription; an older client has one or none.
	held, err := w.hold(req.Session, uri, req.ProtocolVersion() >= ModernVersion)
	if err != nil {
		return err
	}
	held.start.Do(func() { held.err = w.start(held.ctx, uri) })
	if held.err != nil {
		w.release(req.Session, uri)
		return resourceError(uri, held.err)
	}
	return nil
}

func (w *watches) unsubscribe(_ context.Context, req *mcp.UnsubscribeRequest) error {
	w.release(req.Session, req.Params.URI)
	return nil
}

func (w *watches) hold(session *mcp.ServerSession, uri string, counted bool) (*watch, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held == nil {
		w.held, w.byURI = map[*mcp.ServerSession]map[string]int{}, map[string]*watch{}
	}
	if w.held[session] == nil {
		w.held[session] = map[string]int{}
		w.running.Go(func() { w.releaseAtEnd(session) })
	}
	counts := w.held[session]
	if counts[uri] > 0 {
		if counted {
			counts[uri]++
		}
		return w.byURI[uri], nil
	}
	if len(counts) >= maxSubscriptions {
		return nil, wire.InvalidRequest("this session is at the limit of %d subscriptions; unsubscribe from some first", maxSubscriptions)
	}
	counts[uri] = 1
	if w.byURI[uri] == nil {
		ctx, stop := context.WithCancel(context.Background())
		w.byURI[uri] = &watch{ctx: ctx, stop: stop}
	}
	w.byURI[uri].sessions++
	return w.byURI[uri], nil
}

// start sets a watch up. Changes are passed on from a goroutine, several as
// one, so that a slow client never holds up whoever made them.
func (w *watches) start(ctx context.Context, uri string) error {
	changed := make(chan struct{}, 1)
	w.running.Go(func() {
		for {
			select {
			case <-changed:
				_ = w.server.SDK.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: uri})
			case <-ctx.Done():
				return
			}
		}
	})
	return w.server.Engine.Watch(ctx, uri, func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
}

func (w *watches) release(session *mcp.ServerSession, uri string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch counts := w.held[session]; counts[uri] {
	case 0:
	case 1:
		delete(counts, uri)
		w.leave(uri)
	default:
		counts[uri]--
	}
}

func (w *watches) releaseAtEnd(session *mcp.ServerSession) {
	_ = session.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for uri := range w.held[session] {
		w.leave(uri)
	}
	delete(w.held, session)
}

func (w *watches) leave(uri string) {
	left := w.byURI[uri]
	if left.sessions--; left.sessions == 0 {
		left.stop()
		delete(w.byURI, uri)
	}
}
