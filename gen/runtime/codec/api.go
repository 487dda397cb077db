// Package codec is what generated decoders and encoders are built from.
// Programs need only [Unmarshal], [Marshal] and the types around them.
package codec

import (
	"encoding/json"
	"fmt"
	"strings"
)

// MaxDepth is how deeply a value may nest.
const MaxDepth = 128

// maxReported is how many faults or notes are spelt out; the rest are counted.
const maxReported = 20

// Options choose how a value is read. The zero value enforces the schema exactly.
type Options struct {
	// Repair corrects a value that fails its schema and has one sensible reading.
	Repair bool
	// RefuseBlanks keeps repair from dropping a null or "", but for the fields where the spec says that is safe.
	RefuseBlanks bool
	// RefuseNearMisses makes a fault of an unknown key that is close to a known one, unless its object keeps those.
	RefuseNearMisses bool
	// NullMeansAbsent says that the caller was told to send null for a field that it leaves out, so repair always drops one.
	NullMeansAbsent bool
	// Trusted reads data that was valid when it was stored: types must still
	// fit, but bounds, patterns, enums and required fields are not enforced, and there are no warnings.
	Trusted bool
	// Secrets, if not nil, is set to the writeOnly and password values that were read.
	Secrets *[]string
}

// Fault is one way in which a value breaks its schema.
type Fault struct {
	// Pointer is the JSON Pointer of the value; empty for the whole document.
	Pointer string
	Message string
}

func (f Fault) String() string {
	if f.Pointer == "" {
		return f.Message
	}
	return f.Pointer + ": " + f.Message
}

// Error reports why a document was refused.
type Error struct {
	Faults []Fault
	// Omitted counts the faults beyond those listed.
	Omitted int
}

// Error lists the faults, one a line.
func (e *Error) Error() string {
	lines := make([]string, 0, len(e.Faults)+1)
	for _, fault := range e.Faults {
		lines = append(lines, fault.String())
	}
	if e.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more faults", e.Omitted))
	}
	return strings.Join(lines, "\n")
}

// Opt is an optional field that also takes null, so T is a pointer:
// absent is the zero Opt, and null is Set with a nil Value.
type Opt[T any] struct {
	Value T
	Set   bool
}

// Some returns a present [Opt].
func Some[T any](value T) Opt[T] { return Opt[T]{Value: value, Set: true} }

// Or returns *p, or fallback when the field is absent.
func Or[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// Member is a property that an open object's schema does not name.
type Member struct {
	Name  string
	Value json.RawMessage
}

// Extra holds an open object's unknown properties, in the order they came.
type Extra []Member

// Get returns the named property, or nil.
func (x Extra) Get(name string) json.RawMessage {
	for _, member := range x {
		if member.Name == name {
			return member.Value
		}
	}
	return nil
}
