//go:build unix

package store_test

import (
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestPostgresTrouble(t *testing.T) {
	server := storetest.StartServer(t)
	at := func(old, replacement string) *store.Store {
		return storetest.Database{URL: strings.Replace(server.URL, old, replacement, 1)}.Open(t, notes)
	}
	s, other := server.Open(t, notes), server.Open(t, notes)
	must(t, exec(t.Context(), s, "INSERT INTO notes (id) VALUES ('before')"))

	wantFailure(t, at("hunter2", "hunter3"), "refused the login", "user and password")
	wantFailure(t, at("/postgres?", "/missing?"), `"missing"`, "createdb")
	wantFailure(t, at("?", "?search_path=missing&"), "no schema", "create the schema")
	wantFailure(t, at("?", "?default_transaction_read_only=on&"), "read-only", "primary")

	woken := watch(t.Context(), t, other, "notes")
	wantColumn(t, other, "SELECT id FROM notes", "before")
	wantError(t, s.Write(t.Context(), "notes", func(tx *store.Tx) error {
		_, err := increment(tx)
		server.Crash()
		return err
	}), "may or may not have been applied")
	late := server.Open(t, notes)
	wantFailure(t, s, "cannot be reached", "running")
	wantFailure(t, late, "cannot be reached", "running")

	server.Start()
	await(t, woken) // It may have missed a write.
	for _, s := range []*store.Store{s, other, late} {
		wantColumn(t, s, "SELECT id FROM notes", "before")
	}
	must(t, notify(t.Context(), s, "notes", nil))
	await(t, woken)
}

func TestAWriteLeavesAConnectionThatWasMadeToAStandby(t *testing.T) {
	db := storetest.StartServer(t).Database
	must(t, exec(t.Context(), db.Open(t, notes), "DELETE FROM notes"))
	administer(t, db, "ALTER DATABASE postgres SET default_transaction_read_only = on")
	s := db.Open(t, notes)
	wantColumn[string](t, s, "SELECT id FROM notes")
	administer(t, db, "BEGIN READ WRITE; ALTER DATABASE postgres RESET default_transaction_read_only; COMMIT")
	must(t, exec(t.Context(), s, "INSERT INTO notes (id) VALUES ('after')"))
}

// A pooler may ignore start-up parameters, and hand over a connection that another client has used.
func TestEachTransactionSetsTheSearchPath(t *testing.T) {
	s := storetest.Postgres(t).Open(t, notes)
	must(t, exec(t.Context(), s, "INSERT INTO notes (id) VALUES ('mine')"))
	must(t, exec(t.Context(), s, "SET search_path = public"))
	wantColumn(t, s, "SELECT id FROM notes", "mine")
}
