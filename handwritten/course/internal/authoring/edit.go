package authoring

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Edit gathers the changes to any number of cards. It is the one way to tag a card, so every tag gets its rating.
type Edit struct {
	course *content.Course
	author string
	// documents are notes and stored cards.
	documents, tags, newCards []content.Change
	tagPlaces                 map[string]int
}

// NewEdit returns an edit that signs its new documents as author.
func NewEdit(course *content.Course, author string) *Edit {
	return &Edit{course: course, author: author, tagPlaces: map[string]int{}}
}

// Changes puts new cards last, so that no learner meets one before its note is there and its tags gate it.
func (e *Edit) Changes() []content.Change { return slices.Concat(e.documents, e.tags, e.newCards) }

// Put stores a note or a card that exists, unless it is already so.
func (e *Edit) Put(id, body string, media map[string][]byte) {
	if body != e.course.Body(id) {
		e.documents = append(e.documents, content.Change{ID: id, Body: body, Media: media})
	}
}

func text(name, value string) jsondoc.Field {
	return jsondoc.Field{Name: name, Value: jsondoc.Text(value)}
}

// NewNote returns the document of a note whose data is a list of {name, data}.
func (e *Edit) NewNote(id, shape, data string) string {
	return jsondoc.Object(text("_id", id), text("docType", string(content.KindNote)), text("course", e.course.ID),
		text("id_datashape", shape), text("author", e.author), jsondoc.Field{Name: "data", Value: data})
}

// NewCard is a card to add.
type NewCard struct {
	ID, Note, View string
	Elo            float64
	Tags           []string
	SourceRef      *string
}

// AddCard returns the card's document.
func (e *Edit) AddCard(card NewCard) string {
	// A card's course is the first part of its view's name, not the course's id.
	namespace, _, _ := strings.Cut(card.View, ".")
	fields := []jsondoc.Field{
		text("_id", card.ID), text("docType", string(content.KindCard)), text("course", namespace),
		{Name: "id_displayable_data", Value: jsondoc.Array(jsondoc.Text(card.Note))}, text("id_view", card.View), text("author", e.author),
		{Name: "elo", Value: content.NewRating(card.Elo, card.Tags...)},
	}
	if card.SourceRef != nil {
		fields = append(fields, text("sourceRef", *card.SourceRef))
	}
	body := jsondoc.Object(fields...)
	e.newCards = append(e.newCards, content.Change{ID: card.ID, Body: body})
	e.list(e.course.Lookup(card.ID), card.Tags)
	return body
}

// Tag puts tags on a card, and returns its body with a rating for each. changed counts those that it lacked, or did not rate.
func (e *Edit) Tag(card *content.Card, body string, names []string) (updated string, changed int) {
	e.list(card, names)
	now := content.Card{Rating: gjson.Get(body, "elo").Raw}
	now.Elo, _ = content.GlobalScore(gjson.Parse(now.Rating))
	ratings := jsondoc.Fields(gjson.Get(now.Rating, "tags").Raw)
	rated, start := make(map[string]bool, len(ratings)), gjson.Get(content.NewRating(now.Elo), "global").Raw
	for _, rating := range ratings {
		rated[rating.Name] = true
	}
	for _, name := range names {
		if !rated[name] {
			ratings = append(ratings, jsondoc.Field{Name: name, Value: start})
		}
		if !rated[name] || !card.HasTag(name) {
			changed++
		}
	}
	if len(ratings) == len(rated) {
		return body, changed
	}
	return jsondoc.With(body, "elo", jsondoc.With(now.FullRating(), "tags", jsondoc.Object(ratings...))), changed
}

// Untag takes tags off a card, and returns how many it had.
func (e *Edit) Untag(card *content.Card, names []string) (changed int) {
	unwanted := words.Set(names)
	for _, tag := range card.Tags {
		if unwanted[tag.Name] {
			change := e.tagChange(tag.ID)
			change.Remove, changed = append(change.Remove, card.ID), changed+1
		}
	}
	return changed
}

// SetTags gives a card those tags and no others, and returns its body with ratings to match.
func (e *Edit) SetTags(card *content.Card, body string, names []string) (updated string, changed bool) {
	wanted := words.Set(names)
	dropped := slices.DeleteFunc(content.Names(card.Tags), func(name string) bool { return wanted[name] })
	body, added := e.Tag(card, unrate(body, dropped), names)
	return body, added+e.Untag(card, dropped) > 0
}

// unrate drops a card's ratings for some tags, so that its answers no longer count towards them.
func unrate(body string, names []string) string {
	rating := gjson.Get(body, "elo")
	ratings := rating.Get("tags").Raw
	if kept := jsondoc.Without(ratings, names...); len(jsondoc.Fields(kept)) < len(jsondoc.Fields(ratings)) {
		return jsondoc.With(body, "elo", jsondoc.With(rating.Raw, "tags", kept))
	}
	return body
}

func (e *Edit) list(card *content.Card, names []string) {
	for _, name := range names {
		if card.HasTag(name) {
			continue
		}
		tag, id := e.course.Tag(name), content.TagPrefix+name
		if tag != nil {
			id = tag.ID
		}
		change := e.tagChange(id)
		if change.Add = append(change.Add, card.ID); tag == nil && change.Body == "" {
			change.Body = jsondoc.Object(text("_id", id), text("docType", string(content.KindTag)), text("course", e.course.ID),
				text("name", name), text("snippet", ""), text("wiki", ""), text("author", e.author))
		}
	}
}

func (e *Edit) tagChange(id string) *content.Change {
	if _, found := e.tagPlaces[id]; !found {
		e.tagPlaces[id], e.tags = len(e.tags), append(e.tags, content.Change{ID: id})
	}
	return &e.tags[e.tagPlaces[id]]
}
