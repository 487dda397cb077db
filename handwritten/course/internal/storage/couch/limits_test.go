package couch

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
)

// onFakeClock runs a test on a store whose requests go to serve, over a pipe.
func onFakeClock(t *testing.T, serve http.HandlerFunc, test func(*testing.T, *Store)) {
	unused := httptest.NewServer(nil)
	defer unused.Close()
	synctest.Test(t, func(t *testing.T) {
		s, err := New(unused.URL, "c")
		if err != nil {
			t.Fatal(err)
		}
		s.transport.DisableKeepAlives = true
		s.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go answer(far, serve)
			return near, nil
		}
		test(t, s)
	})
}

// answer stays silent if serve writes nothing.
func answer(connection net.Conn, serve http.HandlerFunc) {
	if request, err := http.ReadRequest(bufio.NewReader(connection)); err == nil {
		_, _ = io.Copy(io.Discard, request.Body)
		recorder := httptest.NewRecorder()
		if serve(recorder, request); recorder.Body.Len() > 0 {
			recorder.Header().Set("Content-Type", "application/json")
			response := recorder.Result()
			response.ContentLength = int64(recorder.Body.Len())
			_ = response.Write(connection)
			_ = response.Body.Close()
		}
	}
	_, _ = io.Copy(io.Discard, connection)
}

func expectTimeout(t *testing.T, s *Store, after time.Duration) {
	t.Helper()
	start := time.Now()
	err := s.Read(t.Context(), func(*content.Course) error { return nil })
	if took := time.Since(start); took != after || !strings.Contains(fmt.Sprint(err), "5s to connect, and 30s a request") {
		t.Errorf("got %v after %v of the fake clock", err, took)
	}
}

func TestSilentServerIsGivenUpOn(t *testing.T) {
	onFakeClock(t, func(http.ResponseWriter, *http.Request) {}, func(t *testing.T, s *Store) {
		expectTimeout(t, s, 30*time.Second)

		s.transport.DialContext = s.dialer.DialContext
		s.dialer.ControlContext = func(ctx context.Context, _, _ string, _ syscall.RawConn) error {
			<-ctx.Done()
			return ctx.Err()
		}
		expectTimeout(t, s, 5*time.Second)
	})
}

func TestWriteGivesUpOnlyAfterConflictsInARow(t *testing.T) {
	// The first document lands at its 20th try, and the second never does.
	puts := map[string]int{}
	serve := func(w http.ResponseWriter, r *http.Request) {
		id := strings.TrimPrefix(r.URL.Path, "/coursedb-c/")
		if r.Method == http.MethodPut {
			if puts[id]++; id == "second" || puts[id] < 20 {
				w.WriteHeader(http.StatusConflict)
			}
		}
		_, _ = io.WriteString(w, `{"results":[],"last_seq":"1"}`)
	}
	onFakeClock(t, serve, func(t *testing.T, s *Store) {
		_, err := s.Write(t.Context(), storage.Request{}, func(*content.Course, storage.Writer) (any, []content.Change, error) {
			changes := []content.Change{content.Whole("first", "{}"), content.Whole("second", "{}")}
			return nil, changes[puts["first"]/20:], nil
		})
		if !strings.Contains(fmt.Sprint(err), `30 times in a row; try again later. Landed: "first".`) || puts["second"] != 1+30 {
			t.Errorf("got %v after %v", err, puts)
		}
	})
}
