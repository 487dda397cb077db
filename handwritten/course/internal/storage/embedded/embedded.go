// Package embedded keeps courses in Tenon's own database.
//
// Every row carries the serial number of the write that last changed it, and
// deletions leave a row, so a process catches up by reading only what changed.
// A tag's cards are rows of their own: tagging a card costs one row however large the tag.
package embedded

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"sync/atomic"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/store"
)

var schema = store.Schema{
	Name: "course",
	Migrations: []store.Migration{{SQL: []string{
		`CREATE TABLE course_writes (
			course TEXT NOT NULL,
			serial INTEGER NOT NULL,
			stamp  INTEGER NOT NULL,
			PRIMARY KEY (course, serial))`,
		`CREATE TABLE course_documents (
			course TEXT NOT NULL,
			id     TEXT NOT NULL,
			serial INTEGER NOT NULL,
			body   BLOB,
			PRIMARY KEY (course, id))`,
		`CREATE INDEX course_documents_by_serial ON course_documents (course, serial)`,
		`CREATE TABLE course_taggings (
			course TEXT NOT NULL,
			tag    TEXT NOT NULL,
			card   TEXT NOT NULL,
			serial INTEGER NOT NULL,
			place  INTEGER NOT NULL,
			listed INTEGER NOT NULL,
			PRIMARY KEY (course, tag, card))`,
		`CREATE INDEX course_taggings_by_serial ON course_taggings (course, serial, place)`,
	}}, {SQL: []string{
		`CREATE TABLE course_media (
			course TEXT NOT NULL,
			id     TEXT NOT NULL,
			name   TEXT NOT NULL,
			body   BLOB NOT NULL,
			PRIMARY KEY (course, id, name))`,
		`CREATE TABLE course_baselines (
			course   TEXT NOT NULL,
			id       TEXT NOT NULL,
			baseline TEXT NOT NULL,
			PRIMARY KEY (course, id))`,
	}}, {SQL: []string{
		`ALTER TABLE course_documents ADD COLUMN link TEXT`,
		`CREATE INDEX course_documents_by_link ON course_documents (course, link)`,
	}, Run: linkDocuments}},
}

// rememberedWrites is how far behind a process can be and still catch up without reading everything.
const rememberedWrites = 1000

// cursor is a write. Its random stamp tells it from one of the same number after a restore.
type cursor struct{ serial, stamp int64 }

// unwritten is the cursor of a course that has only what it starts with.
var unwritten = cursor{stamp: 1}

// Store is a [storage.Store].
type Store struct {
	db       *store.Store
	courseID string
	seed     func() []content.Change
	mirror   *storage.Mirror[cursor]
	// hasWritten is set by the first write.
	hasWritten atomic.Bool
}

// Declare tells the host's store of the tables, so that it can back them up and restore them while the course is elsewhere.
func Declare(host *runtime.Host) { store.For(host, schema) }

// New returns a course's store. The course holds what seed returns, which is stored with its first write.
func New(host *runtime.Host, courseID string, seed func() []content.Change) *Store {
	return &Store{db: store.For(host, schema), courseID: courseID, seed: seed, mirror: storage.NewMirror[cursor](courseID)}
}

func (s *Store) String() string { return "the embedded store" }

// Close does nothing: the database is the host's.
func (s *Store) Close() error { return nil }

// Learner fails, since only CouchDB has learners.
func (s *Store) Learner(context.Context, string) (pipeline.Learner, error) {
	return pipeline.Learner{}, errors.New("the embedded store has no real learners. " +
		"Describe one with learner.elo, reviews, seen or mastered, or start the server with --couchdb")
}

// Read implements [storage.Store].
func (s *Store) Read(ctx context.Context, fn func(*content.Course) error) error {
	err := s.mirror.Refresh(ctx, func(since cursor) (news storage.News[cursor], err error) {
		err = s.db.Read(ctx, func(tx *store.Tx) (err error) {
			news, err = s.fetch(tx, since)
			return err
		})
		return news, err
	})
	if err != nil {
		return err
	}
	return s.mirror.View(fn)
}

// Write implements [storage.Store], in one transaction.
func (s *Store) Write(ctx context.Context, request storage.Request, plan storage.Planner) (result json.RawMessage, err error) {
	// A command makes one write, and need not load the course for it. For a server that goes on writing, loading pays.
	inPart := !s.hasWritten.Swap(true) && request.FewCards && !s.mirror.Loaded()
	if !inPart {
		// Reading first keeps a large course's first load out of the lock.
		if err := s.Read(ctx, func(*content.Course) error { return nil }); err != nil {
			return nil, err
		}
	}
	err = s.db.Write(ctx, "course "+s.courseID, func(tx *store.Tx) (err error) {
		result, err = store.Once(tx, request.Tool+" "+s.courseID, request.ID, request.Arguments, func() (json.RawMessage, error) {
			return s.write(ctx, tx, plan, inPart)
		})
		return err
	})
	if errors.Is(err, storage.ErrReadWhole) {
		return s.Write(ctx, request, plan)
	}
	return result, err
}

func (s *Store) write(ctx context.Context, tx *store.Tx, plan storage.Planner, inPart bool) (_ json.RawMessage, err error) {
	var result any
	var changes []content.Change
	writer := storage.Writer{
		Author:    cmp.Or(runtime.PrincipalOf(ctx).Subject, storage.DefaultAuthor),
		Baselines: func() (map[string]string, error) { return s.baselines(tx) },
		Media:     func(id, name string) ([]byte, error) { return s.media(tx, id, name) },
	}
	var last cursor
	view := s.mirror.View
	if inPart {
		var part *content.Course
		// What a plan makes of a part that still lacks something is thrown away.
		part, last, err = s.readFor(tx, func(part *content.Course) { _, _, _ = plan(part, writer) })
		view = func(fn func(*content.Course) error) error { return fn(part) }
	} else {
		err = s.mirror.Refresh(ctx, func(since cursor) (storage.News[cursor], error) {
			news, err := s.fetch(tx, since)
			last = news.Cursor
			return news, err
		})
	}
	if err != nil {
		return nil, err
	}
	err = view(func(course *content.Course) (err error) {
		if result, changes, err = plan(course, writer); err != nil {
			return err
		}
		return s.saveParts(tx, course, changes)
	})
	if err == nil && len(changes) > 0 {
		if last == unwritten {
			changes = append(s.seed(), changes...)
		}
		err = s.save(tx, last.serial+1, changes)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

func (s *Store) save(tx *store.Tx, serial int64, changes []content.Change) error {
	documents := tx.Batch(`INSERT INTO course_documents (course, id, serial, body, link) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (course, id) DO UPDATE SET serial = excluded.serial, body = excluded.body, link = excluded.link`)
	taggings := tx.Batch(`INSERT INTO course_taggings (course, tag, card, serial, place, listed) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (course, tag, card) DO UPDATE SET serial = excluded.serial, place = excluded.place, listed = excluded.listed`)
	place := 0
	tag := func(id string, cards []string, listed bool) {
		for _, card := range cards {
			taggings.Add(s.courseID, id, card, serial, place, listed)
			place++
		}
	}
	for _, change := range changes {
		if change.Delete {
			documents.Add(s.courseID, change.ID, serial, nil, nil)
		} else if change.Body != "" {
			documents.Add(s.courseID, change.ID, serial, []byte(change.Body), content.Link(change.ID, change.Body))
		}
		tag(change.ID, change.Remove, false)
		tag(change.ID, change.Add, true)
	}
	if err := cmp.Or(documents.Flush(), taggings.Flush()); err != nil {
		return err
	}
	// A transaction keeps its first failure, so only the last statement's is checked.
	_, _ = tx.Exec("DELETE FROM course_writes WHERE course = ? AND serial <= ?", s.courseID, serial-rememberedWrites)
	_, err := tx.Exec("INSERT INTO course_writes (course, serial, stamp) VALUES (?, ?, ?)", s.courseID, serial, rand.Int64())
	return err
}
