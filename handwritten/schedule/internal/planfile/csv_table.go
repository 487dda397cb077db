package planfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// column is what a CSV column holds.
type column int

const (
	columnID column = iota
	columnName
	columnDuration
	columnPredecessors
	columnSuccessors
	columnResources
	columnStart
	columnFinish
	columnRelease
	columnDeadline
	columnLevel
	columnOutline
	columnParent
	columnProject
	columnMilestone
	columnUnit
	columnSettings
	columnCount
)

// spellings are the headers of each column, as [normalHeader] leaves them, the likeliest first.
var spellings = [columnCount]string{
	columnID: "id taskid activityid uid uniqueid key code taskcode activitycode # no nr num number taskno tasknumber task# row ref item step kennung",
	columnName: "taskname activityname task activity name title tasktitle tasks activities workitem workpackage description taskdescription " +
		"activitydescription subject summary vorgang vorgangsname aufgabe nom tâche nomdelatâche nombre tarea nombredetarea actividad",
	columnDuration: "duration taskduration originalduration plannedduration estimatedduration estduration dur length estimate estimated time " +
		"estimatedtime expectedtime effort dauer durée duree duración duracion duração durata",
	columnPredecessors: "predecessors predecessor dependson dependencies dependency depends deps preds pred predecessorids predecessorid " +
		"immediatepredecessors immediatepredecessor after blockedby prerequisites prerequisite requires precededby follows " +
		"startsafter startafter comesafter waitsfor waitingon " +
		"vorgänger vorgaenger prédécesseurs predecesseurs predecesoras predecessoras",
	columnSuccessors: "successors successor blocks nachfolger",
	columnResources: "resources resourcenames resource resourcename assignedto assignee assignees assigned owner who responsible " +
		"ressourcen ressourcennamen ressources recursos",
	columnStart:     "start startdate begin begindate plannedstart scheduledstart starts anfang beginn début inicio comienzo",
	columnFinish:    "finish finishdate end enddate plannedfinish plannedend scheduledfinish ends due duedate ende fin",
	columnRelease:   "notbefore release releasedate startnoearlierthan earlieststart",
	columnDeadline:  "deadline finishby finishnolaterthan stichtag",
	columnLevel:     "outlinelevel level indent gliederungsebene",
	columnOutline:   "outlinenumber wbs",
	columnParent:    "parent parentid parenttask",
	columnProject:   "project projectname projekt",
	columnMilestone: "milestone",
	columnUnit:      "durationunit durationunits timeunit unit units einheit",
	columnSettings:  "tenonsettings",
}

// computed are headers of results, which scheduling works out again.
var computed = []string{"totalfloat", "freefloat", "totalslack", "freeslack", "float", "slack", "critical"}

func normalHeader(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
}

// meaning is what a header stands for. Of two headers for one column, the lower rank wins.
type meaning struct {
	column column
	rank   int
	// unit is the one in a header such as "Duration (days)".
	unit string
}

var meanings = sync.OnceValue(func() map[string]meaning {
	all := map[string]meaning{}
	for c, list := range spellings {
		for rank, spelling := range strings.Fields(list) {
			all[spelling] = meaning{column(c), rank, ""}
		}
	}
	durations := strings.Fields(spellings[columnDuration])
	for _, u := range units {
		for name := range strings.FieldsSeq(u.names) {
			for rank, spelling := range durations {
				all[spelling+name], all[spelling+"in"+name] = meaning{columnDuration, rank, name}, meaning{columnDuration, rank, name}
			}
			if len(name) > 3 {
				for _, prefix := range []string{"", "est", "estimated", "work", "working", "planned", "numberof"} {
					all[prefix+name] = meaning{columnDuration, len(durations), name}
				}
			}
		}
	}
	for _, position := range []string{"day", "week", "month", "hour", "woche", "monat", "jour", "semaine"} {
		delete(all, position) // These say when, not how long.
	}
	return all
})

// predecessorsHeader matches the wordings and misspellings that are too many to list.
var predecessorsHeader = pattern(`^(immediate|task|activity)?(pr[eo]d[ei][cs]+[ei][cs]+[eo]rs?|depend(s|[ae]nt)(up)?on|depend[ae]nc(y|ies)|preced(ing|ence|ents?)|prerequisites?|previous)` +
	`(tasks?|activity|activities|steps?)?(ids?|nos?|numbers?|names?|#)?\d*$`)

func recognise(header string) (m meaning, known bool) {
	if len(header) > 80 {
		return m, false
	}
	if m, known = meanings()[normalHeader(header)]; !known {
		bare, remark, _ := strings.Cut(strings.ReplaceAll(header, "[", "("), "(")
		// A remark on a duration is its unit, even if it is one that is unknown here.
		if m, known = meanings()[normalHeader(bare)]; m.column == columnDuration {
			m.unit = qualifiers.Replace(strings.Trim(strings.ToLower(remark), " )]."))
		}
		if !known && predecessorsHeader().MatchString(normalHeader(bare)) {
			return meaning{column: columnPredecessors, rank: math.MaxInt}, true
		}
	}
	return m, known
}

// table is the rows of a CSV file under its header.
type table struct {
	separator rune
	header    record
	rows      []record
	// at is the index of each column, or -1.
	at [columnCount]int
	// unit is the one that the duration's header names.
	unit   string
	unused []int
	// morePredecessors are the columns after the first, where each predecessor has its own.
	morePredecessors []int
}

type record struct {
	line  int
	cells []string
}

func (row record) filled() []string {
	return slices.DeleteFunc(slices.Clone(row.cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
}

func (t *table) has(c column) bool { return t.at[c] >= 0 }

// cell returns a row's text, without the quote that keeps a spreadsheet from taking it for a formula.
func (t *table) cell(row record, c column) string {
	if !t.has(c) || t.at[c] >= len(row.cells) {
		return ""
	}
	text := row.cells[t.at[c]]
	// In an export, a space at the end of a name belongs to it.
	if !t.has(columnSettings) || c > columnName && c != columnParent && c != columnProject {
		text = strings.TrimSpace(text)
	}
	if rest, found := strings.CutPrefix(text, "'"); found && needsGuard(rest) {
		return rest
	}
	return text
}

// headerRows is how far down a header is looked for.
const headerRows = 50

// parseTable finds the separator and the row with which most headers are recognised.
func parseTable(text string) (*table, error) {
	var best *table
	most := 0
	for _, separator := range ",;\t|" {
		rows, _ := readRecords(text[:min(len(text), 1<<16)], separator, headerRows)
		for _, row := range rows {
			if t, count := newTable(separator, row); count > most {
				best, most = t, count
			}
		}
	}
	if best == nil || len(best.header.cells) < 2 || !best.has(columnID) && !best.has(columnName) && !best.has(columnOutline) {
		return nil, fmt.Errorf("no CSV header was found: one of the first %d rows must name the columns, such as ID, Task, Duration and Predecessors. "+
			"The other formats are MS Project XML, Primavera XER and PSPLIB", headerRows)
	}
	if !best.has(columnDuration) && (!best.has(columnStart) || !best.has(columnFinish)) {
		return nil, fmt.Errorf("line %d: the header has no Duration column, nor Start and Finish; it has %s", best.header.line, some(best.header.cells))
	}
	rows, err := readRecords(text, best.separator, -1)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if row.line <= best.header.line || slices.Equal(row.cells, best.header.cells) || isRule(row.cells) {
			continue
		}
		if extra := row.cells[min(len(row.cells), len(best.header.cells)):]; !isBlank(extra) {
			return nil, fmt.Errorf("line %d has %d cells, but the header has %d; put quotes around a cell that holds %q",
				row.line, len(row.cells), len(best.header.cells), best.separator)
		}
		best.rows = append(best.rows, row)
	}
	best.findCodes()
	return best, best.checkDecimalCommas()
}

// isRule reports whether a row only underlines the header, as in Markdown.
func isRule(cells []string) bool {
	text := strings.Join(cells, "")
	return strings.Contains(text, "---") && strings.Trim(text, "-: ") == ""
}

// checkDecimalCommas refuses a row that an unquoted 2,5 has made longer than the header and other rows.
func (t *table) checkDecimalCommas() error {
	width, at := len(t.header.cells), t.at[columnDuration]
	if t.separator != ',' || at < 0 || !slices.ContainsFunc(t.rows, func(row record) bool { return len(row.cells) <= width }) {
		return nil
	}
	for _, row := range t.rows {
		if len(row.cells) > width && splitDecimal().MatchString(row.cells[at]+","+row.cells[at+1]) {
			return fmt.Errorf("line %d has %d cells, but the header has %d; if the duration is %s,%.20s put quotes around it, and if not remove the last comma",
				row.line, len(row.cells), width, row.cells[at], row.cells[at+1])
		}
	}
	return nil
}

var (
	splitDecimal = pattern(`^\d+,\d+ ?\pL*$`)
	codePattern  = pattern(`^(\pL{0,2}|\S*\d\S*|[^\s\p{Ll}]{1,5})$`)
)

// findCodes takes the first of two columns such as "Activity, Description" for the ids, if it holds codes.
func (t *table) findCodes() {
	names := slices.DeleteFunc(append(slices.Clone(t.unused), t.at[columnName]), func(at int) bool {
		if at < 0 {
			return true
		}
		m, known := recognise(t.header.cells[at])
		return !known || m.column != columnName
	})
	if slices.Sort(names); t.has(columnID) || len(names) < 2 {
		return
	}
	codes := 0
	for _, row := range t.rows {
		if names[0] < len(row.cells) && codePattern().MatchString(strings.TrimSpace(row.cells[names[0]])) {
			codes++
		}
	}
	// Headings and totals may stand among them.
	if 2*codes <= len(t.rows) {
		return
	}
	if t.at[columnID] = names[0]; t.at[columnName] == names[0] {
		t.at[columnName] = names[1]
	}
	t.unused = slices.DeleteFunc(t.unused, func(at int) bool { return at == t.at[columnID] || at == t.at[columnName] })
}

func newTable(separator rune, header record) (t *table, recognised int) {
	t = &table{separator: separator, header: header}
	var ranks [columnCount]int
	for c := range t.at {
		t.at[c] = -1
	}
	for at, text := range header.cells[:min(len(header.cells), 500)] {
		m, known := recognise(text)
		c, rank := m.column, m.rank
		switch {
		case slices.Contains(computed, normalHeader(text)):
			continue
		case known && c == columnPredecessors && t.has(c) && isSequel(text, header.cells[t.at[c]]):
			t.morePredecessors = append(t.morePredecessors, at)
			continue
		case !known || t.has(c) && ranks[c] <= rank:
			t.unused = append(t.unused, at)
			continue
		case t.has(c):
			t.unused = append(t.unused, t.at[c])
		default:
			recognised++
		}
		if t.at[c], ranks[c] = at, rank; c == columnDuration {
			t.unit = m.unit
		}
	}
	return t, recognised
}

// isSequel reports whether two headers differ at most in a number, as "Predecessor 1" and "Predecessor 2" do.
func isSequel(a, b string) bool {
	const digits = "0123456789"
	return strings.TrimRight(normalHeader(a), digits) == strings.TrimRight(normalHeader(b), digits)
}

// predecessors returns a row's cells of them as one list.
func (t *table) predecessors(row record) string {
	cells := []string{t.cell(row, columnPredecessors)}
	for _, at := range t.morePredecessors {
		if at < len(row.cells) {
			cells = append(cells, strings.TrimSpace(row.cells[at]))
		}
	}
	if len(cells) > 1 {
		cells = slices.DeleteFunc(cells, isNothing)
	}
	return strings.Join(cells, "; ")
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// readRecords returns up to limit rows that are not blank; all if limit is negative.
func readRecords(text string, separator rune, limit int) (rows []record, err error) {
	for _, lazy := range []bool{false, true} {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazy, separator != '\t'
		for rows, err = nil, nil; len(rows) != limit && err == nil; {
			var cells []string
			if cells, err = reader.Read(); err == nil && !isBlank(cells) {
				line, _ := reader.FieldPos(0)
				rows = append(rows, record{line, cells})
			}
		}
		// A quote inside a cell, as in 5" pipe, is harmless. One that never closes would swallow rows.
		if !errors.Is(err, csv.ErrBareQuote) {
			break
		}
	}
	if fault, is := errors.AsType[*csv.ParseError](err); is {
		return rows, fmt.Errorf("line %d: a quoted cell is not closed properly; a quote inside one is written twice", fault.StartLine)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return rows, err
}
