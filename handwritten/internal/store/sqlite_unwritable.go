package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	codes "modernc.org/sqlite/lib"
)

// SQLite's readers share an index of the log, in a -shm file. In a read-only
// folder or on a full disk that cannot be made, just when a backup is wanted most.
// A read then gets a connection of its own that does without.

// unwritable reports whether a connection may have failed only because a file could not be made or grown.
func unwritable(err error) bool {
	switch sqliteCode(err) {
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_FULL:
		return true
	}
	return extendedCode(err) == codes.SQLITE_IOERR_SHMSIZE
}

// beginAlone starts a read that needs no new file.
func (e *sqlite) beginAlone(ctx context.Context) (*session, func(), error) {
	file, err := settled(ctx, e.path)
	if err != nil {
		return nil, nil, err
	}
	target, err := filepath.EvalSymlinks(e.path)
	if err != nil {
		return nil, nil, err
	}
	if log := target + "-wal"; size(log) > 0 {
		return e.beginExclusive(ctx, log)
	}
	// With no log, the file is the whole store. It is read without a lock, and another user may be able to write it.
	s, release, err := e.beginOnce(ctx, "immutable=1")
	if err != nil {
		return nil, nil, err
	}
	s.confirm = func() error {
		if now, err := os.Stat(e.path); err == nil && now.ModTime().Equal(file.ModTime()) && now.Size() == file.Size() {
			return nil
		}
		return &Error{Problem: e.describe() + " is not writable here, and another program changed it while it was being read", Fix: "try again"}
	}
	return s, release, nil
}

// beginExclusive shuts every other connection out, which lets SQLite index the log in memory.
func (e *sqlite) beginExclusive(ctx context.Context, log string) (*session, func(), error) {
	s, release, err := e.beginOnce(ctx, "_pragma=locking_mode(EXCLUSIVE)")
	if unwritable(err) || sqliteCode(err) == codes.SQLITE_IOERR {
		err = &Error{
			Problem: fmt.Sprintf("%s cannot be read without write access, as its latest writes are in %s (%v)", e.describe(), log, err),
			Fix:     "make its directory and files writable, or copy them all to a writable place and name that with --data",
		}
	}
	return s, release, err
}

// beginOnce starts a read on a connection that closes after it.
func (e *sqlite) beginOnce(ctx context.Context, options string) (*session, func(), error) {
	db, err := e.source(options)
	if err != nil {
		return nil, nil, err
	}
	conn, err := connectSQLite(ctx, db, "PRAGMA query_only = ON", "BEGIN", readAPage)
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return &session{connection: conn, inTransaction: true}, func() { conn.close(); _ = db.Close() }, nil
}

// settled describes a file once any further change is sure to alter its time, which moves in ticks.
func settled(ctx context.Context, path string) (fs.FileInfo, error) {
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	tick := 20 * time.Millisecond
	if file.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if age := time.Since(file.ModTime()).Abs(); age < tick {
		err = sleep(ctx, tick)
	}
	return file, err
}

// size is 0 for a file that does not exist.
func size(path string) int64 {
	file, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return file.Size()
}
