package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// MaxCellLength is the most UTF-16 units that a workbook's cell holds.
const MaxCellLength = excelize.TotalCellChars

const (
	schemas        = "http://schemas.openxmlformats.org/"
	sheetNamespace = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
	relationship   = schemas + "officeDocument/2006/relationships"
	relationships  = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	contentType    = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	// The styles are plain, bold, a date with its time, and a day.
	styles = `<styleSheet` + sheetNamespace + `><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd\ hh:mm"/>` +
		`<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd"/></numFmts>` +
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs count="4"><xf numFmtId="0" fontId="0" xfId="0"/><xf numFmtId="0" fontId="1" xfId="0" applyFont="1"/>` +
		`<xf numFmtId="164" fontId="0" xfId="0" applyNumberFormat="1"/><xf numFmtId="165" fontId="0" xfId="0" applyNumberFormat="1"/>` +
		`</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
)

// WriteWorkbook writes rows as an .xlsx file of one sheet, under a bold header that stays in view.
//
// It does without the library, whose writer calls methods by reflection: that
// stops the linker from dropping unused ones anywhere, and adds 7 MB to the program.
func WriteWorkbook(w io.Writer, name string, rows [][]Value) error {
	archive := zip.NewWriter(w)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentType + `worksheet+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/></Types>`},
		{"_rels/.rels", relationships + `<Relationship Id="rId1" Type="` + relationship + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook` + sheetNamespace + ` xmlns:r="` + relationship + `"><bookViews><workbookView/></bookViews>` +
			`<sheets><sheet name="` + escaped(name) + `" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships + `<Relationship Id="rId1" Type="` + relationship + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + relationship + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", styles},
	} {
		file, err := archive.Create(part[0])
		if err == nil {
			_, err = io.WriteString(file, xml.Header+part[1])
		}
		if err != nil {
			return err
		}
	}
	sheet, err := archive.Create("xl/worksheets/sheet1.xml")
	if err == nil {
		err = writeSheet(bufio.NewWriter(sheet), rows)
	}
	return errors.Join(err, archive.Close())
}

// writeSheet leaves a failure to write to the buffer, which keeps it for Flush.
func writeSheet(out *bufio.Writer, rows [][]Value) error {
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(len(row)-len(widths), 0))...)
		for i, value := range row {
			widths[i] = max(widths[i], min(len(value.text), 48))
		}
	}
	fmt.Fprintf(out, xml.Header+`<worksheet%s><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`, sheetNamespace)
	// The list may not be empty.
	for i, width := range append(widths, 8) {
		fmt.Fprintf(out, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width+2)
	}
	fmt.Fprint(out, "</cols><sheetData>")
	for line, row := range rows {
		fmt.Fprintf(out, `<row r="%d">`, line+1)
		for i, value := range row {
			switch place, err := excelize.CoordinatesToCellName(i+1, line+1); {
			case err != nil:
				return err
			case value.number != nil:
				fmt.Fprintf(out, `<c r="%s"><v>%s</v></c>`, place, value.text)
			case !value.date.IsZero():
				_, offset := value.date.Zone()
				days := float64(value.date.Unix()+int64(offset)-time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Unix()) / (24 * 60 * 60)
				style := 2
				if value.wholeDay {
					style = 3
				}
				fmt.Fprintf(out, `<c r="%s" s="%d"><v>%s</v></c>`, place, style, strconv.FormatFloat(days, 'f', -1, 64))
			case len(value.text) > MaxCellLength && len(utf16.Encode([]rune(value.text))) > MaxCellLength:
				return fmt.Errorf("cell %s is longer than the %d characters that a workbook's cell holds; write CSV instead", place, MaxCellLength)
			case value.text != "":
				fmt.Fprintf(out, `<c r="%s" s="%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>`, place, 1-min(line, 1), escaped(value.text))
			}
		}
		fmt.Fprint(out, "</row>")
	}
	fmt.Fprint(out, "</sheetData></worksheet>")
	return out.Flush()
}

// unwritable matches what XML cannot hold, and text that looks like a workbook's way of writing that: _x0007_.
var unwritable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f]|_x[[:xdigit:]]{4}`) })

func escaped(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '_' }) {
		text = unwritable().ReplaceAllStringFunc(text, func(match string) string { return fmt.Sprintf("_x%04X_%s", match[0], match[1:]) })
	}
	var out bytes.Buffer
	_ = xml.EscapeText(&out, []byte(text)) // A buffer never fails.
	return out.String()
}
