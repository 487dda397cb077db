package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

// Each of these small requests would take minutes, or gigabytes, if it ran to its end.
func TestUniverseLimitsUnderACap(t *testing.T) {
	binary := runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon")
	repeat := func(n int, format string) string {
		var list strings.Builder
		for i := range n {
			fmt.Fprintf(&list, format, i, i+1)
		}
		return list.String()
	}
	batch := func(commands ...string) string {
		return toolCall("send_universe_commands", `{"universeId":"sol","commands":[{"type":"tick","dt":1}`+strings.Join(commands, "")+`]}`)
	}
	planets := repeat(20_000, `,{"type":"addStar","id":"%d","payload":{"name":"%d","parentId":"sun","mass":1,"radius":1,"color":"red","orbitalDistance":9,"orbitalSpeed":1}}`)
	for name, test := range map[string]struct{ message, want string }{
		"small edits of a large body": {batch(`,{"type":"updateStar","id":"mars","payload":{"name":"`+strings.Repeat("x", 100_000)+`"}}`,
			repeat(20_000, `,{"type":"updateStar","id":"mars","payload":{"mass":%d,"color":"#%06d"}}`)), "batch-bytes"},
		"snapshots after many bodies": {batch(planets, strings.Repeat(`,{"type":"replaceSnapshot","snapshot":{"stars":{},"rootIds":[]}}`, 50_000)), "batch-bytes"},
		"many rich systems":           {toolCall("generate_universe", `{"name":"x","systems":10000,"topology":"moonRich","moonDensity":1}`), "generated-bodies"},
		"empty bodies":                {toolCall("create_universe", `{"name":"x","state":{"stars":{"":{}`+repeat(2_000_000, `,"%[1]d":{}`)+`}}}`), "limit"},
		"empty elements":              {toolCall("create_universe", `{"name":"x","catalogue":"<system>`+strings.Repeat("<a/>", 3_000_000)+`"}`), "catalogue-bytes"},
	} {
		ask := overStdio(t, capped(t, binary, 600, 10))
		wantReply(t, name, ask(test.message), test.want)
		wantReply(t, "the call after "+name, ask(toolCall("list_universes", "{}")), `"version":0`)
	}
}

// Each of these edits is within the limits, but together they make a universe that does not fit in memory.
func TestUniverseGrownPastMemory(t *testing.T) {
	ask := overStdio(t, capped(t, runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon"), 700, 30))
	grow := func(id, field string) string {
		return ask(toolCall("send_universe_command", fmt.Sprintf(`{"universeId":"sol","command":{"type":"updateStar","id":%q,"payload":{%q:"%s"}}}`,
			id, field, strings.Repeat("x", 27<<20))))
	}
	for _, id := range []string{"mercury", "venus", "earth", "mars", "io"} {
		wantReply(t, id, grow(id, "lore"), "starUpdated")
	}
	wantReply(t, "a body that grows again", grow("io", "more"), "entity-bytes")
	wantReply(t, "the whole state", ask(toolCall("get_universe_state", `{"universeId":"sol"}`)), "read-bytes")
	wantReply(t, "a part", ask(toolCall("query_universe", `{"universeId":"sol","systemId":"saturn"}`)), `"titan"`)
	wantReply(t, "a revert", ask(toolCall("revert_universe", `{"universeId":"sol","version":4}`)), `"revertedTo":4`)
}
