// Package content is a course in memory: its documents, indexed for the
// pipeline and for browsing. A store keeps a [Course] current with [Course.Apply].
package content

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/internal/words"
)

// Course may be read by many goroutines, but not during [Course.Apply].
// Callers must not change the slices that it returns.
type Course struct {
	ID string

	// bodies holds every document. A tag's is without its taggedCards.
	bodies map[string]stored
	// cards also holds the ids that tags list but that are not cards.
	cards       map[string]*Card
	byID, byElo []*Card
	slots       int
	freeSlots   []int
	// showing holds the cards that show each note.
	showing map[string][]*Card
	// prints finds notes by what they say.
	prints printIndex
	// orphans holds the notes of deleted cards, for a deletion that was cut short.
	orphans map[string][]string

	tagsByID, tagsByName map[string]*Tag
	tags                 []*Tag

	strategiesByID map[string]*Strategy
	strategies     []*Strategy

	// wants is nil but in a part, which one goroutine uses.
	wants *wants
}

type stored struct {
	kind Kind
	body string
}

// New returns an empty course.
func New(id string) *Course {
	return &Course{
		ID:             id,
		bodies:         map[string]stored{},
		cards:          map[string]*Card{},
		showing:        map[string][]*Card{},
		orphans:        map[string][]string{},
		tagsByID:       map[string]*Tag{},
		tagsByName:     map[string]*Tag{},
		strategiesByID: map[string]*Strategy{},
	}
}

// Body returns a document's JSON, or "" if there is none. A tag's lacks its taggedCards.
func (c *Course) Body(id string) string {
	c.wantID(id)
	return c.bodies[id].body
}

// Kind returns what a document is, or "" if there is none.
func (c *Course) Kind(id string) Kind {
	c.wantID(id)
	return c.bodies[id].kind
}

// Salt varies the learners' weights.
func (c *Course) Salt() string {
	return cmp.Or(gjson.Get(c.Body(ConfigID), "orchestration.salt").String(), "default_salt")
}

// DocumentIDs returns every document's id, in any order.
func (c *Course) DocumentIDs() []string {
	c.wantWhole()
	return slices.Collect(maps.Keys(c.bodies))
}

// Slots returns the length of a table that any card's Slot can index.
func (c *Course) Slots() int { return c.slots }

// Cards returns the cards in id order.
func (c *Course) Cards() []*Card {
	c.wantWhole()
	return c.byID
}

// CardsByElo returns the cards in order of rating, then of id.
func (c *Course) CardsByElo() []*Card {
	c.wantWhole()
	return c.byElo
}

// Lookup returns the card of that id, which may be one that does not exist.
// An id that the course has never heard of has no slot.
func (c *Course) Lookup(id string) *Card {
	c.wantID(id)
	if card := c.cards[id]; card != nil {
		return card
	}
	return &Card{ID: id, Slot: -1, Elo: DefaultElo}
}

// SuggestCard quotes an id that is no card's, with what was probably meant.
func (c *Course) SuggestCard(id string) string {
	c.wantWhole()
	if cards := c.showing[id]; len(cards) > 0 {
		return words.Quote(id) + " (a note; its card is " + words.Quote(cards[0].ID) + ")"
	}
	// Only its neighbours are tried, so that a mistake stays cheap in a large course.
	const reach = 500
	at, _ := slices.BinarySearchFunc(c.byID, &Card{ID: id}, compareIDs)
	return words.Suggest(id, IDs(c.byID[max(0, at-reach):min(len(c.byID), at+reach)]))
}

// MissingCards returns the ids that are no card's, without repeats.
func (c *Course) MissingCards(ids []string) []string {
	return slices.DeleteFunc(words.Distinct(ids), func(id string) bool { return c.Kind(id) == KindCard })
}

// CardsShowing returns the cards that show a note, in id order.
func (c *Course) CardsShowing(noteID string) []*Card {
	if c.wants != nil {
		ask(c.wants.links, Digest(noteID))
		ask(c.wants.links, severalNotesLink)
	}
	return c.showing[noteID]
}

// NotesOfDeleted returns the notes that a deleted card showed, if its store recalls them.
func (c *Course) NotesOfDeleted(id string) []string { return c.orphans[id] }

// Tags returns the tags in id order.
func (c *Course) Tags() []*Tag { return c.tags }

// Tag returns the tag of that name, or nil.
func (c *Course) Tag(name string) *Tag { return c.tagsByName[name] }

// TagByID returns the tag that a document holds, or nil.
func (c *Course) TagByID(id string) *Tag { return c.tagsByID[id] }

// SuggestTag quotes a name that is no tag's, with what was probably meant.
func (c *Course) SuggestTag(name string) string { return words.Suggest(name, Names(c.tags)) }

// MissingTags returns the names that are no tag's, without repeats.
func (c *Course) MissingTags(names []string) []string {
	return slices.DeleteFunc(words.Distinct(names), func(name string) bool { return c.Tag(name) != nil })
}

// Strategies returns the stored strategies in id order.
func (c *Course) Strategies() []*Strategy { return c.strategies }

// Strategy returns the strategy of that id, or nil.
func (c *Course) Strategy(id string) *Strategy { return c.strategiesByID[id] }

func (c *Course) indexTags() {
	c.tags = slices.SortedFunc(maps.Values(c.tagsByID), compareTags)
	clear(c.tagsByName)
	for i, tag := range c.tags {
		tag.Index = i
		if c.tagsByName[tag.Name] == nil || tag.ID == TagPrefix+tag.Name {
			c.tagsByName[tag.Name] = tag
		}
	}
}

func (c *Course) indexCards() {
	c.byID = c.byID[:0]
	for _, card := range c.cards {
		if card.Exists {
			c.byID = append(c.byID, card)
		}
	}
	slices.SortFunc(c.byID, compareIDs)
	c.byElo = slices.Clone(c.byID)
	slices.SortFunc(c.byElo, compareElos)
}

func compareIDs(a, b *Card) int { return strings.Compare(a.ID, b.ID) }
func compareTags(a, b *Tag) int { return strings.Compare(a.ID, b.ID) }

func compareElos(a, b *Card) int {
	if a.Elo != b.Elo {
		return cmp.Compare(a.Elo, b.Elo)
	}
	return compareIDs(a, b)
}

// CompareStrategies orders strategies by id.
func CompareStrategies(a, b *Strategy) int { return strings.Compare(a.ID, b.ID) }
