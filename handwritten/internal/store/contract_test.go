package store_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/gen/runtime/replay"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

var notes = store.Schema{
	Name: "notes",
	Migrations: []store.Migration{{SQL: []string{
		`CREATE TABLE notes (id TEXT PRIMARY KEY, count INTEGER NOT NULL DEFAULT 0, weight REAL, body BLOB) WITHOUT ROWID`,
	}}},
}

// oddStrings is in byte order.
var oddStrings = []string{"", "\x00", "\x00\x00", " ", "'); DROP TABLE notes; --", "007", "1e3", "?", "B", `\x41`, "a", "a\x00b", "a\x00c", "é", "🪐", "\xff\xfe"}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Fatalf("got error %v, want one that says %q", err, part)
		}
	}
}

func exec(ctx context.Context, s *store.Store, query string, args ...any) error {
	return s.Write(ctx, "notes", func(tx *store.Tx) error {
		_, err := tx.Exec(query, args...)
		return err
	})
}

func column[T any](tb testing.TB, s *store.Store, query string, args ...any) (values []T) {
	tb.Helper()
	must(tb, s.Read(tb.Context(), func(tx *store.Tx) (err error) {
		values, err = store.Column[T](tx, query, args...)
		return err
	}))
	return values
}

func wantColumn[T any](tb testing.TB, s *store.Store, query string, want ...T) {
	tb.Helper()
	if diff := cmp.Diff(append([]T{}, want...), column[T](tb, s, query)); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

// increment reads and then writes, so that it loses counts unless writers are serialised.
func increment(tx *store.Tx) (count int, err error) {
	if err := tx.QueryRow("SELECT count FROM notes WHERE id = 'n'").Scan(&count); err != nil && !errors.Is(err, store.ErrNoRows) {
		return 0, err
	}
	count++
	_, err = tx.Exec("INSERT INTO notes (id, count) VALUES ('n', ?1) ON CONFLICT (id) DO UPDATE SET count = ?1", count)
	return count, err
}

func TestTextKeepsEveryByteAndSortsBytewise(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t, notes)
		var rows [][]any
		for _, id := range slices.Backward(oddStrings) {
			rows = append(rows, []any{id, []byte(id + "!")})
		}
		must(t, s.Write(t.Context(), "notes", func(tx *store.Tx) error {
			return tx.ExecMany("INSERT INTO notes (id, body) VALUES (?, ?)", rows)
		}))
		wantColumn(t, s, "SELECT id FROM notes ORDER BY id", oddStrings...)
		for _, id := range oddStrings {
			if got := column[string](t, s, "SELECT body FROM notes WHERE id = ? AND id <> 'why?'", id); !slices.Equal(got, []string{id + "!"}) {
				t.Errorf("looking up %q gave %q", id, got)
			}
		}
	})
}

func TestValuesComeBackAsTheyWent(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t, notes)
		type name string
		const insert = "INSERT INTO notes (id, count, weight, body) VALUES (?, ?, ?, ?)"
		must(t, exec(t.Context(), s, insert, name("a"), int64(math.MinInt64), 0.1, []byte{}))
		must(t, exec(t.Context(), s, insert, "b", true, math.MaxFloat64, []byte(nil)))
		wantColumn[name](t, s, "SELECT id FROM notes ORDER BY id", "a", "b")
		wantColumn[int64](t, s, "SELECT count FROM notes ORDER BY id", math.MinInt64, 1)
		wantColumn(t, s, "SELECT count FROM notes WHERE id = 'b'", true)
		wantColumn(t, s, "SELECT weight FROM notes ORDER BY id", 0.1, math.MaxFloat64)
		wantColumn(t, s, "SELECT body FROM notes ORDER BY id", []byte{}, nil)
		if got := column[string](t, s, "SELECT id FROM notes WHERE id IN ("+store.Placeholders(2)+") LIMIT ?", "b", "c", 5); !slices.Equal(got, []string{"b"}) {
			t.Errorf("IN gave %q", got)
		}
	})
}

func TestKeyFitsAnIndex(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t, notes)
		long := fmt.Sprint(make([]int, 50_000))
		for _, id := range []string{long + "a", long + "b", store.Key(long + "a"), "short"} {
			must(t, exec(t.Context(), s, "INSERT INTO notes (id) VALUES (?)", store.Key(id)))
		}
		wantColumn(t, s, "SELECT count(*) FROM notes", 4)
	})
}

func TestFailedWriteLeavesNoTrace(t *testing.T) {
	refused := errors.New("refused")
	endings := map[string]func(tx *store.Tx, cancel func()) error{
		"error":        func(*store.Tx, func()) error { return refused },
		"panic":        func(*store.Tx, func()) error { panic(refused) },
		"cancellation": func(_ *store.Tx, cancel func()) error { cancel(); return nil },
		"ignored failure": func(tx *store.Tx, _ func()) error {
			_, _ = tx.Exec("INSERT INTO notes (id) VALUES ('n')")
			return nil
		},
		"nested statement": func(tx *store.Tx, _ func()) error {
			return tx.Each("SELECT id FROM notes", nil, func(store.Row) error { _, err := increment(tx); return err })
		},
	}
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s := db.Open(t, notes)
		for name, end := range endings {
			ctx, cancel := context.WithCancel(t.Context())
			func() {
				defer func() { _ = recover() }()
				err := s.Write(ctx, "notes", func(tx *store.Tx) error {
					_, err := increment(tx)
					must(t, err)
					return end(tx, cancel)
				})
				if err == nil {
					t.Errorf("%s: the write succeeded", name)
				}
			}()
			cancel()
			wantColumn[string](t, s, "SELECT id FROM notes")
		}
		must(t, exec(t.Context(), s, "INSERT INTO notes (id) VALUES ('still works')"))
	})
}

func TestReadIsASnapshotAndCannotWrite(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s, other := db.Open(t, notes), db.Open(t, notes)
		must(t, s.Read(t.Context(), func(tx *store.Tx) error {
			for _, id := range []string{"a", "b"} {
				if err := tx.QueryRow("SELECT id FROM notes").Scan(new(string)); !errors.Is(err, store.ErrNoRows) {
					t.Errorf("the snapshot saw a later write: %v", err)
				}
				must(t, exec(t.Context(), other, "INSERT INTO notes (id) VALUES (?)", id))
			}
			return nil
		}))
		wantError(t, s.Read(t.Context(), func(tx *store.Tx) error { _, err := increment(tx); return err }), "read-only")
		wantColumn(t, s, "SELECT id FROM notes ORDER BY id", "a", "b")
	})
}

func TestWritersOfOneLockSerialise(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		const stores, writers, writes = 4, 3, 10
		var wg sync.WaitGroup
		for range stores {
			s := db.Open(t, notes)
			for range writers {
				wg.Go(func() {
					for range writes {
						if err := s.Write(t.Context(), "notes", func(tx *store.Tx) error { _, err := increment(tx); return err }); err != nil {
							t.Error(err)
						}
					}
				})
			}
		}
		wg.Wait()
		wantColumn(t, db.Open(t, notes), "SELECT count FROM notes", stores*writers*writes)
	})
}

func TestWaitingWriterCanGiveUp(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		s, other := db.Open(t, notes), db.Open(t, notes)
		wantColumn[string](t, other, "SELECT id FROM notes")
		must(t, s.Write(t.Context(), "notes", func(*store.Tx) error {
			for _, waiter := range []*store.Store{s, other} {
				ctx, cancel := context.WithTimeout(t.Context(), shortWait)
				if err := exec(ctx, waiter, "DELETE FROM notes"); !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("got %v, want the deadline", err)
				}
				cancel()
			}
			return nil
		}))
		must(t, exec(t.Context(), other, "DELETE FROM notes"))
	})
}

func TestMigrations(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		first := notes
		first.Seed = func(tx *store.Tx) error { _, err := increment(tx); return err }
		wantColumn(t, db.Open(t, first), "SELECT count FROM notes", 1)

		second := withTitles(first)
		broken := second
		broken.Migrations = append(slices.Clone(second.Migrations), store.Migration{SQL: []string{"DROP TABLE missing"}})
		wantError(t, exec(t.Context(), db.Open(t, broken), "DELETE FROM notes"), "migrating the notes tables to version 3")
		wantColumn(t, db.Open(t, first), "SELECT count FROM notes", 1)

		wantColumn(t, db.Open(t, second), "SELECT title FROM notes WHERE count = 1", "untitled")
		wantError(t, exec(t.Context(), db.Open(t, first), "DELETE FROM notes"), "newer Tenon", "version 2", "upgrade")
	})
}

func withTitles(schema store.Schema) store.Schema {
	schema.Migrations = append(slices.Clone(schema.Migrations), store.Migration{
		SQL: []string{"ALTER TABLE notes ADD COLUMN title TEXT"},
		Run: func(tx *store.Tx) error { _, err := tx.Exec("UPDATE notes SET title = ?", "untitled"); return err },
	})
	return schema
}

func TestOnce(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		refused := errors.New("refused")
		call := func(s *store.Store, lock, tool, id, arguments string) (count int, err error) {
			err = s.Write(t.Context(), lock, func(tx *store.Tx) (err error) {
				count, err = store.Once(tx, tool, id, arguments, func() (int, error) {
					if arguments == "bad" {
						return 0, refused
					}
					return increment(tx)
				})
				return err
			})
			return count, err
		}
		var wg sync.WaitGroup
		for i := range 4 {
			s := db.Open(t, notes)
			wg.Go(func() {
				if count, err := call(s, fmt.Sprint("lock ", i), "add", "r\x001", "x"); count != 1 || err != nil {
					t.Errorf("a racing repeat gave %d, %v", count, err)
				}
			})
		}
		wg.Wait()

		s := db.Open(t, notes)
		for _, step := range []struct {
			tool, id, arguments string
			count               int
			err                 error
		}{
			{"add", "", "x", 2, nil},
			{"add", "", "x", 3, nil},
			{"add", "r\x001", "x", 1, nil},
			{"add", "r\x001", "y", 0, replay.ErrReused},
			{"other", "r\x001", "y", 4, nil},
			{"add", "r2", "bad", 0, refused},
			{"add", "r2", "mended", 5, nil},
		} {
			if count, err := call(s, "notes", step.tool, step.id, step.arguments); count != step.count || !errors.Is(err, step.err) {
				t.Errorf("%+v gave %d, %v", step, count, err)
			}
		}
	})
}
