//go:build unix

package browsertest

import "fmt"

// Keys that [Browser.Type] takes within its text.
const (
	TabKey = "\uE004"
	Enter  = "\uE007"
	Escape = "\uE00C"
	End    = "\uE010"
	Home   = "\uE011"
	Left   = "\uE012"
	Up     = "\uE013"
	Right  = "\uE014"
	Down   = "\uE015"
)

// Point is a place on the page, in CSS pixels.
type Point struct{ X, Y int }

func (b *Browser) act(device string, actions ...object) {
	b.t.Helper()
	b.post("/actions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

// Type presses keys, one after another, wherever the focus is.
func (b *Browser) Type(text string) {
	b.t.Helper()
	var actions []object
	for _, key := range text {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	b.act("key", actions...)
}

// Centre returns the middle of the first element that a selector matches.
func (b *Browser) Centre(selector string) Point {
	b.t.Helper()
	return Value[Point](b, fmt.Sprintf(`((box) => ({x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2)}))($(%q).getBoundingClientRect())`, selector))
}

// Click clicks with the mouse where an element is, so whatever covers it gets the click.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	at := b.Centre(selector)
	b.Drag(at, at)
}

// Drag presses the mouse at one point and releases it at another, which may be the same.
func (b *Browser) Drag(from, to Point) {
	b.t.Helper()
	b.Press(from)
	b.Release(to)
}

// Press moves the mouse to a point, and holds its button down.
func (b *Browser) Press(at Point) {
	b.t.Helper()
	b.act("pointer", object{"type": "pointerMove", "x": at.X, "y": at.Y, "duration": 0}, object{"type": "pointerDown", "button": 0})
}

// Release moves the mouse to a point, and lets its button go.
func (b *Browser) Release(at Point) {
	b.t.Helper()
	b.act("pointer", object{"type": "pointerMove", "x": at.X, "y": at.Y, "duration": 0}, object{"type": "pointerUp", "button": 0})
}

// Scroll turns the wheel over a point.
func (b *Browser) Scroll(at Point, pixels int) {
	b.t.Helper()
	b.act("wheel", object{"type": "scroll", "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": pixels})
}
