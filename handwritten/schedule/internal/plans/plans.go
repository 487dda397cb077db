// Package plans keeps every version of every plan, with the problem that it solves.
package plans

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/replay"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/convert"
)

// Schema is the tables. Every BLOB is JSON: problem is a Problem, summary a Result
// without its rows, implied an object of Link lists, and content a list of Row.
var Schema = store.Schema{Name: "schedule", Migrations: []store.Migration{{SQL: []string{
	`CREATE TABLE schedule_plans (name TEXT NOT NULL, version INTEGER NOT NULL, row_count INTEGER NOT NULL, page_count INTEGER NOT NULL,
		request_id TEXT NOT NULL, request_digest TEXT NOT NULL, summary BLOB NOT NULL, implied BLOB, problem BLOB NOT NULL, PRIMARY KEY (name, version))`,
	`CREATE TABLE schedule_pages (name TEXT NOT NULL, version INTEGER NOT NULL, page INTEGER NOT NULL, content BLOB NOT NULL, PRIMARY KEY (name, version, page))`,
}}}}

// ErrOvertaken means that another plan was stored since the one that a revision began from.
var ErrOvertaken = errors.New("the plan was changed meanwhile")

// Shelf is the stored plans.
type Shelf struct{ DB *store.Store }

// Record is one version of a plan.
type Record struct {
	// Version counts from 1.
	Version int64
	Problem gen.Problem
	// Result has every row.
	Result gen.Result
	// Implied holds the links between the rows, by successor, unless they are just the problem's own.
	Implied map[string][]gen.Link
}

// Link is a dependency between two rows.
type Link struct {
	From, To string
	gen.Link
}

// Links lists the dependencies between the rows that are not summaries, those from methods and fluents included.
func (r *Record) Links() (links []Link) {
	if r.Implied != nil {
		for _, row := range r.Result.Schedule {
			for _, link := range r.Implied[row.ID] {
				links = append(links, Link{link.ID, row.ID, link})
			}
		}
		return links
	}
	planned := make(map[string]bool, len(r.Result.Schedule))
	for _, row := range r.Result.Schedule {
		planned[row.ID] = true
	}
	for _, a := range r.Problem.Domain.Activities {
		for _, dependency := range a.Dependencies {
			if link := convert.Link(dependency); planned[a.ID] && planned[link.ID] {
				links = append(links, Link{link.ID, a.ID, link})
			}
		}
	}
	return links
}

// Request identifies a call that must not take effect twice. The zero value is none.
type Request struct{ ID, Digest string }

// Save stores a record as the next version of its name. If the record has a
// version, that must still be the latest, or the error is [ErrOvertaken].
func (s Shelf) Save(ctx context.Context, record *Record, request Request) error {
	stored, err := encode(record)
	if err != nil {
		return err
	}
	name := record.Problem.ScheduleName
	return s.DB.Write(ctx, "schedule/"+name, func(tx *store.Tx) error {
		latest, err := latestVersion(tx, name)
		if err != nil {
			return err
		}
		if record.Version != 0 && record.Version != latest {
			return ErrOvertaken
		}
		_, err = tx.Exec(`INSERT INTO schedule_plans (name, version, row_count, page_count, request_id, request_digest, summary, implied, problem) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			name, latest+1, int64(len(record.Result.Schedule)), int64(len(stored.pages)), request.ID, request.Digest, stored.summary, stored.implied, stored.problem)
		if err != nil {
			return err
		}
		pages := make([][]any, len(stored.pages))
		for i, page := range stored.pages {
			pages[i] = []any{name, latest + 1, int64(i + 1), page}
		}
		return tx.ExecMany(`INSERT INTO schedule_pages (name, version, page, content) VALUES (?, ?, ?, ?)`, pages)
	})
}

func latestVersion(tx *store.Tx, name string) (version int64, err error) {
	err = tx.QueryRow(`SELECT COALESCE(MAX(version), 0) FROM schedule_plans WHERE name = ?`, name).Scan(&version)
	return version, err
}

// missing is the error for a name or version that is not stored. It matches [runtime.ErrNotFound].
type missing string

func (m missing) Error() string        { return string(m) }
func (m missing) Is(target error) bool { return target == runtime.ErrNotFound }

// requireLatest returns the latest version of a name that must exist.
func requireLatest(tx *store.Tx, name string) (int64, error) {
	version, err := latestVersion(tx, name)
	if err != nil || version > 0 {
		return version, err
	}
	names, err := allNames(tx)
	if err != nil {
		return 0, err
	}
	hint := compile.Hint(name, names)
	if hint == "" {
		hint = "; make one with schedule_activities or import_schedule"
	}
	return 0, missing(fmt.Sprintf("no plan is stored under the schedule_name %q%s", name, hint))
}

func allNames(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx, `SELECT name FROM schedule_plans WHERE version = 1 ORDER BY name`)
}

// Names lists the stored names that begin with a prefix.
func (s Shelf) Names(ctx context.Context, prefix string) (names []string, err error) {
	err = s.DB.Read(ctx, func(tx *store.Tx) error {
		all, err := allNames(tx)
		for _, name := range all {
			if strings.HasPrefix(name, prefix) {
				names = append(names, name)
			}
		}
		return err
	})
	return names, err
}

// Latest returns the latest plan of a name or, with repeated set, the one that an
// earlier call with the same request stored.
func (s Shelf) Latest(ctx context.Context, name string, request Request) (record *Record, repeated bool, err error) {
	var stored encoded
	var version int64
	err = s.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if version, err = requireLatest(tx, name); err != nil {
			return err
		}
		if request.ID != "" {
			var digest string
			err := tx.QueryRow(`SELECT version, request_digest FROM schedule_plans WHERE name = ? AND request_id = ?`, name, request.ID).Scan(&version, &digest)
			if repeated = err == nil; !repeated && !errors.Is(err, store.ErrNoRows) {
				return err
			}
			if repeated && digest != request.Digest {
				return fmt.Errorf("requestId %q %w; give each new change its own", request.ID, replay.ErrReused)
			}
		}
		err = tx.QueryRow(`SELECT summary, implied, problem FROM schedule_plans WHERE name = ? AND version = ?`, name, version).Scan(&stored.summary, &stored.implied, &stored.problem)
		if err == nil {
			stored.pages, err = store.Column[[]byte](tx, `SELECT content FROM schedule_pages WHERE name = ? AND version = ? ORDER BY page`, name, version)
		}
		return err
	})
	if err != nil {
		return nil, false, err
	}
	record, err = stored.decode(version)
	return record, repeated, err
}

// Page returns a page of a plan, with the whole analysis on the first. Version 0 is the latest.
func (s Shelf) Page(ctx context.Context, name string, version, page int64) (gen.PlanPage, error) {
	result := gen.PlanPage{ScheduleName: name, Version: version, Page: page}
	var summary, content []byte
	err := s.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if result.Versions, err = requireLatest(tx, name); err != nil {
			return err
		}
		if version == 0 {
			result.Version = result.Versions
		} else if version > result.Versions {
			return missing(fmt.Sprintf("plan %q has versions 1 to %d, not %d", name, result.Versions, version))
		}
		err = tx.QueryRow(`SELECT row_count, page_count, summary FROM schedule_plans WHERE name = ? AND version = ?`, name, result.Version).Scan(&result.RowsTotal, &result.Pages, &summary)
		if err != nil {
			return err
		}
		if page > result.Pages {
			return missing(fmt.Sprintf("plan %q has pages 1 to %d, not %d", name, result.Pages, page))
		}
		return tx.QueryRow(`SELECT content FROM schedule_pages WHERE name = ? AND version = ? AND page = ?`, name, result.Version, page).Scan(&content)
	})
	if err != nil {
		return result, err
	}
	if result.Schedule, err = decodeRows(nil, content); err != nil || page > 1 {
		return result, err
	}
	var whole gen.Result
	err = decode(summary, &whole, gen.DecodeResult)
	result.Status, result.Reason, result.Analysis = &whole.Status, &whole.Reason, &whole.Analysis
	return result, err
}
