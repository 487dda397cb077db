// Package cosmostest gives tests the outside universe data, and oracles that
// share no code with the server: they work on plain decoded JSON.
package cosmostest

import (
	"encoding/json"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

// Object is a decoded JSON object.
type Object = map[string]any

// Case is commands that were run through the web editor's reducer.
type Case struct {
	Name     string
	Initial  json.RawMessage
	Commands []json.RawMessage
	Events   [][]Object
	// Result is the editor's, and Corrected the right one where that is wrong.
	Result
	Defects   []string
	Corrected *Result
}

// Result is what came of a [Case]. Each outcome is applied, rejected or noop.
type Result struct {
	Outcomes []string
	Final    Object
}

// Cases returns the replay cases.
func Cases(tb testing.TB) []Case {
	tb.Helper()
	return As[[]Case](tb, json.RawMessage(shareddata.Read(tb, "universe/replay-cases.json")))
}

// As returns a value as it comes out of a trip through JSON.
func As[T any](tb testing.TB, value any) T {
	tb.Helper()
	var result T
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func object(value any) Object {
	o, _ := value.(Object)
	return o
}

func list(value any) []any {
	l, _ := value.([]any)
	return l
}

func text(value any) string {
	s, _ := value.(string)
	return s
}
