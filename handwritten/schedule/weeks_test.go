package schedule_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
)

var projectRuns = flag.Int("projects", 24, "how many random projects TestProjectsRunWeekAfterWeek runs")

const stamp = "2006-01-02T15:04:05"

var firstMonday = time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)

// site is a random project that is replanned again and again, with what the test knows of it by rules of its own.
type site struct {
	t       *testing.T
	session runtime.Caller
	random  *rand.Rand
	name    string
	// off has the days off of each person and, under "", of the project.
	off        map[string]map[string]bool
	activities map[string]object
	// starts and ends are the actual dates that were reported.
	starts, ends map[string]string
	now          time.Time
	plan         gen.Result
	calls        []string
}

var people = []string{"ann", "bob", "cy"}

func day(t time.Time) string { return t.Format(time.DateOnly) }

func instant(date *string) time.Time {
	t, _ := time.Parse(stamp, *date)
	return t
}

// worked returns the days of work between two times, from nine to five, for people who must all be there.
func (s *site) worked(from, to time.Time, resources map[string]float64) (days float64) {
	for d := from.Truncate(24 * time.Hour); d.Before(to); d = d.AddDate(0, 0, 1) {
		off := d.Weekday() == time.Saturday || d.Weekday() == time.Sunday || s.off[""][day(d)]
		for name := range resources {
			off = off || s.off[name][day(d)]
		}
		if start, end := max(from.Unix(), d.Unix()+9*3600), min(to.Unix(), d.Unix()+17*3600); !off && start < end {
			days += float64(end-start) / (8 * 3600)
		}
	}
	return days
}

func (s *site) chance(in int) bool { return s.random.IntN(in) == 0 }

func (s *site) person() string { return people[s.random.IntN(len(people))] }

// invent makes an activity that follows some of those made before. Those of the first phase follow only each other.
func (s *site) invent() object {
	id, after := fmt.Sprintf("a%02d", len(s.activities)), []string{}
	a := object{"id": id, "duration": s.random.IntN(6), "parent": []string{"one", "two"}[min(len(s.activities)/4, 1)]}
	for _, other := range slices.Sorted(maps.Keys(s.activities)) {
		if s.chance(5) {
			after = append(after, other)
		}
	}
	switch a["dependencies"] = after; s.random.IntN(7) {
	case 0:
		a["skills"] = []string{"go"}
	case 1:
		a["any_of"] = []string{"ann", "cy"}
	case 2:
		a["effort"], a["skills"], a["max_people"] = 2+2*s.random.IntN(3), []string{"go"}, 2
		delete(a, "duration")
	case 3:
		a["resources"], a["family"] = []string{"mill"}, []string{"alu", "steel"}[s.random.IntN(2)]
	case 4:
		a["resources"], a["interruptible"] = []string{s.person()}, true
	case 5:
		a["resources"] = []string{s.person(), "crane"}
	}
	if s.chance(6) {
		a["due"] = 3 + s.random.IntN(20)
	}
	s.activities[id] = a
	return a
}

func (s *site) call(tool string, in object) gen.Result {
	in["schedule_name"], in["detail"] = s.name, "full"
	s.calls = append(s.calls, tool+" "+jsonOf(s.t, in))
	result := parseJSON[gen.Result](s.t, sendRaw(s.t, s.session, tool, in))
	s.require(result.Status == gen.StatusSuccess, "%s", result.Reason)
	return result
}

func (s *site) require(holds bool, format string, args ...any) {
	s.t.Helper()
	if !holds {
		s.t.Fatalf("%s\nafter\n%s", fmt.Sprintf(format, args...), strings.Join(s.calls, "\n"))
	}
}

func (s *site) begin() {
	var list []object
	for range 9 {
		list = append(list, s.invent())
	}
	s.plan = s.call("schedule_activities", object{
		"activities": list, "summaries": []object{{"id": "one"}, {"id": "two", "dependencies": []string{"one"}}},
		"resources": object{
			"ann": object{"skills": []string{"go"}, "rate": 100}, "bob": object{"skills": []string{"go"}, "rate": 80}, "cy": 1, "crane": 1,
			"mill": object{"setup_times": object{"alu": object{"steel": 1}, "steel": object{"alu": 2}}},
		},
		"constraints": object{"start_date": day(firstMonday), "deadline": 60},
	})
}

// reports tells of most of the work that was due, on time or not, and returns the ids whose work it restates.
func (s *site) reports() (progress []object, restated map[string]bool) {
	progress, restated = []object{}, map[string]bool{}
	for _, row := range s.plan.Schedule {
		start, end, report := instant(row.StartDate), instant(row.EndDate), object{"id": row.ID, "status": "started"}
		if codec.Or(row.Status, "") == gen.ProgressStatusDone || !start.Before(s.now) || s.chance(6) {
			continue
		}
		if odd := start.Add(-time.Duration(s.random.IntN(40*3600)) * time.Second); row.Status == nil && s.chance(4) && row.Duration > 0 {
			s.starts[row.ID] = odd.Format(stamp)
			report["actual_start"] = s.starts[row.ID]
		}
		switch restated[row.ID] = true; {
		case end.Before(s.now) && (row.Duration == 0 || !s.chance(4)):
			if report["status"] = "done"; s.chance(3) && row.Duration > 0 {
				s.ends[row.ID] = s.now.Add(-time.Duration(1+s.random.Int64N(int64(s.now.Sub(end)/time.Second))) * time.Second).Format(stamp)
				report["actual_end"] = s.ends[row.ID]
			}
		case s.chance(3) || end.Before(s.now):
			report["remaining"] = 1 + s.random.IntN(4)
		case s.chance(3):
			report["percent_complete"] = 25 * (1 + s.random.IntN(3))
		default:
			restated[row.ID] = false
		}
		progress = append(progress, report)
	}
	return progress, restated
}

// events adds leave, new work, a handover or a pause to a replan, and returns the ids whose pace may change.
func (s *site) events(in object, reported []object) (handed string) {
	leave := func(name string) object {
		date := day(s.now.AddDate(0, 0, s.random.IntN(9)))
		if s.off[name] == nil {
			s.off[name] = map[string]bool{}
		}
		key := "holidays"
		if s.off[name][date] = !s.off[name][date]; !s.off[name][date] {
			key = "remove_holidays"
		}
		return object{"calendar": object{key: []string{date}}}
	}
	if name := s.person(); s.chance(2) {
		in["resources"] = object{name: leave(name)}
	}
	if s.chance(4) {
		in["constraints"] = leave("")
	}
	if s.chance(4) {
		a := s.invent()
		if in["add"] = []object{a}; s.chance(2) {
			a["deadline"] = day(s.now.AddDate(0, 0, 3+s.random.IntN(10)))
		}
	}
	for _, report := range reported {
		if id := report["id"].(string); report["status"] == "started" && s.chance(5) {
			report["resume"] = day(s.now.AddDate(0, 0, 2))
		} else if report["status"] == "started" && s.chance(5) && s.activities[id]["family"] == nil {
			in["update"] = []object{{"id": id, "resources": []string{s.person()}, "skills": []string{}, "any_of": []string{}}}
			return id
		}
	}
	return ""
}

func stretchesOf(row gen.Row) []gen.Segment {
	segments := slices.Clone(row.Segments)
	if segments == nil {
		segments = []gen.Segment{{StartDate: row.StartDate, EndDate: row.EndDate, Duration: row.Duration}}
	}
	for k := range segments {
		if segments[k].Resources == nil {
			segments[k].Resources = row.Resources
		}
	}
	return segments
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-4 }

// checkRows holds each row to the calendars, the reports and its links.
func (s *site) checkRows(before map[string]gen.Row, restated map[string]bool) {
	rows := rowsByID(s.plan)
	for id, row := range rows {
		a, old, text := s.activities[id], before[id], jsonOf(s.t, row)
		s.require(*row.StartDate <= *row.EndDate && row.Start <= row.End, "it ends before it starts: %s", text)
		s.require((s.starts[id] == "" || s.starts[id] == *row.StartDate) && (s.ends[id] == "" || s.ends[id] == *row.EndDate), "its actual dates are lost: %s", text)
		if codec.Or(old.Status, "") == gen.ProgressStatusDone {
			s.require(*old.StartDate == *row.StartDate && *old.EndDate == *row.EndDate && old.Duration == row.Duration && codec.Or(old.Cost, 0) == codec.Or(row.Cost, 0), "the past changed: %s", text)
			continue
		}
		var worked float64
		for _, segment := range stretchesOf(row) {
			worked += s.worked(instant(segment.StartDate), instant(segment.EndDate), segment.Resources)
		}
		s.require(near(worked, row.Duration), "%v days are worked of %s", worked, text)
		if row.Status != nil {
			overdue := codec.Or(row.Remaining, 0) == 0
			s.require(restated[id] || overdue || near(old.Duration, row.Duration), "work is not conserved: it was %v, and is %s", old.Duration, text)
			continue
		}
		s.require(a["duration"] == nil || near(row.Duration, float64(a["duration"].(int))), "its duration is not %v: %s", a["duration"], text)
		s.require(!instant(row.StartDate).Before(s.now), "it starts before now: %s", text)
		for other, predecessor := range rows {
			if slices.Contains(a["dependencies"].([]string), other) || a["parent"] == "two" && s.activities[other]["parent"] == "one" {
				s.require(*predecessor.EndDate <= *row.StartDate, "it starts before %s ends: %s", other, text)
			}
		}
	}
}

// checkLoad holds work that has not begun to the capacities.
func (s *site) checkLoad() {
	for _, row := range s.plan.Schedule {
		for _, other := range s.plan.Schedule {
			if row.Status != nil || other.ID == row.ID || codec.Or(other.Status, "") == gen.ProgressStatusDone {
				continue
			}
			for _, x := range stretchesOf(row) {
				for _, y := range stretchesOf(other) {
					for name := range x.Resources {
						s.require(y.Resources[name] == 0 || s.worked(instant(new(max(*x.StartDate, *y.StartDate))), instant(new(min(*x.EndDate, *y.EndDate))), map[string]float64{name: 1}) == 0,
							"%s has both %s and %s", name, jsonOf(s.t, row), jsonOf(s.t, other))
					}
				}
			}
		}
	}
}

func (s *site) checkCauses(changes []gen.Change, causes []gen.RootCause, slip float64) {
	var counted int64
	var shared float64
	for _, cause := range causes {
		counted, shared = counted+cause.Changes, shared+cause.FinishSlip
	}
	s.require(int(counted) == len(changes) && near(shared, slip), "the causes %s do not add up to %d changes and a slip of %v", jsonOf(s.t, causes), len(changes), slip)
	for _, change := range changes {
		s.require(s.activities[change.Cause.Root] != nil && (change.OldEndDate != nil || change.Change == gen.ChangeKindAdded), "%s lacks its root or old dates", jsonOf(s.t, change))
	}
}

func TestProjectsRunWeekAfterWeek(t *testing.T) {
	session, kinds := runtimetest.Start(t, scheduleServer()), map[gen.CauseKind]int{}
	for seed := range uint64(*projectRuns) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := &site{
				t: t, session: session, random: rand.New(rand.NewPCG(seed, 7)), name: fmt.Sprint("site", seed), now: firstMonday,
				off: map[string]map[string]bool{}, activities: map[string]object{}, starts: map[string]string{}, ends: map[string]string{},
			}
			s.begin()
			s.checkRows(nil, nil)
			for range 6 {
				s.now = s.now.AddDate(0, 0, 1+s.random.IntN(5))
				progress, restated := s.reports()
				in, before := object{"now": day(s.now), "progress": progress, "compact": s.chance(8)}, rowsByID(s.plan)
				restated[s.events(in, progress)] = true
				s.plan = s.call("replan_schedule", in)
				s.checkRows(before, restated)
				s.checkLoad()
				a := s.plan.Analysis
				s.checkCauses(a.Changes, a.Causes, *a.Slip)
				for _, change := range a.Changes {
					kinds[change.Cause.Kind]++
				}
				again := s.call("replan_schedule", object{"now": day(s.now)})
				s.require(jsonOf(t, again.Schedule) == jsonOf(t, s.plan.Schedule) && *again.Analysis.Version == *a.Version,
					"reporting nothing gave %s\n%s\nfrom\n%s", again.Reason, differing(t, again, s.plan), differing(t, s.plan, again))
			}
			since := parseJSON[gen.QueryScheduleOutput](t, sendRaw(t, session, "query_schedule", object{"schedule_name": s.name, "compare_to": 1}))
			s.checkCauses(since.Variances, since.Causes, *since.Slip)
		})
	}
	if len(kinds) < len(gen.CauseKindValues) && flag.Lookup("test.run").Value.String() == "" {
		t.Errorf("only these kinds of cause came up: %v", kinds)
	}
}

// differing lists the rows of one result that another has otherwise.
func differing(t *testing.T, a, b gen.Result) string {
	other := rowsByID(b)
	return jsonOf(t, slices.DeleteFunc(slices.Clone(a.Schedule), func(row gen.Row) bool { return jsonOf(t, row) == jsonOf(t, other[row.ID]) }))
}
