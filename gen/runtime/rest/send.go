package rest

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/internal/offline"
)

const (
	// timeout is under the minute after which most clients give up on a call.
	timeout      = 50 * time.Second
	maxRedirects = 10
	maxRetries   = 2
	maxRetryWait = 5 * time.Second
	// firstRetryWait is for an API that does not say how long to wait. It doubles.
	firstRetryWait = 500 * time.Millisecond
)

// mayHaveRun ends the message of a request whose outcome is not known.
func (op *Operation) mayHaveRun() string {
	if op.reads() {
		return ""
	}
	return "; it may have taken effect, so check before repeating a change"
}

// do makes a request, and keeps its secrets out of whatever comes of it.
func (c *Client) do(ctx context.Context, op *Operation, input []byte) (*response, error) {
	if offline.Is(ctx) && c.transport == nil {
		return nil, fmt.Errorf("%s: %w", op, offline.Err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var keys keyring
	r, err := c.send(ctx, op, gjson.ParseBytes(input).Map(), &keys)
	if _, redacted := errors.AsType[*StatusError](err); err != nil && !redacted {
		return nil, keys.error(err)
	}
	return r, err
}

func (c *Client) send(ctx context.Context, op *Operation, arguments map[string]gjson.Result, keys *keyring) (*response, error) {
	base, variable, err := c.address(op.Server)
	if err != nil {
		return nil, err
	}
	for attempt := 0; ; attempt++ {
		if err := c.unlock(ctx, op, keys); err != nil {
			return nil, err
		}
		r, err := newRequest(ctx, op, arguments, keys)
		if err != nil {
			return nil, err
		}
		r.authorize(c.config.Credentials)
		request, err := r.http(ctx, base)
		if err != nil {
			return nil, err
		}
		answer, err := (&http.Client{Transport: c.transport, CheckRedirect: r.redirect}).Do(request)
		if err != nil {
			return nil, op.unanswered(err, variable)
		}
		data, err := io.ReadAll(io.LimitReader(answer.Body, maxResponse+1))
		answer.Body.Close()
		if err != nil {
			return nil, fmt.Errorf("%s answered %s, but the rest of the response was lost (%w)%s", op, answer.Status, err, op.mayHaveRun())
		}
		wait, again := retryWait(answer, attempt)
		if answer.StatusCode == http.StatusUnauthorized && len(keys.granted) > 0 {
			for _, cache := range keys.granted {
				cache.set(nil)
			}
			wait, again = 0, attempt == 0
		}
		if !again || !op.reads() || !sleep(ctx, wait) {
			return r.read(ctx, answer, data)
		}
	}
}

// redirect follows one only if the same request goes to the same
// origin: credentials stay where they were meant for, and a write never becomes a GET.
func (r *request) redirect(next *http.Request, via []*http.Request) error {
	if first := via[0]; next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || len(via) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	// A key in the query goes on as one in a header does, and not as a part of the referrer, which logs keep.
	next.Header.Del("Referer")
	for _, pair := range r.signing {
		name, _, _ := strings.Cut(pair, "=")
		if name, _ = url.QueryUnescape(name); !next.URL.Query().Has(name) { // it was just escaped
			next.URL.RawQuery = strings.TrimPrefix(next.URL.RawQuery+"&"+pair, "&")
		}
	}
	return nil
}

// retryWait returns how long to wait before asking again, if that is worth doing.
func retryWait(answer *http.Response, attempt int) (time.Duration, bool) {
	if attempt >= maxRetries || (answer.StatusCode != http.StatusTooManyRequests && answer.StatusCode != http.StatusServiceUnavailable) {
		return 0, false
	}
	wait, said := retryAfter(answer.Header)
	if !said {
		wait = firstRetryWait << attempt
	}
	return wait, wait <= maxRetryWait
}

func retryAfter(header http.Header) (time.Duration, bool) {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second)), true
	}
	at, err := http.ParseTime(value)
	return max(0, time.Until(at)), err == nil
}

// sleep reports whether the wait ended before the call did.
func sleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

// unanswered tells a request that was never sent from one that may have been carried out. It leaves out the URL, which can hold a key.
func (op *Operation) unanswered(err error, variable string) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	network, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted || (network != nil && (network.Op == "dial" || network.Op == "proxyconnect")):
		return fmt.Errorf("%s did not reach the API (%s); check %s", op, err.Error(), variable)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s got no answer in time (the limit is %v)%s", op, timeout, op.mayHaveRun())
	}
	return fmt.Errorf("%s got no answer (%s)%s", op, err.Error(), op.mayHaveRun())
}
