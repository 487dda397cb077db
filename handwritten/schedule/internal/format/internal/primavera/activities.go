package primavera

import (
	"cmp"
	"html"
	"maps"
	"slices"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

func (r *reader) readActivities() {
	codes, repeats := map[string]bool{"": true}, false
	r.each("TASK", func(record Record) {
		a := &activity{record: record, project: r.projects[record.Get("proj_id")], code: record.Get("task_code")}
		switch {
		case a.project == nil:
			return
		case record.Get("task_type") == "TT_WBS" && a.project.chosen:
			r.Warn("WBS summary activities were left out, as summaries stand for them", a.code)
			return
		case a.project.chosen:
			a.Row = &outline.Row{ID: a.code, Name: record.Get("task_name"), Project: a.project.name}
			repeats, codes[a.code], r.order, r.Rows = repeats || codes[a.code], true, append(r.order, a), append(r.Rows, a.Row)
		}
		a.calendarName, r.activities[record.Get("task_id")] = r.CalendarNames[record.Get("clndr_id")], a
		r.Within(len(r.order), gen.LimitActivities, "activities")
	})
	r.WarnIf(repeats, "activity codes repeat across the projects, so rows have "+map[bool]string{false: "the file's task_id", true: "ids such as project/code"}[r.QualifyCodes]+
		"; pass project to import one by its codes")
	for _, a := range r.order {
		if r.At("%s", a.record); repeats && r.QualifyCodes {
			a.ID = a.project.name + "/" + a.code
		} else if repeats {
			a.ID = a.record.Get("task_id")
		}
		r.readActivity(a)
	}
}

func (r *reader) readActivity(a *activity) {
	record := a.record
	a.project.hasTasks, a.wbs, a.Seconds = true, record.Get("wbs_id"), r.seconds(record, "target_drtn_hr_cnt")
	a.Priority, _ = outline.PriorityOf(strings.TrimPrefix(record.Get("priority_type"), "PT_"))
	a.Calendar = r.Calendar(record.Get("clndr_id"))
	r.WarnIf(a.Calendar == nil && record.Get("clndr_id") != "", "activities whose calendar is not in the file follow the project's", a.ID)
	kind := record.Get("task_type")
	a.Timing.StartMilestone, a.Timing.SpansLinks, a.followsResources = request.Optional(kind == "TT_Mile"), request.Optional(kind == "TT_LOE"), kind == "TT_Rsrc"
	r.readProgress(a)
	r.readConstraint(a, record.Get("cstr_type"), r.Date(record, "cstr_date"))
	r.readConstraint(a, record.Get("cstr_type2"), r.Date(record, "cstr_date2"))
	a.StartNoEarlier(r.Date(record, "external_early_start_date"))
	a.Timing.FinishBy = outline.Sooner(a.Timing.FinishBy, r.Date(record, "external_late_end_date"))
}

// dates are the actual ones, and else the early ones.
func (r *reader) dates(record Record) calendar.Span {
	return calendar.Span{
		From: cmp.Or(r.Date(record, "act_start_date"), r.Date(record, "early_start_date")),
		To:   cmp.Or(r.Date(record, "act_end_date"), r.Date(record, "early_end_date")),
	}
}

func (r *reader) readProgress(a *activity) {
	record := a.record
	began, ended, left := r.Date(record, "act_start_date"), r.Date(record, "act_end_date"), r.seconds(record, "remain_drtn_hr_cnt")
	if a.Dates = r.dates(record); began == 0 && ended == 0 {
		if record.Get("remain_drtn_hr_cnt") != "" {
			a.Seconds = left
		}
		return
	}
	if record.Get("status_code") == "TK_Complete" {
		ended = cmp.Or(ended, began)
	}
	a.Timing.ActualStart, a.Timing.ActualEnd = outline.DateText(cmp.Or(began, ended)), outline.DateText(ended)
	a.Timing.Resume, a.Timing.RetainedLogic = outline.DateText(max(a.project.dataDate, r.Date(record, "resume_date"))), request.Optional(!a.project.overridesLogic)
	if ended != 0 {
		return
	}
	percent := 100 * (1 - left/cmp.Or(a.Seconds, 1))
	if record.Get("complete_pct_type") == "CP_Phys" {
		percent = r.Number(record, "phys_complete_pct", 0)
	}
	a.Timing.RemainingMinutes, a.Timing.PercentComplete = new(max(left, 0)/calendar.Minute), new(outline.RoundAmount(min(percent, 100)))
}

func (r *reader) readConstraint(a *activity, kind string, date calendar.Time) {
	text := outline.DateText(date)
	switch kind {
	case "":
	case "CS_ALAP":
		a.Timing.AsLateAsPossible = new(true)
	case "CS_MSOA":
		a.StartNoEarlier(date)
	case "CS_MSOB":
		a.Timing.StartBy = text
	case "CS_MSO", "CS_MANDSTART":
		a.StartNoEarlier(date)
		a.Timing.StartBy = text
	case "CS_MEOA":
		a.Timing.FinishAfter = text
	case "CS_MEOB":
		a.Timing.FinishBy = text
	case "CS_MEO", "CS_MANDFIN":
		a.Timing.FinishAfter, a.Timing.FinishBy = text, text
	default:
		r.Warn("constraints of an unknown type were left out", a.ID)
	}
	if strings.HasPrefix(kind, "CS_MAND") {
		a.Timing.Mandatory = new(true)
	}
}

// chosenActivity returns nil for one that is not imported.
func (r *reader) chosenActivity(record Record, column string) *activity {
	if a := r.activities[record.Get(column)]; a != nil && a.Row != nil {
		return a
	}
	return nil
}

// externalLink comes from an activity that is not imported, and stays where the file has it.
type externalLink struct {
	outline.Link
	to *activity
}

func (r *reader) readLinks() {
	r.Within(len(r.Tables["TASKPRED"]), outline.MaxLinks, "links")
	outside := map[*activity]*outline.Row{}
	r.each("TASKPRED", func(record Record) {
		from, to := r.activities[record.Get("pred_task_id")], r.chosenActivity(record, "task_id")
		if from == nil || to == nil {
			if inside := cmp.Or(to, r.chosenActivity(record, "pred_task_id")); inside != nil {
				r.Warn("links with activities outside this import were left out", inside.ID)
			}
			return
		}
		name := strings.TrimPrefix(cmp.Or(record.Get("pred_type"), "FS"), "PR_")
		kind, known := outline.ParseLinkType(name[:min(len(name), 2)])
		if !known {
			r.Fail("pred_type %.20q is not PR_FS, PR_SS, PR_FF or PR_SF", record.Get("pred_type"))
		}
		l := outline.Link{Type: kind, Lag: r.seconds(record, "lag_hr_cnt"), Calendar: from.calendarName, Source: from.Row}
		switch to.project.lagCalendar {
		case "rcal_24Hour":
			l.Pace, l.Calendar = outline.ElapsedDays, ""
		case "rcal_Successor":
			l.Calendar = to.calendarName
		case "rcal_ProjDefault":
			l.Calendar = to.project.calendarName
		}
		if from.Row != nil {
			l.From = from.ID
			to.Links = append(to.Links, l)
		} else if !to.project.ignoresExternal {
			if outside[from] == nil {
				outside[from] = &outline.Row{Project: from.project.name, Period: outline.Period{Dates: r.dates(from.record)}}
			}
			l.Source = outside[from]
			r.external = append(r.external, externalLink{l, to})
		}
	})
}

// bindExternal turns the links from other projects into dates.
func (r *reader) bindExternal() {
	for _, l := range r.external {
		from, _ := l.to.Ends(l.Link)
		r.Warn("links from these other projects became dates, as their activities were not imported", l.Source.Project)
		switch bound := r.LagDays(l.Link).Add(from, int64(l.Lag)); {
		case from == 0 || bound <= l.to.project.start || l.to.Timing.ActualStart != nil:
		case !l.Type.ToEnd():
			l.to.StartNoEarlier(bound)
		case bound > r.TimingDate(l.to.Timing.FinishAfter, true):
			l.to.Timing.FinishAfter = outline.DateText(bound)
		}
	}
}

func (r *reader) readResources() {
	rates := map[string][]Record{}
	r.each("RSRCRATE", func(record Record) { rates[record.Get("rsrc_id")] = append(rates[record.Get("rsrc_id")], record) })
	r.Within(len(r.Tables["RSRC"])+len(r.Tables["RSRCRATE"]), gen.LimitActivities, "resources and rates")
	r.each("RSRC", func(record Record) {
		key, resource := record.Get("rsrc_id"), gen.Resource{Calendar: r.Calendar(record.Get("clndr_id"))}
		if record.Get("rsrc_type") == "RT_Mat" {
			resource = gen.Resource{Renewable: new(false)}
		}
		r.readRates(&resource, rates[key])
		r.Resources[r.NameResource(key, cmp.Or(record.Get("rsrc_name"), record.Get("rsrc_short_name")))] = resource
		delete(rates, key)
	})
	r.each("TASKRSRC", func(record Record) {
		if a := r.chosenActivity(record, "task_id"); a != nil {
			r.assign(a, record, r.ResourceNames[record.Get("rsrc_id")])
		}
	})
}

// readRates takes all the limits, and the latest price.
func (r *reader) readRates(resource *gen.Resource, rates []Record) {
	var steps []outline.Level
	latest := calendar.Time(0)
	for _, rate := range rates {
		r.At("%s", rate)
		step := outline.LevelAt(r.Date(rate, "start_date"), outline.RoundAmount(r.Number(rate, "max_qty_per_hr", 1)))
		if steps = append(steps, step); len(steps) == 1 || step.Dates.From > latest {
			latest, resource.Rate = step.Dates.From, request.Optional(max(r.Number(rate, "cost_per_qty", 0), 0)*r.RatedHours(*resource))
		}
	}
	if resource.Capacity = gen.CapacityNumber(1); len(steps) > 0 && resource.Renewable == nil {
		resource.Capacity = outline.CapacityOf(steps)
	}
}

func (r *reader) assign(a *activity, record Record, name string) {
	if name == "" {
		r.Warn("assignments of a role or an unknown resource were left out", a.ID)
		return
	}
	resource, column := r.Resources[name], "target_qty_per_hr"
	if resource.Renewable != nil {
		column = "target_qty"
	}
	switch a.Demand(name, outline.RoundAmount(r.Number(record, column, 1))); {
	case resource.Calendar == nil:
	case a.followsResources:
		a.Calendar = nil
	default:
		a.Timing.IgnoreResourceCalendars = new(true)
	}
}

// markup is the head of a note in HTML, or one of its tags.
var markup = outline.Pattern(`(?is)<head>.*?</head>|<[a-z/!][^>]*>|ï»¿|[\x{feff}\x{7f}\x{0}]`)

// readExtras reads costs, notes and baselines, and names the rest.
func (r *reader) readExtras() {
	costs, notes := map[*activity]float64{}, map[*activity][]string{}
	for _, table := range []string{"TASKRSRC", "PROJCOST"} {
		r.each(table, func(record Record) { costs[r.activities[record.Get("task_id")]] += r.Number(record, "target_cost", 0) })
	}
	r.each("TASKMEMO", func(record Record) {
		if a := r.chosenActivity(record, "task_id"); a != nil {
			notes[a] = append(notes[a], strings.Join(strings.Fields(html.UnescapeString(markup().ReplaceAllString(record.Get("task_memo"), " "))), " "))
		}
	})
	type key struct{ project, code string }
	byCode := map[key]*activity{}
	for _, a := range r.activities {
		byCode[key{a.project.key, a.code}] = a
	}
	for _, a := range r.order {
		a.Cost, a.Notes = costs[a], strings.Join(notes[a], "\n")
		if agreed := byCode[key{a.project.baselineKey, a.code}]; agreed != nil && agreed != a && a.project.baselineKey != "" {
			r.At("%s", agreed.record)
			a.Baseline = &outline.Baseline{Period: outline.Period{Dates: r.dates(agreed.record)}, Seconds: r.seconds(agreed.record, "target_drtn_hr_cnt"), Cost: max(costs[agreed], 0)}
		}
	}
	for _, table := range slices.Sorted(maps.Keys(NotCarried)) {
		r.WarnIf(len(r.Tables[table]) > 0, outline.NotCarried, NotCarried[table])
	}
}
