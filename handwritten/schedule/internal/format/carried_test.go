package format_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// compact is an export as MS Project sees it, on one line.
func (c client) compact(name string) string {
	return regexp.MustCompile(`>\s+<`).ReplaceAllString(xmlComments.ReplaceAllString(c.export(name, "mspdi"), ""), "><")
}

func TestWhatMSProjectKeepsComesBack(t *testing.T) {
	c := connect(t)
	result := c.importFile(arguments{"path": "testdata/mspdi-silent-loss.xml", "schedule_name": "p", "level_resources": true})
	c.wantOutline(result, "1 03-08T08:00 03-12T17:00; 2 03-01T08:00 03-05T17:00")
	c.want("cost", codec.Or(result.Analysis.Cost, 0), 500)
	c.replan(arguments{"schedule_name": "p", "now": "2027-03-04", "progress": []arguments{{"id": "2", "status": "started", "remaining": 2}}})
	kept := []string{
		"<Priority>100<", "<Priority>900<", "<Cost>50000<", "<Notes>note<", "<Baseline><Number>0</Number><Start>2027-03-01T08:00:00</Start><Finish>2027-03-05T17:00:00<",
		"<PercentComplete>60<", "<ActualDuration>PT24H0M0S<", "<RemainingDuration>PT16H0M0S<", "<StatusDate>2027-03-04T",
	}
	c.wantIn(c.compact("p"), kept...)
	c.importFile(arguments{"content": c.compact("p"), "schedule_name": "again"})
	c.wantIn(c.compact("again"), kept...)
	c.importFile(arguments{"content": c.export("p", "csv"), "schedule_name": "sheet"})
	c.wantIn(c.compact("sheet"), kept...)

	lossy := c.importFile(projectXML("", taskXML(1, 8, field("ActualCost", 5), field("Baseline", field("Number", 2)), field("ExtendedAttribute", field("FieldID", 1)))))
	c.wantWarning(lossy, "does not carry: custom fields, baselines 1 to 10, actual costs")
}

func TestRatesAndAvailabilityComeBack(t *testing.T) {
	c := connect(t)
	period := func(from, to string, units int) string {
		return field("AvailabilityPeriod", dateXML("AvailableFrom", from)+dateXML("AvailableTo", to)+field("AvailableUnits", units))
	}
	args := projectXML(field("Resources", field("Resource", field("UID", 1)+field("Name", "Crew")+field("StandardRate", 25)+
		field("AvailabilityPeriods", period("01-01T00:00", "03-02T23:59", 1)+period("03-04T00:00", "12-31T23:59", 2))))+
		field("Assignments", field("Assignment", field("TaskUID", 1)+field("ResourceUID", 1)+field("Units", 2))), taskXML(1, 16, field("Cost", 90000)))
	args["level_resources"] = true
	result := c.importFile(args)
	c.wantOutline(result, "1 03-04T08:00 03-05T17:00")
	c.want("cost", codec.Or(result.Analysis.Cost, 0), 900)
	c.wantIn(c.compact("rules"), "<StandardRate>25<", "<FixedCost>10000<", "<AvailableFrom>2027-03-04T00:00:00</AvailableFrom><AvailableTo>2149-12-31T23:59:00</AvailableTo><AvailableUnits>2<")
}

func TestSplitsComeBack(t *testing.T) {
	c := connect(t)
	data := func(from, to string, hours int) string {
		return field("TimephasedData", field("Type", 1)+dateXML("Start", from)+dateXML("Finish", to)+field("Value", fmt.Sprintf("PT%dH0M0S", hours)))
	}
	work := data("03-01T08:00", "03-01T17:00", 8) + data("03-01T17:00", "03-04T08:00", 0) + data("03-04T08:00", "03-05T17:00", 16)
	result := c.importFile(projectXML(field("Assignments", field("Assignment", field("TaskUID", 1)+field("ResourceUID", -65535)+work)),
		taskXML(1, 24, dateXML("Start", "03-01T08:00"), dateXML("Finish", "03-05T17:00")), taskXML(2, 8, after(1))))
	c.wantOutline(result, "1 03-01T08:00 03-05T17:00; 2 03-08T08:00 03-08T17:00")
	c.want("segments", len(result.Schedule[0].Segments), 2)
	c.wantIn(c.compact("rules"), "<Duration>PT24H0M0S<", "<Start>2027-03-01T17:00:00</Start><Finish>2027-03-04T08:00:00</Finish><Unit>2</Unit><Value>PT0H0M0S<")
	c.wantRoundTrips("rules", result)
}

func TestDatesThatFilesOnlySeemToHave(t *testing.T) {
	c := connect(t)
	c.wantOutline(c.importFile(arguments{"path": "testdata/exception-over-recurring.xml"}), "1 03-01T08:00 03-19T17:00")
	placeholders := c.importFile(arguments{"path": "testdata/placeholder-actuals.xml"})
	c.wantOutline(placeholders, "1 03-01T08:00 03-05T17:00")
	c.want("progress", progressOf(placeholders), "")
	percent := c.importFile(projectXML("", taskXML(1, 40, dateXML("Start", "03-02T08:00"), field("PercentComplete", 40))))
	c.wantOutline(percent, "1 03-02T08:00 03-08T17:00")
	c.want("progress", progressOf(percent), "1 started 40")
}

func TestPrimaveraOfOtherCountries(t *testing.T) {
	c := connect(t)
	text, _ := charmap.Windows1251.NewEncoder().String("ERMHDR\t15.2\n%T\tPROJECT\n%F\tproj_id\tproj_short_name\tplan_start_date\n%R\t1\tP\t2027-3-01 8:00\n" +
		"%T\tTASK\n%F\ttask_id\tproj_id\ttask_code\ttask_name\ttarget_drtn_hr_cnt\n%R\t1\t1\tA\tФундамент\t8\n%E\n")
	c.wantWarning(c.importFile(arguments{"content": base64.StdEncoding.EncodeToString([]byte(text)), "encoding": "base64"}), "read as windows-1252; if names look wrong, pass its encoding")
	result := c.importFile(arguments{"path": c.save("plan.xer", text), "encoding": "windows-1251"})
	c.wantOutline(result, "A 03-01T08:00 03-01T16:00")
	c.want("name", result.Schedule[0].Name, "Фундамент")
	c.refuses("import_schedule", arguments{"path": c.save("plan.mpp", "\xD0\xCF\x11\xE0\xA1\xB1")}, "Save As, XML Format")
}

func TestP6XML(t *testing.T) {
	c := connect(t)
	result := c.importFile(arguments{"path": "testdata/depot.xml"})
	c.wantOutline(result, "A10 03-01T08:00 03-04T16:00; A20 03-10T08:00 03-11T16:00; A30 03-16T08:00 03-16T08:00")
	c.want("progress", progressOf(result), "A10 started 33")
	c.want("cost", codec.Or(result.Analysis.Cost, 0), 200)
	c.wantIn(c.compact("depot"), "<Name>Ground<", "<Priority>501<", "<Notes>Mind the wires<", "<Number>0</Number><Start>2027-03-09T08:00:00<", "<StatusDate>2027-03-03T08")
	c.wantRoundTrips("depot", result)
}

func TestGanttProject(t *testing.T) {
	c := connect(t)
	result := c.importFile(arguments{"path": "testdata/garden.gan"})
	c.wantOutline(result, "1 03-01T09:00 03-05T17:00; 2 03-08T09:00 03-08T17:00; 3 03-04T09:00 03-05T17:00")
	c.want("progress", progressOf(result), "1 started 50")
	c.want("cost", codec.Or(result.Analysis.Cost, 0), 600)
	c.wantIn(c.compact("garden"), "<Priority>502<", "<Notes>Mind the &lt;roots&gt;<", "<Number>0</Number><Start>2027-03-01T09:00:00</Start><Finish>2027-03-02T17:00:00<")
	c.wantRoundTrips("garden", result)
}

func TestAnImportWithoutANameDisplacesNothing(t *testing.T) {
	c := connect(t)
	uid := regexp.MustCompile(`UID:.*`)
	var uids []string
	for _, name := range []string{"imported", "imported-2"} {
		c.want("name", c.importFile(arguments{"content": "Task,Days\na,1\n"}).Analysis.ScheduleName, name)
		uids = append(uids, uid.FindString(c.export(name, "ics")))
	}
	elsewhere := connect(t)
	elsewhere.importFile(arguments{"content": "Task,Days\na,1\n"})
	c.replan(arguments{"schedule_name": "imported", "now": 1, "update": []arguments{{"id": "a", "duration": 3}}})
	if uids[0] == uids[1] || uids[0] == uid.FindString(elsewhere.export("imported", "ics")) || uids[0] != uid.FindString(c.export("imported", "ics")) {
		t.Errorf("each plan should keep UIDs of its own: %q", uids)
	}
}

func TestExportsMeetTheirReaders(t *testing.T) {
	c := connect(t)
	c.schedule(`{"schedule_name": "iso", "activities": [{"id": "a", "name": "Pour;=1+1;", "duration": "PT8H"}, {"id": "b", "duration": "P1W"}]}`)
	c.wantIn(c.export("iso", "csv"), `"Pour;=1+1;"`)
	c.wantIn(c.exportWith(arguments{"schedule_name": "iso", "format": "ics", "start_date": monday}), "DTEND:20270301T170000", "DTEND:20270305T170000")

	meetings := numbered(`BEGIN:VEVENT\nDTSTART:20270301T1%d0000\nDURATION:PT15M\nEND:VEVENT\n`, 6)
	busy := c.schedule(datedRequest(`, "calendar": {"ics": "`+meetings+`"}`, `{"id": "a", "duration": 2}, {"id": "b", "duration": 1, "timing": {"fixed_start": "2027-03-04T09:00"}}`, ""))
	text := c.compact("dated")
	c.wantIn(text, "<ManualStart>2027-03-04T09:00:00</ManualStart><ManualFinish>2027-03-04T17:00:00</ManualFinish><ManualDuration>PT8H0M0S<")
	_, exception, _ := strings.Cut(text, "<Exception>")
	c.want("periods of work", strings.Count(exception, "<WorkingTime>"), 5)
	c.wantRoundTrips("dated", busy)
}

func TestTheLinksOfSummariesComeBack(t *testing.T) {
	c := connect(t)
	plan := c.importFile(arguments{"schedule_name": "p", "start_date": monday, "content": "ID,Days,After,Level,Not before\n1,,,1,2027-03-02\n2,5,,2\n3,,1,1\n4,2,,2\n"})
	c.wantOutline(plan, "2 03-02T09:00 03-08T17:00; 4 03-09T09:00 03-10T17:00")
	c.wantRoundTrips("p", plan)
	for _, text := range []string{c.export("p", "csv"), c.compact("p")} {
		c.importFile(arguments{"schedule_name": "back", "content": text})
		revised := c.replan(arguments{"schedule_name": "back", "now": monday, "add": []arguments{{"id": "5", "duration": 10, "parent": "1"}}})
		c.wantIn(outline(revised), "4 03-16T09:00 03-17T17:00", "5 03-02T09:00 03-15T17:00")
	}
}

func TestWhatTheSolverChoseIsExported(t *testing.T) {
	c := connect(t)
	for _, start := range []string{"", `"start_date": "2027-03-01"`} {
		plan := c.schedule(`{"schedule_name": "shop", "constraints": {` + start + `}, "resources": {
			"press": {"setup_times": {"red": {"blue": 1}, "blue": {"red": 2}}}, "Ann": {"skills": ["go"], "capacity": 0.5, "rate": 100},
			"crew": {"capacity": [{"from": "P3D", "capacity": 2}, {"capacity": 1}]}}, "activities": [
			{"id": "a", "duration": 2, "family": "red", "resources": ["press"]}, {"id": "b", "duration": 3, "family": "blue", "resources": ["press"], "due": 9},
			{"id": "c", "effort": 2, "skills": ["go"]}, {"id": "d", "duration": 1, "resources": {"crew": 2}}]}`)
		c.wantRoundTripsOf("shop", plan, false)
		c.wantIn(c.export("shop", "svg"), ">Setup<", "peak 2 of 2")
	}
	paused := c.schedule(datedRequest("", `{"id": "long", "duration": 4, "resources": ["Ann"], "interruptible": true, "deadline": 5},
		{"id": "urgent", "duration": 1, "resources": ["Ann"], "release": 2, "deadline": 3}`, `"Ann": 1`))
	c.want("segments", len(paused.Schedule[0].Segments), 2)
	c.wantIn(c.compact("dated"), "<Value>PT0H0M0S<")
	for _, format := range []string{"csv", "mspdi"} {
		c.wantSamePlan(format, paused, c.importFile(arguments{"content": c.export("dated", format)}), false)
	}
}
