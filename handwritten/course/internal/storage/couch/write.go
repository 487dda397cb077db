package couch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/go-kivik/kivik/v4"
	"github.com/google/uuid"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/course/internal/words"
)

const (
	// maxAttempts bounds the conflicts in a row that let nothing more land.
	maxAttempts = 30
	// bulkAbove is the number of documents past which they are sent in batches.
	bulkAbove = 200
)

var errConflict = errors.New("other writers keep changing it (409)")

// document is a change as CouchDB takes it.
type document struct{ id, body string }

// attempt is one call of Write, through all its retries.
type attempt struct {
	*Store
	request     storage.Request
	fingerprint string
	intent      intent
	landed      []string
	// unsure were sent without an answer, and missed were not stored.
	unsure, missed []string
}

// Write implements [storage.Store]. A conflict makes it read the course again and plan afresh.
func (s *Store) Write(ctx context.Context, request storage.Request, plan storage.Planner) (json.RawMessage, error) {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	arguments, err := json.Marshal(request.Arguments)
	if err != nil {
		return nil, err
	}
	a := &attempt{Store: s, request: request, fingerprint: digest(request.Tool + " " + string(arguments))}
	for failures := 0; ; {
		before := len(a.landed)
		err := a.try(ctx, plan)
		if err == nil {
			a.finish(ctx)
			return a.intent.Result, nil
		}
		if failures++; len(a.landed) > before {
			failures = 0
		}
		if errors.Is(err, errConflict) && failures == maxAttempts {
			return nil, a.fail(fmt.Errorf("%w, %d times in a row; try again later", err, maxAttempts))
		}
		if !errors.Is(err, errConflict) || !pause(ctx, failures) {
			return nil, a.fail(err)
		}
	}
}

func pause(ctx context.Context, failures int) bool {
	select {
	case <-time.After(rand.N(time.Duration(failures+1) * 10 * time.Millisecond)):
		return true
	case <-ctx.Done():
		return false
	}
}

func (a *attempt) try(ctx context.Context, plan storage.Planner) error {
	var documents []document
	err := a.Read(ctx, func(course *content.Course) error {
		earlier, err := a.recall(ctx)
		if err != nil || earlier.fulfilled(course) {
			a.intent = earlier
			return err
		}
		result, changes, err := plan(course, storage.Writer{Author: cmp.Or(a.user, storage.DefaultAuthor), NewID: a.newID, Live: true})
		if err != nil {
			return err
		}
		for _, change := range changes {
			documents = append(documents, render(course, change))
		}
		a.intent, err = newIntent(a.fingerprint, result, documents)
		return err
	})
	if err != nil || len(documents) == 0 {
		return err
	}
	if err := a.record(ctx); err != nil {
		return err
	}
	return a.send(ctx, documents)
}

// newID derives a UUID from the request.
func (a *attempt) newID(part string) string {
	return uuid.NewHash(sha256.New(), uuid.Nil, []byte(a.fingerprint+part), 4).String()
}

func render(course *content.Course, change content.Change) document {
	body := course.Render(change)
	if change.Delete {
		body = jsondoc.With(body, "_deleted", "true")
	}
	return document{change.ID, body}
}

func (a *attempt) send(ctx context.Context, documents []document) error {
	size, put := 1, a.putOne
	if len(documents) > bulkAbove {
		size, put = bulkAbove, a.putMany
	}
	a.missed = nil
	var err error
	for batch := range slices.Chunk(documents, size) {
		if err == nil {
			err = put(ctx, batch)
		} else {
			a.missed = append(a.missed, ids(batch)...)
		}
	}
	return err
}

func (a *attempt) putOne(ctx context.Context, batch []document) error {
	if _, err := a.db.Put(ctx, batch[0].id, json.RawMessage(batch[0].body)); err != nil {
		return a.refused(err, batch)
	}
	a.landed = append(a.landed, batch[0].id)
	return nil
}

func (a *attempt) putMany(ctx context.Context, batch []document) error {
	bodies := make([]any, len(batch))
	for i, doc := range batch {
		bodies[i] = json.RawMessage(doc.body)
	}
	results, err := a.db.BulkDocs(ctx, bodies)
	if err != nil {
		return a.refused(err, batch)
	}
	stored := map[string]bool{}
	for _, result := range results {
		stored[result.ID] = result.Error == nil
	}
	// A batch's answer has no status for each document, so those that failed are sent alone to get one.
	for _, doc := range batch {
		switch {
		case stored[doc.id]:
			a.landed = append(a.landed, doc.id)
		case err == nil:
			err = a.putOne(ctx, []document{doc})
		default:
			a.missed = append(a.missed, doc.id)
		}
	}
	return err
}

func (a *attempt) refused(err error, batch []document) error {
	status, what := kivik.HTTPStatus(err), words.List(ids(batch))
	if status >= http.StatusInternalServerError || status == http.StatusRequestTimeout {
		a.unsure = ids(batch)
	} else {
		a.missed = append(a.missed, ids(batch)...)
	}
	if status == http.StatusConflict {
		return fmt.Errorf("cannot write %s: %w", what, errConflict)
	}
	return a.explain(err, "write "+what)
}

// fail adds to an error what the write has left behind.
func (a *attempt) fail(err error) error {
	if len(a.landed)+len(a.unsure) == 0 {
		if a.missed == nil {
			return err
		}
		return fmt.Errorf("%w. Nothing was written", err)
	}
	a.keep()
	report := "Landed: " + cmp.Or(words.List(words.Distinct(a.landed)), "nothing") + "."
	if a.unsure != nil {
		report += " May have landed: " + words.List(a.unsure) + "."
	}
	if a.missed != nil {
		report += " Not written: " + words.List(a.missed) + "."
	}
	report += " It is safe to repeat the call with the same arguments, which finishes the write once the cause is gone"
	if a.request.ID == "" && len(a.unsure) == 1 && content.KindOf(a.unsure[0], "") == content.KindStrategy {
		report += "; if this server has since stopped, first look for that id in strategies://all"
	}
	return fmt.Errorf("the write was interrupted: %w. %s", err, report)
}

func ids(documents []document) []string {
	all := make([]string, len(documents))
	for i, doc := range documents {
		all[i] = doc.id
	}
	return all
}
