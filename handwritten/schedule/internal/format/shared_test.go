package format_test

import (
	"encoding/xml"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
	"github.com/tenon/tenon/handwritten/schedule/internal/format"
)

func TestSharedFilesGetTheirOwnDates(t *testing.T) {
	c := connect(t)
	tasks, matched, floats, matchedFloats := 0, 0, 0, 0
	paths := slices.Concat(shareddata.Glob(t, "schedule/msproject/*/*.xml"), shareddata.Glob(t, "schedule/multi-project/*.xml"), shareddata.Glob(t, "schedule/xer/*.xer"))
	// One project of this file is there only for its links, and is imported when it is asked for.
	external := shareddata.Path(t, "schedule/xer/two-projects.xer")
	for i, path := range append(paths, external) {
		name, text, in := filepath.Base(path), readText(t, path), gen.ImportScheduleInput{}
		args := arguments{"path": path, "schedule_name": name}
		if i == len(paths) {
			args["project"], in.Project = "TestProject", new("TestProject")
		}
		result := c.importFile(args)
		file, err := format.Read([]byte(text), &in)
		if err != nil {
			t.Fatal(err)
		}
		compared, different := file.Original().Compare(result.Schedule)
		if compared != len(result.Schedule) || len(different) > 0 {
			t.Errorf("%s: %d of %d rows compared; other dates for %v", name, compared, len(result.Schedule), different)
		}
		stored, otherFloats := storedFloats(t, text), []string{}
		for _, row := range result.Schedule {
			if hours, known := stored[row.ID]; known {
				if floats++; math.Abs(hours/8-row.TotalFloat) > 1e-6 {
					otherFloats = append(otherFloats, row.ID)
				}
			}
		}
		tasks, matched, matchedFloats = tasks+compared, matched+compared-len(different), matchedFloats-len(otherFloats)
		t.Logf("%-32s dates %d/%d, other floats %v", name, compared-len(different), compared, otherFloats)
		c.wantRoundTrips(name, result)
	}
	matchedFloats += floats
	t.Logf("dates %d/%d, total floats %d/%d", matched, tasks, matchedFloats, floats)
	// The misses: 8 of the levelled project, whose late dates are levelled too;
	// 2 manually scheduled tasks; and 2 whose float MS Project counts on their own calendar without their resource's.
	if floats-matchedFloats > 12 || matched != 767 {
		t.Errorf("only %d dates, and %d of %d total floats, match", matched, matchedFloats, floats)
	}
}

// One project was levelled in Primavera. Levelling it anew uses none of its stored dates, and arrives at them.
func TestLevellingAnewGivesPrimaverasDates(t *testing.T) {
	c := connect(t)
	args := arguments{"path": shareddata.Glob(t, "schedule/xer/bid-workshops.xer")[0], "project": "OZB-16"}
	kept := c.importFile(args)
	c.wantWarning(kept, "level it anew: OZ1090, OZ1060, OZ1100")
	args["level_resources"] = true
	c.wantOutline(c.importFile(args), outline(kept))
}

// storedFloats reads each task's total float in hours, without the importer.
func storedFloats(t *testing.T, text string) map[string]float64 {
	floats := map[string]float64{}
	if strings.HasPrefix(text, "ERMHDR") {
		_, table, _ := strings.Cut(strings.ReplaceAll(text, "\r", ""), "%T\tTASK\n")
		table, _, _ = strings.Cut(table, "\n%T")
		lines := strings.Split(table, "\n")
		columns := strings.Split(lines[0], "\t")
		for _, line := range lines[1:] {
			cell := func(name string) string { return strings.Split(line, "\t")[slices.Index(columns, name)] }
			if hours, err := strconv.ParseFloat(cell("total_float_hr_cnt"), 64); err == nil {
				floats[cell("task_id")], floats[cell("task_code")] = hours, hours
			}
		}
		return floats
	}
	var project struct {
		Tasks []struct {
			UID        string
			TotalSlack float64
		} `xml:"Tasks>Task"`
	}
	if err := xml.Unmarshal([]byte(text), &project); err != nil {
		t.Fatal(err)
	}
	for _, task := range project.Tasks {
		floats[task.UID] = task.TotalSlack / 600
	}
	return floats
}

// MS Project writes the days of its recurring exceptions out too, for older versions.
func TestRecurringExceptionsFallOnTheDaysThatProjectLists(t *testing.T) {
	text := string(shareddata.Read(t, "schedule/msproject/native/recurring-exceptions-2016.xml"))
	daysOff := func(text string) []string {
		file, err := format.Read([]byte(text), &gen.ImportScheduleInput{})
		if err != nil {
			t.Fatal(err)
		}
		var days []string
		for _, holiday := range file.Request("x").Constraints.Calendars["Standard"].Holidays {
			days = append(days, string(holiday.(gen.HolidayString)))
		}
		slices.Sort(days)
		return slices.Compact(days)
	}
	expanded, listed := daysOff(text), daysOff(strings.ReplaceAll(text, "Exceptions>", "Hidden>"))
	if len(listed) < 100 || !slices.Equal(expanded, listed) {
		t.Errorf("expanded %v\nlisted %v", expanded, listed)
	}
}

func TestBenchmarkFilesImport(t *testing.T) {
	c := connect(t)
	for pattern, level := range map[string]bool{"psplib/j30/j301_1.sm": true, "multi-mode/psplib_j1010_1.mm": true, "rcpsp-max/*.sch": false, "rg300/*.rcp": false, "multi-project/*.rcmp": false} {
		path := shareddata.Glob(t, "schedule/"+pattern)[0]
		result := c.importFile(arguments{"content": readText(t, path), "schedule_name": "bench", "level_resources": level})
		if strings.HasSuffix(path, ".sm") && (result.Analysis.Makespan != 43 || len(result.Schedule) != 32) {
			t.Errorf("%s: makespan %v, want 43", path, result.Analysis.Makespan)
		}
		c.wantRoundTrips("bench", result)
	}
}

func TestNewerFormatsGetTheirOwnDates(t *testing.T) {
	c := connect(t)
	for name, rows := range map[string]int{"p6xml/bid-workshops.xml.gz": 169, "p6xml/predecessor-calendar.xml": 1, "ganttproject/house.gan": 16, "splits/split-tasks.xml": 2} {
		path := shareddata.Path(t, "schedule/"+name)
		result := c.importFile(arguments{"path": path, "schedule_name": "own"})
		file, err := format.Read([]byte(readText(t, path)), &gen.ImportScheduleInput{})
		if err != nil {
			t.Fatal(err)
		}
		if compared, different := file.Original().Compare(result.Schedule); compared != rows || len(different) > 0 {
			t.Errorf("%s: %d of %d rows compared; other dates for %v", name, compared, rows, different)
		}
		c.wantRoundTrips("own", result)
	}
}

func TestAProjectThatWasNotExportedOnlyGivesItsLinks(t *testing.T) {
	c := connect(t)
	result := c.importFile(arguments{"path": shareddata.Path(t, "schedule/xer/two-projects.xer")})
	c.wantOutline(result, "A1000 05-28T08:00 06-03T16:00; A1010 05-28T08:00 06-03T16:00")
	if c.wantWarning(result, "other projects became dates"); result.Analysis.Makespan != 5 {
		t.Errorf("it takes %v days", result.Analysis.Makespan)
	}
}
