package httpserver

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Past maxSessions, the session that has been idle longest is let go.
const maxSessions = 1000

// sessions are for older clients, and carry their subscriptions and the server's
// input requests. All else is served without one, and so are the calls of a session that
// this process does not hold: another replica's, one from before a restart, or one that was let go.
type sessions struct {
	stateful, stateless http.Handler

	mu   sync.Mutex
	live map[string]*session
	// deleted are the latest that their owners have ended.
	deleted []sessionName
}

type sessionName struct{ id, owner string }

type session struct {
	*mcp.ServerSession
	owner string
	peer  *protocol.Peer
	// The table's lock guards requests and used.
	requests int
	used     time.Time

	mu sync.Mutex
	// running cancels the calls that go-sdk does not know of.
	running map[jsonrpc.ID]context.CancelFunc
}

func newSessions(p *protocol.Server) *sessions {
	handler := func(stateless bool) http.Handler {
		// The guard has checked the Host.
		opts := &mcp.StreamableHTTPOptions{Stateless: stateless, DisableLocalhostProtection: true, MaxRequestBodyBytes: wire.MaxMessage, StreamKeepAlive: keepAlive}
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return p.SDK }, opts)
	}
	s := &sessions{stateful: handler(false), stateless: handler(true), live: map[string]*session{}}
	p.Initialized = s.add
	return s
}

var errNeedsSession = wire.InvalidRequest("a subscription needs a session on /mcp: send initialize first, or use subscriptions/listen")

// enter returns the request's session, or nil if it is served without one. If it returns false, the request has been answered.
func (s *sessions) enter(w http.ResponseWriter, r *http.Request, message wire.Message) (*session, bool) {
	id := r.Header.Get(sessionHeader)
	switch {
	case isModern(r):
		return nil, true
	case id == "" && message.Method == engine.Subscribe:
		writeError(w, http.StatusOK, message.ID, errNeedsSession)
		return nil, false
	case id == "":
		return nil, true
	}
	held, known := s.find(sessionName{id, engine.PrincipalOf(r.Context()).Subject}, r.Method == http.MethodDelete)
	switch {
	case held != nil:
		return held, true
	case !known || r.Method == http.MethodGet || message.Method == engine.Subscribe:
		writeError(w, http.StatusNotFound, message.ID, wire.InvalidRequest("session not found: send initialize again"))
	case r.Method == http.MethodDelete:
		w.WriteHeader(http.StatusNoContent)
	default:
		return nil, true
	}
	return nil, false
}

// find returns the session if it is held here, and whether some replica may have issued it to that owner.
func (s *sessions) find(name sessionName, deleting bool) (held *session, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch held = s.live[name.id]; {
	case held != nil && held.owner == name.owner:
		held.requests++
	case held != nil, !isSessionID(name.id), slices.Contains(s.deleted, name):
		return nil, false
	}
	if deleting {
		delete(s.live, name.id)
		s.deleted = append(s.deleted[max(0, len(s.deleted)+1-maxSessions):], name)
	}
	return held, true
}

func (s *sessions) leave(held *session) {
	if held == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	held.requests--
	held.used = time.Now()
}

func (s *sessions) add(ctx context.Context, added *mcp.ServerSession, peer *protocol.Peer) {
	if added.ID() == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.live) >= maxSessions {
		var idlest *session
		for _, held := range s.live {
			if held.requests == 0 && (idlest == nil || held.used.Before(idlest.used)) {
				idlest = held
			}
		}
		if idlest != nil {
			delete(s.live, idlest.ID())
			go idlest.Close() // waits for any call whose client hung up
		}
	}
	s.live[added.ID()] = &session{
		ServerSession: added, owner: engine.PrincipalOf(ctx).Subject, peer: peer, used: time.Now(), running: map[jsonrpc.ID]context.CancelFunc{},
	}
}

func (s *sessions) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.live)
}

// isSessionID reports whether id has the form of crypto/rand.Text, which go-sdk uses.
func isSessionID(id string) bool {
	return len(id) >= 26 && len(id) <= 64 && strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// track reports false if a running call has that id.
func (s *session) track(id jsonrpc.ID, cancel context.CancelFunc) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[id] != nil {
		return false
	}
	s.running[id] = cancel
	return true
}

func (s *session) untrack(id jsonrpc.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, id)
}

func (s *session) cancel(id jsonrpc.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.running[id]; cancel != nil {
		cancel()
	}
}
