// Package rest serves tools by making HTTP requests, as the spec's http key
// describes them. Only generated code has a use for it.
package rest

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
)

const (
	// timeout is under the minute after which most clients give up on a call.
	timeout      = 50 * time.Second
	maxResponse  = 4 << 20
	maxErrorText = 2000
)

// Config describes an API.
type Config struct {
	// BaseURL is used unless the environment variable BaseURLVariable is set.
	BaseURL, BaseURLVariable string
	Credentials              []Credential
}

// Credential is a secret that is sent if its environment variable is set.
type Credential struct {
	Name, Variable string
	// In is bearer, basic (the secret is user:password), or header, query or cookie, with Key as the name.
	In, Key string
}

// Operation describes one request.
type Operation struct {
	Method, Path string
	Parameters   []Parameter
	// Body is the argument that holds the body, if there is one.
	Body, ContentType string
	// Files are the parts of a multipart body that are files, given in base64.
	Files       []string
	Credentials []string
}

// Parameter puts an argument in the path, the query, a header or a cookie.
type Parameter struct {
	Name, In, Argument string
	// Style is how a list or an object goes in a query: form (the default), comma, space, pipe or deepObject.
	Style string
}

// Client calls one API.
type Client struct {
	config Config
	http   *http.Client
}

// NewClient returns a client. It reads the environment at each call.
func NewClient(config Config) *Client {
	return &Client{config: config, http: &http.Client{Timeout: timeout, CheckRedirect: sameOrigin}}
}

// sameOrigin stops at a redirect to elsewhere, so that credentials go only where they were meant for.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) >= 10 {
		return http.ErrUseLastResponse
	}
	return nil
}

// reply is the output of every tool that is a request.
type reply struct {
	Status   int             `json:"status"`
	Body     json.RawMessage `json:"body,omitempty"`
	Text     string          `json:"text,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
}

// Call makes a request from a tool's input. A status of 400 or more is an error.
// A response that breaks its schema is returned as text, with a warning, rather than lost.
func Call[P, R any](ctx context.Context, c *Client, op Operation, in P, encode func(*codec.Encoder, *P), decode func(*codec.Decoder, *R)) (out R, err error) {
	input, err := codec.Marshal(&in, encode)
	if err != nil {
		return out, err
	}
	r, err := c.do(ctx, op, input)
	if err != nil {
		return out, c.redacted(err)
	}
	if json.Valid([]byte(r.Text)) {
		typed := reply{Status: r.Status, Body: json.RawMessage(r.Text), Warnings: r.Warnings}
		if err = convert(typed, &out, decode); err == nil {
			return out, nil
		}
		r.Warnings = append(r.Warnings, "the response is not as the API's description says, so it is given as text: "+err.Error())
	}
	return out, convert(r, &out, decode)
}

func convert[R any](r reply, out *R, decode func(*codec.Decoder, *R)) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return codec.UnmarshalExact(text, out, decode)
}

func (c *Client) do(ctx context.Context, op Operation, input []byte) (reply, error) {
	base := cmp.Or(os.Getenv(c.config.BaseURLVariable), c.config.BaseURL)
	if !strings.HasPrefix(base, "http://") && !strings.HasPrefix(base, "https://") {
		return reply{}, fmt.Errorf("the API's address is not known; set %s to its base URL, starting with http:// or https://, and restart the server", c.config.BaseURLVariable)
	}
	request, err := newRequest(ctx, base, op, input)
	if err != nil {
		return reply{}, err
	}
	unset := c.authorize(request, op)
	response, err := c.http.Do(request)
	if err != nil {
		return reply{}, fmt.Errorf("%s %s %s", op.Method, op.Path, c.unanswered(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse+1))
	switch status := response.StatusCode; {
	case err != nil:
		return reply{}, fmt.Errorf("%s %s: reading the response: %w", op.Method, op.Path, err)
	case status >= http.StatusBadRequest:
		hint := ""
		if (status == http.StatusUnauthorized || status == http.StatusForbidden) && len(unset) > 0 {
			hint = " (credentials come from " + strings.Join(unset, " or ") + ", which is not set)"
		}
		return reply{}, fmt.Errorf("%s %s answered %s%s: %s", op.Method, op.Path, response.Status, hint, strings.ToValidUTF8(string(body[:min(len(body), maxErrorText)]), ""))
	case len(body) > maxResponse:
		return reply{}, fmt.Errorf("%s %s answered with more than %d MiB, which is the limit; ask for less", op.Method, op.Path, maxResponse>>20)
	}
	return newReply(response, body), nil
}

// unanswered tells a request that was never sent from one that may have been carried out. It leaves out the URL, which can hold a key.
func (c *Client) unanswered(err error) string {
	const mayHaveRun = "; it may have taken effect, so check before repeating a change"
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	network, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted || (network != nil && (network.Op == "dial" || network.Op == "proxyconnect")):
		return fmt.Sprintf("did not reach the API (%v); check %s", err, c.config.BaseURLVariable)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("got no answer in time (the limit is %v)%s", timeout, mayHaveRun)
	}
	return fmt.Sprintf("got no answer (%v)%s", err, mayHaveRun)
}

func newReply(response *http.Response, body []byte) reply {
	r := reply{Status: response.StatusCode, Text: string(body)}
	if strings.ToValidUTF8(r.Text, "") != r.Text {
		r.Text, r.Warnings = base64.StdEncoding.EncodeToString(body), []string{"the response is binary, so text holds it in base64"}
	}
	if location := response.Header.Get("Location"); location != "" && r.Status >= http.StatusMultipleChoices {
		r.Warnings = append(r.Warnings, "the API redirects to "+location+", which was not followed")
	}
	return r
}

// authorize adds the operation's credentials, and returns the variables of those that are not set.
func (c *Client) authorize(request *http.Request, op Operation) (unset []string) {
	for _, credential := range c.config.Credentials {
		secret := os.Getenv(credential.Variable)
		switch {
		case !slices.Contains(op.Credentials, credential.Name):
		case secret == "":
			unset = append(unset, credential.Variable)
		case credential.In == "bearer":
			request.Header.Set("Authorization", "Bearer "+secret)
		case credential.In == "basic":
			user, password, _ := strings.Cut(secret, ":")
			request.SetBasicAuth(user, password)
		case credential.In == "header":
			request.Header.Set(credential.Key, secret)
		case credential.In == "cookie":
			request.AddCookie(&http.Cookie{Name: credential.Key, Value: secret})
		default:
			query := request.URL.Query()
			query.Set(credential.Key, secret)
			request.URL.RawQuery = query.Encode()
		}
	}
	return unset
}

// redacted keeps secrets from the model, even if the API echoes them.
func (c *Client) redacted(err error) error {
	for _, credential := range c.config.Credentials {
		if secret := os.Getenv(credential.Variable); secret != "" && strings.Contains(err.Error(), secret) {
			err = errors.New(strings.ReplaceAll(err.Error(), secret, "["+credential.Variable+"]"))
		}
	}
	return err
}
