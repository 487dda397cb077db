// Package p6xml reads Primavera P6's XML exports, which hold the tables of XER under other names. Start at [Read].
package p6xml

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/primavera"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/xmltree"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// columns gives the elements of each column; the first that has a value counts.
type columns map[string]string

type kind struct {
	table   string
	columns columns
}

// kinds are by the name of their element. A project is also the root of its WBS and, in older files, has its own schedule options.
func kinds() map[string][]kind {
	options := kind{"SCHEDOPTIONS", columns{
		"sched_calendar_on_relationship_lag": "RelationshipLagCalendar", "sched_retained_logic": "OutOfSequenceScheduleType",
		"level_keep_sched_date_flag": "PreserveScheduledEarlyAndLateDates", "sched_open_critical_flag": "MakeOpenEndedActivitiesCritical",
		"sched_outer_depend_type": "IgnoreOtherProjectRelationships",
	}}
	project := []kind{{"PROJECT", columns{
		"proj_short_name": "Id", "last_recalc_date": "DataDate", "plan_start_date": "PlannedStartDate", "plan_end_date": "MustFinishByDate",
		"clndr_id": "ActivityDefaultCalendarObjectId", "sum_base_proj_id": "CurrentBaselineProjectObjectId",
		"critical_drtn_hr_cnt": "CriticalActivityFloatLimit CriticalActivityFloatThreshold", "critical_path_type": "CriticalActivityPathType",
	}}, {"PROJWBS", columns{"wbs_id": "WBSObjectId", "wbs_name": "Name"}}, options}
	return map[string][]kind{
		"Project": project, "BaselineProject": project, "ScheduleOptions": {options},
		"Calendar": {{"CALENDAR", columns{"clndr_id": "ObjectId", "clndr_name": "Name", "base_clndr_id": "BaseCalendarObjectId", "day_hr_cnt": "HoursPerDay"}}},
		"WBS":      {{"PROJWBS", columns{"wbs_id": "ObjectId", "wbs_name": "Name", "parent_wbs_id": "ParentObjectId"}}},
		"Activity": {{"TASK", columns{
			"task_id": "ObjectId", "task_code": "Id", "task_name": "Name", "task_type": "Type", "status_code": "Status", "wbs_id": "WBSObjectId",
			"clndr_id": "CalendarObjectId", "priority_type": "LevelingPriority", "target_drtn_hr_cnt": "PlannedDuration", "remain_drtn_hr_cnt": "RemainingDuration",
			"act_start_date": "ActualStartDate", "act_end_date": "ActualFinishDate", "resume_date": "ResumeDate",
			"early_start_date": "RemainingEarlyStartDate EarlyStartDate StartDate PlannedStartDate",
			"early_end_date":   "RemainingEarlyFinishDate EarlyFinishDate FinishDate PlannedFinishDate",
			"cstr_type":        "PrimaryConstraintType", "cstr_date": "PrimaryConstraintDate", "cstr_type2": "SecondaryConstraintType", "cstr_date2": "SecondaryConstraintDate",
			"external_early_start_date": "ExternalEarlyStartDate", "external_late_end_date": "ExternalLateFinishDate",
			"complete_pct_type": "PercentCompleteType", "phys_complete_pct": "PhysicalPercentComplete",
		}}},
		"Relationship": {{"TASKPRED", columns{"pred_task_id": "PredecessorActivityObjectId", "task_id": "SuccessorActivityObjectId", "pred_type": "Type", "lag_hr_cnt": "Lag"}}},
		"Resource":     {{"RSRC", columns{"rsrc_id": "ObjectId", "rsrc_name": "Name", "rsrc_short_name": "Id", "rsrc_type": "ResourceType", "clndr_id": "CalendarObjectId"}}},
		"ResourceRate": {{"RSRCRATE", columns{"rsrc_id": "ResourceObjectId", "start_date": "EffectiveDate", "max_qty_per_hr": "MaxUnitsPerTime", "cost_per_qty": "PricePerUnit"}}},
		"ResourceAssignment": {{"TASKRSRC", columns{
			"task_id": "ActivityObjectId", "rsrc_id": "ResourceObjectId", "target_qty_per_hr": "PlannedUnitsPerTime", "target_qty": "PlannedUnits", "target_cost": "PlannedCost",
		}}},
		"ActivityExpense":  {{"PROJCOST", columns{"task_id": "ActivityObjectId", "target_cost": "PlannedCost"}}},
		"ActivityNote":     {{"TASKMEMO", columns{"task_id": "ActivityObjectId", "task_memo": "Note"}}},
		"ActivityCodeType": {{table: "TASKACTV"}}, "UDFType": {{table: "UDFVALUE"}}, "ActivityStep": {{table: "TASKPROC"}}, "ProjectNote": {{table: "WBSMEMO"}},
		"Risk": {{table: "PROJRISK"}}, "ResourceCurve": {{table: "RSRCCURVDATA"}}, "Document": {{table: "TASKDOC"}},
	}
}

// codes are XER's for the words of XML.
var codes = map[string]string{
	"Start Milestone": "TT_Mile", "Level of Effort": "TT_LOE", "WBS Summary": "TT_WBS", "Resource Dependent": "TT_Rsrc",
	"Completed": "TK_Complete", "Physical": "CP_Phys", "Material": "RT_Mat", "Longest Path": "CT_DrivPath",
	"Finish to Start": "PR_FS", "Start to Start": "PR_SS", "Finish to Finish": "PR_FF", "Start to Finish": "PR_SF",
	"Start On": "CS_MSO", "Start On or After": "CS_MSOA", "Start On or Before": "CS_MSOB", "Mandatory Start": "CS_MANDSTART", "As Late As Possible": "CS_ALAP",
	"Finish On": "CS_MEO", "Finish On or After": "CS_MEOA", "Finish On or Before": "CS_MEOB", "Mandatory Finish": "CS_MANDFIN",
	"Successor Activity Calendar": "rcal_Successor", "24 Hour Calendar": "rcal_24Hour", "Project Default Calendar": "rcal_ProjDefault",
	"Progress Override": "N", "0": "N", "false": "N", "1": "Y", "true": "Y",
}

// project is what its records share.
type project struct{ key, rootWBS string }

type record struct {
	xmltree.Element
	*project
	columns columns
}

// Get implements [primavera.Record].
func (r *record) Get(column string) string {
	var value string
	for name := range strings.FieldsSeq(r.columns[column]) {
		if value = r.Element.Get(name); value != "" {
			break
		}
	}
	switch isProject := strings.HasSuffix(r.Name(), "Project"); {
	case column == "proj_id":
		return r.key
	case column == "proj_node_flag" && isProject:
		return "Y"
	case column == "export_flag" && (r.Name() == "BaselineProject" || outline.Is(r.Element, "external")):
		return "N"
	case column == "wbs_id", column == "parent_wbs_id" && !isProject:
		return cmp.Or(value, r.rootWBS)
	case column == "sched_outer_depend_type" && codes[strings.ToLower(value)] == "Y":
		return "SD_None"
	case column == "phys_complete_pct":
		if share, err := strconv.ParseFloat(value, 64); err == nil {
			return outline.Decimal(100 * share)
		}
	case strings.Contains(column, "_type"), strings.HasPrefix(column, "sched_"), strings.HasSuffix(column, "_flag"), column == "status_code":
		return cmp.Or(codes[value], value)
	}
	return value
}

// Read fills an outline from an <APIBusinessObjects>.
func Read(r *outline.Reader, root xmltree.Element) {
	file, kinds := primavera.File{Tables: map[string][]primavera.Record{}, Hours: hours, QualifyCodes: true}, kinds()
	add := func(source xmltree.Element, p *project) {
		for _, k := range kinds[source.Name()] {
			if r.Count(1, primavera.MaxRecords, "records") {
				file.Tables[k.table] = append(file.Tables[k.table], &record{source, p, k.columns})
			}
		}
	}
	none := &project{}
	for source := range root.Children() {
		if !strings.HasSuffix(source.Name(), "Project") {
			add(source, none)
			continue
		}
		p := &project{source.Get("ObjectId"), source.Get("WBSObjectId")}
		add(source, p)
		for inner := range source.Children() {
			add(inner, p)
		}
	}
	primavera.Read(r, file)
}

func hours(r *outline.Reader, source primavera.Record) (week *calendar.Week, exceptions []calendar.Exception) {
	c := source.(*record).Element
	for day := range c.Child("StandardWorkWeek").All("StandardWorkHours") {
		weekday, err := calendar.ParseWeekday(day.Get("DayOfWeek"))
		if week = cmp.Or(week, &calendar.Week{}); err != nil {
			r.Fail("%v", err)
		}
		week[weekday] = shifts(r, day)
	}
	for day := range c.Child("HolidayOrExceptions").All("HolidayOrException") {
		if date := r.Date(day, "Date").Midnight(); date != 0 {
			exceptions = append(exceptions, calendar.Exception{First: date, Last: date, Shifts: shifts(r, day)})
		}
	}
	return week, exceptions
}

// shifts gives each its last minute: 08:00 to 15:59 is eight hours.
func shifts(r *outline.Reader, day xmltree.Element) (all []calendar.Shift) {
	for time := range day.All("WorkTime") {
		if time.Get("Start") != "" && r.Within(len(all)+1, primavera.MaxShifts, "shifts in a day") {
			shift := r.Shift(time, "Start", "Finish")
			if shift.To/calendar.Minute%5 == 4 {
				shift.To = (shift.To/calendar.Minute + 1) * calendar.Minute
			}
			all = append(all, shift)
		}
	}
	return all
}
