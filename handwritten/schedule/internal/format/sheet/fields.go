// Package sheet reads plans from the sheets that people keep and that trackers
// export, and writes them as CSV or .xlsx. Start at [ReadText] and [WriteCSV].
package sheet

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// The fields, as the columns argument names them.
const (
	fieldID, fieldOtherID, fieldName, fieldNotes       = "id", "other_id", "name", "notes"
	fieldDuration, fieldUnit, fieldMilestone           = "duration", "unit", "milestone"
	fieldOptimistic, fieldMostLikely, fieldPessimistic = "optimistic", "most_likely", "pessimistic"
	fieldPredecessors, fieldSuccessors, fieldResources = "predecessors", "successors", "resources"
	fieldStart, fieldFinish, fieldRelease              = "start", "finish", "release"
	fieldDeadline, fieldDue                            = "deadline", "due"
	fieldLevel, fieldWBS, fieldParent                  = "level", "wbs", "parent"
	fieldPhase, fieldProject, fieldPriority, fieldCost = "phase", "project", "priority", "cost"
	fieldPercent, fieldStatus, fieldActive, fieldLeft  = "percent_complete", "status", "active", "remaining"
	fieldActualStart, fieldActualFinish                = "actual_start", "actual_finish"
	fieldBaselineStart, fieldBaselineFinish            = "baseline_start", "baseline_finish"
	fieldBaselineCost, fieldIgnore, fieldSettings      = "baseline_cost", "ignore", "tenon_settings"
)

var fields = []table.Field{
	{Name: fieldID, Headings: "issuekey id taskid activityid uid uniqueid key code taskcode activitycode # no nr num number taskno tasknumber task# row ref item step kennung"},
	{Name: fieldName, Headings: "taskname activityname task activity name title tasktitle tasks activities workitem workpackage taskdescription activitydescription " +
		"summary description subject feature itemname cardname vorgang vorgangsname aufgabe zusammenfassung nom tâche nomdelatâche nombre tarea nombredetarea actividad"},
	{Name: fieldDuration, Fits: isLength, Headings: "duration taskduration originalduration plannedduration estimatedduration estduration dur length originalestimate timeestimatedtext estimate " +
		"estimated timeestimate time estimatedtime expectedtime expectedduration expected effort dauer durée duree duración duracion duração durata"},
	{Name: fieldPredecessors, Repeats: true, Headings: "predecessors predecessor dependson dependencies dependency depends deps preds pred " +
		"after blockedby isblockedby inwardissuelinkblocks inwardissuelinkganttendtostart outwardissuelinkdepends requires precededby follows " +
		"startsafter startafter comesafter waitsfor waitingon vorgänger vorgaenger prédécesseurs predecesseurs predecesoras predecessoras"},
	{Name: fieldSuccessors, Repeats: true, Headings: "successors successor blocks blocking outwardissuelinkblocks outwardissuelinkganttendtostart inwardissuelinkdepends nachfolger"},
	{Name: fieldResources, Headings: "resources resourcenames resource resourcename assignedto assignee assignees assigned owner person who responsible " +
		"ressourcen ressourcennamen ressources recursos"},
	{Name: fieldStart, Headings: "start startdate begin begindate plannedstart scheduledstart starts timelinestart customfieldstartdate customfieldtargetstart anfang beginn début inicio comienzo"},
	{Name: fieldFinish, Headings: "finish finishdate end enddate plannedfinish plannedend scheduledfinish ends timelineend customfieldtargetend ende fin"},
	{Name: fieldDue, Headings: "due duedate dueon dueby fällig fälligkeitsdatum échéance"},
	{Name: fieldRelease, Headings: "notbefore release releasedate startnoearlierthan earlieststart"},
	{Name: fieldDeadline, Headings: "deadline finishby finishnolaterthan stichtag"},
	{Name: fieldParent, Repeats: true, Headings: "parent parentid parenttask parentkey parentissue epiclink customfieldepiclink customfieldparentlink"},
	{Name: fieldPhase, Headings: "phase parentsummary epic sectioncolumn section bucketname"},
	{Name: fieldLevel, Headings: "outlinelevel level indent gliederungsebene"},
	{Name: fieldWBS, Headings: "outlinenumber wbs wbsid wbscode wbsnumber wbsno"},
	{Name: fieldProject, Headings: "project projectname projekt"},
	{Name: fieldMilestone, Headings: "milestone"},
	{Name: fieldUnit, Headings: "durationunit durationunits timeunit unit units einheit"},
	{Name: fieldOptimistic, Headings: "optimistic optimistictime optimisticduration optimisticestimate bestcase best minimum minduration"},
	{Name: fieldMostLikely, Headings: "mostlikely mostlikelytime mostlikelyduration mostlikelyestimate likely mostprobable realistic"},
	{Name: fieldPessimistic, Headings: "pessimistic pessimistictime pessimisticduration pessimisticestimate worstcase worst maximum maxduration"},
	{Name: fieldPercent, Headings: "%complete percentcomplete %completed complete% completion completion% %done percentdone done% progress progress% pctcomplete completionpct percentagecomplete " +
		"activity%complete complete done %abgeschlossen fortschritt %achevé %completado"},
	{Name: fieldStatus, Headings: "statuscategory status state activitystatus"},
	{Name: fieldLeft, Headings: "remainingduration remainingestimate remaining"},
	{Name: fieldActualStart, Headings: "actualstart actualstartdate startedat"},
	{Name: fieldActualFinish, Headings: "actualfinish actualfinishdate actualend actualenddate completedat completeddate datecompleted resolved"},
	{Name: fieldBaselineStart, Headings: "baselinestart baselinestartdate blprojectstart"},
	{Name: fieldBaselineFinish, Headings: "baselinefinish baselinefinishdate baselineend blprojectfinish"},
	{Name: fieldBaselineCost, Headings: "baselinecost"},
	{Name: fieldPriority, Headings: "priority priorität priorité prioridad"},
	{Name: fieldCost, Headings: "cost totalcost fixedcost budget kosten coût costo coste"},
	{Name: fieldNotes, Headings: "notes note notizen notas"},
	{Name: fieldActive, Headings: "active aktiv"},
	{Name: fieldOtherID, Headings: "issueid"},
	// Scheduling works these out again.
	{Name: fieldIgnore, Repeats: true, Headings: "totalfloat freefloat totalslack freeslack float slack critical"},
	{Name: fieldSettings, Repeats: true, Headings: "tenonsettings"},
}

var (
	lengthFields = []string{fieldDuration, fieldOptimistic, fieldMostLikely, fieldPessimistic, fieldLeft}
	dateFields   = []string{fieldStart, fieldFinish, fieldRelease, fieldDeadline, fieldDue, fieldActualStart, fieldActualFinish, fieldBaselineStart, fieldBaselineFinish}
)

// meaning is what a heading stands for. Of two headings for one field, the lower rank wins.
type meaning struct {
	field string
	rank  int
	// unit is the one in a heading such as "bestCaseHours".
	unit string
}

// meanings has the fields' headings, and those of lengths with each unit after them.
var meanings = sync.OnceValue(func() map[string]meaning {
	all := map[string]meaning{}
	for name := range unitsByName() {
		// In the singular these say when, not how long.
		if len(name) > 3 && !slices.Contains(strings.Fields("week month hour woche monat jour semaine"), name) {
			all[name] = meaning{fieldDuration, 100, name}
		}
		for prefix := range strings.FieldsSeq("est work working planned numberof") {
			if len(name) > 3 {
				all[prefix+name] = meaning{fieldDuration, 100, name}
			}
		}
	}
	for _, field := range fields {
		for rank, heading := range strings.Fields(field.Headings) {
			for name := range unitsByName() {
				if slices.Contains(lengthFields, field.Name) {
					all[heading+name], all[heading+"in"+name] = meaning{field.Name, rank, name}, meaning{field.Name, rank, name}
				}
			}
			all[heading] = meaning{field: field.Name, rank: rank}
		}
	}
	return all
})

// predecessorsHeading matches the wordings and misspellings that are too many to list.
var predecessorsHeading = outline.Pattern(`^(immediate|task|activity)?(pr[eo]d[ei][cs]+[ei][cs]+[eo]rs?|depend(s|[ae]nt)(up)?on|depend[ae]nc(y|ies)|preced(ing|ence|ents?)|prerequisites?|previous)` +
	`(tasks?|activity|activities|steps?)?(ids?|nos?|numbers?|names?|#)?\d*$`)

func recognise(heading string) (field string, rank int, known bool) {
	bare, _ := table.SplitRemark(heading)
	if m, known := meanings()[table.Fold(heading)]; known {
		return m.field, m.rank, true
	}
	if m, known := meanings()[table.Fold(bare)]; known {
		// "Start date" outranks "Start (days)", where the remark is no unit of a length.
		if !slices.Contains(lengthFields, m.field) {
			m.rank += 100
		}
		return m.field, m.rank, true
	}
	return fieldPredecessors, math.MaxInt, predecessorsHeading().MatchString(table.Fold(bare))
}

// unitOf returns the unit that the heading of a length names. A remark is one, even if it is unknown here.
func unitOf(heading string) string {
	if _, remark := table.SplitRemark(heading); remark != "" && meanings()[table.Fold(heading)].unit == "" {
		return qualifiers.Replace(strings.ToLower(remark))
	}
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) > 1 && isUnit(words[len(words)-1]) {
		return words[len(words)-1]
	}
	return meanings()[table.Fold(heading)].unit
}

// options takes in columns any heading of a field for its name, as "dependencies" for "predecessors".
func options(in *gen.ImportScheduleInput) table.Options {
	columns := map[string]string{}
	for key, heading := range in.Columns {
		field, _, known := recognise(key)
		isName := func(f table.Field) bool { return f.Name == key || f.Name == heading && !known }
		if !known || slices.ContainsFunc(fields, isName) {
			field = key
		}
		columns[field] = heading
	}
	return table.Options{Fields: fields, Recognise: recognise, Columns: columns, Sheet: codec.Or(in.Sheet, ""), MaxRows: gen.LimitActivities}
}

var code = outline.Pattern(`^(\pL{0,2}|\S*\d\S*|[^\s\p{Ll}]{1,5})$`)

// settleColumns goes by the cells where the headings leave doubt, and refuses a sheet that lacks what a plan needs.
func (r *reader) settleColumns() {
	s := r.sheet
	r.dropSecondTable()
	var names []int
	for column, heading := range s.Header.Cells {
		if field, _, known := recognise(heading); known && field == fieldName && !s.IsMapped(fieldName) && (column == s.Column(fieldName) || slices.Contains(s.Unused(), strings.TrimSpace(heading))) && len(names) < 4 {
			names = append(names, column)
		}
	}
	hasNoCode := func(row table.Row) bool { return !code().MatchString(strings.TrimSpace(row.At(names[0]))) }
	// The first of two columns such as "Activity, Description" has the ids, if it holds codes. Headings and totals may stand among them.
	if len(names) > 1 && !s.Has(fieldID) && 2*len(slices.DeleteFunc(slices.Clone(s.Rows), hasNoCode)) > len(s.Rows) {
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
	switch {
	case r.has(fieldDuration, fieldMostLikely, fieldDue) || s.Has(fieldStart) && s.Has(fieldFinish) || r.tracked || r.In.DefaultDuration != nil:
		r.OK(s.Require(needed...))
	case len(needed) > 0 && len(s.Header.Cells) < 2:
		r.Refuse("no CSV header was found: one of the first 50 rows must name the columns, such as ID, Task, Duration and Predecessors. " +
			"The other formats are MS Project XML, Primavera XER and XML, GanttProject, .xlsx and PSPLIB")
	default:
		r.Refuse("%w. A start and a finish can stand in for a duration, and so can default_duration", s.Require(append(needed, fieldDuration)...))
	}
}

// isUnique reports whether no two rows have the same cell.
func (r *reader) isUnique(field string) bool {
	seen := map[string]bool{}
	for _, row := range r.sheet.Rows {
		seen[r.sheet.Cell(row, field)] = true
	}
	return len(seen) == len(r.sheet.Rows)
}

// dropSecondTable ends the sheet at another header, as of the resources that GanttProject lists under its tasks.
func (r *reader) dropSecondTable() {
	s := r.sheet
	for i := 1; i < len(s.Rows); i++ {
		if row := s.Rows[i]; row.Line > s.Rows[i-1].Line+1 && len(row.Cells) > 2 && row.At(0) == s.Header.At(0) && row.At(1) == s.Header.At(1) && row.At(0) != "" {
			r.Warn(fmt.Sprintf("the table that starts on line %d was not read", row.Line))
			s.Rows = s.Rows[:i]
		}
	}
}
