package importing

import (
	"fmt"

	"github.com/tidwall/gjson"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// checkBulk comes before a document is taken apart.
func checkBulk(doc gjson.Result) string {
	const mostFields = 1000
	size, fields := len(doc.Raw), 0
	for name, value := range doc.ForEach {
		if fields++; name.Str == "_attachments" || name.Str == "taggedCards" {
			size -= len(value.Raw)
		}
		if name.Str == "_attachments" && value.Get("@keys.#").Int() > mostAttachments {
			return fmt.Sprintf("/_attachments: there are more than the limit of %d", mostAttachments)
		}
		if fields > mostFields {
			return fmt.Sprintf(": it has more than the limit of %d fields", mostFields)
		}
	}
	if size > spec.LimitDocumentBytes {
		return fmt.Sprintf(": it has %d bytes, and the limit is %d", size, spec.LimitDocumentBytes)
	}
	return ""
}

// tally counts what takes time or memory far beyond its text.
type tally struct {
	steps, taggings, showings, strategies int
	// mentions counts by id the tags that list a card, and the cards that show a note.
	mentions map[string]int
}

// The most that one import may have.
const mostStrategies, mostMentions = 1000, 1000

// countSteps comes before a document is taken apart. Its error ends the reading.
func (t *tally) countSteps(text string) error {
	_, steps := jsondoc.Measure(text)
	if t.steps += steps; t.steps > spec.LimitImportSteps {
		return fmt.Errorf("the documents have so many or such deep values that they take more than the limit of %d steps to read; import them in parts", spec.LimitImportSteps)
	}
	return nil
}

// count takes a document's lists. Its error ends the reading.
func (t *tally) count(kind content.Kind, doc gjson.Result) error {
	var ids gjson.Result
	switch kind {
	case content.KindStrategy:
		t.strategies++
	case content.KindTag:
		ids = doc.Get("taggedCards")
		t.taggings += int(ids.Get("#").Int())
	case content.KindCard:
		ids = doc.Get("id_displayable_data")
		t.showings += int(ids.Get("#").Int())
	}
	switch {
	case t.strategies > mostStrategies:
		return fmt.Errorf("there are more strategies than the limit of %d", mostStrategies)
	case t.taggings > spec.LimitImportTaggings:
		return fmt.Errorf("the tags list more than the limit of %d cards in all; import them in parts", spec.LimitImportTaggings)
	case t.showings > spec.LimitImportDocuments:
		return fmt.Errorf("the cards show more than the limit of %d notes in all; import them in parts", spec.LimitImportDocuments)
	}
	for _, id := range words.Distinct(jsondoc.Strings(ids)) {
		if t.mentions[id]++; t.mentions[id] > mostMentions {
			return fmt.Errorf("more than the limit of %d tags or cards name %s", mostMentions, words.Quote(id))
		}
	}
	return nil
}
