// Package ir resolves a spec into the one model that emitters, lint and diff read. Start at [Load].
package ir

import (
	"slices"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/rest"
)

// Model is a whole spec with every name and type decided.
type Model struct {
	Catalog catalog.Server
	// Source is tenon.yaml.
	Source *specformat.Server
	// Places has the place of every value in a Source.
	Places specformat.Places
	// Output, Handlers and Main are folders, relative to the project's.
	Output, Handlers, Main string
	// Imports are the packages of the engineer's own types.
	Imports  []string
	Shared   *Package
	Toolsets []*Toolset
}

// File is the path of tenon.yaml.
func (m *Model) File() string { return m.Places.Of(m.Source).File }

// Package is one generated Go package.
type Package struct {
	Folder, Name string
	// Types are its named types, by name.
	Types []*Type
}

// Toolset is a toolset and its package.
type Toolset struct {
	*Package
	Catalog   *catalog.Toolset
	Source    *specformat.Toolset
	GoName    string
	Tools     []*Tool
	Resources []*Resource
	Prompts   []*Prompt
	Forms     []*Elicitation
	// API and Environment are empty unless a tool is an HTTP request.
	API         rest.Config
	Environment []Variable
	// Failure is nil unless the spec declares a failure shape.
	Failure *Type
}

// Value is a schema at the edge of a handler, and its Go type.
type Value struct {
	Schema *schema.Schema
	Type   *Type
}

// Tool is one tool.
type Tool struct {
	catalog.Tool
	Source *specformat.Tool
	// Request is nil unless an HTTP request serves it.
	Request *rest.Operation
	GoName  string
	Input   Value
	// Output has no Type if the tool returns content blocks.
	Output Value
	// AdvertisedInput and AdvertisedOutput are the catalogue's schemas, with their places in the spec.
	AdvertisedInput, AdvertisedOutput *tree.Node
	State                             []StatePart
	// Warnings leads from the output to its list of warnings, if it has one.
	Warnings []*Field
	// RefuseBlanks and RefuseNearMisses keep repair from changing what a write does.
	RefuseBlanks, RefuseNearMisses bool
}

// Resource is a resource or a template.
type Resource struct {
	catalog.Resource
	Source *specformat.Resource
	GoName string
	// Params has no Type for a fixed URI, and Output has none for free contents.
	Params, Output Value
	Complete       []*Field
	State          []StatePart
	// Documentation, if set, is the form in which the manual is served. Section
	// then names one section, or SectionParam the parameter that does.
	Documentation, Section, SectionParam string
}

// Prompt is one prompt.
type Prompt struct {
	catalog.Prompt
	Source *specformat.Prompt
	GoName string
	// Params has no Type if the prompt has no arguments.
	Params   Value
	Complete []*Field
	State    []StatePart
	// Template is empty if a handler writes the messages.
	Template string
}

// Elicitation is a form that a handler can ask the user to fill in.
type Elicitation struct {
	Source *specformat.Form
	GoName string
	Values Value
	// Requested is the schema that the client is sent.
	Requested catalog.JSON
}

// StatePart is a piece of the name of a call's state: text, or the path to an argument.
type StatePart struct {
	Text string
	Path []*Field
}

// Kind is how a value is held in Go.
type Kind int

// The kinds. Those from Enum on have a name.
const (
	Raw Kind = iota
	String
	Bool
	Int
	Uint
	Float
	Number
	Custom
	Array
	Map
	Nullable
	Enum
	Struct
	Union
)

// Type is a Go type and the schema that it stands for.
type Type struct {
	Kind Kind
	// Schema is flat.
	Schema *schema.Schema
	// Rest is what decoding into the type leaves unchecked, or nil.
	Rest *schema.Schema

	Name    string
	Package *Package

	// GoType is set for the kind Custom.
	GoType schema.GoType

	// Elem is an array's item, a map's value, or what a nullable value is when it is not null.
	Elem *Type
	// Constants are an enum's.
	Constants []Constant

	Fields []*Field
	// Extra is the name of the field for properties that the schema does not
	// name, or empty if it allows none. Elem is their type, if it gives one.
	Extra string

	Variants []*Variant
	// Tag is the property that tells a union's variants apart, if one does.
	Tag string
	// Exclusive marks a oneOf.
	Exclusive bool
	// Family is the enum that tells a family's variants apart.
	Family *Type
	// Registry describes the variants of a tagged union or a family.
	Registry []catalog.Variant
}

// Named reports whether the type is declared in a package.
func (t *Type) Named() bool { return t.Kind >= Enum }

// Scalar reports whether a value of the type is read by one call.
func (t *Type) Scalar() bool { return String <= t.Kind && t.Kind <= Number }

// Field returns a struct's field by its JSON name, or nil.
func (t *Type) Field(name string) *Field {
	for _, field := range t.Fields {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// Called is [Type.Field], going by aliases too.
func (t *Type) Called(name string) *Field {
	for _, field := range t.Fields {
		if field.Name == name || slices.Contains(field.Aliases, name) {
			return field
		}
	}
	return nil
}

// Constant is one value of an enum.
type Constant struct{ GoName, Value, Description string }

// Field is one property of a struct.
type Field struct {
	Name, GoName string
	Pos          diag.Pos
	// Schema is flat, and has the property's own description.
	Schema   *schema.Schema
	Type     *Type
	Required bool
	// Const is set, and Type is not, if the property is required and has only one value.
	Const *tree.Node
	// Default is set if the property is optional and has a valid default.
	Default *tree.Node
	// Aliases are former names, which are still read.
	Aliases []string
	// Tags are the struct tags beside json.
	Tags map[string]string
}

// Deprecated reports whether the spec marks the property so.
func (f *Field) Deprecated() bool { return f.Schema.Value("deprecated").True() }

// Pointer reports whether the field is a pointer only so that it can be absent.
func (f *Field) Pointer() bool {
	return !f.Required && (f.Type.Scalar() || f.Type.Kind == Enum || f.Type.Kind == Struct || (f.Type.Kind == Custom && f.Type.GoType != schema.GoBytes))
}

// Form is how a variant becomes a member of its union.
type Form int

// The forms.
const (
	// Itself is a struct or enum of the union's own package.
	Itself Form = iota
	// Defined is a new name for an unnamed type.
	Defined
	// Wrapped is a struct with one field, Value.
	Wrapped
)

// Variant is one alternative of a union.
type Variant struct {
	// GoName is the type that implements the union, and Label ends its visitor method's name.
	GoName, Label string
	// Tag is the value of the union's tag, or the member's name in a family.
	Tag  string
	Form Form
	// Member is the file of a family's variant.
	Member *specformat.Member
	// Schema is flat.
	Schema *schema.Schema
	Type   *Type
}

// Pointer reports whether it is the pointer type that implements the union.
func (v *Variant) Pointer() bool { return v.Form == Itself && v.Type.Kind == Struct }
