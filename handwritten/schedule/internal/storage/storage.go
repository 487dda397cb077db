// Package storage keeps every version of every plan, with the problem that it solves. Start at [Shelf].
package storage

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Schema is the tables. Every BLOB but meta is JSON, compressed: problem is a Problem, summary a Result
// without its rows, implied an object of Link lists, and content a list of Row.
var Schema = store.Schema{Name: "schedule", Migrations: []store.Migration{{SQL: []string{
	`CREATE TABLE schedule_plans (name TEXT NOT NULL, version INTEGER NOT NULL, row_count INTEGER NOT NULL, page_count INTEGER NOT NULL,
		request_id TEXT NOT NULL, request_digest TEXT NOT NULL, summary BLOB NOT NULL, implied BLOB, problem BLOB NOT NULL, PRIMARY KEY (name, version))`,
	`CREATE TABLE schedule_pages (name TEXT NOT NULL, version INTEGER NOT NULL, page INTEGER NOT NULL, content BLOB NOT NULL, PRIMARY KEY (name, version, page))`,
}}, {SQL: []string{
	`CREATE TABLE schedule_names (name TEXT NOT NULL PRIMARY KEY, version INTEGER NOT NULL, uid TEXT NOT NULL, baseline INTEGER NOT NULL, deleted INTEGER NOT NULL)`,
	`CREATE TABLE schedule_versions (name TEXT NOT NULL, version INTEGER NOT NULL, meta BLOB NOT NULL, PRIMARY KEY (name, version))`,
	`CREATE TABLE schedule_requests (name TEXT NOT NULL, id TEXT NOT NULL, digest TEXT NOT NULL, version INTEGER NOT NULL, changed INTEGER NOT NULL, PRIMARY KEY (name, id))`,
}, Run: indexFirstFormat}}}

// tables all have a name column.
var tables = []string{"schedule_plans", "schedule_pages", "schedule_names", "schedule_versions", "schedule_requests"}

// topic is the lock that every write takes, since a copy or a rename concerns two names, and what watchers listen to.
const topic = "schedule"

// Shelf is the stored plans. It is safe for concurrent use.
type Shelf struct {
	db    *store.Store
	cache cache
}

// NewShelf returns the plans in a store that has [Schema].
func NewShelf(db *store.Store) *Shelf { return &Shelf{db: db} }

// Version is one version of a plan.
type Version struct {
	// Number counts from 1.
	Number int64
	*request.Scheduled
}

// head is what is known of a name.
type head struct {
	name, uid string
	// version is the latest, or 0 if the name is not in use. baseline is 0 if there is none.
	version, baseline int64
	deleted           bool
}

// meta is what is known of a version without reading it.
type meta struct {
	Info gen.PlanInfo `json:"info"`
	// Stamp is random, and keys the cache.
	Stamp string `json:"stamp"`
	// Previous is the version that undoing this one brings back, with PreviousBaseline if this one replaced that.
	BaselineReplaced bool  `json:"baseline_replaced,omitempty"`
	Previous         int64 `json:"previous,omitempty"`
	PreviousBaseline int64 `json:"previous_baseline,omitempty"`
	// ProblemIn is the version that holds the problem, whose digest is ProblemDigest. The history is kept
	// apart, so that a replan that only reports progress does not store the problem again.
	ProblemIn     int64        `json:"problem_in"`
	ProblemDigest []byte       `json:"problem_digest,omitempty"`
	History       *gen.History `json:"history,omitempty"`
}

const headColumns = `SELECT name, uid, version, baseline, deleted FROM schedule_names`

func scanHead(row store.Row) (h head, err error) {
	err = row.Scan(&h.name, &h.uid, &h.version, &h.baseline, &h.deleted)
	return h, err
}

func findHead(tx *store.Tx, name string) (head, error) {
	h, err := scanHead(tx.QueryRow(headColumns+` WHERE name = ?`, name))
	if errors.Is(err, store.ErrNoRows) {
		return head{name: name}, nil
	}
	return h, err
}

// requireHead returns a name that must be in use, if only by a deleted plan.
func requireHead(tx *store.Tx, name string) (head, error) {
	h, err := findHead(tx, name)
	if err != nil || h.version > 0 {
		return h, err
	}
	names, err := liveNames(tx)
	if err != nil {
		return h, err
	}
	hint := request.Hint(name, names)
	if hint == "" {
		hint = "; make one with schedule_activities or import_schedule"
	}
	return h, runtime.CodeNotFound.Errorf("no plan is stored under the schedule_name %q%s", name, hint)
}

// requireLive returns a name whose plan is not deleted.
func requireLive(tx *store.Tx, name string) (head, error) {
	h, err := requireHead(tx, name)
	if err == nil && h.deleted {
		err = runtime.CodeNotFound.Errorf("no plan is stored under the schedule_name %q: it was deleted, and manage_schedule with the action revert brings it back", name)
	}
	return h, err
}

func liveNames(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx, `SELECT name FROM schedule_names WHERE deleted = 0 ORDER BY name`)
}

// pick returns a version that must exist, or the latest for 0.
func (h head) pick(version int64) (int64, error) {
	switch {
	case version == 0:
		return h.version, nil
	case version < 0 || version > h.version:
		return 0, runtime.CodeNotFound.Errorf("plan %q has versions 1 to %d, not %d", h.name, h.version, version)
	}
	return version, nil
}

func (h head) write(tx *store.Tx) error {
	tx.Notify(topic)
	_, err := tx.Exec(`INSERT INTO schedule_names (name, uid, version, baseline, deleted) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (name) DO UPDATE SET version = excluded.version, baseline = excluded.baseline, deleted = excluded.deleted`,
		h.name, h.uid, h.version, h.baseline, h.deleted)
	return err
}

func scanMeta(row store.Row) (m meta, err error) {
	var data []byte
	if err := row.Scan(&data); err != nil {
		return m, err
	}
	err = json.Unmarshal(data, &m)
	return m, err
}

func readMeta(tx *store.Tx, name string, version int64) (meta, error) {
	return scanMeta(tx.QueryRow(`SELECT meta FROM schedule_versions WHERE name = ? AND version = ?`, name, version))
}

func writeMeta(tx *store.Tx, name string, m *meta) error {
	data, err := json.Marshal(m)
	if err == nil {
		_, err = tx.Exec(`INSERT INTO schedule_versions (name, version, meta) VALUES (?, ?, ?)`, name, m.Info.Version, data)
	}
	return err
}

// info describes the latest version.
func (h head) info(tx *store.Tx) (gen.PlanInfo, error) {
	m, err := readMeta(tx, h.name, h.version)
	return h.describe(m), err
}

func (h head) describe(m meta) gen.PlanInfo {
	if m.Info.ScheduleName = h.name; h.baseline > 0 {
		m.Info.BaselineVersion = &h.baseline
	}
	if h.deleted {
		m.Info.Deleted = new(true)
	}
	return m.Info
}

// Watch calls changed after any plan is written, by any process, until ctx ends.
func (s *Shelf) Watch(ctx context.Context, changed func()) error {
	return s.db.Watch(ctx, topic, changed)
}
