package storage

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/replay"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Load returns a version of a plan, or the latest for 0.
func (s *Shelf) Load(ctx context.Context, name string, version int64) (v Version, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		h, err := requireLive(tx, name)
		if err == nil {
			v, err = s.load(tx, h, version)
		}
		return err
	})
	return v, err
}

// Baseline returns the agreed version of a plan. If there is none, its Scheduled is nil.
func (s *Shelf) Baseline(ctx context.Context, name string) (v Version, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		h, err := requireLive(tx, name)
		if err == nil && h.baseline > 0 {
			v, err = s.load(tx, h, h.baseline)
		}
		return err
	})
	return v, err
}

func (s *Shelf) load(tx *store.Tx, h head, version int64) (Version, error) {
	version, err := h.pick(version)
	if err != nil {
		return Version{}, err
	}
	m, err := readMeta(tx, h.name, version)
	if err != nil {
		return Version{}, err
	}
	shared := s.cache.get(m.Stamp)
	if shared == nil {
		if shared, err = read(tx, h.name, &m); err != nil {
			return Version{}, err
		}
		s.cache.put(m.Stamp, shared)
	}
	plan := *shared
	plan.UID, plan.Problem.ScheduleName, plan.Result.Analysis.ScheduleName, plan.Result.Analysis.Version = h.uid, h.name, h.name, &version
	return Version{version, &plan}, nil
}

func read(tx *store.Tx, name string, m *meta) (plan *request.Scheduled, err error) {
	var stored encoded
	const where = ` FROM schedule_plans WHERE name = ? AND version = ?`
	if err := tx.QueryRow(`SELECT summary, implied`+where, name, m.Info.Version).Scan(&stored.summary, &stored.implied); err != nil {
		return nil, err
	}
	if err := tx.QueryRow(`SELECT problem`+where, name, m.ProblemIn).Scan(&stored.problem); err != nil {
		return nil, err
	}
	if stored.pages, err = store.Column[[]byte](tx, `SELECT content FROM schedule_pages WHERE name = ? AND version = ? ORDER BY page`, name, m.Info.Version); err != nil {
		return nil, err
	}
	return stored.decode(m)
}

// Answered returns the version with which an earlier call of the same request left a plan, and whether
// that call made it. If there was no such call, its Scheduled is nil.
func (s *Shelf) Answered(ctx context.Context, name string, call replay.Request) (v Version, changed bool, err error) {
	if call.Key == "" {
		return v, false, nil
	}
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		h, err := requireLive(tx, name)
		if err != nil {
			return err
		}
		var digest string
		err = tx.QueryRow(`SELECT digest, version, changed FROM schedule_requests WHERE name = ? AND id = ?`, name, call.Key).Scan(&digest, &v.Number, &changed)
		if errors.Is(err, store.ErrNoRows) {
			return nil
		}
		if err == nil {
			err = call.Check(digest)
		}
		if err == nil {
			v, err = s.load(tx, h, v.Number)
		}
		return err
	})
	return v, changed, err
}

// Info describes the latest version of a plan. It reads none of its rows.
func (s *Shelf) Info(ctx context.Context, name string) (info gen.PlanInfo, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		h, err := requireLive(tx, name)
		if err == nil {
			info, err = h.info(tx)
		}
		return err
	})
	return info, err
}

// List describes the latest version of every plan, deleted ones too, in order of name.
func (s *Shelf) List(ctx context.Context) (plans []gen.PlanInfo, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		heads, err := store.Collect(tx, scanHead, headColumns+` ORDER BY name`)
		plans = make([]gen.PlanInfo, len(heads))
		for i := 0; i < len(heads) && err == nil; i++ {
			plans[i], err = heads[i].info(tx)
		}
		return err
	})
	return plans, err
}

// History describes the versions of a plan, the latest first.
func (s *Shelf) History(ctx context.Context, name string) (versions []gen.PlanInfo, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		h, err := requireHead(tx, name)
		if err != nil {
			return err
		}
		metas, err := store.Collect(tx, scanMeta, `SELECT meta FROM schedule_versions WHERE name = ? ORDER BY version DESC`, name)
		for _, m := range metas {
			versions = append(versions, h.describe(m))
		}
		return err
	})
	return versions, err
}

// Names lists the names of the plans that begin with a prefix.
func (s *Shelf) Names(ctx context.Context, prefix string) (names []string, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) (err error) {
		names, err = liveNames(tx)
		return err
	})
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) }), err
}

// Page returns a page of a plan, with the whole analysis on the first. Version 0 is the latest.
func (s *Shelf) Page(ctx context.Context, name string, version, page int64) (gen.PlanPage, error) {
	result := gen.PlanPage{ScheduleName: name, Page: page}
	var summary, content []byte
	err := s.db.Read(ctx, func(tx *store.Tx) error {
		h, err := requireLive(tx, name)
		if result.Versions = h.version; err == nil {
			result.Version, err = h.pick(version)
		}
		if err != nil {
			return err
		}
		err = tx.QueryRow(`SELECT row_count, page_count, summary FROM schedule_plans WHERE name = ? AND version = ?`, name, result.Version).Scan(&result.RowsTotal, &result.Pages, &summary)
		if err != nil {
			return err
		}
		if page > result.Pages {
			return runtime.CodeNotFound.Errorf("plan %q has pages 1 to %d, not %d", name, result.Pages, page)
		}
		return tx.QueryRow(`SELECT content FROM schedule_pages WHERE name = ? AND version = ? AND page = ?`, name, result.Version, page).Scan(&content)
	})
	if err != nil {
		return result, err
	}
	if result.Schedule, err = decodeRows(content); err != nil || page > 1 {
		return result, err
	}
	var whole gen.Result
	err = decode(summary, &whole, gen.DecodeResult)
	whole.Analysis.ScheduleName, whole.Analysis.Version = name, &result.Version
	result.Status, result.Reason, result.Analysis = &whole.Status, &whole.Reason, &whole.Analysis
	return result, err
}

// mostReplans bounds how far back [Shelf.Replans] reads.
const mostReplans = 250

// Replans returns the analyses of the replans that lead from one version of a plan to another,
// the latest first. It is nil if there is no unbroken line of them.
func (s *Shelf) Replans(ctx context.Context, name string, from, to int64) (replans []gen.Analysis, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		for to > from && len(replans) < mostReplans {
			var summary []byte
			var result gen.Result
			m, err := readMeta(tx, name, to)
			if err == nil {
				err = tx.QueryRow(`SELECT summary FROM schedule_plans WHERE name = ? AND version = ?`, name, to).Scan(&summary)
			}
			if err == nil {
				err = decode(summary, &result, gen.DecodeResult)
			}
			// An undo repeats a replan and takes its place in the line, but a jump to a version breaks it.
			if jump := codec.Or(m.Info.MadeBy, "") == "revert" && m.Previous == to-1; err != nil || jump || result.Analysis.Slip == nil {
				return err
			}
			replans, to = append(replans, result.Analysis), m.Previous
		}
		return nil
	})
	if to != from {
		return nil, err
	}
	return replans, err
}
