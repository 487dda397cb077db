package content

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Change is a change to one document: what a write asks of a store, and what a store reports.
type Change struct {
	ID string
	// Body is the whole document, but for a tag's taggedCards. It is empty if only
	// Add and Remove apply. With Delete, it is what the store may keep as a tombstone.
	Body   string
	Delete bool
	// Add and Remove change the ids that a tag lists. With Relist, Add is the whole list.
	Add, Remove []string
	Relist      bool
	// Media are the bytes of those attachments in Body that the store does not have yet, by name.
	Media map[string][]byte
	// Baseline, if set, is kept apart from the documents, for the next import to tell an edit by.
	Baseline string
}

// EditsDocument reports whether the change has more than a Baseline.
func (c Change) EditsDocument() bool { return c.Body != "" || c.Delete || len(c.Add)+len(c.Remove) > 0 }

// Whole returns the change that stores a whole document, taggedCards and all.
func Whole(id, body string) Change {
	if KindOf(id, body) != KindTag {
		return Change{ID: id, Body: body}
	}
	body, listed := SplitTag(body)
	return Change{ID: id, Body: body, Add: listed, Relist: true}
}

// Render returns the whole document that a change would leave.
func (c *Course) Render(change Change) string {
	body := cmp.Or(change.Body, c.Body(change.ID))
	if change.Delete || KindOf(change.ID, body) != KindTag {
		return body
	}
	listed := []string{}
	if tag := c.tagsByID[change.ID]; tag != nil && !change.Relist {
		removed := words.Set(change.Remove)
		listed = slices.DeleteFunc(IDs(tag.Listed), func(id string) bool { return removed[id] })
	}
	return jsondoc.With(body, "taggedCards", jsondoc.Of(append(listed, change.Add...)))
}

// resortAbove is the number of changes past which sorting afresh beats keeping order.
const resortAbove = 500

// Apply makes changes, in order.
func (c *Course) Apply(changes []Change) {
	a := applier{Course: c, bulk: len(changes) > resortAbove}
	if a.bulk {
		c.prints = printIndex{}
	}
	for _, change := range changes {
		a.apply(change)
	}
	if a.bulk {
		c.indexCards()
	}
	if a.tagsChanged {
		c.indexTags()
	}
	if a.strategiesChanged {
		c.strategies = slices.SortedFunc(maps.Values(c.strategiesByID), CompareStrategies)
	}
}

type applier struct {
	*Course
	bulk, tagsChanged, strategiesChanged bool
}

func (a *applier) apply(change Change) {
	switch {
	case change.Delete:
		a.remove(change.ID)
		if notes := notesOf(change.Body); notes != nil {
			a.orphans[change.ID] = notes
		}
	case change.Body != "":
		a.put(change.ID, change.Body)
	}
	if tag := a.tagsByID[change.ID]; tag != nil {
		if change.Relist {
			change.Remove = IDs(tag.Listed)
		}
		a.unlist(tag, change.Remove)
		a.list(tag, change.Add)
	}
}

func (a *applier) put(id, body string) {
	kind := KindOf(id, body)
	if kind != KindTag || a.Kind(id) != KindTag {
		a.remove(id)
	}
	a.bodies[id] = stored{kind, body}
	switch kind {
	case KindCard:
		a.addCard(id, body)
	case KindNote:
		a.prints.add(id, body)
	case KindTag:
		a.putTag(id, body)
	case KindStrategy:
		a.strategiesByID[id], a.strategiesChanged = ParseStrategy(id, body), true
	}
}

func (a *applier) remove(id string) {
	switch a.Kind(id) {
	case KindCard:
		a.removeCard(a.cards[id])
	case KindNote:
		a.prints.remove(id, a.Body(id))
	case KindTag:
		a.unlist(a.tagsByID[id], IDs(a.tagsByID[id].Listed))
		delete(a.tagsByID, id)
		a.tagsChanged = true
	case KindStrategy:
		delete(a.strategiesByID, id)
		a.strategiesChanged = true
	}
	delete(a.bodies, id)
	delete(a.orphans, id)
}

// admit returns the card of an id, and gives a new one a slot.
func (a *applier) admit(id string) *Card {
	if card := a.cards[id]; card != nil {
		return card
	}
	// The id may be a slice of a large document, which must not be kept alive.
	card := &Card{ID: strings.Clone(id), Slot: a.slots, Elo: DefaultElo}
	if last := len(a.freeSlots) - 1; last >= 0 {
		card.Slot, a.freeSlots = a.freeSlots[last], a.freeSlots[:last]
	} else {
		a.slots++
	}
	a.cards[card.ID] = card
	return card
}

func (a *applier) addCard(id, body string) {
	card, rating := a.admit(id), gjson.Get(body, "elo")
	card.Exists, card.Notes, card.Rating = true, notesOf(body), rating.Raw
	card.Elo, _ = GlobalScore(rating)
	for _, note := range card.Notes {
		a.showing[note] = insert(a.showing[note], card, compareIDs)
	}
	for _, tag := range card.Tags {
		tag.countUnrated(card, 1)
	}
	if !a.bulk {
		a.byID = insert(a.byID, card, compareIDs)
		a.byElo = insert(a.byElo, card, compareElos)
	}
}

func (a *applier) removeCard(card *Card) {
	if !a.bulk {
		a.byID = extract(a.byID, card, compareIDs)
		a.byElo = extract(a.byElo, card, compareElos)
	}
	for _, note := range card.Notes {
		if a.showing[note] = extract(a.showing[note], card, compareIDs); len(a.showing[note]) == 0 {
			delete(a.showing, note)
		}
	}
	for _, tag := range card.Tags {
		tag.countUnrated(card, -1)
	}
	card.Exists, card.Notes, card.Elo, card.Rating = false, nil, DefaultElo, ""
	a.forgetIfUnused(card)
}

func (a *applier) forgetIfUnused(card *Card) {
	if !card.Exists && len(card.Tags) == 0 {
		delete(a.cards, card.ID)
		a.freeSlots = append(a.freeSlots, card.Slot)
	}
}

func (a *applier) putTag(id, body string) {
	name := cmp.Or(gjson.Get(body, "name").Str, strings.TrimPrefix(id, TagPrefix))
	tag := a.tagsByID[id]
	if tag != nil && tag.Name == name {
		return
	}
	if tag == nil {
		tag = &Tag{ID: id}
		a.tagsByID[id] = tag
	}
	tag.Name, tag.Unrated, a.tagsChanged = name, 0, true
	for _, card := range tag.Listed {
		tag.countUnrated(card, 1)
	}
}

func (a *applier) list(tag *Tag, ids []string) {
	for _, id := range ids {
		card := a.admit(id)
		if at, listed := slices.BinarySearchFunc(card.Tags, tag, compareTags); !listed {
			card.Tags = slices.Insert(card.Tags, at, tag)
			tag.Listed = append(tag.Listed, card)
			tag.countUnrated(card, 1)
		}
	}
}

func (a *applier) unlist(tag *Tag, ids []string) {
	gone := map[*Card]bool{}
	for _, id := range ids {
		if card := a.cards[id]; card != nil && slices.Contains(card.Tags, tag) {
			gone[card] = true
			tag.countUnrated(card, -1)
			card.Tags = extract(card.Tags, tag, compareTags)
			a.forgetIfUnused(card)
		}
	}
	if len(gone) > 0 {
		tag.Listed = slices.DeleteFunc(tag.Listed, func(card *Card) bool { return gone[card] })
	}
}

func notesOf(card string) []string { return jsondoc.Strings(gjson.Get(card, "id_displayable_data")) }

func insert[T any](sorted []T, item T, compare func(a, b T) int) []T {
	at, _ := slices.BinarySearchFunc(sorted, item, compare)
	return slices.Insert(sorted, at, item)
}

func extract[T any](sorted []T, item T, compare func(a, b T) int) []T {
	if at, found := slices.BinarySearchFunc(sorted, item, compare); found {
		return slices.Delete(sorted, at, at+1)
	}
	return sorted
}
