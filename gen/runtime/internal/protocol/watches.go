package protocol

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// maxSubscriptions is how many resources one session may subscribe to.
const maxSubscriptions = 1000

// watches keeps a watch for each subscription of each session. Sessions share
// none, since a handler decides by its caller what a URI means and who may watch it.
type watches struct {
	server  *Server
	running sync.WaitGroup

	mu   sync.Mutex
	held map[*mcp.ServerSession]map[string]*watch
	// due are the watches that have a change to report, by URI. A URI is there while its reporter runs.
	due map[string]map[*watch]bool
}

type watch struct {
	// listens counts a modern client's requests for it; an older client has one subscription or none.
	listens int
	stop    context.CancelFunc
	// reporting is set while the session is being told of a change.
	reporting atomic.Bool
}

func (w *watches) subscribe(ctx context.Context, req *mcp.SubscribeRequest) error {
	uri, r := req.Params.URI, requestOf(ctx)
	lifetime, stop := context.WithCancel(context.Background())
	added := &watch{listens: 1, stop: stop}
	if isNew, err := w.hold(req.Session, uri, added, r.Modern()); !isNew {
		stop()
		return err
	}
	call := w.server.Engine.Watch(lifetime, uri, func() {
		if lifetime.Err() == nil {
			w.changed(uri, added)
		}
	})
	if _, err := call.Run(ctx, r.forEngine(ctx, r.client, nil)); err != nil {
		w.release(req.Session, uri)
		return refusal(err, uri, r.Modern())
	}
	return nil
}

func (w *watches) unsubscribe(_ context.Context, req *mcp.UnsubscribeRequest) error {
	w.release(req.Session, req.Params.URI)
	return nil
}

// hold gives the session a watch, unless it has one of that URI.
func (w *watches) hold(session *mcp.ServerSession, uri string, added *watch, counted bool) (isNew bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held == nil {
		w.held, w.due = map[*mcp.ServerSession]map[string]*watch{}, map[string]map[*watch]bool{}
	}
	if w.held[session] == nil {
		w.held[session] = map[string]*watch{}
		w.running.Go(func() { w.releaseAtEnd(session) })
	}
	own := w.held[session]
	if earlier := own[uri]; earlier != nil {
		if counted {
			earlier.listens++
		}
		return false, nil
	}
	if len(own) >= maxSubscriptions {
		return false, wire.InvalidRequest("this session is at the limit of %d subscriptions; unsubscribe from some first", maxSubscriptions)
	}
	own[uri] = added
	return true, nil
}

// changed passes a change on from a goroutine, several as one, so that a slow client never holds up whoever made them.
func (w *watches) changed(uri string, seen *watch) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.held) == 0 {
		return // the server may be closing
	}
	if w.due[uri] == nil {
		w.due[uri] = map[*watch]bool{}
		w.running.Go(func() { w.report(uri) })
	}
	w.due[uri][seen] = true
}

func (w *watches) report(uri string) {
	for {
		w.mu.Lock()
		due := w.due[uri]
		if w.due[uri] = map[*watch]bool{}; len(due) == 0 {
			delete(w.due, uri)
			w.mu.Unlock()
			return
		}
		w.mu.Unlock()
		for seen := range due {
			seen.reporting.Store(true)
		}
		_ = w.server.SDK.ResourceUpdated(context.Background(), &mcp.ResourceUpdatedNotificationParams{URI: uri})
		for seen := range due {
			seen.reporting.Store(false)
		}
	}
}

// address lets an update through only to the sessions whose own watch saw it. go-sdk tells all who have subscribed to the URI.
func (w *watches) address(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if update, ok := req.GetParams().(*mcp.ResourceUpdatedNotificationParams); ok {
			session, _ := req.GetSession().(*mcp.ServerSession)
			w.mu.Lock()
			own := w.held[session][update.URI]
			w.mu.Unlock()
			if own == nil || !own.reporting.Load() {
				return nil, nil
			}
		}
		return next(ctx, method, req)
	}
}

func (w *watches) release(session *mcp.ServerSession, uri string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if own := w.held[session][uri]; own != nil {
		if own.listens--; own.listens == 0 {
			own.stop()
			delete(w.held[session], uri)
		}
	}
}

func (w *watches) releaseAtEnd(session *mcp.ServerSession) {
	_ = session.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, own := range w.held[session] {
		own.stop()
	}
	delete(w.held, session)
}
