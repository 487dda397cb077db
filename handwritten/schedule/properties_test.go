package schedule_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
)

// job is a random activity over a counter, a colour and a crew, which the tests judge by rules of their own.
type job struct {
	id             string
	duration, crew int
	after          []string
	// least and most bound the counter; -1 is no bound.
	least, most, add int
	needs, sets      string
	methods          [][]job
}

type situation struct {
	count  int
	colour string
}

func (j job) fits(s situation) bool {
	return (j.least < 0 || s.count >= j.least) && (j.most < 0 || s.count <= j.most) && (j.needs == "" || j.needs == s.colour)
}

func (j job) apply(s situation) situation {
	if s.count += j.add; j.sets != "" {
		s.colour = j.sets
	}
	return s
}

func (j job) activity() object {
	a := object{"id": j.id, "dependencies": append([]string{}, j.after...)}
	if j.methods != nil {
		var methods []object
		for _, steps := range j.methods {
			methods = append(methods, object{"steps": activities(steps)})
		}
		a["methods"] = methods
		return a
	}
	requires, effects, bounds := object{}, object{}, object{}
	for name, bound := range map[string]int{"min": j.least, "max": j.most} {
		if bound >= 0 {
			bounds[name], requires["count"] = bound, bounds
		}
	}
	if j.needs != "" {
		requires["colour"] = j.needs
	}
	if j.add != 0 {
		effects["count"] = object{"add": j.add}
	}
	if j.sets != "" {
		effects["colour"] = j.sets
	}
	a["duration"], a["resources"], a["requires"], a["effects"] = j.duration, object{"crew": j.crew}, requires, effects
	return a
}

func activities(jobs []job) (list []object) {
	for _, j := range jobs {
		list = append(list, j.activity())
	}
	return list
}

const crewSize = 3

func randomJob(random *rand.Rand, id string, fluents bool) job {
	j := job{id: id, duration: random.IntN(5), crew: random.IntN(crewSize), least: -1, most: -1}
	if !fluents {
		return j
	}
	j.add = []int{-2, -1, 0, 0, 1, 2}[random.IntN(6)]
	j.least, j.most = []int{-1, -1, 1, 2}[random.IntN(4)], []int{-1, -1, -1, -1, 3}[random.IntN(5)]
	j.needs, j.sets = []string{"", "", "", "red", "blue"}[random.IntN(5)], []string{"", "", "red", "blue"}[random.IntN(4)]
	return j
}

func randomJobs(random *rand.Rand, count int, hybrid bool) (jobs []job) {
	for i := range count {
		j := randomJob(random, fmt.Sprint("a", i), hybrid)
		if hybrid && random.IntN(4) == 0 {
			step := func(name string) job { return randomJob(random, j.id+name, true) }
			j.methods = [][]job{{step("x"), step("y")}, {step("z")}}
		}
		for _, before := range jobs {
			if random.IntN(count) == 0 {
				j.after = append(j.after, before.id)
			}
		}
		jobs = append(jobs, j)
	}
	return jobs
}

var startingSituation = situation{count: 2, colour: "red"}

func jobRequest(jobs []job) object {
	return object{
		"schedule_name": "random", "activities": activities(jobs), "resources": object{"crew": crewSize},
		"constraints": object{"state": object{"count": startingSituation.count, "colour": startingSituation.colour}},
	}
}

// possible tries every method and order.
func possible(jobs []job, s situation) bool {
	for i, j := range jobs {
		rest := slices.Delete(slices.Clone(jobs), i, i+1)
		if slices.ContainsFunc(rest, func(other job) bool { return slices.Contains(j.after, other.id) }) {
			continue
		}
		for _, steps := range j.methods {
			steps = slices.Clone(steps)
			if steps[len(steps)-1].id = j.id; len(steps) > 1 {
				steps[1].after = []string{steps[0].id}
			}
			if possible(slices.Concat(rest, steps), s) {
				return true
			}
		}
		if j.methods == nil && j.fits(s) && possible(rest, j.apply(s)) {
			return true
		}
	}
	return len(jobs) == 0
}

func rowsByID(result gen.Result) map[string]gen.Row {
	rows := map[string]gen.Row{}
	for _, row := range result.Schedule {
		rows[row.ID] = row
	}
	return rows
}

// violation returns the first link or capacity that the rows break, or "".
func violation(jobs []job, rows map[string]gen.Row) string {
	for _, j := range jobs {
		for _, before := range j.after {
			if rows[j.id].Start < rows[before].End {
				return j.id + " starts before " + before + " ends"
			}
		}
	}
	for _, row := range rows {
		var crew float64
		for _, other := range rows {
			if other.Start <= row.Start && row.Start < other.End {
				crew += other.Resources["crew"]
			}
		}
		if crew > crewSize {
			return fmt.Sprint("the crew is overloaded at ", row.Start)
		}
	}
	return ""
}

// unmetCondition gives each effect a random instant within its job, and returns a job whose condition then fails.
func unmetCondition(random *rand.Rand, jobs []job, rows map[string]gen.Row) string {
	var steps []job
	for _, j := range jobs {
		steps = append(steps, slices.Concat(append(j.methods, []job{j})...)...)
	}
	steps = slices.DeleteFunc(steps, func(j job) bool { return j.methods != nil || rows[j.id].ID == "" })
	at := map[string]float64{}
	for _, j := range steps {
		at[j.id] = rows[j.id].Start + float64(j.duration)*(0.01+0.98*random.Float64())
	}
	slices.SortFunc(steps, func(a, b job) int { return int(1e6 * (at[a.id] - at[b.id])) })
	s := startingSituation
	for _, j := range steps {
		if !j.fits(s) {
			return j.id
		}
		s = j.apply(s)
	}
	return ""
}

func TestAPlanIsFoundExactlyWhenOneExists(t *testing.T) {
	session, found := runtimetest.Start(t, scheduleServer()), 0
	const rounds = 300
	for seed := range uint64(rounds) {
		random := rand.New(rand.NewPCG(seed, 1))
		jobs := randomJobs(random, 2+random.IntN(4), true)
		for i := range jobs {
			// Steps that take no time have no instant of their own to be judged at.
			for _, steps := range append(jobs[i].methods, jobs[i:i+1]) {
				for k := range steps {
					steps[k].duration++
				}
			}
		}
		request := jobRequest(jobs)
		result := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request))
		if exists := possible(jobs, startingSituation); exists != (result.Status == gen.StatusSuccess) || exists == result.Analysis.Infeasible {
			t.Fatalf("a plan exists: %v, but got %q for %s", exists, result.Reason, jsonOf(t, request))
		}
		if result.Status != gen.StatusSuccess {
			continue
		}
		found++
		rows := rowsByID(result)
		for range 10 {
			if fault := violation(jobs, rows) + unmetCondition(random, jobs, rows); fault != "" {
				t.Fatalf("%s in %s\nfor %s", fault, jsonOf(t, result.Schedule), jsonOf(t, request))
			}
		}
	}
	if found < rounds/5 || found > rounds*4/5 {
		t.Errorf("%d of %d cases had a plan: too few of one kind to tell", found, rounds)
	}
}

func TestFloatsAndSuggestionsHold(t *testing.T) {
	session, suggested := runtimetest.Start(t, scheduleServer()), 0
	for seed := range uint64(40) {
		jobs := randomJobs(rand.New(rand.NewPCG(seed, 2)), 9, false)
		plan := func(request object) gen.Result {
			return parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request))
		}
		result := plan(jobRequest(jobs))
		free, latest := rowsByID(result), rowsByID(result)
		for id, row := range rowsByID(result) {
			slipped := maps.Clone(free)
			slipped[id] = gen.Row{Start: row.Start + row.FreeFloat, End: row.End + row.FreeFloat, Resources: row.Resources}
			latest[id] = gen.Row{Start: row.Start + row.TotalFloat, End: row.End + row.TotalFloat, Resources: row.Resources}
			if fault := violation(jobs, slipped); fault != "" || latest[id].End > result.Analysis.Makespan || row.FreeFloat > row.TotalFloat {
				t.Fatalf("seed %d: %s cannot use its floats: %s", seed, id, fault)
			}
		}
		if fault := violation(jobs, latest); fault != "" {
			t.Fatalf("seed %d: with every total float used, %s", seed, fault)
		}
		var claimed float64
		for _, suggestion := range result.Analysis.Suggestions {
			_, _ = fmt.Sscanf(suggestion, "one more of `crew` finishes %g", &claimed) // other suggestions do not match
		}
		larger := jobRequest(jobs)
		larger["resources"] = object{"crew": crewSize + 1}
		if gain := result.Analysis.Makespan - plan(larger).Analysis.Makespan; gain != claimed {
			t.Fatalf("seed %d: one more gains %v, but the suggestions are %q", seed, gain, result.Analysis.Suggestions)
		}
		if claimed > 0 {
			suggested++
		}
	}
	if suggested == 0 {
		t.Error("no case had a suggestion to check")
	}
}

func TestReplanningKeepsThePastAndMovesLittle(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 3))
		jobs := randomJobs(random, 10, false)
		before := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", jobRequest(jobs)))
		now := float64(random.IntN(int(before.Analysis.Makespan)))
		for _, delay := range []float64{0, 3} {
			progress := []object{}
			for _, row := range before.Schedule {
				if row.End <= now && row.Start < now {
					progress = append(progress, object{"id": row.ID, "status": "done"})
				} else if row.Start < now {
					progress = append(progress, object{"id": row.ID, "status": "started", "remaining": row.End - now + delay})
				}
			}
			after := parseJSON[gen.Result](t, sendRaw(t, session, "replan_schedule", object{"schedule_name": "random", "now": now, "progress": progress, "dry_run": true}))
			rows, differing := rowsByID(after), 0
			for _, old := range before.Schedule {
				row := rows[old.ID]
				if old.Start < now && row.Start != old.Start || old.Start >= now && row.Start < now {
					t.Fatalf("seed %d: at %v, %s went from %v to %v: %s", seed, now, old.ID, old.Start, row.Start, after.Reason)
				}
				if row.Start != old.Start || row.End != old.End {
					differing++
				}
			}
			if fault := violation(jobs, rows); fault != "" || differing != len(after.Analysis.Changes) || delay == 0 && differing > 0 || after.Analysis.Makespan > before.Analysis.Makespan+delay {
				t.Fatalf("seed %d, delay %v: %q, %d rows differ, in %s", seed, delay, fault, differing, jsonOf(t, after))
			}
		}
	}
}
