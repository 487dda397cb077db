// Package format reads and writes the files of other planning tools. Each
// folder below fills an [outline.Reader], or writes an [outline.Outline]. [Read]
// tells which a file needs, and [Writers] lists those that write.
package format

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/gan"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/gantt"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/ics"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/xmltree"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/mermaid"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/mspdi"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/p6xml"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/sheet"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/xer"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Writer makes one kind of file from a scheduled plan. It adds to the outline's warnings what the file cannot say.
type Writer struct {
	Write      func(io.Writer, *outline.Outline) error
	Extensions []string
	// NeedsDates is set if the plan must have them, and IsBinary if the file is not text.
	NeedsDates, IsBinary bool
}

// Writers has one for each format that can be exported.
var Writers = map[gen.ExportFormat]Writer{
	gen.ExportFormatIcs:     {Write: ics.Write, Extensions: []string{".ics", ".ical"}, NeedsDates: true},
	gen.ExportFormatCSV:     {Write: sheet.WriteCSV, Extensions: []string{".csv"}},
	gen.ExportFormatXlsx:    {Write: sheet.WriteWorkbook, Extensions: []string{".xlsx"}, IsBinary: true},
	gen.ExportFormatMspdi:   {Write: mspdi.Write, Extensions: []string{".xml", ".mspdi"}, NeedsDates: true},
	gen.ExportFormatMermaid: {Write: mermaid.Write, Extensions: []string{".mmd", ".mermaid", ".md", ".txt"}},
	gen.ExportFormatSVG:     {Write: gantt.SVG, Extensions: []string{".svg"}},
}

// Read makes an outline of a file. The arguments settle what the file leaves open.
func Read(data []byte, in *gen.ImportScheduleInput) (*outline.Outline, error) {
	if _, err := request.NewClock(&gen.Constraints{StartDate: cmp.Or(in.StartDate, new("2000-01-01")), Calendar: in.Calendar, TimeZone: in.TimeZone}, nil); err != nil {
		// Here they are arguments of their own.
		return nil, errors.New(strings.TrimPrefix(err.Error(), "constraints."))
	}
	data, err := unpack(data)
	if err != nil {
		return nil, err
	}
	r, kind := outline.NewReader(in), aSheet
	if table.IsWorkbook(data) {
		sheet.ReadWorkbook(r, data)
	} else if text := decode(r, data); r.Err == nil {
		kind = readText(r, text)
	}
	r.WarnIf(len(r.Rows) == 0, "the file has no tasks")
	applyArguments(r, kind)
	r.Steps(r.Check)
	return r.Outline, r.Err
}

// kind says which of the arguments apply to a file.
type kind int

const (
	other kind = iota
	aSheet
	primavera
)

func readText(r *outline.Reader, text string) kind {
	start, named := strings.TrimSpace(text), codec.Or(r.In.Format, "")
	switch benchmark, isBenchmark := benchmarkFormat(r.In, text); {
	case named == gen.ImportFormatCSV:
	case named == gen.ImportFormatXlsx:
		r.Refuse("an .xlsx file is not text; give its path, or content in base64 with encoding base64")
		return other
	case strings.HasPrefix(start, "<"), named == gen.ImportFormatMspdi, named == gen.ImportFormatXML, named == gen.ImportFormatP6xml, named == gen.ImportFormatGan:
		return readXML(r, text)
	case strings.HasPrefix(start, "ERMHDR"), strings.HasPrefix(start, "%T\t"), named == gen.ImportFormatXer:
		xer.Read(r, text)
		return primavera
	case isBenchmark:
		readBenchmark(r, text, benchmark)
		return other
	case named != "":
		r.Refuse("this is none of the PSPLIB formats sm, mm, sch, rcp and rcmp")
		return other
	}
	sheet.ReadText(r, text)
	return aSheet
}

func readXML(r *outline.Reader, text string) kind {
	switch root, err := xmltree.Parse(text); {
	case !r.OK(err):
	case root.Name() == "APIBusinessObjects", root.Name() == "BusinessObjects":
		p6xml.Read(r, root)
		return primavera
	case root.Name() == "Project":
		mspdi.Read(r, root)
	case root.Name() == "project" && root.Child("tasks").Exists() && !root.Child("calendars").Child("calendar").Exists():
		gan.Read(r, root)
	default:
		r.Refuse("this XML is a <%.40s>, not the <Project> that MS Project saves, nor a file of Primavera P6 or GanttProject; "+
			"most planning tools can export MS Project XML", root.Name())
	}
	return other
}

// unpack undoes gzip, and says how to save the binary files that cannot be read.
func unpack(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(reader, gen.LimitImportBytes/2+1))
		}
		if err != nil {
			return nil, fmt.Errorf("the gzip file is damaged: %w", err)
		}
		if len(data) > gen.LimitImportBytes/2 {
			return nil, fmt.Errorf("the file has more than the limit of %d bytes that gzip may unpack to; export a part of the project", gen.LimitImportBytes/2)
		}
	}
	if bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return nil, errors.New("this is a binary .mpp or .xls file, or a workbook with a password. In MS Project choose File, Save As, " +
			"XML Format (*.xml), and import that; in Excel save it as .xlsx without a password")
	}
	return data, nil
}

var (
	declaredEncoding = outline.Pattern(`^\s*<\?xml[^>]*encoding=["']((?i:windows|iso|koi|gb|big|shift|euc)[\w-]*)`)
	// chart is the start of an SVG file, or of a Mermaid chart with or without its Markdown fence.
	chart = outline.Pattern("^(<\\?xml[^>]*>\\s*)?<(svg|!DOCTYPE svg)|^(```\\w*\\s+)?gantt\\r?\\n")
)

// decode also says what to do with a file that is easily taken for a plan, whatever format it was said to have.
func decode(r *outline.Reader, data []byte) string {
	encoding := codec.Or(r.In.Encoding, "")
	if match := declaredEncoding().FindSubmatch(data[:min(len(data), 200)]); match != nil {
		encoding = cmp.Or(encoding, string(match[1]))
	}
	text, readAs, err := files.Text(data, encoding)
	r.WarnIf(readAs != "", "the file is not Unicode, so it was read as "+readAs+`; if names look wrong, pass its encoding, such as "windows-1251"`)
	const comeBack = "the exports that import back are xlsx, csv and mspdi"
	text = strings.TrimRight(text, "\x00\x1a")
	switch start := strings.TrimSpace(text); {
	case !r.OK(err):
	case start == "":
		r.Refuse("the file is empty")
	case strings.Contains(text[:min(len(text), 64)], "\x00"):
		r.Refuse(`this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8, or pass encoding "utf-16le"`)
	case chart().MatchString(start[:min(len(start), 200)]):
		r.Refuse("this is a chart, which holds no plan; " + comeBack)
	case strings.HasPrefix(start, "BEGIN:VCALENDAR"):
		r.Refuse("an iCalendar file holds no plan; " + comeBack + ". To take its events as time off, pass its text as calendar.ics")
	case strings.HasPrefix(start, "{"):
		r.Refuse("this is JSON; pass its activities to schedule_activities")
	case !strings.Contains(text, "\n"):
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return text
}

// applyArguments applies those that outrank the file, and warns of those that it outranks.
func applyArguments(r *outline.Reader, kind kind) {
	c, in := &r.Constraints, r.In
	c.LevelResources, c.TimeZone = cmp.Or(in.LevelResources, c.LevelResources), cmp.Or(c.TimeZone, in.TimeZone)
	r.WarnIf(in.Project != nil && kind != primavera, "project only applies to Primavera's files, and was ignored")
	r.WarnIf((in.Columns != nil || in.DefaultDuration != nil || in.Sheet != nil) && kind != aSheet, "columns, default_duration and sheet only apply to sheets, and were ignored")
	r.WarnIf(in.StartDate != nil && codec.Or(c.StartDate, "") != *in.StartDate, "start_date was ignored, as the file has its own")
	r.WarnIf(in.Calendar != nil && c.Calendar != in.Calendar, "calendar was ignored, as the file has its own; change that with replan_schedule")
	r.WarnIf(in.TimeZone != nil && *c.TimeZone != *in.TimeZone, "time_zone was ignored, as the file has its own")
}
