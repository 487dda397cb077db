package schedule_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"go.uber.org/goleak"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/content"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule"
)

type object = map[string]any

// exchange is one call of a case in testdata/cases, and what it must give.
type exchange struct {
	// Tool is schedule_activities for the first call of a case, and then replan_schedule.
	Tool string
	// In gets the case's name as its schedule_name. Example starts it from the spec's request of that name.
	In      object
	Example string
	// Fails lists what the reason of an error must contain; without it the call must succeed.
	Fails []string
	// Times has the start and end of every row. Rows and Analysis have some of the fields.
	Times    map[string][2]float64
	Rows     map[string]object
	Analysis object
	// Has lists some top-level keys, as query_schedule and manage_schedule give them.
	Has object
	// Says lists what must appear in the reason, a warning, a suggestion or the trace.
	Says []string
}

func scheduleServer() runtime.Server {
	return runtime.Server{Catalog: content.Server, Modules: map[string]runtime.Constructor{"schedule": schedule.New}}
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestExamples(t *testing.T) { runtimetest.RunExamples(t, scheduleServer(), nil) }

func TestCases(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	files, err := filepath.Glob("testdata/cases/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		for name, exchanges := range readCases(t, file) {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+name, func(t *testing.T) {
				for i, e := range exchanges {
					if e.Tool == "" {
						e.Tool = []string{"schedule_activities", "replan_schedule"}[min(i, 1)]
					}
					in := e.request(t, name)
					result := send(t, session, e.Tool, in)
					if problems := e.compare(result); len(problems) > 0 {
						t.Fatalf("call %d:\n%s\nin %s", i+1, strings.Join(problems, "\n"), jsonOf(t, result))
					}
					if e.Tool == "schedule_activities" {
						checkComposition(t, session, in, result)
					}
				}
			})
		}
	}
}

// checkComposition shows that schedule_activities is convert_activities and then run_planner.
func checkComposition(t *testing.T, session runtime.Caller, in, direct object) {
	t.Helper()
	composed := send(t, session, "convert_activities", in)
	warnings, _ := composed["analysis"].(object)["warnings"].([]any)
	if composed["status"] == "success" {
		problem := composed["problem"].(object)
		problem["schedule_name"] = "composed " + in["schedule_name"].(string)
		composed = send(t, session, "run_planner", object{"problem": problem})
		analysis := composed["analysis"].(object)
		// Unknown keys are reported, and dropped, by the conversion.
		for _, warning := range analysis["warnings"].([]any) {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
		analysis["schedule_name"], analysis["warnings"] = in["schedule_name"], warnings
		if want := direct["analysis"].(object); want["version"] != 1.0 && want["version"] != nil {
			analysis["version"], analysis["displaced_version"], analysis["warnings"] = want["version"], want["displaced_version"], want["warnings"]
		}
	} else if direct["reason"] == strings.ReplaceAll(composed["reason"].(string), "convert_activities", "schedule_activities") {
		return
	}
	if got, want := jsonOf(t, composed), jsonOf(t, direct); got != want {
		t.Errorf("composed: %s\ndirect:   %s", got, want)
	}
}

func readCases(t *testing.T, file string) (cases map[string][]exchange) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err == nil {
		data, err = yaml.YAMLToJSON(data)
	}
	if err == nil {
		decoder := json.NewDecoder(strings.NewReader(string(data)))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&cases)
	}
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return cases
}

func (e exchange) request(t *testing.T, name string) object {
	in := object{}
	for _, example := range gen.RequestExamples() {
		if example.ScheduleName == e.Example {
			in = parseJSON[object](t, jsonOf(t, &example))
		}
	}
	for key, value := range e.In {
		in[key] = value
	}
	if e.Tool != "run_planner" {
		in["schedule_name"] = cmp.Or(e.In["schedule_name"], any(name))
	}
	return in
}

func (e exchange) compare(result object) (problems []string) {
	complain := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	if failed := result["status"] == "error"; failed != (e.Fails != nil) {
		complain("status is %v", result["status"])
	}
	analysis, _ := result["analysis"].(object)
	reason, _ := result["reason"].(string)
	for key, want := range e.Has {
		if !includes(result[key], want) {
			complain("%s is %v, want %v", key, result[key], want)
		}
	}
	for _, text := range e.Fails {
		if !strings.Contains(reason, text) {
			complain("the reason lacks %q", text)
		}
	}
	for _, text := range e.Says {
		if !strings.Contains(fmt.Sprint(reason, analysis["warnings"], analysis["suggestions"], analysis["trace"]), text) {
			complain("nothing says %q", text)
		}
	}
	rows, times := object{}, map[string][2]float64{}
	list, _ := result["schedule"].([]any)
	for _, row := range list {
		row := row.(object)
		id := row["id"].(string)
		start, _ := row["start"].(float64)
		end, _ := row["end"].(float64)
		rows[id], times[id] = row, [2]float64{start, end}
	}
	if len(rows) != len(list) {
		complain("two rows have one id")
	}
	if e.Times != nil && fmt.Sprint(times) != fmt.Sprint(e.Times) {
		complain("times are %v\n     want %v", times, e.Times)
	}
	for id, want := range e.Rows {
		if (want == nil) != (rows[id] == nil) || want != nil && !includes(rows[id], want) {
			complain("row %s is %v, want %v", id, rows[id], want)
		}
	}
	for key, want := range e.Analysis {
		if !includes(analysis[key], want) {
			complain("%s is %v, want %v", key, analysis[key], want)
		}
	}
	return problems
}

// includes is equality, except that an object may have more keys than are wanted.
func includes(got, want any) bool {
	switch want := want.(type) {
	case object:
		fields, ok := got.(object)
		for key, value := range want {
			ok = ok && includes(fields[key], value)
		}
		return ok
	case []any:
		items, ok := got.([]any)
		return ok && slices.EqualFunc(items, want, includes)
	default:
		return got == want
	}
}

// send calls a tool and returns its result, or its failure.
func send(t testing.TB, session runtime.Caller, tool string, in any) object {
	t.Helper()
	return parseJSON[object](t, sendRaw(t, session, tool, in))
}

func sendRaw(t testing.TB, session runtime.Caller, tool string, in any) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), tool, json.RawMessage(jsonOf(t, in)))
	if failure, ok := errors.AsType[*runtime.ToolError](err); ok {
		return string(failure.Structured)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(result.Structured)
}

func jsonOf(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parseJSON[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.500s", err, text)
	}
	return value
}
