package planfile

import "encoding/xml"

// These types are the part of MS Project's XML schema that bears on dates, in
// the schema's order. Values stay text, so that a fault in one can name its task.

const mspdiNamespace = "http://schemas.microsoft.com/project"

// An export keeps ids that are not numbers in a custom text field.
const idField, idAlias = "188743731", "Tenon ID"

// The values of ConstraintType.
const (
	asSoonAsPossible = iota
	asLateAsPossible
	mustStartOn
	mustFinishOn
	startNoEarlierThan
	startNoLaterThan
	finishNoEarlierThan
	finishNoLaterThan
)

// The values of DurationFormat and LagFormat. The next higher one is elapsed.
const (
	formatMinutes   = 3
	formatHours     = 5
	formatDays      = 7
	formatPercent   = 19
	formatEstimated = 32
)

// mspdiLinkTypes gives the name of each PredecessorLink Type.
var mspdiLinkTypes = [...]string{"FF", "FS", "SF", "SS"}

// tenthOfMinute is the unit of lags, delays and slack, in seconds.
const tenthOfMinute = 6

type xmlProject struct {
	XMLName            xml.Name
	SaveVersion        string `xml:",omitempty"`
	Name               string `xml:",omitempty"`
	Title              string `xml:",omitempty"`
	ScheduleFromStart  string `xml:",omitempty"`
	StartDate          string `xml:",omitempty"`
	FinishDate         string `xml:",omitempty"`
	CalendarUID        string `xml:",omitempty"`
	MinutesPerDay      string `xml:",omitempty"`
	MinutesPerWeek     string `xml:",omitempty"`
	HonorConstraints   string `xml:",omitempty"`
	CriticalSlackLimit string `xml:",omitempty"`

	Fields      []xmlField      `xml:"ExtendedAttributes>ExtendedAttribute"`
	Calendars   []xmlCalendar   `xml:"Calendars>Calendar"`
	Tasks       []xmlTask       `xml:"Tasks>Task"`
	Resources   []xmlResource   `xml:"Resources>Resource"`
	Assignments []xmlAssignment `xml:"Assignments>Assignment"`
	Comment     string          `xml:",comment"`
}

type xmlField struct {
	FieldID   string
	FieldName string `xml:",omitempty"`
	Alias     string `xml:",omitempty"`
	Value     string `xml:",omitempty"`
}

type xmlCalendar struct {
	UID             string
	Name            string
	IsBaseCalendar  string
	BaseCalendarUID string
	WeekDays        []xmlDay       `xml:"WeekDays>WeekDay"`
	Exceptions      *xmlExceptions `xml:",omitempty"`
	WorkWeeks       *xmlWorkWeeks  `xml:",omitempty"`
}

type xmlExceptions struct{ Exception []xmlException }

type xmlWorkWeeks struct{ WorkWeek []xmlWorkWeek }

type xmlDay struct {
	DayType      string
	DayWorking   string
	TimePeriod   *xmlPeriod `xml:",omitempty"`
	WorkingTimes *xmlShifts `xml:",omitempty"`
}

type xmlPeriod struct{ FromDate, ToDate string }

type xmlShifts struct{ WorkingTime []xmlShift }

type xmlShift struct{ FromTime, ToTime string }

type xmlException struct {
	TimePeriod    xmlPeriod
	Occurrences   string `xml:",omitempty"`
	Type          string
	Period        string `xml:",omitempty"`
	DaysOfWeek    string `xml:",omitempty"`
	MonthItem     string `xml:",omitempty"`
	MonthPosition string `xml:",omitempty"`
	Month         string `xml:",omitempty"`
	MonthDay      string `xml:",omitempty"`
	DayWorking    string
	WorkingTimes  *xmlShifts `xml:",omitempty"`
}

type xmlWorkWeek struct {
	TimePeriod xmlPeriod
	WeekDays   []xmlDay `xml:"WeekDays>WeekDay"`
}

type xmlTask struct {
	UID                    string
	ID                     string
	Name                   string
	Active                 string `xml:",omitempty"`
	Manual                 string `xml:",omitempty"`
	Type                   string `xml:",omitempty"`
	IsNull                 string `xml:",omitempty"`
	OutlineLevel           string
	Start                  string
	Finish                 string
	Duration               string
	DurationFormat         string
	Resume                 string `xml:",omitempty"`
	Milestone              string `xml:",omitempty"`
	Summary                string `xml:",omitempty"`
	Critical               string `xml:",omitempty"`
	IsSubproject           string `xml:",omitempty"`
	ExternalTask           string `xml:",omitempty"`
	FreeSlack              string `xml:",omitempty"`
	TotalSlack             string `xml:",omitempty"`
	PercentComplete        string `xml:",omitempty"`
	ActualStart            string `xml:",omitempty"`
	ActualFinish           string `xml:",omitempty"`
	RemainingDuration      string `xml:",omitempty"`
	ConstraintType         string `xml:",omitempty"`
	CalendarUID            string `xml:",omitempty"`
	ConstraintDate         string `xml:",omitempty"`
	Deadline               string `xml:",omitempty"`
	LevelingDelay          string `xml:",omitempty"`
	IgnoreResourceCalendar string `xml:",omitempty"`
	PredecessorLink        []xmlLink
	ExtendedAttribute      []xmlField
	Comment                string `xml:",comment"`
}

type xmlLink struct {
	PredecessorUID string
	Type           string
	CrossProject   string `xml:",omitempty"`
	LinkLag        string
	LagFormat      string
}

type xmlResource struct {
	UID                 string
	ID                  string
	Name                string
	Type                string
	MaxUnits            string
	CalendarUID         string `xml:",omitempty"`
	IsCostResource      string `xml:",omitempty"`
	AvailabilityPeriods *struct{ AvailabilityPeriod []struct{} }
}

type xmlAssignment struct {
	UID           string
	TaskUID       string
	ResourceUID   string
	Delay         string `xml:",omitempty"`
	Finish        string `xml:",omitempty"`
	LevelingDelay string `xml:",omitempty"`
	Start         string `xml:",omitempty"`
	Units         string
	Work          string `xml:",omitempty"`
}
