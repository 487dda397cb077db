package storage

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/replay"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// The first format is plain JSON, with no names, versions or requests beside it. Its plans stay as they were written.

func isFirstFormat(data []byte) bool { return len(data) > 0 && (data[0] == '{' || data[0] == '[') }

// indexFirstFormat gives each stored version its meta, and each name its head.
func indexFirstFormat(tx *store.Tx) error {
	t := &txn{tx: tx}
	for _, name := range column[string](t, `SELECT DISTINCT name FROM schedule_plans`) {
		for _, version := range column[int64](t, `SELECT version FROM schedule_plans WHERE name = ? ORDER BY version`, name) {
			var rows int
			var call replay.Request
			var summary []byte
			var result gen.Result
			t.scanVersion(`row_count, request_id, request_digest, summary`, name, version, &rows, &call.Key, &call.Digest, &summary)
			_ = decode(summary, &result, gen.DecodeResult) // one damaged plan must not keep the store shut; reading it will say so
			h := head{name: name, version: version}
			t.advance(h, meta{Info: brief(&result.Analysis, version, rows), Stamp: rand.Text(), Previous: version - 1, ProblemIn: version})
			t.remember(h, call, true)
		}
	}
	return t.err
}

// decodeFirstFormat reads a problem without the keys that have since been given a meaning. They were unknown,
// and were kept in any shape, but only where run_planner passed them on: in resources, options and calendars.
func decodeFirstFormat(data []byte, problem *gen.Problem) error {
	type object = map[string]any
	var whole object
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&whole); err != nil {
		return err
	}
	drop := func(value any, keys ...string) object {
		fields, _ := value.(object)
		for _, key := range keys {
			delete(fields, key)
		}
		return fields
	}
	keepKnown := func(calendar any) {
		maps.DeleteFunc(drop(calendar), func(key string, _ any) bool { return !slices.Contains(firstCalendarKeys, key) })
	}
	var walk func(activities any)
	walk = func(activities any) {
		list, _ := activities.([]any)
		for _, activity := range list {
			keepKnown(drop(activity)["calendar"])
			methods, _ := drop(activity)["methods"].([]any)
			for _, method := range methods {
				walk(drop(method)["steps"])
			}
		}
	}
	domain, options := drop(whole["domain"]), drop(whole["options"], "objective", "status_date")
	drop(whole["history"], "begun") // the rows say the same
	walk(domain["activities"])
	keepKnown(options["calendar"])
	for _, calendar := range drop(options["calendars"]) {
		keepKnown(calendar)
	}
	for _, resource := range drop(domain["resources"]) {
		keepKnown(drop(resource, "skills", "rate", "setup_times")["calendar"])
	}
	data, err := json.Marshal(whole)
	if err != nil {
		return err
	}
	return decode(data, problem, gen.DecodeProblem)
}

var firstCalendarKeys = []string{"working_days", "hours", "day_hours", "holidays", "exceptions", "ics", "base"}
