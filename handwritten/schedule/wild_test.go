package schedule_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
)

// wild makes valid requests that mix every feature.
type wild struct {
	*rand.Rand
	dated bool
	ids   []string
}

func (w *wild) oneIn(n int) bool { return w.IntN(n) == 0 }

func (w *wild) length() float64 { return float64(w.IntN(9)) / 2 }

func (w *wild) link() any {
	id := w.ids[w.IntN(len(w.ids))]
	if !w.oneIn(3) {
		return id
	}
	link := object{"id": id, "type": gen.LinkTypeValues[w.IntN(4)], "lag": w.length() - 1, "elapsed": w.oneIn(5)}
	if w.oneIn(3) {
		link["max_lag"] = 3 + w.length()
	}
	return link
}

func (w *wild) activity(id string, depth int) object {
	a := object{"id": id}
	sometimes := func(n int, key string, value any) {
		if w.oneIn(n) {
			a[key] = value
		}
	}
	if len(w.ids) > 0 {
		sometimes(2, "dependencies", []any{w.link()})
	}
	sometimes(6, "release", w.length())
	sometimes(12, "deadline", 6+4*w.length())
	sometimes(3, "project", fmt.Sprint("p", w.IntN(2)))
	sometimes(7, "requires", object{"n": object{"min": 1}})
	sometimes(6, "effects", object{"n": object{"add": w.IntN(4) - 1}})
	sometimes(8, "effects", object{"open": w.oneIn(2)})
	switch {
	case depth < 2 && w.oneIn(4):
		var methods []object
		for m := range 1 + w.IntN(2) {
			steps := []object{}
			for s := range w.IntN(3) {
				steps = append(steps, w.activity(fmt.Sprintf("%s.%d%d", id, m, s), depth+1))
			}
			methods = append(methods, object{"steps": steps, "ordered": w.oneIn(2)})
		}
		a["methods"] = methods
	case w.oneIn(12):
		delete(a, "effects")
		a["achieve"] = object{"open": true}
	case w.oneIn(5):
		a["modes"] = []object{{"duration": w.length(), "resources": object{"cash": 2}}, {"duration": w.length(), "resources": []string{"ann"}}}
	default:
		a["duration"] = w.length()
		sometimes(2, "resources", object{"crew": 1 + w.IntN(2)})
		sometimes(5, "any_of", []string{"ann", "bob"})
		sometimes(8, "elapsed", true)
		sometimes(10, "estimate", object{"optimistic": 0, "pessimistic": 9})
	}
	w.ids = append(w.ids, id)
	return a
}

func (w *wild) request() object {
	var list []object
	for i := range 1 + w.IntN(5) {
		list = append(list, w.activity(fmt.Sprint("a", i), 0))
	}
	resources := object{"crew": 2, "ann": 1, "bob": 1, "cash": object{"capacity": 4, "renewable": false}}
	constraints := object{"state": object{"n": 2}, "level_resources": !w.oneIn(6), "time_limit_ms": 20}
	if w.oneIn(3) {
		constraints["projects"] = object{"p0": object{"due": 3}, "p1": object{"release": 1, "due": 4, "weight": 2.5}}
	}
	if w.oneIn(4) {
		constraints["deadline"] = 5 + 3*w.length()
	}
	if w.dated {
		constraints["start_date"], constraints["time_zone"] = "2027-03-24", "Europe/Berlin"
		if w.oneIn(2) {
			resources["bob"] = object{"calendar": object{"working_days": []string{"tue", "sat"}}}
		}
	}
	domain := object{"actions": []object{{"name": "unlock", "duration": 1, "resources": []string{"ann"}, "effects": object{"open": true}}}}
	return object{"schedule_name": "wild", "activities": list, "resources": resources, "constraints": constraints, "domain": domain}
}

func (w *wild) events(now float64, rows []gen.Row) object {
	progress := []object{}
	for _, row := range rows {
		if row.Summary != nil || row.Status != nil && *row.Status == gen.ProgressStatusDone || row.Start >= now && !w.oneIn(10) {
			continue
		}
		switch report := (object{"id": row.ID, "status": []string{"done", "done", "done", "started", "started", "failed"}[w.IntN(6)]}); {
		case report["status"] == "started" && w.oneIn(2):
			report["remaining"] = w.length()
			fallthrough
		case !w.oneIn(10):
			progress = append(progress, report)
		}
	}
	events := object{"schedule_name": "wild", "now": now, "progress": progress, "compact": w.oneIn(4)}
	if w.oneIn(3) {
		events["add"] = []object{w.activity(fmt.Sprint("new", len(w.ids)), 0)}
	}
	return events
}

// TestAnyMixOfFeaturesGetsAnAnswer leans on the planner's own checks: each call must
// end in a plan that passed them, or in an explanation.
func TestAnyMixOfFeaturesGetsAnAnswer(t *testing.T) {
	session, revised := runtimetest.Start(t, scheduleServer()), 0
	explained := regexp.MustCompile(`^(No plan|Circular|activity ".*": a step of each of its methods has failed)`)
	const rounds = 120
	for seed := range uint64(rounds) {
		w := &wild{Rand: rand.New(rand.NewPCG(seed, 4)), dated: seed%2 == 1}
		tool, in, now := "schedule_activities", w.request(), 0.0
		var calls []object
		var before []gen.Row
		for range 3 {
			calls = append(calls, in)
			result := parseJSON[gen.Result](t, sendRaw(t, session, tool, in))
			fault := pastMoved(before, rowsByID(result), now)
			if result.Status == gen.StatusError {
				if fault = ""; explained.MatchString(result.Reason) {
					break
				}
			}
			if result.Status == gen.StatusError || fault != "" {
				t.Errorf("seed %d: %s; %s\nafter %s", seed, result.Reason, fault, jsonOf(t, calls))
				break
			}
			if before != nil {
				revised++
			}
			now += 0.5 + w.length()
			tool, in, before = "replan_schedule", w.events(now, result.Schedule), result.Schedule
		}
	}
	if revised < rounds {
		t.Errorf("only %d revisions in %d rounds", revised, rounds)
	}
}

func pastMoved(before []gen.Row, rows map[string]gen.Row, now float64) string {
	for _, old := range before {
		done := old.Summary == nil && old.Status != nil && *old.Status == gen.ProgressStatusDone
		if row := rows[old.ID]; done && (row.Start != old.Start || row.End != old.End) {
			return old.ID + " was done, and moved"
		}
	}
	for _, row := range rows {
		if row.Status == nil && row.Start < now {
			return row.ID + " starts before now"
		}
	}
	return ""
}
