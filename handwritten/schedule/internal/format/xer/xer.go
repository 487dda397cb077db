// Package xer reads Primavera P6's XER exports. Start at [Read].
package xer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/primavera"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

const maxColumns = 1000

// record keeps its line whole, since few of its cells are wanted.
type record struct {
	line    int
	columns map[string]int
	cells   string
}

func (r *record) String() string { return fmt.Sprint("line ", r.line) }

// Get undoes the doubling of quotes.
func (r *record) Get(column string) string {
	at, known := r.columns[column]
	if !known {
		return ""
	}
	var cell string
	for rest := r.cells; at >= 0; at-- {
		cell, rest, _ = strings.Cut(rest, "\t")
	}
	return strings.ReplaceAll(strings.TrimSpace(cell), `""`, `"`)
}

// Read fills an outline from a file's text.
func Read(r *outline.Reader, text string) {
	tables := map[string][]primavera.Record{}
	var table string
	var columns map[string]int
	number := 0
	for line := range outline.Each(r, strings.Lines(text)) {
		number++
		kind, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		switch strings.TrimSpace(kind) {
		case "%T":
			table, columns = strings.TrimSpace(rest), nil
		case "%F":
			columns = map[string]int{}
			for at, name := range strings.SplitN(rest, "\t", maxColumns) {
				columns[strings.ToLower(strings.TrimSpace(name))] = at
			}
			r.Count(2*len(columns), primavera.MaxRecords, "rows")
		case "%R":
			if columns == nil {
				r.Refuse("line %d: a row comes before the %%F line of its table", number)
			}
			// One row is enough to name a table that is not read.
			if _, unread := primavera.NotCarried[table]; !unread || tables[table] == nil {
				tables[table] = append(tables[table], &record{number, columns, rest})
				r.Count(1, primavera.MaxRecords, "rows")
			}
		case "%E":
			primavera.Read(r, primavera.File{Tables: tables, Hours: hours})
			return
		}
	}
	if len(tables) == 0 {
		r.Refuse("this is not an XER file: it has no tab-separated %%T, %%F and %%R lines")
	} else {
		r.Refuse("the XER file is cut short: it lacks its last line, %%E")
	}
}

// node is a record of a calendar's clndr_data: (0||name(key|value|...)(children)).
type node struct {
	name, fields string
	children     []node
}

// Get returns the value of a key.
func (n node) Get(key string) string {
	for parts := strings.Split(n.fields, "|"); len(parts) >= 2; parts = parts[2:] {
		if parts[0] == key {
			return parts[1]
		}
	}
	return ""
}

func parseNode(text string, depth int) (n node, rest string, ok bool) {
	text, ok = strings.CutPrefix(text, "(")
	head, text, named := strings.Cut(text, "(")
	fields, text, closed := strings.Cut(text, ")(")
	if !ok || !named || !closed || depth > 8 {
		return n, "", false
	}
	n.name, n.fields = head[strings.LastIndex(head, "|")+1:], fields
	for strings.HasPrefix(text, "(") {
		var child node
		if child, text, ok = parseNode(text, depth+1); !ok {
			return n, "", false
		}
		n.children = append(n.children, child)
	}
	rest, ok = strings.CutPrefix(text, "))")
	return n, rest, ok
}

func hours(r *outline.Reader, source primavera.Record) (week *calendar.Week, exceptions []calendar.Exception) {
	data := strings.Map(func(r rune) rune {
		if r <= ' ' || r >= 0x7f {
			return -1
		}
		return r
	}, source.Get("clndr_data"))
	if !r.Within(len(data), 1<<21, "bytes in one calendar") {
		return nil, nil
	}
	root, _, ok := parseNode(data, 0)
	if !ok && data != "" {
		r.Fail("its clndr_data is damaged")
	}
	for _, section := range root.children {
		for _, day := range section.children {
			switch section.name {
			case "DaysOfWeek":
				week = cmp.Or(week, &calendar.Week{})
				if code, err := strconv.Atoi(day.name); err != nil {
					r.Fail("day %.40q is not a number", day.name)
				} else if code >= 1 && code <= 7 {
					week[code-1] = shifts(r, day)
				}
			case "Exceptions":
				date := outline.SerialEpoch + calendar.Time(r.Number(day, "d", 0))*calendar.Day
				exceptions = append(exceptions, calendar.Exception{First: date, Last: date, Shifts: shifts(r, day)})
			}
		}
	}
	return week, exceptions
}

func shifts(r *outline.Reader, day node) (all []calendar.Shift) {
	for i := 0; i < len(day.children) && r.Within(i+1, primavera.MaxShifts, "shifts in a day"); i++ {
		all = append(all, r.Shift(day.children[i], "s", "f"))
	}
	return all
}
