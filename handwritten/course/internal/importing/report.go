package importing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/authoring"
	"github.com/tenon/tenon/handwritten/course/internal/blank"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// report says what is untidy in the batch, and what the import does beyond adding it.
func (p *documentPlanner) report() {
	warnings := append(p.warnings, p.batch.warnings...)
	say := func(ids []string, format string) {
		if len(ids) > 0 {
			warnings = append(warnings, fmt.Sprintf(format, words.List(ids)))
		}
	}
	found := p.survey()
	say(p.replaced, "replaced the stored %s")
	say(p.keptShapes, "CourseConfig keeps the shapes that cards already here use: %s")
	say(p.batch.passedOver, "design, local and deleted documents are not imported: %s")
	say(p.noMedia, "the bytes of some media are not in the import, so those are left out of %s")
	say(found.untyped, "kept, but neither cards, notes nor tags, for want of a docType that is exactly CARD, DISPLAYABLE_DATA or TAG: %s")
	say(found.noteless, "these cards' notes are missing: %s")
	if found.deadEntries > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of the tags' %d taggedCards entries are not cards; they are kept, but not counted or listed",
			found.deadEntries, found.entries))
	}
	if found.strategies != nil && len(p.course.Strategies()) == 0 {
		warnings = append(warnings, "the course now has strategies, so the default ELO distance filter no longer runs")
	}
	if _, whole := p.batch.places[content.ConfigID]; whole && p.out.Unchanged == 0 && len(p.course.Cards()) > 0 {
		warnings = append(warnings, fmt.Sprintf("course %s already had %s and %d strategies, which stay; use another --course to keep courses apart",
			words.Quote(p.course.ID), words.Count(len(p.course.Cards()), "card"), len(p.course.Strategies())))
	}
	say(found.unrated, "cards tagged %s have no rating for that tag, so a gate on it would never open. To repair the whole course, call "+authoring.RepairCall)
	say(found.misgraded, "vue-skuilder will misgrade the blanks of %s; tenon doctor says why")
	p.warnings = slices.Concat(warnings, authoring.Locks(p.course, found.tags, p.course.Strategies(), found.strategies...), found.problems)
}

type survey struct {
	untyped, noteless, unrated, misgraded, problems []string
	entries, deadEntries                            int
	strategies                                      []*content.Strategy
	// tags are those that list a card.
	tags map[string]bool
}

func (p *documentPlanner) survey() (found survey) {
	found.tags = map[string]bool{}
	for _, d := range p.batch.documents {
		switch d.kind {
		case content.KindNote:
			if text, fillIn := content.InputOf(d.body); fillIn && blank.Misgrading(text) != "" {
				found.misgraded = append(found.misgraded, d.id)
			}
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
			p.surveyTag(d, &found)
		case content.KindStrategy:
			strategy := content.ParseStrategy(d.id, d.body)
			found.strategies = append(found.strategies, strategy)
			if problem := strategy.Config().Problem; problem != "" {
				found.problems = append(found.problems, "strategy "+d.id+" "+problem)
			}
		}
	}
	return found
}

func (p *documentPlanner) surveyTag(d document, found *survey) {
	name, rated := cmp.Or(gjson.Get(d.body, "name").Str, strings.TrimPrefix(d.id, content.TagPrefix)), true
	for _, id := range jsondoc.Strings(gjson.Get(d.body, "taggedCards")) {
		if found.entries++; !p.has(id, content.KindCard) {
			found.deadEntries++
			continue
		}
		found.tags[name] = true
		if i, imported := p.batch.places[id]; rated && !p.course.Lookup(id).Rates(name) {
			rated = imported && (&content.Card{Rating: gjson.Get(p.batch.documents[i].body, "elo").Raw}).Rates(name)
		}
	}
	if !rated {
		found.unrated = append(found.unrated, name)
	}
}

// has reports whether the course will have a document of that id and kind.
func (p *documentPlanner) has(id string, kind content.Kind) bool {
	if i, imported := p.batch.places[id]; imported {
		return p.batch.documents[i].kind == kind
	}
	return p.course.Kind(id) == kind
}
