package content

import (
	"maps"
	"slices"
)

// wants is what has been asked of a part of a course. A key is true until it has been handed to the store.
type wants struct {
	ids, links map[string]bool
	whole      bool
}

// The links that do not depend on a document's content.
const (
	tagLink          = "tag"
	strategyLink     = "strategy"
	severalNotesLink = "several notes"
)

// Link returns the key by which a part asks for a document other than its id: a note's fingerprint, or a card's note.
func Link(id, body string) string {
	switch KindOf(id, body) {
	case KindTag:
		return tagLink
	case KindStrategy:
		return strategyLink
	case KindNote:
		return Fingerprint(body)
	case KindCard:
		if notes := notesOf(body); len(notes) == 1 {
			return Digest(notes[0])
		} else if notes != nil {
			return severalNotesLink
		}
	}
	return ""
}

// LinkPrefix returns how vue-skuilder starts the ids of a link's documents, or "" if only their content tells.
func LinkPrefix(link string) string {
	return map[string]string{tagLink: TagPrefix, strategyLink: StrategyPrefix}[link]
}

// NewPart returns an empty course that notes what it is asked for. A store gives it that, and has the
// work done again, until [Course.Wanted] has nothing new. Its tags list only the cards that it has.
func NewPart(id string) *Course {
	c := New(id)
	c.wants = &wants{ids: map[string]bool{ConfigID: true}, links: map[string]bool{tagLink: true, strategyLink: true}}
	return c
}

// Wanted returns the ids and the links that a part has been asked for since the last call, and whether only the whole course would have done.
func (c *Course) Wanted() (ids, links []string, whole bool) {
	take := func(asked map[string]bool) []string {
		fresh := slices.DeleteFunc(slices.Sorted(maps.Keys(asked)), func(key string) bool { return !asked[key] })
		for _, key := range fresh {
			asked[key] = false
		}
		return fresh
	}
	whole, c.wants.whole = c.wants.whole, false
	return slices.DeleteFunc(take(c.wants.ids), func(id string) bool { return c.bodies[id].body != "" }), take(c.wants.links), whole
}

func ask(asked map[string]bool, key string) {
	if _, known := asked[key]; !known {
		asked[key] = true
	}
}

func (c *Course) wantID(id string) {
	if c.wants != nil {
		ask(c.wants.ids, id)
	}
}

func (c *Course) wantWhole() {
	if c.wants != nil {
		c.wants.whole = true
	}
}
