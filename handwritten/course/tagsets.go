package course

import (
	"context"
	"fmt"
	"slices"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h *handler) ReadTagUnion(ctx context.Context, p spec.TagUnionParams) (spec.TagSelection, error) {
	return h.combineTags(ctx, "union", p.Tags, window{limit: p.Limit, offset: p.Offset}, func(has, _ int) bool { return has > 0 })
}

func (h *handler) ReadTagIntersection(ctx context.Context, p spec.TagIntersectionParams) (spec.TagSelection, error) {
	return h.combineTags(ctx, "intersect", p.Tags, window{limit: p.Limit, offset: p.Offset}, func(has, all int) bool { return has == all })
}

// combineTags selects cards by how many of all the named tags each has.
func (h *handler) combineTags(ctx context.Context, operation, joined string, w window, wanted func(has, all int) bool) (spec.TagSelection, error) {
	return read(ctx, h, func(course *content.Course) (spec.TagSelection, error) {
		names, err := splitNames(course, joined)
		if err != nil {
			return spec.TagSelection{}, err
		}
		counts := map[*content.Card]int{}
		for _, name := range names {
			for _, card := range course.Tag(name).Listed {
				counts[card]++
			}
		}
		selection := selectCards(course, operation, joined, w, func(card *content.Card) bool { return wanted(counts[card], len(names)) })
		selection.Tags = names
		return selection, nil
	})
}

func (h *handler) ReadTagDifference(ctx context.Context, p spec.TagDifferenceParams) (spec.TagSelection, error) {
	return read(ctx, h, func(course *content.Course) (spec.TagSelection, error) {
		include, exclude, err := splitPair(course, p.Tags)
		if err != nil {
			return spec.TagSelection{}, err
		}
		selection := selectCards(course, "exclusive", p.Tags, window{limit: p.Limit, offset: p.Offset}, func(card *content.Card) bool {
			return card.HasTag(include) && !card.HasTag(exclude)
		})
		selection.IncludeTag, selection.ExcludeTag = &include, &exclude
		return selection, nil
	})
}

func selectCards(course *content.Course, operation, joined string, w window, wanted func(*content.Card) bool) spec.TagSelection {
	cards := slices.DeleteFunc(slices.Clone(course.Cards()), func(card *content.Card) bool { return !wanted(card) })
	selection := spec.TagSelection{Operation: operation, Total: int64(len(cards))}
	w.uri = "tags://" + operation + "/" + escape(joined)
	selection.CardIDs, selection.Next = pageOfIDs(w, cards)
	return selection
}

// maxJoinedBytes bounds the search for the ways to split joined names.
const maxJoinedBytes = 2000

// splitNames reads a+b+c as names of the course's tags, which may themselves hold a +, as c++ does.
func splitNames(course *content.Course, joined string) ([]string, error) {
	if len(joined) > maxJoinedBytes {
		return nil, fmt.Errorf("the tags take %d bytes, and the limit is %d", len(joined), maxJoinedBytes)
	}
	parts := strings.Split(joined, "+")
	// readings[i] is a way to read parts[i:], with the shortest first name that allows one.
	readings := make([][]string, len(parts)+1)
	readings[len(parts)] = []string{}
	for i := len(parts) - 1; i >= 0; i-- {
		for end := i + 1; end <= len(parts) && readings[i] == nil; end++ {
			if readings[end] == nil {
				continue
			}
			if name := strings.Join(parts[i:end], "+"); course.Tag(name) != nil {
				readings[i] = append([]string{name}, readings[end]...)
			}
		}
	}
	if readings[0] != nil {
		return words.Distinct(readings[0]), nil
	}
	unknown := slices.DeleteFunc(parts, func(name string) bool { return course.Tag(name) != nil })
	return nil, notFound("no tag %s; join names from tags://all with +", words.ListWith(unknown, course.SuggestTag))
}

// splitPair reads a-b, or "a - b", as the names of two of the course's tags, which may themselves hold a -.
func splitPair(course *content.Course, joined string) (include, exclude string, err error) {
	var readings [][2]string
	for i := range min(len(joined), maxJoinedBytes) {
		for _, separator := range []string{"-", " - "} {
			if rest, found := strings.CutPrefix(joined[i:], separator); found && course.Tag(joined[:i]) != nil && course.Tag(rest) != nil {
				readings = append(readings, [2]string{joined[:i], rest})
			}
		}
	}
	switch len(readings) {
	case 0:
		if first, second, _ := strings.Cut(joined, "-"); strings.Count(joined, "-") == 1 {
			if missing := course.MissingTags([]string{strings.TrimSpace(first), strings.TrimSpace(second)}); len(missing) > 0 && course.Tag(joined) == nil {
				return "", "", notFound("no tag %s; join two names from tags://all with -", words.ListWith(missing, course.SuggestTag))
			}
		}
		return "", "", notFound("%s is not two of the course's tags joined by -; tags://all lists them", words.Quote(joined))
	case 1:
		return readings[0][0], readings[0][1], nil
	}
	var uris []string
	for _, pair := range readings {
		uris = append(uris, "tags://exclusive/"+escape(pair[0]+" - "+pair[1]))
	}
	return "", "", fmt.Errorf("%s can be split into two tags in several ways; read one of %s", words.Quote(joined), words.List(uris))
}
