package course_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course"
)

func TestClassClimbsALadderInOrder(t *testing.T) {
	c := start(t, "--course", "new")
	sheet, ladder := ladderSheet(120, 6)
	c.call("import_course", `{"content":%s}`, sheet)
	const term = `{"days":20,"minutesPerDay":2,"learners":9`
	before := c.call("export_course", `{"full":true}`).Raw
	drafted, plain := c.call("simulate_learners", term+`,"draft":[`+ladder+`]}`), c.call("simulate_learners", term+"}")
	want(t, c.call("export_course", `{"full":true}`), "@this", before)
	want(t, drafted, "tags.#.name", `["rung-00","rung-01","rung-02","rung-03","rung-04","rung-05"]`, "neverReached", "[]", "daily.#", "20",
		"draft.without", plain.Get("totals").Raw, "tags.0.unlockedDay", "1", "tags.5.unlockedBy", "9")
	days := drafted.Get("tags.#.unlockedDay").Array()
	if !slices.IsSortedFunc(days, func(a, b gjson.Result) int { return int(a.Int() - b.Int()) }) || days[5].Int() < 4 {
		t.Errorf("the gates open on days %v", days)
	}
	wantText(t, drafted.Get("model").Str, "Tenon's own model")

	c.call("create_strategy", ladder)
	stored := c.call("simulate_learners", term+"}")
	want(t, stored, "daily", drafted.Get("daily").Raw, "@this", c.call("simulate_learners", term+"}").Raw)
	if other := c.call("simulate_learners", term+`,"seed":2}`); other.Get("daily").Raw == stored.Get("daily").Raw {
		t.Error("another seed gave the same days")
	}
	for _, accuracy := range []float64{0, 0.7, 1} {
		if got := c.call("simulate_learners", term+`,"accuracy":%s}`, accuracy).Get("totals.accuracy").Num; got < accuracy-0.03 || got > accuracy+0.03 {
			t.Errorf("an accuracy of %v gave %v", accuracy, got)
		}
	}
}

func TestFindingsNameCauseAndRemedy(t *testing.T) {
	sheet, _ := ladderSheet(300, 3)
	gate := func(threshold string) string {
		return `"draft":[{"name":"G","description":"","implementingClass":"hierarchyDefinition","serializedData":{"prerequisites":{"rung-01":[{"tag":"rung-00","masteryThreshold":` +
			threshold + `}],"rung-02":[{"tag":"rung-01"}]}}}]`
	}
	c := start(t, "--course", "new")
	c.call("import_course", `{"content":%s}`, sheet)
	for arguments, parts := range map[string][]string{
		`"days":3,"minutesPerDay":1,` + gate(`{"minCount":500}`): {"of the 500 attempts needed", "lower minCount", "stays locked itself"},
		`"days":3,"minutesPerDay":1,` + gate(`{"minElo":3000}`):  {"lower minElo"},
		`"days":2,"minutesPerDay":9,` + gate(`{"minCount":500}`): {"while they are locked", "runs short of open cards"},
		`"days":1,"minutesPerDay":0.1`:                           {"never meets", "rung-02", "Rate them nearer"},
		`"days":5,"minutesPerDay":30`:                            {"run out on day", "Add cards"},
	} {
		wantText(t, c.call("simulate_learners", `{"learners":5,`+arguments+`}`).Get("findings").Raw, parts...)
	}
}

func TestLargeReportFitsAResultAndHasAChart(t *testing.T) {
	c := start(t, "--course", "new")
	c.call("import_course", `{"documents":`+largeCourse(400)+`}`)
	result, err := c.CallTool(t.Context(), "simulate_learners", json.RawMessage(`{"days":365,"minutesPerDay":0.1,"learners":1,"chart":true}`))
	if err != nil || len(result.Structured) > runtime.ResultBudget {
		t.Fatalf("got %d bytes, %v", len(result.Structured), err)
	}
	wantText(t, warnings(gjson.ParseBytes(result.Structured)), "of 203 tags", "full: true")
	if _, err := png.Decode(bytes.NewReader(result.Content[len(result.Content)-1].(runtime.Image).Data)); err != nil {
		t.Error(err)
	}
	want(t, c.call("simulate_learners", `{"days":1,"learners":1,"full":true}`), "tags.#", "203")
}

// impatient is cancelled once it has been asked a number of times.
type impatient struct {
	context.Context
	asked  *int
	cancel func()
}

func (i impatient) Value(key any) any {
	if *i.asked++; *i.asked == 20 {
		i.cancel()
	}
	return i.Context.Value(key)
}

func TestSimulationStopsWhenCancelled(t *testing.T) {
	module, err := course.New(hostFor(t, "demo"))
	if err != nil {
		t.Fatal(err)
	}
	call, err := module.Table.Tools["simulate_learners"]([]byte(`{"days":365,"learners":1}`), codec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// Each session's report of progress asks the context for its caller.
	patience := impatient{ctx, new(int), cancel}
	if _, err := call.Run(patience); !errors.Is(err, context.Canceled) || *patience.asked > 25 {
		t.Errorf("got %v after %d sessions", err, *patience.asked)
	}
	start(t).refuses("simulate_learners", `{"days":365,"learners":1000}`, fmt.Sprint("the limit is ", spec.LimitSimulatedMinutes))
}
