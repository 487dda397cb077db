package storage

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/replay"
	gen "github.com/tenon/tenon/generated/schedule"
)

// Load returns a version of a plan, or the latest for 0.
func (s *Shelf) Load(ctx context.Context, name string, version int64) (Version, error) {
	return read(ctx, s, func(t *txn) Version { return t.load(t.live(name), version) })
}

// Baseline returns the agreed version of a plan. If there is none, its Scheduled is nil.
func (s *Shelf) Baseline(ctx context.Context, name string) (Version, error) {
	return read(ctx, s, func(t *txn) (v Version) {
		if h := t.live(name); h.baseline > 0 {
			v = t.load(h, h.baseline)
		}
		return v
	})
}

// Start is the version that a replan starts from.
type Start struct {
	Version
	// Repeated is set if an earlier call of the same request left the plan at that version, and Made if that call made it.
	Repeated, Made bool
}

// StartOf returns the latest version of a plan, unless the call is a repeat.
func (s *Shelf) StartOf(ctx context.Context, name string, call replay.Request) (Start, error) {
	return read(ctx, s, func(t *txn) (start Start) {
		h := t.live(name)
		var digest string
		const query = `SELECT digest, version, changed FROM schedule_requests WHERE name = ? AND id = ?`
		if start.Repeated = call.Key != "" && t.find(query, []any{name, call.Key}, &digest, &start.Number, &start.Made); start.Repeated {
			t.fail(call.Check(digest))
		}
		start.Version = t.load(h, start.Number)
		return start
	})
}

func (t *txn) load(h head, version int64) Version {
	version = t.pick(h, version)
	m := t.meta(h.name, version)
	shared := t.cache.get(m.Stamp)
	if shared == nil {
		var stored encoded
		t.scanVersion(`summary, implied`, h.name, version, &stored.summary, &stored.implied)
		t.scanVersion(`problem`, h.name, m.ProblemIn, &stored.problem)
		stored.pages = column[[]byte](t, `SELECT content FROM schedule_pages WHERE name = ? AND version = ? ORDER BY page`, h.name, version)
		if t.err == nil {
			shared, t.err = stored.decode(&m)
		}
	}
	if t.err != nil {
		return Version{}
	}
	t.cache.put(m.Stamp, shared)
	plan := *shared
	plan.UID, plan.Problem.ScheduleName, plan.Result.Analysis.ScheduleName, plan.Result.Analysis.Version = h.uid, h.name, h.name, &version
	return Version{version, &plan}
}

// summary returns a version's result without its rows.
func (t *txn) summary(name string, version int64) (result gen.Result) {
	var data []byte
	t.scanVersion(`summary`, name, version, &data)
	t.fail(decode(data, &result, gen.DecodeResult))
	return result
}

// Info describes the latest version of a plan. It reads none of its rows.
func (s *Shelf) Info(ctx context.Context, name string) (gen.PlanInfo, error) {
	return read(ctx, s, func(t *txn) gen.PlanInfo { return t.info(t.live(name)) })
}

// List describes the latest version of every plan, deleted ones too, in order of name.
func (s *Shelf) List(ctx context.Context) ([]gen.PlanInfo, error) {
	return read(ctx, s, func(t *txn) []gen.PlanInfo {
		plans := []gen.PlanInfo{}
		for _, name := range column[string](t, `SELECT name FROM schedule_names ORDER BY name`) {
			plans = append(plans, t.info(t.head(name)))
		}
		return plans
	})
}

// History describes the versions of a plan, the latest first.
func (s *Shelf) History(ctx context.Context, name string) ([]gen.PlanInfo, error) {
	return read(ctx, s, func(t *txn) (versions []gen.PlanInfo) {
		h := t.used(name)
		for _, data := range column[[]byte](t, `SELECT meta FROM schedule_versions WHERE name = ? ORDER BY version DESC`, name) {
			var m meta
			t.fail(json.Unmarshal(data, &m))
			versions = append(versions, h.describe(m))
		}
		return versions
	})
}

// Names lists the names of the plans that begin with a prefix.
func (s *Shelf) Names(ctx context.Context, prefix string) ([]string, error) {
	names, err := read(ctx, s, (*txn).liveNames)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) }), err
}

// Page returns a page of a plan, with the whole analysis on the first. Version 0 is the latest.
func (s *Shelf) Page(ctx context.Context, name string, version, page int64) (gen.PlanPage, error) {
	return read(ctx, s, func(t *txn) gen.PlanPage {
		h := t.live(name)
		result := gen.PlanPage{ScheduleName: name, Version: t.pick(h, version), Versions: h.version, Page: page}
		if t.scanVersion(`row_count, page_count`, name, result.Version, &result.RowsTotal, &result.Pages); page > result.Pages {
			t.fail(runtime.CodeNotFound.Errorf("plan %q has pages 1 to %d, not %d", name, result.Pages, page))
		}
		var content []byte
		t.scan(`SELECT content FROM schedule_pages WHERE name = ? AND version = ? AND page = ?`, []any{name, result.Version, page}, &content)
		t.fail(decodeRows(content, &result.Schedule))
		if page == 1 {
			whole := t.summary(name, result.Version)
			whole.Analysis.ScheduleName, whole.Analysis.Version = name, &result.Version
			result.Status, result.Reason, result.Analysis = &whole.Status, &whole.Reason, &whole.Analysis
		}
		return result
	})
}

// mostReplans bounds how far back [Shelf.Replans] reads.
const mostReplans = 250

// Replans returns the analyses of the replans that lead from one version of a plan to another,
// the latest first. It is nil if there is no unbroken line of them.
func (s *Shelf) Replans(ctx context.Context, name string, from, to int64) ([]gen.Analysis, error) {
	return read(ctx, s, func(t *txn) (replans []gen.Analysis) {
		for to != from {
			if to < from || len(replans) == mostReplans {
				return nil
			}
			m, analysis := t.meta(name, to), t.summary(name, to).Analysis
			// An undo repeats a replan and takes its place in the line, but a jump to a version breaks it.
			if jump := codec.Or(m.Info.MadeBy, "") == "revert" && m.Previous == to-1; jump || analysis.Slip == nil {
				return nil
			}
			replans, to = append(replans, analysis), m.Previous
		}
		return replans
	})
}
