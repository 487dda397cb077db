package format_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/table"
)

const monday = "2027-03-01"

// progressOf lists the rows that have begun.
func progressOf(result gen.Result) string {
	var rows []string
	for _, row := range result.Schedule {
		if row.Status != nil {
			rows = append(rows, fmt.Sprintf("%s %s %.0f", row.ID, *row.Status, codec.Or(row.PercentComplete, -1)))
		}
	}
	return strings.Join(rows, "; ")
}

func (c client) want(what string, got, want any) {
	c.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		c.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (c client) wantIn(text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.Errorf("there is no %q in\n%.6000s", part, text)
		}
	}
}

func TestSheetsOfOtherTools(t *testing.T) {
	c := connect(t)
	file := func(name string) gen.Result {
		return c.importFile(arguments{"path": "testdata/" + name + ".csv", "start_date": monday})
	}
	c.wantOutline(file("jira"), "P-1 03-01T09:00 03-01T17:00; P-2 03-02T09:00 03-03T17:00")
	c.wantOutline(file("gantt"), "1 03-01T09:00 03-03T17:00; 2 03-01T09:00 03-03T17:00; 3 03-05T09:00 03-09T17:00")
	c.wantOutline(file("due"), "A 03-03T09:00 03-05T17:00; B 03-01T09:00 03-02T17:00")

	asana := c.importFile(arguments{"path": "testdata/asana.csv"})
	c.wantOutline(asana, "1201 03-01T09:00 03-03T17:00; 1202 03-04T09:00 03-04T17:00")
	c.wantWarning(asana, "were given 1 day, which default_duration sets: 1202")
	c.wantIn(c.export("asana", "csv"), ",Due,", ",2027-03-10,")

	c.wantOutline(file("three-point"), "A 03-01T09:00 03-01T13:00; B 03-01T13:00 03-02T13:00")
	c.wantIn(c.export("three-point", "csv"), "Optimistic,Most likely,Pessimistic", ",4,8,16,")

	progress := c.importFile(arguments{"path": "testdata/progress.csv"})
	c.wantOutline(progress, "1 03-01T09:00 03-03T17:00; 2 03-04T09:00 03-17T17:00; 3 03-01T09:00 03-02T17:00")
	c.want("progress", progressOf(progress), "1 done 100; 2 started 40; 3 done 100")
	c.wantWarning(progress, "inactive tasks were left out: 4")
	c.wantRoundTrips("progress", progress)
	edited := c.importFile(arguments{"content": strings.Replace(c.export("progress", "csv"), ",40,", ",100,", 1)})
	c.want("progress after an edit", progressOf(edited), "1 done 100; 2 done 100; 3 done 100")
}

func TestAWholeExportOfJira(t *testing.T) {
	c := connect(t)
	result := c.importFile(arguments{"start_date": monday, "content": `Summary,Issue key,Issue id,Issue Type,Status,Priority,Assignee,Resolved,Due date,Labels,Labels,Description,` +
		`Original estimate,Remaining Estimate,Σ Original Estimate,Inward issue link (Blocks),Inward issue link (Blocks),Outward issue link (Blocks),Parent,Parent summary
Launch,P-1,101,Epic,To Do,Medium,,,,a,b,,,,,,,P-3,,
Research,P-2,102,Story,Done,Low,"Smith, John",26/Feb/27 3:00 PM,,,,,14400,0,,,,P-3,101,Launch
Design,P-3,103,Story,To Do,Low,"Smith, John",,,,,"Two
lines",28800,28800,,P-2,OTHER-9,,101,Launch
Fix,P-4,104,Bug,To Do,Highest,"Smith, John",,,,,,57600,57600,,,,,900,Support
Check,P-5,105,Sub-task,Won't Do,Medium,,,,,,,,,,,,,,
Ship,P-6,106,Task,To Do,Medium,"Smith, Mary",,05/Mar/27 12:00 AM,,,,,,,P-3,P-4,,,
`})
	c.wantOutline(result, "P-2 02-26T11:00 02-26T15:00; P-3 03-03T09:00 03-03T17:00; P-4 03-01T09:00 03-02T17:00; P-6 03-04T09:00 03-04T17:00")
	c.want("parents", []string{*result.Schedule[1].Parent, *result.Schedule[2].Parent}, "[P-1 Support]")
	for _, warning := range []string{"not in the file were left out: OTHER-9", "its own parts were left out: P-1 to P-3", "read as seconds", "Issue Type, Labels"} {
		c.wantWarning(result, warning)
	}
	c.wantIn(c.export("imported", "csv"), "\"Two\nlines\"")
}

func TestSheetsAsProgramsPrintThem(t *testing.T) {
	c := connect(t)
	for text, want := range map[string]string{
		"id,days,predecessors,resources\na,1,[],['Ann']\nb,2,\"('a',)\",[]\nc,1,\"['a', 'b']\",\"[\"\"Ann\"\"]\"\n":                  "a 0 1; b 1 3; c 3 4",
		"ID,Task,Days\nC,Brochure,1\nD1,    Design,2\n":                                                                              "C 0 1; D1 0 2",
		"Phase,Days\nPlan,1\nBuild,2\n":                                                                                              "Plan 0 1; Build 0 2",
		"WBS ID,Task,Days,After\n1,a,,\n1.1,b,2,\n1.2,c,1,1.1\n":                                                                     "1.1 0 2; 1.2 2 3",
		"Task,Days,Start (days),Start date\na,1,0,2027-03-02\n":                                                                      "a 03-02T09:00 03-02T17:00",
		"id,days,after\n1,1,\n2,1,\n3,1,\"[1, 2]\"\n":                                                                                "1 0 1; 2 0 1; 3 1 2",
		"ID,Name,Duration,Predecessors\n1,a,2,\n2,b,1,1-FS>P-1D\n3,c,1,1-FF;2\n\n\nID,Name,e-mail,Phone\n0,Ann,,\n":                  "1 0 2; 2 1 2; 3 2 3",
		"Task,Days,Progress\na,4,0.25\nb,2,1\n":                                                                                      "a 0 3; b 0 0",
		"Task,Days,Owner\na,3,\"Smith, John; Crane\"\nb,3,\"Smith, Mary\"\n":                                                         "a 0 3; b 0 3",
		"Task,Days,Owner\na,3,\"Ann, Bo\"\nb,3,\"Ann, Cy\"\nc,1,Bo\n":                                                                "a 0 3; b 3 6; c 3 4",
		"Task,Days,Owner,Priority\na,1,Ann,Low\nb,1,Ann,P1\nc,1,Ann,Highest\n":                                                       "a 2 3; b 1 2; c 0 1",
		"Task ID,Name,Days,Parent task,Blocked By (Dependencies)\n1,Plan,1,,\n2,Do,,,\n3,Part,2,Do,\"Plan (ID: 1), Gone (ID: 9)\"\n": "1 0 1; 3 1 3",
	} {
		c.wantOutline(c.importFile(arguments{"content": text}), want)
	}
	costs := c.importFile(arguments{"content": "Task,Days,Cost\na,1,\"$1,200\"\nb,1,\"1.200,50 €\"\nc,1,lots\n"})
	c.want("cost", codec.Or(costs.Analysis.Cost, 0), 2400.5)
	c.wantWarning(costs, `"Cost" were not understood, and left out: lots`)

	people := arguments{"content": "Task,Days,Owner\na,3,\"Smith, John\"\nb,3,\"Smith, Mary\"\n"}
	c.refuses("import_schedule", people, "could be two people, or three")
	people["resource_separator"] = ";"
	c.wantOutline(c.importFile(people), "a 0 3; b 0 3")
	people["resource_separator"] = ","
	c.wantOutline(c.importFile(people), "a 0 3; b 3 6")
}

func TestSheetsAsPeopleKeepThem(t *testing.T) {
	c := connect(t)
	for text, want := range map[string]string{
		"Task,Start,End\na,1-Mar,5-Mar\nb,Dec 30,Dec 31\n":                                                "a 03-01T09:00 03-05T17:00; b 12-30T09:00 12-31T17:00",
		"Nr;Vorgang;Dauer;Anfang;Vorgänger\n1;a;2 Tage;2. März 2027;\n2;b;1 Tag;;1EA+1 Tag\n3;c;1;;2AA\n": "1 03-02T09:00 03-03T17:00; 2 03-05T09:00 03-05T17:00; 3 03-05T09:00 03-05T17:00",
		"Task,Duration\na,2-3 days\nb,1 to 2\n":                                                           "a 03-01T09:00 03-03T17:00; b 03-01T09:00 03-02T17:00",
		"Name,Timeline - Start,Timeline - End\na,2027-03-02,2027-03-03\n":                                 "a 03-02T09:00 03-03T17:00",
		"Task,Duration,Remaining Duration,% Complete,Start\na,10d,8d,50%,01-Mar-27 A\n":                   "a 03-01T09:00 03-17T17:00",
		"Task Name,Start Date,Time Estimated,Time Estimated Text\na,1803960000000,57600000,16 h\nb,,0,\n": "a 03-02T09:00 03-03T17:00; b 03-01T09:00 03-01T17:00",
	} {
		c.wantOutline(c.importFile(arguments{"content": text, "start_date": monday}), want)
	}
	c.refuses("import_schedule", arguments{"content": "Task,Start,End\na,1-Mar,5-Mar\n"}, "has no year")
	for text, want := range map[string]string{
		"Phase,Task,Days\nPlan,a,1\n,b,1\nBuild,c,1\n,d,1\n":     "[Plan Plan Build Build]",
		"Phase,Task,Days\nPlan,a,1\nPlan,b,1\n,c,1\nBuild,d,1\n": "[Plan Plan  Build]",
	} {
		var parents []string
		for _, row := range c.importFile(arguments{"content": text}).Schedule {
			parents = append(parents, codec.Or(row.Parent, ""))
		}
		c.want("phases", parents, want)
	}
}

func TestProgressThatIsEditedInAnExport(t *testing.T) {
	c := connect(t)
	c.schedule(`{"schedule_name": "wall", "constraints": {"start_date": "2027-03-01", "deadline": "2027-04-30"},
		"activities": [{"id": "a", "duration": 2, "due": "2027-03-05"}, {"id": "b", "duration": 4, "dependencies": ["a"]}]}`)
	plan, _ := c.tryPlan("replan_schedule", arguments{"schedule_name": "wall", "now": "2027-03-05", "progress": []arguments{{"id": "a", "status": "done"}, {"id": "b", "status": "started"}}})
	c.wantRoundTripsOf("wall", plan, false)
	text := c.export("wall", "csv")
	c.wantIn(text, ",2027-03-05,100,", `""deadline""`)
	edited := func(old, with string) gen.Result {
		c.wantIn(text, old)
		return c.importFile(arguments{"content": strings.Replace(text, old, with, 1)})
	}
	const a, b = "a 03-01T09:00 03-02T17:00; ", ",50,2027-03-03T09:00:00,,"
	c.wantOutline(edited("b,b,4,", "b,b,6,"), a+"b 03-03T09:00 03-10T17:00")
	c.wantOutline(edited(b, ",50,2027-03-03T09:00:00,2027-03-04,"), a+"b 03-03T09:00 03-04T17:00")
	c.wantOutline(edited(b, ",50,2027-03-04,,"), a+"b 03-04T09:00 03-09T17:00")
	c.wantOutline(edited(b, ",25,2027-03-03T09:00:00,,"), a+"b 03-03T09:00 03-09T17:00")
	c.want("progress", progressOf(edited(b, ",0,,,")), "a done 100")
	c.wantWarning(edited("a,a,2,", "a,a,1,"), "edit its Actual finish instead: a")
	c.wantWarning(edited("b,b,4,2027-03-03T09:00:00", "b,b,4,2027-03-04"), "Start and Finish are results")
}

func TestASerialDateKeepsItsTimeOfDay(t *testing.T) {
	c := connect(t)
	plan := c.importFile(arguments{"content": "ID,Task,Days,Actual start,Actual finish\n1,Dig,2,46447.375,46448.625\n2,Pour,2,46447,46448\n"})
	c.wantOutline(plan, "1 03-01T09:00 03-02T15:00; 2 03-01T09:00 03-02T17:00")
}

func TestColumnsMapASheetsOwnHeadings(t *testing.T) {
	c := connect(t)
	args := arguments{"content": "Festival\n\nEvent;Group;Length in hours;Only once\nOpening;Band;1,5;\nDance;Band;;Opening\n"}
	c.refuses("import_schedule", args, `columns: {"name": "Event"}`)
	args["columns"] = arguments{"name": "Event", "resources": "Group", "dependencies": "Only once"}
	c.refuses("import_schedule", args, "pass default_duration")
	args["default_duration"] = 2
	result := c.importFile(args)
	c.wantOutline(result, "Opening 0 1.5; Dance 1.5 3.5")
	c.wantWarning(result, "were given 2 hours")
	args["columns"] = arguments{"name": "Evnt"}
	c.refuses("import_schedule", args, `Pass columns: {"name": "Event"}`)
	c.wantOutline(c.importFile(arguments{"content": "Task\nDig\nFill\n", "default_duration": "P2D"}), "Dig 0 2; Fill 0 2")
}

func TestAWorkbook(t *testing.T) {
	c := connect(t)
	var book bytes.Buffer
	day := func(d int) table.Value { return table.Date("", time.Date(2027, 3, d, 0, 0, 0, 0, time.UTC)) }
	err := table.WriteWorkbook(&book, "Tasks", [][]table.Value{
		table.Texts("Kitchen"), table.Texts("Task", "Start", "End"), {table.Text("Strip"), day(1), day(2)}, {table.Text("Fit"), day(4), day(8)},
	})
	if err != nil {
		t.Fatal(err)
	}
	args := arguments{"content": base64.StdEncoding.EncodeToString(book.Bytes()), "encoding": "base64"}
	c.wantOutline(c.importFile(args), "Strip 03-01T09:00 03-02T17:00; Fit 03-04T09:00 03-08T17:00")
	args["sheet"] = "Plan"
	c.refuses("import_schedule", args, `it has ["Tasks"]`)

	// Its calendar is longer than a cell.
	holidays := strings.Fields(numbered("2%03d-12-25 ", 99)[27*11:])
	long := c.importFile(arguments{"content": "Task,Days\na,1\n", "start_date": monday, "schedule_name": "long", "calendar": arguments{
		"holidays": holidays, "ics": "BEGIN:VEVENT\nDTSTART;VALUE=DATE:20270301\nDESCRIPTION:" + strings.Repeat("é ", 40_000) + "\nEND:VEVENT\n",
	}})
	c.wantRoundTrips("long", long)
}
