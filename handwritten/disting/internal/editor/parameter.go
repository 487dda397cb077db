package editor

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// kind is how a parameter's value is given and shown.
type kind int

const (
	plain kind = iota
	gain
	enum
	ownText
	chooser
	freeText
)

func kindOf(unit int, firmware sysex.Version) kind {
	ownTextUnit, chooserUnit, freeTextUnit := sysex.UnitOwnText, sysex.UnitChooser, sysex.UnitFreeText
	if firmware.Before(1, 13, 0) {
		ownTextUnit, chooserUnit, freeTextUnit = 13, 14, 17
	}
	switch unit {
	case sysex.UnitEnum:
		return enum
	case sysex.UnitGain:
		return gain
	case ownTextUnit:
		return ownText
	case chooserUnit:
		return chooser
	case freeTextUnit:
		return freeText
	default:
		return plain
	}
}

// Parameter describes one parameter of a slot.
type Parameter struct {
	sysex.Parameter
	Number int
	Suffix string
	// Labels are an enum's, indexed by raw value from 0 whatever Min is. There may be too few, or none.
	Labels []string
	kind   kind
}

// IsEnum reports whether values have labels.
func (p *Parameter) IsEnum() bool { return p.kind == enum }

// hasText reports whether the number alone does not say what the value is.
func (p *Parameter) hasText() bool { return p.kind >= ownText }

// leads reports whether other parameters may depend on this one. Not every firmware marks a folder as a chooser.
func (p *Parameter) leads() bool {
	return p.kind == chooser || p.kind != freeText && strings.HasSuffix(strings.ToLower(p.Name), "folder")
}

// follows reports whether this parameter's range may depend on one that leads.
func (p *Parameter) follows(s *slot) bool {
	return s.scripted() || p.kind == chooser || p.kind == ownText || strings.HasSuffix(strings.ToLower(p.Name), "sample")
}

// mayBeButton reports whether this may act when it is set, and go back by itself. Nothing that a module says tells.
func (p *Parameter) mayBeButton(s *slot) bool {
	return !p.hasText() && p.Number != 0 && p.IO == 0 && (p.Max-p.Min == 1 || s.scripted() && p.IsEnum())
}

// needsSearch reports whether only the module can say which value in is.
func (p *Parameter) needsSearch(in Input) bool {
	text := strings.TrimSpace(in.Text)
	_, isNumber := parseDecimal(text)
	return text != "" && (p.kind == chooser || !isNumber && (p.kind == ownText || p.Unit == sysex.UnitNote))
}

func (p *Parameter) scale() float64 {
	if p.IsEnum() {
		return 1
	}
	return math.Pow10(p.PowerOfTen)
}

// Display converts a raw value to display units.
func (p *Parameter) Display(raw int) float64 { return float64(raw) / p.scale() }

// Label returns an enum value's label, or its number if it has none.
func (p *Parameter) Label(raw int) string {
	if raw >= 0 && raw < len(p.Labels) && p.Labels[raw] != "" {
		return p.Labels[raw]
	}
	return strconv.Itoa(raw)
}

// silentAt reports whether raw is the bottom of a gain's range, which stands for minus infinity.
func (p *Parameter) silentAt(raw int) bool { return p.kind == gain && raw == p.Min }

// format words a value without the module's help.
func (p *Parameter) format(raw int) string {
	switch {
	case p.IsEnum():
		return p.Label(raw)
	case p.silentAt(raw):
		return p.withSuffix(minusInfinity)
	default:
		return p.withSuffix(formatNumber(p.Display(raw)))
	}
}

func (p *Parameter) withSuffix(number string) string {
	return strings.TrimSpace(number + " " + p.Suffix)
}

const minusInfinity = "-inf"

func formatNumber(v float64) string {
	if math.Abs(v) >= 1e15 {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// Input is a value as a caller gives it: Text if IsText, otherwise Number.
type Input struct {
	Number float64
	Text   string
	IsText bool
}

// refusal is a fault in what was asked for, not in the link. Clients rely on the wording of several.
type refusal string

func (r refusal) Error() string { return string(r) }

func (refusal) Unwrap() error { return runtime.CodeInvalidArguments }

func refuse(format string, arguments ...any) error { return refusal(fmt.Sprintf(format, arguments...)) }

// parse returns the raw value that in stands for, and a warning if it could have meant another.
func (p *Parameter) parse(in Input) (raw int, warning string, err error) {
	switch {
	case !in.IsText:
		return p.parseNumber(in.Number)
	case p.IsEnum():
		return p.parseLabel(in.Text)
	}
	text := strings.ToLower(strings.TrimSpace(in.Text))
	text = strings.TrimSpace(strings.TrimSuffix(text, strings.ToLower(p.Suffix)))
	if p.kind == gain && text == minusInfinity {
		return p.Min, "", nil
	}
	number, ok := parseDecimal(text)
	if q, isQuantity := parseQuantity(in.Text); !ok && isQuantity {
		unit, scale := baseUnit(p.Suffix)
		if number, ok = q.value/scale, true; q.unit != unit {
			return 0, "", refuse("Non-enum parameter %s requires a numeric value, not one in %q. Valid range: %s", p.Name, q.unit, p.span())
		}
	}
	if !ok && strings.Contains(text, ",") {
		return 0, "", refuse("Non-enum parameter %s requires a numeric value, and a comma can be read two ways; write 7.5 or 1200. Valid range: %s", p.Name, p.span())
	} else if !ok {
		return 0, "", refuse("Non-enum parameter %s requires a numeric value", p.Name)
	}
	raw, err = p.fromDisplay(number)
	return raw, "", err
}

// parseNumber takes a number on an enum as an index, and says so if another value has it as its label.
func (p *Parameter) parseNumber(number float64) (raw int, warning string, err error) {
	raw, err = p.fromDisplay(number)
	label := formatNumber(number)
	if err == nil && p.kind == ownText {
		return raw, fmt.Sprintf(`%s was taken as a step of %s's own scale. To set what the module shows, give it with its unit, as in "2 Hz".`, label, p.Name), nil
	}
	if at := slices.Index(p.Labels, label); at < max(p.Min, 0) || at > p.Max || err == nil && p.Label(raw) == label {
		return raw, "", err
	}
	if err != nil {
		return 0, "", refuse("%v. A number is an index; for the label %q, send it as a string", err, label)
	}
	return raw, fmt.Sprintf("%s was taken as an index of %s, which is %q. For the label %q, send it as a string.", label, p.Name, p.Label(raw), label), nil
}

func (p *Parameter) parseLabel(text string) (raw int, warning string, err error) {
	wanted := strings.TrimSpace(text)
	var valid []string
	folded := -1
	for raw := max(p.Min, 0); raw <= p.Max && raw < len(p.Labels); raw++ {
		switch label := p.Labels[raw]; {
		case label == "":
			continue
		case label == wanted:
			return raw, "", nil
		case folded < 0 && squash(label) == squash(wanted):
			folded = raw
		}
		valid = append(valid, p.Labels[raw])
	}
	if folded >= 0 {
		return folded, "", nil
	}
	if number, ok := parseDecimal(wanted); ok {
		if raw, err = p.fromDisplay(number); len(valid) == 0 {
			return raw, "", err
		} else if err == nil {
			return raw, fmt.Sprintf("%s has no label %q, so it was taken as an index, which is %q.", p.Name, text, p.Label(raw)), nil
		}
	}
	if len(valid) == 0 {
		return 0, "", p.noLabels()
	}
	return 0, "", refuse(`Invalid enum value "%s" for parameter %s. Valid values: %s`, text, p.Name, strings.Join(valid, ", "))
}

func (p *Parameter) noLabels() error {
	return refuse("Could not retrieve enum values for parameter %s", p.Name)
}

// parseDecimal takes what JSON would, and a leading plus or point; not hexadecimal, infinities or NaN.
func parseDecimal(text string) (float64, bool) {
	if strings.Trim(text, "+-.0123456789eE") != "" || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

func (p *Parameter) fromDisplay(value float64) (int, error) {
	raw := math.Round(value * p.scale())
	if raw >= float64(p.Min) && raw <= float64(p.Max) {
		return int(raw), nil
	}
	return 0, refuse("Value %s is out of range for parameter %s. Valid range: %s", formatNumber(value), p.Name, p.span())
}

func (p *Parameter) span() string {
	span := p.withSuffix(formatNumber(p.Display(p.Min)) + " to " + formatNumber(p.Display(p.Max)))
	if p.IsEnum() && len(p.Labels) > 0 {
		span += fmt.Sprintf(" (%s to %s)", p.Label(p.Min), p.Label(p.Max))
	}
	return span
}

// checkText refuses what a module cannot store or show.
func checkText(what, text string, limit int) error {
	for _, r := range text {
		if r < ' ' || r > '~' {
			return fmt.Errorf("%s %q contains %q; the module takes only printable ASCII", what, text, r)
		}
	}
	if len(text) > limit {
		return fmt.Errorf("%s %q has %d characters; the limit is %d", what, text, len(text), limit)
	}
	return nil
}

// Reading is a parameter and its current value.
type Reading struct {
	*Parameter
	sysex.Value
	// Text is the module's own wording, if it was asked and had one.
	Text string
}

// Shown words the value as the module does, as far as that is known.
func (r Reading) Shown() string {
	if r.kind == freeText {
		return r.Text
	}
	return cmp.Or(r.Text, r.format(r.Raw))
}

func (r Reading) String() string {
	if r.kind == freeText {
		return strconv.Quote(r.Text)
	}
	return r.Shown()
}
