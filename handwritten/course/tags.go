package course

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	catalogue "github.com/tenon/tenon/generated/content"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
)

func (h *handler) ReadTags(ctx context.Context, p spec.TagsParams) (spec.TagList, error) {
	return read(ctx, h, func(course *content.Course) (spec.TagList, error) {
		list := spec.TagList{Total: int64(len(course.Tags())), Stats: tagStats(course)}
		list.Tags, list.Next = page(window{uri: "tags://all", limit: p.Limit, offset: p.Offset}, course.Tags(), func(tag *content.Tag) (spec.Tag, int) {
			return sized(showTag(course, tag), spec.EncodeTag)
		})
		return list, nil
	})
}

func (h *handler) ReadTag(ctx context.Context, p spec.TagParams) (spec.Tag, error) {
	return read(ctx, h, func(course *content.Course) (spec.Tag, error) {
		tag, err := findTag(course, p.TagName)
		if err != nil {
			return spec.Tag{}, err
		}
		shown := showTag(course, tag)
		shown.CardIDs, shown.Next = pageOfIDs(window{uri: tagURI(tag), limit: p.Limit, offset: p.Offset}, tag.Cards())
		return shown, nil
	})
}

// tagURI encodes the first letter of a name, such as all, that a fixed URI would take.
func tagURI(tag *content.Tag) string {
	uri := "tags://" + escape(tag.Name)
	for _, resource := range catalogue.Course.Resources {
		if fixed, _, _ := strings.Cut(resource.URI, "{"); fixed == uri && tag.Name != "" {
			return fmt.Sprintf("tags://%%%X%s", tag.Name[0], tag.Name[1:])
		}
	}
	return uri
}

func findTag(course *content.Course, name string) (*content.Tag, error) {
	if tag := course.Tag(name); tag != nil {
		return tag, nil
	}
	return nil, notFound("no tag %s; tags://all lists them", course.SuggestTag(name))
}

func showTag(course *content.Course, tag *content.Tag) spec.Tag {
	body := course.Body(tag.ID)
	return spec.Tag{
		Name: tag.Name,
		// Older courses misspell the field.
		Description: cmp.Or(gjson.Get(body, "snippet").Str, gjson.Get(body, "snippit").Str, "Tag: "+tag.Name),
		CardCount:   int64(tag.Count()),
		Author:      optionalText(body, "author"),
		Metadata:    otherFields(body, "name", "snippet", "snippit", "author"),
	}
}

func (h *handler) ReadTagStats(ctx context.Context) (spec.TagStats, error) {
	return read(ctx, h, func(course *content.Course) (spec.TagStats, error) { return tagStats(course), nil })
}

func tagStats(course *content.Course) spec.TagStats {
	const mostUsed = 10
	stats, taggings := spec.TagStats{TotalTags: int64(len(course.Tags()))}, 0
	for _, card := range course.Cards() {
		if len(card.Tags) > 0 {
			stats.TotalTaggedCards++
			taggings += len(card.Tags)
		}
	}
	stats.AverageTagsPerCard = float64(taggings) / float64(max(1, stats.TotalTaggedCards))
	tags := mostUsedFirst(course)
	for _, tag := range tags[:min(len(tags), mostUsed)] {
		if count := tag.Count(); count > 0 {
			stats.MostUsedTags = append(stats.MostUsedTags, spec.TagCount{Name: tag.Name, Count: int64(count)})
		}
	}
	return stats
}

func mostUsedFirst(course *content.Course) []*content.Tag {
	counts := make([]int, len(course.Tags()))
	for i, tag := range course.Tags() {
		counts[i] = tag.Count()
	}
	return slices.SortedStableFunc(slices.Values(course.Tags()), func(a, b *content.Tag) int { return counts[b.Index] - counts[a.Index] })
}

func (h *handler) ReadTagDistribution(ctx context.Context, p spec.TagDistributionParams) (spec.TagDistribution, error) {
	const idsPerTag = 100
	return read(ctx, h, func(course *content.Course) (spec.TagDistribution, error) {
		out := spec.TagDistribution{TotalTags: int64(len(course.Tags())), TotalCards: int64(len(course.Cards()))}
		w := window{uri: "tags://distribution", limit: p.Limit, offset: p.Offset}
		out.Distribution, out.Next = page(w, mostUsedFirst(course), func(tag *content.Tag) (spec.TagShare, int) {
			cards := tag.Cards()
			share := spec.TagShare{TagName: tag.Name, Frequency: int64(len(cards))}
			share.Percentage = 100 * float64(len(cards)) / float64(max(1, out.TotalCards))
			share.CardIDs, share.Next = pageOfIDs(window{uri: tagURI(tag), most: idsPerTag}, cards)
			return sized(share, spec.EncodeTagShare)
		})
		return out, nil
	})
}
