package format_test

import (
	"fmt"
	"strings"
	"testing"
)

// toolRule is a file that shows one rule of its tool, with the dates and total floats that follow.
type toolRule struct {
	file                  arguments
	dates, floats, warned string
}

func (rule toolRule) check(t *testing.T) {
	c := connect(t)
	result := c.importFile(rule.file)
	c.wantOutline(result, rule.dates)
	c.wantFloats(result, rule.floats)
	c.wantWarning(result, rule.warned)
	c.wantRoundTrips("rules", result)
}

func field(name string, value any) string { return fmt.Sprintf("<%s>%v</%[1]s>", name, value) }

func taskXML(uid, hours int, fields ...string) string {
	return field("Task", field("UID", uid)+field("Duration", fmt.Sprintf("PT%dH0M0S", hours))+strings.Join(fields, ""))
}

// The values of a link's Type.
const ff, fs, ss = 0, 1, 3

func linkXML(from, kind, lag, format int) string {
	return field("PredecessorLink", field("PredecessorUID", from)+field("Type", kind)+field("LinkLag", lag)+field("LagFormat", format))
}

func after(from int) string { return linkXML(from, fs, 0, 7) }

func dateXML(name, date string) string { return field(name, "2027-"+date+":00") }

func constraintXML(kind int, date string) string {
	return field("ConstraintType", kind) + dateXML("ConstraintDate", date)
}

// projectXML starts on Monday 1 March.
func projectXML(fields string, tasks ...string) arguments {
	return arguments{"schedule_name": "rules", "content": field("Project", dateXML("StartDate", "03-01T08:00")+fields+field("Tasks", strings.Join(tasks, "")))}
}

func TestRulesOfMSProject(t *testing.T) {
	elapsed, inactive := field("DurationFormat", 8), field("Active", 0)
	const idleResource = `<Calendars><Calendar><UID>2</UID><Exceptions><Exception><DayWorking>0</DayWorking>
		<TimePeriod><FromDate>2020-01-01</FromDate><ToDate>2149-12-31</ToDate></TimePeriod></Exception></Exceptions></Calendar></Calendars>
		<Resources><Resource><UID>1</UID><Name>Gone</Name><CalendarUID>2</CalendarUID></Resource></Resources>
		<Assignments><Assignment><TaskUID>1</TaskUID><ResourceUID>1</ResourceUID></Assignment></Assignments>`
	for name, rule := range map[string]toolRule{
		"a constraint counts in place of the project's start": {
			file: projectXML("", taskXML(1, 16, constraintXML(4, "02-15T08:00")), taskXML(2, 16, constraintXML(2, "02-15T08:00")),
				taskXML(3, 8, constraintXML(3, "02-16T17:00")), taskXML(4, 8, constraintXML(6, "02-17T17:00"))),
			dates:  "1 02-15T08:00 02-16T17:00; 2 02-15T08:00 02-16T17:00; 3 02-16T08:00 02-16T17:00; 4 02-17T08:00 02-17T17:00",
			floats: "1 0 0 0",
		},
		"a lead passes the project's start, but not a constraint on it": {
			file:   projectXML("", taskXML(1, 8), taskXML(2, 8, linkXML(1, ss, -4800, 7)), taskXML(3, 8, linkXML(1, ss, -4800, 7), constraintXML(4, "03-01T08:00"))),
			dates:  "1 03-01T08:00 03-01T17:00; 2 02-26T08:00 02-26T17:00; 3 03-01T08:00 03-01T17:00",
			floats: "0 1 0",
		},
		"a binding date wins over links": {
			file:   projectXML("", taskXML(1, 40), taskXML(2, 8, after(1), constraintXML(7, "03-03T17:00"))),
			dates:  "1 03-01T08:00 03-05T17:00; 2 03-03T08:00 03-03T17:00",
			floats: "-3 -3", warned: "negative float: 1, 2",
		},
		"unless constraints are not honoured": {
			file:   projectXML(field("HonorConstraints", 0), taskXML(1, 40), taskXML(2, 8, after(1), constraintXML(2, "03-03T08:00"))),
			dates:  "1 03-01T08:00 03-05T17:00; 2 03-08T08:00 03-08T17:00",
			floats: "-3 -3",
		},
		"a deadline moves only what is as late as possible": {
			file: projectXML("", taskXML(1, 80), taskXML(2, 8, dateXML("Deadline", "03-05T17:00")),
				taskXML(3, 8, field("ConstraintType", 1), dateXML("Deadline", "03-05T17:00"))),
			dates:  "1 03-01T08:00 03-12T17:00; 2 03-01T08:00 03-01T17:00; 3 03-05T08:00 03-05T17:00",
			floats: "0 4 0",
		},
		"a share of an elapsed duration is elapsed": {
			file:   projectXML("", taskXML(1, 48, elapsed), taskXML(2, 8, linkXML(1, fs, 50, 19))),
			dates:  "1 03-01T08:00 03-03T08:00; 2 03-04T08:00 03-04T17:00",
			floats: "0 0",
		},
		"a finish that is bound on a day off makes nothing late": {
			file:   projectXML("", taskXML(1, 132, elapsed), taskXML(2, 8, linkXML(1, ff, 0, 7))),
			dates:  "1 03-01T08:00 03-06T20:00; 2 03-05T08:00 03-06T20:00",
			floats: "0 0",
		},
		"work begun ignores its links, and goes on from Resume": {
			file: projectXML("", taskXML(1, 40), taskXML(2, 24, after(1), dateXML("ActualStart", "03-02T08:00"), dateXML("Resume", "03-08T08:00"),
				field("RemainingDuration", "PT16H0M0S")), taskXML(3, 8, linkXML(2, ss, 9600, 7))),
			dates:  "1 03-01T08:00 03-05T17:00; 2 03-02T08:00 03-09T17:00; 3 03-04T08:00 03-04T17:00",
			floats: "2 0 3",
		},
		"links pass through inactive tasks where the file's dates show it": {
			file: projectXML("", taskXML(1, 16, dateXML("Finish", "03-02T17:00")), taskXML(2, 40, after(1), inactive), taskXML(3, 40, after(2), inactive),
				taskXML(4, 8, after(3), dateXML("Start", "03-03T08:00")), taskXML(5, 8, after(3), dateXML("Start", "03-01T08:00"))),
			dates:  "1 03-01T08:00 03-02T17:00; 4 03-03T08:00 03-03T17:00; 5 03-01T08:00 03-01T17:00",
			floats: "0 0 2", warned: "joined up: 1 to 4",
		},
		"a resource that never works does not stop the import": {
			file:   projectXML(field("CriticalSlackLimit", 2)+idleResource, taskXML(1, 8)),
			dates:  "1 03-01T08:00 03-01T17:00",
			floats: "0", warned: "no working time in common with their resources",
		},
	} {
		t.Run(name, rule.check)
	}
}

// xer has a five-day calendar 5, a seven-day calendar 7 and one resource. Its data date is Monday 1 March. Cells are divided by commas.
func xer(option, value, tasks, links string) arguments {
	week := func(first, last int) string {
		var days string
		for day := first; day <= last; day++ {
			days += fmt.Sprintf("(0||%d()((0||0(s|8:00 AM|f|4:00 PM)())))", day)
		}
		return "(0||CalendarData()((0||DaysOfWeek()(" + days + "))))"
	}
	var text strings.Builder
	table := func(name, columns, rows string) {
		fmt.Fprintf(&text, "%%T,%s\n%%F,%s\n", name, columns)
		for row := range strings.SplitSeq(rows, "; ") {
			fmt.Fprintf(&text, "%%R,%s\n", strings.ReplaceAll(row, "@", "2027-"))
		}
	}
	table("PROJECT", "proj_id,proj_short_name,last_recalc_date,clndr_id", ",rules,@03-01 08:00,5")
	table("SCHEDOPTIONS", option, value)
	table("CALENDAR", "clndr_id,clndr_data", "5,"+week(2, 6)+"; 7,"+week(1, 7))
	table("TASK", "task_id,clndr_id,remain_drtn_hr_cnt,cstr_type,cstr_date,act_start_date,early_start_date,early_end_date", tasks)
	table("TASKPRED", "pred_task_id,task_id,pred_type,lag_hr_cnt", links)
	table("RSRC", "rsrc_id,rsrc_name", "1,Crane")
	table("TASKRSRC", "task_id,rsrc_id", "8,1; 9,1")
	return arguments{"content": strings.ReplaceAll(text.String(), ",", "\t") + "%E\n"}
}

func TestRulesOfPrimavera(t *testing.T) {
	const (
		lagCalendar, retained, preserved = "sched_calendar_on_relationship_lag", "sched_retained_logic", "level_keep_sched_date_flag"

		outOfOrder = "1,5,16; 2,5,8,,,@02-26 08:00"
		first      = "8,5,16,,,,@03-01 08:00,@03-02 16:00; "
	)
	for name, rule := range map[string]toolRule{
		"lags count on the predecessor's calendar": {
			file: xer("", "", "1,5,40; 2,7,8", "1,2,PR_FS,8"), dates: "1 03-01T08:00 03-05T16:00; 2 03-09T08:00 03-09T16:00", floats: "0 0",
		},
		"or on the successor's": {
			file:  xer(lagCalendar, "rcal_Successor", "1,5,40; 2,7,8", "1,2,PR_FS,8"),
			dates: "1 03-01T08:00 03-05T16:00; 2 03-07T08:00 03-07T16:00", floats: "0 0",
		},
		"or on none": {
			file:  xer(lagCalendar, "rcal_24Hour", "1,5,40; 2,7,8", "1,2,PR_FS,8"),
			dates: "1 03-01T08:00 03-05T16:00; 2 03-06T08:00 03-06T16:00", floats: "0 0",
		},
		"retained logic waits": {
			file: xer(retained, "Y", outOfOrder, "1,2,PR_FS,0"), dates: "1 03-01T08:00 03-02T16:00; 2 02-26T08:00 03-03T16:00", floats: "0 0",
		},
		"progress override does not": {
			file: xer(retained, "N", outOfOrder, "1,2,PR_FS,0"), dates: "1 03-01T08:00 03-02T16:00; 2 02-26T08:00 03-01T16:00", floats: "0 1",
		},
		"only what is left of a lag counts, and nothing starts before the data date": {
			file:  xer("", "", "1,5,24,,,@02-25 08:00; 2,5,8; 3,5,8", "1,2,PR_SS,24; 1,3,PR_FS,-80"),
			dates: "1 02-25T08:00 03-03T16:00; 2 03-02T08:00 03-02T16:00; 3 03-01T08:00 03-01T16:00", floats: "0 1 2",
		},
		"links win over a date, unless it is mandatory": {
			file:  xer("", "", "1,5,24; 2,5,8,CS_MSO,@03-02 08:00; 3,5,8,CS_MANDFIN,@03-02 16:00", "1,2,PR_FS,0; 1,3,PR_FS,0"),
			dates: "1 03-01T08:00 03-03T16:00; 2 03-04T08:00 03-04T16:00; 3 03-02T08:00 03-02T16:00", floats: "-2 -2 0",
		},
		"a finish that is bound on a day off makes nothing late": {
			file:  xer("", "", "1,7,48; 2,5,8; 3,5,8", "1,2,PR_FF,0; 1,2,PR_SS,0; 2,3,PR_FS,0"),
			dates: "1 03-01T08:00 03-06T16:00; 2 03-05T08:00 03-05T16:00; 3 03-08T08:00 03-08T16:00", floats: "0 0 0",
		},
		"levelled dates hold": {
			file:  xer(preserved, "N", first+"9,5,8,,,,@03-03 08:00,@03-03 16:00", ""),
			dates: "8 03-01T08:00 03-02T16:00; 9 03-03T08:00 03-03T16:00", floats: "1 0", warned: "level it anew: 9",
		},
		"but not a date that levelling does not explain": {
			file:  xer(preserved, "N", first+"9,5,8,,,,@03-04 08:00,@03-04 16:00", ""),
			dates: "8 03-01T08:00 03-02T16:00; 9 03-01T08:00 03-01T16:00", floats: "0 1", warned: "other dates",
		},
		"nor one that a link gave before a duration was edited": {
			file:  xer(preserved, "N", strings.Replace(first, "16", "8", 1)+"9,5,8,,,,@03-03 08:00,@03-03 16:00", "8,9,PR_FS,0"),
			dates: "8 03-01T08:00 03-01T16:00; 9 03-02T08:00 03-02T16:00", floats: "0 0", warned: "other dates",
		},
	} {
		t.Run(name, rule.check)
	}
}
