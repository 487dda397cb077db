package schedule_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
)

// withMethods has activities that each have two or three methods, of steps that compete for two resources.
func withMethods(random *rand.Rand, count int) (list []object) {
	for i := range count {
		var methods []object
		for m := range 2 + random.IntN(2) {
			var steps []object
			for s := range 1 + random.IntN(2) {
				steps = append(steps, object{
					"id": fmt.Sprintf("a%d.%d%d", i, m, s), "duration": 1 + random.IntN(5), "cost": random.IntN(9),
					"resources": [][]string{{}, {"crew"}, {"ann"}}[random.IntN(3)],
				})
			}
			methods = append(methods, object{"name": fmt.Sprint(m), "steps": steps})
		}
		a := object{"id": fmt.Sprint("a", i), "methods": methods}
		if random.IntN(3) > 0 {
			a["due"], a["weight"] = 2+random.IntN(8), 1+random.IntN(3)
		}
		if i > 0 && random.IntN(3) == 0 {
			a["dependencies"] = []string{fmt.Sprint("a", random.IntN(i))}
		}
		list = append(list, a)
	}
	return list
}

// everyChoice lists the activities with each choice of one method for each, in the user's order.
func everyChoice(list []object) (choices [][]object) {
	if len(list) == 0 {
		return [][]object{nil}
	}
	for _, method := range list[0]["methods"].([]object) {
		a := maps.Clone(list[0])
		a["methods"] = []object{method}
		for _, rest := range everyChoice(list[1:]) {
			choices = append(choices, append([]object{a}, rest...))
		}
	}
	return choices
}

func methodsOf(result gen.Result) (methods string) {
	for _, row := range result.Schedule {
		methods += codec.Or(row.Method, "")
	}
	return methods
}

func TestMethodsServeDueDatesAndTheObjective(t *testing.T) {
	session, switched, proved := runtimetest.Start(t, scheduleServer()), 0, 0
	objectives := [][]string{{}, {}, {"cost"}, {"makespan"}, {"lateness", "cost"}, {"makespan", "cost"}}
	const rounds = 36
	for seed := range uint64(rounds) {
		random, goals := rand.New(rand.NewPCG(seed, 9)), objectives[int(seed)%len(objectives)]
		list, constraints := withMethods(random, 3), object{"deadline": 99}
		if len(goals) > 0 {
			constraints = object{"objective": goals, "deadline": 7 + random.IntN(9)}
		}
		plan := func(list []object) (result gen.Result, rank []float64) {
			resources := object{"crew": object{"capacity": 1, "rate": 2}, "ann": object{"capacity": 1, "rate": 1}}
			result = parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", object{"schedule_name": "m", "activities": list, "resources": resources, "constraints": constraints}))
			a := result.Analysis
			for _, goal := range append(slices.Clip(goals), "lateness") {
				rank = append(rank, map[string]float64{"makespan": a.Makespan, "lateness": codec.Or(a.WeightedLateness, 0), "cost": codec.Or(a.Cost, 0)}[goal])
			}
			return result, rank
		}
		var want gen.Result
		var best []float64
		shortest := math.Inf(1)
		for _, choice := range everyChoice(list) {
			if result, rank := plan(choice); result.Status == gen.StatusSuccess {
				if shortest = min(shortest, result.Analysis.Makespan); best == nil || slices.Compare(rank, best) < 0 {
					want, best = result, rank
				}
			}
		}
		got, rank := plan(list)
		if a := got.Analysis; best == nil != a.Infeasible || best != nil && (!slices.Equal(rank, best) || methodsOf(got) != methodsOf(want) || a.LowerBound > shortest) {
			t.Fatalf("seed %d: methods %s give %v (%s), but %s give %v\n%s %s", seed, methodsOf(got), rank, got.Reason, methodsOf(want), best, jsonOf(t, list), jsonOf(t, constraints))
		}
		if best != nil && methodsOf(got) != "000" {
			switched++
		}
		if got.Analysis.Optimal {
			proved++
		}
	}
	if switched < rounds/2 || proved < rounds/2 {
		t.Errorf("of %d, %d took a later method and %d were proved optimal: too few to tell", rounds, switched, proved)
	}
}

// batch is work on a mill, which takes 2 to change over to its metal.
type batch struct {
	id, metal     string
	duration, due int
}

func (b batch) activity() object {
	run := object{"id": b.id + "run", "duration": b.duration, "resources": []string{"mill"}, "requires": object{"mill": b.metal}}
	change := object{"id": b.id + "set", "duration": 2, "resources": []string{"mill"}, "effects": object{"mill": b.metal}}
	return object{"id": b.id, "due": b.due, "methods": []object{{"requires": object{"mill": b.metal}, "steps": []object{run}}, {"steps": []object{change, run}}}}
}

// leastLateness tries every order.
func leastLateness(batches []batch, metal string, now int) (least int) {
	for i, b := range batches {
		end := now + b.duration
		if b.metal != metal {
			end += 2
		}
		if late := max(0, end-b.due) + leastLateness(slices.Delete(slices.Clone(batches), i, i+1), b.metal, end); i == 0 || late < least {
			least = late
		}
	}
	return least
}

func TestChangeoversByMethodsAreLeastLate(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	for seed := range uint64(6) {
		random, batches, list := rand.New(rand.NewPCG(seed, 10)), make([]batch, 4), []object{}
		for i := range batches {
			batches[i] = batch{fmt.Sprint("b", i), []string{"alu", "steel"}[random.IntN(2)], 1 + random.IntN(4), 1 + random.IntN(12)}
			list = append(list, batches[i].activity())
		}
		request := object{"schedule_name": "mill", "activities": list, "resources": object{"mill": 1}, "constraints": object{"state": object{"mill": "alu"}}}
		result := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request))
		if want := leastLateness(batches, "alu", 0); codec.Or(result.Analysis.WeightedLateness, -1) != float64(want) {
			t.Errorf("%v: %s %q, want a lateness of %d", batches, result.Reason, result.Analysis.Warnings, want)
		}
	}
}

// There are too many choices here to go through in order.
func TestManyMethodsYieldOnlyAsFarAsTheyMust(t *testing.T) {
	session, list := runtimetest.Start(t, scheduleServer()), make([]object, 300)
	for i := range list {
		method := func(name string, duration, cost int) object {
			return object{"name": name, "steps": []object{{"id": fmt.Sprint("step", i), "duration": duration, "cost": cost}}}
		}
		if list[i] = (object{"id": fmt.Sprint(i), "methods": []object{method("slow", 5, 3), method("quick", 2, 1+i%5)}}); i%10 == 0 {
			list[i]["due"] = 2
		}
	}
	plan := func(objective ...string) (quick int, a gen.Analysis) {
		request := object{"schedule_name": "many", "activities": list, "detail": "full", "constraints": object{"objective": append([]string{}, objective...)}}
		result := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request))
		return len(slices.DeleteFunc(result.Schedule, func(row gen.Row) bool { return codec.Or(row.Method, "") != "quick" })), result.Analysis
	}
	if quick, a := plan(); quick != 30 || *a.WeightedLateness != 0 {
		t.Errorf("%d are quick, with a lateness of %v; want the 30 that are due", quick, *a.WeightedLateness)
	}
	if quick, a := plan("cost"); quick != 120 || *a.Cost != 60*(1+2+3+3+3) {
		t.Errorf("%d are quick, at a cost of %v; want the 120 that are cheaper so", quick, *a.Cost)
	}
}
