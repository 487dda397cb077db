package sheet

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// The words of a status, as [table.Fold] leaves them.
const (
	finished  = "done complete completed closed resolved finished erledigt fertig abgeschlossen terminé completado"
	cancelled = "cancelled canceled wontdo wontfix rejected dropped duplicate removed"
	underWay  = "inprogress started doing inreview ongoing workingonit inarbeit encours"
)

func isAmong(text, words string) bool {
	return text != "" && slices.Contains(strings.Fields(words), table.Fold(text))
}

func isYes(text string) bool { return isAmong(text, "1 true yes y x ja oui sí") }

func isNo(text string) bool { return isAmong(text, "0 false no n nein non") }

// readExtras reads what a plan can do without. A cell that makes no sense is named, and does not stop the import.
func (r *reader) readExtras() {
	scale, offset := r.percentScale(), r.priorityOffset()
	priority := func(text string) (float64, bool) {
		if number, err := r.sheet.Number(text); err == nil {
			return number - offset, true
		}
		if rank, err := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(text), "P")); err == nil {
			return float64(2 - rank), true
		}
		return outline.PriorityOf(text)
	}
	for t := range r.each {
		began, ended := r.moment(t, fieldActualStart).date, r.moment(t, fieldActualFinish).date
		agreed := calendar.Span{From: r.moment(t, fieldBaselineStart).date, To: r.moment(t, fieldBaselineFinish).date}
		t.Notes, t.Cost, t.Priority = r.label(t, fieldNotes), r.optional(t, fieldCost, r.money), r.optional(t, fieldPriority, priority)
		if agreed.From != 0 && agreed.To != 0 {
			t.Baseline = &outline.Baseline{Period: outline.Period{Dates: agreed}, Cost: r.optional(t, fieldBaselineCost, r.money)}
		}
		r.readProgress(t, scale, began, ended)
	}
}

func (r *reader) optional(t *task, field string, parse func(string) (float64, bool)) float64 {
	text := r.cell(t, field)
	if text == "" {
		return 0
	}
	value, ok := parse(text)
	if !ok {
		r.Warn("cells of the column "+strconv.Quote(r.sheet.Heading(field))+" were not understood, and left out", text)
		return 0
	}
	return value
}

var groupedMoney = outline.Pattern(`^[1-9]\d{0,2}[.,]\d{3}$`)

// money drops the currency. No price has three decimals, so 1,200 is over a thousand.
func (r *reader) money(text string) (float64, bool) {
	digits := strings.TrimFunc(text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsSpace(c) || unicode.Is(unicode.Sc, c) })
	if groupedMoney().MatchString(digits) && !r.exported && r.sheet.Separator != 0 {
		digits = digits[:len(digits)-4] + digits[len(digits)-3:]
	}
	number, err := r.sheet.Number(digits)
	// A k or an M after it would be a factor.
	return number, err == nil && number >= 0 && !strings.ContainsAny(text[len(text)-1:], "kKmM")
}

// bareNumbers lists those of a field's cells that are only a number. An export's need no guessing, so it has none.
func (r *reader) bareNumbers(field string) (numbers []float64) {
	for i := 0; i < len(r.tasks) && r.sheet.Has(field) && !r.exported; i++ {
		if number, err := r.sheet.Number(r.cell(r.tasks[i], field)); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// percentScale takes a column whose numbers are all up to 1 for shares.
func (r *reader) percentScale() float64 {
	if numbers := r.bareNumbers(fieldPercent); numbers == nil || slices.Max(numbers) == 0 || slices.Max(numbers) > 1 {
		return 1
	}
	r.Warn("the numbers in " + strconv.Quote(r.sheet.Heading(fieldPercent)) + " were read as shares, so 1 is 100%")
	return 100
}

// priorityOffset is MS Project's middle, if the numbers are on its scale.
func (r *reader) priorityOffset() float64 {
	switch numbers := r.bareNumbers(fieldPriority); {
	case numbers != nil && slices.Min(numbers) >= 100:
		return 500
	case len(slices.Compact(numbers)) > 1:
		r.Warn("a higher number in " + strconv.Quote(r.sheet.Heading(fieldPriority)) + " goes first; if 1 is the most urgent, write it as P1")
	}
	return 0
}

func (r *reader) readProgress(t *task, scale float64, began, ended calendar.Time) {
	status := cmp.Or(r.cell(t, fieldStatus), r.cell(t, fieldPercent))
	percent := r.optional(t, fieldPercent, func(text string) (float64, bool) {
		digits, marked := strings.CutSuffix(text, "%")
		number, err := r.sheet.Number(strings.TrimSpace(digits))
		switch {
		case err == nil && !marked:
			number *= scale
		case isAmong(text, finished) || isYes(text):
			return 100, true
		}
		return number, err == nil && number >= 0 && number <= 100 || isNo(text) || isAmong(text, underWay+" notstarted todo")
	})
	if isAmong(status, finished) {
		percent = 100
	}
	if isAmong(status, underWay) {
		began = cmp.Or(began, t.Dates.From)
	}
	if t.Timing.ActualStart != nil {
		r.reviseProgress(t, percent, began, ended)
		return
	}
	var left length
	if r.cell(t, fieldLeft) != "" && !t.Summary && percent < 100 {
		left = r.lengthAt(t, fieldLeft)
	}
	if left.seconds > 0 {
		// What remains outranks the duration, of which a percentage says only what is behind.
		if percent > 0 {
			t.Seconds = math.Round(t.Seconds*percent/100) + left.seconds
		}
		t.Seconds = max(t.Seconds, left.seconds)
		percent = 100 * (1 - left.seconds/t.Seconds)
	}
	if !t.inactive {
		r.SetProgress(t.Row, percent, began, ended)
	}
}

// reviseProgress serves an export's row, whose settings give its progress exactly, unless its cells were edited since.
func (r *reader) reviseProgress(t *task, percent float64, began, ended calendar.Time) {
	own := t.Timing
	start, end, longer := r.TimingDate(own.ActualStart, false), r.TimingDate(own.ActualEnd, true), t.Seconds-codec.Or(t.settings.Seconds, t.Seconds)
	if !r.has(fieldPercent) {
		percent = exportedPercent(own)
	}
	// A spreadsheet may drop a date's seconds.
	moved := func(cell, stated calendar.Time) bool {
		return cell != 0 && max(cell-stated, stated-cell) >= calendar.Minute
	}
	newPercent, newStart, newEnd := math.Abs(percent-exportedPercent(own)) >= 0.01, moved(began, start), moved(ended, end)
	switch {
	case newPercent || newStart || newEnd:
		if !newEnd && percent < 100 {
			ended = 0
		}
		if !newStart {
			began = start
		}
		if t.Timing = (gen.Timing{IgnoreResourceCalendars: own.IgnoreResourceCalendars, Pauses: own.Pauses}); percent == 0 && newPercent && ended == 0 && !newStart {
			return
		}
		// What is left cannot have been done before the export was made.
		if r.SetProgress(t.Row, percent, began, ended); t.Timing.Resume != nil && r.TimingDate(own.Resume, false) > r.TimingDate(t.Timing.Resume, false) {
			t.Timing.Resume = own.Resume
		}
	case math.Abs(longer) < 1:
	case end != 0:
		r.Warn("finished work keeps its actual dates, whatever its duration; edit its Actual finish instead", t.ID)
	case own.RemainingMinutes != nil:
		t.Timing.RemainingMinutes, t.Timing.PercentComplete = new(max(*own.RemainingMinutes+longer/calendar.Minute, 0)), nil
	}
}

// exportedPercent is what an export writes beside a timing.
func exportedPercent(timing gen.Timing) float64 {
	if timing.ActualEnd != nil {
		return 100
	}
	return outline.RoundAmount(codec.Or(timing.PercentComplete, 0))
}
