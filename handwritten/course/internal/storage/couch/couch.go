// Package couch works on a live vue-skuilder course in CouchDB. It follows the
// database's changes feed, needs no view, and leaves design documents alone.
package couch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-kivik/kivik/v4"
	"github.com/go-kivik/kivik/v4/couchdb"
	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/store"
)

const (
	pageSize       = 1000
	connectTimeout = 5 * time.Second
	requestTimeout = 30 * time.Second
)

// cursor is a place in the changes feed of one incarnation of the database.
type cursor struct {
	sequence, created string
	// listed holds every id that the feed has named, deleted ones too.
	listed map[string]struct{}
}

// Store is a [storage.Store].
type Store struct {
	address
	courseID  string
	dialer    net.Dialer
	transport *http.Transport
	client    *kivik.Client
	db        *kivik.DB
	mirror    *storage.Mirror[cursor]

	// writing admits one of this process's writers at a time, and guards the rest.
	writing    chan struct{}
	hasWritten bool
	// unfinished holds, by fingerprint, the writes without a request id that failed part-way.
	unfinished map[string]intent
}

// New returns the store of the course that the URL names, or else of courseID. It does no I/O.
func New(rawURL, courseID string) (*Store, error) {
	a, err := parseAddress(rawURL, courseID)
	if err != nil {
		return nil, err
	}
	s := &Store{
		address:    a,
		courseID:   strings.TrimPrefix(a.database, databasePrefix),
		writing:    make(chan struct{}, 1),
		unfinished: map[string]intent{},
		dialer:     net.Dialer{Timeout: connectTimeout},
	}
	s.transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: s.dialer.DialContext, IdleConnTimeout: requestTimeout}
	options := []kivik.Option{
		couchdb.OptionHTTPClient(&http.Client{Transport: s.transport, Timeout: requestTimeout, CheckRedirect: refuseRedirect}),
		couchdb.OptionNoRequestCompression(),
	}
	if a.user != "" {
		options = append(options, couchdb.BasicAuth(a.user, a.password))
	}
	if s.client, err = kivik.New("couch", a.server, options...); err != nil {
		return nil, fmt.Errorf("--couchdb: %w", err)
	}
	s.db, s.mirror = s.client.DB(a.database), storage.NewMirror[cursor](s.courseID)
	return s, nil
}

// refuseRedirect keeps the credentials from going anywhere but where they were meant for.
func refuseRedirect(*http.Request, []*http.Request) error {
	return errors.New("the server redirects, and --couchdb must be the final address")
}

func (s *Store) String() string {
	return fmt.Sprintf("CouchDB database %s at %s", s.database, s.server)
}

// Close releases the connections.
func (s *Store) Close() error {
	s.transport.CloseIdleConnections()
	return nil
}

// Read implements [storage.Store].
func (s *Store) Read(ctx context.Context, fn func(*content.Course) error) error {
	err := s.mirror.Refresh(ctx, func(since cursor) (storage.News[cursor], error) { return s.fetch(ctx, since) })
	if err != nil {
		return s.explain(err, "read "+s.database)
	}
	return s.mirror.View(fn)
}

func (s *Store) fetch(ctx context.Context, since cursor) (storage.News[cursor], error) {
	news := storage.News[cursor]{Cursor: since, Reset: since.sequence == ""}
	if news.Reset {
		news.Cursor.listed = map[string]struct{}{}
	}
	for more := true; more; {
		var err error
		if more, err = s.fetchPage(ctx, &news); err != nil {
			return news, err
		}
	}
	if news.Cursor.sequence == since.sequence {
		return news, nil
	}
	// A database that was dropped and made again has a feed that knows nothing of what was in it.
	stats, err := s.db.Stats(ctx)
	if err != nil {
		return news, err
	}
	news.Cursor.created = gjson.GetBytes(stats.RawResponse, "instance_start_time").String()
	// Its time of making counts whole seconds. But a database's ids only grow, unless it is replaced or purged.
	shrunk := int64(len(news.Cursor.listed)) > stats.DocCount+stats.DeletedCount
	if !news.Reset && (shrunk || news.Cursor.created != since.created) {
		return s.fetch(ctx, cursor{})
	}
	return news, nil
}

func (s *Store) fetchPage(ctx context.Context, news *storage.News[cursor]) (more bool, err error) {
	// CouchDB works out a sequence for each row unless it is told that only the last matters.
	params := map[string]any{"include_docs": true, "limit": pageSize, "seq_interval": pageSize}
	if news.Cursor.sequence != "" {
		params["since"] = news.Cursor.sequence
	}
	feed := s.db.Changes(ctx, kivik.Params(params))
	defer feed.Close()
	rows := 0
	for feed.Next() {
		rows++
		news.Cursor.listed[feed.ID()] = struct{}{}
		var body json.RawMessage
		if err := feed.ScanDoc(&body); err != nil {
			return false, err
		}
		switch {
		case strings.HasPrefix(feed.ID(), "_design/"):
		case feed.Deleted():
			news.Changes = append(news.Changes, content.Change{ID: feed.ID(), Body: string(body), Delete: true})
		default:
			news.Changes = append(news.Changes, content.Whole(feed.ID(), string(body)))
		}
	}
	if err := feed.Err(); err != nil {
		return false, err
	}
	end, err := feed.Metadata()
	if err != nil {
		return false, err
	}
	if end.LastSeq == "" {
		return false, errors.New("the answer is not a CouchDB changes feed")
	}
	news.Cursor.sequence = end.LastSeq
	return rows >= pageSize, nil
}

// explain rewrites the failure of an action as its cause and its cure.
func (s *Store) explain(err error, action string) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	who := "an anonymous user"
	if s.user != "" {
		who = "this user"
	}
	const credentials = "put a user name and password in the --couchdb URL, or in COUCHDB_USERNAME and COUCHDB_PASSWORD"
	failure := func(problem, fix string) error {
		return &store.Error{Problem: fmt.Sprintf("CouchDB at %s %s (%v)", s.server, problem, err), Fix: fix}
	}
	switch status := kivik.HTTPStatus(err); {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return failure(fmt.Sprintf("took too long to %s: it has %v to connect, and %v a request", action, connectTimeout, requestTimeout),
			"check the address, and that the server is not overloaded")
	case status == http.StatusUnauthorized && s.user == "":
		return failure("answered 401: it needs credentials to "+action, credentials)
	case status == http.StatusUnauthorized:
		return failure("answered 401: it does not accept these credentials to "+action, "check the user name and password")
	case status == http.StatusForbidden && strings.HasPrefix(action, "write"):
		return failure(fmt.Sprintf("answered 403: %s may not %s", who, action),
			"a user may change only documents whose author they are, so use that author's account or an admin's")
	case status == http.StatusForbidden:
		return failure(fmt.Sprintf("answered 403: %s may not %s", who, action), "use the account of one of that database's members, or an admin's")
	case status == http.StatusNotFound:
		return failure("has no such database, so cannot "+action, "check --course and the URL: a course's database is named "+databasePrefix+"ID")
	case status < http.StatusInternalServerError:
		return failure("refused to "+action, "")
	}
	return failure("could not be reached, or failed, to "+action, "check that it is running at that address")
}
