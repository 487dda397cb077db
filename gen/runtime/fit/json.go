package fit

import (
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// Cut is a part of a value that [JSON] shortened.
type Cut struct {
	Pointer string
	// Kept and Of count the Unit: bytes, items or fields.
	Kept, Of int
	Unit     string
}

func (c Cut) String() string {
	return fmt.Sprintf("%s has the first %d of its %d %s", c.Pointer, c.Kept, c.Of, c.Unit)
}

// bytesPerMember is how much of a text is kept for each member that is kept of a list or an object.
const bytesPerMember = 16

// JSON cuts the longest texts, lists and objects within an object until it takes at most size bytes, and ends
// each cut text with an ellipsis. The object keeps all its own fields and, with keepLists, the items of its own lists if they fit.
func JSON(object string, size int, keepLists bool) (string, []Cut) {
	root := gjson.Parse(object)
	for members := size / bytesPerMember; ; members = members * 2 / 3 {
		a := abridger{size: size, members: members, keepLists: keepLists && members > 0}
		if a.value(root, "", 0); len(a.out) <= size || members == 0 {
			return string(a.out), a.cuts
		}
	}
}

// abridger is one try, which gives up once it is past the size.
type abridger struct {
	size, members int
	keepLists     bool
	out           []byte
	cuts          []Cut
}

func (a *abridger) value(value gjson.Result, at string, depth int) {
	// Ids and numbers of a usual length are never cut.
	longest := max(a.members*bytesPerMember, 100)
	switch text := value.Str; {
	case value.IsObject():
		a.container(value, at, depth, "{}", "fields")
	case value.IsArray():
		a.container(value, at, depth, "[]", "items")
	case len(text) > longest:
		longest = runeStart(text, longest)
		a.out = wire.AppendString(a.out, []byte(text[:longest]+ellipsis))
		a.cuts = append(a.cuts, Cut{at, longest, len(text), "bytes"})
	default:
		a.out = append(a.out, value.Raw...)
	}
}

func (a *abridger) container(value gjson.Result, at string, depth int, brackets, unit string) {
	whole := depth == 0 || depth == 1 && a.keepLists && value.IsArray()
	a.out = append(a.out, brackets[0])
	kept, count := 0, 0
	for key, member := range value.ForEach {
		if len(a.out) > a.size && a.members > 0 {
			return
		}
		if count++; kept >= a.members && !whole {
			continue
		}
		if kept++; kept > 1 {
			a.out = append(a.out, ',')
		}
		step := strconv.Itoa(kept - 1)
		if value.IsObject() {
			a.out, step = append(append(a.out, key.Raw...), ':'), codec.PointerToken(key.Str)
		}
		a.value(member, at+"/"+step, depth+1)
	}
	a.out = append(a.out, brackets[1])
	if kept < count {
		a.cuts = append(a.cuts, Cut{at, kept, count, unit})
	}
}
