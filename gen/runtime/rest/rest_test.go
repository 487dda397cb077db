package rest

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
)

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func answering(size int) transport {
	return func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(strings.Repeat("x", size)))}, nil
	}
}

func failing(err error) transport {
	return func(*http.Request) (*http.Response, error) { return nil, err }
}

func TestAFailedRequestSaysWhetherItMayHaveRun(t *testing.T) {
	silent := func(r *http.Request) (*http.Response, error) {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	for want, api := range map[string]transport{
		"<nil>":           answering(4 << 20),
		"more than 4 MiB": answering(4<<20 + 1),
		"no answer in time (the limit is 50s); it may have taken effect": silent,
		"no answer (EOF); it may have taken effect":                      failing(io.EOF),
		"did not reach the API":                                          failing(&net.OpError{Op: "dial", Err: io.ErrClosedPipe}),
	} {
		synctest.Test(t, func(t *testing.T) {
			c := NewClient(Config{BaseURL: "http://api.invalid"})
			c.http.Transport = api
			if _, err := c.do(t.Context(), Operation{Method: http.MethodPost, Path: "/pets"}, []byte("{}")); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
