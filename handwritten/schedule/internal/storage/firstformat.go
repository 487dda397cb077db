package storage

import (
	"bytes"
	"crypto/rand"
	"encoding/json"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// The first format is plain JSON, with no names, versions or requests beside it. Its plans stay as they were written.

func isFirstFormat(data []byte) bool { return len(data) > 0 && (data[0] == '{' || data[0] == '[') }

// indexFirstFormat gives each stored version its meta, and each name its head.
func indexFirstFormat(tx *store.Tx) error {
	heads, err := store.Collect(tx, func(row store.Row) (h head, err error) {
		err = row.Scan(&h.name, &h.version)
		return h, err
	}, `SELECT name, MAX(version) FROM schedule_plans GROUP BY name`)
	for i := 0; i < len(heads) && err == nil; i++ {
		err = heads[i].write(tx)
		for version := int64(1); version <= heads[i].version && err == nil; version++ {
			err = indexVersion(tx, heads[i].name, version)
		}
	}
	return err
}

func indexVersion(tx *store.Tx, name string, version int64) error {
	var rows int64
	var id, digest string
	var summary []byte
	err := tx.QueryRow(`SELECT row_count, request_id, request_digest, summary FROM schedule_plans WHERE name = ? AND version = ?`, name, version).Scan(&rows, &id, &digest, &summary)
	if err == nil && id != "" {
		_, err = tx.Exec(`INSERT INTO schedule_requests (name, id, digest, version, changed) VALUES (?, ?, ?, ?, 1) ON CONFLICT DO NOTHING`, name, id, digest, version)
	}
	if err != nil {
		return err
	}
	var result gen.Result
	_ = decode(summary, &result, gen.DecodeResult) // one damaged plan must not keep the store shut; reading it will say so
	return writeMeta(tx, name, &meta{Info: brief(&result.Analysis, version, int(rows)), Stamp: rand.Text(), Previous: version - 1, ProblemIn: version})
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
		for key := range drop(calendar) {
			if !firstCalendarKeys[key] {
				drop(calendar, key)
			}
		}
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

var firstCalendarKeys = map[string]bool{
	"working_days": true, "hours": true, "day_hours": true, "holidays": true, "exceptions": true, "ics": true, "base": true,
}
