package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/offline"
)

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

var servers = []Server{{URL: "http://api.invalid", Variable: "T_BASE_URL"}}

func newClient(api func(*http.Request) *http.Response, credentials ...Credential) *Client {
	return NewClient(Config{servers, credentials}, WithTransport(transport(func(r *http.Request) (*http.Response, error) { return api(r), nil })))
}

func answer(status int, body string, headers ...string) *http.Response {
	header := http.Header{}
	for pair := range slices.Chunk(headers, 2) {
		header.Add(pair[0], pair[1])
	}
	return &http.Response{StatusCode: status, Status: fmt.Sprint(status, " ", http.StatusText(status)), Header: header, Body: io.NopCloser(strings.NewReader(body))}
}

// call returns the result's JSON.
func call(ctx context.Context, c *Client, op Operation, arguments string) (out string, err error) {
	r, err := c.do(ctx, &op, []byte(arguments))
	if err != nil {
		return "", err
	}
	err = r.deliver(func(result []byte) error {
		out = string(result)
		return nil
	})
	return out, err
}

func outcome(ctx context.Context, c *Client, op Operation) string {
	out, err := call(ctx, c, op, "{}")
	if err != nil {
		return "error: " + err.Error()
	}
	return out
}

func TestAFailedRequestSaysWhetherItMayHaveRun(t *testing.T) {
	failing := func(err error) transport { return func(*http.Request) (*http.Response, error) { return nil, err } }
	silent := func(r *http.Request) (*http.Response, error) {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	for want, api := range map[string]transport{
		"no answer in time (the limit is 50s); it may have taken effect": silent,
		"no answer (EOF); it may have taken effect":                      failing(io.EOF),
		"did not reach the API":                                          failing(&net.OpError{Op: "dial", Err: io.ErrClosedPipe}),
		"502 Bad Gateway; it may have taken effect":                      func(*http.Request) (*http.Response, error) { return answer(502, ""), nil },
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := outcome(t.Context(), NewClient(Config{Servers: servers}, WithTransport(api)), Operation{Method: "POST", Path: "/pets"}); !strings.Contains(got, want) {
				t.Errorf("got %v, want %q", got, want)
			}
		})
	}
}

func TestRedirects(t *testing.T) {
	for _, c := range []struct {
		method, location string
		status           int
		seen, want       string
	}{
		{"GET", "/new", 301, "GET /old GET /new", `{"status":200`},
		{"GET", "http://other.invalid/new", 302, "GET /old", `{"status":302,"headers":{"Location":"http://other.invalid/new"}`},
		{"POST", "/new", 301, "POST /old", "error: POST /old answered 301 Moved Permanently, a redirect that a write does not follow"},
		{"DELETE", "/new", 302, "DELETE /old", "error: DELETE /old answered 302"},
		{"POST", "/new", 303, "POST /old", `{"status":303,"headers":{"Location":"/new"}`},
		{"POST", "/new", 307, "POST /old POST /new", `{"status":200`},
		{"PUT", "http://other.invalid/new", 308, "PUT /old", "error: PUT /old answered 308"},
	} {
		var seen []string
		client := newClient(func(r *http.Request) *http.Response {
			if seen = append(seen, r.Method, r.URL.Path); r.URL.Path == "/old" {
				return answer(c.status, "", "Location", c.location)
			}
			return answer(http.StatusOK, "")
		})
		if got := outcome(t.Context(), client, Operation{Method: c.method, Path: "/old"}); !strings.HasPrefix(got, c.want) || strings.Join(seen, " ") != c.seen {
			t.Errorf("%s, %d: the API saw %v, and the caller %s", c.method, c.status, seen, got)
		}
	}
}

func TestOnlyReadsAreRetriedAndOnlyAfterShortWaits(t *testing.T) {
	for _, c := range []struct {
		method, after string
		status, fails int
		waited        time.Duration
		want          string
	}{
		{"GET", "5", 429, 1, 5 * time.Second, `{"status":200}`},
		{"GET", "Sat, 01 Jan 2000 00:00:03 GMT", 503, 1, 3 * time.Second, `{"status":200}`},
		{"GET", "", 503, 9, 1500 * time.Millisecond, "answered 503"},
		{"GET", "7", 429, 1, 0, "try again in 7 s\nRetry-After: 7"},
		{"GET", "1", 500, 1, 0, "answered 500"},
		{"PUT", "1", 429, 1, 0, "try again in 1 s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			client := newClient(func(*http.Request) *http.Response {
				if c.fails--; c.fails >= 0 {
					return answer(c.status, "", "Retry-After", c.after)
				}
				return answer(http.StatusOK, "")
			})
			if got := outcome(t.Context(), client, Operation{Method: c.method, Path: "/"}); !strings.Contains(got, c.want) || time.Since(start) != c.waited {
				t.Errorf("%s, %d, %q: got %s after %v", c.method, c.status, c.after, got, time.Since(start))
			}
		})
	}
}

func TestResponses(t *testing.T) {
	for want, response := range map[string][]string{
		`{"status":200,"headers":{"Link":"<a>, <b>","X-Total":"3"},"body":[12345678901234567890.10]}`: {"[ 12345678901234567890.10 ]",
			"Link", "<a>", "Link", "<b>", "X-Total", "3", "X-Other", "1", "Set-Cookie", "session=1"},
		`{"status":200,"text":"José"}`: {"Jos\xe9", "Content-Type", "text/csv; charset=iso-8859-1"},
		`{"status":200,"body":{}}`:     {"\ufeff{}", "Content-Type", "application/json"},
		`{"status":200,"text":"123"}`:  {"123", "Content-Type", "text/plain"},
		`{"status":200,"warnings":["the response is 10 B of image/png, which comes as content beside this"]}`:                        {"\x89PNG\r\n\x1a\n\xff\xfe"},
		`{"status":200,"warnings":["the response is 5.0 MiB of video/mp4, over the limit of 5.0 MiB for a file, and was left out"]}`: {strings.Repeat("\x00", maxFile+1), "Content-Type", "video/mp4"},
	} {
		c := newClient(func(*http.Request) *http.Response { return answer(http.StatusOK, response[0], response[1:]...) })
		if got := outcome(t.Context(), c, Operation{Method: "GET", Path: "/", Headers: []string{"X-Total", "Set-Cookie"}}); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestALongResponseCanBeReadToItsEnd(t *testing.T) {
	op := Operation{Method: "GET", Path: "/", Offset: "from", Parameters: []Parameter{{Name: "limit", In: "query", Argument: "limit"}}}
	list := `{"data":[` + strings.Repeat(`{"name":"é\"<\u0001"},`, 9000) + `1],"next":"abc"}`
	goOn := regexp.MustCompile(`Ask for less with limit, or repeat the call with from: (\d+)`)
	for _, whole := range []string{list, strings.Repeat("é\"\x01\n", 30_000)} {
		c := newClient(func(*http.Request) *http.Response { return answer(http.StatusOK, whole) })
		read := ""
		for arguments := "{}"; arguments != ""; {
			out, err := call(t.Context(), c, op, arguments)
			var got result
			if err := errors.Join(err, json.Unmarshal([]byte(out), &got)); err != nil || len(out) > runtime.ResultBudget {
				t.Fatalf("%d bytes, %v", len(out), err)
			}
			read, arguments = read+got.Text, ""
			if match := goOn.FindStringSubmatch(out); match != nil {
				arguments = `{"from":` + match[1] + `}`
			}
			if got.Body != nil {
				var kept bool
				if read, kept = strings.CutSuffix(string(got.Body), `],"next":"abc"}`); !kept {
					t.Errorf("what follows the list was cut: %.100s", out)
				}
			}
		}
		if read != whole {
			t.Errorf("read %d bytes of %d", len(read), len(whole))
		}
	}
	c := newClient(func(*http.Request) *http.Response { return answer(http.StatusOK, list) })
	if got := outcome(t.Context(), c, Operation{Method: "POST", Path: "/"}); !strings.Contains(got, "do not repeat it") {
		t.Errorf("a write's cut result ends %s", got[len(got)-200:])
	}
	if got := outcome(Whole(t.Context()), c, op); !strings.Contains(got, list) {
		t.Error("a handler's own read was cut")
	}
}

func TestAnEndlessResponseIsCut(t *testing.T) {
	c := newClient(func(*http.Request) *http.Response { return answer(http.StatusOK, strings.Repeat("[", maxResponse+9)) })
	if got := outcome(t.Context(), c, Operation{Method: "GET", Path: "/"}); len(got) > runtime.ResultBudget || !strings.Contains(got, "has over 16 MiB") {
		t.Errorf("got %d bytes: %s", len(got), got[max(0, len(got)-300):])
	}
}

func TestGeneratedTestsSendNothing(t *testing.T) {
	if _, err := call(offline.With(t.Context()), NewClient(Config{Servers: servers}), Operation{Method: "GET", Path: "/"}, "{}"); !errors.Is(err, offline.Err) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkResponse(b *testing.B) {
	b.Setenv("T_KEY", "sk_live_0123456789abcdef")
	for _, items := range []int{20, 50_000} {
		body := `{"data":[` + strings.Repeat(`{"id":"cus_0123456789","name":"Ada Lovelace","balance":1250,"tags":["a","b"]},`, items) + `{}]}`
		c := newClient(func(*http.Request) *http.Response { return answer(http.StatusOK, body) }, Credential{Name: "key", Variable: "T_KEY", In: "bearer"})
		b.Run(fmt.Sprint(items, " items"), func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				outcome(b.Context(), c, Operation{Method: "GET", Path: "/", Credentials: []string{"key"}})
			}
		})
	}
}
