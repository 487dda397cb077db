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

	"github.com/tenon/tenon/handwritten/internal/words"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// Warnings gathers them so that one sentence covers all the places that it applies to.
type Warnings struct {
	order    []string
	subjects map[string][]string
}

// Add records a sentence, and the ids or names that it is about.
func (w *Warnings) Add(sentence string, subjects ...string) {
	if w.subjects == nil {
		w.subjects = map[string][]string{}
	}
	if _, known := w.subjects[sentence]; !known {
		w.order = append(w.order, sentence)
	}
	w.subjects[sentence] = append(w.subjects[sentence], subjects...)
}

// List returns the warnings in the order in which they arose.
func (w *Warnings) List() []string {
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

// UniqueName returns name, marked with its key if it is taken or empty.
func UniqueName[V any](taken map[string]V, name, key string) string {
	name = strings.TrimSpace(name)
	if _, clash := taken[name]; clash || name == "" {
		name = strings.TrimSpace(name + " #" + key)
	}
	if _, clash := taken[name]; clash {
		return UniqueName(taken, name, strconv.Itoa(len(taken)))
	}
	return name
}

// Fields reads those of a file, and keeps the first fault together with its place.
type Fields struct {
	Err   error
	place string
	parts []any
}

// At says, as [fmt.Sprintf] would, where the fields that follow are.
func (f *Fields) At(format string, args ...any) { f.place, f.parts = format, args }

// Fail records a fault, unless there is one.
func (f *Fields) Fail(format string, args ...any) {
	if f.Err == nil {
		f.Err = fmt.Errorf("%s: %s", fmt.Sprintf(f.place, f.parts...), fmt.Sprintf(format, args...))
	}
}

// Steps takes them in turn, until one fails.
func (f *Fields) Steps(steps ...func()) error {
	for _, step := range steps {
		if f.Err == nil {
			step()
		}
	}
	return f.Err
}

// Within reports whether there is no fault, and makes it one that a count is past its limit.
func (f *Fields) Within(count, limit int, things string) bool {
	if count > limit && f.Err == nil {
		f.Err = TooMany(things, limit)
	}
	return f.Err == nil
}

// Number returns fallback for an empty field. It refuses what no plan means: infinities, and numbers past any count of seconds.
func (f *Fields) Number(field, text string, fallback float64) float64 {
	if text = strings.TrimSpace(text); text == "" {
		return fallback
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !(math.Abs(number) < 1e13) {
		f.Fail("%s %.40q is not a number", field, text)
		return fallback
	}
	return number
}

// Date returns 0 for an empty field. A month, day or hour may have one digit.
func (f *Fields) Date(field, text string) calendar.Time {
	if text = strings.TrimSpace(text); text == "" || text == "NA" || strings.HasPrefix(text, "0001-01-01") {
		return 0
	}
	t, _, err := calendar.ParseTime(text, nil)
	for _, layout := range [...]string{"2006-1-2 15:04", "2006-1-2 15:04:05", "2006-1-2"} {
		if err == nil {
			break
		}
		if parsed, looseErr := time.Parse(layout, strings.Replace(text, "T", " ", 1)); looseErr == nil {
			t, _, err = calendar.ParseTime(parsed.Format(time.DateTime), nil)
		}
	}
	if err != nil {
		f.Fail("%s %v", field, err)
	}
	return t
}

// SerialEpoch is day 0 of the dates that Primavera and spreadsheets count in days: 1899-12-30.
const SerialEpoch calendar.Time = -25569 * calendar.Day

// IsTrue reads a flag of XML's.
func IsTrue(flag string) bool { return flag == "1" || strings.EqualFold(flag, "true") }

// DateText returns nil for no date.
func DateText(t calendar.Time) *string {
	if t == 0 {
		return nil
	}
	return new(t.String())
}

// Sooner returns the earlier of two dates, either of which may be absent.
func Sooner(old *string, date calendar.Time) *string {
	if date == 0 || old != nil && *old < date.String() {
		return old
	}
	return DateText(date)
}

// Optional returns nil for the zero value.
func Optional[T comparable](value T) *T {
	var zero T
	return pick(value == zero, nil, &value)
}

// RoundAmount keeps what a percentage with two decimals can say.
func RoundAmount(amount float64) float64 { return math.Round(max(amount, 0)*1e4) / 1e4 }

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
