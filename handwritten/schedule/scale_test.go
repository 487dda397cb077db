package schedule_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
	"github.com/tenon/tenon/handwritten/schedule"
)

// largeRequest has activities that each follow two of the 300 before them and,
// if there are resources, use three.
func largeRequest(activities, resources int) object {
	random := rand.New(rand.NewPCG(1, 1))
	list, supplies := make([]object, activities), object{}
	for r := range resources {
		supplies[fmt.Sprint("r", r)] = 10
	}
	for i := range list {
		list[i] = object{"id": fmt.Sprint("activity-", i), "duration": float64(1+random.IntN(80)) / 4}
		if i > 0 {
			earlier := func() string { return fmt.Sprint("activity-", i-1-random.IntN(min(i, 300))) }
			list[i]["dependencies"] = []string{earlier(), earlier()}
		}
		if resources > 0 {
			demand := object{}
			for _, r := range random.Perm(resources)[:3] {
				demand[fmt.Sprint("r", r)] = 1 + random.IntN(5)
			}
			list[i]["resources"] = demand
		}
	}
	return object{"schedule_name": "large", "activities": list, "resources": supplies}
}

// BenchmarkCall times schedule_activities from the bytes of its arguments to those
// of its result, storing included.
func BenchmarkCall(b *testing.B) {
	for _, size := range [][2]int{{0, 0}, {10_000, 0}, {10_000, 20}, {100_000, 0}} {
		b.Run(fmt.Sprintf("activities=%d/resources=%d", size[0], size[1]), func(b *testing.B) {
			module, err := schedule.New(storetest.SQLite(b).Host(b))
			if err != nil {
				b.Fatal(err)
			}
			arguments := []byte(jsonOf(b, largeRequest(size[0], size[1])))
			b.ReportAllocs()
			for b.Loop() {
				call, err := module.Table.Tools["schedule_activities"](arguments, codec.Options{Repair: true})
				if err == nil {
					_, err = call.Run(b.Context())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			reportPeakMemory(b)
		})
	}
}

// reportPeakMemory reports the process's peak resident size, where Linux tells it.
func reportPeakMemory(b *testing.B) {
	status, _ := os.ReadFile("/proc/self/status") // absent elsewhere
	_, after, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	if _, err := fmt.Sscan(after, &kib); err == nil {
		b.ReportMetric(kib/1024, "peak-MiB")
	}
}

func TestLargeSearchesEnd(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	const size = 3000
	relay, spenders, choices := make([]object, size), make([]object, size), make([]object, 60)
	for i := range size {
		relay[size-1-i] = object{"id": fmt.Sprint(i), "duration": 1, "requires": object{fmt.Sprint("f", i): i > 0}, "effects": object{fmt.Sprint("f", i+1): true}}
		spenders[i] = object{"id": fmt.Sprint(i), "duration": 1, "requires": object{"cash": object{"min": 1}}, "effects": object{"cash": object{"add": -1}}}
	}
	for i := range choices {
		method := func(duration int) object {
			return object{"steps": []object{{"id": fmt.Sprint("step", i), "duration": duration}}}
		}
		if choices[i] = (object{"id": fmt.Sprint(i), "methods": []object{method(5), method(2)}}); i > 0 {
			choices[i]["dependencies"] = []string{fmt.Sprint(i - 1)}
		}
	}
	for name, c := range map[string]struct {
		activities  []object
		constraints object
		makespan    float64
	}{
		"a chain of fluents listed backwards":   {relay, object{}, size},
		"a counter that is just enough":         {spenders, object{"state": object{"cash": size}}, 1},
		"a deadline that most methods yield to": {choices, object{"deadline": 181}, 180},
	} {
		request := object{"schedule_name": name, "activities": c.activities, "constraints": c.constraints}
		if result := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request)); result.Analysis.Makespan != c.makespan {
			t.Errorf("%s: %s, want a makespan of %v", name, result.Reason, c.makespan)
		}
	}
}

func TestAHugeFaultFitsInAResult(t *testing.T) {
	request := largeRequest(20_000, 0)
	list := request["activities"].([]object)
	for i := range list {
		list[i]["dependencies"] = []any{list[(i+1)%len(list)]["id"]}
	}
	text := sendRaw(t, runtimetest.Start(t, scheduleServer()), "schedule_activities", request)
	analysis := parseJSON[gen.Result](t, text).Analysis
	if len(text) > gen.LimitResultBytes || analysis.CircularDependencies != 1 || analysis.Truncated.Lists["cycles/*"] != 20_000 {
		t.Errorf("%d bytes: %.400s", len(text), text)
	}
}

func TestSimulatedFinishesFollowTheEstimates(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	risk := func(seed int) gen.Risk {
		// The two share a resource, so the second adds its 3 to the first.
		request := object{"schedule_name": "risk", "resources": object{"r": 1}, "constraints": object{"seed": seed}, "activities": []object{
			{"id": "a", "resources": []string{"r"}, "estimate": object{"optimistic": 10, "most_likely": 10, "pessimistic": 110}},
			{"id": "b", "resources": []string{"r"}, "duration": 3},
		}}
		return *parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request)).Analysis.Risk
	}
	got := risk(1)
	// This estimate is beta(1, 5), whose quantile at p is 1 - (1-p)^(1/5).
	for p, finish := range map[float64]float64{0.5: got.P50, 0.8: got.P80, 0.95: got.P95} {
		if want := 13 + 100*(1-math.Pow(1-p, 0.2)); math.Abs(finish-want) > 2 {
			t.Errorf("P%v is %v, want about %.1f", 100*p, finish, want)
		}
	}
	if got != risk(1) || got == risk(2) {
		t.Error("the finishes do not follow the seed")
	}
}

func TestManyUsesOfOneCounterOverlap(t *testing.T) {
	var activities []object
	for i := range 400 {
		activities = append(activities,
			object{"id": fmt.Sprint("make", i), "duration": 1, "effects": object{"stock": object{"add": 1}}},
			object{"id": fmt.Sprint("use", i), "duration": 1, "requires": object{"stock": object{"min": 1}}, "effects": object{"stock": object{"add": -1}}})
	}
	result := send(t, runtimetest.Start(t, scheduleServer()), "schedule_activities", object{"schedule_name": "stock", "activities": activities})
	if makespan := result["analysis"].(object)["makespan"].(float64); result["status"] != "success" || makespan > 40 {
		t.Errorf("800 activities that could overlap: %s", result["reason"])
	}
}

// trackedRequest is a dated plan in phases, for people who have skills and leave.
func trackedRequest(activities, people int) object {
	request, random := largeRequest(activities, 0), rand.New(rand.NewPCG(2, 2))
	resources, summaries := object{}, []object{}
	for p := range people {
		leave := day(firstMonday.AddDate(0, 0, random.IntN(200)))
		resources[fmt.Sprint("p", p)] = object{"rate": 400, "skills": []string{fmt.Sprint("s", p%20), fmt.Sprint("s", random.IntN(20))}, "calendar": object{"holidays": []string{leave}}}
	}
	for i, activity := range request["activities"].([]object) {
		if i%100 == 0 {
			summaries = append(summaries, object{"id": fmt.Sprint("phase-", i/100)})
		}
		activity["parent"], activity["skills"] = fmt.Sprint("phase-", i/100), []string{fmt.Sprint("s", random.IntN(min(20, people)))}
	}
	request["resources"], request["summaries"], request["constraints"] = resources, summaries, object{"start_date": day(firstMonday)}
	return request
}

// reportsAt reports all that was due by a time, and a day's more work on what is under way.
func reportsAt(plan gen.Result, now float64) (progress []object) {
	for _, row := range plan.Schedule {
		if row.End <= now {
			progress = append(progress, object{"id": row.ID, "status": "done"})
		} else if row.Start < now {
			progress = append(progress, object{"id": row.ID, "remaining": row.End - now + 1})
		}
	}
	return progress
}

// BenchmarkTracking times each call on a stored plan. Each is made by a new handler, which has nothing in its cache.
func BenchmarkTracking(b *testing.B) {
	for _, size := range [][2]int{{50, 5}, {5000, 200}} {
		db := storetest.SQLite(b)
		host := db.Host(b)
		call := func(tool string, in object) (result any) {
			module, err := schedule.New(host)
			if in["schedule_name"] = "large"; err != nil {
				b.Fatal(err)
			}
			call, err := module.Table.Tools[tool]([]byte(jsonOf(b, in)), codec.Options{Repair: true})
			if err == nil {
				result, err = call.Run(b.Context())
			}
			if err != nil {
				b.Fatal(err)
			}
			return result
		}
		request := trackedRequest(size[0], size[1])
		request["detail"] = "full"
		call("schedule_activities", request)
		session := runtimetest.Start(b, scheduleServer(), db.Args()...)
		const now = 100
		progress := reportsAt(parseJSON[gen.Result](b, sendRaw(b, session, "replan_schedule", object{"schedule_name": "large", "now": 0, "detail": "full"})), now)
		call("manage_schedule", object{"action": "set_baseline"})
		run := func(name, tool string, in object) {
			b.Run(fmt.Sprintf("activities=%d/%s", size[0], name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					call(tool, in)
				}
			})
		}
		run("replan", "replan_schedule", object{"now": now, "progress": progress, "dry_run": true})
		call("replan_schedule", object{"now": now, "progress": progress})
		run("replan-unchanged", "replan_schedule", object{"now": now})
		run("rows", "query_schedule", object{"resource": "p1"})
		run("load", "query_schedule", object{"load": "*"})
		run("why", "query_schedule", object{"why": fmt.Sprint("activity-", size[0]-1)})
		run("compare", "query_schedule", object{"compare_to": "baseline"})
		run("revert", "manage_schedule", object{"action": "revert", "version": 2})
	}
}
