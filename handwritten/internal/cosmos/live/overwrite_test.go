package live

import (
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestASaveDoesNotOverwriteInSilence(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		c := start(t, db)
		const sol = "/universes/sol"
		load := func() (body, tag string) {
			reply := c.Do(t, 200, "GET", sol, "")
			return `{"state":` + field(t, reply.Body, "state") + `}`, reply.Header.Get("ETag")
		}
		save := func(body, from, to, want string, headers ...string) {
			t.Helper()
			warnings := field(t, c.Do(t, 200, "PUT", sol, strings.Replace(body, from, to, 1), headers...).Body, "warnings")
			if !strings.Contains(warnings, want) || (want == "" && warnings != "") {
				t.Errorf("a save of %s warns %s, not %q", to, warnings, want)
			}
		}

		stale, tag := load()
		c.Command(t, sol, `{"type":"updateStar","id":"mars","payload":{"name":"Ares"}}`)
		c.Command(t, sol, livetest.AddStar("vega"))
		for _, request := range [][3]string{{"PUT", sol, stale}, {"DELETE", sol, ""}, {"POST", sol + "/commands", `{"type":"tick","dt":1}`}} {
			for _, tag := range []string{tag, `"nonsense"`} {
				wantJSON(t, c.Do(t, 412, request[0], request[1], request[2], "If-Match", tag).Header.Get("ETag"), `"2"`)
			}
		}
		// The stale editor has changed another field of the same body.
		save(stale, "#C1440E", "#FF0000", `of \"mars\", \"vega\"; if it was not meant to, revert_universe to version 2`)

		// An editor that has the model's edit may change it further.
		c.Command(t, sol, `{"type":"updateStar","id":"venus","payload":{"name":"Hesper"}}`)
		fresh, _ := load()
		save(fresh, "Hesper", "Phosphor", "")

		// Two editors load one version, and both save.
		both, tag := load()
		save(both, `"Earth"`, `"Terra"`, "", "If-Match", "W/"+tag)
		save(both, `"Moon"`, `"Luna"`, `of \"earth\"; if it was not meant to, revert_universe to version 6`)
	})
}
