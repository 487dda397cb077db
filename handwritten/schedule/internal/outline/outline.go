// Package outline is a plan as rows, in terms that all file formats share.
//
// In: a format's [Reader] fills an [Outline], whose [Outline.Request] is an ordinary scheduling request.
// Out: [Source.Outline] gives that of a scheduled plan, for a writer or a chart, and
// [Outline.Restated] the rows from which an import arrives at the same times.
package outline

import (
	"maps"
	"slices"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Outline is a plan.
type Outline struct {
	// Name is the plan's, or the file's own title if it has one.
	Name string
	// Rows has, once scheduled, each summary before the rows under it.
	Rows        []*Row
	Resources   map[string]gen.Resource
	Constraints gen.Constraints
	// DaySeconds is the length of a working day.
	DaySeconds float64
	// ExactDates is set if a file's dates have times of day that should be met.
	ExactDates bool
	// DatesAreResults is set for an exported sheet, whose Start and Finish bind nothing.
	DatesAreResults bool
	// Warnings name what a file or a format does not carry.
	Warnings
	// Clock is nil until [Outline.StartClock], and in a plan without dates.
	Clock *request.Clock

	// UID and Version identify a stored plan. Its UID may be empty.
	UID     string
	Version int64
	// Revised is set once a replan has reported progress, which outranks the rows' timing.
	Revised bool
	// Now is the time up to which progress is known, or nil.
	Now *Period
	// Agreed is the period of the whole baseline, or nil.
	Agreed *Period

	// ProjectDays is when the project works, once there is a clock.
	ProjectDays *Days
	days        map[string]*Days
}

// Row is an activity or, with Summary set, a heading over others.
type Row struct {
	ID, Name, Parent, Project, Notes string
	Summary                          bool
	Mode
	OtherModes []Mode
	Pace       Pace
	Links      []Link
	// Release, Deadline and Due are dates, or time units.
	Release, Deadline, Due gen.Moment
	Calendar               *gen.Calendar
	Timing                 gen.Timing
	Priority               float64
	Interruptible          bool
	// Cost includes that of its resources.
	Cost     float64
	Estimate *Estimate
	// Period is when it is scheduled. In a file it has the dates that the file's own tool computed, or 0.
	Period
	Baseline *Baseline
	// Outcome is nil in a file.
	*Outcome
}

// Mode is a way to do the work.
type Mode struct {
	Seconds float64
	Demands map[string]float64
}

// Estimate is a three-point duration, in seconds.
type Estimate struct{ Optimistic, MostLikely, Pessimistic float64 }

// Period has time units from the plan's start and, if the plan has them, dates.
type Period struct {
	Start, End float64
	Dates      calendar.Span
}

// Union returns the period that covers both.
func (p Period) Union(other Period) Period {
	return Period{min(p.Start, other.Start), max(p.End, other.End), calendar.Span{From: min(p.Dates.From, other.Dates.From), To: max(p.Dates.To, other.Dates.To)}}
}

// Baseline is what was agreed of a row. Seconds is 0 where a file does not say.
type Baseline struct {
	Period
	Seconds, Cost float64
}

// Pace is how a duration or a lag passes. Elapsed days and hours differ across a daylight-saving change.
type Pace uint8

// The paces.
const (
	Working Pace = iota
	ElapsedDays
	ElapsedHours
)

// IsElapsed reports whether calendars are ignored.
func (p Pace) IsElapsed() bool { return p != Working }

// Link ties a row to a predecessor. Its lags are seconds.
type Link struct {
	From     string
	Type     model.LinkType
	Lag      float64
	MaxLag   *float64
	Pace     Pace
	Calendar string
	// Source is the predecessor in a scheduled plan, and Days what the lags count on if that has dates.
	Source *Row
	Days   *Days
}

// ParseLinkType returns FS for a name that it does not know.
func ParseLinkType(name string) (t model.LinkType, known bool) {
	t = request.LinkTypeOf(gen.LinkType(strings.ToUpper(name)))
	return pick(t <= model.SF, t, model.FS), t <= model.SF
}

// TypeName returns FS, SS, FF or SF.
func (l Link) TypeName() string { return string(request.LinkTypeName(l.Type)) }

func newOutline(constraints gen.Constraints) *Outline {
	return &Outline{Constraints: constraints, Resources: map[string]gen.Resource{}, DaySeconds: 8 * calendar.Hour, days: map[string]*Days{}}
}

// Demand adds to what the row needs of a resource.
func (r *Row) Demand(resource string, amount float64) {
	if r.Demands == nil {
		r.Demands = map[string]float64{}
	}
	r.Demands[resource] += amount
}

// ResourceNames lists the resources that the row uses, in order.
func (r *Row) ResourceNames() []string { return slices.Sorted(maps.Keys(r.Demands)) }

// AddLink skips a link that the row has, as when both its ends list it.
func (r *Row) AddLink(l Link) {
	if len(r.Links) > 1000 || !slices.Contains(r.Links, l) {
		r.Links = append(r.Links, l)
	}
}

// StartNoEarlier raises the row's release, which is a date. It ignores 0.
func (r *Row) StartNoEarlier(date calendar.Time) {
	if old, _ := r.Release.(gen.MomentString); date != 0 && date.String() > string(old) {
		r.Release = gen.MomentString(date.String())
	}
}

// Ends returns the dates that a link joins. Its Source must be set.
func (r *Row) Ends(l Link) (from, to calendar.Time) {
	return pick(l.Type.FromEnd(), l.Source.Dates.To, l.Source.Dates.From), pick(l.Type.ToEnd(), r.Dates.To, r.Dates.From)
}

// gap returns the time units between the ends that a link joins.
func (r *Row) gap(l Link) float64 {
	return pick(l.Type.ToEnd(), r.End, r.Start) - pick(l.Type.FromEnd(), l.Source.End, l.Source.Start)
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// PriorityOf returns the number for a word of Jira's, Asana's or Primavera's, in any case.
func PriorityOf(word string) (priority float64, known bool) {
	for i, words := range [...]string{"lowest trivial", "low minor", "medium normal none", "high major important", "highest top critical urgent", "blocker"} {
		if slices.Contains(strings.Fields(words), strings.ToLower(strings.TrimSpace(word))) {
			return float64(i - 2), true
		}
	}
	return 0, false
}
