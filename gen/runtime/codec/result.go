package codec

import (
	"slices"
	"unicode/utf8"
)

// ResultError reports a handler's result that breaks its schema. The handler has run.
type ResultError struct{ Faults *Error }

func (e *ResultError) Error() string { return "the result breaks its schema:\n" + e.Faults.Error() }

// MarshalResult is [Marshal] for what a server sends: writeOnly properties are
// left out, and a value that breaks its schema is a [*ResultError].
//
// The encoder only tests each value as it goes by. If one is in doubt, decode
// judges the whole text and words the faults.
func MarshalResult[T any](v *T, encode func(*Encoder, *T), decode func(*Decoder, *T)) ([]byte, error) {
	e := Encoder{buf: make([]byte, 0, 256), result: true}
	if encode(&e, v); e.err != nil {
		return nil, &ResultError{&Error{Faults: []Fault{{Message: e.err.Error()}}}}
	}
	if e.doubted {
		d := Decoder{buf: e.buf, result: true}
		if decode(&d, new(T)); d.failed() {
			return nil, &ResultError{d.report()}
		}
	}
	return e.buf, nil
}

// Checking reports whether what is written is tested against its schema.
func (e *Encoder) Checking() bool { return e.result }

// Doubt says that the value just written may break its schema.
func (e *Encoder) Doubt() { e.doubted = true }

// Length doubts a string that may not have from least to most characters; -1 is no bound.
func (e *Encoder) Length(s string, least, most int) {
	if !surelyFits(s, least, most) && e.result {
		e.count(s, least, most)
	}
}

func (e *Encoder) count(s string, least, most int) {
	if n := utf8.RuneCountInString(s); n < least || (most >= 0 && n > most) {
		e.Doubt()
	}
}

// Match doubts a string that does not match a pattern.
func (e *Encoder) Match(s string, p *Pattern) {
	if e.result && !p.Matches(s) {
		e.Doubt()
	}
}

// Format doubts a string that does not have a format.
func (e *Encoder) Format(s string, f *Format) {
	if e.result && !f.valid(s) {
		e.Doubt()
	}
}

// Is doubts JSON text that is not of one of kinds.
func (e *Encoder) Is(text []byte, kinds Kind) {
	if len(text) == 0 || kindOf[text[0]]&kinds == 0 {
		e.Doubt()
	}
}

// Unnamed doubts the key of an additional property that is one of the declared names.
func (e *Encoder) Unnamed(key string, names []string) {
	if e.result && slices.Contains(names, key) {
		e.Doubt()
	}
}

// Unique doubts a list in which an item is repeated.
func Unique[T comparable](e *Encoder, list []T) {
	if !e.result {
		return
	}
	if len(list) <= 16 {
		for i := range list {
			e.doubted = e.doubted || slices.Contains(list[:i], list[i])
		}
		return
	}
	seen := make(map[T]struct{}, len(list))
	for _, item := range list {
		seen[item] = struct{}{}
	}
	e.doubted = e.doubted || len(seen) < len(list)
}

// Mark marks where the next value will start.
func (e *Encoder) Mark() int { return len(e.buf) }

// Also reads back the value written since mark, for the rules that need it whole.
func (e *Encoder) Also(mark int, check Check) {
	if !e.result || e.doubted || e.err != nil {
		return
	}
	d := decoders.Get().(*Decoder)
	d.buf, d.result = e.buf[mark:], true
	check(d)
	e.doubted = d.failed()
	d.release()
}
