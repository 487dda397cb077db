package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	sqliteFile    = "tenon.db"
	sqliteReaders = 8
	// pollInterval bounds how late another process's write is noticed.
	pollInterval = 20 * time.Millisecond
	// keptNotices is how far a listener may fall behind before it has to wake every watcher.
	keptNotices = 1024
	// readAPage makes a connection fail at once if the file cannot be read.
	readAPage = "PRAGMA schema_version"
)

// sqlite is one file in WAL mode. Its one write lock stands for every named lock.
// Other processes learn of a commit by polling the notices table.
type sqlite struct {
	path string
	// file is what path named when it was opened.
	file    fs.FileInfo
	db      *sql.DB
	writer  *pool
	readers *pool
	// origin marks this process's notices, which it has already delivered.
	origin int64
}

func openSQLite(ctx context.Context, dataDir string) (engine, error) {
	if dataDir == "" {
		return nil, &Error{Problem: "there is no data directory for the store", Fix: "name one with --data"}
	}
	path, err := filepath.Abs(filepath.Join(dataDir, sqliteFile))
	if err != nil {
		return nil, fmt.Errorf("finding the data directory: %w", err)
	}
	e := &sqlite{path: path, origin: rand.Int64()}
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, e.explain(err)
	}
	if err := makePrivate(path); err != nil && size(path) == 0 {
		return nil, e.explain(err)
	}
	if e.db, err = e.source(""); err != nil {
		return nil, e.explain(err)
	}
	e.writer = newPool(1, e.connectWriter)
	e.readers = newPool(sqliteReaders, e.connectReader)
	if err := e.setUp(ctx); err != nil {
		return nil, errors.Join(e.explain(err), e.close())
	}
	return e, nil
}

// makePrivate makes the file, or an older release's files, readable by the owner alone.
// SQLite gives its log and index the file's permissions.
func makePrivate(path string) error {
	// Closing a file that exists would drop this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		return file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	path, _ = filepath.EvalSymlinks(path) // SQLite reports a broken link
	for _, name := range []string{path, path + "-wal", path + "-shm"} {
		if file, err := os.Stat(name); err == nil && file.Mode().Perm()&0o077 != 0 {
			_ = os.Chmod(name, file.Mode().Perm()&0o700) // another user's file, or a read-only disk, stays as it is
		}
	}
	return nil
}

// source returns a source of connections to the file. Options are those of SQLite's URIs.
func (e *sqlite) source(options string) (*sql.DB, error) {
	registerSealingVFS()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(e.path), "/"), RawQuery: "vfs=" + sealingVFS + "&" + options}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxIdleConns(0)
	}
	return db, err
}

// setUp has the writer's connection make the file, which readers rely on. One that was made before may be only readable.
func (e *sqlite) setUp(ctx context.Context) error {
	s, _, err := e.writer.get(ctx)
	if err == nil {
		e.writer.put(s)
	} else if !unwritable(err) || size(e.path) == 0 {
		return err
	}
	e.file, err = os.Stat(e.path)
	return err
}

func (e *sqlite) connectWriter(ctx context.Context) (connection, error) {
	return connectSQLite(ctx, e.db, append(writerSetup(),
		"CREATE TABLE IF NOT EXISTS notices (seq INTEGER PRIMARY KEY, topic INTEGER NOT NULL, origin INTEGER NOT NULL)")...)
}

func writerSetup() []string {
	return []string{
		// SQLite's own waits grow ever longer, so that a busy process starves the rest; whileBusy starts them afresh.
		"PRAGMA busy_timeout = 10",
		"PRAGMA journal_mode = WAL",
		"PRAGMA synchronous = FULL",
		"PRAGMA fullfsync = ON",
		"PRAGMA journal_size_limit = 16777216",
	}
}

func (e *sqlite) connectReader(ctx context.Context) (connection, error) {
	return connectSQLite(ctx, e.db, "PRAGMA busy_timeout = 10000", "PRAGMA query_only = ON", readAPage)
}

// connectSQLite starts afresh while the file is busy, as two connections that waited holding a lock could deadlock.
func connectSQLite(ctx context.Context, db *sql.DB, setup ...string) (ready connection, err error) {
	err = whileBusy(ctx, func() error {
		conn, err := db.Conn(ctx)
		if err != nil {
			return err
		}
		for _, statement := range setup {
			if _, err := conn.ExecContext(context.WithoutCancel(ctx), statement); err != nil {
				_ = conn.Close() // The first failure is the one to report.
				return err
			}
		}
		ready = &sqliteConnection{conn: conn, statements: map[string]*sql.Stmt{}}
		return nil
	})
	return ready, err
}

// whileBusy repeats try for as long as another process holds the lock that it needs.
func whileBusy(ctx context.Context, try func() error) error {
	for start := time.Now(); ; {
		err := try()
		if sqliteCode(err) != codes.SQLITE_BUSY || time.Since(start) > patience {
			return err
		}
		if err := sleep(ctx, rand.N(time.Millisecond)); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *sqlite) describe() string { return "the store " + e.path }

func (e *sqlite) place() string { return e.path }

func (e *sqlite) begin(ctx context.Context, mode mode, _ string) (*session, func(), error) {
	if e.moved() {
		return nil, nil, &Error{
			Problem: e.describe() + " was moved, deleted or replaced while this program had it open, so nothing was changed",
			Fix:     "restart this program, or the MCP client that runs it",
		}
	}
	from, statement := e.writer, "BEGIN IMMEDIATE"
	if mode == reading {
		from, statement = e.readers, "BEGIN"
	}
	s, _, err := from.get(ctx)
	if mode == reading && unwritable(err) {
		return e.beginAlone(ctx)
	} else if err != nil {
		return nil, nil, err
	}
	if err := whileBusy(ctx, func() error { return s.start(ctx, statement) }); err != nil {
		from.put(s)
		return nil, nil, err
	}
	return s, func() { from.put(s) }, nil
}

// moved reports whether the path has stopped naming the open file. SQLite would go on
// acknowledging writes to that, which no other process and no later start would see.
func (e *sqlite) moved() bool {
	file, err := os.Stat(e.path)
	return errors.Is(err, fs.ErrNotExist) || (err == nil && !os.SameFile(file, e.file))
}

func (e *sqlite) lock(*Tx, string) error { return nil }

func (e *sqlite) commit(tx *Tx) error {
	for _, t := range tx.topics {
		var seq int64
		if err := tx.QueryRow("INSERT INTO notices (topic, origin) VALUES (?, ?) RETURNING seq", t, e.origin).Scan(&seq); err != nil {
			return err
		}
		if seq%keptNotices == 0 {
			if _, err := tx.Exec("DELETE FROM notices WHERE seq <= ?", seq-keptNotices); err != nil {
				return err
			}
		}
	}
	return tx.session.finish("COMMIT")
}

func (e *sqlite) listen(ctx context.Context, w *watchers) error {
	// A connection of its own, so that long reads cannot delay a notice.
	conn, err := e.readers.connect(ctx)
	if err != nil {
		return err
	}
	tx := func() *Tx { return &Tx{ctx: ctx, engine: e, session: &session{connection: conn}} }
	var seen int64
	if err := tx().QueryRow("SELECT coalesce(max(seq), 0) FROM notices").Scan(&seen); err != nil {
		conn.close()
		return err
	}
	w.running.Go(func() {
		defer conn.close()
		for sleep(ctx, pollInterval) == nil {
			// What a failed poll misses, the next one finds.
			_ = tx().Each("SELECT seq, topic, origin FROM notices WHERE seq > ? ORDER BY seq", []any{seen}, func(row Row) error {
				var seq, origin int64
				var t topic
				if err := row.Scan(&seq, &t, &origin); err != nil {
					return err
				}
				if seq != seen+1 {
					w.wake(everyTopic)
				} else if origin != e.origin {
					w.wake(t)
				}
				seen = seq
				return nil
			})
		}
	})
	return nil
}

func (e *sqlite) definition(statement string) string { return statement }

func (e *sqlite) tables(tx *Tx) ([]string, error) {
	return Column[string](tx, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
}

// verify reads every page in use: table by table, to name the damaged one, and then the list of free pages.
func (e *sqlite) verify(tx *Tx) error {
	tables, err := e.tables(tx)
	if err != nil {
		return err
	}
	for _, name := range append(tables, "") {
		check, where := "PRAGMA quick_check(1)", ""
		if name != "" {
			check, where = "PRAGMA quick_check("+quote(name)+")", ", in the table "+name
		}
		var verdict string
		if err = tx.QueryRow(check).Scan(&verdict); err == nil && verdict != "ok" {
			err = e.damaged(strings.Join(strings.Fields(verdict), " "))
		}
		if failure, ok := errors.AsType[*Error](err); ok {
			failure.Problem += where
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *sqlite) damaged(detail string) error {
	return &Error{
		Problem: fmt.Sprintf("%s is damaged, or is not a database that Tenon alone wrote (%s)", e.describe(), detail),
		Fix:     "stop every program that uses it, move it aside with its -wal and -shm files, then run `tenon restore` on a backup or start afresh",
	}
}

func (e *sqlite) explain(err error) error {
	if plain := plain(err); plain != nil {
		return plain
	}
	problem := func(what, fix string) error {
		return &Error{Problem: fmt.Sprintf("%s %s (%v)", e.describe(), what, err), Fix: fix}
	}
	var pathErr *fs.PathError
	switch code := sqliteCode(err); {
	case code == codes.SQLITE_FULL, extendedCode(err) == codes.SQLITE_IOERR_SHMSIZE, errors.Is(err, syscall.ENOSPC):
		return problem("is on a full disk, so nothing was changed", "free some space and try again")
	case extendedCode(err) == codes.SQLITE_IOERR_DATA:
		return e.damaged("a page does not match its checksum")
	case code == codes.SQLITE_IOERR:
		return problem("could not be read or written", "see whether its disk is full or failing, and try again")
	case code == codes.SQLITE_READONLY:
		return problem("is read-only, so nothing was changed",
			"make it, any -wal and -shm files beside it and its directory writable, then restart this program; or name another with --data")
	case code == codes.SQLITE_CANTOPEN, code == codes.SQLITE_PERM, errors.As(err, &pathErr):
		return problem("cannot be opened for writing, so nothing was changed", "make sure that it and its directory are writable, on a disk that is not read-only or full, or name another with --data")
	case code == codes.SQLITE_CORRUPT, code == codes.SQLITE_NOTADB:
		return e.damaged(err.Error())
	case code == codes.SQLITE_CONSTRAINT:
		return refusedRow(e, err)
	case code == codes.SQLITE_BUSY:
		return problem("has been locked by another program for too long", "close that program and try again")
	}
	return problem("failed", "")
}

// sqliteCode returns an error's primary result code, or 0.
func sqliteCode(err error) int { return extendedCode(err) & 0xff }

func extendedCode(err error) int {
	var failure *driver.Error
	if errors.As(err, &failure) {
		return failure.Code()
	}
	return 0
}

func (e *sqlite) close() error {
	e.readers.close()
	e.writer.close()
	return e.db.Close()
}
