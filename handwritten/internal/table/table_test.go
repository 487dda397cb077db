package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
)

var fields = []Field{
	{Name: "name", Headings: "task name"},
	{Name: "hours", Headings: "hours", Fits: isDigits},
	{Name: "tags", Headings: "tag tags", Repeats: true},
}

func show(t *Table, err error) string {
	if err == nil {
		err = t.Require("name", "hours")
	}
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, row := range t.Rows {
		rows = append(rows, fmt.Sprintf("%d:%s/%s/%s", row.Line, t.Cell(row, "name"), t.Cell(row, "hours"), strings.Join(t.Cells(row, "tags"), "+")))
	}
	return strings.Join(append(rows, t.Unused()...), " ")
}

func TestReadText(t *testing.T) {
	for _, c := range []struct {
		text    string
		columns map[string]string
		want    string
	}{
		{"My plan, 2027\n\nTask;Hours (est.);Tag;Tag;Tag 3;Note\nDig;2,5;a;;b;x\n;;;\nTask;Hours (est.);Tag;Tag;Tag 3;Note\nFill;1", nil, "4:Dig/2,5/a+b 7:Fill/1/ Note"},
		{"Name\tTask\tHours\r5\" pipe\t'=1\t2\r", nil, "2:=1/2/ Name"},
		{"Task, Hours\n  Dig, \"1,5\"\n", nil, "2:Dig/1,5/"},
		{"| Task | Hours |\n|---|---|\n| Dig | 2 |\n", nil, "3:Dig/2/"},
		{"Task,Hours\nDig, deep,2\n", nil, `line 2 has 3 cells, but the header has 2; put quotes around a cell that holds ','`},
		{"Task,Hours\n\"Dig,2\nFill,1\n", nil, "line 2: a quoted cell is not closed properly; a quote inside one is written twice"},
		{"Rota\nLength;Event\n2;Dig\n", nil, `line 2: no column is known to give name or hours; the headings are "Length", "Event". Say which does, as in columns: {"name": "Event", "hours": "Length"}`},
		{"Rota\nLength;Event;Task\n2;Dig;x\n", map[string]string{"name": "event", "hours": "Length"}, "3:Dig/2/ Task"},
		{"Event,Kind\nDig,Task\n", nil, `line 1: no column is known to give name or hours; the headings are "Event", "Kind". Say which does, as in columns: {"name": "Event", "hours": "its heading"}`},
		{"Task,Hours,Tag\nDig,2,a\n", map[string]string{"tags": ""}, "2:Dig/2/ Tag"},
		{"Event,Hours\nDig,2\n", map[string]string{"name": "Evnet"}, `line 1: no column is headed "Evnet"; the headings are "Event", "Hours". Pass columns: {"name": "Event"}`},
		{"Event,Hours\n", map[string]string{"Event": "name"}, `columns goes from a field to a heading; write {"name": "Event"}`},
		{"Event,Hours\n", map[string]string{"namee": "Event"}, `columns has no field "namee"; did you mean "name"?`},
		{"Task,Hours\n" + strings.Repeat("a,1\n", 4), nil, "the sheet has more than the limit of 3 rows; split it"},
	} {
		if got := show(ReadText(c.text, Options{Fields: fields, Columns: c.columns, MaxRows: 3})); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]string{
		",2,5": "2.5", ";2,5": "2.5", ",1,234.5": "1234.5", ";1.234,5": "1234.5", ";1,234": "1.234", ",1.234": "1.234", ",1,234,567": "1.234567e+06",
		";-1 200": "-1200", ",0,125": "0.125", ",1,234": "thousands", ";1.234": "thousands", ",NaN": "not a number", ",1,2,3": "not a number",
	} {
		number, err := (&Table{Separator: rune(text[0])}).Number(text[1:])
		if err == nil && fmt.Sprint(number) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want %s", text, number, err, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	names := []string{"=1+1", "Pour;=1+1;", "'=x", "'plain", "-2", "@a", " lead", "trail ", "two\nlines", `5" pipe`, "_x000D_", "bell\a", "007", "Ж<&>"}
	rows := [][]Value{Texts("Task", "Hours")}
	for _, name := range names {
		rows = append(rows, []Value{Text(name), Number(-1.5)})
	}
	var text, book bytes.Buffer
	must(t, WriteCSV(&text, rows))
	must(t, WriteWorkbook(&book, "Plan", rows))
	if want := "Task,Hours\n'=1+1,-1.5\n\"Pour;=1+1;\",-1.5\n"; !strings.HasPrefix(text.String(), want) {
		t.Errorf("the CSV is %q", text.String())
	}
	fromText, err := ReadText(text.String(), Options{Fields: fields})
	must(t, err)
	fromBook, err := ReadWorkbook(book.Bytes(), Options{Fields: fields})
	must(t, err)
	for _, table := range []*Table{fromText, fromBook} {
		var got []string
		for _, row := range table.Rows {
			got = append(got, table.Exact(row, "name"))
		}
		if diff := cmp.Diff(names, got); diff != "" || table.Cell(table.Rows[0], "hours") != "-1.5" {
			t.Errorf("separator %q: %s", table.Separator, diff)
		}
	}
	if err := WriteWorkbook(io.Discard, "Plan", [][]Value{Texts(strings.Repeat("x", MaxCellLength+1))}); err == nil {
		t.Error("a long cell was cut in silence")
	}
}

func TestWorkbookCellsHaveOneReading(t *testing.T) {
	book := excelize.NewFile()
	must(t, book.SetCellValue("Sheet1", "A1", "Read me"))
	_, err := book.NewSheet("Plan")
	must(t, err)
	must(t, book.SetSheetRow("Plan", "B3", &[]string{"Task", "Hours"}))
	date := time.Date(2027, 3, 4, 9, 30, 0, 0, time.UTC)
	var want []string
	for i, c := range []struct {
		value any
		style excelize.Style
		want  string
	}{
		{date, excelize.Style{NumFmt: 14}, "2027-03-04"},
		{date, excelize.Style{CustomNumFmt: new("[$-407]dd/mm/yy h:mm")}, "2027-03-04 09:30:00"},
		{1.5, excelize.Style{CustomNumFmt: new("[h]:mm")}, "36:00:00"},
		{1234.567, excelize.Style{NumFmt: 3}, "1234.567"},
		{2.5, excelize.Style{CustomNumFmt: new(`0 "hrs"`)}, "2.5 hrs"},
		{0.405, excelize.Style{NumFmt: 9}, "40.5%"},
		{"Dig", excelize.Style{Alignment: &excelize.Alignment{Indent: 2}}, "    Dig"},
		{-2.5, excelize.Style{Alignment: &excelize.Alignment{Indent: 1}}, "-2.5"},
		{123456789012, excelize.Style{NumFmt: 1}, "123456789012"},
	} {
		cell := fmt.Sprint("B", i+4)
		style, err := book.NewStyle(&c.style)
		must(t, err)
		must(t, book.SetCellValue("Plan", cell, c.value))
		must(t, book.SetCellStyle("Plan", cell, cell, style))
		want = append(want, fmt.Sprint(i+4, ":", c.want))
	}
	data, err := book.WriteToBuffer()
	must(t, err)
	table, err := ReadWorkbook(data.Bytes(), Options{Fields: fields})
	must(t, err)
	var got []string
	for _, row := range table.Rows {
		got = append(got, fmt.Sprint(row.Line, ":", table.Exact(row, "name")))
	}
	if diff := cmp.Diff(want, got); diff != "" || table.Sheet != "Plan" || len(table.OtherSheets) != 1 {
		t.Errorf("sheet %q beside %q: %s", table.Sheet, table.OtherSheets, diff)
	}
	if got := show(ReadWorkbook(data.Bytes(), Options{Sheet: "Other"})); !strings.Contains(got, `it has ["Sheet1" "Plan"]`) {
		t.Error(got)
	}
}

// workbookWith is a workbook with some parts replaced.
func workbookWith(t *testing.T, parts map[string]string) []byte {
	var plain, out bytes.Buffer
	must(t, WriteWorkbook(&plain, "Plan", nil))
	old, err := zip.NewReader(bytes.NewReader(plain.Bytes()), int64(plain.Len()))
	must(t, err)
	archive := zip.NewWriter(&out)
	for _, file := range old.File {
		if parts[file.Name] == "" {
			must(t, archive.Copy(file))
		}
	}
	for name, content := range parts {
		part, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(part, content)
		must(t, err)
	}
	must(t, archive.Close())
	return out.Bytes()
}

func TestInputsThatMultiplyAreRefused(t *testing.T) {
	const sheet, shared = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
	rows := func(rows string) string { return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>" }
	long, use := `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>`+strings.Repeat("x", 1<<20)+"</t></si></sst>", `<c t="s"><v>0</v></c>`
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"wide row":      {[]byte("Task,Hours\n" + strings.Repeat(",", 30<<20)), "line 2 has more than the limit of 4096 columns"},
		"quoted lines":  {[]byte("Task,Hours\n" + strings.Repeat("\"\n\",", 5<<20)), "limit of 4096 columns"},
		"many cells":    {[]byte("Task,Hours\n" + strings.Repeat(strings.Repeat(",", 4000)+"x\n", 2000)), "limit of 4000000 cells"},
		"zip bomb":      {workbookWith(t, map[string]string{"a.bin": strings.Repeat(" ", 65<<20)}), "limit of 64 MiB"},
		"styles":        {workbookWith(t, map[string]string{"xl/styles.xml": "<styleSheet><cellXfs>" + strings.Repeat("<xf/>", 1<<20)}), "XML tags"},
		"wide workbook": {workbookWith(t, map[string]string{sheet: rows("<row>" + strings.Repeat("<c/>", 1<<20) + "</row>")}), "limit of 4096 columns"},
		"string a row":  {workbookWith(t, map[string]string{shared: long, sheet: rows("<row>" + strings.Repeat(use, 4000) + "</row>")}), "limit of 64 MiB"},
		"string a cell": {workbookWith(t, map[string]string{shared: long, sheet: rows(strings.Repeat("<row>"+use+"</row>", 4000))}), "limit of 64 MiB"},
		"cut sheet":     {workbookWith(t, map[string]string{sheet: "<worksheet><sheetData><row>"}), "breaks off"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		var got string
		if IsWorkbook(c.data) {
			got = show(ReadWorkbook(c.data, Options{Fields: fields}))
		} else {
			got = show(ReadText(string(c.data), Options{Fields: fields}))
		}
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; !strings.Contains(got, c.want) || allocated > 300 {
			t.Errorf("%s: after %d MiB: %.200s", name, allocated, got)
		}
	}
}

func FuzzReadText(f *testing.F) {
	f.Add("Title\nTask;Hours;Tag\n\"a;b\";1,5;x\n")
	f.Fuzz(func(t *testing.T, text string) {
		if table, err := ReadText(text, Options{Fields: fields}); err == nil && len(table.Rows) > 0 && table.Rows[0].Line <= table.Header.Line {
			t.Error("a row stands above the header")
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
