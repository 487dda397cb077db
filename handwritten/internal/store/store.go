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
//   - Match and cut text in Go, and pass it as an argument: LIKE, length, substr, || and
//     long literals do not see the checksum that PostgreSQL stores with a value.
//   - A statement that fails ends the transaction, so use ON CONFLICT.
package store

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/shared"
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
	schemas schemas
	closed  bool
	// unreachable is why the last attempt to connect failed, at unreachableAt.
	unreachable   error
	unreachableAt time.Time
}

// opened is an engine and the schemas that it has been migrated to.
type opened struct {
	engine  engine
	schemas schemas
}

// engine is what differs between the databases.
type engine interface {
	// describe names the database, without any password.
	describe() string
	// place tells the store from those elsewhere.
	place() string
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
		s := newStore(host.DataDir, shared.ReadFlags(host).Db, host.Logger)
		if s.url != "" && !isPostgresURL(s.url) {
			// The store opens lazily, so a server or an installer would say nothing until the first call.
			s.logger.Warn("--db is not a postgres:// URL, so every call that needs the store will fail; for SQLite, use --data")
		}
		return s, runtime.Module{
			Ready: s.ping, Check: s.check, Environment: s.environment(), Close: s.Close,
			Backup: s.backup, Restore: s.restore, IsEmpty: s.isEmpty, Identity: s.identity,
		}
	})
	s.add(schemas...)
	return s
}

// environment names the variables that complete a PostgreSQL URL.
func (s *Store) environment() []string {
	if s.url == "" {
		return nil
	}
	return []string{"PGUSER", "PGPASSWORD", "PGPASSFILE", "PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY", "PGSSLPASSWORD"}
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
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	return s.transact(ctx, db.engine, reading, "", fn)
}

// Write runs fn once, in a transaction that is durable when Write returns nil
// and leaves no trace if fn fails or panics. Writers that name the same lock,
// in any process, run one after another, and each sees what the last one wrote.
// Rows that the lock does not cover may change while fn runs.
// fn must not start another transaction.
func (s *Store) Write(ctx context.Context, lock string, fn func(tx *Tx) error) error {
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	return s.transact(ctx, db.engine, writing, lock, func(tx *Tx) error {
		// A newer program may have migrated the store since this one opened it.
		if _, err := db.schemas.readVersions(tx); err != nil {
			return err
		}
		return fn(tx)
	})
}

func (s *Store) transact(ctx context.Context, e engine, mode mode, lock string, fn func(tx *Tx) error) error {
	session, release, err := e.begin(ctx, mode, lock)
	if err != nil {
		return e.explain(err)
	}
	defer release()
	defer session.rollback()

	tx := &Tx{ctx: ctx, engine: e, session: session, mode: mode}
	err = fn(tx)
	if session.confirm != nil {
		err = cmp.Or(session.confirm(), err)
	}
	if err != nil {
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

// open returns the engine with every schema up to date. After a failure, the next call tries again.
func (s *Store) open(ctx context.Context) (ready *opened, err error) {
	if ready = s.ready.Load(); ready != nil {
		return ready, nil
	}
	err = s.connected(ctx, func(e engine) error {
		if ready = s.ready.Load(); ready != nil {
			return nil
		}
		if err := s.migrate(ctx, e); err != nil {
			return err
		}
		ready = &opened{e, s.schemas}
		s.ready.Store(ready)
		return nil
	})
	return ready, err
}

// connected runs fn alone, with the database open but perhaps not migrated.
func (s *Store) connected(ctx context.Context, fn func(e engine) error) error {
	arrived := time.Now()
	if err := s.opening.enter(ctx); err != nil {
		return err
	}
	defer s.opening.leave()
	switch {
	case s.closed:
		return errClosed
	case s.engine != nil:
		return fn(s.engine)
	case s.unreachableAt.After(arrived):
		// Calls that queued behind a failed attempt share it, rather than time out in turn.
		return s.unreachable
	}
	e, err := s.connect(ctx)
	if err != nil {
		if ctx.Err() == nil {
			s.unreachable, s.unreachableAt = err, time.Now()
		}
		return err
	}
	s.engine = e
	return fn(e)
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
