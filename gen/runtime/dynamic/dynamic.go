// Package dynamic checks values with a general JSON Schema library. Generated
// decoders use it for the subtree of a keyword that is not compiled, such as
// unevaluatedProperties; handlers can use it for schemas known only at run time.
//
// It is a package of its own because the library slows a program's start.
package dynamic

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Schema is a self-contained JSON Schema 2020-12, compiled at first use. It never loads a file or a URL.
type Schema struct {
	Source string
	// Formats enforces the format keyword, as generated decoders do.
	Formats bool

	once     sync.Once
	compiled *jsonschema.Schema
	err      error
}

type noLoader struct{}

func (noLoader) Load(url string) (any, error) {
	return nil, fmt.Errorf("%s is outside the schema", url)
}

// Compile reports whether the schema is valid against its meta-schema.
func (s *Schema) Compile() error {
	s.once.Do(func() { s.compiled, s.err = s.compile() })
	return s.err
}

func (s *Schema) compile() (*jsonschema.Schema, error) {
	const url = "urn:tenon:schema"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(s.Source))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(noLoader{})
	if s.Formats {
		compiler.AssertFormat()
		for _, name := range codec.Formats() {
			compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: formatValidator(name)})
		}
	}
	if err := compiler.AddResource(url, document); err != nil {
		return nil, err
	}
	return compiler.Compile(url)
}

func formatValidator(name string) func(any) error {
	return func(value any) error {
		if text, isString := value.(string); isString {
			if ok, example := codec.HasFormat(text, name); !ok {
				return fmt.Errorf("expected one such as %q", example)
			}
		}
		return nil
	}
}

// Validate returns the ways in which a JSON text breaks the schema, sorted.
func (s *Schema) Validate(text []byte) (faults []codec.Fault) {
	// The library panics on a number whose exponent is over a million.
	defer func() {
		if recover() != nil {
			faults = []codec.Fault{{Message: "holds a number that is too large to check"}}
		}
	}()
	if err := s.Compile(); err != nil {
		return []codec.Fault{{Message: "the schema is invalid: " + err.Error()}}
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return []codec.Fault{{Message: "not valid JSON: " + err.Error()}}
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(value)); ok {
		faults = leaves(nil, invalid, message.NewPrinter(language.English))
	}
	slices.SortFunc(faults, func(a, b codec.Fault) int {
		return cmp.Or(cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(faults)
}

func leaves(faults []codec.Fault, err *jsonschema.ValidationError, printer *message.Printer) []codec.Fault {
	for _, cause := range closest(err) {
		faults = leaves(faults, cause, printer)
	}
	if len(err.Causes) > 0 {
		return faults
	}
	var pointer strings.Builder
	for _, name := range err.InstanceLocation {
		pointer.WriteString("/" + codec.PointerToken(name))
	}
	text := err.ErrorKind.LocalizedString(printer)
	if text == "false schema" {
		text = "is not allowed here"
	}
	return append(faults, codec.Fault{Pointer: pointer.String(), Message: text})
}

// closest returns an error's causes; of a union's, only the variant that the value was most likely meant as.
func closest(err *jsonschema.ValidationError) []*jsonschema.ValidationError {
	switch err.ErrorKind.(type) {
	case *kind.OneOf, *kind.AnyOf:
		if len(err.Causes) > 0 {
			depth := len(err.InstanceLocation)
			return []*jsonschema.ValidationError{slices.MinFunc(err.Causes, func(a, b *jsonschema.ValidationError) int {
				return distance(a, depth) - distance(b, depth)
			})}
		}
	}
	return err.Causes
}

// distance counts faults. A wrong tag or a wrong type of the whole value outweighs any others.
func distance(err *jsonschema.ValidationError, depth int) int {
	_, wrongConst := err.ErrorKind.(*kind.Const)
	_, wrongType := err.ErrorKind.(*kind.Type)
	if below := len(err.InstanceLocation) - depth; (wrongConst && below <= 1) || (wrongType && below == 0) {
		return 1000
	}
	total := 0
	for _, cause := range closest(err) {
		total += distance(cause, depth)
	}
	return max(total, 1)
}
