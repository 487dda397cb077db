package course

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

const cardsPerPage = 50

func (h *handler) ReadCards(ctx context.Context, p spec.CardsParams) (spec.CardList, error) {
	return read(ctx, h, func(course *content.Course) (spec.CardList, error) {
		return listCards(course, window{uri: "cards://all", limit: p.Limit, offset: p.Offset}, "all", course.Cards()), nil
	})
}

func (h *handler) ReadCardsByTag(ctx context.Context, p spec.CardsByTagParams) (spec.CardList, error) {
	return read(ctx, h, func(course *content.Course) (spec.CardList, error) {
		tag, err := findTag(course, p.TagName)
		if err != nil {
			return spec.CardList{}, err
		}
		w := window{uri: "cards://tag/" + escape(p.TagName), limit: p.Limit, offset: p.Offset}
		return listCards(course, w, "tag:"+p.TagName, tag.Cards()), nil
	})
}

func (h *handler) ReadCardsByShape(ctx context.Context, p spec.CardsByShapeParams) (spec.CardList, error) {
	return read(ctx, h, func(course *content.Course) (spec.CardList, error) {
		// Notes can have a shape that the config does not declare.
		shape, err := course.Shape(p.ShapeName)
		cards := course.CardsOfShape(cmp.Or(shape.Name, p.ShapeName), math.MaxInt)
		if err != nil && cards == nil {
			return spec.CardList{}, missing{err}
		}
		w := window{uri: "cards://shape/" + escape(p.ShapeName), limit: p.Limit, offset: p.Offset}
		return listCards(course, w, "shape:"+p.ShapeName, cards), nil
	})
}

func (h *handler) ReadCardsByElo(ctx context.Context, p spec.CardsByEloParams) (spec.CardList, error) {
	low, high, err := parseRange(p.EloRange)
	if err != nil {
		return spec.CardList{}, mistake(err)
	}
	return read(ctx, h, func(course *content.Course) (spec.CardList, error) {
		cards := course.CardsByElo()
		cards = cards[sort.Search(len(cards), func(i int) bool { return cards[i].Elo >= low }):]
		cards = cards[:sort.Search(len(cards), func(i int) bool { return cards[i].Elo > high })]
		w := window{uri: "cards://elo/" + escape(p.EloRange), limit: p.Limit, offset: p.Offset}
		return listCards(course, w, "elo:"+p.EloRange, cards), nil
	})
}

func parseRange(text string) (low, high float64, err error) {
	const highest = 5000
	from, to, _ := strings.Cut(text, "-")
	low, lowErr := strconv.ParseFloat(strings.TrimSpace(from), 64)
	high, highErr := strconv.ParseFloat(strings.TrimSpace(to), 64)
	if lowErr == nil && highErr == nil && low <= high && high <= highest {
		return low, high, nil
	}
	return 0, 0, fmt.Errorf("the range %s must be min-max, such as 900-1100, with 0 <= min <= max <= %d", words.Quote(text), highest)
}

func (h *handler) ReadCard(ctx context.Context, p spec.CardParams) (spec.Card, error) {
	return readPart(ctx, h, oneCard(p.CardID), func(course *content.Course) (spec.Card, error) {
		card := course.Lookup(p.CardID)
		if !card.Exists {
			return spec.Card{}, notFound("no card %s; cards://all lists them", course.SuggestCard(p.CardID))
		}
		return showCard(course, card), nil
	})
}

func listCards(course *content.Course, w window, filter string, cards []*content.Card) spec.CardList {
	w.most = cardsPerPage
	list := spec.CardList{Total: int64(len(cards)), Limit: codec.Or(w.limit, cardsPerPage), Filter: filter}
	list.Page = codec.Or(w.offset, 0)/list.Limit + 1
	list.Cards, list.Next = page(w, cards, func(card *content.Card) (spec.Card, int) {
		shown, size := sized(showCard(course, card), spec.EncodeCard)
		if w.limit != nil || size <= spec.LimitPageBytes {
			return shown, size
		}
		shown.Data, shown.Metadata, shown.Next = nil, nil, new("cards://"+escape(card.ID))
		return sized(shown, spec.EncodeCard)
	})
	return list
}

func showCard(course *content.Course, card *content.Card) spec.Card {
	body := course.Body(card.ID)
	shown := spec.Card{
		CardID: card.ID, Datashape: course.ShapeOf(card), Tags: content.Names(card.Tags), Elo: card.Elo,
		SourceRef: optionalText(body, "sourceRef"),
		Metadata:  otherFields(body, "id_displayable_data", "id_view", "elo", "sourceRef"),
	}
	for _, field := range course.Data(card) {
		entry := spec.CardField{Name: field.Name}
		if field.Value != "" {
			entry.Data = json.RawMessage(field.Value)
		}
		shown.Data = append(shown.Data, entry)
	}
	return shown
}

func optionalText(body, field string) *string {
	if text := gjson.Get(body, field).Str; text != "" {
		return &text
	}
	return nil
}

// otherFields returns the fields of a document that its resource does not show elsewhere, or nil.
func otherFields(body string, shown ...string) json.RawMessage {
	if rest := jsondoc.Without(body, append(shown, "_id", "_rev", "docType", "course")...); rest != "{}" {
		return json.RawMessage(rest)
	}
	return nil
}
