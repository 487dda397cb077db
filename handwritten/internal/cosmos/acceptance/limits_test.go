package acceptance_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/universe"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// wide returns n characters of four bytes each, which no database can compress.
func wide(n int) string {
	random, text := rand.New(rand.NewPCG(1, uint64(n))), make([]rune, n)
	for i := range text {
		text[i] = 0x20000 + random.Int32N(0xA000)
	}
	return string(text)
}

// What is at a limit is taken, and what is one over is refused by name.
func testSizeLimits(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		c := serve(t, db.Args()...)
		c.send("sol", addStar(wide(400), "sun"))
		c.send("sol", addStar("satellite", wide(400)))
		contains(t, c.refusal("send_universe_command", object{"universeId": "sol", "command": addStar(wide(401), "sun")}), "/command/id", "400")

		c.call("create_universe", object{"name": wide(universe.LimitNameCharacters), "requestId": wide(128)})
		contains(t, c.refusal("create_universe", object{"name": wide(universe.LimitNameCharacters + 1), "requestId": wide(129)}),
			"/name", fmt.Sprint(universe.LimitNameCharacters), "/requestId", "128")
	})

	c := serve(t)
	ticks := func(n int) json.RawMessage {
		const tick = `{"type":"tick","dt":0}`
		return json.RawMessage(`{"universeId":"sol","commands":[` + strings.Repeat(tick+",", n-1) + tick + `]}`)
	}
	c.call("send_universe_commands", ticks(observatory.LimitBatchCommands))
	contains(t, c.refusal("send_universe_commands", ticks(observatory.LimitBatchCommands+1)), "/commands", fmt.Sprint(observatory.LimitBatchCommands))
}

// wantFull checks that a list was cut where no more would fit, give or take slack bytes.
func wantFull(tb testing.TB, what string, list any, limit, slack int) {
	tb.Helper()
	if size := len(cosmostest.As[json.RawMessage](tb, list)); size > limit || size < limit-slack {
		tb.Errorf("%s came to %d bytes, against a limit of %d", what, size, limit)
	}
}

func testCuts(t *testing.T) {
	c := serve(t)
	const bodies = 400
	id := c.create(crowd(bodies, strings.Repeat("x", 100)))
	page := c.call("query_universe", object{"universeId": id, "limit": 1000})
	wantFull(t, "a page of bodies", page["items"], observatory.LimitPageBytes, 500)

	var batch []object
	for range 1000 {
		batch = append(batch, object{"type": "updateStar", "id": "sun", "payload": object{}})
	}
	result := c.call("send_universe_commands", object{"universeId": id, "commands": batch})
	warnings := result["warnings"].([]any)
	kept := len(warnings) - 2
	wantFull(t, "the events", result["events"], 26_000, 100)
	wantFull(t, "the warnings", warnings[:kept], 8_000, 100)
	equal(t, "the count", fmt.Sprintf("and %d more", len(batch)-kept), warnings[kept])

	result = c.call("send_universe_command", object{"universeId": id, "includeState": true, "command": object{"type": "removeStar", "id": "sun"}})
	equal(t, "the removed ids, with includeState", bodies, len(result["events"].([]any)[0].(object)["removedIds"].([]any)))

	c.send("sol", setFields(c, 53))
	contains(t, fmt.Sprint(c.send("sol", object{"type": "removeStar", "id": "sun"})["warnings"]), `"field-49" and 3 more`)

	c.send(id, addStar("a", nil))
	for size, want := range map[int][2]bool{2_000: {true, true}, 2_001: {false, true}, 15_000: {false, true}, 15_001: {false, false}} {
		const empty = `{"type":"updateStar","id":"a","payload":{"name":""}}`
		version := c.send(id, object{"type": "updateStar", "id": "a", "payload": object{"name": strings.Repeat("x", size-len(empty))}})["version"]
		shown := func(arguments object) bool {
			return c.call("get_universe_history", arguments)["entries"].([]any)[0].(object)["command"] != nil
		}
		equal(t, fmt.Sprint("a command of ", size, " bytes in a page, and alone"), want,
			[]bool{shown(object{"universeId": id}), shown(object{"universeId": id, "version": version})})
	}

	for range 35 {
		c.call("create_universe", object{"name": wide(universe.LimitNameCharacters)})
	}
	page = c.call("list_universes", object{})
	wantFull(t, "a page of universes", page["universes"], observatory.LimitPageBytes, 1000)
	equal(t, "the next page", len(page["universes"].([]any)), page["nextOffset"])
}

// setFields returns a command that gives sol's sun n copies of its asteroid belt.
func setFields(c client, n int) object {
	belt, fields := c.state("sol")["smallBodyFields"].(object)["main-belt"], object{}
	for i := range n {
		field := cosmostest.As[object](c, belt)
		field["id"] = fmt.Sprintf("field-%02d", i)
		fields[field["id"].(string)] = field
	}
	return object{"type": "setSmallBodyFields", "fields": fields}
}

// A caption says what each limit left out.
func testPictureLimits(t *testing.T) {
	c := serve(t)
	c.send("sol", setFields(c, 42))
	_, caption := c.render(object{"universeId": "sol"})
	contains(t, caption, "at most 40 belts or disks, which left out 2")

	id := c.create(crowd(204, ""))
	var batch []object
	for i := range 311 {
		group := object{"name": "G", "parentGroupId": nil, "children": []object{}}
		if system := fmt.Sprint("system-", i); i < 10 {
			batch, group["children"] = append(batch, addStar(system, nil)), []object{{"id": system, "type": "system"}}
		}
		batch = append(batch, object{"type": "addGroup", "id": fmt.Sprint("group-", i), "payload": group})
	}
	c.call("send_universe_commands", object{"universeId": id, "commands": batch})
	_, caption = c.render(object{"universeId": id})
	contains(t, caption, "11 systems, 311 groups", "At most 300 groups and as many nebulae", "at most 200 orbits, which left out 3")
	equal(t, "the panels", 8, strings.Count(caption, "(systemId "))
}
