package mspdi

import (
	"encoding/xml"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// fields takes names and texts in turn, and leaves out the empty ones. Their order must be the schema's.
func fields(pairs ...string) string {
	var out strings.Builder
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if pairs[1] != "" {
			out.WriteString("<" + pairs[0] + ">")
			_ = xml.EscapeText(&out, []byte(pairs[1])) // A builder never fails.
			out.WriteString("</" + pairs[0] + ">\n")
		}
	}
	return out.String()
}

// tag returns an element around others, or nothing if there are none.
func tag(name string, content ...string) string {
	inner := strings.Join(content, "")
	if inner == "" {
		return ""
	}
	return "<" + name + ">\n " + strings.ReplaceAll(inner[:len(inner)-1], "\n", "\n ") + "\n</" + name + ">\n"
}

// section is [tag] for a list that is too long to be copied.
func section(name string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	return slices.Concat([]string{"<" + name + ">\n"}, items, []string{"</" + name + ">\n"})
}

func when(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func flag(set bool) string { return when(set, "1", "0") }

func whole[T int | float64](number T) string {
	return strconv.FormatInt(int64(math.Round(float64(number))), 10)
}

func date(t calendar.Time) string { return codec.Or(outline.DateText(t), "") }

func money(amount float64) string { return when(amount == 0, "", outline.Decimal(amount*cents)) }
