package store_test

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestRequestsAreRememberedForAWeekOrAHundredThousand(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t)
		// Only a request whose digest starts with 0 clears the old ones out.
		sweeps := 0
		sweep := func() {
			for sweeps++; sha256.Sum256(fmt.Append(nil, "tool\x00", sweeps))[0] != 0; {
				sweeps++
			}
			must(t, s.Write(t.Context(), "", func(tx *store.Tx) error {
				_, err := store.Once(tx, "tool", fmt.Sprint(sweeps), nil, func() (int, error) { return 0, nil })
				return err
			}))
		}
		weekAgo := time.Now().Add(-7 * 24 * time.Hour)
		expired, recent := weekAgo.Add(-time.Hour).UnixMicro(), weekAgo.Add(time.Hour).UnixMicro()
		for i, madeAt := range []int64{expired, recent} {
			must(t, exec(t.Context(), s, "INSERT INTO store_requests VALUES (?1, ?1, ?1, ?2)", []byte{byte(i)}, madeAt))
		}
		sweep()
		wantColumn(t, s, "SELECT min(made_at) FROM store_requests", recent)

		id := "CAST(i AS TEXT)"
		if db.URL != "" {
			id = "int4send(i)"
		}
		must(t, exec(t.Context(), s, fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 99998)
			INSERT INTO store_requests SELECT %s, '', '', %d + i FROM n`, id, recent)))
		sweep()
		wantColumn(t, s, "SELECT min(made_at) FROM store_requests", recent+1)
		wantColumn(t, s, "SELECT count(*) FROM store_requests", 100_000)
	})
}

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

// After a failover, the connections to the old server are still open, and never answer.
func TestSilentConnectionsAreReplaced(t *testing.T) {
	t.Parallel()
	direct := storetest.Postgres(t)
	address, err := url.Parse(direct.URL)
	must(t, err)
	var silence func()
	address.Host, silence = relay(t, address.Host)
	query := address.Query()
	query.Set("connect_timeout", "1")
	address.RawQuery = query.Encode()
	s := storetest.Database{URL: address.String()}.Open(t, notes)
	ctx, cancel := context.WithTimeout(t.Context(), longWait)
	defer cancel()
	write := func(id string) {
		// On a busy machine, a new connection may miss so short a limit too.
		for exec(ctx, s, "INSERT INTO notes (id) VALUES (?)", id) != nil {
			must(t, ctx.Err())
		}
	}
	write("before")
	silence()
	write("after")
	wantColumn(t, direct.Open(t, notes), "SELECT id FROM notes ORDER BY id", "after", "before")
}

// relay passes connections on to a server. After silence, those made so far pass nothing more to it.
func relay(t *testing.T, server string) (address string, silence func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var era atomic.Int64
	var copying sync.WaitGroup
	t.Cleanup(func() { listener.Close(); copying.Wait() })
	pass := func(client net.Conn, born int64) {
		defer client.Close()
		context.AfterFunc(t.Context(), func() { client.Close() })
		upstream, err := net.Dial("tcp", server)
		if err != nil {
			return
		}
		defer upstream.Close()
		copying.Go(func() { _, _ = io.Copy(client, upstream); client.Close() })
		for buffer := make([]byte, 4096); err == nil; {
			var n int
			if n, err = client.Read(buffer); err == nil && born == era.Load() {
				_, err = upstream.Write(buffer[:n])
			}
		}
	}
	copying.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			born := era.Load()
			copying.Go(func() { pass(client, born) })
		}
	})
	return listener.Addr().String(), func() { era.Add(1) }
}
