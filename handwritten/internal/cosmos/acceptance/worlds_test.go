package acceptance_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/content"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
	"github.com/tenon/tenon/handwritten/observatory"
)

func testGeneration(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		c := serve(t, db.Args()...)
		first := c.call("generate_universe", object{"name": "A", "preset": "crowded", "requestId": "r"})
		equal(t, "a repeat", first, c.call("generate_universe", object{"name": "A", "preset": "crowded", "requestId": "r"}))
		second := c.call("generate_universe", object{"name": "B", "preset": "crowded", "seed": first["seed"]})
		id := first["id"].(string)
		before := c.state(id)
		equal(t, "the state of the same seed", before, c.state(second["id"].(string)))

		// The same seed again finds its names, ids and places taken.
		more := c.call("generate_universe", object{"universeId": id, "preset": "crowded", "seed": first["seed"], "expectedVersion": 0})
		equal(t, "the version and the bodies", []any{1, 2 * first["bodies"].(float64)}, []any{more["version"], more["bodies"]})
		_, caption := c.render(object{"universeId": id, "size": 400})
		if contains(t, caption, "30 systems"); strings.Contains(caption, "overlap") {
			t.Error(caption)
		}
		c.create(c.state(id))
		c.call("revert_universe", object{"universeId": id, "version": 0})
		equal(t, "the reverted state", before, c.state(id))
	})
}

func star(id string) object {
	return object{"type": "addStar", "id": id, "payload": object{
		"name": id, "parentId": nil, "mass": 1, "radius": 3, "color": "#FFFFFF", "orbitalDistance": 0, "orbitalSpeed": 0,
	}}
}

func group(id string, x float64, systems ...string) object {
	var members []object
	for _, system := range systems {
		members = append(members, object{"id": system, "type": "system"})
	}
	return object{"type": "addGroup", "id": id, "payload": object{"name": id, "parentGroupId": nil, "position": object{"x": x, "y": 0, "z": 0}, "children": members}}
}

func testOverlaps(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		c := serve(t, db.Args()...)
		id := c.create(object{})
		expect := func(want string, commands ...object) {
			t.Helper()
			got := fmt.Sprint(c.call("send_universe_commands", object{"universeId": id, "commands": commands})["warnings"])
			if !strings.Contains(got, want) {
				t.Errorf("%v\nwarns %s\nwant  %s", commands, got, want)
			}
		}
		update := func(id string, payload object) object {
			return object{"type": "updateStar", "id": id, "payload": payload}
		}
		var row []object
		for i := range 10 {
			row = append(row, star(fmt.Sprint("s", i)), group(fmt.Sprint("g", i), float64(100+50*i), fmt.Sprint("s", i)))
		}
		expect("[]", row...)
		expect("[]", star("centre"))
		expect(`"twin" and "centre" are both at the origin`, star("twin"))
		expect(`"twin" and "s9" are 0 apart`, group("far", 550, "twin"))
		expect("[]", object{"type": "updateGroup", "id": "far", "payload": object{"position": object{"x": 900, "y": 0, "z": 0}}})

		// Systems grow into one another, shrink, and grow again.
		expect("[]", addStar("p", "s5"))
		expect("[]", addStar("m", "p"))
		expect("[]", addStar("q", "s6"))
		expect(`"s6" and "s5" are 50 apart, and need 55`, update("q", object{"orbitalDistance": 30}))
		expect("[]", update("q", object{"name": "Q"}))
		expect("[]", update("q", object{"orbitalDistance": 5}))
		expect("[]", update("m", object{"orbitalDistance": 20}))
		expect(`"s6" and "s5"`, update("q", object{"orbitalDistance": 25}))
		c.call("revert_universe", object{"universeId": id, "version": 20})
		expect("[]", addStar("q", "s6"), update("q", object{"orbitalDistance": 45}))

		expect(`are 3.79 apart, and need 6): give each system a top-level group of its own, with a position`, star("a"), star("b"), group("both", -500, "a", "b"))
		_, caption := c.render(object{"universeId": id, "size": 400})
		contains(t, caption, "systems overlap", "top-level group of its own")
	})
}

func testRealSystems(t *testing.T) {
	path := shareddata.Path(t, "universe/catalogue/Kepler-16.xml")
	c := serve(t, "--allow-dir", filepath.Dir(path))
	document, err := os.ReadFile(path)
	equal(t, "reading the file", nil, err)
	byText, byPath := c.call("create_universe", object{"name": "K", "catalogue": string(document)}), c.call("create_universe", object{"name": "K", "path": path})
	equal(t, "the scale", []any{100, 0.2}, []any{byText["scale"].(object)["unitsPerAU"], byText["scale"].(object)["secondsPerDay"]})
	equal(t, "the state from the file", c.state(byText["id"].(string)), c.state(byPath["id"].(string)))
	contains(t, string(c.raw("query_universe", object{"universeId": byText["id"], "type": "planet", "fields": []string{"name", "elements"}})),
		`"name":"Kepler-16 (AB) b","elements":{"a":70.48,"e":0.00685,"i":0,`)
	contains(t, c.refusal("create_universe", object{"name": "K", "path": filepath.Join(t.TempDir(), "x.xml")}), "/path", "--allow-dir")
}

func testDeletion(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		runScript(serve(t, db.Args()...), strings.Split(`send {"type":"removeStar","id":"mars"}
revert_universe {}
! /version: this universe is not deleted
delete_universe {}
= "purged":false
get_universe_state {}
! revert_universe with no version restores it
list_universes {}
= "total":0
list_universes {"deleted":true}
= "id":"sol"
= "deletedAt":"2
revert_universe {}
= "version":1,"revertedTo":1,"changeCount":0,"restored":true
get_universe_history {}
= removeStar
delete_universe {}
revert_universe {"version":9}
! there is no version 9
revert_universe {"version":0}
= "version":2,"revertedTo":0,"changeCount":4,"restored":true
list_universes {"deleted":true}
= "total":0
delete_universe {}
delete_universe {"purge":true}
= "purged":true
revert_universe {}
! not found
list_universes {"deleted":true}
= "total":0`, "\n"))
	})
}

func testAuthors(t *testing.T) {
	session := runtimetest.Start(t, runtime.Server{Catalog: content.Server, Modules: map[string]runtime.Constructor{"observatory": observatory.New}}, "--toolsets", "observatory")
	call := func(who, tool, arguments string) string {
		t.Helper()
		result, err := session.As(&runtime.Principal{Subject: who, Scopes: []string{"observatory:write"}}).CallTool(t.Context(), tool, json.RawMessage(arguments))
		if err != nil {
			t.Fatal(err)
		}
		return string(result.Structured)
	}
	// One requestId, from two callers, is two requests.
	const tick = `{"universeId":"sol","requestId":"1","commands":[{"type":"tick","dt":1}]}`
	contains(t, call("ada", "send_universe_commands", tick), `"version":1`)
	contains(t, call("bo", "send_universe_commands", tick), `"version":2`)
	contains(t, call("ada", "send_universe_commands", tick), `"version":1`)
	contains(t, call("ada", "get_universe_history", `{"universeId":"sol","version":2}`), `"by":"bo"`)
	made := cosmostest.As[struct{ ID string }](t, json.RawMessage(call("cy", "generate_universe", `{"name":"x"}`)))
	contains(t, call("ada", "get_universe_history", fmt.Sprintf(`{"universeId":%q}`, made.ID)), `"by":"cy"`)
	call("bo", "delete_universe", `{"universeId":"sol"}`)
	contains(t, call("ada", "list_universes", `{"deleted":true}`), `"deletedBy":"bo"`)
}

// The editor's origin is that of any Vite project.
func testEditorOrigin(t *testing.T) {
	server := livetest.Client(runtimetest.SpawnHTTP(t, binary).URL)
	for path, status := range map[string]int{"/universes/sol/commands": 200, "/rpc": 403, "/mcp": 403} {
		server.Do(t, status, "POST", path, `{"type":"tick","dt":1}`, "Origin", "http://localhost:5173")
	}
}

// BenchmarkGenerate times the whole call, with its write.
func BenchmarkGenerate(b *testing.B) {
	binary = runtimetest.Build(b, program)
	for _, preset := range []string{"solarLike", "superDenseExperimental"} {
		b.Run("1000 systems/"+preset, func(b *testing.B) {
			c := serve(b)
			for seed := 0; b.Loop(); seed++ {
				b.ReportMetric(c.call("generate_universe", object{"name": "b", "seed": seed, "systems": 1000, "preset": preset})["bodies"].(float64), "bodies")
			}
		})
	}
}
