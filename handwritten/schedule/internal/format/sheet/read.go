package sheet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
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
	*outline.Reader
	sheet *table.Table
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
}

// ReadText fills an outline from CSV or TSV.
func ReadText(r *outline.Reader, text string) {
	if !r.Within(len(text), maxTextBytes, "bytes of CSV") {
		return
	}
	if sheet, err := table.ReadText(text, options(r.In)); r.OK(err) {
		read(r, sheet)
	}
}

// ReadWorkbook fills an outline from an .xlsx file.
func ReadWorkbook(r *outline.Reader, data []byte) {
	if sheet, err := table.ReadWorkbook(data, options(r.In)); r.OK(err) {
		r.WarnIf(len(sheet.OtherSheets) > 0, fmt.Sprintf("the sheet %q was read; pass sheet for one of the others", sheet.Sheet), sheet.OtherSheets...)
		read(r, sheet)
	}
}

func read(base *outline.Reader, sheet *table.Table) {
	r := &reader{
		Reader: base, sheet: sheet, weekDays: 5, byID: map[string]*task{}, byName: map[string]*task{},
		spelling: map[string]string{}, skipped: map[string]int{}, units: map[string]string{}, lengths: map[[2]string]length{},
	}
	for _, row := range sheet.Rows {
		for column, cell := range row.Cells {
			if len(cell) > maxCellBytes && (column != sheet.Column(fieldSettings) || len(cell) > 32*maxCellBytes) {
				r.Refuse("line %d has a cell of more than the limit of %d bytes; shorten it", row.Line, maxCellBytes)
			}
		}
	}
	r.Steps(r.settleColumns, r.listTasks, r.readSettings, r.settleUnits, r.settleDates, r.readIDs, r.readOutline, r.readTasks, r.readLinks, r.readResources, r.readExtras, r.finish)
}

// each yields the tasks, until there is a fault.
func (r *reader) each(yield func(*task) bool) { outline.Each(r.Reader, slices.Values(r.tasks))(yield) }

// blame records an error, unless it is nil, with the line and the heading of a cell.
func (r *reader) blame(t *task, field string, err error) {
	if err != nil {
		r.OK(r.sheet.Fault(t.cells, field, err))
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

var (
	total        = outline.Pattern(`(?i)^(grand |sub-?)?(totals?|sum|summe|gesamt)( (days|hours|duration))?:?$`)
	splitDecimal = outline.Pattern(`^\d+,\d+ ?\pL*$`)
)

// listTasks leaves out totals, and lines with one cell such as section headings and footnotes.
func (r *reader) listTasks() {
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
			r.Refuse("line %d has %d cells, but the header has %d; if the duration is %s,%.20s put quotes around it, and if not remove the last comma",
				row.Line, row.Width, s.Header.Width, row.At(at), row.At(at+1))
		}
		t, filled := &task{Row: &outline.Row{}, cells: row}, row.Filled()
		first := strings.TrimSpace(filled[0])
		// An export's own rows have both an id and a name, whatever those are.
		own := s.Has(fieldSettings) && s.Cell(row, fieldID) != "" && s.Cell(row, fieldName) != ""
		isTotal := !own && total().MatchString(first) && r.cell(t, fieldPredecessors) == "" && !awaited[foldName(first)]
		heads := r.has(fieldLevel, fieldParent) && (row.Width > 1 || s.Separator == 0 && len(row.Cells) > 1) || indents != nil && i+1 < len(s.Rows) && indents[s.Rows[i+1].Line] > indents[row.Line]
		needsOnlyName := r.In.DefaultDuration != nil && !s.Has(fieldID) && s.Cell(row, fieldName) != ""
		if isTotal || len(filled) == 1 && !heads && !needsOnlyName && !r.isParent(first) {
			r.skipped[foldName(first)] = row.Line
			r.Warn("lines that are not tasks were skipped", fmt.Sprintf("%d (%.30s)", row.Line, first))
			continue
		}
		r.tasks, r.Rows = append(r.tasks, t), append(r.Rows, t.Row)
	}
}

func (r *reader) readSettings() {
	c := &r.Constraints
	for t := range r.each {
		var text string
		for _, column := range r.sheet.Columns(fieldSettings) {
			text += t.cells.At(column)
		}
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		if err := json.Unmarshal([]byte(text), &t.settings); err != nil {
			r.blame(t, fieldSettings, fmt.Errorf("the cell is damaged; restore or clear it: %w", err))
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
		zone, err := calendar.LoadZone(*c.TimeZone)
		r.zone = zone
		r.OK(err)
	}
}

func (r *reader) readIDs() {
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
			r.blame(t, key, fmt.Errorf("the id %.80q is also on line %d; give each task its own, or pass %s to do without",
				t.ID, first.cells.Line, r.sheet.Mapping(map[string]string{key: ""})))
			return
		}
		if r.byID[t.ID] = t; t.ID == "" {
			r.Refuse("line %d has neither an id nor a name", t.cells.Line)
		}
		// A spreadsheet drops the zeros of 01 from a cell that only refers to it.
		for _, alias := range []string{t.ID, strings.TrimLeft(t.ID, "0"), r.cell(t, fieldOtherID)} {
			r.index(alias, t)
		}
	}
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

func (r *reader) readTasks() {
	for t := range r.each {
		start, finish, due := r.moment(t, fieldStart), r.moment(t, fieldFinish), r.moment(t, fieldDue)
		t.Release, t.Deadline, t.Due = r.moment(t, fieldRelease).Moment, r.moment(t, fieldDeadline).Moment, due.Moment
		if !r.exported {
			t.Release = cmp.Or(t.Release, start.Moment)
		}
		t.Calendar, t.Timing, t.Interruptible = t.settings.Calendar, codec.Or(t.settings.Timing, gen.Timing{}), t.settings.Interruptible
		t.inactive = !t.Summary && (isNo(r.cell(t, fieldActive)) || isAmong(r.cell(t, fieldStatus), cancelled))
		r.readEstimate(t)
		stated := r.cell(t, fieldDuration) != ""
		if !stated && finish.Moment == nil && start.Moment != nil && !t.Summary && t.Estimate == nil {
			finish = due
		}
		r.WarnIf(t.Summary && !r.exported && stated, "rows with others under them are summaries, which last as long as those do", t.ID)
		switch t.Dates = (calendar.Span{From: start.date, To: finish.date}); {
		case stated:
			r.readDuration(t, fieldDuration)
		case r.cell(t, fieldMostLikely) != "":
			r.readDuration(t, fieldMostLikely)
		default:
			r.blame(t, fieldDuration, r.inferDuration(t, start.Moment, finish.Moment))
		}
	}
}

// finish leaves out what is inactive, and settles the time unit.
func (r *reader) finish() {
	unused := r.sheet.Unused()
	r.WarnIf(len(unused) > 0, "these columns were not used", unused...)
	isInactive := func(id string) bool { return r.byID[id].inactive }
	r.Rows = slices.DeleteFunc(r.Rows, func(row *outline.Row) bool {
		row.Links = slices.DeleteFunc(row.Links, func(l outline.Link) bool { return isInactive(l.From) })
		r.WarnIf(isInactive(row.ID), outline.Inactive, row.ID)
		return isInactive(row.ID)
	})
	if r.tracked {
		nested := r.DropNestedLinks()
		r.WarnIf(nested != nil, "links between an issue and its own parts were left out", nested...)
	}
	c := &r.Constraints
	if c.HoursPerDay = new(r.DaySeconds / calendar.Hour); !r.inDays && !r.exported && len(r.Rows) > 0 {
		c.TimeUnit = new(gen.TimeUnitHour)
		if slices.ContainsFunc(r.tasks, func(t *task) bool { return int64(t.Seconds)%(15*calendar.Minute) != 0 }) || unitsByName()[r.units[""]].seconds == calendar.Minute {
			c.TimeUnit = new(gen.TimeUnitMinute)
		}
		r.Warn("the plan's times are in " + string(*c.TimeUnit) + "s, as no duration is in days")
	}
}
