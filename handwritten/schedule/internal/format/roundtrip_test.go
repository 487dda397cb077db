package format_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	gen "github.com/tenon/tenon/generated/schedule"
)

// facts are those of a row that an export must bring back.
func facts(row gen.Row, dated, floats bool) string {
	or := func(text *string) string { return *cmp.Or(text, new("")) }
	text := fmt.Sprintf("%q in %q of %q uses %v from %.6f to %.6f", row.Name, or(row.Parent), or(row.Project), row.Resources, row.Start, row.End)
	if dated {
		text += fmt.Sprintf(", %s to %s, %s", or(row.StartDate), or(row.EndDate), or((*string)(row.Status)))
	}
	if floats {
		text += fmt.Sprintf(", cost %.4f", *cmp.Or(row.Cost, new(0.0)))
		text += fmt.Sprintf(", floats %.6f and %.6f, critical %v", row.TotalFloat, row.FreeFloat, row.Critical)
	}
	return text
}

func (c client) wantSamePlan(label string, want, got gen.Result, floats bool) {
	c.Helper()
	back := map[string]gen.Row{}
	for _, row := range got.Schedule {
		back[row.ID] = row
	}
	for _, row := range want.Schedule {
		dated := row.StartDate != nil
		if was, now := facts(row, dated, floats), facts(back[row.ID], dated, floats); was != now && row.Summary == nil {
			c.Errorf("%s, row %q:\n was %s\n now %s", label, row.ID, was, now)
			return
		}
	}
}

var xmlComments = regexp.MustCompile(`<!--.*?-->`)

// wantRoundTrips exports a stored plan in each format that can be imported, and compares what comes back.
func (c client) wantRoundTrips(name string, plan gen.Result) {
	c.Helper()
	c.wantRoundTripsOf(name, plan, true)
}

func (c client) wantRoundTripsOf(name string, plan gen.Result, floats bool) {
	c.Helper()
	back := func(text string) gen.Result { return c.importFile(arguments{"content": text, "schedule_name": "back"}) }
	c.wantSamePlan(name+" through csv", plan, back(c.export(name, "csv")), floats)
	c.wantSamePlan(name+" through xlsx", plan, c.importFile(arguments{"content": c.export(name, "xlsx"), "encoding": "base64", "schedule_name": "back"}), floats)
	text := c.export(name, "mspdi")
	c.wantSamePlan(name+" through mspdi", plan, back(text), floats)
	// Without its comments, the file is what MS Project sees and saves.
	for _, warning := range back(xmlComments.ReplaceAllString(text, "")).Analysis.Warnings {
		if strings.Contains(warning, "other dates") {
			c.Errorf("%s by MS Project's rules: %s", name, warning)
		}
	}
}

func TestEditsToAnExportCount(t *testing.T) {
	c := connect(t)
	c.schedule(`{"schedule_name": "wall", "constraints": {"start_date": "2027-03-01"}, "activities": [{"id": "1", "duration": 1},
		{"id": "2", "duration": 1, "dependencies": [{"id": "1", "lag": 1, "max_lag": 1}]}, {"id": "3", "duration": 1, "release": 4}]}`)
	edited := func(format, end string, changes ...string) gen.Result {
		return c.importFile(arguments{"content": strings.NewReplacer(changes...).Replace(c.export("wall", format)) + end, "schedule_name": "edited"})
	}
	longer := edited("mspdi", "", "<LinkLag>4800", "<LinkLag>9600", "<StartDate>2027-03-01", "<StartDate>2027-03-02")
	c.wantOutline(longer, "1 03-02T09:00 03-02T17:00; 2 03-05T09:00 03-05T17:00; 3 03-05T09:00 03-05T17:00")
	c.wantWarning(longer, "not their comments: 2")
	// As a spreadsheet may leave it: a day's number for a date, ids with a point, and a total.
	sheet := edited("csv", "Total,,3\n", ",2027-03-05T09:00:00,,", ",46454.375,,", "\n1,", "\n1.0,")
	c.wantOutline(sheet, "1.0 03-01T09:00 03-01T17:00; 2 03-03T09:00 03-03T17:00; 3 03-08T09:00 03-08T17:00")
}

// planner makes requests that mix what exports have to carry.
type planner struct {
	*rand.Rand
	dated    bool
	ids      []string
	hasSteps map[string]bool
}

func (p *planner) pick(choices ...any) any { return choices[p.IntN(len(choices))] }

func (p *planner) sometimes(to arguments, oneIn int, key string, choices ...any) {
	if p.IntN(oneIn) == 0 {
		to[key] = p.pick(choices...)
	}
}

// links gives no maximum lag to an activity that has steps, as no link between rows says the same.
func (p *planner) links(hasSteps bool) (links []arguments) {
	for range min(len(p.ids), p.IntN(3)) {
		from := p.ids[p.IntN(len(p.ids))]
		link := arguments{"id": from, "type": p.pick("FS", "FS", "FS", "SS", "FF", "SF")}
		p.sometimes(link, 2, "lag", 2, -1, "1", "PT2H")
		if !hasSteps && !p.hasSteps[from] {
			p.sometimes(link, 8, "max_lag", 9)
		}
		p.sometimes(link, 6, "elapsed", true)
		links = append(links, link)
	}
	return links
}

func (p *planner) activity(id string) arguments {
	kind := p.IntN(8)
	p.hasSteps[id] = kind == 1
	a := arguments{"id": id, "name": awkwardNames[p.IntN(len(awkwardNames))], "dependencies": p.links(p.hasSteps[id])}
	p.sometimes(a, 5, "release", 4)
	p.sometimes(a, 8, "deadline", 12, "20")
	p.sometimes(a, 3, "project", "north", "so--uth")
	p.sometimes(a, 4, "parent", "phase", "part")
	p.sometimes(a, 4, "cost", 12.5, 1200)
	p.sometimes(a, 4, "priority", "high", -3)
	p.sometimes(a, 4, "notes", awkwardNames[0], "two\nlines")
	switch kind {
	case 0:
		a["modes"] = []arguments{{"duration": 1, "resources": arguments{"cash": 5}}, {"duration": 2, "resources": []string{"Ann"}}}
	case 1:
		a["methods"] = []arguments{{"ordered": p.IntN(2) == 0, "steps": []arguments{
			{"id": id + "/1", "duration": 1, "resources": []string{"Ann"}}, {"id": id + "/2", "duration": 2},
		}}}
	default:
		a["duration"] = p.pick(0, 1, 2.5, 3, "PT1H30M")
		p.sometimes(a, 2, "resources", []string{"Ann"}, arguments{"crew, night": 1.5, "cash": 3}, arguments{"crew, night": 0.5})
		p.sometimes(a, 8, "any_of", []string{"Bo", "Cy"})
		p.sometimes(a, 8, "elapsed", true)
		if p.dated {
			p.sometimes(a, 8, "calendar", arguments{"working_days": []string{"mon", "tue", "sat", "sun"}}, arguments{"holidays": []string{"2027-03-31"}})
		}
	}
	p.ids = append(p.ids, id)
	return a
}

func (p *planner) request(name string) arguments {
	resources := arguments{"crew, night": arguments{"capacity": 2}, "Ann": 1, "Bo": arguments{"rate": 80}, "Cy": 1, "cash": arguments{"capacity": 30, "renewable": false}}
	constraints := arguments{"time_unit": p.pick("day", "day", "hour")}
	p.sometimes(constraints, 5, "level_resources", false)
	p.sometimes(constraints, 4, "projects", arguments{"north": arguments{"due": 5}, "so--uth": arguments{"release": 1, "due": 9, "weight": 2}})
	if p.dated {
		constraints["start_date"], constraints["time_zone"] = p.pick("2027-03-20", "2027-03-24T11:00"), p.pick("Europe/Berlin", nil)
		constraints["calendar"] = arguments{"holidays": []string{"2027-03-26/2027-03-29"}, "hours": [][]string{{"08:00", "12:00"}, {"13:00", "16:30"}}}
		p.sometimes(resources, 2, "Ann", arguments{"calendar": arguments{"working_days": []string{"mon", "wed", "sat"}}})
	}
	var activities []arguments
	for _, id := range []string{"7", "b", "4FS+2d", "a, b", "=x", "none", "1", "-->"} {
		activities = append(activities, p.activity(id))
	}
	return arguments{
		"schedule_name": name, "activities": activities, "resources": resources, "constraints": constraints,
		"summaries": []arguments{{"id": "phase"}, {"id": "part", "name": "Part <1>", "parent": "phase"}},
	}
}

// progress reports some of what should have begun by now.
func (p *planner) progress(name string, plan gen.Result) arguments {
	const now = 3
	reports := []arguments{}
	for _, row := range plan.Schedule {
		if row.Summary == nil && row.Start < now && p.IntN(5) > 0 {
			reports = append(reports, arguments{"id": row.ID, "status": p.pick("done", "done", "started")})
		}
	}
	return arguments{"schedule_name": name, "now": now, "progress": reports}
}

func (c client) tryPlan(tool string, args arguments) (plan gen.Result, found bool) {
	c.Helper()
	result, err := c.try(tool, args)
	if err != nil && !strings.Contains(err.Error(), "No plan") && !strings.Contains(err.Error(), "Circular") {
		c.Fatalf("%s: %.600v", tool, err)
	}
	return plan, err == nil && json.Unmarshal(result.Structured, &plan) == nil
}

var roundTrips = flag.Int("plans", 45, "how many random plans are exported and imported")

func TestRandomPlansSurviveExportAndImport(t *testing.T) {
	session, planned := connect(t).session, 0
	rounds := *roundTrips
	for seed := range uint64(rounds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c, p := client{t, session}, &planner{Rand: rand.New(rand.NewPCG(seed, 0)), dated: seed%3 > 0, hasSteps: map[string]bool{}}
			request := p.request("plan")
			plan, found := c.tryPlan("schedule_activities", request)
			if !found {
				return
			}
			planned++
			c.wantRoundTrips("plan", plan)
			if !t.Failed() && seed%4 == 0 {
				if plan, found = c.tryPlan("replan_schedule", p.progress("plan", plan)); found {
					c.wantRoundTripsOf("plan", plan, false)
				}
			}
			if text, _ := json.Marshal(request); t.Failed() {
				t.Logf("the request: %s", text)
			}
		})
	}
	if planned < rounds*2/3 {
		t.Errorf("only %d of %d requests had a plan", planned, rounds)
	}
}

func TestWorkThatGivesWayComesBackLevelled(t *testing.T) {
	c := connect(t)
	for seed, size := range []int{2, 8} {
		p := &planner{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
		var activities []arguments
		resources := arguments{}
		for i := range size {
			who := fmt.Sprint("person ", i/4)
			a := arguments{"id": fmt.Sprint(i + 1), "duration": 4 + p.IntN(6), "interruptible": true, "resources": []string{who}}
			if resources[who] = 1; i%2 == 1 {
				day := 1 + i%4*2 + p.IntN(2)
				a["duration"], a["interruptible"], a["release"], a["deadline"] = 1, false, day, day+1
			}
			activities = append(activities, a)
		}
		plan, _ := c.tryPlan("schedule_activities", arguments{"schedule_name": "plan", "activities": activities, "resources": resources, "constraints": arguments{"start_date": monday}})
		c.want("some work pauses", slices.ContainsFunc(plan.Schedule, func(row gen.Row) bool { return len(row.Segments) > 1 }), true)
		for _, format := range []string{"csv", "mspdi"} {
			text := c.export("plan", format)
			c.wantSamePlan(fmt.Sprint(size, format), plan, c.importFile(arguments{"content": text}), false)
			c.want("levelling is off", strings.Contains(text, "level_resources"), false)
		}
	}
}

func TestStartedWorkThatGivesWayComesBack(t *testing.T) {
	c := connect(t)
	// Work that pauses at once says so by when it resumes.
	for day, staysLevelled := range map[int]bool{2: true, 4: false} {
		c.schedule(`{"schedule_name": "plan", "constraints": {"start_date": "2027-03-01"}, "resources": {"Bo": 1},
			"activities": [{"id": "long", "duration": 8, "resources": ["Bo"], "interruptible": true}]}`)
		plan := c.replan(arguments{
			"schedule_name": "plan", "now": 2, "progress": []arguments{{"id": "long", "status": "started"}},
			"add": []arguments{{"id": "urgent", "duration": 1, "resources": []string{"Bo"}, "release": day, "deadline": day + 1}},
		})
		c.wantRoundTripsOf("plan", plan, false)
		c.want("levelling is on", !strings.Contains(c.export("plan", "csv"), "level_resources"), staysLevelled)
	}
}

func TestWhatAnExportLeavesOutMovesNothing(t *testing.T) {
	c := connect(t)
	// The mode that is not chosen has the only duration that is not whole days. The link binds b's finish on a Sunday.
	plan := c.schedule(`{"schedule_name": "plan", "constraints": {"start_date": "2027-03-01"}, "resources": {"Bo": {"rate": 80}}, "activities": [
		{"id": "a", "duration": 6, "elapsed": true, "resources": ["Bo"]},
		{"id": "b", "dependencies": [{"id": "a", "type": "FF", "lag": "PT1H", "elapsed": true}], "modes": [{"duration": 1}, {"duration": "PT9H15M"}]}]}`)
	c.wantOutline(plan, "a 03-01T09:00 03-07T09:00; b 03-05T09:15 03-08T09:15")
	c.wantRoundTrips("plan", plan)
	// Nor does it matter how finely work that may pause is cut.
	plan = c.schedule(`{"schedule_name": "plan", "constraints": {"start_date": "2027-03-01"}, "resources": {"Bo": 1}, "activities": [
		{"id": "a", "duration": 6, "elapsed": true}, {"id": "c", "duration": 15},
		{"id": "b", "duration": 3, "resources": ["Bo"], "interruptible": true, "release": "2027-03-03T09:00:01", "dependencies": [{"id": "a", "type": "FF"}]}]}`)
	c.want("b's start", *plan.Schedule[2].StartDate, "2027-03-03T09:00:01")
}

// staffedRequest has what an export leaves out: effort, skills, changeovers and pauses, with capacities that change.
func (p *planner) staffedRequest() arguments {
	resources := arguments{
		"Ann": arguments{"skills": []string{"go"}, "capacity": []arguments{{"capacity": p.pick(1, 0.5)}, {"from": 2, "capacity": p.pick(1, 0.5)}}, "rate": 100},
		"Bo":  arguments{"skills": []string{"go", "art"}}, "crew": arguments{"capacity": []arguments{{"capacity": 1}, {"from": 3, "capacity": 2}}},
		"press": arguments{"setup_times": arguments{"red": arguments{"blue": 1}, "blue": arguments{"red": 0.5}}},
	}
	constraints := arguments{}
	if p.dated {
		constraints["start_date"] = monday
		p.sometimes(resources["Bo"].(arguments), 2, "calendar", arguments{"working_days": []string{"mon", "wed", "sat"}})
	}
	var activities []arguments
	for i := range 5 {
		a := p.pick(
			arguments{"effort": p.pick(1, 3), "resources": []string{"Ann"}}, arguments{"effort": 4, "skills": []string{"go"}, "max_people": 2},
			arguments{"duration": p.pick(0, 2), "skills": []string{"art"}}, arguments{"duration": 1, "resources": []string{"press"}, "family": p.pick("red", "blue")},
			arguments{"duration": 3, "resources": []string{"crew"}, "interruptible": p.dated}, arguments{"duration": 1, "resources": []string{"crew"}, "release": 1, "due": 2},
			arguments{"modes": []arguments{{"effort": 2, "resources": []string{"Ann"}}, {"duration": 2.5, "skills": []string{"art"}, "cost": 10}}},
		).(arguments)
		a["id"], a["dependencies"] = fmt.Sprint("t", i), p.links(true)
		p.ids, activities = append(p.ids, fmt.Sprint("t", i)), append(activities, a)
	}
	return arguments{"schedule_name": "plan", "activities": activities, "resources": resources, "constraints": constraints}
}

func TestStaffedPlansKeepTheirTimes(t *testing.T) {
	session := connect(t).session
	for seed := range uint64(*roundTrips / 2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c, p := client{t, session}, &planner{Rand: rand.New(rand.NewPCG(seed, 2)), dated: seed%3 > 0}
			request := p.staffedRequest()
			plan := call[gen.Result](c, "schedule_activities", request)
			for _, row := range plan.Schedule {
				for _, segment := range row.Segments {
					for name, amount := range segment.Resources {
						row.Resources[name] = min(row.Resources[name], amount)
					}
				}
			}
			if c.wantRoundTripsOf("plan", plan, false); t.Failed() {
				text, _ := json.Marshal(request)
				t.Logf("the request: %s", text)
			}
		})
	}
}
