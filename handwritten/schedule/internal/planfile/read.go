package planfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/psplib"
)

// ReadOptions settle what a file leaves open. All are optional.
type ReadOptions struct {
	// Format is mspdi, xer, csv, psplib or one of PSPLIB's extensions. The content decides by default.
	Format string
	// FileName helps to tell the PSPLIB formats apart.
	FileName string
	// Level overrides whether resources are levelled.
	Level *bool
	// Project picks one project of an XER file by its short name.
	Project string
	// DateOrder is dmy or mdy, for CSV dates that could be either.
	DateOrder string
	// StartDate dates a file that has no start of its own.
	StartDate string
	// Calendar and TimeZone serve a file that has none of its own.
	Calendar *gen.Calendar
	TimeZone *string
}

// constraints returns what the options say of dates, once it is known to be valid.
func (o ReadOptions) constraints() (gen.Constraints, error) {
	c := gen.Constraints{StartDate: optional(o.StartDate), Calendar: o.Calendar, TimeZone: o.TimeZone}
	trial := c
	trial.StartDate = cmp.Or(c.StartDate, new("2000-01-01"))
	if _, err := dated.NewClock(&trial, nil); err != nil {
		// Here they are arguments of their own.
		return c, errors.New(strings.TrimPrefix(err.Error(), "constraints."))
	}
	return c, nil
}

// Read parses a plan.
func Read(data []byte, options ReadOptions) (*Plan, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	if err := refuseNonPlans(text); err != nil {
		return nil, err
	}
	format := options.Format
	if format == "" {
		format = detect(text, options.FileName)
	}
	p := newPlan()
	if p.constraints, err = options.constraints(); err != nil {
		return nil, err
	}
	if format == "mspdi" || format == "xml" || format == "xer" {
		p.constraints.Calendar = nil
	}
	switch format {
	case "mspdi", "xml":
		err = p.readMSPDI(text, options)
	case "xer":
		err = p.readXER(text, options)
	case "csv":
		err = p.readCSV(text, options)
	default:
		err = p.readPSPLIB(text, format, options.FileName)
	}
	if err != nil {
		return nil, err
	}
	if len(p.tasks) == 0 {
		p.notes.add("the file has no tasks")
	}
	p.finishOptions(options, format)
	return p, p.flatten()
}

// finishOptions applies those that outrank the file, and warns of those that it outranks.
func (p *Plan) finishOptions(options ReadOptions, format string) {
	if options.Level != nil {
		p.constraints.LevelResources = options.Level
	}
	if options.Project != "" && format != "xer" {
		p.notes.add("project only applies to XER files, and was ignored")
	}
	if options.StartDate != "" && (p.constraints.StartDate == nil || *p.constraints.StartDate != options.StartDate) {
		p.notes.add("start_date was ignored, as the file has its own")
	}
	if options.Calendar != nil && p.constraints.Calendar != options.Calendar {
		p.notes.add("calendar was ignored, as the file has its own; change that with replan_schedule")
	}
	if p.constraints.TimeZone = cmp.Or(p.constraints.TimeZone, options.TimeZone); options.TimeZone != nil && *p.constraints.TimeZone != *options.TimeZone {
		p.notes.add("time_zone was ignored, as the file has its own")
	}
}

// decode reads UTF-8, UTF-16 with a byte-order mark, or else Windows-1252.
func decode(data []byte) (string, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return "", errors.New("this is a workbook or an archive; save the sheet as CSV and import that")
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return "", errors.New("this is a binary .mpp or .xls file; save it as XML from MS Project, or as CSV, and import that")
	}
	fallback := unicode.UTF8.NewDecoder()
	if !utf8.Valid(data) {
		fallback = charmap.Windows1252.NewDecoder()
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(fallback), data)
	if err != nil {
		return "", fmt.Errorf("the file's encoding is damaged; save it as UTF-8: %w", err)
	}
	text := strings.TrimRight(strings.TrimPrefix(string(decoded), "\uFEFF"), "\x00\x1a")
	switch {
	case strings.TrimSpace(text) == "":
		return "", errors.New("the file is empty")
	case strings.Contains(text[:min(len(text), 64)], "\x00"):
		return "", errors.New("this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
	case !strings.Contains(text, "\n"):
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text, nil
}

// chartPattern is the start of an SVG file, or of a Mermaid chart with or without its Markdown fence.
var chartPattern = pattern("^(<\\?xml[^>]*>\\s*)?<(svg|!DOCTYPE svg)|^(```\\w*\\s+)?gantt\\r?\\n")

// refuseNonPlans says what to do with a file that is easily taken for a plan, whatever format it was said to have.
func refuseNonPlans(text string) error {
	const comeBack = "the exports that import back are csv and mspdi"
	switch start := strings.TrimSpace(text); {
	case chartPattern().MatchString(start[:min(len(start), 200)]):
		return errors.New("this is a chart, which holds no plan; " + comeBack)
	case strings.HasPrefix(start, "BEGIN:VCALENDAR"):
		return errors.New("an iCalendar file holds no plan; " + comeBack + ". To take its events as time off, pass its text as calendar.ics")
	case strings.HasPrefix(start, "{"):
		return errors.New("this is JSON; pass its activities to schedule_activities")
	}
	return nil
}

func detect(text, fileName string) string {
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "<"):
		return "mspdi"
	case strings.HasPrefix(start, "ERMHDR"), strings.HasPrefix(start, "%T\t"):
		return "xer"
	}
	if _, named := psplib.FormatOf(fileName); named {
		return "psplib"
	}
	if _, found := psplib.Detect([]byte(text)); found {
		return "psplib"
	}
	return "csv"
}

func (p *Plan) readPSPLIB(text, name, fileName string) error {
	format, known := psplib.FormatOf("." + name)
	if !known {
		format, known = psplib.FormatOf(fileName)
	}
	if !known {
		format, known = psplib.Detect([]byte(text))
	}
	if !known {
		return errors.New("this is none of the PSPLIB formats sm, mm, sch, rcp and rcmp")
	}
	instance, err := psplib.Read([]byte(text), format)
	if err != nil {
		return fmt.Errorf("PSPLIB %s file: %w", format, err)
	}
	for r, resource := range instance.Problem.Resources {
		p.resources[instance.Resources[r]] = gen.Resource{Capacity: gen.CapacityNumber(float64(resource.Capacity)), Renewable: new(!resource.Budget)}
	}
	for i, a := range instance.Problem.Activities {
		t := task{id: instance.IDs[i]}
		for _, m := range a.Modes {
			demands := map[string]float64{}
			for _, d := range m.Demands {
				demands[instance.Resources[d.Resource]] = float64(d.Amount)
			}
			t.modes = append(t.modes, mode{float64(m.Duration) * p.daySeconds, demands})
		}
		if a.Release > 0 {
			t.release = gen.MomentNumber(a.Release)
		}
		if a.Fixed.Set {
			t.deadline = gen.MomentNumber(a.Fixed.Time + a.Modes[0].Duration)
		}
		if instance.Projects != nil {
			t.project = fmt.Sprint(instance.Projects[i])
		}
		p.tasks = append(p.tasks, t)
	}
	for _, l := range instance.Problem.Links {
		converted := link{from: instance.IDs[l.From], kind: l.Type, lag: float64(l.Lag) * p.daySeconds}
		if l.MaxLag.Set {
			converted.maxLag = new(float64(l.MaxLag.Time) * p.daySeconds)
		}
		p.tasks[l.To].links = append(p.tasks[l.To].links, converted)
	}
	return nil
}

// values reads the fields of a file, and keeps the first fault together with its place.
type values struct {
	place string
	err   error
}

func (v *values) fail(format string, args ...any) {
	if v.err == nil {
		v.err = fmt.Errorf("%s: %s", v.place, fmt.Sprintf(format, args...))
	}
}

// number returns fallback for an empty field.
func (v *values) number(field, text string, fallback float64) float64 {
	if text = strings.TrimSpace(text); text == "" {
		return fallback
	}
	number, ok := parseDecimal(strings.Replace(text, ",", ".", 1))
	if !ok {
		v.fail("%s %.40q is not a number", field, text)
	}
	return number
}

// date returns 0 for an empty field.
func (v *values) date(field, text string) calendar.Time {
	if text = strings.TrimSpace(text); text == "" || text == "NA" {
		return 0
	}
	t, _, err := calendar.ParseTime(text, nil)
	if err != nil {
		v.fail("%s %v", field, err)
	}
	return t
}

// dateText returns nil for no date.
func dateText(t calendar.Time) *string {
	if t == 0 {
		return nil
	}
	return new(t.String())
}

// startNoEarlier raises a task's release, which is a date here.
func (t *task) startNoEarlier(date calendar.Time) {
	if old, _ := t.release.(gen.MomentString); date != 0 && date.String() > string(old) {
		t.release = gen.MomentString(date.String())
	}
}

// sooner returns the earlier of two dates, either of which may be absent.
func sooner(old *string, date calendar.Time) *string {
	if date == 0 || old != nil && *old < date.String() {
		return old
	}
	return dateText(date)
}
