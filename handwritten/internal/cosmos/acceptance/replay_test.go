package acceptance_test

import (
	"encoding/json"
	"testing"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/internal/cosmos/cosmostest"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func testReplay(t *testing.T) {
	cases := cosmostest.Cases(t)
	server := serve(t, "--strict")
	for _, replay := range cases {
		t.Run(replay.Name, func(t *testing.T) {
			c, want := server.in(t), codec.Or(replay.Corrected, replay.Result)
			id, version := c.create(replay.Initial), 0
			for i, command := range replay.Commands {
				if want.Outcomes[i] == "rejected" {
					text := c.refusal("send_universe_command", object{"universeId": id, "command": command})
					contains(t, text, "/command")
					if replay.Outcomes[i] == "rejected" && replay.Events[i][0]["type"] != "unknownCommand" {
						contains(t, text, replay.Events[i][0]["type"].(string))
					}
					continue
				}
				if want.Outcomes[i] == "applied" {
					version++
				}
				result := c.send(id, command)
				equal(t, "the version", version, result["version"])
				equal(t, "the events", replay.Events[i], result["events"])
			}
			equal(t, "the final state", want.Final, c.state(id))
			c.call("revert_universe", object{"universeId": id, "version": 0, "expectedVersion": version})
			equal(t, "the reverted state", replay.Initial, c.state(id))
		})
	}
}

func testSnapshots(t *testing.T) {
	c := serve(t, "--strict")
	for _, size := range []string{"small", "medium", "large"} {
		snapshot := cosmostest.As[object](t, json.RawMessage(shareddata.Read(t, "universe/snapshot-"+size+".json")))
		if size != "large" {
			for _, field := range snapshot {
				addUnknownFields(field, false)
			}
		}
		c.send("sol", object{"type": "replaceSnapshot", "snapshot": snapshot})
		equal(t, size, snapshot, c.state("sol"))
	}
}

// addUnknownFields adds one to every object within a value.
func addUnknownFields(value any, toItself bool) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			addUnknownFields(item, true)
		}
	case object:
		for _, member := range v {
			addUnknownFields(member, true)
		}
		if toItself {
			v["x-note"] = object{"list": []any{1, nil, "<two>"}}
		}
	}
}

func testExactValues(t *testing.T) {
	c := serve(t)
	for _, seed := range []string{`12345678901234567890123`, `"0042"`, `1.50`, `9007199254740993`} {
		c.send("sol", json.RawMessage(`{"type":"updateRing","planetId":"mars","patch":{"seed":`+seed+`,"own":`+seed+`}}`))
		c.send("sol", json.RawMessage(`{"type":"updateStar","id":"mars","payload":{"mass":0.30000000000000004}}`))
		contains(t, string(c.raw("get_universe_state", object{"universeId": "sol"})), `"seed":`+seed+`,"own":`+seed+`}`, `"mass":0.30000000000000004`)
	}
}
