package storage

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tenon/tenon/gen/runtime/replay"
	gen "github.com/tenon/tenon/generated/schedule"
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
	stored, baseline := encode(plan), encode(options.Baseline)
	err = s.write(ctx, func(t *txn) {
		h := t.head(plan.Problem.ScheduleName)
		for n := 2; options.KeepStored && h.version > 0; n++ {
			h = t.head(fmt.Sprintf("%.190s-%d", plan.Problem.ScheduleName, n))
		}
		undo := meta{Previous: h.version}
		if !h.deleted {
			saved.Displaced = h.version
		}
		if h.deleted || baseline != nil {
			undo.BaselineReplaced, undo.PreviousBaseline, h.baseline = true, h.baseline, 0
		}
		if baseline != nil {
			t.add(&h, baseline, "baseline", undo)
			h.baseline = h.version
		}
		t.add(&h, stored, "plan", undo)
		saved.Name, saved.Version = h.name, h.version
	})
	return saved, err
}

// Revise stores a plan as the version after from, which must still be the latest, or the error is
// [ErrOvertaken]. With a nil plan it only remembers that the call changed nothing.
func (s *Shelf) Revise(ctx context.Context, from Version, plan *request.Scheduled, call replay.Request) error {
	if plan == nil && call.Key == "" {
		return nil
	}
	stored := encode(plan)
	return s.write(ctx, func(t *txn) {
		h := t.head(from.Problem.ScheduleName)
		if h.version != from.Number || h.uid != from.UID || h.deleted {
			t.fail(ErrOvertaken)
		} else if stored != nil {
			t.add(&h, stored, "replan", meta{Previous: h.version})
		}
		t.remember(h, call, stored != nil)
	})
}

// remember notes the version at which a call left a plan, and whether it made that version, if the call may be repeated.
func (t *txn) remember(h head, call replay.Request, made bool) {
	if call.Key != "" {
		t.exec(`INSERT INTO schedule_requests (name, id, digest, version, changed) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`, h.name, call.Key, call.Digest, h.version, made)
	}
}

// add stores the next version of a name. m says how to undo it.
func (t *txn) add(h *head, stored *encoded, madeBy string, m meta) {
	t.fail(stored.err)
	m.Stamp, m.ProblemIn, m.ProblemDigest, m.History = rand.Text(), h.version+1, stored.problemDigest, stored.plan.Problem.History
	problem := stored.problem
	if h.version == 0 {
		h.uid = rand.Text()
	} else if last := t.meta(h.name, h.version); bytes.Equal(last.ProblemDigest, m.ProblemDigest) {
		m.ProblemIn, problem = last.ProblemIn, []byte{}
	}
	h.version, h.deleted = h.version+1, false
	m.Info = brief(&stored.plan.Result.Analysis, h.version, len(stored.plan.Result.Schedule))
	m.Info.Now, m.Info.MadeBy, m.Info.StoredAt = stored.plan.Now(), &madeBy, new(time.Now().UTC().Format(time.RFC3339))
	m.Info.User = request.Optional(t.user)
	t.exec(`INSERT INTO schedule_plans (name, version, row_count, page_count, request_id, request_digest, summary, implied, problem) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		h.name, h.version, m.Info.Activities, int64(len(stored.pages)), "", "", stored.summary, stored.implied, problem)
	pages := make([][]any, len(stored.pages))
	for i, page := range stored.pages {
		pages[i] = []any{h.name, h.version, int64(i + 1), page}
	}
	if t.err == nil {
		t.err = t.tx.ExecMany(`INSERT INTO schedule_pages (name, version, page, content) VALUES (?, ?, ?, ?)`, pages)
	}
	t.advance(*h, m)
	t.cache.put(m.Stamp, stored.plan)
}

// advance records a name's latest version.
func (t *txn) advance(h head, m meta) {
	data, err := json.Marshal(m)
	t.fail(err)
	t.exec(`INSERT INTO schedule_versions (name, version, meta) VALUES (?, ?, ?)`, h.name, h.version, data)
	t.putHead(h)
}

func (t *txn) putHead(h head) {
	t.tx.Notify(topic)
	t.exec(`INSERT INTO schedule_names (name, uid, version, baseline, deleted) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (name) DO UPDATE SET version = excluded.version, baseline = excluded.baseline, deleted = excluded.deleted`,
		h.name, h.uid, h.version, h.baseline, h.deleted)
}

func brief(a *gen.Analysis, version int64, rows int) gen.PlanInfo {
	return gen.PlanInfo{
		Version: version, Activities: int64(rows), Makespan: a.Makespan, StartDate: a.StartDate, EndDate: a.EndDate,
		PercentComplete: a.PercentComplete, Cost: a.Cost,
	}
}
