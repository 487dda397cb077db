package sheet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// What a sheet may hold. An export's settings may be a longer cell.
const maxTextBytes, maxCellBytes = 48 << 20, 256 << 10

// task is a row of the plan with its row of the sheet.
type task struct {
	*outline.Row
	cells    table.Row
	settings settings
	phase    string
	inactive bool
}

type reader struct {
	*outline.Outline
	sheet *table.Table
	in    *gen.ImportScheduleInput
	tasks []*task
	zone  *time.Location
	// exported is set if the file has the settings of an export, whose Start is a result.
	exported bool
	// tracked is set for an issue tracker's export: a part of a whole, in which not every row has an estimate.
	tracked bool
	// numbered is set if rows are referred to by their position.
	numbered, dayFirst bool
	// byName has nil for a name that several tasks have.
	byID, byName map[string]*task
	// spelling has the first of each resource's name, and skipped the line of each remark, by their folded text.
	spelling map[string]string
	skipped  map[string]int
	parents  map[string]bool
	// units has that of each field's bare numbers, and of a lag's under "".
	units   map[string]string
	lengths map[[2]string]length
	// inDays is set once a duration is in days or longer units.
	inDays   bool
	weekDays float64
	links    int
}

// ReadText fills an outline from CSV or TSV.
func ReadText(o *outline.Outline, text string, in *gen.ImportScheduleInput) error {
	if len(text) > maxTextBytes {
		return outline.TooMany("bytes of CSV", maxTextBytes)
	}
	sheet, err := table.ReadText(text, options(in))
	if err != nil {
		return err
	}
	return read(o, sheet, in)
}

// ReadWorkbook fills an outline from an .xlsx file.
func ReadWorkbook(o *outline.Outline, data []byte, in *gen.ImportScheduleInput) error {
	sheet, err := table.ReadWorkbook(data, options(in))
	if err != nil {
		return err
	}
	if len(sheet.OtherSheets) > 0 {
		o.Warnings.Add(fmt.Sprintf("the sheet %q was read; pass sheet for one of the others", sheet.Sheet), sheet.OtherSheets...)
	}
	return read(o, sheet, in)
}

func read(o *outline.Outline, sheet *table.Table, in *gen.ImportScheduleInput) error {
	for _, row := range sheet.Rows {
		for column, cell := range row.Cells {
			if len(cell) > maxCellBytes && (column != sheet.Column(fieldSettings) || len(cell) > 32*maxCellBytes) {
				return fmt.Errorf("line %d has a cell of more than the limit of %d bytes; shorten it", row.Line, maxCellBytes)
			}
		}
	}
	r := &reader{
		Outline: o, sheet: sheet, in: in, weekDays: 5, byID: map[string]*task{}, byName: map[string]*task{},
		spelling: map[string]string{}, skipped: map[string]int{}, units: map[string]string{}, lengths: map[[2]string]length{},
	}
	for _, step := range []func() error{
		r.settleColumns, r.listTasks, r.readSettings, r.settleUnits, r.settleDates, r.readIDs, r.readOutline,
		r.each(r.readTask), r.each(r.readLinks), r.readResources, r.readExtras,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	r.finish()
	return nil
}

// each puts the line and the heading of the field that read names before its error.
func (r *reader) each(read func(*task) (field string, err error)) func() error {
	return func() error {
		for _, t := range r.tasks {
			if field, err := read(t); err != nil {
				return r.sheet.Fault(t.cells, field, err)
			}
		}
		return nil
	}
}

func (r *reader) has(fields ...string) bool { return slices.ContainsFunc(fields, r.sheet.Has) }

// cell returns "" for the ways of writing nothing.
func (r *reader) cell(t *task, field string) string {
	if text := r.sheet.Cell(t.cells, field); !isNothing(text) {
		return text
	}
	return ""
}

// label returns an id or a name. In an export, a space at its end belongs to it.
func (r *reader) label(t *task, field string) string {
	if r.sheet.Has(fieldSettings) {
		return r.sheet.Exact(t.cells, field)
	}
	return r.sheet.Cell(t.cells, field)
}

var code = outline.Pattern(`^(\pL{0,2}|\S*\d\S*|[^\s\p{Ll}]{1,5})$`)

// settleColumns goes by the cells where the headings leave doubt, and refuses a sheet that lacks what a plan needs.
func (r *reader) settleColumns() error {
	s := r.sheet
	r.dropSecondTable()
	var names []int
	for column, heading := range s.Header.Cells {
		if field, _, known := recognise(heading); known && field == fieldName && !s.IsMapped(fieldName) && (column == s.Column(fieldName) || slices.Contains(s.Unused(), strings.TrimSpace(heading))) && len(names) < 4 {
			names = append(names, column)
		}
	}
	// The first of two columns such as "Activity, Description" has the ids, if it holds codes. Headings and totals may stand among them.
	if len(names) > 1 && !s.Has(fieldID) && 2*count(s.Rows, func(row table.Row) bool { return code().MatchString(strings.TrimSpace(row.At(names[0]))) }) > len(s.Rows) {
		if s.Assign(fieldID, names[0]); s.Column(fieldName) == names[0] {
			s.Assign(fieldName, names[1])
		}
		names = names[1:]
	}
	for _, column := range names {
		if column != s.Column(fieldName) && !s.Has(fieldNotes) && !s.IsMapped(fieldNotes) && table.Fold(s.Header.At(column)) == "description" {
			s.Assign(fieldNotes, column)
		}
	}
	if !slices.ContainsFunc(s.Rows, func(row table.Row) bool { return isUnit(qualifiers.Replace(strings.ToLower(s.Cell(row, fieldUnit)))) }) {
		s.Assign(fieldUnit) // They measure something else.
	}
	r.tracked = table.Fold(s.Heading(fieldID)) == "issuekey" || s.Has(fieldOtherID) ||
		table.Fold(s.Heading(fieldPredecessors)) == "blockedbydependencies" || table.Fold(s.Heading(fieldDuration)) == "timeestimatedtext"
	if !r.has(fieldID, fieldName, fieldWBS) && s.Has(fieldPhase) && !s.IsMapped(fieldPhase) && s.Column(fieldPhase) == 0 && r.isUnique(fieldPhase) {
		s.Assign(fieldName, s.Column(fieldPhase))
		s.Assign(fieldPhase)
	}
	var needed []string
	if !r.has(fieldID, fieldName, fieldWBS) {
		needed = append(needed, fieldName)
	}
	if r.has(fieldDuration, fieldMostLikely, fieldDue) || s.Has(fieldStart) && s.Has(fieldFinish) || r.tracked || r.in.DefaultDuration != nil {
		return s.Require(needed...)
	}
	if len(needed) > 0 && len(s.Header.Cells) < 2 {
		return errors.New("no CSV header was found: one of the first 50 rows must name the columns, such as ID, Task, Duration and Predecessors. " +
			"The other formats are MS Project XML, Primavera XER and XML, GanttProject, .xlsx and PSPLIB")
	}
	return fmt.Errorf("%w. A start and a finish can stand in for a duration, and so can default_duration", s.Require(append(needed, fieldDuration)...))
}

// isUnique reports whether no two rows have the same cell.
func (r *reader) isUnique(field string) bool {
	seen := map[string]bool{}
	for _, row := range r.sheet.Rows {
		seen[r.sheet.Cell(row, field)] = true
	}
	return len(seen) == len(r.sheet.Rows)
}

func count[T any](all []T, counts func(T) bool) (n int) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}

// dropSecondTable ends the sheet at another header, as of the resources that GanttProject lists under its tasks.
func (r *reader) dropSecondTable() {
	s := r.sheet
	for i := 1; i < len(s.Rows); i++ {
		if row := s.Rows[i]; row.Line > s.Rows[i-1].Line+1 && len(row.Cells) > 2 && row.At(0) == s.Header.At(0) && row.At(1) == s.Header.At(1) && row.At(0) != "" {
			r.Warnings.Add(fmt.Sprintf("the table that starts on line %d was not read", row.Line))
			s.Rows = s.Rows[:i]
		}
	}
}

var (
	total        = outline.Pattern(`(?i)^(grand |sub-?)?(totals?|sum|summe|gesamt)( (days|hours|duration))?:?$`)
	splitDecimal = outline.Pattern(`^\d+,\d+ ?\pL*$`)
)

// listTasks leaves out totals, and lines with one cell such as section headings and footnotes.
func (r *reader) listTasks() error {
	s, awaited := r.sheet, map[string]bool{}
	for _, row := range s.Rows {
		for _, piece := range splitList(strings.Join(s.Cells(row, fieldPredecessors), ";"), ",;") {
			if piece = trimPiece(piece); len(piece) <= 20 && total().MatchString(piece) {
				awaited[foldName(piece)] = true
			}
		}
	}
	indents, at := r.indentLevels(), s.Column(fieldDuration)
	hasShortRow := slices.ContainsFunc(s.Rows, func(row table.Row) bool { return row.Width <= s.Header.Width })
	for i, row := range s.Rows {
		if s.Separator == ',' && hasShortRow && row.Width > s.Header.Width && at >= 0 && splitDecimal().MatchString(row.At(at)+","+row.At(at+1)) {
			return fmt.Errorf("line %d has %d cells, but the header has %d; if the duration is %s,%.20s put quotes around it, and if not remove the last comma",
				row.Line, row.Width, s.Header.Width, row.At(at), row.At(at+1))
		}
		t, filled := &task{Row: &outline.Row{}, cells: row}, row.Filled()
		first := strings.TrimSpace(filled[0])
		// An export's own rows have both an id and a name, whatever those are.
		own := s.Has(fieldSettings) && s.Cell(row, fieldID) != "" && s.Cell(row, fieldName) != ""
		isTotal := !own && total().MatchString(first) && r.cell(t, fieldPredecessors) == "" && !awaited[foldName(first)]
		heads := r.has(fieldLevel, fieldParent) && (row.Width > 1 || s.Separator == 0 && len(row.Cells) > 1) || indents != nil && i+1 < len(s.Rows) && indents[s.Rows[i+1].Line] > indents[row.Line]
		needsOnlyName := r.in.DefaultDuration != nil && !s.Has(fieldID) && s.Cell(row, fieldName) != ""
		if isTotal || len(filled) == 1 && !heads && !needsOnlyName && !r.isParent(first) {
			r.skipped[foldName(first)] = row.Line
			r.Warnings.Add("lines that are not tasks were skipped", fmt.Sprintf("%d (%.30s)", row.Line, first))
			continue
		}
		r.tasks, r.Rows = append(r.tasks, t), append(r.Rows, t.Row)
	}
	return nil
}

func (r *reader) readSettings() (err error) {
	c := &r.Constraints
	for _, t := range r.tasks {
		var text string
		for _, column := range r.sheet.Columns(fieldSettings) {
			text += t.cells.At(column)
		}
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		if err := json.Unmarshal([]byte(text), &t.settings); err != nil {
			return r.sheet.Fault(t.cells, fieldSettings, fmt.Errorf("the cell is damaged; restore or clear it: %w", err))
		}
		if own := t.settings.Constraints; own != nil {
			own.StartDate, own.TimeZone, own.Calendar = cmp.Or(own.StartDate, c.StartDate), cmp.Or(own.TimeZone, c.TimeZone), cmp.Or(own.Calendar, c.Calendar)
			*c, r.exported, r.ExactDates, r.DatesAreResults = *own, true, true, true
			maps.Copy(r.Resources, t.settings.Resources)
		}
	}
	if c.HoursPerDay != nil {
		r.DaySeconds = *c.HoursPerDay * calendar.Hour
	}
	if c.TimeZone != nil {
		r.zone, err = calendar.LoadZone(*c.TimeZone)
	}
	return err
}

func (r *reader) readIDs() error {
	key := fieldID
	if !r.has(fieldID) {
		key = fieldWBS
	}
	r.numbered = !r.has(key)
	for _, t := range r.tasks {
		t.ID, t.Name, t.Project = r.label(t, key), r.label(t, fieldName), r.label(t, fieldProject)
		r.index(t.Name, t)
	}
	// A data frame writes whole numbers as 1.0.
	floats := !r.exported && !slices.ContainsFunc(r.tasks, func(t *task) bool { return !strings.HasSuffix(t.ID, ".0") })
	namesDiffer := len(r.byName) == len(r.tasks)
	for i, t := range r.tasks {
		switch {
		case floats:
			t.ID = strings.TrimSuffix(t.ID, ".0")
		case t.ID == "" && (namesDiffer || !r.numbered):
			t.ID = t.Name
		case t.ID == "":
			t.ID = strconv.Itoa(i + 1)
		}
		if first := r.byID[t.ID]; first != nil {
			return r.sheet.Fault(t.cells, key, fmt.Errorf("the id %.80q is also on line %d; give each task its own, or pass %s to do without",
				t.ID, first.cells.Line, r.sheet.Mapping(map[string]string{key: ""})))
		}
		if r.byID[t.ID] = t; t.ID == "" {
			return fmt.Errorf("line %d has neither an id nor a name", t.cells.Line)
		}
		// A spreadsheet drops the zeros of 01 from a cell that only refers to it.
		for _, alias := range []string{t.ID, strings.TrimLeft(t.ID, "0"), r.cell(t, fieldOtherID)} {
			r.index(alias, t)
		}
	}
	return nil
}

// index lets a name refer to a task, unless it is another's too.
func (r *reader) index(name string, t *task) {
	name = foldName(name)
	if other, taken := r.byName[name]; taken && other != t {
		t = nil
	}
	if name != "" {
		r.byName[name] = t
	}
}

func (r *reader) readTask(t *task) (field string, err error) {
	var start, finish gen.Moment
	var due calendar.Time
	for _, c := range []struct {
		field  string
		moment *gen.Moment
		date   *calendar.Time
	}{{fieldStart, &start, &t.Dates.From}, {fieldFinish, &finish, &t.Dates.To}, {fieldRelease, &t.Release, new(calendar.Time)}, {fieldDeadline, &t.Deadline, new(calendar.Time)}, {fieldDue, &t.Due, &due}} {
		if *c.moment, *c.date, err = r.moment(t, c.field); err != nil {
			return c.field, err
		}
	}
	if t.Release == nil && !r.exported {
		t.Release = start
	}
	t.Calendar, t.Timing, t.Interruptible = t.settings.Calendar, *cmp.Or(t.settings.Timing, &gen.Timing{}), t.settings.Interruptible
	t.inactive = !t.Summary && (isNo(r.cell(t, fieldActive)) || isAmong(r.cell(t, fieldStatus), cancelled))
	if field, err := r.readEstimate(t); err != nil {
		return field, err
	}
	text := r.cell(t, fieldDuration)
	if text == "" && finish == nil && start != nil && !t.Summary && t.Estimate == nil {
		finish, t.Dates.To = t.Due, due
	}
	if t.Summary && !r.exported && text != "" {
		r.Warnings.Add("rows with others under them are summaries, which last as long as those do", t.ID)
	}
	if text == "" && r.cell(t, fieldMostLikely) != "" {
		return fieldMostLikely, r.readDuration(t, fieldMostLikely)
	}
	if text == "" {
		return fieldDuration, r.inferDuration(t, start, finish)
	}
	return fieldDuration, r.readDuration(t, fieldDuration)
}

// unitAt returns that of a bare number: the row's own, if it has one.
func (r *reader) unitAt(t *task, field string) string {
	return cmp.Or(qualifiers.Replace(strings.ToLower(r.cell(t, fieldUnit))), r.units[field])
}

func (r *reader) lengthAt(t *task, field string) (length, error) {
	return r.length(r.cell(t, field), r.unitAt(t, field))
}

func (r *reader) readDuration(t *task, field string) error {
	if strings.EqualFold(r.cell(t, field), "milestone") {
		return nil
	}
	l, err := r.lengthAt(t, field)
	if err != nil {
		if match := lengthRange().FindStringSubmatch(r.cell(t, field)); match != nil {
			l, err = r.length(match[1], r.unitAt(t, field))
			r.Warnings.Add("of a range such as 2-3 days, the second was taken", t.ID)
		}
	}
	if t.Seconds, t.Pace, r.inDays = l.seconds, l.pace, r.inDays || l.inDays; t.Estimate != nil && r.cell(t, fieldMostLikely) == "" {
		t.Estimate.MostLikely = min(max(t.Seconds, t.Estimate.Optimistic), t.Estimate.Pessimistic)
	}
	return err
}

func (r *reader) readEstimate(t *task) (field string, err error) {
	if r.cell(t, fieldOptimistic) == "" || r.cell(t, fieldPessimistic) == "" || t.Summary {
		return "", nil
	}
	var points [3]length
	for i, field := range []string{fieldOptimistic, fieldMostLikely, fieldPessimistic} {
		if r.cell(t, field) == "" {
			points[i] = points[0]
		} else if points[i], err = r.lengthAt(t, field); err != nil {
			return field, err
		}
		if i > 0 && points[i].seconds < points[i-1].seconds {
			return field, errors.New("the three estimates must be in order: optimistic, most likely, pessimistic")
		}
	}
	t.Estimate = &outline.Estimate{Optimistic: points[0].seconds, MostLikely: points[1].seconds, Pessimistic: points[2].seconds}
	return "", nil
}

// inferDuration serves a row that has none.
func (r *reader) inferDuration(t *task, start, finish gen.Moment) error {
	from, hasFrom := start.(gen.MomentNumber)
	to, hasTo := finish.(gen.MomentNumber)
	switch {
	case t.Summary, t.inactive, isYes(r.cell(t, fieldMilestone)):
	case t.Dates.From != 0 && t.Dates.To >= t.Dates.From:
		t.Seconds, r.inDays = float64(r.Clock.Project.Work(t.Dates.From, t.Dates.To)), true
		if t.Seconds == 0 && t.Dates.To > t.Dates.From {
			t.Seconds, t.Pace = float64(t.Dates.To-t.Dates.From), outline.ElapsedDays
			r.Warnings.Add("tasks dated outside the working week ignore the calendar", t.ID)
		}
	case hasFrom && hasTo && to >= from:
		t.Seconds = float64(to-from) * r.UnitSeconds(outline.Working)
	case start != nil && finish != nil:
		return fmt.Errorf("task %q finishes before it starts", t.ID)
	case r.in.DefaultDuration != nil || r.tracked || r.has(fieldDue) && !r.has(fieldDuration):
		text := "1 day"
		switch given := r.in.DefaultDuration.(type) {
		case gen.SpanNumber:
			text = outline.Decimal(float64(given)) + " " + r.units[""]
		case gen.SpanString:
			text = string(given)
		}
		l, err := r.length(text, r.units[""])
		if err != nil {
			return fmt.Errorf("default_duration: %w", err)
		}
		t.Seconds, t.Pace, r.inDays = l.seconds, l.pace, r.inDays || l.inDays && (r.tracked || !r.has(fieldDuration))
		r.Warnings.Add(fmt.Sprintf("rows without a duration were given %.40s, which default_duration sets", text), t.ID)
	default:
		return fmt.Errorf("task %q has no duration; give it one, write 0 for a milestone, pass default_duration, or if it is a heading add an Outline level column", t.ID)
	}
	return nil
}

// finish leaves out what is inactive, and settles the time unit.
func (r *reader) finish() {
	for _, heading := range r.sheet.Unused() {
		r.Warnings.Add("these columns were not used", heading)
	}
	isInactive := func(id string) bool { return r.byID[id].inactive }
	r.Rows = slices.DeleteFunc(r.Rows, func(row *outline.Row) bool {
		if row.Links = slices.DeleteFunc(row.Links, func(l outline.Link) bool { return isInactive(l.From) }); isInactive(row.ID) {
			r.Warnings.Add(outline.Inactive, row.ID)
		}
		return isInactive(row.ID)
	})
	if r.tracked {
		for _, pair := range r.DropNestedLinks() {
			r.Warnings.Add("links between an issue and its own parts were left out", pair)
		}
	}
	c := &r.Constraints
	if c.HoursPerDay = new(r.DaySeconds / calendar.Hour); !r.inDays && !r.exported && len(r.Rows) > 0 {
		c.TimeUnit = new(gen.TimeUnitHour)
		if slices.ContainsFunc(r.tasks, func(t *task) bool { return int64(t.Seconds)%(15*calendar.Minute) != 0 }) || unitsByName()[r.units[""]].seconds == calendar.Minute {
			c.TimeUnit = new(gen.TimeUnitMinute)
		}
		r.Warnings.Add("the plan's times are in " + string(*c.TimeUnit) + "s, as no duration is in days")
	}
}
