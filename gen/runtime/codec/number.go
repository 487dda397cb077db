package codec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
)

const finiteNumber = "a number between -1.7e308 and 1.7e308"

// Float reads a number that a float64 can hold.
func (d *Decoder) Float() float64 {
	if f, end := shortFloat(d.buf, d.pos); end > 0 {
		d.start, d.pos, d.mismatched = d.pos, end, false
		return f
	}
	if d.Expect(Number, "a number") == 0 {
		return 0
	}
	f, err := strconv.ParseFloat(string(d.number()), 64)
	if err != nil {
		d.mismatch(finiteNumber)
		return 0
	}
	return f
}

// checkFinite refuses a number that would be kept and sent back, though most clients could not read it.
func (d *Decoder) checkFinite(offset int, text []byte) {
	if _, err := strconv.ParseFloat(string(text), 64); err != nil && d.broken == nil && d.counts() {
		d.record(offset, d.found(offset)+"; expected "+finiteNumber)
	}
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// shortFloat reads up to 15 digits with no exponent at start; end is 0 for anything else.
// Both the digits and the power of ten are exact as float64, so their quotient is correctly rounded.
func shortFloat(buf []byte, start int) (f float64, end int) {
	var digits int64
	sign := 1.0
	if start < len(buf) && buf[start] == '-' {
		start, sign = start+1, -1
	}
	for end = start; end < len(buf) && isDigit(buf[end]); end++ {
		digits = digits*10 + int64(buf[end]-'0')
	}
	whole, scale := end-start, 0
	if end+1 < len(buf) && buf[end] == '.' && isDigit(buf[end+1]) {
		for end++; end < len(buf) && isDigit(buf[end]); end, scale = end+1, scale+1 {
			digits = digits*10 + int64(buf[end]-'0')
		}
	}
	if whole == 0 || whole+scale >= len(powersOfTen) || (whole > 1 && buf[start] == '0') || (end < len(buf) && buf[end]|0x20 == 'e') {
		return 0, 0
	}
	return sign * float64(digits) / powersOfTen[scale], end
}

// Int reads an integer exactly, however it is written: 3, 3.0 or 0.3e1.
func (d *Decoder) Int() int64 {
	if f, end := shortFloat(d.buf, d.pos); end > 0 && f == float64(int64(f)) {
		d.start, d.pos, d.mismatched = d.pos, end, false
		return int64(f)
	}
	text := d.integer()
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		d.mismatch("an integer that fits in 64 bits")
	}
	return n
}

// Uint is [Decoder.Int] for the unsigned range.
func (d *Decoder) Uint() uint64 {
	n, err := strconv.ParseUint(string(d.integer()), 10, 64)
	if err != nil {
		d.mismatch("an integer from 0 to 18446744073709551615")
	}
	return n
}

// integer reads an integer and returns it as plain digits, or as too many of them if it is huge.
func (d *Decoder) integer() []byte {
	if d.Expect(Number, "an integer") == 0 {
		return []byte{'0'}
	}
	text := d.number()
	if text[0] != '-' && !bytes.ContainsAny(text, ".eE") {
		return text
	}
	n := parseDecimal(string(text))
	if n.exponent < 0 {
		d.mismatch("an integer")
		return []byte{'0'}
	}
	n.exponent = min(n.exponent, 21)
	return []byte(n.String())
}

// Number reads a number of any size and keeps its digits.
func (d *Decoder) Number() json.Number {
	if d.Expect(Number, "a number") == 0 {
		return "0"
	}
	return json.Number(d.number())
}

// Whole requires the number just read to be an integer.
func (d *Decoder) Whole() {
	if !d.mismatched && d.last().exponent < 0 {
		d.mismatch("an integer")
	}
}

// Compare orders the number just read against bound, exactly.
func (d *Decoder) Compare(bound string) int {
	// Numbers of up to 15 digits differ as float64 if they differ at all.
	if f, end := shortFloat(d.buf, d.start); end > 0 && !d.mismatched {
		if limit, end := shortFloat([]byte(bound), 0); end > 0 {
			return cmp.Compare(f, limit)
		}
	}
	return d.last().compare(parseDecimal(bound))
}

// MultipleOf requires the number just read to be a multiple of step, exactly.
func (d *Decoder) MultipleOf(step string) {
	if !d.mismatched && !d.last().isMultipleOf(parseDecimal(step)) {
		d.Refuse("a multiple of " + step)
	}
}

func (d *Decoder) last() decimal {
	if d.mismatched {
		return decimal{}
	}
	return parseDecimal(string(d.buf[d.start:d.pos]))
}

// decimal is digits × 10^exponent, with no leading or trailing zero. Zero has no digits.
type decimal struct {
	negative bool
	digits   string
	exponent int
}

func parseDecimal(text string) decimal {
	var n decimal
	text, n.negative = strings.CutPrefix(text, "-")
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		// Out of range, ParseInt gives the nearest value, which orders the same.
		exponent, _ := strconv.ParseInt(text[i+1:], 10, 30)
		text, n.exponent = text[:i], int(exponent)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	all := strings.TrimLeft(whole+fraction, "0")
	if n.digits = strings.TrimRight(all, "0"); n.digits == "" {
		return decimal{}
	}
	n.exponent += len(all) - len(n.digits) - len(fraction)
	return n
}

// String is the same for equal numbers, and plain digits for an integer of up to 21 zeros.
func (n decimal) String() string {
	text := cmp.Or(n.digits, "0")
	if n.negative {
		text = "-" + text
	}
	if 0 <= n.exponent && n.exponent <= 21 {
		return text + strings.Repeat("0", n.exponent)
	}
	return text + "e" + strconv.Itoa(n.exponent)
}

func (n decimal) sign() int {
	switch {
	case n.digits == "":
		return 0
	case n.negative:
		return -1
	}
	return 1
}

func (n decimal) compare(m decimal) int {
	if n.sign() != m.sign() {
		return cmp.Compare(n.sign(), m.sign())
	}
	magnitude := cmp.Compare(len(n.digits)+n.exponent, len(m.digits)+m.exponent)
	return n.sign() * cmp.Or(magnitude, strings.Compare(n.digits, m.digits))
}

func (n decimal) isMultipleOf(step decimal) bool {
	if n.digits == "" {
		return true
	}
	shift := n.exponent - step.exponent
	if shift < 0 {
		return false // n ends in a digit other than 0 further right than step does
	}
	if step.digits == "1" {
		return true // as for cents
	}
	value, _ := new(big.Int).SetString(n.digits, 10)
	divisor, _ := new(big.Int).SetString(step.digits, 10)
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(shift)), divisor)
	return value.Mul(value, scale).Mod(value, divisor).Sign() == 0
}
