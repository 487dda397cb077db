package outline

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// What a file may hold: levels of its outline, and links.
const MaxDepth, MaxLinks = 100, 500_000

// SerialEpoch is day 0 of the dates that Primavera and spreadsheets count in days: 1899-12-30.
const SerialEpoch calendar.Time = -25569 * calendar.Day

// Reader fills an outline from a file. It keeps its first fault, after which [Reader.Steps] and [Each] stop.
type Reader struct {
	*Outline
	// In settles what the file leaves open.
	In  *gen.ImportScheduleInput
	Err error
	// CalendarNames and ResourceNames are by the file's own keys.
	CalendarNames, ResourceNames map[string]string

	place  string
	parts  []any
	counts map[string]int
}

// Record is a part of a file that has named fields.
type Record interface{ Get(field string) string }

// NewReader returns one whose outline has only what the arguments say.
func NewReader(in *gen.ImportScheduleInput) *Reader {
	o := newOutline(gen.Constraints{StartDate: in.StartDate, Calendar: in.Calendar, TimeZone: in.TimeZone})
	return &Reader{Outline: o, In: in, CalendarNames: map[string]string{}, ResourceNames: map[string]string{}, counts: map[string]int{}}
}

// At says, as [fmt.Sprintf] would, where the fields that follow are.
func (r *Reader) At(format string, args ...any) { r.place, r.parts = format, args }

// Fail records a fault at the present place.
func (r *Reader) Fail(format string, args ...any) {
	if r.Err == nil {
		r.Refuse("%s: %s", fmt.Sprintf(r.place, r.parts...), fmt.Sprintf(format, args...))
	}
}

// Refuse records a fault of the whole file.
func (r *Reader) Refuse(format string, args ...any) { r.OK(fmt.Errorf(format, args...)) }

// OK records an error, unless it is nil, and reports whether there is still no fault.
func (r *Reader) OK(err error) bool {
	r.Err = cmp.Or(r.Err, err)
	return r.Err == nil
}

// Within makes it a fault that a count is past its limit, and reports whether there is still none.
func (r *Reader) Within(count, limit int, things string) bool {
	if count > limit && r.Err == nil {
		r.Refuse("the file has more than the limit of %d %s; export a part of the project", limit, things)
	}
	return r.Err == nil
}

// Count is [Reader.Within] for a running total.
func (r *Reader) Count(more, limit int, things string) bool {
	r.counts[things] += more
	return r.Within(r.counts[things], limit, things)
}

// Steps takes them in turn, until there is a fault.
func (r *Reader) Steps(steps ...func()) {
	for i := 0; i < len(steps) && r.Err == nil; i++ {
		steps[i]()
	}
}

// Each yields all, until there is a fault.
func Each[T any](r *Reader, all iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		all(func(one T) bool { return r.Err == nil && yield(one) })
	}
}

// Number returns fallback for an empty field. It refuses what no plan means: infinities, and numbers past any count of seconds.
func (r *Reader) Number(source Record, field string, fallback float64) float64 {
	text := source.Get(field)
	if text == "" {
		return fallback
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !(math.Abs(number) < 1e13) {
		r.Fail("%s %.40q is not a number", field, text)
		return fallback
	}
	return number
}

// Date returns 0 for an empty field. A month, day or hour may have one digit.
func (r *Reader) Date(source Record, field string) calendar.Time {
	text := source.Get(field)
	if text == "" || text == "NA" || strings.HasPrefix(text, "0001-01-01") {
		return 0
	}
	t, _, err := calendar.ParseTime(text, nil)
	for layouts := []string{"2006-1-2 15:04", "2006-1-2 15:04:05", "2006-1-2"}; err != nil && len(layouts) > 0; layouts = layouts[1:] {
		if parsed, looseErr := time.Parse(layouts[0], strings.Replace(text, "T", " ", 1)); looseErr == nil {
			t, _, err = calendar.ParseTime(parsed.Format(time.DateTime), nil)
		}
	}
	if err != nil {
		r.Fail("%s %v", field, err)
	}
	return t
}

// Is reads a flag of XML's.
func Is(source Record, flag string) bool {
	text := source.Get(flag)
	return text == "1" || strings.EqualFold(text, "true")
}

// Shift reads the two fields that have its times of day.
func (r *Reader) Shift(source Record, from, to string) calendar.Shift {
	shift, err := calendar.ParseShift(source.Get(from), source.Get(to))
	if err != nil {
		r.Fail("%v", err)
	}
	return shift
}

// UniqueName returns name, marked with its key if it is taken or empty.
func UniqueName[V any](taken map[string]V, name, key string) string {
	name = strings.TrimSpace(name)
	if _, clash := taken[name]; clash || name == "" {
		name = strings.TrimSpace(name + " #" + key)
	}
	if _, clash := taken[name]; clash {
		return UniqueName(taken, name, strconv.Itoa(len(taken)))
	}
	return name
}

// NameCalendar adds an empty calendar to the plan's, and lists its name in CalendarNames.
func (r *Reader) NameCalendar(key, name string) {
	if r.Constraints.Calendars == nil {
		r.Constraints.Calendars = map[string]gen.Calendar{}
	}
	name = UniqueName(r.Constraints.Calendars, name, key)
	r.CalendarNames[key], r.Constraints.Calendars[name] = name, gen.Calendar{}
	r.Count(1, 10*gen.LimitCalendars, "calendars")
}

// Calendar refers to one of the file's. It is nil for an unknown key.
func (r *Reader) Calendar(key string) *gen.Calendar {
	return pick(r.CalendarNames[key] == "", nil, &gen.Calendar{Base: new(r.CalendarNames[key])})
}

// NameResource adds a resource of capacity 1 to the plan's, and returns the name that it got.
func (r *Reader) NameResource(key, name string) string {
	name = UniqueName(r.Resources, name, key)
	r.ResourceNames[key], r.Resources[name] = name, gen.Resource{}
	r.Count(1, gen.LimitActivities, "resources")
	return name
}

// Levelling reports whether the arguments ask to level the plan anew.
func (r *Reader) Levelling() bool { return codec.Or(r.In.LevelResources, false) }
