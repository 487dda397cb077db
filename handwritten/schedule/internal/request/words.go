package request

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Listed is how many faults, warnings of one kind, or names in a sentence are spelt out.
const Listed = 20

// Round rounds to some decimals, so as to drop the noise that binary fractions leave.
func Round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	if math.Abs(x)*scale > 1<<52 {
		return x
	}
	if x = math.Round(x*scale) / scale; x == 0 {
		return 0 // and never -0
	}
	return x
}

// Difference subtracts times.
func Difference(a, b float64) float64 { return Round(a-b, 9) }

// Number writes a number for a sentence.
func Number(x float64) string {
	if math.Abs(x) >= 0.01 {
		x = Round(x, 4)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// List joins items, leaving out the middle of a long list.
func List(items []string, separator string) string {
	if len(items) > Listed+1 {
		items = slices.Concat(items[:Listed/2], []string{fmt.Sprintf("(%d more)", len(items)-Listed)}, items[len(items)-Listed/2:])
	}
	return strings.Join(items, separator)
}

// Quoted is [List] for names.
func Quoted(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return List(quoted, separator)
}

// Say writes a number of time units, as "4 days".
func (c *Clock) Say(units float64) string {
	if units == 1 {
		return "1 " + string(c.unitName)
	}
	return Number(units) + " " + string(c.unitName) + "s"
}

// SayLength writes a length of the project's working time.
func (c *Clock) SayLength(ticks int64) string { return c.Say(c.Length(ticks, false)) }

// When writes a point as a date if there are dates, and otherwise as a number.
func (c *Clock) When(point model.Time) string {
	if c.Dated() {
		return c.Format(point)
	}
	return Number(c.Units(point))
}

// Until is [Clock.When] for a deadline, which it dates when work last stops before it.
func (c *Clock) Until(point model.Time) string {
	if stop := c.Hours().Prev(point); point-stop < calendar.Day {
		point = stop
	}
	return c.When(point)
}

// Optional returns a value for a field that is left out if it is zero.
func Optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}
