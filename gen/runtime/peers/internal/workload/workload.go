// Package workload is the one tool that every server in the benchmark offers:
// a closed object holding a tagged union of 25 closed objects.
package workload

import (
	"fmt"
	"strings"
)

// Tool is the tool's name.
const Tool = "send_command"

// Arguments are valid, and pick the union's middle variant.
const Arguments = `{"universe_id":"the-benchmark-universe","command":{"type":"command13","id":"body-0123456789abcdef","name":"A star with an ordinary name",` +
	`"note":"Some words that a model might add to say why it made this change to the universe.","amount13":4200,"kind":"planet","visible":true,` +
	`"position":{"x":12.5,"y":-3.25,"z":1000.125},"tags":["inner","habitable","surveyed"]}}`

// InvalidArguments break one bound, deep in the union.
var InvalidArguments = strings.Replace(Arguments, "4200", "-1", 1)

// OutputSchema is the schema of the result.
const OutputSchema = `{"type":"object","additionalProperties":false,"required":["universe_id","applied"],"properties":{"universe_id":{"type":"string"},"applied":{"type":"boolean"}}}`

const variant = `{"type":"object","additionalProperties":false,"required":["type","id","name","note","amount%[1]d","kind","visible","position","tags"],"properties":{` +
	`"type":{"type":"string","const":"command%[1]d"},` +
	`"id":{"type":"string","minLength":1,"maxLength":64},` +
	`"name":{"type":"string","minLength":1,"maxLength":100},` +
	`"note":{"type":"string","maxLength":500},` +
	`"amount%[1]d":{"type":"integer","minimum":0,"maximum":1000000},` +
	`"kind":{"type":"string","enum":["star","planet","moon"]},` +
	`"visible":{"type":"boolean"},` +
	`"position":{"type":"object","additionalProperties":false,"required":["x","y","z"],"properties":{"x":{"type":"number"},"y":{"type":"number"},"z":{"type":"number"}}},` +
	`"tags":{"type":"array","items":{"type":"string"}}}}`

// InputSchema returns the tool's input schema. The TypeScript server says the same in zod.
func InputSchema() string {
	variants := make([]string, 25)
	for i := range variants {
		variants[i] = fmt.Sprintf(variant, i+1)
	}
	return `{"type":"object","additionalProperties":false,"required":["universe_id","command"],"properties":{` +
		`"universe_id":{"type":"string","pattern":"^[a-z0-9-]{1,64}$"},"command":{"oneOf":[` + strings.Join(variants, ",") + `]}}}`
}

// Input is the arguments as the Go peers decode them: the fields that all variants share.
type Input struct {
	UniverseID string `json:"universe_id"`
	Command    struct {
		Type     string `json:"type"`
		ID       string `json:"id"`
		Name     string `json:"name"`
		Note     string `json:"note"`
		Kind     string `json:"kind"`
		Visible  bool   `json:"visible"`
		Position struct {
			X float64 `json:"x"`
			Y float64 `json:"y"`
			Z float64 `json:"z"`
		} `json:"position"`
		Tags []string `json:"tags"`
	} `json:"command"`
}

// Output is the result as the Go peers encode it.
type Output struct {
	UniverseID string `json:"universe_id"`
	Applied    bool   `json:"applied"`
}
