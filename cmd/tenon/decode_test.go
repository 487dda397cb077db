package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	google "github.com/google/jsonschema-go/jsonschema"
	santhosh "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/xeipuuv/gojsonschema"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/content"
	"github.com/tenon/tenon/generated/universe"
)

var addStar = []byte(`{"universeId":"sol","command":{"type":"addStar","id":"kepler-22b","payload":{"name":"Kepler-22b","bodyType":"planet",` +
	`"mass":36.5,"radius":2.4,"color":"#4A90E2","parentId":"sun","orbitalDistance":42.5,"orbitalSpeed":6.25,"orbitalPhase":120,` +
	`"semiMajorAxis":42.5,"eccentricity":0.05,"orbitRotX":1.5}}}`)

// plainAddStar is the least that a handler without generated code would decode into.
type plainAddStar struct {
	UniverseID string
	Command    struct {
		Type, ID string
		Payload  struct {
			Name, BodyType, Color                                     string
			ParentID                                                  *string
			Mass, Radius, OrbitalDistance, OrbitalSpeed, OrbitalPhase float64
			SemiMajorAxis, Eccentricity, OrbitRotX                    *float64
		}
	}
}

// BenchmarkDecodeAddStar sets the generated decoder beside each validator, compiled beforehand, followed by a decode.
func BenchmarkDecodeAddStar(b *testing.B) {
	var schema string
	for _, tool := range content.Universe.Tools {
		if tool.Name == "send_universe_command" {
			schema = string(tool.InputSchema)
		}
	}
	document, err1 := santhosh.UnmarshalJSON(strings.NewReader(schema))
	compiler := santhosh.NewCompiler()
	err2 := compiler.AddResource("urn:schema", document)
	bySanthosh, err3 := compiler.Compile("urn:schema")
	var parsed google.Schema
	err4 := json.Unmarshal([]byte(schema), &parsed)
	byGoogle, err5 := parsed.Resolve(nil)
	byXeipuuv, err6 := gojsonschema.NewSchema(gojsonschema.NewStringLoader(schema))
	if err := errors.Join(err1, err2, err3, err4, err5, err6); err != nil {
		b.Fatal(err)
	}
	plain := func() error { return json.Unmarshal(addStar, new(plainAddStar)) }
	for _, way := range []struct {
		name   string
		decode func() error
	}{
		{"generated", func() error {
			_, err := codec.Unmarshal(addStar, new(universe.SendUniverseCommandInput), universe.DecodeSendUniverseCommandInput, codec.Options{Repair: true})
			return err
		}},
		{"encoding-json-unchecked", plain},
		{"santhosh-tekuri", func() error {
			value, err := santhosh.UnmarshalJSON(bytes.NewReader(addStar))
			return errors.Join(err, bySanthosh.Validate(value), plain())
		}},
		{"google-jsonschema-go", func() error {
			var value any
			err := json.Unmarshal(addStar, &value)
			return errors.Join(err, byGoogle.Validate(value), plain())
		}},
		{"gojsonschema", func() error {
			if result, err := byXeipuuv.Validate(gojsonschema.NewBytesLoader(addStar)); err != nil || !result.Valid() {
				return errors.Join(err, errors.New("invalid"))
			}
			return plain()
		}},
	} {
		b.Run(way.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := way.decode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
