// Package fluent is the planner's view of the world: named values that
// activities need and change. [Orders] says which activities of a valid
// sequence may not overlap, and [Verify] checks the times that they get.
package fluent

import (
	"math"
	"strconv"
	"strings"
)

type kind uint8

const (
	unset kind = iota
	flag
	number
	text
)

// Value is a text, a number or a flag. The zero Value is that of a fluent that
// was never set, and equals both false and 0.
type Value struct {
	kind   kind
	number float64
	text   string
}

// Text returns a categorical value.
func Text(s string) Value { return Value{kind: text, text: s} }

// Number returns a numeric value.
func Number(n float64) Value { return Value{kind: number, number: n} }

// Flag returns true or false.
func Flag(b bool) Value {
	if b {
		return Value{kind: flag, number: 1}
	}
	return Value{kind: flag}
}

// Key returns a form of v that is == to that of every equal value.
func (v Value) Key() Value {
	if v.kind != text && v.number == 0 {
		return Value{}
	}
	return v
}

// Equal reports whether two values are the same.
func (v Value) Equal(other Value) bool { return v.Key() == other.Key() }

// AsText returns the text of a categorical value.
func (v Value) AsText() (string, bool) { return v.text, v.kind == text }

// Countable reports whether v can be added to and compared with bounds.
func (v Value) Countable() bool { return v.kind == number || v.kind == unset }

func (v Value) String() string {
	switch v.kind {
	case flag:
		return strconv.FormatBool(v.number != 0)
	case number:
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	case text:
		return strconv.Quote(v.text)
	default:
		return "not set"
	}
}

// Test is the way in which a condition compares.
type Test uint8

// The tests.
const (
	Is Test = iota
	IsNot
	AtLeast
	AtMost
)

// Condition is something that must hold of one fluent.
type Condition struct {
	Fluent string
	Test   Test
	Value  Value
}

// Admits reports whether the condition holds when its fluent is v.
func (c Condition) Admits(v Value) bool {
	switch c.Test {
	case IsNot:
		return !v.Equal(c.Value)
	case AtLeast:
		return v.Countable() && v.number >= c.Value.number
	case AtMost:
		return v.Countable() && v.number <= c.Value.number
	default:
		return v.Equal(c.Value)
	}
}

func (c Condition) String() string {
	return c.Fluent + [...]string{" = ", " other than ", " of at least ", " of at most "}[c.Test] + c.Value.String()
}

// Effect sets a fluent to Value or, with Add, adds Value to it.
type Effect struct {
	Fluent string
	Add    bool
	Value  Value
}

// Delta is what the effect adds; 0 if it sets.
func (e Effect) Delta() float64 {
	if e.Add {
		return e.Value.number
	}
	return 0
}

// After returns what the effect makes of v.
func (e Effect) After(v Value) Value {
	if e.Add {
		return Number(sum(v.number, e.Value.number))
	}
	return e.Value
}

// sum adds as decimals do, to 15 digits, so that 0.1 and 0.2 make 0.3.
func sum(a, b float64) float64 {
	size := max(math.Abs(a), math.Abs(b))
	if size < 1e-8 || size >= 1e14 {
		return a + b
	}
	scale := math.Pow10(14 - int(math.Floor(math.Log10(size))))
	return math.Round((a+b)*scale) / scale
}

// Split takes a name such as on(a,b) apart. Any other name has no arguments.
func Split(name string) (predicate string, args []string) {
	predicate, rest, found := strings.Cut(name, "(")
	rest, closed := strings.CutSuffix(rest, ")")
	if !found || !closed || rest == "" {
		return name, nil
	}
	args = strings.Split(rest, ",")
	for i := range args {
		args[i] = strings.TrimSpace(args[i])
	}
	return predicate, args
}

// Predicate returns a name without its arguments.
func Predicate(name string) string {
	predicate, _ := Split(name)
	return predicate
}

// Join is the reverse of [Split].
func Join(predicate string, args []string) string {
	if len(args) == 0 {
		return predicate
	}
	return predicate + "(" + strings.Join(args, ",") + ")"
}

// Name returns the one spelling of a fluent's name, without spaces around its arguments.
func Name(name string) string { return Join(Split(name)) }
