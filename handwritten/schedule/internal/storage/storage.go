// Package storage keeps every version of every plan, with the problem that it solves. Start at [Shelf].
package storage

import (
	"context"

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
