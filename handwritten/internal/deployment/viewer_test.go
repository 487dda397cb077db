//go:build unix

package deployment

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// Nothing else in the picture is green.
const greenPlanet = `{"type":"addStar","id":"verdant","payload":{"name":"<img src=x onerror=alert(1)>","bodyType":"planet","parentId":"home",
	"mass":5,"radius":1.5,"color":"#00FF00","orbitalDistance":14,"orbitalSpeed":20,"orbitalPhase":30}}`

func (bin tenon) testViewer(t *testing.T) {
	b, db := startBrowser(t), storetest.SQLite(t)
	server := bin.serve(t, db)
	b.post("/url", object{"url": server.URL + "/"})
	b.await(`$("#status").textContent === "Live" && $("#bodies").textContent.includes("Saturn")`)
	b.screenshot("sol")
	b.eval(`$("#bodies button[value=saturn]").click()`)
	b.await(`$("#name").textContent === "Saturn"`)
	b.screenshot("saturn")

	path := server.Create(t, "Nursery", `{}`)
	id := strings.TrimPrefix(path, "/universes/")
	b.await(`$("#universes").length === 2`)
	b.eval(fmt.Sprintf(`($("#universes").value = %q, $("#universes").dispatchEvent(new Event("change")))`, id))
	b.await(`$("#notice").textContent.includes("no bodies")`)

	// A model's edits, from another process.
	for _, command := range []string{livetest.AddStar("home"), greenPlanet} {
		bin.run(t, db, "call", "send_universe_command", fmt.Sprintf(`{"universeId":%q,"command":%s}`, id, command))
	}
	b.await(`$("#edits").textContent.includes("Added <img src=x") && $("#notice").hidden && !$("img[src=x]")`)
	b.poll("the new planet to be in view", func() bool { return b.findGreen().Area > 100 })
	b.screenshot("edits")

	b.checkGestures()
	b.checkPositions(server, bin, db)
	if logged := b.post("/se/log", object{"type": "browser"}); logged != "[]" {
		t.Errorf("the console has errors: %s", logged)
	}

	server.Do(t, 204, "DELETE", path, "")
	b.await(`$("#notice").textContent.includes("deleted")`)
}

// blob is the green planet as painted.
type blob struct {
	point
	Area int
}

func (b *browser) findGreen() blob {
	b.t.Helper()
	return livetest.Decode[blob](b.t, b.eval(`new Promise(requestAnimationFrame).then(() => {
		const { data, width } = $("#sky").getContext("2d").getImageData(0, 0, $("#sky").width, $("#sky").height);
		let x = 0, y = 0, area = 0;
		for (let i = 0; i < data.length; i += 4) {
			if (data[i + 3] < 255 || data[i + 1] < 120 || data[i] > 60 || data[i + 2] > 60) continue;
			[x, y, area] = [x + (i / 4) % width, y + Math.floor(i / 4 / width), area + 1];
		}
		return { x: Math.round(x / area) || 0, y: Math.round(y / area) || 0, area };
	})`))
}

func (b *browser) checkGestures() {
	apart := func(p, q point) float64 { return math.Hypot(float64(p.X-q.X), float64(p.Y-q.Y)) }
	first := b.findGreen()
	b.poll("the planet to orbit", func() bool {
		later := b.findGreen()
		return later.Area > 0 && apart(later.point, first.point) > 10
	})
	b.eval(`($("#pause").click(), $("#fit").click(), $("#zoom-out").click(), $("#zoom-out").click())`)

	paused := b.findGreen()
	b.drag(point{700, 60}, point{740, 90})
	b.poll("a drag to pan", func() bool { return apart(b.findGreen().point, point{paused.X + 40, paused.Y + 30}) < 2 })

	panned := b.findGreen()
	b.scroll(panned.point, -200)
	b.poll("the wheel to zoom about the pointer", func() bool {
		zoomed := b.findGreen()
		return zoomed.Area > 2*panned.Area && apart(zoomed.point, panned.point) < 4
	})

	b.drag(panned.point, panned.point)
	b.await(`!$("#details").hidden && $("#kind").textContent === "Planet, orbiting home" && $("#facts").textContent.includes("18 s")`)
	b.screenshot("selected")
}

// checkPositions holds the viewer's geometry to the server's.
func (b *browser) checkPositions(server replica, bin tenon, db storetest.Database) {
	t := b.t
	state, err := os.ReadFile("testdata/every-orbit.json")
	must(t, err)
	path := server.Create(t, "Every orbit", string(state))
	type vector struct{ X, Y, Z float64 }
	drawn := livetest.Decode[map[string]vector](t, b.eval(`Promise.all([import("./viewer/orbits.js"), fetch(".`+path+`").then((r) => r.json())])
		.then(([orbits, { state }]) => {
			const nodes = orbits.buildNodes(state);
			orbits.advance(nodes, 37);
			return Object.fromEntries(nodes.map(({ body, x, y, z }) => [body.id, { x, y, z }]));
		})`))
	query := fmt.Sprintf(`{"universeId":%q,"time":37}`, strings.TrimPrefix(path, "/universes/"))
	found := livetest.Decode[struct {
		Items []struct {
			ID            string
			WorldPosition vector
		}
	}](t, bin.run(t, db, "call", "query_universe", query)).Items
	if len(found) != len(drawn) || len(found) == 0 {
		t.Errorf("the viewer places %d bodies, and the server %d", len(drawn), len(found))
	}
	for _, body := range found {
		got, want := drawn[body.ID], body.WorldPosition
		if math.Abs(got.X-want.X)+math.Abs(got.Y-want.Y)+math.Abs(got.Z-want.Z) > 0.01 {
			t.Errorf("the viewer has %s at %v, and the server at %v", body.ID, got, want)
		}
	}
}
