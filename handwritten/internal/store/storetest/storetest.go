// Package storetest runs a toolset's tests on each database that the store supports.
package storetest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// connectSeconds is longer than the store's own limit, which a busy machine can miss.
const connectSeconds = "60"

// Database is a new, empty store that lasts until its test ends.
type Database struct {
	DataDir string
	// URL is empty for SQLite.
	URL string
}

// Run runs test on SQLite, and then on the PostgreSQL server that TENON_TEST_POSTGRES names.
func Run(t *testing.T, test func(t *testing.T, db Database)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// SQLite returns a database in a temporary directory.
func SQLite(tb testing.TB) Database {
	tb.Helper()
	return Database{DataDir: tb.TempDir()}
}

// Postgres returns a schema of its own on the server that TENON_TEST_POSTGRES names.
func Postgres(tb testing.TB) Database {
	tb.Helper()
	server := Setting(tb, "TENON_TEST_POSTGRES")
	address, err := url.Parse(server)
	if err != nil {
		tb.Fatal("TENON_TEST_POSTGRES is not a URL")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	administer(tb, server, "CREATE SCHEMA "+schema)
	tb.Cleanup(func() { administer(tb, server, "DROP SCHEMA "+schema+" CASCADE") })

	query := address.Query()
	query.Set("search_path", schema)
	query.Set("connect_timeout", connectSeconds)
	address.RawQuery = query.Encode()
	return Database{DataDir: tb.TempDir(), URL: address.String()}
}

// Setting returns an environment variable that a test cannot do without. If it
// is not set the test is skipped, or fails where TENON_TEST_REQUIRE is 1.
func Setting(tb testing.TB, name string) string {
	tb.Helper()
	value := os.Getenv(name)
	if value == "" && os.Getenv("TENON_TEST_REQUIRE") == "1" {
		tb.Fatalf("%s is not set", name)
	} else if value == "" {
		tb.Skipf("%s is not set", name)
	}
	return value
}

func administer(tb testing.TB, server, statement string) {
	tb.Helper()
	ctx := context.WithoutCancel(tb.Context())
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		tb.Fatal(err)
	}
	if _, err := conn.Exec(ctx, statement); err != nil {
		tb.Errorf("%s: %v", statement, err)
	}
	if err := conn.Close(ctx); err != nil {
		tb.Error(err)
	}
}

// Host returns a new host on the database, whose store closes when the test
// ends. Two hosts share nothing but the database, like two processes.
func (d Database) Host(tb testing.TB) *runtime.Host {
	tb.Helper()
	host := &runtime.Host{DataDir: d.DataDir, Logger: slog.New(slog.DiscardHandler), Flags: map[string]string{"db": d.URL}}
	s := store.For(host)
	tb.Cleanup(func() {
		if err := s.Close(); err != nil {
			tb.Errorf("closing the store: %v", err)
		}
	})
	return host
}

// Open returns the store of a new [Database.Host].
func (d Database) Open(tb testing.TB, schemas ...store.Schema) *store.Store {
	tb.Helper()
	return store.For(d.Host(tb), schemas...)
}

// Args returns the command-line flags that select the database.
func (d Database) Args() []string {
	if d.URL == "" {
		return []string{"--data", d.DataDir}
	}
	return []string{"--data", d.DataDir, "--db", d.URL}
}
