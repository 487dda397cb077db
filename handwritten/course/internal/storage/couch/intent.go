package couch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/go-kivik/kivik/v4"

	"github.com/tenon/tenon/gen/runtime/replay"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// intent lets a repeat find that a write went through although its answer was lost. That of
// a request with an id is a _local document, which no view, feed or replica sees.
type intent struct {
	Fingerprint string          `json:"fingerprint"`
	Result      json.RawMessage `json:"result"`
	// Last is the write's final document, and Digest stands for its content.
	Last   string `json:"last"`
	Digest string `json:"digest"`
	Done   bool   `json:"done"`
}

func newIntent(fingerprint string, result any, documents []document) (intent, error) {
	encoded, err := json.Marshal(result)
	i := intent{Fingerprint: fingerprint, Result: encoded}
	if n := len(documents); n > 0 {
		i.Last, i.Digest = documents[n-1].id, contentDigest(documents[n-1].body)
	}
	return i, err
}

func (i intent) fulfilled(course *content.Course) bool {
	return i.Done || course.Body(i.Last) != "" && contentDigest(course.Body(i.Last)) == i.Digest
}

func contentDigest(body string) string {
	return digest(jsondoc.Canonical(jsondoc.Without(body, "_rev")))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func (a *attempt) localID() string { return "_local/tenon-" + digest(a.request.Tool+" "+a.key) }

// recall returns the intent of an earlier call with this request, or the zero one.
func (a *attempt) recall(ctx context.Context) (earlier intent, err error) {
	if a.request.ID == "" {
		return a.unfinished[a.fingerprint], nil
	}
	document := a.db.Get(ctx, a.localID())
	defer document.Close()
	switch err := document.ScanDoc(&earlier); {
	case kivik.HTTPStatus(err) == http.StatusNotFound:
	case err != nil:
		return intent{}, a.explain(err, "look up the request id")
	case earlier.Fingerprint != a.fingerprint:
		return intent{}, fmt.Errorf("request id %s %w, so nothing was done; give each new request an id of its own",
			words.Quote(a.request.ID), replay.ErrReused)
	}
	return earlier, nil
}

func (a *attempt) record(ctx context.Context) error {
	if a.request.ID == "" {
		return nil
	}
	if _, err := a.db.Put(ctx, a.localID(), a.intent); err != nil {
		return a.explain(err, "record the request id")
	}
	return nil
}

func (a *attempt) finish(ctx context.Context) {
	delete(a.unfinished, a.fingerprint)
	if !a.intent.Done {
		a.intent.Done = true
		// If this fails, a repeat still finds the write by its last document.
		_ = a.record(ctx)
	}
}

// keep remembers a failed write that has no request id, for as long as this process runs.
func (a *attempt) keep() {
	const most = 1000
	if len(a.unfinished) == most {
		clear(a.unfinished)
	}
	if a.request.ID == "" && a.unsure != nil {
		a.unfinished[a.fingerprint] = a.intent
	}
}
