package table

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// A number that stands for something else is formatted as all its digits, a mark and its kind, for
// [spell] to finish. The library takes ten times as long to format a date.
const (
	mark           = "\ue000"
	markedFormat   = `0.000000000000"` + mark
	dateFormat     = markedFormat + `D"`
	dateTimeFormat = markedFormat + `DT"`
	timeFormat     = markedFormat + `T"`
	percentFormat  = markedFormat + `P"`
	deepestIndent  = 15
)

// spell writes a marked number as people do. Any other cell stays as it is.
func spell(cell string, from1904 bool) string {
	digits, kind, marked := strings.Cut(cell, mark)
	if !marked {
		return cell
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return cell
	}
	const day = 24 * 60 * 60
	seconds, epoch := int64(math.Round(number*day)), time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	switch date := time.Unix(epoch.Unix()+seconds, 0).UTC(); {
	case kind == "P":
		return strconv.FormatFloat(math.Round(number*1e12)/1e10, 'f', -1, 64) + "%"
	case kind == "D":
		return date.Format(time.DateOnly)
	case kind == "DT":
		return date.Format(time.DateTime)
	case kind == "T" && seconds >= 0:
		return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	return strconv.FormatFloat(number, 'f', -1, 64) + strings.TrimPrefix(kind, "T")
}

// plainFormats replaces each style's number format with one that loses nothing
// and has one reading: 03/04/27 may be two dates, and a cell that shows 3 may hold 2.5.
// With asShown, it replaces only the formats that depend on the reader's locale, or are too long to be meant.
func plainFormats(book *excelize.File, asShown bool) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	const longestShown = 80
	plain, shown := map[int]string{}, map[int]bool{}
	for _, id := range []int{1, 2, 3, 4, 9, 10, 11, 12, 13, 15, 16, 17, 18, 19, 20, 21, 45, 46, 47, 48} {
		shown[id] = true
	}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			plain[format.NumFmtID] = plainFormat(format.FormatCode)
			shown[format.NumFmtID] = len(format.FormatCode) <= longestShown && !strings.EqualFold(format.FormatCode, "General")
		}
	}
	const mostFormats = 200
	// No format has this number, so the library gives the value itself; General would round it.
	const unformatted = 163
	ids := map[string]int{"": unformatted}
	for i, style := range book.Styles.CellXfs.Xf {
		if asShown && style.NumFmtID != nil && shown[*style.NumFmtID] {
			continue
		}
		var format string
		if id := style.NumFmtID; id != nil {
			var custom bool
			if format, custom = plain[*id]; !custom {
				format = builtInFormat(*id)
			}
		}
		if a := style.Alignment; format == "" && a != nil && a.Indent > 0 {
			format = `General;-General;General;"` + strings.Repeat("  ", min(a.Indent, deepestIndent)) + `"@`
		}
		if _, known := ids[format]; !known && len(ids) < mostFormats {
			added, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
			if err != nil {
				return err
			}
			ids[format] = *book.Styles.CellXfs.Xf[added].NumFmtID
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = new(cmp.Or(ids[format], unformatted))
	}
	return nil
}

// builtInFormat goes by the numbers of ECMA-376, part 1, 18.8.30.
func builtInFormat(id int) string {
	switch {
	case id == 9, id == 10:
		return percentFormat
	case id == 22:
		return dateTimeFormat
	case id >= 18 && id <= 21, id >= 45 && id <= 47, id == 32, id == 33:
		return timeFormat
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return dateFormat
	}
	return ""
}

// plainFormat keeps of a number's format only a word after it, which may be its unit.
func plainFormat(code string) string {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code[:min(len(code), 255)])
	if len(sections) == 0 {
		return ""
	}
	var hasDate, hasTime, hasDigits bool
	var suffix string
	for _, token := range sections[0].Items {
		switch value := strings.ToLower(token.TValue); token.TType {
		case nfp.TokenTypePercent:
			return percentFormat
		case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
			hasDate, hasTime = hasDate || strings.ContainsAny(value, "dy") || strings.Contains(value, "mmm"), hasTime || strings.ContainsAny(value, "hs")
		case nfp.TokenTypeLiteral:
			suffix += token.TValue
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeGeneral:
			hasDigits, suffix = true, ""
		}
	}
	switch suffix = strings.TrimSpace(suffix); {
	case hasDate && hasTime:
		return dateTimeFormat
	case hasDate:
		return dateFormat
	case hasTime:
		return timeFormat
	case hasDigits && suffix != "" && !strings.ContainsFunc(suffix, func(r rune) bool { return !unicode.IsLetter(r) }):
		return markedFormat + " " + suffix + `"`
	}
	return ""
}
