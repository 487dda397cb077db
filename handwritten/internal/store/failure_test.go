package store_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// wantFailure holds a write and the doctor to the same diagnosis.
func wantFailure(t *testing.T, s *store.Store, problem, fix string) {
	t.Helper()
	err := exec(t.Context(), s, "INSERT INTO notes (id) VALUES ('new')")
	wantError(t, err, problem, fix)
	finding := store.Check(s, t.Context())[0]
	if finding.OK || !strings.Contains(finding.Detail, problem) || !strings.Contains(finding.Fix, fix) {
		t.Errorf("the doctor found %+v, want %q and %q", finding, problem, fix)
	}
	if said := fmt.Sprint(err, finding); strings.Contains(said, "hunter") {
		t.Errorf("the password shows in %s", said)
	}
}

// closedFile returns a SQLite store that holds some rows, and its file's path and bytes.
func closedFile(t *testing.T) (storetest.Database, string, []byte) {
	t.Helper()
	db := storetest.SQLite(t)
	must(t, filled(t, db, 12).Close())
	path := filepath.Join(db.DataDir, "tenon.db")
	file, err := os.ReadFile(path)
	must(t, err)
	return db, path, file
}

func TestHealthyStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t, notes)
		for range 2 {
			if finding := store.Check(s, t.Context())[0]; !finding.OK {
				t.Errorf("the doctor found %+v", finding)
			}
		}
	})
}

func TestNothingOpensBeforeFirstUse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a dir?with#odd%20names")
	s := storetest.Database{DataDir: dir}.Open(t, notes)
	if _, err := os.Stat(dir); !os.IsNotExist(err) {
		t.Errorf("the directory exists already: %v", err)
	}
	must(t, exec(t.Context(), s, "DELETE FROM notes"))
	_, err := os.Stat(filepath.Join(dir, "tenon.db"))
	must(t, err)
}

func TestFailedOpenIsTriedAgain(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	must(t, os.WriteFile(dir, nil, 0o600))
	s := storetest.Database{DataDir: dir}.Open(t, notes)
	wantFailure(t, s, "cannot be opened", "--data")
	must(t, os.Remove(dir))
	must(t, exec(t.Context(), s, "DELETE FROM notes"))
}

func TestFullDisk(t *testing.T) {
	s := storetest.SQLite(t).Open(t, notes)
	const insert = "INSERT INTO notes (id, body) VALUES (?, ?)"
	must(t, exec(t.Context(), s, insert, "small", []byte{1}))
	// SQLite reports this limit exactly as it does a full disk.
	must(t, exec(t.Context(), s, "PRAGMA max_page_count = 50"))
	wantError(t, exec(t.Context(), s, insert, "big", make([]byte, 1<<20)), "full disk", "nothing was changed", "free some space")
	must(t, exec(t.Context(), s, insert, "later", []byte{2}))
	wantColumn(t, s, "SELECT id FROM notes ORDER BY id", "later", "small")
}

func TestReadOnlyFileCanStillBeReadAndBackedUp(t *testing.T) {
	db, path, file := closedFile(t)
	// Unlike a file mode, an unknown write version in the header binds root too.
	file[18] = 3
	must(t, os.WriteFile(path, file, 0o600))
	s := db.Open(t, notes, seeded)
	wantFailure(t, s, "read-only", "writable")
	wantColumn(t, s, "SELECT name FROM seeded_names", "luna")
	if !strings.Contains(contents(t, s), "luna") {
		t.Error("the backup lacks a row")
	}
}

func TestDamagedFileIsReportedAndLeftAlone(t *testing.T) {
	for name, damage := range map[string]func(file []byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("my notes\n"), 100) },
		"cut short":      func(file []byte) []byte { return file[:len(file)/2] },
		"overwritten":    func(file []byte) []byte { return append(file[:4096], bytes.Repeat([]byte{0xa5}, len(file)-4096)...) },
	} {
		t.Run(name, func(t *testing.T) {
			db, path, file := closedFile(t)
			file = damage(file)
			must(t, os.WriteFile(path, file, 0o600))
			s := db.Open(t, notes, seeded)
			wantFailure(t, s, "damaged", "tenon restore")
			must(t, s.Close())
			if after, err := os.ReadFile(path); err != nil || !bytes.Equal(after, file) {
				t.Errorf("the file was changed: %v", err)
			}
		})
	}
}

// Most of this damage is invisible to a scan of the table, which just finds fewer rows, or rows of nulls.
func TestDamagedStoreIsNeverBackedUpAsWhole(t *testing.T) {
	const pageSize, cellCount = 4096, 4
	db, path, sound := closedFile(t)
	want := closedContents(t, db)
	for page := pageSize; page < len(sound); page += pageSize {
		for name, damage := range map[string]func(page []byte){
			"a lost row":    func(page []byte) { page[cellCount] -= min(page[cellCount], 1) },
			"a lost sector": func(page []byte) { clear(page[pageSize/2:]) },
		} {
			file := bytes.Clone(sound)
			damage(file[page : page+pageSize])
			must(t, os.WriteFile(path, file, 0o600))
			s := db.Open(t, notes, seeded)
			if err := store.Backup(s, t.Context(), io.Discard); err != nil {
				wantError(t, err, "damaged", "tenon restore")
			} else if contents(t, s) != want {
				t.Errorf("%s in page %d went unnoticed", name, page/pageSize+1)
			}
			must(t, s.Close())
		}
	}
}

func closedContents(t *testing.T, db storetest.Database) string {
	t.Helper()
	s := db.Open(t, notes, seeded)
	defer func() { must(t, s.Close()) }()
	return contents(t, s)
}

func TestValueOfTheWrongTypeIsExplained(t *testing.T) {
	s := filled(t, storetest.SQLite(t), 0)
	must(t, exec(t.Context(), s, "UPDATE notes SET count = 'many'"))
	wantError(t, s.Read(t.Context(), func(tx *store.Tx) error {
		_, err := store.Column[int](tx, "SELECT count FROM notes")
		return err
	}), "may be damaged", "tenon doctor")
}

func TestRunningProgramStopsWritingOnceANewerOneMigrates(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		old := db.Open(t, notes)
		must(t, exec(t.Context(), old, "DELETE FROM notes"))
		must(t, exec(t.Context(), db.Open(t, withTitles(notes)), "DELETE FROM notes"))
		wantFailure(t, old, "newer Tenon", "upgrade")
		wantError(t, store.Ping(old, t.Context()), "newer Tenon")
	})
}

func TestMalformedURLIsNotEchoed(t *testing.T) {
	for _, url := range []string{
		"hunter2",
		"mysql://tenon:hunter2@127.0.0.1/tenon",
		"host=127.0.0.1 password=hunter2",
		"postgres://tenon:hunter2%zz@127.0.0.1/tenon",
		"postgres://tenon:hunter2@127.0.0.1:port/tenon",
		"postgres://tenon:hunter2@127.0.0.1/tenon?sslmode=maybe",
		"postgres://u@127.0.0.1:1/d&password=hunter2",
		"postgres://127.0.0.1:1/d?user=u,password=hunter2",
		"postgres://127.0.0.1:1/hunter2@127.0.0.1/tenon",
	} {
		wantFailure(t, storetest.Database{URL: url}.Open(t, notes), "not a valid PostgreSQL URL", "postgres://USER")
	}
}

func TestAPathInPlaceOfAURLIsReportedAtOnce(t *testing.T) {
	for url, warned := range map[string]bool{"./my.db": true, "postgres://127.0.0.1/tenon": false, "": false} {
		var log bytes.Buffer
		store.For(&runtime.Host{Logger: slog.New(slog.NewTextHandler(&log, nil)), Flags: map[string]string{"db": url}})
		if strings.Contains(log.String(), "use --data") != warned {
			t.Errorf("%q: logged %q", url, &log)
		}
	}
}

func TestNumberPlaceholders(t *testing.T) {
	for query, want := range map[string]string{
		"a = ? AND b = ?":       "a = $1 AND b = $2",
		"?2, ?1, ?, ?12":        "$2, $1, $3, $12",
		"'it''s ?' = ? AND 'a'": "'it''s ?' = $1 AND 'a'",
	} {
		if got := store.NumberPlaceholders(query); got != want {
			t.Errorf("%s became %s, want %s", query, got, want)
		}
	}
}
