package live

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/universe"
	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const emptyState = `{"stars":{},"rootIds":[],"groups":{},"rootGroupIds":[],"belts":{},"smallBodyFields":{},"protoplanetaryDisks":{},"nebulae":{},"time":0}`

// start serves the database as a process of its own would.
func start(tb testing.TB, db storetest.Database, adjust ...func(*Server)) livetest.Client {
	tb.Helper()
	s := New(db.Host(tb))
	for _, change := range adjust {
		change(s)
	}
	mux := http.NewServeMux()
	s.Routes(mux)
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	return livetest.Client(server.URL)
}

// field returns one field of a JSON object, as JSON.
func field(tb testing.TB, object string, path ...string) string {
	tb.Helper()
	for _, name := range path {
		object = string(livetest.Decode[map[string]json.RawMessage](tb, object)[name])
	}
	return object
}

func wantJSON(tb testing.TB, got, want string) {
	tb.Helper()
	if got == "" || !codec.Equal([]byte(got), []byte(want)) {
		tb.Errorf("got  %.2000s\nwant %.2000s", got, want)
	}
}

func TestLifeOfAUniverse(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		c := start(t, db)
		created := c.Do(t, 201, "POST", "/universes", "\uFEFF"+`{"name":"  Mine ","state":{}}`).Body
		const instant = `"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"`
		if !regexp.MustCompile(`^{"id":"[-0-9a-f]{36}","name":"Mine","state":{.*},"createdAt":` + instant + `,"updatedAt":` + instant + `}$`).MatchString(created) {
			t.Errorf("the record is %s", created)
		}
		wantJSON(t, field(t, created, "state"), emptyState)
		path := "/universes/" + livetest.Decode[string](t, field(t, created, "id"))
		wantJSON(t, c.Do(t, 200, "GET", path, "").Body, created)

		listed := livetest.Decode[[]json.RawMessage](t, c.Do(t, 200, "GET", "/universes/", "").Body)
		wantJSON(t, string(listed[0]), created)
		wantJSON(t, field(t, string(listed[1]), "id"), `"sol"`)
		if brief := c.Do(t, 200, "GET", "/universes?state=false", "").Body; strings.Contains(brief, "state") {
			t.Errorf("the brief list is %.300s", brief)
		}

		ticked := c.Do(t, 200, "POST", path+"/commands", `{"type":"tick","dt":7}`)
		wantJSON(t, field(t, ticked.Body, "events"), `[]`)
		wantJSON(t, field(t, ticked.Body, "nextState", "time"), `7`)
		wantJSON(t, ticked.Header.Get("Universe-Version"), `1`)
		for range 2 {
			added := c.Do(t, 200, "POST", path+"/commands?state=false", livetest.AddStar("a"), "Idempotency-Key", "k").Body
			wantJSON(t, added, `{"events":[{"type":"starAdded","id":"a"}]}`)
		}
		c.Do(t, 422, "POST", path+"/commands", livetest.AddStar("b"), "Idempotency-Key", "k")

		wantJSON(t, field(t, c.Do(t, 200, "PUT", path, `{}`).Body, "state", "rootIds"), `["a"]`)
		wantJSON(t, field(t, c.Do(t, 200, "PUT", path, `{"name":"Ours"}`).Body, "name"), `"Ours"`)
		saved := c.Do(t, 200, "PUT", path, `{"state":{"stars":{},"rootIds":["ghost"]}}`).Body
		wantJSON(t, field(t, saved, "state"), strings.Replace(emptyState, `"time":0`, `"time":7`, 1))
		wantJSON(t, field(t, saved, "warnings"), `["removed a stray \"ghost\" from rootIds",
			"this save overwrote newer edits, of \"a\"; if it was not meant to, revert_universe to version 2 brings them back"]`)

		if body := c.Do(t, 204, "DELETE", path, "").Body; body != "" {
			t.Errorf("a deletion said %s", body)
		}
		for _, path := range []string{path, "/universes/not-a-uuid", "/universes/%00%ff"} {
			for _, request := range [][3]string{
				{"GET", "", ""}, {"PUT", "", `{}`}, {"PUT", "", `{"state":{"nebulae":{"n":{}}}}`}, {"DELETE", "", ""}, {"GET", "/events", ""},
				{"POST", "/commands", `{"type":"tick","dt":1}`}, {"POST", "/commands", `{"type":"warp"}`},
			} {
				wantJSON(t, c.Do(t, 404, request[0], path+request[1], request[2]).Body, `{"error":"Universe not found"}`)
			}
		}
	})
}

func TestRefusalsSayWhyAndChangeNothing(t *testing.T) {
	c := start(t, storetest.SQLite(t))
	before := c.Do(t, 200, "GET", "/universes", "").Body
	const sol, commands = "/universes/sol", "/universes/sol/commands"
	const cycle = `{"groups":{"a":{"name":"A","parentGroupId":"b"},"b":{"name":"B","parentGroupId":"a"}}}`
	for _, test := range []struct {
		status             int
		method, path, body string
		says, events       string
	}{
		{400, "POST", "/universes", ``, "not JSON", ""},
		{400, "POST", "/universes", `{"name":"x",`, "not JSON", ""},
		{400, "POST", "/universes", `null`, "JSON object", ""},
		{400, "POST", "/universes", `{"state":{}}`, "name must", ""},
		{400, "POST", "/universes", `{"name":" ","state":{}}`, "name must", ""},
		{400, "POST", "/universes", `{"name":"x"}`, "state must", ""},
		{400, "POST", "/universes", `{"name":"x","state":[]}`, "state must", ""},
		{400, "POST", "/universes", `{"name":"x","state":` + cycle + `}`, "/state/groups/", ""},
		{400, "PUT", sol, `[]`, "JSON object", ""},
		{400, "PUT", sol, `{"name":5}`, "name must", ""},
		{400, "PUT", sol, `{"name":null}`, "name must", ""},
		{400, "PUT", sol, `{"state":null}`, "state must", ""},
		{400, "PUT", sol, `{"name":"x","state":{"stars":5}}`, "/state/stars: ", ""},
		{400, "PUT", sol, `{"name":"x","state":` + cycle + `}`, "/state/groups/", ""},
		{400, "PUT", sol, `{"state":{"x":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}}`, "128", ""},
		{413, "PUT", sol, `{"name":"` + strings.Repeat("x", universe.LimitRestBodyBytes) + `"}`, "10 MiB", ""},
		{400, "POST", commands, `{"type":`, "JSON", ""},
		{400, "POST", commands, `[]`, "object", ""},
		{400, "POST", commands, `{}`, "/type", ""},
		{400, "POST", commands, `{"type":" "}`, "/type", ""},
		{400, "POST", commands, `{"type":"addStar","id":"x"}`, "/payload", ""},
		{400, "POST", commands, `{"type":"addStr"}`, `"addStar"`, `[{"type":"unknownCommand","command":{"type":"addStr"}}]`},
		{422, "POST", commands, `{"type":"removeStar","id":"nibiru"}`, "nibiru", `[{"type":"starNotFound","id":"nibiru"}]`},
	} {
		body := c.Do(t, test.status, test.method, test.path, test.body).Body
		if message := livetest.Decode[string](t, field(t, body, "error")); !strings.Contains(message, test.says) {
			t.Errorf("%.80s: the error is %q, want it to say %q", test.body, message, test.says)
		}
		if test.events != "" {
			wantJSON(t, field(t, body, "events"), test.events)
			wantJSON(t, field(t, body, "nextState"), field(t, c.Do(t, 200, "GET", sol, "").Body, "state"))
		}
	}
	wantJSON(t, c.Do(t, 200, "GET", "/universes", "").Body, before)
}

func TestASaveSaysWhatItDidNotKeep(t *testing.T) {
	c := start(t, storetest.SQLite(t))
	const sol = "/universes/sol"
	longest := strings.Repeat("é", universe.LimitNameCharacters)
	ghosts := `"` + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxy", ""), `","`) + `"`
	for body, want := range map[string]string{
		c.Do(t, 200, "GET", sol, "").Body:        "",
		`{"name":"` + longest + `"}`:             "",
		`{"name":"` + longest + `x"}`:            "cut the name to 200 characters",
		`{"stars":{},"rootIds":[]}`:              `ignored \"rootIds, stars\"`,
		`{"state":{"rootIds":[` + ghosts + `]}}`: "5 more",
	} {
		saved := start(t, storetest.SQLite(t)).Do(t, 200, "PUT", sol, body).Body
		if warnings := field(t, saved, "warnings"); !strings.Contains(warnings, want) || (warnings == "") != (want == "") {
			t.Errorf("%.50s: the warnings are %s", body, warnings)
		}
		if strings.Contains(body, longest) {
			wantJSON(t, field(t, saved, "name"), `"`+longest+`"`)
		}
	}
}

func TestTheLargestBodyIsTaken(t *testing.T) {
	c := start(t, storetest.SQLite(t))
	largest := "{" + strings.Repeat(" ", universe.LimitRestBodyBytes-2) + "}"
	c.Do(t, 200, "PUT", "/universes/sol", largest)
	c.Do(t, 413, "POST", "/universes", largest+" ")
	c.Do(t, 413, "POST", "/universes/sol/commands", largest+" ")
}

func TestUnreachableStoreIsUnavailable(t *testing.T) {
	c := start(t, storetest.Database{URL: "not a URL"})
	for _, path := range []string{"/universes", "/universes/sol", "/universes/sol/events"} {
		c.Do(t, 503, "GET", path, "")
	}
}

func TestViewerIsSelfContained(t *testing.T) {
	page := start(t, storetest.SQLite(t)).Do(t, 200, "GET", "/", "")
	if policy := page.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
		t.Errorf("the policy is %q", policy)
	}
	for _, link := range regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(page.Body, -1) {
		if !strings.HasPrefix(link[1], "data:") {
			t.Errorf("the page loads %s", link[1])
		}
	}
}
