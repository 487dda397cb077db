package planfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
)

// csvSettings is the last cell of an exported row: what has no column of its
// own. The first row has the plan's settings too.
type csvSettings struct {
	Constraints *gen.Constraints        `json:"constraints,omitempty"`
	Resources   map[string]gen.Resource `json:"resources,omitempty"`
	Calendar    *gen.Calendar           `json:"calendar,omitempty"`
	Timing      *gen.Timing             `json:"timing,omitempty"`
	// LagCalendars is by predecessor.
	LagCalendars map[string]string `json:"lag_calendars,omitempty"`
}

type csvReader struct {
	*Plan
	*table
	// clock measures durations that are given as two dates.
	clock    *dated.Clock
	zone     *time.Location
	dayFirst bool
	// exported is set if the file has the settings of an export, whose Start is a result.
	exported bool
	// numbered is set if rows are referred to by their position.
	numbered     bool
	byID, byName map[string]int
	spelling     map[string]string
	settings     []csvSettings
	lengths      map[string]length
	// phases are parents that have no row.
	phases map[string]bool
	// inDays is set once a duration is in days or longer units.
	inDays   bool
	weekDays float64
	// skipped has the line of each remark, by its folded text.
	skipped map[string]int
}

func (p *Plan) readCSV(text string, options ReadOptions) error {
	t, err := parseTable(text)
	if err != nil {
		return err
	}
	r := &csvReader{
		Plan: p, table: t, lengths: map[string]length{}, weekDays: 5, skipped: map[string]int{},
		byID: map[string]int{}, byName: map[string]int{}, spelling: map[string]string{}, phases: map[string]bool{},
	}
	r.levelsFromIndents(text)
	r.dropRemarks()
	if len(r.rows) > gen.LimitActivities {
		return fmt.Errorf("the file has %d rows; a plan may have %d activities", len(r.rows), gen.LimitActivities)
	}
	for _, step := range []func() error{
		r.readSettings, func() error { return r.settleDates(options.DateOrder) }, r.readIDs,
		r.readOutline, r.eachRow(r.readTask), r.eachRow(r.readLinks),
	} {
		if err := step(); err != nil {
			return err
		}
	}
	r.splitTeams()
	r.finish()
	return nil
}

func (r *csvReader) eachRow(read func(i int, row record) (column, error)) func() error {
	return func() error {
		for i, row := range r.rows {
			if c, err := read(i, row); err != nil {
				return r.faultAt(row, c, err)
			}
		}
		return nil
	}
}

func (r *csvReader) faultAt(row record, c column, err error) error {
	if !r.has(c) {
		return fmt.Errorf("line %d: %w", row.line, err)
	}
	return fmt.Errorf("line %d, column %q: %w", row.line, strings.TrimSpace(r.header.cells[r.at[c]]), err)
}

var totalPattern = pattern(`(?i)^(grand |sub-?)?(totals?|sum|summe|gesamt)( (days|hours|duration))?:?$`)

// dropRemarks leaves out totals, and lines with one cell such as section headings and footnotes.
func (r *csvReader) dropRemarks() {
	hasOutline := r.has(columnLevel) || r.has(columnParent)
	awaited := map[string]bool{}
	for _, row := range r.rows {
		for _, piece := range splitList(r.predecessors(row), ",;") {
			awaited[foldName(trimPiece(piece))] = true
		}
	}
	if r.has(columnUnit) && !slices.ContainsFunc(r.rows, func(row record) bool { return isUnit(r.unitOf(row)) }) {
		r.unused, r.at[columnUnit] = append(r.unused, r.at[columnUnit]), -1 // They measure something else.
	}
	r.rows = slices.DeleteFunc(r.rows, func(row record) bool {
		filled := row.filled()
		first := strings.TrimSpace(filled[0])
		// An export's own rows have both an id and a name, whatever those are.
		own := r.has(columnSettings) && r.cell(row, columnID) != "" && r.cell(row, columnName) != ""
		isTotal := !own && totalPattern().MatchString(first) && r.predecessors(row) == "" && !awaited[foldName(first)]
		if isTotal || len(filled) == 1 && (!hasOutline || len(row.cells) == 1) {
			r.skipped[foldName(first)] = row.line
			r.notes.add("lines that are not tasks were skipped", fmt.Sprintf("%d (%.30s)", row.line, first))
			return true
		}
		return false
	})
	for _, at := range r.unused {
		if slices.ContainsFunc(r.rows, func(row record) bool { return at < len(row.cells) && strings.TrimSpace(row.cells[at]) != "" }) {
			r.notes.add("these columns were not used", cmp.Or(strings.TrimSpace(r.header.cells[at]), fmt.Sprintf("number %d", at+1)))
		}
	}
}

func (r *csvReader) unitOf(row record) string {
	return qualifiers.Replace(strings.ToLower(r.cell(row, columnUnit)))
}

func (r *csvReader) readSettings() (err error) {
	r.settings = make([]csvSettings, len(r.rows))
	for i, row := range r.rows {
		if text := r.cell(row, columnSettings); text != "" {
			if err := json.Unmarshal([]byte(text), &r.settings[i]); err != nil {
				return r.faultAt(row, columnSettings, fmt.Errorf("the cell is damaged; restore or clear it: %w", err))
			}
		}
		if c := r.settings[i].Constraints; c != nil {
			c.StartDate, c.TimeZone = cmp.Or(c.StartDate, r.constraints.StartDate), cmp.Or(c.TimeZone, r.constraints.TimeZone)
			c.Calendar = cmp.Or(c.Calendar, r.constraints.Calendar)
			r.constraints, r.exported, r.exactDates = *c, true, true
			maps.Copy(r.resources, r.settings[i].Resources)
		}
	}
	if hours := r.constraints.HoursPerDay; hours != nil {
		r.daySeconds = *hours * calendar.Hour
	}
	if name := r.constraints.TimeZone; name != nil {
		r.zone, err = calendar.LoadZone(*name)
	}
	r.unit = cmp.Or(r.unit, string(r.constraints.TimeUnitOrDefault()))
	return err
}

func (r *csvReader) readIDs() error {
	key := columnID
	if !r.has(columnID) && r.has(columnOutline) {
		key = columnOutline
	}
	r.numbered, r.tasks = !r.has(key), make([]task, len(r.rows))
	for i, row := range r.rows {
		r.tasks[i] = task{id: r.cell(row, key), name: r.cell(row, columnName), project: r.cell(row, columnProject), modes: []mode{{}}}
		r.index(r.tasks[i].name, i)
	}
	// A data frame writes whole numbers as 1.0.
	if !slices.ContainsFunc(r.tasks, func(t task) bool { return !strings.HasSuffix(t.id, ".0") }) && !r.exported {
		for i := range r.tasks {
			r.tasks[i].id = strings.TrimSuffix(r.tasks[i].id, ".0")
		}
	}
	namesDiffer := len(r.byName) == len(r.rows)
	for i, row := range r.rows {
		t := &r.tasks[i]
		if t.id == "" && (namesDiffer || !r.numbered) {
			t.id = t.name
		} else if t.id == "" {
			t.id = strconv.Itoa(i + 1)
		}
		if first, taken := r.byID[t.id]; taken {
			return r.faultAt(row, key, fmt.Errorf("the id %q is also on line %d; give each task its own", t.id, r.rows[first].line))
		}
		if r.byID[t.id] = i; t.id == "" {
			return fmt.Errorf("line %d has neither an id nor a name", row.line)
		}
		r.index(t.id, i)
		if bare := strings.TrimLeft(t.id, "0"); bare != t.id {
			r.index(bare, i) // A spreadsheet drops the zeros of 01 from a cell that only refers to it.
		}
	}
	return nil
}

// index lets a name refer to a task, unless it is another's too.
func (r *csvReader) index(name string, i int) {
	if other, taken := r.byName[foldName(name)]; taken && other != i {
		i = -1
	}
	if name != "" {
		r.byName[foldName(name)] = i
	}
}

func (r *csvReader) readTask(i int, row record) (column, error) {
	t := &r.tasks[i]
	var moments [columnCount]gen.Moment
	var times [columnCount]calendar.Time
	for _, c := range dateColumns {
		var err error
		if moments[c], times[c], err = r.moment(row, c); err != nil {
			return c, err
		}
	}
	t.release, t.deadline, t.stored = moments[columnRelease], moments[columnDeadline], calendar.Span{From: times[columnStart], To: times[columnFinish]}
	if t.release == nil && !r.exported {
		t.release = moments[columnStart]
	}
	if t.calendar = r.settings[i].Calendar; r.settings[i].Timing != nil {
		t.timing = *r.settings[i].Timing
	}
	if t.summary && !r.exported && !isNothing(r.cell(row, columnDuration)) {
		r.notes.add("rows with others under them are summaries, which last as long as those do", t.id)
	}
	if err := r.readDuration(t, row, moments[columnStart], moments[columnFinish]); err != nil {
		return columnDuration, err
	}
	if isUndecided(r.cell(row, columnResources)) && !r.exported {
		r.notes.add(undecided, strconv.Itoa(row.line))
		return 0, nil
	}
	return columnResources, r.demands(t, r.cell(row, columnResources))
}

func (r *csvReader) readDuration(t *task, row record, start, finish gen.Moment) error {
	text, flag := r.cell(row, columnDuration), strings.ToLower(r.cell(row, columnMilestone))
	from, hasFrom := start.(gen.MomentNumber)
	to, hasTo := finish.(gen.MomentNumber)
	switch {
	case strings.EqualFold(text, "milestone"):
	case !isNothing(text):
		if last := text[len(text)-1]; last >= '0' && last <= '9' && !strings.Contains(text, ":") {
			text = strings.TrimSpace(text + " " + r.unitOf(row))
		}
		l, err := r.length(text)
		t.modes[0].seconds, t.pace, r.inDays = l.seconds, l.pace, r.inDays || l.inDays
		return err
	case t.summary, isTrue(flag), flag == "yes", flag == "y", flag == "x":
	case t.stored.From != 0 && t.stored.To >= t.stored.From:
		t.modes[0].seconds, r.inDays = float64(r.clock.Project.Work(t.stored.From, t.stored.To)), true
		if t.modes[0].seconds == 0 && t.stored.To > t.stored.From {
			t.modes[0].seconds, t.pace = float64(t.stored.To-t.stored.From), elapsedDays
			r.notes.add("tasks dated outside the working week ignore the calendar", t.id)
		}
	case hasFrom && hasTo && to >= from:
		t.modes[0].seconds = float64(to-from) * r.unitSeconds(false)
	case start != nil && finish != nil:
		return fmt.Errorf("task %q finishes before it starts", t.id)
	default:
		return fmt.Errorf("task %q has no duration; give it one, write 0 for a milestone, or if it is a heading add an Outline level column", t.id)
	}
	return nil
}

func (r *csvReader) readLinks(i int, row record) (column, error) {
	t := &r.tasks[i]
	links, err := r.links(r.predecessors(row))
	if err != nil {
		return columnPredecessors, err
	}
	for _, l := range links {
		l.calendar = r.settings[i].LagCalendars[l.from]
		t.addLink(l)
	}
	if links, err = r.links(r.cell(row, columnSuccessors)); err != nil {
		return columnSuccessors, err
	}
	for _, l := range links {
		successor := &r.tasks[r.byID[l.from]]
		l.from = t.id
		successor.addLink(l)
	}
	return 0, nil
}

// addLink skips a link that both its ends list.
func (t *task) addLink(l link) {
	if len(t.links) > 1000 || !slices.Contains(t.links, l) {
		t.links = append(t.links, l)
	}
}

// finish settles the time unit, and the capacities that a sheet has no place for.
func (r *csvReader) finish() {
	if !r.inDays && !r.exported && len(r.tasks) > 0 {
		r.constraints.TimeUnit = new(gen.TimeUnitHour)
		if slices.ContainsFunc(r.tasks, func(t task) bool { return int64(t.modes[0].seconds)%(15*calendar.Minute) != 0 }) || strings.HasPrefix(r.unit, "m") {
			r.constraints.TimeUnit = new(gen.TimeUnitMinute)
		}
		r.notes.add("the plan's times are in " + string(*r.constraints.TimeUnit) + "s, as no duration is in days")
	}
	r.constraints.HoursPerDay = new(r.daySeconds / calendar.Hour)
	assumed := map[string]float64{}
	for _, t := range r.tasks {
		for name, amount := range t.modes[0].demands {
			if _, declared := r.resources[name]; !declared {
				assumed[name] = max(assumed[name], amount, 1)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(assumed)) {
		r.resources[name] = gen.Resource{Capacity: gen.CapacityNumber(assumed[name])}
		r.notes.add("the file gives no capacities, so each is 1 or what one task needs; change them with replan_schedule", fmt.Sprintf("%s %v", name, assumed[name]))
	}
	r.fitCapacities(false)
	for _, phase := range slices.Sorted(maps.Keys(r.phases)) {
		r.tasks = append(r.tasks, task{id: phase, summary: true, modes: []mode{{}}})
	}
}
