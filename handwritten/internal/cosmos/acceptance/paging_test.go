package acceptance_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

// No result floods a model, and following the pages loses nothing.
func testPaging(t *testing.T) {
	const bodies = 1000
	c := serve(t)
	id := c.create(crowd(bodies, strings.Repeat("é", 30)))
	short := func(tool string, arguments object) object {
		t.Helper()
		arguments["universeId"] = id
		raw := c.raw(tool, arguments)
		if len(raw) > runtime.ResultBudget {
			t.Errorf("%s gave %d bytes", tool, len(raw))
		}
		return cosmostest.As[object](t, raw)
	}
	distinctIDs := func(tool string, arguments object, items func(page object) any) int {
		t.Helper()
		seen := map[any]bool{}
		for arguments["offset"] = 0; arguments["offset"] != nil; {
			page := short(tool, arguments)
			for _, item := range items(page).([]any) {
				seen[item.(object)["id"]] = true
			}
			arguments["offset"] = page["nextOffset"]
		}
		return len(seen)
	}

	items := func(page object) any { return page["items"] }
	equal(t, "the bodies", bodies, distinctIDs("query_universe", object{"fields": []string{"*"}, "limit": 1000}, items))
	equal(t, "the planets", bodies-1, distinctIDs("query_universe", object{"parentId": "sun", "limit": 1000, "time": 1}, items))

	var batch []object
	for range 2000 {
		batch = append(batch, object{"type": "updateStar", "id": "sun", "payload": object{}})
	}
	result := short("send_universe_commands", object{"commands": batch})
	equal(t, "the events", len(batch), float64(len(result["events"].([]any)))+result["omittedEvents"].(float64))

	event := short("send_universe_command", object{"command": object{"type": "removeStar", "id": "sun"}})["events"].([]any)[0].(object)
	equal(t, "the removed ids", bodies, float64(len(event["removedIds"].([]any)))+event["omittedIds"].(float64))
	short("send_universe_command", object{"command": object{"type": "replaceSnapshot", "snapshot": crowd(bodies, "")}})
	short("get_universe_history", object{})
	changes := func(page object) any { return page["entries"].([]any)[0].(object)["changes"] }
	equal(t, "the changes", bodies, distinctIDs("get_universe_history", object{"version": 1}, changes))
}

func testRemovalsAreNamed(t *testing.T) {
	c := serve(t)
	snapshot := json.RawMessage(shareddata.Read(t, "universe/snapshot-medium.json"))
	removeWith := func(command object) string {
		return string(c.raw("send_universe_command", object{"universeId": c.create(snapshot), "command": command}))
	}
	reply := removeWith(object{"type": "setNebulae", "nebulae": object{}})
	for id := range cosmostest.As[struct{ Nebulae object }](t, snapshot).Nebulae {
		contains(t, reply, id)
	}
	contains(t, removeWith(object{"type": "replaceSnapshot", "snapshot": object{"stars": object{}, "rootIds": []string{}}}),
		"removed 481 bodies", "removed 156 nebulae", "get_universe_history lists them all")
}
