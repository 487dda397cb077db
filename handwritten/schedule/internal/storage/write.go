package storage

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/replay"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// ErrOvertaken means that another plan was stored since the one that a revision began from.
var ErrOvertaken = errors.New("the plan was changed meanwhile")

// Saved says where a first plan went.
type Saved struct {
	Name    string
	Version int64
	// Displaced is the version of the plan that had the name until now, or 0.
	Displaced int64
}

// SaveOptions vary how a first plan is stored.
type SaveOptions struct {
	// KeepStored numbers the name, as "name-2", if it is in use.
	KeepStored bool
	// Baseline, unless nil, is stored as the version before, and agreed.
	Baseline *request.Scheduled
}

// Save stores a first plan under the name in its problem. The plan must not be changed afterwards.
func (s *Shelf) Save(ctx context.Context, plan *request.Scheduled, options SaveOptions) (saved Saved, err error) {
	stored, err := encode(plan)
	var baseline *encoded
	if err == nil && options.Baseline != nil {
		baseline, err = encode(options.Baseline)
	}
	if err != nil {
		return saved, err
	}
	err = s.db.Write(ctx, topic, func(tx *store.Tx) error {
		name := plan.Problem.ScheduleName
		h, err := findHead(tx, name)
		for n := 2; err == nil && options.KeepStored && h.version > 0; n++ {
			h, err = findHead(tx, fmt.Sprintf("%.190s-%d", name, n))
		}
		if err != nil {
			return err
		}
		m := meta{Previous: h.version}
		if !h.deleted {
			saved.Displaced = h.version
		}
		if h.deleted || baseline != nil {
			m.BaselineReplaced, m.PreviousBaseline, h.baseline = true, h.baseline, 0
		}
		if baseline != nil {
			if err := s.add(ctx, tx, &h, baseline, "baseline", m); err != nil {
				return err
			}
			h.baseline = h.version
		}
		err = s.add(ctx, tx, &h, stored, "plan", m)
		saved.Name, saved.Version = h.name, h.version
		return err
	})
	return saved, err
}

// Revise stores a plan as the version after from, which must still be the latest, or the error is
// [ErrOvertaken]. With a nil plan it only remembers that the call changed nothing.
func (s *Shelf) Revise(ctx context.Context, from Version, plan *request.Scheduled, call replay.Request) (err error) {
	var stored *encoded
	switch {
	case plan != nil:
		if stored, err = encode(plan); err != nil {
			return err
		}
	case call.Key == "":
		return nil
	}
	return s.db.Write(ctx, topic, func(tx *store.Tx) error {
		h, err := findHead(tx, from.Problem.ScheduleName)
		switch {
		case err != nil:
			return err
		case h.version != from.Number || h.uid != from.UID || h.deleted:
			return ErrOvertaken
		case stored != nil:
			err = s.add(ctx, tx, &h, stored, "replan", meta{Previous: h.version})
		}
		if err == nil && call.Key != "" {
			_, err = tx.Exec(`INSERT INTO schedule_requests (name, id, digest, version, changed) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
				h.name, call.Key, call.Digest, h.version, stored != nil)
		}
		return err
	})
}

// add stores the next version of a name. m says how to undo it.
func (s *Shelf) add(ctx context.Context, tx *store.Tx, h *head, stored *encoded, madeBy string, m meta) error {
	m.Stamp, m.ProblemIn, m.ProblemDigest, m.History = rand.Text(), h.version+1, stored.problemDigest, stored.plan.Problem.History
	problem := stored.problem
	if h.version == 0 {
		h.uid = rand.Text()
	} else if last, err := readMeta(tx, h.name, h.version); err != nil {
		return err
	} else if bytes.Equal(last.ProblemDigest, m.ProblemDigest) {
		m.ProblemIn, problem = last.ProblemIn, []byte{}
	}
	h.version, h.deleted = h.version+1, false
	m.Info = brief(&stored.plan.Result.Analysis, h.version, len(stored.plan.Result.Schedule))
	m.Info.Now, m.Info.MadeBy, m.Info.StoredAt = stored.plan.Now(), &madeBy, new(time.Now().UTC().Format(time.RFC3339))
	if user := runtime.PrincipalOf(ctx).Subject; user != "" {
		m.Info.User = &user
	}
	_, err := tx.Exec(`INSERT INTO schedule_plans (name, version, row_count, page_count, request_id, request_digest, summary, implied, problem) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		h.name, h.version, m.Info.Activities, int64(len(stored.pages)), "", "", stored.summary, stored.implied, problem)
	if err != nil {
		return err
	}
	pages := make([][]any, len(stored.pages))
	for i, page := range stored.pages {
		pages[i] = []any{h.name, h.version, int64(i + 1), page}
	}
	if err := tx.ExecMany(`INSERT INTO schedule_pages (name, version, page, content) VALUES (?, ?, ?, ?)`, pages); err != nil {
		return err
	}
	if err := writeMeta(tx, h.name, &m); err != nil {
		return err
	}
	s.cache.put(m.Stamp, stored.plan)
	return h.write(tx)
}

func brief(a *gen.Analysis, version int64, rows int) gen.PlanInfo {
	return gen.PlanInfo{
		Version: version, Activities: int64(rows), Makespan: a.Makespan, StartDate: a.StartDate, EndDate: a.EndDate,
		PercentComplete: a.PercentComplete, Cost: a.Cost,
	}
}
