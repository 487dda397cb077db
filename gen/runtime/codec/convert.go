package codec

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Convert reads a value that passes check into a type of the engineer's own. Read is given the value's JSON.
func Convert[T any](d *Decoder, v *T, check Check, read func(text []byte, v *T) error) {
	mark := d.Mark()
	if check(d); d.broken != nil || d.faultCount > mark.faultCount {
		return
	}
	// A type that reads JSON by reflection can take as much as any library.
	text := bytes.TrimSpace(d.buf[mark.offset:d.pos])
	if kindOf[text[0]]&(Array|Object) != 0 && !d.spend(libraryBytes(text)) {
		return
	}
	if err := read(text, v); err != nil && d.count() {
		reason := err.Error()
		if d.touchesSecret(mark.offset, d.pos) {
			reason = "it is not valid"
		}
		d.record(mark.offset, fmt.Sprintf("%s; %.200s", d.found(mark.offset), reason))
	}
}

// unquote returns a JSON string's value, or any other value's text.
func unquote(text []byte) []byte {
	if text[0] != '"' {
		return text
	}
	scan := Decoder{buf: text}
	return scan.text()
}

// ReadAny reads a type as it reads itself: a string as text if it can, and otherwise as encoding/json would.
func ReadAny[T any](text []byte, v *T) error {
	asText, readsText := any(v).(encoding.TextUnmarshaler)
	_, readsJSON := any(v).(json.Unmarshaler)
	if kind := kindOf[text[0]]; readsText && (kind == String || (kind == Number && !readsJSON)) {
		return asText.UnmarshalText(unquote(text))
	}
	return json.Unmarshal(text, v)
}

// WriteText writes a type as a string, as it writes itself, and returns that string.
func WriteText[T any](e *Encoder, v *T) string {
	asText, ok := any(v).(encoding.TextMarshaler)
	if !ok {
		mark := e.Mark()
		WriteAny(e, v, String)
		e.Is(e.buf[mark:], String)
		return string(unquote(e.buf[mark:]))
	}
	text, err := asText.MarshalText()
	if err != nil {
		e.Fail(err.Error())
		return ""
	}
	s := string(text)
	e.String(s)
	return s
}

// WriteAny writes a type as it writes itself in JSON, as one of kinds where it has a choice.
func WriteAny[T any](e *Encoder, v *T, kinds Kind) {
	text, err := json.Marshal(v)
	if err != nil {
		e.Fail(err.Error())
		return
	}
	// Decimals write themselves in quotes.
	if digits := unquote(text); kinds&String == 0 && len(digits) > 0 && kindOf[digits[0]] == Number {
		text = digits
	}
	e.Raw(text)
}

// ReadTime reads an RFC 3339 time.
func ReadTime(text []byte, v *time.Time) error {
	if v.UnmarshalText(bytes.ToUpper(unquote(text))) != nil {
		return errors.New(`expected a time such as "2026-03-14T09:30:00Z", with no leap second`)
	}
	return nil
}

// WriteTime writes an RFC 3339 time.
func WriteTime(e *Encoder, v *time.Time) {
	text, err := v.AppendText(append(e.buf, '"'))
	if err != nil {
		e.Fail(err.Error())
		return
	}
	e.buf = append(text, '"')
}

// ReadDate reads a date as its midnight in UTC.
func ReadDate(text []byte, v *time.Time) (err error) {
	if *v, err = time.Parse(time.DateOnly, string(unquote(text))); err != nil {
		return errors.New(`expected a date such as "2026-03-14"`)
	}
	return nil
}

// WriteDate writes the date that a time has in its own zone.
func WriteDate(e *Encoder, v *time.Time) {
	e.buf = append(v.AppendFormat(append(e.buf, '"'), time.DateOnly), '"')
	e.doubted = e.doubted || v.Year() < 0 || v.Year() > 9999
}

// ReadDuration reads a length of time as Go spells it.
func ReadDuration(text []byte, v *time.Duration) (err error) {
	if *v, err = time.ParseDuration(string(unquote(text))); err != nil {
		return errors.New(`expected a length of time such as "90s" or "1h30m"`)
	}
	return nil
}

// WriteDuration writes a length of time as Go spells it.
func WriteDuration(e *Encoder, v *time.Duration) { e.String(v.String()) }

var (
	dateUnits = map[byte]time.Duration{'W': 7 * 24 * time.Hour, 'D': 24 * time.Hour}
	timeUnits = map[byte]time.Duration{'H': time.Hour, 'M': time.Minute, 'S': time.Second}
)

// ReadISODuration reads the format duration. A day is 24 hours.
func ReadISODuration(text []byte, v *time.Duration) error {
	rest, units := string(unquote(text)), dateUnits
	if !durationPattern.Matches(rest) {
		return errors.New(`expected the format duration, such as "P2DT4H"`)
	}
	for *v, rest = 0, rest[1:]; rest != ""; {
		if rest[0] == 'T' {
			rest, units = rest[1:], timeUnits
		}
		end := strings.IndexAny(rest, "YMWDHS")
		n, err := strconv.ParseInt(rest[:end], 10, 64)
		switch unit := units[rest[end]]; {
		case err == nil && n == 0:
		case unit == 0:
			return errors.New(`years and months have no fixed length; give days, as in "P30D"`)
		case err != nil || time.Duration(n) > (math.MaxInt64-*v)/unit:
			return errors.New("expected less than 292 years")
		default:
			*v += time.Duration(n) * unit
		}
		rest = rest[end+1:]
	}
	return nil
}

// WriteISODuration writes the format duration, which has whole seconds and no sign.
func WriteISODuration(e *Encoder, v *time.Duration) {
	seconds := int64(v.Round(time.Second) / time.Second)
	if seconds < 0 {
		e.Fail("the format duration cannot be negative")
		return
	}
	parts := []int64{seconds / 3600, seconds / 60 % 60, seconds % 60}
	e.Literal(`"PT`)
	// The grammar lets no unit be skipped between two others.
	for i, n := range parts {
		if n > 0 || (i == 1 && parts[0] > 0 && parts[2] > 0) || (i == 2 && seconds == 0) {
			e.buf = append(strconv.AppendInt(e.buf, n, 10), "HMS"[i])
		}
	}
	e.Literal(`"`)
}

// ReadBase64 reads bytes.
func ReadBase64(text []byte, v *[]byte) (err error) {
	if *v, err = base64.StdEncoding.AppendDecode([]byte{}, unquote(text)); err != nil {
		return errors.New(`expected base64 with its padding, such as "aGVsbG8="`)
	}
	return nil
}

// WriteBase64 writes bytes.
func WriteBase64(e *Encoder, v *[]byte) {
	e.buf = append(base64.StdEncoding.AppendEncode(append(e.buf, '"'), *v), '"')
}
