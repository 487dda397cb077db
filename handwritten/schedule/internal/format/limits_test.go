package format_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tenon "github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/format"
)

// numbered repeats a format with the numbers from 1 to count.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestLimitsOfCalendarsAndFiles(t *testing.T) {
	const oneTask = "Task,Days\na,1\n"
	withCalendar := func(key string, value any) arguments {
		return arguments{"content": oneTask, "start_date": "2027-03-01", "calendar": arguments{key: value}}
	}
	repeated := func(key string, item any) func(int) arguments {
		return func(n int) arguments { return withCalendar(key, slices.Repeat([]any{item}, n)) }
	}
	startingIn := func(year int) arguments {
		return arguments{"content": oneTask, "start_date": fmt.Sprint(year, "-06-01")}
	}
	event := func(lines string) string { return "BEGIN:VEVENT\n" + lines + "\nEND:VEVENT\n" }
	for name, limit := range map[string]struct {
		args         func(n int) arguments
		within, past int
		want         string
	}{
		"years after the start": {func(years int) arguments {
			return arguments{"content": fmt.Sprintf("Task,Days,Not before\na,1,%d-03-01\n", 2027+years), "start_date": "2027-03-01"}
		}, 99, 101, "100 years"},
		"years before the start": {func(years int) arguments {
			return projectXML("", taskXML(1, 8, field("ActualStart", fmt.Sprint(2027-years, "-03-01T08:00:00"))))
		}, 99, 101, "100 years"},
		"the first year": {startingIn, 1800, 1799, "1800 to 2399"},
		"the last year":  {startingIn, 2399, 2400, "1800 to 2399"},
		"holidays":       {repeated("holidays", "2027-03-02"), 10, 50_001, "50000"},
		"exceptions":     {repeated("exceptions", arguments{"from": "2027-03-02", "hours": []any{}}), 10, 50_001, "50000"},
		"occurrences": {func(n int) arguments {
			return withCalendar("ics", event(fmt.Sprint("DTSTART:20270301T000000\nRRULE:FREQ=SECONDLY;COUNT=", n)))
		}, 1000, 1_000_001, "recur more than 1000000"},
		"time zones": {func(n int) arguments {
			return withCalendar("ics", numbered(event("DTSTART;TZID=Zone %d:20270301T000000"), n))
		}, 500, 501, "more than 500 time zones"},
		"days of recurring exceptions": {func(n int) arguments {
			const yearly = "<Exception><TimePeriod><FromDate>1800-01-01</FromDate><ToDate>2399-01-01</ToDate></TimePeriod><Type>7</Type><Period>%d000</Period></Exception>"
			return projectXML("<Calendars><Calendar><UID>1</UID><Exceptions>"+numbered(yearly, n)+"</Exceptions></Calendar></Calendars>", taskXML(1, 8))
		}, 1, 46, "more than 10000000 days"},
		"outline levels": {func(n int) arguments {
			return arguments{"content": "ID,Level,Days\n" + numbered("%[1]d,%[1]d,1\n", n)}
		}, 100, 101, "more than 100 levels"},
		"rows above a header": {func(n int) arguments { return arguments{"content": numbered("Note %d\n", n) + oneTask} }, 49, 50, "first 50 rows"},
	} {
		t.Run(name, func(t *testing.T) {
			c := connect(t)
			if rows := c.importFile(limit.args(limit.within)).Schedule; len(rows) != 1 {
				t.Errorf("within the limit there are %d rows", len(rows))
			}
			c.refuses("import_schedule", limit.args(limit.past), limit.want)
		})
	}
}

func TestLimitsOfCharts(t *testing.T) {
	c := connect(t)
	c.importFile(arguments{"content": "Task,Days,Owner\n" + numbered("t%[1]d,%[1]d,Owner %[1]d\n", 9)})
	if chart := c.export("imported", "svg"); !strings.Contains(chart, "the busiest 8 of 9") || strings.Count(chart, ">peak ") != 8 || strings.Contains(chart, ">Owner 1<") {
		t.Error("the chart should show the load of all but the least busy resource, and say so")
	}
	if _, err := c.try("render_schedule", arguments{"schedule_name": "imported", "limit": 400}); err != nil {
		t.Error(err)
	}
	if _, err := c.try("render_schedule", arguments{"schedule_name": "imported", "limit": 401}); err == nil || !strings.Contains(err.Error(), "400") {
		t.Errorf("401 rows: %v", err)
	}
	c.importFile(arguments{"content": "Task,Days\n" + numbered("t%d,1\n", gen.LimitChartRows+1), "schedule_name": "imported"})
	long := call[gen.ExportScheduleOutput](c, "export_schedule", arguments{"schedule_name": "imported", "format": "svg"})
	if !strings.Contains(long.Analysis.Warnings[0], "the first 5000 of 5001 rows") || strings.Contains(*long.Content, ">t5001<") {
		t.Errorf("the longest chart warns %q", long.Analysis.Warnings)
	}
}

func TestFilesThatMultiplyAreRefused(t *testing.T) {
	const million = 1_000_000
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = zipper.Write(make([]byte, 65<<20))
	_ = zipper.Close()
	for want, text := range map[string]string{
		"limit of 5000000 elements": field("Project", strings.Repeat("<a/>", 6*million)),
		"missing or used twice":     field("Project", field("Tasks", strings.Repeat("<Task/>", 3*million))),
		"limit of 50000 calendars":  field("Project", field("Calendars", strings.Repeat("<Calendar/>", 2*million))),
		"limit of 500000 links":     field("Project", field("Tasks", field("Task", "<UID>1</UID>"+strings.Repeat("<PredecessorLink/>", million)))),
		"limit of 1200000 records":  field("APIBusinessObjects", strings.Repeat("<WBS/>", 3*million)),
		"limit of 200000 resources": field("project", "<tasks/>"+field("resources", strings.Repeat("<resource/>", million))),
		"limit of 1200000 rows":     "%T\tTASK\n%F\ta\n" + strings.Repeat("%R\n", 8*million),
		"limit of 200000 rows":      "Task,Days\n" + strings.Repeat("a,1\n", 6*million),
		"limit of 262144 bytes":     "Task,Days,After\na,1," + strings.Repeat("a ", 10*million),
		"that gzip may unpack to":   packed.String(),
	} {
		data := []byte(text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := format.Read(data, &gen.ImportScheduleInput{})
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), want) || allocated > 400 {
			t.Errorf("after %d MiB: got %.200v, want %q", allocated, err, want)
		}
	}
}

func TestACrowdedChartStaysUnderAMegabyte(t *testing.T) {
	c, random := connect(t), rand.New(rand.NewPCG(1, 2))
	var sheet strings.Builder
	sheet.WriteString("ID,Task,Days,Not before,After\n")
	for i := range 400 {
		var after []string
		for range min(i, 40) {
			after = append(after, fmt.Sprint(random.IntN(i), "SS-900"))
		}
		fmt.Fprintf(&sheet, "%d,%x%x%x,%d,%d,%s\n", i, random.Uint64(), random.Uint64(), random.Uint64(), 1+random.IntN(60), random.IntN(200), strings.Join(after, ";"))
	}
	c.importFile(arguments{"content": sheet.String(), "start_date": monday})
	result, err := c.try("render_schedule", arguments{"schedule_name": "imported", "limit": 400})
	if err != nil {
		t.Fatal(err)
	}
	size := base64.StdEncoding.EncodedLen(len(result.Content[0].(tenon.Image).Data))
	if t.Log(size, result.Content[1]); size > 950_000 {
		t.Errorf("the picture has %d bytes in base64", size)
	}
}

// Each activity has a crew of its own, and there are more of those than an export has calendars.
func TestAPlanOfManyCrews(t *testing.T) {
	c, resources := connect(t), arguments{}
	var activities []arguments
	for i := range 40 {
		resources[fmt.Sprint(i)] = arguments{"calendar": arguments{"holidays": []string{time.Date(2027, 3, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)}}}
		for k := range i {
			activities = append(activities, arguments{"id": fmt.Sprint(i, "+", k), "duration": 3, "resources": []string{fmt.Sprint(i), fmt.Sprint(k)}})
		}
	}
	plan := call[gen.Result](c, "schedule_activities", arguments{
		"schedule_name": "crews", "detail": "full", "activities": activities, "resources": resources, "constraints": arguments{"start_date": monday, "level_resources": false},
	})
	if _, err := c.try("render_schedule", arguments{"schedule_name": "crews"}); err != nil {
		t.Error(err)
	}
	text := c.export("crews", "mspdi")
	back := c.importFile(arguments{"content": text})
	if c.wantSamePlan("mspdi", plan, back, false); strings.Count(text, "<Calendar>") > 400 || strings.Contains(fmt.Sprint(back.Analysis.Warnings), "other dates") {
		t.Errorf("%d bytes, and warnings %.300q", len(text), back.Analysis.Warnings)
	}
}
