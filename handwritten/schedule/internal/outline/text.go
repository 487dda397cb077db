package outline

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/words"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Warnings gathers them so that one sentence covers all the places that it applies to.
type Warnings struct {
	order    []string
	subjects map[string][]string
}

// Warn records a sentence, and the ids or names that it is about.
func (w *Warnings) Warn(sentence string, subjects ...string) {
	if w.subjects == nil {
		w.subjects = map[string][]string{}
	}
	if _, known := w.subjects[sentence]; !known {
		w.order = append(w.order, sentence)
	}
	w.subjects[sentence] = append(w.subjects[sentence], subjects...)
}

// WarnIf is [Warnings.Warn] where it applies.
func (w *Warnings) WarnIf(applies bool, sentence string, subjects ...string) {
	if applies {
		w.Warn(sentence, subjects...)
	}
}

// AllWarnings returns them in the order in which they arose.
func (w *Warnings) AllWarnings() []string {
	list := make([]string, len(w.order))
	for i, sentence := range w.order {
		if list[i] = sentence; len(w.subjects[sentence]) > 0 {
			list[i] += ": " + Some(w.subjects[sentence])
		}
	}
	return list
}

// Warnings that several formats give.
const (
	OwnCriticalRule = "the file has its own rule for what is critical; here it is a total float of 0 or less"
	NotCarried      = "the file also has these, which a plan does not carry"
	Inactive        = "inactive tasks were left out"
)

// Some lists the first few distinct names and counts the rest.
func Some(names []string) string {
	return words.ListWith(words.Distinct(names), func(name string) string { return words.Excerpt(name, 80) })
}

// DateText returns nil for no date.
func DateText(t calendar.Time) *string {
	if t == 0 {
		return nil
	}
	return new(t.String())
}

// DateMoment returns nil for no date. The zone may be nil.
func DateMoment(t calendar.Time, zone *time.Location) gen.Moment {
	if t == 0 {
		return nil
	}
	return gen.MomentString(t.Format(zone))
}

// Sooner returns the earlier of two dates, either of which may be absent.
func Sooner(old *string, date calendar.Time) *string {
	if date == 0 || old != nil && *old < date.String() {
		return old
	}
	return DateText(date)
}

// RoundAmount keeps what a percentage with two decimals can say.
func RoundAmount(amount float64) float64 { return request.Round(max(amount, 0), 4) }

// ShortDecimal reports whether six decimals can say the number.
func ShortDecimal(number float64) (short float64, exact bool) {
	short = math.Round(number*1e6) / 1e6
	return short, math.Abs(short-number) <= 1e-13*math.Abs(number)
}

// Rounded drops the digits that are only the error of arithmetic.
func Rounded(number float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return rounded + 0
}

// Decimal writes a number with no exponent.
func Decimal(number float64) string { return strconv.FormatFloat(Rounded(number), 'f', -1, 64) }

// ISODuration writes hours, minutes and seconds.
func ISODuration(seconds float64) string {
	whole := int64(math.Round(seconds))
	return fmt.Sprintf("PT%dH%dM%dS", whole/calendar.Hour, whole/calendar.Minute%60, whole%calendar.Minute)
}

// OneLine replaces line breaks and other control characters with spaces.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune { return pick(unicode.IsControl(r) || r == '\u2028' || r == '\u2029', ' ', r) }, text)
}

// Pattern compiles at first use, to keep start-up short.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
