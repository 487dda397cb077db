package format_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/content"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// arguments are those of a call, as a client would write them.
type arguments = map[string]any

// client calls the tools of a server.
type client struct {
	testing.TB
	session runtime.Caller
}

func server() runtime.Server {
	return runtime.Server{Catalog: content.Server, Modules: map[string]runtime.Constructor{"schedule": schedule.New}}
}

// connect allows paths in the test's temporary folders, the package's own and the shared data.
func connect(t testing.TB) client {
	return client{t, runtimetest.Start(t, server(), "--allow-dir", filepath.Dir(t.TempDir()), "--allow-dir", ".", "--allow-dir", sharedFolder(), "--max-result", "33554432")}
}

func sharedFolder() string {
	folder, err := filepath.EvalSymlinks("../../../../../shared/data")
	if err != nil {
		return "."
	}
	return folder
}

func (c client) try(tool string, args any) (runtime.Result, error) {
	c.Helper()
	text, err := json.Marshal(args)
	if err != nil {
		c.Fatal(err)
	}
	return c.session.CallTool(c.Context(), tool, text)
}

func call[T any](c client, tool string, args any) (out T) {
	c.Helper()
	result, err := c.try(tool, args)
	if err == nil {
		err = json.Unmarshal(result.Structured, &out)
	}
	if err != nil {
		c.Fatalf("%s: %.1000v", tool, err)
	}
	return out
}

// refuses checks that a call fails with a reason that has those words.
func (c client) refuses(tool string, args any, want string) {
	c.Helper()
	_, err := c.try(tool, args)
	var failure gen.Failure
	if refusal, is := errors.AsType[*runtime.ToolError](err); !is || json.Unmarshal(refusal.Structured, &failure) != nil || !strings.Contains(failure.Reason, want) {
		c.Errorf("%s %.200v: got %.400v, want %q", tool, args, err, want)
	}
}

func (c client) schedule(request string) gen.Result {
	c.Helper()
	return call[gen.Result](c, "schedule_activities", json.RawMessage(request))
}

func (c client) importFile(args arguments) gen.Result {
	c.Helper()
	args["detail"] = "full"
	return call[gen.Result](c, "import_schedule", args)
}

func (c client) export(name, format string) string {
	c.Helper()
	return c.exportWith(arguments{"schedule_name": name, "format": format})
}

func readText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// outline lists each row's id with its dates, or its times if it has none.
func outline(result gen.Result) string {
	var rows []string
	for _, row := range result.Schedule {
		if row.StartDate != nil {
			rows = append(rows, fmt.Sprintf("%s %s %s", row.ID, (*row.StartDate)[5:16], (*row.EndDate)[5:16]))
		} else {
			rows = append(rows, fmt.Sprintf("%s %v %v", row.ID, row.Start, row.End))
		}
	}
	return strings.Join(rows, "; ")
}

func (c client) wantOutline(result gen.Result, want string) {
	c.Helper()
	if got := outline(result); got != want {
		c.Errorf("got  %s\nwant %s", got, want)
	}
}

func (c client) wantFloats(result gen.Result, want string) {
	c.Helper()
	var floats []string
	for _, row := range result.Schedule {
		floats = append(floats, fmt.Sprint(row.TotalFloat))
	}
	if got := strings.Join(floats, " "); got != want {
		c.Errorf("total floats %s, want %s", got, want)
	}
}

func (c client) wantWarning(result gen.Result, want string) {
	c.Helper()
	if all := strings.Join(result.Analysis.Warnings, "\n"); !strings.Contains(all, want) {
		c.Errorf("no warning has %q:\n%s", want, all)
	}
}

func (c client) replan(args arguments) gen.Result {
	c.Helper()
	return call[gen.Result](c, "replan_schedule", args)
}

func (c client) exportWith(args arguments) string {
	c.Helper()
	return *call[gen.ExportScheduleOutput](c, "export_schedule", args).Content
}

// save returns the path of a new file.
func (c client) save(name, content string) string {
	c.Helper()
	path := filepath.Join(c.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		c.Fatal(err)
	}
	return path
}
