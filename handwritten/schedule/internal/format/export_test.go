package format_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

var awkwardNames = []string{
	"=SUM(A1:A9)", "+1", "-2", "@home", "'=quoted", "\tTabbed", "a, b; c", `say "hi"`, "</text><script>&", "two\nlines", "title", "50%% : #1", "日本語", "Total",
}

func TestMethodsExportAsAnOutline(t *testing.T) {
	c := connect(t)
	c.wantRoundTrips("kitchen", c.schedule(`{"schedule_name": "kitchen", "activities": [
		{"id": "cabinets", "methods": [{"name": "buy", "steps": [{"id": "deliver", "duration": 5}, {"id": "hang", "duration": 3}]}]},
		{"id": "paint", "duration": 1, "dependencies": [{"id": "cabinets", "max_lag": 2}]}]}`))
	if text := c.export("kitchen", "mermaid"); !strings.Contains(text, "section cabinets\n    deliver :crit, t2, 2001-01-01 00:00:00, 2001-01-06 00:00:00\n") {
		t.Errorf("got %s", text)
	}
}

func TestParentsThatAreOnlyLabelsLoseNothing(t *testing.T) {
	c := connect(t)
	const steps = `"methods": [{"steps": [{"id": "a1", "duration": 1}, {"id": "a2", "duration": 2}]}]`
	for _, test := range []struct{ activities, summaries, warning string }{
		{`{"id": "a", "parent": "a", ` + steps + `}, {"id": "b", "parent": "a", "duration": 5}`, ``, "only labels"},
		{`{"id": "a", "parent": "a", "duration": 3}, {"id": "b", "parent": "a", "duration": 5}`, ``, "only labels"},
		{`{"id": "a", "parent": "s", ` + steps + `}, {"id": "b", "duration": 5}`, `{"id": "s", "parent": "a"}`, "only labels"},
		{`{"id": "a", "duration": 3}, {"id": "b", "parent": "a", "duration": 5}`, `{"id": "a", "dependencies": ["x"]}`, "a (summary)"},
		{`{"id": "a", "duration": 3}, {"id": "b", "duration": 5, "dependencies": ["s"]}`, `{"id": "s", "dependencies": ["x"]}`, "no work under them"},
	} {
		plan := c.schedule(`{"schedule_name": "plan", "constraints": {"start_date": "2027-03-01"}, "summaries": [` + test.summaries + `],
			"activities": [` + test.activities + `, {"id": "x", "duration": 1}, {"id": "c", "duration": 1, "dependencies": ["a"]}]}`)
		for i := range plan.Schedule {
			plan.Schedule[i].Parent = nil
		}
		for _, format := range []string{"csv", "mspdi"} {
			file := call[gen.ExportScheduleOutput](c, "export_schedule", arguments{"schedule_name": "plan", "format": format})
			c.wantIn(fmt.Sprint(file.Analysis.Warnings), test.warning)
			back := c.importFile(arguments{"content": *file.Content})
			for i := range back.Schedule {
				back.Schedule[i].Parent = nil
			}
			c.wantSamePlan(test.activities+" through "+format, plan, back, false)
		}
	}
}

func TestSettingsHoldOnlyWhatXMLMay(t *testing.T) {
	c := connect(t)
	c.schedule(`{"schedule_name": "plan", "activities": [{"id": "a", "duration": 1, "project": "\ufffe-->\uffff\u0001"}]}`)
	text := c.export("plan", "mspdi")
	c.want("a character that XML forbids", strings.ContainsAny(text, "\ufffe\uffff\u0001"), false)
	c.want("the project", *c.importFile(arguments{"content": text}).Schedule[0].Project, "\ufffe-->\uffff\u0001")
}

func TestNamesStayText(t *testing.T) {
	c := connect(t)
	var activities []arguments
	for _, name := range awkwardNames {
		activities = append(activities, arguments{"id": name, "duration": 1, "resources": []string{"=cmd()"}})
	}
	call[gen.Result](c, "schedule_activities", arguments{
		"schedule_name": "<names>", "activities": activities, "resources": arguments{"=cmd()": 99},
		"constraints": arguments{"start_date": "2027-07-01", "time_zone": "Europe/Berlin"},
	})
	rows, err := csv.NewReader(strings.NewReader(c.export("<names>", "csv"))).ReadAll()
	if err != nil || len(rows) != len(awkwardNames)+1 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for _, row := range rows {
		for _, cell := range row {
			if strings.IndexAny(cell, "=+-@\t") == 0 {
				t.Errorf("a spreadsheet would run %q", cell)
			}
		}
	}
	for decoder := xml.NewDecoder(strings.NewReader(c.export("<names>", "svg"))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if element, is := token.(xml.StartElement); err != nil || is && !strings.Contains("svg title path text", element.Name.Local) {
			t.Fatalf("the SVG has %v, %v", token, err)
		}
	}
	lines := strings.Split(strings.TrimSpace(c.export("<names>", "mermaid")), "\n")[5:]
	for _, line := range lines {
		if name, _, _ := strings.Cut(line, " :crit, "); len(lines) != len(awkwardNames) || strings.ContainsAny(name, `:<%"`) || strings.HasPrefix(name, "    title") {
			t.Errorf("Mermaid would misread %q", line)
		}
	}
	text := c.export("<names>", "ics")
	events, _, err := calendar.ParseEvents(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	day, _, _ := calendar.ParseTime("2027-07-01", nil)
	always := []calendar.Shift{{To: calendar.Day}}
	free := calendar.New(calendar.Definition{Week: calendar.Week{always, always, always, always, always, always, always}, TimeOff: []*calendar.Events{events}}, day)
	busy := free.Gaps(calendar.Span{From: day - calendar.Day, To: day + calendar.Day})
	if strings.Count(text, "\nBEGIN:VEVENT\r") != len(awkwardNames) || busy[0].From.String() != "2027-07-01T07:00:00" || !strings.Contains(text, "SUMMARY:a\\, b\\; c\r\n") {
		t.Errorf("got %s", text)
	}
}

func TestExportNeverOverwritesUnasked(t *testing.T) {
	c := connect(t)
	c.importFile(arguments{"path": "testdata/house.csv"})
	path := filepath.Join(t.TempDir(), "plan.csv")
	args := arguments{"schedule_name": "house", "format": "csv", "path": path}
	first := call[gen.ExportScheduleOutput](c, "export_schedule", args)
	c.importFile(arguments{"content": "Task,Days\nother,1\n", "schedule_name": "house"})
	if c.refuses("export_schedule", args, "overwrite: true"); readText(t, path) != *first.Content {
		t.Error("the file is not the first export")
	}
	args["overwrite"] = true
	if call[gen.ExportScheduleOutput](c, "export_schedule", args); !strings.Contains(readText(t, path), "other") {
		t.Error("the file was not replaced")
	}
	args["format"] = "mermaid"
	c.refuses("export_schedule", args, ".mmd")
	c.refuses("export_schedule", arguments{"schedule_name": "hose", "format": "csv"}, "house")
}

func TestALongExportSaysSo(t *testing.T) {
	c := connect(t)
	c.importFile(arguments{"content": "Task,Days\n" + strings.Repeat("a,1\n", 100), "start_date": "2027-03-01"})
	args := arguments{"schedule_name": "imported", "format": "mspdi"}
	whole := call[gen.ExportScheduleOutput](c, "export_schedule", args)
	if len(*whole.Content) != int(whole.Bytes) || !strings.Contains(fmt.Sprint(whole.Analysis.Warnings), "pass path") {
		t.Errorf("%d of %d bytes, and warnings %q", len(*whole.Content), whole.Bytes, whole.Analysis.Warnings)
	}
	args["path"] = filepath.Join(t.TempDir(), "plan.xml")
	if written := call[gen.ExportScheduleOutput](c, "export_schedule", args); written.Content != nil || readText(t, *written.Path) != *whole.Content {
		t.Error("the file should be at its path, and not in the result")
	}
}

func TestOtherExportsNameThoseThatImport(t *testing.T) {
	c := connect(t)
	c.importFile(arguments{"path": "testdata/house.csv"})
	chart, picture := c.export("house", "mermaid"), c.export("house", "svg")
	for _, text := range []string{c.export("house", "ics"), chart, "```mermaid\n" + chart + "```", picture, xml.Header + picture} {
		for _, format := range []any{nil, "csv", "mspdi"} {
			c.refuses("import_schedule", arguments{"content": text, "format": format}, "csv and mspdi")
		}
	}
}

func TestRenderShowsTheCriticalPath(t *testing.T) {
	c := connect(t)
	c.importFile(arguments{"path": "testdata/house.csv", "start_date": "2027-03-01"})
	c.schedule(`{"schedule_name": "empty", "activities": []}`)
	red := func(args arguments) (count int) {
		result, err := c.try("render_schedule", args)
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(result.Content[0].(runtime.Image).Data))
		if err != nil {
			t.Fatal(err)
		}
		for y := range picture.Bounds().Dy() - 44 { // The legend is under that.
			for x := range picture.Bounds().Dx() {
				if r, g, _, _ := picture.At(x, y).RGBA(); r > 0xd000 && g < 0x5000 {
					count++
				}
			}
		}
		return count
	}
	whole, slack, empty := red(arguments{"schedule_name": "house"}), red(arguments{"schedule_name": "house", "offset": 3, "limit": 1}), red(arguments{"schedule_name": "empty"})
	if whole < 5000 || slack > 0 || empty > 0 {
		t.Errorf("red pixels: %d in the plan, %d in a row with float, %d in no plan", whole, slack, empty)
	}
	if last, err := c.try("render_schedule", arguments{"schedule_name": "house", "offset": 4}); err != nil || !strings.Contains(fmt.Sprint(last.Content[1]), "Rows 5 to 6, the last") {
		t.Errorf("the last rows have no caption that says so: %v", err)
	}
	c.refuses("render_schedule", arguments{"schedule_name": "house", "offset": 6}, "past the plan's 6 rows")
}

func TestAPlanThatIsGivenDatesKeepsItsTimes(t *testing.T) {
	c := connect(t)
	// Without dates, its calendars play no part.
	c.schedule(`{"schedule_name": "plan", "resources": {"Ann": {"calendar": {"working_days": ["wed"]}}}, "activities": [
		{"id": "a", "duration": 2, "resources": ["Ann"]}, {"id": "b", "duration": 1, "dependencies": ["a"], "calendar": {"working_days": ["fri"]}}]}`)
	call[any](c, "manage_schedule", arguments{"schedule_name": "plan", "action": "set_baseline"})
	export := func(format string) string {
		return c.exportWith(arguments{"schedule_name": "plan", "format": format, "start_date": monday})
	}
	for _, format := range []string{"csv", "mspdi"} {
		c.wantOutline(c.importFile(arguments{"content": export(format)}), "a 03-01T09:00 03-02T17:00; b 03-03T09:00 03-03T17:00")
	}
	c.want("there is no slip", strings.Contains(export("svg"), "slip against the baseline +0<"), true)
}

func TestThePageListsAllWhoWorkedOnARow(t *testing.T) {
	c := connect(t)
	c.schedule(`{"schedule_name": "plan", "resources": {"Ann": 1, "Bo": 1}, "activities": [{"id": "a", "duration": 4, "resources": ["Ann"]}]}`)
	c.replan(arguments{"schedule_name": "plan", "now": 2, "progress": []arguments{{"id": "a", "status": "started"}}, "update": []arguments{{"id": "a", "resources": []string{"Bo"}}}})
	chart, err := c.session.ReadResource(t.Context(), "ui://tenon/schedule/plan?offset=0")
	if err != nil {
		t.Fatal(err)
	}
	c.wantIn(chart.Text, `"resources":{"Ann":1,"Bo":1}`)
}
