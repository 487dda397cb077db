// Package store is the one database that the toolsets share: SQLite in the
// user's data directory, or PostgreSQL. A toolset gets it from [For], declares
// its tables in a [Schema], and works in [Store.Read] and [Store.Write].
//
// One SQL text runs on both databases if it keeps to these rules:
//
//   - Placeholders are ? or ?1, ?2. Give one a column to be compared with or
//     stored in: PostgreSQL cannot tell the type of a bare "SELECT ?".
//   - Columns are TEXT (a string of any bytes, compared bytewise), BLOB ([]byte),
//     INTEGER (int64 or bool) or REAL (finite), in capitals. A nil []byte is NULL.
//   - No foreign keys, triggers or generated ids: number rows under the write lock.
//   - An indexed value stays under 2,000 bytes; [Key] shortens one that may not.
//   - Match text in Go: LIKE, lower and length differ between the databases.
//   - A statement that fails ends the transaction, so use ON CONFLICT.
package store

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/tenon/tenon/gen/runtime"
)

var errClosed = errors.New("the store is closed")

// Store is a database that opens at first use. It is safe for concurrent use.
type Store struct {
	dataDir string
	url     string
	logger  *slog.Logger

	watchers watchers

	// ready is set while the engine is open and every schema is up to date.
	ready atomic.Pointer[opened]

	// opening guards the fields below. It is a gate so that callers can give up on a slow database.
	opening gate
	engine  engine
	schemas []Schema
	closed  bool
}

type opened struct{ engine engine }

// engine is what differs between the databases.
type engine interface {
	// describe names the database, without any password.
	describe() string
	// begin starts a transaction. Its session goes back through the returned function.
	begin(ctx context.Context, mode mode, lock string) (*session, func(), error)
	// lock takes a further lock until the transaction ends.
	lock(tx *Tx, name string) error
	// commit also tells other processes of the transaction's topics.
	commit(tx *Tx) error
	// listen passes other processes' notices to w until ctx ends. It returns once it cannot miss one.
	listen(ctx context.Context, w *watchers) error
	// definition translates a migration's statement.
	definition(statement string) string
	tables(tx *Tx) ([]string, error)
	// verify looks for damage.
	verify(tx *Tx) error
	// explain rewrites a driver's error as its cause and its cure.
	explain(err error) error
	close() error
}

type mode int

const (
	reading mode = iota
	writing
	// exclusive shuts out every other writer, to change the tables themselves.
	exclusive
)

// For returns the host's store and adds the caller's schemas to it. It does no
// I/O. Adding a schema of the same name again has no effect.
func For(host *runtime.Host, schemas ...Schema) *Store {
	s := runtime.Service(host, "store", func() (*Store, runtime.Module) {
		s := newStore(host.DataDir, host.Flags["db"], host.Logger)
		return s, runtime.Module{Close: s.Close}
	})
	s.add(schemas...)
	return s
}

func newStore(dataDir, url string, logger *slog.Logger) *Store {
	if logger == nil {
		logger = slog.New(slog.DiscardHandler)
	}
	return &Store{dataDir: dataDir, url: url, logger: logger, opening: newGate(1), schemas: []Schema{ownSchema}}
}

func (s *Store) add(schemas ...Schema) {
	s.opening.wait()
	defer s.opening.leave()
	for _, schema := range schemas {
		if !slices.ContainsFunc(s.schemas, func(known Schema) bool { return known.Name == schema.Name }) {
			s.schemas = append(s.schemas, schema)
			s.ready.Store(nil)
		}
	}
}

// Read runs fn on one snapshot of the store. fn must not start another transaction.
func (s *Store) Read(ctx context.Context, fn func(tx *Tx) error) error {
	e, err := s.open(ctx)
	if err != nil {
		return err
	}
	return s.transact(ctx, e, reading, "", fn)
}

// Write runs fn once, in a transaction that is durable when Write returns nil
// and leaves no trace if fn fails or panics. Writers that name the same lock,
// in any process, run one after another, and each sees what the last one wrote.
// Rows that the lock does not cover may change while fn runs.
// fn must not start another transaction.
func (s *Store) Write(ctx context.Context, lock string, fn func(tx *Tx) error) error {
	e, err := s.open(ctx)
	if err != nil {
		return err
	}
	return s.transact(ctx, e, writing, lock, fn)
}

func (s *Store) transact(ctx context.Context, e engine, mode mode, lock string, fn func(tx *Tx) error) error {
	session, release, err := e.begin(ctx, mode, lock)
	if err != nil {
		return e.explain(err)
	}
	defer release()
	defer session.rollback()

	tx := &Tx{ctx: ctx, engine: e, session: session, mode: mode}
	if err := fn(tx); err != nil {
		return err
	}
	if tx.failed != nil || mode == reading {
		return tx.failed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := e.commit(tx); err != nil {
		return e.explain(err)
	}
	for _, topic := range tx.topics {
		s.watchers.wake(topic)
	}
	return nil
}

// open returns the engine with every schema up to date. A failure is not remembered.
func (s *Store) open(ctx context.Context) (engine, error) {
	if ready := s.ready.Load(); ready != nil {
		return ready.engine, nil
	}
	var e engine
	err := s.connected(ctx, func(connected engine) error {
		e = connected
		if s.ready.Load() != nil {
			return nil
		}
		if err := s.migrate(ctx, e); err != nil {
			return err
		}
		s.ready.Store(&opened{e})
		return nil
	})
	return e, err
}

// connected runs fn alone, with the database open but perhaps not migrated.
func (s *Store) connected(ctx context.Context, fn func(e engine) error) error {
	if err := s.opening.enter(ctx); err != nil {
		return err
	}
	defer s.opening.leave()
	if s.closed {
		return errClosed
	}
	if s.engine == nil {
		e, err := s.connect(ctx)
		if err != nil {
			return err
		}
		s.engine = e
	}
	return fn(s.engine)
}

func (s *Store) connect(ctx context.Context) (engine, error) {
	if s.url == "" {
		return openSQLite(ctx, s.dataDir)
	}
	return openPostgres(ctx, s.url, s.logger)
}

// Close ends every watch and releases the database. The runtime calls it.
func (s *Store) Close() error {
	s.watchers.close()
	s.opening.wait()
	defer s.opening.leave()
	s.ready.Store(nil)
	s.closed = true
	e := s.engine
	if e == nil {
		return nil
	}
	s.engine = nil
	return e.close()
}
