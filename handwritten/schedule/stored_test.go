package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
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
