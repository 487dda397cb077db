package schedule_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
)

func readPage(t *testing.T, session runtime.Caller, uri string) gen.PlanPage {
	t.Helper()
	contents, err := session.ReadResource(t.Context(), uri)
	if err != nil {
		t.Fatal(err)
	}
	if len(contents.Text) > gen.LimitResultBytes {
		t.Errorf("%s has %d bytes", uri, len(contents.Text))
	}
	return parseJSON[gen.PlanPage](t, contents.Text)
}

func TestABigPlanIsCutAndPaged(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		session := runtimetest.Start(t, scheduleServer(), db.Args()...)
		request := largeRequest(2000, 0)
		request["schedule_name"] = "Küche 1/2?"
		text := sendRaw(t, session, "schedule_activities", request)
		summary := parseJSON[gen.Result](t, text)
		cut := summary.Analysis.Truncated
		if len(text) > gen.LimitResultBytes || cut == nil || cut.RowsTotal != 2000 || int(cut.RowsShown) != len(summary.Schedule) || cut.RowsShown < 100 {
			t.Fatalf("%d bytes and %d rows, truncated %+v", len(text), len(summary.Schedule), cut)
		}
		uri, version, _ := strings.Cut(strings.Fields(cut.Rest)[1], "?")
		if version != "version=1" {
			t.Errorf("the rest is at %s", cut.Rest)
		}

		request["detail"] = "full"
		full := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request))
		var rows []gen.Row
		for next := &uri; next != nil; {
			page := readPage(t, session, *next)
			if (page.Analysis != nil) != (page.Page == 1) || page.Version != 2 {
				t.Errorf("page %d of version %d has analysis %v", page.Page, page.Version, page.Analysis)
			}
			rows, next = append(rows, page.Schedule...), page.Next
		}
		if len(rows) != 2000 || jsonOf(t, rows) != jsonOf(t, full.Schedule) {
			t.Errorf("the %d rows of the pages are not the %d of the full plan", len(rows), len(full.Schedule))
		}

		send(t, session, "schedule_activities", object{"schedule_name": request["schedule_name"], "activities": []object{}})
		if latest, first := readPage(t, session, uri), readPage(t, session, uri+"?version=1"); latest.RowsTotal != 0 || first.RowsTotal != 2000 || first.Versions != 3 {
			t.Errorf("the latest has %d rows, and the first of %d has %d", latest.RowsTotal, first.Versions, first.RowsTotal)
		}
		for uri, want := range map[string]string{uri + "?page=2": "pages 1 to 1", uri + "?version=4": "versions 1 to 3", "schedule://other": "no plan is stored"} {
			if _, err := session.ReadResource(t.Context(), uri); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v, want %q", uri, err, want)
			}
		}
	})
}

func TestConcurrentRevisionsAreAllKept(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		sessions := []runtime.Caller{runtimetest.Start(t, scheduleServer(), db.Args()...), runtimetest.Start(t, scheduleServer(), db.Args()...)}
		send(t, sessions[0], "schedule_activities", object{"schedule_name": "shared", "activities": []object{}})
		var writers sync.WaitGroup
		for s, session := range sessions {
			writers.Go(func() {
				for i := range 5 {
					add := fmt.Appendf(nil, `{"schedule_name": "shared", "now": 0, "add": [{"id": "%d-%d", "duration": 1}]}`, s, i)
					if _, err := session.CallTool(t.Context(), "replan_schedule", add); err != nil {
						t.Error(err)
					}
				}
			})
		}
		writers.Wait()
		if page := readPage(t, sessions[1], "schedule://shared"); page.RowsTotal != 10 || page.Versions != 11 {
			t.Errorf("%d rows in version %d, want 10 in 11", page.RowsTotal, page.Versions)
		}
	})
}

func TestAPlanThatIsNotStoredIsAnError(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	session := runtimetest.Start(t, scheduleServer(), "--data", notAFolder)
	if result := send(t, session, "schedule_activities", largeRequest(3, 0)); result["status"] != "error" || !strings.Contains(result["reason"].(string), "was not stored") {
		t.Errorf("got %s", jsonOf(t, result))
	}
}

func TestALongSearchReportsProgressAndStopsWhenCancelled(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	request := largeRequest(400, 4)
	request["constraints"] = object{"time_limit_ms": 600_000}
	session.Send(jsonOf(t, object{"jsonrpc": "2.0", "id": "long", "method": "tools/call",
		"params": object{"name": "schedule_activities", "arguments": request, "_meta": object{"progressToken": "p"}}}))
	if line := session.Next(); !strings.Contains(line, "notifications/progress") {
		t.Fatalf("got %.300s, want progress", line)
	}
	session.Send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"long"}}`)
	// This waits for the call before it on the same plan.
	_, err := session.ReadResource(t.Context(), "schedule://large")
	if err == nil || errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "no plan is stored") {
		t.Errorf("after cancelling: %v, want no stored plan", err)
	}
}

func TestProgressThatIsNotStoredIsAnError(t *testing.T) {
	db := storetest.SQLite(t)
	session := runtimetest.Start(t, scheduleServer(), db.Args()...)
	send(t, session, "schedule_activities", largeRequest(3, 0))
	err := db.Open(t, storage.Schema).Write(t.Context(), "", func(tx *store.Tx) error {
		_, err := tx.Exec(`CREATE TRIGGER full_disk BEFORE INSERT ON schedule_pages BEGIN SELECT RAISE(ABORT, 'disk full'); END`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	result := send(t, session, "replan_schedule", object{"schedule_name": "large", "now": 1, "progress": []object{{"id": "activity-0", "status": "started"}}})
	if page := readPage(t, session, "schedule://large"); result["status"] != "error" || page.Versions != 1 || page.Schedule[0].Status != nil {
		t.Errorf("%d versions after %s", page.Versions, result["reason"])
	}
}

// The plan in the file was stored by the first release. It has every key that has since been given a meaning, in
// shapes that are now refused, and rows holds what that release made of the next replan.
func TestAPlanInTheFirstFormatReplansAsItWould(t *testing.T) {
	data, err := os.ReadFile("testdata/first-format.json")
	if err != nil {
		t.Fatal(err)
	}
	// That release also took summaries that are each other's parent.
	const loop = `{\"id\":\"hen\",\"parent\":\"egg\"},{\"id\":\"egg\",\"parent\":\"hen\"}`
	file := parseJSON[struct {
		Plans, Pages   [][]any
		Repeated, Next object
		Rows           []any
	}](t, strings.ReplaceAll(string(data), `\"domain\":{`, `\"domain\":{\"summaries\":[`+loop+`],`))
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		old := db.Open(t, store.Schema{Name: storage.Schema.Name, Migrations: storage.Schema.Migrations[:1]})
		err := old.Write(t.Context(), "", func(tx *store.Tx) (err error) {
			for table, rows := range map[string][][]any{"schedule_plans": file.Plans, "schedule_pages": file.Pages} {
				for _, row := range rows {
					values := slices.Clone(row)
					for i, value := range values {
						if number, isNumber := value.(float64); isNumber {
							values[i] = int64(number)
						} else if text, _ := value.(string); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
							values[i] = []byte(text)
						}
					}
					if _, err = tx.Exec(`INSERT INTO `+table+` VALUES (`+store.Placeholders(len(values))+`)`, values...); err != nil {
						return err
					}
				}
			}
			return nil
		})
		if err := errors.Join(err, old.Close()); err != nil {
			t.Fatal(err)
		}
		session := runtimetest.Start(t, scheduleServer(), db.Args()...)
		if next := send(t, session, "replan_schedule", file.Next); !includes(next["schedule"], file.Rows) || next["analysis"].(object)["cost"] != nil {
			t.Errorf("got %s\nwant %s", jsonOf(t, next), jsonOf(t, file.Rows))
		}
		if again := send(t, session, "replan_schedule", file.Repeated); !includes(again["analysis"], object{"version": 2.0, "makespan": 13.0}) {
			t.Errorf("a repeated request gave %s", again["reason"])
		}
		for _, in := range []object{{"action": "set_baseline", "version": 1}, {"action": "copy", "new_name": "copy"}, {"action": "revert"}, {"action": "rename", "new_name": "new"}, {"action": "delete", "schedule_name": "copy"}} {
			in["schedule_name"] = cmp.Or(in["schedule_name"], "old")
			if result := send(t, session, "manage_schedule", in); result["status"] != "success" {
				t.Errorf("%v: %s", in, result["reason"])
			}
		}
		want := object{"plans": []any{object{"schedule_name": "new", "version": 3.0, "makespan": 11.0, "baseline_version": 1.0}}, "deleted": []any{"copy"}}
		if list := send(t, session, "query_schedule", object{}); !includes(list, want) {
			t.Errorf("the plans are %s", jsonOf(t, list))
		}
	})
}

func TestAVersionCostsLittleToStore(t *testing.T) {
	db := storetest.SQLite(t)
	session, request := runtimetest.Start(t, scheduleServer(), db.Args()...), largeRequest(2000, 0)
	request["constraints"] = object{"start_date": "2027-03-01"}
	send(t, session, "schedule_activities", request)
	const replans = 8
	for i := range replans {
		// The first of each two moves every activity.
		in := object{"schedule_name": "large", "now": 1, "progress": []object{{"id": "activity-0", "remaining": 30 + i/2}}, "detail": "full", "requestId": fmt.Sprint(i)}
		if first := sendRaw(t, session, "replan_schedule", in); i < 2 && first != sendRaw(t, session, "replan_schedule", in) {
			t.Errorf("repeating replan %d gave another result", i)
		}
	}
	if cut := readPage(t, session, "schedule://large").Analysis.Truncated; cut == nil || cut.Lists["changes"] != 2000 {
		t.Errorf("the stored analysis is cut as %+v", cut)
	}
	var bytes int64
	err := db.Open(t, storage.Schema).Read(t.Context(), func(tx *store.Tx) error {
		return tx.QueryRow(`SELECT (SELECT SUM(length(content)) FROM schedule_pages WHERE version > 1) + SUM(length(summary) + length(problem)) FROM schedule_plans WHERE version > 1`).Scan(&bytes)
	})
	if versions := readPage(t, session, "schedule://large").Versions; err != nil || versions != 1+replans/2 || bytes/replans > 45_000 {
		t.Errorf("%d versions, and %d bytes a replan: %v", versions, bytes/replans, err)
	}
}
