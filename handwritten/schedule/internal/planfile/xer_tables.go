package planfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// xerRow is a row of one of an XER file's tables.
type xerRow struct {
	line    int
	columns map[string]int
	cells   []string
}

// get returns "" for a column that the table lacks.
func (r xerRow) get(column string) string {
	if at, known := r.columns[column]; known && at < len(r.cells) {
		return strings.TrimSpace(r.cells[at])
	}
	return ""
}

// text undoes the doubling of quotes in a name.
func (r xerRow) text(column string) string { return strings.ReplaceAll(r.get(column), `""`, `"`) }

func parseXER(text string) (map[string][]xerRow, error) {
	tables := map[string][]xerRow{}
	var table string
	var columns map[string]int
	number := 0
	for line := range strings.Lines(text) {
		number++
		kind, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		switch strings.TrimSpace(kind) {
		case "%T":
			table, columns = strings.TrimSpace(rest), nil
		case "%F":
			columns = map[string]int{}
			for at, name := range strings.Split(rest, "\t") {
				columns[strings.ToLower(strings.TrimSpace(name))] = at
			}
		case "%R":
			if columns == nil {
				return nil, fmt.Errorf("line %d: a row comes before the %%F line of its table", number)
			}
			tables[table] = append(tables[table], xerRow{number, columns, strings.Split(rest, "\t")})
		case "%E":
			return tables, nil
		}
	}
	if len(tables) == 0 {
		return nil, errors.New("this is not an XER file: it has no tab-separated %T, %F and %R lines")
	}
	return nil, errors.New("the XER file is cut short: it lacks its last line, %E")
}

// xerNode is a record of a calendar's clndr_data: (0||name(key|value|...)(children)).
type xerNode struct {
	name     string
	fields   map[string]string
	children []xerNode
}

func parseXERNode(text string, depth int) (node xerNode, rest string, ok bool) {
	text, ok = strings.CutPrefix(text, "(")
	head, text, named := strings.Cut(text, "(")
	fields, text, closed := strings.Cut(text, ")(")
	if !ok || !named || !closed || depth > 8 {
		return node, "", false
	}
	node.name, node.fields = head[strings.LastIndex(head, "|")+1:], map[string]string{}
	for parts := strings.Split(fields, "|"); len(parts) >= 2; parts = parts[2:] {
		node.fields[parts[0]] = parts[1]
	}
	for strings.HasPrefix(text, "(") {
		var child xerNode
		if child, text, ok = parseXERNode(text, depth+1); !ok {
			return node, "", false
		}
		node.children = append(node.children, child)
	}
	rest, ok = strings.CutPrefix(text, "))")
	return node, rest, ok
}

// serialEpoch is day 0 of the dates that Primavera and spreadsheets count in days: 1899-12-30.
const serialEpoch calendar.Time = -25569 * calendar.Day

// readXERCalendar returns a nil week if the data has none.
func readXERCalendar(v *values, data string) (week *calendar.Week, exceptions []calendar.Exception) {
	data = strings.Map(func(r rune) rune {
		if r <= ' ' || r >= 0x7f {
			return -1
		}
		return r
	}, data)
	root, _, ok := parseXERNode(data, 0)
	if !ok && data != "" {
		v.fail("its clndr_data is damaged")
	}
	for _, section := range root.children {
		for _, day := range section.children {
			switch section.name {
			case "DaysOfWeek":
				if week == nil {
					week = &calendar.Week{}
				}
				if code := v.number("day", day.name, 0); code >= 1 && code <= 7 {
					week[int(code)-1] = xerShifts(v, day)
				}
			case "Exceptions":
				date := serialEpoch + calendar.Time(v.number("exception", day.fields["d"], 0))*calendar.Day
				exceptions = append(exceptions, calendar.Exception{First: date, Last: date, Shifts: xerShifts(v, day)})
			}
		}
	}
	return week, exceptions
}

func xerShifts(v *values, day xerNode) (shifts []calendar.Shift) {
	for _, node := range day.children {
		shift, err := calendar.ParseShift(node.fields["s"], node.fields["f"])
		if err != nil {
			v.fail("%v", err)
		}
		shifts = append(shifts, shift)
	}
	return shifts
}
