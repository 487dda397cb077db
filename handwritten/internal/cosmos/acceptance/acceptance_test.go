// Package acceptance_test uses the universe and observatory toolsets through the built binary, over stdio.
package acceptance_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
)

const program = "github.com/tenon/tenon/cmd/tenon"

// binary is built once, by the test or benchmark that runs the others.
var binary string

func TestBinary(t *testing.T) {
	binary = runtimetest.Build(t, program)
	for name, test := range map[string]func(*testing.T){
		"tool list": testToolList, "catalogue": testCatalogue, "documentation": testDocumentation,
		"replay": testReplay, "snapshots": testSnapshots, "exact values": testExactValues, "scripts": testScripts, "removals": testRemovalsAreNamed,
		"paging": testPaging, "pictures": testPictures,
		"sizes": testSizeLimits, "cuts": testCuts, "picture limits": testPictureLimits,
		"kill": testKill, "processes": testProcesses, "subscription": testSubscription,
		"generation": testGeneration, "overlaps": testOverlaps, "real systems": testRealSystems, "deletion": testDeletion, "authors": testAuthors, "editor's origin": testEditorOrigin,
	} {
		t.Run(name, test)
	}
}

type object = cosmostest.Object

type client struct {
	testing.TB
	*runtimetest.Session
}

func serve(tb testing.TB, flags ...string) client {
	tb.Helper()
	return client{tb, runtimetest.Spawn(tb, binary, append([]string{"--toolsets", "universe,observatory"}, flags...)...)}
}

// in returns the client for use in a subtest.
func (c client) in(tb testing.TB) client { return client{tb, c.Session} }

func (c client) try(tool string, arguments any) (runtime.Result, error) {
	c.Helper()
	return c.CallTool(c.Context(), tool, cosmostest.As[json.RawMessage](c, arguments))
}

func (c client) raw(tool string, arguments any) json.RawMessage {
	c.Helper()
	result, err := c.try(tool, arguments)
	if err != nil {
		c.Fatalf("%s: %v", tool, err)
	}
	return result.Structured
}

func (c client) call(tool string, arguments any) object {
	c.Helper()
	return cosmostest.As[object](c, c.raw(tool, arguments))
}

// refusal returns the text of a call that must fail.
func (c client) refusal(tool string, arguments any) string {
	c.Helper()
	result, err := c.try(tool, arguments)
	failure, ok := errors.AsType[*runtime.ToolError](err)
	if !ok {
		c.Fatalf("%s was not refused: %.500s %v", tool, result.Structured, err)
	}
	return failure.Text
}

func (c client) create(state any) string {
	c.Helper()
	return c.call("create_universe", object{"name": "test", "state": state})["id"].(string)
}

func (c client) send(id string, command any) object {
	c.Helper()
	return c.call("send_universe_command", object{"universeId": id, "command": command})
}

func (c client) state(id string) object {
	c.Helper()
	return c.call("get_universe_state", object{"universeId": id})
}

func equal(tb testing.TB, what string, want, got any) {
	tb.Helper()
	if a, b := cosmostest.As[any](tb, want), cosmostest.As[any](tb, got); !reflect.DeepEqual(a, b) {
		tb.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(a, b))
	}
}

func contains(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q is missing from: %.2000s", part, text)
		}
	}
}

func addStar(id string, parent any) object {
	return object{"type": "addStar", "id": id, "payload": object{
		"name": id, "bodyType": "planet", "parentId": parent, "mass": 1, "radius": 0.5, "color": "#88AACC", "orbitalDistance": 12, "orbitalSpeed": 3,
	}}
}

// crowd returns the state of a sun with n-1 planets, named like planet-1 with a suffix.
func crowd(n int, suffix string) object {
	body := func(id string, parent any, i int) object {
		return object{
			"id": id, "name": id, "bodyType": "planet", "parentId": parent, "children": []string{}, "mass": 1, "radius": 0.2, "color": "#88AACC",
			"orbitalDistance": min(i, 1) * (10 + i%90), "orbitalSpeed": 3, "orbitalPhase": i * 137 % 360,
		}
	}
	sun := body("sun", nil, 0)
	stars, children := object{"sun": sun}, []string{}
	for i := 1; i < n; i++ {
		id := fmt.Sprintf("planet-%d%s", i, suffix)
		stars[id], children = body(id, "sun", i), append(children, id)
	}
	sun["children"], sun["bodyType"] = children, "star"
	return object{"stars": stars, "rootIds": []string{"sun"}}
}
