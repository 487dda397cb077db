package authoring

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/fit"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// TagCards plans putting tags on cards or taking them off, or the repair of all their ratings.
func TagCards(course *content.Course, w storage.Writer, in spec.TagCardInput) (out spec.TagCardOutput, changes []content.Change, err error) {
	edit := NewEdit(course, w.Author)
	if in.Action == spec.TagActionRepair {
		out, err = repair(edit, in)
		return out, edit.Changes(), err
	}
	ids, err := chosenCards(course, in)
	if err != nil {
		return out, nil, err
	}
	names, adding := words.Distinct(in.Tags), in.Action == spec.TagActionAdd
	switch {
	case len(names) == 0:
		return out, nil, fmt.Errorf("/tags: give the tags to %s", in.Action)
	case len(names)*len(ids) > spec.LimitNewTaggings:
		return out, nil, fmt.Errorf("the call has %d tags for each of %d cards, and the limit is %d in all; make it in parts", len(names), len(ids), spec.LimitNewTaggings)
	}
	out = spec.TagCardOutput{CardID: ids[0], Action: string(in.Action), TagsProcessed: names, Success: true, CardCount: int64(len(ids))}
	out.CurrentTags = sharedTags(course, ids)
	if adding {
		if err := checkTagNames(course, in.Tags); err != nil {
			return out, nil, err
		}
		out.Warnings = NearTags(course, names)
		out.CurrentTags = slices.Sorted(slices.Values(words.Distinct(append(out.CurrentTags, names...))))
	} else {
		out.CurrentTags = slices.DeleteFunc(out.CurrentTags, func(name string) bool { return slices.Contains(names, name) })
		if missing := course.MissingTags(names); len(missing) > 0 {
			out.Warnings = []string{"the course has no tag " + words.ListWith(missing, course.SuggestTag)}
		}
	}
	for _, id := range ids {
		var changed int
		card, body := course.Lookup(id), course.Body(id)
		if adding {
			body, changed = edit.Tag(card, body, names)
		} else if changed = edit.Untag(card, names); in.UpdateEloOrDefault() {
			body = unrate(body, names)
		}
		edit.Put(id, body, nil)
		out.Changed += int64(changed)
	}
	return out, edit.Changes(), nil
}

// repair starts each missing tag rating at its card's global score, and keeps those that learners have built up.
func repair(edit *Edit, in spec.TagCardInput) (spec.TagCardOutput, error) {
	out := spec.TagCardOutput{Action: string(in.Action), Success: true}
	if in.CardID != nil || len(in.CardIDs)+len(in.Tags) > 0 {
		return out, errors.New("a repair is of the whole course, so leave out cardId, cardIds and tags; action add repairs the cards that it is given")
	}
	for _, tag := range edit.course.Tags() {
		if tag.Unrated > 0 {
			out.TagsProcessed = append(out.TagsProcessed, tag.Name)
		}
	}
	out.TagsProcessed = fit.Messages(out.TagsProcessed, spec.LimitPageBytes)
	for _, card := range edit.course.Cards() {
		if body, changed := edit.Tag(card, edit.course.Body(card.ID), words.Distinct(content.Names(card.Tags))); changed > 0 {
			edit.Put(card.ID, body, nil)
			out.CardCount, out.Changed = out.CardCount+1, out.Changed+int64(changed)
		}
	}
	return out, nil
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

func checkTagNames(course *content.Course, names []string) error {
	for i, name := range names {
		if err := CheckTagName(course, name); err != nil {
			return fmt.Errorf("/tags/%d: %w", i, err)
		}
	}
	return nil
}

// CheckTagName refuses the name of a new tag that could not be told apart from another, or stored.
func CheckTagName(course *content.Course, name string) error {
	switch {
	case course.Tag(name) != nil:
	case utf8.RuneCountInString(name) > spec.LimitTagCharacters:
		return fmt.Errorf("the tag %s is longer than the limit of %d characters", words.Quote(name), spec.LimitTagCharacters)
	case strings.TrimSpace(name) != name || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%s has space at an end, or a control character; take it out", words.Quote(name))
	case course.Kind(content.TagPrefix+name) != "":
		return fmt.Errorf("another document already has the id %s; choose another name", words.Quote(content.TagPrefix+name))
	}
	return nil
}

// NearTags warns of the first new tags that look like slips for existing ones.
func NearTags(course *content.Course, names []string) []string {
	const most = 100
	var warnings []string
	missing := course.MissingTags(names)
	for _, name := range missing[:min(len(missing), most)] {
		if nearest := codec.Nearest(name, content.Names(course.Tags())); nearest != "" {
			warnings = append(warnings, fmt.Sprintf("%s is a new tag; the course already has %s", words.Quote(name), words.Quote(nearest)))
		}
	}
	return words.Cap(warnings, words.Listed)
}
