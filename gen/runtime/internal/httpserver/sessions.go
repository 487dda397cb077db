package httpserver

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// Past maxSessions, the session that has been idle longest is let go.
	maxSessions = 1000
)

// sessions serves /mcp for both eras of the protocol. An older client gets a
// session, which carries its subscriptions and the server's questions. All else
// is served without one, and so is a session that this process does not hold:
// another replica's, one from before a restart, or one that was let go.
type sessions struct {
	stateful, stateless http.Handler
	// plain is stateless, and answers in JSON.
	plain http.Handler

	mu   sync.Mutex
	live map[string]*session
	// deleted are the latest ids that clients have ended.
	deleted []string
}

type session struct {
	*mcp.ServerSession
	requests int
	used     time.Time
}

func newSessions(p *protocol.Server) *sessions {
	handler := func(opts mcp.StreamableHTTPOptions) http.Handler {
		// The guard has checked the Host.
		opts.DisableLocalhostProtection, opts.MaxRequestBodyBytes = true, wire.MaxMessage
		sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return p.SDK }, &opts)
		if !opts.Stateless {
			return sdk
		}
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			sdk.ServeHTTP(w, r.WithContext(protocol.CancelWith(r.Context())))
		})
	}
	s := &sessions{
		stateful:  handler(mcp.StreamableHTTPOptions{}),
		stateless: handler(mcp.StreamableHTTPOptions{Stateless: true}),
		plain:     handler(mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}),
		live:      map[string]*session{},
	}
	p.Initialized = s.add
	return s
}

// serve passes a request on. The message is the zero one unless it is a POST of a single message.
func (s *sessions) serve(w http.ResponseWriter, r *http.Request, message wire.Message) {
	id := r.Header.Get(sessionHeader)
	switch {
	case isModern(r):
		s.stateless.ServeHTTP(w, r)
	case id == "" && message.Method == "initialize":
		s.stateful.ServeHTTP(w, r)
	case id == "" && message.Method == "resources/subscribe":
		writeError(w, http.StatusOK, message.ID, errNeedsSession)
	case id == "":
		s.stateless.ServeHTTP(w, r)
	default:
		s.serveSession(w, r, id, message)
	}
}

var errNeedsSession = wire.InvalidRequest("a subscription needs a session on /mcp: send initialize first, or use subscriptions/listen")

func (s *sessions) serveSession(w http.ResponseWriter, r *http.Request, id string, message wire.Message) {
	held, known := s.enter(id, r.Method == http.MethodDelete)
	switch {
	case held != nil:
		defer s.leave(held)
		s.stateful.ServeHTTP(w, r)
	case !known || message.Method == "resources/subscribe":
		writeError(w, http.StatusNotFound, message.ID, wire.InvalidRequest("session not found: send initialize again"))
	case r.Method == http.MethodDelete:
		w.WriteHeader(http.StatusNoContent)
	default:
		s.stateless.ServeHTTP(w, r)
	}
}

func (s *sessions) add(added *mcp.ServerSession) {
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
	s.live[added.ID()] = &session{ServerSession: added, used: time.Now()}
}

// enter returns the session if it is held here, and whether some replica may have issued its id.
func (s *sessions) enter(id string, deleting bool) (held *session, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if held = s.live[id]; held != nil {
		held.requests++
	} else if !isSessionID(id) || slices.Contains(s.deleted, id) {
		return nil, false
	}
	if deleting {
		delete(s.live, id)
		s.deleted = append(s.deleted[max(0, len(s.deleted)+1-maxSessions):], id)
	}
	return held, true
}

func (s *sessions) leave(held *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held.requests--
	held.used = time.Now()
}

func (s *sessions) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.live)
}

// isSessionID reports whether id has the form of crypto/rand.Text, which the SDK uses.
func isSessionID(id string) bool {
	return len(id) >= 26 && len(id) <= 64 && strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}
