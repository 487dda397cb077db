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

// chore is a random activity with skills or an effort, a family, a due date and a cost, whose best plan can be found by trying all.
type chore struct {
	id, skill, family string
	// length is its effort if most is set, and otherwise its duration.
	length, due, cost float64
	people, most      int
	after             int
	// other, unless nil, is a second mode, with its own length, cost, skill and people.
	other *chore
}

// modes returns each way to do the chore.
func (c chore) modes() []chore {
	if c.other == nil {
		return []chore{c}
	}
	other := *c.other
	other.id, other.family, other.due, other.after = c.id, c.family, c.due, c.after
	return []chore{c, other}
}

type worker struct {
	name           string
	skills         []string
	capacity, rate float64
}

var (
	workers = []worker{{"ann", []string{"go", "sql"}, 1, 9}, {"bob", []string{"go"}, 1, 4}, {"cy", []string{"go", "sql"}, 0.5, 3}}
	setups  = map[string]map[string]float64{"alu": {"steel": 1}, "steel": {"alu": 3}}
)

func (c chore) way() object {
	way := object{"duration": c.length, "skills": object{c.skill: c.people}, "cost": c.cost}
	if c.most > 0 {
		way["effort"], way["max_people"] = c.length, c.most
		delete(way, "duration")
	}
	return way
}

func (c chore) activity(all []chore) object {
	a := c.way()
	if c.other != nil {
		a = object{"modes": []object{a, c.other.way()}}
	}
	a["id"], a["due"] = c.id, c.due
	if c.family != "" {
		a["family"], a["resources"] = c.family, []string{"mill"}
	}
	if c.after >= 0 {
		a["dependencies"] = []string{all[c.after].id}
	}
	return a
}

// staffed returns how long a chore takes a set of the workers, and what it costs, or false if they cannot do it.
func (c chore) staffed(set int) (duration, cost float64, names []string, ok bool) {
	var pace, rate float64
	for k, w := range workers {
		if set&(1<<k) == 0 {
			continue
		}
		if !slices.Contains(w.skills, c.skill) || c.most == 0 && w.capacity < 1 {
			return 0, 0, nil, false
		}
		pace, rate, names = pace+w.capacity, rate+w.capacity*w.rate, append(names, w.name)
	}
	if duration = c.length; c.most > 0 {
		duration /= pace
	}
	return duration, c.cost + duration*rate, names, len(names) >= c.people && len(names) <= max(c.people, c.most)
}

// everyPlan calls visit with the measures of each order of the chores, with each choice of people.
func everyPlan(chores []chore, ends, free map[string]float64, family string, sum map[string]float64, visit func(map[string]float64)) {
	if len(ends) == len(chores) {
		visit(sum)
	}
	var ways []chore
	for _, c := range chores {
		ways = append(ways, c.modes()...)
	}
	for _, c := range ways {
		if _, placed := ends[c.id]; placed || c.after >= 0 && ends[chores[c.after].id] == 0 {
			continue
		}
		for set := 1; set < 1<<len(workers); set++ {
			duration, cost, names, ok := c.staffed(set)
			if !ok {
				continue
			}
			start, setup, next := 0.0, setups[family][c.family], family
			if c.after >= 0 {
				start = ends[chores[c.after].id]
			}
			if c.family != "" {
				start, names, next = max(start, free["mill"]+setup), append(names, "mill"), c.family
			}
			for _, name := range names {
				start = max(start, free[name])
			}
			end, ends, free := start+duration, maps.Clone(ends), maps.Clone(free)
			for _, name := range names {
				free[name] = end
			}
			ends[c.id] = end
			everyPlan(chores, ends, free, next, map[string]float64{
				"makespan": max(sum["makespan"], end), "lateness": sum["lateness"] + max(0, end-c.due), "cost": sum["cost"] + cost, "setup_time": sum["setup_time"] + setup,
			}, visit)
		}
	}
}

func TestMixturesOfFeaturesGetTheBestPlan(t *testing.T) {
	session, resources := runtimetest.Start(t, scheduleServer()), object{"mill": object{"setup_times": setups}}
	for _, w := range workers {
		resources[w.name] = object{"skills": w.skills, "capacity": w.capacity, "rate": w.rate}
	}
	var proved, impossible int
	const rounds, withoutModes = 60, 40
	for seed := range uint64(rounds) {
		random, chores, list := rand.New(rand.NewPCG(seed, 8)), make([]chore, 4), []object{}
		draw := func(i int) chore {
			c := chore{
				id: fmt.Sprint("c", i), skill: []string{"go", "sql"}[random.IntN(2)], family: []string{"", "alu", "steel"}[random.IntN(3)], people: 1,
				length: float64(1 + random.IntN(6)), due: float64(2 + random.IntN(10)), cost: float64(random.IntN(5)), most: random.IntN(4), after: max(-1, random.IntN(i+3)-3),
			}
			if c.skill == "go" && c.most != 1 {
				c.people += random.IntN(2)
			}
			return c
		}
		for i := range chores {
			if chores[i] = draw(i); seed >= withoutModes && i%2 == 0 {
				chores[i].other = new(draw(i))
			}
			list = append(list, chores[i].activity(chores))
		}
		goals := []string{"lateness", "makespan", "cost", "setup_time"}
		random.Shuffle(len(goals), func(i, j int) { goals[i], goals[j] = goals[j], goals[i] })
		goals, deadline := goals[:1+random.IntN(3)], float64(6+random.IntN(14))
		rank := func(sum map[string]float64) (levels []float64) {
			for _, goal := range goals {
				levels = append(levels, math.Round(sum[goal]*1e5))
			}
			return levels
		}
		var best []float64
		shortest := math.Inf(1)
		everyPlan(chores, map[string]float64{}, map[string]float64{}, "", map[string]float64{}, func(sum map[string]float64) {
			if shortest = min(shortest, sum["makespan"]); sum["makespan"] <= deadline+1e-9 && (best == nil || slices.Compare(rank(sum), best) < 0) {
				best = rank(sum)
			}
		})
		request := object{"schedule_name": fmt.Sprint(seed), "activities": list, "resources": resources, "constraints": object{"objective": goals, "deadline": deadline}}
		result := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request))
		a := result.Analysis
		got := rank(map[string]float64{"makespan": a.Makespan, "lateness": codec.Or(a.WeightedLateness, 0), "cost": codec.Or(a.Cost, 0), "setup_time": codec.Or(a.SetupTime, 0)})
		if a.Infeasible != (best == nil) || best != nil && (!slices.Equal(got, best) || a.LowerBound > shortest+1e-9) {
			t.Fatalf("seed %d: %s: %v with a bound of %v, want %v and at most %v\n%s", seed, result.Reason, got, a.LowerBound, best, shortest, jsonOf(t, request))
		}
		if a.Optimal {
			proved++
		} else if a.Infeasible {
			impossible++
		}
	}
	if proved < rounds/2 || impossible == 0 {
		t.Errorf("of %d, %d were proved optimal and %d impossible: too few to tell", rounds, proved, impossible)
	}
}
