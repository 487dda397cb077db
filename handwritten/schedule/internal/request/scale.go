package request

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// scale counts quantities in whole ticks, so that they add up exactly. It starts
// at one tick a unit and notes the fractions that it meets; settle then picks a
// tick that they are all multiples of.
type scale struct {
	// of names the quantities.
	of string
	// per is the ticks in a unit, and wanted the fewest that would do, or 0 if there are too many.
	per, wanted int64
	// finest bounds per, and room bounds size in ticks.
	finest, room float64
	size         float64
	// rounded is a quantity that was not a whole number of ticks.
	rounded float64
}

func newScale(of string, finest, room float64) *scale {
	return &scale{of: of, per: 1, wanted: 1, finest: finest, room: room}
}

// farthest is what a quantity too big to count is cut down to.
const farthest = 1 << 57

func (s *scale) ticks(x float64) int64 {
	if x != math.Trunc(x) && !isWrittenAs(s.units(s.nearest(x)), x) {
		if s.rounded = x; math.Round(x*float64(s.wanted))/float64(s.wanted) != x {
			s.wanted = lcm(s.wanted, denominator(x), s.finest)
		}
	}
	return s.nearest(x)
}

// counted is ticks for a quantity that must fit in the scale's room.
func (s *scale) counted(x float64) int64 {
	s.size = max(s.size, x)
	return s.ticks(x)
}

// nearest converts a quantity that need not be exact.
func (s *scale) nearest(x float64) int64 {
	return int64(max(-farthest, min(farthest, math.Round(x*float64(s.per)))))
}

func (s *scale) units(ticks int64) float64 { return float64(ticks) / float64(s.per) }

// settle picks each scale's tick, and reports whether any changed.
func settle(scales ...*scale) (changed bool) {
	for _, s := range scales {
		most, old := min(s.finest, s.room/max(s.size, 1)), s.per
		if s.per = s.wanted; s.wanted == 0 || float64(s.wanted) > most {
			s.per = int64(math.Pow10(max(0, int(math.Floor(math.Log10(most))))))
		}
		if s.per != old {
			s.rounded, changed = 0, true
		}
	}
	return changed
}

func (s *scale) warnings() []string {
	if s.rounded == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s such as %v were rounded to multiples of %v", s.of, s.rounded, s.units(1))}
}

// denominator returns that of the simplest fraction that x is, or 0 if it has none
// of a useful size. Decimals come first: 0.125 counts in thousandths, and 0.333…3 in thirds.
func denominator(x float64) int64 {
	x = math.Abs(x)
	fits := func(q float64) bool { return math.Round(x*q)/q == x }
	for q := 10.0; q <= 1e9; q *= 10 {
		if fits(q) {
			return int64(q)
		}
	}
	before, q, rest := 0.0, 1.0, x-math.Floor(x)
	for rest > 1e-12 && q <= 1e6 {
		rest = 1 / rest
		whole := math.Floor(rest + 1e-6)
		if before, q, rest = q, whole*q+before, rest-whole; q <= 1e6 && fits(q) || q <= secondsInDay && isWrittenAs(math.Round(x*q)/q, x) {
			return int64(q)
		}
	}
	return 0
}

// secondsInDay bounds the fractions that 15 digits are taken to mean; finer ones would fit by chance.
const secondsInDay = 86400

// isWrittenAs reports whether x is the exact value, or that value in the 15 digits that spreadsheets keep.
func isWrittenAs(exact, x float64) bool {
	if exact == x || math.Abs(exact-x) > 1e-14*math.Abs(x) {
		return exact == x
	}
	return shortened(exact) == x
}

// shortened rounds to 15 digits, which makes 0.1 and 0.2 add up to 0.3.
func shortened(x float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64) // a formatted number parses
	return short
}

// lcm returns the least common multiple, or 0 if either is 0 or it is above limit.
func lcm(a, b int64, limit float64) int64 {
	if a == 0 || b == 0 {
		return 0
	}
	factor := big.NewRat(a, b).Num().Int64()
	if float64(factor)*float64(b) > limit {
		return 0
	}
	return factor * b
}
