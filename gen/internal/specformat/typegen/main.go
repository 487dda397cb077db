// Command typegen writes the Go types of the spec format, from its schema.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/atombender/go-jsonschema/pkg/generator"
	"github.com/atombender/go-jsonschema/pkg/schemas"

	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

const (
	source      = "format.yaml"
	target      = "types_gen.go"
	treePackage = "github.com/tenon/tenon/gen/internal/tree"
)

func main() {
	code, err := generate(source)
	if err == nil {
		err = os.WriteFile(target, code, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(file string) ([]byte, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	format, err := specfile.Parse(file, text)
	if err != nil {
		return nil, err
	}
	schema, err := schemas.FromJSONReader(strings.NewReader(lower(format.Get("definitions")).JSON()))
	if err != nil {
		return nil, err
	}
	var warnings []error // each means a type that loses something
	g, err := generator.New(generator.Config{
		DefaultPackageName: "specformat", DefaultOutputName: target, Tags: []string{"json"}, OnlyModels: true,
		DisableOmitEmpty: true, DisableOmitZero: true, DisableCustomTypesForMaps: true,
		Capitalizations: []string{"API", "HTTP", "ID", "JSON", "MIME", "OAuth", "URI", "URL"},
		Warner:          func(warning string) { warnings = append(warnings, errors.New(warning)) },
	})
	if err != nil {
		return nil, err
	}
	if err := g.AddFile(source, schema); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	files, err := g.Sources()
	return files[target], errors.Join(append(warnings, err)...)
}

// lower keeps the definitions that deserve a name in Go: objects with properties, and enums.
func lower(definitions *tree.Node) *tree.Node {
	named := tree.NewObject()
	for _, definition := range definitions.Members {
		if isNamed(definition.Value) {
			named.Set(definition.Key, lowerValue(definition.Value, definitions))
		}
	}
	return tree.NewObject().Set("description", tree.NewString("The spec format.")).Set("$defs", named)
}

func isNamed(s *tree.Node) bool { return s.Get("properties") != nil || s.Get("enum") != nil }

// lowerValue leaves of a schema what decides its Go type.
func lowerValue(s, definitions *tree.Node) *tree.Node {
	if ref := s.Get("$ref"); ref != nil {
		name := path.Base(ref.Text)
		lowered := tree.NewObject().Set("$ref", tree.NewString("#/$defs/"+name))
		if !isNamed(definitions.Get(name)) {
			lowered = lowerValue(definitions.Get(name), definitions)
		}
		return lowered.Set("description", s.Get("description"))
	}
	types := append(s.Get("type").Strings(), s.Get("type").Str())
	lowered := tree.NewObject().Set("description", s.Get("description")).Set("type", tree.NewString(types[0]))
	switch {
	case s.Get("enum") != nil || slices.Contains(types, "string"):
		lowered.Set("type", tree.NewString("string")).Set("enum", s.Get("enum"))
	case s.Get("items") != nil:
		lowered.Set("items", lowerValue(s.Get("items"), definitions))
	case s.Get("properties") != nil:
		lowerProperties(lowered, s, definitions)
	case s.Get("additionalProperties") != nil:
		lowered.Set("additionalProperties", lowerValue(s.Get("additionalProperties"), definitions))
	case types[0] == "integer":
		lowered.Set("goJSONSchema", goType("int64"))
	case types[0] != "boolean":
		// Schemas and other free values stay as they were written.
		lowered.Set("goJSONSchema", goType("*tree.Node").Set("imports", tree.NewStrings(treePackage)))
	}
	return lowered
}

func goType(name string) *tree.Node { return tree.NewObject().Set("type", tree.NewString(name)) }

// lowerProperties requires all but optional objects, so that only those are pointers. Places tells what was given.
func lowerProperties(lowered, s, definitions *tree.Node) {
	properties, required := tree.NewObject(), s.Get("required").Strings()
	for _, property := range s.Get("properties").Members {
		if strings.HasPrefix(property.Key, "$") {
			continue
		}
		value := lowerValue(property.Value, definitions)
		if value.Get("properties") == nil && definitions.Get(path.Base(value.Get("$ref").Str())).Get("properties") == nil {
			required = append(required, property.Key)
		}
		properties.Set(property.Key, value)
	}
	lowered.Set("properties", properties).Set("required", tree.NewStrings(required...))
}
