package schedule_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
)

// A small request may multiply. Each of these gets a plan, or a refusal that names its limit, in little memory.
func TestRequestsThatMultiply(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	call := func(methods ...object) object {
		return object{"activities": []object{{"id": "x", "task": "t", "args": []string{"a"}}}, "domain": object{
			"tasks": []object{{"name": "t", "parameters": []string{"?a"}, "methods": methods}}, "actions": []object{{"name": "do", "duration": 1}},
		}}
	}
	facts, free, resources := object{}, object{}, object{}
	for i := range 25 {
		facts[fmt.Sprintf("p(o%d)", i)] = true
	}
	for i := range 8 {
		free[fmt.Sprintf("p(?v%d)", i)] = true
	}
	for i := range 800 {
		resources[fmt.Sprint("r", i)] = 1
	}
	unbound := call(object{"requires": free, "steps": []object{{"task": "do"}}})
	unbound["constraints"] = object{"state": facts}
	spenders := numbered(600, object{"duration": 1, "requires": object{"cash": object{"min": 1}}, "effects": object{"cash": object{"add": -1}}})
	phases := numbered(4000, object{"duration": 1})
	for i, activity := range phases {
		activity["parent"] = fmt.Sprint("phase", i%2)
	}
	for name, c := range map[string]struct {
		request object
		want    string
		mib     uint64
	}{
		"an argument that triples": {call(object{"steps": []object{{"task": "t", "args": []string{"g(?a,?a,?a)"}}}}), fmt.Sprint(gen.LimitArgumentBytes, " bytes"), 20},
		"eight free variables":     {unbound, "Scheduled 2 activities", 20},
		"steps that inherit resources": {object{"resources": resources, "activities": []object{
			{"id": "x", "resources": resources, "methods": []object{{"steps": numbered(15_000, object{"duration": 1})}}},
		}}, fmt.Sprint("limit of ", gen.LimitDemands), 300},
		"a counter with a loan": {object{
			"activities": append(spenders, object{"id": "loan", "duration": 1, "effects": object{"cash": object{"add": 600}}}), "constraints": object{"state": object{"cash": 300}},
		}, "in 2 days", 300},
		"a link between large phases": {object{"activities": phases, "summaries": []object{{"id": "phase0"}, {"id": "phase1", "dependencies": []string{"phase0"}}}}, "in 2 days", 300},
	} {
		var before, after runtime.MemStats
		c.request["schedule_name"] = name
		runtime.ReadMemStats(&before)
		reason := send(t, session, "schedule_activities", c.request)["reason"].(string)
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; !strings.Contains(reason, c.want) || used > c.mib {
			t.Errorf("%s: allocated %d MiB, for %.300s", name, used, reason)
		}
	}
}
