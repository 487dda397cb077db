package importing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/words"
)

// report says what is untidy in the batch, and what the import does beyond adding it.
func (p *planner) report() []string {
	warnings := slices.Clone(p.batch.warnings)
	say := func(ids []string, format string) {
		if len(ids) > 0 {
			warnings = append(warnings, fmt.Sprintf(format, words.List(ids)))
		}
	}
	found := p.survey()
	say(p.replaced, "replaced the stored %s")
	say(p.keptShapes, "CourseConfig keeps the shapes that cards already here use: %s")
	say(p.batch.passedOver, "design, local and deleted documents are not imported: %s")
	say(p.noMedia, "media files are not copied for %s")
	say(found.untyped, "kept, but neither cards, notes nor tags, for want of a docType that is exactly CARD, DISPLAYABLE_DATA or TAG: %s")
	say(found.noteless, "these cards' notes are missing: %s")
	if found.deadEntries > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of the tags' %d taggedCards entries are not cards; they are kept, but not counted or listed",
			found.deadEntries, found.entries))
	}
	if found.strategies > 0 && len(p.course.Strategies()) == 0 {
		warnings = append(warnings, "the course now has strategies, so the default ELO distance filter no longer runs")
	}
	if _, whole := p.batch.places[content.ConfigID]; whole && p.out.Unchanged == 0 && len(p.course.Cards()) > 0 {
		warnings = append(warnings, fmt.Sprintf("course %s already had %s and %d strategies, which stay; use another --course to keep courses apart",
			words.Quote(p.course.ID), words.Count(len(p.course.Cards()), "card"), len(p.course.Strategies())))
	}
	return words.Cap(append(warnings, found.problems...), 30)
}

type survey struct {
	untyped, noteless, problems      []string
	entries, deadEntries, strategies int
}

func (p *planner) survey() (found survey) {
	for _, d := range p.batch.documents {
		switch d.kind {
		case content.KindOther:
			switch content.Kind(strings.ToUpper(strings.TrimSpace(gjson.Get(d.body, "docType").Str))) {
			case "", content.KindCard, content.KindNote, content.KindTag, content.KindStrategy:
				found.untyped = append(found.untyped, d.id)
			}
		case content.KindCard:
			notes := jsondoc.Strings(gjson.Get(d.body, "id_displayable_data"))
			if notes == nil || slices.ContainsFunc(notes, func(id string) bool { return !p.has(id, content.KindNote) }) {
				found.noteless = append(found.noteless, d.id)
			}
		case content.KindTag:
			for _, id := range jsondoc.Strings(gjson.Get(d.body, "taggedCards")) {
				if found.entries++; !p.has(id, content.KindCard) {
					found.deadEntries++
				}
			}
		case content.KindStrategy:
			found.strategies++
			if problem := content.ParseStrategy(d.id, d.body).Config().Problem; problem != "" {
				found.problems = append(found.problems, "strategy "+d.id+" "+problem)
			}
		}
	}
	return found
}

// has reports whether the course will have a document of that id and kind.
func (p *planner) has(id string, kind content.Kind) bool {
	if i, imported := p.batch.places[id]; imported {
		return p.batch.documents[i].kind == kind
	}
	return p.course.Kind(id) == kind
}
