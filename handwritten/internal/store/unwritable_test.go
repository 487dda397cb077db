//go:build unix

package store_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// forbid keeps SQLite from making a file, as a read-only folder would. Unlike a file mode, it binds root too.
func forbid(t *testing.T, path string) (allow func()) {
	t.Helper()
	must(t, os.Symlink("nowhere/at/all", path))
	return func() { must(t, os.Remove(path)) }
}

func wantOnlyReadable(t *testing.T, s *store.Store, want string) {
	t.Helper()
	wantFailure(t, s, "nothing was changed", "writable")
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			var name string
			err := s.Read(t.Context(), func(tx *store.Tx) error { return tx.QueryRow("SELECT name FROM seeded_names").Scan(&name) })
			if name != "luna" || err != nil {
				t.Errorf("read %q, %v", name, err)
			}
		})
	}
	readers.Wait()
	if contents(t, s) != want {
		t.Error("the backup is not of what was stored")
	}
}

func TestStoreInAnUnwritableFolderCanBeReadAndBackedUp(t *testing.T) {
	for _, forbidden := range []string{"-wal", "-shm"} {
		db, path, _ := closedFile(t)
		want := closedContents(t, db)
		allow := forbid(t, path+forbidden)
		s := db.Open(t, notes, seeded)
		wantOnlyReadable(t, s, want)

		allow()
		must(t, exec(t.Context(), s, "UPDATE seeded_names SET name = 'mine'"))
		wantColumn(t, s, "SELECT name FROM seeded_names", "mine")
	}
}

func TestUnwritableStoreIsReadWithItsLog(t *testing.T) {
	live, crashed, linked := storetest.SQLite(t), storetest.SQLite(t), storetest.SQLite(t)
	want := contents(t, filled(t, live, 0))
	for _, name := range []string{"tenon.db", "tenon.db-wal"} {
		file, err := os.ReadFile(filepath.Join(live.DataDir, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(crashed.DataDir, name), file, 0o600))
	}
	forbid(t, filepath.Join(crashed.DataDir, "tenon.db-shm"))
	// The log lies beside the file itself, not beside a link to it.
	must(t, os.Symlink(filepath.Join(crashed.DataDir, "tenon.db"), filepath.Join(linked.DataDir, "tenon.db")))
	wantOnlyReadable(t, linked.Open(t, notes, seeded), want)
}

func TestReadWithoutALockNoticesAWriter(t *testing.T) {
	db, path, _ := closedFile(t)
	allow := forbid(t, path+"-wal")
	s := db.Open(t, notes, seeded)
	wantError(t, s.Read(t.Context(), func(*store.Tx) error {
		allow()
		writer := db.Open(t, notes, seeded)
		must(t, exec(t.Context(), writer, "UPDATE seeded_names SET name = 'mine'"))
		return writer.Close()
	}), "changed it while it was being read", "try again")
	wantColumn(t, s, "SELECT name FROM seeded_names", "mine")
}

func TestNoWriteIsAcknowledgedOnceTheFileHasGone(t *testing.T) {
	db := storetest.SQLite(t)
	running := filled(t, db, 0)
	must(t, os.Rename(db.DataDir, filepath.Join(t.TempDir(), "aside")))
	wantFailure(t, running, "moved, deleted or replaced", "restart")

	restarted := db.Open(t, notes, seeded)
	must(t, exec(t.Context(), restarted, "INSERT INTO notes (id) VALUES ('kept')"))
	wantFailure(t, running, "moved, deleted or replaced", "restart")
	must(t, running.Close())
	wantColumn(t, db.Open(t, notes, seeded), "SELECT id FROM notes", "kept")
}
