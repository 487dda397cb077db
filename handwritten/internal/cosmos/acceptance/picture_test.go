package acceptance_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func (c client) render(arguments object) (image.Image, string) {
	c.Helper()
	arguments["size"] = 600
	result, err := c.try("render_universe", arguments)
	if err != nil {
		c.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(result.Content[0].(runtime.Image).Data))
	if err != nil || picture.Bounds().Dx() != 600 {
		c.Fatalf("not a PNG of that width: %v", err)
	}
	return picture, string(result.Content[1].(runtime.Text))
}

// centreOf returns the mean position of the pixels that match a colour.
func centreOf(picture image.Image, matches func(r, g, b uint32) bool) image.Point {
	var sum image.Point
	n := 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); matches(r>>8, g>>8, b>>8) {
				sum, n = sum.Add(image.Pt(x, y)), n+1
			}
		}
	}
	return sum.Div(max(n, 1))
}

func testPictures(t *testing.T) {
	c := serve(t)
	id := c.create(object{})
	_, caption := c.render(object{"universeId": id})
	contains(t, caption, "0 bodies")

	// A green planet starts to the right of its red parent, and a quarter turn later is below it.
	centre, planet := addStar("centre", nil), addStar("planet", "centre")
	centre["payload"].(object)["color"], centre["payload"].(object)["orbitalDistance"] = "#FF0000", 0
	planet["payload"].(object)["color"] = "lime"
	c.call("send_universe_commands", object{"universeId": id, "commands": []object{centre, planet}})
	for time, want := range map[int]image.Point{0: {1, 0}, 30: {0, 1}} {
		picture, _ := c.render(object{"universeId": id, "time": time})
		red := centreOf(picture, func(r, g, b uint32) bool { return r > 120 && g < 30 && b < 30 })
		green := centreOf(picture, func(r, g, b uint32) bool { return g > 120 && r < 30 && b < 30 })
		if miss := green.Sub(red).Sub(want.Mul(260)); !miss.In(image.Rect(-15, -15, 15, 15)) {
			t.Errorf("at time %d the planet is at %v and its parent at %v", time, green, red)
		}
	}

	// A centre without a radius is marked, but not drawn as a star.
	c.send(id, object{"type": "updateStar", "id": "centre", "payload": object{"radius": 0}})
	picture, _ := c.render(object{"universeId": id})
	if core := centreOf(picture, func(r, g, _ uint32) bool { return r > 250 && g < 200 }); core != (image.Point{}) {
		t.Errorf("a body of radius 0 shines at %v", core)
	}

	_, caption = c.render(object{"universeId": "sol", "systemId": "saturn"})
	contains(t, caption, "Saturn", "4 bodies")
	if _, caption = c.render(object{"universeId": "sol"}); strings.Contains(caption, "no room") || strings.Contains(caption, "Not drawn") {
		t.Errorf("sol should be drawn and labelled whole: %s", caption)
	}
	contains(t, c.refusal("render_universe", object{"universeId": "sol", "systemId": "satrun"}), `did you mean "saturn"`)

	for _, extreme := range []float64{0, -3, 1e-320, 1.7e308} {
		c.send("sol", object{"type": "updateStar", "id": "saturn", "payload": object{
			"name": "土星\n\u202e", "color": "", "radius": extreme, "orbitalDistance": extreme, "orbitalSpeed": extreme, "orbitOffsetX": extreme,
		}})
		c.send("sol", object{"type": "updateSmallBodyField", "id": "main-belt", "patch": object{"outerRadius": extreme, "particleCount": extreme}})
		c.render(object{"universeId": "sol", "time": 10})
		c.render(object{"universeId": "sol", "systemId": "saturn", "scale": "linear"})
	}

	_, caption = c.render(object{"universeId": c.create(json.RawMessage(shareddata.Read(t, "universe/snapshot-medium.json")))})
	contains(t, caption, "481 bodies", "38 systems, 9 groups, 17 rogue planets and 156 nebulae")
}
