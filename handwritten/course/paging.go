package course

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/fit"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// window is the part of a list that a URI asks for.
type window struct {
	// uri is the list's, without a query.
	uri           string
	limit, offset *int64
	// most bounds a page that was given no limit, if it is not 0. So does its size.
	most int
}

// page returns the window's part of a list, and the URI of the rest, if there is any.
// show returns an item as it is to be sent, and its size.
func page[In, Out any](w window, items []In, show func(In) (Out, int)) (shown []Out, next *string) {
	start := min(int(codec.Or(w.offset, 0)), len(items))
	limit, bytes := int(codec.Or(w.limit, int64(w.most))), 0
	for _, item := range items[start:] {
		if limit > 0 && len(shown) == limit {
			break
		}
		out, size := show(item)
		if bytes += size + 1; w.limit == nil && bytes > spec.LimitPageBytes && len(shown) > 0 {
			break
		}
		shown = append(shown, out)
	}
	switch end := start + len(shown); {
	case end == len(items):
		return shown, nil
	case w.limit != nil:
		return shown, new(fmt.Sprintf("%s?limit=%d&offset=%d", w.uri, limit, end))
	default:
		return shown, new(fmt.Sprintf("%s?offset=%d", w.uri, end))
	}
}

// sized adds to a value the length of its JSON.
func sized[T any](value T, encode func(*codec.Encoder, *T)) (T, int) {
	return value, fit.Size(&value, encode)
}

func pageOfIDs(w window, cards []*content.Card) ([]string, *string) {
	return page(w, cards, func(card *content.Card) (string, int) { return card.ID, len(card.ID) + 2 })
}

// escape makes a name into one segment of a URI.
func escape(name string) string { return strings.ReplaceAll(url.QueryEscape(name), "+", "%20") }
