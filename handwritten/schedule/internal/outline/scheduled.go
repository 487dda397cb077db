package outline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Outcome is what scheduling made of a row.
type Outcome struct {
	// Above is its summary, and Depth the number of summaries above it.
	Above                          *Row
	Depth                          int
	TotalFloat, FreeFloat, Percent float64
	Critical, Begun, Done          bool
	// Segments are when it is worked on: one, unless it pauses or changes hands.
	Segments []Segment
	// Setups are the changeovers before it.
	Setups []Segment
	// Days is its calendar, if the plan has dates.
	Days *Days

	// These are kept of what the request said, which takes too much memory to keep whole.
	hasChoices, hasFluents, hasFamily, hasWeight bool
	// remaining is the seconds of work that are left.
	remaining float64
}

// Segment is a time for which resources are held.
type Segment struct {
	Period
	Demands map[string]float64
}

// IsMilestone reports whether a scheduled row takes no time.
func (r *Row) IsMilestone() bool { return !r.Summary && r.Seconds == 0 && r.Dates.From == r.Dates.To }

// Source is a stored plan. Making its outline changes nothing in it.
type Source struct {
	Name    string
	Version int64
	// Baseline may be nil.
	Plan, Baseline *request.Scheduled
	// LaidOn, unless nil, gives dates to a plan that has none: its time units are laid on the calendar of these constraints.
	LaidOn *gen.Constraints
	// Warnings are the outline's first.
	Warnings
}

// builder makes the outline of a scheduled plan.
type builder struct {
	*Outline
	// own is the clock by which the plan was made.
	own  *request.Clock
	laid bool
}

// Outline returns that of the plan, with its baseline.
func (s Source) Outline() (*Outline, error) {
	problem := &s.Plan.Problem
	b := builder{Outline: newOutline(codec.Or(s.LaidOn, problem.Options)), laid: s.LaidOn != nil}
	b.Name, b.UID, b.Version, b.Revised, b.Warnings = s.Name, s.Plan.UID, s.Version, problem.History != nil, s.Warnings
	if err := b.startClocks(problem); err != nil {
		return nil, err
	}
	if now := b.point(b.moment(s.Plan.Now())); s.Plan.Now() != nil && (b.Revised || b.own.Dated()) {
		b.Now = pick(b.laid, new(b.period(now.Start, now.End, nil, nil)), &now)
	}
	stated := map[string]*gen.Activity{}
	request.Walk(problem.Domain.Activities, func(a *gen.Activity) { stated[a.ID] = cmp.Or(stated[a.ID], a) })
	for i := range s.Plan.Result.Schedule {
		source := &s.Plan.Result.Schedule[i]
		if err := b.addRow(source, cmp.Or(stated[source.ID], &gen.Activity{})); err != nil {
			return nil, fmt.Errorf("activity %q: %w", source.ID, err)
		}
	}
	if s.Baseline != nil {
		b.addBaseline(s.Baseline.Result.Schedule)
	}
	b.addSummaries(&problem.Domain)
	b.arrange()
	if b.link(s.Plan.Links()); b.laid {
		return b.Outline, b.Clock.Project.Check(b.Extent().Dates.To)
	}
	return b.Outline, nil
}

func (b *builder) startClocks(problem *gen.Problem) (err error) {
	if b.Constraints.StartDate != nil {
		b.Resources = pick(b.laid, nil, problem.Domain.Resources)
		if err := b.StartClock(); err != nil {
			return err
		}
		if b.own, b.DaySeconds = b.Clock, float64(b.Clock.Day); !b.laid {
			return nil
		}
	}
	if b.own, err = request.NewClock(&problem.Options, nil); err != nil {
		return err
	}
	// Without dates, calendars played no part and times are numbers. That must hold in a file that has dates too.
	b.Resources, b.Constraints.Projects = maps.Clone(problem.Domain.Resources), maps.Clone(b.Constraints.Projects)
	for name, resource := range b.Resources {
		if steps, changes := resource.Capacity.(gen.CapacityArray); changes {
			steps = slices.Clone(steps)
			for i := range steps {
				steps[i].From = b.moment(steps[i].From)
			}
			resource.Capacity = steps
		}
		resource.Calendar = pick(b.laid, nil, resource.Calendar)
		b.Resources[name] = resource
	}
	for name, project := range b.Constraints.Projects {
		project.Release, project.Due, project.DueDate = b.moment(project.Release), b.moment(project.Due), b.moment(project.DueDate)
		b.Constraints.Projects[name] = project
	}
	return nil
}

// moment reads what a client sent as text for a number, or for no value. Without dates it gives a number.
func (b *builder) moment(moment gen.Moment) gen.Moment {
	text, isText := moment.(gen.MomentString)
	if !isText || text == "" {
		return pick(isText, nil, moment)
	}
	if _, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err != nil && b.own.Dated() {
		return moment
	}
	return gen.MomentNumber(Rounded(b.seconds(gen.SpanString(text), Working) / b.UnitSeconds(Working)))
}

// seconds takes a span that was valid when it was planned.
func (b *builder) seconds(span gen.Span, pace Pace) float64 {
	ticks, _ := b.own.Span(span, pace.IsElapsed())
	units, isNumber := span.(gen.SpanNumber)
	seconds := pick(isNumber, float64(units), b.own.Length(ticks, pace.IsElapsed())) * b.UnitSeconds(pace)
	return pick(b.Clock == nil, seconds, math.Round(seconds))
}

// point returns the period of no length at a moment.
func (o *Outline) point(moment gen.Moment) Period {
	if date := o.DateOf(moment, false); date != 0 {
		return Period{o.units(date), o.units(date), calendar.Span{From: date, To: date}}
	}
	units, _ := moment.(gen.MomentNumber)
	return Period{Start: float64(units), End: float64(units)}
}

func (b *builder) period(start, end float64, from, to *string) Period {
	if b.laid {
		return Period{start, end, b.lay(start, end)}
	}
	return Period{start, end, calendar.Span{From: parseDate(from), To: parseDate(to)}}
}

func (b *builder) addRow(source *gen.Row, stated *gen.Activity) (err error) {
	a := request.InMode(stated, source.Mode)
	row := &Row{
		ID: source.ID, Name: source.Name, Parent: codec.Or(source.Parent, ""), Project: codec.Or(source.Project, ""), Notes: codec.Or(a.Notes, ""),
		Summary: codec.Or(source.Summary, false), Mode: Mode{source.Duration * b.UnitSeconds(Working), source.Resources},
		Release: b.moment(a.Release), Deadline: b.moment(a.Deadline), Due: b.moment(a.Due), Calendar: pick(b.laid, nil, a.Calendar), Timing: codec.Or(a.Timing, gen.Timing{}),
		Interruptible: codec.Or(a.Interruptible, false), Cost: codec.Or(source.Cost, 0), Period: b.period(source.Start, source.End, source.StartDate, source.EndDate),
		Outcome: &Outcome{
			TotalFloat: source.TotalFloat, FreeFloat: source.FreeFloat, Critical: source.Critical,
			hasChoices: len(stated.Modes) > 1 || len(a.AnyOf) > 0 || len(a.Methods) > 1 || a.Skills != nil || a.Effort != nil,
			hasFluents: len(a.Requires)+len(a.Effects) > 0, hasFamily: a.Family != nil, hasWeight: a.Weight != nil,
		},
	}
	b.Rows = append(b.Rows, row)
	row.Priority, _ = request.PriorityOf(a.Priority)
	for _, s := range source.Setups {
		row.Setups = append(row.Setups, Segment{b.period(s.Start, s.End, s.StartDate, s.EndDate), map[string]float64{s.Resource: 1}})
	}
	for _, s := range source.Segments {
		row.Segments = append(row.Segments, Segment{b.period(s.Start, s.End, s.StartDate, s.EndDate), pick(s.Resources != nil, s.Resources, row.Demands)})
	}
	if row.Segments == nil {
		row.Segments = []Segment{{row.Period, row.Demands}}
	}
	if b.Clock != nil {
		row.Pace = pick(codec.Or(a.Elapsed, false) && !b.laid, ElapsedDays, Working)
		if row.Days, err = b.crewDays(row, a.Duration); err != nil {
			return err
		}
		row.Pace, row.Seconds = b.PaceOf(row.Days), 0
		for _, s := range row.Segments {
			row.Seconds += float64(row.Days.Work(s.Dates.From, s.Dates.To))
		}
	}
	if e := a.Estimate; e != nil {
		row.Estimate = &Estimate{b.seconds(e.Optimistic, row.Pace), b.seconds(cmp.Or(e.MostLikely, a.Duration), row.Pace), b.seconds(e.Pessimistic, row.Pace)}
	}
	b.addProgress(row, source)
	return nil
}

func (b *builder) addProgress(row *Row, source *gen.Row) {
	row.Done = source.Status != nil && *source.Status != gen.ProgressStatusStarted || row.Timing.ActualEnd != nil
	row.Begun = row.Done || source.Status != nil || row.Timing.ActualStart != nil
	switch row.remaining = row.Seconds; {
	case row.Done:
		row.remaining = 0
	case !row.Begun:
	case source.Remaining != nil:
		row.remaining = b.seconds(gen.SpanNumber(*source.Remaining), row.Pace)
	case b.Revised && b.Clock != nil:
		row.remaining = float64(row.Days.Work(b.Now.Dates.From, row.Dates.To))
	case b.Revised:
		row.remaining = (row.End - b.Now.Start) * b.UnitSeconds(Working)
	case row.Timing.RemainingMinutes != nil:
		row.remaining = math.Round(*row.Timing.RemainingMinutes * calendar.Minute)
	}
	row.remaining = min(max(row.remaining, 0), row.Seconds)
	row.Percent = codec.Or(source.PercentComplete, pick(row.Done, 100, 100*(row.Seconds-row.remaining)/cmp.Or(row.Seconds, 1)))
}

func (b *builder) addBaseline(agreed []gen.Row) {
	byID := b.ByID()
	for i := range agreed {
		source := &agreed[i]
		if (source.StartDate != nil) != b.own.Dated() {
			continue
		}
		own := b.period(source.Start, source.End, source.StartDate, source.EndDate)
		b.Agreed = new(own.Union(codec.Or(b.Agreed, own)))
		if row := byID[source.ID]; row != nil && !row.Summary {
			row.Baseline = &Baseline{own, source.Duration * b.UnitSeconds(row.Pace), codec.Or(source.Cost, 0)}
		}
	}
}

// addSummaries adds the request's, and puts each row under what it is part of: a step under its
// activity, and any other under a summary. A parent that names neither is only a label.
func (b *builder) addSummaries(domain *gen.ProblemDomain) {
	byID, summaries := b.ByID(), map[string]*Row{}
	for _, row := range b.Rows {
		if whole := byID[row.Parent]; whole != nil && whole.Summary {
			row.Above = whole
		}
	}
	for i := range domain.Activities {
		if row := byID[domain.Activities[i].ID]; row != nil {
			row.Above = nil
		}
	}
	for _, s := range domain.Summaries {
		row := &Row{
			ID: s.ID, Name: codec.Or(s.Name, s.ID), Parent: codec.Or(s.Parent, ""), Notes: codec.Or(s.Notes, ""), Summary: true,
			Release: b.moment(s.Release), Deadline: b.moment(s.Deadline), Outcome: &Outcome{},
		}
		if summaries[s.ID] != nil {
			continue
		}
		for byID[row.ID] != nil {
			row.ID += " (summary)"
		}
		b.WarnIf(row.ID != s.ID, "summaries that have an activity's id are exported with another", row.ID)
		b.Rows, byID[row.ID], summaries[s.ID] = append(b.Rows, row), row, row
	}
	for _, row := range b.Rows {
		// A plan of the first stored format may have a summary that is under itself.
		if above := summaries[row.Parent]; row.Above == nil && !above.isWithin(row) {
			row.Above = above
		}
		if row.Above != nil {
			row.Parent = row.Above.ID
		} else if byID[row.Parent] != nil {
			row.Parent = ""
			b.Warn("parents that are only labels, and would be read as other rows, are left out", row.ID)
		}
	}
}

func (r *Row) isWithin(outer *Row) bool { return r != nil && (r == outer || r.Above.isWithin(outer)) }

// arrange lists each summary where its first activity stood, and spans it over them all.
func (b *builder) arrange() {
	children, listed := map[*Row][]*Row{}, map[*Row]bool{nil: true}
	for _, leaf := range b.Rows {
		for row := leaf; !leaf.Summary && !listed[row]; row = row.Above {
			listed[row], children[row.Above] = true, append(children[row.Above], row)
		}
	}
	for _, row := range b.Rows {
		b.WarnIf(!listed[row], "summaries that have no work under them are left out, with their links", row.ID)
	}
	b.Rows = b.Rows[:0]
	var add func(row *Row, depth int)
	add = func(row *Row, depth int) {
		row.Depth, b.Rows = depth, append(b.Rows, row)
		for _, child := range children[row] {
			add(child, depth+1)
		}
		if row.Summary {
			b.cover(row, children[row])
		}
	}
	for _, row := range children[nil] {
		add(row, 0)
	}
}

// cover gives a summary the sums of its rows. Its Seconds are then their work together, by which progress is weighed.
func (b *builder) cover(r *Row, children []*Row) {
	r.Period, r.TotalFloat, r.Mode, r.Cost, r.Done, r.Segments = children[0].Period, children[0].TotalFloat, Mode{}, 0, true, nil
	done := 0.0
	for _, child := range children {
		r.Period, r.TotalFloat = r.Union(child.Period), min(r.TotalFloat, child.TotalFloat)
		r.Critical, r.Begun, r.Done = r.Critical || child.Critical, r.Begun || child.Begun, r.Done && child.Done
		r.Seconds, r.Cost, done = r.Seconds+child.Seconds, r.Cost+child.Cost, done+child.Seconds*child.Percent
		if own := child.Baseline; own != nil {
			sum := cmp.Or(r.Baseline, &Baseline{Period: own.Period})
			r.Baseline = &Baseline{Period: sum.Union(own.Period), Cost: sum.Cost + own.Cost}
		}
	}
	r.Percent, r.Days, r.Pace = pick(r.Done, 100, done/cmp.Or(r.Seconds, 1)), b.ProjectDays, Working
}

func (b *builder) link(dependencies []request.Dependency) {
	byID := b.ByID()
	for _, d := range dependencies {
		l, to := Link{From: d.From, Type: request.LinkTypeOf(d.TypeOrDefault()), Source: byID[d.From], Days: b.ProjectDays}, byID[d.To]
		if l.Source == nil || to == nil {
			continue
		}
		if b.own.Dated() {
			l.Days = b.lagDays(d.Link)
			l.Pace, l.Calendar = b.PaceOf(l.Days), codec.Or(d.Calendar, "")
		}
		if l.Lag = b.seconds(d.Lag, l.Pace); d.MaxLag != nil {
			l.MaxLag = new(b.seconds(d.MaxLag, l.Pace))
		}
		to.Links = append(to.Links, l)
	}
}

// Extent returns the period of all the rows.
func (o *Outline) Extent() Period {
	if len(o.Rows) == 0 {
		return o.point(gen.MomentNumber(0))
	}
	extent := o.Rows[0].Period
	for _, row := range o.Rows {
		extent = extent.Union(row.Period)
	}
	return extent
}

// Slip returns how many time units later a period ends than the agreed one.
func (o *Outline) Slip(agreed, p Period) float64 {
	if o.Clock == nil {
		return p.End - agreed.End
	}
	return o.units(p.Dates.To) - o.units(agreed.Dates.To)
}
