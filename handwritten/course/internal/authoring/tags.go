package authoring

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/course/internal/words"
)

type tagDocument struct {
	ID      string       `json:"_id"`
	DocType content.Kind `json:"docType"`
	Course  string       `json:"course"`
	Name    string       `json:"name"`
	Snippet string       `json:"snippet"`
	Wiki    string       `json:"wiki"`
	Author  string       `json:"author"`
}

// TagCards plans putting tags on cards or taking them off.
func TagCards(course *content.Course, w storage.Writer, in spec.TagCardInput) (out spec.TagCardOutput, changes []content.Change, err error) {
	ids, err := chosenCards(course, in)
	if err != nil {
		return out, nil, err
	}
	names, adding := words.Distinct(in.Tags), in.Action == spec.TagActionAdd
	out = spec.TagCardOutput{CardID: ids[0], Action: string(in.Action), TagsProcessed: names, Success: true, CardCount: int64(len(ids))}
	out.CurrentTags = sharedTags(course, ids)
	if adding {
		if err := checkTagNames(course, in.Tags); err != nil {
			return out, nil, err
		}
		changes, out.Warnings = addTags(course, w, names, ids), nearTags(course, names)
		out.CurrentTags = slices.Sorted(slices.Values(words.Distinct(append(out.CurrentTags, names...))))
	} else {
		changes = removeTags(course, names, ids)
		out.CurrentTags = slices.DeleteFunc(out.CurrentTags, func(name string) bool { return slices.Contains(names, name) })
		if missing := course.MissingTags(names); len(missing) > 0 {
			out.Warnings = []string{"the course has no tag " + words.ListWith(missing, course.SuggestTag)}
		}
	}
	for _, change := range changes {
		out.Changed += int64(len(change.Add) + len(change.Remove))
	}
	if in.UpdateEloOrDefault() {
		changes = append(changes, rateTags(course, ids, names, adding)...)
	}
	return out, changes, nil
}

func chosenCards(course *content.Course, in spec.TagCardInput) ([]string, error) {
	ids, at := in.CardIDs, "/cardIds"
	if in.CardID != nil {
		ids = append([]string{*in.CardID}, ids...)
	}
	if len(in.CardIDs) == 0 {
		at = "/cardId"
	}
	if len(ids) == 0 {
		return nil, errors.New("give cardId, or cardIds for many cards")
	}
	if missing := course.MissingCards(ids); len(missing) > 0 {
		return nil, fmt.Errorf("%s: no card %s, so nothing was changed; cards://all lists them", at, words.ListWith(missing, course.SuggestCard))
	}
	return words.Distinct(ids), nil
}

func sharedTags(course *content.Course, ids []string) []string {
	names := content.Names(course.Lookup(ids[0]).Tags)
	for _, id := range ids[1:] {
		names = slices.DeleteFunc(names, func(name string) bool { return !course.Lookup(id).HasTag(name) })
	}
	return names
}

// checkTagNames refuses the names of new tags that could not be told apart from others, or stored.
func checkTagNames(course *content.Course, names []string) error {
	for i, name := range names {
		switch {
		case course.Tag(name) != nil:
		case strings.TrimSpace(name) != name || strings.ContainsFunc(name, unicode.IsControl):
			return fmt.Errorf("/tags/%d: %s has space at an end, or a control character; take it out", i, words.Quote(name))
		case course.Kind(content.TagPrefix+name) != "":
			return fmt.Errorf("/tags/%d: another document already has the id %s; choose another name", i, words.Quote(content.TagPrefix+name))
		}
	}
	return nil
}

// nearTags warns of new tags that look like slips for existing ones.
func nearTags(course *content.Course, names []string) []string {
	var warnings []string
	for _, name := range course.MissingTags(names) {
		if nearest := codec.Nearest(name, content.Names(course.Tags())); nearest != "" {
			warnings = append(warnings, fmt.Sprintf("%s is a new tag; the course already has %s", words.Quote(name), words.Quote(nearest)))
		}
	}
	return warnings
}

func addTags(course *content.Course, w storage.Writer, names, ids []string) []content.Change {
	var changes []content.Change
	for _, name := range words.Distinct(names) {
		change := content.Change{ID: content.TagPrefix + name}
		if tag := course.Tag(name); tag != nil {
			change.ID = tag.ID
		} else {
			change.Body = jsondoc.Of(tagDocument{ID: change.ID, DocType: content.KindTag, Course: course.ID, Name: name, Author: w.Author})
		}
		change.Add = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return course.Lookup(id).HasTag(name) })
		if len(change.Add) > 0 {
			changes = append(changes, change)
		}
	}
	return changes
}

func removeTags(course *content.Course, names, ids []string) []content.Change {
	var changes []content.Change
	unwanted, places := words.Set(names), map[*content.Tag]int{}
	for _, id := range ids {
		for _, tag := range course.Lookup(id).Tags {
			if !unwanted[tag.Name] {
				continue
			}
			if _, found := places[tag]; !found {
				places[tag], changes = len(changes), append(changes, content.Change{ID: tag.ID})
			}
			changes[places[tag]].Remove = append(changes[places[tag]].Remove, id)
		}
	}
	return changes
}

// rateTags starts each card's rating on the tags, keeping any that learners have built up, or drops it.
func rateTags(course *content.Course, ids, names []string, adding bool) []content.Change {
	var changes []content.Change
	for _, id := range ids {
		score, rating := course.Lookup(id).Elo, fullRating(course.Lookup(id), course.Body(id))
		before := jsondoc.Object(jsondoc.Fields(gjson.Get(rating, "tags").Raw)...)
		after := before
		if !adding {
			after = jsondoc.Without(before, names...)
		}
		for _, name := range names {
			if adding && jsondoc.Member(after, name).Get("count").Num == 0 {
				after = jsondoc.With(after, name, fmt.Sprintf(`{"score":%s,"count":0}`, jsondoc.Of(score)))
			}
		}
		if !jsondoc.Equal(before, after) {
			changes = append(changes, content.Change{ID: id, Body: jsondoc.With(course.Body(id), "elo", jsondoc.With(rating, "tags", after))})
		}
	}
	return changes
}

// fullRating returns a card's rating in the current form, whichever it is stored in.
func fullRating(card *content.Card, body string) string {
	switch stored := gjson.Get(body, "elo"); {
	case stored.Get("global").IsObject():
		return stored.Raw
	case stored.Get("score").Exists():
		return jsondoc.With(newRating(card.Elo), "global", stored.Raw)
	}
	return newRating(card.Elo)
}
