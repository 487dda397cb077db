package store_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// answers reads every row twice: in a scan, and by its key.
func answers(t *testing.T, s *store.Store) (all string, err error) {
	err = s.Read(t.Context(), func(tx *store.Tx) error {
		ids, err := store.Column[string](tx, "SELECT id FROM notes ORDER BY id")
		for _, id := range ids {
			var count, weight, body any
			if err := tx.QueryRow("SELECT count, weight, body FROM notes WHERE id = ?", id).Scan(&count, &weight, &body); err != nil {
				return err
			}
			all += fmt.Sprintf("%q %v %v %q\n", id, count, weight, body)
		}
		return err
	})
	return all, err
}

func wantDamageFound(t *testing.T, s *store.Store, place string) {
	t.Helper()
	_, err := answers(t, s)
	wantError(t, err, "damaged")
	wantError(t, store.Backup(s, t.Context(), io.Discard), "damaged", place)
	if finding := store.Check(s, t.Context())[0]; finding.OK || !strings.Contains(finding.Detail, place) {
		t.Errorf("the doctor found %+v", finding)
	}
}

func TestNoFlippedBitChangesAnAnswer(t *testing.T) {
	db, path, sound := closedFile(t)
	read := func() (string, error) {
		s := db.Open(t, notes, seeded)
		defer func() { must(t, s.Close()) }()
		return answers(t, s)
	}
	want, err := read()
	must(t, err)
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 400 {
		file, place := bytes.Clone(sound), random.IntN(len(sound))
		if i < 100 { // the header
			place = i
		}
		file[place] ^= 1 << random.IntN(8)
		must(t, os.WriteFile(path, file, 0o600))
		if got, err := read(); err != nil {
			refused++
		} else if got != want {
			t.Errorf("a flip in byte %d changed the answer", place)
		}
	}
	if refused < 100 {
		t.Errorf("only %d flips were noticed", refused)
	}
}

func TestAChangedValueIsNeverServedOrBackedUp(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) {
		db, path, file := closedFile(t)
		must(t, os.WriteFile(path, bytes.Replace(file, []byte("xxxx"), []byte("xxyx"), 1), 0o600))
		wantDamageFound(t, db.Open(t, notes, seeded), "in the table notes")
	})
	t.Run("postgres", func(t *testing.T) {
		for _, place := range []string{"500", "length(body) - 6", "length(body) - 1"} {
			db := storetest.Postgres(t)
			s := filled(t, db, 2)
			administer(t, db, fmt.Sprintf("UPDATE notes SET body = set_byte(body, %s, get_byte(body, %[1]s) # 1) WHERE id = 'row 1'", place))
			wantDamageFound(t, s, "in the table notes")
		}
	})
}

func administer(t *testing.T, db storetest.Database, statements string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), db.URL)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), statements)
	must(t, err)
}

func TestPostgresValuesAreSealedByTheMigration(t *testing.T) {
	db, long := storetest.Postgres(t), strings.Repeat("a long key ", 5)
	must(t, exec(t.Context(), db.Open(t, notes), "DELETE FROM notes"))
	administer(t, db, "DROP TABLE store_identity; UPDATE schema_versions SET version = 1 WHERE name = 'store';"+
		fmt.Sprintf("INSERT INTO notes (id, body) VALUES ('%s', '%[1]s')", long))
	must(t, db.Open(t).Read(t.Context(), func(*store.Tx) error { return nil })) // by a program without that toolset
	s := db.Open(t, notes)
	if got := column[string](t, s, "SELECT body FROM notes WHERE id = ?", long); len(got) != 1 || got[0] != long {
		t.Errorf("got %q", got)
	}
	administer(t, db, "UPDATE notes SET body = set_byte(body, 3, 0)")
	wantDamageFound(t, s, "in the table notes")
}

// A person may look at the file with SQLite's own tools, which know nothing of seals.
func TestOtherProgramsMayRecoverAndCopyTheFile(t *testing.T) {
	db := storetest.SQLite(t)
	running := filled(t, db, 12)
	must(t, exec(t.Context(), running, "UPDATE notes SET count = 7"))
	want, err := answers(t, running)
	must(t, err)
	crashed, copied := storetest.SQLite(t), storetest.SQLite(t)
	for _, name := range []string{"tenon.db", "tenon.db-wal"} {
		file, err := os.ReadFile(filepath.Join(db.DataDir, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(crashed.DataDir, name), file, 0o644))
	}
	other, err := sql.Open("sqlite", filepath.Join(crashed.DataDir, "tenon.db"))
	must(t, err)
	_, err = other.Exec("VACUUM INTO ?", filepath.Join(copied.DataDir, "tenon.db"))
	must(t, err)
	must(t, other.Close())
	for _, db := range []storetest.Database{crashed, copied} {
		s, path := db.Open(t, notes, seeded), filepath.Join(db.DataDir, "tenon.db")
		if got, err := answers(t, s); got != want || err != nil {
			t.Fatalf("got %.100q, %v", got, err)
		}
		for _, name := range []string{path, path + "-wal", path + "-shm"} {
			if file, err := os.Stat(name); err != nil || file.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
				t.Errorf("%s: %v, %v", name, file, err)
			}
		}
		must(t, s.Close())
		file, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, bytes.ReplaceAll(file, []byte("xxxx"), []byte("xxyx")), 0o600))
		wantDamageFound(t, db.Open(t, notes, seeded), "notes")
	}
}

func TestIdentityFollowsARestoreAndNotAPlace(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		name := func(s *store.Store) string {
			names, err := store.Identity(s, t.Context())
			must(t, err)
			return names[0]
		}
		original, other := filled(t, storetest.SQLite(t), 0), filled(t, db, 0)
		if name(original) == name(other) {
			t.Error("two stores share a name")
		}
		must(t, restore(t, other, backup(t, original), true))
		if name(original) != name(other) {
			t.Error("a restored store has a name of its own")
		}
	})
}
