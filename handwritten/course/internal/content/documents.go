package content

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/config"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

// Kind is what a document is. Most kinds are docType values.
type Kind string

// The kinds of document.
const (
	KindConfig   Kind = "CourseConfig"
	KindCard     Kind = "CARD"
	KindNote     Kind = "DISPLAYABLE_DATA"
	KindTag      Kind = "TAG"
	KindStrategy Kind = "NAVIGATION_STRATEGY"
	KindOther    Kind = "other"
)

// Ids that vue-skuilder gives a meaning to.
const (
	ConfigID       = "CourseConfig"
	TagPrefix      = "TAG-"
	StrategyPrefix = "NAVIGATION_STRATEGY-"
)

// DefaultElo is the rating of a card or a learner that has none.
const DefaultElo = 1000

// KindOf tells what a document is. Cards and notes go by docType, since older
// ones have bare ids; strategies go by id, as vue-skuilder finds them.
func KindOf(id, body string) Kind {
	switch {
	case id == ConfigID:
		return KindConfig
	case strings.HasPrefix(id, StrategyPrefix):
		return KindStrategy
	}
	docType := gjson.Get(body, "docType").Str
	for _, kind := range []Kind{KindCard, KindNote, KindTag} {
		if docType == string(kind) {
			return kind
		}
	}
	return KindOther
}

// Card is a card, or just an id that a tag, a review or a strategy takes for one.
type Card struct {
	ID     string
	Exists bool
	// Slot is a small number that no other card of the course has, below [Course.Slots].
	Slot int
	// Elo is the global score in Rating, which is the document's elo field as written.
	Elo    float64
	Rating string
	// Tags are those that list the id, in id order.
	Tags  []*Tag
	Notes []string

	collation collationKey
}

// HasTag reports whether a tag of that name lists the card.
func (c *Card) HasTag(name string) bool {
	return slices.ContainsFunc(c.Tags, func(tag *Tag) bool { return tag.Name == name })
}

// Rates reports whether the card has a rating for a tag. An answer counts towards a learner's tag only if it has.
func (c *Card) Rates(name string) bool {
	for tag := range gjson.Get(c.Rating, "tags").ForEach {
		if tag.Str == name {
			return true
		}
	}
	return false
}

// Attempts returns how many answers have moved the card's rating.
func (c *Card) Attempts() float64 {
	return max(gjson.Get(c.Rating, "global.count").Num, gjson.Get(c.Rating, "count").Num)
}

// FullRating returns the card's rating in the current form, whichever it is stored in.
func (c *Card) FullRating() string {
	switch stored := gjson.Parse(c.Rating); {
	case stored.Get("global.score").Type == gjson.Number:
		return c.Rating
	case stored.Get("score").Exists():
		return jsondoc.With(NewRating(c.Elo), "global", c.Rating)
	}
	return NewRating(c.Elo)
}

// NewRating returns the rating of a card that nobody has answered, with the same score for each of its tags.
func NewRating(score float64, tags ...string) string {
	start := `{"score":` + strconv.FormatFloat(score, 'f', -1, 64) + `,"count":0}`
	fields := make([]jsondoc.Field, len(tags))
	for i, tag := range tags {
		fields[i] = jsondoc.Field{Name: tag, Value: start}
	}
	return `{"global":` + start + `,"tags":` + jsondoc.Object(fields...) + `,"misc":{}}`
}

// GlobalScore reads a rating in any of its forms: a number, {score} or {global: {score}}.
func GlobalScore(elo gjson.Result) (score float64, found bool) {
	for _, path := range []string{"global.score", "score", "@this"} {
		if form := elo.Get(path); form.Type == gjson.Number && !math.IsInf(form.Num, 0) {
			return form.Num, true
		}
	}
	return DefaultElo, false
}

// IDs returns the cards' ids.
func IDs(cards []*Card) []string {
	ids := make([]string, len(cards))
	for i, card := range cards {
		ids[i] = card.ID
	}
	return ids
}

// Tag is a tag document.
type Tag struct {
	ID, Name string
	// Index is the tag's place in [Course.Tags].
	Index int
	// Listed is taggedCards, without repeats. It may hold ids that are not cards.
	Listed []*Card
	// Unrated counts its cards that have no rating for it.
	Unrated int
}

func (t *Tag) countUnrated(card *Card, step int) {
	if card.Exists && !card.Rates(t.Name) {
		t.Unrated += step
	}
}

// Cards returns the listed cards that exist.
func (t *Tag) Cards() []*Card {
	return slices.DeleteFunc(slices.Clone(t.Listed), func(card *Card) bool { return !card.Exists })
}

// Count returns the number of listed cards that exist.
func (t *Tag) Count() int {
	n := 0
	for _, card := range t.Listed {
		if card.Exists {
			n++
		}
	}
	return n
}

// Names returns the tags' names.
func Names(tags []*Tag) []string {
	names := make([]string, len(tags))
	for i, tag := range tags {
		names[i] = tag.Name
	}
	return names
}

// SplitTag parts a whole tag document into the rest of its body and the ids that it lists.
func SplitTag(whole string) (body string, listed []string) {
	return jsondoc.Without(whole, "taggedCards"), jsondoc.Strings(gjson.Get(whole, "taggedCards"))
}

// Strategy is a strategy document, stored or drafted.
type Strategy struct {
	ID, Name, Description, Class string
	// Data is serializedData.
	Data string
	// Learnable says whether Weight and Confidence were given.
	Learnable          bool
	Weight, Confidence float64
	StaticWeight       bool
	// Config reads Data the first time that it is called.
	Config func() config.Reading
}

// ParseStrategy reads a strategy document, however untidy.
func ParseStrategy(id, body string) *Strategy {
	s := &Strategy{
		ID:           id,
		Name:         gjson.Get(body, "name").Str,
		Description:  gjson.Get(body, "description").Str,
		Class:        gjson.Get(body, "implementingClass").Str,
		Data:         gjson.Get(body, "serializedData").Str,
		Learnable:    gjson.Get(body, "learnable.weight").Type == gjson.Number,
		Weight:       gjson.Get(body, "learnable.weight").Num,
		Confidence:   gjson.Get(body, "learnable.confidence").Num,
		StaticWeight: gjson.Get(body, "staticWeight").Bool(),
	}
	s.Config = sync.OnceValue(func() config.Reading { return config.Read(s.Class, s.Data) })
	return s
}

// StrategyIDs returns the strategies' ids.
func StrategyIDs(strategies []*Strategy) []string {
	ids := make([]string, len(strategies))
	for i, s := range strategies {
		ids[i] = s.ID
	}
	return ids
}
