package codec

import (
	"slices"
	"strconv"
	"strings"
)

// step is the place within one enclosing array or object.
type step struct {
	inObject bool
	// key is the offset of the current member's name, or -1 before it.
	key   int
	index int
}

// locate works out each fault's JSON Pointer, in one pass over a well-formed document.
func locate(buf []byte, faults []fault) []Fault {
	order := make([]int, len(faults))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return faults[a].offset - faults[b].offset })

	located := make([]Fault, len(faults))
	var path []step
	pos := 0
	for _, i := range order {
		f := faults[i]
		for ; pos < f.offset; pos++ {
			path, pos = advance(buf, path, pos)
		}
		pointer := pointerOf(buf, path)
		if f.member != nil {
			pointer += segment(*f.member)
		}
		located[i] = Fault{Pointer: pointer + f.below, Message: f.message}
	}
	return located
}

// advance takes in the token at pos, and returns the offset of its last byte.
func advance(buf []byte, path []step, pos int) ([]step, int) {
	last := len(path) - 1
	switch buf[pos] {
	case '{', '[':
		path = append(path, step{inObject: buf[pos] == '{', key: -1})
	case '}', ']':
		path = path[:last]
	case ',':
		path[last].key = -1
		path[last].index++
	case '"':
		if last >= 0 && path[last].key < 0 {
			path[last].key = pos
		}
		pos = endOfString(buf, pos)
	}
	return path, pos
}

func pointerOf(buf []byte, path []step) string {
	var pointer strings.Builder
	for _, s := range path {
		if !s.inObject {
			pointer.WriteString("/" + strconv.Itoa(s.index))
		} else if s.key >= 0 {
			scan := Decoder{buf: buf, pos: s.key}
			pointer.WriteString(segment(string(scan.text())))
		}
	}
	return pointer.String()
}

func segment(name string) string { return "/" + PointerToken(shorten(name)) }

// PointerToken returns a member's name as a JSON Pointer spells it.
func PointerToken(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}
