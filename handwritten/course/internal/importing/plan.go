package importing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/fit"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Plan returns the changes that load the source into a course. A dry run returns none.
func (s *Source) Plan(course *content.Course, w storage.Writer) (spec.ImportCourseOutput, []content.Change, error) {
	p := &planner{Source: *s, course: course, writer: w}
	p.warnings = slices.Clip(p.warnings)
	p.out = spec.ImportCourseOutput{Success: true, CourseID: course.ID, ByType: map[string]int64{}, Format: string(s.format), DryRun: s.in.DryRunOrDefault()}
	var err error
	if len(course.Cards()) > 0 || s.batch != nil && slices.ContainsFunc(s.batch.documents, func(d document) bool { return course.Kind(d.id) == content.KindNote }) {
		if p.ledger.stored, err = w.Baselines(); err != nil {
			return p.out, nil, err
		}
	}
	if s.sheet != nil {
		err = p.planSheet()
	} else {
		err = p.planDocuments()
	}
	if err == nil && p.faults != nil {
		err = refusal(p.faults)
	}
	if err != nil {
		return p.out, nil, fmt.Errorf("nothing was imported: %w", err)
	}
	if p.out.Kept = int64(len(p.kept)); p.kept != nil {
		p.warnings = slices.Insert(p.warnings, 0, "what was edited since it was last imported is kept: "+words.ListWith(p.kept, words.Bare)+". To replace it, give overwrite: true")
	}
	p.out.Imported = p.out.Added + p.out.Replaced + p.out.Unchanged + p.out.Kept
	if p.out.Warnings = fit.Messages(p.warnings, spec.LimitPageBytes/2); p.out.DryRun {
		return p.out, nil, nil
	}
	return p.out, append(p.changes, p.ledger.changes...), nil
}

type planner struct {
	Source
	course *content.Course
	writer storage.Writer
	ledger ledger
	// notesByBaseline is built at first use.
	notesByBaseline map[string]string

	out     spec.ImportCourseOutput
	changes []content.Change
	// kept names what was edited since, and so is not overwritten.
	faults, kept []string
}

func (p *planner) warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}

// documentPlanner fits documents that have their own ids to a course.
type documentPlanner struct {
	*planner
	replaced, noMedia, keptShapes []string
	// tagsAfter has the tags that cards will have, for those that the import tags or untags.
	tagsAfter map[string][]string
	// keptTags are the cards whose edited tags the import would have changed.
	keptTags map[string]bool
}

func (p *planner) planDocuments() error {
	d := &documentPlanner{planner: p, tagsAfter: map[string][]string{}, keptTags: map[string]bool{}}
	// If the write is cut short, no card is without its note or its tags, and no strategy without its cards.
	for _, kind := range []content.Kind{content.KindConfig, content.KindOther, content.KindNote, content.KindTag, content.KindCard, content.KindStrategy} {
		for _, doc := range p.batch.documents {
			if doc.kind != kind {
				continue
			}
			p.out.ByType[cmp.Or(gjson.Get(doc.body, "docType").Str, string(kind))]++
			if err := d.place(doc); err != nil {
				return err
			}
		}
	}
	for id, tags := range d.tagsAfter {
		if _, imported := p.batch.places[id]; !imported && p.course.Kind(id) == content.KindCard && !d.tagsEdited(id) {
			p.ledger.set(id, baseline{p.ledger.of(id).body, tagsDigest(tags)})
		}
	}
	p.out.Replaced = int64(len(d.replaced))
	d.report()
	return nil
}

func (p *documentPlanner) place(d document) error {
	stored := p.course.Body(d.id)
	if stored != "" && p.course.Kind(d.id) != d.kind {
		p.faults = append(p.faults, fmt.Sprintf("%s is of type %s, but the course's document of that id is of type %s",
			words.Quote(d.id), d.kind, p.course.Kind(d.id)))
		return nil
	}
	body, media, err := p.adapt(d, stored)
	if err != nil {
		return err
	}
	change := content.Whole(d.id, body)
	if change.Media = media; change.Relist {
		p.mergeTag(&change)
	}
	hasBaseline := d.kind == content.KindCard || d.kind == content.KindNote
	differs := stored == "" || media != nil || len(change.Add)+len(change.Remove) > 0 || !jsondoc.Equal(stored, change.Body)
	outcome := p.judge(differs, differs && hasBaseline && stored != "" && bodyDigest(d.kind, stored) != p.ledger.of(d.id).body)
	if hasBaseline {
		p.rebase(d, body, outcome)
	}
	if outcome == replaced {
		p.changes = append(p.changes, change)
	}
	switch {
	case stored == "":
		p.out.Added++
	case outcome == kept || p.keptTags[d.id]:
		p.kept = append(p.kept, words.Quote(d.id))
	case outcome == same:
		p.out.Unchanged++
	case d.kind == content.KindStrategy:
		p.faults = append(p.faults, fmt.Sprintf("%s differs from the stored strategy of that id, which can never be changed; leave it out, or give it another id", words.Quote(d.id)))
	default:
		p.replaced = append(p.replaced, d.id)
	}
	return nil
}

// rebase records a card or a note as imported, but for the parts that were kept. An import that
// changes nothing, such as that of the course's own export, does not make an edit any less of one.
func (p *documentPlanner) rebase(d document, body string, outcome verdict) {
	base := p.ledger.of(d.id)
	if outcome == replaced || outcome == same && base.body == "" {
		base.body = bodyDigest(d.kind, body)
	}
	if d.kind == content.KindCard && !p.keptTags[d.id] && (base.tags == "" || !p.tagsEdited(d.id) || p.in.OverwriteOrDefault()) {
		base.tags = tagsDigest(p.tagsOf(d.id))
	}
	p.ledger.set(d.id, base)
}

func (p *documentPlanner) tagsOf(id string) []string {
	if tags, changed := p.tagsAfter[id]; changed {
		return tags
	}
	return content.Names(p.course.Lookup(id).Tags)
}

func (p *documentPlanner) tagsEdited(id string) bool {
	card := p.course.Lookup(id)
	return card.Exists && tagsDigest(content.Names(card.Tags)) != p.ledger.of(id).tags
}

// adapt returns a document as this course can hold it, and the media that the store lacks.
func (p *documentPlanner) adapt(d document, stored string) (body string, media map[string][]byte, err error) {
	body, wanted := d.body, d.attachments
	if d.kind == content.KindConfig {
		body = p.keepShapesInUse(body)
	}
	if wanted == nil {
		wanted = content.Attachments(stored)
	}
	body, media, missing, err := attach(p.writer, d.id, body, stored, wanted)
	if missing {
		p.noMedia = append(p.noMedia, d.id)
	}
	if err != nil || !p.writer.Live {
		return body, media, err
	}
	for _, field := range jsondoc.Fields(body) {
		if strings.HasPrefix(field.Name, "_") && !slices.Contains([]string{"_id", "_attachments", "_deleted"}, field.Name) {
			p.faults = append(p.faults, fmt.Sprintf("%s has a field %s, but CouchDB reserves names that start with an underscore", words.Quote(d.id), words.Quote(field.Name)))
		}
	}
	for _, name := range []string{"_rev", "author"} {
		if value := gjson.Get(stored, name); value.Exists() && !gjson.Get(body, name).Exists() {
			body = jsondoc.With(body, name, value.Raw)
		}
	}
	if stored == "" && !gjson.Get(body, "author").Exists() {
		body = jsondoc.With(body, "author", jsondoc.Of(p.writer.Author))
	}
	return body, media, nil
}

// keepShapesInUse adds to a new config the shapes that the course's cards need and that it lacks.
func (p *documentPlanner) keepShapesInUse(config string) string {
	stored := p.course.Body(content.ConfigID)
	for _, shape := range gjson.Get(stored, "dataShapes").Array() {
		name := shape.Get("name").Str
		if declares(config, "dataShapes", name) || len(p.course.CardsOfShape(name, 1)) == 0 {
			continue
		}
		config, p.keptShapes = appendTo(config, "dataShapes", shape.Raw), append(p.keptShapes, name)
		for _, question := range gjson.Get(stored, "questionTypes").Array() {
			name := question.Get("name").Str
			if slices.Contains(jsondoc.Strings(shape.Get("questionTypes")), name) && !declares(config, "questionTypes", name) {
				config = appendTo(config, "questionTypes", question.Raw)
			}
		}
	}
	return config
}

func declares(config, list, name string) bool {
	return slices.Contains(jsondoc.Strings(gjson.Get(config, list+".#.name")), name)
}

func appendTo(config, list, item string) string {
	var items []string
	for _, existing := range gjson.Get(config, list).Array() {
		items = append(items, existing.Raw)
	}
	return jsondoc.With(config, list, jsondoc.Array(append(items, item)...))
}

// mergeTag lets an imported tag decide for the cards that come with it, unless their tags were edited since, and keeps its others.
func (p *documentPlanner) mergeTag(change *content.Change) {
	name := cmp.Or(gjson.Get(change.Body, "name").Str, strings.TrimPrefix(change.ID, content.TagPrefix))
	wanted := words.Distinct(change.Add)
	var listed []string
	if tag := p.course.TagByID(change.ID); tag != nil {
		listed = content.IDs(tag.Listed)
	}
	// protects notes a card whose tags must stay. Adding one to a card that was never imported undoes no edit.
	protects := func(id string, adding bool) bool {
		_, imported := p.batch.places[id]
		if imported && !p.in.OverwriteOrDefault() && p.tagsEdited(id) && (!adding || p.ledger.of(id).tags != "") {
			p.keptTags[id] = true
			return true
		}
		return false
	}
	change.Relist, change.Add = false, nil
	isWanted, isListed := words.Set(wanted), words.Set(listed)
	for _, id := range listed {
		if _, imported := p.batch.places[id]; imported && !isWanted[id] && !protects(id, false) {
			change.Remove = append(change.Remove, id)
			p.tagsAfter[id] = slices.DeleteFunc(p.tagsOf(id), func(other string) bool { return other == name })
		}
	}
	for _, id := range wanted {
		if !isListed[id] && !protects(id, true) {
			change.Add, p.tagsAfter[id] = append(change.Add, id), append(p.tagsOf(id), name)
		}
	}
}
