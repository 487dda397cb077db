//go:build unix

package acceptance_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/page/browsertest"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

// viewing is a browser, a server for it, and a model's client in another process on the same store.
type viewing struct {
	*testing.T
	b      *browsertest.Browser
	model  client
	server *runtimetest.HTTPServer
	data   string
}

// TestViewer is apart from [TestBinary], as it takes a browser. TENON_TEST_SCREENSHOTS keeps pictures of it.
func TestViewer(t *testing.T) {
	browser := browsertest.Start(t)
	binary = runtimetest.Build(t, program)
	for name, test := range map[string]func(viewing){
		"edits": viewing.edits, "tabs": viewing.tabs, "outage": viewing.outage, "sign-in": viewing.signIn, "address": viewing.address,
		"phone": viewing.phone, "deletion": viewing.deletion, "search": viewing.search, "keyboard": viewing.keyboard,
		"positions": viewing.positions, "chat": viewing.chat,
	} {
		t.Run(name, func(t *testing.T) {
			v := viewing{T: t, b: browser.For(t), data: t.TempDir()}
			v.model, v.server = serve(t, "--data", v.data), runtimetest.SpawnHTTP(t, binary, "--data", v.data)
			v.b.Resize(1280, 800)
			test(v)
			v.b.Open("about:blank")
		})
	}
}

const live = `$("#status").textContent === "Live"`

func (v viewing) open(fragment string) {
	v.Helper()
	v.b.Open(v.server.URL + "/#" + fragment)
	v.b.Await(live)
}

func (v viewing) expect(condition string) {
	v.Helper()
	if v.b.Eval("Boolean("+condition+")") != "true" {
		v.Errorf("not so: %s", condition)
	}
}

func (v viewing) update(universe, id string, payload object) {
	v.Helper()
	v.model.send(universe, object{"type": "updateStar", "id": id, "payload": payload})
}

// blob is what is painted pure green, as nothing is unless a test makes it so.
type blob struct {
	browsertest.Point
	Area int
}

func (v viewing) green() blob {
	v.Helper()
	return browsertest.Value[blob](v.b, `new Promise(requestAnimationFrame).then(() => {
		const { data, width } = $("#sky").getContext("2d").getImageData(0, 0, $("#sky").width, $("#sky").height);
		let x = 0, y = 0, area = 0;
		for (let i = 0; i < data.length; i += 4) {
			if (data[i + 3] < 255 || data[i + 1] < 120 || data[i] > 60 || data[i + 2] > 60) continue;
			[x, y, area] = [x + (i / 4) % width, y + Math.floor(i / 4 / width), area + 1];
		}
		return { x: Math.round(x / area) || 0, y: Math.round(y / area) || 0, area };
	})`)
}

func apart(p, q browsertest.Point) float64 { return math.Hypot(float64(p.X-q.X), float64(p.Y-q.Y)) }

// awaitGreen waits until the green body can be seen, under no panel.
func (v viewing) awaitGreen() (found blob) {
	v.Helper()
	v.b.Poll("the green body to be in view", func() bool {
		found = v.green()
		return found.Area > 50 && v.b.Eval(fmt.Sprintf(`document.elementFromPoint(%d, %d).id`, found.X, found.Y)) == `"sky"`
	})
	return found
}

func (v viewing) awaitMotion() {
	v.Helper()
	first := v.awaitGreen()
	v.b.Poll("the planet to orbit", func() bool { return apart(v.awaitGreen().Point, first.Point) > 10 })
}

func (v viewing) edits() {
	v.b.ConsoleErrors()
	v.open("")
	v.b.Await(`$("#bodies").textContent.includes("Saturn")`)
	v.b.Click("#bodies button[value=saturn]")
	v.b.Await(`$("#name").textContent === "Saturn"`)
	v.b.Screenshot("saturn")
	id := v.model.create(object{})
	v.b.Await(`$("#universes").length === 2`)
	v.b.Eval(fmt.Sprintf(`($("#universes").value = %q, $("#universes").dispatchEvent(new Event("change")))`, id))
	v.b.Await(`$("#notice").textContent.includes("no bodies")`)

	v.model.send(id, json.RawMessage(livetest.AddStar("home")))
	v.model.send(id, json.RawMessage(`{"type":"addStar","id":"verdant","payload":{"name":"<img src=x onerror=alert(1)>","bodyType":"planet","parentId":"home",
		"mass":5,"radius":1.5,"color":"#00FF00","orbitalDistance":14,"orbitalSpeed":20,"orbitalPhase":30}}`))
	v.b.Await(`$("#edits").textContent.includes("Added <img src=x") && $("#notice").hidden && !$("img[src=x]")`)
	v.awaitMotion()
	v.b.Eval(`($("#pause").click(), $("#fit").click(), $("#zoom-out").click(), $("#zoom-out").click())`)

	paused := v.green()
	v.b.Drag(browsertest.Point{X: 700, Y: 60}, browsertest.Point{X: 740, Y: 90})
	v.b.Poll("a drag to pan", func() bool { return apart(v.green().Point, browsertest.Point{X: paused.X + 40, Y: paused.Y + 30}) < 2 })
	panned := v.green()
	v.b.Scroll(panned.Point, -200)
	v.b.Poll("the wheel to zoom about the pointer", func() bool {
		zoomed := v.green()
		return zoomed.Area > 2*panned.Area && apart(zoomed.Point, panned.Point) < 4
	})
	v.b.Drag(panned.Point, panned.Point)
	v.b.Await(`!$("#details").hidden && $("#kind").textContent === "Planet, orbiting home" && $("#facts").textContent.includes("18 s")`)

	// The followed body is removed.
	v.b.Click("#follow")
	v.model.send(id, object{"type": "removeStar", "id": "verdant"})
	v.b.Await(`$("#name").textContent === "home" && $("#follow").ariaPressed === "true" && $("#edits").textContent.includes("Removed")`)
	v.b.Screenshot("parent")
	v.b.Await(`$("#edits").children.length === 0`)
	equal(v, "the console", []string(nil), v.b.ConsoleErrors())
}

func (v viewing) tabs() {
	defer v.b.CloseOtherTabs()
	var tabs []browsertest.Tab
	for range 8 {
		tabs = append(tabs, v.b.NewTab(v.server.URL))
		v.b.Await(live)
	}
	v.update("sol", "mars", object{"name": "Ares"})
	for _, tab := range tabs {
		v.b.Switch(tab)
		v.b.Await(live + `&& $("#bodies").textContent.includes("Ares")`)
	}
}

// restart starts another server at the same address.
func (v *viewing) restart(flags ...string) {
	v.server.Stop()
	v.server = runtimetest.SpawnHTTP(v, binary, append(flags, "--data", v.data, "--http", strings.TrimPrefix(v.server.URL, "http://"))...)
}

func (v viewing) outage() {
	v.open("")
	v.b.Click("#pause")
	func() {
		defer syscall.Kill(v.server.PID(), syscall.SIGCONT) //nolint:errcheck // If it fails, so does the next wait.
		equal(v, "pausing the server", nil, syscall.Kill(v.server.PID(), syscall.SIGSTOP))
		v.b.Await(`$("#status").textContent === "Reconnecting"`)
	}()
	v.b.Await(live)

	v.server.Stop()
	v.b.Await(`$("#status").textContent === "Reconnecting"`)
	v.update("sol", "mars", object{"name": "Ares"})
	v.restart()
	v.b.Await(live + `&& $("#bodies").textContent.includes("Ares")`)
}

func (v viewing) signIn() {
	enter := func(token string) {
		v.b.Await(`$("input[type=password]")`)
		v.b.Click("input[type=password]")
		v.b.Type(token + browsertest.Enter)
	}
	v.model.create(object{})
	v.restart("--token", "the-first-token")
	v.b.Open(v.server.URL + "/#universe=sol")
	enter("a-guess")
	v.b.Await(`document.body.innerText.includes("wrong")`)
	v.b.Screenshot("wrong-token")
	enter("the-first-token")
	v.b.Await(live + `&& $("#universes").value === "sol"`)
	equal(v, "a deletion through the viewer's address", "403", v.b.Eval(`(await fetch("universes/sol", {method: "DELETE"})).status`))

	v.restart("--token", "the-second-token")
	v.b.Await(`$("#status").textContent === "Sign in again" && !document.body.innerText.includes("Authorization")`)
	v.b.Screenshot("sign-in-again")
	v.b.Click("#status button")
	enter("the-second-token")
	v.b.Await(live + `&& $("#universes").value === "sol"`)
}

func (v viewing) address() {
	v.update("sol", "titan", object{"color": "#00FF00"})
	v.open("")
	v.b.Eval(`($("#bodies button[value=titan]").click(), $("#zoom-in").click())`)
	zoomed := v.awaitGreen()
	v.b.Poll("the address to settle", func() bool {
		return v.b.Eval(`new Promise((done) => ((was) => setTimeout(() => done(was === location.hash && was.includes("follow=titan")), 500))(location.hash))`) == "true"
	})
	v.open(browsertest.Value[string](v.b, `location.hash.slice(1)`))
	v.b.Await(`$("#name").textContent === "Titan" && $("#follow").ariaPressed === "true"`)
	if again := v.awaitGreen(); math.Abs(float64(again.Area)/float64(zoomed.Area)-1) > 0.25 {
		v.Errorf("Titan covered %d pixels, and covers %d at the copied address", zoomed.Area, again.Area)
	}
	v.b.Screenshot("titan")
}

func (v viewing) phone() {
	v.update("sol", "titan", object{"color": "#00FF00"})
	for _, size := range [][2]int{{390, 720}, {667, 375}, {320, 568}} {
		v.b.Resize(size[0], size[1])
		v.open("")
		v.b.Click("#search")
		v.b.Type("tita")
		v.b.Await(`$("#census").textContent === "2 matches" && $("#bodies").offsetHeight >= 72`)
		v.b.Screenshot(fmt.Sprint("search-", size[0]))
		v.b.Click("#bodies button[value=titan]")
		v.b.Await(`$("#name").textContent === "Titan"`)
		v.awaitGreen()
		v.b.Screenshot(fmt.Sprint("titan-", size[0]))
		v.expect(`$$(".panel, footer > *").map((one) => one.getBoundingClientRect()).every((box) => box.left >= 0 && box.right <= innerWidth && box.bottom <= innerHeight)`)
		v.b.Click("#close")
		v.b.Await(`$("#details").hidden && location.hash.includes("follow=titan") && !location.hash.includes("body=")`)
	}
}

func (v viewing) deletion() {
	v.open("")
	remove := func() {
		v.model.call("delete_universe", object{"universeId": "sol"})
		v.b.Await(`$("#notice").textContent.includes("deleted")`)
	}
	remove()
	v.model.call("revert_universe", object{"universeId": "sol"})
	v.b.Await(live + `&& $("#notice").hidden && $("#bodies").textContent.includes("Saturn")`)
	remove()
	v.model.call("generate_universe", object{"name": "Next", "seed": "tenon", "preset": "crowded"})
	v.b.Await(live + `&& $("#notice").hidden && $("#census").textContent.includes("15 systems")`)
	v.b.Screenshot("generated")
}

func (v viewing) search() {
	id := v.model.create(json.RawMessage(shareddata.Read(v, "universe/snapshot-large.json")))
	v.open("universe=" + id)
	v.b.Click("#search")
	v.b.Type("Europa")
	v.b.Await(`$("#census").textContent === "19 matches" && new Set($$("#bodies li").map((row) => row.textContent)).size === 19`)
	// Each of these lies within a star or a planet, some of the time.
	for _, moon := range browsertest.Value[[]string](v.b, `$$("#bodies button").slice(0, 4).map((row) => row.value)`) {
		v.update(id, moon, object{"color": "#00FF00"})
		v.b.Click(fmt.Sprintf("#bodies button[value=%q]", moon))
		v.awaitGreen()
		v.b.Screenshot("europa-" + moon[:4])
		v.update(id, moon, object{"color": "#C8C8C8"})
	}
	v.b.Click("#search")
	v.b.Type("zzz")
	v.b.Await(`$("#census").textContent === "Nothing matches."`)
}

func (v viewing) keyboard() {
	v.open("")
	v.b.Click("#search")
	v.b.Type("o" + browsertest.Down)
	v.b.Await(`$("#name").textContent === "Moon" && document.activeElement.value === "moon"`)
	v.b.Type(browsertest.Escape)
	v.b.Await(`$("#details").hidden`)

	// An edit adds a row above the one with the focus, and then above one that is being pressed.
	v.update("sol", "mercury", object{"name": "Apollo"})
	v.b.Await(`$("#bodies button").value === "mercury" && document.activeElement.value === "moon"`)
	row := v.b.Centre("#bodies button[value=phobos]")
	v.b.Press(row)
	v.update("sol", "venus", object{"name": "Aphrodite"})
	v.b.Await(`$("#edits").textContent.includes("Aphrodite")`)
	v.b.Release(row)
	v.b.Await(`$("#name").textContent === "Phobos" && $("#bodies").textContent.includes("Aphrodite")`)

	v.b.Eval(`($("#search").value = "", $("#search").focus())`)
	v.b.Type("titania" + browsertest.Enter)
	v.b.Await(`$("#name").textContent === "Titania"`)
}

// positions holds the viewer's geometry to the server's.
func (v viewing) positions() {
	read := func(path string) []byte {
		content, err := os.ReadFile(path)
		equal(v, "reading "+path, nil, err)
		return content
	}
	state := read("testdata/every-orbit.json")
	type vector struct{ X, Y, Z float64 }
	v.b.Open("about:blank")
	drawn := browsertest.Value[map[string]vector](v.b, fmt.Sprintf(`import("data:text/javascript;base64,%s").then((orbits) => {
		const nodes = orbits.buildNodes(%s);
		orbits.advance(nodes, 37);
		return Object.fromEntries(nodes.map(({ body, x, y, z }) => [body.id, { x, y, z }]));
	})`, base64.StdEncoding.EncodeToString(read("../live/viewer/orbits.js")), state))
	found := livetest.Decode[struct {
		Items []struct {
			ID            string
			WorldPosition vector
		}
	}](v, string(v.model.raw("query_universe", object{"universeId": v.model.create(json.RawMessage(state)), "time": 37}))).Items
	if len(found) != len(drawn) || len(found) == 0 {
		v.Errorf("the viewer places %d bodies, and the server %d", len(drawn), len(found))
	}
	for _, body := range found {
		got, want := drawn[body.ID], body.WorldPosition
		if math.Abs(got.X-want.X)+math.Abs(got.Y-want.Y)+math.Abs(got.Z-want.Z) > 0.01 {
			v.Errorf("the viewer has %s at %v, and the server at %v", body.ID, got, want)
		}
	}
}

func (v viewing) chat() {
	v.update("sol", "titan", object{"color": "#00FF00", "radius": 0.8})
	v.b.ConsoleErrors()
	chat := v.b.OpenChat(binary, "serve", "--data", v.data, "--toolsets", "observatory")
	chat.Show("render_universe", `{"universeId": "sol", "systemId": "saturn", "size": 400}`)
	v.b.Await(live + `&& $("#title").textContent === "Solar System" && innerHeight === 480`)
	v.awaitMotion()
	chat.Call("send_universe_commands", `{"universeId": "sol", "commands": [{"type": "removeStar", "id": "rhea"}]}`)
	v.b.Await(`$("#edits").textContent.includes("Removed Rhea")`)
	v.b.Screenshot("chat")
	v.b.Eval(`$("#expand").click()`)
	v.b.Await(`innerHeight > 700 && $("#expand").ariaPressed === "true"`)

	chat.Show("generate_universe", `{"name": "The Reach", "seed": "tenon"}`)
	v.b.Await(live + `&& $("#census").textContent.includes("5 systems")`)
	v.b.Screenshot("chat-generated")
	chat.Show("generate_universe", `{"name": "Vast", "seed": 1, "systems": 2200}`)
	v.b.Await(`$("#notice").textContent.includes("too large")`)
	chat.Show("render_universe", `{"universeId": "nowhere"}`)
	v.b.Await(`$("#notice").textContent.includes("not found")`)
	equal(v, "the console", []string(nil), v.b.ConsoleErrors())

	// A client without the extension is told of no view.
	for _, method := range []string{"tools/list", "resources/list", "resources/templates/list"} {
		if list, err := v.model.Request(v.Context(), method, object{}); err != nil || strings.Contains(string(list), "ui://") {
			v.Errorf("%s names a view, or fails: %v", method, err)
		}
	}
}

// BenchmarkViewer reports the script's time for a frame of 5,000 bodies, and the time from one frame to the next, which
// includes Chromium's painting with no graphics card. A frame is due every 16.7 ms.
func BenchmarkViewer(b *testing.B) {
	browser := browsertest.Start(b)
	binary = runtimetest.Build(b, program)
	model := serve(b)
	server := runtimetest.SpawnHTTP(b, binary, "--data", model.DataDir)
	for name, id := range map[string]any{
		"350 systems": model.call("generate_universe", object{"name": "b", "seed": 1, "systems": 355})["id"],
		"one system":  model.create(crowd(5000, "")),
	} {
		b.Run(name, func(b *testing.B) {
			browser := browser.For(b)
			browser.Open(fmt.Sprint(server.URL, "/#universe=", id))
			browser.Await(live)
			browser.Screenshot(name)
			for b.Loop() {
				times := browsertest.Value[[2]float64](browser, `new Promise((done) => {
					const spent = [], stamps = [], median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
					const next = (stamp) => {
						[spent[spent.length], stamps[stamps.length]] = [performance.now() - stamp, stamp];
						if (spent.length < 90) requestAnimationFrame(next);
						else done([median(spent), (stamp - stamps[0]) / (stamps.length - 1)]);
					};
					requestAnimationFrame(next);
				})`)
				b.ReportMetric(times[0], "ms/script")
				b.ReportMetric(times[1], "ms/frame")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
