package mspdi

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/xmltree"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

type element = xmltree.Element

type reader struct {
	*outline.Outline
	outline.Fields
	file element
	// level drops the delays of MS Project's own levelling.
	level, exported, honorsConstraints bool
	// idField is the custom field that has the rows' ids, if any.
	idField string
	// These are by UID.
	calendarBases map[string]string
	calendarNames map[string]string
	resourceNames map[string]string
	tasks         map[string]*task
	order         []*task
	// These count what a file may multiply.
	recurrenceDays, exceptions, links, commentBytes int
}

// Read fills an outline from a <Project>.
func Read(o *outline.Outline, file xmltree.Element, in *gen.ImportScheduleInput) error {
	r := &reader{
		Outline: o, file: file, level: in.LevelResources != nil && *in.LevelResources, honorsConstraints: !isFalse(file.Get("HonorConstraints")),
		calendarBases: map[string]string{}, calendarNames: map[string]string{}, resourceNames: map[string]string{}, tasks: map[string]*task{},
	}
	if err := r.Steps(r.readProject, r.readCalendars, r.readResources, r.listTasks, r.readTasks); err != nil {
		return err
	}
	if o.Constraints.StartDate == nil {
		return errors.New("the project has no StartDate; pass start_date")
	}
	// A fault in the calendars is the planner's to report.
	if o.FitCapacities(r.level && !r.exported); o.StartClock() == nil {
		o.ExcuseIdleResources()
		return r.Steps(r.readWork)
	}
	return nil
}

func isFalse(flag string) bool { return flag != "" && !outline.IsTrue(flag) }

func is(source element, flag string) bool { return outline.IsTrue(source.Get(flag)) }

func (r *reader) number(source element, field string, fallback float64) float64 {
	return r.Number(field, source.Get(field), fallback)
}

// date takes for none the dates that some writers put in its place, unless the project is that old.
func (r *reader) date(source element, field string) calendar.Time {
	text := source.Get(field)
	switch text {
	case "1899-12-30T00:00:00", "1900-01-01T00:00:00", "1970-01-01T00:00:00", "1984-01-01T00:00:00", "2000-01-01T00:00:00":
		if start := r.Constraints.StartDate; start != nil && *start > text {
			return 0
		}
	}
	return r.Date(field, text)
}

func (r *reader) readProject() {
	r.At("the project")
	r.Name, r.ExactDates = cmp.Or(r.file.Get("Title"), strings.TrimSuffix(r.file.Get("Name"), ".xml")), true
	if r.DaySeconds = r.number(r.file, "MinutesPerDay", 480) * calendar.Minute; r.DaySeconds <= 0 || r.DaySeconds > calendar.Day {
		r.Fail("MinutesPerDay must be between 1 and 1440")
	}
	c := &r.Constraints
	c.StartDate = cmp.Or(outline.DateText(r.Date("StartDate", r.file.Get("StartDate"))), c.StartDate)
	c.HoursPerDay, c.Rules, c.LevelResources = new(r.DaySeconds/calendar.Hour), new(gen.RulesMsproject), new(false)
	if c.StartDate == nil {
		for source := range r.file.Child("Tasks").All("Task") {
			c.StartDate = outline.Sooner(c.StartDate, r.Date("Start", source.Get("Start")))
		}
	}
	if c.StatusDate = outline.DateText(r.date(r.file, "StatusDate")); r.number(r.file, "CriticalSlackLimit", 0) != 0 {
		r.Warnings.Add(outline.OwnCriticalRule)
	}
	for field := range r.file.Child("ExtendedAttributes").All("ExtendedAttribute") {
		if field.Get("Alias") == idAlias {
			r.idField = field.Get("FieldID")
		}
	}
	var own projectComment
	if r.exported = readComment(r, r.file, &own) && own.Constraints != nil; r.exported {
		o := own.Constraints
		c.TimeUnit, c.TimeZone, c.Rules, c.LevelResources, c.Projects = o.TimeUnit, o.TimeZone, o.Rules, o.LevelResources, o.Projects
		if own.Written == r.file.Get("StartDate") {
			c.StartDate = cmp.Or(o.StartDate, c.StartDate)
		}
	}
}

// notCarried names what a plan has no place for, by the parent and name of its element.
var notCarried = map[[2]string]string{
	{"Task", "ActualCost"}: "actual costs", {"Task", "HyperlinkAddress"}: "hyperlinks", {"Task", "Contact"}: "contacts", {"Task", "OutlineCode"}: "outline codes",
	{"Task", "OvertimeWork"}: "overtime", {"Task", "PhysicalPercentComplete"}: "physical percent complete", {"Task", "Recurring"}: "the rules of recurring tasks",
	{"Resource", "Notes"}: "notes on resources", {"Resource", "Group"}: "resource groups", {"Resource", "EmailAddress"}: "e-mail addresses",
	{"Resource", "OvertimeRate"}: "overtime rates", {"Resource", "ExtendedAttribute"}: "custom fields", {"Resource", "OutlineCode"}: "outline codes",
	{"Assignment", "Notes"}: "notes on assignments", {"Assignment", "CostRateTable"}: "rate tables", {"Assignment", "ExtendedAttribute"}: "custom fields",
}

func (r *reader) nameLosses(source element) {
	parent := source.Name()
	for field := range source.Children() {
		if what, lost := notCarried[[2]string{parent, field.Name()}]; lost && (field.Child("FieldID").Exists() || strings.Trim(field.Text(), "PTHMS0. \n") != "") {
			r.Warnings.Add(outline.NotCarried, what)
		}
	}
}

func (r *reader) readResources() {
	for source := range r.file.Child("Resources").All("Resource") {
		uid, kind := source.Get("UID"), source.Get("Type")
		if uid == "0" && source.Get("Name") == "" || kind == "2" || is(source, "IsCostResource") || is(source, "IsNull") {
			continue
		}
		name := outline.UniqueName(r.Resources, source.Get("Name"), uid)
		r.At("resource %s", name)
		resource := gen.Resource{Capacity: r.capacity(source)}
		if kind == "0" {
			resource.Renewable = new(false)
		} else if base, known := r.calendarNames[source.Get("CalendarUID")]; known {
			resource.Calendar = &gen.Calendar{Base: &base}
		}
		resource.Rate = outline.Optional(max(r.number(source, "StandardRate", 0), 0) * r.RatedHours(resource))
		r.nameLosses(source)
		if r.Resources[name], r.resourceNames[uid] = resource, name; !r.Within(len(r.Resources), gen.LimitActivities, "resources") {
			return
		}
	}
}

// capacity has none between two periods of availability. The first and the last period go on for ever.
func (r *reader) capacity(source element) gen.Capacity {
	var starts, ends []outline.Step
	last := calendar.Time(0)
	for period := range source.Child("AvailabilityPeriods").All("AvailabilityPeriod") {
		from, to := r.Date("AvailableFrom", period.Get("AvailableFrom")), r.Date("AvailableTo", period.Get("AvailableTo"))+calendar.Minute
		starts = append(starts, outline.StepAt(from, outline.RoundAmount(r.number(period, "AvailableUnits", 1))))
		if ends, last = append(ends, outline.StepAt(to, 0)), max(last, from); !r.Within(len(starts), 5000, "periods of one resource") {
			break
		}
	}
	if len(starts) < 2 || source.Get("Type") == "0" {
		return gen.CapacityNumber(outline.RoundAmount(r.number(source, "MaxUnits", 1)))
	}
	ends = slices.DeleteFunc(ends, func(end outline.Step) bool { return end.Dates.From > last })
	return outline.CapacityOf(append(ends, starts...))
}
