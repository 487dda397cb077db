package storage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// txn is a transaction on the shelf. It keeps its first error, after which it reads zero values and writes nothing.
type txn struct {
	*Shelf
	tx *store.Tx
	// user is who makes the changes, if anyone has signed in.
	user string
	err  error
}

// read returns what a function makes of one snapshot of the shelf.
func read[T any](ctx context.Context, s *Shelf, f func(t *txn) T) (result T, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		t := &txn{Shelf: s, tx: tx}
		result = f(t)
		return t.err
	})
	return result, err
}

// write makes a change, whole or not at all.
func (s *Shelf) write(ctx context.Context, change func(t *txn)) error {
	return s.db.Write(ctx, topic, func(tx *store.Tx) error {
		t := &txn{Shelf: s, tx: tx, user: runtime.PrincipalOf(ctx).Subject}
		change(t)
		return t.err
	})
}

// fail keeps an error, unless it is nil or there has been one.
func (t *txn) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *txn) exec(query string, args ...any) {
	if t.err == nil {
		_, t.err = t.tx.Exec(query, args...)
	}
}

// scan reads the row that a query must have.
func (t *txn) scan(query string, args []any, into ...any) {
	if t.err == nil {
		t.err = t.tx.QueryRow(query, args...).Scan(into...)
	}
}

// find is scan for a row that may not be there, and reports whether it is.
func (t *txn) find(query string, args []any, into ...any) bool {
	if t.err != nil {
		return false
	}
	err := t.tx.QueryRow(query, args...).Scan(into...)
	if !errors.Is(err, store.ErrNoRows) {
		t.err = err
	}
	return err == nil
}

func (t *txn) scanVersion(columns, name string, version int64, into ...any) {
	t.scan(`SELECT `+columns+` FROM schedule_plans WHERE name = ? AND version = ?`, []any{name, version}, into...)
}

func column[T any](t *txn, query string, args ...any) (values []T) {
	if t.err == nil {
		values, t.err = store.Column[T](t.tx, query, args...)
	}
	return values
}

// head returns what is known of a name, which may not be in use.
func (t *txn) head(name string) head {
	h := head{name: name}
	t.find(`SELECT uid, version, baseline, deleted FROM schedule_names WHERE name = ?`, []any{name}, &h.uid, &h.version, &h.baseline, &h.deleted)
	return h
}

// used returns a name that must be in use, if only by a deleted plan.
func (t *txn) used(name string) head {
	h := t.head(name)
	if h.version == 0 {
		hint := cmp.Or(request.Hint(name, t.liveNames()), "; make one with schedule_activities or import_schedule")
		t.fail(runtime.CodeNotFound.Errorf("no plan is stored under the schedule_name %q%s", name, hint))
	}
	return h
}

// live returns a name whose plan must not be deleted.
func (t *txn) live(name string) head {
	h := t.used(name)
	if h.deleted {
		t.fail(runtime.CodeNotFound.Errorf("no plan is stored under the schedule_name %q: it was deleted, and manage_schedule with the action revert brings it back", name))
	}
	return h
}

func (t *txn) liveNames() []string {
	return column[string](t, `SELECT name FROM schedule_names WHERE deleted = 0 ORDER BY name`)
}

// pick returns a version that must exist, or the latest for 0.
func (t *txn) pick(h head, version int64) int64 {
	if version < 0 || version > h.version {
		t.fail(runtime.CodeNotFound.Errorf("plan %q has versions 1 to %d, not %d", h.name, h.version, version))
	}
	return cmp.Or(version, h.version)
}

func (t *txn) meta(name string, version int64) (m meta) {
	var data []byte
	t.scan(`SELECT meta FROM schedule_versions WHERE name = ? AND version = ?`, []any{name, version}, &data)
	t.fail(json.Unmarshal(data, &m))
	return m
}

// info describes the latest version.
func (t *txn) info(h head) gen.PlanInfo { return h.describe(t.meta(h.name, h.version)) }
