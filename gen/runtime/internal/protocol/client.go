package protocol

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// Peer is what an older client has said once, for all its requests.
type Peer struct {
	// client is nil until go-sdk has accepted its initialize request.
	client atomic.Pointer[engine.Client]
	// logLevel is nil until it asks for logs.
	logLevel atomic.Pointer[slog.Level]
}

// Initialized reports whether the client has shaken hands.
func (p *Peer) Initialized() bool { return p.client.Load() != nil }

// Sessionless returns a peer for one request of an older client whose handshake is not known here.
func (s *Server) Sessionless() *Peer {
	peer := new(Peer)
	peer.client.Store(&s.stranger)
	return peer
}

// viewsExtension is MCP Apps.
const viewsExtension = "io.modelcontextprotocol/ui"

func (s *Server) clientOf(info *mcp.Implementation, capabilities *mcp.ClientCapabilities, modern bool) engine.Client {
	client := engine.Client{Modern: modern}
	if info != nil {
		client.Name = info.Name
	}
	client.Profile = s.Engine.Profiles.For(client.Name)
	if capabilities != nil {
		forms := capabilities.Elicitation
		client.Elicitation = forms != nil && (forms.Form != nil || forms.URL == nil)
		client.Sampling, client.Roots = capabilities.Sampling != nil, capabilities.RootsV2 != nil
		client.Views = capabilities.Extensions[viewsExtension] != nil
	}
	return client
}

// A modern client describes itself in every request. These bound the descriptions that are remembered.
const (
	maxDescriptions    = 256
	maxDescriptionSize = 8 << 10
)

// descriptions holds those that go-sdk has accepted, by their text, so that each is decoded once.
type descriptions struct {
	mu    sync.RWMutex
	known map[string]engine.Client
}

func (d *descriptions) find(capabilities, info []byte) (engine.Client, bool) {
	var room [512]byte
	d.mu.RLock()
	defer d.mu.RUnlock()
	client, ok := d.known[string(appendDescription(room[:0], capabilities, info))]
	return client, ok
}

func (d *descriptions) add(text []byte, client engine.Client) {
	if len(text) > maxDescriptionSize {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.known == nil || len(d.known) >= maxDescriptions {
		d.known = map[string]engine.Client{}
	}
	d.known[string(text)] = client
}

// appendDescription joins two JSON values with a byte that neither can hold.
func appendDescription(buf, capabilities, info []byte) []byte {
	return append(append(append(buf, capabilities...), 0), info...)
}

// logLevels are the protocol's, in rising order.
var logLevels = []struct {
	name  mcp.LoggingLevel
	level slog.Level
}{
	{"debug", mcp.LevelDebug}, {"info", mcp.LevelInfo}, {"notice", mcp.LevelNotice}, {"warning", mcp.LevelWarning},
	{"error", mcp.LevelError}, {"critical", mcp.LevelCritical}, {"alert", mcp.LevelAlert}, {"emergency", mcp.LevelEmergency},
}

// parseLevel takes a name that it does not know for debug, as go-sdk does.
func parseLevel(name mcp.LoggingLevel) *slog.Level {
	for i := range logLevels {
		if logLevels[i].name == name {
			return &logLevels[i].level
		}
	}
	return &logLevels[0].level
}

func levelName(level slog.Level) mcp.LoggingLevel {
	name := logLevels[0].name
	for _, known := range logLevels {
		if level >= known.level {
			name = known.name
		}
	}
	return name
}
