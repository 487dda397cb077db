package store_test

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestALockIsAwaitedForAMinute(t *testing.T) {
	path := filepath.Join(t.TempDir(), "locked.db")
	lock := func() error {
		db, err := sql.Open("sqlite", path)
		must(t, err)
		t.Cleanup(func() { db.Close() })
		_, err = db.ExecContext(t.Context(), "BEGIN IMMEDIATE")
		return err
	}
	must(t, lock())
	busy := lock()
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		err := store.WhileBusy(t.Context(), func() error { time.Sleep(10 * time.Millisecond); return busy })
		wantError(t, store.ExplainSQLite(err), "locked by another program", "try again")
		if waited := time.Since(began).Round(time.Second); waited != time.Minute {
			t.Errorf("gave up after %v", waited)
		}
	})
}

func TestASilentDatabaseFailsTheCall(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	url := "postgres://tenon@" + silent.Addr().String() + "/tenon?sslmode=disable"
	if config, err := store.ParsePostgresURL(url); err != nil || config.ConnectTimeout != 5*time.Second {
		t.Errorf("by default it waits as %+v, %v", config, err)
	}
	s := storetest.Database{URL: url + "&connect_timeout=1"}.Open(t, notes)
	wantError(t, exec(t.Context(), s, "DELETE FROM notes"), "cannot be reached, so nothing was changed")
}

func TestCallsWaitForOneOfSixteenConnections(t *testing.T) {
	s := storetest.Postgres(t).Open(t, notes)
	var reading, done sync.WaitGroup
	release := make(chan struct{})
	for range 16 {
		reading.Add(1)
		done.Go(func() {
			arrive := sync.OnceFunc(reading.Done)
			defer arrive()
			if err := s.Read(t.Context(), func(*store.Tx) error { arrive(); <-release; return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	reading.Wait()
	impatient, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if err := exec(impatient, s, "DELETE FROM notes"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the seventeenth call got %v", err)
	}
	close(release)
	done.Wait()
	must(t, exec(t.Context(), s, "DELETE FROM notes"))
}

func TestAFrozenWriterIsGivenAMinute(t *testing.T) {
	must(t, storetest.Postgres(t).Open(t, notes).Write(t.Context(), "notes", func(tx *store.Tx) error {
		var limit string
		err := tx.QueryRow("SHOW idle_in_transaction_session_timeout").Scan(&limit)
		if limit != "1min" {
			t.Errorf("PostgreSQL waits for %q", limit)
		}
		return err
	}))
}
