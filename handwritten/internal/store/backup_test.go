package store_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

var seeded = store.Schema{
	Name:       "seeded",
	Migrations: []store.Migration{{SQL: []string{`CREATE TABLE seeded_names (name TEXT)`}}},
	Seed: func(tx *store.Tx) error {
		_, err := tx.Exec("INSERT INTO seeded_names (name) VALUES (?), (?)", "sol", "luna")
		return err
	},
}

func backup(tb testing.TB, s *store.Store) []byte {
	tb.Helper()
	var file bytes.Buffer
	must(tb, store.Backup(s, tb.Context(), &file))
	return file.Bytes()
}

func restore(tb testing.TB, s *store.Store, file []byte, replace bool) error {
	return store.Restore(s, tb.Context(), bytes.NewReader(file), replace, func() error { return nil })
}

func unzip(tb testing.TB, file []byte) string {
	tb.Helper()
	r, err := gzip.NewReader(bytes.NewReader(file))
	must(tb, err)
	text, err := io.ReadAll(r)
	must(tb, err)
	return string(text)
}

func zip(tb testing.TB, text string) []byte {
	tb.Helper()
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, err := io.WriteString(w, text)
	must(tb, err)
	must(tb, w.Close())
	return file.Bytes()
}

func contents(tb testing.TB, s *store.Store) string {
	tb.Helper()
	return strings.Join(slices.Sorted(strings.Lines(unzip(tb, backup(tb, s)))), "")
}

func filled(tb testing.TB, db storetest.Database, extra int) *store.Store {
	tb.Helper()
	s := db.Open(tb, notes, seeded)
	rows := [][]any{{"nulls", math.MinInt64, nil, nil}, {"limits", math.MaxInt64, 5e-324, []byte("x")}}
	for _, text := range oddStrings {
		rows = append(rows, []any{text, 0, 3.0, []byte(text)})
	}
	for i := range extra {
		rows = append(rows, []any{fmt.Sprint("row ", i), i, float64(i) / 7, bytes.Repeat([]byte("x"), 1000)})
	}
	must(tb, s.Write(tb.Context(), "notes", func(tx *store.Tx) error {
		_, err := store.Once(tx, "fill", "r1", nil, func() (string, error) {
			return "first", tx.ExecMany("INSERT INTO notes (id, count, weight, body) VALUES (?, ?, ?, ?)", rows)
		})
		return err
	}))
	must(tb, exec(tb.Context(), s, "DELETE FROM seeded_names WHERE name = ?", "sol"))
	return s
}

func TestBackupGoesThereAndBack(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		original := filled(t, storetest.SQLite(t), 1500)
		there, back := db.Open(t, notes, seeded), storetest.SQLite(t).Open(t, notes, seeded)
		must(t, restore(t, there, backup(t, original), false))
		must(t, restore(t, back, backup(t, there), false))
		for _, s := range []*store.Store{there, back} {
			if contents(t, s) != contents(t, original) {
				t.Error("the contents changed")
			}
			wantColumn(t, s, "SELECT name FROM seeded_names", "luna")
			wantColumn(t, s, "SELECT count FROM notes WHERE id = 'limits'", math.MaxInt64)
			wantColumn(t, s, "SELECT id FROM notes WHERE body IS NULL", "nulls")
			for _, text := range oddStrings {
				if got := column[float64](t, s, "SELECT weight FROM notes WHERE id = ? AND body = ?", text, []byte(text)); !slices.Equal(got, []float64{3}) {
					t.Errorf("%q came back as %v", text, got)
				}
			}
			must(t, s.Write(t.Context(), "notes", func(tx *store.Tx) error {
				result, err := store.Once(tx, "fill", "r1", nil, func() (string, error) { return "second", nil })
				if result != "first" {
					t.Error("a request was forgotten")
				}
				return err
			}))
		}
	})
}

func TestRestoreOverwritesOnlyWhenTold(t *testing.T) {
	file := backup(t, filled(t, storetest.SQLite(t), 0))
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s, running := db.Open(t, notes, seeded), db.Open(t, notes, seeded)
		wantColumn(t, running, "SELECT count(*) FROM seeded_names", 2)
		woken := watch(t.Context(), t, running, "anything")
		must(t, restore(t, s, file, false)) // A seed is not data.
		await(t, woken)

		must(t, exec(t.Context(), running, "UPDATE seeded_names SET name = 'mine'"))
		wantError(t, restore(t, s, file, false), "already holds notes data", "--replace")
		must(t, exec(t.Context(), running, "DELETE FROM notes"))
		wantError(t, restore(t, s, file, false), "already holds seeded data")
		wantColumn(t, running, "SELECT name FROM seeded_names", "mine")
		must(t, restore(t, s, file, true))
		wantColumn(t, running, "SELECT name FROM seeded_names", "luna")
	})
}

func TestStoreIsEmptyUntilAUserWrites(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t, notes, seeded)
		wantEmpty := func(when string, want bool) {
			if empty, err := store.IsEmpty(s, t.Context()); empty != want || err != nil {
				t.Errorf("%s: %v, %v", when, empty, err)
			}
		}
		wantEmpty("with no tables", true)
		wantColumn(t, s, "SELECT count(*) FROM seeded_names", 2)
		wantEmpty("with only its seed", true)
		must(t, exec(t.Context(), s, "UPDATE seeded_names SET name = 'mine'"))
		wantEmpty("after a write", false)
	})
}

func TestOlderBackupIsMigrated(t *testing.T) {
	old := storetest.SQLite(t).Open(t, notes)
	must(t, exec(t.Context(), old, "INSERT INTO notes (id) VALUES ('old')"))
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t, withTitles(notes), seeded)
		wantColumn[string](t, s, "SELECT title FROM notes")
		must(t, restore(t, s, backup(t, old), false))
		wantColumn(t, s, "SELECT title FROM notes WHERE id = 'old'", "untitled")
		wantColumn(t, s, "SELECT count(*) FROM seeded_names", 2)
	})
}

func TestBadBackupChangesNothing(t *testing.T) {
	good := backup(t, filled(t, storetest.SQLite(t), 0))
	edit := func(old, replacement string) []byte {
		return zip(t, strings.Replace(unzip(t, good), old, replacement, 1))
	}
	badSum := slices.Clone(good)
	badSum[len(badSum)-6] ^= 1
	files := map[string]struct {
		file []byte
		want string
	}{
		"empty":          {nil, "not a backup"},
		"text":           {[]byte("hello"), "not a backup"},
		"another gzip":   {zip(t, "hello\n"), "not a backup"},
		"cut short":      {good[:len(good)-40], "damaged or cut short"},
		"wrong checksum": {badSum, "checksum"},
		"lost row":       {edit("[\"luna\"]\n", ""), "missing"},
		"wrong type":     {edit(`"nulls",`+fmt.Sprint(math.MinInt64), `"nulls","x"`), "column count"},
		"repeated key":   {edit(`"nulls",`, `"limits",`), "breaks a rule of its table"},
		"other table":    {edit(`"table":"notes"`, `"table":"schema_versions"`), "not as expected"},
		"other column":   {edit(`"weight"`, `"weight\") --"`), "not as expected"},
		"newer format":   {edit(`"version":1`, `"version":2`), "newer Tenon"},
		"newer schema":   {edit(`"notes":1`, `"notes":9`), "newer Tenon"},
		"unknown schema": {edit(`"notes":1`, `"notes":1,"later":1`), `"later" tables`},
	}
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t, notes, seeded)
		must(t, exec(t.Context(), s, "INSERT INTO notes (id) VALUES ('mine')"))
		before := contents(t, s)
		for name, bad := range files {
			t.Run(name, func(t *testing.T) {
				wantError(t, restore(t, s, bad.file, true), bad.want)
				if contents(t, s) != before {
					t.Error("the store changed")
				}
			})
		}
	})
}

func TestBackupIsWholeOrRefused(t *testing.T) {
	db := storetest.SQLite(t)
	filled(t, db, 0)
	wantError(t, store.Backup(db.Open(t, notes), t.Context(), io.Discard), `"seeded" tables`)
}

// FuzzRestore rolls back even a restore that works, so that no run waits for the disk or changes the next.
// Give it -fuzzminimizetime 10x: by default, each new input is shrunk for a minute.
func FuzzRestore(f *testing.F) {
	s := filled(f, storetest.SQLite(f), 0)
	f.Add(unzip(f, backup(f, s)))
	f.Add(`{"format":"tenon-store","version":1,"schemas":{"notes":1}}
{"table":"notes","columns":["id","count","weight","body"]}
["a",1,0.5,{"base64":"/w=="}]
["b",2,null,"x"]
{"rows":2}
`)
	before := column[string](f, s, "SELECT id FROM notes ORDER BY id")
	accepted := errors.New("accepted")
	zipper, err := gzip.NewWriterLevel(nil, gzip.NoCompression)
	must(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		var file bytes.Buffer
		zipper.Reset(&file)
		_, err := io.WriteString(zipper, text)
		must(t, errors.Join(err, zipper.Close()))
		err = store.Restore(s, t.Context(), &file, true, func() error { return accepted })
		if refusal, ok := errors.AsType[*store.Error](err); !errors.Is(err, accepted) && (!ok || refusal.Fix == "" || len(refusal.Problem) > 2000) {
			t.Errorf("not a short refusal with a fix: %v", err)
		}
		wantColumn(t, s, "SELECT id FROM notes ORDER BY id", before...)
	})
}
