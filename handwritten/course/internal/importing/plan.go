package importing

import (
	"cmp"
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

// Plan returns the changes that load a batch into a course.
func Plan(course *content.Course, w storage.Writer, batch *Batch) (spec.ImportCourseOutput, []content.Change, error) {
	p := planner{course: course, writer: w, batch: batch}
	p.out = spec.ImportCourseOutput{Success: true, CourseID: course.ID, Imported: int64(len(batch.documents)), ByType: map[string]int64{}}
	// If the write is cut short, no card is without its note or its tags, and no strategy without its cards.
	for _, kind := range []content.Kind{content.KindConfig, content.KindOther, content.KindNote, content.KindTag, content.KindCard, content.KindStrategy} {
		for _, d := range batch.documents {
			if d.kind == kind {
				p.out.ByType[cmp.Or(gjson.Get(d.body, "docType").Str, string(kind))]++
				p.place(d)
			}
		}
	}
	if p.faults != nil {
		return p.out, nil, refusal(p.faults)
	}
	p.out.Replaced, p.out.Warnings = int64(len(p.replaced)), p.report()
	return p.out, p.changes, nil
}

type planner struct {
	course *content.Course
	writer storage.Writer
	batch  *Batch

	out                       spec.ImportCourseOutput
	changes                   []content.Change
	faults, replaced, noMedia []string
	keptShapes                []string
}

func (p *planner) place(d document) {
	stored := p.course.Body(d.id)
	if stored != "" && p.course.Kind(d.id) != d.kind {
		p.faults = append(p.faults, fmt.Sprintf("%s is of type %s, but the course's document of that id is of type %s",
			words.Quote(d.id), d.kind, p.course.Kind(d.id)))
		return
	}
	change := content.Whole(d.id, p.adapt(d, stored))
	if change.Relist {
		p.mergeTag(&change)
	}
	switch same := stored != "" && jsondoc.Equal(stored, change.Body); {
	case stored == "":
		p.out.Added++
	case same && len(change.Add)+len(change.Remove) == 0:
		p.out.Unchanged++
		return
	case d.kind == content.KindStrategy:
		p.faults = append(p.faults, fmt.Sprintf("%s differs from the stored strategy of that id, which can never be changed; leave it out, or give it another id", words.Quote(d.id)))
	default:
		p.replaced = append(p.replaced, d.id)
	}
	p.changes = append(p.changes, change)
}

// adapt returns a document as this course can hold it.
func (p *planner) adapt(d document, stored string) string {
	body := d.body
	if d.kind == content.KindConfig {
		body = p.keepShapesInUse(body)
	}
	if hasBareAttachment(body) {
		p.noMedia = append(p.noMedia, d.id)
		if p.writer.Live {
			body = jsondoc.Without(body, "_attachments")
		}
	}
	if !p.writer.Live {
		return body
	}
	for _, field := range jsondoc.Fields(body) {
		if strings.HasPrefix(field.Name, "_") && !slices.Contains([]string{"_id", "_attachments", "_deleted"}, field.Name) {
			p.faults = append(p.faults, fmt.Sprintf("%s has a field %s, but CouchDB reserves names that start with an underscore", words.Quote(d.id), words.Quote(field.Name)))
		}
	}
	for _, name := range []string{"_rev", "author", "_attachments"} {
		if value := gjson.Get(stored, name); value.Exists() && !gjson.Get(body, name).Exists() {
			body = jsondoc.With(body, name, value.Raw)
		}
	}
	if stored == "" && !gjson.Get(body, "author").Exists() {
		body = jsondoc.With(body, "author", jsondoc.Of(p.writer.Author))
	}
	return body
}

func hasBareAttachment(body string) bool {
	for _, attachment := range gjson.Get(body, "_attachments").Map() {
		if !attachment.Get("data").Exists() {
			return true
		}
	}
	return false
}

// keepShapesInUse adds to a new config the shapes that the course's cards need and that it lacks.
func (p *planner) keepShapesInUse(config string) string {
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

// mergeTag lets an imported tag decide for the cards that come with it, and keeps its others.
func (p *planner) mergeTag(change *content.Change) {
	change.Relist, change.Add = false, words.Distinct(change.Add)
	tag := p.course.TagByID(change.ID)
	if tag == nil {
		return
	}
	wanted, listed := words.Set(change.Add), words.Set(content.IDs(tag.Listed))
	for _, card := range tag.Listed {
		if _, imported := p.batch.places[card.ID]; imported && !wanted[card.ID] {
			change.Remove = append(change.Remove, card.ID)
		}
	}
	change.Add = slices.DeleteFunc(change.Add, func(id string) bool { return listed[id] })
}
