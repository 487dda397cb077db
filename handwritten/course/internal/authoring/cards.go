package authoring

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/blank"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// derivedID returns the same UUID for the same text, so that a repeat of a write, or another server, finds what it made.
func derivedID(from string) string {
	return uuid.NewHash(sha256.New(), uuid.Nil, []byte(from), 4).String()
}

// FindNote returns the id of a note with a fingerprint, one that has a card if any has, or "".
func FindNote(course *content.Course, fingerprint string) string {
	notes := course.NotesLike(fingerprint)
	if len(notes) == 0 {
		return ""
	}
	return notes[max(0, slices.IndexFunc(notes, func(id string) bool { return len(course.CardsShowing(id)) > 0 }))]
}

// CreateCard plans a note, its tags and a card for each view. If the course has the card, it only gains the tags.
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
	edit, tags := NewEdit(course, w.Author), words.Distinct(in.Tags)
	fingerprint := content.Fingerprint(edit.NewNote("", shape.Name, data))
	noteID := FindNote(course, fingerprint)
	if noteID == "" {
		// An earlier card of the same content may since have been edited into another.
		for noteID = "dd-" + derivedID(fingerprint); course.Kind(noteID) != ""; {
			noteID = "dd-" + derivedID(noteID)
		}
		note := edit.NewNote(noteID, shape.Name, data)
		if warnings, err = checkBlank(note, in.ConfirmOrDefault(), warnings); err != nil {
			return out, nil, err
		}
		edit.Put(noteID, note, nil)
	}
	out = spec.CreateCardOutput{InitialElo: in.EloOrDefault(), Warnings: append(warnings, NearTags(course, tags)...)}
	existing, views := course.CardsShowing(noteID), words.Distinct(shape.Views)
	for _, view := range views {
		shown := slices.ContainsFunc(existing, func(card *content.Card) bool { return gjson.Get(course.Body(card.ID), "id_view").Str == view })
		if id := "c-" + derivedID(noteID+view); !shown && len(existing) < len(views) {
			for course.Kind(id) != "" {
				id = "c-" + derivedID(id)
			}
			edit.AddCard(NewCard{id, noteID, view, out.InitialElo, tags, in.SourceRef})
			out.CardIDs, out.Created = append(out.CardIDs, id), true
		}
	}
	for _, card := range existing {
		body, _ := edit.Tag(card, course.Body(card.ID), tags)
		edit.Put(card.ID, body, nil)
	}
	out.CardIDs = append(content.IDs(existing), out.CardIDs...)
	if out.CardID = out.CardIDs[0]; !out.Created {
		out.InitialElo = existing[0].Elo
		out.Warnings = append(out.Warnings, "the course already has this card, as "+words.Quote(out.CardID)+
			", so no card was added. It has the tags that were given, and keeps its rating; update_card changes that")
	}
	return out, edit.Changes(), nil
}

// checkBlank refuses a fill-in note that would be misgraded, unless it is confirmed, and adds to the warnings.
func checkBlank(note string, confirmed bool, warnings []string) ([]string, error) {
	input, fillIn := content.InputOf(note)
	if !fillIn {
		return warnings, nil
	}
	if problem := blank.Unanswerable(input); problem != "" {
		warnings = append(warnings, "/data/Input "+problem)
	}
	switch fault := blank.Misgrading(input); {
	case fault == "":
		return warnings, nil
	case confirmed:
		return append(warnings, "/data/Input will be misgraded: "+fault), nil
	default:
		return nil, fmt.Errorf("/data/Input would be misgraded: %s\nNothing was stored. To keep it as it is, give confirm: true", fault)
	}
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
	edit := NewEdit(course, w.Author)
	out.CardID = card.ID
	if in.Data != nil {
		if out.Changes.Data, out.Warnings, err = updateNote(edit, card, in); err != nil {
			return out, nil, err
		}
	}
	body, tags := course.Body(card.ID), content.Names(card.Tags)
	if in.Tags != nil {
		tags = in.Tags
	}
	if tags = words.Distinct(tags); in.Elo != nil {
		body, out.Changes.Elo = setField(body, "elo", content.NewRating(*in.Elo, tags...))
	}
	if in.SourceRef != nil {
		body, out.Changes.SourceRef = setField(body, "sourceRef", jsondoc.Of(*in.SourceRef))
	}
	if in.Tags != nil {
		body, out.Changes.Tags = edit.SetTags(card, body, tags)
		out.Warnings = append(out.Warnings, NearTags(course, tags)...)
	}
	edit.Put(card.ID, body, nil)
	return out, edit.Changes(), nil
}

func setField(body, name, value string) (updated string, changed bool) {
	if jsondoc.Equal(jsondoc.Member(body, name).Raw, value) {
		return body, false
	}
	return jsondoc.With(body, name, value), true
}

func updateNote(edit *Edit, card *content.Card, in spec.UpdateCardInput) (changed bool, warnings []string, err error) {
	course, noteID := edit.course, edit.course.NoteOf(card)
	if noteID == "" {
		return false, nil, fmt.Errorf("/data: the note of card %s is missing; delete the card and create it again", words.Quote(card.ID))
	}
	shape, err := course.Shape(course.ShapeOf(card))
	if err != nil {
		shape = content.Shape{Name: course.ShapeOf(card)}
	}
	data, warnings, err := mergeData(course, shape, gjson.Get(course.Body(noteID), "data").Raw, in.Data)
	if err != nil {
		return false, nil, err
	}
	body, changed := setField(course.Body(noteID), "data", data)
	if warnings, err = checkBlank(body, in.ConfirmOrDefault() || !changed, warnings); err != nil || !changed {
		return false, warnings, err
	}
	if others := len(course.CardsShowing(noteID)) - 1; others > 0 {
		warnings = append(warnings, "this also changes "+words.Count(others, "other card")+" with the same content")
	}
	if like := FindNote(course, content.Fingerprint(body)); like != noteID && len(course.CardsShowing(like)) > 0 {
		warnings = append(warnings, "the card is now the same as "+words.Quote(course.CardsShowing(like)[0].ID)+"; delete_card removes one")
	}
	edit.Put(noteID, body, nil)
	return true, warnings, nil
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
		if course.Kind(note) == content.KindNote && len(course.CardsShowing(note)) == ownUses {
			changes = append(changes, deletion(course, note))
		}
	}
	for _, tag := range card.Tags {
		changes = append(changes, content.Change{ID: tag.ID, Remove: []string{card.ID}})
	}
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
