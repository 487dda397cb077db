package schedule_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
)

// The limits that a small request can reach are in testdata/cases/limits.yaml.

func TestLimitsAreRefused(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	manyModes := object{"id": "a", "modes": slices.Repeat([]object{{"duration": 1}}, gen.LimitModes+1)}
	var wide [2][]object
	for i := range 3000 {
		wide[i%2] = append(wide[i%2], object{"id": fmt.Sprint(i), "duration": 1})
	}
	group := func(id string, steps []object, after ...any) object {
		return object{"id": id, "dependencies": append([]any{}, after...), "methods": []object{{"ordered": false, "steps": steps}}}
	}
	for _, c := range []struct {
		limit   int
		request object
	}{
		{gen.LimitActivities, object{"schedule_name": "x", "activities": slices.Repeat([]object{{"id": ""}}, gen.LimitActivities+1)}},
		{gen.LimitResources, largeRequest(1, gen.LimitResources+1)},
		{gen.LimitLinks, object{"schedule_name": "x", "activities": []object{group("a", wide[0]), group("b", wide[1], object{"id": "a", "lag": -1})}}},
		{gen.LimitModes, object{"schedule_name": "x", "activities": []object{manyModes}}},
	} {
		result := send(t, session, "schedule_activities", c.request)
		if reason := result["reason"].(string); result["status"] != "error" || !strings.Contains(reason, fmt.Sprint(" ", c.limit)) {
			t.Errorf("past %d: %.300s", c.limit, reason)
		}
	}
}

// numbered returns copies of an activity with the ids 0, 1 and so on.
func numbered(count int, activity object) (list []object) {
	for i := range count {
		list = append(list, maps.Clone(activity))
		list[i]["id"] = fmt.Sprint(i)
	}
	return list
}

func planOf(t *testing.T, request object) gen.Result {
	t.Helper()
	request["schedule_name"], request["detail"] = "limits", "full"
	return parseJSON[gen.Result](t, sendRaw(t, runtimetest.Start(t, scheduleServer()), "schedule_activities", request))
}

func TestTimesThatAddUpPastTheLimitAreRefused(t *testing.T) {
	const most = (1 << 58) / 1_000_000_000_000_000
	for count, refused := range map[int]bool{most: false, most + 1: true} {
		if result := planOf(t, object{"activities": numbered(count, object{"duration": 1e15})}); strings.Contains(result.Reason, "coarser unit") != refused {
			t.Errorf("%d of the longest duration: %s", count, result.Reason)
		}
	}
}

func TestADomainIsExpandedUpToItsLimits(t *testing.T) {
	// Each level of count takes one off n, and each of halve calls the next twice.
	tasks := []object{{"name": "count", "methods": []object{
		{"requires": object{"n": 0}, "steps": []object{}},
		{"requires": object{"n": object{"min": 1}}, "steps": []object{{"task": "tick"}, {"task": "count"}}},
	}}, {"name": "halve0", "methods": []object{{"steps": []object{}}}}}
	for level := 1; level <= 16; level++ {
		lower := object{"task": fmt.Sprint("halve", level-1)}
		tasks = append(tasks, object{"name": fmt.Sprint("halve", level), "methods": []object{{"steps": []object{lower, lower}}}})
	}
	domain := object{"tasks": tasks, "actions": []object{{"name": "tick", "duration": 1, "effects": object{"n": object{"add": -1}}}}}
	for _, c := range []struct {
		task   string
		n      int
		begins string
	}{
		{"count", gen.LimitRecursion - 10, "Scheduled"}, {"count", gen.LimitRecursion + 1, "Runaway recursion"},
		{"halve14", 0, "Scheduled"}, {"halve15", 0, "Runaway recursion"},
	} {
		result := planOf(t, object{"activities": []object{{"id": "x", "task": c.task}}, "domain": domain, "constraints": object{"state": object{"n": c.n}}})
		if !strings.HasPrefix(result.Reason, c.begins) {
			t.Errorf("%s with n = %d: %.300s", c.task, c.n, result.Reason)
		}
	}
}

func TestASearchForAnOrderRunsOutOfSteps(t *testing.T) {
	// Only even sums can be made, but the planner has to try every subset to see that.
	list := []object{{"id": "odd", "duration": 1, "requires": object{"sum": 301}}}
	for i := range 24 {
		list = append(list, object{"id": fmt.Sprint(i), "duration": 1, "effects": object{"sum": object{"add": 2 * (i + 1)}}})
	}
	if result := planOf(t, object{"activities": list}); !strings.HasPrefix(result.Reason, "No plan found in the time") || result.Analysis.Infeasible {
		t.Errorf("got %.300s", result.Reason)
	}
}

func TestConflictsAreAllCountedButNotAllListed(t *testing.T) {
	list := numbered(60, object{"duration": 1, "resources": []string{"r"}})
	for i := range 1100 {
		for _, twin := range "ab" {
			list = append(list, object{"id": fmt.Sprint(i, twin), "duration": 1, "release": 2 + 2*i, "resources": []string{"r"}})
		}
	}
	a := planOf(t, object{"activities": list, "resources": object{"r": 1}, "constraints": object{"level_resources": false, "time_limit_ms": 1}}).Analysis
	if a.ResourceConflicts != 1101 || len(a.Conflicts) != 1000 || a.Conflicts[0].Demand != 60 || len(a.Conflicts[0].Activities) != 50 {
		t.Errorf("%d conflicts counted and %d listed, from %+v", a.ResourceConflicts, len(a.Conflicts), a.Conflicts[:1])
	}
}

func TestLargerPlansGetFewerSuggestions(t *testing.T) {
	for size, want := range map[int]int{2500: 8, 2501: 7, 20_000: 1, 20_001: 0} {
		// Four resources are each tried with one more and two more, to no gain, before the longest activity is shortened.
		list, resources := numbered(size, object{"duration": 0}), object{}
		for r := range 5 {
			resources[fmt.Sprint("r", r)] = 3
			list[2*r]["duration"], list[2*r]["resources"] = 2, object{fmt.Sprint("r", r): 3}
			list[2*r+1]["duration"], list[2*r+1]["resources"] = 2, object{fmt.Sprint("r", r): 2}
		}
		trace := planOf(t, object{"activities": list, "resources": resources, "constraints": object{"trace": true, "time_limit_ms": 600_000}}).Analysis.Trace
		if got := strings.Count(strings.Join(trace, "\n"), "temporal: with "); got != want {
			t.Errorf("%d activities: %d cases were solved, want %d", size, got, want)
		}
	}
}
