package mspdi

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/xmltree"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

type element = xmltree.Element

type reader struct {
	*outline.Reader
	file element
	// exported is set if the project has an export's comment.
	exported, honorsConstraints bool
	// idField is the custom field that has the rows' ids, if any.
	idField string
	// tasks are by UID.
	tasks          map[string]*task
	order          []*task
	recurrenceDays int
}

// Read fills an outline from a <Project>.
func Read(base *outline.Reader, file xmltree.Element) {
	r := &reader{Reader: base, file: file, honorsConstraints: !isFalse(file, "HonorConstraints"), tasks: map[string]*task{}}
	r.Steps(r.readProject, r.readCalendars, r.readResources, r.listTasks, r.readTasks, r.readWork)
}

func isFalse(source element, flag string) bool {
	return source.Get(flag) != "" && !outline.Is(source, flag)
}

// each yields the children that have a name, until there is a fault.
func (r *reader) each(parent element, name string) iter.Seq[element] {
	return outline.Each(r.Reader, parent.All(name))
}

// date takes for none the dates that some writers put in its place, unless the project is that old.
func (r *reader) date(source element, field string) calendar.Time {
	switch text := source.Get(field); text {
	case "1899-12-30T00:00:00", "1900-01-01T00:00:00", "1970-01-01T00:00:00", "1984-01-01T00:00:00", "2000-01-01T00:00:00":
		if codec.Or(r.Constraints.StartDate, "") > text {
			return 0
		}
	}
	return r.Date(source, field)
}

func (r *reader) dates(source element) calendar.Span {
	return calendar.Span{From: r.date(source, "Start"), To: r.date(source, "Finish")}
}

func (r *reader) readProject() {
	r.At("the project")
	r.Name, r.ExactDates = cmp.Or(r.file.Get("Title"), strings.TrimSuffix(r.file.Get("Name"), ".xml")), true
	if r.DaySeconds = r.Number(r.file, "MinutesPerDay", 480) * calendar.Minute; r.DaySeconds <= 0 || r.DaySeconds > calendar.Day {
		r.Fail("MinutesPerDay must be between 1 and 1440")
	}
	c := &r.Constraints
	c.StartDate = cmp.Or(outline.DateText(r.Date(r.file, "StartDate")), c.StartDate)
	c.HoursPerDay, c.Rules, c.LevelResources = new(r.DaySeconds/calendar.Hour), new(gen.RulesMsproject), new(false)
	if c.StartDate == nil {
		for source := range r.file.Child("Tasks").All("Task") {
			c.StartDate = outline.Sooner(c.StartDate, r.Date(source, "Start"))
		}
	}
	c.StatusDate = outline.DateText(r.date(r.file, "StatusDate"))
	r.WarnIf(r.Number(r.file, "CriticalSlackLimit", 0) != 0, outline.OwnCriticalRule)
	for field := range r.file.Child("ExtendedAttributes").All("ExtendedAttribute") {
		if field.Get("Alias") == idAlias {
			r.idField = field.Get("FieldID")
		}
	}
	var own projectComment
	if r.exported = r.readComment(r.file, &own) && own.Constraints != nil; r.exported {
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
			r.Warn(outline.NotCarried, what)
		}
	}
}

func (r *reader) readResources() {
	for source := range r.each(r.file.Child("Resources"), "Resource") {
		uid, kind := source.Get("UID"), source.Get("Type")
		if uid == "0" && source.Get("Name") == "" || kind == "2" || outline.Is(source, "IsCostResource") || outline.Is(source, "IsNull") {
			continue
		}
		name := r.NameResource(uid, source.Get("Name"))
		r.At("resource %s", name)
		resource := gen.Resource{Capacity: r.capacity(source), Calendar: r.Calendar(source.Get("CalendarUID"))}
		if kind == "0" {
			resource.Renewable, resource.Calendar = new(false), nil
		}
		resource.Rate = request.Optional(max(r.Number(source, "StandardRate", 0), 0) * r.RatedHours(resource))
		r.Resources[name] = resource
		r.nameLosses(source)
	}
}

// capacity has none between two periods of availability. The first and the last period go on for ever.
func (r *reader) capacity(source element) gen.Capacity {
	var starts, ends []outline.Level
	last := calendar.Time(0)
	for period := range r.each(source.Child("AvailabilityPeriods"), "AvailabilityPeriod") {
		from, to := r.Date(period, "AvailableFrom"), r.Date(period, "AvailableTo")+calendar.Minute
		starts = append(starts, outline.LevelAt(from, outline.RoundAmount(r.Number(period, "AvailableUnits", 1))))
		ends, last = append(ends, outline.LevelAt(to, 0)), max(last, from)
		r.Within(len(starts), 5000, "periods of one resource")
	}
	if len(starts) < 2 || source.Get("Type") == "0" {
		return gen.CapacityNumber(outline.RoundAmount(r.Number(source, "MaxUnits", 1)))
	}
	ends = slices.DeleteFunc(ends, func(end outline.Level) bool { return end.Dates.From > last })
	return outline.CapacityOf(append(ends, starts...))
}
