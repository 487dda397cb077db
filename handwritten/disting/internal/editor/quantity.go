package editor

import (
	"math"
	"strings"
)

// quantity is a number with a unit, as musicians and modules write it, in that unit without its prefix.
type quantity struct {
	value float64
	unit  string
	// step is the worth of its last digit.
	step float64
}

// baseUnit returns the usual name of a unit without its prefix, and how many of those it is.
func baseUnit(unit string) (string, float64) {
	switch unit = strings.ToLower(strings.TrimSpace(unit)); unit {
	case "khz", "k":
		return "hz", 1e3
	case "mhz":
		return "hz", 1e-3
	case "us", "µs":
		return "s", 1e-6
	case "ms", "msec":
		return "s", 1e-3
	case "sec", "secs", "second", "seconds":
		return "s", 1
	case "min":
		return "s", 60
	case "mv":
		return "v", 1e-3
	case "volt", "volts":
		return "v", 1
	case "st", "semitone":
		return "semitones", 1
	case "ct", "cent":
		return "cents", 1
	case "°", "deg", "degree":
		return "degrees", 1
	}
	return unit, 1
}

func parseQuantity(text string) (quantity, bool) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "−", "-")
	if number, ok := parseDecimal(text); ok {
		text = formatNumber(number)
	}
	suffix := strings.TrimLeft(text, "+-.0123456789")
	digits := strings.TrimSuffix(text, suffix)
	number, ok := parseDecimal(digits)
	unit, scale := baseUnit(suffix)
	_, decimals, _ := strings.Cut(digits, ".")
	return quantity{value: number * scale, unit: unit, step: scale * math.Pow10(-len(decimals))}, ok && !strings.ContainsAny(unit, "0123456789")
}

// squash reduces a label to what tells it from others, so that "aux3" and "out 1" are buses.
func squash(label string) string {
	label = strings.ToLower(strings.Join(strings.Fields(label), ""))
	for _, short := range []string{"in", "out"} {
		if number, ok := strings.CutPrefix(label, short+"put"); ok {
			return short + number
		}
	}
	return label
}
