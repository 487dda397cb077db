// Package importing loads a sheet, or documents from elsewhere, into a course. [Read]
// checks all of it, and [Source.Plan] then fits it to the course.
package importing

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Batch is documents that are fit to store.
type Batch struct {
	documents           []document
	places              map[string]int
	offered, mediaBytes int
	tally               tally
	// overLimit is why the reading stopped.
	overLimit error
	// folder has the media of a static export, or is nil.
	folder *folder
	// passedOver are design, local and deleted documents.
	passedOver, faults, warnings []string
}

type document struct {
	id, body string
	kind     content.Kind
	// attachments are not in body. They have their Data if that was given.
	attachments []content.Attachment
}

func newBatch() *Batch {
	return &Batch{places: map[string]int{}, tally: tally{mentions: map[string]int{}}}
}

func (b *Batch) addList(documents []json.RawMessage) error {
	if err := b.admit(len(documents)); err != nil {
		return err
	}
	for i, text := range documents {
		b.add(string(text), func() string { return fmt.Sprintf("/documents/%d", i) })
	}
	return nil
}

// admit counts a list of documents before any of them is looked at.
func (b *Batch) admit(count int) error {
	if b.offered += count; b.offered > spec.LimitImportDocuments {
		return fmt.Errorf("there are at least %d documents, and the limit is %d; import them in parts", b.offered, spec.LimitImportDocuments)
	}
	return nil
}

func (b *Batch) err() error {
	switch {
	case b.overLimit != nil:
		return b.overLimit
	case b.faults != nil:
		return refusal(b.faults)
	case b.documents == nil:
		return errors.New("there are no course documents to import")
	}
	return nil
}

func refusal(faults []string) error {
	return errors.New(strings.Join(words.Cap(faults, 20), "\n"))
}

func (b *Batch) add(text string, place func() string) {
	const mostFaults = 1000
	if len(b.faults) >= mostFaults || b.overLimit != nil {
		return
	}
	if err := b.tally.countSteps(text); err != nil {
		b.overLimit = fmt.Errorf("%s: %w", place(), err)
		return
	}
	doc := gjson.Parse(text)
	// The row of a deleted document has null for its doc.
	if !doc.Get("_id").Exists() && doc.Get("value.deleted").Bool() {
		b.passedOver = append(b.passedOver, doc.Get("id").Str)
		return
	}
	if !doc.Get("_id").Exists() && doc.Get("doc").IsObject() {
		doc = doc.Get("doc")
	}
	if fault := checkBulk(doc); fault != "" {
		b.faults = append(b.faults, place()+fault)
		return
	}
	if doc.IsObject() {
		// This also settles a repeated key, which readers would otherwise disagree on.
		doc = gjson.Parse(jsondoc.Without(jsondoc.Compact(doc.Raw), "_rev", "_revisions", "_revs_info", "_conflicts", "_deleted_conflicts", "_local_seq"))
	}
	id := doc.Get("_id")
	if strings.HasPrefix(id.Str, "_design/") || strings.HasPrefix(id.Str, "_local/") || doc.Get("_deleted").Bool() {
		b.passedOver = append(b.passedOver, id.Str)
		return
	}
	d := document{id: id.Str, body: doc.Raw, kind: content.KindOf(id.Str, doc.Raw)}
	if err := b.tally.count(d.kind, doc); err != nil {
		b.overLimit = fmt.Errorf("%s: %w", place(), err)
		return
	}
	fault := check(d, doc)
	if fault == "" && doc.Get("_attachments").Exists() {
		fault = b.takeAttachments(&d)
	}
	earlier, repeated := b.places[d.id]
	switch {
	case fault != "":
		b.faults = append(b.faults, place()+fault)
	case repeated && !jsondoc.Equal(b.documents[earlier].body, d.body):
		b.faults = append(b.faults, place()+"/_id: an earlier, different document also has the id "+words.Quote(d.id))
	case !repeated:
		b.places[d.id], b.documents = len(b.documents), append(b.documents, d)
	}
}

// takeAttachments moves a document's attachments out of its body, and reads those that are files of the export.
func (b *Batch) takeAttachments(d *document) string {
	for _, a := range content.Attachments(d.body) {
		at := "/_attachments/" + words.Excerpt(a.Name, 80)
		if a.Data == nil && a.Path != "" && b.folder != nil {
			data, err := b.folder.read(b.folder.beside(a.Path), min(spec.LimitMediaFileBytes, max(0, int64(spec.LimitMediaBytes-b.mediaBytes))))
			if err == nil {
				a = content.NewAttachment(a.Name, a.Type, data)
				a.Data = data
			} else if !errors.Is(err, fs.ErrNotExist) {
				return fmt.Sprintf("%s: %v", at, err)
			}
		}
		switch b.mediaBytes += len(a.Data); {
		case a.Name == "" || a.Name[0] == '_':
			return at + ": CouchDB takes no name that is empty or starts with an underscore"
		case len(a.Data) > spec.LimitMediaFileBytes || b.mediaBytes > spec.LimitMediaBytes:
			return fmt.Sprintf("%s: the limit is %d bytes a file, and %d in all", at, spec.LimitMediaFileBytes, spec.LimitMediaBytes)
		case a.Data == nil && jsondoc.Member(gjson.Get(d.body, "_attachments").Raw, a.Name).Get("data").Type != gjson.Null:
			return at + "/data: it is not base64"
		}
		d.attachments = append(d.attachments, a)
	}
	d.body = jsondoc.Without(d.body, "_attachments")
	return ""
}

const mostAttachments, mostNotes, mostNoteFields = 200, 100, 1000

// check returns a document's first fault, starting with the field's pointer, or "".
func check(d document, doc gjson.Result) string {
	switch {
	case !doc.IsObject():
		return ": found " + words.Excerpt(doc.Raw, 40) + ", but a document is an object"
	case d.id == "":
		return "/_id: every document needs one, as text (rows of _all_docs need include_docs=true)"
	case len(d.id) > spec.LimitIDBytes:
		return fmt.Sprintf("/_id: it has %d bytes, and the limit is %d", len(d.id), spec.LimitIDBytes)
	case d.id[0] == '_':
		return "/_id: " + words.Quote(d.id) + " starts with an underscore, which CouchDB reserves"
	case !utf8.ValidString(d.body):
		return ": " + words.Quote(d.id) + " is not UTF-8 text"
	case d.kind == content.KindCard && doc.Get("id_displayable_data.#").Int() > mostNotes:
		return fmt.Sprintf("/id_displayable_data: the card shows more than the limit of %d notes", mostNotes)
	case d.kind == content.KindNote && doc.Get("data.#").Int() > mostNoteFields:
		return fmt.Sprintf("/data: the note has more than the limit of %d fields", mostNoteFields)
	case d.kind != content.KindStrategy && doc.Get("docType").Str == string(content.KindStrategy):
		return "/_id: a strategy's id must start with " + content.StrategyPrefix + ", or no session would find " + words.Quote(d.id)
	}
	for _, rule := range rules(d.kind) {
		if value := doc.Get(rule.field); value.Type != gjson.Null && !rule.fits(value) {
			return fmt.Sprintf("/%s: %s has %s, but it must be %s", rule.field, words.Quote(d.id), words.Excerpt(value.Raw, 40), rule.want)
		}
	}
	return ""
}

// rule is the type of a field that the toolset reads. The field may be absent or null.
type rule struct {
	field, want string
	fits        func(gjson.Result) bool
}

func rules(kind content.Kind) []rule {
	switch kind {
	case content.KindConfig:
		return []rule{{"dataShapes", "a list", gjson.Result.IsArray}, {"questionTypes", "a list", gjson.Result.IsArray}}
	case content.KindCard:
		return []rule{{"id_displayable_data", "a list of note ids", isIDList}, {"elo", `a number or {"global": {"score": 1000, "count": 0}}`, isRating}}
	case content.KindNote:
		return []rule{{"data", `a list of {"name", "data"}`, gjson.Result.IsArray}}
	case content.KindTag:
		return []rule{{"name", "text", isText}, {"taggedCards", "a list of card ids", isIDList}}
	case content.KindStrategy:
		return []rule{{"name", "text", isText}, {"implementingClass", "text", isText}, {"serializedData", "JSON text, in a string", isText}}
	}
	return nil
}

func isText(value gjson.Result) bool { return value.Type == gjson.String }

func isRating(value gjson.Result) bool {
	_, found := content.GlobalScore(value)
	return found || value.IsObject() && value.Get("global.score").Type == gjson.Null && value.Get("score").Type == gjson.Null
}

func isIDList(value gjson.Result) bool {
	for _, id := range value.ForEach {
		if !isText(id) || len(id.Str) > spec.LimitIDBytes {
			return false
		}
	}
	return value.IsArray()
}
