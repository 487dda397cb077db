// Package livetest is a client of the REST routes and the event stream, for tests.
package livetest

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// Client calls the server at a base URL.
type Client string

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Try sends a request. Headers are pairs of a name and a value.
func (c Client) Try(ctx context.Context, method, path, body string, headers ...string) (Reply, error) {
	response, err := c.send(ctx, method, path, body, headers)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, string(text)}, err
}

func (c Client) send(ctx context.Context, method, path, body string, headers []string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, string(c)+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return http.DefaultClient.Do(request)
}

// Do sends a request that must be answered with the given status.
func (c Client) Do(tb testing.TB, status int, method, path, body string, headers ...string) Reply {
	tb.Helper()
	reply, err := c.Try(tb.Context(), method, path, body, headers...)
	if err != nil || reply.Status != status {
		tb.Fatalf("%s %s %.200s: got %d %.500s, %v; want %d", method, path, body, reply.Status, reply.Body, err, status)
	}
	return reply
}

// Create makes a universe and returns its path.
func (c Client) Create(tb testing.TB, name, state string) string {
	tb.Helper()
	body, err := json.Marshal(map[string]any{"name": name, "state": json.RawMessage(state)})
	if err != nil {
		tb.Fatal(err)
	}
	return "/universes/" + Decode[struct{ ID string }](tb, c.Do(tb, http.StatusCreated, "POST", "/universes", string(body)).Body).ID
}

// Command sends a command that must succeed.
func (c Client) Command(tb testing.TB, universe, command string) {
	tb.Helper()
	c.Do(tb, http.StatusOK, "POST", universe+"/commands?state=false", command)
}

// Decode parses JSON text.
func Decode[T any](tb testing.TB, text string) (value T) {
	tb.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		tb.Fatalf("%.200s: %v", text, err)
	}
	return value
}

// AddStar returns a command that adds a system.
func AddStar(id string) string {
	return fmt.Sprintf(`{"type":"addStar","id":%q,"payload":{"name":%[1]q,"parentId":null,"mass":1,"radius":3,"color":"#FFD27F","orbitalDistance":0,"orbitalSpeed":0}}`, id)
}

// Event is one event of a stream.
type Event struct{ ID, Name, Data string }

// Stream reads events as a browser's EventSource does, but does not reconnect.
type Stream struct {
	*bufio.Reader
	io.Closer
	Header http.Header
	// LastID is what a browser would resume from.
	LastID string
}

// TrySubscribe opens a universe's stream, from lastID if that is not empty.
func (c Client) TrySubscribe(ctx context.Context, universe, lastID string) (*Stream, error) {
	response, err := c.send(ctx, "GET", universe+"/events", "", []string{"Last-Event-ID", lastID})
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("subscribing: %s", response.Status)
	}
	return &Stream{bufio.NewReader(response.Body), response.Body, response.Header, lastID}, nil
}

// Subscribe opens a stream that lasts until the test ends, or for long enough to show that the test hangs.
func (c Client) Subscribe(tb testing.TB, universe, lastID string) *Stream {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 3*time.Minute)
	tb.Cleanup(cancel)
	stream, err := c.TrySubscribe(ctx, universe, lastID)
	if err != nil {
		tb.Fatal(err)
	}
	return stream
}

// TryNext returns the next event.
func (s *Stream) TryNext() (Event, error) {
	for event := (Event{ID: s.LastID}); ; {
		line, err := s.ReadString('\n')
		if err != nil {
			return Event{}, err
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			event.ID = value
		case "event":
			event.Name = value
		case "data":
			event.Data = value
		case "":
			if s.LastID = event.ID; event.Data != "" {
				return event, nil
			}
		}
	}
}

// Next returns the next event, which must come.
func (s *Stream) Next(tb testing.TB) Event {
	tb.Helper()
	event, err := s.TryNext()
	if err != nil {
		tb.Fatalf("reading the stream after event %q: %v", s.LastID, err)
	}
	return event
}
