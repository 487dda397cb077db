package couch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/go-kivik/kivik/v4"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/replay"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/words"
)

const (
	// maxAttempts bounds the conflicts in a row that let nothing more land.
	maxAttempts = 30
	// bulkAbove is the number of documents past which they are sent in batches.
	bulkAbove = 200
	// batchBytes ends a batch early, so that it fits in a request's time.
	batchBytes = 4 << 20
)

var errConflict = errors.New("other writers keep changing it (409)")

// document is a change as CouchDB takes it.
type document struct {
	id, body string
	media    map[string][]byte
}

// encode puts the bytes of new attachments in the place of their stubs.
func (d document) encode() json.RawMessage {
	if len(d.media) == 0 {
		return json.RawMessage(d.body)
	}
	attachments := content.Attachments(d.body)
	for i, stub := range attachments {
		if data, isNew := d.media[stub.Name]; isNew {
			attachments[i] = content.Attachment{Name: stub.Name, Type: stub.Type, Data: append([]byte{}, data...)}
		}
	}
	return json.RawMessage(content.WithAttachments(d.body, attachments))
}

// attempt is one call of Write, through all its retries.
type attempt struct {
	*Store
	request storage.Request
	// key is the request's id among those of its caller.
	key         string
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
	identity, err := replay.NewRequest(ctx, request.ID, arguments)
	if err != nil {
		return nil, err
	}
	a := &attempt{Store: s, request: request, key: identity.Key, fingerprint: digest(request.Tool + " " + string(arguments))}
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
	var changes []content.Change
	writer := storage.Writer{
		Author: cmp.Or(a.user, runtime.PrincipalOf(ctx).Subject, storage.DefaultAuthor), Live: true,
		Baselines: func() (map[string]string, error) { return a.baselines(ctx) },
		Media:     func(id, name string) ([]byte, error) { return a.Media(ctx, id, name) },
	}
	// What a plan makes of a part that still lacks something is thrown away.
	err := a.readFor(ctx, func(part *content.Course) { _, _, _ = plan(part, writer) }, func(course *content.Course) error {
		earlier, err := a.recall(ctx)
		if err != nil || earlier.fulfilled(course) {
			a.intent = earlier
			return err
		}
		var result any
		if result, changes, err = plan(course, writer); err != nil {
			return err
		}
		for _, change := range changes {
			rendered, err := a.render(ctx, course, change)
			if err != nil {
				return err
			}
			documents = append(documents, rendered...)
		}
		a.intent, err = newIntent(a.fingerprint, result, documents)
		return err
	})
	if err == nil && len(documents) > 0 {
		if err = a.record(ctx); err == nil {
			err = a.send(ctx, documents)
		}
	}
	if err != nil {
		return err
	}
	return a.saveBaselines(ctx, changes)
}

// readFor shows fn the course. A command makes one write, and need not load it all for that. For a server that goes on writing, loading pays.
func (a *attempt) readFor(ctx context.Context, try func(*content.Course), fn func(*content.Course) error) error {
	// The repeat of a request is told by a document that its plan may not look at.
	inPart := !a.hasWritten && a.request.FewCards && a.request.ID == "" && !a.mirror.Loaded()
	if a.hasWritten = true; inPart {
		part, err := storage.ReadPart(a.courseID, func(ids, links []string) ([]content.Change, error) { return a.fetchPart(ctx, ids, links) }, try)
		if err == nil {
			return fn(part)
		} else if !errors.Is(err, storage.ErrReadWhole) {
			return err
		}
	}
	return a.Read(ctx, fn)
}

// render returns the documents to write for a change. A deletion first takes the revisions
// that lost a conflict, since CouchDB would otherwise bring one of them back.
func (a *attempt) render(ctx context.Context, course *content.Course, change content.Change) ([]document, error) {
	if !change.EditsDocument() {
		return nil, nil
	}
	body := course.Render(change)
	if !change.Delete {
		return []document{{change.ID, body, change.Media}}, nil
	}
	var stored struct {
		Conflicts []string `json:"_conflicts"`
	}
	current := a.db.Get(ctx, change.ID, kivik.Param("conflicts", true))
	defer current.Close()
	if err := current.ScanDoc(&stored); err != nil && kivik.HTTPStatus(err) != http.StatusNotFound {
		return nil, a.explain(err, "read "+words.Quote(change.ID))
	}
	var tombstones []document
	body = jsondoc.With(body, "_deleted", "true")
	for _, revision := range stored.Conflicts {
		tombstones = append(tombstones, document{id: change.ID, body: jsondoc.With(body, "_rev", jsondoc.Of(revision))})
	}
	return append(tombstones, document{id: change.ID, body: body}), nil
}

func (a *attempt) send(ctx context.Context, documents []document) error {
	size, put := 1, a.putOne
	if len(documents) > bulkAbove {
		size, put = bulkAbove, a.putMany
	}
	a.missed = nil
	for sent := 0; sent < len(documents); {
		batch := firstBatch(documents[sent:], size)
		sent += len(batch)
		if err := put(ctx, batch); err != nil {
			a.missed = append(a.missed, ids(documents[sent:])...)
			return err
		}
		runtime.Progress(ctx, 2+float64(sent)/float64(len(documents)), 3, "storing")
	}
	return nil
}

func firstBatch(documents []document, most int) []document {
	bytes := 0
	for i, doc := range documents {
		bytes += len(doc.body)
		for _, data := range doc.media {
			bytes += len(data)
		}
		if i+1 == most || bytes > batchBytes {
			return documents[:i+1]
		}
	}
	return documents
}

func (a *attempt) putOne(ctx context.Context, batch []document) error {
	if _, err := a.db.Put(ctx, batch[0].id, batch[0].encode()); err != nil {
		return a.refused(err, batch)
	}
	a.landed = append(a.landed, batch[0].id)
	return nil
}

func (a *attempt) putMany(ctx context.Context, batch []document) error {
	bodies := make([]any, len(batch))
	for i, doc := range batch {
		bodies[i] = doc.encode()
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
