package authoring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/course/internal/words"
)

type noteDocument struct {
	ID      string       `json:"_id"`
	DocType content.Kind `json:"docType"`
	Course  string       `json:"course"`
	Shape   string       `json:"id_datashape"`
	Author  string       `json:"author"`
}

type cardDocument struct {
	ID      string       `json:"_id"`
	DocType content.Kind `json:"docType"`
	// Namespace is the first part of the view's name, not the course's id.
	Namespace string   `json:"course"`
	Notes     []string `json:"id_displayable_data"`
	View      string   `json:"id_view"`
	Author    string   `json:"author"`
	SourceRef *string  `json:"sourceRef,omitempty"`
}

func newRating(score float64) string {
	return fmt.Sprintf(`{"global":{"score":%s,"count":0},"tags":{},"misc":{}}`, jsondoc.Of(score))
}

// CreateCard plans a note, its tags, and last its cards, so that no learner meets one before its tags gate it.
func CreateCard(course *content.Course, w storage.Writer, in spec.CreateCardInput) (out spec.CreateCardOutput, changes []content.Change, err error) {
	shape, err := course.Shape(in.Datashape)
	if err != nil {
		return out, nil, fmt.Errorf("/datashape: %w", err)
	}
	if len(shape.Views) == 0 {
		return out, nil, fmt.Errorf("/datashape: no view shows %s, so it can have no cards; give it a question type in CourseConfig", shape.Name)
	}
	data, warnings, err := mergeData(course, shape, "[]", in.Data)
	if err != nil {
		return out, nil, err
	}
	if err := checkTagNames(course, in.Tags); err != nil {
		return out, nil, err
	}
	noteID := "dd-" + w.NewID("note")
	// An earlier card of the same request may since have been edited into another.
	for course.Kind(noteID) != "" && !jsondoc.Equal(gjson.Get(course.Body(noteID), "data").Raw, data) {
		noteID = "dd-" + w.NewID(noteID)
	}
	out = spec.CreateCardOutput{InitialElo: in.EloOrDefault(), Warnings: append(warnings, nearTags(course, in.Tags)...)}
	var cards []content.Change
	for _, view := range words.Distinct(shape.Views) {
		id := "c-" + w.NewID(noteID+view)
		if out.CardIDs = append(out.CardIDs, id); course.Kind(id) == "" {
			namespace, _, _ := strings.Cut(view, ".")
			body := jsondoc.Of(cardDocument{id, content.KindCard, namespace, []string{noteID}, view, w.Author, in.SourceRef})
			cards = append(cards, content.Change{ID: id, Body: jsondoc.With(body, "elo", newRating(out.InitialElo))})
		}
	}
	out.CardID, out.Created = out.CardIDs[0], cards != nil
	if !out.Created {
		out.Warnings = []string{"the same call has already made this card, so nothing was added; for a second copy, give a new requestId"}
		return out, nil, nil
	}
	if course.Kind(noteID) == "" {
		note := jsondoc.Of(noteDocument{noteID, content.KindNote, course.ID, shape.Name, w.Author})
		changes = append(changes, content.Change{ID: noteID, Body: jsondoc.With(note, "data", data)})
	}
	return out, slices.Concat(changes, addTags(course, w, in.Tags, out.CardIDs), cards), nil
}

// UpdateCard plans the changes to a card, its note and its tags.
func UpdateCard(course *content.Course, w storage.Writer, in spec.UpdateCardInput) (out spec.UpdateCardOutput, changes []content.Change, err error) {
	card := course.Lookup(in.CardID)
	if !card.Exists {
		return out, nil, fmt.Errorf("/cardId: no card %s; cards://all lists them", course.SuggestCard(in.CardID))
	}
	if err := checkTagNames(course, in.Tags); err != nil {
		return out, nil, err
	}
	out.CardID = card.ID
	if in.Data != nil {
		if changes, out.Warnings, err = updateNote(course, card, in); err != nil {
			return out, nil, err
		}
		out.Changes.Data = changes != nil
	}
	body := course.Body(card.ID)
	if in.Elo != nil {
		body, out.Changes.Elo = setField(body, "elo", newRating(*in.Elo))
	}
	if in.SourceRef != nil {
		body, out.Changes.SourceRef = setField(body, "sourceRef", jsondoc.Of(*in.SourceRef))
	}
	if out.Changes.Elo || out.Changes.SourceRef {
		changes = append(changes, content.Change{ID: card.ID, Body: body})
	}
	if in.Tags != nil {
		dropped := slices.DeleteFunc(content.Names(card.Tags), func(name string) bool { return slices.Contains(in.Tags, name) })
		retagged := append(addTags(course, w, in.Tags, []string{card.ID}), removeTags(course, dropped, []string{card.ID})...)
		changes, out.Changes.Tags = append(changes, retagged...), retagged != nil
		out.Warnings = append(out.Warnings, nearTags(course, in.Tags)...)
	}
	return out, changes, nil
}

func setField(body, name, value string) (updated string, changed bool) {
	if jsondoc.Equal(jsondoc.Member(body, name).Raw, value) {
		return body, false
	}
	return jsondoc.With(body, name, value), true
}

func updateNote(course *content.Course, card *content.Card, in spec.UpdateCardInput) ([]content.Change, []string, error) {
	noteID := course.NoteOf(card)
	if noteID == "" {
		return nil, nil, fmt.Errorf("/data: the note of card %s is missing; delete the card and create it again", words.Quote(card.ID))
	}
	shape, err := course.Shape(course.ShapeOf(card))
	if err != nil {
		shape = content.Shape{Name: course.ShapeOf(card)}
	}
	data, warnings, err := mergeData(course, shape, gjson.Get(course.Body(noteID), "data").Raw, in.Data)
	if err != nil {
		return nil, nil, err
	}
	body, changed := setField(course.Body(noteID), "data", data)
	if !changed {
		return nil, warnings, nil
	}
	if others := course.NoteUses(noteID) - 1; others > 0 {
		warnings = append(warnings, "this also changes "+words.Count(others, "other card")+" with the same content")
	}
	return []content.Change{{ID: noteID, Body: body}}, warnings, nil
}

// DeleteCard plans a card's deletion, and then that of what only it needs. For
// a card that is already gone it plans whatever an interrupted deletion left.
func DeleteCard(course *content.Course, in spec.DeleteCardInput) (out spec.DeleteCardOutput, changes []content.Change) {
	card := course.Lookup(in.CardID)
	notes, ownUses := course.NotesOfDeleted(card.ID), 0
	out.CardID = card.ID
	if !card.Exists && notes == nil {
		out.Message = "There is no card " + course.SuggestCard(card.ID) + "."
		return out, nil
	}
	if card.Exists {
		notes, ownUses = card.Notes, 1
		changes = append(changes, deletion(course, card.ID))
	}
	for _, note := range words.Distinct(notes) {
		if course.Kind(note) == content.KindNote && course.NoteUses(note) == ownUses {
			changes = append(changes, deletion(course, note))
		}
	}
	changes = append(changes, removeTags(course, content.Names(card.Tags), []string{card.ID})...)
	out.Warnings = strategiesNaming(course, card.ID)
	switch {
	case changes == nil:
		out.Message = "There is no card " + words.Quote(card.ID) + "."
	case !in.ConfirmOrDefault():
		out.Message = fmt.Sprintf("Nothing was deleted. To delete card %s (%s, with %s) for good, set confirm to true.",
			words.Quote(card.ID), words.Quote(course.Text(card)), words.Count(len(card.Tags), "tag"))
		return out, nil
	default:
		out.Deleted, out.Message = true, "Deleted card "+words.Quote(card.ID)+"."
		if in.Reason != nil && *in.Reason != "" {
			out.Message += " Reason: " + *in.Reason
		}
	}
	return out, changes
}

// deletion keeps in the tombstone what CouchDB checks, and what a repeat needs to find the note.
func deletion(course *content.Course, id string) content.Change {
	kept := slices.DeleteFunc(jsondoc.Fields(course.Body(id)), func(f jsondoc.Field) bool {
		return !slices.Contains([]string{"_id", "_rev", "author", "id_displayable_data"}, f.Name)
	})
	return content.Change{ID: id, Body: jsondoc.Object(kept...), Delete: true}
}

func strategiesNaming(course *content.Course, id string) []string {
	var naming []string
	for _, strategy := range course.Strategies() {
		switch config := strategy.Config().Config.(type) {
		case spec.HardcodedOrderConfig:
			if slices.Contains(config, id) {
				naming = append(naming, strategy.ID)
			}
		case *spec.PrescribedConfig:
			if slices.ContainsFunc(config.Groups, func(g spec.PrescribedGroup) bool {
				return slices.Contains(g.TargetCardIDs, id) || slices.Contains(g.SupportCardIDs, id)
			}) {
				naming = append(naming, strategy.ID)
			}
		}
	}
	if naming == nil {
		return nil
	}
	return []string{"this card is named by " + words.List(naming) + ", which will go on offering its id to learners after it is gone"}
}
