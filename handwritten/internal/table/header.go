package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Field is something that a column may give.
type Field struct {
	// Name is its key in [Options.Columns].
	Name string
	// Headings are separated by spaces, as [Fold] leaves them, the likeliest first.
	Headings string
	// Repeats takes every column that is recognised ("Label", "Label"; "Wrong 1", "Wrong 2"), not only the likeliest.
	Repeats bool
	// Fits, unless nil, reports whether a cell could be one of the field's. It guides [Table.Require].
	Fits func(cell string) bool
}

// Fold reduces a heading to its letters, digits, # and %, in lower case.
func Fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' || r == '%' {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

const (
	// headerRows is how far down a header is looked for.
	headerRows     = 50
	longestHeading = 200
)

type meaning struct {
	field string
	rank  int
}

// finder picks, of the rows that it is offered, the one that is likeliest to be the header.
type finder struct {
	*Options
	meanings map[string]meaning
	repeats  map[string]bool
	// mapped has the fields of each heading that the user named.
	mapped map[string][]string

	best  *Table
	score [2]int
}

func newFinder(o *Options) (*finder, error) {
	f := &finder{Options: o, meanings: map[string]meaning{}, repeats: map[string]bool{}, mapped: map[string][]string{}}
	var names []string
	for _, field := range o.Fields {
		names, f.repeats[field.Name] = append(names, field.Name), field.Repeats
		for rank, heading := range strings.Fields(field.Headings) {
			f.meanings[heading] = meaning{field.Name, rank}
		}
	}
	for _, field := range slices.Sorted(maps.Keys(o.Columns)) {
		heading := o.Columns[field]
		switch nearest := codec.Nearest(field, names); {
		case slices.Contains(names, field):
		case slices.Contains(names, heading):
			return nil, fmt.Errorf("columns goes from a field to a heading; write {%q: %.80q}", heading, field)
		case nearest != "":
			return nil, fmt.Errorf("columns has no field %.80q; did you mean %q?", field, nearest)
		default:
			return nil, fmt.Errorf("columns has no field %.80q; the fields are %s", field, strings.Join(names, ", "))
		}
		if heading != "" {
			f.mapped[key(heading)] = append(f.mapped[key(heading)], field)
		}
	}
	return f, nil
}

func key(heading string) string { return cmp.Or(Fold(heading), strings.TrimSpace(heading)) }

// offer reports whether one of the rows is the best so far: it names the most fields or, of such rows, is the fullest.
func (f *finder) offer(separator rune, rows []Row) (taken bool) {
	fullest := 0
	for _, row := range rows {
		columns, filled := f.match(row), len(row.Filled())
		// Under a row that is as full, one cell such as "Done" is data.
		if len(columns) < 2 && filled > 1 && filled <= fullest {
			continue
		}
		fullest = max(fullest, filled)
		if score := [2]int{len(columns), filled}; slices.Compare(score[:], f.score[:]) > 0 {
			f.best, f.score, taken = &Table{Separator: separator, Header: row, options: f.Options, columns: columns}, score, true
		}
	}
	return taken
}

func (f *finder) match(header Row) map[string][]int {
	columns, ranks := map[string][]int{}, map[string]int{}
	for column, heading := range header.Cells {
		if len(heading) > longestHeading || isBlank(heading) {
			continue
		}
		if fields := f.mapped[key(heading)]; fields != nil {
			for _, field := range fields {
				if f.repeats[field] || columns[field] == nil {
					columns[field] = append(columns[field], column)
				}
			}
			continue
		}
		m, known := f.recognise(heading)
		switch _, isMapped := f.Columns[m.field]; {
		case !known || isMapped:
		case f.repeats[m.field]:
			columns[m.field] = append(columns[m.field], column)
		case columns[m.field] == nil || m.rank < ranks[m.field]:
			columns[m.field], ranks[m.field] = []int{column}, m.rank
		}
	}
	return columns
}

func (f *finder) recognise(heading string) (m meaning, known bool) {
	folded := Fold(heading)
	if m, known = f.meanings[folded]; known {
		return m, true
	}
	if m, known = f.meanings[strings.TrimRight(folded, "0123456789")]; known && f.repeats[m.field] {
		return m, true
	}
	if f.Recognise != nil {
		if m.field, m.rank, known = f.Recognise(heading); known {
			return m, true
		}
	}
	bare, _ := SplitRemark(heading)
	m, known = f.meanings[Fold(bare)]
	// A plain heading outranks one with a remark.
	m.rank += 1000
	return m, known
}

// SplitRemark parts "Duration (days)" into "Duration" and "days".
func SplitRemark(heading string) (bare, remark string) {
	bare, remark, _ = strings.Cut(strings.ReplaceAll(heading, "[", "("), "(")
	return strings.TrimSpace(bare), strings.Trim(remark, " )].")
}

// checkMapping refuses a heading in the user's mapping that the sheet lacks.
func (t *Table) checkMapping() error {
	for _, field := range slices.Sorted(maps.Keys(t.options.Columns)) {
		heading := t.options.Columns[field]
		if heading == "" || t.Has(field) {
			continue
		}
		fault := fmt.Sprintf("line %d: no column is headed %.80q; the headings are %s", t.Header.Line, heading, t.headings())
		if nearest := codec.Nearest(heading, t.Header.Filled()); nearest != "" {
			fault += ". Pass " + t.Mapping(map[string]string{field: strings.TrimSpace(nearest)})
		}
		return errors.New(fault)
	}
	return nil
}

func (t *Table) headings() string {
	const most = 40
	return words.First(most, slices.Compact(t.Header.Filled()), func(heading string) string { return words.Quote(strings.TrimSpace(heading)) })
}

// Mapping spells the columns argument that has the user's own entries, and these over them.
func (t *Table) Mapping(changes map[string]string) string {
	var entries []string
	for _, field := range t.options.Fields {
		heading, listed := changes[field.Name]
		if !listed {
			heading, listed = t.options.Columns[field.Name]
		}
		if listed {
			entries = append(entries, strconv.Quote(field.Name)+": "+strconv.Quote(heading))
		}
	}
	return "columns: {" + strings.Join(entries, ", ") + "}"
}

// Require returns an error unless the sheet has all these fields. The error
// lists the headings, and shows the columns argument with the likeliest of them.
func (t *Table) Require(fields ...string) error {
	missing := slices.DeleteFunc(slices.Clone(fields), t.Has)
	if len(missing) == 0 {
		return nil
	}
	spare, guesses := t.spareColumns(), map[string]string{}
	// A field that can tell its cells chooses first.
	for _, choosy := range []bool{true, false} {
		for _, field := range t.options.Fields {
			if !slices.Contains(missing, field.Name) || (field.Fits != nil) != choosy {
				continue
			}
			guesses[field.Name] = "its heading"
			if at := slices.IndexFunc(spare, func(column int) bool { return t.fits(field, column) }); at >= 0 {
				guesses[field.Name], spare = strings.TrimSpace(t.Header.At(spare[at])), slices.Delete(spare, at, at+1)
			}
		}
	}
	return fmt.Errorf("line %d: no column is known to give %s; the headings are %s. Say which does, as in %s",
		t.Header.Line, strings.Join(missing, " or "), t.headings(), t.Mapping(guesses))
}

// fits reports whether most of a column's first cells could be the field's.
func (t *Table) fits(field Field, column int) bool {
	balance := 0
	for _, row := range t.Rows[:min(len(t.Rows), headerRows)] {
		switch cell := strings.TrimSpace(row.At(column)); {
		case cell == "":
		case field.Fits == nil || field.Fits(cell):
			balance++
		default:
			balance--
		}
	}
	return balance > 0 && !isBlank(t.Header.At(column)) && len(t.Header.At(column)) <= longestHeading
}
