package schedule_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
)

// upset is a small plan after some events, for which the best revision can be found by trying all.
type upset struct {
	jobs []job
	old  map[string]gen.Row
	// begun has the starts that are fixed, and open the other jobs, each after its predecessors.
	begun             starts
	open              []job
	release, deadline map[string]int
}

type starts = map[string]int

// disturb draws delays, early finishes and deadlines, and returns the call that reports them.
func disturb(random *rand.Rand, jobs []job, old map[string]gen.Row) (*upset, object) {
	u := &upset{jobs: jobs, old: old, begun: starts{}, release: map[string]int{}, deadline: map[string]int{}}
	now, progress, update := random.IntN(3), []object{}, []object{}
	for i := range jobs {
		j, start, end := &jobs[i], int(old[jobs[i].id].Start), int(old[jobs[i].id].End)
		switch {
		case end <= now:
			u.begun[j.id], progress = start, append(progress, object{"id": j.id, "status": "done"})
		case start < now:
			remaining := max(1, end-now+random.IntN(4)-1)
			j.duration = now + remaining - start
			u.begun[j.id], progress = start, append(progress, object{"id": j.id, "status": "started", "remaining": remaining})
		default:
			change := object{"id": j.id}
			if u.release[j.id], u.open = now, append(u.open, *j); random.IntN(4) == 0 {
				u.release[j.id] = start + 1 + random.IntN(4)
				change["release"] = u.release[j.id]
			}
			if random.IntN(4) == 0 {
				u.deadline[j.id] = max(1, end+random.IntN(5)-2)
				change["deadline"] = u.deadline[j.id]
			}
			update = append(update, change)
		}
	}
	return u, object{"schedule_name": "random", "now": now, "progress": progress, "update": update}
}

// admits reports whether a job can start at a time, beside those that have starts.
func (u *upset) admits(s starts, j job, at int) bool {
	for t := at; t < at+j.duration; t++ {
		crew := j.crew
		for _, other := range u.jobs {
			if start, placed := s[other.id]; placed && start+other.duration > at && slices.Contains(j.after, other.id) {
				return false
			} else if placed && start <= t && t < start+other.duration {
				crew += other.crew
			}
		}
		if crew > crewSize {
			return false
		}
	}
	return at >= u.release[j.id]
}

func (u *upset) end(s starts) (end int) {
	for _, j := range u.jobs {
		end = max(end, s[j.id]+j.duration)
	}
	return end
}

// pushedEnd is the end of the plan, or of the old one if that is later, when work is put off in its old order.
func (u *upset) pushedEnd() (end int) {
	s := maps.Clone(u.begun)
	for _, j := range slices.SortedStableFunc(slices.Values(u.open), func(a, b job) int {
		return cmp.Or(cmp.Compare(u.old[a.id].Start, u.old[b.id].Start), cmp.Compare(u.old[a.id].TotalFloat, u.old[b.id].TotalFloat))
	}) {
		at := int(u.old[j.id].Start)
		for !u.admits(s, j, at) {
			at++
		}
		s[j.id] = at
	}
	for _, row := range u.old {
		end = max(end, int(row.End))
	}
	return max(end, u.end(s))
}

// rank is lateness, whether anything is pulled earlier, the end down to target, and movement in the given ticks a day.
func (u *upset) rank(s starts, target, ticks int) [4]int {
	rank, moveCost := [4]int{2: max(u.end(s), target)}, 0
	for _, j := range u.open {
		moveCost += j.duration * ticks
	}
	for _, j := range u.open {
		if deadline, set := u.deadline[j.id]; set {
			rank[0] += max(0, s[j.id]+j.duration-deadline)
		}
		if shift := s[j.id] - int(u.old[j.id].Start); shift != 0 {
			rank[1], rank[3] = max(rank[1], -cmp.Compare(shift, 0)), rank[3]+moveCost/len(u.open)+max(shift, -shift)*ticks
		}
	}
	return rank
}

// best returns the best rank of the plans that end by horizon.
func (u *upset) best(horizon, target, ticks int) [4]int {
	best, s := [4]int{1 << 30}, maps.Clone(u.begun)
	var extend func(open []job)
	extend = func(open []job) {
		if len(open) == 0 {
			if rank := u.rank(s, target, ticks); slices.Compare(rank[:], best[:]) < 0 {
				best = rank
			}
			return
		}
		for at := range horizon - open[0].duration + 1 {
			if u.admits(s, open[0], at) {
				s[open[0].id] = at
				extend(open[1:])
				delete(s, open[0].id)
			}
		}
	}
	extend(u.open)
	return best
}

func TestARevisionIsTheBestThatThereIs(t *testing.T) {
	session, pulled, moved := runtimetest.Start(t, scheduleServer()), 0, 0
	for seed := range uint64(90) {
		random := rand.New(rand.NewPCG(seed, 5))
		jobs := randomJobs(random, 4, false)
		for i := range jobs {
			jobs[i].duration, jobs[i].crew = 1+random.IntN(3), 1+random.IntN(crewSize)
		}
		// Two in three have dates, and one of those a second calendar, which takes another search.
		request, ticks := jobRequest(jobs), 1
		if seed%3 > 0 {
			request["constraints"], ticks = object{"start_date": "2027-03-01"}, 8*3600
		}
		if seed%3 == 2 {
			request["resources"] = object{"crew": object{"capacity": crewSize, "calendar": object{"holidays": []string{"2030-01-02"}}}}
		}
		u, events := disturb(random, jobs, rowsByID(parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request))))
		result, s := parseJSON[gen.Result](t, sendRaw(t, session, "replan_schedule", events)), starts{}
		for _, row := range result.Schedule {
			s[row.ID] = int(row.Start)
		}
		target := u.pushedEnd()
		got, want := u.rank(s, target, ticks), u.best(max(target, u.end(s))+1, target, ticks)
		if fault := violation(jobs, rowsByID(result)); got != want || fault != "" {
			t.Fatalf("seed %d: rank %v, want %v; %s %s\n%s\n%s\n%v", seed, got, want, fault, result.Reason, jsonOf(t, request), jsonOf(t, events), s)
		}
		pulled, moved = pulled+got[1], moved+min(got[3], 1)
	}
	if pulled < 5 || moved-pulled < 20 {
		t.Errorf("too few of one kind to tell: %d revisions moved work, and %d pulled some earlier", moved, pulled)
	}
}

func TestLatenessThatThePlanHadMovesNothing(t *testing.T) {
	session, request := runtimetest.Start(t, scheduleServer()), largeRequest(150, 4)
	for i, activity := range request["activities"].([]object) {
		activity["project"] = fmt.Sprint("p", i/50)
	}
	// The first plan is hurried, so that a second search would find one less late.
	request["constraints"] = object{"time_limit_ms": 1, "projects": object{"p0": object{"due": 10}, "p1": object{"due": 20}, "p2": object{"due": 30}}}
	first := send(t, session, "schedule_activities", request)
	if again := parseJSON[gen.Result](t, sendRaw(t, session, "replan_schedule", object{"schedule_name": "large", "now": 0})); again.Status != gen.StatusSuccess || len(again.Analysis.Changes) > 0 {
		t.Errorf("%s, and then: %s", first["reason"], again.Reason)
	}
}

func TestMuchNewWorkIsLevelledAroundTheOld(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	send(t, session, "schedule_activities", object{
		"schedule_name": "grown", "resources": object{"ann": 1, "bob": 1}, "activities": []object{{"id": "old", "duration": 2, "resources": []string{"bob"}}},
	})
	events := object{"schedule_name": "grown", "now": 0, "detail": "full", "add": numbered(499, object{"duration": 2, "any_of": []string{"ann", "bob"}})}
	if result := parseJSON[gen.Result](t, sendRaw(t, session, "replan_schedule", events)); result.Analysis.Makespan != 500 || len(result.Analysis.Changes) != 499 {
		t.Error(result.Reason)
	}
}

func TestAReplanKeepsAnyDeadlineThatAFirstPlanWould(t *testing.T) {
	session, request := runtimetest.Start(t, scheduleServer()), largeRequest(25, 4)
	best := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request)).Analysis
	request["constraints"] = object{"level_resources": false}
	for _, deadline := range []float64{best.Makespan, best.Makespan - 0.25, best.CriticalPathLength - 1} {
		send(t, session, "schedule_activities", request)
		constraints := object{"deadline": deadline, "level_resources": true}
		revised := parseJSON[gen.Result](t, sendRaw(t, session, "replan_schedule", object{"schedule_name": "large", "now": 0, "constraints": constraints}))
		anew := largeRequest(25, 4)
		anew["constraints"] = constraints
		first := parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", anew))
		cannot := strings.Contains(revised.Reason, "can no longer be met")
		if first.Status == gen.StatusSuccess && *revised.Analysis.Lateness > 0 || deadline >= best.Makespan && cannot || deadline < best.CriticalPathLength && !cannot {
			t.Errorf("by %v, a first plan gave %q and a replan %q", deadline, first.Reason, revised.Reason)
		}
	}
}

func TestOthersTakeOverFromSomeoneWhoGoesPartTime(t *testing.T) {
	session, people, activities := runtimetest.Start(t, scheduleServer()), object{}, numbered(1200, object{"skills": []string{"go"}})
	for k := range 40 {
		people[fmt.Sprint("p", k)] = object{"skills": []string{"go"}}
	}
	for i, activity := range activities {
		if activity["effort"] = 1 + i%5; i >= 100 {
			activity["dependencies"] = []string{fmt.Sprint(i - 100 + i%7)}
		}
	}
	send(t, session, "schedule_activities", object{"schedule_name": "team", "resources": people, "activities": activities})
	events := object{"schedule_name": "team", "now": 0, "resources": object{"p0": object{"capacity": []object{{"from": 1, "capacity": 0.5}}}}}
	// Half of one person in forty is worth little more than one of the plan's 90 days.
	if result := parseJSON[gen.Result](t, sendRaw(t, session, "replan_schedule", events)); codec.Or(result.Analysis.Slip, 90) > 15 {
		t.Error(result.Reason)
	}
}

func TestAPauseThatIsStillToComeIsNotAnEarlyEnd(t *testing.T) {
	session, request := runtimetest.Start(t, scheduleServer()), largeRequest(60, 4)
	activities := request["activities"].([]object)
	for i, activity := range activities {
		activity["project"] = fmt.Sprint("p", i/20)
	}
	request["resources"].(object)["ann"] = 1
	request["activities"] = append(activities,
		object{"id": "long", "duration": 4, "resources": []string{"ann"}, "interruptible": true, "deadline": 5},
		object{"id": "short", "duration": 1, "resources": []string{"ann"}, "release": 2, "deadline": 3})
	request["constraints"], request["detail"] = object{"projects": object{"p0": object{"due": 10}, "p1": object{"due": 20}, "p2": object{"due": 30}}}, "full"
	var progress []object
	for _, row := range parseJSON[gen.Result](t, sendRaw(t, session, "schedule_activities", request)).Schedule {
		if row.Start == 0 {
			progress = append(progress, object{"id": row.ID, "status": "started"})
		}
	}
	events := object{"schedule_name": "large", "now": 0, "progress": progress}
	if again := parseJSON[gen.Result](t, sendRaw(t, session, "replan_schedule", events)); again.Status != gen.StatusSuccess || len(again.Analysis.Changes) > 0 {
		t.Error(again.Reason)
	}
}
