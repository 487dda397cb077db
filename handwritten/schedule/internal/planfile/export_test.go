package planfile_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// wantRoundTrips exports a stored plan in each format that can be imported, and compares what comes back.
func (c client) wantRoundTrips(name string, plan gen.Result) {
	c.Helper()
	for _, format := range []string{"csv", "mspdi"} {
		back := map[string]gen.Row{}
		for _, row := range c.importFile(arguments{"content": c.export(name, format), "schedule_name": "back"}).Schedule {
			back[row.ID] = row
		}
		for _, want := range plan.Schedule {
			got := back[want.ID]
			same := got.Name == want.Name && math.Abs(got.Start-want.Start)+math.Abs(got.End-want.End) < 1e-9 && maps.Equal(got.Resources, want.Resources)
			if same && want.StartDate != nil {
				same = *got.StartDate == *want.StartDate && *got.EndDate == *want.EndDate
			}
			if !same && want.Summary == nil {
				before, _ := json.Marshal(want)
				after, _ := json.Marshal(got)
				c.Errorf("%s through %s:\n was %s\n now %s", name, format, before, after)
				break
			}
		}
	}
}

var awkwardNames = []string{
	"=SUM(A1:A9)", "+1", "-2", "@home", "'=quoted", "\tTabbed", "a, b; c", `say "hi"`, "</text><script>&", "two\nlines", "title", "50%% : #1", "日本語", "Total",
}

func randomRequest(random *rand.Rand, name string, dated bool) string {
	pick := func(choices ...any) any { return choices[random.IntN(len(choices))] }
	resources := arguments{"crew, night": arguments{"capacity": 2}, "Ann": 1, "cash": arguments{"capacity": 99, "renewable": false}}
	constraints := arguments{"time_unit": pick("day", "day", "hour"), "time_limit_ms": 5}
	if dated {
		constraints["start_date"], constraints["time_zone"] = pick("2027-03-20", "2027-03-24T11:00"), pick("Europe/Berlin", nil)
		constraints["calendar"] = arguments{"holidays": []string{"2027-03-26/2027-03-29"}, "hours": [][]string{{"08:00", "12:00"}, {"13:00", "16:30"}}}
		resources["Ann"] = arguments{"calendar": pick(nil, arguments{"working_days": []string{"mon", "wed", "sat"}})}
	}
	var activities []arguments
	id := func(i int) string { return []string{"7", "b", "4FS+2d", "a, b", "=x", "none", "1"}[i] }
	for i := range 7 {
		a := arguments{"id": id(i), "name": awkwardNames[random.IntN(len(awkwardNames))], "duration": pick(0, 1, 2.5, 3, "PT1H20M")}
		a["resources"], a["release"] = pick(nil, []string{"Ann"}, arguments{"crew, night": 1.5, "cash": 3}), pick(nil, nil, nil, 4)
		if dated {
			a["elapsed"] = random.IntN(7) == 0
		}
		var links []arguments
		for _, from := range random.Perm(i)[:min(i, random.IntN(3))] {
			links = append(links, arguments{"id": id(from), "type": pick("FS", "FS", "SS", "FF", "SF"), "lag": pick(0, 0, 2, -1), "elapsed": dated && random.IntN(5) == 0})
		}
		a["dependencies"], activities = links, append(activities, a)
	}
	text, _ := json.Marshal(arguments{"schedule_name": name, "activities": activities, "resources": resources, "constraints": constraints})
	return string(text)
}

func TestRandomPlansSurviveExportAndImport(t *testing.T) {
	c := connect(t)
	for seed := range uint64(60) {
		name := fmt.Sprint("seed ", seed)
		c.wantRoundTrips(name, c.schedule(randomRequest(rand.New(rand.NewPCG(seed, 0)), name, seed%3 > 0)))
	}
}

func TestCapacitiesSurviveCSV(t *testing.T) {
	c := connect(t)
	c.schedule(`{"schedule_name": "shop", "resources": {"lathe": {"renewable": true}}, "activities": [
		{"id": "a", "duration": 2, "resources": ["lathe"]}, {"id": "b", "duration": 3, "resources": ["lathe"]}]}`)
	for _, row := range c.importFile(arguments{"content": c.export("shop", "csv")}).Schedule {
		if !row.Critical {
			t.Errorf("with one lathe, %s has float %v", row.ID, row.TotalFloat)
		}
	}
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
	all, _ := events.Occurrences(calendar.Span{To: 1 << 32})
	if len(all) != len(awkwardNames) || all[0].From.String() != "2027-07-01T07:00:00" || !strings.Contains(text, "SUMMARY:a\\, b\\; c\r\n") {
		t.Errorf("got %s", text)
	}
}

func TestExportNeverOverwritesUnasked(t *testing.T) {
	c := connect(t)
	c.importFile(arguments{"path": "testdata/house.csv"})
	path := filepath.Join(t.TempDir(), "plan")
	args := arguments{"schedule_name": "house", "format": "csv", "path": path}
	first := call[gen.ExportScheduleOutput](c, "export_schedule", args)
	args["format"] = "mermaid"
	if c.refuses("export_schedule", args, "overwrite: true"); readText(t, path) != *first.Content {
		t.Error("the file is not the first export")
	}
	args["overwrite"] = true
	if call[gen.ExportScheduleOutput](c, "export_schedule", args); !strings.HasPrefix(readText(t, path), "gantt") {
		t.Error("the file was not replaced")
	}
	c.refuses("export_schedule", arguments{"schedule_name": "hose", "format": "csv"}, "house")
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
