// Package conformance holds generated decoders against two independent
// validators. Only generated tests have a use for it.
package conformance

import (
	"bytes"
	"encoding/json"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/xeipuuv/gojsonschema"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/dynamic"
)

const (
	samples            = 24
	mutationsPerSample = 4
)

// Codec is a generated decoder and encoder, and the schema that they stand for.
type Codec struct {
	schema string
	// roundTrip decodes a text and encodes the result.
	roundTrip func(text []byte, opts codec.Options) ([]byte, error)
	// asResult decodes whatever the Go types can hold of a text, and encodes that plainly and as a result.
	asResult   func(text []byte) (plain, result []byte, err error)
	converting bool
}

// Converting says that some values become the engineer's own types, which may refuse more than the schema does, and respell what they take.
func (c *Codec) Converting() *Codec {
	c.converting = true
	return c
}

// For pairs a decoder and encoder with their self-contained schema.
func For[T any](decode func(*codec.Decoder, *T), encode func(*codec.Encoder, *T), schema string) *Codec {
	return &Codec{schema: schema, roundTrip: func(text []byte, opts codec.Options) ([]byte, error) {
		var v T
		if _, err := codec.Unmarshal(text, &v, decode, opts); err != nil {
			return nil, err
		}
		return codec.Marshal(&v, encode)
	}, asResult: func(text []byte) (plain, result []byte, err error) {
		var v T
		_, _ = codec.Unmarshal(text, &v, decode, codec.Options{Trusted: true}) // the zero value is a fair result too
		plain, _ = codec.Marshal(&v, encode)
		result, err = codec.MarshalResult(&v, encode, decode)
		return plain, result, err
	}}
}

// Tool checks that a tool's advertised schemas are valid, that its examples
// pass, and that its decoders judge seeded values as the validators do. Output may be nil.
func Tool(t *testing.T, toolset *catalog.Toolset, name string, input, output *Codec) {
	t.Helper()
	t.Parallel()
	tool := toolset.Tools[slices.IndexFunc(toolset.Tools, func(tool catalog.Tool) bool { return tool.Name == name })]
	var inputs, outputs []catalog.JSON
	for _, example := range tool.Examples {
		if inputs = append(inputs, example.Input); example.Output != "" {
			outputs = append(outputs, example.Output)
		}
	}
	t.Run("input", func(t *testing.T) { input.check(t, tool.InputSchema, inputs, false) })
	if output != nil {
		t.Run("output", func(t *testing.T) { output.check(t, tool.OutputSchema, outputs, true) })
	}
}

func (c *Codec) check(t *testing.T, advertised catalog.JSON, examples []catalog.JSON, results bool) {
	shown := &dynamic.Schema{Source: string(advertised)}
	if err := shown.Compile(); err != nil {
		t.Fatalf("the advertised schema is invalid: %v", err)
	}
	j := newJudge(t, c)
	seed := fnv.New64a()
	seed.Write([]byte(t.Name()))
	s := newSampler(c.schema, rand.New(rand.NewPCG(seed.Sum64(), 1)))
	var values []any
	for _, example := range examples {
		// A result lacks what is writeOnly, which the full schema may require.
		if valid := j.agree([]byte(example)); (!valid && !results) || len(shown.Validate([]byte(example))) > 0 {
			t.Errorf("the example is invalid against the full schema or the advertised one: %s", example)
		}
		values = append(values, parse(string(example)))
	}
	for range samples {
		values = append(values, s.sample(s.root, 0))
	}
	valid := 0
	for _, value := range values {
		if j.agree(marshal(value)) {
			valid++
		}
		for range mutationsPerSample {
			j.agree(marshal(s.mutate(value)))
		}
	}
	t.Logf("%d of %d seeded values were valid", valid, len(values))
}

// Literal checks that a default or an example of the spec can be decoded. One that cannot would panic in the handler that asks for it.
func Literal[T any](t testing.TB, what, text string, decode func(*codec.Decoder, *T)) {
	t.Helper()
	if err := codec.UnmarshalExact([]byte(text), new(T), decode); err != nil {
		t.Errorf("%s is refused by its Go type; correct it in the spec: %v", what, err)
	}
}

// judge compares verdicts on one schema.
type judge struct {
	t       *testing.T
	codec   *Codec
	decider *dynamic.Schema
	// draft7 is nil for a schema that the two drafts read differently.
	draft7 *gojsonschema.Schema
}

var (
	// The last two are where gojsonschema is known to be wrong: it applies formats to numbers, and refuses a limit written 2.0.
	notDraft7 = regexp.MustCompile(`"(prefixItems|dependent(Required|Schemas)|unevaluated(Items|Properties)|m(in|ax)Contains)":|"\$ref":"http|\\\\u|"format":|(Length|Items|Properties)":\d+[.eE]`)
	// gojsonschema compiles through unguarded package variables.
	compiling sync.Mutex
)

func newJudge(t *testing.T, c *Codec) *judge {
	j := &judge{t: t, codec: c, decider: &dynamic.Schema{Source: c.schema, Formats: true}}
	if err := j.decider.Compile(); err != nil {
		t.Fatalf("the schema is invalid: %v", err)
	}
	if !notDraft7.MatchString(c.schema) {
		compiling.Lock()
		defer compiling.Unlock()
		var err error
		if j.draft7, err = gojsonschema.NewSchema(gojsonschema.NewStringLoader(c.schema)); err != nil {
			t.Logf("left to the 2020-12 validator alone, since it is not draft-07: %v", err)
		}
	}
	return j
}

// agree fails the test unless all give a text the same verdict, which it returns.
func (j *judge) agree(text []byte) (valid bool) {
	faults := j.decider.Validate(text)
	valid = len(faults) == 0
	encoded, err := j.codec.roundTrip(text, codec.Options{})
	j.judgeResult(text)
	if j.codec.converting && valid {
		return err == nil
	}
	if (err == nil) != valid {
		j.t.Errorf("on %s\nthe decoder says: %v\nthe 2020-12 validator says: %v", text, err, faults)
		return valid
	}
	if j.draft7 != nil {
		if result, err := j.draft7.Validate(gojsonschema.NewBytesLoader(text)); err != nil || result.Valid() != valid {
			j.t.Errorf("on %s\nthe draft-07 validator disagrees with the decoder, which says valid=%t (%v)", text, valid, err)
		}
	}
	repaired, err := j.codec.roundTrip(text, codec.Options{Repair: true})
	switch {
	case valid && !codec.Equal(encoded, text):
		j.t.Errorf("%s\nwas decoded and encoded as\n%s", text, encoded)
	case valid && string(repaired) != string(encoded):
		j.t.Errorf("%s\nis valid, yet repair made it\n%s (%v)", text, repaired, err)
	case !valid && err == nil && !j.codec.converting && len(j.decider.Validate(repaired)) > 0:
		j.t.Errorf("%s\nwas repaired to something invalid:\n%s", text, repaired)
	}
	return valid
}

// judgeResult fails the test if a result is sent though it is invalid.
func (j *judge) judgeResult(text []byte) {
	plain, result, err := j.codec.asResult(text)
	// They differ where a writeOnly property was left out.
	if err == nil && bytes.Equal(plain, result) {
		if faults := j.decider.Validate(result); len(faults) > 0 {
			j.t.Errorf("the result %s\nwas let through, but the validator says: %v", result, faults)
		}
	}
}

func marshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // every sampled value is JSON
	}
	return text
}
